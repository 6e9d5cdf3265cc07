"""A figure is read rightly, or the user is told."""

import random
from datetime import date
from fractions import Fraction

import pytest
from sheets import ROW, as_csv, as_workbook, codes, imported, run, swapped, written

import gkdsl


def read(desk, row, kind="vehicles", save=as_csv):
    result = run(desk, save(row), "--kind", kind)
    assert result.status == 0, result.err
    [unit] = (u for u in gkdsl.load("out.gk")["gear_krieg"][kind].values() if not u["bundled"])
    return unit, codes(result)


def speed(combat, top):
    return {"combat": combat, "top": top}


@pytest.mark.parametrize(
    ("column", "cell", "key", "value", "reported"),
    [
        ("Crew", "4*", "crew", 4, ["remark"]),
        ("Crew", "4¹", "crew", 4, ["remark"]),
        ("Crew", "4 [a]", "crew", 4, ["remark"]),
        ("Crew", "4†", "crew", 4, ["remark"]),
        ("Crew", "4?", "crew", 4, ["remark"]),
        ("Crew", "4 (+2 passengers)", "crew", 4, ["remark"]),
        ("Crew", "4 men", "crew", 4, []),
        ("Crew", "unknown", "crew", None, []),
        ("Mass", "26.5[12]", "mass", 26.5, ["remark"]),
        ("Mass", "c. 26", "mass", 26, ["remark"]),
        ("Mass", "26 tons", "mass", 26, ["assumed-reading"]),
        ("Mass", "26 metric tons", "mass", 26, []),
        ("Mass", "25 long tons", "mass", 25.40117272, []),
        ("Mass", "9000 lb", "mass", 4.08233133, []),
        ("Mass", "9,500 kg", "mass", 9.5, []),
        ("Mass", "9500 (kg)", "mass", 9.5, []),
        ("Mass", "26 t / 57,000 lb", "mass", 26, ["remark"]),
        ("Mass", "26.5 tonnes (29.2 short tons; 26.1 long tons)", "mass", 26.5, ["remark"]),
        ("Mass", "9500", "mass", 9500, ["implausible"]),
        ("Mass", "9.525 kg", "mass", 0.009525, ["implausible"]),
        ("Year", "1941-45", "year", 1941, ["assumed-reading"]),
        ("Year", "1941–present", "year", 1941, ["assumed-reading"]),
        ("Year", "22 June 1941", "year", 1941, ["assumed-reading"]),
        ("Year", "Jun-41", "year", 1941, ["assumed-reading"]),
        ("Year", "'41", "year", 1941, ["assumed-reading"]),
        ("Year", "1941*", "year", 1941, ["remark"]),
        ("Movement", "33 mph (53 km/h)", "ground", speed(5, 9), ["remark"]),
        ("Movement", "33 mph / 53 km/h", "ground", speed(5, 9), ["remark"]),
        ("Movement", "20/40 km/h", "ground", speed(3, 7), []),
        ("Movement", "3/6 MP", "ground", speed(3, 6), []),
        ("Movement", "Walk 2/4 Ground 3/6* (road)", "ground", speed(3, 6), ["remark"] * 2),
        ("Movement", "Walk: 2/4\nGround: 3/6", "walk", speed(2, 4), []),
        ("Movement", "20/40", "ground", speed(20, 40), ["implausible"]),
        ("Deployment Range", "200 km (road)", "deployment", 200, ["remark"]),
        ("Deployment Range", "100 miles", "deployment", 160.9344, []),
        ("Armor", "80", "armor", {"light": 80, "heavy": 160, "overkill": 240}, ["implausible"]),
        ("Name", "Otter[2]", "name", "Otter", ["remark"]),
        ("Name", "M4A3 (76)", "name", "M4A3 (76)", []),
        ("Notes", "Fast* (very)", "notes", "Fast* (very)", []),
        ("Nation", "Germany/Italy", "nation", ["germany", "italy"], []),
        ("Nation", "CW, Gr & Jp", "nation", ["commonwealth", "germany", "japan"], []),
        ("Nation", "Soviet Union and U.S.A.", "nation", ["ussr", "usa"], []),
        ("Nation", "Canada; United Kingdom", "nation", ["commonwealth"], []),
        ("Nation", "Empire of Japan (captured)", "nation", ["japan"], ["remark"]),
        ("Nation", "Russia/Finland", "nation", ["ussr", "finland"], ["unknown-id"]),
    ],
)
def test_an_ordinary_cell(desk, column, cell, key, value, reported):
    unit, found = read(desk, ROW | {column: cell})
    assert (unit[key], found) == (value, reported)
    assert "remark" not in reported or f"# {column}: {cell}" in written()


