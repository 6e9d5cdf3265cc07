"""One rule at a time, and the book's worked cases."""

from fractions import Fraction

import pytest
from dice import against_armor, enumerate_rolls, rolls
from reading import pdf_text

from support import record, tank

OUTCOMES = ("miss", "no_effect", "light", "heavy", "overkill")


def weapon(id_, **fields):
    return record(f"weapon {id_}", **({"range": 2, "damage": "x9", "tv": 1} | fields))


def armed(id_, line, **fields):
    return tank(id_, **({"fire_control": 0, "actions": 1, "weapons": line} | fields))


UNITS = [
    tank("prey", armor=8, maneuver=0, ground="5/9", size=6),
    tank("paper", armor=1, maneuver=0, ground="5/9"),
    record("squad men", troopers='10 x "A"(rifle)'),
    record("hero ace", abilities="crack_shot, sixth_sense, two_fisted, unpinnable", gear="smg"),
    record("hero lucky", abilities="luck_of_the_irish", gear="rifle"),
    weapon("plain"),
    armed("gunner", "plain(ammo: 99)"),
]


@pytest.fixture
def odds(desk):
    def ask(command, *more):
        desk.write("cards/a.gk", "".join([*UNITS, *more]))
        return desk.ok("odds", *command.split(), "--json").json

    return ask


def chances(row):
    return {name: row[name] for name in OUTCOMES if row[name] != "0"}


def by_turn(answer):
    return [turn["out_of_action"] for turn in answer["turns"]]


def near(*wanted):
    return pytest.approx([float(chance) for chance in wanted], abs=2e-4)


def hit(attack, defense):
    return enumerate_rolls((2, 2), attack, defense, lambda margin, _: margin > 0)[True]


def at_least(total):
    return Fraction(sum((roll or 0) >= total for roll in rolls(2)), 36)


def test_attenuation(odds):
    rows = odds("a prey", weapon("w", damage="x12", traits="AD2"), armed("a", "w(ammo: 9)"))["rows"]
    wanted = [against_armor((2, 2), -n, 0, times, 8) for n, times in enumerate([12, 10, 8, 6])]
    assert [chances(row) for row in rows] == wanted


@pytest.mark.parametrize("trait", ["SB", "Persistent"])
def test_a_margin_of_4_burns_for_4_3_2_and_1(odds, trait):
    units = weapon("w", damage="x1", traits=trait), armed("a", "w(ammo: 1)")
    found = odds("a hut --turns 5", *units, record("obstacle hut", tv=1, damage_points=10))
    assert by_turn(found) == near(0, at_least(6), at_least(5), at_least(4), at_least(4))


@pytest.mark.parametrize(
    ("flags", "traits", "rounds"),
    [
        *((f"--rof {rof}", "rockets", n) for rof, n in enumerate([1, 2, 4, 8, 16])),
        ("--rof 3", "AI", 30),
        ("--rof 3 --scale skirmish", "AI", 15),
        ("--rof 3 --saturation", "AI", 90),
        ("--rof 3 --saturation", "rockets", 24),
    ],
)
def test_ammunition_spent(odds, flags, traits, rounds):
    units = weapon("w", traits=f"ROF4, {traits}"), armed("a", "w(ammo: 99)")
    assert odds(f"a prey --range 1 {flags}", *units)["rows"][0]["rounds"] == rounds


def test_saturation_adds_half_the_rof_to_the_roll_and_reaches_to_medium(odds):
    units = weapon("w", traits="ROF3"), armed("a", "w(ammo: 99)")
    rows = odds("a prey --saturation", *units)["rows"]
    assert [chances(row) for row in rows] == [against_armor((2, 2), n, 0, 9, 8) for n in (1, 0)]


