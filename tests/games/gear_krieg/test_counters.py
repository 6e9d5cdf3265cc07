from pathlib import Path

import pytest
from reading import box, faces, pages, pdf_text

from support import record, tank

SHEET = "build/gear_krieg-counters.pdf"
PLATOON = record('force platoon "Platoon"', units="2 x german_rifle_squad")
COMPANY = PLATOON + record('force company "Company"', units="2 x platoon, panzer_3j")


def counted(desk, text, words, *flags):
    desk.build(text, "--format", "counters", *flags)
    sheet = " ".join(pdf_text(SHEET))
    return [sheet.count(word) for word in words]


def test_a_force_has_the_counters_that_its_units_need(desk):
    words = ("Pinned", "Top speed −3 attack", "Stunned", "Aim point", "Acquired", "Rifle Squad")
    assert counted(desk, COMPANY, words) == [8, 1, 1, 0, 0, 4]
    [page] = pages(SHEET)
    assert len(faces(page, 20, 20)) == pdf_text(SHEET)[0].count("Company")
    assert min(letter["size"] for letter in page.chars) > 5.9


@pytest.mark.slow
def test_long_names_keep_the_ends_that_tell_them_apart(desk):
    names = {"a": "Panzergrenadier Company A", "b": "Panzergrenadier Company B"}
    text = "".join(record(f'force {id_} "{name}"', units="pak_38") for id_, name in names.items())
    assert counted(desk, text, ("any A", "any B")) == [3, 3]


@pytest.mark.slow
def test_a_transport_has_a_vehicles_counters(desk):
    text = tank() + record("force f", units="2 x german_rifle_squad(transport: 2 x tank)")
    assert counted(desk, text, ("Pinned", "Top speed")) == [4, 4]


def test_support_and_the_scale_add_counters(desk):
    support = "german_105mm_howitzer(ammo: smoke), anti_armor_mines(area: 3)"
    text = record("force f", units="panzer_3j", support=support)
    words = ("Aim point", "Smoke", "Anti-Armor", "Acquired", "−1 all rolls")
    assert counted(desk, text, words, "--scale", "skirmish") == [1, 1, 3, 1, 1]


def test_counters_follow_the_house_rules(desk):
    desk.write("gkdsl.yaml", "gear_krieg:\n  ruleset: demo\n  combat: {pinned: -2}\n")
    words = ("Pinned −2 attack", "Light damage", "Stunned")
    assert counted(desk, COMPANY, words) == [8, 1, 0]


@pytest.mark.slow
def test_zombies_are_never_pinned_and_a_horde_has_a_limit(desk):
    text = "squad dead extends german_rifle_squad { zombies: yes }\n"
    text += record("force f", units="3 x dead, 500 x panzer_3j")
    assert counted(desk, text, ("Pinned", "Stunned")) == [0, 36]


@pytest.mark.slow
def test_counters_follow_a_named_force_and_stay_out_of_a_whole_deck(desk):
    desk.build(tank() + PLATOON, "--format", "pdf", "--only", "platoon")
    *_, last = pages()
    assert len(faces(last, 20, 20)) >= 4
    desk.ok("build", "--format", "pdf")
    assert not any(faces(page, 20, 20) for page in pages())


@pytest.mark.slow
def test_two_forces_counters_are_all_saved_as_pictures(desk):
    text = record("force a", units="german_rifle_squad") + "force b extends a"
    desk.build(text, "--format", "png", "--only", "a,b")
    assert len(list(Path("build/png/gear_krieg").glob("counter-pinned-*"))) == 4


@pytest.mark.slow
def test_no_crop_mark_strikes_out_the_rulers_words(desk):
    desk.build(PLATOON, "--format", "counters")
    [page] = pages(SHEET)
    [left, top, right, bottom] = box(*page.search("50 ?mm.*size"))
    ticks = map(box, page.lines)
    assert not [t for t in ticks if left < t[0] < right and t[1] < bottom and t[3] > top]


def test_with_no_force_there_are_no_counters(desk):
    assert "`--only`" in desk.build(tank(), "--format", "counters").err
    assert not Path(SHEET).exists()
