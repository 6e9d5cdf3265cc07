"""An error stops the outputs that it could change, and no others."""

from pathlib import Path

import pytest

import gkdsl
from gkdsl.schema.bundle import CARDS

from support import SILHOUETTE, TANK_TV, tank

AMENDED = "weapon kwk_50mm_l60 extends kwk_50mm_l60"
INNER = 'force inner "Inner" {\n  nation: germany\n  year: 1942\n  units: tank\n}\n'
OUTER = 'force outer "Outer" {\n  nation: germany\n  year: 1942\n  units: inner\n}\n'
UNRELATED = {
    "a bad value": {"cards/b.gk": tank("other", crew="many")},
    "an unknown id": {"cards/b.gk": tank("other", weapons="no_such_gun")},
    "a line that names the same gun": {"cards/b.gk": tank("other", weapons="kwk_50mm_l60(arc: T")},
    "a missing colon": {"cards/b.gk": tank("other").replace("nation:", "nation")},
    "an open brace": {"cards/b.gk": tank("other").replace("}", "")},
    "an open quote": {"cards/b.gk": tank("other").replace('Tank"', "Other")},
    "a stray brace": {"cards/b.gk": "}\n"},
    "an unknown kind": {"cards/b.gk": "spaceship other { crew: 2 }"},
    "the same file": {"cards/a.gk": tank("other", crew="4 4") + tank() + INNER + OUTER},
    "a duplicate": {"cards/b.gk": tank("other") * 2},
    "an amendment": {"cards/b.gk": "vehicle tiger_e extends tiger_e { crew: many }"},
    "another force": {"cards/b.gk": "force other { units: nothing }"},
    "a picture": {"cards/b.gk": tank("other", image='"gone.png"')},
    "a chapter": {"gkdsl.yaml": "book:\n  chapters: [gone.md]\n"},
    "a table": {"gkdsl.yaml": "", "rules/weather_at_sea.yaml": "rows: [\n"},
    "a pack's record": {"gkdsl.yaml": "uses: [p]", "p/p.gk": tank("other", crew="many")},
}
RELATED = {
    "itself": {"cards/a.gk": tank(crew="many")},
    "a line of its own": {"cards/a.gk": tank(crew="4 4")},
    "an early brace": {"cards/a.gk": tank() + "  sensors: 0\n}\n"},
    "its duplicate": {"cards/b.gk": tank()},
    "its gun": {"cards/b.gk": AMENDED + " { accuracy: lots }"},
    "its gun's duplicate": {"cards/b.gk": f"{AMENDED}\n{AMENDED}\n"},
    "a mistyped kind": {"cards/b.gk": AMENDED.replace("weapon", "zzz") + " { accuracy: 1 }"},
    "no kind": {"cards/b.gk": AMENDED.removeprefix("weapon ") + " { accuracy: 1 }"},
    "a colon for a header": {"cards/b.gk": AMENDED.replace(" ", ": ", 1) + " { accuracy: 1 }"},
    "a header in a comment": {"cards/b.gk": f"# {AMENDED} {{\n  accuracy: 1\n}}\n"},
    "a swallowed line": {"cards/b.gk": f"vehicle b extends t26 {{ crew: 2 {AMENDED} {{ rof: 1 }}"},
    "a swallowed record": {
        "cards/b.gk": f'vehicle b extends t26 {{\n  lore: "Old\n{AMENDED} {{\n  a"\n  rof 1\n}}\n'
    },
    "a pack's hidden amendment": {"gkdsl.yaml": "uses: [p]", "p/p.gk": f"x {AMENDED} {{ rof: 1 }}"},
    "an unreadable file": {"cards/b.gk": b"# \xff\xff\x00\x81"},
    "an unknown game": {"cards/b.gk": "game chess\n"},
    "house rules": {"gkdsl.yaml": "gear_krieg:\n  prefer_computed: perhaps\n"},
    "a missing pack": {"gkdsl.yaml": "uses: [gone]"},
    "a calibration": {"gkdsl.yaml": "", "rules/calibration.yaml": "figures: [\n"},
}
QUESTIONS = [
    ("show", "tank"),
    ("explain", "tank"),
    ("odds", "tank", "t26"),
    ("compare", "tank,t26"),
]
WITHOUT_AN_ERROR = []  # the results that are expected, kept from the first case


