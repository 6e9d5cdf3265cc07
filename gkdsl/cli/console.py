"""Results go to standard output, and problems and progress to standard error."""

import codecs
import io
import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from gkdsl.model.diagnostic import Problems
from gkdsl.reports import diagnostics
from gkdsl.reports.diagnostics import printable

if TYPE_CHECKING:
    from rich.progress import Progress

    from gkdsl.api.results import Result

_STYLES = {"error": "1;31", "warning": "1;33", "note": "1;36", "bold": "1", "frame": "34"}
_ASCII_SIGNS = dict(zip("≈×÷−–─│├└·›", "~x/---||`->", strict=True))
_ASCII_SIGNS |= {"→": "->", "…": "...", "¹": "^1", "²": "^2", "³": "^3", "⁴": "^4"}


class UsageError(Exception):
    """The command line is at fault, not the input."""


class _State:
    problems_printed = False
    bar: "Progress | None" = None


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    return "".join(_ASCII_SIGNS.get(c) or ascii(c)[1:-1] for c in letters), error.end


def prepare() -> None:
    """Sets up the streams. One that is not UTF-8 gets ASCII signs, and not an exception."""
    _State.problems_printed, _State.bar = False, None
    codecs.register_error("gkdsl-ascii", _in_ascii)
    # A stream that is closed at the start is None.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="gkdsl-ascii")


def print_lines(*lines: str) -> None:
    _close_bar()
    for line in lines:
        print(printable(line))


def print_error(text: str) -> None:
    with suppress(OSError):
        _close_bar()
        print(text, file=sys.stderr, flush=True)


def print_json(data: Mapping[str, object], problems: Problems) -> None:
    """Prints a result as JSON, with the problems in it."""
    _State.problems_printed = True
    print(json.dumps({**data, **diagnostics.problems_data(problems)}, indent=2))


def print_result(result: "Result", as_json: bool) -> None:
    if as_json:
        print_json(result.data(), result._problems)
        return
    if result._report and result._report.summary:
        # The summary must be the last thing on the screen.
        print_problems(result._problems)
    print_lines(*result._lines())


def progress(task: str, done: int, total: int) -> None:
    """Draws a bar, if a person is watching and the work takes more than one step."""
    if done == total:
        _close_bar()
    elif sys.stderr.isatty():
        bar = _State.bar = _State.bar or _new_bar()
        bar.update(bar.task_ids[0], description=task, completed=done, total=total, refresh=True)


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = "{task.description}", BarColumn(), MofNCompleteColumn()
    bar = Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("")
    bar.start()
    return bar


def _close_bar() -> None:
    if bar := _State.bar:
        _State.bar = None
        bar.stop()


def _has_color() -> bool:
    if not sys.stderr.isatty() or os.environ.get("NO_COLOR"):
        return False
    from rich.console import Console

    # These terminals would show the colour codes as text.
    console = Console(stderr=True)
    return not (console.legacy_windows or console.is_dumb_terminal)


def _paint(text: str, style: str) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def print_problems(problems: Problems) -> None:
    _State.problems_printed = True
    if problems.counts.total():
        paint = _paint if _has_color() else diagnostics.unstyled
        print_error(diagnostics.format_problems(problems, paint).rstrip("\n"))


def finish(problems: Problems, as_json: bool) -> None:
    """Prints the problems, unless the command has done so."""
    _close_bar()
    sys.stdout.flush()
    if _State.problems_printed:
        return
    if as_json:
        print_json({}, problems)
    else:
        print_problems(problems)
