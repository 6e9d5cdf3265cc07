"""The Costs page: the balance, the audit and calibration."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from gkdsl.calibration import calibrate
from gkdsl.calibration.results import TARGETS, CalibrationResult
from gkdsl.editing.history import StaleFileError
from gkdsl.emit.charts import balance_chart
from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.model.hints import Action, hint_parts
from gkdsl.model.span import Span
from gkdsl.reports import audit, balance
from gkdsl.reports.calibration import CalibrationReport
from gkdsl.studio.http import ActionResult, Request, Response
from gkdsl.studio.pages.problems import errors_in, render_blocking_errors
from gkdsl.studio.render import render
from gkdsl.studio.session import Session, etag_of
from gkdsl.workspace import rule_files
from gkdsl.workspace.catalog import Catalog

_VIEWS = {"balance": "Balance", "audit": "Audit", "calibration": "Calibration"}
# In pixels: a letter of a name, its line, and the least width of a chart on a laptop and a phone.
_LETTER, _LINE, _WIDE, _NARROW = 7, 16, 500, 270


def show(session: Session, request: Request) -> Response:
    catalogs, view = session.workspace.catalogs_or_default, request.one_of("view", list(_VIEWS))
    return render(
        "costs",
        session,
        views=_VIEWS,
        view=view,
        library=request.get("library"),
        to=request.one_of("to", list(TARGETS)),
        targets=TARGETS,
        games=[catalog.game for catalog in catalogs],
        library_adds=any(c.units_to_review(False) != c.units_to_review(True) for c in catalogs),
        saved=next(filter(None, (catalog.rules.calibration for catalog in catalogs)), None),
        has_file=view == "calibration" and _calibration_file(session),
        problems=errors_in(session.problems()),
    )


def show_balance(session: Session, request: Request) -> Response:
    found = balance.balance(session.workspace, bool(request.get("library")), request.progress)
    chart = balance_chart(found.points(), balance.MARGIN).data
    return render(
        "balance",
        session,
        catalog=found.catalog,
        report=found.report(),
        judged={it.unit.record.key: it for it in found.units},
        chart=chart,
        named=list(_with_room_for_a_name(chart["points"], _WIDE)),
        named_narrow=list(_with_room_for_a_name(chart["points"], _NARROW)),
    )


def _with_room_for_a_name(
    points: Sequence[Mapping[str, Any]], width: int
) -> Iterator[Mapping[str, Any]]:
    """The points whose names, drawn to their right, would hide no other point or name."""
    letter, line = _LETTER / width, _LINE / width
    taken = {n: (p["x"] - letter, p["x"] + letter, p["y"]) for n, p in enumerate(points)}
    for number, point in enumerate(points):
        left, right = point["x"], point["x"] + letter * (len(point["name"]) + 2)
        others = (place for n, place in taken.items() if n != number)
        overlaps = (a < right and left < b and abs(y - point["y"]) < line for a, b, y in others)
        if right < 1 and not any(overlaps):
            taken[number] = left, right, point["y"]
            yield point


def show_audit(session: Session, request: Request) -> Response:
    units = audit.under_review(session.workspace, bool(request.get("library")))
    report = audit.audit(units, problems := Problems(), list_all=True).report()
    # Its errors are the rows of a table here.
    warnings = [one for one in problems.in_order() if one.severity != "error"]
    return render("audit", session, report=report, warnings=warnings)


def _fit(session: Session, request: Request) -> tuple[Catalog, CalibrationResult]:
    workspace, to = session.workspace, request.one_of("to", list(TARGETS))
    found = calibrate.calibrate(workspace, to, bool(request.get("library")), request.progress)
    return calibrate.catalog_to_calibrate(workspace), found


def try_fit(session: Session, request: Request) -> Response:
    if (problems := session.problems()).failed:
        return render_blocking_errors(session, problems)
    catalog, found = _fit(session, request)
    report = CalibrationReport(catalog, found, list_cards=True).report()
    return render("fit", session, report=report, is_better=found.is_better, etag=_etag(found))


def _etag(found: CalibrationResult) -> str:
    return etag_of(found.is_better and found.calibration.text())


def save_fit(session: Session, request: Request) -> ActionResult | Response:
    if (problems := session.problems()).failed:
        return render_blocking_errors(session, problems)
    workspace, (catalog, found) = session.workspace, _fit(session, request)
    if not found.is_better or request.get("etag") != _etag(found):
        message = "The cards have changed since this fit, so it is not saved."
        raise StaleFileError(message, "Try it again.")
    saved = catalog.rules.calibration
    path = rule_files.calibration_path(workspace.project, saved, workspace.files)
    session.save("the calibration", {path: found.calibration.text().encode()}, request.here)
    return ActionResult("Saved the calibration. Every estimate now follows it.")


def _calibration_file(session: Session) -> Path | None:
    """The file of the calibration in force, or else of one that cannot be read."""
    for catalog in session.workspace.catalogs_or_default:
        if saved := catalog.rules.calibration:
            return Path(saved.place)
    for problem in session.problems().in_order():
        if isinstance(problem.at, Span) and Action("calibrate_again") in hint_parts(problem.hint):
            return Path(problem.at.source.name)
    return None


def remove_fit(session: Session, request: Request) -> ActionResult:
    if not (path := _calibration_file(session)):
        raise DiagnosticError("no-such-file", "There is no calibration to remove.")
    session.save("removing the calibration", {path: None}, request.here)
    return ActionResult("Removed the calibration. Undo brings it back.")
