"""An exported sheet changes only what its user changed, and a build keeps an edited one."""

import csv
import io
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook
from sheets import as_csv, as_workbook, codes

import gkdsl
from gkdsl import games
from gkdsl.schema import shapes
from gkdsl.schema.spreadsheet import GAME, KIND, Baseline, column_tag, figure_names

from support import program, tank

A = Path("cards/a.gk")
SHEET = Path("build/csv/gear_krieg/vehicles.csv")
BOOK = Path("build/gear_krieg.xlsx")
VARIANT = 'vehicle v "V" extends a { year: 1941 }\n'


def source(**fields):
    return tank("a", "A", **{"ground": "4/7", **fields}) + VARIANT + tank("b", "B")


def read(path=SHEET):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"), newline="")))


def write(rows, path=SHEET):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_csv(*rows).encode("utf-8-sig"))
    return path


def edit(id_="a", path=SHEET, **cells):
    return write([row | cells if row["id"] == id_ else row for row in read(path)], path)


def vehicles():
    return gkdsl.load("cards")["gear_krieg"]["vehicles"]


def project():
    return {path.name: path.read_bytes() for path in Path("cards").iterdir()}


def export(desk):
    desk.build(source(), "--format", "csv,xlsx")


@pytest.fixture
def update(desk, prepare):
    prepare(export, desk)
    return lambda *flags, sheet=SHEET: desk.run("import", sheet, "--update", *flags)


@pytest.mark.parametrize("sheet", [SHEET, BOOK])
@pytest.mark.parametrize(
    "text",
    [
        tank("a", "Renamed", crew=2, lore='"New"', ground="3/5", weapons=None) + VARIANT,
        source().replace("vehicle b ", "vehicle c ").replace("extends a", "extends t26"),
        "",
    ],
)
def test_an_untouched_sheet_changes_nothing(desk, update, sheet, text):
    desk.write(A, text)
    result = update(sheet=sheet)
    assert (result.status, codes(result), project()) == (0, [], {"a.gk": text.encode()})


def test_an_untouched_cell_may_name_a_record_that_has_gone(desk):
    gun = 'weapon gun "Gun" extends light_mg\n'
    desk.build(gun + source(weapons="gun(arc: F, ammo: 9)"), "--format", "csv")
    desk.write(A, source())
    assert desk.ok("import", edit(crew=2), "--update").err == ""
    assert (A.read_text(), [*A.parent.glob("*.gk")]) == (source(crew=2), [A])


def test_each_side_keeps_its_edits_even_in_one_field(desk, update):
    desk.write(A, source(ground="5/7", maneuver=-1))
    edit(ground_top=9, crew=2)
    assert (update().err, A.read_text()) == ("", source(ground="5/9", maneuver=-1, crew=2))
    assert not [*Path("cards").glob("*.bak")]


def test_the_same_edit_on_both_sides_is_no_conflict(desk, update):
    desk.write(A, source(deployment="90km"))
    edit(deployment="90 km")
    assert (update().status, A.read_text()) == (0, source(deployment="90km"))


@pytest.mark.parametrize(
    ("flags", "crew"),
    [(["--prefer", "sheet"], 2), (["--prefer", "source"], 3), (["--keep-going"], 3)],
)
def test_a_cell_changed_on_both_sides_is_a_conflict(desk, update, flags, crew):
    desk.write(A, source(crew=3))
    edit(crew=2, maneuver=-1)
    result = update()
    assert (result.status, codes(result), A.read_text()) == (1, ["conflict"], source(crew=3))
    assert "The sheet has `2`, and the project has `3`" in result.err and "row 2" in result.err
    assert (update(*flags).status, A.read_text()) == (0, source(crew=crew, maneuver=-1))
    assert Path("cards/a.gk.bak").exists() == (crew == 2)
    assert codes(update()) == (["conflict"] if flags == ["--keep-going"] else [])


def test_an_edited_row_of_a_deleted_record_is_a_conflict(desk, update):
    desk.write(A, source().replace("vehicle b ", "vehicle c ").replace("crew: 4", "crew: 3"))
    edit("b", maneuver=-1)
    assert (codes(update()), "b" in vehicles()) == (["conflict"], False)
    edit("b", id="c")
    assert (update().status, vehicles()["c"]["maneuver"], vehicles()["c"]["crew"]) == (0, -1, 3)


