import json

import pytest
from reading import pdf_text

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
