"""The default price of a vehicle follows how it fights, and no figure is free."""

import random
from copy import deepcopy
from fractions import Fraction
from functools import partial
from math import ceil, floor, prod, sqrt
from statistics import median

import pytest

from benchmarks import designs, pricing

from support import record, seeds, tank


@pytest.fixture(scope="module")
def shop():
    with pricing.workshop() as found:
        yield found


def tvs(desk, *sources):
    units = desk.load("\n".join(sources))["vehicles"]
    return {id_: unit["tv"]["value"] for id_, unit in units.items()}


def variant(id_, parent, **fields):
    return record(f"vehicle {id_} extends {parent}", **fields)


@pytest.mark.slow
@pytest.mark.parametrize("is_extreme", [False, True])
def test_designs_that_the_fit_never_saw_cost_about_their_worth(shop, is_extreme):
    gaps = [one.gap for one in pricing.sample(shop, 300, seed=77, is_extreme=is_extreme)]
    assert len(gaps) > 280
    assert median(gaps) <= 1.1
    assert sum(gap > 1.5 for gap in gaps) <= len(gaps) / 40


def test_every_armed_house_design_costs_about_its_worth(shop):
    found = pricing.house_designs(shop)
    assert len(found) > 70
    assert [one.unit.id for one in found if one.gap > 1.5] == []


@pytest.mark.parametrize("id_", pricing.PRINTED)
def test_the_best_preserved_cards_cost_about_what_is_printed(shop, id_):
    """The scout car is 2 TV under. docs/measurements.md says why."""
    found = shop.one(id_)
    assert found.tv == pytest.approx(found.unit.cost.printed, rel=0.15, abs=2)


@pytest.mark.parametrize("rounds", [3, pytest.param(20, marks=pytest.mark.slow)])
def test_a_short_search_finds_no_great_bargain(shop, rounds):
    ratio, design = pricing.search(shop, seed=77, rounds=rounds, width=8)[0]
    assert 1 < ratio <= 1.5, pricing.source([design])


def _better(design, dice):
    """The same, with one figure improved."""
    vehicle, weapons = deepcopy(design)
    line = dice.choice(vehicle["weapons"])
    own, speed = weapons.get(line["id"], {}), vehicle.get("ground") or vehicle["walk"]
    steps = [(vehicle, "maneuver"), (vehicle, "fire_control"), (vehicle, "crew")]
    steps += [(vehicle["armor"], "light"), (line, "ammo"), (line, "count"), (speed, "combat")]
    steps += [(own, "damage"), (own["range"], "short")] if own else []
    steps += [(own, "accuracy")] if own.get("accuracy", 3) < 3 else []
    match dice.randrange(8):
        case 0:
            line["arc"] = "T"
        case 1:
            vehicle["weapons"].append({"id": "pak_40_gun", "arc": "F", "ammo": 4})
        case 2:
            vehicle["flaws"] = vehicle["flaws"][1:]
        case 3 if own:
            own["traits"] = [t for t in own["traits"] if t["id"] not in ("slow", "ph", "mr", "ad")]
        case _:
            fields, name = dice.choice(steps)
            fields[name] += 1
            speed["top"] = max(speed["top"], 2 * speed["combat"] - 1)
    return vehicle, weapons


@pytest.mark.parametrize("seed", seeds(1, 3))
def test_a_strictly_better_vehicle_never_costs_less(desk, seed):
    dice = random.Random(seed)
    plain = [designs.design(dice, is_extreme=number % 2) for number in range(100)]
    better = [_better(design, dice) for design in plain]
    prices = tvs(desk, pricing.source([*plain, *better]))
    pairs = [(prices[f"design_{n}"], prices[f"design_{n + 100}"]) for n in range(100)]
    assert [(plain[n], better[n]) for n, (old, new) in enumerate(pairs) if new < old] == []
    assert sum(new > old for old, new in pairs) > 30


def test_equal_protection_costs_the_same(desk):
    found = tvs(
        desk,
        tank("thick", armor=16),
        tank("all_round", perks="reinforced_armor(4, T)"),
        tank("twice", perks="reinforced_armor(1, T), reinforced_armor(3, T)"),
        tank("front", perks="reinforced_armor(4, front)"),
        tank("plain"),
    )
    assert found["thick"] == found["all_round"] == found["twice"]
    assert found["plain"] < found["front"] < found["thick"]


def test_flaws_cannot_cancel_the_fighting_price(desk):
    found = tvs(
        desk,
        tank("plain", deployment="5km"),
        tank("flawed", deployment="5km", flaws="large_sensor_profile(102), overheating"),
    )
    assert found["plain"] - 1 <= found["flawed"] <= found["plain"]


def test_a_brick_of_reinforced_armor_costs_about_its_worth(desk):
    brick = tank(
        armor=1,
        maneuver=-10,
        perks="reinforced_armor(99, T)",
        flaws="large_sensor_profile(102)",
        weapons="pak_43_gun(arc: T, ammo: 20, melee, slow(1), PH1)",
    )
    desk.write("cards/a.gk", brick)
    (unit,) = desk.ok("balance", "--json").json["units"]
    assert 1 / 1.5 < unit["worth"] / unit["tv"] < 1.5


