"""Units side by side, and their odds against each other."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from gkdsl.model.card import Scale
from gkdsl.model.combat import OddsOption
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList, Problems
from gkdsl.model.unit import Unit
from gkdsl.reports.candidates import Candidate, candidates
from gkdsl.reports.compare import compare
from gkdsl.reports.odds import odds_of
from gkdsl.studio.http import Request, Response, address
from gkdsl.studio.pages.problems import errors_in, render_blocking_errors, stop_on_errors
from gkdsl.studio.render import render
from gkdsl.studio.session import Session, full_id
from gkdsl.workspace.catalog import Catalog


def _units(
    session: Session, request: Request, left_out: DiagnosticList
) -> tuple[Catalog, dict[str, Unit]]:
    """The chosen units, by their full ids. The first one says which game it is."""
    found = []
    for id_ in filter(None, request.fields.get("unit", ())):
        with left_out.catching():
            found.append(session.unit(request._replace(fields={"unit": [id_]}), "unit"))
    catalog = found[0][0] if found else session.catalog(request, session.default_game)
    for other, unit in found:
        if other is not catalog:
            message = f"{unit.name} is left out, since it is from {other.game.title}."
            left_out.note("left-out", message)
    return catalog, {full_id(c, unit.record.key): unit for c, unit in found if c is catalog}


def _sides(request: Request, ids: Sequence[str]) -> tuple[str, str]:
    """The attacker and the target. A unit on its own fights a copy of itself."""
    attacker = request.get("attacker") if request.get("attacker") in ids else ids[0]
    usual = next((id_ for id_ in ids if id_ != attacker), attacker)
    return attacker, request.get("target") if request.get("target") in ids else usual


def _address_with_choices(request: Request, path: str, /, **changed: object) -> str:
    made = {name: [*filter(None, values)] for name, values in request.fields.items()}
    return address(path, **made | changed)


def _candidates(catalog: Catalog, kind: str = "") -> list[Candidate]:
    """The units of the kinds that have cards: this kind, or any if the game has no such kind."""
    kinds = [kind] if kind in catalog.game.kinds else list(catalog.game.kinds)
    found = candidates(catalog, kinds)
    # By kind, since a unit has no card of its own if its army prints it.
    with_cards = {one.unit.kind for one in found if catalog.cards(one.unit, Scale())}
    return [one for one in found if one.unit.kind in with_cards]


def ask_unit(session: Session, request: Request) -> Response:
    catalog, units = _units(session, request, DiagnosticList())
    others = [one for one in _candidates(catalog) if one.unit not in units.values()]
    link = partial(_address_with_choices, request)
    return render("compare_add", session, catalog=catalog, others=others, ids=[*units], link=link)


def show(session: Session, request: Request) -> Response:
    catalog, units = _units(session, request, left_out := DiagnosticList())
    kinds = {option.record_kind for option in catalog.game.odds_options if option.record_kind}
    shown: dict[str, Any] = {}
    if units:
        attacker, target = _sides(request, list(units))
        comparison, no_fight = compare(catalog, list(units.values()), None), DiagnosticList()
        if any(comparison.judged):
            with no_fight.catching():
                comparison = compare(catalog, comparison.units, units[target])
        chosen = {"attacker": attacker, "target": target}
        shown = {"chosen": chosen, "report": comparison.report(), "no_fight": no_fight.all[:1]}
    return render(
        "compare",
        session,
        catalog=catalog,
        units=units,
        nameable={kind: _candidates(catalog, kind) for kind in kinds},
        left_out=left_out.all,
        words=catalog.game.combat.option_values(catalog) if catalog.game.combat else {},
        request=request,
        link=partial(_address_with_choices, request, unit=list(units), game=catalog.game.id),
        problems=errors_in(session.problems()),
        **shown,
    )


def _option_values(options: Sequence[OddsOption], request: Request) -> dict[str, Any]:
    values = {}
    for option in options:
        if texts := [text.strip() for text in request.fields.get(option.key, ()) if text.strip()]:
            try:
                values[option.key] = option.parse(texts)
            except ValueError as error:
                message = f"This is not valid for “{option.label}”: {error}."
                raise DiagnosticError("bad-option", message) from None
    return values


def show_odds(session: Session, request: Request) -> Response:
    catalog, units = _units(session, request, DiagnosticList())
    if not units:
        raise DiagnosticError("no-odds", "There are no units to compare.")
    workspace, options, problems = session.workspace, catalog.game.odds_options, Problems()
    keys = [units[id_].record.key for id_ in _sides(request, list(units))]
    with problems.catching(), stop_on_errors(session, problems, whole_project=False):
        # Asked for again in here, so that the errors which bear on them are found.
        attacker, target = (catalog.unit(key, Unit) for key in keys)
    if problems.failed:
        return render_blocking_errors(session, problems)
    odds = odds_of(workspace, catalog, attacker, target, _option_values(options, request))
    return render("odds", session, report=odds.report())
