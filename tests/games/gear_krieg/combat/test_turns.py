"""`odds --turns` against a game that is played out with dice, by rules that are written apart."""

from random import Random

import pytest

from support import record, tank

GAMES, TURNS = 20_000, 4


def roll(dice):
    faces = [dice.randint(1, 6), dice.randint(1, 6)]
    return None if faces == [1, 1] else max(faces) + (faces == [6, 6])


def margin(dice, attack, defense):
    ours, theirs = roll(dice), roll(dice)
    against = 0 if theirs is None else max(0, theirs + defense)
    return 0 if ours is None else max(0, max(0, ours + attack) - against)


class Tank:
    def __init__(self, dice):
        self.dice, self.is_wrecked = dice, False
        self.armor, self.mp, self.maneuver, self.crew, self.weapons = 10, 5, 0, 2, 1

    @property
    def is_out(self):
        return self.is_wrecked or self.crew < 1 or self.weapons < 1

    def shot_at(self, rolls):
        moving = (-3, -2, -2, -1, -1, 0)[self.mp]
        level = margin(self.dice, 0, self.maneuver + moving) * 6 // self.armor
        self.is_wrecked |= level >= 3
        if level in (1, 2):
            self.armor = max(1, self.armor - level)
            for _ in range(rolls):
                self.systems(level == 2)

    def slow(self, by=0, half=False):
        self.mp = self.mp // 2 if half else max(0, self.mp - by)

    def systems(self, heavy):
        match self.dice.randint(1, 6):
            case 1:
                self.fire_control(heavy)
            case 2:
                self.structure(self.dice.randint(1, 6) + heavy)
            case 3:
                self.crew -= heavy
            case 4:
                self.slow(1, half=heavy)
                self.maneuver -= 2 * heavy
            case 6:
                self.systems(heavy)
                self.systems(heavy)

    def fire_control(self, heavy):
        result = self.dice.randint(1, 6) + heavy
        self.weapons -= result == 4
        self.is_wrecked |= result == 7
        for _ in range(2 * (result == 6)):
            self.fire_control(heavy)

    def structure(self, result):
        self.slow({1: 1, 5: 99}.get(result, 0), half=result == 2)
        self.maneuver -= {3: 1, 4: 2}.get(result, 0)
        self.crew -= result == 6
        self.is_wrecked |= result == 7


def agrees(desk, target, played):
    turns = desk.ok("odds", "a", target, "--turns", TURNS, "--range", 1, "--json").json["turns"]
    # Three standard errors, at their largest.
    wanted = pytest.approx([sum(turn) / GAMES for turn in zip(*played, strict=True)], abs=0.011)
    return [turn["out_of_action"] for turn in turns] == wanted


@pytest.mark.parametrize(("trait", "rolls"), [("none", 1), ("HW", 2)])
def test_armor_loss_and_systems_damage(desk, trait, rolls):
    desk.write(
        "cards/a.gk",
        record("weapon w", range=2, damage="x6", traits=trait)
        + tank("a", fire_control=0, actions=1, weapons="w(ammo: 9)")
        + tank("b", armor=10, maneuver=0, ground="5/9", crew=2),
    )

    def game(target):
        return [target.shot_at(rolls) or target.is_out for _ in range(TURNS)]

    dice = Random(1)
    assert agrees(desk, "b", [game(Tank(dice)) for _ in range(GAMES)])


def test_a_squad_fires_each_type_of_weapon_once_a_turn(desk):
    squad = record("squad a", troopers='4 x "A"(rifle), "B"(medium_mg)')
    desk.write("cards/a.gk", squad + record("squad b", troopers='6 x "A"'))
    dice = Random(1)

    def game(stamina=18):
        for _ in range(TURNS):
            for multiplier in (2, 3):
                ours, theirs = roll(dice), roll(dice)
                if ours and ours > (theirs or 0):
                    stamina -= (ours - (theirs or 0) + 2) * multiplier
            yield stamina <= 0

    assert agrees(desk, "b", [[*game()] for _ in range(GAMES)])


def test_in_the_demo_rules_four_light_hits_are_a_kill(desk):
    desk.write("gkdsl.yaml", "gear_krieg:\n  ruleset: demo\n")
    field = record("minefield a", damage="x2", vs_vehicles=6, vs_infantry=6, tv=1)
    desk.write("cards/a.gk", field + tank("b", armor=12, perks="emplacement"))
    turns = desk.ok("odds", "a", "b", "--turns", 5, "--json").json["turns"]
    assert [turn["out_of_action"] for turn in turns] == [0, 0, 0, 1, 1]


def test_a_fight_with_too_many_ways_to_go_is_refused(desk, monkeypatch):
    monkeypatch.setattr("gkdsl.model.limits.ODDS_SUMS", 20_000)
    assert desk.run("odds", "t26", "tiger_e", "--turns", 1, "--actions", 1).status == 0
    assert "fewer turns" in desk.run("odds", "t26", "tiger_e", "--turns", 20).err
