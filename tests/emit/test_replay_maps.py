"""The chart and the maps of `gkdsl playtest --plot`."""

from itertools import combinations
from math import dist
from pathlib import Path

import pytest
from PIL import Image
from reading import pdf_text

import gkdsl

from support import record, tank


@pytest.fixture(autouse=True)
def _army(desk):
    desk.write("cards/a.gk", tank(name="#[Tank]*") + record("force army", units="2 x tank"))


def test_a_replay_has_a_page_for_each_turn(desk):
    line = "playtest army tiger_e --turns 2 --replay 2 --json --plot maps.pdf"
    replay, drawn = desk.ok(*line.split()).json["replay"], pdf_text("maps.pdf")
    for turn, page in zip(replay["turns"], drawn, strict=True):
        assert page.startswith(turn["title"]) and "#[Tank]*" in page
        assert all(
            page.count(unit["tag"]) == 2 for unit in turn["units"]
        )  # its counter and its name
    assert replay["outcome"] in drawn[-1] and replay["outcome"] not in drawn[0]


@pytest.mark.slow
def test_a_picture_has_all_the_turns(desk):
    for turns in "12":
        desk.ok("playtest", "the_well", "--replay", "1", "--turns", turns, "--plot", f"{turns}.png")
    with Image.open("1.png") as two_maps, Image.open("2.png") as three_maps:
        assert three_maps.height == pytest.approx(1.5 * two_maps.height, rel=0.05)


@pytest.mark.slow
def test_the_chart_has_the_wins_of_each_mission(desk):
    found = desk.ok("playtest", "army", "army", "--games", "8", "--json", "--plot", "a.pdf").json
    [page] = pdf_text("a.pdf")
    for one in (found, *found["missions"]):
        (a, b), games = one["wins"], sum(one["wins"]) + one["draws"]
        assert f"{games} games, {one['draws']} drawn A {a / games:.0%} B {b / games:.0%}" in page


@pytest.mark.slow
def test_no_counter_hides_another_in_a_crowd(desk):
    desk.write("cards/b.gk", record("force horde", units="30 x tank, 30 x german_rifle_squad"))
    found = gkdsl.Project(Path()).playtest("horde", "horde", replay=1, turns=5)
    for turn in found._playtest.chart().data["maps"]:
        spots = [counter["spot"] for counter in turn["counters"]]
        assert len(spots) == 120 and min(dist(*pair) for pair in combinations(spots, 2)) > 6
