"""Reads and measures cards as a player would."""

import io
import re
from collections import Counter
from itertools import pairwise, takewhile
from operator import itemgetter

import pytest
from PIL import Image
from reading import MM, box, faces, letters_in, pages, pdf_text

from support import ROOT, first_is_quick, record, save_font, tank

INDEX, POKER, UPRIGHT = (127, 76.2), (88.9, 63.5), (63.5, 88.9)
MARGIN = {"x0": -0.01, "top": -0.01, "x1": 0.01, "bottom": 0.01}


def cards(desk, text, size=INDEX, *flags):
    """The part of a page that each card is."""
    desk.build(text, "--format", "pdf", "--card", "{}x{}".format(*size), *flags)
    return [
        page.within_bbox([side / MM for side in area])
        for page in pages()
        for area in sorted(faces(page, *size), key=lambda area: area[1])
    ]


def marked(card):
    """A card's words line by line, with each run of boxes as their number in brackets."""
    parts = [(w, w["text"]) for w in card.extract_words(x_tolerance=1, y_tolerance=1)]
    for shape in card.rects:
        inside = card.within_bbox([shape[side] + by for side, by in MARGIN.items()], strict=False)
        across = 1 + sum(abs(one["height"] - shape["height"]) < 0.01 for one in inside.lines)
        down = 1 + sum(abs(one["width"] - shape["width"]) < 0.01 for one in inside.lines)
        side = shape["width"] / across
        if 1.8 < side * MM < 3.7 and abs(shape["height"] / down - side) < 0.01:
            for top in (shape["top"] + row * side for row in range(down)):
                parts.append((shape | {"top": top, "bottom": top + side}, "□" * across))
    lines = []
    for part, words in sorted(parts, key=lambda both: both[0]["top"] + both[0]["bottom"]):
        middle = (part["top"] + part["bottom"]) / 2
        if not lines or middle - lines[-1][0] > 3:
            lines.append((middle, []))
        lines[-1][1].append((part["x0"], words))
    text = " ".join(words for _, line in lines for _, words in sorted(line))
    return re.sub("□( ?□)*", lambda run: f"[{run[0].count('□')}]", text)


def front(desk, text, *flags):
    return marked(cards(desk, text, INDEX, *flags)[0])


def both_sides(desk, text, *flags):
    desk.build(text, "--format", "pdf", "--duplex", "short-edge", *flags)
    return pdf_text()[-2:]


@pytest.mark.parametrize("rounds", first_is_quick([44, 1, 400]))
def test_shells_have_a_box_each_as_far_as_they_fit(desk, rounds):
    found = front(desk, tank(weapons=f"m3_75mm(arc: T, ammo: {rounds})"))
    with_out, over = re.search(r"WEAPONS.* out \[(\d+)\] (?:\+(\d+))?", found).groups(0)
    assert int(with_out) - 1 + int(over) == rounds
    assert bool(over) == (rounds == 400)


@pytest.mark.parametrize(("scale", "burst"), first_is_quick([("tactical", 20), ("skirmish", 10)]))
def test_a_machine_gun_has_a_box_for_each_burst(desk, scale, burst):
    found = front(desk, tank(weapons="light_mg(arc: T, ammo: 200)"), "--scale", scale)
    assert f"×{burst} [{200 // burst}]" in found


def test_an_uncrowded_card_has_boxes_of_3_mm_for_each_system(desk):
    [card] = cards(desk, tank(walk="2/4", comms="-2/3km"))
    for boxes in ("Walk MP [4]", "Ground MP [7]", "Fire Control out [1]", "Comms [2] out [1]"):
        assert boxes in marked(card)
    sides = [shape["height"] * MM for shape in card.rects if shape["stroke"]]
    assert min(sides) >= 3


def ladder(desk, text):
    """The rows of a vehicle's armor track."""
    [card] = cards(desk, text)
    words = card.extract_words(x_tolerance=0.5, y_tolerance=1)
    overkill = [word for word in words if word["text"] == "Overkill"][-1]
    rows = []
    for name in ("Light", "Heavy", "Overkill"):
        [start] = (
            w
            for w in words
            if w["text"] == name
            and abs(w["x0"] - overkill["x0"]) < 1
            and 0 <= overkill["top"] - w["top"] < 20
        )
        line = sorted((w for w in words if abs(w["top"] - start["top"]) < 1), key=itemgetter("x0"))
        rows.append([int(one) for one in takewhile(str.isdigit, (w["text"] for w in line[1:]))])
    return rows


