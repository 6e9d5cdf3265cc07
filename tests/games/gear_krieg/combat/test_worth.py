from pathlib import Path
from random import Random

import pytest

from support import record, seeds, tank

GUNS = ["kwk_20mm", "kwk_37mm", "m3_75mm", "light_mg", "walker_flamer", "howitzer_105mm"]


def balance(desk, text, *flags):
    desk.write("cards/a.gk", text)
    return desk.ok("balance", "--json", *flags).json


def worths(desk, text):
    return {unit["id"]: unit["worth"] for unit in balance(desk, text)["units"]}


def design(dice):
    return {
        "crew": dice.randint(1, 6),
        "maneuver": dice.randint(-3, 1),
        "fire_control": dice.randint(-3, 1),
        "armor": dice.randint(2, 25),
        "speed": dice.randint(0, 9),
        "size": dice.randint(4, 12),
        "plate": dice.randint(0, 2),
        "damage": dice.randint(1, 14),
        "reach": dice.randint(0, 6),
        "accuracy": dice.randint(-2, 1),
        "rof": dice.randint(0, 3),
        "ammo": dice.choice([1, 4, 15, 60, 400]),
        "arc": dice.randint(0, 1),
        "more": dice.randint(0, 2),
        "guns": dice.sample(GUNS, 3),
    }


def vehicle(id_, d):
    lines = [f"w_{id_}(arc: {['FF', 'F', 'T'][d['arc']]}, ammo: {d['ammo']})"]
    lines += [f"{gun}(arc: F, ammo: 30)" for gun in d["guns"][: d["more"]]]
    figures = {"range": d["reach"], "damage": f"x{d['damage']}", "accuracy": d["accuracy"]}
    return record(f"weapon w_{id_}", **figures, traits=f"ROF{d['rof']}") + tank(
        id_,
        **{name: d[name] for name in ("crew", "maneuver", "fire_control", "armor", "size")},
        walk=f"{d['speed']}/20",
        ground=None,
        perks=f"reinforced_armor({d['plate']}, front)",
        weapons=", ".join(lines),
    )


@pytest.mark.parametrize("seed", seeds(1, 4))
def test_a_strictly_better_vehicle_is_never_worth_less(desk, seed):
    base = design(Random(seed))
    better = {name: base | {name: base[name] + 1} for name in base if name != "guns"}
    found = worths(desk, "".join(vehicle(*pair) for pair in [("base", base), *better.items()]))
    assert [name for name in better if found[name] < found["base"]] == []
    assert found["armor"] > found["base"] < found["fire_control"]


def test_a_strictly_better_squad_or_gun_is_never_worth_less(desk):
    changes = [
        'add troopers: "B"',
        'add troopers: "B"(rifle)',
        'add troopers: "B"(rifle, radio_4)',
        'add troopers: "B"(bazooka)',
        "quality: veteran",
        "stamina: 4",
        "equipment: mortar_2in",
    ]
    text = record("squad s", troopers='3 x "A"(rifle)') + "gun g extends pak_36\n"
    text += "".join(f"squad s{n} extends s {{ {line} }}\n" for n, line in enumerate(changes))
    found = worths(desk, text + "gun h extends g { weapon: pak_40_gun }")
    assert min(found[f"s{n}"] for n in range(len(changes))) > found["s"] > 0
    assert found["h"] > found["g"]


def test_a_walkers_first_weapon_never_lowers_its_worth(desk):
    text = tank("bare", walk="2/4", weapons=None)
    text += "vehicle gun extends bare { weapons: pistol(arc: Rr, ammo: 1) }\n"
    found = worths(
        desk, text + "vehicle mount extends bare { perks: pintle_mount(pistol, ammo: 1) }"
    )
    assert min(found["gun"], found["mount"]) >= found["bare"] > 0


def test_it_sees_what_the_estimate_does_not(desk):
    lines = {arc: f"m3_75mm(arc: {arc}, ammo: 60)" for arc in ("T", "F", "FF", "Rr")}
    text = "".join(tank(arc.lower(), weapons=line) for arc, line in lines.items())
    text += tank("thick", armor=17) + tank("plated", perks="reinforced_armor(5)")
    found = worths(desk, text + tank("faced", perks="reinforced_armor(5, front)") + tank())
    assert found["t"] > found["f"] > found["ff"] > found["rr"]
    assert found["thick"] == pytest.approx(found["plated"], rel=0.02)
    assert found["plated"] > found["faced"] > found["tank"]


