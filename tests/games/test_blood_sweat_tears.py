import json
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from reading import pdf_text

import gkdsl
from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace

from support import record

TEARS = "game blood_sweat_tears\n"


def test_it_has_no_points(library, desk):
    assert '"tv"' not in json.dumps(library["blood_sweat_tears"])
    desk.write("cards/a.gk", TEARS)
    assert "no points" in desk.run("explain", "us_squad").err


def test_each_unit_has_its_own_playing_card(library):
    seen = []
    for platoon in library["blood_sweat_tears"]["platoons"].values():
        first, second = platoon["leader_cards"]
        suits = {"spades", "clubs"} if platoon["nation"] == ["germany"] else {"hearts", "diamonds"}
        assert (first["rank"], {first["suit"], second["suit"]}) == (second["rank"], suits)
        cards = [first, second, *(section["playing_card"] for section in platoon["sections"])]
        assert {card["suit"] for card in cards} == suits
        seen += [tuple(card.values()) for card in cards]
    assert len(seen) == len(set(seen)) == 22


def test_too_many_units_for_one_pack(desk):
    text = TEARS + "".join(
        record(f"platoon p{n}", nation="usa", sections="11 x us_squad") for n in range(3)
    )
    assert desk.codes(text) == ["second-deck"]
    platoons = desk.load(text, "blood_sweat_tears")["platoons"]
    assert [p["leader_cards"][0]["deck"] for p in platoons.values()] == [1, 1, 2]


def test_unit_cards_the_deck_and_markers_are_printed(desk):
    desk.build(
        TEARS + record("platoon p", nation="usa", sections="2 x us_squad"), "--format", "png"
    )
    names = {path.stem for path in Path("build/png/blood_sweat_tears").iterdir()}
    deck = {
        "deck-joker",
        "deck-1-hearts-k",
        "deck-1-diamonds-k",
        "deck-1-hearts-a",
        "deck-1-diamonds-a",
    }
    assert {name for name in names if name.startswith("deck")} == deck
    assert {"p", "p-us_squad", "p-us_squad-copy2", "marker-pin-1", "marker-kill-1"} <= names


def by_enumeration(markers, needed, close):
    one = [second if first >= needed else 1 for first, second in product(range(1, 7), repeat=2)]
    counts = Counter()
    for faces in product(one, repeat=markers):
        pins, suppressions, kills = (sum(f in s for f in faces) for s in ((2, 3), (4, 5), (6,)))
        if close:
            suppressions += pins // 2
            kills += suppressions // 2
        counts[
            "kill" if kills else "suppress" if suppressions else "pin" if pins else "no_effect"
        ] += 1
    return {name: str(Fraction(count, counts.total())) for name, count in counts.items()}


@pytest.mark.parametrize(
    ("flags", "fire", "action", "figures"),
    [
        ([], "stationary, short (3)", "moving", (3, 4, False)),
        ([], "stationary, long (2)", "hunkering", (2, 6, False)),
        (["--cover"], "moving, to 15 cm (1)", "firing", (1, 5, False)),
        (["--cover"], "close combat (3)", "close_combat", (3, 3, True)),
        (["--markers", 2], "shooting (2)", "recovering", (2, 5, False)),
    ],
)
def test_the_odds_of_fire_markers(desk, flags, fire, action, figures):
    desk.write(
        "cards/a.gk",
        TEARS + record("weapon rifles extends rifles", stationary="3/60/2", moving="1/15/1"),
    )
    rows = desk.ok("odds", "rifle_base", "us_squad", *flags, "--json").json["rows"]
    [found] = (row for row in rows if (row["fire"], row["action"]) == (fire, action))
    assert by_enumeration(*figures).items() <= found.items()


def test_lost_ranged_figures_are_not_made_up(desk):
    desk.write("cards/a.gk", TEARS)
    answer = desk.ok("odds", "rifle_base", "us_squad", "--json").json
    fires = {row["fire"] for row in answer["rows"]}
    assert fires == {
        "stationary, short (3)",
        "stationary, long (2)",
        "moving, to 15 cm (2)",
        "close combat (3)",
    }
    answer = desk.ok("odds", "bar_base", "us_squad", "--json").json
    assert not [row for row in answer["rows"] if "short" in row["fire"]]
    assert "`?`" in answer["notes"][-1]


def test_the_fire_markers_that_the_rules_text_gives(library):
    weapons = library["blood_sweat_tears"]["weapons"]
    known = {
        id_: (fire["short"], fire["cm"], fire["long"])
        for id_, weapon in weapons.items()
        if (fire := weapon["stationary"])
    }
    assert known == {
        "smg": (4, None, None),
        "auto_rifle": (4, None, None),
        "rifles": (3, None, 2),
        "bar": (None, None, 3),
        "lmg_magazine": (None, None, 3),
        "lmg_belt": (None, None, 5),
    }


