"""With no path named, everything agrees on what a project's files are."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

import gkdsl
from gkdsl.editing.creation import create_project
from gkdsl.schema.bundle import CARDS
from gkdsl.studio.app import Studio
from gkdsl.workspace.project import default_project

from support import ROOT, tank

LAYOUTS = {
    "settings and a source": ({"p/gkdsl.yaml", "p/a.gk", "p/art/x.txt"}, ["p", "p/art"]),
    "sources beside cards": (
        {"p/gkdsl.yaml", "p/a.gk", "p/cards/b.gk", "p/more/deep/c.gk"},
        ["p", "p/cards", "p/more/deep"],
    ),
    "only cards": ({"p/cards/a.gk", "p/cards/deep/b.gk"}, ["p", "p/cards", "p/cards/deep"]),
    "settings in cards": ({"p/cards/gkdsl.yaml", "p/cards/a.gk"}, ["p", "p/cards"]),
    "loose sources": ({"p/a.gk", "p/deep/b.gk"}, ["p"]),
    "the studio's own": ({"my_project/gkdsl.yaml", "my_project/a.gk"}, [".", "my_project"]),
}
SLOW = ("settings and a source", "sources beside cards")


def vehicles():
    return set(gkdsl.load()["gear_krieg"]["vehicles"])


@pytest.mark.parametrize(
    ("names", "folders"),
    [
        pytest.param(*layout, id=name, marks=[pytest.mark.slow] if name in SLOW else [])
        for name, layout in LAYOUTS.items()
    ],
)
def test_a_project_is_the_same_from_each_of_its_folders(desk, monkeypatch, names, folders):
    ids = {Path(name).stem for name in names if name.endswith(".gk")}
    for name in names:
        desk.write(name, tank(Path(name).stem) if name.endswith(".gk") else "")
    for folder in [Path(folder).absolute() for folder in folders]:
        monkeypatch.chdir(folder)
        assert vehicles() == ids
        assert desk.ok("build", "--format", "json").err == ""
        assert set(desk.built_json()["vehicles"]) == ids
        assert f"{len(ids)} file" in desk.ok("fmt", "--check").out
        with closing(Studio(default_project())) as studio:
            assert {file.path.stem for file in studio.workspace.own_sources} == ids


def test_a_project_with_no_examples_is_not_the_library(desk):
    create_project(Path(), "Ours", with_samples=False)
    assert "0 records" in desk.ok("check").out
    desk.write("vehicles.gk", tank())
    assert vehicles() == {"tank"}


@pytest.mark.parametrize(
    "rules",
    [
        pytest.param("print: {paper: a3}", marks=pytest.mark.slow),
        "name: A\ngear_krieg: {ruleset: demo}",
    ],
)
def test_rules_with_no_sources_are_for_the_library(desk, rules):
    desk.write("gkdsl.yaml", rules)
    assert "the bundled library" in desk.ok("check").out


@pytest.mark.parametrize("has_settings", [True, False])
@pytest.mark.parametrize("path", [[], ["cards"], ["."]])
def test_a_folder_is_read_whatever_its_name(desk, path, has_settings):
    if has_settings:
        desk.write("gkdsl.yaml", "")
    for name in ("backup", "backups", "build"):
        desk.write(f"cards/{name}/a.gk", tank(name))
    desk.write("cards/a.gk.bak", tank())
    assert "3 records in 3 files: no problems" in desk.ok("check", *path).out


def test_a_source_in_the_build_folder_is_read(desk):
    desk.write("gkdsl.yaml", "")
    desk.write("build/ox.gk", tank("ox"))
    assert vehicles() == {"ox"}


def test_a_copy_of_the_project_is_named_and_not_read(desk, monkeypatch):
    create_project(Path("p"), "Ours")
    before = gkdsl.load("p")
    shutil.copytree("p", "copy")
    shutil.copytree("copy", "p/cards/May")
    desk.write("user/gkdsl.yaml", "uses: [../p]")
    assert [problem["code"] for problem in gkdsl.check("user")] == ["nested-project"]
    monkeypatch.chdir("p")
    for path in ([], ["cards"], ["."]):
        assert "a copy of the project" in desk.ok("check", *path).err
        assert gkdsl.load(*path) == before


@pytest.mark.parametrize("command", [["explain", "t26"], ["build", "--format", "json"], ["check"]])
def test_a_change_to_the_library_from_outside_cards_gets_a_warning(desk, command):
    desk.write("gkdsl.yaml", "")
    desk.write("cards/a.gk", tank())
    desk.write("ideas/new.gk", "vehicle new extends t26")
    path = desk.write("ideas/try.gk", "vehicle t26 extends t26 { armor: 20 }")
    found = desk.ok(*command).err
    assert found.count("outside `cards`") == 1 and "try.gk:1" in found
    path.rename("cards/try.gk")
    assert "outside `cards`" not in desk.ok(*command).err


def test_a_table_outside_cards_and_rules_gets_a_warning(desk):
    desk.write("gkdsl.yaml", "")
    desk.write("cards/a.gk", tank())
    path = desk.write("ideas/rules/mine.yaml", "")
    assert "outside `cards`" in desk.run("check").err
    Path("ideas/rules").rename("rules")
    assert not path.exists() and "outside `cards`" not in desk.run("check").err


def test_another_project_beside_cards_is_named_and_not_read(desk):
    for folder, id_ in ((".", "ours"), ("friend", "theirs")):
        desk.write(f"{folder}/gkdsl.yaml", f"name: {id_}")
        desk.write(f"{folder}/cards/a.gk", tank(id_))
    assert vehicles() == {"ours"}
    assert [problem["code"] for problem in gkdsl.check()] == ["nested-project"]


def test_a_stray_source_does_not_make_a_project_of_the_home_folder(desk, monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    desk.write("a.gk", tank())
    result = desk.ok("check")
    assert "the bundled library" in result.out and "skipped-file" in result.err


@pytest.mark.slow
def test_the_checkout_builds_the_library_and_the_studio_keeps_out_of_it(desk, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert f"in {len([*CARDS.rglob('*.gk')])} files" in desk.ok("check").out
    assert default_project() == Path("my_project")
