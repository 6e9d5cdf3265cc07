"""An import over an earlier one deletes and overwrites nothing of the user's."""

import re
from functools import partial
from pathlib import Path

import pytest
from sheets import ROW, as_csv, as_workbook, codes

import gkdsl

from support import tank

FILE = Path("cards/v.gk")
OX, ELK = ROW | {"Name": "Ox"}, ROW | {"Name": "Elk", "Armor": "", "Perks & Flaws": "Odd Thing"}


def run(desk, *rows, flags=(), out=FILE):
    sheet = desk.write("v.csv", "Our tanks\n" + as_csv(*rows))
    return desk.run("import", sheet, "--out", out, "--force", *flags)


def first_import(desk):
    assert run(desk, OX, ELK).status == 0


@pytest.fixture
def again(desk, prepare):
    prepare(first_import, desk)
    return partial(run, desk)


def crews():
    return {i: v["crew"] for i, v in gkdsl.load("cards")["gear_krieg"]["vehicles"].items()}


def change(old, new):
    FILE.write_text(FILE.read_text("utf-8").replace(old, new, 1), "utf-8")


def test_the_same_sheet_gives_the_same_file(again):
    before = FILE.read_bytes()
    assert (again(OX, ELK).status, FILE.read_bytes()) == (0, before)


def test_the_checksums_are_made_the_same_way_in_every_release(desk):
    desk.ok("import", desk.write("nations.csv", "Name,Notes\nOz,Far away\n"), "--out", FILE)
    assert FILE.read_text("utf-8").endswith("# import: mspfngsqnhnhhpfrmh\n")


def test_its_own_records_are_replaced_and_removed(desk, again):
    desk.ok("fmt", "cards")
    assert "Removed odd_thing and elk" in again(OX | {"Crew": 2}).out
    assert (crews(), [*FILE.parent.iterdir()]) == ({"ox": 2}, [FILE])


def test_the_users_records_and_comments_stay(desk, again):
    mine = "# Mine\nvehicle mine extends elk { crew: 1 }  # really\n"
    desk.write(FILE, f"{FILE.read_text('utf-8')}\n{mine}\n# To do: more\n".replace("\n", "\r\n"))
    for _ in range(2):
        assert again(OX | {"Crew": 2}).status == 0
    text = FILE.read_text("utf-8")
    assert crews() == {"ox": 2, "elk": 3, "mine": 1}
    assert [text.count(one) for one in (mine, "# To do: more", "# Our tanks")] == [1, 1, 1]


def test_a_record_that_the_user_deleted_stays_deleted(again):
    change(re.search(r"(?s)vehicle ox .*?}", FILE.read_text("utf-8"))[0], "")
    for _ in range(2):
        assert ("`ox` has been deleted" in again(OX, ELK).err, [*crews()]) == (True, ["elk"])
    again(OX, ELK, out="cards/other.gk")
    assert set(crews()) == {"ox", "elk"}


def test_another_sheet_removes_nothing(again):
    again(ROW | {"Name": "Yak"})
    assert set(crews()) == {"ox", "elk", "yak"}


@pytest.mark.parametrize("edit", [("crew: 3", "crew: 5"), ('"Ox"', '"Bull"'), (" ox ", " bull ")])
@pytest.mark.parametrize("out", [FILE, "cards/other.gk"])
def test_an_edited_record_stays_while_its_row_is_unchanged(again, edit, out):
    change(*edit)
    for _ in range(2):
        assert again(OX, ELK, out=out).status == 0
    assert (len(crews()), edit[1] in FILE.read_text("utf-8")) == (2, True)


@pytest.mark.parametrize(("side", "crew"), [("sheet", 2), ("source", 5)])
def test_a_record_and_its_row_that_have_both_changed_conflict(again, side, crew):
    change("crew: 3", "crew: 5")
    before, rows = FILE.read_bytes(), (OX | {"Crew": 2}, ELK)
    assert ("conflict" in codes(again(*rows)), FILE.read_bytes()) == (True, before)
    assert (again(*rows, flags=["--prefer", side]).status, crews()["ox"]) == (0, crew)
    assert [path.read_bytes() for path in FILE.parent.glob("*.bak")] == [before] * (crew == 2)


