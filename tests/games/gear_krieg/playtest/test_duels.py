"""A unit that stands and fires at one that does nothing must do as `odds --turns` says."""

from functools import partial
from math import sqrt

import pytest

import gkdsl
from gkdsl.games.gear_krieg.playtest.doctrine import Doctrine
from gkdsl.games.gear_krieg.playtest.engagement import Engagement

from support import slow_except, tank

SOURCE = f"""
weapon torch {{ range: 3\n accuracy: 0\n damage: x6\n traits: SB }}
weapon zapper {{ range: 4\n accuracy: 0\n damage: x7\n traits: HW, PH3 }}
weapon slowpoke {{ range: 4\n accuracy: 0\n damage: x9\n traits: Slow2 }}
{tank("burner", weapons="torch(arc: T)")}
{tank("haywire", weapons="zapper(arc: T)")}
{tank("slow", weapons="slowpoke(arc: T)")}
{tank("twin", weapons="2 x autocannon_20mm(arc: T, ammo: 60, linked)")}
{tank("frail", crew="1", armor="9")}
hero lucky {{ quality: qualified\n abilities: luck_of_the_irish, tough_as_nails\n gear: smg }}
"""
# The attacker, the target, the range and the actions.
DUELS = [
    ("panzer_3j", "m4a1_sherman", 8, 2),
    ("pak_38", "m4a1_sherman", 20, 1),
    ("german_rifle_squad", "us_rifle_squad", 3, 1),
    ("panzer_3j", "pak_38", 4, 1),
    ("tiger_e", "tiger_e", 30, 1),
    ("m3a1_stuart", "german_rifle_squad", 2, 2),
    ("german_machinegun_team", "sdkfz_222", 4, 1),
    ("german_rifle_squad", "pak_38", 7, 1),
    ("burner", "m4a1_sherman", 6, 1),
    ("haywire", "frail", 16, 2),
    ("slow", "m4a1_sherman", 8, 1),
    ("twin", "frail", 4, 1),
    ("panzer_3j(hero: lucky)", "m4a1_sherman(hero: lucky)", 8, 1),
    ("german_rifle_squad(hero: lucky)", "us_rifle_squad(hero: lucky)", 3, 1),
]
GAMES = 500


def stand_apart(monkeypatch, distance, actions):
    def set_up(player, *_):
        [unit] = player.units
        unit.put(complex(1 + distance * player.side, 16))
        unit.facing, unit.best_actions = (-1 if player.side else 1) + 0j, actions

    def activate(self, unit, *players, play=Engagement._activate):
        return play(self, unit, *players) if unit.side == 0 else None

    monkeypatch.setattr("gkdsl.games.gear_krieg.playtest.engagement.set_up", set_up)
    monkeypatch.setattr(Engagement, "_activate", activate)
    monkeypatch.setattr(Doctrine, "order", lambda _, unit, *rest: (None, unit.facing, None))
    monkeypatch.setattr(Doctrine, "best_actions", lambda *_: actions)
    monkeypatch.setattr(Doctrine, "is_worth_firing", lambda *_: True)


@pytest.mark.parametrize("ruleset", slow_except([""], ["", "demo"]))
@pytest.mark.parametrize("ours, theirs, distance, actions", slow_except(DUELS[:3], DUELS))
def test_a_duel_agrees_with_the_odds(
    ours, theirs, distance, actions, ruleset, monkeypatch, tmp_path
):
    config = tmp_path / "gkdsl.yaml"
    config.write_text(f"gear_krieg:\n  ruleset: {ruleset}\n" if ruleset else "")
    forces = f"force a {{ units: {ours} }}\nforce b {{ units: {theirs} }}\n"
    project = gkdsl.Project.from_source(SOURCE + forces, config=config)
    still = {"attacker_speed": "stationary", "target_moved": 0, "actions": actions}
    heroes = {"attacker_hero": "lucky", "target_hero": "lucky"} if "hero" in ours else {}
    ids = (side.partition("(")[0] for side in (ours, theirs))
    by_turn = partial(project.odds, *ids, range=distance, **still, **heroes)
    # The turn that is nearest to an even chance shows the most.
    chances = by_turn(turns=8).turns
    turns = 1 + chances.index(min(chances, key=lambda chance: abs(chance - 0.5)))
    exact = by_turn(turns=turns).turns[-1]
    assert 0.02 < exact < 0.995, "this duel would show nothing"

    stand_apart(monkeypatch, distance, actions)
    played = project.playtest("a", "b", games=GAMES, turns=turns, terrain="open", mission="meeting")
    found = 1 - played.data()["sides"][1]["units"][0]["survival"]
    assert found == pytest.approx(exact, abs=3.3 * sqrt(exact * (1 - exact) / GAMES))