def test_one_sheet_can_be_edited_and_imported_again_and_again(desk, update):
    for crew in (5, 5, 6):
        edit(crew=crew)
        assert (update().err, A.read_text()) == ("", source(crew=crew))
    edit("v", crew=2)
    assert (update().err, vehicles()["v"]["crew"]) == ("", 2)
    desk.write(A, later := A.read_text().replace("crew: 6", "crew: 7"))
    assert (update().err, A.read_text()) == ("", later)
    edit(crew=8)
    assert (codes(update()), A.read_text()) == (["conflict"], later)


def test_a_cell_that_is_typed_back_is_not_passed_over(update):
    edit(crew=5)
    update()
    edit(crew=4)
    assert codes(update()) == ["conflict"]
    assert (update("--prefer", "sheet").status, A.read_text()) == (0, source())


def test_two_peoples_copies_do_not_undo_each_other(update):
    ann, bob = (write(read(), Path(name, "vehicles.csv")) for name in ("ann", "bob"))
    update(sheet=edit(path=ann, crew=5))
    assert update(sheet=edit(path=bob, maneuver=-1)).status == 0
    assert A.read_text() == source(crew=5, maneuver=-1)
    assert codes(update(sheet=edit(path=bob, crew=6))) == ["conflict"]


def test_a_damaged_journal_loses_nothing(desk, update):
    update(sheet=edit(crew=5))
    desk.write("cards/.gkdsl-updates.json", '{"a": [1')
    assert (codes(update(sheet=edit(crew=6))), A.read_text()) == (["conflict"], source(crew=5))


def without(rows, *columns):
    return [{k: v for k, v in row.items() if k not in columns} for row in rows]


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows[::-1],
        lambda rows: rows[:1],
        lambda rows: [dict(reversed(row.items())) for row in rows],
        lambda rows: without(rows, "id"),
        lambda rows: without(rows, "name", "maneuver", "armor_heavy", "derived", "tv_value"),
        lambda rows: [{k.replace("_", " ").title(): v for k, v in r.items()} for r in rows],
        # A sort that left the last column behind.
        lambda rows: [r | {"baseline": rows[n - 1]["baseline"]} for n, r in enumerate(rows)],
    ],
)
def test_the_baseline_survives_what_people_do_to_a_sheet(desk, update, change):
    desk.write(A, source(maneuver=-1, armor=14))
    result = update(sheet=write(change(read(edit(crew=2))), Path("mail/from Ann (2).csv")))
    assert (result.err, A.read_text()) == ("", source(maneuver=-1, armor=14, crew=2))


def test_a_copied_row_is_a_new_record_and_then_merges_too(desk, update):
    rows = read()
    assert codes(update(sheet=write([*rows, rows[0] | {"crew": 2}]))) == ["duplicate-id"]
    write([*rows, rows[2] | {"id": "c", "name": "C", "crew": 2}])
    assert (update().err, vehicles()["c"]["crew"], A.read_text()) == ("", 2, source())
    new = Path("cards/imported.gk")
    assert "armor" not in new.read_text()
    desk.write(new, new.read_text().replace("crew: 2", "crew: 3"))
    edit("c", maneuver=-1)
    assert (update().err, vehicles()["c"]["crew"], vehicles()["c"]["maneuver"]) == ("", 3, -1)
    new.unlink()
    assert (update().status, "c" in vehicles()) == (0, False)


@pytest.mark.parametrize("cell", ["1,200", "1 200", "1200.0", "1.20E+03", "１２００"])
def test_a_number_format_is_no_edit(desk, cell):
    desk.build(source(deployment="1200km"), "--format", "csv")
    desk.write(A, source())
    assert (desk.ok("import", edit(deployment=cell), "--update").err, A.read_text()) == (
        "",
        source(),
    )


@pytest.mark.parametrize("order", [1, -1])
def test_a_copy_with_its_id_emptied_leaves_the_original_alone(update, order):
    rows = read()
    assert update(sheet=write([*rows, rows[0] | {"id": "", "crew": 2}][::order])).status == 0
    assert (A.read_text(), vehicles()["a_2"]["crew"]) == (source(), 2)


