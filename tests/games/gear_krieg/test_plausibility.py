import pytest

from support import ROOT, tank


@pytest.mark.parametrize(
    "fields",
    [
        {"size": None, "mass": "9500t"},
        {"size": None, "mass": "9.525kg"},
        {"size": 26},
        {"crew": 41},
        {"armor": 80},
        {"ground": "20/40"},
        {"walk": "400kph"},
        {"maneuver": 3},
        {"fire_control": 2},
        {"deployment": "2003km"},
        {"deployment": "200m"},
        {"comms": "-2/3000km"},
        {"year": 2026},
        {"printed_tv": 250000},
    ],
)
def test_a_figure_far_out_of_the_ordinary_warns_once_at_its_line(desk, fields):
    text = tank(**fields) + "vehicle v extends tank"
    [found] = desk.problems(text)
    assert (found["code"], found["severity"]) == ("implausible", "warning")
    assert text.splitlines()[found["line"] - 1].split(":")[0].strip() == [*fields][-1]


def test_a_calibre_for_damage(desk):
    gun = "weapon gun { range: 4\n damage: x75 }"
    assert desk.codes(tank(weapons="gun(ammo: 9)") + gun) == ["implausible"]


def test_a_landship_can_be_allowed(desk):
    text = tank(size=None, mass="1000t", crew=40, armor=60)
    assert desk.codes(text) == ["implausible"]
    desk.write("gkdsl.yaml", "gear_krieg:\n  plausible: {mass: 2000, size: 40}\n")
    assert desk.codes(text) == []


def test_the_usual_tables_price_any_speed(desk):
    for speed in ("200/200", "1200kph"):
        assert desk.load(tank(ground=speed))["vehicles"]["tank"]["tv"]["value"]


@pytest.mark.parametrize("is_a_copy", [False, True])
def test_check_finds_a_speed_that_another_table_cannot_price(desk, is_a_copy):
    desk.write("gkdsl.yaml", "" if is_a_copy else "gear_krieg:\n  ruleset: demo\n")
    if is_a_copy:
        table = (ROOT / "cards/gear_krieg/rules/defense_movement.yaml").read_text("utf-8")
        desk.write("rules/defense_movement.yaml", table.partition("  - [20, 99")[0])
    assert "table-gap" in desk.codes(tank(ground="20/20"))
