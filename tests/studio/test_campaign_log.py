"""The studio records a campaign, and its log follows each edit of a force."""

from pathlib import Path

import pytest

import gkdsl

from support import campaign, fates, slow_except, standings, war

A = Path("cards/a.gk")
CRUSADER, MATILDA = ("crusader_3", "heavy"), ("matilda_2", "lost")


def opened(studio, desk, text, record="force:red"):
    desk.write(A, text)
    studio.app.files_changed(set())
    return studio.get(f"/design?record=gear_krieg:{record}")


def move_up(studio, shown, path):
    return studio.submit(shown, f"tools-{path}", action="/design/move-up")


def remove(studio, shown, path):
    return studio.submit(shown, f"tools-{path}")


def pick(studio, shown, path, id_):
    return studio.submit(shown, f"form-{path}", source=id_)


def codes():
    return [problem["code"] for problem in gkdsl.check("cards")]


def test_moving_a_unit_keeps_its_fate_and_one_undo_takes_all_back(studio, desk):
    shown = opened(studio, desk, war())
    table = standings()
    move_up(studio, shown, "units/1")
    assert fates() == {"Red #1": MATILDA, "Red #2": CRUSADER}
    assert (standings(), codes()) == (table, [])
    studio.post("/undo")
    assert A.read_text("utf-8") == war()


@pytest.mark.parametrize(("line", "lost"), [(0, "Red #1"), (1, "Red #2 (removed)"), (2, "Red #2")])
def test_deleting_one_of_several_like_units(studio, desk, line, lost):
    shown = opened(studio, desk, war("matilda_2, matilda_2, matilda_2", ['lost: "Red #2"']))
    table = standings()
    remove(studio, shown, f"units/{line}")
    assert (fates(), standings(), codes()) == ({lost: MATILDA}, table, ["roster-differs"])


def test_a_new_unit_never_takes_a_deleted_ones_past(studio, desk):
    shown = remove(studio, opened(studio, desk, war()), "units/1")
    pick(studio, shown, "units/+", "matilda_2")
    assert fates() == {"Red #1": CRUSADER, "Red #2 (removed)": MATILDA}


def test_naming_a_unit_a_key_at_a_time_and_then_the_force(studio, desk):
    shown = opened(studio, desk, war())
    for typed in ("W", "Wagen 1", "Wagen 12"):
        shown = studio.submit(shown, "form-units/1/name", typed)
        assert (fates(), codes()) == ({"Red #1": CRUSADER, typed: MATILDA}, [])
    studio.submit(shown, "name", "Crimson")
    assert (fates(), codes()) == ({"Crimson #1": CRUSADER, "Wagen 12": MATILDA}, [])


def test_a_label_that_is_led_by_its_command_follows_the_name_and_the_id(studio, desk):
    log = ['lost: "Blue, Wagen 1"', 'hits: "blue, Wagen 2"(light)']
    shown = opened(studio, desk, war('2 x matilda_2(name: "Wagen 1")', log), "force:blue")
    before = fates()
    studio.submit(shown, "name", "Azure")
    studio.post("/rename?record=gear_krieg:force:blue", {"id": "grey"})
    assert (fates(), codes()) == (before, [])


def test_an_edit_inside_a_formation(studio, desk):
    troop = 'force troop "Troop" { units: crusader_3, matilda_2 }\n'
    log = ['lost: "Troop 2 #2"', 'absent: "Troop 1"']
    shown = opened(studio, desk, war("2 x troop", log, troop), "force:troop")
    studio.submit(move_up(studio, shown, "units/1"), "name", "Platoon")
    assert (fates(), codes()) == ({"Platoon 2 #1": MATILDA}, [])


def test_a_design_is_recorded_at_its_price_before_the_edit(studio, desk):
    terrier = "vehicle terrier extends crusader_3 { armor: 12 }"
    text = war(log=["requests: terrier(red, roll: 7)"], more=terrier)
    shown = opened(studio, desk, text, "vehicle:terrier")
    table = standings()
    studio.submit(shown, "form-armor", "19")
    assert (standings(), codes()) == (table, [])


def test_a_purchase_that_is_changed_is_priced_again(studio, desk):
    shown = opened(studio, desk, war(log=["requests: crusader_3(red, roll: 7)"]), "battle:one")
    shown = studio.submit(shown, "form-requests/0/roll", "6")
    price = gkdsl.explain("crusader_3")["tv"]["value"]
    assert f"paid: {price}," in A.read_text("utf-8").partition("requests")[2]
    pick(studio, shown, "requests/0/id", "universal_carrier")
    red = next(one for one in campaign()["standings"] if one["id"] == "red")
    assert (red["units"][-1]["id"], red["vp_spent"]) == ("universal_carrier", 1)


