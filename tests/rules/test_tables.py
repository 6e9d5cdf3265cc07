import pytest

import gkdsl
from gkdsl.rules.table_checks import check_table
from gkdsl.schema.bundle import CARDS
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.strict_yaml import YamlDocument

from support import tank

HEAD = "title: T\nsource: S\ncolumns:\n  a: {type: integer}\n  b: {type: integer}\n"


def table(band, *rows):
    return HEAD + f"band: {{{band}}}\nrows:\n" + "".join(f"  - {row}\n" for row in rows)


def test_every_bundled_table_passes_the_checks():
    paths = [path for path in CARDS.glob("*/rules/*.yaml") if path.stem != "coefficients"]
    tables = [check_table(p.stem, YamlDocument(decode(p.name, p.read_bytes()))) for p in paths]
    assert [faults for table, faults in tables if faults or not table] == []
    assert len(tables) > 60


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (table("from: a, to: b", [1, 2], [4, 6]), "band-gap", 9),
        (table("from: a, to: b", [1, 3], [3, 6]), "band-overlap", 9),
        (table("from: a, to: b, die: 6", [2, 6]), "band-gap", 8),
        (table("from: a, to: b, die: 6", [1, 5]), "band-gap", 8),
        (table("from: a, to: b, die: 6", [1, 7]), "bad-band", 8),
        (table("from: a, to: b", [3, 1]), "bad-band", 8),
        (table("from: a, to: b", "[1, ~]", [5, 6]), "bad-band", 8),
        (table("to: b", [1, 5], [2, 5]), "band-overlap", 9),
        (table("to: c", [1, 5]), "bad-band", 6),
        (table("to: b", [1, 2, 3]), "bad-row", 8),
        (table("to: b", "[one, 2]"), "bad-value", 8),
        (table("to: b", "{a: 1, bb: 2}"), "unknown-key", 8),
    ],
)
def test_a_faulty_table(desk, text, code, line):
    desk.write("rules/mine.yaml", text)
    assert [(p["code"], p["line"]) for p in gkdsl.check(".")] == [(code, line)]


def test_the_calculations_read_a_projects_table(desk):
    usual = (CARDS / "gear_krieg/rules/size_to_mass.yaml").read_text("utf-8")
    desk.write("cards/rules/size_to_mass.yaml", usual.replace("[9, 17, 22]", "[9, 17, 25]"))
    desk.write("cards/a.gk", tank(size=None, mass="25t"))
    data = gkdsl.load()["gear_krieg"]
    assert (data["vehicles"]["tank"]["size"], data["tables"]["size_to_mass"]["bundled"]) == (
        9,
        False,
    )


def test_a_replacement_must_keep_the_columns(desk):
    desk.write("rules/size_to_mass.yaml", table("to: b", [1, 2]))
    assert [problem["code"] for problem in gkdsl.check(".")] == ["bad-table"]


@pytest.mark.parametrize(
    ("name", "old", "new", "code"),
    [
        ("blood_sweat_tears/rules/hit_resolution", "6, Kill,", "6, Killed,", "bad-value"),
        ("gear_krieg/rules/quality_levels", "[elite, 4,", "[elite, 900,", "out-of-range"),
        ("gear_krieg/rules/attack_modifiers", "  - [medium,", "#", "table-gap"),
        ("gear_krieg/rules/attack_modifiers", "rows:", "rows:\n  - [long, a, b, 0]", "bad-row"),
    ],
)
def test_a_replacement_must_have_what_the_calculations_read(desk, name, old, new, code):
    usual = CARDS / f"{name}.yaml"
    desk.write(f"rules/{usual.name}", usual.read_text("utf-8").replace(old, new))
    assert [problem["code"] for problem in gkdsl.check(".")] == [code]


def test_a_table_that_names_no_game_goes_to_the_one_that_has_it(desk):
    usual = (CARDS / "krieg_ist_mist/rules/movement.yaml").read_text("utf-8")
    desk.write("rules/movement.yaml", usual.replace("game:", "#").replace("[jeep, 500", "[jeep, 9"))
    assert [problem["code"] for problem in gkdsl.check(".")] == ["bad-game"]
    desk.write("a.gk", "game krieg_ist_mist\nstand s extends jeep")
    assert gkdsl.load(".")["krieg_ist_mist"]["stands"]["s"]["moves"]["road"] == 9


def test_a_lost_figure_differs_from_an_empty_cell(desk):
    desk.write("rules/mine.yaml", HEAD + 'rows:\n  - ["?", ~]\n')
    rows = gkdsl.load(".")["gear_krieg"]["tables"]["mine"]["rows"]
    assert rows == [{"a": None, "b": None, "unknown": ["a"]}]
