"""One mistake gives one message, at its place."""

from pathlib import Path

import pytest
from mistakes import MISTAKES

from support import tank


@pytest.mark.parametrize(("text", "code"), MISTAKES, ids=[code for _, code in MISTAKES])
def test_one_mistake_gives_one_message(desk, text, code):
    before = text[: text.index("§")].split("\n")
    found = [(p["code"], p["line"], p["column"]) for p in desk.problems(text.replace("§", ""))]
    assert found == [(code, len(before), len(before[-1]) + 1)]


def test_the_wording(desk, same_as_file):
    reports = []
    for text, _ in MISTAKES:
        desk.write("a.gk", text.replace("§", ""))
        reports.append(desk.run("check", "a.gk").err.replace("\x07", "?"))
    same_as_file(Path(__file__).with_name("messages.txt"), "\n".join(reports))


def test_independent_mistakes_are_all_reported_in_one_run(desk):
    lines = "[\n  light_mg(arc: T\n  rifel\n  smg(ammo: 1,5)\n  ]"
    text = tank(crew="4;", ground="7/4", weapons=lines).replace("armor", "armuor")
    codes = ["syntax", "unknown-field", "combat-above-top", "syntax", "unknown-id", "digit-comma"]
    assert desk.codes(text) == codes


def test_two_files_that_declare_one_id_are_both_shown(desk):
    for name in ("one", "two"):
        desk.write(f"cards/{name}.gk", tank())
    report = desk.run("check").err
    assert "one.gk:1:9" in report
    assert "two.gk:1:9" in report
