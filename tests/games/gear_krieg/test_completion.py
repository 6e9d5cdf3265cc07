"""A vehicle that completes a damaged card: its marks, its TV, and its place as evidence."""

from pathlib import Path

import pdfplumber
import pytest
from lxml import etree

from support import TANK_TV, record, tank

LOST = 'weapon lost_gun "Gun" {\n range: 3/6/?/?\n damage: ?\n}\n'
DAMAGED = {
    "crew": "?",
    "armor": "12/?/36",
    "ground": "?/7",
    "perks": "?, reinforced_armor(?, front)",
    "weapons": "?(arc: T), lost_gun(arc: F, ammo: 20), light_mg(arc: ?, ammo: 900)",
    "printed_tv": "70",
    "availability": '"StuG C"',
    "origin": "published",
}
WHOLE = {
    "completes": "damaged",
    "perks": "reinforced_armor(2, front), low_profile",
    "weapons": "light_mg(arc: FF, ammo: 900), kwk_75mm_l24(arc: F, ammo: 20), "
    "m3_75mm(arc: T, ammo: 50)",
}


def pair(card=None, **changes):
    return LOST + tank("damaged", **DAMAGED | (card or {})) + tank("whole", **WHOLE | changes)


def test_what_is_lost_there_and_known_here_is_marked_in_any_order(desk):
    text = pair(comms="-2/3km")
    assert desk.codes(text) == []
    whole = desk.load(text)["vehicles"]["whole"]
    assert sorted(whole["assumed"]) == [
        *("actions", "armor.heavy", "comms", "crew", "ground.combat"),
        *("perks[0].rating", "perks[1].id", "weapons[0].arc"),
        *("weapons[1].damage", "weapons[1].range.extreme", "weapons[1].range.long"),
        *("weapons[2].ammo", "weapons[2].id"),
    ]
    assert (whole["tv"]["value"], whole["tv"]["basis"]) == (70, "printed")
    assert len(whole["availability"]) == 6


def test_with_no_printed_tv_it_is_an_estimate(desk):
    whole = desk.load(pair({"printed_tv": "?"}))["vehicles"]["whole"]
    assert (whole["tv"]["basis"], whole["tv"]["printed"]) == ("estimate", None)


def test_a_figure_from_the_book_takes_its_mark_away(desk):
    desk.write("cards/a.gk", "vehicle bt_7 extends bt_7 { size: 8 }")
    desk.ok("build", "--format", "json", "--only", "bt_7_completed")
    assumed = desk.built_json()["vehicles"]["bt_7_completed"]["assumed"]
    assert "weapons[0].id" in assumed
    assert "size" not in assumed


def test_a_figure_from_the_book_that_contradicts_our_guess_leaves_it_marked_and_does_not_warn(desk):
    desk.write("cards/a.gk", "vehicle bt_7 extends bt_7 { size: 9 }")
    assert not desk.ok("build", "--format", "json", "--only", "bt_7_completed").err.count("warning")
    whole = desk.built_json()["vehicles"]["bt_7_completed"]
    assert (whole["size"], "size" in whole["assumed"]) == (8, True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"armor": "13"}, "`armor` (light) is 12 on the card, and 13 here"),
        ({"size": None, "mass": "5t"}, "`size` is 9 on the card, and 6 here"),
        ({"maneuver": "?"}, "`maneuver` is on the card, and is not given here"),
        ({"nation": "italy"}, "`nation` (germany) is on the card"),
        ({"printed_tv": "71"}, "`printed_tv` is 70 on the card, and 71 here"),
        ({"perks": "low_profile"}, "nothing in `perks` agrees with the Reinforced Armor"),
        ({"weapons": WHOLE["weapons"].replace("900", "90")}, "`ammo` is 900 on the card, and 90"),
        ({"weapons": WHOLE["weapons"].replace("arc: T", "arc: L")}, "agrees with a lost weapon"),
        ({"weapons": WHOLE["weapons"].replace("l24", "l43")}, "agrees with the Gun"),
        ({"completes": "whole"}, "cannot complete itself"),
    ],
)
def test_a_printed_figure_that_is_not_kept_warns_once(desk, change, message):
    [problem] = desk.problems(pair(**change))
    assert (problem["code"], problem["severity"]) == ("contradicts-card", "warning")
    assert message in problem["message"]


def test_two_vehicles_may_complete_each_other_without_a_hang(desk):
    assert desk.codes(tank("a", completes="b") + tank("b", completes="a")) == []


def test_a_variant_of_a_completed_card_is_tied_to_the_printed_tv(desk):
    text = record("vehicle mine extends t34_76a_completed", nation="germany")
    mine = desk.load(text)["vehicles"]["mine"]
    assert (mine["tv"]["value"], mine["completes"]) == (59, None)


@pytest.mark.slow
def test_it_is_no_evidence_for_the_formula(desk):
    desk.write("cards/a.gk", pair() + tank("real", printed_tv=TANK_TV))
    audit = desk.ok("audit", "--tolerance", "1", "--json").json
    assert {unit["id"] for unit in audit["units"]} == {"damaged", "real"}
    pytest.importorskip("scipy")
    result = desk.run("calibrate", "--json").json
    assert result["cards"] == 1
    assert {"id": "whole", "reason": "figures that are filled in"} in result["unused"]


def test_its_card_marks_each_figure_and_says_that_it_is_completed(desk):
    pintle = "pintle_mount(heavy_mg, arc: F, ammo: {})"
    card = {"perks": f"{DAMAGED['perks']}, {pintle.format('?')}", "year": "?"}
    text = pair(card, origin="published", perks=f"{WHOLE['perks']}, {pintle.format(300)}")
    desk.build(text, "--format", "pdf", "--only", "whole")
    with pdfplumber.open("build/gear_krieg.pdf") as pdf:
        words = " ".join(" ".join(page.extract_text() for page in pdf.pages).split())
    for marked in (
        "Germany · 1942* · Completed",
        "75mm M3* T 4* 8* 16* 32* 0* ×9* 1 50*",
        "7.5cm L/24 F 3 6 12* 24* 0 ×8* 1 20",
        "Light MG FF* 1 2 4 8 0 ×2 1 900",
        "Heavy MG F 1 2 4 8 0 ×4 1 300*",
        "Reinforced Armor (R2, front)*, Low Profile*",
        "24*",
        "4/7*",
        "* assumed",
    ):
        assert marked.casefold() in words.casefold()
    assert "36*" not in words


def test_an_army_builder_names_the_weapon_of_a_marked_ap_row(desk):
    text = tank("damaged", weapons="?(arc: T)") + tank(
        "whole", completes="damaged", weapons="pak_38_gun(arc: T, ammo: 20)"
    )
    desk.build(text, "--format", "battlescribe", "--only", "whole")
    system = etree.fromstring(Path("build/battlescribe/gear_krieg/gear_krieg.gst").read_bytes())
    weapon, ap = (one.get("name") for one in system.iterfind(".//{*}profile[@typeName='Weapon']"))
    assert (weapon[-1], ap) == ("*", f"{weapon} with AP*")
