"""What a printed TV does to the variants of its card, and to the forces around its force."""

import random
from fractions import Fraction
from math import ceil

import pytest

from support import SILHOUETTE, TANK_TV, record, tank

ARMS = "kwk_50mm_l60(arc: T, ammo: 80), light_mg(arc: F, ammo: 500)"
MEN = record("squad men", troopers='10 x "A"(rifle)')


def cost(unit):
    return unit["tv"]["value"], unit["tv"]["basis"]


def test_a_stripped_variant_keeps_its_share_of_a_low_printed_tv(desk):
    desk.write("gkdsl.yaml", SILHOUETTE)
    # Unarmed, the tank's 33 is 21. The difference alone would give 10 - 12.
    text = tank(printed_tv=10) + "vehicle bare extends tank { weapons: none }"
    assert cost(desk.load(text)["vehicles"]["bare"]) == (ceil(10 * 21 / 33), "estimate")
    assert "the share that it keeps" in desk.ok("explain", "bare").out


@pytest.mark.parametrize(
    ("settings", "parent", "least"), [("", TANK_TV, Fraction(85, 100)), (SILHOUETTE, 33, 0)]
)
def test_a_variant_costs_the_greater_of_its_difference_and_its_share(desk, settings, parent, least):
    desk.write("gkdsl.yaml", settings)
    dice, text = random.Random(1), ""
    cases = [(dice.randint(1, 90), dice.randint(1, 20)) for _ in range(40)]
    for n, (printed, armor) in enumerate(cases):
        text += tank(f"p{n}", printed_tv=printed) + tank(f"free{n}", armor=armor)
        text += f"vehicle v{n} extends p{n} {{ armor: {armor} }}\n"
    found = desk.load(text)["vehicles"]
    for n, (printed, armor) in enumerate(cases):
        own = found[f"free{n}"]["tv"]["value"]
        share = ceil(Fraction(printed * own, parent)) if own < parent else 1
        expected = max(printed + own - parent, share, ceil(least * own))
        assert found[f"v{n}"]["tv"]["value"] == (printed if armor == 12 else expected)


@pytest.mark.parametrize(
    ("fields", "kept"),
    [
        ({"nation": "ussr", "year": 1944, "role": '"Prize"', "size": 10}, True),
        ({"crew": 5, "ground": "4/8"}, True),
        (
            {"weapons": 'light_mg(arc: F, ammo: 500, name: "Bow"), kwk_50mm_l60(arc: T, ammo: 80)'},
            True,
        ),
        ({"change__weapons": "light_mg(arc: Rr)"}, False),
        ({"ground": "3/7"}, False),
        ({"armor": 13}, False),
        ({"crew": 2}, False),
        ({"deployment": "?"}, False),
        ({"change__weapons": "light_mg(ammo: 501)"}, False),
        ({"add__weapons": "?"}, False),
        ({"add__perks": "amphibious"}, False),
        ({"add__perks": "pintle_mount(light_mg)"}, False),
        ({"printed_tv": "?"}, False),
    ],
)
def test_a_variant_of_a_card_with_lost_figures(desk, fields, kept):
    text = tank(printed_tv=59, maneuver="?", weapons=ARMS)
    text += record("vehicle a extends tank", **fields) + "vehicle b extends a { year: 1945 }"
    found = desk.load(text)["vehicles"]
    assert cost(found["a"]) == ((59, "printed") if kept else (None, "unknown"))
    assert (found["a"]["tv"]["printed"], found["a"]["scores"]) == (None, None)
    if "printed_tv" not in fields:
        assert cost(found["b"]) == cost(found["a"])


@pytest.mark.parametrize(
    ("fields", "kept"),
    [
        ({"crew": 5, "ground": "3/7"}, True),
        ({"change__weapons": "light_mg(arc: Rr)"}, True),
        ({"actions": 3}, True),
        ({"ground": "4/8"}, False),
        ({"crew": 2}, False),
    ],
)
def test_the_formula_in_force_says_which_changes_are_priced(desk, fields, kept):
    desk.write("gkdsl.yaml", SILHOUETTE)
    text = tank(printed_tv=59, maneuver="?", weapons=ARMS)
    found = desk.load(text + record("vehicle a extends tank", **fields))["vehicles"]
    assert cost(found["a"]) == ((59, "printed") if kept else (None, "unknown"))


def test_a_change_that_is_undone_is_no_change(desk):
    text = tank(printed_tv=59, maneuver="?") + "vehicle a extends tank { armor: 15 }\n"
    found = desk.load(text + "vehicle b extends a { armor: 12 }")["vehicles"]
    assert cost(found["b"]) == (59, "printed")