@pytest.mark.parametrize("cell", [date(1941, 6, 1), date(1905, 4, 24), 1941.0])
def test_a_year_that_a_spreadsheet_holds_as_a_date(desk, cell):
    assert (
        read(desk, ROW | {"Year": cell}, save=lambda row: as_workbook(A=[row]))[0]["year"] == 1941
    )


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("Crew", "3-4", "is a range"),
        ("Crew", "3 to 4", "is a range"),
        ("Crew", "5+", "is a range"),
        ("Crew", "3 or 4", "several figures"),
        ("Crew", "2+8", "is a sum"),
        ("Maneuver", "(2)", "negative"),
        ("Deployment Range", "200 km (road), 120 km (off-road)", "several figures"),
        ("Movement", "40", "could be in"),
        ("Year", "until 1943", "in which year"),
        ("Year", "1940s", "in which year"),
        ("Armor", "80/50/40", "not millimetres of plate"),
        ("Maneuver", "8 mm", "not a real measurement"),
        ("Crew", "12 (kg)", "not a real measurement"),
        ("Mass", "9000 stone", "needs one of the units"),
        ("Perks & Flaws", "Manipulator Arm x4", "a count or a multiplier"),
    ],
)
def test_a_cell_with_no_single_reading_names_the_cause(desk, column, cell, cause):
    result = run(desk, as_csv(ROW | {column: cell}))
    assert (result.status, len(codes(result))) == (1, 1)
    assert cause in result.err and "Did you mean" not in result.err


@pytest.mark.parametrize(
    ("cell", "source"),
    [
        ("2 x Manipulator Arms (DM x5)", "2 x manipulator_arm(x5)"),
        ("Manipulator Arm (DM: x5) x2", "2 x manipulator_arm(x5)"),
        ("2 Manipulator Arms (x5)", "2 x manipulator_arm(x5)"),
        ("Reinforced Armor (+1, front)", "reinforced_armor(1, front)"),
        ("Reinforced Armor (Front, +1)", "reinforced_armor(1, front)"),
        ("Reinforced Armor (+1 Front)", "reinforced_armor(1, front)"),
        ("Amphibious and Low Profile", "amphibious, low_profile"),
        ("Search and Rescue", "search_and_rescue"),
        ("Stealth (R2)¹", "stealth(2)"),
        ("Battle Arm (x2)", "2 x battle_arm"),
    ],
)
def test_perks_as_cards_print_them(desk, cell, source):
    read(desk, ROW | {"Perks & Flaws": cell})
    assert f"  perks: {source}\n" in written()


@pytest.mark.parametrize("cell", ["2 x LMG (T, 60)", "2 Light MGs (turret, 60 rounds)"])
def test_a_weapons_arguments_without_their_names(desk, cell):
    read(desk, ROW | {"Weapons": cell})
    assert "weapons: 2 x light_mg(arc: T, ammo: 60)" in written()


@pytest.mark.parametrize(
    "cell",
    [
        "9 Rifles + 1 LMG",
        "9 Rifles+1 LMG",
        "9 Rifles and 1 LMG",
        "Nine rifles & an LMG",
        "Rifleman (Rifle) x 9, Gunner (LMG)",
        "Rifles (9); LMG (1)",
        "9 Riflemen with rifles and a gunner w/ LMG",
        "9 Rifleman:Rifle;1 Gunner:LMG",
    ],
)
def test_a_squads_men(desk, cell):
    squad, reported = read(desk, {"Name": "Men", "Troopers": cell}, "squads")
    assert (squad["men"], squad["tv"]["value"], reported) == (10, 9 * 2 + 3, [])


@pytest.mark.parametrize(
    ("cell", "men"), [("10 x Rifleman", 10), ("10", 10), ("8 Rifles, 2 LMG gunners", 10)]
)
def test_men_with_no_weapon_are_told_of(desk, cell, men):
    squad, reported = read(desk, {"Name": "Men", "Troopers": cell}, "squads")
    assert (squad["men"], set(reported)) == (men, {"unarmed"})


@pytest.mark.parametrize("cell", ["9 Rifles and grenades", "9-10 Rifles"])
def test_men_who_cannot_be_counted(desk, cell):
    assert codes(run(desk, as_csv({"Name": "Men", "Troopers": cell}))) == ["bad-cell"]


def test_the_books_own_gun_table(desk):
    row = {"Weapon": "Long Gun**", "Nationality": "CW, Gr", "Range": "4/8/16/32"}
    gun, _ = read(desk, row | {"DM": "x8/x11", "Cost": 16, "Size": 7}, "guns")
    assert (gun["name"], gun["damage"], gun["ap"]["damage"]) == ("Long Gun**", 8, 11)
    assert (gun["tv"]["printed"], gun["nation"]) == (16, ["commonwealth", "germany"])


