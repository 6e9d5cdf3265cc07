"""Measures the PDF, and reads its text."""

import io
import math
import re
import threading
from pathlib import Path

import pytest
from PIL import Image
from reading import MM, box, faces, letters_in, pages, pdf_text

from gkdsl.games import GAMES
from gkdsl.typeset.fonts import COMMON_LETTERS

from support import TANK_TV, first_is_quick, record, save_font, tank

INDEX = (127, 76.2)
SIZES = {"index": INDEX, "tarot": (120, 70), "poker": (88.9, 63.5), "photo": (152.4, 101.6)}
SIZES |= {"a6": (148, 105), "60x90": (60, 90)}
LONG_NAME = "7.5 cm Kampfwagenkanone 40 L/48 (Schürzen)"
WORDS = [f"word{n}z" for n in range(600)]
CROWDED = (
    "".join(record(f'weapon w{n} "{LONG_NAME} Nr{n}z"', range=12, damage="x12") for n in range(14))
    + "".join(
        record(f'perk p{n} "Perk{n}z"', effect=f'"Effect{n}z {"long " * 60}"') for n in range(12)
    )
    + tank(
        name="Donaudampfschifffahrtsgesellschaftskapitänsmützenhalterungspanzer",
        weapons=", ".join(f"w{n}(arc: T, ammo: 20)" for n in range(14)),
        perks=", ".join(f"p{n}" for n in range(12)),
        notes=f'"{" ".join(WORDS)} {"W" * 150}"',
    )
)


def deck(count):
    return "".join(tank(f"t{n}", f"Tank{n}z") for n in range(count))


def printed(desk, text, *flags):
    desk.build(text, "--format", "pdf", *flags)
    return " ".join(pdf_text())


@pytest.mark.parametrize(
    ("paper", "card", "holds"),
    first_is_quick(
        [
            ("a4", "index", 4),
            ("letter", "index", 4),
            ("a4", "tarot", 4),
            ("a4", "poker", 9),
            ("letter", "poker", 9),
            ("letter", "photo", 2),
            ("a4", "a6", 2),
        ]
    ),
)
def test_cards_are_at_true_size_and_packed_the_better_way(desk, paper, card, holds):
    desk.build(
        record("obstacle o", tv=1) + "".join(f"obstacle o{n} extends o\n" for n in range(9)),
        "--format",
        "pdf",
        "--paper",
        paper,
        "--card",
        card,
    )
    page = next(pages())
    size = sorted(round(side * MM, 1) for side in (page.width, page.height))
    assert size == {"a4": [210, 297], "letter": [215.9, 279.4]}[paper]
    assert len(faces(page, *SIZES[card])) == holds
    assert 50 in [round((line["x1"] - line["x0"]) * MM, 2) for line in page.lines]


@pytest.mark.parametrize(
    ("count", "by_page"), first_is_quick([(5, [4, 1]), (1, [1]), (4, [4]), (9, [4, 4, 1])])
)
def test_no_card_is_split_and_no_page_is_blank(desk, count, by_page):
    desk.build(deck(count), "--format", "pdf")
    texts = [[letters_in(page, area) for area in faces(page, *INDEX)] for page in pages()]
    assert [len(cards) for cards in texts] == by_page
    assert all(t.startswith("Tank") and "Tactical scale" in t for cards in texts for t in cards)


@pytest.mark.parametrize(
    "card", first_is_quick(["index", "poker", "tarot", "photo", "a6", "60x90"])
)
def test_a_crowded_card_loses_nothing_and_stays_legible(desk, card):
    desk.build(CROWDED, "--format", "pdf", "--card", card, "--duplex", "short-edge", "--no-ruler")
    text = ""
    for page in pages():
        areas = faces(page, *SIZES[card])
        for letter in page.chars:
            left, top, right, bottom = box(letter)
            assert letter["size"] > 5.99
            assert any(
                a <= left and right <= c - 1 and b <= top and bottom <= d for a, b, c, d in areas
            )
        text += "".join(letter["text"] for letter in page.chars)
    names = [
        f"{stem}{n}z"
        for stem, count in (("Nr", 14), ("Perk", 12), ("Effect", 12))
        for n in range(count)
    ]
    assert [word for word in WORDS + names if word not in text] == []
    assert text.count("W") >= 150
    assert "mützenhalterungspanzer" in text
    assert "continued on the next card" in text
    assert "continued, 2 of" in text


@pytest.mark.parametrize("card", first_is_quick(["index", "poker"]))
def test_a_long_name_does_not_run_into_the_figures(desk, card):
    text = record(f'weapon w "{LONG_NAME}"', range=12, damage="x12") + tank(weapons="w(arc: FF)")
    desk.build(text, "--format", "pdf", "--card", card)
    # The first of each, since the weapon's track and its arc repeat them.
    words = {word["text"]: word for word in next(pages()).extract_words(x_tolerance=1)[::-1]}
    assert max(words[part]["x1"] for part in LONG_NAME.split()[2:]) < words["FF"]["x0"]
    assert words["FF"]["x1"] < words["48"]["x0"] < words["48"]["x1"] < words["96"]["x0"]


