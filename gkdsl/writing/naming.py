"""The record that an id at the cursor stands for, where that is declared, and where it is used."""

from typing import NamedTuple

from gkdsl.model.span import Span
from gkdsl.resolve.declared import Declared
from gkdsl.syntax.replacing import Replacement
from gkdsl.workspace import renaming
from gkdsl.writing.document import Document


class Named(NamedTuple):
    at: Span  # the id, as it is written here
    declared: Declared


def named_at(document: Document, offset: int) -> Named | None:
    if not (record := document.record_at(offset)):
        return None
    declaration, find = record.declaration, document.catalog.names.find
    if declaration.id.span.start <= offset <= declaration.id.span.end:
        return Named(declaration.id.span, record)
    for key, at in document.mentions(record):
        if at.start <= offset <= at.end:
            is_amended = record.amends and declaration.parent and at == declaration.parent.span
            declared = find(key, below=record.layer if is_amended else None)
            return Named(at, declared) if declared else None
    return None


def uses(document: Document, named: Named, with_its_own: bool) -> list[Span]:
    found = [at for _, at in renaming.uses(document.catalog, named.declared.key)]
    found.sort(key=lambda at: (at.source.name, at.start))
    return list(dict.fromkeys([*[named.declared.declaration.id.span] * with_its_own, *found]))


def renamed(document: Document, named: Named, new: str) -> list[Replacement]:
    if new == named.declared.id:
        return []
    return renaming.rename(document.workspace, document.catalog, named.declared.key, new)
