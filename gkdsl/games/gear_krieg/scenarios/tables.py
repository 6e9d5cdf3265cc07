"""The words that a scenario takes from the rules tables, so that a project's own tables count."""

import re

from gkdsl.games.interface import Scope
from gkdsl.model.card import ASSUMED
from gkdsl.model.hints import closest, did_you_mean, source_advice, suggest
from gkdsl.model.language import _
from gkdsl.model.record import Record
from gkdsl.model.shape import ListShape, TextShape
from gkdsl.model.span import Span
from gkdsl.model.wording import choices, labelled, quoted


def word_for(term: str) -> str:
    """`Dawn/Dusk` as `dawn_dusk`."""
    word = re.sub(r"\W+", "_", term.lower()).strip("_")
    # In a source, `none` is no value at all.
    return "unlimited" if word == "none" else word


def terms(column: str, scope: Scope) -> dict[str, str]:
    """The terms in `table.column`, by their words in a source."""
    table, _dot, name = column.partition(".")
    return {word_for(row[name]): row[name] for row in scope.rules.table(table).rows if row[name]}


def column_of(record: Record, field: str) -> str:
    shape = record.kind.fields[field]
    shape = shape.entry if isinstance(shape, ListShape) else shape
    assert isinstance(shape, TextShape)
    return shape.suggestions


def term(record: Record, field: str, scope: Scope) -> str | None:
    return _term(record.text(field), record, field, record.at(field), scope)


def listed_terms(record: Record, field: str, scope: Scope) -> tuple[str | None, ...]:
    written = zip(record.values.get(field, ()), record.places(field), strict=True)
    return tuple(_term(word, record, field, at, scope) for word, at in written)


def _term(word: str | None, record: Record, field: str, at: Span, scope: Scope) -> str | None:
    """A word's term, as its table spells it. Text in quotes may be the author's own."""
    known = terms(column_of(record, field), scope)
    if word is None or word_for(word) in known:
        return word and known[word_for(word)]
    if not (re.fullmatch(r"[\w-]+", word) and word.islower()):
        if near := closest(word_for(word), known):
            message = f"{quoted(word)} is not in the table, so it is taken as one of your own."
            scope.problems.warn("assumed-reading", message, at, suggest(near))
        return word
    own = source_advice(
        f'For one of your own, write it in quotes with a capital: "{labelled(word)}".',
        on_a_form="For one of your own, start it with a capital letter.",
    )
    hint = did_you_mean(word, known, (f"It has {choices(known, 'and')}.", own))
    table = column_of(record, field).partition(".")[0]
    scope.problems.error("unknown-id", f"The table `{table}` has no {quoted(word)}.", at, hint)
    return None


def meaning(field: str, term: str | None, scope: Scope) -> str:
    rows = scope.rules.table("scenario_terms").where(field=field, term=term)
    return " ".join(_(row["meaning"] or "") + (ASSUMED if row["assumed"] else "") for row in rows)
