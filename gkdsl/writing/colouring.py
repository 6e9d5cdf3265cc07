"""What each word of a source is, for an editor to colour."""

from collections.abc import Iterator, Mapping
from typing import Literal

from gkdsl.model.span import Span
from gkdsl.resolve.editing import VERBS
from gkdsl.syntax.scanning import Token
from gkdsl.writing.document import Document

Role = Literal[
    "comment",
    "text",
    "number",
    "keyword",
    "field",
    "argument",
    "choice",
    "declared",
    "record",
    "library",
]
_BY_SORT: dict[str, Role] = {
    "comment": "comment",
    "text": "text",
    "number": "number",
    "count": "number",
}


def roles(document: Document) -> Iterator[tuple[Span, Role]]:
    """In order."""
    ids: dict[int, Role] = {}
    for record in document.records:
        ids[record.declaration.id.span.start] = "declared"
        for key, at in document.mentions(record):
            named = document.catalog.names.find(key)
            ids[at.start] = "library" if named and named.layer.is_library else "record"
    for token in document.tokens():
        if token.sort == "word":
            yield token.span, _of_a_word(token, ids)
        elif role := "number" if token.span.text == "?" else _BY_SORT.get(token.sort):
            yield token.span, role


def _of_a_word(token: Token, ids: Mapping[int, Role]) -> Role:
    standing, word = token.standing, token.span.text.lower()
    if token.span.start in ids:
        return ids[token.span.start]
    if standing.part == "heading":
        return "keyword" if not standing.words or word == "extends" else "choice"
    if standing.part == "label":
        return "keyword" if word in VERBS and not token.has_a_colon else "field"
    if standing.brackets and token.has_a_colon:
        return "argument"
    is_ours = word in ("none", "all") or (word == "to" and not standing.starts_a_value)
    return "keyword" if is_ours else "choice"
