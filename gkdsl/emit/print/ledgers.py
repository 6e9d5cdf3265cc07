"""A cost's working as HTML, for the page and for the studio."""

from fractions import Fraction
from typing import Any

from markupsafe import Markup

from gkdsl.emit.jinja import template
from gkdsl.model.bill import bill, has_shares
from gkdsl.model.lacking import in_one_line
from gkdsl.model.ledger import Term
from gkdsl.model.numbers import decimal
from gkdsl.model.unit import Unit


def ledger_html(unit: Unit, points: str | None, key: str) -> Markup:
    """Empty for a unit with no cost. The id of each branch starts with `key`."""
    if not unit.cost:
        return Markup()
    ledger = unit.cost.calculation.ledger
    total = bill(ledger) if ledger else None
    return Markup(
        template("ledger.html").render(
            key=key,
            unit=unit,
            points=points,
            total=total,
            with_points=total and has_shares(total),
            lacks=in_one_line(unit.cost.missing, unit.record),
            shares=_shares(ledger) if ledger else [],
            divided=_divided_factor(ledger) if ledger else None,
        )
    )


def _terms(ledger: Term) -> list[Term]:
    """All of them, the outermost first."""
    found = [ledger]
    for term in found:
        found += term.terms
    return found


def _breakdown(ledger: Term) -> Term | None:
    return next((term for term in _terms(ledger) if term.is_breakdown and term.value > 0), None)


def _shares(ledger: Term) -> list[dict[str, Any]]:
    if not (whole := _breakdown(ledger)):
        return [{"label": ledger.label, "percent": "100"}]
    return [
        {"label": part.label, "percent": decimal(Fraction(100 * part.value, whole.value), 1)}
        for part in whole.terms
        if part.value > 0
    ]


def _divided_factor(ledger: Term) -> str | None:
    """The breakdown's name, if it is only one factor under a root and so not the whole cost."""
    root = next((term for term in _terms(ledger) if term.operation == "square_root"), None)
    factor = _breakdown(root) if root else None
    return factor.label if factor else None
