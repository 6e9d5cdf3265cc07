import json

import pytest
from reading import pdf_text

import gkdsl
from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace

from support import record

MIST = "game krieg_ist_mist\n"


def test_it_has_no_points(library, desk):
    assert '"tv"' not in json.dumps(library["krieg_ist_mist"])
    desk.write("cards/a.gk", MIST)
    assert "no points" in desk.run("explain", "firefly").err


def test_a_stands_derived_figures(library):
    stands = library["krieg_ist_mist"]["stands"]
    kv = stands["kv1"]
    assert (kv["moves"]["road"], kv["ranges"]["direct"]) == (250, 450)
    # Group 2, made 1 harder by the 76mm's -1.
    assert [list(band["scores"].values()) for band in kv["to_hit"]] == [
        [16, 14, 12, 10, 6],
        [20, 17, 15, 13, 11],
        [None, 20, 18, 16, 14],
    ]
    assert [band["mm"] for band in stands["infantry"]["to_hit"]] == [100]
    assert stands["towed_25pdr"]["ranges"]["indirect"] == 800
    assert "armor_class" in stands["cromwell"]["assumed"]


def test_formations_roll_up(library):
    totals = library["krieg_ist_mist"]["formations"]["corps_14"]["totals"]
    assert (totals["stands"], totals["cards"], totals["by_stand"]["sherman"]) == (56, 19, 8)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("formation a { formations: a }", "cycle"),
        ("stand s { troop_type: fast_tank }", "missing-field"),
        ("stand s { troop_type: fast_tnak }", "bad-value"),
        ("vehicle v", "unknown-kind"),
    ],
)
def test_mistakes_in_a_stand_or_a_formation(desk, text, code):
    assert desk.codes(MIST + text) == [code]


@pytest.mark.parametrize(
    ("command", "hits"),
    [
        ("firefly tiger_2", ["1/4", "1/20", "0"]),
        # Cover, dug in and moving are 4 harder, capped at 2. Night is 1 more.
        ("tiger_1 sherman --modifier cover,dug_in,armor_moved", ["11/20", "7/20", "1/5"]),
        ("tiger_1 sherman --modifier cover,dug_in,armor_moved,night", ["1/2"]),
        ("towed_17pdr sherman --modifier fixed_gun", ["11/20", "2/5", "1/4"]),
        ("towed_25pdr armored_infantry", ["2/5"]),
        ("towed_88mm sherman --modifier fixed_88", ["351/400", "279/400", "51/100"]),
        ("infantry infantry", ["1/2"]),
        ("sherman armored_infantry", ["1/2"]),
        ("sherman animal", ["3/4", "9/20", "3/10"]),
        ("towed_25pdr infantry --modifier indirect", ["2/5"]),
        ("infantry jeep", ["3/5"]),
        ("infantry sherman", ["3/10"]),
    ],
)
def test_the_odds_of_a_stand(desk, command, hits):
    desk.write("cards/a.gk", MIST)
    assert [row["hit"] for row in desk.ok("odds", *command.split(), "--json").json["rows"]] == hits


def test_the_order_cards_fill_one_sheet(desk):
    desk.build(MIST + "stand mine extends sherman", "--format", "pdf")
    card, orders = pdf_text("build/krieg_ist_mist.pdf")
    assert "Class A" in card
    assert [orders.count(word) for word in ("Move", "Charge", "Dummy", "Prone")] == [
        14 + 4,
        4,
        2,
        4,
    ]


@pytest.mark.parametrize(
    ("morale", "warnings"),
    [("17/19", 0), ("30/30", 0), ("?/19", 0), ("19/17", 1), ("17/31", 1), ("31/?", 1)],
)
def test_morale_counts_stands_lost(desk, morale, warnings):
    text = record("formation brigade", stands="10 x infantry")
    text += record("formation division", formations="3 x brigade", morale=morale)
    found = [(problem["code"], problem["severity"]) for problem in desk.problems(MIST + text)]
    assert found == [("impossible-morale", "warning")] * warnings


