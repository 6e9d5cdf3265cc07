"""Footnote marks, remarks and units, which both headers and cells can have."""

import re
from collections.abc import Callable, Container, Iterable

from gkdsl.model.numbers import SPELT_OUT, UNITS

_IN_QUOTES = r'(?<![0-9])["“](?:[^"”\\]++|\\.)*+["”]'
_MARK = r"(?:[*†‡§⁰¹²³⁴⁵⁶⁷⁸⁹]|\[(?:(?:note |nb )?(?:[0-9][0-9, ]{0,8}|[a-z])|citation needed)\])"
_MARKS = re.compile(rf"({_IN_QUOTES})|(?<=\S)( ?{_MARK}++)(?!\w)", re.IGNORECASE)
_FOOTNOTE = re.compile(rf"{_MARK}|\([0-9a-z]\) |(notes?|sources?|key|nb)\b ?[:.]", re.IGNORECASE)
_SIGN = re.compile("[*†‡§]")
_NOTE = re.compile(r"(?m)(?:^|[.;:] )[ '(]*([*†‡§]+)[ ):=-]*[^\W_]")
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_ROUGHLY = re.compile(r"^(?:~|≈|(?:ca?|approx|est)\b\.?|about|around|circa)\s*|(?<=\w)\?$", re.I)
# The tons that are not metric, in pounds.
TONS = {"short": 2000, "us": 2000, "long": 2240, "imperial": 2240}
_ALL_UNITS = sorted([*UNITS, *SPELT_OUT], key=len, reverse=True)
UNIT = rf"(?:(?:metric|{'|'.join(TONS)}) tons?|{'|'.join(_ALL_UNITS)})"


def without_marks(
    text: str, keep: Callable[[str], bool] = lambda _: False
) -> tuple[str, list[str]]:
    """The text, and the footnote marks that it had. Whatever is in quotes is left alone."""
    marks: list[str] = []

    def take(found: re.Match[str]) -> str:
        if found[1] or keep(found[2].strip()):
            return found[0]
        marks.append(found[2].strip())
        return ""

    return _MARKS.sub(take, text), marks


def is_a_footnote(text: str) -> bool:
    return bool(_FOOTNOTE.match(text))


def footnotes_in(cells: Iterable[object]) -> set[str]:
    """The marks that start a footnote, or a line of one, in any of these cells."""
    texts = (cell for cell in cells if isinstance(cell, str) and _SIGN.search(cell))
    return {found[1] for text in texts for found in _NOTE.finditer(text)}


def is_part_of_a_name(mark: str, footnotes: Container[str]) -> bool:
    """Whether a mark is a star with no footnote, as in `Matilda IIA*`."""
    return not mark.strip("*†‡§") and mark not in footnotes


def without_remarks(text: str) -> tuple[str, list[str]]:
    """A cell of figures, and the remarks that it had. A unit in brackets stays."""
    remarks: list[str] = []

    def take(found: re.Match[str]) -> str:
        if found.lastindex and re.fullmatch(UNIT, found[1].strip(), re.IGNORECASE):
            return f" {found[1]}"
        remarks.append(found[0].strip())
        return ""

    left = _ROUGHLY.sub(take, _BRACKETS.sub(take, text).strip()).strip()
    return (left, remarks) if left else (text, [])


def unit_named(words: str) -> str:
    """A unit as the language spells it. One that it does not know is left as it is."""
    words = words.removeprefix("metric ")
    return SPELT_OUT.get(words, words)
