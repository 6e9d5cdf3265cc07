"""Headers, the ways that a sheet is laid out, and what a workbook hides."""

import io
import subprocess
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from sheets import (
    CLEAN,
    ROW,
    as_csv,
    as_workbook,
    codes,
    expected,
    imported,
    records,
    run,
    swapped,
    written,
)

import gkdsl

from support import program

PAIR = as_csv(ROW, ROW | {"Name": "Stoat", "Crew": "2"})


@pytest.mark.parametrize(
    ("old", "header", "cell"),
    [
        ("Mass", "Mass (tonnes)", "26.5"),
        ("Mass", "Weight [kg]", "26,500"),
        ("Mass", "weight_in_kg", "26500"),
        ("Mass", "Weight, t", "26.5"),
        ("Movement", "Ground (km/h)", "18/36"),
        ("Movement", "Speed (kph)", "36"),
        ("Movement", "Top Speed", "22 mph"),
        ("Movement", "Movement (MP)", "3/6"),
        ("Movement", "Ground (combat/top)", "3/6"),
        ("Deployment Range", "Deployment Range (metres)", "75000"),
        ("Threat Value", "Cost", "48"),
        ("Crew", "Crew:", "3"),
    ],
)
def test_a_header_as_people_write_it(desk, old, header, cell):
    sheet = as_csv(swapped(ROW, old, header, cell))
    assert codes(run(desk, sheet)) == []
    assert records() == expected(desk)


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("Armor (mm)", "remark"),
        ("Armour, inches", "remark"),
        ("Speed (knots)", "other-unit"),
        ("Cost ($)", "other-unit"),
        ("Cost", "duplicate-field"),
        ("Weight (lb)", "duplicate-field"),
        ("Speed", "duplicate-field"),
        ("Armor thickness", "duplicate-field"),
        *((h, "unknown-column") for h in ("Points", "Range", "Height", "Water")),
    ],
)
def test_a_column_that_would_give_a_wrong_figure_is_only_kept(desk, header, code):
    result = run(desk, as_csv(ROW | {header: "80"}))
    assert (codes(result), "Did you mean" in result.err) == ([code], False)
    assert f"# {header}: 80" in written()
    assert records() == expected(desk)


def test_a_remark_in_a_header_is_told_of(desk):
    result = run(desk, as_csv(swapped(ROW, "Mass", "Mass (loaded, kg)", "26500")))
    assert (codes(result), "`loaded`" in result.err) == (["remark"], True)
    assert "mass: 26500kg" in written()


@pytest.mark.parametrize(
    ("old", "header"), [("Maneuver", "Manuever"), ("Deployment Range", "Range")]
)
def test_a_headers_hint_works(desk, old, header):
    sheet = as_csv(swapped(ROW, old, header, ROW[old]))
    flag, pair = run(desk, sheet).err.split("If so, add `")[1].split("`")[0].split(" ", 1)
    assert imported(desk, sheet, flag, pair.strip('"')) == expected(desk)


def test_headers_of_its_own_are_mapped(desk):
    sheet = "Typ;Gewicht (kg);Besatzung;Panzer;Tempo;Name\nOtter;26.500;4;12;42;Fritz\n"
    pairs = [
        "Typ=name",
        "Gewicht (kg)=mass",
        "besatzung=Crew",
        "Panzer=armor",
        "Tempo=ground (kph)",
    ]
    otter = imported(desk, sheet, *(f"--map={pair}" for pair in pairs))["otter"]
    assert (otter["mass"], otter["crew"], otter["armor"]["heavy"]) == (26.5, 4, 24)
    assert (otter["ground"]["top"], "# Name: Fritz" in written()) == (7, True)


def test_a_column_is_mapped_to_nothing(desk):
    result = run(desk, as_csv(ROW | {"Origin": "Germany"}), "--map", "Origin=")
    assert (result.status, result.err, "# Origin: Germany" in written()) == (0, "", True)


@pytest.mark.parametrize(
    ("pair", "status", "words"),
    [
        ("Crew", 2, "Header=field"),
        ("Crew=crw", 1, "Did you mean `crew`?"),
        ("Crw=crew", 1, "Did you mean `Crew`?"),
        ("Crew=troopers", 1, "cannot give `troopers`"),
    ],
)
def test_a_map_that_is_wrong(desk, pair, status, words):
    result = run(desk, CLEAN, "--map", pair, "--kind", "vehicle")
    assert (result.status, words in result.err) == (status, True)


def turned(corner):
    rows = [
        [header, cell, {"Name": "Stoat", "Crew": "2"}.get(header, cell)]
        for header, cell in ROW.items()
    ]
    return "\n".join(
        ";".join(f'"{cell}"' for cell in row) for row in [[corner, *rows[0][1:]], *rows[1:]]
    )


def card(name, crew):
    return (
        f"{name},,,,,\nThreat Value:,48,Maneuver:,-1,Armor:,7/14/21\n"
        f"Mass:,26.5,Fire Control:,-2,Movement:,Ground 3/6\nCrew: {crew},,Communications:,-2/3km\n"
        'Deployment Range:,75km\nPerks & Flaws\n"Reinforced Armor (R1, front)"\nOverheating\n'
        "Weapons\nName,Arc,S,M,L,Ex,Acc,DM,#,Ammo,Spec.\nLight MG,T,,,,,,,1,2700,Coax\n"
    )


