"""Takes the edits of a list's cell one entry at a time, so that a variant keeps its ties."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher


def _edits(old: Sequence[str], new: Sequence[str]) -> tuple[list[str | None], list[list[str]]]:
    """What each old entry has become, and the entries added before each, and at the end."""
    became: list[str | None] = [*old]
    added: list[list[str]] = [[] for _ in range(len(old) + 1)]
    for _, first, last, start, stop in SequenceMatcher(None, old, new, False).get_opcodes():
        place = start
        for index in range(first, last):
            # Among more entries or fewer, an edited one is the one that still looks most like it.
            spare = (stop - place) - (last - index)
            if spare > 0:
                ratios = [_likeness(old[index], one) for one in new[place : place + spare + 1]]
                skipped = ratios.index(max(ratios))
                added[index] += new[place : place + skipped]
                place += skipped
            elif spare < 0:
                rivals = old[index : index - spare + 1] if place < stop else ()
                ratios = [_likeness(one, new[place]) for one in rivals]
                if not ratios or ratios[0] < max(ratios):
                    became[index] = None
                    continue
            became[index] = new[place]
            place += 1
        added[last] += new[place:stop]
    return became, added


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()


def merged(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Both sides' edits of `base`. Where both have edited one entry, ours wins."""
    (our_entries, our_added), (their_entries, their_added) = (
        _edits(base, side) for side in (ours, theirs)
    )
    found: list[str | None] = []
    for index, added in enumerate(our_added):
        found += [*their_added[index], *(one for one in added if one not in their_added[index])]
        if index < len(base):
            is_edited = our_entries[index] != base[index]
            found.append(our_entries[index] if is_edited else their_entries[index])
    return [one for one in found if one is not None]


def steps(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, list[str]]]:
    """From one list to the other. Each is a slice of the list so far, and what replaces it."""
    became, added = _edits(old, new)
    place = 0
    for index, entries in enumerate(added):
        for entry in entries:
            yield place, place, [entry]
            place += 1
        if index == len(old):
            return
        if (edited := became[index]) is None:
            yield place, place + 1, []
            continue
        if edited != old[index]:
            yield place, place + 1, [edited]
        place += 1
