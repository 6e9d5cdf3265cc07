"""An army on paper and as text: its roster, its summary and its list."""

from pathlib import Path

import pytest
from reading import MM, box, pages, pdf_text

from support import record, tank

SUMMARY = "build/gear_krieg-summary.pdf"
COLUMN = (
    tank(printed_tv=30, perks="passenger_seating(4)")
    + record('squad men "Men"', troopers='3 x "A"(light_mg)')
    + record('force platoon "Platoon"', units="2 x men")
    + record('force famous "Famous"', units="men", printed_tv=50)
    + record(
        'force f "Column"',
        nation="germany",
        year=1943,
        budget=300,
        units='men(name: "#HQ *x*", transport: tank), 2 x platoon(name: "1st Platoon"), famous',
        support="2 x fighter_bomber",
    )
)


def test_the_roster_is_a_tree_of_labels_with_subtotals(desk):
    desk.build(COLUMN, "--format", "pdf", "--only", "f")
    roster, *cards = pdf_text()
    assert (
        "#HQ *x* Men Qualified 9 #HQ *x* transport Tank Qualified Stated TV 30 "
        "1st Platoon Platoon 18 "
        "1st Platoon #1 Men Qualified 9 1st Platoon #2 Men Qualified 9 2nd Platoon Platoon 18"
    ) in roster
    assert "Famous Stated TV 50" in roster
    assert "2nd platoon #2" in " ".join(cards).lower()
    words = next(pages()).extract_words(x_tolerance=1)
    formation, first, second = (word["x0"] * MM for word in words if word["text"] == "1st")
    assert first == second > formation + 3


def test_the_text_is_a_list_to_paste(desk):
    desk.build(COLUMN, "--format", "text", "--only", "f")
    assert Path("build/gear_krieg.txt").read_text(encoding="utf-8").splitlines() == [
        "Column (budget 300): 135 TV",
        "Gear Krieg, Germany, 1943",
        "",
        "- Men (“#HQ *x*”, in Tank [Stated TV]): 39 TV",
        "- 2 × Platoon (“1st Platoon”, 18 each): 36 TV",
        "  - 2 × Men: 18 TV",
        "- Famous (Stated TV): 50 TV",
        "  - Men: 9 TV",
        "- 2 × Fighter-Bomber: 10 TV",
    ]


@pytest.mark.slow
def test_a_companys_summary_is_one_page_with_a_circle_for_each_point_of_stamina(desk, library):
    desk.build(tank(), "--format", "summary", "--only", "grenadier_company")
    [page], [text] = pages(SUMMARY), pdf_text(SUMMARY)
    assert text.count("Rifle Squad") == 1
    assert all(f"Grenadier Platoon {p} #{n} " in text for p in (1, 2, 3) for n in range(1, 6))
    drawn = (box(curve) for curve in page.curves if curve["stroke"])
    sizes = [(right - left, bottom - top) for left, top, right, bottom in drawn]
    circles = [size for size in sizes if size == pytest.approx((1.9, 1.9), abs=0.05)]
    men = library["gear_krieg"]["forces"]["grenadier_company"]["totals"]["men"]
    assert len(circles) == 3 * men
    assert min(letter["size"] for letter in page.chars) > 5.99


@pytest.mark.slow
def test_a_tank_company_fits_two_pages_inside_the_margin(desk):
    text = 'force f { units: 14 x panzer_3l(name: "Tank 101"), panzer_3l(quality: elite) }'
    desk.build(text, "--format", "summary", "--margin", "20")
    found = " ".join(pdf_text(SUMMARY))
    assert (found.count("Fire Control out"), found.count("ARMOR")) == (15, 1)
    assert "Tank 114" in found and found.count("Elite, Skill") == 1
    assert len(list(pages(SUMMARY))) <= 2
    for page in pages(SUMMARY):
        for left, top, right, bottom in map(box, page.chars + page.curves):
            assert min(left, top, 210 - right, 297 - bottom) > 19.7


@pytest.mark.parametrize(
    ("game", "army", "words"),
    [
        ("krieg_ist_mist", "artillery_89", "Sexton"),
        ("blood_sweat_tears", "us_platoon", "B.A.R. Team"),
    ],
)
def test_the_other_games_have_lists_and_summaries(desk, game, army, words):
    desk.build(f"game {game}\nnation n", "--format", "summary,text", "--only", army)
    assert words in Path(f"build/{game}.txt").read_text(encoding="utf-8")
    assert words in pdf_text(f"build/{game}-summary.pdf")[0]


@pytest.mark.parametrize("form", ["pdf", "png", "tts", "html"])
def test_a_named_record_with_no_card_of_its_own_says_where_it_is_printed(desk, form):
    result = desk.run("build", "--format", form, "--only", "german_gruppe")
    assert "is printed with the unit or army that has it" in result.err


def test_a_scenario_with_no_forces_has_no_cards_and_points_to_its_sheets(desk):
    result = desk.build("scenario raid { tv: 500 }", "--format", "png", "--only", "raid")
    assert "Its sheets are in the format `pdf`." in result.err
    assert "Wrote" in desk.ok("build", "--format", "pdf", "--only", "raid").out


@pytest.mark.parametrize("form", ["summary", "text"])
def test_no_army_is_a_note_and_an_endless_one_is_refused(desk, form):
    assert "[nothing-to-write]" in desk.build(tank(), "--format", form).err
    doubling = "".join(f"force f{n} {{ units: f{n + 1}, f{n + 1} }}\n" for n in range(25))
    desk.write("cards/a.gk", doubling + "force f25 {}")
    result = desk.run("build", "--format", form, "--only", "f0")
    assert (result.status, "[limit]" in result.err) == (1, True)
