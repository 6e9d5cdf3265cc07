import json
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from reading import pdf_text

from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace

from support import record

MIST, TEARS = "game krieg_ist_mist\n", "game blood_sweat_tears\n"


def test_neither_has_points(library, desk):
    for game in ("krieg_ist_mist", "blood_sweat_tears"):
        assert '"tv"' not in json.dumps(library[game])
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
        ("tiger_1 sherman --modifier cover,dug_in,armor_moved,night", ["1/2", "3/10", "3/20"]),
        ("tiger_1 sherman --modifier fixed_88", ["351/400", "279/400", "51/100"]),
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


def test_each_unit_has_its_own_playing_card(library):
    seen = []
    for platoon in library["blood_sweat_tears"]["platoons"].values():
        first, second = platoon["leader_cards"]
        suits = {"spades", "clubs"} if platoon["nation"] == ["germany"] else {"hearts", "diamonds"}
        assert (first["rank"], {first["suit"], second["suit"]}) == (second["rank"], suits)
        cards = [first, second, *(section["playing_card"] for section in platoon["sections"])]
        assert {card["suit"] for card in cards} == suits
        seen += [tuple(card.values()) for card in cards]
    assert len(seen) == len(set(seen)) == 17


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
        (["--cover"], "moving, long (1)", "firing", (1, 5, False)),
        (["--cover"], "close combat (3)", "close_combat", (3, 3, True)),
        (["--markers", 2], "shooting (2)", "recovering", (2, 5, False)),
    ],
)
def test_the_odds_of_fire_markers(desk, flags, fire, action, figures):
    desk.write(
        "cards/a.gk",
        TEARS + record("weapon rifles extends rifles", stationary="3/60/2", moving="2/15/1"),
    )
    rows = desk.ok("odds", "rifle_base", "us_squad", *flags, "--json").json["rows"]
    [found] = (row for row in rows if (row["fire"], row["action"]) == (fire, action))
    assert by_enumeration(*figures).items() <= found.items()


def test_lost_ranged_figures_are_not_made_up(desk):
    desk.write("cards/a.gk", TEARS)
    answer = desk.ok("odds", "rifle_base", "us_squad", "--json").json
    fires = {row["fire"] for row in answer["rows"]}
    assert fires == {"stationary, short (3)", "moving, short (2)", "close combat (3)"}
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
        "rifles": (3, None, None),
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


@pytest.mark.slow
def test_a_fielded_section_has_a_label(desk):
    text = TEARS + record('platoon p "Able"', nation="usa", sections="2 x us_squad")
    desk.build(text, "--format", "pdf", "--only", "p")
    cards = pdf_text("build/blood_sweat_tears.pdf")[1]
    assert [cards.count(f"Able, {who}") for who in ("leader", "unit 1", "unit 2")] == [1, 1, 1]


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


def test_a_platoon_is_a_tree(desk):
    text = TEARS + record("platoon p", nation="usa", sections="2 x us_squad")
    leader, squads = tree(desk, text, "blood_sweat_tears", ("platoon", "p")).branches
    assert leader.remarks == "K of hearts and K of diamonds"
    assert (squads.times, {base.key[0] for base in squads.branches}) == (2, {"base"})