@pytest.mark.parametrize(
    ("flags", "band", "modifier"),
    [
        ("--range 0", "point_blank", 1),
        ("--range 1", "short", 0),
        ("--range 8", "extreme", -3),
        ("--range 9", "artillery", -4),
        ("--range 2 --scale skirmish", "point_blank", 1),
        ("--range 5 --scale skirmish", "short", 0),
        ("--range 6 --scale skirmish", "medium", -1),
        ("--range 1 --actions 3 --pinned 1 --aim crew", "short", -4),
        ("--range 1 --pinned 1 --attacker-hero ace", "short", 1),
    ],
)
def test_range_and_other_modifiers(odds, flags, band, modifier):
    units = weapon("w", range=1, traits="IF"), armed("a", "w(ammo: 9)", actions=3)
    row = odds(f"a prey {flags}", *units)["rows"][0]
    assert (row["range"], row["attack_modifier"]) == (band, modifier)


def test_a_band_that_ends_at_0_is_always_point_blank(odds):
    rows = odds("a prey", record("squad a", troopers='"A"(smg)'))["rows"]
    assert [(r["range"], r["attack_modifier"]) for r in rows][:2] == [("short", 1), ("long", -2)]


def test_infantry_has_no_facing_and_gains_from_a_foxhole(odds):
    assert odds("gunner men --arc rear")["rows"] == odds("gunner men")["rows"]
    assert odds("gunner men --foxhole --target-hero ace")["rows"][0]["defense_modifier"] == 2


@pytest.mark.parametrize("target", ["zombie_mob", "ace", "men --target-hero ace"])
def test_some_are_never_pinned(odds, target):
    row = odds(f"men {target}")["rows"][0]
    assert (row["pin"], row["expected_pins"]) == ("0", "0") and row["wound"] != "0"


def test_zombies_have_no_massed_rof_and_no_assault(odds):
    [row] = odds("zombie_mob men --range 0")["rows"]
    assert (row["weapon"], row["rof"], row["attack_modifier"]) == ("zombie_attack", 0, 0)


def test_kicks_punches_and_rams(odds):
    walker = armed(
        "a", "none", walk="3/5", ground=None, size=7, fire_control=-2, perks="man_arm(x4)"
    )
    answer = odds("a prey --range 0", walker)
    found = {row["weapon"]: chances(row) for row in answer["rows"]}
    # Head on at 3 + 5 adds 1 to each Size. Its Maneuver is -3.
    figures = {"kick": (1, 7), "punch": (1, 4), "ram": (-2, 8)}
    assert found == {k: against_armor((2, 2), m, 0, times, 8) for k, (m, times) in figures.items()}
    assert "speed 8, and the rammer takes MoS × 7" in answer["notes"][0]
    rows = odds("a prey --range 0 --arc rear", walker)["rows"]
    assert [row["weapon"] for row in rows] == ["kick", "punch"]


def test_a_ram_plate_halves_a_collision_in_its_arc(odds):
    plated = "vehicle b extends prey { perks: ram_plate(front) }"
    ram = odds("gunner b --range 0", plated)["rows"][-1]
    assert chances(ram) == against_armor((2, 2), -2, 0, 5, 8)


def test_mines_pass_added_armor_and_find_a_weak_point(odds):
    target = """vehicle b extends prey {
        perks: reinforced_armor(9)
        flaws: weak_point(2, movement)
    }"""
    field = record("minefield f", damage="x6", vs_vehicles=6, vs_infantry=2, tv=1)
    [row] = odds("f b", target, field)["rows"]
    # Armor 6 and ×6: each point of margin is a level.
    assert (row["miss"], row["light"]) == (str(at_least(6)), str(at_least(5) - at_least(6)))


def test_a_charge_is_aimed_at_movement_and_must_be_primed(odds):
    target = "vehicle b extends prey { flaws: weak_point(2, movement) }\n"
    sappers = record("squad a", troopers='"A"(satchel_charge)', engineers="yes")
    # Point Blank +1, and its weight -1.
    assert chances(odds("a b", target, sappers)["rows"][0]) == against_armor((2, 2), 0, 0, 10, 6)
    hard = tank("b", armor=22)
    first, second, third = by_turn(
        odds(
            "a b --turns 3",
            hard,
            sappers.replace("satchel_charge", "w"),
            weapon("w", range=0, damage="x40", group="explosive"),
        )
    )
    assert first == second == 0 < third


