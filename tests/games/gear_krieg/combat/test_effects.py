"""Perks, flaws, abilities and items that act: in the odds, worth, playtest, price and card."""

import re
from statistics import median

import pytest
from reading import pdf_text

import gkdsl
from benchmarks import pricing

from support import SILHOUETTE, record, tank

MEN = record("squad men", troopers='6 x "Man"(rifle), "Hunter"(bazooka)')


def perked(effects, **fields):
    return (
        record("perk trick", effects=effects)
        + tank("plain", **fields)
        + tank("tricky", perks="trick", **fields)
        + MEN
    )


def odds(desk, text, command):
    desk.write("cards/a.gk", text)
    return desk.ok("odds", *command.split(), "--json").json


def column(answer, key, weapon="kwk_50mm_l60"):
    return [row[key] for row in answer["rows"] if row["weapon"] == weapon]


def gains(desk, text, command, key, weapon="kwk_50mm_l60"):
    """What the perk adds in each band. `{}` is the vehicle that may have it."""
    with_it, without = (odds(desk, text, command.format(id_)) for id_ in ("tricky", "plain"))
    pairs = zip(column(with_it, key, weapon), column(without, key, weapon), strict=True)
    return [ours - usual for ours, usual in pairs]


@pytest.mark.parametrize(
    ("effects", "command", "expected"),
    [
        ("attack(+1)", "{} plain", [1, 1, 1, 1]),
        ("attack(+2, range: long), attack(-1)", "{} plain", [-1, -1, 1, -1]),
        ("attack(+1, range: short)", "{} plain --range 0", [1]),
        ("attack(+1, range: point_blank)", "{} plain", [0, 0, 0, 0]),
        ("attack(+1, target: infantry)", "{} plain", [0, 0, 0, 0]),
        ("attack(+1, target: infantry)", "{} men", [1, 1, 1, 1]),
        ("attack(+1, speed: moving)", "{} plain --attacker-speed half", [1, 1, 1, 1]),
        ("attack(+1, speed: moving)", "{} plain --attacker-speed stationary", [0, 0, 0, 0]),
        ("attack(+1, arc: T)", "{} plain", [1, 1, 1, 1]),
        ("attack(+1, arc: front)", "{} plain", [0, 0, 0, 0]),
    ],
)
def test_attack(desk, effects, command, expected):
    assert gains(desk, perked(effects), command, "attack_modifier") == expected


@pytest.mark.parametrize(
    ("effects", "flags", "expected"),
    [
        ("defence(+1)", "", [1, 1, 1, 1]),
        ("defense(+1, range: extreme)", "", [0, 0, 0, 1]),
        ("defense(+1, arc: flank)", "", [0, 0, 0, 0]),
        ("defense(+1, arc: flank)", "--arc flank", [1, 1, 1, 1]),
        ("defense(+1, arc: left)", "--arc flank", [0, 0, 0, 0]),
        ("defense(+2, speed: stationary)", "--target-moved 0", [2, 2, 2, 2]),
        ("defense(+2, speed: top)", "--target-moved 4", [0, 0, 0, 0]),
        ("defense(+2, speed: top)", "--target-moved 5", [2, 2, 2, 2]),
        ("defense(+1, target: infantry)", "", [0, 0, 0, 0]),
        ("movement(+1)", "", [1, 1, 1, 1]),  # from 4 MU to 5
        ("movement(+1, speed: top)", "", [0, 0, 0, 0]),
    ],
)
def test_defense(desk, effects, flags, expected):
    assert gains(desk, perked(effects), f"plain {{}} {flags}", "defense_modifier") == expected


@pytest.mark.parametrize("flags", ["", "--turns 3 --range 1"])
def test_limited_armor_is_plain_armor_to_those_that_it_stops(desk, flags):
    text = perked("armor(+3, target: infantry)") + tank("thick", perks="reinforced_armor(3)")

    def answer(attacker, target):
        found = odds(desk, text, f"{attacker} {target} {flags}")
        return found["rows"], [round(turn["out_of_action"], 2) for turn in found["turns"]]

    assert answer("men", "tricky") == answer("men", "thick") != answer("men", "plain")
    assert answer("plain", "tricky") == answer("plain", "plain")


def test_actions(desk):
    text = perked("actions(+1, speed: stationary)")
    assert odds(desk, text, "tricky plain --actions 3 --attacker-speed stationary")["rows"]
    assert "has 2 actions" in desk.run("odds", "tricky", "plain", "--actions", 3).err


