import os
import signal
import subprocess
import sys
import time

import pytest

import gkdsl
from gkdsl.api import workers

from support import json_validator, tank

FORCES = "force a { units: 5 x m4a1_sherman }\nforce b { units: 6 x panzer_3j, pak_38 }\n"
FLAGS = ("playtest", "a", "b", "--games", "60", "--handicap", "--json")


def test_the_answer_adds_up_and_a_seed_repeats_it(desk):
    desk.write("cards/a.gk", FORCES)
    first, again, other = (
        desk.ok("playtest", "a", "b", "cards", "--games", "6", "--seed", seed, "--json").json
        for seed in (5, 5, 6)
    )
    json_validator("playtest").validate(first)
    assert first == again and first["sides"] != other["sides"]
    assert first["games"] == 6 == sum(first["wins"]) + first["draws"]
    for side, enemy in (first["sides"], first["sides"][::-1]):
        low, high = side["win_interval"]
        assert low <= side["win_rate"] <= high
        destroyed = sum(unit["tv_destroyed"] for unit in side["units"])
        assert destroyed == pytest.approx(enemy["tv_lost"], abs=0.02)


def test_a_unit_stands_for_a_force_of_equal_tv(desk):
    desk.write("cards/a.gk", tank("big", printed_tv="70") + tank("small", printed_tv="20") + FORCES)
    for sides in (("big", "small"), ("small", "a")):
        first, second = desk.ok("playtest", *sides, "--games", "1", "--json").json["sides"]
        assert abs(first["tv"] - second["tv"]) <= 10


def test_a_scenario_gives_its_forces_terrain_and_light(desk):
    found = desk.ok("playtest", "the_well", "--games", "1", "--json").json
    assert [side["id"] for side in found["sides"]] == [
        "pass_patrol_germany",
        "pass_patrol_commonwealth",
    ]
    assert (found["settings"]["terrain"], found["settings"]["light"]) == ("desert", "dusk")


def test_a_replay_is_that_game_of_the_series(desk):
    desk.write("cards/a.gk", FORCES)
    games = [desk.ok("playtest", "a", "b", "--replay", n, "--json").json for n in (1, 2, 3)]
    whole = desk.ok("playtest", "a", "b", "--games", "3", "--json").json
    lost = sum(game["sides"][0]["tv_lost"] for game in games)
    assert lost == pytest.approx(3 * whole["sides"][0]["tv_lost"], abs=0.05)
    text = desk.ok("playtest", "a", "b", "--replay", "2").out
    assert games[1]["replay"]["outcome"] in text
    assert all(line in text for turn in games[1]["replay"]["turns"] for line in turn["log"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a", "has no enemy to play against"),
        ("a germany", "cannot be a side"),
        ("a m11a3", "cannot be played without"),
        ("a horde", "Horde has 1000000 units, and a playtest takes at most 200 a side"),
        ("a b --terrain woods", "no terrain called `woods`"),
        ("a b --games 0", "from 1 to 100000"),
    ],
)
def test_what_cannot_be_played_is_refused(desk, arguments, message):
    mobs = "force mob { units: 1000 x pak_38 }\nforce horde { units: 1000 x mob }"
    desk.write("cards/a.gk", FORCES + mobs)
    result = desk.run("playtest", *arguments.split())
    assert result.status and message in result.err


@pytest.fixture
def one_core(desk, monkeypatch):
    desk.write("cards/a.gk", FORCES)
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    monkeypatch.setattr(workers, "_WORK_FOR_A_PROCESS", 10)
    return gkdsl.Project("cards").playtest("a", "b", games=60, handicap=True).data()


@pytest.mark.slow
def test_several_cores_give_the_same_result(desk, one_core):
    before = os.times().children_user
    assert desk.ok(*FLAGS).json == one_core
    assert sys.platform == "win32" or os.times().children_user > before


@pytest.mark.slow
@pytest.mark.parametrize("saved", [FORCES.replace("5 x", "2 x"), "force a {"])
def test_a_save_as_the_games_start_changes_nothing(desk, one_core, monkeypatch, saved):
    def pool(*arguments, start=workers.ProcessPoolExecutor):
        desk.write("cards/a.gk", saved)
        return start(*arguments)

    monkeypatch.setattr(workers, "ProcessPoolExecutor", pool)
    assert desk.ok(*FLAGS).json == one_core


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no process groups to signal")
@pytest.mark.parametrize("seconds", [0.45, 2.5])
def test_ctrl_c_stops_it_quietly(desk, seconds):
    command = [sys.executable, "-m", "gkdsl", "playtest", "tiger_e", "t26", "--games", "90000"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        time.sleep(seconds)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=30) == ("", "Stopped.\n")
