"""Each game reads the flags of `odds` in its own way."""

import pytest

from gkdsl import games
from gkdsl.model.combat import OddsOption

from support import tank

BASES = ("smg_base", "german_gruppe")


@pytest.fixture
def received(monkeypatch):
    """Gives a second game two flags that the first has too, and keeps the values that it gets."""
    combat, values = games.load("blood_sweat_tears").combat, {}
    more = OddsOption("range", "how far", ("near", "far")), OddsOption("foxhole", "depth", most=3)
    options, odds = (*combat.options(), *more), combat.odds

    def recording(attacker, target, given, scope):
        values.update(given)
        return odds(attacker, target, given, scope)

    monkeypatch.setattr(combat, "options", lambda: options)
    monkeypatch.setattr(combat, "odds", recording)
    return values


def test_two_games_can_give_one_flag_different_meanings(desk, received):
    desk.ok("odds", *BASES, "--range", "far", "--foxhole", 2)
    assert (received["range"], received["foxhole"]) == ("far", 2)
    assert desk.ok("odds", "t26", "t26", "--range", 3, "--json").json["settings"]["range"] == 3
    assert "--range: expected near or far" in desk.run("odds", *BASES, "--range", 3).err
    wrong = desk.run("odds", "t26", "t26", "--range", "far")
    assert wrong.status == 2 and "--range: expected a whole number" in wrong.err


@pytest.mark.usefixtures("received")
def test_a_switch_stays_one_when_another_game_gives_it_a_value(desk):
    desk.write("club/a.gk", tank())
    attack = "odds", "tank", "german_rifle_squad"
    assert desk.ok(*attack, "--foxhole", "club", "--json").json["settings"]["foxhole"] is True
    assert "--foxhole takes no value" in desk.run(*attack, "club", "--foxhole", 2).err


@pytest.mark.usefixtures("received")
def test_the_help_gives_each_games_meaning(desk):
    text = desk.ok("odds", "--help").out
    assert "--range N" in text and "--range {near,far}" in text


def test_another_games_flag_is_refused(desk):
    result = desk.run("odds", "t26", "t26", "--cover")
    assert result.status == 2 and "not Gear Krieg" in result.err


@pytest.mark.parametrize("flags", [[], ["--range", "2"]])
def test_a_game_with_no_combat_says_so(desk, monkeypatch, flags):
    monkeypatch.setattr(games.load("blood_sweat_tears"), "combat", None)
    result = desk.run("odds", *BASES, *flags)
    assert result.status == 1
    assert "error[no-odds]" in result.err and "no rules of combat" in result.err
