"""Which project a file is in, and what happens when the disk changes."""

import shutil
from pathlib import Path
from unicodedata import normalize

import pytest
from editor import Editor, address, path_of

from support import tank

FORCE = "force f { units: tank }"


@pytest.fixture
def window(editor):
    def with_folders(*folders):
        editor.folders(added=folders)
        opened.extend(folders)
        return editor

    opened = []
    yield with_folders
    editor.folders(removed=opened)


def comes_to(editor, name, codes):
    editor.until(lambda: [one["code"] for one in editor.published.get(address(name), [])] == codes)


def test_it_follows_files_on_disk_unasked(editor, desk):
    assert editor.type(FORCE).codes() == ["unknown-id"]
    desk.write("cards/deep/b.gk", tank())
    comes_to(editor, "cards/a.gk", [])
    desk.write("cards/deep/b.gk", tank(crew="0"))
    comes_to(editor, "cards/deep/b.gk", ["out-of-range"])
    shutil.rmtree("cards/deep")
    comes_to(editor, "cards/a.gk", ["unknown-id"])
    comes_to(editor, "cards/deep/b.gk", [])


def test_it_follows_the_settings_and_a_pack_outside_the_window(editor, desk):
    desk.write("pack/b.gk", tank())
    desk.write("club/a.gk", FORCE)
    assert editor.type(FORCE, "club/a.gk").codes() == ["unknown-id"]
    desk.write("club/gkdsl.yaml", "uses: [../pack]")
    comes_to(editor, "club/a.gk", [])
    desk.write("pack/b.gk", tank("other"))
    comes_to(editor, "club/a.gk", ["unknown-id"])
    desk.write("club/gkdsl.yaml", "uses: [../pack]\nnmae: x")
    editor.until(lambda: editor.published.get(address("club/gkdsl.yaml")))
    (found,) = editor.problems(uri := address("club/gkdsl.yaml"))
    assert editor.covered(found | {"uri": uri}) == "nmae"


def test_it_notices_when_a_missing_pack_arrives(editor, desk):
    desk.write("club/gkdsl.yaml", "uses: [../pack]")
    editor.type(FORCE, "club/a.gk")
    assert editor.codes("club/gkdsl.yaml")
    desk.write("pack/b.gk", tank())
    comes_to(editor, "club/gkdsl.yaml", [])


@pytest.mark.slow
def test_it_follows_a_project_in_the_home_folder(desk, monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    desk.write("gkdsl.yaml", "")
    desk.write("b.gk", tank("other"))
    editor = Editor()
    assert editor.type(FORCE, "a.gk").codes() == ["unknown-id"]
    desk.write("b.gk", tank())
    comes_to(editor, "a.gk", [])
    assert editor.leave() == 0


def test_unsaved_settings_count(editor, desk):
    desk.write("pack/b.gk", tank())
    desk.write("club/gkdsl.yaml", "")
    assert editor.type(FORCE, "club/a.gk").codes() == ["unknown-id"]
    assert editor.type("uses: [../pack]", "club/gkdsl.yaml").codes("club/a.gk") == []


def test_projects_in_one_window_stay_apart_and_are_checked_unopened(window, desk):
    for name in ("one", "two"):
        desk.write(f"{name}/gkdsl.yaml", "")
        desk.write(f"{name}/tanks.gk", tank() + tank(name))
    desk.write("two/force.gk", "force f { units: one }")
    editor = window(".")
    comes_to(editor, "two/force.gk", ["unknown-id"])
    assert editor.type("force f { units: one, tank }", "one/force.gk").codes() == []
    assert editor.codes("one/tanks.gk") == editor.codes("two/tanks.gk") == []
    assert editor.ask("gkdsl/project", uri=editor.uri) == str(Path("one").absolute())


def test_a_plain_folder_is_a_project_only_while_it_is_the_editors(window, editor, desk):
    desk.write("mine/b.gk", tank())
    assert editor.type(FORCE, "mine/a.gk").codes() == ["unknown-id"]
    assert window("mine").codes() == []
    editor.folders(removed=["mine"])
    assert editor.codes() == ["unknown-id"]


@pytest.mark.parametrize("name", ["lone.gk", "untitled:Untitled-1", "cards/.hidden.gk", "a.txt"])
def test_a_lone_file_has_the_library(editor, name):
    assert editor.type("vehicle v extends panz§er_3f { crew: 0 }", name).codes() == ["out-of-range"]
    assert editor.covered(editor.here("definition")) == "panzer_3f"
    editor.close(name)
    comes_to(editor, name, [])


def test_an_address_is_answered_as_the_editor_spells_it(editor, desk):
    desk.write("Mön chen/cards/a#1.gk", "")
    spelt = address("Mön chen/cards/a#1.gk").replace("%C3%B6", "%c3%b6")
    assert editor.type(FORCE, spelt).codes() == ["unknown-id"]


@pytest.mark.parametrize(
    ("python", "other"), [("%C3%A4", "%c3%a4"), ("%C3%A4", "ä"), ("trupp", "%74rupp")]
)
def test_opening_a_file_by_another_spelling_keeps_its_errors(window, desk, python, other):
    desk.write("Spähtrupp/cards/a.gk", FORCE)
    editor = window("Spähtrupp")
    comes_to(editor, "Spähtrupp/cards/a.gk", ["unknown-id"])
    editor.published.clear()
    editor.type(FORCE, address("Spähtrupp/cards/a.gk").replace(python, other)).problems()
    # An editor keeps, for each file, the last list that it was sent.
    shown = {path_of(uri): found for uri, found in editor.published.items()}
    assert [one["code"] for one in shown[Path("Spähtrupp/cards/a.gk").absolute()]] == ["unknown-id"]


@pytest.mark.parametrize(
    "folder",
    [
        "100%25 tanks",
        pytest.param("Club #1", marks=pytest.mark.slow),
        pytest.param("What?", marks=pytest.mark.slow),
    ],
)
def test_a_folder_with_signs_in_its_name_is_checked_at_the_start(desk, folder):
    desk.write(f"{folder}/cards/a.gk", FORCE)
    editor = Editor(folder)
    comes_to(editor, f"{folder}/cards/a.gk", ["unknown-id"])
    assert editor.leave() == 0


def test_a_name_that_macos_has_decomposed_is_the_same_file(editor, desk):
    desk.write(normalize("NFD", "cards/Späh/Kübel.gk"), tank())
    assert editor.type(tank() + FORCE, "cards/Späh/Kübel.gk").codes() == []
    assert editor.type("force g { units: f }").codes() == []


def test_a_window_on_a_subfolder_checks_the_whole_project(window, desk):
    desk.write("club/gkdsl.yaml", "")
    desk.write("club/force.gk", FORCE)
    desk.write("club/art/notes.txt", "")
    editor = window("club/art")
    comes_to(editor, "club/force.gk", ["unknown-id"])


def test_a_project_behind_a_link(editor, desk):
    desk.write("real/gkdsl.yaml", "")
    desk.write("real/b.gk", tank(crew="0"))
    Path("link").symlink_to("real", target_is_directory=True)
    assert editor.type(FORCE, "link/a.gk").codes() == []
    assert editor.codes("link/b.gk") == ["out-of-range"]