def test_the_armor_track_has_the_thresholds_for_each_point_lost(desk):
    assert ladder(desk, tank(armor=4)) == [[4, 3, 2, 1], [8, 6, 4, 2], [12, 9, 6, 3]]


@pytest.mark.parametrize("theme", ["color", "manual", "{font: Uneven}"])
def test_each_threshold_is_in_the_middle_of_its_box(desk, theme):
    # They have one, two and three digits, and the track takes two lines.
    widths = {str(n): 250 + 30 * n for n in range(10)} | {"\u00a0": 250}
    save_font(desk.write("fonts/uneven.ttf", ""), "Uneven", widths)
    desk.write("gkdsl.yaml", f"print:\n  fonts: fonts\n  theme: {theme}\n")
    [card] = cards(desk, tank(armor=35))
    columns = []
    for strip in (one for one in card.rects if 6 < one["height"] * MM < 9 and one["stroke"]):
        inside = card.within_bbox([strip[side] + by for side, by in MARGIN.items()])
        edges = sorted({strip["x0"], strip["x1"], *(line["x0"] for line in inside.lines)})
        for left, right in pairwise(edges) if inside.lines else ():
            cell = card.within_bbox((left, strip["top"] - 2, right, strip["bottom"] + 2))
            words = cell.extract_words(x_tolerance=0.5, y_tolerance=1)
            columns.append([int(word["text"]) for word in words])
            assert all(abs(w["x0"] + w["x1"] - left - right) < 0.2 for w in words)
    assert columns == [[n, 2 * n, 3 * n] for n in range(35, 0, -1)]


@pytest.mark.slow
def test_added_armor_is_in_the_panel_by_arc_and_leads_the_track(desk):
    perks = "reinforced_armor(rating: 2, arc: F), reinforced_armor(rating: 1, arc: L), skirts"
    skirts = record("perk skirts", points=1, effects="armor(amount: 1, arc: Rr, target: infantry)")
    assert ladder(desk, skirts + tank(armor=3, perks=perks))[1] == [10, 8, 6, 4, 2]
    assert "3 Light 6 Heavy 9 Overkill +2 Front +1 Left (+1) Rear" in pdf_text()[0]


@pytest.mark.slow
def test_a_projects_damage_table_gives_the_thresholds(desk):
    table = (ROOT / "cards/gear_krieg/rules/damage_vs_armor.yaml").read_text(encoding="utf-8")
    desk.write("gkdsl.yaml", "name: Club\n")
    desk.write("rules/damage_vs_armor.yaml", table.replace("overkill, 3", "overkill, 5"))
    assert ladder(desk, tank(armor=3))[2] == [15, 10, 5]
    assert "3 Light 6 Heavy 15 Overkill" in pdf_text()[0]


def test_the_demo_rules_count_hits(desk):
    desk.write("gkdsl.yaml", "gear_krieg:\n  ruleset: demo\n")
    found = front(desk, tank())
    assert "LOST Light [2] Heavy [2]" in found
    assert found.count("Overkill") == found.count("Acc") == 1


@pytest.mark.slow
def test_mp_and_actions_include_the_effects_that_always_apply(desk):
    always = "movement(amount: 1), actions(amount: 1), actions(amount: 1, speed: stationary)"
    text = record("perk tuned", points=1, effects=always) + tank(perks="tuned")
    text += record("equipment skis", tv=1, effects="movement(amount: 1)")
    text += record("squad s", troopers='2 x "Skier"(rifle, skis)')
    found = " ".join(map(marked, cards(desk, text)))
    for words in ("9 4 3* −3 −2 5/8", "Actions in all", "Ground MP [8]", "Qualified 2 3 0"):
        assert words in found