def test_a_flame_thrower_rolls_one_more_die_and_falls_to_one_kill(desk):
    text = "section mixed { command_type: A\nbases: rifle_base, torch }\n"
    desk.write("cards/a.gk", TEARS + text + record("base torch", weapon="flamethrower"))
    rows = desk.ok("odds", "smg_base", "mixed", "--markers", 3, "--json").json["rows"]
    rifles, torch = (Fraction(row["removed"]) for row in rows if row["action"] == "moving")
    assert torch == 1 - Fraction(11, 12) ** 4
    assert [f"{float(chance):.1%}" for chance in (rifles, torch)] == ["2.0%", "29.4%"]


@pytest.mark.slow
def test_a_fielded_section_has_a_label(desk):
    text = TEARS + record('platoon p "Able"', nation="usa", sections="2 x us_squad")
    desk.build(text, "--format", "pdf", "--only", "p")
    cards = pdf_text("build/blood_sweat_tears.pdf")[1]
    assert [cards.count(f"Able, {who}") for who in ("leader", "unit 1", "unit 2")] == [1, 1, 1]


def tree(desk, text, game, key):
    catalog = open_workspace([desk.write("cards/a.gk", text)]).catalog(game)
    return catalog.game.armies.organisation(catalog.unit(key, Unit), catalog)


def test_a_platoon_is_a_tree(desk):
    text = TEARS + record("platoon p", nation="usa", sections="2 x us_squad")
    leader, squads = tree(desk, text, "blood_sweat_tears", ("platoon", "p")).branches
    assert leader.remarks == "K of hearts and K of diamonds"
    assert (squads.times, {base.key[0] for base in squads.branches}) == (2, {"base"})


UNITS = TEARS + "".join(
    record(f"section {id_}", nation="usa", command_type="C", bases=bases)
    for id_, bases in {
        "pair": "2 x rifle_base",
        "plus_one": "hmg_base, hmg_extra_base",
        "mixed": "hmg_base, rifle_base",
        "torch": "flamethrower_base",
    }.items()
)


@pytest.fixture(scope="module")
def odds(tmp_path_factory):
    path = tmp_path_factory.mktemp("tears") / "a.gk"
    path.write_text(UNITS)
    project = gkdsl.Project(path)
    return lambda *units, **options: project.odds(*units, **options).data()


def markers(answer):
    return {row["fire"]: row["markers"] for row in answer["rows"]}


def card_text(desk, text, only):
    desk.build(text, "--format", "pdf", "--only", only)
    return " ".join(" ".join(pdf_text("build/blood_sweat_tears.pdf")).split())


@pytest.mark.parametrize(
    ("base", "fire"),
    [
        ("rifle_base", "moving, to 15 cm (2)"),
        ("bar_base", "moving, to 15 cm (3, assumed)"),
        ("bren_base", "moving, to 15 cm (3, assumed)"),
        ("mg34_base", "moving, to 15 cm (5, assumed)"),
    ],
)
def test_moving_fire_reaches_15_cm_with_the_long_range_figure(odds, base, fire):
    assert [one for one in markers(odds(base, "rifle_base")) if "moving" in one] == [fire]


def test_moving_figures_that_the_rules_do_not_use_are_reported(desk):
    text = TEARS + record("weapon carbine", stationary="3/60/2", moving="3/60/1")
    assert desk.codes(text) == ["no-effect"]
    found = desk.load(text, "blood_sweat_tears")["weapons"]["carbine"]["moving_fire"]
    assert found == {"markers": 1, "cm": 15, "assumed": False}
    assert desk.codes(TEARS + "weapon mg extends hmg { moving: 2/15/2 }") == ["no-effect"]


def test_a_section_leader_is_a_rifle_base(odds):
    assert markers(odds("section_leader", "pair")) == markers(odds("rifle_base", "pair"))


def test_cards_give_each_section_its_own_fire_and_move(desk):
    text = card_text(desk, UNITS, "plus_one,torch,pair").casefold()
    assert text.count("cannot charge") == 1
    assert [text.count(f"15 move {pace} fire") for pace in ("never", 6, 10)] == [1, 1, 1]
    assert "2 within 15 cm" in text


@pytest.mark.parametrize("crew", ["hmg_base", "mortar_base", "piat_base", "bazooka_base"])
def test_a_crew_fires_as_rifles_but_never_moves_and_fires_or_charges(odds, crew):
    found = markers(odds(crew, "rifle_base"))
    assert {"as rifles, short (2)", "as rifles, long (1)", "close combat (2)"} <= found.keys()
    assert not [fire for fire in found if "moving" in fire]
    with pytest.raises(gkdsl.SourceError, match="cannot charge"):
        odds(crew, "rifle_base", charge=True)


