"""What must hold for any referee who plays both sides alike."""

from math import sqrt

import pytest

import gkdsl

from support import seeds, slow_except, tank

MIXED = "2 x panzer_3j, 2 x german_rifle_squad(transport: sdkfz_251), pak_38, sdkfz_222"
LISTS = ["4 x m4a1_sherman", MIXED, "6 x german_rifle_squad", "3 x pak_38, 2 x kranich"]


def play(a, b, more="", **settings):
    text = f"force a {{ units: {a} }}\nforce b {{ units: {b} }}\n{more}"
    return gkdsl.Project.from_source(text).playtest("a", "b", **settings)


def lead(result):
    """A's wins less B's, in standard errors."""
    return (result.wins[0] - result.wins[1]) / sqrt(sum(result.wins))


@pytest.mark.slow
@pytest.mark.parametrize("terrain", ["rural", "urban", "coastal"])
@pytest.mark.parametrize("units", LISTS)
def test_mirror_games_are_even(units, terrain):
    result = play(units, units, games=240, terrain=terrain)
    assert sum(result.wins) > result.games / 2
    assert abs(lead(result)) < 3


@pytest.mark.parametrize("units", slow_except(LISTS[:1], LISTS[:3]))
def test_twice_the_force_wins_nine_in_ten(units):
    """Unless most of it is guns with nothing to tow them, which cannot take an objective."""
    result = play(units, f"{units}, {units}", games=200 if "pak" in units else 40)
    assert result.wins[1] >= 0.9 * result.games


@pytest.mark.slow
@pytest.mark.parametrize(
    "better",
    [
        {"armor": "15"},
        {"fire_control": "-1"},
        {"maneuver": "-1"},
        {"ground": "6/11"},
        {"perks": "reinforced_armor(3, front)"},
        {"weapons": "pak_40_gun(arc: T, ammo: 80)"},
        {"weapons": "kwk_50mm_l60(arc: T, ammo: 80), light_mg(arc: T, ammo: 900, coax)"},
        {"crew": "8"},
    ],
    ids=str,
)
def test_a_better_force_does_no_worse(better):
    assert lead(play("6 x good", "6 x tank", tank() + tank("good", **better), games=300)) > -1.5


def test_better_crews_win():
    assert (
        lead(play("4 x panzer_3j(quality: veteran)", "4 x panzer_3j", mission="meeting", games=24))
        > 3
    )


@pytest.mark.parametrize("seed", seeds(1, 4))
def test_the_order_of_a_list_and_its_platoons_change_nothing(seed):
    platoons = """
    force first { units: sdkfz_222, panzer_3j(name: "Ace"), third }
    force second { units: third, panzer_3j }
    force third { units: german_rifle_squad(transport: sdkfz_251) }
    """
    results = [
        play(units, "4 x m4a1_sherman", platoons, games=8, seed=seed).data()
        for units in (MIXED, ", ".join(reversed(MIXED.split(", "))), "second, pak_38, first")
    ]
    assert results[0]["sides"][0]["tv_lost"] > 0
    assert results[1]["sides"] == results[2]["sides"] == results[0]["sides"]


@pytest.mark.slow
def test_the_handicap_is_the_number_that_evens_a_worse_price():
    """The same tank at twice the price needs twice the TV."""
    cards = tank("dear", printed_tv="80") + tank("cheap", printed_tv="40")
    project = gkdsl.Project.from_source(cards)
    for sides, expected in (
        (("dear", "cheap"), 2),
        (("cheap", "dear"), 0.5),
        (("dear", "dear"), 1),
    ):
        found = project.playtest(*sides, games=200, handicap=True)
        low, high = found.data()["handicap_interval"]
        assert found.handicap == pytest.approx(expected, rel=0.08)
        assert low < found.handicap < high < 1.2 * low


@pytest.mark.slow
def test_a_side_that_cannot_hurt_the_other_has_no_handicap():
    more = tank("wall", armor="60", size="21", printed_tv="40")
    assert play("4 x sdkfz_222", "4 x wall", more, games=4, handicap=True).handicap is None
