"""Game figures from real ones. The real figures here are model-supplied and unchecked."""

import pytest

from benchmarks import real_figures

from support import record, tank

T34 = {"armor": "45mm", "armor_slope": 60, "ground": None, "road_speed": "53kph"}
GUN = record("weapon w", caliber="75mm", muzzle_velocity="792m/s")


def figures(vehicle):
    return vehicle["armor"]["light"], vehicle["ground"]["combat"], vehicle["ground"]["top"]


def shot(weapon):
    return weapon["damage"], weapon["range"] and weapon["range"]["short"]


@pytest.mark.parametrize(
    ("given", "expected", "assumed"),
    [
        ({}, (14, 3, 6), ["armor", "ground"]),
        ({"armor": "1.77in", "road_speed": "33mph"}, (14, 3, 6), ["armor", "ground"]),
        (
            {"armor": "11cm", "armor_slope": 30, "road_speed": "30kph"},
            (19, 2, 4),
            ["armor", "ground"],
        ),
        (
            {"armor": "20mm", "armor_slope": 18, "road_speed": "86kph"},
            (8, 5, 10),
            ["armor", "ground"],
        ),
        ({"armor_slope": None, "road_speed": "1kph"}, (12, 1, 1), ["armor", "ground"]),
        ({"ground": "?"}, (14, 3, 6), ["armor", "ground"]),
        ({"armor": 9, "ground": "42kph"}, (9, 4, 7), []),
        ({"armor": 9, "armor_slope": "?", "ground": "2/3", "road_speed": "?"}, (9, 2, 3), []),
    ],
)
def test_a_vehicle_is_priced_as_if_it_stated_what_follows(desk, given, expected, assumed):
    real = desk.load(tank(**T34 | given))["vehicles"]["tank"]
    stated = desk.load(tank(armor=expected[0], ground="{}/{}".format(*expected[1:])))
    assert (figures(real), real["assumed"]) == (expected, ["actions", *assumed])
    assert real["tv"]["value"] == stated["vehicles"]["tank"]["tv"]["value"] > 0


def test_it_fights_and_is_changed_as_if_it_stated_them(desk):
    def answers(text):
        desk.write("cards/a.gk", text)
        asked = ("odds", "tank", "tank"), ("explain", "tank", "--steps")
        odds, steps = (desk.ok(*command).out for command in asked)
        return odds, [line for line in steps.splitlines() if "→" in line]

    armed = {"weapons": "w(arc: T, ammo: 50)"}
    stated = record("weapon w", damage="x11", range=5) + tank(armor=14, ground="3/6", **armed)
    assert answers(GUN + tank(**T34, **armed)) == answers(stated)


@pytest.mark.parametrize("name", ["armor_slope", "road_speed"])
def test_an_unknown_real_figure_leaves_the_price_unknown(desk, name):
    assert desk.load(tank(**T34 | {name: "?"}))["vehicles"]["tank"]["tv"]["value"] is None


def test_what_a_variant_gives_wins(desk):
    text = tank(**T34) + record("vehicle a extends tank", armor=9, ground="1/2")
    text += record("vehicle b extends a", armor="90mm", road_speed="35kph")
    text += GUN + record("weapon x extends w", damage="x3")
    text += record("weapon y extends x", muzzle_velocity="1230m/s")
    text += record("weapon z extends pak_36_gun", caliber="3in", muzzle_velocity="2600ft/s")
    data = desk.load(text)
    assert [figures(data["vehicles"][id_]) for id_ in "ab"] == [(9, 1, 2), (20, 2, 4)]
    assert [shot(data["weapons"][id_]) for id_ in "wxyz"] == [(11, 5), (3, 5), (13, 5), (11, 5)]
    assert (data["weapons"]["x"]["assumed"], data["weapons"]["z"]["ap_damage"]) == (["range"], None)