@pytest.mark.parametrize(
    ("placed", "cover", "shares"),
    [(10, False, [4, 3, 3]), (10, True, [3, 2, 2]), (2, True, [1, 1, 0]), (4, False, [2, 1, 1])],
)
def test_pooled_markers_are_dealt_along_the_chain(odds, placed, cover, shares):
    rows = odds("us_squad", "german_gruppe", pool=True, markers=placed, cover=cover)["rows"]
    moving = [row for row in rows if row["action"] == "moving"]
    assert [row["markers"] for row in moving] == shares
    assert [Fraction(row["no_effect"]) for row in moving] == [Fraction(7, 12) ** n for n in shares]


def test_a_section_pools_its_own_figures(odds):
    # Its LMG's figure at short range is lost, so that pool is not known.
    found = markers(odds("german_gruppe", "rifle_base", pool=True))
    assert found == {"stationary, long (9)": 9, "moving, to 15 cm (9, assumed)": 9}


def test_an_hmgs_assumed_fire_is_dealt_along_the_chain(odds):
    rows = odds("plus_one", "german_gruppe", pool=True)["rows"]
    assert [row["markers"] for row in rows if row["action"] == "moving"] == [3, 2, 2]
    assert {row["fire"] for row in rows} == {"stationary, range unknown (7, assumed)"}
    assert markers(odds("mixed", "rifle_base", pool=True)) == {"moving, to 15 cm (2)": 2}


def test_a_chain_cannot_part_an_hmg_from_its_extra_base(odds):
    with pytest.raises(gkdsl.SourceError, match="must have both"):
        odds("pair", "plus_one", chain=1)


def test_notes_name_who_is_left_out(odds):
    assert "HMG Crew cannot charge." in odds("mixed", "pair", charge=True)["notes"]
    [lost] = (note for note in odds("us_platoon", "pair")["notes"] if "`?`" in note)
    assert "Platoon Leader and B.A.R. Team" in lost


def test_a_charge_marks_both_sides(odds):
    rows = odds("pair", "rifle_base", charge=True, carried=3)["rows"]
    assert [row["markers"] for row in rows] == [6, 4, 2]
    assert by_enumeration(2, 3, True).items() <= rows[2].items()


@pytest.mark.parametrize(
    ("hits", "result", "removed"),
    [
        ({"pins": 8}, "kill", "1"),
        ({"pins": 7}, "kill", "0"),
        ({"pins": 3}, "suppress", "0"),
        ({"pins": 2, "suppresses": 1, "kills": 1}, "kill", "1"),
    ],
)
def test_hits_stack_in_close_combat(odds, hits, result, removed):
    defender = odds("rifle_base", "rifle_base", charge=True, markers=0, **hits)["rows"][0]
    assert (defender[result], defender["removed"]) == ("1", removed)


def test_hits_do_not_stack_under_fire(odds):
    assert odds("rifle_base", "rifle_base", markers=0, pins=8)["rows"][0]["pin"] == "1"


def test_a_suppressed_or_depleted_defender_places_fewer(odds):
    placed = [
        odds("rifle_base", "rifle_base", charge=True, **hits)["rows"][1]["markers"]
        for hits in ({}, {"kills": 1}, {"suppresses": 1})
    ]
    assert placed == [3, 2, 1]


def test_three_hmgs_place_six_markers(odds):
    found = markers(odds("hmg_platoon", "rifle_base"))
    assert found["sustained, 3 HMGs (6)"] == 6
    assert "stationary, range unknown (7, assumed)" in found


def test_an_hmgs_kills_pass_to_its_extra_base(odds):
    rows = odds("rifle_base", "plus_one", pool=True, markers=1)["rows"]
    gun, extra = (row for row in rows if row["action"] == "moving")
    assert (gun["pin"], gun["kill"], extra["pin"], extra["kill"]) == ("1/6", "0", "0", "1/12")
    rows = odds("british_section", "plus_one", charge=True)["rows"]
    assert [row["markers"] for row in rows[:2]] == [5, 4]


def test_a_mortar_bomb_deviates(desk):
    desk.write("cards/a.gk", TEARS)
    dice = "--direction", 4, "--deviation", 3, "--unseen", 6
    assert "lands 9 cm short left" in desk.ok("odds", "mortar_base", "us_squad", *dice).out


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("piat_base generic_tank", "are lost"),
        ("us_platoon us_squad --pool", "one of its sections"),
        ("us_squad german_gruppe --chain 4", "has 3"),
        ("us_squad us_squad --carried 2", "only in a charge"),
        ("us_squad us_squad --cover --charge", "no markers off"),
        ("us_squad us_squad --pool --charge", "either"),
        ("us_squad us_squad --direction 1 --deviation 1", "no mortar"),
        ("mortar_base us_squad --direction 1", "distance die"),
        ("flamethrower_base us_squad --charge", "`?`"),
    ],
)
def test_odds_that_the_rules_do_not_give(desk, command, words):
    desk.write("cards/a.gk", TEARS)
    assert words in desk.run("odds", *command.split()).err


