"""The book, as its reader sees it, and its author's mistakes."""

import io
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pdfplumber
import pytest
from PIL import Image
from reading import MM, box, pages, pdf_text

import gkdsl

from support import first_is_quick, record, tank

BOOK = "build/gear_krieg-book.pdf"
CLUB = (
    record('nation finland "Finland"', lore='"Skis and forests."')
    + record('weapon lahti "Lahti"', range="2/4/8/16", accuracy=0, damage="x5")
    + record('perk skis "Skis"', points=2, effect='"It slides 3 tactical MU."')
    + record('flaw frozen "Frozen Oil"', points=1, effect='"It starts slowly."')
    + tank(
        "elk",
        "Elk",
        nation="finland",
        weapons="lahti(arc: F, ammo: 40)",
        perks="skis",
        flaws="frozen",
        lore='"Eleven were made.\n\n  Three survived."',
    )
    + record('vehicle elk2 "Elk II" extends elk', year=1943)
    + tank("wolf", "Wolf")
    + record('force troop "Troop"', nation="finland", units="elk2, 3 x elk")
    + record('force squadron "Squadron"', nation="finland", units="elk, 2 x troop")
)


def photo(width, height):
    file = io.BytesIO()
    Image.new("RGB", (width, height), (40, 90, 160)).save(file, "JPEG")
    return file.getvalue()


def book(desk, source=CLUB, *flags):
    desk.build(source, "--format", "book", *flags)
    return pdf_text(BOOK)


def with_chapter(desk, content, name="text/a.md"):
    desk.write("gkdsl.yaml", f"book:\n  chapters: [{name}]\n")
    desk.write("cards/a.gk", "nation n")
    desk.write(name, content)


def chapter(desk, content):
    """The words of a book of one chapter, without its cover and contents."""
    with_chapter(desk, content)
    assert desk.ok("build", "--format", "book").err == ""
    return " ".join(pdf_text(BOOK)[2:])


def problems():
    return [(p["code"], Path(p["file"]).name, p["line"]) for p in gkdsl.check("cards")]


def links(page):
    """The words under each link inside the book, and the number of the page that it opens."""
    numbers = {one.page_obj.pageid: one.page_number for one in page.pdf.pages}
    named = page.pdf.doc.get_dest
    for link in page.annots:
        if (to := link["data"].get("Dest")) is not None:
            place = pdfplumber.utils.resolve(named(to) if isinstance(to, bytes) else to)
            area = page.crop([link[side] for side in ("x0", "top", "x1", "bottom")], strict=False)
            yield area.extract_text(x_tolerance=1), numbers[place[0].objid]


def assert_is_tidy(page):
    """Nothing is in the side margins, and the page has more than its head and foot."""
    left, right = min(box(c)[0] for c in page.chars), max(box(c)[2] for c in page.chars)
    assert left > 12
    assert right < page.width * MM - 12
    assert any(20 < box(c)[1] < page.height * MM - 17 for c in page.chars)


def test_a_book_needs_no_settings(desk):
    cover, contents, *rest = book(desk)
    whole = " ".join(rest)
    assert "Finland and Germany" in cover
    assert re.search("Finland.*Elk.*Elk II.*Troop.*Germany.*Weapons.*Perks.*Flaws.*Index", contents)
    assert "Skis and forests." in whole
    assert whole.count("Eleven were made. Three survived.") == 1
    assert re.search(r"TO&E: SQUADRON Squadron .* 2 × Troop .* 3 × Elk", whole)
    assert "Lahti 2 4 8 16 0 ×5" in whole
    assert "Skis 2 It slides 3 MU." in whole.replace("\xa0", " ")
    assert "No special rules" not in whole

    texts, followed = [cover, contents, *rest], 0
    for page in islice(pages(BOOK), 1, None):
        assert_is_tidy(page)
        for words, number in links(page):
            assert words.split()[-1] == str(number)
            name = re.sub(r"^\d+ × ", "", words).split()[0]
            assert name.lower() in texts[number - 1].lower()
            followed += 1
    assert followed > 40