@pytest.mark.parametrize(
    ("game", "name"),
    [("gear_krieg", "flaws"), ("gear_krieg", "weapons"), ("blood_sweat_tears", "nations")],
)
def test_a_renamed_csv_still_says_what_its_rows_are(desk, library_csv, game, name):
    desk.write(A, "")
    first, *rest = read(library_csv / game / f"{name}.csv")
    desk.ok("import", write([first | {"name": "New"}, *rest], Path("perks.csv")), "--update")
    assert gkdsl.load("cards")[game][name][first["id"]]["name"] == "New"


@pytest.mark.slow
def test_a_cell_that_excel_cuts_short_is_no_edit(desk):
    gun = "g" * 80
    lines = (f'{gun}(arc: F, ammo: 9, name: "{"Long " * 11}{n}")' for n in range(200))
    text = f"weapon {gun} extends light_mg\n" + source(weapons=", ".join(lines))
    desk.build(text, "--format", "csv")
    assert len(read()[0]["weapons"]) > 32767
    desk.ok("import", edit(weapons=read()[0]["weapons"][:32767]), "--update")
    assert A.read_text() == text


def test_a_damaged_baseline_is_an_error(desk, update):
    desk.write(A, source(crew=3))
    edit(baseline=read()[0]["baseline"].replace("f", "t"))
    assert (codes(update()), A.read_text()) == (["bad-cell"], source(crew=3))


def test_letters_that_a_plain_csv_loses_are_no_edit(desk):
    desk.build(text := source(notes='"Танк"'), "--format", "csv")
    sheet = desk.write("a.csv", SHEET.read_text("utf-8-sig").encode("cp1252", "replace"))
    desk.ok("import", sheet, "--update")
    assert A.read_text("utf-8") == text


@pytest.mark.slow
@pytest.mark.parametrize(("sheet", "to"), [(BOOK, "ods"), (BOOK, "xlsx"), (SHEET, "xlsx")])
def test_a_save_by_libreoffice_is_no_edit(desk, tmp_path_factory, sheet, to):
    text = source(mass="26.5t", notes='"3/6"', lore='"=Spah\\n\\n  two"', source='"007"')
    desk.build(text.replace('"B"', '"Späh"'), "--format", "csv,xlsx")
    profile = f"-env:UserInstallation={(tmp_path_factory.getbasetemp() / 'office').as_uri()}"
    command = [
        program("soffice"),
        profile,
        "--headless",
        "--convert-to",
        to,
        "--outdir",
        "saved",
        sheet,
    ]
    subprocess.run(command, check=True, capture_output=True)
    desk.write(A, later := source(crew=2).replace('"B"', '"Späh"'))
    assert desk.ok("import", *Path("saved").iterdir(), "--update").err == ""
    assert project() == {"a.gk": later.encode()}


def test_a_sheet_with_no_baseline_keeps_a_backup_each_time(desk, update):
    for crew, name in ((5, "a.gk.bak"), (6, "a.gk.2.bak")):
        before = A.read_bytes()
        result = update(sheet=desk.write("typed.csv", f"Name,Crew\nA,{crew}\n"))
        assert (name in result.out, project()[name]) == (True, before)
    assert (A.read_text(), gkdsl.check("cards")) == (source(crew=6), [])


def test_a_second_update_from_an_old_export_pins_nothing(desk):
    desk.build("vehicle par extends t26 { armor: 9 }\nvehicle kid extends par\n", "--format", "csv")
    write(without(read(), "baseline", "as_inherited", "as_derived"))
    desk.ok("import", edit("par", crew=5), "--update")
    once = A.read_text()
    assert "Nothing has changed" in desk.ok("import", shutil.copy(SHEET, "b.csv"), "--update").out
    assert (A.read_text(), once.count("crew"), "actions" in once) == (once, 1, False)


@pytest.mark.parametrize("game", games.GAMES)
def test_no_two_columns_of_a_sheet_share_a_tag(game):
    for kind in (shapes.kind(game, name) for name in games.load(game).kinds):
        parts = (f"{n}_{part}" for n, shape in kind.fields.items() for part in figure_names(shape))
        columns = {"id", "name", "extends", "tv_value", GAME, KIND, *kind.fields, *parts}
        assert len(set(map(column_tag, columns))) == len(columns)


