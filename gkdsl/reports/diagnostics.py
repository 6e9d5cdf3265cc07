"""Diagnostics as text: the place, the line with the spot underlined, the cause and a hint."""

import unicodedata
from collections.abc import Callable
from typing import Annotated, TypedDict

from gkdsl.model.diagnostic import Diagnostic, Problems, Severity
from gkdsl.model.hints import ActionName, Hint, format_hint
from gkdsl.model.span import Span
from gkdsl.model.wording import counted, listed

Paint = Callable[[str, str], str]  # gives some text a style, by the style's name
_WIDTH = 100

# For someone at a terminal or in an editor.
COMMANDS: dict[ActionName, str] = {
    "calibrate_again": "Delete the calibration, and run `gkdsl calibrate --write` again.",
    "calibrate_to_worth": "Or try `--to worth`.",
    "calibrate_with_library": "`--library` adds the library's cards.",
    "choose_encoding": "You can name its encoding, as in `--encoding cp1251`.",
    "choose_fewer_units": "Choose fewer or smaller ones with `--only`.",
    "choose_force": "Name one with `--only`.",
    "choose_kind": "`--kind` says what the rows are.",
    "choose_output_folder": "Choose another `--out`.",
    "explain": "`gkdsl explain {}` shows how this is worked out.",
    "give_tts_address": "Give their address as `--tts-url`, or as `print.tts_url` in gkdsl.yaml.",
    "import_edited_sheet": (
        'To bring them in, run `gkdsl import "{}" --update`, and build again. '
        "To build without them, move the sheet elsewhere, or add `--force`."
    ),
    "import_workbook": "For a workbook, use `gkdsl import`.",
    "install_scipy": 'Run `pip install ".[calibrate]"` in gkdsl\'s folder.',
    "keep_builder_units": (
        "To keep them, name all their forces in `--only`, or add `--library`, or choose another "
        "`--out`."
    ),
    "list_ids": "`gkdsl list{}` shows the ids.",
    "map_column": 'If so, add `--map "{}"`.',
    "map_columns": "`--map` says what a column is.",
    "prefer_one_side": "Or add `--prefer sheet` or `--prefer source`, to settle every conflict.",
    "prefer_sheet": "Or add `--prefer sheet`, if the labels are right for the units as they are.",
    "print_only": "Try `--only {}`.",
    "read_current_folder": "Put `.` after the command to use them.",
    "record_campaign": "Run `gkdsl campaign {} --record`.",
    "remove_ruler": "`--no-ruler` turns off this note.",
    "show_odds": "`gkdsl odds` covers more kinds of unit.",
    "start_project": "`gkdsl init my_project` makes a project of your own.",
    "update_records": "To put only the changed cells into your sources, add `--update`.",
    "use_fonts": "Put a font that has it in a folder, and name that with `--fonts FOLDER`.",
}


class PlaceData(TypedDict):
    file: Annotated[str | None, "A file, or words for a place such as a cell. Null for none."]
    line: Annotated[int | None, "From 1. Null if the place is not in a text."]
    column: Annotated[int | None, "From 1, in characters. Null if the place is not in a text."]


class RelatedData(PlaceData):
    """Another place that has to do with a problem."""

    message: Annotated[str, "What is there."]


class ProblemData(PlaceData):
    """An error, a warning or a note."""

    code: Annotated[str, "What sort it is. Match on this, since the wording can change."]
    severity: Annotated[Severity, "Only an error makes a command fail."]
    message: Annotated[str, "What is wrong."]
    hint: Annotated[str | None, "How to fix it."]
    related: Annotated[list[RelatedData], "Other places, such as an earlier declaration."]


class ProblemsData(TypedDict):
    """What every command's JSON has."""

    ok: Annotated[bool, "Whether there is no error, so that the exit status is 0."]
    errors: Annotated[int, "How many there are, with any that are left out."]
    warnings: Annotated[int, "How many there are, with any that are left out."]
    left_out: Annotated[int, "How many messages are past the limit, and so not in `problems`."]
    problems: Annotated[list[ProblemData], "In the order of their places."]


def hint_text(hint: Hint) -> str:
    return format_hint(hint, COMMANDS)


def diagnostic_data(problem: Diagnostic) -> ProblemData:
    return {
        "code": problem.code,
        "severity": problem.severity,
        "message": problem.message,
        **_place_data(problem.at),
        "hint": hint_text(problem.hint) or None,
        "related": [{**_place_data(span), "message": label} for span, label in problem.also],
    }


def _place_data(at: Span | str) -> PlaceData:
    if isinstance(at, str):
        return {"file": at or None, "line": None, "column": None}
    line, column = at.source.position(at.start)
    return {"file": at.source.name, "line": line, "column": column}


def unstyled(text: str, _style: str) -> str:
    return text


def format_problems(problems: Problems, paint: Paint = unstyled) -> str:
    parts = [_format_diagnostic(problem, paint) for problem in problems.in_order()]
    if problems.left_out:
        parts.append(f"… and {problems.left_out} more. Fix these, and run again for the rest.\n")
    if problems.counts["error"] + problems.counts["warning"] > 1:
        parts.append(f"{tally(problems)}.\n")
    return "\n".join(parts)


def tally(problems: Problems) -> str:
    counts = problems.counts
    return listed(counted(counts[kind], kind) for kind in ("error", "warning") if counts[kind])


def problems_data(problems: Problems) -> ProblemsData:
    return {
        "ok": not problems.failed,
        "errors": problems.counts["error"],
        "warnings": problems.counts["warning"],
        "left_out": problems.left_out,
        "problems": [diagnostic_data(problem) for problem in problems.in_order()],
    }


def printable(text: str) -> str:
    """Text without the control characters that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def _format_diagnostic(problem: Diagnostic, paint: Paint) -> str:
    label = paint(f"{problem.severity}[{problem.code}]", problem.severity)
    lines = [f"{label}: {paint(printable(problem.message), 'bold')}"]
    if isinstance(problem.at, Span):
        lines += _excerpt(problem.at, "", problem.severity, paint)
    elif problem.at:
        lines.append(f"  {paint('-->', 'frame')} {printable(problem.at)}")
    for span, note in problem.also:
        lines += _excerpt(span, note, "frame", paint)
    if hint := hint_text(problem.hint):
        lines.append(f"  {paint('hint:', 'frame')} {printable(hint)}")
    return "\n".join(lines) + "\n"


def _width(text: str) -> int:
    """How many columns of a terminal the text takes."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def _excerpt(span: Span, label: str, style: str, paint: Paint) -> list[str]:
    number, column = span.source.position(span.start)
    line, start = span.source.line(number), column - 1
    skipped = max(0, start - _WIDTH // 2) if len(line) > _WIDTH else 0
    before = ("…" if skipped else "") + printable(line[skipped:start])
    rest = printable(line[start : skipped + _WIDTH])
    carets = "^" * max(1, _width(rest[: span.end - span.start]))
    cut = "…" if len(line) > skipped + _WIDTH else ""
    margin = " " * len(str(number))
    return [
        f" {margin}{paint('-->', 'frame')} {printable(span.place)}",
        f" {paint(f'{number} |', 'frame')} {before}{rest}{cut}",
        f" {margin} {paint('|', 'frame')} {' ' * _width(before)}"
        + paint(f"{carets} {label}".rstrip(), style),
    ]