@pytest.mark.slow
@pytest.mark.parametrize("size", [POKER, (120, 70), (152.4, 101.6), (148, 105)])
def test_a_crowded_card_loses_no_track_and_keeps_inside_its_edges(desk, size):
    arms = ", ".join(f"light_mg(arc: {arc}, ammo: 900)" for arc in ("T", "F", "FF", "L", "Rr"))
    found = cards(desk, tank(armor=25, walk="4/8", comms="-2/3km", weapons=arms), size)
    words = " ".join(map(marked, found))
    assert (words.count("×20"), words.count(" out ")) == (5, 7)
    for card in found:
        boxes = [one for one in card.rects if one["stroke"] and one["height"] * MM < 12]
        footer = min(word["top"] for word in card.search("Tactical scale"))
        assert all(
            one["bottom"] < footer and one["x1"] < card.bbox[2] - 2 / MM
            for one in boxes
            if one["width"] * MM < 25
        )


def test_a_squad_has_one_rof_to_use_and_the_men_at_which_it_falls(desk):
    found = front(desk, "squad s extends commonwealth_engineer_squad")
    assert "Rifle 8 1 2 4 8 0 ×2 3 7→2, 3→1, 1→0" in found
    assert "Light MG 1 1 2 4 8 0 ×2 2 –" in found


@pytest.mark.slow
@pytest.mark.parametrize("size", [INDEX, POKER])
def test_a_silhouette_costs_no_card_no_word_and_no_size_of_type(desk, size):
    def printed(setting):
        desk.write("gkdsl.yaml", f"print:\n  silhouettes: {setting}\n")
        only = "tiger_e,m4a1_sherman,opel_blitz_3t,pak_40,german_rifle_squad,valkurie_b_completed"
        found = cards(desk, tank(), size, "--only", only)
        letters = [
            Counter((c["text"], round(c["size"], 1)) for c in one.chars if c["text"].isalpha())
            for one in found
        ]
        return letters, sum(len(one.curves) for one in found)

    (letters, shapes), (plain_letters, plain_shapes) = printed("yes"), printed("no")
    assert letters == plain_letters
    assert shapes > plain_shapes + 10


@pytest.mark.slow
def test_bases_of_one_name_are_told_apart(desk):
    desk.build("game blood_sweat_tears\nplatoon p extends british_platoon", "--format", "pdf")
    assert "KILLS Riflemen #1 Riflemen #2 Magazine" in pdf_text("build/blood_sweat_tears.pdf")[0]


def test_the_heaviest_weapon_is_first_and_each_arc_has_a_diagram(desk):
    found = front(desk, tank(weapons="light_mg(arc: FF), heavy_mg(arc: F), m3_75mm(arc: FF)"))
    assert found.index("75mm M3") < found.index("Heavy MG") < found.index("Light MG")
    assert re.findall(r"\d+°", found) == ["180°", "120°"]


def test_a_skirmish_back_agrees_with_its_front(desk):
    text = "battery b extends qf_25pdr"
    ahead, behind = both_sides(desk, text, "--only", "b", "--scale", "skirmish")
    assert "MR55, AE5" in ahead
    assert "AE5 is a radius of 5 MU, with full damage out to 2 MU" in behind
    assert "five times" not in behind


@pytest.mark.parametrize(("scale", "flight"), first_is_quick([("tactical", 20), ("skirmish", 100)]))
def test_a_rule_is_worded_at_the_scale_of_play(desk, scale, flight):
    text = "squad s extends rockettruppen_raider_group"
    assert f"fly up to {flight} MU" in both_sides(desk, text, "--scale", scale)[1]


@pytest.mark.slow
def test_aircraft_snipers_and_zombies_print_their_rules(desk):
    kinds = {"fighter": 10, "fighter_bomber": 6, "light_bomber": 3}
    text = "".join(f'aircraft a{n} "A{n}" extends {id_}\n' for n, id_ in enumerate(kinds))
    text += 'squad s "Sniper" extends soviet_sniper\n'
    text += 'squad z "Zombies" extends zombie_mob\n'
    *planes, sniper, zombies = sorted(map(marked, cards(desk, text)))
    for plane, attacks in zip(planes, kinds.values(), strict=True):
        assert f"Attacks [{attacks}]" in plane
        assert "Heavy damage halves the attacks left" in plane
    assert "Stealth 1. Each of his attacks forces a Morale test" in sniper
    assert "Fanatic, and are never Pinned" in zombies
    assert "×3" not in zombies
    assert "Germany" in zombies