def test_detection(desk):
    text = perked("detection(+2, target: infantry)")

    def detection(command):
        notes = " ".join(odds(desk, text, f"{command} --range 2 --light day")["notes"])
        return int(re.search(r"Detection is (\d+)", notes)[1])

    assert detection("tricky men") == detection("plain men") + 2
    assert detection("tricky plain") == detection("plain plain")


def test_a_rating_multiplies_and_the_vehicle_s_arguments_limit(desk):
    text = record("perk sight", takes="rating, weapon", effects="attack(+1, per_rating)")
    guns = "kwk_50mm_l60(arc: T, ammo: 80), light_mg(arc: T, ammo: 900)"
    text += tank("plain", weapons=guns) + tank("tricky", weapons=guns, perks="sight(2, light_mg)")
    assert set(gains(desk, text, "{} plain", "attack_modifier", "light_mg")) == {2}
    assert set(gains(desk, text, "{} plain", "attack_modifier")) == {0}


def test_gear_helps_its_bearer_and_a_squad_only_if_every_man_has_it(desk):
    text = record("equipment cape", effects="attack(+1), defense(+1)") + tank("plain")
    text += record("squad few", troopers='"A"(rifle, cape), 3 x "B"(rifle)')
    text += record("squad every", troopers='4 x "B"(rifle)', equipment="cape")
    text += record("squad bare", troopers='4 x "B"(rifle)')

    def modifiers(squad):
        rows = odds(desk, text, f"{squad} {squad} --range 1")["rows"]
        return {row["firer"]: (row["attack_modifier"], row["defense_modifier"]) for row in rows}

    [(attack, defense)] = modifiers("bare").values()
    assert modifiers("few") == {"4 men": (attack, defense), "A alone": (attack + 1, defense)}
    assert modifiers("every") == {"4 men": (attack + 1, defense + 1)}
    squads = desk.load(text)["squads"]
    assert [squads[id_]["tv"]["value"] for id_ in ("bare", "every")] == [8, 12]  # 25% for each


def test_an_ability_with_no_points_costs_as_the_book_s_own_does(desk):
    text = record("ability eagle_eye", effects="attack(+1)")
    text += record("hero ours", abilities="eagle_eye", gear="rifle")
    text += record("hero theirs", abilities="crack_shot", gear="rifle") + tank("plain")
    heroes = desk.load(text)["heroes"]
    assert heroes["ours"]["tv"]["value"] == heroes["theirs"]["tv"]["value"]
    rows = (odds(desk, text, f"plain plain --attacker-hero {id_}")["rows"] for id_ in heroes)
    assert next(rows) == next(rows) != odds(desk, text, "plain plain")["rows"]


@pytest.mark.parametrize(
    ("effects", "same_as"),
    [
        ("attack(+1)", {"fire_control": -1}),
        ("defense(-1)", {"maneuver": -4}),
        ("actions(+1)", {"actions": 3}),
        ("movement(+1)", {"ground": "5/8"}),
        ("armor(+2, arc: front)", {"perks": "reinforced_armor(2, front)"}),
    ],
)
def test_an_effect_is_priced_valued_and_played_as_the_figure_that_it_changes(effects, same_as):
    project = gkdsl.Project.from_source(perked(effects) + tank("twin", **same_as))

    def measures(id_):
        played = project.playtest(id_, "plain", replay=1).data()["replay"]
        steps = project.explain(id_, steps=True).data()
        places = [[unit["x"], unit["y"]] for turn in played["turns"] for unit in turn["units"]]
        return steps["tv"]["value"], steps["worth"], places

    assert measures("tricky") == measures("twin") != measures("plain")


def test_prices_follow_worth_for_any_effects():
    with pricing.workshop() as shop:
        gaps = [one.gap for one in pricing.with_effects(shop, 40, seed=7)]
    assert len(gaps) > 30
    assert median(gaps) < 1.08
    assert max(gaps) < 1.5


@pytest.mark.parametrize("config", [None, SILHOUETTE])
def test_no_effect_is_free(desk, config):
    if config:
        desk.write("gkdsl.yaml", config)
    for effects in ("detection(+3)", "attack(+5, speed: top)", "attack(+2, range: long)"):
        vehicles = desk.load(perked(f"{effects}, detection(+3)"))["vehicles"]
        assert vehicles["tricky"]["scores"] != vehicles["plain"]["scores"]


