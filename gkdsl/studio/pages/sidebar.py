"""The sidebar of a record's form or source. Its slow parts are fetched after the page."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from gkdsl.editing import creation, event_logs
from gkdsl.editing.history import StaleFileError
from gkdsl.emit import requests
from gkdsl.emit.web.catalogue import ledger_html
from gkdsl.model.cost import MissingFigure
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList, Problems
from gkdsl.model.events import Dice
from gkdsl.model.missing import in_one_line
from gkdsl.model.numbers import whole_number
from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_organiser_workspace
from gkdsl.reports import suggestions
from gkdsl.reports.balance import unit_balance
from gkdsl.reports.description import origin_in_words
from gkdsl.reports.design_changes import PricedChange, steps
from gkdsl.reports.referee import referee
from gkdsl.schema.source_text import value_source
from gkdsl.studio.card_images import drawable_cards
from gkdsl.studio.forms.form import control_of, entry_shape
from gkdsl.studio.http import ActionResult, Request, Response
from gkdsl.studio.render import render
from gkdsl.studio.session import Session, design_page, etag_of, full_id
from gkdsl.syntax.edits import is_readable, record_text
from gkdsl.syntax.replacements import Replacement
from gkdsl.workspace.catalog import Catalog

# A platoon has a card for each of its parts, and a long one would hold the form up.
_MOST_CARDS = 6


def _by_name(missing: Iterable[MissingFigure], catalog: Catalog) -> Iterator[MissingFigure]:
    """A form shows a part's name, and not its id."""
    for figure in missing:
        key = figure.owner_kind or "", figure.owner or ""
        yield figure._replace(owner=catalog.record(key).name) if key in catalog.names else figure


def heading(session: Session, catalog: Catalog, unit: Unit) -> dict[str, Any]:
    """The values that the template `record` needs."""
    game, cost, key = catalog.game, unit.cost, unit.record.key
    declared, is_event = catalog.names.find(key), unit.kind in game.event_kinds
    is_a_game = is_event and unit.kind not in game.events.campaign_kinds
    can_play = is_a_game or unit.kind in game.army_kinds
    return {
        "catalog": catalog,
        "unit": unit,
        "record": full_id(catalog, key),
        "is_event": is_event,
        "is_readable": is_readable(unit.record.declaration),
        "is_own": unit.record.layer.is_project,
        "file": declared and session.name_of(declared.path),
        "whose": origin_in_words(unit.record),
        "lacks": cost and in_one_line(_by_name(cost.calculation.missing, catalog), unit.record),
        # An event's are in each side's own sheet, which starts closed.
        "allowances": () if is_event else game.armies.allowances(unit, catalog),
        "report": game.events.report(unit, catalog) if is_event else [],
        "can_roll": is_event and game.events.next_roll(unit, catalog, Dice(0)),
        "can_record": is_event and event_logs.log_needs_update(session.workspace, catalog, key),
        "can_playtest": can_play and game.combat and game.combat.playtest_options(catalog),
        "tree": game.armies.organisation(unit, catalog),
        "cards": catalog.cards(unit, requests.make_layout(session.workspace, {}).distances),
    }


def card(session: Session, request: Request) -> Response:
    from gkdsl.typeset.fonts import check_glyphs

    catalog, unit = session.unit(request)
    job = requests.make_job(session.workspace, catalog, [unit], requests.BuildRequest())
    cards, layout, back = drawable_cards(job, unit), job.layout, bool(request.get("back"))
    shown = [one for one in cards[:_MOST_CARDS] if one.back or not back]
    check_glyphs([(one, "") for one in shown if not back], layout.fonts, found := DiagnosticList())
    pictures, more = session.card_renderer.pictures(shown, layout, back), len(cards[_MOST_CARDS:])
    return render("card", session, pictures=pictures, layout=layout, more=more, problems=found.all)


def worth(session: Session, request: Request) -> Response:
    return render("worth", session, judged=unit_balance(*session.unit(request)))