def test_a_common_rule_is_printed_once_and_each_unit_gives_its_page(desk):
    source = record('perk skis "Skis"', points=2, effect='"It slides."')
    source += "".join(tank(f"t{n}", perks="skis") for n in range(2))
    source += "".join(f"gun g{n} extends pak_38\n" for n in range(3))
    texts = book(desk, source + tank("odd", perks="manipulator_arm(damage: 4)"))
    for name, words, units in [("Skis", "It slides.", 2), ("Crew", "Attack its crew as a", 3)]:
        [page] = [n for n, text in enumerate(texts, 1) for _ in range(text.count(words))]
        found = [link for one in pages(BOOK) for link in links(one)]
        assert found.count((f"{name} {page}", page)) >= units
    assert "Manipulator Arm." in " ".join(texts[: page - 1])


@pytest.mark.slow
def test_rules_of_one_name_are_not_confused(desk):
    guns = "".join(record(f'weapon w{n} "Gun" extends lahti', notes=f'"Note {n}."') for n in (1, 2))
    tanks = "".join(tank(f"t{n}", weapons=f"w{1 + n // 3}(arc: F, ammo: 9)") for n in range(4))
    whole = " ".join(book(desk, CLUB + guns + tanks))
    assert (whole.count("Gun. Note 1."), whole.count("Gun. Note 2.")) == (0, 1)
    assert whole.count("Note 1.") == 1


@pytest.mark.slow
@pytest.mark.parametrize("drawn", [True, False])
def test_silhouettes_are_on_the_cover_and_open_a_nation(desk, drawn):
    desk.write("gkdsl.yaml", f"print: {{silhouettes: {str(drawn).lower()}}}")
    cover, _, opening, *_ = book(desk, "".join(tank(f"t{n}", year=1941) for n in range(8)))
    assert ("HANDLING" in cover) != drawn
    assert len(re.findall(r"1941 · \S+ TV · p\.\s\d", opening)) == 8 * drawn


@pytest.mark.slow
def test_an_army_list_takes_only_the_room_that_it_needs(desk):
    source = "".join(record(f"force f{n}", units="t26") for n in range(5))
    assert book(desk, source)[2].count("THREAT VALUE") >= 3


@pytest.mark.slow
def test_settings_give_the_cover_and_the_order(desk):
    desk.write("cover.jpg", photo(4000, 3000))
    desk.write("02-night_fighting.md", "Stay close to the [leader](#elk2), as in [x](z.md#motti).")
    desk.write("z.md", "# Scenarios\n## Motti\nCut the road.")
    desk.write(
        "gkdsl.yaml",
        "book:\n  title: 1940\n  author: Our club\n  cover: cover.jpg\n  order: germany, elk2\n"
        "  chapters: 02-night_fighting.md\n  appendices: [z.md]\n",
    )
    texts = book(desk)
    assert "1940 A supplement for Gear Krieg Our club" in texts[0]
    assert re.search(
        r"Night fighting.*Germany.*Finland.*Elk II \d+ Elk \d.*Scenarios.*Motti.*Index", texts[1]
    )
    leader, motti = map(int, re.findall(r"\(page\s(\d+)\)", texts[2]))
    assert "Elk II" in texts[leader - 1]
    assert "Cut the road." in texts[motti - 1]
    [picture] = next(pages(BOOK)).images
    assert 2000 < picture["srcsize"][0] < 4000


@pytest.mark.slow
def test_a_large_formation_is_drawn_once(desk):
    lines = ", ".join(f"{n} x t26" for n in range(2, 14))
    source = record('force wing "Wing"', units=lines) + record("force a", units="wing, t26")
    whole = " ".join(book(desk, source + record("force b", units="2 x wing, a")))
    assert whole.count("13 × T-26") == 1


