"""The rules, as the logs of whole games show them."""

import re
from collections import Counter
from itertools import pairwise
from math import dist
from pathlib import Path

import pytest

import gkdsl

from support import seeds, slow_except, tank

ROLL = r"\[([1-6 ]+)\](?: ([+-]\d+))?(?: = (\d+)|, a fumble)"
TERRAINS = [
    "rural",
    "open",
    "broken_ground",
    "mountains",
    "woodland",
    "urban",
    "desert",
    "coastal",
    "jungle",
    "swamp",
]


def replay(text, *sides, number=1, config=None, **settings):
    project = gkdsl.Project.from_source(text, config=config)
    return project.playtest(*sides, replay=number, **settings).data()["replay"]


def log(game):
    return [line for turn in game["turns"] for line in turn["log"]]


def games(text, *sides, count=4, **settings):
    project = gkdsl.Project.from_source(text)
    found = (project.playtest(*sides, replay=n + 1, **settings) for n in range(count))
    return [one.data()["replay"] for one in found]


def total(faces, modifier):
    dice = [int(face) for face in faces.split()]
    if max(dice) == 1:
        return None
    return max(0, max(dice) + max(0, dice.count(6) - 1) + int(modifier or 0))


@pytest.mark.parametrize("seed", seeds(1, 10))
def test_every_roll_in_a_log_adds_up(seed):
    [*found] = games("", "kampfgruppe", "desert_column", seed=seed, terrain=TERRAINS[seed % 10])
    lines, checked = [line for game in found for line in log(game)], Counter()
    for before, line, after in zip(lines, lines[1:], lines[2:], strict=False):
        rolls = re.findall(ROLL, line)
        for faces, modifier, shown in rolls:
            assert total(faces, modifier) == (int(shown) if shown else None), line
        if len(rolls) < 2 or not line.startswith("    Attack"):
            continue
        attack, defense = (total(*roll[:2]) for roll in rolls)
        is_hit = attack is not None and (defense is None or attack > defense)
        assert line.endswith(
            f"a hit, MoS {(attack or 0) - (defense or 0)}." if is_hit else "a miss."
        )
        if not (shot := re.search(r"\(×(\d+)(?:, ROF (\d+))?\) at.*: (.*)\.$", before)):
            continue
        terms = re.findall(r" ([+-]?\d+)(?:,|$)", shot[3])
        assert attack is None or sum(map(int, terms)) == int(rolls[0][1] or 0), before
        margin, times, rof = (attack or 0) - (defense or 0), int(shot[1]), int(shot[2] or 0)
        if hurt := re.match(r"    (\d+) damage against armor (\d+): (.*)\.", after):
            points, armor = int(hurt[1]), int(hurt[2])
            assert points == margin * (times + rof), after
            assert hurt[3] == ["no effect", "Light", "Heavy", "Overkill"][min(3, points // armor)]
            checked["vehicles"] += 1
        elif hurt := re.match(r"    (\d+) damage (from|to each)", after):
            assert int(hurt[1]) == (margin + rof) * times, after
            checked["men"] += 1
    assert checked["vehicles"] > 5


@pytest.mark.parametrize("terrain", slow_except(["coastal"], TERRAINS))
def test_units_keep_to_the_table_and_their_speed_and_the_lost_do_nothing(terrain):
    for game in games("", "kampfgruppe", "desert_column", terrain=terrain, count=3):
        lost, places = set(), {}
        for turn in game["turns"]:
            moves = Counter()
            for line in turn["log"]:
                assert line.split()[0] not in lost or line.startswith(" "), line
                lost |= set(re.findall(r"^ +(\w+) .* is out of action", line))
                if move := re.match(r"(\w+) .* moves (\d+) MU .* for (\d+) MP", line):
                    assert int(move[2]) <= int(move[3]) and move[1] not in moves
                    moves[move[1]] = int(move[2])
            for unit in turn["units"]:
                place = unit["x"], unit["y"]
                assert dist(places.get(unit["tag"], place), place) <= moves[unit["tag"]] + 0.51
                assert not game["terrain"][int(place[1])][int(place[0])].startswith("Water")
                assert unit["out"] == (unit["tag"] in lost)
                places[unit["tag"]] = place


def shots_by(game, side="A"):
    return [line for line in log(game) if re.match(rf"{side}\d+ .* fires ", line)]


def test_ammunition_runs_out():
    text = tank(weapons="kwk_50mm_l60(arc: T, ammo: 2)") + tank(
        "wall", armor="27", weapons="light_mg"
    )
    text += "force a { units: 3 x tank }\nforce b { units: 6 x german_rifle_squad, 3 x sdkfz_251 }"
    fired = [Counter(line.split()[0] for line in shots_by(g)) for g in games(text, "a", "b")]
    assert max(count for game in fired for count in game.values()) == 2


def test_a_weapon_fires_only_into_its_arc():
    text = tank(weapons="kwk_50mm_l60(arc: Rr, ammo: 80)")
    game = replay(text, "tank", "m3a1_stuart", terrain="open", mission="defend")
    first = next(turn for turn in game["turns"] if any(" fires 5cm" in one for one in turn["log"]))
    firing = {line.split()[0] for line in first["log"] if " fires 5cm" in line}
    # The enemy is to the north.
    assert all(90 < unit["facing"] < 270 for unit in first["units"] if unit["tag"] in firing)


def test_systems_damage_weakens_a_vehicles_own_fire():
    changes = {"Fire Control is destroyed": -3, "-1 to all weapons": -1, "to one weapon": None}
    seen = set()
    for game in games(tank(armor="20") + tank("foe"), "tank", "foe", terrain="open", count=6):
        modifiers, target = {}, None
        for line in log(game):
            if shot := re.match(r"(\w+) .* at (\w+) .*: Weapon (-\d+)", line):
                assert int(shot[3]) == sum(modifiers.get(shot[1], {"card": -2}).values()), line
                seen |= set(modifiers.get(shot[1], ()))
                target = shot[2]
            for words, change in changes.items():
                if words in line:
                    own = modifiers.setdefault(target, {"card": -2})
                    again = 0 if change == -3 else own.get(words, 0)
                    own[words] = again + (change or int(line.split()[1]))
    assert seen >= {"Fire Control is destroyed", "to one weapon"}


def test_a_pinned_squad_stays_put_and_fires_worse():
    seen = Counter()
    for game in games("", "german_rifle_squad", "us_rifle_squad", terrain="open", count=2):
        pins, target = Counter(), None
        for line in log(game):
            who = line.split()[0]
            if shot := re.search(r" fires .* at (\w+) ", line):
                assert (f"Pinned -{pins[who]}" in line) == bool(pins[who]), line
                target, seen["fired"] = shot[1], seen["fired"] + bool(pins[who])
            elif counters := re.search(r"now has (\d+) Pinned", line):
                pins[target] = int(counters[1])
            elif " tries to recover" in line:
                pins[who] -= line.endswith("passes.")
                seen["recovered"] += line.endswith("passes.")
            assert not (" moves " in line and pins[who]), line
    assert seen["fired"] and seen["recovered"]


def test_passengers_ride_until_they_are_unloaded():
    text = "force a { units: 2 x german_rifle_squad(transport: sdkfz_251) }"
    game = replay(text, "a", "us_rifle_squad", terrain="open")
    riders = re.findall(r"carrying (\w+)", " ".join(game["turns"][0]["log"]))
    assert len(riders) == 2
    assert not {unit["tag"] for unit in game["turns"][0]["units"]} & set(riders)
    for tag in riders:
        assert " unloads " in next(
            line for line in log(game)[4:] if f"{tag} Rifle" in line and "carrying" not in line
        )


def test_support_is_called_and_ranged_before_it_lands():
    text = """force a { units: 3 x german_command_squad(quality: elite), 6 x german_rifle_squad
                        support: 3 x german_105mm_howitzer, fighter_bomber }
              force b { units: 2 x pak_38, 4 x us_rifle_squad }"""
    steps = {"calls 10.5cm.*(passes|fumble)": "C", "10.5cm.*ranging": "R", "10.5cm.* fires at": "F"}
    steps |= {"10.5cm.*called off": "X", "^Turn": "/"}
    stories, strikes = [], []
    for game in games(text, "a", "b", mission="attack", terrain="open", count=6):
        lines = [line for turn in game["turns"] for line in (turn["title"], *turn["log"])]
        stories.append("".join(c for line in lines for s, c in steps.items() if re.search(s, line)))
        strikes.append(
            sum(any(re.match("Fighter-B.* attacks", s) for s in t["log"]) for t in game["turns"])
        )
    assert all(re.fullmatch(r"(/|C(/R)*(/F|/?X)|C(/R)*$)*", story) for story in stories), stories
    assert 0 < max(story.count("F") for story in stories) <= 3
    assert any("R/F" in story for story in stories) and max(strikes) == 1


def test_the_dark_hides_what_is_far():
    def longest(light):
        lines = shots_by(replay("", "pak_40", "sdkfz_222", terrain="open", light=light))
        return max(int(re.search(r"\((\d+) MU", line)[1]) for line in lines)

    assert longest("night") <= 24 < longest("day")


def test_house_rules_drive_it(tmp_path):
    config = tmp_path / "gkdsl.yaml"
    config.write_text("gear_krieg:\n  ruleset: demo\n  playtest: {width: 24, turns: 3}\n")
    game = replay("", "panzer_3j", "m4a1_sherman", config=config)
    assert (len(game["turns"]), len(game["terrain"][0])) == (4, 24)
    assert all("Perception +1" in line for line in shots_by(game)) and shots_by(game)


def test_a_defense_roll_shows_what_makes_up_its_modifier():
    lines = log(replay("", "kampfgruppe", "desert_column", terrain="open", mission="attack"))
    seen = set()
    for line in lines:
        if roll := re.search(r"defense \[.*\] ([+-]\d+) = \d+(.*): ", line):
            terms = re.findall(r"(\w+)(?: \d+ MU)? ([+-]\d+)", roll[2])
            assert sum(int(number) for _, number in terms) == int(roll[1]), line
            seen |= {name for name, _ in terms}
    assert seen >= {"Maneuver", "Moved", "Damage"}


def test_top_speed_counts_for_the_turn_in_which_it_is_declared():
    checked = 0
    for game in games("", "m4a1_sherman", "panzer_3j", count=2):
        for turn in game["turns"]:
            fast = {line.split()[0] for line in turn["log"] if "declares Top" in line}
            for line in turn["log"]:
                if " fires " in line and line.split()[0] in fast:
                    assert "Top speed" in line
            checked += len(fast)
    assert checked


def test_a_vehicle_rolls_to_leave_dangerous_terrain_and_a_failure_stops_it():
    seen = Counter()
    for game in games("", "sdkfz_222", "m8_greyhound", terrain="woodland", count=2):
        for before, turn in pairwise(game["turns"]):
            for unit in before["units"]:
                own = "\n".join(s for s in turn["log"] if s.startswith(unit["tag"] + " "))
                is_in_woods = game["terrain"][int(unit["y"])][int(unit["x"])] == "Woods"
                is_on_a_line = unit["x"].is_integer() or unit["y"].is_integer()
                if " moves " in own and not is_on_a_line:
                    assert bool(re.search("starts in Woods.*passes", own)) == is_in_woods, own
                if re.search("starts in.*fails", own):
                    assert " MP" not in own, own
                    seen["stuck"] += 1
                if re.search("crosses.*fails", own):
                    assert "declares Top" not in own, own
    assert seen["stuck"]


def test_passengers_ride_on_while_no_enemy_can_see_them():
    text = "force a { units: 3 x pak_38(transport: opel_blitz_3t) }"

    def unloaded_at_once(terrain):
        game = replay(text, "a", "pak_43", terrain=terrain, turns=1)
        return sum(" unloads " in line for line in log(game))

    assert unloaded_at_once("open") > unloaded_at_once("urban") == 0


def test_the_answer_says_what_keeps_a_unit_from_the_fight():
    project = gkdsl.Project.from_source("")

    def notes(**settings):
        return project.playtest("pak_40", "m4a1_sherman", games=1, turns=1, **settings).data()[
            "notes"
        ]

    assert notes(mission="defend") == []
    assert notes(terrain="swamp") == [
        "7.5cm Pak 40 cannot move, so it stays at the table's edge unless it defends.",
        "M4A1 Sherman has too few MP to enter Swamp at Combat speed.",
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["[~, Woods, 0.2]"], "every row needs a battlefield"),
        (["[Moon, Woods, '?']"], "gives no `share`"),
        (["[Moon, Woods, 0.9]", "[Moon, Urban, 0.2]"], "add up to more than 1"),
    ],
)
def test_a_projects_own_terrain_must_be_whole(tmp_path, rows, message):
    bundled = Path(__file__).parents[4] / "cards/gear_krieg/rules/playtest_terrain.yaml"
    (tmp_path / "rules").mkdir()
    text = bundled.read_text("utf-8") + "".join(f"  - {row}\n" for row in rows)
    (tmp_path / "rules" / bundled.name).write_text(text, "utf-8")
    (tmp_path / "units.gk").write_text(tank())
    with pytest.raises(gkdsl.SourceError, match=message):
        gkdsl.Project(tmp_path).playtest("tank", "tank", terrain="moon", games=1)
