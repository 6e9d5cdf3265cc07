"""Diagnostics as text: the place, the line with the spot underlined, the cause and a hint."""

import unicodedata
from collections.abc import Callable
from typing import Any

from gkdsl.model.diagnostic import Diagnostic, Problems
from gkdsl.model.span import Span
from gkdsl.model.wording import counted, listed

Paint = Callable[[str, str], str]
_WIDTH = 100


def _plain(text: str, _style: str) -> str:
    return text


def report(problems: Problems, paint: Paint = _plain) -> str:
    parts = [_one(found, paint) for found in problems.in_order()]
    if problems.left_out:
        parts.append(f"… and {problems.left_out} more. Mend these, and run again for the rest.\n")
    if problems.counts["error"] + problems.counts["warning"] > 1:
        parts.append(f"{tally(problems)}.\n")
    return "\n".join(parts)


def tally(problems: Problems) -> str:
    counts = problems.counts
    return listed(counted(counts[kind], kind) for kind in ("error", "warning") if counts[kind])


def data(problems: Problems) -> dict[str, Any]:
    return {
        "ok": not problems.failed,
        "errors": problems.counts["error"],
        "warnings": problems.counts["warning"],
        "left_out": problems.left_out,
        "problems": [found.data() for found in problems.in_order()],
    }


def printable(text: str) -> str:
    """With nothing in it that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def _one(found: Diagnostic, paint: Paint) -> str:
    lines = [f"{paint(f'{found.severity}[{found.code}]', found.severity)}: "]
    lines[0] += paint(printable(found.message), "bold")
    if isinstance(found.at, Span):
        lines += _excerpt(found.at, "", found.severity, paint)
    elif found.at:
        lines.append(f"  {paint('-->', 'frame')} {printable(found.at)}")
    for span, label in found.also:
        lines += _excerpt(span, label, "frame", paint)
    if found.hint:
        lines.append(f"  {paint('hint:', 'frame')} {printable(str(found.hint))}")
    return "\n".join(lines) + "\n"


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def _excerpt(span: Span, label: str, style: str, paint: Paint) -> list[str]:
    number, column = span.source.position(span.start)
    line, start = span.source.line(number), column - 1
    skipped = max(0, start - _WIDTH // 2) if len(line) > _WIDTH else 0
    before = "…" * bool(skipped) + printable(line[skipped:start])
    rest = printable(line[start : skipped + _WIDTH])
    carets = "^" * max(1, _width(rest[: span.end - span.start]))
    cut = "…" * (len(line) > skipped + _WIDTH)
    margin = " " * len(str(number))
    return [
        f" {margin}{paint('-->', 'frame')} {printable(span.place)}",
        f" {paint(f'{number} |', 'frame')} {before}{rest}{cut}",
        f" {margin} {paint('|', 'frame')} {' ' * _width(before)}"
        + paint(f"{carets} {label}".rstrip(), style),
    ]
