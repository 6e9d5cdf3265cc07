"""What an id may be, and how one is made from a name."""

import re
import unicodedata
from functools import lru_cache

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import QuickFix, advice
from gkdsl.model.span import Span
from gkdsl.model.wording import ID, RESERVED, is_id

_SOUNDS = "a,b,v,g,d,e,zh,z,i,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,,y,,e,yu,ya,l,o,ae"
_LATIN = dict(zip(map(ord, "абвгдежзиклмнопрстуфхцчшщъыьэюяłøæ"), _SOUNDS.split(","), strict=True))


def check_id(id_: str, at: Span) -> None:
    if RESERVED.fullmatch(id_):
        message = f"`{id_}` is a reserved word, so it cannot be an id."
        fix = QuickFix(f"my_{id_}")
        raise DiagnosticError("bad-id", message, at, advice(f"Try `{fix.text}`.", fix))
    if len(id_) > limits.ID_LENGTH:
        raise DiagnosticError("limit", f"An id can have at most {limits.ID_LENGTH} characters.", at)
    if not ID.fullmatch(id_):
        message = "An id has only the letters a to z, digits and `_`, and starts with a letter."
        hint = f"Try `{id_from(id_)}`. The name can still be anything."
        raise DiagnosticError("bad-id", message, at, advice(hint, QuickFix(id_from(id_))))


@lru_cache(maxsize=1024)
def id_from(name: str, prefix: str = "unit") -> str:
    """A legal id that is as close to the name as can be."""
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_LATIN)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = "_".join(re.findall(r"[a-z0-9]+", bare))[: limits.ID_LENGTH - 20].rstrip("_")
    return words if is_id(words) else f"{prefix}_{words}".rstrip("_")
