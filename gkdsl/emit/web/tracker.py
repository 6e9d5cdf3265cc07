"""`<army>-tracker.html`: an army's record sheet, to tap on a phone."""

import hashlib
import json
from typing import Any

from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job
from gkdsl.emit.web import one_file
from gkdsl.model.card import BLANK
from gkdsl.model.language import _, current
from gkdsl.model.tracker import Tracker


def emit(job: Job) -> dict[str, bytes]:
    game, files = job.game, {}
    if not game.armies.has_trackers:
        return job.nothing_for("tracker", "This game has no tracker. Mark its printed cards.")
    for unit in job.units:
        is_event = unit.kind in game.event_kinds
        if is_event and not (job.units_are_named or unit.kind in game.events.campaign_kinds[:1]):
            continue
        part = game.events if is_event else game.armies
        for one in part.trackers(unit, job.catalog, job.layout.distances):
            name = f"{one.battle or unit.id}-{one.army}" if is_event else one.army
            if one.units:
                files[f"{name}-tracker.html"] = _page(one, job)
    hint = "It needs an army list that has units, or a campaign that is not over."
    return files or job.nothing_for("tracker", hint)


def _page(tracker: Tracker, job: Job) -> bytes:
    designs: dict[str, int] = {}
    data = _plain(tracker._replace(units=()))
    for unit in tracker.units:
        number = designs.setdefault(json.dumps(_plain(unit.design)), len(designs))
        data["units"].append(unit._asdict() | {"design": number})
    data["designs"] = [json.loads(design) for design in designs]
    # Any other army, version or battle stores its game under another name.
    data["stamp"] = hashlib.sha256(json.dumps(data).encode()).hexdigest()[:20]
    data["words"] = words = _words(job)
    page = template("tracker.html").render(
        tracker=tracker,
        words=words,
        language=current().code,
        style=one_file.style("theme.css", "tracker.css"),
        script=one_file.script("tracker.js"),
        packed=one_file.packed(data),
    )
    return page.encode()


def _plain(part: Any) -> Any:
    """As JSON, with each class's fields by name."""
    if isinstance(part, str):
        return part.replace(BLANK, "?")
    if isinstance(part, dict) or hasattr(part, "_asdict"):
        fields = part if isinstance(part, dict) else part._asdict()
        return {name: _plain(value) for name, value in fields.items()}
    return [*map(_plain, part)] if isinstance(part, (list, tuple)) else part


def _words(job: Job) -> dict[str, str]:
    return {
        "points": _(job.game.points or ""),
        "list": _("Units"),
        "rules": _("Rules"),
        "hits": _("Hits"),
        "out": _("Out of action"),
        "undo": _("Undo"),
        "undone": _("Undone"),
        "previous": _("Previous unit"),
        "next": _("Next unit"),
        "remove": _("Take back"),
        "cancel": _("Cancel"),
        "skip": _("Skip"),
        "done": _("Done"),
        "result": _("Result"),
        "copy": _("Copy"),
        "copied": _("Copied"),
        "save": _("Save as a file"),
        "how": _("Send this to whoever keeps the campaign. The studio takes it in as it is."),
        "fresh": _("New game"),
        "sure": _("Clear every mark, and start a new game?"),
        "unstored": _(
            "This browser will not store the game. A reload loses it, so keep this page open."
        ),
        "no_script": _("This page needs JavaScript. If this is a preview, open it in a browser."),
    }
