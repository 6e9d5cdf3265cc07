"""Finds the campaign that a user names, and saves its record or its rolls if it has no errors."""

from contextlib import suppress

from gkdsl import games
from gkdsl.editing import event_logs
from gkdsl.model.diagnostic import AlreadyReported, DiagnosticError, Problems
from gkdsl.model.events import Dice
from gkdsl.model.hints import Action
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a
from gkdsl.workspace import safe_writes
from gkdsl.workspace.blockers import affected_by_errors
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace, find_unit


def find_campaign(workspace: Workspace, id_: str) -> tuple[Catalog, Unit]:
    """The campaign, or the part of one such as a battle, that has this id."""
    kinds = next(filter(None, (games.load(game).events.campaign_kinds for game in games.GAMES)))
    for kind in kinds:
        with suppress(DiagnosticError, AlreadyReported):
            return find_unit(workspace, f"{kind}:{id_}")
    try:
        _, other = find_unit(workspace, id_)
    except (DiagnosticError, AlreadyReported):
        # This raises an error whose hint names only campaigns.
        return find_unit(workspace, f"{kinds[0]}:{id_}")
    message = f"`{other.id}` is {a(other.kind)}, but {a(kinds[0])} is needed here."
    raise DiagnosticError("unknown-id", message, hint=Action("list_ids", f" {kinds[0]}"))


def save_record(workspace: Workspace, id_: str) -> event_logs.Texts | None:
    """Brings a campaign's record up to date. If that leaves errors, it saves nothing: None."""
    catalog, unit = find_campaign(workspace, id_)
    if not unit.record.layer.is_project:
        message = f"{unit.name} does not belong to this project, so nothing can be recorded in it."
        raise DiagnosticError("unwritable", message, hint="Copy it in the studio, or amend it.")
    key = unit.record.key
    texts = event_logs.update_log(workspace, catalog.game.id, key, even_if_not_begun=True)
    if errors_in(workspace, id_):
        return None
    safe_writes.rewrite_all(texts)
    return texts


def save_rolls(workspace: Workspace, id_: str, dice: Dice) -> event_logs.Rolls | None:
    """Makes the rolls that are due. If the campaign has errors, it makes none: None."""
    if errors_in(workspace, id_):
        return None
    catalog, unit = find_campaign(workspace, id_)
    rolls = event_logs.make_rolls(workspace, catalog.game.id, unit.record.key, dice)
    safe_writes.rewrite_all(rolls.texts)
    return rolls


def errors_in(workspace: Workspace, id_: str) -> list[str]:
    """The messages of the campaign's errors, and of those in anything that it depends on."""
    problems = Problems()
    try:
        doubts = affected_by_errors(workspace, whole_project=False)
        with workspace.stop_if_using(*doubts), workspace.collecting(problems):
            find_campaign(workspace, id_)
    except DiagnosticError as error:
        return [error.diagnostic.message]
    except AlreadyReported:
        return _messages(problems) or ["Something that it uses has an error."]
    return _messages(problems)


def _messages(problems: Problems) -> list[str]:
    return [one.message for one in problems.in_order() if one.severity == "error"]