@pytest.mark.parametrize(
    ("caliber", "velocity", "more", "expected", "reason"),
    [
        ("75mm", "385m/s", {}, (7, 3), None),
        ("122mm", "780m/s", {}, (14, 6), None),
        ("152mm", "436m/s", {"damage": "x15", "range": 8}, (15, 8), None),
        ("?", "800m/s", {}, (None, None), None),
        ("7.92mm", "755m/s", {}, (None, None), "machine gun"),
        ("105mm", "472m/s", {"range": 6}, (None, 6), "howitzer"),
        ("75mm", "800m/s", {"traits": "IF"}, (None, None), "indirectly"),
        ("81mm", "174m/s", {}, (None, None), "mortar"),
        ("81mm", "301m/s", {}, (None, None), "mortar"),
        ("380mm", "820m/s", {}, (None, None), "far larger"),
        ("75mm", None, {}, (None, 5), "no `muzzle_velocity`"),
        (None, "800m/s", {}, (None, None), "no `caliber`"),
    ],
)
def test_a_gun_outside_the_fit_is_treated_apart_or_asked_about(
    desk, caliber, velocity, more, expected, reason
):
    text = record("weapon w", caliber=caliber, muzzle_velocity=velocity, **more)
    text += tank(weapons="w(arc: T, ammo: 50)")
    data = desk.load(text)
    assert shot(data["weapons"]["w"]) == expected
    assert (data["vehicles"]["tank"]["tv"]["value"] is None) == (None in expected)
    assert [reason in one["message"] for one in desk.problems(text)] == [True] * bool(reason)


def test_the_fit_and_the_coefficients_in_force_come_within_1_of_the_published_guns(desk, library):
    for rows in real_figures.gun_rows().values():
        assert sum(abs(off) <= 1 for off in real_figures.left_out_errors(rows)) >= 16
    text = "".join(
        record(f"weapon w_{id_}", caliber=f"{mm}mm", muzzle_velocity=f"{speed}m/s")
        for id_, (mm, speed) in real_figures.GUNS.items()
    )
    ours = desk.load(text)["weapons"]
    for place in (0, 1):
        pairs = (
            (ours[f"w_{id_}"], library["gear_krieg"]["guns"][id_]) for id_ in real_figures.GUNS
        )
        assert sum(abs(shot(a)[place] - shot(b)[place]) <= 1 for a, b in pairs) >= 16


def test_show_gives_the_working_by_the_house_rules(desk):
    desk.write("gkdsl.yaml", "gear_krieg:\n  real_figures: {armor_factor: 2}\n")
    desk.write("cards/a.gk", tank(**T34) + GUN)
    assert "16/32/48*, from 2 × √(45 mm ÷ cos(60°)^0.5) = 16" in desk.ok("show", "tank").out
    assert "x11*, from 0.0293 × (75 mm)^0.548 × (792 m/s)^0.529" in desk.ok("show", "w").out


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        (
            record("weapon w", caliber="114mm", muzzle_velocity="1010ft/s"),
            "105mm Howitzer (`howitzer_105mm`): range 6; accuracy -1; damage x12",
        ),
        (
            record('weapon w "Mortar"', caliber="81mm", muzzle_velocity="400m/s"),
            "is a howitzer or a",
        ),
        (record("weapon w", caliber="75mm", muzzle_velocity="2600m/s"), "write `2600ft/s`"),
        (record("gun g", caliber="37mm"), "goes in a weapon"),
        (tank(armor=45), "write `45mm`"),
        (tank(armor="45mm/60"), "`armor_slope`"),
    ],
)
def test_a_message_says_what_to_write(desk, source, hint):
    desk.write("cards/a.gk", source)
    result = desk.run("check")
    assert hint in " ".join((result.out + result.err).split())


def test_a_measure_is_shown_in_the_unit_that_it_was_written_in(desk):
    desk.write("cards/a.gk", tank(ground=None, road_speed="19mph") + "vehicle v extends tank")
    assert desk.ok("show", "v", "--json").json["fields"]["road_speed"]["text"] == "19mph"
