"""Reads and writes `rules/calibration.yaml`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import Action, source_advice
from gkdsl.model.span import Span
from gkdsl.rules.rulebook import HEADING, NAME, Calibration
from gkdsl.schema import bundle
from gkdsl.syntax.strict_yaml import YamlDocument
from gkdsl.workspace.files import Files
from gkdsl.workspace.project import Project
from gkdsl.workspace.settings import read_yaml, with_fractions

_CALIBRATE_AGAIN = Action("calibrate_again")


def is_calibration(path: Path, document: YamlDocument) -> bool:
    """Whether a file is a calibration. A table can have that name too, but has rows or columns."""
    is_table = isinstance(document.data, dict) and {"rows", "columns"} & document.data.keys()
    return path.stem.lower() == NAME and not is_table


def read_calibration(document: YamlDocument, game: str, problems: Reporter) -> Calibration | None:
    from gkdsl.schema import validation

    if not (bundle.SCHEMAS / game / f"{NAME}.schema.json").is_file():
        message = f"The game `{game}` has no estimate to calibrate."
        raise DiagnosticError("bad-game", message, document.at(["game"]))
    schema = bundle.load(f"{game}/{NAME}")
    data = with_fractions(validation.as_schema_means(document.data, schema))
    errors = list(validation.faults(document, (), data, schema))
    problems.extend(error._replace(hint=(error.hint, _CALIBRATE_AGAIN)) for error in errors)
    if errors:
        return None
    _check_complete(document, data, problems)
    about = data["fitted_to"], data["cards"], data["held_out"], data["coefficients"]
    formula = data.get("formula", schema["properties"]["formula"]["default"])
    return Calibration(game, formula, *about, document)


def _check_complete(document: YamlDocument, data: Mapping[str, Any], problems: Reporter) -> None:
    """Reports a file that has lost its end, which would still be valid but give other prices."""
    if data.get("end"):
        return
    text = document.source.text
    end = len(text.rstrip())
    at = Span(document.source, document.source.start_of_line(end), end)
    add_end = source_advice("If you know that it is complete, add a last line: `end: yes`.")
    hint = _CALIBRATE_AGAIN, add_end
    truncated = DiagnosticError("cut-short", "This calibration seems to be incomplete.", at, hint)
    if data["format"] > 1:
        raise truncated
    if not text.startswith(HEADING[:40]):
        return  # it was written by hand, so its order says nothing
    # Format 1 has no last line. Its figures are in order, and a fit moves most of the last ones.
    names = ((group, name) for group, some in data["coefficients"].items() for name in some)
    last = max(names, default=("", ""))
    if "\n" not in text[end:] or last < ("vehicle_estimate", "misc_weight"):
        raise truncated
    if last < ("vehicle_estimate", "top_speed_divisor"):
        problems.warn("cut-short", "This calibration may have lost its last lines.", at, hint)


def place_for(project: Project, in_force: Calibration | None, files: Files) -> Path:
    """Where a new calibration goes: over the one in force, or else with the project's tables."""
    path = Path(in_force.place) if in_force else project.settings.folder / "rules" / f"{NAME}.yaml"
    if bundle.is_bundled(path):
        message = "These cards are the bundled library, where a calibration cannot be saved."
        hint = Action("start_project"), Action("calibrate_with_library")
        raise DiagnosticError("unwritable", message, str(path), hint)
    if not in_force and files.is_file(path) and not is_calibration(path, read_yaml(path, files)):
        message = "A calibration needs this file name, but one of your tables has it."
        raise DiagnosticError("file-exists", message, str(path), "Give the table another name.")
    return path


def save(calibration: Calibration, path: Path) -> None:
    from gkdsl.workspace import output

    content = calibration.text().encode()
    if path.is_file():
        output.rewrite(path, content)
    else:
        output.write({path.name: content}, path.parent)
