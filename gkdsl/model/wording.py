"""English for messages and cards, and the ways to spell one word."""

import re
import unicodedata
from collections.abc import Iterable
from functools import partial

ID = re.compile(r"[a-z][a-z0-9_]*")
RESERVED = re.compile(r"all|none|x[0-9]+")
BRITISH = {
    "calibre": "caliber",
    "armour": "armor",
    "manoeuvre": "maneuver",
    "colour": "color",
    "defence": "defense",
}
_BRITISH_WORD = re.compile("|".join(BRITISH))

# An accent may be saved with its letter, or after it.
composed = partial(unicodedata.normalize, "NFC")


def a(noun: str) -> str:
    """A noun with `a` or `an` before it."""
    noun = noun.replace("_", " ")
    return f"{'an' if noun[:1] in 'aeio' else 'a'} {noun}"


def listed(words: Iterable[str], joint: str = "and") -> str:
    *first, last = list(words) or [""]
    return f"{', '.join(first)} {joint} {last}" if first else last


def choices(words: Iterable[object], joint: str = "or") -> str:
    """Words in backticks, as a list in a sentence."""
    return listed((f"`{word}`" for word in words), joint)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def ordinal_ending(number: int) -> str:
    is_a_teen = number % 100 // 10 == 1
    return "th" if is_a_teen else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


def quoted(text: str) -> str:
    """The user's own words inside a message, shortened if they are long."""
    line = text.partition("\n")[0]
    return f"`{line}`" if len(text) <= 60 and line == text else f"`{line[:57]}…`"


def titled(word: str) -> str:
    """`open_spg` as `Open SPG`: a word with no vowel is an abbreviation."""
    parts = word.split("_")
    return " ".join(p.title() if set(p) & set("aeiouy") else p.upper() for p in parts).strip()


def labelled(word: str) -> str:
    """`printed_tv` as `Printed TV`."""
    first, *rest = titled(word).split() or [""]
    return " ".join([first, *(part if part.isupper() else part.lower() for part in rest)])


def alphabetical(name: str) -> list[str]:
    """A sort key that ignores case and accents, and puts `Mk 2` before `Mk 10`."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = re.sub(r"^\W+", "", "".join(c for c in letters if not unicodedata.combining(c)))
    return [p.zfill(12) if p.isdigit() else p for p in re.split(r"([0-9]+)", plain) if p]


def american(word: str) -> str:
    return _BRITISH_WORD.sub(lambda found: BRITISH[found[0]], word)


def is_id(word: str) -> bool:
    return bool(ID.fullmatch(word)) and not RESERVED.fullmatch(word)
