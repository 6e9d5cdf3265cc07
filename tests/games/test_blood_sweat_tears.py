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
