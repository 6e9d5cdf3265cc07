"""Every use of a record, and renaming its id in all of them."""

import re
from collections.abc import Iterable, Iterator

from gkdsl.model.diagnostic import Findings, Refusal
from gkdsl.model.record import Mention
from gkdsl.model.shape import Key
from gkdsl.model.span import Span
from gkdsl.resolve.declared import Declared
from gkdsl.resolve.ids import check_id
from gkdsl.syntax.replacing import Replacement, smallest
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace

# After one of these, the rest of a line or a record may not have been read.
_HIDING = {"syntax", "digit-comma", "limit", "encoding", "bad-game", "bad-edit", "bad-argument"}
_HIDING |= {"duplicate-id", "duplicate-field", "unknown-kind", "unknown-field"}


def uses(catalog: Catalog, key: Key) -> list[tuple[Declared, Span]]:
    """Each record of the project or its packs that names this one, and where."""
    return [(user, found.span) for user, found in _mentions(catalog) if found.key == key]


def rename(workspace: Workspace, catalog: Catalog, key: Key, new: str) -> list[Replacement]:
    declared = catalog.names.find(key)
    assert declared
    at = declared.declaration.id.span
    check_id(new, at)
    mentions = list(_mentions(catalog))
    own = [(user, found.span) for user, found in mentions if found.key == key]
    check_is_own(catalog, key, [user for user, _ in own])
    # `lmg` and `rof2` are no ids, and yet they mean something.
    if (
        catalog.names.named(new)
        or new in catalog.spellings()
        or any(found.span.text.lower() == new and found.key != key for _, found in mentions)
    ):
        raise Refusal("duplicate-id", f"`{new}` means something already.", at, "Choose another id.")
    _refuse_hidden_uses(workspace, key[1])
    return [
        *smallest(at, new),
        *(found for _, span in own for found in _renamed(span, key[1], new)),
    ]


def check_is_own(catalog: Catalog, key: Key, users: Iterable[Declared] = ()) -> None:
    declared = catalog.names.find(key)
    assert declared
    is_below = catalog.names.find(key, below=declared.layer)
    if is_below or not all(one.layer.is_project for one in (declared, *users)):
        message = f"`{key[1]}` is an id of the library or of a pack, so it cannot be renamed."
        hint = "Make a variant of it with `extends`."
        raise Refusal("bad-id", message, declared.declaration.id.span, hint)


def _mentions(catalog: Catalog) -> Iterator[tuple[Declared, Mention]]:
    for user in catalog.names.all(catalog.game.kinds):
        if not user.layer.is_library:
            yield from ((user, found) for found in catalog.mentions(user.key))


def _refuse_hidden_uses(workspace: Workspace, id_: str) -> None:
    workspace.check(found := Findings())
    word = re.compile(rf"\b{id_}", re.IGNORECASE)
    for problem in found.all:
        at = problem.at
        if problem.code in _HIDING and isinstance(at, Span) and word.search(at.source.text):
            message = f"This mistake may hide a use of `{id_}`, so nothing is renamed."
            raise Refusal(problem.code, message, at, f"Mend it first. {problem.message}")


def _renamed(span: Span, old: str, new: str) -> list[Replacement]:
    rating = re.fullmatch(r"(?i).*[a-z]([0-9]+)", span.text) if not old[-1].isdigit() else None
    if not rating:
        return smallest(span, new)
    # `ROF2` can be written for `rof`, but not for every id, so the rating goes in brackets.
    opened = re.compile(r"[^\S\n]*\((?=[^\S\n]*(\)?))").match(span.source.text, span.end)
    if not opened:
        return smallest(span, f"{new}({rating[1]})")
    return smallest(
        span._replace(end=opened.end()), f"{new}({rating[1]}{'' if opened[1] else ', '}"
    )
