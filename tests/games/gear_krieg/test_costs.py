"""Worked examples. Each expected figure is worked out from the rules, not taken from a run."""

import csv

import pytest

import gkdsl

from support import ROOT, SILHOUETTE, record, tank


@pytest.fixture(autouse=True)
def silhouette(desk):
    """The `combat` formula has its own tests."""
    return desk.write("gkdsl.yaml", SILHOUETTE)


def vehicle(desk, **fields):
    return desk.load(tank(**fields))["vehicles"]["tank"]


@pytest.mark.parametrize("path", ["", "workshop.gk", "platoon.gk"])
def test_the_examples(silhouette, path):
    folder = ROOT / "tests/examples"
    assert gkdsl.check(folder / path) == []
    data = gkdsl.load(folder / path, config=silhouette)["gear_krieg"]
    kinds = ("vehicles", "guns", "squads", "heroes", "forces")
    units = {id_: unit for kind in kinds for id_, unit in data[kind].items()}
    with (folder / "expected.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if path in ("", row["file"])]
    assert len(rows) >= 7
    for row in rows:
        unit = units[row["id"]]
        found = {**(unit.get("scores") or {}), **unit["tv"], "tv": unit["tv"]["value"]}
        assert found["basis"] == row["basis"]
        for key in ("tv", "computed", "offense", "defense", "misc"):
            assert found.get(key) == (float(row[key]) if row[key] else None), (row["id"], key)


def test_the_vehicle_estimate(desk):
    found = vehicle(desk)
    assert found["scores"] == {"offense": 35.53, "defense": 59.5, "misc": 4.3}
    assert (found["tv"]["value"], found["tv"]["basis"]) == (33, "estimate")


@pytest.mark.parametrize(
    ("fields", "score", "value"),
    [
        # 3 x (64 + 1) x (2/3 x 1.2) / 20, with fire control 0
        ({"weapons": "walker_grenades(ammo: 3)", "fire_control": 0}, "offense", 7.8),
        # 2 x (5 + 9) x 1.2 x 2
        ({"weapons": "2 x light_mg", "fire_control": "+1"}, "offense", 67.2),
        # (100 + 1 + 1) x 2 x 0.8: AD1, HW and PH2
        ({"weapons": "tesla_model_40", "fire_control": 0}, "offense", 163.2),
        # (144 + (60 / 25)^3 + (42 / 6)^2) x 3
        ({"walk": "5/10", "maneuver": "+2"}, "defense", 620.47),
        # 27 + 16 - 10 x 10 is below 0
        ({"flaws": "random_shutdown(5)"}, "misc", 0),
        # (27 + 16 + 8 + 8) / 10
        ({"comms": "0/20km", "sensors": "0/4km"}, "misc", 5.9),
    ],
)
def test_a_part_of_the_estimate(desk, fields, score, value):
    assert vehicle(desk, **fields)["scores"][score] == value


def test_the_printed_scout_car_comes_out_at_7_once_its_gun_is_an_lmg(desk):
    text = record(
        "vehicle scout_car extends scout_car", remove__perks="?", weapons="light_mg(ammo: 300)"
    )
    assert desk.load(text)["vehicles"]["scout_car"]["tv"]["computed"] == 7


def test_pintle_mounts_add_damage_and_rof(desk):
    assert vehicle(desk, perks="2 x pintle_mount(heavy_mg)")["tv"]["value"] == 33 + 2 * (4 + 1)


def test_a_variant_is_tied_to_the_nearest_printed_ancestor(desk):
    text = tank(printed_tv=2) + "vehicle a extends tank { armor: 15 }\n"
    text += "vehicle b extends a { printed_tv: 100 }\nvehicle c extends b { armor: 12 }\n"
    text += "vehicle d extends tank { weapons: none }"
    values = {id_: v["tv"]["value"] for id_, v in desk.load(text)["vehicles"].items()}
    # Armor 15 estimates at 43. Unarmed it is 21, and 2 x 21 / 33 rounds up to 2.
    assert values == {"tank": 2, "a": 2 + 10, "b": 100, "c": 100 - 10, "d": 2}


@pytest.mark.parametrize(
    ("mass", "size"),
    [
        ("80kg", 1),
        ("81kg", 2),
        ("22t", 9),
        ("22.5t", 10),
        ("30t", 10),
        ("30.1t", 11),
        ("47t", 12),
        ("41063.625kg", 12),
        ("41063.624kg", 11),
    ],
)
def test_size_from_mass(desk, mass, size):
    found = vehicle(desk, size=None, mass=mass)
    assert (found["size"], "size" in found["assumed"]) == (size, size > 10)


@pytest.mark.parametrize(
    ("speed", "combat", "top"), [("15kph", 2, 3), ("14.9kph", 1, 2), ("30mph", 4, 8)]
)
def test_mp_from_a_speed(desk, speed, combat, top):
    assert vehicle(desk, ground=speed)["ground"] == {"combat": combat, "top": top}


@pytest.mark.parametrize(
    ("crew", "flaws", "actions"),
    [
        (1, None, 1),
        (3, None, 1),
        (4, None, 2),
        (8, None, 3),
        (8, "inefficient_controls", 2),
        (1, "inefficient_controls", 1),
    ],
)
def test_actions(desk, crew, flaws, actions):
    assert vehicle(desk, crew=crew, flaws=flaws)["actions"] == actions


def test_ranges_and_ap(desk):
    lines = vehicle(desk, weapons="m1_76mm(ammo: 73), howitzer_105mm, smg")["weapons"]
    assert [list(line["range"].values()) for line in lines] == [
        [5, 10, 20, 40, None],
        [6, 12, 24, 48, 96],
        [0, 0, 1, 2, None],
    ]
    assert (lines[0]["ap"]["range"]["extreme"], lines[0]["ap"]["ammo"]) == (32, 15)


@pytest.mark.parametrize(
    ("fields", "tv"),
    [
        # Rounding at each step would give 8, and then 5 x 1.5 = 8.
        ({"troopers": '"A"(rifle)', "quality": "veteran", "engineers": "yes"}, 7),
        ({"troopers": '"A"(medium_mg)', "morale": "+1"}, 3),
        ({"troopers": '2 x "A"(rifle, bmw_r75), "B"(rifle)'}, 2 * 4 + 2),
        ({"troopers": '3 x "A"(rifle)', "equipment": "parachute, binoculars, rocket_pack"}, 30),
        ({"troopers": '"A"(rifle)', "sniper": "yes", "quality": "veteran"}, 32),
        ({"troopers": '3 x "A"', "tv_per_trooper": 10, "quality": "elite"}, 30),
        # As floats, 20 x 1.05 x 4 is a little over 84.
        (
            {
                "troopers": '10 x "A"(rifle)',
                "equipment": "chemical_warfare_suits",
                "quality": "elite",
            },
            84,
        ),
        ({"troopers": '"A"(rifle)', "sniper": "yes", "quality": "elite"}, None),
        ({"troopers": '"A"(rifle), ?'}, None),
        ({"troopers": '"A"(m3_75mm)'}, None),
    ],
)
def test_squads(desk, fields, tv):
    assert desk.load(record("squad s", **fields))["squads"]["s"]["tv"]["value"] == tv


def test_a_squads_derived_figures(desk):
    men = '4 x "A"(rifle), 4 x "B"(mp42), "C"(smg, radio_2)'
    text = record(
        "squad s", troopers=men, quality="veteran", equipment="fritz_armor_heavy, mortar_8cm"
    )
    found = desk.load(text)["squads"]["s"]
    assert [found[k] for k in ("men", "size", "skill", "movement", "encumbrance")] == [
        9,
        4,
        3,
        2,
        1,
    ]
    assert [(t["stamina"], t["encumbrance"]) for t in found["troopers"]] == [(6, 1), (6, 1), (6, 2)]
    assert [(w["massed_rof"], w["crew_served"]) for w in found["weapons"]] == [
        (2, False),
        (3, False),
        (1, False),
        (0, True),
    ]
    assert found["comms"] == {"rating": -2, "km": 2}


@pytest.mark.parametrize(
    ("fields", "codes"),
    [
        ({"nation": "usa", "troopers": '"A"(mp42)'}, ["wrong-nation"]),
        ({"nation": "usa", "troopers": '"A"(bazooka, bar)'}, []),
        ({"nation": "italy", "troopers": '"A"(at_rifle)'}, ["wrong-nation"]),
        ({"nation": "germany", "year": 1939, "troopers": '"A"(at_rifle)'}, []),
        ({"nation": "ussr", "year": 1940, "troopers": '"A"(at_rifle)'}, ["wrong-year"]),
        ({"year": 1942, "troopers": '"A"(panzerfaust)'}, ["wrong-year"]),
        ({"troopers": '"A"(heavy_mg, radio_2)'}, ["barred-weapon"]),
        ({"troopers": '"A"(heavy_mg, radio_4)'}, []),
        ({"troopers": '"A"(rifle)', "equipment": "radio_1"}, ["barred-weapon"]),
        ({"troopers": '"A"(mine_detector)'}, ["incomplete-set", "unarmed"]),
        ({"troopers": '2 x "A"(mine_detector), "B"(rifle)'}, []),
        ({"troopers": '10 x "Rifleman"'}, ["unarmed"]),
        ({"troopers": '3 x "Crew"', "equipment": "light_mg"}, []),
        ({"troopers": '"A"(at_rifle)', "sniper": "yes", "quality": "elite"}, ["sniper-quality"]),
    ],
)
def test_what_is_illegal_but_playable_warns(desk, fields, codes):
    assert desk.codes(record("squad s", **fields)) == codes
    assert desk.run("check").status == 0


def test_a_gun_unlike_the_printed_ones_warns(desk):
    assert desk.codes(record("gun g", weapon="kwk_20mm", size=3)) == ["gun-outside-fit"]