def listed(name, crew):
    return "".join(f'{k},"{v}"\n' for k, v in (ROW | {"Name": name, "Crew": crew}).items())


def with_two_rows_of_headers():
    row = swapped(swapped(ROW, "Armor", "Armor", "7"), "Mass", "Mass", "26500")
    lower = {**dict.fromkeys(row, ""), "Armor": "Light", "Mass": "(kg)"}
    return as_csv(lower, row, row | {"Name": "Stoat", "Crew": "2"})


def as_markdown():
    top, *rows = (
        [*ROW],
        ["---"] * len(ROW),
        ROW.values(),
        (ROW | {"Name": "Stoat", "Crew": "2"}).values(),
    )
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (top, *rows))


@pytest.mark.parametrize(
    "sheet",
    [
        turned("Name"),
        turned(""),
        "My tanks\n" + turned("Stat"),
        card("Walküre", 3) + card("Stoat", 2),
        "TANKS\n\n" + card("Walküre", 3) + "\n\n" + card("Stoat", 2) + "\n* Guessed\n",
        listed("Walküre", 3) + listed("Stoat", 2),
        with_two_rows_of_headers(),
        f"```csv\n{PAIR}```\n",
        as_markdown(),
        PAIR.replace("\r\n", "\nLIGHT TANKS\n", 1) + "Total,96\n* Guessed, mostly\n",
    ],
    ids=lambda _: "",
)
def test_another_layout_gives_the_same_records(desk, sheet):
    assert set(codes(run(desk, sheet))) <= {"skipped-row", "unknown-column"}
    assert records() == expected(desk, PAIR)


def test_a_heading_and_a_footnote_are_kept_as_comments(desk):
    result = run(desk, CLEAN.replace("\r\n", "\nLIGHT TANKS\n", 1) + "* Guessed\n")
    assert codes(result) == ["skipped-row"]
    assert "# LIGHT TANKS\nvehicle walkure" in written() and "# * Guessed" in written()


@pytest.mark.parametrize(
    ("sheet", "cell"), [(turned("Name"), "C4"), (card("A", 3) + card("B", 2), "A15")]
)
def test_a_fault_in_another_layout_has_its_true_cell(desk, sheet, cell):
    assert f"cell {cell}\n" in run(desk, sheet.replace('"2"', "many").replace(": 2", ": many")).err


def test_cards_side_by_side_are_refused(desk):
    result = run(desk, "A,,B,\nSize:,9,Size:,6\nCrew:,4,Crew:,2\nArmor:,12,Armor:,8\n")
    assert (result.status, "one card under another" in result.err) == (1, True)


def test_the_headers_tell_the_kind_where_the_name_does_not(desk):
    assert "walkure" in imported(desk, CLEAN, name="nations.csv")
    assert "men" in imported(desk, "Name,Troopers\nMen,9 Rifles\n", kind="squads")


def test_the_order_of_weapon_rows_does_not_matter(desk):
    own = {"Vehicle": "Walküre", "Name": "Light MG", "Range": "1/2/4/8", "DM": "x4", "Ammo": 40}
    bare = own | {"Vehicle": "Stoat", "Range": "", "DM": ""}
    tanks = [ROW | {"Weapons": "", "Name": name} for name in ("Walküre", "Stoat")]
    one, other = (
        imported(desk, as_workbook(A=tanks, B=rows)) for rows in ([own, bare], [bare, own])
    )
    assert one == other
    assert one["stoat"]["weapons"][0]["damage"] == 4


def workbook(finish):
    with xlsxwriter.Workbook(saved := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Tanks")
        for number, row in enumerate([ROW, ROW.values(), (ROW | {"Name": "Stoat"}).values()]):
            sheet.write_row(number, 0, row)
        finish(book, sheet)
    return saved.getvalue()


def with_all_that_does_not_show(book, sheet):
    sheet.write_rich_string("D2", "4", book.add_format({"font_script": 1}), "1")
    sheet.write_rich_string("I2", "200", book.add_format({"font_script": 1}), "a")
    sheet.write("C2", 9500, book.add_format({"num_format": '0" kg"'}))
    sheet.set_row(2, None, None, {"hidden": True})
    sheet.set_column("B:B", None, None, {"hidden": True})
    old = book.add_worksheet("old")
    old.write_row(0, 0, ROW)
    old.write_row(1, 0, (ROW | {"Name": "Secret"}).values())
    old.hide()


@pytest.mark.parametrize("suffix", ["", pytest.param("ods", marks=pytest.mark.slow)])
def test_what_a_workbook_shows_and_hides(desk, tmp_path, suffix):
    content = workbook(with_all_that_does_not_show)
    if suffix:
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [program("soffice"), profile, "--headless", "--convert-to", suffix]
        subprocess.run([*command, desk.write("a.xlsx", content)], check=True, capture_output=True)
        content = Path(f"a.{suffix}").read_bytes()
    said = run(desk, content).err
    for words in ('sheet "old" is hidden', "Row 3 is hidden", "Column B is hidden", "`4¹` has a"):
        assert words in said
    found = gkdsl.load("out.gk")["gear_krieg"]["vehicles"]["walkure"]
    assert (found["crew"], found["deployment"], found["mass"]) == (4, 200, 9.5)


@pytest.mark.parametrize(
    ("saved", "code"),
    [
        ("<v></v>", "bad-cell"),
        ("", "bad-cell"),
        ("<v>0</v>", "bad-cell"),
        ("<v>48</v>", "stale-formula"),
    ],
)
def test_a_formula_that_was_never_worked_out(desk, saved, code):
    source = zipfile.ZipFile(io.BytesIO(workbook(lambda _, sheet: sheet.write("B2", "=40+8"))))
    with zipfile.ZipFile("a.xlsx", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"</f><v>0</v>", f"</f>{saved}".encode()))
    result = desk.run("import", "a.xlsx", "--out", "out.gk")
    assert (codes(result), "cell B2" in result.err) == ([code], True)