def test_a_drawback_that_may_never_be_met_takes_nothing_off(desk):
    text = record("ability sly", effects="attack(+2), attack(-4, arc: rear)")
    text += record("equipment sly", effects="attack(+2), movement(-4, speed: top)")
    found = desk.load(text)
    assert found["abilities"]["sly"]["points"] == 4
    assert found["equipment"]["sly"]["tv_multiplier"] == 1.5


def test_one_flank_costs_less_than_both_and_more_than_neither(desk):
    def endurance(arc):
        found = desk.load(perked(f"armor(+5, arc: {arc})"))["vehicles"]
        return found["tricky"]["scores"]["defense"] - found["plain"]["scores"]["defense"]

    assert 0 < endurance("left") < endurance("flank")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (record("flaw odd", effects="attack(+1)"), "no-drawback"),
        (record("perk odd", effect='"attack(+1)"'), "unused-rule"),
        (
            record("equipment skis", effects="movement(+2)")
            + record("squad few", troopers='"A"(rifle, skis), 3 x "B"(rifle)'),
            "incomplete-set",
        ),
    ],
)
def test_a_likely_slip_gets_a_warning(desk, text, code):
    assert desk.codes(text) == [code]


def test_an_unknown_amount_gives_no_price_and_no_odds(desk):
    assert desk.load(perked("attack(?)"))["vehicles"]["tricky"]["tv"]["value"] is None
    assert "effects" in desk.run("odds", "tricky", "plain").err


def test_the_card_words_them(desk):
    effects = "attack(+1, range: long), attack(+1, range: extreme), armor(+2, arc: flank)"
    desk.build(perked(f"{effects}, actions(-1, speed: moving)"), "--only", "tricky")
    assert (
        "+1 to attacks with its weapons at Long and Extreme range. +2 armor on the flanks. "
        "-1 Action when moving."
    ) in " ".join(" ".join(pdf_text()).replace("−", "-").split())


@pytest.mark.parametrize(
    ("kind", "effects", "words"),
    [
        ("perk", "speed(+1)", "`effects` takes `attack`"),
        ("perk", "attack", "needs its amount"),
        ("perk", "attack(+9)", "5"),
        ("perk", "actions(+1, range: long)", "cannot be limited by range"),
        ("perk", "movement(+1, speed: stationary)", "Combat or Top"),
        ("perk", "armor(+1, per_rating)", "has none"),
        ("equipment", "armor(+1)", "Stamina"),
        ("equipment", "armor(+1), attack(+1, walk)", "cannot take"),
        ("equipment", "attack(+1, arc: front)", "cannot be limited by arc"),
    ],
)
def test_one_that_could_never_act_is_an_error(desk, kind, effects, words):
    [problem] = desk.problems(record(f"{kind} odd", effects=effects))
    assert (problem["severity"], problem["line"]) == ("error", 2)
    assert words in f"{problem['message']} {problem['hint']}"


def test_the_card_says_that_reinforced_armor_s_rule_is_assumed(desk):
    desk.build(tank(perks="reinforced_armor(2, front)"), "--duplex", "long-edge")
    assert "sothisruleisassumed" in "".join(pdf_text()).replace(" ", "")


def test_a_variant_drops_the_words_of_the_effects_that_it_replaces(desk):
    text = record("ability better extends crack_shot", effects="attack(+2)")
    assert desk.load(text)["abilities"]["better"]["effect"] is None


def test_a_record_that_replaces_the_library_s_keeps_its_effects(desk):
    mine = record('perk reinforced_armor "Plates"', points_per_rating=2, takes="rating, arc")
    text = tank("plated", perks="reinforced_armor(3, front)")
    usual = odds(desk, text, "plated plated")["rows"]
    assert odds(desk, mine + text, "plated plated")["rows"] == usual
    assert "armor(1, per_rating)" in desk.ok("show", "reinforced_armor").out
    assert odds(desk, mine.replace("}", "effects: none }") + text, "plated plated")["rows"] != usual
    assert desk.codes(record("perk reinforced_armor", points=2)) == []


def test_effects_go_to_a_sheet_and_back(desk):
    text = record("perk trick", effects="attack(+1, range: long), armor(-2, arc: flank)")
    before = desk.load(text)["perks"]["trick"]["effects"]
    desk.ok("build", "--format", "xlsx")
    desk.ok("import", "build/gear_krieg.xlsx", "--out", "again/a.gk")
    assert gkdsl.load("again")["gear_krieg"]["perks"]["trick"]["effects"] == before
