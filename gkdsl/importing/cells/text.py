"""Takes a cell apart: footnote marks, remarks, and the entries of a list."""

import re
from collections.abc import Callable, Container, Iterable

from gkdsl.importing.files.worksheet import BadCell
from gkdsl.model import limits
from gkdsl.model.numbers import SPELT_OUT, UNITS
from gkdsl.model.wording import quoted

_QUOTED = r'(?<![0-9])["“](?:[^"”\\]++|\\.)*+["”]'
_MARK = r"(?:[*†‡§⁰¹²³⁴⁵⁶⁷⁸⁹]|\[(?:(?:note |nb )?(?:[0-9][0-9, ]{0,8}|[a-z])|citation needed)\])"
_MARKS = re.compile(rf"({_QUOTED})|(?<=\S)( ?{_MARK}++)(?!\w)", re.IGNORECASE)
_FOOTNOTE = re.compile(rf"{_MARK}|\([0-9a-z]\) |(notes?|sources?|key|nb)\b ?[:.]", re.IGNORECASE)
_SIGN = re.compile("[*†‡§]")
_NOTE = re.compile(r"(?m)(?:^|[.;:] )[ '(]*([*†‡§]+)[ ):=-]*[^\W_]")
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_ROUGHLY = re.compile(r"^(?:~|≈|(?:ca?|approx|est)\b\.?|about|around|circa)\s*|(?<=\w)\?$", re.I)
# In pounds.
TONS = {"short": 2000, "us": 2000, "long": 2240, "imperial": 2240}
_ALL_UNITS = sorted([*UNITS, *SPELT_OUT], key=len, reverse=True)
UNIT = rf"(?:(?:metric|{'|'.join(TONS)}) tons?|{'|'.join(_ALL_UNITS)})"
_TOKEN = re.compile(r'(?<![0-9])["“](?:[^"”\\]++|\\.)*+["”]|[0-9],(?=[0-9])|.', re.DOTALL)
QUOTED = re.compile(r'["“]((?:[^"”\\]|\\.|”(?=.*"))*)["”]', re.DOTALL)
_COUNT = re.compile(r"([0-9]{1,12}) ?(?:[x×] |×|x(?=[A-Z\"]))\s*")
_COUNT_AFTER = re.compile(r"(.*[^:,\s])(?: [x×]|×|(?<=\))x) ?([0-9]{1,12})", re.DOTALL)
_NUMBERS = re.findall(r"\w+", "a one two three four five six seven eight nine ten eleven twelve")
_BARE_COUNT = re.compile(rf"([0-9]{{1,12}}|an|{'|'.join(_NUMBERS)})(?: +|$)", re.IGNORECASE)
# A plus that touches a figure may be its sign.
JOINT = re.compile(r"(?i) (?:and|plus) | ?(?:&|\+(?![0-9])|/(?![0-9])) ?")
JOINT_OF_MEN = re.compile(r"(?i) (?:and|plus) | ?[&+] ?")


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
    """A star with no footnote marks a model, as in `Matilda IIA*`."""
    return not mark.strip("*†‡§") and mark not in footnotes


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


def _depths(text: str) -> list[tuple[str, int]]:
    """Each token, with the number of brackets that are open after it."""
    found, depth = [], 0
    for token in _TOKEN.findall(text):
        depth += (token == "(") - (token == ")")
        if not 0 <= depth <= limits.NESTING:
            break
        found.append((token, depth))
    if depth:
        raise BadCell(f"The brackets in {quoted(text)} do not pair up.")
    return found


def _masked(text: str) -> str:
    """With what is in brackets or quotes blanked, and every offset kept."""
    if not re.search(r'[()"“]|[0-9],[0-9]', text):
        return text
    return "".join("_" * len(t) if depth or len(t) > 1 else t for t, depth in _depths(text))


def split(text: str, at: re.Pattern[str] = re.compile(r"[,;\n]")) -> list[str]:
    """Parts it outside brackets and quotes: by default at commas, semicolons and line ends."""
    cuts = [0, *(end for found in at.finditer(_masked(text)) for end in found.span()), len(text)]
    pieces = (text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return [piece for piece in pieces if piece]


def unquoted(text: str) -> str:
    found = QUOTED.fullmatch(text)
    return re.sub(r"\\(.)", lambda m: "\n" if m[1] == "n" else m[1], found[1]) if found else text


def counted(text: str) -> tuple[int | None, str]:
    """By an `x`, in front or behind."""
    if found := _COUNT.match(text):
        return int(found[1]), text[found.end() :]
    if found := _COUNT_AFTER.fullmatch(text):
        return int(found[2]), found[1]
    return None, text


def barely_counted(text: str) -> tuple[int | None, str]:
    """As in `9 Rifles` and `two LMGs`."""
    if not (found := _BARE_COUNT.match(text)):
        return None, text
    word = found[1].lower().replace("an", "a")
    return int(word) if word.isdigit() else _NUMBERS.index(word) or 1, text[found.end() :]


def head_and_arguments(text: str) -> tuple[str, list[str]]:
    start = 0
    for token in _TOKEN.findall(text):
        if token == "(" and text.endswith(")"):
            inside = re.sub(r"\) ?\((?=[^()\"]*\)$)", ", ", text[start + 1 :])
            return text[:start].strip(), split(inside[:-1])
        if token == ":":
            return text[:start].strip(), split(text[start + 1 :])
        start += len(token)
    return text, []


def words(text: str) -> list[str]:
    return re.findall(r"\b(?!none\b)\w+", text.lower())
