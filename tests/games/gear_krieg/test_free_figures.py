"""What the book leaves unpriced in infantry is priced, or else warned of."""

import pytest

from gkdsl.model.card import Scale
from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace

from support import record

RIFLES = '10 x "Man"(rifle)'


def tv(desk, header="squad s", **fields):
    return desk.load(record(header, **fields))["squads"]["s"]["tv"]["value"]


def warnings(desk, text):
    desk.write("cards/a.gk", text)
    return desk.ok("check").err


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"stamina": 12}, 40),
        ({"movement": 6}, 40),
        ({"stamina": 12, "movement": 6}, 80),
        ({"stamina": 3, "movement": 2}, 20),
        ({"stamina": 1, "movement": 0}, 20),
        ({"stamina": 12, "movement": 0}, 40),
        ({"movement": 6, "equipment": "bmw_r75"}, 40),
        ({"stamina": "?"}, None),
    ],
)
def test_stamina_and_movement_above_the_usual_are_priced(desk, fields, expected):
    assert tv(desk, troopers=RIFLES, **fields) == expected


@pytest.mark.parametrize("parent", ["german_rifle_squad", "zombie_mob"])
@pytest.mark.parametrize("fields", [{"stamina": 30}, {"movement": 20}])
def test_a_variant_of_a_printed_squad_pays_too(desk, parent, fields):
    header = f"squad s extends {parent}"
    assert tv(desk, header, **fields) > 2 * tv(desk, header)


def test_their_prices_are_house_rules(desk):
    desk.write("gkdsl.yaml", "gear_krieg:\n  squads: {extra_stamina: 0, extra_movement: 0}\n")
    assert tv(desk, troopers=RIFLES, stamina=30, movement=200) == 20


@pytest.mark.parametrize(
    "fields",
    [
        {"troopers": '"Gunner"(light_mg), 39 x "Bearer"'},
        {"troopers": '"Gunner"(light_mg), 39 x "Bearer"', "tv_per_trooper": 0},
        {"troopers": '40 x "Bearer"', "equipment": "mortar_2in"},
    ],
)
def test_unarmed_men_who_shield_a_weapon_are_warned_of(desk, fields):
    assert "who shield the rest" in warnings(desk, record("squad s", **fields))


@pytest.mark.parametrize(
    "fields",
    [
        {"troopers": '"Gunner"(light_mg), 3 x "Bearer"'},
        {"troopers": '3 x "Gunner"(light_mg), 6 x "Bearer"'},
        {"troopers": '5 x "Crewman"', "equipment": "mortar_2in"},
        {"troopers": f'{RIFLES}, 4 x "Stretcher bearer"'},
        {"troopers": '"Gunner"(light_mg), 39 x "Bearer"', "tv_per_trooper": 1},
    ],
)
def test_crews_and_bearers_are_not(desk, fields):
    assert "warning" not in warnings(desk, record("squad s", **fields))


@pytest.mark.parametrize(
    "text",
    [
        "equipment pill { tv: 0\n stamina: 20 }\nhero h { gear: smg, pill }",
        "equipment boots { tv: x1\n movement: 200 }\nhero h { gear: smg, boots }",
        record("squad s", troopers=RIFLES, zombies="yes"),
    ],
)
def test_other_free_figures_are_warned_of(desk, text):
    assert "warning[no-price]" in warnings(desk, text)


def test_the_odds_and_the_cards_give_the_books_limit_on_charges(desk):
    text = 'squad s { troopers: 4 x "Sapper"(smg, satchel_charge) }\n'
    desk.write("cards/a.gk", text + "hero h { gear: dynamite }")
    assert "immobile targets" in desk.ok("odds", "s", "t26").out
    assert "immobile targets" not in desk.ok("odds", "german_rifle_squad", "t26").out
    catalog = open_workspace([]).catalog("gear_krieg")
    for key in (("squad", "s"), ("hero", "h")):
        assert "immobile targets" in repr(catalog.cards(catalog.unit(key, Unit), Scale()))


@pytest.mark.parametrize("change", ["range: 1/20/40/80", "traits: AE2, AI", "ap_damage: x40"])
def test_what_a_guns_estimate_leaves_out_is_warned_of(desk, change):
    text = f"weapon w extends pak_40_gun {{ {change} }}\ngun g extends pak_40 {{ weapon: w }}"
    assert "gun-outside-fit" in warnings(desk, text)
