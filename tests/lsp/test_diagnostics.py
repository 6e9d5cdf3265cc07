"""An editor is told what `check` would say, and is offered its hints as changes."""

import pytest
from editor import CAPABLE, Editor, address
from mistakes import MISTAKES

from support import record, tank

TEXTS = [text for text, _ in MISTAKES]


def test_each_mistake_has_checks_code_words_and_place(editor, desk):
    for text in TEXTS:
        (expected,) = desk.problems(text.replace("§", ""))
        (found,) = editor.type(text).problems()
        assert (found["code"], found["source"]) == (expected["code"], "gkdsl")
        assert found["message"] == f"{expected['message']}\n{expected['hint'] or ''}".strip()
        assert found["range"]["start"] == editor.cursor
        assert found["severity"] == {"error": 1, "warning": 2}[expected["severity"]]


def test_unsaved_text_is_held_to_the_size_of_a_file(editor):
    assert editor.type("#" * (16 * 1024**2 + 1)).codes() == ["limit"]
    assert editor.type(tank()).codes() == []


def test_unsaved_text_counts_in_other_files_until_it_is_closed(editor, desk):
    desk.write("cards/a.gk", tank())
    desk.write("cards/b.gk", "force f { units: tank }")
    assert editor.type("force f { units: tank }", "cards/b.gk").codes() == []
    assert editor.type(tank("renamed")).codes("cards/b.gk") == ["unknown-id"]
    editor.close("cards/a.gk")
    editor.until(lambda: editor.published[address("cards/b.gk")] == [])
    assert "workspace/inlayHint/refresh" in editor.asked


def test_a_clash_points_to_the_other_record(editor, desk):
    desk.write("cards/0.gk", tank())
    (clash,) = editor.type(tank()).problems()
    (other,) = (one["location"] for one in clash["relatedInformation"])
    assert (other["uri"], editor.covered(other)) == (address("cards/0.gk"), "tank")


def test_a_file_of_nonsense_gets_only_so_many_messages(editor):
    assert len(editor.type("nosuch a\n" * 500).problems()) == 100


def test_one_kind_of_message_does_not_crowd_out_another(editor):
    many = "".join(f"vehicle v{number} extends nothing\n" for number in range(150))
    codes = editor.type(many + tank(crew="0")).codes()
    assert (len(codes), set(codes)) == (100, {"unknown-id", "out-of-range"})


@pytest.mark.parametrize(
    "encoding",
    [
        "utf-16",
        pytest.param("utf-8", marks=pytest.mark.slow),
        pytest.param("utf-32", marks=pytest.mark.slow),
    ],
)
def test_positions_are_right_after_accents_and_emoji(desk, encoding):
    editor = Editor(capabilities=CAPABLE | {"general": {"positionEncodings": [encoding]}})
    assert editor.capabilities["positionEncoding"] == encoding
    heading = 'vehicle a "Kö\u0301nig 🐅𝔊 九" extends '
    for start in ("", "\ufeff", "# a\u2028b\x0cc\x85\n", "# 🐅\r\n\r\n", "# é\r\r"):
        (found,) = editor.type(f"{start}{heading}§panzer_3ff").problems()
        assert (editor.covered(found), found["range"]["start"]) == ("panzer_3ff", editor.cursor)
        fixed = editor.after(editor.fixes()[0]["edit"])[editor.uri]
        assert fixed == f"{start}{heading}panzer_3f"
        editor.type(f"{start}{heading}panzer_3f§")
        assert editor.covered(editor.here("hover")) == "panzer_3f"
    assert (editor.leave(), editor.log) == (0, "")


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (tank().replace("armor", "armuor"), tank()),
        (tank(nation="germny"), tank()),
        (tank().replace("vehicle", "vehicel"), tank()),
        (tank().replace("crew: 4", "crew = 4"), tank()),
        (tank().replace("fire_control:", "fire control"), tank()),
        (tank().replace("weapons:", "add weapons"), tank().replace("weapons", "add weapons")),
        (
            tank(flaws="overheating # a\n  inefficient_controls(2)"),
            tank(flaws="overheating, # a\n  inefficient_controls(2)"),
        ),
        (tank(ground="4-7"), tank()),
        (tank(deployment="1,000km"), tank(deployment="1000km")),
        (tank(weapons="2 light_mg(ammo: 9)"), tank(weapons="2 x light_mg(ammo: 9)")),
        ("vehicle panzer_3ff extends panzer_3fff", "vehicle panzer_3ff extends panzer_3f"),
        (tank(deployment="200"), tank()),
        (tank(armor="12/24/35"), tank(armor="12/24/36")),
        (tank(ground="7/4"), tank()),
        (tank(weapons="light_mg(amo: 200)"), tank(weapons="light_mg(ammo: 200)")),
        (tank(weapons="2 light_mg"), tank(weapons="2 x light_mg")),
        (tank(perks="stealth"), tank(perks="stealth(rating: ?)")),
        (tank(crew=None), tank(crew=None).replace("}", "  crew: ?\n}")),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_hint_is_a_quick_fix(editor, wrong, right, end):
    first, *_ = editor.type(wrong.replace("\n", end)).fixes()
    assert editor.after(first["edit"]) == {editor.uri: right.replace("\n", end)}


@pytest.mark.parametrize(
    "text", [tank(weapons="light_mg(arc: R, ammo: 9)"), tank(crew="4\n  /* c */")]
)
def test_no_fix_is_offered_where_it_would_be_a_guess(editor, text):
    assert editor.type(text).codes()
    assert editor.fixes() == []


@pytest.mark.slow
def test_every_quick_fix_takes_its_message_away(editor):
    fixed = 0
    for text in TEXTS:
        (problem,) = editor.type(text).problems()
        results = [editor.after(fix["edit"])[editor.uri] for fix in editor.fixes()]
        for result in results:
            left = editor.type(result).problems()
            assert problem["message"] not in [one["message"] for one in left], result
            assert "syntax" not in editor.codes(), result
        fixed += bool(results)
    assert fixed > len(TEXTS) / 3


def test_fixes_are_for_the_lines_and_the_kind_asked(editor):
    editor.type(record("vehicle v extends panzer_3f", nation="germny", armuor="§9"))
    line = {"start": editor.cursor, "end": editor.cursor}
    for only, titles in ((["quickfix"], ["Write `armor`"]), (["refactor"], [])):
        found = editor.here("codeAction", range=line, context={"diagnostics": [], "only": only})
        assert [fix["title"] for fix in found] == titles


def test_a_scenario_follows_the_campaign_that_comes_to_play_it(editor, desk):
    army = tank(printed_tv=40) + 'force f { units: 2 x tank(name: "T1") }\n'
    desk.write("cards/b.gk", text := army + "scenario s { tv: 50\n red_force: f }")
    assert editor.type(text, "cards/b.gk").codes() == ["over-budget"]
    war = "campaign c { tv: 80\n commands: f\n battles: b }\nbattle b { scenario: s\n absent: %s }"
    assert editor.type(war % '"T2"').codes("cards/b.gk") == []
    assert editor.type(war % "none").codes("cards/b.gk") == ["over-budget"]
