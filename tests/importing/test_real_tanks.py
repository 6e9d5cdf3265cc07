"""A public table of tanks. Its figures are model-supplied and unchecked."""

import csv
from pathlib import Path

import pytest

import gkdsl

from support import record, tank

TABLE = """\
Tank,Country,Year,Weight (t),Crew,Armour (mm),Slope,Max speed km/h,Gun,Muzzle velocity,Turret,MGs
T-34/76,Soviet Union,1941,26.5,4,45,60°,53,76.2 mm F-34,655 m/s,,2 × 7.62 mm DT
KV-1,USSR,1941,45,5,75,30,35,76.2 mm F-34,655,yes,3
StuG III G,Germany,1943,23.9,4,80,,40,7.5 cm StuK 40,"2,590 ft/s",no,1
Matilda Mk II,Britain,1939,27,4,3 in,,15 mph,QF 2-pounder,792,,1
Panzer I,Germany,1934,5.4,2,13,,37,2 × 7.92 mm MG 13,-,,-
"""
SOURCE = (
    record("weapon w", caliber="75mm", muzzle_velocity="790m/s")
    + record("weapon stated extends w", damage="x3")
    + record("weapon faster extends stated", muzzle_velocity="900m/s", damage="x3")
    + tank(
        armor="45mm", armor_slope=60, ground=None, road_speed="53kph", weapons="w(arc: T, ammo: 9)"
    )
    + record("vehicle a extends tank", armor=9, ground="1/2")
    + record("vehicle b extends a", armor="90mm", road_speed="35kph")
    + record("vehicle c extends a", road_speed="20kph", ground="1/2")
)
SHEETS = Path("build/csv/gear_krieg")


def imported(desk, table, *flags):
    desk.write("tanks.csv", table)
    return desk.run("import", "tanks.csv", "--out", "cards/t.gk", *flags)


def test_a_public_table_becomes_priced_cards(desk):
    assert imported(desk, TABLE).status == 0
    data = gkdsl.load("cards")["gear_krieg"]
    found = {
        id_: (
            one["armor"]["light"],
            one["ground"]["top"],
            [(w["count"], w["arc"], w["damage"], w["range"]["short"]) for w in one["weapons"]],
        )
        for id_, one in data["vehicles"].items()
    }
    assert found == {
        "t_34_76": (14, 6, [(1, "T", 10, 5), (1, "T", 2, 1), (1, "FF", 2, 1)]),
        "kv_1": (16, 4, [(1, "T", 10, 5), (1, "T", 2, 1), (2, "FF", 2, 1)]),
        "stug_iii_g": (16, 5, [(1, "FF", 11, 5), (1, "FF", 2, 1)]),
        "matilda_mk_ii": (15, 3, [(1, "T", 8, 3), (1, "T", 2, 1)]),
        "panzer_i": (6, 4, [(2, "T", 2, 1)]),
    }
    assert all(one["tv"]["value"] for one in data["vehicles"].values())
    assert sum(not one["bundled"] for one in data["weapons"].values()) == 3
    text = Path("cards/t.gk").read_text(encoding="utf-8")
    assert text.count("# Suggested by the library's") == 5
    assert imported(desk, TABLE, "--force").status == 0
    assert Path("cards/t.gk").read_text(encoding="utf-8") == text


@pytest.mark.parametrize(
    ("old", "new"), [("yes,3", "maybe,3"), ("yes,3", "yes,99"), ("655,", "2,")]
)
def test_a_bad_figure_is_reported_in_its_cell(desk, old, new):
    result = imported(desk, TABLE.replace(old, new))
    assert (result.status, "row 3, column" in result.err) == (1, True)


def test_game_figures_beside_real_ones_stand(desk):
    header = "Name,Size,Crew,Maneuver,Armor (mm),Speed,Deployment"
    assert imported(desk, f"{header}\nA,9,4,-1,45,3/5,90\n").status == 0
    made = gkdsl.load("cards")["gear_krieg"]["vehicles"]["a"]
    assert (made["maneuver"], made["ground"]["top"], made["armor"]["light"]) == (-1, 5, 12)


def test_an_exported_sheet_comes_back_with_its_real_figures(desk):
    desk.build(SOURCE, "--format", "csv")
    before = gkdsl.load("cards")["gear_krieg"]
    Path("cards/a.gk").unlink()
    desk.ok("import", SHEETS / "weapons.csv", SHEETS / "vehicles.csv", "--out", "cards/b.gk")
    after = gkdsl.load("cards")["gear_krieg"]
    assert (after["vehicles"], after["weapons"]) == (before["vehicles"], before["weapons"])