@pytest.mark.parametrize(
    ("card", "edge"),
    first_is_quick([(c, e) for c in ("index", "photo") for e in ("long-edge", "short-edge")]),
)
def test_each_back_is_behind_its_front(desk, card, edge):
    desk.build(deck(5), "--format", "pdf", "--card", card, "--duplex", edge)
    sheets = list(pages())
    assert len(sheets) == {"index": 4, "photo": 6}[card]
    for front, back in zip(sheets[::2], sheets[1::2], strict=True):
        width, height = front.width * MM, front.height * MM
        sideways = (edge == "long-edge") == (height > width)
        assert len(faces(back, *SIZES[card])) == len(faces(front, *SIZES[card])) > 0
        for a, b, c, d in faces(front, *SIZES[card]):
            behind = (width - c, b, width - a, d) if sideways else (a, height - d, c, height - b)
            assert pytest.approx(behind, abs=0.02) in faces(back, *SIZES[card])
            assert letters_in(back, behind)[:6] == letters_in(front, (a, b, c, d))[:6]
        assert {letter["matrix"][0] > 0 for letter in back.chars} == {sideways}


def test_an_offset_moves_only_the_backs(desk):
    places = []
    for offset in ("0", "2mm,-1mm"):
        desk.build(deck(1), "--format", "pdf", "--duplex", "long-edge", "--offset", offset)
        places.append([faces(page, *INDEX)[0][:2] for page in pages()])
    (front, (x, y)), moved = places
    assert moved == [front, pytest.approx((x + 2, y - 1), abs=0.02)]


def test_a_folded_back_is_joined_to_its_front(desk):
    desk.build(deck(1), "--format", "pdf", "--duplex", "fold")
    [page] = pages()
    front, back = faces(page, *INDEX)
    assert (back[0], back[1]) == pytest.approx((front[0], front[3]), abs=0.02)
    assert "No special rules" in letters_in(page, back)


@pytest.mark.parametrize("bleed", first_is_quick([0, 3]))
def test_crop_marks_survive_the_first_cut(desk, bleed):
    desk.build(deck(4), "--format", "pdf", "--bleed", bleed)
    [page] = pages()
    lines = [box(line) for line in page.lines]
    cards = faces(page, INDEX[0] + 2 * bleed, INDEX[1] + 2 * bleed)
    assert len(cards) == 4
    for a, b, c, d in cards:
        for x in (a + bleed, c - bleed):
            for y in (b + bleed, d - bleed):
                # Each mark reaches both sides of the other cut.
                near = [
                    m
                    for m in lines
                    if math.dist(((m[0] + m[2]) / 2, (m[1] + m[3]) / 2), (x, y)) < 0.05
                ]
                assert {(m[2] - m[0] > 2, m[3] - m[1] > 2) for m in near} == {
                    (True, False),
                    (False, True),
                }


@pytest.mark.slow
def test_a_continuation_card_is_never_empty(desk):
    men = (record(f"squad s{n}", troopers=f'{n} x "Man"(rifle)') for n in range(10, 40))
    desk.build("".join(men), "--format", "pdf", "--card", "poker")
    cards = [letters_in(page, area) for page in pages() for area in faces(page, 88.9, 63.5)]
    assert len(cards) > 30
    assert all("Man" in text for text in cards)


def test_a_card_that_cannot_fit_is_refused_and_not_scaled(desk):
    desk.write("cards/a.gk", tank())
    assert "bad-layout" in desk.run("build", "--card", "250x250").err


def test_flags_win_over_the_settings_and_ink_is_saved(desk):
    desk.write(
        "gkdsl.yaml", "print: {paper: letter, card: poker, theme: ink, ruler: no, silhouettes: no}"
    )
    assert "50 mm" not in printed(desk, tank(), "--card", "tarot")
    [page] = pages()
    assert (sorted([page.width, page.height]), len(faces(page, 120, 70))) == ([612, 792], 1)
    inked = [s for s in page.rects + page.curves if s["fill"] and s["non_stroking_color"] != 1]
    # The table's three rules are hairlines, though they are drawn as filled shapes.
    rules = [shape for shape in inked if shape["height"] < 0.61]
    assert len(rules) == 3
    inked = [shape for shape in inked if shape not in rules]
    assert sum(shape["width"] * shape["height"] for shape in inked) * MM**2 < 0.01 * 120 * 70