@pytest.mark.slow
def test_only_a_force_brings_its_units_and_their_parts(desk):
    army = record('force army "Army"', units="troop, elk(hero: fox)") + 'hero fox "Fox"\n'
    contents = book(desk, CLUB + army, "--only", "army")[1]
    assert re.search("Elk II.*Troop.*Fox.*Weapons", contents)
    assert not re.search("Wolf|Squadron", contents)


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags", [("--card", "63.5x88.9", "--theme", "ink"), ("--card", "photo", "--paper", "letter")]
)
def test_any_card_and_paper_keep_to_the_margins(desk, flags):
    long = tank("long", "Panzerbeobachtungswagensonderausführung", lore=f'"{"x" * 300}"')
    army = record("force army", units="long, 2 x long(camouflage)")
    desk.build(long + army, "--format", "book", *flags)
    for page in islice(pages(BOOK), 1, None):
        assert_is_tidy(page)


@pytest.mark.slow
def test_even_the_shorter_paper_holds_three_cards(desk):
    source = "".join(tank(f"t{n}", lore=f'"{"It was slow. " * 12}"') for n in range(5))
    texts = book(desk, source, "--paper", "letter")
    assert max(text.count("HANDLING") for text in texts[1:]) == 3


@pytest.mark.slow
def test_a_chart_is_on_the_page_of_its_card(desk):
    source = "".join(record(f"force f{n}", units="t26, grenadier_platoon") for n in range(4))
    for text in book(desk, source)[2:]:
        assert text.count("TO&E") == text.count("THREAT VALUE")


def test_no_row_of_a_table_is_alone_on_a_page(desk):
    perks = "".join(record(f"perk p{n}", effect='"Works."') for n in range(46))
    assert [text.count("Works.") for text in book(desk, perks)[2:4]] == [43, 3]


@pytest.mark.parametrize(
    ("game", "army", "words"),
    first_is_quick(
        [
            (
                "krieg_ist_mist",
                'formation a "Ours" { stands: 4 x sherman, 2 x firefly }',
                "Sherman",
            ),
            (
                "blood_sweat_tears",
                'platoon a "Ours" { nation: usa\n sections: 3 x us_squad }',
                "Rifle",
            ),
        ]
    ),
)
def test_the_other_games_have_charts_too(desk, game, army, words):
    desk.build(f"game {game}\n{army}", "--format", "book")
    whole = " ".join(pdf_text(f"build/{game}-book.pdf")[1:])
    assert re.search(rf"TO&E: OURS Ours .*\d × {words}", whole)
    assert whole.count("Fire and move") < 2  # like cards are shown once


@pytest.mark.slow
def test_each_card_of_an_army_list_keeps_its_name(desk):
    army = 'platoon a "Ours" { nation: usa\n sections: us_squad }'
    desk.build(f"game blood_sweat_tears\n{army}", "--format", "book")
    assert re.search("Rifle Squad · .*Section", pdf_text("build/blood_sweat_tears-book.pdf")[2])


@pytest.mark.slow
def test_a_chart_from_many_cards_backs_is_printed_once(desk):
    parents = ["sherman", "firefly", "infantry", "armored_infantry"]
    stands = "".join(f"stand my_{id_} extends {id_}\n" for id_ in parents)
    desk.build(f"game krieg_ist_mist\n{stands}", "--format", "book")
    assert " ".join(pdf_text("build/krieg_ist_mist-book.pdf")).count("Dug in") == 1


def test_pictures_are_large_and_light(desk):
    desk.write("cards/p.jpg", photo(4000, 3000))
    desk.write("text/my badge.jpg", photo(40, 40))
    with_chapter(desk, "![The road](../cards/p.jpg)\n\n![](my%20badge.jpg)")
    assert "The road" in book(desk, tank("a") + tank("b", image='"p.jpg"'))[2]
    found = [image for page in pages(BOOK) for image in page.images]
    assert [round(image["width"] * MM) for image in found] == [127, 25, 180]
    assert 1200 < found[0]["srcsize"][0] < 2000


