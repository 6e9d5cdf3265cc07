"""A datacard and rules-data compiler for WW2 wargames. docs/reference/python.md describes this API.

These five names are the whole of it. Every module under `gkdsl` is private.
"""

__all__ = ["SourceError", "build", "check", "explain", "load"]
__version__ = "2.0.0"

# The command line starts here too, and must be ready for Ctrl-C before anything is imported.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from gkdsl.api import SourceError, build, check, explain, load
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'gkdsl' has no attribute {name!r}")
        from gkdsl import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
