"""What a cell holds, before any field reads it."""

import re
from collections.abc import Callable
from datetime import date, time, timedelta

from gkdsl.importing.cells import figures
from gkdsl.importing.cells.figures import Tell
from gkdsl.importing.cells.text import without_marks, without_remarks
from gkdsl.importing.files.worksheet import (
    NOT_WORKED_OUT,
    RECALCULATE,
    BadCell,
    Raw,
    narrowed,
    tidied,
)
from gkdsl.model.shape import FiguresShape, QuantityShape, Shape, TextShape
from gkdsl.model.wording import quoted
from gkdsl.schema.spreadsheet import unguarded

_NOTHING = ("none", "-", "--", "n/a", "any", "all")
_NOT_KNOWN = re.compile(r"\?+|unknown|unk\.?|tbd|tbc", re.IGNORECASE)
_FAILED = re.compile(r"#(VALUE!|REF!|DIV/0!|NAME\?|N/A|NUM!|NULL!|#{2,})|Err:\d+")
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff]")


def cleaned(raw: Raw, from_text: bool) -> Raw:
    if isinstance(raw, str):
        text = _INVISIBLE.sub("", tidied(raw)).strip()
        text = unguarded(text) if from_text else text
        return text.replace("\u00a0", " ") if len(text) < 60 else text
    return int(raw) if isinstance(raw, float) and raw.is_integer() else raw


def is_nothing(raw: Raw) -> bool:
    return isinstance(raw, str) and figures.tidy(raw[:20]) in _NOTHING


def as_text(raw: Raw) -> str:
    if isinstance(raw, (date, time, timedelta)):
        raise BadCell("The spreadsheet has turned this into a date or a time.", figures.RETYPE)
    if (text := str(raw)) == NOT_WORKED_OUT:
        raise BadCell("The formula here has no value yet, only a 0 in its place.", RECALCULATE)
    if _FAILED.fullmatch(text):
        raise BadCell("The formula here has no value.", "Mend it, or type the value in.")
    return text


def unmarked(text: str, tell: Tell, keep: Callable[[str], bool] = lambda _: False) -> str:
    left, marks = without_marks(text, keep)
    if marks:
        tell("remark", f"{quoted(text)} has a footnote mark, and is read as {quoted(left)}.", "")
    return left


def bare(raw: Raw, shape: Shape, tell: Tell) -> Raw:
    """Without its footnote marks, and a figure without its remarks. Text keeps all it has."""
    if not isinstance(raw, str) or isinstance(shape, TextShape):
        return raw
    if as_text(raw := narrowed(raw)).isdecimal():
        return raw
    text = unmarked(raw, tell)
    if isinstance(shape, (QuantityShape, FiguresShape)):
        text, found = without_remarks(text)
        if figures.in_two_units(parts := figures.split(text)):
            text, found = str(parts[0]), [text]
        if found:
            tell("remark", f"Of {quoted(raw)}, only {quoted(text)} is read.", "")
    return "?" if _NOT_KNOWN.fullmatch(text) else text