@pytest.mark.parametrize(
    ("kind", "fields", "free", "priced"),
    [
        ("gun", {"weapon": "pak_38_gun", "size": 7}, "size: 6", "weapon: pak_40_gun"),
        (
            "squad",
            {"troopers": '"A"(smg), 2 x "B"(rifle)'},
            'troopers: "C"(rifle), "D"(smg), "E"(rifle)\n quality: qualified',
            "add equipment: binoculars",
        ),
        ("hero", {"abilities": "crack_shot", "gear": "smg"}, "year: 1944", "gear: pistol"),
        ("force", {"units": "pak_38"}, "budget: 900", "add units: pak_38"),
    ],
)
def test_other_kinds_keep_a_printed_tv_too(desk, kind, fields, free, priced):
    text = record(f"{kind} p", printed_tv=500, **fields)
    text += f"{kind} a extends p {{ {free} }}\n{kind} b extends a {{ {priced} }}\n"
    found = desk.load(text + "force f { units: a(quality: veteran) }")
    units = found["heroes" if kind == "hero" else f"{kind}s"]
    assert cost(units["a"]) == (500, "printed")
    assert units["b"]["tv"]["value"] < 100
    if kind != "hero":
        assert cost(found["forces"]["f"]) == (1125, "printed")


def test_prefer_computed_keeps_a_printed_tv_only_where_the_card_does(desk):
    desk.write("gkdsl.yaml", "gear_krieg:\n  prefer_computed: yes\n")
    text = tank(printed_tv=59) + tank("lost", printed_tv=59, armor="?")
    desk.build(text + "vehicle a extends tank\nvehicle b extends lost", "--format", "json")
    found = desk.built_json()["vehicles"]
    assert [cost(found[id_]) for id_ in "ab"] == [(TANK_TV, "estimate"), (59, "printed")]


def test_a_variant_with_its_own_printed_tv_is_still_audited_as_an_estimate(desk):
    desk.write("cards/a.gk", tank(printed_tv=30) + "vehicle a extends tank { printed_tv: 31 }")
    assert desk.ok("audit", "--json").json["summary"]["estimates"] == 2


@pytest.mark.parametrize(
    ("inner", "outer", "tv"),
    [
        ({}, {"quality": "qualified"}, 100),
        ({}, {"quality": "veteran"}, 225),
        ({}, {"units": "2 x inner(quality: veteran)"}, 450),
        ({"quality": "veteran"}, {"quality": "elite"}, 100),
        ({"quality": "veteran"}, {"units": "inner(quality: elite)"}, 178),
        ({"units": "men(quality: rookie)"}, {"quality": "elite"}, 100),
        ({"units": "?"}, {"quality": "elite"}, 400),
        # The men are 20 of its 30, and the battery keeps its own Quality.
        ({"support": "qf_25pdr"}, {"quality": "elite"}, 300),
        ({"units": "mixed"}, {"quality": "elite"}, 300),
        ({"units": "men, ?", "support": "qf_25pdr"}, {"quality": "elite"}, None),
        ({"quality": "?"}, {"units": "inner(quality: elite)"}, None),
        ({}, {"units": "inner(quality: ?)"}, None),
    ],
)
def test_a_printed_force_inside_another(desk, inner, outer, tv):
    text = MEN + record("force mixed", units="men", support="qf_25pdr")
    text += record("force inner", **({"printed_tv": 100, "units": "men"} | inner))
    text += record("force outer", **({"units": "inner"} | outer))
    assert cost(desk.load(text)["forces"]["outer"]) == (tv, "printed" if tv else "unknown")


@pytest.mark.parametrize(
    ("kind", "plural", "parent"),
    [
        ("battery", "batteries", "qf_25pdr"),
        ("aircraft", "aircraft", "light_bomber"),
        ("minefield", "minefields", "anti_armor_mines"),
        ("obstacle", "obstacles", "ditch"),
    ],
)
def test_support_keeps_a_printed_tv_until_its_price_changes(desk, kind, plural, parent):
    text = f"{kind} p extends {parent} {{ printed_tv: 500 }}\n"
    text += f"{kind} a extends p {{ year: 1944 }}\n{kind} b extends a {{ tv: 3 }}"
    found = desk.load(text)[plural]
    assert [cost(found[id_]) for id_ in "ab"] == [(500, "printed"), (3, "rules")]
