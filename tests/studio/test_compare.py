import re

import pytest

from gkdsl import games

from support import tank

PAIR = "unit=gear_krieg:vehicle:tank&unit=gear_krieg:vehicle:tiger_e"


def cells(element):
    return [[" ".join(cell.text_content().split()) for cell in row] for row in element.iter("tr")]


def test_figures_stand_side_by_side_in_words(desk, studio):
    desk.write("cards/a.gk", tank(name="<b>Tank", role='"<i>x"'))
    studio.app.files_changed(set())
    page = studio.get(f"/compare?{PAIR}").page
    rows = {label: rest for label, *rest in cells(page.get_element_by_id("figures"))}
    assert rows[""] == ["<b>Tank ✕", "Tiger Ausf E ✕"]
    assert (rows["Armor"], rows["Role"][0]) == (["12/24/36", "18/36/54"], "<i>x")
    assert rows["Weapons"][0].endswith("L/60 (arc T, ammo 80)")
    said = desk.ok("compare", "tank,tiger_e", "--against", "tiger_e").out
    weapons = {name: rest for name, *rest in cells(page.get_element_by_id("on-cards"))}
    assert weapons["8.8cm KwK 36 L/56"][:7] == ["T", "6", "12", "24", "48", "0", "×12"]
    assert "8.8cm KwK 36 L/56 T 6 12 24 48 0 ×12" in " ".join(said.split())
    duels = cells(page.get_element_by_id("duels"))[1:]
    assert cells(page.get_element_by_id("duels"))[0] == ["Range", "<b>Tank"]
    assert "· " not in studio.get(f"/compare/odds?{PAIR}").text
    assert duels and all(" ".join(row) in " ".join(said.split()) for row in duels)


@pytest.mark.parametrize(
    ("units", "query", "flags"),
    [
        pytest.param("tank tiger_e", "", "", marks=pytest.mark.slow),
        pytest.param(
            "tank tiger_e",
            "range=3&turns=2&arc=rear",
            "--range 3 --turns 2 --arc rear",
            marks=pytest.mark.slow,
        ),
        (
            "cromwell krieg_ist_mist:stand:panther",
            "modifier=cover&modifier=flank",
            "--modifier cover,flank",
        ),
        ("specialists hq_jeep", "assault=3&defender_hit=yes", "--assault 3 --defender-hit"),
        ("smg_base german_gruppe", "markers=3&cover=yes", "--markers 3 --cover"),
    ],
)
def test_the_odds_are_the_commands(desk, studio, units, query, flags):
    page = studio.get(f"/compare?unit={'&unit='.join(units.split())}&{query}").page
    shown = studio.get(page.get_element_by_id("chances").get("data-load")).text
    said = desk.ok("odds", *units.split(), *flags.split()).out
    assert re.findall(r"[\d.]+%", shown) == re.findall(r"[\d.]+%", said) != []


@pytest.mark.parametrize("game", games.GAMES)
def test_each_option_of_a_game_has_a_control(studio, game):
    first = studio.get(f"/compare/add?game={game}").page.xpath("//a/@href")[0]
    shown = studio.get(first[1:])
    assert {one.key for one in games.load(game).odds_options} <= set(shown.page.xpath("//@name"))
    assert "--" not in shown.text


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("range=far", "“Range”: expected a whole number"),
        ("observer_still=2", "An observer who stays still must be named"),
        ("foxhole=yes", "Only infantry"),
        ("arc=top", "“Arc”: expected front, flank or rear"),
    ],
)
def test_a_situation_that_makes_no_sense_is_refused_by_its_labels(studio, query, said):
    assert said in studio.get(f"/compare/odds?{PAIR}&{query}").text


@pytest.mark.slow
def test_what_cannot_be_compared_is_named_and_the_rest_is_shown(studio):
    shown = studio.get("/compare?unit=tank&unit=gone&unit=smg_base&unit=light_mg&target=x")
    assert "no record gone" in shown.text and "is left out" in shown.text
    assert len(cells(shown.page.get_element_by_id("figures"))[0]) == 3
    assert "no fight to compare" in shown.text_of("duels")


def test_comparing_in_a_browser(served, tab):
    from playwright.sync_api import expect

    tab.goto(served.address("/compare?unit=gear_krieg:vehicle:tank"))
    tab.get_by_role("button", name="Add a unit").click()
    tab.get_by_label("Search by name").fill("tiger ausf e")
    tab.keyboard.press("Enter")
    expect(tab.locator("#chances")).to_contain_text("Tank against Tiger Ausf E")
    tab.locator("[name=turns]").fill("2")
    tab.keyboard.press("Enter")
    expect(tab.locator("#chances")).to_contain_text("By turn 2")
    tab.get_by_role("link", name="Swap sides").click()
    expect(tab.locator("#chances")).to_contain_text("Tiger Ausf E against Tank")
    expect(tab.locator("#chances")).to_contain_text("By turn 2")
    tab.get_by_role("link", name="Remove Tank").click()
    expect(tab.locator("#figures thead th")).to_have_count(1)
