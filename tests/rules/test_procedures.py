import json
from itertools import islice, product
from statistics import median

import pytest
from reading import pages

import gkdsl
from gkdsl.model.theme import THEMES
from gkdsl.schema.bundle import CARDS

from support import first_is_quick, tank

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


# What the front and the back must say, in this order.
FRONT = (
    *("DICE", "Each further 6 adds 1", "Fumbles", "THE TURN", "1. Declare", "2. Initiative"),
    *("3. Activate", "4. End the turn", "+2 to one defense roll", "+3 to all the unit's defense"),
    *("MOVEMENT", "Top speed:", "Turning:", "Dangerous terrain:", "2 MP on foot", "Rough"),
    *("SIGHT", "Visual, day", "Concealment +3 +2 ? ?", "ACTIONS", "Extra action", "Fire arcs"),
)
BACK = (
    *("ATTACK", "−1 for each Pinned counter", "Stationary +2", "Rear −2", "Modifier −3 −2 −1 0 +1"),
    *("DAMAGE TO VEHICLES", "Overkill 3", "Subtable A, +1", "Cannot move", "It explodes"),
    *("BURSTS AND SATURATION", "Walking fire:", "INFANTRY", "Stamina", "ROF bonus 0 +1 +2 +3"),
    *("First trooper 1 3 5 6 8 ?", "PINNING", "against 4", "END OF THE TURN", "Clear up:"),
)


def sheet(desk, *flags):
    """The words of each page."""
    desk.build(tank(), "--format", "reference", *flags)
    spacing = {"use_text_flow": True, "x_tolerance_ratio": 0.15}
    return [
        " ".join(word["text"] for word in page.extract_words(**spacing))
        for page in pages("build/gear_krieg-reference.pdf")
    ]


def bundled(name):
    return (CARDS / f"gear_krieg/rules/{name}.yaml").read_text(encoding="utf-8")


def assert_in_order(page, phrases):
    for phrase in phrases:
        _before, found, page = page.partition(phrase)
        assert found, phrase


@pytest.mark.parametrize(
    "choices",
    first_is_quick(
        [
            " ".join(choices)
            for choices in product(
                ("letter", "a4"), THEMES, ("tactical", "skirmish"), ("companion", "demo")
            )
        ]
    ),
)
def test_the_first_two_pages_run_a_turn(desk, choices):
    paper, theme, scale, ruleset = choices.split()
    desk.write("gkdsl.yaml", "gear_krieg:\n  ruleset: demo\n" if ruleset == "demo" else "")
    front, back, *rest = sheet(desk, "--paper", paper, "--theme", theme, "--scale", scale)
    assert_in_order(front, (f"A turn at {scale} scale", *FRONT))
    assert_in_order(back, BACK)
    assert_in_order(" ".join(rest), ("Open sheaf", "Ramming", "SCALES", "SCENARIOS", "CAMPAIGNS"))
    assert ("Obscurement at skirmish scale" in front) == (scale == "skirmish")
    assert ("Also an action" in front) == (scale == "skirmish")
    assert ("Two make a Heavy" in back) == (ruleset == "demo")
    assert "{" not in front + back and "Attack modifiers" not in " ".join(rest)
    for page in islice(pages("build/gear_krieg-reference.pdf"), 2):
        assert median(letter["size"] for letter in page.chars) > 7


@pytest.mark.slow
def test_a_projects_long_table_runs_on_and_loses_nothing(desk):
    rows = "".join(f"  - [~, Drill {n}, {'March on. ' * 20}Halt {n}.]\n" for n in range(40))
    desk.write("cards/rules/steps_in_moving.yaml", bundled("steps_in_moving") + rows)
    desk.write("cards/rules/drill.yaml", DRILL % "combat.call")
    drills = [f"Halt {n}." for n in range(40)]
    words = " ".join(sheet(desk))
    assert_in_order(words, ("MOVEMENT", *drills, "Fire arcs", *BACK, "HOUSE TABLES", "Beat 6."))


@pytest.mark.slow
def test_a_project_chooses_what_its_first_sheet_has(desk):
    plan = bundled("first_sheet").replace("Actions, fire_arcs", "Our drill, drill")
    desk.write("cards/rules/first_sheet.yaml", plan)
    desk.write("cards/rules/drill.yaml", DRILL % "combat.call")
    front, _back, *rest = sheet(desk)
    assert_in_order(front, ("ACTIONS", "OUR DRILL", "Call: Beat 6."))
    assert "Fire arcs" in " ".join(rest) and "Beat 6." not in " ".join(rest)


def test_the_first_sheet_cannot_have_an_unknown_table(desk):
    desk.write(
        "cards/rules/first_sheet.yaml", bundled("first_sheet").replace("fire_arcs", "fire_arc")
    )
    desk.write("cards/a.gk", tank())
    result = desk.run("build", "--format", "reference")
    assert result.status == 1
    assert "first_sheet.yaml" in result.err and "`fire_arcs`" in result.err


@pytest.mark.slow
def test_no_word_on_the_sheet_is_broken(desk):
    words = " ".join(sheet(desk, "--theme", "manual"))
    assert_in_order(words, ("1–3 Ruptured", "1–2 Cinematic", "Communications Out"))


def test_the_text_has_a_projects_own_figures(desk):
    figures = "combat: {artillery_aim: 7, pinned: -2}, playtest: {recovery: 5}"
    desk.write("gkdsl.yaml", f"gear_krieg: {{{figures}, squads: {{movement: 3}}}}")
    scales = bundled("play_scales").replace("5, 5, 5, 5]", "5, 5, 5, 6]")
    desk.write("cards/rules/play_scales.yaml", scales)
    own = 'one roll", 1]\n  - [defensive_maneuvers, Situation, Dodging, 4]'
    defense = bundled("defense_modifiers").replace('one roll", 2]', own)
    desk.write("cards/rules/defense_modifiers.yaml", defense)
    front, back, third, *_ = sheet(desk, "--scale", "skirmish")
    assert_in_order(front, ("+1 to one defense", "+4 to all", "3 MP on foot", "Fire is at −2"))
    assert_in_order(back, ("−2 for each Pinned", "Dodging +4", "6 rounds for each", "against 5"))
    assert "for 7 or more" in third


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
