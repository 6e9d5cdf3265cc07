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
starts in English, and a cache of words needs `current()` in its key. Units are always built in
English, and messages are not translated.
Where `_` is imported, name an unused variable `_other`.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from gkdsl.model.wording import composed

NAME = "name"  # the context of records' names
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
Phrase = tuple[str, str]  # a context, which is usually empty, and the English


@dataclass(frozen=True)
class Language:
    code: str
    edition: Hashable = field(default=None, repr=False)  # it differs if any of its files does
    # Each translation, as a function of the number that it speaks of.
    forms: Mapping[Phrase, Callable[[int], str]] = field(
        default_factory=dict, compare=False, repr=False
    )
    note: str = ""  # for a card's footer, on who translated it
    # What has been asked for, and left in English.
    missing: set[Phrase] = field(default_factory=set, compare=False, repr=False)

    def find(self, context: str, text: str, n: int = 1) -> str | None:
        if self is ENGLISH:
            return None
        if form := self.forms.get(phrase := (context, composed(text))):
            return form(n)
        if any(map(str.isalpha, text)):
            self.missing.add(phrase)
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
    """An entry for a name may leave out its context."""
    language = current()
    has_no_context = (NAME, name) not in language.forms and ("", name) in language.forms
    return language.find("" if has_no_context else NAME, name) or name


def joined(words: Iterable[str]) -> str:
    """A list in a sentence."""
    *first, last = list(words) or [""]
    return _("{first} and {last}", first=", ".join(first), last=last) if first else last


def _filled(text: str, values: Mapping[str, object]) -> str:
    """Not `str.format`, with which a translation could read attributes."""
    return _PLACEHOLDER.sub(lambda m: str(values.get(m[1], m[0])), text) if values else text