@pytest.mark.parametrize("trait", ["melee", "thrown"])
def test_a_trait_with_no_drawback_earns_nothing_and_is_warned_of(desk, trait):
    sources = [
        tank("plain", weapons="pak_43_gun(arc: T, ammo: 6)"),
        tank("tagged", weapons=f"pak_43_gun(arc: T, ammo: 6, {trait})"),
    ]
    found = tvs(desk, *sources)
    assert found["tagged"] == found["plain"]
    assert desk.codes("\n".join(sources)) == ["no-drawback"]


def test_rounds_that_no_fight_could_use_are_free(desk):
    def gun(rounds):
        return tank(f"with_{rounds}", weapons=f"pak_40_gun(arc: T, ammo: {rounds})")

    found = tvs(desk, *map(gun, (1, 20, 9000)))
    assert found["with_1"] < found["with_20"] == found["with_9000"]


def test_a_variant_gains_little_from_a_cheap_printed_parent(desk):
    figures = {"size": 9, "crew": 3, "armor": 10, "ground": "3/6", "deployment": "250km"}
    figures["weapons"] = "pak_40_gun(arc: T, ammo: 20)"
    bare = {"perks": "none", "flaws": "none", "ammo_bins": "none"}
    found = tvs(
        desk,
        tank("honest", **figures),
        variant("adopted", "bt_7_completed", **figures, **bare),
        variant("renamed", "bt_7_completed", year=1941),
    )
    assert found["adopted"] >= 0.85 * found["honest"]
    assert found["renamed"] == 18


_BY_CALCULATOR = {
    "sum": sum,
    "product": prod,
    "maximum": max,
    "quotient": lambda values: values[0] / values[1],
    "round_up": lambda values: ceil(values[0]),
    "square_root": lambda values: Fraction(floor(100 * sqrt(values[0]) + 1e-9), 100),
}


def _worked_again(term):
    if not term["terms"]:
        return Fraction(term["exact"])
    return _BY_CALCULATOR[term["operation"]]([*map(_worked_again, term["terms"])])


@pytest.mark.parametrize("id_", ["m3a1_stuart", "sdkfz_251", "drover"])
def test_the_ledger_can_be_followed_with_a_calculator(desk, id_):
    found = desk.ok("explain", id_, "--json").json
    assert _worked_again(found["ledger"]) == found["tv"]["value"]


def test_rounds_that_cost_nothing_leave_a_printed_price_alone(desk):
    fewer = variant("fewer", "bt_7_completed", change__weapons="bt_7_completed_gun(ammo: 100)")
    assert tvs(desk, fewer)["fewer"] == 18


def test_a_top_speed_is_movement(desk):
    found = tvs(desk, tank("fixed", ground="0/0"), tank("sprinter", ground="0/20"))
    assert found["sprinter"] > found["fixed"]


def test_a_fortress_that_can_hardly_hit_is_not_free(desk):
    hopeless = record("weapon hopeless extends light_mg", accuracy=-6)
    fortress = tank(size=16, armor=45, fire_control=-6, weapons="hopeless(arc: T, ammo: 900)")
    assert tvs(desk, hopeless, fortress)["tank"] > 2


def test_a_variant_of_a_trait_or_perk_is_priced_and_fights_as_its_original(desk):
    cases = {
        "linked": ("trait", "weapons", "4 x m3_75mm(arc: T, ammo: 40, {})"),
        "rof": ("trait", "weapons", "m3_75mm(arc: T, ammo: 900, {}(2))"),
        "slow": ("trait", "weapons", "m3_75mm(arc: T, ammo: 40, {}(3))"),
        "reinforced_armor": ("perk", "perks", "{}(4, T)"),
        "pintle_mount": ("perk", "perks", "{}(heavy_mg, arc: F, ammo: 600)"),
        "emplacement": ("perk", "perks", "{}"),
        "decreased_maneuver": ("flaw", "flaws", "{}(2)"),
        "inefficient_controls": ("flaw", "flaws", "{}"),
    }
    accurate = partial(tank, fire_control="0")  # so that a second action is worth taking
    source = accurate("plain")
    for id_, (kind, field, line) in cases.items():
        source += record(f"{kind} my_{id_} extends {id_}") + record(
            f"{kind} our_{id_} extends my_{id_}"
        )
        source += "".join(
            accurate(name, **{field: line.format(name)}) for name in (id_, f"our_{id_}")
        )
    assert desk.codes(source) == []
    units = {unit["id"]: unit for unit in desk.run("balance", "--json").json["units"]}
    for id_ in cases:
        for key in ("tv", "worth"):
            assert units[f"our_{id_}"][key] == units[id_][key] != units["plain"][key], id_


def test_a_variant_of_an_ability_does_what_its_original_does(desk):
    desk.write(
        "cards/a.gk",
        record("ability mine extends crack_shot")
        + "".join(
            record(f'hero {id_} "Hero"', quality="veteran", gear="rifle", abilities=ability)
            for id_, ability in (("ours", "mine"), ("theirs", "crack_shot"), ("plain", None))
        ),
    )
    ours, theirs, plain = (
        desk.run("odds", id_, "german_rifle_squad", "--json").json["rows"]
        for id_ in ("ours", "theirs", "plain")
    )
    assert ours == theirs != plain


