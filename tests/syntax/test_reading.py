"""A file as people really save or type it gives the same result as a clean one."""

import unicodedata
from pathlib import Path

import pytest

from support import record, tank

CLEAN = tank(name="Walküre", perks="stealth(2), 2 x manipulator_arm(x4)")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.rstrip(),
        CLEAN.replace('"Walküre"', "“Walküre”"),
        CLEAN.replace('"Walküre"', "„Walküre“"),
        CLEAN.replace("-", "−"),
        CLEAN.replace("-", "–"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace("\n", '  # a comment, with a " and a {\n\n'),
        CLEAN.upper().replace("WALKÜRE", "Walküre"),
        CLEAN.replace("armor", "armour").replace("maneuver", "manoeuvre"),
        CLEAN.replace(" {", "\n{"),
        CLEAN.replace("200km", "200 km"),
        CLEAN.replace("200km", "200000m"),
        CLEAN.replace("2 x ", "2×").replace("x4", "×4"),
        CLEAN.replace("4/7", "4 / 7"),
        CLEAN.replace("4/7", "42 km/h"),
        CLEAN.replace("12", "12/24/36"),
        CLEAN.replace("stealth(2)", "stealth(R2)"),
        CLEAN.replace("stealth(2)", "stealth(-2)"),
        CLEAN.replace("stealth(2)", "stealth(rating: +2)"),
        CLEAN.replace("stealth(2),", "stealth(2),\n"),
        CLEAN.replace("stealth(2),", "[\nstealth(2)\n").replace("x4)", "x4),\n]"),
        "game gear_krieg\n" + CLEAN,
    ],
    ids=lambda _: "",
)
def test_it_reads_as_the_clean_file_does(desk, saved):
    assert saved != CLEAN
    assert desk.load(saved)["vehicles"] == desk.load(CLEAN)["vehicles"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (r'"M4 \"Easy 8\" \\ <A&B>"', 'M4 "Easy 8" \\ <A&B>'),
        ('"M4 “Easy 8”"', "M4 “Easy 8”"),
        ("“M4 “Easy 8””", "M4 “Easy 8”"),
        (r"“M4 \“Easy 8\””", 'M4 "Easy 8"'),
        ('"No. # 1"', "No. # 1"),
    ],
)
def test_text(desk, typed, name):
    assert desk.load(f"perk p {typed}")["perks"]["p"]["name"] == name


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ('"First.\n\n  Second."', "First.\n\nSecond."),
        ('"\n  Runs \n\ton.\n \n\n  Note: #2 {b}\n  "  # c', "Runs on.\n\nNote: #2 {b}"),
        ('"A line\\n\n  and a \\"line\\" \\\\n\n end"', 'A line\nand a "line" \\n end'),
        ('"They said “go\n on”\n at “once”."', "They said “go on” at “once”."),
        ("“The “kettle”\n or “pot”\n\n boiled.”", "The “kettle” or “pot”\n\nboiled."),
    ],
)
def test_text_runs_over_several_lines(desk, typed, text, line_end):
    source = tank(lore=typed, role='"Tank"') + "vehicle variant extends tank"
    for _ in ("as typed", "as formatted"):
        vehicles = desk.load(source.replace("\n", line_end))["vehicles"]
        assert (vehicles["tank"]["lore"], vehicles["tank"]["role"]) == (text, "Tank")
        assert vehicles["variant"]["lore"] is None
        desk.ok("fmt")
        source = Path("cards/a.gk").read_text(encoding="utf-8")


def test_an_exact_id_wins_over_the_rating_shorthand(desk):
    weapons = record("weapon w", range=1, damage="x1", traits="ROF2, AE0")
    traits = desk.load(weapons + "trait rof2")["weapons"]["w"]["traits"]
    assert [(t["id"], t["rating"]) for t in traits] == [("rof2", None), ("ae", 0)]


def test_windows_1252_gets_one_message_that_says_how_to_save(desk):
    desk.write("cards/a.gk", CLEAN.encode("cp1252"))
    desk.write("cards/b.gk", "vehicle variant extends tank")
    [problem] = desk.run("check", "--json").json["problems"]
    assert (problem["code"], problem["line"], problem["column"]) == ("encoding", 1, 19)
    assert "UTF-8" in problem["hint"]
