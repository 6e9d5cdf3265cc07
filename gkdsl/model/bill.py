"""A ledger laid out as a bill: lines to read from the top down, with the total at the foot.

Each sign applies to all that is above it in its group, so the first term of a product or a
quotient needs no level of its own.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact, decimal

# Sections and their items are groups. What is inside an item is just its working.
_LEVELS = 2


class BillLine(NamedTuple):
    sign: str  # "=" for a subtotal
    term: Term
    share: Exact | None = None  # what it adds to the total, after every later multiplier
    lines: tuple["BillLine", ...] = ()

    @property
    def label(self) -> str:
        return self.term.heading if self.sign in ("", "+") else f"{self.sign} {self.term.heading}"

    @property
    def figure(self) -> str:
        # A factor near 1 needs its places, or the product cannot be checked.
        limit = 2 if self.sign == "×" else 1
        return decimal(self.term.value, 4 if -limit < self.term.value < limit else 2)

    @property
    def points(self) -> str:
        return "" if self.share is None else decimal(self.share, 1)

    def below(self, depth: int = 1) -> Iterator[tuple[int, "BillLine"]]:
        """Every line inside it, with its depth."""
        for line in self.lines:
            yield depth, line
            yield from line.below(depth + 1)


def bill(ledger: Term) -> BillLine:
    """The total, with the lines that lead to it."""
    return BillLine("", ledger, None, tuple(_lines(ledger, 0, 1, _has_a_root(ledger))))


def has_shares(total: BillLine) -> bool:
    """Whether the shares say anything that the figures do not."""
    return any(line.share not in (None, line.term.value) for _, line in total.below())


def _lines(term: Term, depth: int, scale: Exact | None, has_root: bool) -> Iterator[BillLine]:
    for place, (sign, inner) in enumerate(term.signed_terms()):
        worth = _scale_of(place, term, scale)
        if place == 0 and inner.terms and not _is_an_item(inner, term, depth):
            yield from _lines(inner, depth, worth, has_root)
            if _needs_a_subtotal(inner, term):
                # The steps from the breakdown to the total have names that tell a reader nothing,
                # unless a square root changes what the figures measure.
                is_named = depth and (inner.remark or not _leads_to_a_breakdown(inner))
                yield BillLine(
                    "=", inner if is_named or has_root else inner._replace(label="subtotal")
                )
        else:
            share = None if worth is None or depth >= _LEVELS else worth * inner.value
            yield BillLine(sign, inner, share, tuple(_lines(inner, depth + 1, worth, has_root)))


def _scale_of(place: int, outer: Term, scale: Exact | None) -> Exact | None:
    """What one point of a term adds to the total. None for a factor, or a term that lost out."""
    if scale is None or outer.operation == "sum":
        return scale
    if outer.operation == "maximum":
        return scale if outer.terms[place].value == outer.value else None
    if place:
        return None
    if outer.operation == "square_root":
        # Each term has its share of the root.
        return scale * Fraction(outer.value, outer.terms[0].value or 1)
    for other in outer.terms[1:]:
        scale *= Fraction(1, other.value) if outer.operation == "quotient" else other.value
    return scale


def _is_an_item(first: Term, outer: Term, depth: int) -> bool:
    if outer.operation != "sum" or depth >= _LEVELS:
        return False
    # At the top, the lines are those of the breakdown, whatever is added after it.
    return bool(depth) or outer.is_breakdown or not _leads_to_a_breakdown(first)


def _has_a_root(term: Term) -> bool:
    return term.operation == "square_root" or any(map(_has_a_root, term.terms[:1]))


def _leads_to_a_breakdown(term: Term) -> bool:
    return term.is_breakdown or (bool(term.terms) and _leads_to_a_breakdown(term.terms[0]))


def _needs_a_subtotal(first: Term, outer: Term) -> bool:
    if first.remark or first.heading != first.label:
        return True
    if len(outer.terms) == 1:
        return first.value != outer.value
    return len(first.terms) > 1 and first.operation != outer.operation
