"""Which rows are new, which change a record that is already there, and which only repeat one."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.importing import comparing
from gkdsl.importing.cells.reader import Fields
from gkdsl.importing.drafts import Draft
from gkdsl.model.diagnostic import Reporter
from gkdsl.workspace.catalog import Catalog


class Novelty(NamedTuple):
    new: list[Draft]  # to write in full
    amendments: list[Draft]  # empty as yet, for the changes to the library's and the packs'
    changed: dict[Draft, Fields]  # to apply, in an update, and otherwise the project's own
    repeats: list[Draft]


def by_novelty(
    drafts: Sequence[Draft], catalog: Catalog, updates: bool, problems: Reporter
) -> Novelty:
    for draft in drafts:
        comparing.check_calculated(draft, catalog)
    known = _once_each([draft for draft in drafts if draft.key in catalog.names], problems)
    changed = {draft: found for draft in known if (found := comparing.differences(draft, catalog))}
    theirs = [draft for draft in changed if not catalog.is_own(draft.key)]
    if updates:
        new = [draft for draft in drafts if draft.key not in catalog.names]
        amendments = [Draft(*draft.key, None, draft.row, draft.id) for draft in theirs]
        return Novelty(new, amendments, changed, [d for d in known if d not in changed])
    # Left out, a variant would follow a change to its parent that its own row does not show.
    keys, copied = {draft.key for draft in theirs}, set(theirs)
    for draft in (draft for draft in known if not catalog.is_own(draft.key)):
        record = catalog.record(draft.key)
        if draft in copied or any(one.key in keys for one in record.ancestors()):
            copied.add(draft)
            draft.fields |= {n: v for n, v in changed.get(draft, {}).items() if n in draft.fields}
            whose = "the library's" if record.layer.is_library else "a pack's"
            message = f"In your project, this replaces {whose} {draft.kind} `{draft.id}`."
            hint = "To take only its changed cells, and follow the rest, add `--update`."
            problems.note("replaces-library", message, draft.place("name"), hint)
    new = [draft for draft in drafts if draft in copied or draft.key not in catalog.names]
    own = {draft: found for draft, found in changed.items() if catalog.is_own(draft.key)}
    return Novelty(new, [], own, [d for d in known if d not in copied and d not in changed])


def _once_each(drafts: Sequence[Draft], problems: Reporter) -> list[Draft]:
    """A row that is copied to make a new record may still have the old id."""
    first: dict[object, Draft] = {}
    for draft in drafts:
        if (other := first.setdefault(draft.key, draft)) is not draft:
            message = f"The {draft.kind} `{draft.id}` has two rows."
            hint = f"Give one a new id. See also {other.place('id')}."
            problems.error("duplicate-id", message, draft.place("id"), hint)
    return list(first.values())
