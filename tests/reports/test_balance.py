"""Verdicts: each unit against its own kind, and each line of a force."""

from statistics import median

import pytest

from gkdsl.pipeline import open_workspace

from support import tank

HERO = "hero ace { gear: smg\n abilities: crack_shot }\n"


def verdicts(desk):
    units = desk.ok("balance", "--library", "--json").json["units"]
    return {(unit["kind"], unit["id"]): unit["verdict"] for unit in units}


@pytest.fixture
def force(desk, shared_norms):
    def balance(units, more=""):
        desk.write("cards/a.gk", f"force f {{ units: {units} }}\n{HERO}{more}")
        return desk.ok("balance", "f", "--json").json

    return balance


@pytest.mark.slow
def test_each_kind_is_judged_against_itself(desk):
    units = desk.ok("balance", "--library", "--json").json["units"]
    for kind in ("vehicle", "gun", "squad"):
        ratios = [unit["ratio"] for unit in units if unit["kind"] == kind and unit["ratio"]]
        assert median(ratios) == pytest.approx(1, abs=0.06)
    assert sum(u["verdict"] == "bargain" for u in units if u["kind"] != "vehicle") <= 10
    assert desk.ok("balance", "--library").out.count("as in a vehicle") == 1


@pytest.mark.slow
def test_verdicts_follow_the_prices_in_force(desk):
    desk.write("cards/a.gk", tank())
    before, [old] = verdicts(desk), desk.ok("balance", "--json").json["units"]
    scale = open_workspace([]).catalog("gear_krieg").rules.coefficients("combat_formula")["scale"]
    desk.write("gkdsl.yaml", f"gear_krieg:\n  combat_formula: {{scale: {1.4 * scale.value:.2f}}}")
    after, [new] = verdicts(desk), desk.ok("balance", "--json").json["units"]
    assert new["tv"] > 1.3 * old["tv"]
    # Printed TVs do not move, so theirs may change.
    assert [id_ for (_, id_), _ in before.items() - after.items() if "completed" not in id_] == []


@pytest.mark.usefixtures("shared_norms")
def test_one_odd_squad_is_caught_on_its_own(desk):
    desk.write("cards/a.gk", 'squad s { troopers: 10 x "Man"(rifle)\n printed_tv: 3 }')
    assert [unit["verdict"] for unit in desk.ok("balance", "--json").json["units"]] == ["bargain"]


@pytest.mark.usefixtures("shared_norms")
def test_an_armed_vehicle_that_can_hurt_nothing_is_still_judged(desk):
    desk.write("cards/a.gk", tank(weapons="m3_75mm(arc: T, ammo: 0)", printed_tv=30))
    [unit] = desk.ok("balance", "--json").json["units"]
    assert unit["verdict"] == "overpriced"


@pytest.mark.parametrize(
    ("unit", "option"),
    [
        pytest.param("tiger_e", "quality: veteran", marks=pytest.mark.slow),
        ("tiger_e", "hero: ace"),
        ("pak_38", "ap"),
        pytest.param("pak_38", "quality: elite", marks=pytest.mark.slow),
        ("german_rifle_squad", "quality: veteran"),
        pytest.param("german_rifle_squad", "hero: ace", marks=pytest.mark.slow),
    ],
)
def test_a_line_counts_its_quality_and_options(force, unit, option):
    plain, better = force(f"{unit}, {unit}({option})")["units"]
    assert better["worth"] > plain["worth"] and better["tv"] > plain["tv"]


def test_a_morale_discount_is_a_bargain(desk, force):
    answer = force("22 x tiger_e(morale: +1)")
    [line] = answer["units"]
    assert (line["count"], line["options"]) == (22, ["morale +1"])
    assert line["verdict"] == answer["force"]["verdict"] == "bargain"
    assert "22 × tiger_e (morale +1)" in desk.ok("balance", "f", "cards", "--plot", "a.svg").out


def test_the_total_covers_nested_forces_and_leaves_out_trucks(force):
    inner = "force p { units: 3 x t26, german_rifle_squad(transport: opel_blitz_3t) }"
    answer = force("2 x p, t26, ace", inner)
    lines, total = {line["id"]: line for line in answer["units"]}, answer["force"]
    counts = {id_: line["count"] for id_, line in lines.items()}
    assert counts == {"t26": 7, "german_rifle_squad": 2, "opel_blitz_3t": 2}
    assert lines.pop("opel_blitz_3t")["verdict"] == "unknown"
    for key, summed in (("tv", "judged_tv"), ("worth", "worth"), ("fair_tv", "fair_tv")):
        expected = sum(line[key] * line["count"] for line in lines.values())
        assert total[summed] == pytest.approx(expected, abs=0.1)
    assert [line["id"] for line in total["left_out"]] == ["ace"]


def test_a_formation_that_states_a_low_price_makes_the_total_a_bargain(force):
    answer = force("p", "force p { units: 5 x t26\n printed_tv: 10 }")
    assert (answer["units"][0]["verdict"], answer["force"]["verdict"]) == ("fair", "bargain")


def test_forces_that_double_at_each_level_are_counted_once(force):
    inner = "".join(f"force p{n + 1} {{ units: p{n}, p{n} }}\n" for n in range(18))
    [line] = force("p18", inner + "force p0 { units: t26 }")["units"]
    assert line["count"] == 2**18


@pytest.mark.parametrize(
    "units",
    [
        pytest.param("?", marks=pytest.mark.slow),
        pytest.param("t34_76a", marks=pytest.mark.slow),
        "t26(quality: ?)",
        pytest.param("opel_blitz_3t", marks=pytest.mark.slow),
    ],
)
def test_a_force_with_nothing_to_judge_says_so(desk, force, units):
    assert force(units)["force"]["verdict"] == "unknown"
    assert "none of it is judged" in desk.ok("balance", "f").out


@pytest.mark.parametrize(
    ("word", "code"),
    [("rifle", "no-cost"), pytest.param("nothing", "unknown-id", marks=pytest.mark.slow)],
)
def test_only_a_force_or_a_unit_with_a_worth_can_be_named(desk, word, code):
    assert code in desk.run("balance", word).err
