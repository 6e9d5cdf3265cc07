"""The ways to write one word."""

import re
import unicodedata
from functools import partial

ID = re.compile(r"[a-z][a-z0-9_]*")
RESERVED = re.compile(r"all|none|x[0-9]+")
BRITISH = {"armour": "armor", "manoeuvre": "maneuver", "colour": "color", "defence": "defense"}
_BRITISH_WORD = re.compile("|".join(BRITISH))

# An accent may be saved with its letter, or after it.
composed = partial(unicodedata.normalize, "NFC")


def american(word: str) -> str:
    return _BRITISH_WORD.sub(lambda found: BRITISH[found[0]], word)


def is_id(word: str) -> bool:
    return bool(ID.fullmatch(word)) and not RESERVED.fullmatch(word)
