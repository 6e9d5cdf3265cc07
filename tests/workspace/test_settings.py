import pytest

import gkdsl

from support import TANK_TV, tank

CUBED = "gear_krieg:\n  vehicle_estimate:\n    range_exponent: 3\n"


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (CUBED.replace("range_exponent", "range_exponnent"), "unknown-key", 3),
        (CUBED.replace("gear_krieg", "gearkrieg"), "unknown-key", 1),
        (CUBED.replace("3", "5"), "out-of-range", 3),
        (CUBED.replace("3", "2.5"), "bad-value", 3),
        (CUBED.replace("3", "2:4"), "bad-value", 3),
        (CUBED.replace("3", "1" * 13), "limit", 3),
        (CUBED.replace("range_exponent: 3", "divisor: 0"), "out-of-range", 3),
        (CUBED + "    range_exponent: 2\n", "duplicate-key", 4),
        (CUBED.replace("    ", "\t"), "yaml", 3),
        ("name: &a x\nrevision: *a\n", "yaml", 1),
        ("name: x\nprint: " + "[" * 500 + "]" * 500, "limit", 2),
        ("print:\n  card: huge\n", "bad-value", 2),
        ("print:\n  mu: 4\n", "bad-value", 2),
        ("format: 2\n", "bad-value", 1),
        ("- a list\n", "bad-value", 1),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_has_its_line(desk, text, code, line):
    desk.write("gkdsl.yaml", text)
    assert [(p["code"], p["line"]) for p in desk.problems(tank())] == [(code, line)]


def test_a_mistyped_key_has_a_suggestion(desk):
    desk.write("gkdsl.yaml", CUBED.replace("range_exponent", "range_exponnent"))
    assert desk.problems(tank())[0]["hint"] == "Did you mean `range_exponent`?"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("paper: a4\n", "It goes under `print`"),
        ("print:\n  logo: a.png\n", "It goes under `theme`"),
        ("print:\n  theme:\n    color: #ff0000\n", "A `#` starts a comment"),
        ("print:\n  theme:\n    color: # to choose\n", "For example"),
    ],
)
def test_a_hint_names_the_cause(desk, text, hint):
    desk.write("gkdsl.yaml", text)
    assert desk.problems(tank())[0]["hint"].startswith(hint)


@pytest.mark.parametrize(
    "saved", [CUBED, CUBED.replace("\n", "\r\n").encode("utf-16"), CUBED.replace(" ", "\u00a0")]
)
def test_a_house_rule_changes_the_cost_and_the_ledger_says_so(desk, saved):
    desk.write("gkdsl.yaml", saved)
    desk.write("cards/deep/a.gk", tank())
    # The core is 64 + 64, so the line is 129 + 80 x 128 / 250.
    assert gkdsl.load("cards/deep")["gear_krieg"]["vehicles"]["tank"]["scores"]["offense"] == 56.65
    assert "vehicle_estimate.range_exponent is 3, not 2" in desk.ok("explain", "tank").out


def test_config_names_another_file(desk):
    desk.write("gkdsl.yaml", "not: [sound")
    desk.write("other.yaml", "gear_krieg:\n  prefer_computed: yes\n")
    desk.write("cards/a.gk", tank(printed_tv=50) + "vehicle v extends tank")
    vehicles = gkdsl.load(config="other.yaml")["gear_krieg"]["vehicles"]
    assert [v["tv"]["value"] for v in vehicles.values()] == [TANK_TV, TANK_TV]
    assert (vehicles["tank"]["tv"]["basis"], vehicles["tank"]["tv"]["printed"]) == ("estimate", 50)


def test_a_fraction_is_exact(desk):
    desk.write("gkdsl.yaml", "gear_krieg:\n  squads:\n    engineers: 4/3\n")
    text = 'squad s {\n engineers: yes\n troopers: 3 x "A"(light_mg)\n}'
    assert desk.load(text)["squads"]["s"]["tv"]["value"] == 12


@pytest.mark.parametrize("text", ["", "# nothing\n", "print:\ngear_krieg:\n", "name: no\n"])
def test_harmless_files(desk, text):
    desk.write("gkdsl.yaml", text)
    assert desk.problems(tank()) == []