def test_a_file_from_before_checksums_keeps_its_records_and_a_backup(desk, again):
    desk.write(FILE, before := FILE.read_text("utf-8").partition("# By these")[0] + tank("mine"))
    assert "v.gk.bak" in again(OX | {"Crew": 2}).out
    assert crews() == {"ox": 2, "elk": 3, "mine": 4}
    assert Path("cards/v.gk.bak").read_text("utf-8") == before


@pytest.mark.parametrize("text", ["vehicle mine {", "game krieg_ist_mist\nnation oz\n"])
def test_a_file_that_cannot_be_kept_is_refused(desk, again, text):
    desk.write(FILE, text)
    assert (codes(again(OX)), FILE.read_text()) == (["file-exists"], text)


@pytest.mark.parametrize("has_checksums", [True, False])
def test_rows_that_repeat_a_record_are_left_out_under_any_name(desk, has_checksums):
    line = {"Vehicle": "Ox", "Name": "Long Gun", "Range": 4, "DM": "x8", "Ammo": 9}
    book = desk.write("a.xlsx", as_workbook(A=[OX, ELK, ELK | {"Crew": 2}], B=[line]))
    desk.ok("import", book, "--out", FILE)
    if not has_checksums:
        desk.write(FILE, FILE.read_text("utf-8").partition("# By these")[0])
    assert "nothing new" in desk.ok("import", book, "--out", "cards/copy.gk").out


def test_another_gun_of_the_same_name_is_a_new_one(desk):
    for name, damage in (("Ox", "x8"), ("Yak", "x9")):
        line = {"Vehicle": name, "Name": "Long Gun", "Range": 4, "DM": damage, "Ammo": 9}
        book = desk.write("a.xlsx", as_workbook(A=[ROW | {"Name": name}], B=[line]))
        desk.ok("import", book, "--out", f"cards/{name}.gk")
    assert "long_gun_2(" in Path("cards/Yak.gk").read_text("utf-8")


def without_checksums():
    FILE.write_text(FILE.read_text("utf-8").partition("# By these")[0], "utf-8")


def test_a_renamed_row_keeps_its_record_in_a_file_from_before_checksums(again):
    without_checksums()
    for crew in (3, 2):
        assert again(OX | {"Name": "Bull", "Crew": crew}, ELK).status == 0
        assert (crews(), '"Bull"' in FILE.read_text("utf-8")) == ({"ox": crew, "elk": 3}, True)


@pytest.mark.parametrize("names", [("Ox II", "Ox II*"), ("Ox II*", "Ox II")])
def test_a_name_whose_star_was_dropped_keeps_its_record(desk, names):
    ids, text = ("ox_ii", "ox_ii_2"), "# Imported from a spreadsheet by gkdsl.\n"
    for id_, name in zip(ids, names, strict=True):
        text += (f"\n# Name: {name}\n" if "*" in name else "\n") + tank(id_, "Ox II")
    desk.write(FILE, text)
    rows = [ROW | {"Name": name, "Crew": crew} for crew, name in enumerate(names, 1)]
    desk.ok("import", desk.write("v.csv", as_csv(*rows)), "--out", FILE, "--force")
    assert crews() == {"ox_ii": 1, "ox_ii_2": 2}


@pytest.mark.parametrize("has_checksums", [True, False])
def test_a_record_that_is_kept_with_no_row_is_named(desk, again, has_checksums):
    desk.write("cards/f.gk", "force f { units: ox }")
    if not has_checksums:
        without_checksums()
    result = again(OX | {"Name": "Bull", "Crew": 2}, ELK)
    assert "No row has `ox`, so it is kept" in result.err and "delete" in result.err
