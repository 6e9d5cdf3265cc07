"""Mistakes that change a price, and the designs that only look like them."""

import pytest

from support import record, tank

BINNED = tank(weapons="light_mg(arc: T), light_mg(arc: F)", ammo_bins="light_mg(900)")
SQUAD = record("squad p", troopers='2 x "Leader"(smg, grenade, binoculars), "Man"(rifle)')


def warnings(desk, text):
    """Each one's code, and the source from its place on."""
    found, lines = desk.problems(text), text.splitlines()
    assert all(problem["severity"] == "warning" and problem["hint"] for problem in found), found
    return [(p["code"], lines[p["line"] - 1][p["column"] - 1 :]) for p in found]


@pytest.mark.parametrize(
    ("weapon", "warns"),
    [
        ("m3_75mm", True),
        ("pak_38_gun", True),
        ("mortar_8cm", True),
        ("dynamite", True),
        ("heavy_mg", False),
        ("at_rifle", False),
        ("?", False),
    ],
)
def test_a_pintle_takes_a_personal_weapon(desk, weapon, warns):
    mount = f"pintle_mount({weapon})"
    assert warnings(desk, tank(perks=mount, nation=None)) == [("pintle-weapon", mount)] * warns


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"weapons": "light_mg(ammo: 50)"}, "light_mg(ammo: 50)"),
        ({"weapons": "light_mg(ammo: 5)", "add__ammo_bins": "?"}, "light_mg(ammo: 5)"),
        ({"weapons": "none", "perks": "pintle_mount(lmg, ammo: 5)"}, "pintle_mount(lmg, ammo: 5)"),
        ({"weapons": "light_mg(ammo: 50)", "ammo_bins": "light_mg(900)"}, None),
        ({"weapons": "light_mg(ammo: 50)", "change__ammo_bins": "light_mg(10)"}, None),
        ({"weapons": "light_mg(ammo: 50)", "ammo_bins": "none"}, None),
        ({"add__weapons": "light_mg(arc: Rr, ammo: 50)"}, None),
    ],
)
def test_an_inherited_bin_and_a_variants_own_rounds(desk, fields, place):
    text = BINNED + record("vehicle a extends tank", **fields) + "vehicle b extends a"
    assert warnings(desk, text) == ([("inherited-ammo", place)] if place else [])


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"add__weapons": "m3_75mm(arc: F)"}, "m3_75mm(arc: F)"),
        ({"ammo_bins": "none"}, "none"),
        ({"remove__ammo_bins": "light_mg"}, "light_mg"),
        ({"add__weapons": "m3_75mm(ammo: 0), m3_75mm(ammo: ?), ?"}, None),
        ({"add__weapons": "club"}, None),
        ({"add__weapons": "m3_75mm", "add__ammo_bins": "?"}, None),
    ],
)
def test_a_gun_with_no_rounds(desk, fields, place):
    text = BINNED + record("vehicle a extends tank", nation="none", **fields)
    text += "vehicle b extends a\nweapon club extends m3_75mm { range: none\n traits: melee }"
    assert warnings(desk, text) == ([("no-ammo", place)] if place else [])


@pytest.mark.parametrize(
    ("name", "first", "second", "warns"),
    [
        ("perks", "amphibious", "amphibious", True),
        ("perks", "stealth(1)", "stealth(2)", True),
        ("perks", "reinforced_armor(1, front)", "reinforced_armor(2, F)", True),
        ("flaws", "overheating", "overheating", True),
        ("perks", "reinforced_armor(1, front)", "reinforced_armor(1, rear)", False),
        ("perks", "reinforced_armor(1, ?)", "reinforced_armor(1, ?)", False),
        ("perks", "pintle_mount(light_mg)", "pintle_mount(light_mg)", False),
        ("perks", "2 x tool_arm", "?", False),
        ("flaws", "weak_point(1, turret)", "weak_point(1, movement)", False),
    ],
)
def test_a_perk_or_a_flaw_given_twice(desk, name, first, second, warns):
    expected = [("given-twice", second)] * warns
    assert warnings(desk, tank(**{name: f"{first}, {second}"})) == expected
    text = tank(**{name: first}) + record("vehicle a extends tank", **{f"add__{name}": second})
    assert warnings(desk, text + "vehicle b extends a") == expected


@pytest.mark.parametrize(
    ("change", "lost"),
    [
        ('"Leader"(smg) to (pistol)', "`grenade` and `binoculars`"),
        ('1 x "Leader"(smg) to (pistol, grenade)', "`binoculars`"),
        ('"Leader"(pistol, grenade)', "`binoculars`"),
        ('"Leader"(smg) to (pistol, rifle, binoculars)', "`grenade`"),
        ('"Leader"(smg) to (pistol, grenade, binoculars)', None),
        ('"Leader"(smg, grenade, binoculars) to (pistol)', None),
        ('"Leader"(pistol, grenade, binoculars)', None),
        ('3 x "Leader"', None),
        ('"Man"(smg)', None),
    ],
)
def test_a_change_that_drops_gear(desk, change, lost):
    found = desk.problems(SQUAD + record("squad v extends p", change__troopers=change))
    assert [(p["code"], p["severity"], p["line"], p["message"]) for p in found] == (
        [("change-drops", "warning", 5, f"This change also drops {lost}.")] if lost else []
    )


def test_a_change_that_drops_a_trait_still_applies(desk):
    text = tank(weapons="light_mg(ammo: 9, coax)")
    text += record("vehicle a extends tank", change__weapons="light_mg(heat)")
    assert warnings(desk, text) == [("change-drops", "light_mg(heat)")]
    traits = desk.load(text)["vehicles"]["a"]["weapons"][0]["traits"]
    assert [trait["id"] for trait in traits] == ["rof", "ai", "heat"]