@pytest.mark.slow
def test_a_picture_is_on_the_page_of_its_card(desk):
    desk.write("cards/wide.jpg", photo(800, 600))
    desk.write("cards/tall.jpg", photo(600, 800))
    source = tank("a") + tank("b", image='"wide.jpg"') + tank("c", image='"tall.jpg"')
    texts = book(desk, source)
    shown = [texts[page.page_number - 1].count("HANDLING") for page in pages(BOOK) if page.images]
    assert shown == [1, 1]


def test_markdown_is_read(desk):
    words = chapter(
        desk,
        "---\ntitle: hidden\ntags:\n  - hidden\n---\n<!-- hidden -->\n\n# Snow\n"
        "*One* **two** `three` [four](https://example.org/a)\n\n3. five\n   - six\n\n> seven\n\n"
        "| a | b |\n|---|--:|\n| eight<br>nine | ten |\n\n```\neleven\n```\n",
    )
    assert re.search(
        r"^Snow One two three four.*3\. five . six seven a b eight nine ten elev", words
    )
    assert "https://example.org/a" in words
    assert "hidden" not in words


def test_no_break_spaces_pasted_from_the_web_keep_headings_and_lists(desk):
    typed = "# Snow\n\n## Skis\n\n- wax\n  - red\n\n1. ride\n"
    assert chapter(desk, typed.replace(" ", "\xa0")) == chapter(desk, typed)


def test_an_authors_words_never_become_code(desk):
    odd = '#panic("x") $a$ @b <c> ] // d'
    desk.write("a.md", f"# {odd}\n\n## {odd}\n\n{odd}\n\n| a |\n|-|\n| {odd} |\n\n    {odd}\n")
    desk.write("gkdsl.yaml", f"book:\n  title: ' '\n  subtitle: '{odd}'\n  chapters: a.md\n")
    texts = book(desk, tank(lore='"' + odd.replace('"', '\\"') + '"'))
    assert odd in texts[0]
    assert texts[2].count(odd) >= 6


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
    ],
    ids=["notepad", "old mac"],
)
def test_a_chapter_may_be_saved_in_any_usual_way(desk, save):
    assert chapter(desk, save("---\na: b\n---\n# Sää\n\none\\\ntwo\n")).startswith("Sää one two")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"# A\n\ncaf\xe9", ("encoding", "a.md", 3)),
        ("\n", ("left-out", "gkdsl.yaml", 2)),
        ("# A\r\n\r\ntext\r\n![x](gone.png)", ("bad-image", "a.md", 4)),
        ("![x](a.md)", ("bad-image", "a.md", 1)),
        ("![x](https://example.org/a.png)", ("bad-image", "a.md", 1)),
        ("| a |\n|---|\n| 1 | 2 |", ("left-out", "a.md", 3)),
        ("text\n\n[Note]: snow", ("left-out", "a.md", 3)),
        ("text\n\n" + "A paragraph. " * 20 + "\n---", ("limit", "a.md", 3)),
        ("text\n\n" + "> " * 30 + "deep", ("limit", "a.md", 3)),
    ],
)
def test_a_chapters_faults_are_located(desk, content, expected):
    with_chapter(desk, content)
    assert problems() == [expected]


def test_the_settings_faults_are_located(desk):
    with_chapter(desk, "text")
    desk.write("gkdsl.yaml", "book:\n  chapters: [text/aa.md]\n  cover: a.png\n  order: [germny]\n")
    assert sorted(problems()) == [
        ("bad-image", "gkdsl.yaml", 3),
        ("no-such-file", "gkdsl.yaml", 2),
        ("unknown-id", "gkdsl.yaml", 4),
    ]
    messages = desk.run("build", "--format", "book")
    assert messages.status == 1
    assert "`text/a.md`" in messages.err
    assert "`germany`" in messages.err