@pytest.mark.slow
def test_only_a_crowded_card_has_smaller_type(desk):
    def size(card):
        words = card.extract_words(x_tolerance=1, extra_attrs=["size"])
        return next(round(word["size"], 1) for word in words if word["text"] == "Sample")

    notes = {"notes": '"Sample"'}
    text = tank(**notes) + record("obstacle o", tv=1, **notes)
    text += record("squad s extends german_rifle_squad", **notes)
    text += tank("full", weapons=", ".join(["light_mg(arc: T, ammo: 900)"] * 6), **notes)
    crowded, *others = sorted(map(size, cards(desk, text)))
    assert others == [7.5] * 3
    assert 6 <= crowded < 7.5


@pytest.mark.slow
@pytest.mark.parametrize("size", [POKER, UPRIGHT, (60, 50)])
def test_every_continuation_has_something_to_read_or_tick(desk, size):
    text = "vehicle t extends tiger_e\nsquad z extends zombie_mob\n"
    text += "".join(tank(f"t{n}", notes=f'"{"word " * 22 * n}"') for n in range(1, 7))
    found = [marked(card) for card in cards(desk, text, size, "--scale", "skirmish", "--mu", "2cm")]
    bodies = [re.search(r"continued, \d+ of \d+(.*?)Skirmish scale", one) for one in found]
    assert any(bodies)
    assert [body[1] for body in filter(None, bodies) if len(body[1].split()) < 4] == []


@pytest.mark.slow
def test_tracks_deeper_than_a_small_card_run_on_to_the_next(desk):
    for card in cards(desk, tank(), (60, 50), "--only", "t34_76a_completed"):
        footer = min(word["top"] for word in card.search("Tactical scale"))
        assert all(one["bottom"] < footer for one in card.rects if one["height"] * MM < 3.5)


@pytest.mark.slow
def test_a_weapons_name_and_figures_are_on_one_card(desk):
    found = [marked(card) for card in cards(desk, tank(), (60, 50), "--only", "tiger_e")]
    assert any("8.8cm KwK 36 L/56 T 6 12 24 48" in one for one in found)


def test_a_picture_never_has_a_card_to_itself(desk):
    saved = io.BytesIO()
    Image.new("RGB", (40, 30), "red").save(saved, "PNG")
    desk.write("cards/a.png", saved.getvalue())
    [card] = cards(desk, 'squad s extends german_rifle_squad { image: "a.png" }', UPRIGHT)
    [picture] = card.images
    assert letters_in(card, box(picture)) == ""


@pytest.mark.slow
def test_a_heading_wraps_only_if_its_table_is_short_of_room(desk):
    text = "game blood_sweat_tears\nsection s extends british_section"
    desk.build(text, "--format", "pdf", "--duplex", "short-edge")
    assert list(pages("build/blood_sweat_tears.pdf"))[1].search("Is hit on", x_tolerance=1)


def test_a_vehicles_front_says_what_its_hero_can_do(desk):
    text = tank() + record('hero h "Otto"', quality="elite", abilities="crack_shot")
    found = front(desk, text + "force f { units: tank(hero: h) }", "--only", "f")
    assert "Otto (Skill 4, Crack Shot)" in found


@pytest.mark.parametrize(
    ("variant", "words"),
    first_is_quick(
        [
            (
                "force v extends grenadier_company {\n"
                "change units: 1 x german_rifle_squad(in: grenadier_platoon) to (quality: elite)\n"
                "add support: fighter }",
                "Remove: 3 × Rifle Squad. Add: 3 × Rifle Squad (Elite), Fighter.",
            ),
            (
                "hero v extends panzer_ace {\nquality: elite\nabilities: real_gun\nadd gear: smg }",
                "Remove: Crack Shot. Add: Real Gun, SMG. Change: Quality Elite.",
            ),
        ]
    ),
    ids=["force", "hero"],
)
def test_a_variants_back_says_what_differs(desk, variant, words):
    desk.build(variant, "--format", "pdf", "--duplex", "short-edge")
    assert words in " ".join(pdf_text())