def test_an_air_strike_has_2_dice_and_so_many_attacks(odds):
    plane = record(
        "aircraft a", accuracy=1, damage="x6", rof=2, attacks=2, armor=5, priority=1, tv=1
    )
    flags = "--attacker-quality elite --attacker-speed top --range 50"
    assert chances(odds(f"a prey {flags}", plane)["rows"][0]) == against_armor((2, 2), 1, 0, 8, 8)
    miss = 1 - hit(1, 0)
    assert by_turn(odds("a paper --turns 3", plane)) == near(1 - miss, 1 - miss**2, 1 - miss**2)


def battery(area):
    return record("battery a", range=10, damage="x8", traits=f"AE{area}", tv=1)


@pytest.mark.parametrize(("area", "least"), [(4, 5), (3, 6)])
def test_a_5_at_medium_range_deviates_4_mu(odds, area, least):
    [row] = odds("a prey --range 20", battery(area))["rows"]
    assert Fraction(row["miss"]) == 1 - at_least(least)
    # Two dice never reach 8 at -1, so every hit is a near miss, for ×1.
    assert Fraction(row["light"]) == at_least(least)


def test_an_open_sheaf_is_wider_and_half_as_strong(odds):
    [row] = odds("a prey --range 20 --open-sheaf", battery(3))["rows"]
    assert Fraction(row["no_effect"]) == at_least(5)


@pytest.mark.parametrize(
    ("area", "words"),
    [
        (3, "radius of 15 MU"),
        (1, "radius of 5 MU, and does full damage within 2 MU"),
        (0, "radius of 2 MU, and does full damage only on what it strikes"),
    ],
)
def test_a_blast_at_skirmish_scale(odds, area, words):
    assert words in odds("a men --scale skirmish", battery(area))["notes"][0]


def test_the_edge_of_a_skirmish_blast_does_half(odds):
    [row] = odds("a prey --range 50 --scale skirmish", battery(1))["rows"]
    assert Fraction(row["no_effect"]) == at_least(7)


def test_a_call_with_a_poor_radio(odds):
    units = battery(20), tank("b", comms="-2/3km")
    answer = odds("a paper --range 10 --observer b --observer-still 2 --turns 3", *units)
    assert "the dice must beat 6" in answer["notes"][0]
    first, retry = at_least(7), at_least(6)
    assert by_turn(answer) == near(0, first, first + (1 - first) * retry)


def test_at_skirmish_scale_a_tank_acquires_and_reloads(odds):
    panzer = armed("a", "plain(ammo: 9)", actions=2, fire_control=2)
    flags = "--scale skirmish --range 12 --turns 3 --actions 2"
    miss = 1 - hit(0, 0)
    assert by_turn(odds(f"a paper {flags}", panzer)) == near(*(1 - miss**n for n in (1, 2, 3)))


def test_neither_sees_the_other_at_night(odds):
    walker = "vehicle a extends gunner {\n size: 6\n walk: 2/4\n}\n"
    squad = record("squad b", troopers='10 x "A"(plain)')
    seen = odds("a b --range 10 --light night --target-moved 2", walker, squad)["notes"]
    assert "Detection is 0 and Concealment 2, so the target is not seen." in seen
    flags = "--range 10 --light night --mode walk --target-moved 0 --obscurement 2"
    seen = odds(f"b a {flags}", walker, squad)["notes"]
    assert "Detection is 2 and Concealment 5, so the target is not seen." in seen