@pytest.mark.slow
def test_six_german_and_eight_us_units_make_fifteen_cards(desk):
    text = TEARS + "".join(f"section g{n} extends german_gruppe\n" for n in range(6))
    text += "".join(f"section u{n} extends us_squad\n" for n in range(8))
    desk.build(text, "--format", "png")
    assert len([*Path("build/png/blood_sweat_tears").glob("deck-*")]) == 15


COMPANY = TEARS + "".join(
    (
        record("vehicle stuart extends generic_tank", armor="10/6"),
        record('platoon rifle "Rifle"', nation="usa", sections="2 x us_squad", vehicles="stuart"),
        record(
            'company able "Able"',
            nation="usa",
            platoons="2 x rifle",
            support="us_bazooka",
            vehicles="stuart",
        ),
    )
)


def test_a_company_has_a_card_for_each_unit_and_two_for_each_leader(desk):
    assert desk.codes(COMPANY) == []
    data = desk.load(COMPANY, "blood_sweat_tears")
    able = data["companies"]["able"]
    units, cards = [*able["support"], *able["vehicles"]], [*able["commander_cards"]]
    for platoon in able["platoons"]:
        units += [*platoon["sections"], *platoon["vehicles"]]
        cards += platoon["leader_cards"]
    cards += (unit["playing_card"] for unit in units)
    assert len(cards) == len({tuple(card.values()) for card in cards}) == 3 * 2 + 8
    assert able["platoons"][0]["leader_cards"] == data["platoons"]["rifle"]["leader_cards"]
    assert able["total_bases"] == len(able["roster"]) - 3 == 1 + 2 * 9 + 1


@pytest.mark.slow
def test_a_company_is_printed_once(desk):
    desk.build(COMPANY, "--format", "png")
    names = [path.stem for path in Path("build/png/blood_sweat_tears").iterdir()]
    assert sum(name.startswith("deck") for name in names) == 14 + 1
    assert not [name for name in names if name.startswith(("rifle", "stuart"))]
    text = card_text(desk, COMPANY, "able")
    assert all(words in text for words in ("Able, leader", "Rifle 2, unit 3", "Unbuttoned"))


@pytest.mark.parametrize(
    ("armor", "flank"), [("10/6", 14), ("10/12/6", 12), ("?/6", None), ("10/?/6", None)]
)
def test_flank_armor_is_the_front_plate_and_40_percent(desk, armor, flank):
    text = TEARS + record("vehicle v extends generic_tank", nation="usa", armor=armor)
    assert desk.load(text, "blood_sweat_tears")["vehicles"]["v"]["armor"]["flank"] == flank


def test_a_vehicles_machine_guns_are_hmgs(odds):
    answer = odds("generic_tank", "rifle_base")
    assert {row["name"] for row in answer["rows"]} == {"Tank: Hull MG", "Tank: Pintle MG"}
    assert markers(answer) == {"stationary, range unknown (7, assumed)": 7, "sustained (2)": 2}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("section s extends us_squad { bases: hmg_extra_base }", "limit"),
        (
            "platoon p extends us_platoon { sections: 20 x us_squad\nvehicles: 5 x generic_tank }",
            "limit",
        ),
        ("company c { nation: usa }", "missing-field"),
        ("vehicle v extends generic_tank", "no-side"),
    ],
)
def test_mistakes_in_a_unit(desk, text, code):
    assert desk.codes(TEARS + text) == [code]


def test_a_company_with_lost_parts_still_prints(desk):
    fields = {"commander": "?", "platoons": "?, us_platoon", "support": "?", "vehicles": "?"}
    desk.build(
        TEARS + record("company c", nation="usa", **fields), "--format", "json,pdf", "--only", "c"
    )
    assert desk.built_json("blood_sweat_tears")["companies"]["c"]["total_bases"] is None


@pytest.mark.slow
def test_the_reference_sheet_opens_with_the_turn(desk):
    desk.build(TEARS + "base b extends rifle_base", "--format", "reference")
    text = " ".join(" ".join(pdf_text("build/blood_sweat_tears-reference.pdf")).split())
    assert text.index("Draw a card") < text.index("Hunkering down")
    # A step is left out if a figure that it quotes is missing.
    assert all(words in text for words in ("Chained", "Nobody", "180°", "pivots", "convoy"))