NEEDED = ",Maneuver,Fire Control,Armor,Ground,Weapons"
FILLED = ",-3,-2,9,3/6,none"


@pytest.mark.parametrize("between", ["", "\nLight tanks\n"])
def test_a_second_table_has_its_own_header(desk, between):
    first = f"Name,Crew,Size,Deployment (km){NEEDED}\nA,4,9,120{FILLED}\n"
    second = f"Name,Size,Crew,Deployment (miles){NEEDED}\nB,6,3,125{FILLED}\n"
    found = imported(desk, first + between + second)
    figures = {id_: (v["crew"], v["size"], v["deployment"]) for id_, v in found.items()}
    assert figures == {"a": (4, 9, 120), "b": (3, 6, 201.168)}


def test_a_turned_sheet_has_a_column_of_units(desk):
    rows = ["Name,Unit,A,B", "Mass,kg,9500,9000", "Crew,-,2,3", "Deployment,miles,125,100"]
    found = imported(desk, "\n".join([*rows, "Armor,,8,9"]))
    figures = {id_: (v["mass"], v["crew"], v["deployment"]) for id_, v in found.items()}
    assert figures == {"a": (9.5, 2, 201.168), "b": (9, 3, 160.9344)}


def test_a_unit_over_two_columns_is_for_both(desk):
    sheet = "Name,Crew,Weight,Range (miles),\n,,kg,Road,Off-road\nA,2,9500,200,125\n"
    assert "`Off-road (miles)`" in run(desk, sheet).err
    found = imported(desk, sheet, "--map", "Off-road (miles)=deployment")["a"]
    assert (found["mass"], found["deployment"]) == (9.5, 201.168)


@pytest.mark.parametrize(
    ("title", "told"),
    [("All distances in miles", True), ("Tanks (weights: kg)", True), ("Tanks in Tunisia", False)],
)
def test_a_unit_in_a_title_is_warned_of(desk, title, told):
    assert codes(run(desk, f"{title}\n{CLEAN}")) == ["skipped-row"] * told


def test_numbered_columns_are_mapped_to_one_list(desk):
    row = swapped(ROW, "Weapons", "Gun 1", "m3_75mm(ammo: 9)") | {"Gun 2": "light_mg(ammo: 9)"}
    [unit] = imported(
        desk, as_csv(row), "--map", "Gun 1=weapons", "--map", "Gun 2=weapons"
    ).values()
    assert [line["id"] for line in unit["weapons"]] == ["m3_75mm", "light_mg"]


@pytest.mark.parametrize("header", ["Size", "#"])
def test_another_kinds_header_is_not_a_typo(desk, header):
    sheet = as_csv({"Name": "Men", "Troopers": "9 Rifles", header: "9"})
    result = run(desk, sheet, "--kind", "squads")
    assert (codes(result), "Did you mean" in result.err) == (["unknown-column"], False)


def test_two_rows_of_one_name_are_warned_of(desk):
    result = run(desk, as_csv(ROW, ROW))
    assert (result.status, codes(result)) == (0, ["duplicate-id"])


@pytest.mark.parametrize("suffix", ["xlsx", pytest.param("ods", marks=pytest.mark.slow)])
def test_a_struck_out_figure_is_not_joined_to_its_correction(desk, tmp_path, suffix):
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([ROW, ROW.values()]):
            sheet.write_row(number, 0, [*cells])
        struck = book.add_format({"font_strikeout": True})
        sheet.write_rich_string(1, [*ROW].index("Deployment Range"), struck, "80", "75")
    if suffix == "ods":
        profile = f"-env:UserInstallation={(tmp_path / 'office').as_uri()}"
        office = [program("soffice"), profile, "--headless", "--convert-to", "ods", "a.xlsx"]
        subprocess.run(office, check=True, capture_output=True)
    assert codes(desk.ok("import", f"a.{suffix}", "--out", "out.gk")) == ["remark"]
    assert "deployment: 75km" in written() and "[struck out: 80]" in written()
