"""Cells and layouts that have an easy wrong reading."""

from pathlib import Path

import pytest
import xlsxwriter
from sheets import ROW, as_csv, as_workbook, codes, imported, run, swapped

import gkdsl


@pytest.mark.parametrize(
    ("header", "cell"),
    [("Speed (km/h)", "50 / 45"), ("Speed (km/h)", "20 / 15"), ("Movement", "Walk 31/30 mph")],
)
def test_a_first_speed_above_the_second_is_refused(desk, header, cell):
    result = run(desk, as_csv(swapped(ROW, "Movement", header, cell)))
    assert (result.status, "the first speed is higher than the second" in result.err) == (1, True)


def test_so_are_two_columns_of_speeds(desk):
    row = swapped(ROW, "Movement", "Ground Combat (km/h)", 50) | {"Ground Top (km/h)": 45}
    assert "the first speed is higher" in run(desk, as_csv(row)).err


def test_a_month_is_not_taken_for_a_year(desk):
    cells = ["10/42", "10-42", "10.42", "6/42-43", "06/42 - 5/44", "11/42 to 1/43", "15/6/42"]
    cells += ["12/25/42", "Oct/42", "Q3/42", "42/43", "42-45", "'42", "10/1942", "3 Oct 42"]
    cells += ["10/42-1944", "42-1945"]
    found = imported(desk, as_csv(*(ROW | {"Name": c, "Year": c} for c in cells)))
    assert {one["name"]: one["year"] for one in found.values() if one["year"] != 1942} == {}


@pytest.mark.parametrize("cell", ["10/12", "43/41"])
def test_a_year_with_no_one_reading_is_refused(desk, cell):
    assert codes(run(desk, as_csv(ROW | {"Year": cell}))) == ["bad-cell"]


def weapons(found):
    return {id_: [line["id"] for line in one["weapons"]] for id_, one in found.items()}


@pytest.mark.parametrize("name", ["", "Mole", '"'])
def test_a_row_with_only_a_weapon_belongs_to_the_vehicle_above(desk, name):
    more = dict.fromkeys(ROW, "") | {"Name": name, "Weapons": "Light MG"}
    perk = more | {"Weapons": "", "Perks & Flaws": "Poor Towing"}
    rows = [ROW | {"Name": "Mole", "Weapons": "Heavy MG"}, more, more, perk, ROW]
    found = imported(desk, as_csv(*rows))
    assert weapons(found) == {"mole": ["heavy_mg", "light_mg", "light_mg"], "walkure": ["light_mg"]}
    assert [flaw["id"] for flaw in found["mole"]["flaws"]] == ["overheating", "poor_towing"]


def test_so_does_one_whose_other_cells_are_merged(desk):
    with xlsxwriter.Workbook("merged.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, list(ROW))
        for column, cell in enumerate([*ROW.values()][:-1]):
            sheet.merge_range(1, column, 2, column, cell)
        sheet.write_column(1, len(ROW) - 1, ["Light MG", "Light MG"])
    found = imported(desk, Path("merged.xlsx").read_bytes())
    assert (weapons(found), len(found["walkure"]["perks"])) == ({"walkure": ["light_mg"] * 2}, 1)


def test_a_nation_alone_in_a_row_is_not_added_to_the_one_above(desk):
    row = {"Nation": "Italy"} | ROW
    found = imported(desk, as_csv(row, dict.fromkeys(row, "") | {"Nation": "Germany"}))
    assert found["walkure"]["nation"] == ["italy"]


@pytest.mark.parametrize(
    ("below", "name"), [("", "Ox II*"), ("** Never built", "Ox II*"), ("* Never built", "Ox II")]
)
def test_a_star_is_part_of_a_name_unless_it_has_a_footnote(desk, below, name):
    found = imported(desk, as_csv(ROW | {"Name": "Ox II"}, ROW | {"Name": "Ox II*"}) + below)
    assert [one["name"] for one in found.values()] == ["Ox II", name]


def test_markdowns_stars_are_no_part_of_a_name(desk):
    assert imported(desk, as_csv(ROW | {"Name": "**Ox**"}))["ox"]["name"] == "Ox"


def test_a_starred_name_is_found_as_itself(desk):
    guns = [{"Name": name, "Range": 4, "DM": "x8"} for name in ("Gun I", "Gun I*")]
    rows = [ROW | {"Name": name, "Weapons": f"Gun {name[3:]}"} for name in ("Ox I", "Ox I*")]
    found = imported(desk, as_workbook(vehicles=rows, weapons=guns), name="a.xlsx")
    assert weapons(found) == {"ox_i": ["gun_i"], "ox_i_2": ["gun_i_2"]}
    desk.ok("import", desk.write("b.csv", "Name,Crew\nOx I*,1\n"), "--update")
    assert [v["crew"] for v in gkdsl.load("out.gk")["gear_krieg"]["vehicles"].values()] == [3, 1]


def test_a_cell_that_is_struck_out_whole_is_told_of(desk):
    with xlsxwriter.Workbook("struck.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, list(ROW), book.add_format({"bold": True}))
        sheet.write_row(1, 0, list(ROW.values()))
        sheet.write("D2", 3, book.add_format({"font_strikeout": True}))
    result = run(desk, Path("struck.xlsx").read_bytes())
    assert (codes(result), "cell D2" in result.err) == (["hidden-cells"], True)


def test_full_width_figures_are_read(desk):
    wide = {n: n + 0xFEE0 for n in range(0x21, 0x7F)} | {0x20: 0x3000}
    plain = ROW | {"Year": "1941", "Walk Combat": "2", "Walk Top": "4"}
    row = {k.translate(wide): v if k == "Name" else v.translate(wide) for k, v in plain.items()}
    assert imported(desk, as_csv(row)) == imported(desk, as_csv(plain))


def test_unknown_columns_are_one_message(desk):
    row = {f"stat_{n}": "1" for n in range(105)} | ROW | {"Mass": "9500", "Nation": "Narnia"}
    result = run(desk, as_csv(row))
    assert (codes(result).count("unknown-column"), "105 columns" in result.err) == (1, True)
    assert "Narnia" in result.err and "9500" in result.err.replace(",", "")


def test_no_kind_of_message_crowds_out_another(desk):
    many = "".join(f"vehicle v{n} extends nobody_{n}\n" for n in range(150))
    found = desk.problems(many + "vehicle last extends t26 { crew: many }")
    assert (len(found), found[-1]["line"]) == (100, 151)


@pytest.mark.parametrize("two", ['"2"', "'2'", "２", '" 2 "'])
def test_a_quoted_or_full_width_number_in_the_settings_is_read(desk, two):
    rules = f"gear_krieg:\n  quality:\n    elite: {two}\n"
    desk.write("gkdsl.yaml", f'format: "1"\nname: "007"\nrevision: {two}\n{rules}')
    data = desk.load("vehicle mine extends t26")
    assert (data["name"], data["revision"]) == ("007", 2)
    assert data["coefficients"]["quality"]["elite"]["value"] == 2
