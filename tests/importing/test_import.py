"""Files, encodings, dates and kinds, in a first import."""

import subprocess
import zipfile
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter
from sheets import CLEAN, ROW, as_csv, as_workbook, expected, imported, records, run

import gkdsl

from support import ROOT, program

TYPED = ROOT / "tests/compatibility/format_1/typed"


def test_cells_as_printed(desk):
    desk.ok("import", TYPED / "tanks.csv", TYPED / "arms.csv", "--out", "out.gk")
    data = gkdsl.load("out.gk")["gear_krieg"]
    stilt, walkure = data["vehicles"]["stilt_mk_i"], data["vehicles"]["walkure"]
    assert (stilt["tv"]["printed"], stilt["year"], stilt["nation"]) == (48, 1941, ["germany"])
    assert (stilt["walk"]["top"], stilt["ground"]["top"], stilt["sensors"]) == (4, 5, None)
    assert [(p["id"], p["count"], p["arguments"]) for p in stilt["perks"] + stilt["flaws"]] == [
        ("manipulator_arm", 2, {"damage": 4}),
        ("reinforced_armor", 1, {"rating": 1, "arc": "F"}),
        ("weak_point", 1, {"rating": 1, "system": "Movement"}),
    ]
    assert [(w["name"], w["damage"], w["ammo"]) for w in stilt["weapons"]] == [
        ("20mm Cannon", 5, 40),
        ("Grenades", 8, 3),
    ]
    assert stilt["weapons"][1]["range"] is None
    coaxial, bow = walkure["weapons"][1:]
    assert coaxial["id"] == bow["id"] == walkure["ammo_bins"][0]["id"]
    assert ([t["id"] for t in coaxial["traits"]], len(bow["traits"])) == (["rof", "ai", "coax"], 2)


@pytest.mark.parametrize(
    "saved",
    [
        as_csv(ROW | {"Mass": "26,5"}, delimiter=";"),
        "sep=;\r\n" + as_csv(ROW | {"Mass": "26,5 t"}, delimiter=";"),
        as_csv(ROW, delimiter="\t").encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        "My tanks,,\n\n" + CLEAN.replace("\r\n", "\n,,,\n\n"),
        CLEAN + CLEAN.splitlines()[0],
        as_csv({f" {key.upper()} ": f" {value}\u00a0" for key, value in reversed(ROW.items())}),
        as_csv(
            ROW | {"Crew": "3.0", "Maneuver": "−1", "Deployment Range": "75", "Movement": "Gr. 3/6"}
        ),
        *(
            as_csv({header if k == "Mass" else k: v for k, v in (ROW | {"Mass": "26500"}).items()})
            for header in ("Mass (kg)", "Mass （kg）", "Ｍａｓｓ［㎏］")
        ),
        as_workbook(Sheet1=[ROW | {"Crew": 3.0, "Mass": 26.5, "Maneuver": -1}]),
    ],
    ids=lambda _: "",
)
def test_a_file_as_people_save_it(desk, saved):
    assert imported(desk, saved) == expected(desk)


def test_encodings(desk):
    assert "Windows-1252" in run(desk, CLEAN.encode("cp1252")).err
    russian = as_csv(ROW | {"Name": "Объект 1"}).encode("cp1251")
    assert imported(desk, russian, "--encoding", "cp1251")["obekt_1"]["name"] == "Объект 1"


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("Movement", date(2026, 3, 6)),
        ("Movement", date(2026, 6, 3)),
        ("Movement", "06-Mar"),
        ("Movement", "03.06.2026"),
        ("Movement", "03/06/26"),
        ("Armor", date(2021, 7, 14)),
        ("Armor", "2021-07-14"),
        ("Armor", "7/14/2021"),
    ],
)
def test_a_date_with_one_legal_reading_is_recovered(desk, column, cell):
    content = as_workbook(Tanks=[ROW | {column: cell}])
    assert "date-in-cell" in run(desk, content).err
    assert records() == expected(desk)


