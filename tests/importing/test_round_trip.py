"""Export, edit in a spreadsheet, and import."""

import csv
import io
import json
import random
import shutil
from pathlib import Path

import pytest
from sheets import ROW, as_csv, as_workbook, codes, written

import gkdsl

from support import tank

SOURCE = (
    "# Ours\n"
    + tank("a", "A", size=None, mass="9500kg", ground="42kph", notes='"Old"').replace(
        "crew: 4", "crew: 4  # with the loader"
    )
    + '\nvehicle v "V" extends a {\n  crew: 8\n  add weapons: light_mg(arc: F, ammo: 600)\n}\n'
    + '\nvehicle mine "Mine" extends t26\n'
)
A = Path("cards/a.gk")


def build_sheets(desk):
    desk.build(SOURCE, "--format", "csv")


@pytest.fixture
def export(desk, prepare):
    """Gives a function from changed cells, by id, to the sheets."""
    prepare(build_sheets, desk)
    folder = Path("build/csv/gear_krieg")

    def edited(kind="vehicles", without=(), **changes):
        path = folder / f"{kind}.csv"
        rows = {r["id"]: r for r in csv.DictReader(io.StringIO(path.read_text("utf-8-sig")))}
        for id_, cells in changes.items():
            rows[id_] = rows.get(id_, next(iter(rows.values()))) | {"id": id_} | cells
        desk.write(
            path, as_csv(*({k: v for k, v in r.items() if k not in without} for r in rows.values()))
        )
        return sorted(folder.iterdir())

    return edited


def vehicles(path="cards"):
    return gkdsl.load(path)["gear_krieg"]["vehicles"]


@pytest.mark.parametrize(
    "sheets",
    [
        pytest.param("gear_krieg.xlsx", marks=pytest.mark.slow),
        pytest.param("csv/gear_krieg/*.csv", marks=pytest.mark.slow),
        "csv/krieg_ist_mist/*",
        pytest.param("blood_sweat_tears.xlsx", marks=pytest.mark.slow),
    ],
)
def test_the_librarys_rows_are_left_out(desk, library_csv, sheets):
    if sheets.endswith(".xlsx"):
        gkdsl.build(formats=["xlsx"])
    else:
        shutil.copytree(library_csv, "build/csv")
    result = desk.ok("import", *Path("build").glob(sheets), "--out", "out.gk")
    assert (codes(result), "nothing new" in result.out, "{" in written()) == ([], True, False)


@pytest.mark.parametrize(
    "game",
    [
        pytest.param("gear_krieg", marks=pytest.mark.slow),
        "krieg_ist_mist",
        pytest.param("blood_sweat_tears", marks=pytest.mark.slow),
    ],
)
def test_the_library_comes_back_the_same(desk, library, library_csv, game):
    """Each row is given a new source, so that none is left out."""
    shutil.copytree(library_csv, "build/csv")
    for path in (sheets := [*Path(f"build/csv/{game}").iterdir()]):
        rows = csv.DictReader(io.StringIO(path.read_text("utf-8-sig")))
        desk.write(path, as_csv(*(row | {"source": "Ours"} for row in rows)))
    assert codes(desk.ok("import", *sheets, "--out", "out.gk")) == []

    def comparable(data):
        # A roster marks a library unit that the project declares again.
        data = json.loads(json.dumps(data).replace('"Amended"', "null").replace(', Amended"', '"'))
        kinds = {k: v for k, v in data.items() if isinstance(v, dict) and k != "coefficients"}
        records = (
            (k, i, r) for k, of in kinds.items() for i, r in of.items() if isinstance(r, dict)
        )
        return {(k, i): r | {"source": None, "bundled": None} for k, i, r in records}

    assert comparable(gkdsl.load("out.gk")[game]) == comparable(library[game])


def test_only_the_projects_own_records_come_back(desk, export):
    desk.ok("import", *export(), "--out", "elsewhere/b.gk")
    assert Path("elsewhere/b.gk").read_text().count("\nvehicle ") == 3
    assert vehicles("elsewhere") == vehicles()


def test_into_the_same_project_there_is_one_error_that_says_what_to_do(desk, export):
    assert "nothing new" in desk.ok("import", *export(), "--out", "cards/b.gk").out
    result = desk.run("import", *export(a={"crew": 3}, v={"crew": 1}), "--out", "cards/c.gk")
    assert (codes(result), "`--update`" in result.err) == (["duplicate-id"], True)


@pytest.mark.parametrize("without", [(), ("as_derived",)])
def test_a_derived_figure_follows_the_cell_that_was_edited(desk, export, without):
    sheets = export(without=without, a={"crew": 1, "mass": 20})
    result = desk.ok("import", *sheets, "--out", "elsewhere/b.gk")
    found = vehicles("elsewhere")
    assert (found["a"]["actions"], found["a"]["size"], found["v"]["actions"]) == (1, 9, 3)
    assert all("actions" in found[id_]["assumed"] for id_ in "av")
    assert bool(codes(result)) == bool(without)