def test_it_depends_on_no_price_and_on_no_other_unit(desk):
    alone = worths(desk, tank())["tank"]
    desk.write("gkdsl.yaml", "gear_krieg:\n  vehicle_estimate:\n    divisor: 1\n")
    others = "vehicle tiger_e extends tiger_e { armor: 2 }\nweapon rifle extends rifle { tv: 9 }\n"
    assert worths(desk, tank(printed_tv=500) + others + tank("more"))["tank"] == alone


@pytest.mark.slow
def test_the_panel_is_worth_its_price(desk):
    answer = balance(desk, tank(), "--library")
    panel = [unit for unit in answer["units"] if unit["id"] in answer["panel"]]
    assert len(panel) == 8
    # The fixed TVs of its vehicles.
    assert sum(u["worth"] for u in panel if u["kind"] == "vehicle") == pytest.approx(292, abs=0.1)
    assert {unit["kind"] for unit in answer["units"]} == {"vehicle", "gun", "squad"}
    assert "t34_76a" in [unit["id"] for unit in answer["unknown"]]


def test_verdicts_and_extremes(desk):
    text = tank("cheap", printed_tv=5) + tank("dear", printed_tv=500) + tank("fort", armor=999)
    text += tank("truck", weapons=None) + tank("lost", armor="?") + tank("free", printed_tv=0)
    answer = balance(desk, text)
    units = {unit["id"]: unit for unit in answer["units"]}
    assert [units[id_]["verdict"] for id_ in ("cheap", "dear")] == ["bargain", "overpriced"]
    assert units["cheap"]["ratio"] == pytest.approx(units["cheap"]["fair_tv"] / 5, abs=0.01)
    assert [units["truck"][key] for key in ("worth", "ratio", "verdict")] == [0, None, "unknown"]
    assert units["free"]["verdict"] == "bargain"
    assert units["fort"]["worth"] > 5 * units["cheap"]["worth"]
    said = desk.ok("balance", "--plot", "a.svg").out
    assert "Its worth needs armor." in said and "transport, radios" in said
    assert Path("a.svg").read_bytes().startswith(b"<svg")


def test_a_game_with_no_points_has_no_balance(desk):
    desk.write("cards/a.gk", "game krieg_ist_mist\nnation n")
    assert "no-cost" in desk.run("balance").err


def test_compare_marks_what_differs_and_fights_both_ways(desk):
    desk.write("cards/a.gk", tank() + tank("thick", armor="18/36/54", ground="42kph"))
    answer = desk.ok("compare", "tank,thick", "--against", "tank", "--json").json
    assert [field["field"] for field in answer["fields"] if field["differs"]] == ["armor"]
    same, thick = answer["units"]
    judged = balance(desk, tank() + tank("thick", armor=18))["units"]
    assert [{key: it[key] for key in judged[0]} for it in (same, thick)] == judged
    assert {duel["favors"] for duel in same["against"]} == {"neither"}
    for even, duel in zip(same["against"], thick["against"], strict=True):
        assert duel["turns_to_win"] == even["turns_to_win"] < duel["turns_to_lose"]
    assert "*  armor         12/24/36" in desk.ok("compare", "tank,thick").out


def test_a_duel_takes_as_long_as_the_odds_say(desk):
    """Any hit kills, and neither moves nor turns to any gain, so the rate is the chance to hit."""
    fort = tank(actions=1, armor=1, perks="emplacement", weapons="m3_75mm(arc: T, ammo: 9)")
    desk.write("cards/a.gk", fort)
    [unit] = desk.ok("compare", "tank", "--against", "tank", "--json").json["units"]
    for duel in unit["against"]:
        odds = desk.ok(
            "odds", "tank", "tank", "--range", duel["range"], "--turns", 1, "--json"
        ).json
        # It fires only in the half of its fights in which it waits.
        assert duel["turns_to_win"] == pytest.approx(
            2 / odds["turns"][0]["out_of_action"], abs=0.01
        )


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("t26", 2),
        ("t26,", 2),
        ("t26,nothing", 1),
        ("t26,stug_3c --against fighter", 1),
        ("t26,stug_3c --against t34_76a", 1),
        ("t34_76a,pak_40,us_rifle_squad --against t26", 0),
        ("m3_75mm,kwk_37mm", 0),
    ],
)
def test_compare_takes_what_it_can(desk, words, status):
    assert desk.run("compare", *words.split()).status == status


def test_the_demo_rules_have_worth_and_no_encumbrance(desk):
    desk.write("gkdsl.yaml", "gear_krieg:\n  ruleset: demo\n")
    found = worths(desk, tank("thin", armor=8) + tank("thick", armor=16))
    assert 0 < found["thin"] < found["thick"]
    odds = desk.ok("odds", "german_machinegun_team", "german_rifle_squad", "--json").json
    assert {row["defense_modifier"] for row in odds["rows"]} == {0}
