"""A form's messages name its own controls, and show no source syntax, flag or command."""

import re
from pathlib import Path
from typing import get_args

import lxml.html
import pytest
from test_codes import CASES, CUT_CALIBRATION

from gkdsl.model.hints import ActionName
from gkdsl.reports.diagnostics import COMMANDS
from gkdsl.studio.hints import BUTTONS

from support import record, slow_except, tank, war

ID = "record=gear_krieg:vehicle:tank"
COMMAND = re.compile(r"(?<![\w-])--[a-z]|\bgkdsl (?:build|check|list|explain|import|campaign|init)")
# Within what is set as code: `field: value`, brackets, quotes, a count, or a word of the grammar.
SYNTAX = re.compile(r'\w: |[(){}\[\]"]|\d x |^[,:]$|\bextends\b|^(?:add|remove|change)\b')
UNMARKED_SYNTAX = re.compile(r"\w\(|[{}]|\bin (?:quotes|brackets)|without quotes")
# These messages are about a file's text, so they quote it. Their hints are checked like any other.
ABOUT_THE_TEXT = {"syntax", "yaml", "bad-table"}


def problems_on(*pages):
    return [problem for page in pages for problem in page.find_class("problem")]


def unfit_for_a_form(problems, quotable=""):
    """The problems that show syntax or a command. A message may quote from `quotable`."""

    def shows_syntax(problem):
        quoted = [code.text for code in problem.xpath("code") if code.text not in quotable]
        advised = problem.xpath("span/code/text()")
        plain = problem.xpath("text() | span[@class='hint']/text()")
        return any(map(SYNTAX.search, quoted + advised)) or any(map(UNMARKED_SYNTAX.search, plain))

    unfit = (one for one in problems if COMMAND.search(one.text_content()) or shows_syntax(one))
    return sorted({" ".join(problem.text_content().split()) for problem in unfit})


def upload(studio, name, content, options=""):
    """The Import page, and its result."""
    chosen = studio.post("/import/choose", files=[("sheet", name, content)], here="/import")
    shown = studio.get(f"{chosen.place}&{options}")
    return [shown.page, studio.get(shown.page.xpath("//@data-load")[0]).page]


def pages_for(studio, command):
    """Does in the studio what the command does."""
    listed = studio.get("/units").page
    links = {link[1:] for link in listed.xpath("//*[@id='problems']//a/@href")}
    pages = [listed, *(studio.get(link).page for link in links if link.startswith("/design"))]
    match command:
        case "import", name, *_:
            pages += upload(studio, name, Path(name).read_bytes())
        case "build", *_, "--format", name:
            answer = studio.post("/export", {"format": name})
            notes = answer.note("notes")
            pages.append(lxml.html.fromstring(notes) if notes else answer.page)
        case ("calibrate",):
            pages.append(studio.post("/costs").page)
        case ("audit",):
            pages.append(studio.get("/costs/audit").page)
    return pages


QUICK = {"missing-field", "missing-argument", "bad-edit", "roster-differs", "bad-cell", "no-name"}


# A language file has no form, so the hints for it show its syntax.
@pytest.mark.parametrize("code", slow_except(QUICK, sorted(set(CASES) - {"bad-translation"})))
def test_no_problem_shows_syntax_or_a_command(desk, studio, code):
    files, command = CASES[code]
    Path("cards/a.gk").unlink()
    for name, content in files.items():
        desk.write(name, content)
    studio.app.files_changed(set())
    problems = problems_on(*pages_for(studio, command))
    assert problems or command != ("check",)
    quotable = [text for text in files.values() if isinstance(text, str)]
    if code in ABOUT_THE_TEXT:
        quotable += [text for problem in problems for text in problem.xpath("code/text()")]
    assert unfit_for_a_form(problems, " ".join(quotable)) == []


BAD_VALUES = ["thick", "-99999", "2.5", "1.500", "7t", "+2", "1/2/3/4/5", "a b", "?", "x" * 10**5]
CONTROLS = [
    ("vehicle:mine", "crew deployment weapons/0/arc"),
    ("nation:land", "color aliases/+"),
    ("vehicle:mine", "armor ground sensors year role notes"),
    ("vehicle:mine", "weapons/0/ammo weapons/0/count weapons/0/name weapons/+"),
    ("weapon:gun", "range damage traits/0/rating"),
    ("squad:men", "sniper quality troopers/0/role troopers/+"),
]


