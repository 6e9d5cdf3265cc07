"""The playtest page."""

import base64
import re
from itertools import count

import pytest

import gkdsl
from gkdsl.studio.pages import playtest

from support import record, tank

ARMY = "/playtest?record=gear_krieg:force:army"
PAIR = f"{ARMY}&enemy=gear_krieg:vehicle:tiger_e&games=4&seed=3&terrain=desert&turns=4"


def write(desk, units="2 x tank", **fields):
    army = record("force army", units=units)
    desk.write("cards/a.gk", tank(name="<b>#Tank", **fields) + army + record("scenario bare", tv=9))


@pytest.fixture
def studio(studio, desk, monkeypatch):
    """Its clock gives each request the time for one game."""
    ticks = count(step=0.6 * playtest._SECONDS)
    monkeypatch.setattr(playtest, "monotonic", lambda: next(ticks))
    write(desk)
    studio.app.files_changed(set())
    return studio


def part(studio, shown, id_):
    return studio.get(shown.page.get_element_by_id(id_).get("data-load"))


def follow(studio, shown, id_):
    return studio.get(shown.page.get_element_by_id(id_).get("href")[1:])


def played(studio, place):
    shown = follow(studio, studio.get(place), "play")
    while shown.page.get_element_by_id("progress", None) is not None:
        if part(studio, shown, "progress").page.xpath("//*[@data-ended]"):
            shown = studio.get(shown.place)
    return shown


def as_a_program(**options):
    same = {"games": 4, "seed": 3, "terrain": "desert", "turns": 4}
    return gkdsl.Project(".").playtest("army", "tiger_e", **same, **options)


def cells(shown):
    return " ".join(shown.page.get_element_by_id("results").itertext())


def figures(text):
    return sorted(re.findall(r"\d+(?:\.\d+|%)", text))


def test_the_results_and_the_replay_are_the_commands(studio):
    shown = played(studio, PAIR)
    assert figures(cells(shown)) == figures(str(as_a_program()))
    assert "2 × <b>#Tank" in shown.text_of("results")
    for step in ("later-game", "later-turn", "later-turn"):
        shown = follow(studio, shown, step)
    log = as_a_program(replay=2).data()["replay"]["turns"][2]["log"]
    assert log and log == shown.page.xpath("//*[@id='log-2-2']/p[not(@class='strong')]/text()")
    assert "Replay of game 4:" in studio.get(f"{PAIR}&play=yes&replay=99&turn=x").text


def test_stopped_games_go_on_but_not_after_an_edit(desk, studio):
    playing = follow(studio, studio.get(PAIR), "play")
    assert "Played 1 game." in part(studio, playing, "progress").text
    stopped = follow(studio, playing, "stop")
    assert "Stopped after 1 game" in stopped.text and "1 game of" in stopped.text_of("verdict")
    assert "Played 2 games." in part(studio, follow(studio, stopped, "play"), "progress").text
    write(desk, "5 x tank")
    studio.app.files_changed(set())
    assert "forgotten" in (text := studio.get(stopped.place).text) and "interval" not in text
    assert "Played 1 game." in part(studio, playing, "progress").text
    assert "5 × <b>#Tank" in played(studio, PAIR).text_of("results")
    write(desk)
    studio.app.files_changed(set())
    assert "interval" not in studio.get(playing.place).text


@pytest.mark.parametrize(
    ("place", "changes", "words"),
    [
        (PAIR, {"armor": "?"}, "cannot be played without the armor"),
        (PAIR, {"units": "201 x tank"}, "at most 200 a side"),
        (f"{PAIR}&games=0", {}, "“Games” must be a whole number from 1"),
        (f"{PAIR}&seed=x", {}, "“Seed” must be a whole number."),
        ("/playtest?record=bare", {}, "needs a force for each side"),
        pytest.param(PAIR, {"armor": "thick"}, "armor", marks=pytest.mark.slow),
        pytest.param(f"{ARMY}&enemy=smg_base", {}, "another game", marks=pytest.mark.slow),
        pytest.param("/playtest?record=smg_base", {}, "no playtest for", marks=pytest.mark.slow),
    ],
)
def test_what_cannot_be_played_is_explained(desk, studio, place, changes, words):
    write(desk, **changes)
    studio.app.files_changed(set())
    said = studio.get(f"{place}&play=yes").text_of("unplayable")
    assert words in said and not re.search("--|`", said)


def test_a_mistake_in_the_settings_is_shown(desk, studio):
    desk.write("gkdsl.yaml", "data: missing\n")
    studio.app.files_changed(set())
    assert "gkdsl.yaml" in studio.get(f"{PAIR}&play=yes").text_of("unplayable")


@pytest.mark.slow
def test_forces_and_scenarios_lead_to_it(studio):
    def has_a_link(id_):
        return bool(studio.get(f"/design?record={id_}").page.xpath("//a[.='Playtest']"))

    assert [has_a_link(id_) for id_ in ("army", "the_well", "tank")] == [True, True, False]
    groups = studio.get(ARMY).page.xpath("//optgroup/@label")
    assert groups == ["Forces", "Vehicles", "Guns", "Squads"]
    shown = played(studio, "/playtest?record=the_well&games=1")
    assert "Desert, dawn or dusk" in shown.text_of("verdict")


@pytest.mark.slow
def test_the_even_game_is_the_commands(studio):
    shown, found = played(studio, f"{PAIR}&handicap=yes"), as_a_program(handicap=True)
    assert "even game" in shown.text_of("verdict")
    assert figures(cells(shown)) == figures(str(found))


@pytest.mark.slow
def test_the_chart_is_the_commands(desk, studio, tmp_path):
    [image] = part(studio, played(studio, PAIR), "chart").page.iter("img")
    as_a_program().plot(tmp_path / "wins.svg")
    drawn = base64.b64decode(image.get("src").partition(",")[2])
    assert drawn == (tmp_path / "wins.svg").read_bytes()


def test_a_user_plays_stops_edits_and_steps_through_a_replay(desk, served, tab):
    from playwright.sync_api import expect

    write(desk)
    tab.goto(served.address("/design?record=gear_krieg:force:army"))
    tab.get_by_role("link", name="Playtest").click()
    tab.get_by_role("combobox", name="Enemy").select_option("gear_krieg:vehicle:tiger_e")
    games = tab.get_by_role("textbox", name="Games", exact=True)
    games.press_sequentially("100000", delay=40)
    tab.get_by_role("link", name="Play", exact=True).click()
    expect(tab.locator("#progress")).to_contain_text(re.compile(r"Played \d\d"))
    tab.get_by_role("link", name="Stop").click()
    expect(tab.locator("#playtest")).to_contain_text("Stopped after")
    games.fill("8")
    tab.get_by_role("link", name="Play", exact=True).click()
    expect(tab.locator("#verdict")).to_contain_text(re.compile(r"\s8 games"))
    write(desk, "3 x tank")
    expect(tab.locator("#results")).to_contain_text("3 × <b>#Tank")
    set_up = tab.locator("#map:not([aria-busy]) img").get_attribute("src")
    tab.get_by_role("link", name="Turn ›").click()
    expect(tab.get_by_role("group", name="Log")).to_contain_text("Initiative")
    expect(tab.locator("#map img")).not_to_have_attribute("src", set_up)
    tab.get_by_role("textbox", name="Game to replay").fill("5")
    tab.keyboard.press("Enter")
    expect(tab.locator("#replay")).to_contain_text("Replay of game 5")
