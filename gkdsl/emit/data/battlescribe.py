"""`battlescribe/<game>/`: a game system and a catalogue for each nation."""

import hashlib
from collections import defaultdict
from functools import partial
from typing import Any

from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job
from gkdsl.model.army_list import Listing
from gkdsl.model.unit import Nation, Unit
from gkdsl.model.wording import choices

# The catalogue of units that name no nation, in a project in which none does.
_ANYONE = ("any-nation", "Any nation")


def _id(project: str, *parts: str) -> str:
    """Only ids go in, so that a saved roster outlives any change of name, cost or order.

    The hyphens stop a client from reading an id such as 1234e567 as a number.
    """
    digest = hashlib.sha256("\0".join([project, *parts]).encode()).hexdigest()
    return "-".join(digest[start : start + 4] for start in range(0, 16, 4))


def emit(job: Job) -> dict[str, bytes]:
    entries = _entries(job)
    if not entries:
        return job.nothing_for("battlescribe")
    if job.project is None:
        message = "This project has no name, so it shares its ids with any other that has none."
        job.scope.problems.note("no-name", message, hint="Give it a `name` in gkdsl.yaml.")
    profile_types: dict[str, dict[str, None]] = defaultdict(dict)
    for _, listing in entries:
        for profile in listing.profiles:
            profile_types[profile.type] |= dict.fromkeys(profile.figures)
    shared: dict[str, Any] = {
        "id": partial(_id, job.project or "", job.game.id),
        "job": job,
        "title": job.title,
    }
    system = template("system.xml").render(
        **shared,
        entries=entries,
        categories=sorted({listing.category for _, listing in entries}),
        profile_types=dict(sorted(profile_types.items())),
        rules=sorted({rule for _, listing in entries for rule in listing.rules}),
    )
    folder = f"battlescribe/{job.game.id}"
    files = {f"{folder}/{job.game.id}.gst": system.encode()}
    for (nation, name), offered in _by_nation(job, entries).items():
        text = template("catalogue.xml").render(**shared, nation=nation, name=name, entries=offered)
        files[f"{folder}/{nation}.cat"] = text.encode()
    return files


def _entries(job: Job) -> list[tuple[Unit, Listing]]:
    """The units, and those that their army lists field."""
    found, unpriced = [], []
    for unit in (unit for unit in job.included if unit.cost):
        if listing := job.game.listing(unit, job.scope):
            found.append((unit, listing))
        elif unit.cost and unit.cost.value is None:
            unpriced.append(unit.id)
    if unpriced:
        names = choices(unpriced[:20], "and") + (" and more" if len(unpriced) > 20 else "")
        message = f"With no known cost, these are left out of the BattleScribe files: {names}."
        job.scope.problems.note("left-out", message)
    return found


def _by_nation(
    job: Job, entries: list[tuple[Unit, Listing]]
) -> dict[tuple[str, str], list[tuple[Unit, Listing]]]:
    """An alliance's units go to each of its members, and those of no nation to everyone."""
    named = sorted({id_ for unit, _ in entries for id_ in unit.nations})
    nations = [job.scope.unit(("nation", id_), Nation) for id_ in named]
    alliances = {nation.alliance for nation in nations}
    catalogues = {
        (nation.id, nation.name): [
            (unit, listing)
            for unit, listing in entries
            if not unit.nations or {nation.id, nation.alliance} & set(unit.nations)
        ]
        for nation in nations
        if nation.id not in alliances or nation.alliance
    }
    return catalogues or {_ANYONE: entries}
