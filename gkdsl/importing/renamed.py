"""Which records of an imported file that has no checksums are now rows with other names."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from gkdsl.importing.comparing import differences
from gkdsl.importing.drafts import Draft
from gkdsl.model.shape import Key
from gkdsl.workspace.catalog import Catalog

_MOST_COMPARED = 10_000


def renamed_rows(
    drafts: Sequence[Draft], texts: Mapping[Key, str], catalog: Catalog
) -> dict[Key, str]:
    """Their ids, by kind and new name. `texts` are the file's records, with their comments."""
    rows = [draft for draft in drafts if draft.row and not draft.is_a_part]
    new = [d for d in rows if d.key not in texts and d.name and d.row and not d.row.text("id")]
    taken = {draft.key for draft in drafts}
    spare = [key for key in texts if key not in taken and key in catalog.names]
    # Another sheet may have other units with the same figures.
    can_compare = not taken.isdisjoint(texts) and len(new) * len(spare) <= _MOST_COMPARED

    def candidates(draft: Draft) -> list[Key]:
        # An import that left part of a name out kept the whole cell as a comment.
        comment = f"# name: {draft.name}\n".lower()
        found = [key for key in texts if key[0] == draft.kind and comment in texts[key].lower()]
        if found or not can_compare:
            return found
        trials = (replace(draft, id=id_, name=None) for kind, id_ in spare if kind == draft.kind)
        return [trial.key for trial in trials if not differences(trial, catalog)]

    found = {draft: candidates(draft) for draft in new}
    claims = Counter(key for keys in found.values() for key in keys)
    return {
        (draft.kind, draft.name or ""): keys[0][1]
        for draft, keys in found.items()
        if len(keys) == 1 and claims[keys[0]] == 1
    }
