"""What a `change` loses unasked, since a list in its brackets replaces the line's whole list."""

from collections.abc import Iterator, Sequence

from gkdsl.model.diagnostic import Diagnostic
from gkdsl.model.record import Parts
from gkdsl.model.shape import ItemShape
from gkdsl.model.span import Span
from gkdsl.model.wording import choices
from gkdsl.schema.as_source import values_of


def dropped(
    old: Parts, named: Parts, new: Parts, shape: ItemShape, at: Span
) -> Iterator[Diagnostic]:
    """`named` is what stands before `to`, and `new` has the arguments that the line is given."""
    if not (name := shape.rest) or not new.get(name) or shape.nests:
        return
    if lost := _unasked(old.get(name, ()), named.get(name, ()), new[name]):
        things = choices(values_of(lost, shape.parts[name]), "and")
        whole = ", ".join(values_of([*new[name], *lost], shape.parts[name]))
        it = "it" if len(lost) == 1 else "them"
        message = f"This `change` also drops {things}."
        hint = (
            f"The new list replaces the whole of the old one. To keep {it}, list `{whole}`."
            f" To drop {it}, name {it} before `to`."
        )
        yield Diagnostic("change-drops", message, at, hint, "warning")


def _unasked(old: Sequence[Parts], named: Sequence[Parts], new: Sequence[Parts]) -> list[Parts]:
    lost, gained = _without(old, new), _without(new, old)
    unnamed = _without(lost, named)

    def is_swapped(kind: str | None) -> bool:
        """A rifle for an SMG, in a list of several kinds, needs no more words."""
        out, unsaid, back = (
            sum(entry.get("kind") == kind for entry in some) for some in (lost, unnamed, gained)
        )
        return kind is not None and out == unsaid <= back

    return [entry for entry in unnamed if not is_swapped(entry.get("kind"))]


def _without(entries: Sequence[Parts], others: Sequence[Parts]) -> list[Parts]:
    keys = {(other.get("kind"), other["id"]) for other in others}
    return [entry for entry in entries if (entry.get("kind"), entry["id"]) not in keys]