@pytest.mark.parametrize(
    ("line", "fields", "flags", "modifier", "shots"),
    [
        ("plain(ammo: 9)", {}, "", 0, [1, 2, 3, 4]),
        ("plain(ammo: 3)", {"actions": 2}, "--actions 2", -1, [2, 3, 3, 3]),
        ("plain(ammo: 9)", {}, "--actions 2 --attacker-hero ace", 0, [2, 4, 6, 8]),
        ("plain(ammo: 9, Slow3)", {}, "", 0, [1, 1, 1, 2]),
        ("2 x plain(ammo: 9, Slow4)", {}, "", 0, [1, 1, 2, 2]),
        ("plain(ammo: 9, PH2)", {}, "", 0, [0, 1, 1, 2]),
        ("3 x plain(ammo: 7, linked)", {}, "", 0, [3, 6, 7, 7]),
        ("plain(ammo: 9)", {"perks": "stabilizer_mount(plain)"}, "", 0, [0, 1, 1, 2]),
        ("plain(ammo: 9)", {"perks": "stabilizer_mount(plain), emplacement"}, "", 2, [0, 1, 2, 3]),
    ],
)
def test_how_often_it_fires(odds, line, fields, flags, modifier, shots):
    found = odds(f"a paper --turns 4 {flags}", armed("a", line, **fields))
    assert by_turn(found) == near(*(1 - (1 - hit(modifier, 0)) ** n for n in shots))


def test_a_coaxial_burst_helps_the_main_gun(odds):
    mg = weapon("mg", damage="x0", accuracy=3, traits="ROF6")
    lines = "big(arc: T, ammo: 9), mg(arc: T, ammo: 999%s)"
    units = (
        mg,
        weapon("big", damage="x900", accuracy=-3),
        tank("b", armor=200, maneuver=0, ground="5/9"),
    )
    ask = "a b --turns 1 --actions 2"
    burst = enumerate_rolls((2, 2), 2, 0, lambda _, is_hit: is_hit)[True]
    wanted = burst * hit(-1, 0) + (1 - burst) * hit(-4, 0)
    assert by_turn(odds(ask, *units, armed("a", lines % ", coax", actions=2))) == near(wanted)
    assert by_turn(odds(ask, *units, armed("a", lines % "", actions=2)))[0] < wanted


def test_a_gun_is_its_crew_unless_it_has_armor(odds):
    crew = record("squad b", troopers='3 x "A"')
    assert odds("men pak_40 --turns 3")["turns"] == odds("men b --turns 3", crew)["turns"]
    [row, *_] = odds("gunner b", "gun b extends pak_40 { armor: 9 }")["rows"]
    assert (row["miss"], row["overkill"]) == ("1/36", str(at_least(3)))


def test_luck_rolls_a_failure_again(odds):
    plain = Fraction(odds("gunner bunker --obscurement 4")["rows"][0]["miss"])
    lucky = odds("gunner bunker --obscurement 4 --attacker-hero lucky")["rows"][0]
    assert Fraction(lucky["miss"]) == plain**2 > 0
    field = record("minefield f", damage="x6", vs_vehicles=5, vs_infantry=2, tv=1)
    [row] = odds("f prey --target-hero lucky", field)["rows"]
    assert 1 - Fraction(row["miss"]) == (1 - at_least(5)) ** 2


@pytest.mark.parametrize(
    ("abilities", "with_men", "turns"),
    [
        ("none", False, 1),
        ("last_man_standing", True, 2),
        ("none", True, 1),
        # Three scratches cost 0, 1 and 2 of his 3, and then he has his last turn.
        ("just_a_scratch", False, 4),
    ],
)
def test_how_long_a_hero_lasts(odds, abilities, with_men, turns):
    field = record("minefield f", damage="x9", vs_vehicles=9, vs_infantry=9, traits="AI, AE0", tv=1)
    hero = record("hero h", abilities=abilities, gear="pistol")
    found = by_turn(odds(f"f {'men --target-hero h' if with_men else 'h'} --turns 5", field, hero))
    assert found == [0] * (turns - 1) + [1] * (6 - turns)