def test_an_emplacement_saves_little_on_shots_that_could_not_hit_on_the_move(desk):
    poor = record("weapon poor extends m3_75mm", accuracy=-3)
    fields = {"fire_control": -5, "armor": 40, "size": 16, "weapons": "poor(arc: T, ammo: 40)"}
    desk.write("cards/a.gk", poor + tank("dug_in", perks="emplacement", **fields))
    (unit,) = desk.run("balance", "--json").json["units"]
    assert unit["worth"] <= 1.3 * unit["tv"]


@pytest.mark.parametrize(
    "settings", ["vehicle_formula: silhouette", "vehicle_estimate: {offense_weight: 1}"]
)
def test_a_project_that_asks_for_the_old_sum_keeps_its_prices(desk, settings):
    assert tvs(desk, tank())["tank"] != 33
    desk.write("gkdsl.yaml", f"gear_krieg:\n  {settings}\n")
    assert tvs(desk, tank())["tank"] == 33


def test_house_rules_for_the_other_formula_are_not_ignored_in_silence(desk):
    desk.write("gkdsl.yaml", "gear_krieg: {vehicle_formula: combat, handling: {plus_1: 2}}")
    assert desk.codes(tank()) == ["unused-rule"]


def test_a_coaxial_burst_that_helps_the_main_gun_is_paid_for(desk):
    spotter = record("weapon spotter extends light_mg", accuracy=3, damage=1, traits="rof(8)")
    wild = record("weapon wild extends m3_75mm", accuracy=-3, damage=25)
    tanks = (
        tank(
            id_, fire_control=-4, weapons=f"wild(arc: T, ammo: 40), spotter(arc: T, ammo: 5000{x})"
        )
        for id_, x in (("apart", ""), ("coaxial", ", coax"))
    )
    desk.write("cards/a.gk", spotter + wild + "".join(tanks))
    units = {unit["id"]: unit for unit in desk.run("balance", "--json").json["units"]}
    assert units["coaxial"]["tv"] > units["apart"]["tv"]
    assert units["coaxial"]["worth"] <= 1.3 * units["coaxial"]["tv"]


def test_burning_adds_no_worth_to_a_hit_that_always_destroys(desk):
    guns = [
        record(f"weapon {id_} extends m3_75mm", damage=900, traits=traits)
        for id_, traits in (("cold", "heat"), ("burning", "sb"))
    ]
    tanks = [tank(id_, weapons=f"{id_}(arc: T, ammo: 40)") for id_ in ("cold", "burning")]
    desk.write("cards/a.gk", "".join(guns + tanks))
    units = {unit["id"]: unit for unit in desk.run("balance", "--json").json["units"]}
    assert units["burning"]["worth"] == pytest.approx(units["cold"]["worth"], rel=0.03)


def test_another_linked_gun_never_holds_the_others_back(desk):
    guns = "4 x m3_75mm(arc: T, ammo: 80, linked)"
    extras = ("ammo: 1", "ammo: 40, slow(20)", "ammo: 40, ph(5)")
    tanks = (
        tank(f"five_{number}", weapons=f"{guns}, m1_76mm(arc: T, {extra}, linked)")
        for number, extra in enumerate(extras)
    )
    desk.write("cards/a.gk", tank("four", weapons=guns) + "".join(tanks))
    units = {unit["id"]: unit for unit in desk.run("balance", "--json").json["units"]}
    assert len(units) == 4
    for key in ("tv", "worth"):
        assert min(unit[key] for unit in units.values()) == units["four"][key]


def test_a_coaxial_gun_with_more_rof_never_costs_less(desk):
    gun = record("weapon gun", range=6, accuracy=0, damage=15, traits="slow(3)")
    coax = record("weapon coax_gun", range=4, accuracy=1, damage=8, traits="coax, ai")
    lines = "gun(arc: T, ammo: 40), coax_gun(arc: T, ammo: 40, rof({}))"
    tanks = (tank(f"rof_{n}", armor=20, actions=3, weapons=lines.format(n)) for n in (2, 3, 4))
    found = tvs(desk, gun, coax, *tanks)
    assert found["rof_2"] <= found["rof_3"] <= found["rof_4"]


def test_a_light_blast_weapon_is_no_bargain(desk):
    source = ""
    for n, (count, accuracy, damage) in enumerate([(1, -2, 1), (12, -6, 2), (12, -2, 1)]):
        figures = {"range": 20, "accuracy": accuracy, "damage": damage}
        source += record(f"weapon pop_{n}", **figures, traits="ai, ae(0), linked")
        source += tank(
            f"tank_{n}", size=12, armor=30, weapons=f"{count} x pop_{n}(arc: T, ammo: 900)"
        )
    desk.write("cards/a.gk", source)
    units = desk.run("balance", "--json").json["units"]
    assert len(units) == 3
    assert all(unit["worth"] <= 1.5 * unit["tv"] for unit in units), units