def test_guns_with_no_turret_cannot_move_and_fire(desk):
    desk.write("cards/a.gk", MIST + "stand hellcat extends jagdpanther { turret: yes }")
    for stand in ("towed_25pdr", "towed_17pdr", "sexton", "jagdpanther"):
        refused = desk.run("odds", stand, "sherman", "--modifier", "armor_moved")
        assert "cannot move and fire" in refused.err
    for stand in ("hellcat", "sherman"):
        desk.ok("odds", stand, "sherman", "--modifier", "armor_moved")
    desk.ok("build", "--only", "jagdpanther,hellcat", "--format", "pdf")
    assert pdf_text("build/krieg_ist_mist.pdf")[0].count("Never") == 1


ARMIES = MIST + "".join(
    (
        record('formation troop "Troop"', stands="2 x sherman"),
        record('formation squadron "Squadron"', formations="2 x troop"),
        record(
            'formation blue "Blue Army"', formations="2 x squadron", stands="recon", morale="4/5"
        ),
        record('formation red "Red Army"', stands="3 x kv1"),
    )
)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--only", "blue,red"]])
def test_each_army_has_its_own_order_cards(desk, flags):
    desk.build(ARMIES, "--format", "counters", *flags)
    sheets = pdf_text("build/krieg_ist_mist-counters.pdf")
    words = ("Blue Army", "Red Army", "Dummy")
    assert [[sheet.count(word) for word in words] for sheet in sheets] == [[40, 0, 2], [0, 40, 2]]


@pytest.mark.slow
def test_a_fielded_formation_has_a_label_and_a_row_on_the_roster(desk):
    desk.build(ARMIES, "--format", "pdf", "--only", "blue")
    roster, *cards, _ = pdf_text("build/krieg_ist_mist.pdf")
    for number in ("1.1", "1.2", "2.1", "2.2"):
        assert number in roster
        assert " ".join(cards).count(f"Squadron, unit {number}") == 1
    assert "Blue Army, 8 stands" in " ".join(cards)
    assert " ".join(cards).count("In all") == 1


def outline(branch, depth=0):
    yield depth, branch.times, branch.name
    for inner in branch.branches:
        yield from outline(inner, depth + 1)


def tree(desk, text, game, key):
    catalog = open_workspace([desk.write("cards/a.gk", text)]).catalog(game)
    return catalog.game.armies.organisation(catalog.unit(key, Unit), catalog)


def test_an_army_is_a_tree(desk):
    army = tree(desk, ARMIES, "krieg_ist_mist", ("formation", "blue"))
    assert list(outline(army)) == [
        (0, 1, "Blue Army"),
        (1, 1, "Recon"),
        (1, 2, "Squadron"),
        (2, 2, "Troop"),
        (3, 2, "Sherman"),
    ]
    assert army.remarks == "9 stands, morale 4/5"


def odds(desk, command, text=""):
    desk.write("cards/a.gk", MIST + text)
    return desk.ok("odds", *command.split(), "--json").json


def test_the_books_division_hqs_move_as_hqs(library):
    game = library["krieg_ist_mist"]
    for division in ("infantry_division_3", "tank_division_79"):
        moves = game["stands"][game["formations"][division]["hq"]]["moves"]
        assert (moves["road"], moves["open"]) == (400, 300)
    assert game["stands"]["armored_infantry"]["moves"]["less_when_firing"] == 50


@pytest.mark.parametrize(
    ("command", "shots"),
    [
        ("towed_25pdr infantry --modifier bombardment", [(800, "8+ on d10")]),
        ("towed_25pdr jeep --modifier bombardment,indirect", [(800, "7+ on d10")]),
        ("towed_25pdr infantry --modifier speculative,indirect,night", [(800, "8+ on d10")]),
        ("towed_25pdr infantry --modifier indirect,night", [(800, "7+ on d10")]),
        ("sherman infantry --modifier night", [(100, "7+ on d10")]),
        ("sherman sherman --modifier night", [(100, "14+ on d20")]),
        ("sherman sherman --modifier night,cover", [(50, "15+ on d20")]),
        (
            "sexton sherman --modifier indirect",
            [(150, "14+ on d20"), (300, "17+ on d20"), (800, "20+ on d20")],
        ),
        ("naval_guns infantry", [(1000, "7+ on d10")]),
        ("naval_guns infantry --modifier bombardment", [(1000, "8+ on d10")]),
        ("naval_guns armored_car", [(1000, "18+ on d20")]),
    ],
)
def test_the_reach_and_the_die_of_artillery_and_of_night_fire(desk, command, shots):
    found = [(row["reach"], row["roll"]) for row in odds(desk, command)["rows"]]
    assert found == [(f"to {mm} mm", roll) for mm, roll in shots]