@pytest.mark.parametrize(
    ("column", "cell", "place", "cause"),
    [
        ("Communications", date(2026, 1, 2), "J2", "could have been `1/2km` or `2/1km`"),
        ("Movement", date(2013, 7, 1), "H2", "could have been `1/7` or `7/13`"),
        ("Armor", date(2026, 3, 5), "G2", "no reading"),
        ("Name", date(2026, 3, 5), "A2", "date"),
        ("Crew", "three", "D2", "`three`"),
        ("Crew", 2.5, "D2", "whole number"),
        ("Armor", "7/14/22", "G2", "thresholds"),
        ("Mass", "26,500", "C2", "thousands"),
        ("Deployment Range", "1.200", "I2", "thousands"),
        ("Movement", "Fly 3/6", "H2", "movement"),
        ("Weapons", "light_mg(arc: Q)", "L2", "`arc`"),
        ("Weapons", "light_mg(arc: T", "L2", "brackets"),
    ],
)
def test_a_bad_cell_is_refused_with_its_place(desk, column, cell, place, cause):
    result = run(desk, as_workbook(Tanks=[ROW | {column: cell}]))
    assert (result.status, result.err.count("error["), result.err.count("warning[")) == (1, 1, 0)
    assert f'sheet "Tanks", row 2, column {place[0]} ({column}), cell {place}' in result.err
    assert cause in result.err
    assert not Path("out.gk").exists()


def test_an_empty_required_cell_is_unknown_with_a_warning(desk):
    content = as_csv(ROW | {"Crew": ""})
    assert "column D (Crew)" in run(desk, content).err
    assert records()["walkure"]["unknown"] == ["crew"]


def test_unknown_columns_and_perks_are_reported_and_kept(desk):
    result = run(desk, as_csv(ROW | {"Painted": "not yet", "Perks & Flaws": "Tea Urn (large)"}))
    assert "`Painted`" in result.err
    assert "`Tea Urn`" in result.err
    assert "# Painted: not yet" in Path("out.gk").read_text("utf-8")
    found = gkdsl.load("out.gk")["gear_krieg"]["vehicles"]["walkure"]
    assert (found["perks"][0]["name"], found["tv"]["computed"]) == ("Tea Urn", None)


def test_ids_stay_distinct(desk):
    rows = [ROW | {"Name": name} for name in ("Pz IV", "Pz. IV", "38(t)", "九七式", "None")]
    assert set(imported(desk, as_csv(*rows))) == {
        "pz_iv",
        "pz_iv_2",
        "vehicle_38_t",
        "vehicle",
        "vehicle_none",
    }


def test_kinds_by_flag_and_by_the_sheets_name(desk):
    weapon = {"Name": "Long Gun", "Range": "4/8/16/32", "DM": "x8"}
    gun = {"Name": "Towed", "Weapon": "Long Gun", "Size": 7}
    squad = {
        "Name": "Men",
        "Troopers": "1 Leader (SMG); 7 x Rifleman (Rifle)",
        "Equipment": "Type II Radio",
    }
    content = as_workbook(Guns=[gun], Weapons=[weapon], SQUAD=[squad])
    assert imported(desk, content, kind="guns")["towed"]["tv"]["value"] == 15
    assert (
        imported(desk, as_csv(squad), "--kind", "squads", kind="squads")["men"]["tv"]["value"] == 19
    )


def test_the_books_gun_table(desk):
    row = {"Name": "Pom-pom", "Range": "3/6/12/24", "ROF": 1, "DM": "x7", "TV": 13, "Size": 6}
    [gun] = imported(desk, as_workbook(Guns=[row]), kind="guns").values()
    assert (gun["tv"]["printed"], gun["tv"]["computed"], gun["traits"][0]["rating"]) == (13, 13, 1)


@pytest.mark.parametrize("troopers", ["9 Rifles, 1 LMG", "Rifleman x9 (Rifle); Gunner (LMG)"])
def test_troopers_as_people_list_them(desk, troopers):
    row = {"Name": "Men", "Troopers": troopers, "Equipment": "Grenades"}
    [squad] = imported(desk, as_workbook(Squads=[row]), kind="squads").values()
    assert (squad["men"], squad["tv"]["value"]) == (10, 18 + 3 + 2)


