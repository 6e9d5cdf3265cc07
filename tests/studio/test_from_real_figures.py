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
    tab.get_by_role("button", name="From real figures").click()
    dialog = tab.get_by_role("dialog")
    dialog.get_by_label("Nation").select_option(label=boxes.pop("Nation"))
    for label, figure in boxes.items():
        dialog.get_by_label(label).fill(figure)
    tab.get_by_role("button", name="Make it").click()
    card = re.compile(r"T-34 Model 1941.*3/6\*.*14\*.*F-34.*×10\*", re.S)
    expect(tab.locator("#card img")).to_have_attribute("alt", card)
    expect(tab.locator("#worth")).to_contain_text("It fights like")
    tab.get_by_role("link", name="Print", exact=True).click()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download the cards to print").click()
    assert Path(download.value.path()).read_bytes().startswith(b"%PDF")