@pytest.mark.parametrize(("key", "paths"), slow_except(CONTROLS[:2], CONTROLS))
def test_no_bad_value_is_answered_with_syntax(studio, desk, key, paths):
    text = "vehicle mine extends tank\nnation land\nsquad men extends german_rifle_squad\n"
    desk.write("cards/b.gk", text + record("weapon gun extends rifle", traits="rof(2)"))
    studio.app.files_changed(set())
    shown = studio.get(f"/design?record=gear_krieg:{key}")
    for path in paths.split():
        problems = []
        for value in BAD_VALUES:
            answer = studio.submit(shown, f"form-{path}", value)
            problems += problems_on(answer.page)
            if answer.status == 200:
                studio.post("/undo")
        assert problems, path
        assert unfit_for_a_form(problems) == []


PLACES = [
    "/design?record=gear_krieg:campaign:dust",
    "/design?record=gear_krieg:battle:one",
    "/design?record=gear_krieg:scenario:s",
    "/design?record=gear_krieg:force:red",
    f"/design?{ID}",
    "/compare?unit=gear_krieg:vehicle:tank",
    "/costs?view=calibration",
    "/export",
    "/import",
]


@pytest.mark.parametrize("place", slow_except(PLACES[:1], PLACES))
def test_no_other_words_on_a_page_show_syntax_or_a_command(studio, desk, place):
    desk.write("cards/war.gk", war() + "scenario s { tv: 500 }")
    studio.app.files_changed(set())
    page = studio.get(place).page
    for shown in (page, *(studio.get(part).page for part in page.xpath("//@data-load"))):
        assert [text for text in shown.xpath("//text()") if COMMAND.search(text)] == []
        assert [text for text in shown.xpath("//code/text()") if SYNTAX.search(text)] == []


def test_only_the_pages_that_show_source_say_how_to_write_it(studio, desk):
    desk.write("cards/a.gk", tank(crew="many"))
    studio.app.files_changed(set())
    for place in (f"/source?{ID}", "/file?name=cards/a.gk"):
        assert "For example: crew: " in studio.get(place).text
    for place in (f"/design?{ID}", "/units", "/export", "/costs"):
        assert re.search(r"For example: \d", studio.get(place).text)


def test_both_front_ends_word_every_action():
    assert {*get_args(ActionName)} == COMMANDS.keys() == BUTTONS.keys()
    assert all(COMMANDS.values())
    assert [name for name, words in BUTTONS.items() if COMMAND.search(words)] == []


# The page on which each action's controls are. Any other action names only the tabs of every page.
ACTIONS_BY_PAGE = {
    "/costs?view=calibration": "calibrate_again calibrate_to_worth calibrate_with_library",
    "/export": "choose_fewer_units choose_force give_tts_address keep_builder_units print_only "
    "remove_ruler",
    "/import": "choose_encoding choose_kind import_edited_sheet map_column prefer_one_side "
    "prefer_sheet update_records",
    "/design?record=gear_krieg:campaign:dust": "record_campaign",
    "/units": "use_fonts",
}


def test_every_control_that_an_action_names_is_on_its_page(studio, desk):
    desk.write("cards/war.gk", war())
    desk.write("rules/calibration.yaml", CUT_CALIBRATION + "end: yes\n")
    studio.app.files_changed(set())
    pages = {place: [studio.get(place).page] for place in ACTIONS_BY_PAGE}
    pages["/import"] = upload(studio, "a.csv", b"Name,Size,Armor,Mood\nA,9,12,glum")
    place_of = {name: place for place, names in ACTIONS_BY_PAGE.items() for name in names.split()}
    controls = "//nav/a | //button | //label | //option | //summary | //h3"
    for name, words in BUTTONS.items():
        shown = pages[place_of.get(name, "/units")]
        labels = [one.text_content().strip() for page in shown for one in page.xpath(controls)]
        for label in re.findall("“(.*?)”", words):
            assert any(text.startswith(label) for text in labels), (name, label)


def test_a_picker_shows_an_unknown_year_as_a_question_mark(studio):
    studio.post("/new", {"copy": "gear_krieg:force:kampfgruppe", "name": "Twin"})
    form = studio.get("/design?record=gear_krieg:force:twin").page
    picker = form.xpath("//@data-dialog[contains(., 'path=support')]")[-1]
    assert "Germany · ? · Battery" in studio.get(picker).text
