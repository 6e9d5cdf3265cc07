"""Many rows with one fault, and `--keep-going`."""

import pytest
from sheets import ROW, as_csv, as_workbook, codes, imported, run, written

import gkdsl


def many(**cells):
    return [ROW | {"Name": f"Tank {n}"} | {k: v(n) for k, v in cells.items()} for n in range(80)]


def test_an_absent_column_warns_once(desk):
    rows = [{k: v for k, v in row.items() if k not in ("Crew", "Armor")} for row in many()]
    assert codes(run(desk, as_csv(*rows))) == ["empty-cell"] * 2


def test_warnings_are_grouped_by_cause(desk):
    result = run(desk, as_csv(*many(Crew=lambda n: "" if n % 2 else f"{n % 5 + 1}*")))
    assert sorted(codes(result)) == ["empty-cell", "remark"]
    assert "39 more like this, making 40: D4 (`3*`), D6 (`5*`)," in result.err


def test_two_messages_about_one_cell_are_both_shown(desk):
    result = run(desk, as_csv(*many(Crew=lambda _: "4* (or more)")))
    assert (codes(result), result.err.count("making 80")) == (["remark"] * 2, 2)


def test_one_error_in_every_row_does_not_hide_another(desk):
    rows = [*many(Crew=lambda n: f"{n}-99"), ROW | {"Mass": "heavy"}]
    result = run(desk, as_csv(*rows))
    assert (len(codes(result)), "making 80" in result.err, "`heavy`" in result.err) == (
        4,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("column", "cell", "unknown"),
    [
        ("Crew", "3-4", ["crew"]),
        ("Crew", "9999", ["crew"]),
        ("Armor", "80/50/40", ["armor"]),
        ("Movement", "7/3", ["ground"]),
        ("Movement", "Fly 3/6", ["ground"]),
        ("Threat Value", "#REF!", ["tv.printed"]),
        ("Origin", "Germany", []),
        ("Perks & Flaws", "Amphibious, Stealth, Low Profile", ["perks[1].id"]),
        ("Weapons", "light_mg(arc: Q), light_mg(arc: T, ammo: 5)", ["weapons[0].id"]),
        ("Weapons", "light_mg(arc: T", ["weapons[0].id"]),
    ],
)
def test_a_cell_that_cannot_be_read_is_unknown_and_a_comment(desk, column, cell, unknown):
    sheet = as_csv(ROW | {column: cell}, {**ROW, column: ROW.get(column, ""), "Name": "Good"})
    assert run(desk, sheet).status == 1
    result = run(desk, sheet, "--keep-going")
    assert (result.status, len(codes(result)), "row 2" in result.err) == (0, 1, True)
    found = gkdsl.load("out.gk")["gear_krieg"]["vehicles"]
    assert [
        path.replace("printed_tv", "tv.printed") for path in found["walkure"]["unknown"]
    ] == unknown
    assert (found["good"]["unknown"], f"# {column}: {cell}\n" in written()) == ([], True)


def test_a_row_that_cannot_be_read_is_a_comment(desk):
    rows = [ROW | {"id": id_, "extends": of} for id_, of in (("a", ""), ("a", ""), ("b", "b"))]
    sheet = as_csv(*rows, ROW | {"Name": "", "id": "", "extends": ""}) + "x," * 20
    assert list(imported(desk, sheet, "--keep-going")) == ["a"]
    assert (written().partition("# By these")[0].count("# "), gkdsl.check("out.gk")) == (5, [])


def test_a_weapon_row_that_cannot_be_read(desk):
    line = {"Vehicle": "Walküre", "Name": "LMG", "Arc": "F", "#": "1-2", "Ammo": 9}
    sheet = as_workbook(A=[ROW], B=[line, line | {"Vehicle": "Nobody", "#": 1}])
    assert imported(desk, sheet, "--keep-going")["walkure"]["unknown"] == ["weapons[1].id"]
    assert "#: 1-2" in written() and "Vehicle: Nobody" in written()