def test_cyrillic_and_polish_are_drawn(desk):
    assert desk.build(tank(name="Т-34 Łoś"), "--format", "pdf").err == ""
    assert "Т-34 Łoś" in pdf_text()[0]


def test_the_letters_that_are_not_checked_are_all_in_the_card_font(desk):
    letters = [c for c in sorted(COMMON_LETTERS) if c.isprintable() and c not in ' "\\']
    assert desk.build(tank(notes=f'"{" ".join(letters)}"'), "--format", "pdf").err == ""
    assert set(letters) <= {c["text"] for page in pages() for c in page.chars}


def test_a_missing_character_is_named_and_a_font_folder_supplies_it(desk):
    warning = desk.build(tank(name="九"), "--format", "pdf").err
    assert "九 (U+4E5D)" in warning
    assert "--fonts" in warning
    save_font(desk.write("fonts/nine.ttf", ""), "Nine", {"九": 800})
    assert desk.ok("build", "--format", "pdf", "--fonts", "fonts").err == ""
    assert "Nine" in next(c["fontname"] for c in next(pages()).chars if c["text"] == "九")


def test_text_stays_text(desk):
    assert "#panic() $x$ *b* <a> @c" in printed(desk, tank(name="#panic() $x$ *b* <a> @c"))


def test_a_vehicle_card_has_everything(desk):
    text = tank(
        walk="2/4",
        comms="-2/3km",
        perks="2 x manipulator_arm(x4), pintle_mount(light_mg, arc: F, ammo: 600)",
        flaws="overheating",
    )
    found = printed(desk, text)
    for words in (
        "Germany · 1942 · House design",
        "9 Size 4 Crew 2* Actions",
        "−3 Maneuver −2 Fire Control",
        "2/4 Walk 4/7 Ground",
        "12 Light 24 Heavy 36 Overkill",
        "Sensors None Communications −2/3 km Deployment Range 200 km",
        "Name Arc S M L Ex Acc DM # Ammo Special",
        "L/60 T 4 8 16 32 0 ×8 1 80",
        "with AP T 3 6 12 24 0 ×11 1 (16)",
        "Light MG F 1 2 4 8 0 ×2 1 600 Pintle, ROF2, AI",
        "Punch – – – – – – ×4 2",
        "Kick – – – – – – ×9 1",
        "Flaws Overheating",
        "Light Heavy Overkill 12 11 10 9 8 7 6 5 4 3 2 1 24 22 20",
        "6 4 2 36 33 30",
        "TV ≈",
    ):
        assert words in found


def test_a_squad_card_has_everything(desk):
    text = record("squad s", troopers='2 x "Gunner"(mp42)', equipment="mortar_8cm, radio_2")
    found = printed(desk, text)
    for words in (
        "Qualified Quality 2 Skill",
        "−2/2 km",
        "MP42 2 1 2 4 8 0 ×2 2 1→1",
        "Crew-served",
        "×3",
        "2 Gunner MP42",
    ):
        assert words in found


def test_a_draft_prints_with_blanks(desk):
    found = printed(desk, tank(armor="?", weapons="?(arc: T)"))
    assert "ARMOR Light Heavy Overkill" in found
    assert "None" not in found.replace("Sensors None Communications None", "")


def test_a_back_has_just_its_own_rules_and_its_variants(desk):
    edits = {"remove__weapons": "all(arc: T)", "add__weapons": "m3_75mm(arc: FF)", "armor": 15}
    text = tank(perks="amphibious") + record(
        'vehicle v "Mk II" extends tank', **edits, printed_tv=50
    )
    desk.build(text, "--format", "pdf", "--duplex", "short-edge", "--only", "tank")
    back = pdf_text()[1]
    assert "Amphibious. It can cross water" in back
    assert "Rate of Fire" not in back
    assert (
        "Mk II. Remove: 5cm KwK 39 L/60 (T). Add: 75mm M3 (FF). Change: Armor 15/30/45. TV: 50."
        in back
    )


@pytest.mark.parametrize(
    ("flags", "wanted"),
    [
        ([], ["Tactical scale", "6 12 24 48 −1 ×12 1 – IF, AE0, MR4", "Reload 1 turn"]),
        (
            ["--scale", "skirmish"],
            [
                "Skirmish scale",
                "30 60 120 240 −1 ×12 1 – IF, AE2, MR20",
                "×20 1 – AE0.5",
                "×50 1 – AE1",
                "MR85, AE5",
                "Reload 5 turns",
            ],
        ),
        (["--scale", "skirmish", "--mu", "2in"], ["1 MU = 2 in", "60 120 240 480", "AE 4 in"]),
    ],
)
def test_scales(desk, flags, wanted):
    text = "".join(record(f"weapon w{n}", range=1, damage=f"x{n}") for n in (19, 20, 50))
    text += (
        tank(weapons="howitzer_105mm, w19, w20, w50") + "battery b extends soviet_203mm_howitzer"
    )
    found = printed(desk, text, *flags)
    assert [words for words in wanted if words not in found] == []
    assert "×19 1 – AE" not in found