@pytest.mark.parametrize(("width", "height"), [(60, 40), (40, 60), (100, 30)])
@pytest.mark.slow
def test_a_picture_is_large_and_covers_no_words(desk, width, height):
    saved = io.BytesIO()
    Image.new("RGB", (width, height), "red").save(saved, "PNG")
    desk.write("cards/a.png", saved.getvalue())
    text = tank(image='"a.png"') + 'squad s extends german_rifle_squad { image: "a.png" }'
    found = cards(desk, text)
    assert len(found) == len(next(pages()).images) == 2
    for card in found:
        # The picture may be cropped, so it is its frame that is measured.
        frames = (shape for shape in card.curves if shape["stroke"] and not shape["fill"])
        left, top, right, bottom = box(max(frames, key=lambda shape: shape["height"]))
        assert (right - left) * (bottom - top) > 0.08 * INDEX[0] * INDEX[1]
        assert letters_in(card, (left, top, right, bottom)) == ""
        # Words stand beside each half of it.
        middle = (top + bottom) / 2
        assert letters_in(card, (0, top, left, middle))
        assert letters_in(card, (0, middle, left, bottom))


@pytest.mark.slow
def test_a_label_is_on_each_of_a_units_cards(desk):
    text = tank(notes=f'"{"word " * 300}"') + 'force f { units: tank(name: "Tank 231") }'
    found = [marked(card) for card in cards(desk, text, POKER, "--only", "f")]
    assert len(found) > 1
    assert all("Tank 231" in one[:60] for one in found)


@pytest.mark.slow
@pytest.mark.parametrize("size", [INDEX, POKER])
def test_a_blank_vehicle_has_its_tracks_on_one_card(desk, size):
    desk.build(tank(), "--format", "blank", "--card", "{}x{}".format(*size))
    sheets = pdf_text("build/gear_krieg-blank.pdf")
    assert len(sheets) == 5
    assert "Command record" in sheets[3], "which follows a sheet for each of three kinds"
    assert all(words in sheets[0] for words in ("Fire Control out", "#3 Acc out"))


def test_blank_cards_fill_a_page_for_each_kind(desk):
    desk.build(tank(), "--format", "blank")
    sheets = list(pages("build/gear_krieg-blank.pdf"))
    assert [len(faces(page, *INDEX)) for page in sheets] == [4, 4, 4, 0, 0]
    assert sheets[0].search("Fire Control", x_tolerance=1)


def test_a_squad_s_rof_includes_its_hero_s_two_fisted(desk):
    text = record("hero fox", abilities="two_fisted", gear="pistol")
    desk.build(text + record("force f", units="german_rifle_squad(hero: fox)"), "--only", "f")
    assert "Rifle 7 1 2 4 8 0 ×2 3 3→2, 1→1" in " ".join(pdf_text())


def test_rounds_too_few_for_a_burst_get_no_box(desk):
    desk.build(tank(weapons="light_mg(arc: T, ammo: 250)"))
    assert "×20 +10" in pdf_text()[0]


@pytest.mark.parametrize(
    ("count", "size"), first_is_quick([(6, (88.9, 50)), (6, POKER), (9, POKER), (30, POKER)])
)
def test_a_table_starts_on_the_first_card_and_has_its_heading_on_each(desk, count, size):
    text = "".join(record(f'weapon w{n} "Gun{n}x"', range=2, damage="x3") for n in range(count))
    weapons = ", ".join(f"w{n}(arc: T, ammo: 5)" for n in range(count))
    sides = [marked(one) for one in cards(desk, text + tank(weapons=weapons), size)]
    rows = [re.findall(r"Gun(\d+)x T 2 4 8 16", side) for side in sides]
    assert sorted(int(n) for some in rows for n in some) == list(range(count))
    assert rows[0]
    assert [bool(some) for some in rows] == ["Arc S M L Ex" in side for side in sides]