@pytest.mark.parametrize(
    ("command", "rolls"),
    [
        ("air_squadron sherman", ["11+ on d20", "14+ on d20"]),
        ("air_squadron jeep", ["5+ on d20", "7+ on d20"]),
        ("air_squadron infantry", ["5+ on d10"] * 2),
        ("air_squadron towed_25pdr", ["7+ on d10"] * 2),
        ("raiders sherman", ["14+ on d20"]),
    ],
)
def test_a_squadrons_passes(desk, command, rolls):
    text = record("squadron raiders", sorties=2, missions="interdiction, recon")
    assert [row["roll"] for row in odds(desk, command, text)["rows"]] == rolls


def test_anti_aircraft_fire(desk):
    [row] = odds(desk, "sherman air_squadron")["rows"]
    assert (row["no_effect"], row["driven_off"], row["destroyed"]) == ("3/4", "3/20", "1/10")


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("sherman sherman --modifier prone", "infantry"),
        ("sherman apc --modifier prone", "infantry"),
        ("sherman jeep --modifier flank", "armored vehicle"),
        ("naval_guns sherman --modifier flank", "a stand that fires"),
        ("tiger_1 sherman --modifier fixed_88", "a towed gun"),
        ("towed_17pdr sherman --modifier fixed_88", "gun_88mm"),
        ("towed_88mm sherman --modifier fixed_gun", "not an 88mm"),
        ("towed_25pdr sherman --modifier fixed_gun", "anti-tank gun"),
        ("sherman sherman --modifier infantry_moved", "infantry that fires"),
        ("infantry sherman --modifier armor_moved", "a vehicle"),
        ("infantry armored_infantry --modifier armored_infantry", "a tank"),
        ("sherman infantry --modifier armored_infantry", "against armored infantry"),
        ("sherman infantry --modifier ground_attack", "a squadron"),
        ("sherman infantry --modifier bombardment", "cannot fire indirectly"),
        ("air_squadron infantry --modifier speculative", "cannot fire indirectly"),
        ("sexton infantry --modifier speculative,bombardment", "not both"),
        ("sexton sexton --modifier flank,bombardment", "no flank shots"),
        ("sexton sherman --modifier bombardment", "no score for armor"),
        ("sexton hq_jeep --modifier indirect", "an HQ or a supply stand"),
        ("naval_guns supply_stand", "an HQ or a supply stand"),
        ("hq_jeep infantry", "no weapon"),
        ("hq_jeep infantry --assault 1", "no weapon"),
        ("recon air_squadron", "cannot fire at aircraft"),
        ("sherman air_squadron --modifier cover", "no modifiers"),
        ("sherman naval_guns", "between stands"),
        ("air_squadron infantry --assault 1", "between stands"),
        ("infantry infantry --assault 1 --modifier infantry_moved", "close assault"),
        ("infantry infantry --assault 1 --modifier flank", "armored vehicle"),
        ("infantry infantry --assault 5", "1 to 4"),
        ("infantry infantry --assault 1 --attackers-hit 2", "More attackers"),
        ("infantry sherman --assault 1 --defender-hit", "One hit destroys"),
        ("infantry infantry --defender-hit", "only in a close assault"),
    ],
)
def test_odds_refuses_what_a_unit_cannot_have(desk, command, says):
    desk.write("cards/a.gk", MIST)
    refused = desk.run("odds", *command.split())
    assert refused.status
    assert says in refused.err