def write(desk, files):
    for name, content in {"cards/a.gk": tank() + INNER + OUTER, **files}.items():
        desk.write(name, content)


def cases(files_by_name, quick):
    return [
        pytest.param(files, id=name, marks=() if name in quick else pytest.mark.slow)
        for name, files in files_by_name.items()
    ]


@pytest.mark.parametrize("files", cases(UNRELATED, quick=["a bad value"]))
def test_an_unrelated_error_changes_no_card_and_no_answer(desk, files):
    def results():
        built = desk.ok("build", "--only", "outer", "--format", "pdf")
        answers = [desk.ok(*question).out for question in QUESTIONS[1:]]
        return built.err, (Path("build/gear_krieg.pdf").read_bytes(), answers)

    if not WITHOUT_AN_ERROR:
        write(desk, {})
        WITHOUT_AN_ERROR.extend(results()[1])
    write(desk, files)
    messages, with_the_error = results()
    assert list(with_the_error) == WITHOUT_AN_ERROR
    assert "does not affect what you asked for" in messages and "error[" not in messages
    assert desk.run("check").status == 1


@pytest.mark.parametrize(
    "files", cases(RELATED, quick=["itself", "its gun", "no kind", "house rules"])
)
def test_an_error_that_could_change_the_result_stops_it(desk, files):
    write(desk, files)
    for command in [("build", "--only", "tank"), *QUESTIONS]:
        result = desk.run(*command)
        assert (result.status, result.out) == (1, ""), command
        assert "error[" in result.err and "does not affect" not in result.err
    assert not Path("build").exists()


@pytest.mark.parametrize("header", ['v "V" extends tank { crew: many }', 'v "V extends tank {}'])
def test_a_card_depends_on_the_variants_that_it_lists(desk, header):
    write(desk, {"cards/b.gk": f"vehicle {header}"})
    assert desk.run("build", "--only", "tank", "--format", "pdf").status == 1


def test_a_table_stops_what_reads_it(desk):
    text = (CARDS / "gear_krieg/rules/attack_modifiers.yaml").read_text("utf-8")
    write(desk, {"gkdsl.yaml": "", "rules/attack_modifiers.yaml": text + "rows: [\n"})
    assert desk.run("odds", "tank", "t26").status == 1
    assert desk.run("build", "--only", "tank", "--format", "json").status == 1
    assert desk.run("explain", "tank").status == 1
    desk.ok("explain", "german_rifle_squad")
    # Unlike the default formula, this one reads no modifiers.
    desk.write("gkdsl.yaml", SILHOUETTE)
    desk.ok("explain", "tank")


def test_a_chapter_stops_only_the_book(desk):
    write(desk, UNRELATED["a chapter"])
    assert desk.run("build", "--format", "book").status == 1
    desk.ok("build", "--format", "json")


@pytest.mark.parametrize("case", ["a bad value", "a stray brace", "a duplicate"])
def test_the_whole_project_needs_all_its_sources(desk, case):
    write(desk, UNRELATED[case])
    assert desk.run("build", "--format", "json").status == 1


@pytest.mark.slow
def test_a_packs_error_stops_only_what_uses_it(desk):
    write(desk, UNRELATED["a pack's record"])
    desk.ok("build", "--format", "json")
    for command in (["build", "--format", "json"], ["balance"], ["audit"]):
        assert desk.run(*command, "--library").status == 1


def test_the_api_and_json_answers_agree(desk):
    write(desk, UNRELATED["a bad value"])
    assert gkdsl.build(only="tank", formats="json") == [Path("build/gear_krieg.json")]
    assert gkdsl.explain("tank")["tv"]["value"] == TANK_TV
    answer = desk.ok("explain", "tank", "--json").json
    assert (answer["ok"], answer["errors"], answer["problems"][0]["code"]) == (True, 0, "bad-value")
    for stopped in (gkdsl.load, lambda: gkdsl.explain("other"), lambda: gkdsl.build(only="other")):
        with pytest.raises(gkdsl.SourceError, match="many"):
            stopped()
