"""Marks the text that is printed, and gives it in the current language.

    _("Armor")                               a literal, so that it can be found in the source
    _("Lost at {count} hits", count=3)       a whole phrase with plain, named placeholders. Never
                                             an f-string, `.format`, or a sentence in pieces.
    ngettext("{n} shot", "{n} shots", n)     fills in `n` itself
    pgettext("range", "L")                   a short word with several meanings
    KEY = N_("Kick"), and later _(KEY)       a constant. `_` at import time would stay English.
    named(unit.name)                         a record's name. It needs no translation.
    _(unit.notes), _(row["effect"])          rule text from a record or a table

For a word of a schema, write `{"walk": N_("Walk")}` and not `mode.title()`. Translate a text once,
where it goes into a card, and never compare it or make an id or a file's name from it: use a key.
A template has no English of its own, but is given its words, and `current().code`. A new thread
starts in English, and a cache of words needs `current()` in its key. Messages are not translated.
Where `_` is imported, name an unused variable `_other`.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

NAME = "name"  # the context of records' names
PLACEHOLDER = re.compile(r"\{(\w+)\}")
Phrase = tuple[str, str]  # a context, which is usually empty, and the English


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    forms: Mapping[Phrase, Sequence[str]] = field(default_factory=dict)  # one, or each plural
    plural: Callable[[int], int] = lambda n: int(n != 1)
    missing: set[Phrase] = field(default_factory=set)  # asked for, and left in English

    def find(self, context: str, text: str, n: int = 1) -> str | None:
        if forms := self.forms.get((context, text)):
            return forms[min(self.plural(n), len(forms) - 1)]
        if self is not ENGLISH and context != NAME and any(map(str.isalpha, text)):
            self.missing.add((context, text))
        return None


ENGLISH = Language("en")
_current = ContextVar("language", default=ENGLISH)
current = _current.get


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def _(text: str, /, **values: object) -> str:
    return _filled(current().find("", text) or text, values)


def pgettext(context: str, text: str, /, **values: object) -> str:
    return _filled(current().find(context, text) or text, values)


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    return _filled(current().find("", one, n) or (one if n == 1 else many), {"n": n, **values})


def N_(text: str) -> str:
    return text


def named(name: str) -> str:
    return current().find(NAME, name) or name


def _filled(text: str, values: Mapping[str, object]) -> str:
    """Not `str.format`, with which a translation could read attributes."""
    return PLACEHOLDER.sub(lambda m: str(values.get(m[1], m[0])), text) if values else text
