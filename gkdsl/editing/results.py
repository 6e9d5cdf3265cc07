"""Takes the results that trackers give into a campaign's battles."""

import re
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gkdsl.editing import event_logs
from gkdsl.editing.campaigns import errors_in
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.model.events import GameResult
from gkdsl.model.record import Record
from gkdsl.model.shape import Key, ListShape
from gkdsl.model.span import Source
from gkdsl.syntax.parser import parse
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace

# As `emit/web/tally.js` writes it. A message that carries it may add text, or lose a `#`.
_START, _END = r"Tracker\s+result\s+of\s", r"End\s+of\s+result,\s*check\s"
_RESULT = re.compile(
    rf"(?s)(?P<checked>{_START}\s*(?P<army>\w+)(?:\s+in\s+(?P<event>\w+))?"
    r"(?:,\s*for\s(?P<designs>[\w\s,]+))?\s*\."
    rf"(?P<entries>.*?))(?m:^)[# \t]*{_END}\s*(?P<check>[0-9a-f]{{8}})"
)
_MAIL_QUOTES = re.compile(r"(?m)^(?:[ \t]*>)+")
_AGAIN = "Copy or save the whole of it from the tracker again. Correct it after it is taken in."


class Taken(NamedTuple):
    messages: list[str]
    texts: event_logs.Texts  # of the files that it changes, which are not yet saved


def take_in(
    workspace: Workspace, game: str, key: Key, sources: Sequence[Source], replace: bool
) -> Taken:
    """Adds every result in these texts to a campaign or a battle. Raises unless all of them fit."""
    taken, seen = Taken([], {}), dict[tuple[str, Key], str]()
    with workspace.temporary_edits():
        for name, found in ((one.name, found) for one in sources for found in _results_in(one)):
            catalog = workspace.catalog(game)
            logs = [log for log in catalog.game.logs(catalog) if log.includes(key)]
            if not logs:
                message = f"{catalog.record(key).name} is in no campaign of this project's own."
                raise DiagnosticError("unwritable", message, hint="Copy the campaign, or add one.")
            battle = logs[0].battle_for(found["event"], key, name)
            if seen.setdefault((found["army"], battle.key), found["check"]) != found["check"]:
                message = f"There are two different results of `{found['army']}` here."
                raise DiagnosticError("wrong-result", message, name, "Give only the later one.")
            entries = _entries(found["entries"], name, battle, catalog)
            designs = re.findall(r"\w+", found["designs"] or "")
            result = GameResult(found["army"], entries, bool(found["event"]), name, designs)
            edits, message = logs[0].with_result(battle, result, replace)
            taken.messages.append(message)
            taken.texts.update(event_logs.apply(workspace, [(game, edit) for edit in edits]))
        if errors := errors_in(workspace, key[1]):
            message = f"Nothing was taken in, as the campaign would have an error: {errors[0]}"
            hint = "Fix that first. If a force has changed since the game, change it back for now."
            raise DiagnosticError("wrong-result", message, sources[0].name, hint)
        if taken.texts:
            taken.texts.update(event_logs.update_log(workspace, game, key))
    return taken


def _results_in(source: Source) -> Iterator[re.Match[str]]:
    text = _MAIL_QUOTES.sub("", source.text.replace("\r", "\n"))
    found = list(_RESULT.finditer(text))
    marks = max(len(re.findall(f"(?m)^[# \t>]*{mark}", text)) for mark in (_START, _END))
    if not (found or marks):
        message, hint = "This is not a tracker's result.", "Press Result in the tracker, then Copy."
        raise DiagnosticError("damaged-result", message, source.name, hint)
    if marks > len(found) or any(checksum(one["checked"]) != one["check"] for one in found):
        message = "This result is cut short, or has been changed."
        raise DiagnosticError("damaged-result", message, source.name, _AGAIN)
    yield from found


def checksum(text: str) -> str:
    return f"{zlib.adler32(re.sub('[^0-9A-Za-z]', '', text).encode()):08x}"


def _entries(text: str, name: str, battle: Record, catalog: Catalog) -> dict[str, list[Any]]:
    """The values of each list, as a battle would read them."""
    found: dict[str, list[Any]] = {}
    with catalog.problems.collecting(problems := DiagnosticList()):
        tree = parse(Source(name, f"{battle.kind.name} result {{\n{text}\n}}\n"))
        is_whole = not tree.mistakes and len(tree.declarations) == 1
        for entry in (line.entry for line in tree.declarations[0].lines) if is_whole else ():
            field = entry.field.text
            if is_whole := is_whole and isinstance(
                shape := battle.kind.fields.get(field), ListShape
            ):
                assert isinstance(shape, ListShape)
                values = catalog.reader(battle).entries(entry.values, shape, field)
                found.setdefault(field, []).extend(values)
    if errors := [one.message for one in problems.all if one.severity == "error"]:
        raise DiagnosticError("wrong-result", f"This result does not fit: {errors[0]}", name)
    if not is_whole:
        raise DiagnosticError("damaged-result", "This result cannot be read.", name, _AGAIN)
    return found