def test_a_baseline_is_made_the_same_way_in_every_release():
    assert (
        str(Baseline.of({"id": "a", "mass": 26.5, "notes": None})) == "phjcrpnkmcgbmgpdnfkffdbvst"
    )


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 6))]
)
def test_random_edits_on_both_sides_merge_as_a_model_says(desk, seed):
    chance = random.Random(seed)
    options = {"crew": range(2, 6), "maneuver": range(-3, 1), "year": range(1940, 1944)}
    cells = [(id_, name) for id_ in "abc" for name in options]
    now = {cell: options[cell[1]][0] for cell in cells}

    def save_the_source():
        ids = dict.fromkeys(id_ for id_, _ in now)
        desk.write(A, "".join(tank(i, i, **{n: now[i, n] for n in options}) for i in ids))

    save_the_source()
    desk.ok("build", "--format", "csv")
    for _ in range(3):
        exported, sheet = dict(now), {}
        for side in (now, sheet):
            for cell in chance.sample([*exported], 3):
                side[cell] = chance.choice(options[cell[1]])
        if chance.random() < 0.3 and len(ids := sorted({id_ for id_, _ in now})) > 1:
            now = {cell: value for cell, value in now.items() if cell[0] != ids[0]}
        save_the_source()
        rows = [r | {n: v for (i, n), v in sheet.items() if i == r["id"]} for r in read()]
        columns = chance.sample([*rows[0]], len(rows[0]))
        write([{n: row[n] for n in columns} for row in chance.sample(rows, len(rows))])
        edits = {cell: value for cell, value in sheet.items() if value != exported[cell]}
        clashes = {c for c, value in edits.items() if now.get(c) not in (exported[c], value)}
        before, result = A.read_text(), desk.run("import", SHEET, "--update")
        assert set(codes(result)) == ({"conflict"} if clashes else set())
        if clashes:
            assert A.read_text() == before
            desk.ok("import", SHEET, "--update", "--prefer", "source")
        now |= {cell: value for cell, value in edits.items() if cell not in clashes}
        assert "Nothing has changed" in desk.ok("import", SHEET, "--update").out
        found = vehicles()
        assert {(id_, n): found[id_][n] for id_ in found for n in options} == now
        desk.ok("build", "--format", "csv")


def build(desk, *flags):
    return desk.run("build", "--format", "csv,xlsx,json", *flags)


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: [rows[0] | {"crew": 2}, *rows[1:]],
        lambda rows: [*rows, rows[0] | {"id": "new"}],
        lambda rows: [row | {"My notes": "Paint it"} for row in rows],
        lambda rows: without([rows[0] | {"crew": 2}], "baseline"),
    ],
)
def test_a_build_keeps_an_edited_sheet_until_it_is_imported(desk, update, change):
    edited = write(change(read())).read_bytes()
    result = build(desk)
    assert (codes(result), "--update" in result.err) == (["file-exists"], True)
    assert (SHEET.read_bytes(), Path("build/gear_krieg.json").exists()) == (edited, False)
    with pytest.raises(gkdsl.SourceError):
        gkdsl.build("cards", formats=["csv"])
    assert update().status == 0
    desk.write(A, A.read_text().replace("crew: 2", "crew: 3"))
    assert (build(desk).status, SHEET.read_bytes() != edited) == (0, True)


def test_a_forced_build_keeps_a_backup_of_an_edited_workbook(desk, update):
    header, *rows = CalamineWorkbook.from_path(BOOK).get_sheet_by_name("vehicles").to_python()
    rows = [dict(zip(header, row, strict=True)) | {"crew": 2} for row in rows]
    edited = desk.write(BOOK, as_workbook(vehicles=rows)).read_bytes()
    assert build(desk).status == 1
    assert "gear_krieg.xlsx" in build(desk, "--force").err
    assert Path("build/backups/gear_krieg.xlsx").read_bytes() == edited != BOOK.read_bytes()


def test_a_build_replaces_an_untouched_sheet_without_a_word(desk, update):
    desk.write(A, tank("a", crew=2))
    assert (build(desk).err, len(read()), Path("build/backups").exists()) == ("", 1, False)


@pytest.mark.parametrize("newer", [A, SHEET])
def test_a_sheet_from_before_baselines_is_never_lost(desk, update, newer):
    Path("build/.gkdsl-sheets.json").unlink()
    old = write(without(read(edit(crew=2)), "baseline")).read_bytes()
    os.utime(newer, (later := newer.stat().st_mtime + 60, later))
    assert build(desk).status == (newer == SHEET)
    assert (SHEET if newer == SHEET else Path("build/backups/vehicles.csv")).read_bytes() == old
