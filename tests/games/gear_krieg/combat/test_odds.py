"""The odds against a plain enumeration of the dice."""

from fractions import Fraction
from pathlib import Path

import pytest
from dice import against_armor, enumerate_rolls

from support import ROOT, record, tank

UNITS = (
    record("weapon zap", range=2, damage="x9", traits="AD1, ROF2, HW", ap_damage="x12")
    + tank("gunner", fire_control=-1, weapons="zap(ammo: 9)", perks="pintle_mount(heavy_mg)")
    + tank("bomber", fire_control=0, weapons="howitzer_105mm, mortar_120mm(MR40)")
    + tank(
        "prey",
        armor=8,
        walk="1/2",
        maneuver=0,
        perks="reinforced_armor(2, front), stealth(1)",
        flaws="decreased_maneuver(2, ground)",
    )
    + record("squad men", troopers='4 x "A"(rifle, scope)', equipment="parachute")
)


def answer(desk, command):
    desk.write("cards/a.gk", UNITS)
    return desk.ok("odds", *command.split(), "--json").json


def row(desk, command, weapon, band):
    [found] = (
        r for r in answer(desk, command)["rows"] if (r["weapon"], r["range"]) == (weapon, band)
    )
    return found


def test_the_worked_example(desk):
    source = ROOT / "tests/examples/workshop.gk"
    rows = desk.ok("odds", "dachs", "heron", source, "--target-moved", 3, "--json").json["rows"]
    chances = {"miss": "781/1296", "no_effect": "1/432", "light": "109/648", "heavy": "19/162"}
    wanted = {"weapon": "long_50", "range": "short", "overkill": "71/648", **chances}
    assert wanted.items() <= rows[0].items()


@pytest.mark.parametrize(
    ("flags", "weapon", "band", "figures"),
    [
        ("", "zap", "short", ((2, 2), -1, -3, 11, 10)),
        ("--rof 1", "zap", "long", ((2, 2), -3, -3, 8, 10)),
        ("--ap --arc rear", "zap", "medium", ((2, 2), -2, -5, 13, 8)),
        ("--mode walk --target-moved 7", "zap", "short", ((2, 2), -1, 1, 11, 10)),
        ("--attacker-speed stationary --obscurement 3", "zap", "short", ((2, 2), -2, -3, 11, 10)),
        (
            "--attacker-quality legendary --target-quality rookie",
            "zap",
            "extreme",
            ((5, 1), -4, -3, 8, 10),
        ),
        (
            "--attacker-quality rookie --target-quality elite",
            "zap",
            "short",
            ((1, 4), -1, -3, 11, 10),
        ),
        ("--attacker-speed half", "heavy_mg", "short", ((2, 2), 1, -3, 5, 10)),
        ("", "heavy_mg", "short", ((2, 2), -1, -3, 5, 10)),
        ("--attacker-speed top", "heavy_mg", "short", ((2, 2), -5, -3, 5, 10)),
    ],
)
def test_against_a_vehicle(desk, flags, weapon, band, figures):
    found = row(desk, f"gunner prey {flags}", weapon, band)
    chances = {k: found[k] for k in ("miss", "no_effect", "light", "heavy", "overkill")}
    assert {k: v for k, v in chances.items() if v != "0"} == against_armor(*figures)


@pytest.mark.parametrize(
    ("attacker", "weapon", "band", "attack", "damage"),
    [
        ("gunner", "zap", "short", -1 - 2, lambda margin: (margin + 2) * 9),
        ("bomber", "mortar_120mm", "long", -1 - 2, lambda margin: margin * 10 * 4),
        # Range -2, the scopes +1 and the parachutes -1. Four rifles have ROF 2.
        ("men", "rifle", "long", -2, lambda margin: (margin + 2) * 2),
    ],
)
def test_against_a_squad(desk, attacker, weapon, band, attack, damage):
    results = enumerate_rolls((2, 2), attack, -1, lambda m, hit: (m >= 0, damage(m) * hit))
    found = row(desk, f"{attacker} men", weapon, band)
    assert Fraction(found["pin"]) == sum(p for (pinned, _), p in results.items() if pinned)
    assert Fraction(found["expected_damage"]) == sum(p * d for (_, d), p in results.items())


def test_bands_inside_the_minimum_range_have_no_row(desk):
    rows = answer(desk, "bomber prey")["rows"]
    assert [r["range"] for r in rows if r["weapon"] == "mortar_120mm"] == ["long", "extreme"]


def test_it_names_what_it_leaves_out(desk):
    assert answer(desk, "gunner prey")["unapplied"] == [
        "Haywire",
        "Heavy Weapon",
        "the target's Stealth",
    ]


def test_the_demo_rules_are_an_alternative(desk):
    desk.write("gkdsl.yaml", "gear_krieg:\n  ruleset: demo\n")
    assert row(desk, "gunner prey", "zap", "short")["attack_modifier"] == 0


def test_an_unknown_figure_is_never_taken_for_zero(desk):
    result = desk.run("odds", "tiger_e", "m11a3")
    assert result.status == 1
    assert "maneuver of m11a3 and armor of m11a3" in result.err


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<svg"), ("a.pdf", b"%PDF")]
)
def test_a_chart(desk, name, start):
    answer(desk, f"gunner men --plot {name}")
    assert Path(name).read_bytes().startswith(start)


def test_another_games_flag_is_wrong_usage(desk):
    assert desk.run("odds", "tiger_e", "t26", "--cover").status == 2


def test_a_chart_warns_of_a_letter_that_no_font_has(desk):
    desk.write("cards/a.gk", tank(name="\U000f0001"))
    assert "[missing-glyph]" in desk.ok("odds", "tank", "tank", "--plot", "a.svg").err