def test_a_derived_figure_that_is_typed_over_is_kept_and_not_handed_down(desk, export):
    desk.ok("import", *export(a={"actions": 5}, t26={"actions": 4}), "--out", "elsewhere/b.gk")
    found = vehicles("elsewhere")
    assert [found[id_]["actions"] for id_ in ("a", "v", "t26", "mine")] == [5, 3, 4, 1]


def test_an_update_with_no_edit_changes_nothing(desk, export):
    result = desk.ok("import", *export(), "--update")
    assert (result.err, "Nothing has changed" in result.out, A.read_text()) == ("", True, SOURCE)
    assert list(Path("cards").iterdir()) == [A]


@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ({"a": {"crew": 1}}, "crew: 4 ", "crew: 1 "),
        ({"a": {"armor_light": 14}}, "armor: 12", "armor: 14"),
        ({"a": {"ground_top": 8}}, "42kph", "4/8"),
        ({"a": {"name": 'The "A"'}}, '"A"', '"The \\"A\\""'),
        ({"a": {"notes": ""}}, '  notes: "Old"\n', ""),
        ({"a": {"actions": 4}}, '"Old"\n', '"Old"\n  actions: 4\n'),
        ({"a": {"crew": 8, "actions": 3}}, "crew: 4 ", "crew: 8 "),
        ({"a": {"weapons": "kwk_50mm_l60(arc: T, ammo: 70)"}}, "ammo: 80", "ammo: 70"),
        ({"v": {"crew": ""}}, "  crew: 8\n", ""),
        ({"v": {"weapons": "kwk_50mm_l60(arc: T, ammo: 80), LMG (F, 9 rounds)"}}, "600", "9"),
    ],
)
def test_an_update_changes_just_that(desk, export, changes, old, new):
    assert desk.ok("import", *export(**changes), "--update").err == ""
    assert A.read_text() == SOURCE.replace(old, new)


def test_an_update_shows_what_it_changed_and_variants_follow(desk, export):
    before = vehicles()["v"]["tv"]["value"]
    said = desk.ok("import", *export(a={"maneuver": -1}), "--update").out
    after = vehicles()["v"]
    assert f"Changed vehicle a in {A}:\n  maneuver: -3 → -1\n" in said
    assert (after["maneuver"], f"TV: ≈{before} → ≈{after['tv']['value']}" in said) == (-1, True)


@pytest.mark.parametrize(("flags", "file"), [((), "cards/imported.gk"), (("--out", A), A)])
def test_an_update_adds_new_rows_and_amends_the_librarys(desk, export, flags, file):
    desk.write(A, SOURCE.replace("\n", "\r\n").encode("utf-16"))
    desk.ok("import", *export(t26={"crew": 2}, b={"name": "B"}), "--update", *flags)
    text = Path(file).read_text("utf-16" if flags else "utf-8")
    assert "vehicle t26 extends t26 {\n  crew: 2\n}" in text
    assert (vehicles()["b"]["name"], vehicles()["mine"]["crew"]) == ("B", 2)
    assert text.startswith(SOURCE) == bool(flags)


def test_a_sheet_of_a_few_columns_leaves_the_rest(desk, export):
    desk.ok("import", desk.write("few.csv", "Name,Crew,Ground Top\nA,3,8\n"), "--update")
    assert A.read_text() == SOURCE.replace("crew: 4 ", "crew: 3 ").replace("42kph", "4/8")


def test_a_typed_workbook_updates_what_it_made(desk):
    line = {"Vehicle": "Walküre", "Name": "Long Gun", "Range": 4, "DM": "x8", "Ammo": 9}
    desk.ok("import", desk.write("a.xlsx", as_workbook(A=[ROW], B=[line])), "--out", A)
    before = A.read_text()
    desk.ok("import", desk.write("a.xlsx", as_workbook(A=[ROW], B=[line | {"DM": 9}])), "--update")
    assert (A.read_text(), [*A.parent.glob("*.gk")]) == (before.replace("x8", "x9"), [A])
    assert Path("cards/a.gk.bak").read_text() == before


@pytest.mark.parametrize(
    "cells", [{"crew": "3-4"}, {"crew": 9999}, {"ground_combat": 9}, {"extends": "t26"}]
)
def test_a_bad_cell_stops_an_update_or_is_passed_over(desk, export, cells):
    sheets = export(a=cells | {"maneuver": -1})
    result = desk.run("import", *sheets, "--update")
    assert (result.status, "vehicles.csv, row 2, column" in result.err) == (1, True)
    assert A.read_text() == SOURCE
    desk.ok("import", *sheets, "--update", "--keep-going")
    assert A.read_text() == SOURCE.replace("maneuver: -3", "maneuver: -1")