@pytest.mark.parametrize(
    "command",
    [
        "gunner prey --actions 2",
        "gunner prey --light day",
        "gunner prey --open-sheaf",
        "gunner men --aim crew",
        "gunner prey --range 99",
        "gunner ditch",
        "qf_25pdr men --observer men",
        "fighter men --attacker-hero ace",
        "gunner men --attacker-hero men",
    ],
)
def test_what_makes_no_sense_is_refused(desk, command):
    desk.write("cards/a.gk", "".join(UNITS))
    result = desk.run("odds", *command.split())
    assert (result.status, result.out) == (1, "")


def test_a_shot_must_be_paid_for(desk, odds):
    units = weapon("w", traits="ROF3, rockets"), armed("a", "w(ammo: 3), plain(ammo: 0)")
    [row] = odds("a prey --range 1", *units)["rows"]
    assert (row["rof"], row["rounds"]) == (1, 2)
    assert "ammunition" in desk.run("odds", "a", "prey", "--range", 1, "--saturation").err
    assert "only 16 MU" in desk.run("odds", "a", "prey", "--range", 17).err


def test_it_takes_the_plan_that_does_best_in_the_time(odds):
    squad = record("squad a", troopers='7 x "A"(rifle), "B"(smg)')
    answer = odds("a t26 --range 0 --turns 1", squad)
    assert by_turn(answer)[0] >= max(Fraction(row["overkill"]) for row in answer["rows"])
    ask, two = (
        "a t26 --range 2 --turns 1",
        armed("a", "atg_37mm_gun(ammo: 9)", actions=2, fire_control=-2),
    )
    each = [by_turn(odds(f"{ask} --actions {n}", two)) for n in (1, 2)]
    assert by_turn(odds(ask, two)) == max(each) != min(each)


def test_infantry_has_no_top_speed(odds):
    assert odds("men prey --attacker-speed top") == odds("men prey")


def test_an_emplacements_card_has_its_thresholds(desk):
    desk.build("gun a extends pak_40 { armor: 12 }", "--format", "pdf")
    track = " ".join(str(times * n) for times in (1, 2, 3) for n in range(12, 0, -1))
    assert all(words in pdf_text()[0] for words in ("12/24/36", track, "≈22"))


def test_a_tough_hero_has_twice_the_stamina_and_outlives_a_crew_hit(odds):
    tough = record("hero h", abilities="tough_as_nails", gear="pistol")
    sure = record("minefield f", damage="x1", vs_vehicles=9, vs_infantry=10, tv=1)
    # It does 3 at the least, and 6 unless he rolls 5 or more.
    assert by_turn(odds("f h --turns 1", tough, sure)) == near(1 - at_least(5))
    assert by_turn(odds("f lucky --turns 1", sure)) == near(1)
    # Against armor 3, a margin of 6 or 7 is Heavy, and nothing is Overkill.
    units = weapon("w", damage="x1"), armed("a", "w(ammo: 9)", fire_control=1), tough
    units += (tank("b", armor=3, crew=1, perks="emplacement"),)
    assert by_turn(odds("a b --turns 1 --aim crew", *units)) == near(at_least(6))
    assert by_turn(odds("a b --turns 1 --aim crew --target-hero h", *units)) == [0]


def test_a_heavy_weapon_is_set_up_first_unless_he_has_a_real_gun(odds):
    heroes = (
        record(f"hero {n}", abilities=a, gear="at_rifle")
        for n, a in (("a", "none"), ("b", "real_gun"))
    )
    units = [*heroes]
    slow, quick = (by_turn(odds(f"{id_} paper --turns 2", *units)) for id_ in "ab")
    assert slow == [0, quick[0]] != [0, 0]


@pytest.mark.parametrize(("carried", "chance"), [("flamethrower", 1), ("torch", 1), ("rifle", 0)])
def test_any_hit_fells_the_bearer_of_a_flamethrower_or_its_variant(odds, carried, chance):
    units = (
        "weapon torch extends flamethrower\n",
        record("squad s", troopers=f'"A"({carried})', stamina=20),
        record("minefield f", damage="x1", vs_vehicles=9, vs_infantry=10, tv=1),
    )
    assert by_turn(odds("f s --turns 1", *units)) == near(chance)
