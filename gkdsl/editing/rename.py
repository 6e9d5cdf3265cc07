"""Finds every use of a record, and changes its id in all of them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from gkdsl.editing import event_logs
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.model.hints import source_advice
from gkdsl.model.manuscript import Chapter, all_passages
from gkdsl.model.record import Mention
from gkdsl.model.shape import Key
from gkdsl.model.span import Source, Span
from gkdsl.resolve.declarations import Declared, path_of
from gkdsl.resolve.ids import check_id
from gkdsl.syntax.replacements import Replacement, apply_replacements, minimal_replacement
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace

# After an error with one of these codes, the rest of a line or a record may not have been read.
_HIDING = {"syntax", "digit-comma", "limit", "encoding", "bad-game", "bad-edit", "bad-argument"}
_HIDING |= {"duplicate-id", "duplicate-field", "unknown-kind", "unknown-field"}
_LINK_TARGET = re.compile(r"\](?:\(|(?P<defines>:))\s*<?(?P<address>#[\w:]+)(?=[\s)>]|$)")


def find_uses(catalog: Catalog, key: Key) -> list[tuple[Declared, Span]]:
    """Each record of the project or its packs that names this one, and where."""
    return [(user, found.span) for user, found in _mentions(catalog) if found.key == key]


def rename_record(workspace: Workspace, catalog: Catalog, key: Key, new: str) -> dict[Path, str]:
    """The new text of each file that names it: sources, settings, calibration and chapters."""
    game = catalog.game.id
    # A dry run, so that any error points into the files as they are now.
    _in_sources(workspace, catalog, key, new)
    by_source: dict[Source, list[Replacement]] = {}
    for one in (*_in_book(workspace, catalog, key, new), *_in_calibration(catalog, key, new)):
        by_source.setdefault(one.span.source, []).append(one)
    texts = event_logs.with_new_id(
        workspace, game, key, new, lambda: _in_sources(workspace, workspace.catalog(game), key, new)
    )
    return texts | {path_of(old): apply_replacements(old, some) for old, some in by_source.items()}


def _in_calibration(catalog: Catalog, key: Key, new: str) -> Iterator[Replacement]:
    """A calibration has prices by id, in groups whose names start with the kind."""
    if not (calibration := catalog.rules.calibration):
        return
    kind, id_ = key
    for group, prices in catalog.rules.calibrated_prices().items():
        at = calibration.at(group, id_) if group.startswith(f"{kind}_") and id_ in prices else None
        if isinstance(at, Span):
            yield from _replace_final_id(at, id_, new)


def _in_book(workspace: Workspace, catalog: Catalog, key: Key, new: str) -> Iterator[Replacement]:
    book, (kind, id_) = workspace.manuscript, key
    # Of two records with one id, the bare id means the one whose kind comes first.
    first = next(other for other in catalog.game.kinds if catalog.names.find((other, id_)))
    names = {f"{kind}:{id_}", id_} if first == kind else {f"{kind}:{id_}"}
    for name, at in book.order:
        if name in names:
            yield from _replace_final_id(at, id_, new)
    for chapter in {one.file: one for one in (*book.chapters, *book.appendices)}.values():
        headings = {passage.slug for passage in chapter.passages if passage.level}
        for at in _links(chapter, names - headings):
            yield from _replace_final_id(at, id_, new)


def _links(chapter: Chapter, names: set[str]) -> Iterator[Span]:
    """The targets of the form `#name`, in a link or in a line that defines one."""
    targets = {f"#{name}" for name in names}
    linking = [
        passage.at
        for passage in all_passages(chapter.passages)
        if any(run.link and run.link.target.lower() in targets for run in passage.runs)
    ]
    for found in _LINK_TARGET.finditer(linking[0].source.text) if linking else ():
        at = Span(linking[0].source, *found.span("address"))
        if at.text.lower() not in targets:
            continue
        if found["defines"] or any(passage.contains(at) for passage in linking):
            yield at


def _replace_final_id(at: Span, id_: str, new: str) -> list[Replacement]:
    if (index := at.text.lower().rfind(id_)) < 0:
        return []
    return minimal_replacement(Span(at.source, at.start + index, at.start + index + len(id_)), new)


def _in_sources(workspace: Workspace, catalog: Catalog, key: Key, new: str) -> list[Replacement]:
    declared = catalog.names.find(key)
    assert declared
    at = declared.declaration.id.span
    check_id(new, at)
    mentions = list(_mentions(catalog))
    own = [(user, found.span) for user, found in mentions if found.key == key]
    check_is_own(catalog, key, [user for user, _ in own])
    # `lmg` and `rof2` are not ids, but they already have a meaning.
    is_short_form = any(one.span.text.lower() == new and one.key != key for _, one in mentions)
    if catalog.names.named(new) or new in catalog.reserved_words() or is_short_form:
        message = f"`{new}` is already in use."
        raise DiagnosticError("duplicate-id", message, at, "Choose another id.")
    _check_no_hidden_uses(workspace, key[1])
    in_uses = (change for _, span in own for change in _rename_mention(span, key[1], new))
    return [*minimal_replacement(at, new), *in_uses]


def check_is_own(catalog: Catalog, key: Key, users: Iterable[Declared] = ()) -> None:
    """Raises unless the record and all its users belong to the project."""
    declared = catalog.names.find(key)
    assert declared
    overrides = catalog.names.find(key, below=declared.layer)
    if overrides or not all(one.layer.is_project for one in (declared, *users)):
        message = f"`{key[1]}` is an id of the library or of a pack, so it cannot be renamed."
        hint = source_advice("Make a variant with `extends`.", on_a_form="Make a variant of it.")
        raise DiagnosticError("bad-id", message, declared.declaration.id.span, hint)


def _mentions(catalog: Catalog) -> Iterator[tuple[Declared, Mention]]:
    for user in catalog.names.all(catalog.game.kinds):
        if not user.layer.is_library:
            yield from ((user, found) for found in catalog.mentions(user.key))


def _check_no_hidden_uses(workspace: Workspace, id_: str) -> None:
    workspace.check(found := DiagnosticList())
    word = re.compile(rf"\b{id_}", re.IGNORECASE)
    for problem in found.all:
        at = problem.at
        if not isinstance(at, Span):
            continue
        # The arguments of an entry whose id is misspelt are not read.
        rest = at.source.text[at.end : at.source.end_of_line(at.end)]
        is_inside = problem.code == "unknown-id" and rest.lstrip()[:1] == "(" and word.search(rest)
        if is_inside or (problem.code in _HIDING and word.search(at.source.text)):
            message = f"This mistake may hide a use of `{id_}`, so nothing is renamed."
            raise DiagnosticError(problem.code, message, at, f"Fix it first. {problem.message}")


def _rename_mention(span: Span, old: str, new: str) -> list[Replacement]:
    rating = re.fullmatch(r"(?i).*[a-z]([0-9]+)", span.text) if not old[-1].isdigit() else None
    if not rating:
        return minimal_replacement(span, new)
    # `ROF2` can be written for `rof`, but not for every id, so the rating goes in brackets.
    opened = re.compile(r"[^\S\n]*\((?=[^\S\n]*(\)?))").match(span.source.text, span.end)
    if not opened:
        return minimal_replacement(span, f"{new}({rating[1]})")
    comma = "" if opened[1] else ", "
    return minimal_replacement(span._replace(end=opened.end()), f"{new}({rating[1]}{comma}")
