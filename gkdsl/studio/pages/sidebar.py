"""The sidebar of a record's form or source. Its slow parts are fetched after the page."""

import base64
from functools import partial
from typing import Any

from gkdsl.editing import event_logs
from gkdsl.emit import requests
from gkdsl.emit.web.catalogue import ledger_html
from gkdsl.model.card import alt_text
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.events import Dice
from gkdsl.model.missing import in_one_line
from gkdsl.model.unit import Unit
from gkdsl.reports.balance import unit_balance
from gkdsl.reports.description import origin_in_words
from gkdsl.reports.steps import PricedChange, steps
from gkdsl.schema.source_text import value_source
from gkdsl.studio.forms.form import control_of, entry_shape
from gkdsl.studio.http import Request, Response
from gkdsl.studio.render import render
from gkdsl.studio.session import Session, etag_of, full_id
from gkdsl.workspace.catalog import Catalog

# A platoon has a card for each of its parts, and a long one would hold the form up.
_MOST_CARDS = 6


def heading(session: Session, catalog: Catalog, unit: Unit) -> dict[str, Any]:
    """The values that the template `record` needs."""
    game, cost = catalog.game, unit.cost
    declared = catalog.names.find(unit.record.key)
    return {
        "catalog": catalog,
        "unit": unit,
        "record": full_id(catalog, unit.record.key),
        "is_own": unit.record.layer.is_project,
        "file": declared and session.name_of(declared.path),
        "whose": origin_in_words(unit.record),
        "name_etag": etag_of(unit.name),
        "lacks": cost and in_one_line(cost.calculation.missing, unit.record),
        # An event's are in each side's own sheet, which starts closed.
        "allowances": ()
        if unit.kind in game.event_kinds
        else game.armies.allowances(unit, catalog),
        "report": game.events.report(unit, catalog) if unit.kind in game.event_kinds else [],
        "can_roll": unit.kind in game.event_kinds and game.events.next_roll(unit, catalog, Dice(0)),
        "can_record": unit.kind in game.event_kinds
        and event_logs.log_needs_update(session.workspace, catalog, unit.record.key),
        "tree": game.armies.organisation(unit, catalog),
        "cards": catalog.cards(unit, requests.make_layout(session.workspace, {}).distances),
    }


def card(session: Session, request: Request) -> Response:
    from gkdsl.typeset.fonts import check_glyphs

    catalog, unit = session.unit(request)
    job, back = (
        requests.make_job(session.workspace, catalog, [unit], requests.BuildRequest()),
        bool(request.get("back")),
    )
    cards = catalog.cards(unit, job.layout.distances)
    # A picture that cannot be used has its message at its field.
    with DiagnosticList().catching():
        cards = job.cards_of(unit)
    shown = [one for one in cards[:_MOST_CARDS] if one.back or not back]
    check_glyphs(
        [(one, "") for one in shown if not back], job.layout.fonts, found := DiagnosticList()
    )
    pictures = [
        (base64.b64encode(svg).decode(), "Continued" if number else alt_text(one, back))
        for one in shown
        for number, svg in enumerate(session.card_renderer.pages(one, job.layout, back))
    ]
    more = len(cards[_MOST_CARDS:])
    return render(
        "card", session, pictures=pictures, size=job.layout.card, more=more, problems=found.all
    )


def worth(session: Session, request: Request) -> Response:
    return render("worth", session, judged=unit_balance(*session.unit(request)))


def costs(session: Session, request: Request) -> Response:
    catalog, unit = session.unit(request)
    has_steps = unit.cost and catalog.game.design.changes(unit, catalog) is not None
    return render(
        "costs_beside",
        session,
        record=request.get("record"),
        ledger=ledger_html(unit, catalog.game.points, "ledger"),
        steps=steps(catalog, unit).section() if has_steps else None,
        form_fields=partial(_form_fields, catalog, unit),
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
