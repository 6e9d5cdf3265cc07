"""What stands beside a figure and is no part of it: footnote marks, and remarks."""

import re

from gkdsl.model.measures import SPELT_OUT, UNITS

_QUOTED = r'(?<![0-9])["“](?:[^"”\\]++|\\.)*+["”]'
_MARK = r"(?:[*†‡§⁰¹²³⁴⁵⁶⁷⁸⁹]|\[(?:(?:note |nb )?(?:[0-9][0-9, ]{0,8}|[a-z])|citation needed)\])"
_MARKS = re.compile(rf"({_QUOTED})|(?<=\S)( ?{_MARK}++)(?!\w)", re.IGNORECASE)
_FOOTNOTE = re.compile(rf"{_MARK}|\([0-9a-z]\) |(notes?|sources?|key|nb)\b ?[:.]", re.IGNORECASE)
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_ROUGHLY = re.compile(r"^(?:~|≈|(?:ca?|approx|est)\b\.?|about|around|circa)\s*|(?<=\w)\?$", re.I)
# In pounds.
TONS = {"short": 2000, "us": 2000, "long": 2240, "imperial": 2240}
_ALL_UNITS = sorted([*UNITS, *SPELT_OUT], key=len, reverse=True)
UNIT = rf"(?:(?:metric|{'|'.join(TONS)}) tons?|{'|'.join(_ALL_UNITS)})"


def without_marks(text: str) -> tuple[str, list[str]]:
    """The text, and the footnote marks that it had. Whatever is in quotes is left alone."""
    marks = [found[2].strip() for found in _MARKS.finditer(text) if found[2]]
    return _MARKS.sub(lambda found: found[1] or "", text) if marks else text, marks


def is_a_footnote(text: str) -> bool:
    return bool(_FOOTNOTE.match(text))


def without_remarks(text: str) -> tuple[str, list[str]]:
    """For a cell of figures. A unit in brackets is no remark, and stays."""
    remarks: list[str] = []

    def take(found: re.Match[str]) -> str:
        if found.lastindex and re.fullmatch(UNIT, found[1].strip(), re.IGNORECASE):
            return f" {found[1]}"
        remarks.append(found[0].strip())
        return ""

    left = _ROUGHLY.sub(take, _BRACKETS.sub(take, text).strip()).strip()
    return (left, remarks) if left else (text, [])


def unit_named(words: str) -> str:
    """As the language writes it, if it knows the unit."""
    words = words.removeprefix("metric ")
    return SPELT_OUT.get(words, words)
