"""The command's games on several cores are those of one core."""

import os
import signal
import subprocess
import sys
import time

import pytest

import gkdsl
from gkdsl.api import workers

pytestmark = pytest.mark.slow
FORCES = "force a { units: 5 x m4a1_sherman }\nforce b { units: 6 x panzer_3j, pak_38 }\n"
FLAGS = ("playtest", "a", "b", "--games", "60", "--handicap", "--json")


@pytest.fixture
def one_core(desk, monkeypatch):
    desk.write("cards/a.gk", FORCES)
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    monkeypatch.setattr(workers, "_WORK_FOR_A_PROCESS", 10)
    return gkdsl.Project("cards").playtest("a", "b", games=60, handicap=True).data()


def test_several_cores_give_the_same_result(desk, one_core):
    before = os.times().children_user
    assert desk.ok(*FLAGS).json == one_core
    assert sys.platform == "win32" or os.times().children_user > before


@pytest.mark.parametrize("saved", [FORCES.replace("5 x", "2 x"), "force a {"])
def test_a_save_as_the_games_start_changes_nothing(desk, one_core, monkeypatch, saved):
    def pool(*arguments, start=workers.ProcessPoolExecutor):
        desk.write("cards/a.gk", saved)
        return start(*arguments)

    monkeypatch.setattr(workers, "ProcessPoolExecutor", pool)
    assert desk.ok(*FLAGS).json == one_core


@pytest.mark.skipif(sys.platform == "win32", reason="it has no process groups to signal")
@pytest.mark.parametrize("seconds", [0.45, 2.5])
def test_ctrl_c_stops_it_quietly(desk, seconds):
    command = [sys.executable, "-m", "gkdsl", "playtest", "tiger_e", "t26", "--games", "90000"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        time.sleep(seconds)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=30) == ("", "Stopped.\n")