@pytest.mark.parametrize(
    ("sheet", "id_", "cells", "line"),
    [
        ("vehicles", "tank", {"armor_mm": 60}, "armor: 60mm"),
        ("vehicles", "tank", {"armor_light": 11}, "armor: 11"),
        ("vehicles", "tank", {"road_speed": 70}, "road_speed: 70kph"),
        ("vehicles", "tank", {"ground_top": 5}, "ground: 3/5"),
        ("weapons", "w", {"caliber": 50}, "caliber: 50mm"),
        ("weapons", "w", {"damage": 13}, "damage: x13"),
    ],
)
def test_an_update_changes_only_the_edited_figure(desk, sheet, id_, cells, line):
    desk.build(SOURCE, "--format", "csv")
    path = SHEETS / f"{sheet}.csv"
    rows = [*csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())]
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, [*rows[0]])
        table.writeheader()
        table.writerows(row | cells if row["id"] == id_ else row for row in rows)
    desk.ok("import", path, "--update")
    lines = Path("cards/a.gk").read_text(encoding="utf-8").splitlines()
    assert [one.strip() for one in lines if one not in SOURCE.splitlines()] == [line]


def test_a_table_of_real_guns_is_not_taken_for_vehicles(desk):
    table = "Name,Year,Calibre (in),Muzzle velocity (ft/s)\nLong Tom,1942,3,2600\n"
    assert imported(desk, table).status == 0
    made = gkdsl.load("cards")["gear_krieg"]["weapons"]["long_tom"]
    assert (made["damage"], made["range"]["short"]) == (11, 5)


BOOK = {"Name": "A", "Origin": "Germany", "Weight": "26.5 t", "Crew": "4", "Armour": "45 mm"}
BOOK |= {"Main armament": "8.8 cm KwK 36 L/56", "Speed": "53 km/h", "Secondary armament": "-"}


def from_a_book(desk, cells):
    row = BOOK | cells
    result = imported(desk, ",".join(row) + "\n" + ",".join(f'"{one}"' for one in row.values()))
    return result, result.status or gkdsl.load("cards")["gear_krieg"]["vehicles"]["a"]


def test_units_in_the_cells_make_a_table_real_and_a_library_gun_prices_it(desk):
    _, made = from_a_book(desk, {"Main armament": "8.8 cm KwK 36 (92 rounds)"})
    assert [(one["id"], one["ammo"]) for one in made["weapons"]] == [("kwk_88mm_l56", 92)]
    assert made["ground"]["top"] == 6 and made["tv"]["value"]
    assert "nation: germany" in Path("cards/t.gk").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("cells", "written", "said"),
    [
        ({"Armour": "16–80 mm"}, "armor: 80mm", "front plate of `80mm`"),
        ({"Armour": "80/30/30 mm"}, "armor: 80mm", "front plate of `80mm`"),
        ({"Main armament": ".303 Vickers"}, "weapons: light_mg(", ""),
        ({"Main armament": ".5 in Vickers"}, "weapons: heavy_mg(", ""),
        ({"Main armament": "MG 34"}, "weapons: light_mg(", ""),
        ({"Main armament": "QF 6-pounder"}, "weapons: qf_6pdr_gun(", ""),
        ({"Main armament": "25-pounder"}, "caliber: 87.6mm", "25-pounder has a muzzle velocity"),
        ({"Main armament": "45 mm"}, "muzzle_velocity: ?", "no price"),
    ],
)
def test_the_habits_of_reference_books(desk, cells, written, said):
    result, _ = from_a_book(desk, cells)
    assert written in Path("cards/t.gk").read_text(encoding="utf-8") and said in result.err


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        *(("7.62 mm DT", 1), ("7,92mm MG 34", 1), ("MG 34", 1), ("30 cal M1919", 1), ("4 DT", 4)),
        *(("2 7.62 mm DT", 2), ("two Besa, 1 MG", 3), ("1 × .50 cal, 2 × .30 cal", 3)),
    ],
)
def test_secondary_armament_is_counted(desk, cell, count):
    _, made = from_a_book(desk, {"Secondary armament": cell})
    assert sum(one["count"] for one in made["weapons"][1:]) == count


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"Secondary armament": "2-3 MGs"}, "is a range"),
        ({"Secondary armament": "several"}, "Expected"),
        ({"Armour": "3/4 in"}, "several figures"),
        ({"Crew": "<i>big"}, "Expected"),
    ],
)
def test_an_unclear_cell_is_not_guessed(desk, cells, said):
    result, _ = from_a_book(desk, cells)
    assert (result.status, said in result.err) == (1, True)