def test_a_line_that_is_cut_and_pasted_in_the_source_is_the_same_unit(studio, desk):
    opened(studio, desk, war())
    for units in ("crusader_3, universal_carrier", "matilda_2, crusader_3, universal_carrier"):
        shown = studio.get("/source?record=gear_krieg:force:red")
        text = f'force red "Red" {{\n  units: {units}\n}}'
        studio.submit(shown, shown.page.xpath("//form[.//textarea]/@id")[0], text=text)
    assert (fates(), codes()) == ({"Red #1": MATILDA, "Red #2": CRUSADER}, [])


def test_the_campaigns_page_fixes_an_edit_by_hand(studio, desk):
    shown = opened(studio, desk, war(), "campaign:dust")
    assert "Update the record" in shown.text
    shown = studio.post("/record?record=gear_krieg:campaign:dust", here=shown.place)
    assert ("Update the record" in shown.text, codes()) == (False, [])
    text = A.read_text("utf-8").replace("crusader_3, matilda_2,", "matilda_2, crusader_3,")
    shown = opened(studio, desk, text, "campaign:dust")
    assert "Update the record" in shown.text
    assert "--record" not in shown.text
    studio.post("/record?record=gear_krieg:campaign:dust", here=shown.place)
    assert fates() == {"Red #1": MATILDA, "Red #2": CRUSADER}


@pytest.mark.parametrize("way", slow_except(["copy"], ["copy", "variant"]))
def test_a_copy_of_a_campaign_has_battles_of_its_own(studio, desk, way):
    opened(studio, desk, war())
    before = campaign()
    shown = studio.post("/new", {way: "gear_krieg:campaign:dust", "name": "Again"})
    assert (fates(id_="again"), codes()) == (fates(), [])
    studio.post("/design/roll?record=gear_krieg:campaign:again", here=shown.place)
    assert (campaign(), campaign(id_="again")["rolls_due"]) == (before, [])


def test_a_copy_of_the_librarys_campaign_can_be_played(studio):
    studio.post("/new", {"copy": "gear_krieg:campaign:road_to_the_pass", "name": "Ours"})
    assert studio.post("/design/roll?record=gear_krieg:campaign:ours").status == 200
    assert campaign(id_="ours")["rolls_due"] == []


def test_a_whole_file_is_recorded_before_it_can_be_typed_in(studio, desk):
    def is_locked(shown):
        return bool(shown.page.xpath("//textarea/@readonly"))

    opened(studio, desk, war())
    shown = studio.get("/file?name=cards/a.gk")
    assert is_locked(shown)
    shown = studio.submit(shown, "record")
    assert (is_locked(shown), codes()) == (False, [])
    text = A.read_text("utf-8").replace("crusader_3, matilda_2,", "matilda_2, crusader_3,")
    assert not is_locked(studio.submit(shown, "text", text=text))
    assert "unit-moved" in codes()


def test_a_campaign_that_is_being_typed_does_not_lock_its_file(studio):
    shown = studio.submit(studio.get("/file?name=cards/a.gk"), "text", text=war())
    assert (shown.page.xpath("//textarea/@readonly"), A.read_text("utf-8")) == ([], war())


def test_undo_does_not_give_a_later_entry_to_another_unit(studio, desk):
    move_up(studio, opened(studio, desk, war()), "units/1")
    text = A.read_text("utf-8").replace("  victory", '  ammunition: "Red #2"(5)\n  victory')
    desk.write(A, text)
    assert "would alter a campaign's past" in studio.post("/undo").text
    assert A.read_text("utf-8") == text


def test_a_name_that_a_bought_unit_has_is_refused(studio, desk):
    log = ['requests: crusader_3(red, name: "New 1", roll: 7)', 'lost: "Red #2"']
    shown = opened(studio, desk, war(log=log))
    assert "already has" in studio.submit(shown, "form-units/1/name", "new 1").text
    studio.submit(shown, "form-units/1/name", "New 12")
    assert (fates(), codes()) == ({"New 12": MATILDA}, [])


@pytest.mark.parametrize(
    ("units", "label"), [("3 x matilda_2, crusader_3", "Red #3"), ("3 x troop", "Troop 3 #1")]
)
def test_a_count_that_dips_while_it_is_typed_loses_nobody(studio, desk, units, label):
    text = war(units, [f'lost: "{label}"'], "force troop { units: matilda_2 }")
    shown = opened(studio, desk, text)
    for count in ("1", "12", "2", "3"):
        shown = studio.submit(shown, "form-units/0/count", count)
    assert (fates(), codes()) == ({label: MATILDA}, [])
