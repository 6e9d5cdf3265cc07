import json
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from reading import pdf_text

from support import record

MIST, TEARS = "game krieg_ist_mist\n", "game blood_sweat_tears\n"


def test_neither_has_points(library, desk):
    for game in ("krieg_ist_mist", "blood_sweat_tears"):
        assert '"tv"' not in json.dumps(library[game])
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
    answer = desk.ok("odds", "rifle_base", "us_squad", "--json").json
    assert [row["action"] for row in answer["rows"]] == ["close_combat"]
    assert "`?`" in answer["notes"][-1]
