"""An edit from its replacements to the disk, and back again."""

from pathlib import Path

import pytest

from gkdsl.editing import field_changes
from gkdsl.editing.history import History, PlannedEdit, StaleFileError
from gkdsl.pipeline import open_workspace

from support import tank

A, FOLDER = Path("cards/a.gk"), Path("cards")


@pytest.fixture
def history(desk):
    desk.write(A, tank())
    return History()


def set_field(history, name, value, topic=None):
    workspace = open_workspace([FOLDER])
    catalog = workspace.catalog("gear_krieg")
    record = catalog.record(("vehicle", "tank"))
    texts = workspace.texts_after(field_changes.change_field(catalog, record, name, [value]))
    return history.save_edit(workspace, PlannedEdit(f"setting {name}", texts, ("", ""), topic))


def test_an_edit_is_saved_undone_and_redone(history):
    assert set_field(history, "crew", "5") and set_field(history, "armor", "9")
    assert not set_field(history, "armor", "9")
    for _ in range(2):
        assert (history.undo(FOLDER).label, A.read_text()) == ("setting armor", tank(crew=5))
        assert (history.undo(FOLDER).label, A.read_text()) == ("setting crew", tank())
        assert (history.redo(FOLDER).label, A.read_text()) == ("setting crew", tank(crew=5))
        history.redo(FOLDER)
        assert A.read_text() == tank(crew=5, armor=9)


def test_edits_on_one_topic_are_undone_together(history):
    for crew in "567":
        set_field(history, "crew", crew, topic="crew")
    history.undo(FOLDER)
    assert (A.read_text(), list(history.done)) == (tank(), [])


def test_a_change_made_elsewhere_is_kept(history, desk):
    set_field(history, "crew", "5")
    desk.write(A, tank(crew=5, armor=9))
    history.undo(FOLDER)
    assert A.read_text() == tank(armor=9)
    desk.write(A, tank(armor=10))
    history.redo(FOLDER)
    assert A.read_text() == tank(crew=5, armor=10)


@pytest.mark.parametrize("verb", ["undone", "redone"])
def test_a_step_that_conflicts_is_dropped(history, desk, verb):
    set_field(history, "crew", "5")
    if verb == "redone":
        history.undo(FOLDER)
    desk.write(A, tank(crew=7))
    with pytest.raises(StaleFileError, match=f"Setting crew cannot be {verb}"):
        (history.undo if verb == "undone" else history.redo)(FOLDER)
    assert (A.read_text(), [*history.done, *history.undone]) == (tank(crew=7), [])


def test_a_file_that_has_changed_since_it_was_read_is_not_replaced(history, desk):
    workspace = open_workspace([FOLDER])
    desk.write(A, tank(crew=7))
    with pytest.raises(StaleFileError):
        history.save_edit(workspace, PlannedEdit("", {A: tank(crew=5)}, ("", "")))
    assert A.read_text() == tank(crew=7)
