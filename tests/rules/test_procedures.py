import json

import pytest
from reading import pages

import gkdsl
from gkdsl.schema.bundle import CARDS

from support import tank

DRILL = """title: Drill
source: Our club
procedure: yes
columns:
  step: {type: text}
  rule: {type: text}
rows:
  - [Charge, "Run at {attack_modifiers.top.modifier}."]
  - [Call, "Beat {%s}."]
"""


def first_page(desk, *flags):
    desk.build(tank(), "--format", "reference", *flags)
    words = next(pages("build/gear_krieg-reference.pdf")).extract_words(
        use_text_flow=True, x_tolerance=1
    )
    return " ".join(word["text"] for word in words)


def test_the_sheet_opens_with_the_procedures(desk):
    page = first_page(desk)
    for title in ("Actions", "Bursts and saturation", "Pinning", "Calling artillery", "Open sheaf"):
        assert title in page
    assert "10 rounds for each point of ROF" in page
    assert "Not acquired" not in page and "{" not in page


@pytest.mark.slow
def test_no_word_on_the_sheet_is_broken(desk):
    desk.build(tank(), "--format", "reference")
    *_, last = pages("build/gear_krieg-reference.pdf")
    assert "Communications Out" in last.extract_text(x_tolerance=1)


def test_they_show_the_scale_and_a_projects_own_figures(desk):
    desk.write("gkdsl.yaml", "gear_krieg:\n  combat: {artillery_aim: 7}\n")
    usual = (CARDS / "gear_krieg/rules/play_scales.yaml").read_text(encoding="utf-8")
    desk.write("rules/play_scales.yaml", usual.replace("5, 5, 5, 5]", "5, 5, 5, 6]"))
    page = first_page(desk, "--scale", "skirmish")
    for words in ("for 7 or more", "6 rounds for each point of ROF", "Not acquired Fire is at −2"):
        assert words in page


def test_only_the_demo_rules_lose_a_step(desk, library):
    desk.write("gkdsl.yaml", "gear_krieg:\n  ruleset: demo\n")
    desk.build(tank(), "--format", "json")
    written = {
        path.stem: path.read_text(encoding="utf-8").count("\n  - [")
        for path in (CARDS / "gear_krieg/rules").glob("steps_in_*")
    }
    usual, demo = (
        {name: len(data["tables"][name]["rows"]) for name in written}
        for data in (library["gear_krieg"], desk.built_json())
    )
    assert usual == written
    assert sum(usual.values()) - sum(demo.values()) == 2


def test_a_projects_own_procedure(desk):
    desk.write("cards/rules/drill.yaml", DRILL % "combat.call")
    desk.build(tank(), "--format", "json")
    steps = json.dumps(desk.built_json()["tables"]["drill"], ensure_ascii=False)
    assert "Run at −3." in steps and "Beat 6." in steps


@pytest.mark.parametrize(
    "name", ["combat.cal", "no.such", "no.such.table", "terrain.no.row", "play_scales.tactical.no"]
)
def test_a_figure_that_does_not_exist_is_reported_at_its_step(desk, name):
    desk.write("cards/rules/drill.yaml", DRILL % name)
    desk.write("cards/a.gk", tank())
    [problem] = gkdsl.check("cards")
    assert (problem["code"], problem["line"]) == ("bad-row", 9)