def test_a_force_prints_its_roster_and_just_its_cards(desk):
    text = (
        tank(name="Panzer")
        + tank("spare", "Spare")
        + record('squad men "Men"', troopers='"A"(rifle)')
    )
    text += "force inner { units: 2 x men }\n"
    text += record(
        'force f "Column"',
        units="2 x tank(quality: veteran, ap), inner(quality: elite)",
        support="3 x qf_25pdr",
    )
    desk.build(text, "--format", "pdf", "--only", "f")
    roster, *cards = pdf_text()
    tv = math.ceil(TANK_TV * 2.25) + 2
    assert f"Column #2 Panzer Veteran AP ≈{tv}" in roster
    found = " ".join(cards)
    assert [
        found.count(w)
        for w in (f"TV ≈{tv}", "Veteran, Skill 3", "×8 1 64", "×11 1 16", "Elite Quality 4", "TV 8")
    ] == [2] * 6
    assert (found.count("25-pdr"), found.count("Spare")) == (1, 0)


@pytest.mark.slow
def test_a_fielded_cards_back_lists_its_variants_as_they_are_written(desk):
    text = record("squad a", troopers='"R"(rifle)') + 'squad b extends a { add troopers: "G" }\n'
    text += "force f { units: a(quality: veteran, combat_drugs) }"
    assert "B. Add: G. TV: 2." in printed(desk, text, "--only", "f", "--duplex", "short-edge")


def test_a_guns_assumed_skill_has_its_legend(desk):
    found = printed(desk, "force f { units: pak_38(quality: legendary) }", "--only", "f")
    assert "Skill 5*" in found
    assert "* assumed" in found


def picture(kind):
    saved = io.BytesIO()
    Image.new("RGB", (30, 20), "red").save(saved, kind)
    return saved.getvalue()


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_picture(desk, kind):
    desk.write("cards/pictures/a.img", picture(kind))
    desk.build(tank(image='"pictures/a.img"'), "--format", "pdf")
    assert [image["srcsize"] for image in next(pages()).images] == [(30, 20)]


def test_an_svg_is_drawn(desk):
    shape = '<rect width="9" height="9" fill="#00ff00"/>'
    desk.write(
        "cards/a.svg", f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{shape}</svg>'
    )
    desk.build(tank(image='"a.svg"'), "--format", "png")
    colors = Image.open("build/png/gear_krieg/tank.png").convert("RGB").getcolors(10**6)
    assert {color: count for count, color in colors}[0, 255, 0] > 10_000


@pytest.mark.parametrize("name", ["../outside.png", "link.png", "none.png", "cut.png", "a.gk"])
def test_a_picture_that_cannot_be_used(desk, name):
    desk.write("cards/cut.png", picture("PNG")[:20])
    Path("cards/link.png").symlink_to(desk.write("outside.png", picture("PNG")).resolve())
    assert desk.codes(tank(image=f'"{name}"')) == ["bad-image"]


@pytest.mark.parametrize(
    ("game", "row"),
    first_is_quick(
        [
            ("blood_sweat_tears", "Hunkering down 6"),
            ("krieg_ist_mist", "1 Short 12 10 8 6 3"),
            ("gear_krieg", "10–19 +2"),
        ]
    ),
)
def test_each_game_has_a_reference_sheet(desk, game, row):
    desk.build(f"game {game}\nnation n", "--format", "reference")
    assert row in " ".join(pdf_text(f"build/{game}-reference.pdf"))


@pytest.mark.slow
def test_with_no_project_every_game_gets_a_reference_sheet(desk):
    desk.ok("build", "--format", "reference")
    assert {path.name for path in Path("build").iterdir()} == {f"{g}-reference.pdf" for g in GAMES}


@pytest.mark.parametrize("has_threads", [True, False])
def test_cards_in_many_batches_keep_their_order_and_their_backs(desk, monkeypatch, has_threads):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("gkdsl.typeset.card_sides._BATCH", 3)
    if not has_threads:
        monkeypatch.setattr(threading.Thread, "start", refuse)
    notes = {2: '"' + "word " * 900 + '"'}
    text = "".join(tank(f"t{n}", f"Tank{n}", notes=notes.get(n)) for n in range(5))
    desk.build(text, "--format", "pdf", "--duplex", "short-edge")
    names = re.findall(r"Tank(\d)", " ".join(pdf_text()))
    assert list(dict.fromkeys(re.findall(r"Tank(\d)", " ".join(pdf_text()[::2])))) == list("01234")
    assert [names.count(n) for n in "0134"] == [2] * 4
    assert " ".join(pdf_text()).count("word") == 900