def test_a_weapon_row_with_no_figures_means_the_known_weapon(desk):
    line = {"Vehicle": "Walküre", "Name": "LMG", "Arc": "F", "DM": "-", "#": 2, "Special": "Coax"}
    [found] = imported(desk, as_workbook(Tanks=[ROW], Arms=[line])).values()
    assert [(w["id"], w["count"], len(w["traits"])) for w in found["weapons"]][1] == (
        "light_mg",
        2,
        3,
    )
    assert (
        '"Arms", row 2, column E' in run(desk, as_workbook(Tanks=[ROW], Arms=[line | {"#": 0}])).err
    )


def test_a_cell_merged_down_is_for_each_row(desk):
    with xlsxwriter.Workbook("merged.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Nation", *ROW], ["", *ROW.values()], ["", *ROW.values()]]):
            sheet.write_row(number, 0, row)
        sheet.merge_range("A2:A3", "Italy")
    found = imported(desk, Path("merged.xlsx").read_bytes()).values()
    assert [vehicle["nation"] for vehicle in found] == [["italy"], ["italy"]]


def test_a_file_is_overwritten_only_with_force(desk):
    desk.write("out.gk", "# mine")
    assert "--force" in desk.run("import", desk.write("a.csv", CLEAN), "--out", "out.gk").err
    assert desk.run("import", "a.csv", "--out", "a.csv", "--force").status == 1
    assert (Path("out.gk").read_text(), Path("a.csv").read_bytes()) == ("# mine", CLEAN.encode())


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN + 'Other,"never closed\nThird,1', "never closed"),
        (CLEAN.replace('"', ""), "more cells"),
        ("a,b\n1,2", "No header row"),
        ("", "no rows"),
        (b"PK\x03\x04 and no more", "cannot be read"),
    ],
)
def test_a_damaged_file(desk, content, words):
    result = run(desk, content)
    assert (result.status, words in result.err) == (1, True)


@pytest.mark.slow
def test_a_sheet_that_makes_too_large_a_source_is_still_written(desk):
    rows = (ROW | {"Name": f"T{n}", "Gossip": "€" * 60_000} for n in range(100))
    desk.write("big.csv", as_csv(*rows).encode("cp1252"))
    result = desk.ok("import", "big.csv", "--out", "out.gk", "--encoding", "cp1252")
    assert "warning[limit]" in result.err
    assert Path("out.gk").read_text("utf-8").count("€") == 6_000_000


def test_a_small_file_that_claims_a_vast_sheet(desk):
    with xlsxwriter.Workbook("sparse.xlsx") as book:
        book.add_worksheet().write(1_000_000, 16_000, 1)
    with zipfile.ZipFile("packed.xlsx", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/sharedStrings.xml", " " * 17 * 1024**2)
    for name in ("sparse.xlsx", "packed.xlsx"):
        assert "error[limit]" in desk.run("import", name, "--out", "out.gk").err


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
@pytest.mark.slow
def test_a_workbook_saved_by_libreoffice(desk, tmp_path, suffix):
    """It is left to guess at the cells, as it does when someone types them."""
    desk.write("typed.csv", as_csv(ROW, ROW | {"Name": "Other", "Threat Value": "=1/0"}))
    desk.write("sound.csv", CLEAN)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    guessing = "--infilter=CSV:44,34,76,1,,1033,false,true"
    command = [program("soffice"), profile, "--headless", guessing, "--convert-to", suffix]
    subprocess.run([*command, "typed.csv", "sound.csv"], check=True, capture_output=True)
    saved = Path(f"sound.{suffix}").read_bytes()
    assert "date-in-cell" in run(desk, saved).err
    assert imported(desk, saved) == expected(desk)
    assert "cell B3" in run(desk, Path(f"typed.{suffix}").read_bytes()).err
