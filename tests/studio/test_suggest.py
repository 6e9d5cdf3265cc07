"""The box beside a vehicle or a force that brings it to a price."""

import re
from pathlib import Path

import pytest

import gkdsl

from support import record, tank

A = Path("cards/a.gk")


def suggested(studio, id_, tv):
    page = f"/design?record=gear_krieg:{id_}"
    box = studio.get(page.replace("?", "/costs?"))._replace(place=page)
    return studio.submit(box, "suggest-form", tv=tv)


def first_price(answer):
    return int(re.search(r"TV ≈?(\d+)", answer.text)[1])


@pytest.mark.parametrize(
    ("id_", "target"), [("vehicle:tank", "50"), ("vehicle:mark", "30"), ("force:army", "200")]
)
def test_apply_changes_the_record_itself_and_is_one_step_to_undo(studio, id_, target):
    text = tank(armor="12  # at the front") + record("vehicle mark extends tank", year=1943)
    A.write_text(text := text + record("force army", nation="germany", units="tank"), "utf-8")
    studio.app.files_changed(set())
    offer = suggested(studio, id_, target)
    assert studio.submit(offer, "apply-1").status == 200
    assert gkdsl.Project(".").unit(id_).tv == first_price(offer)
    assert "# at the front" in A.read_text("utf-8") and gkdsl.check(".") == []
    studio.post("/undo")
    assert A.read_text("utf-8") == text


@pytest.mark.parametrize("id_", ["vehicle:tank", "vehicle:panzer_3j"])
def test_a_printed_card_or_the_library_s_gets_a_variant(studio, id_):
    A.write_text(text := tank(printed_tv=40), "utf-8")
    studio.app.files_changed(set())
    offer = suggested(studio, id_, "50")
    assert "Apply to a variant" in offer.text
    made = studio.submit(offer, "apply-1").place.rpartition(":")[2]
    assert gkdsl.Project(".").unit(made).tv == first_price(offer)
    assert A.read_text("utf-8").startswith(text)


def test_a_suggestion_for_an_older_design_is_refused(studio):
    offer = suggested(studio, "vehicle:tank", "50")
    A.write_text(text := tank(armor=13), "utf-8")
    assert studio.submit(offer, "apply-1").status == 409
    assert A.read_text("utf-8") == text


def test_a_bad_or_hopeless_target_is_explained(studio):
    assert "as a whole number" in suggested(studio, "vehicle:tank", "fifty").text
    assert "The nearest is" in suggested(studio, "vehicle:tank", "2").text


def test_in_a_browser(served, tab):
    from playwright.sync_api import expect

    tab.goto(served.address("/design?record=gear_krieg:vehicle:tank"))
    tab.get_by_role("textbox", name="TV to reach").press_sequentially("50\n")
    price = re.search(r"≈\d+", tab.locator("#suggest li b").first.inner_text())[0]
    tab.locator("#apply-1 button").click()
    expect(tab.locator("#price h2")).to_contain_text(price)
    expect(tab.locator("#suggest li")).to_have_count(0)
