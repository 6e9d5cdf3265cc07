"""Scenarios, campaigns and battles in their forms."""

from pathlib import Path

from support import TANK_TV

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


def test_they_are_listed_with_the_forces(studio, desk):
    opened(studio, desk, WAR, "campaign:c")
    assert "Campaigns" in studio.get("/forces").text
    assert "Campaigns" not in studio.get("/units").text
