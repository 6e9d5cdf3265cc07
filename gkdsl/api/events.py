"""The two questions that roll dice and save them: `scenario` and `campaign`."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from gkdsl.api.arguments import unknown_word
from gkdsl.api.results import Result, Scenario
from gkdsl.api.state import ProjectState
from gkdsl.api.units import Unit
from gkdsl.editing import event_logs
from gkdsl.editing.campaigns import find_campaign, save_record, save_rolls
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.model.events import Dice
from gkdsl.model.wording import counted
from gkdsl.syntax.decoding import decode
from gkdsl.workspace import files, safe_writes


def scenario(
    state: ProjectState,
    fields: Mapping[str, object],
    seed: int | None,
    name: str | None,
    out: Path | None,
    force: bool,
    extra_files: Mapping[Path, str],
) -> Scenario:
    from gkdsl.editing.scenarios import ScenarioRoller

    roller, path = ScenarioRoller(), out or Path("<scenario>")
    if out and out.suffix.lower() != ".gk":
        raise ValueError("the name of a source file must end in .gk")
    if unknown := [field for field in fields if field not in roller.fields]:
        raise unknown_word("field", unknown[0], roller.fields)
    chosen = {field: _choice(value) for field, value in fields.items()}
    seed = event_logs.new_seed() if seed is None else seed
    with state.reporting() as problems:
        if out and os.path.lexists(out) and not force:
            hint = "Choose another `--out`, or add `--force` to overwrite it."
            raise DiagnosticError("file-exists", "This file already exists.", str(out), hint)
        workspace = state.open({**extra_files, path: ""})
        key, text = roller.roll(workspace, path, chosen, seed, name)
        # Only what it depends on is checked. A problem in a field is shown at its argument.
        catalog, found = workspace.catalog(roller.game), DiagnosticList()
        workspace.check_project(problems)
        workspace.check_record(catalog, key, found)
        lines = catalog.record(key).declaration.lines
        for one in found.all:
            here = (line.entry.field.text for line in lines if line.span.contains(one.at))
            problems.add(one._replace(at=next(map(state.argument_name, here), one.at)))
        if out and not problems.failed:
            safe_writes.write({out.name: text.encode()}, out.parent)
            state.reopen()
    return Scenario(problems, key[1], seed, text)


def _choice(value: object) -> str | bool:
    """A field's value, as its flag would have it."""
    if isinstance(value, (list, tuple)):
        return ",".join(str(_choice(entry)) for entry in value)
    return value.id if isinstance(value, Unit) else value if isinstance(value, bool) else str(value)


def campaign(
    state: ProjectState,
    id_: str,
    results: Sequence[Path],
    replace: bool,
    record: bool,
    roll: bool,
    seed: int | None,
) -> Result:
    from gkdsl.reports.campaign import CampaignState
    from gkdsl.reports.text import sheet_lines

    lines: list[str] = []
    if results or record or roll:
        state.require_files()
        with state.reporting(), safe_writes.project_lock(state.workspace.project.settings.folder):
            if state.workspace.files.have_changed():
                state.reopen()
            try:
                lines += _take_in(state, id_, results, replace) if results else ()
                lines += _record(state, id_) if record else ()
                lines += _roll(state, id_, seed) if roll else ()
            except BaseException:
                state.reopen()  # it may hold edits that were not saved
                raise
    # This also reports any errors that stopped the record or the rolls.
    with state.checked() as (workspace, problems):
        found = CampaignState(*find_campaign(workspace, id_))
        for sheet in found.sheets():
            lines += [""] if lines else []
            lines += sheet_lines(sheet)
        result = Result(problems, lines=lines, data=found.data())
    if results or record or roll:
        state.reopen()
    return result


def _take_in(state: ProjectState, id_: str, paths: Sequence[Path], replace: bool) -> list[str]:
    from gkdsl.editing.results import take_in

    sources = [decode(str(path), files.read(path)) for path in paths]
    catalog, unit = find_campaign(state.workspace, id_)
    taken = take_in(state.workspace, catalog.game.id, unit.record.key, sources, replace)
    safe_writes.rewrite_all(taken.texts)
    state.reopen()
    return taken.messages


def _record(state: ProjectState, id_: str) -> Iterator[str]:
    if (texts := save_record(state.workspace, id_)) is None:
        state.reopen()
        return
    name = find_campaign(state.workspace, id_)[1].name
    files = ", ".join(map(str, texts))
    yield f"Recorded {name} in {files}." if texts else f"There is nothing to record for {name}."


def _roll(state: ProjectState, id_: str, seed: int | None) -> Iterator[str]:
    dice = Dice(event_logs.new_seed() if seed is None else seed)
    if (rolls := save_rolls(state.workspace, id_, dice)) is None:
        return
    files = ", ".join(map(str, rolls.texts))
    if rolls.made:
        yield f"Wrote {counted(len(rolls.made), 'roll')} into {files}."
        return
    yield f"There is nothing to roll for {find_campaign(state.workspace, id_)[1].name}."
    if files:
        yield f"Recorded it in {files}."