def test_an_update_that_would_break_a_variant_is_refused(desk):
    desk.write(A, text := tank() + "vehicle v extends tank { remove weapons: kwk_50mm_l60 }")
    result = desk.run("import", desk.write("a.csv", "id,weapons\ntank,none\n"), "--update")
    assert (codes(result), A.read_text()) == (["no-match"], text)


def test_typing_over_a_worked_out_cost_is_told_of(desk, export):
    assert "`printed_tv`" in desk.ok("import", *export(a={"tv_value": 99}), "--update").err


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 3))]
)
def test_any_edits_arrive_and_a_second_update_finds_nothing(desk, export, seed):
    chance = random.Random(seed)
    options = {"crew": range(5, 9), "fire_control": (-1, 0), "deployment": range(50, 99)}
    changes = {
        id_: {name: chance.choice(among) for name, among in options.items()}
        for id_ in ("a", "v", "mine", "t26")
    }
    desk.ok("import", *(sheets := export(**changes)), "--update")
    found = vehicles()
    assert {id_: {name: found[id_][name] for name in options} for id_ in changes} == changes
    assert "Nothing has changed" in desk.ok("import", *sheets, "--update").out


@pytest.mark.parametrize("of_the_variant", [{}, {"maneuver": -1}])
def test_updating_again_from_one_sheet_leaves_a_variant_following(desk, export, of_the_variant):
    sheets = export(a={"deployment": 150, "ground_top": 9, "year": 1943}, v=of_the_variant)
    desk.ok("import", *sheets, "--update")
    once = A.read_text()
    desk.ok("import", *sheets, "--update")
    assert A.read_text() == once
    desk.ok("import", *export(a={"deployment": 90}), "--update")
    assert vehicles()["v"]["deployment"] == 90


def test_a_sheet_of_lines_alone_overwrites_no_record(desk):
    desk.write(A, source := 'weapon w "W" { range: 2\n damage: x9 }\n' + tank(weapons="w(ammo: 1)"))
    sheet = desk.write("weapons.csv", "Vehicle,Name,Arc,S,DM,Ammo\nTank,W,T,,,80\n")
    result = desk.run("import", sheet, "--update")
    assert (result.status, A.read_text()) == (1, source)
    assert "together with this one" in result.err


def test_an_update_says_that_it_keeps_no_comments(desk, export):
    result = desk.ok("import", *export(a={"crew": "5 (with loader)"}), "--update")
    assert "1 row stays only in the sheet" in result.err


def test_a_battles_labels_come_back_whatever_they_look_like(desk):
    labels = ['"F, 2 x (big)"', '"3 with: 4 + 5"']
    units = 't26(name: "2 x (big)"), t26(name: "3 with: 4 + 5")'
    hits = ", ".join(f"{label}(light, system: weapons)" for label in labels)
    text = f"force f {{ units: {units} }}\ncampaign c {{ commands: f\nbattles: b\ntv: 100 }}\n"
    text += f"battle b {{ hits: {hits}\nammunition: {labels[1]}(2)\nlost: {labels[0]} }}"
    desk.build(text, "--format", "xlsx")
    desk.ok("import", "build/gear_krieg.xlsx", "--out", "back/b.gk")
    before, after = (gkdsl.load(path)["gear_krieg"]["battles"] for path in ("cards", "back"))
    assert (len(after["b"]["log"]), after) == (4, before)


def test_an_import_into_cards_knows_the_projects_other_folders(desk):
    desk.write("gkdsl.yaml", "")
    desk.write("cards/a.gk", "")
    desk.write("arms/a.gk", 'weapon zapper "Zapper" extends light_mg')
    sheet = desk.write("sheet.csv", as_csv(ROW | {"Weapons": "Zapper (arc: T, ammo: 9)"}))
    assert desk.ok("import", sheet, "--out", "cards/new.gk").err == ""
    assert "weapon zapper" not in Path("cards/new.gk").read_text("utf-8")


@pytest.mark.parametrize("folder", [".", "cards"])
def test_an_update_finds_the_whole_project(desk, monkeypatch, folder):
    desk.write("gkdsl.yaml", "")
    desk.write("cards/b.gk", tank("b"))
    outer, sheet = (
        desk.write("a.gk", tank("a")).resolve(),
        desk.write("s.csv", "id,crew\na,2\n").resolve(),
    )
    monkeypatch.chdir(folder)
    desk.ok("import", sheet, "--update")
    assert outer.read_text() == tank("a", crew=2)