@pytest.mark.parametrize("count", [30, pytest.param(200, marks=pytest.mark.slow)])
def test_any_figure_with_any_trimming_is_read_rightly(desk, count):
    chance, rows, expected = random.Random(14), [], {}
    units = {
        "": 1,
        " t": 1,
        " tonnes": 1,
        " kg": Fraction(1, 1000),
        " lbs": Fraction("0.00045359237"),
    }
    for number in range(count):
        unit, size = chance.choice([*units.items()])
        figure = chance.randint(3, 60) if size == 1 else chance.randint(9000, 90000)
        digits = chance.choice([str(figure), f"{figure:,}", f"{figure:,}".replace(",", " ")])
        before = chance.choice(["", "", "~", "about "])
        after = chance.choice(["", "*", "²", "[3]", " (loaded)", " (est.)†", " (12 US tons)"])
        rows.append(
            swapped(ROW | {"Name": f"V{number}"}, "Mass", "Weight", before + digits + unit + after)
        )
        expected[f"v{number}"] = pytest.approx(float(figure * size))
    assert {id_: v["mass"] for id_, v in imported(desk, as_csv(*rows)).items()} == expected


@pytest.mark.parametrize(
    "cells",
    [
        {"Ground Combat": "3", "Ground Top": "36 km/h"},
        {"Ground Combat (MP)": "3", "Ground Top (km/h)": "36"},
        {"Ground Combat (km/h)": "18", "Ground Top": "6"},
        {"Ground (km/h)": "3/6 MP"},
        {"Ground (km/h)": "3 MP/36"},
        {"Combat Speed": "3", "Top Speed": "6"},
    ],
    ids=str,
)
def test_a_unit_is_only_for_the_figures_that_it_is_given_for(desk, cells):
    unit, reported = read(desk, {k: v for k, v in ROW.items() if k != "Movement"} | cells)
    assert (unit["ground"], reported) == (speed(3, 6), [])


@pytest.mark.parametrize(
    ("cell", "each"),
    [
        ("8 men with 8 rifles", 1),
        ("8 x Rifleman (8 rifles)", 1),
        ("8 men with 2 rifles each", 2),
        ("8 men each with two rifles", 2),
        ('8 x "Rifleman"(2 x rifle)', 2),
    ],
)
def test_a_squads_weapons_are_not_multiplied_by_its_men(desk, cell, each):
    unit, _ = read(desk, {"Name": "Men", "Troopers": cell}, "squads")
    assert [(one["id"], one["count"]) for one in unit["weapons"]] == [("rifle", 8 * each)]


@pytest.mark.parametrize("cell", ["3 men with 1 LMG", "9 Riflemen (2 LMG)", "3 men with a LMG"])
def test_weapons_that_the_men_may_share_are_refused(desk, cell):
    result = run(desk, as_csv({"Name": "Men", "Troopers": cell}), "--kind", "squads")
    assert (codes(result), "Add `each`" in result.err) == (["bad-cell"], True)


@pytest.mark.parametrize("inside", ["F, 600 rounds each", "T, 2.250", "R, 600 rounds"])
def test_a_stray_figure_or_letter_becomes_no_trait(desk, inside):
    assert codes(run(desk, as_csv(ROW | {"Weapons": f"Light MG ({inside})"}))) == ["bad-cell"]


def test_brackets_on_the_next_line_belong_to_the_name_above(desk):
    cells = {"Perks & Flaws": "Reinforced Armor\n(R1, front)\nOverheating"}
    cells |= {"Weapons": "Light MG (T, 2700 rds, coax)"}
    assert imported(desk, as_csv(ROW | cells)) == imported(desk, as_csv(ROW))
    assert codes(run(desk, as_csv(ROW | {"Perks & Flaws": "(R1, front)"}))) == ["bad-cell"]


@pytest.mark.parametrize(
    ("column", "cell", "hint"), [("Armor", "8-16-24", "`8/16/24`"), ("Mass", "22 lb", "`22t`")]
)
def test_a_hint_has_the_figures_that_were_typed(desk, column, cell, hint):
    assert hint in run(desk, as_csv(ROW | {column: cell})).err


def test_a_cell_that_is_repeated_keeps_its_remark_in_every_row(desk):
    rows = [ROW | {"Name": name, "Crew": "4 (+2 riders)"} for name in ("One", "Two")]
    imported(desk, as_csv(*rows))
    assert written().count("# Crew: 4 (+2 riders)") == 2


def test_equal_cells_are_each_read_with_their_own_sheets_decimal_mark(desk):
    commas = desk.write("a.csv", as_csv(ROW | {"Name": "One", "Mass": "9,125"}, delimiter=";"))
    points = desk.write("b.csv", as_csv(ROW | {"Name": "Two", "Mass": "9,125"}))
    result = desk.run("import", commas, points, "--out", "out.gk")
    assert codes(result) == ["bad-cell"]
    assert "b.csv" in result.err
