"""Every combination of an army builder's choices costs what a force's line does."""

import re

import pytest
from army_builder import Builder

from support import first_is_quick, record, tank

PEOPLE = (
    record('hero fox "Fox"', nation="germany", abilities="real_gun", gear="light_mg")
    + record('hero cub "Cub"', nation="germany", quality="rookie", gear="?")
    + record('hero bear "Bear"', nation="ussr", gear="rifle")
)
MEN = {"nation": "germany", "troopers": '7 x "A"(rifle), "B"(light_mg)'}
WORDS = {
    "AP ammunition": "ap",
    "Camouflage": "camouflage",
    "Combat Drugs": "combat_drugs",
    "Booby-trapped": "booby_trapped",
    "Remote-detonated": "remote_detonated",
    "Jumping": "jumping",
    "Known to both sides": "known",
}


def argument(name):
    """From what a player reads."""
    if found := re.fullmatch(r"Morale (\S+) .*", name):
        return f"morale: {found[1].replace('−', '-')}"
    if found := re.fullmatch(r"(\w+) \(Skill \d\)", name):
        return f"quality: {found[1].lower()}"
    if name.endswith(" MU²"):
        return f"area: {name.split()[0]}"
    return WORDS.get(name) or f"hero: {name.lower()}"


def built(desk, text):
    messages = desk.build(text, "--format", "battlescribe").err
    return Builder(), messages


def choices_of(builder, name):
    return {e.get("name") for e in builder.entry(name).iterfind(".//{*}selectionEntry")}


@pytest.mark.parametrize(
    ("unit", "count"),
    first_is_quick(
        [
            (record('hero u "U"', quality="elite", gear="light_mg"), 5 * 5 * 2 * 2),
            (tank("u", "U"), 5 * 5 * 2 * 3 * 4),
            (tank("u", "U", crew=1, printed_tv=37), 5 * 5 * 2 * 3 * 4),
            ('gun u "U" extends pak_38\n', 5 * 5 * 2 * 2 * 4),
            (record('squad u "U"', **MEN, engineers="yes", morale="-1"), 5 * 5 * 2 * 2 * 2),
            (record('squad u "U"', **MEN, morale="elite", printed_tv=23), 5 * 6 * 2 * 2 * 2),
            (record('squad u "U"', troopers='"A"(rifle, scope)', sniper="yes"), 3 * 5 * 2 * 3 * 2),
            ('minefield u "U" extends anti_armor_mines { tv: 7 }\n', 16 * 20),
        ]
    ),
    ids=["hero", "vehicle", "printed", "gun", "squad", "printed squad", "sniper", "minefield"],
)
def test_every_combination(desk, unit, count):
    builder, _ = built(desk, PEOPLE + unit)
    entry = builder.entry("U")
    ways = builder.combinations(entry)
    assert len(ways) == count
    field = "support" if unit.startswith("minefield") else "units"
    given = (", ".join(argument(choice.get("name")) for choice in way) for way in ways)
    lines = "\n".join(f"u({words})" if words else "u" for words in given)
    army = desk.load(PEOPLE + unit + f"force f {{ {field}: [\n{lines}\n] }}")["forces"]["f"]
    assert [builder.price(entry, way) for way in ways] == [line["each"] for line in army[field]]


def test_a_unit_is_offered_what_its_nation_has_and_what_a_force_gives_it(desk):
    tanks = tank("t", "T", nation="ussr") + tank("u", "U", nation="ussr")
    builder, _ = built(desk, PEOPLE + tanks + "force f { units: u(hero: fox, combat_drugs) }")
    special = {"Fox", "Cub", "Bear", "Combat Drugs"}
    assert choices_of(builder, "T") & special == {"Bear"}
    assert choices_of(builder, "U") & special == {"Bear", "Fox", "Combat Drugs"}


def test_a_choice_with_no_known_price_is_not_offered(desk):
    builder, _ = built(desk, PEOPLE + tank("t", "T", crew="?", printed_tv=30))
    assert choices_of(builder, "T") & {"Fox", "Combat Drugs"} == {"Combat Drugs"}


@pytest.mark.slow
def test_too_many_combinations_are_left_out_with_a_note(desk):
    text = "".join(tank(f"t{n}", f"T{n}", nation="usa") for n in range(26))
    text += "".join(f'hero h{n} "H{n}" {{ gear: rifle }}\n' for n in range(40))
    text += "".join(f"mine_option z{n} {{ cost: x2 }}\n" for n in range(3))
    army = record("force f", units="t0(hero: h1)", support="anti_armor_mines")
    builder, messages = built(desk, text + army)
    assert "make 1040 pairs" in messages and "and so lack `z2`" in messages
    assert choices_of(builder, "T0") & {"H0", "H1"} == {"H1"}
