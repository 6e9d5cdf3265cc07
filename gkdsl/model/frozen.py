"""A base for data that has many fields, never changes, and is equal only to itself."""

from dataclasses import FrozenInstanceError, dataclass, field
from typing import Any, dataclass_transform


@dataclass_transform(
    kw_only_default=True, eq_default=False, frozen_default=True, field_specifiers=(field,)
)
class Frozen:
    """A dataclass that shares one constructor: writing one for each would slow every start-up."""

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or " "  # or `dataclass` works one out, slowly
        dataclass(cls, init=False, repr=False, eq=False, match_args=False, kw_only=True)

    def __init__(self, **fields: Any) -> None:
        object.__setattr__(self, "__dict__", fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(name)
