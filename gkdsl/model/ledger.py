"""A cost as a tree of labelled terms whose root is the total, and that tree laid out as a bill.

Each sign applies to all that is above it in its group, so the first term of a product or a
quotient needs no level of its own.
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from math import ceil, floor, isqrt
from typing import Any, Literal, NamedTuple

from gkdsl.model.numbers import Exact, decimal, json_number, ratio, round_half_up

Mark = Literal["rule", "fitted", "assumed", "calibrated"]
Operation = Literal[
    "figure",
    "sum",
    "product",
    "quotient",
    "maximum",
    "round_up",
    "round_down",
    "round_nearest",
    "square_root",
]
_WEAKEST_FIRST: tuple[Mark, ...] = ("calibrated", "assumed", "fitted", "rule")
# Twice as quick as a named tuple's own constructor, and a ledger has dozens of terms.
_new = tuple.__new__
_SIGNS = {"sum": "+", "product": "×", "quotient": "÷", "maximum": "or"}
_HOW = {
    "round_up": ", rounded up",
    "round_down": ", rounded down",
    "round_nearest": ", to the nearest",
    "maximum": ", the greater of",
    "square_root": ", the square root",
}
# Sections and their items are groups. What is inside an item is just its working.
_LEVELS = 2


class Coefficient(NamedTuple):
    name: str
    value: Exact
    mark: Mark
    replaces: Exact | None = None  # the bundled value, where a house rule overrides it

    def __str__(self) -> str:
        return decimal(self.value, 4)


class Term(NamedTuple):
    label: str
    value: Exact
    operation: Operation = "figure"
    terms: tuple["Term", ...] = ()
    mark: Mark | None = None
    uses: tuple[Coefficient, ...] = ()
    is_breakdown: bool = False
    # A function and its inputs, where the terms shown would not give the value under other
    # coefficients. With it, a ledger can be worked again without the code that made it.
    formula: tuple[Any, ...] = ()

    @property
    def overrides(self) -> list[Coefficient]:
        return [used for used in self.uses if used.replaces is not None]

    @property
    def house_rules(self) -> set[str]:
        """The names of all that are overridden, however far down."""
        return {used.name for used in self.overrides}.union(*(t.house_rules for t in self.terms))

    @property
    def heading(self) -> str:
        return self.label + _HOW.get(self.operation, "")

    @property
    def remark(self) -> str:
        """Where the figure comes from."""
        changes = [f"{c.name} is {c}, not {decimal(c.replaces or 0, 4)}" for c in self.overrides]
        return f"overridden by a house rule: {'; '.join(changes)}" if changes else self.mark or ""

    def data(self) -> dict[str, Any]:
        overridden = [
            {"name": c.name, "value": json_number(c.value), "default": json_number(c.replaces or 0)}
            for c in self.overrides
        ]
        return {
            "label": self.label,
            "value": json_number(self.value),
            "exact": str(self.value),
            "operation": self.operation,
            "mark": self.mark,
            "overridden": overridden,
            "terms": [term.data() for term in self.terms],
        }


def figure(label: str, value: Exact, *uses: Coefficient, mark: Mark | None = None) -> Term:
    """A leaf. It is as doubtful as the most doubtful coefficient that went into it."""
    mark = _weakest(uses) if uses else mark
    return _new(Term, (label, value, "figure", (), mark, uses, False, ()))


def _weakest(uses: tuple[Coefficient, ...]) -> Mark:
    weakest = uses[0].mark
    for used in uses:
        if used.mark != weakest:
            weakest = min(weakest, used.mark, key=_WEAKEST_FIRST.index)
    return weakest


def computed(
    label: str,
    formula: Callable[..., Any],
    *inputs: Exact | Coefficient | Term,
    mark: Mark | None = None,
    also: tuple[Coefficient, ...] = (),
) -> Term:
    """A leaf that keeps its formula. `also` are coefficients that it rests on through a term."""
    values: list[Any] = []
    uses: tuple[Coefficient, ...] = ()
    for given in inputs:
        if type(given) is Coefficient:
            uses += (given,)
            values.append(given.value)
        else:
            values.append(given.value if type(given) is Term else given)
    if uses := uses + also:
        mark = _weakest(uses)
    value = formula(*values)
    return _new(Term, (label, value, "figure", (), mark, uses, False, (formula, *inputs)))


def divide(above: Any, below: Any) -> Any:
    """Divides, for a formula. Two whole numbers give a fraction, and not a float."""
    return Fraction(above, below) if type(above) is type(below) is int else above / below


def multiplied(*factors: Exact) -> Exact:
    # In whole numbers until the end, since each step with a fraction is slow.
    above = below = 1
    for factor in factors:
        top, bottom = factor.as_integer_ratio()
        above, below = above * top, below * bottom
    return ratio(above, below)


def constant(label: str, coefficient: Coefficient) -> Term:
    _, value, mark, _ = coefficient
    formula = multiplied, coefficient
    return _new(Term, (label, value, "figure", (), mark, (coefficient,), False, formula))


def total(label: str, terms: Iterable[Term], mark: Mark | None = None) -> Term:
    terms = tuple(terms)
    return _new(Term, (label, _added(terms), "sum", terms, mark, (), False, ()))


def _added(terms: tuple[Term, ...]) -> Exact:
    if len(terms) == 1:
        return terms[0].value
    above, below = 0, 1
    for term in terms:
        top, bottom = term.value.as_integer_ratio()
        if bottom == below:
            above += top
        else:
            above, below = above * bottom + top * below, below * bottom
    return ratio(above, below)


def breakdown(label: str, terms: Iterable[Term], mark: Mark | None = None) -> Term:
    """The one sum in a ledger that best shows where the points go."""
    terms = tuple(terms)
    return _new(Term, (label, _added(terms), "sum", terms, mark, (), True, ()))


def product(label: str, first: Term, *factors: Term) -> Term:
    """Multiplies. A factor of 1 is left out of the working, unless a house rule made it so."""
    kept = [first]
    above, below = first.value.as_integer_ratio()
    for factor in factors:
        top, bottom = factor.value.as_integer_ratio()
        if top != bottom or (factor.uses and factor.overrides):
            kept.append(factor)
            above, below = above * top, below * bottom
    formula = (multiplied, first, *factors)
    if len(kept) == 1 and first.terms:
        return _new(Term, (label, *first[1:-1], formula))
    value = ratio(above, below)
    return _new(Term, (label, value, "product", tuple(kept), None, (), False, formula))


def scaled(label: str, first: Term, *factors: Term) -> Term:
    """Multiplies, but leaves the term as it is when nothing changes it."""
    if all(factor.value == 1 and not factor.overrides for factor in factors):
        return first
    return product(label, first, *factors)


def quotient(label: str, above: Term, below: Term) -> Term:
    (a, b), (c, d) = above.value.as_integer_ratio(), below.value.as_integer_ratio()
    return Term(label, Fraction(a * d, b * c), "quotient", (above, below))


def at_least(term: Term, least: int, mark: Mark | None = None) -> Term:
    if term.value >= least:
        return _new(Term, (*term[:-1], (max, term, least)))
    floor_term = figure("the least allowed", least, mark=mark)
    return Term(term.label, least, "maximum", (term, floor_term))


def greater(first: Term, second: Term) -> Term:
    """Shows only the one that counts, which is the first if they are equal."""
    winner = first if first.value >= second.value else second
    return _new(Term, (*winner[:-1], (max, first, second)))


def square_root(label: str, term: Term) -> Term:
    """Cut to two places in whole numbers, so that it is the same on every machine."""
    above, below = term.value.as_integer_ratio()
    return Term(label, ratio(isqrt(above * 10_000 // below), 100), "square_root", (term,))


def round_up(label: str, term: Term, mark: Mark | None = None) -> Term:
    return Term(label, ceil(term.value), "round_up", (term,), mark)


def round_down(label: str, term: Term, mark: Mark | None = None) -> Term:
    return Term(label, floor(term.value), "round_down", (term,), mark)


def round_nearest(label: str, term: Term, mark: Mark | None = None) -> Term:
    return Term(label, round_half_up(term.value), "round_nearest", (term,), mark)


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
    for place, inner in enumerate(term.terms):
        worth = _scale_of(place, term, scale)
        if place == 0 and inner.terms and not _is_an_item(inner, term, depth):
            yield from _lines(inner, depth, worth, has_root)
            if _needs_a_subtotal(inner, term):
                # The steps from the breakdown to the total have names that tell a reader nothing,
                # unless a square root changes what the figures measure.
                is_named = depth and (inner.remark or not _leads_to_a_breakdown(inner))
                subtotal = inner if is_named or has_root else inner._replace(label="subtotal")
                yield BillLine("=", subtotal)
        else:
            sign = _SIGNS.get(term.operation, "") if place else ""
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