@pytest.mark.parametrize(
    ("command", "rows"),
    [
        # Three dice against one, 7+ against 6+, and 35.2%.
        ("infantry infantry --assault 3", [("7+ on 3d10", "44/125"), ("6+ on d10", "0")]),
        ("infantry hq_jeep --assault 3", [("7+ on 3d10", "44/125"), ("6+ on d10", "0")]),
        (
            "infantry infantry --assault 2 --attackers-hit 1 --defender-hit",
            [("8+ on d10, 7+ on d10", "29/50"), ("7+ on d10", "2/5")],
        ),
        ("infantry towed_17pdr --assault 1", [("8+ on d10", "3/10"), ("7+ on d10", "0")]),
        (
            "infantry sherman --assault 2 --modifier flank",
            [("16+ on d20, 14+ on d20", "41/80"), ("6+ on d10", "0")],
        ),
        ("infantry sexton --assault 1", [("16+ on d20", "1/4"), ("7+ on d10", "0")]),
        ("infantry jeep --assault 1", [("6+ on d10", "1/2")]),
        ("infantry infantry --assault 1 --modifier prone", [("no roll", "1")]),
        ("infantry towed_25pdr --assault 1 --modifier flank", [("no roll", "1")]),
    ],
)
def test_a_round_of_close_assault(desk, command, rows):
    assert [(row["roll"], row["destroyed"]) for row in odds(desk, command)["rows"]] == rows


def test_notes_are_for_the_fight_in_hand(desk):
    assert (
        "self-propelled" in odds(desk, "infantry sexton --assault 1 --modifier flank")["notes"][-1]
    )
    assert "nearest" not in str(odds(desk, "air_squadron hq_jeep")["notes"])


def test_the_api_has_close_assault(desk):
    desk.write("cards/a.gk", MIST)
    assert "35.2%" in str(gkdsl.Project(".").odds("infantry", "infantry", assault=3))


GUARDS = MIST + "".join(
    (
        record('battery warspite "Warspite"', shots=6),
        record('squadron typhoons "Typhoons"', sorties=3, missions="ground_attack, air_cover"),
        record(
            'formation guards "Guards"',
            stands="hq_jeep, 2 x sexton",
            command_roll=5,
            chits=8,
            batteries="warspite",
            squadrons="2 x typhoons",
        ),
    )
)


def test_a_command_and_its_support_are_exported(desk):
    desk.build(GUARDS, "--format", "json")
    game = desk.built_json("krieg_ist_mist")
    guards, battery = game["formations"]["guards"], game["batteries"]["warspite"]
    assert (guards["hq"], guards["command_roll"], guards["chits"]) == ("hq_jeep", 5, 8)
    assert guards["totals"]["stands"] == 3
    assert [row["id"] for row in guards["roster"]][3:] == ["warspite", "typhoons", "typhoons"]
    assert (battery["range_mm"], battery["gun_group"]) == (1000, 3)
    assert battery["assumed"] == ["gun_group"]
    assert [mission["turns"] for mission in game["squadrons"]["typhoons"]["missions"]] == [2, 2]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("formation f { chits: 3 }", "missing-field"),
        ("stand s extends hq_jeep { gun: gun_20mm }", "barred-weapon"),
        ("stand s extends recon { gun_group: 4 }", "barred-weapon"),
    ],
)
def test_what_would_have_no_effect_is_a_warning(desk, text, code):
    assert [(p["code"], p["severity"]) for p in desk.problems(MIST + text)] == [(code, "warning")]


@pytest.mark.slow
def test_a_command_and_its_support_are_printed(desk):
    desk.write("gkdsl.yaml", "krieg_ist_mist: {command: {reach: 350}}")
    desk.build(GUARDS, "--format", "pdf,reference", "--only", "guards")
    roster, *cards = pdf_text("build/krieg_ist_mist.pdf")
    assert "1 × Warspite, 2 × Typhoons 5+ 8" in roster
    assert [" ".join(cards).count(f"Guards #{n}") for n in (1, 2)] == [2, 1]
    assert "roll a d10. Indirect fire −1." in " ".join(cards)
    sheet = pdf_text("build/krieg_ist_mist-reference.pdf")[0]
    assert sheet.index("Lay the order cards") < sheet.index("beyond 350") < sheet.index("Slow Tank")
    assert "beyond 350" in roster


def test_an_edit_of_a_division_s_jeep_finds_its_hq(desk):
    text = "game krieg_ist_mist\nformation f extends tank_division_79 { remove stands: jeep }"
    assert desk.load(text, "krieg_ist_mist")["formations"]["f"]["stands"] == []


def test_the_studio_offers_no_modifier_that_is_added_for_you():
    catalog = open_workspace([]).catalog("krieg_ist_mist")
    offered = catalog.game.combat.option_values(catalog)
    assert "cover" in offered
    assert not {"armored_infantry", "ground_attack"} & offered.keys()
