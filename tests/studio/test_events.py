"""Scenarios, campaigns and battles in their forms."""

from pathlib import Path

import pytest

from support import TANK_TV, campaign, war

WAR = """force f "Ours" { units: 2 x tank(name: "T1") }
campaign c {
  tv: 100
  commands: f
  battles: b
}
battle b { victory_points: f(2) }
"""


def opened(studio, desk, text, record):
    desk.write("cards/b.gk", text)
    studio.app.files_changed(set())
    return studio.get(f"/design?record=gear_krieg:{record}")


def options(shown, path):
    return shown.page.get_element_by_id(f"in-{path}").xpath("option/@value")


def test_a_scenario_is_chosen_from_its_tables_or_rolled_and_that_can_be_undone(studio, desk):
    shown = opened(studio, desk, "scenario s { tv: 500 }", "scenario:s")
    assert options(shown, "theater") == ["", "european", "north_african", "far_eastern"]
    shown = studio.submit(shown, "form-theater", "far_eastern")
    chosen = Path("cards/b.gk").read_text("utf-8")
    shown = studio.post("/design/roll?record=gear_krieg:scenario:s", here=shown.place)
    assert shown.note("message") == "Made 10 rolls"
    assert "theater: far_eastern" in Path("cards/b.gk").read_text("utf-8")
    assert "Roll the dice" not in shown.text
    studio.post("/undo")
    assert Path("cards/b.gk").read_text("utf-8") == chosen


def test_a_battle_offers_its_units_and_shows_what_follows(studio, desk):
    shown = opened(studio, desk, WAR, "battle:b")
    assert options(shown, "lost/+") == ["", "T1", "T2"]
    shown = studio.submit(shown, "form-lost/+", "T2")
    assert 'lost: "T2"' in Path("cards/b.gk").read_text("utf-8")
    assert f"{TANK_TV} of {2 * TANK_TV}" in shown.text_of("report-1")
    shown = studio.submit(shown, "form-hits/+", "T1")
    shown = studio.submit(shown, "form-hits/0/damage", "heavy")
    assert "Armor now 10/20/30" in shown.text_of("report-2")
    shown = studio.submit(shown, "form-experience/+", "T2")
    assert "T2 was lost in B" in shown.text_of("entry-experience/0")


def picker(studio, shown, path):
    return studio.get(shown.page.get_element_by_id(f"in-{path}").get("data-dialog")).page


def pickable(studio, shown, path):
    values = picker(studio, shown, path).xpath("//*[@name='source' or @name='new']/@value")
    return [value.partition("(")[0] for value in values]


def test_a_battle_offers_only_what_each_list_can_take(studio, desk):
    text = war("crusader_3, matilda_2, german_rifle_squad", ['lost: "Red #2"'])
    text = text.replace("battles: one", "battles: one, two")
    text += 'battle two { hits: "Red #1"(light)\n casualties: "Red #3"(killed: 1)\n'
    shown = opened(studio, desk, text + 'lost: "Wagen 3"\n victory_points: red(1) }', "battle:two")
    assert options(shown, "hits/+") == ["", "Red #1", "Wagen 1", "Wagen 2"]
    assert options(shown, "lost/0") == ["Red #1", "Red #3", "Wagen 1", "Wagen 2", "Wagen 3"]
    assert options(shown, "repairs/+") == ["", "Red #1"]
    assert options(shown, "replacements/+") == ["", "Red #3"]
    assert options(shown, "no_fuel/+") == [""]
    assert "Red #3 (Rifle Squad)" in shown.text_of("in-casualties/+")
    assert "fire_control" in options(shown, "hits/0/system")
    assert "kwk_50mm_l60" not in options(shown, "hits/0/system")
    assert pickable(studio, shown, "holds_field") == ["blue", "red"]
    assert pickable(studio, shown, "victory_points/+") == ["blue"]
    assert not shown.page.get_element_by_id("in-casualties/0/wounds").xpath("ancestor::details")


def test_a_campaign_adds_a_new_battle_of_its_own(studio, desk):
    shown = opened(studio, desk, war(more="battle spare"), "campaign:dust")
    assert pickable(studio, shown, "battles/+") == ["battle", "spare"]
    assert picker(studio, shown, "battles/+").xpath("//*[@name='name']/@value") == ["Battle 2"]
    shown = studio.submit(shown, "form-battles/+", new="battle", name="The Ford")
    assert options(shown, "lost/+")[1:3] == ["Red #1", "Red #3"]
    assert campaign()["battles"] == ["one", "the_ford"]


@pytest.mark.parametrize(
    ("figures", "saved"),
    [("", "repair: 3"), ("figures: tiger_e(supply: 5)", "supply: 5, repair: 3")],
)
def test_a_roll_that_lacks_a_figure_asks_for_it(studio, desk, figures, saved):
    text = war("tiger_e", ['hits: "Red #1"(heavy)'])
    text = text.replace("battles: one", f"battles: one\n  {figures}")
    shown = opened(studio, desk, text, "battle:one")
    assert "no repair figure for Tiger Ausf E in 1942" in shown.text_of("question-repair-tiger_e")
    assert "`" not in shown.text
    assert studio.submit(shown, "question-repair-tiger_e", "hard").status == 422
    shown = studio.submit(shown, "question-repair-tiger_e", "3")
    assert f"tiger_e({saved})" in Path("cards/b.gk").read_text("utf-8")
    assert not shown.page.find_class("question")
    studio.post("/design/roll?record=gear_krieg:battle:one")
    assert 'repairs: "Red #1"(' in Path("cards/b.gk").read_text("utf-8")


def test_they_are_listed_with_the_forces(studio, desk):
    opened(studio, desk, WAR, "campaign:c")
    assert "Campaigns" in studio.get("/forces").text
    assert "Campaigns" not in studio.get("/units").text