def costs(session: Session, request: Request) -> Response:
    catalog, unit = session.unit(request)
    has_steps = unit.cost and catalog.game.design.changes(unit, catalog) is not None
    game, is_computed = catalog.game, unit.cost and unit.cost.computed is not None
    return render(
        "costs_beside",
        session,
        record=request.get("record"),
        ledger=ledger_html(unit, catalog.game.points, "ledger"),
        steps=steps(catalog, unit).section() if has_steps else None,
        form_fields=partial(_form_fields, catalog, unit),
        can_suggest=unit.kind in game.suggested_kinds and is_computed,
        budget=game.armies.spending(unit)[0] if unit.kind in game.army_kinds else None,
        points=game.points,
    )


def _form_fields(catalog: Catalog, unit: Unit, step: PricedChange) -> dict[str, str] | None:
    """The form that makes a step. None if the step changes another record, or a read-only one."""
    change = step.change
    if change.record is not unit.record or not unit.record.layer.is_project:
        return None
    field = control_of(catalog, unit.record, change.field)
    control = field if change.entry is None else field.parts[change.entry]
    source = "" if change.after is None else value_source(change.after, entry_shape(field.shape))
    return {"path": control.path, "etag": control.etag, "source": source}


class _Offer(NamedTuple):
    """A suggestion with what its button would do."""

    way: suggestions.Suggestion
    edits: list[Replacement] | None  # None if it has to be a new variant
    etag: str


def _offers(
    session: Session, request: Request
) -> tuple[Catalog, suggestions.Suggestions, list[_Offer]]:
    catalog, unit = session.unit(request)
    try:
        target = whole_number(request.get("tv").strip(), 1, suggestions.MOST_POINTS)
        seed = whole_number(request.get("seed", "1"), 1, suggestions.MOST_POINTS)
    except ValueError:
        message = f"Type the {catalog.game.points} to reach as a whole number, such as 50."
        raise DiagnosticError("bad-value", message) from None
    keep = [name for name in unit.record.kind.fields if request.get(f"keep_{name}")]
    found, offers = (
        suggestions.suggestions(session.workspace, catalog, unit, target, keep, seed),
        [],
    )
    for way in found.ways:
        edits = suggestions.in_place(catalog, unit, way)
        etag = etag_of(record_text(unit.record), way.source, way.cost.value, edits is None)
        offers.append(_Offer(way, edits, etag))
    return catalog, found, offers


def suggest(session: Session, request: Request) -> Response:
    _, found, offers = _offers(session, request)
    return render("suggestions", session, record=request.get("record"), found=found, offers=offers)


def apply_suggestion(session: Session, request: Request) -> ActionResult:
    """Searches again, so that only what is still suggested, at the same price, can be saved."""
    catalog, found, offers = _offers(session, request)
    if not (offer := next((one for one in offers if one.etag == request.get("etag")), None)):
        raise StaleFileError(f"{found.unit.name} has changed since that was suggested.")
    if offer.edits is not None:
        contents = session.workspace.texts_after(offer.edits)
        label = f"bringing {found.unit.name} to {found.points} {offer.way.cost}"
        session.save(label, contents, request.here)
        return ActionResult()
    variant = offer.way.variant
    path, text = creation.file_with_record(
        session.workspace, catalog, variant.kind.name, offer.way.source
    )
    place = design_page(catalog, variant.key)
    session.save(f"making {variant.name}", {path: text}, request.here, next_page=place)
    return ActionResult(f"Made {variant.name}", place)


def ruling(session: Session, request: Request) -> Response:
    """A force as an organiser would see it: under the library's rules, or those of a pack."""
    workspace, record, chosen = session.workspace, request.get("record"), request.get("rules")
    packs = {str(pack.layer.rank): pack.layer for pack in workspace.project.packs}
    problems, report = Problems(), None
    with problems.catching():
        if chosen and chosen not in packs:
            raise DiagnosticError("no-such-pack", "The project no longer uses that pack.")
        organiser = open_organiser_workspace(packs[chosen].folder, workspace) if chosen else None
        report = referee(record, workspace, organiser, problems).report()
    return render("referee", session, request=request, report=report, found=problems, packs=packs)
