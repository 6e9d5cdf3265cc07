"""A new vehicle from a reference book's figures, which here are model-supplied and unchecked."""

import re
from pathlib import Path

import pytest

import gkdsl

from support import ROOT

NEW = "/new?game=gear_krieg&kind=vehicle&real=yes"
STUG = {"name": "StuG", "mass": "24", "crew": "4", "armor": "3in", "road_speed": "25 mph"}
STUG |= {"caliber": "7.5cm", "muzzle_velocity": "2590ft/s", "turret": "no"}


def sources():
    return {path: path.read_bytes() for path in Path("cards").glob("*.gk")}


def test_one_step_makes_the_vehicle_and_its_gun_and_says_what_it_suggested(studio):
    before = sources()
    answer = studio.post(NEW, STUG)
    made = gkdsl.load()["gear_krieg"]["vehicles"]["stug"]
    [gun] = made["weapons"]
    assert (made["armor"]["light"], made["ground"]["top"], made["maneuver"]) == (15, 5, -3)
    assert (gun["name"], gun["arc"], gun["damage"], gkdsl.check()) == ("75mm Gun", "FF", 11, [])
    assert made["tv"]["value"] > 0
    assert re.search("library's .+, .+ and .+: maneuver -3, fire control", answer.note("message"))
    studio.post("/undo")
    assert sources() == before


def test_more_tanks_go_in_the_same_file_and_share_a_new_nation(studio):
    book = {"armor": "6-16", "armor_slope": "18°", "mass": "15,0", "deployment": "96 miles"}
    book |= {"muzzle_velocity": "2,010 ft/s", "other_nation": "Finland"}
    answers = [studio.post(NEW, STUG | book | {"name": name}) for name in "AB"]
    text = Path("cards/vehicles.gk").read_text(encoding="utf-8")
    lines = ("armor: 16mm", "armor_slope: 18", "mass: 15t", "96mi", "2010ft/s", "nation: finland")
    assert [text.count(line) for line in lines] == [2] * len(lines)
    assert (text.count('"Finland"'), gkdsl.check()) == (1, [])
    assert "front plate" in answers[1].note("message")


def test_another_name_for_a_nation_makes_no_new_one(studio):
    studio.post(NEW, STUG | {"other_nation": "Soviet Union"})
    assert "nation: ussr" in Path("cards/vehicles.gk").read_text(encoding="utf-8")


def test_every_bad_figure_is_named_at_once(studio):
    answer = studio.post(NEW, STUG | {"mass": "heavy", "armor_slope": "90"})
    assert "Mass" in answer.text and "Slope" in answer.text


def test_the_cost_panel_names_the_gun_that_lacks_a_figure(studio):
    studio.post(NEW, STUG | {"main_gun": "Big One", "muzzle_velocity": ""})
    assert "of the weapon Big One" in studio.get("/design?record=gear_krieg:vehicle:stug").text


def test_an_empty_form_makes_a_vehicle_with_blanks(studio):
    studio.post(NEW)
    made = gkdsl.load()["gear_krieg"]["vehicles"]["new_vehicle"]
    assert (made["weapons"], made["tv"]["value"], gkdsl.check()) == ([], None, [])


@pytest.mark.parametrize(
    "typed", [{"armor": "thick"}, {"armor_slope": "90"}, {"mass": "9kph"}, {"crew": "4\n}"}]
)
def test_a_bad_figure_makes_nothing(studio, typed):
    before = sources()
    assert (studio.post(NEW, STUG | typed).status, sources()) == (422, before)


@pytest.mark.slow
def test_the_tutorial_goes_from_a_reference_book_to_a_printed_card(served, tab):
    from playwright.sync_api import expect

    tutorial = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    rows = re.findall(r"^   \| (.+?) \| (.+?) \|(?: (.+?) \| (.+?) \|| \| \|)$", tutorial, re.M)
    boxes = {row[n]: row[n + 1] for row in rows[1:] for n in (0, 2) if row[n]}
    tab.goto(served.address("/units"))
    tab.get_by_role("button", name="New vehicle").click()
    dialog = tab.get_by_role("dialog")
    dialog.get_by_label("Name", exact=True).fill(name := boxes.pop("Name"))
    tab.get_by_role("button", name="From real figures").click()
    expect(dialog.get_by_label("Nation")).to_be_visible()
    expect(dialog.get_by_label("Name")).to_have_value(name)
    dialog.get_by_label("Nation").select_option(label=boxes.pop("Nation"))
    for label, figure in boxes.items():
        dialog.get_by_label(label).fill(figure)
    tab.get_by_role("button", name="Make it").click()
    card = re.compile(r"T-34 Model 1941.*3/6\*.*14\*.*F-34.*×10\*", re.S)
    expect(tab.locator("#card img")).to_have_attribute("alt", card)
    expect(tab.locator("#worth")).to_contain_text("It fights like")
    tab.get_by_label("TV to reach").fill("45")
    tab.get_by_role("button", name="Suggest").click()
    tab.get_by_label("Keep armor").check()
    tab.get_by_role("button", name="Try again").click()
    expect(tab.locator("#suggest li", has_text="Armor 14")).to_have_count(0)
    expect(tab.get_by_label("Keep armor")).to_be_checked()
    tab.locator("#apply-1 button").click()
    expect(tab.locator("#suggest li")).to_have_count(0)
    assert "armor: 45mm" in Path("cards/vehicles.gk").read_text(encoding="utf-8")
    tab.get_by_role("link", name="Print", exact=True).click()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download the cards to print").click()
    assert Path(download.value.path()).read_bytes().startswith(b"%PDF")