def test_nothing_is_read_from_outside_the_project(desk):
    desk.write("other.md", "text")
    desk.write("other.jpg", photo(9, 9))
    desk.write("club/a.gk", tank())
    desk.write("club/a.md", "![](../other.jpg)\n\n![](..%2Fother.jpg)")
    Path("club/link.md").symlink_to("../other.md")
    desk.write(
        "club/gkdsl.yaml",
        "book:\n  chapters: [../other.md, link.md, a.md]\n  cover: ../other.jpg\n",
    )
    messages = [problem["message"] for problem in gkdsl.check("club")]
    assert len(messages) == 5
    assert all("outside the project" in message for message in messages)


def test_a_link_to_nowhere_keeps_its_words(desk):
    with_chapter(desk, "# A\n\nSee [the elk](#ekl).")
    messages = desk.build(tank("elk"), "--format", "book")
    assert re.search(r"(?s)broken-link.*a\.md:3:15.*`#elk`", messages.err)
    assert "See the elk." in pdf_text(BOOK)[2]


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("a\n\n<!-- GM only\n\nThe GM's wadi. -->\nb", "a b"),
        ("a <!-- GM\n\n# GM\n\n- GM -- GM\n--> b<!--GM--><!-->c", "a bc"),
        ("a\n\n    <!-- GM -->\n\n> b <!-- GM\n>\n> GM -->", "a b"),
        ("<!-- GM\n```\nGM ![](GM.png)\n\n[GM]: x\n--> a `b`", "a b"),
        ("<!-- GM <!-- GM --> GM --> a <!-- GM <!-- GM --> b <!-- GM —> GM -->", "a b"),
        ("a <!— GM\n\nGM —> b", "a b"),
        ("don`t <!-- GM --> won`t", "dont wont"),
        ("| a | b |\n|-|-|\n<!-- GM\n\n-->\n| c <!-- GM | GM --> | d |", "a b c d"),
        ("```\na\n\n<!-- GM -->", "a"),
        ("`<!-- a -->` \\<!-- b -->\n\n```\n<!-- c -->\n```", "<!-- a --> <!-- b --> <!-- c -->"),
    ],
)
def test_a_comment_is_never_printed(desk, typed, printed):
    words = chapter(desk, f"# Snow\n\n{typed}".replace("\n", "\r\n"))
    assert f"Snow {printed}" in words
    assert "GM" not in words
    assert gkdsl.check("cards") == []


def test_messages_keep_their_lines_after_a_comment(desk):
    desk.write("cards/a.gk", "vehicle a extends t26")
    desk.write("gkdsl.yaml", "book: {chapters: c.md}")
    desk.write("c.md", "<!--\n\n-->\na <!--\n--> b\n\n![](none.png)\n\n<!-- GM\n\n![](GM.png)")
    found = {(problem["code"], problem["line"]) for problem in gkdsl.check("cards")}
    assert found == {("bad-image", 7), ("left-out", 9)}


HUGE = {
    "word": "a" * 900_000,
    "long words": f"{'a' * 90} " * 10_000,
    "columns": "|a" * 1000 + "\n" + "|-" * 1000 + "\n" + "|1" * 1000,
    "cells": "|a|b|\n|-|-|\n" + "|1|2|\n" * 170_000,
    "items": "- a\n" * 250_000,
    "headings": "## a\n\nb\n\n" * 3000,
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
@pytest.mark.parametrize("name", HUGE)
def test_a_chapter_that_would_exhaust_the_memory_is_refused(desk, name):
    with_chapter(desk, HUGE[name])
    limit = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))"
    command = [sys.executable, "-c", f"{limit}; import gkdsl.__main__", "build", "--format", "book"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("[limit]")) == (1, 1)
