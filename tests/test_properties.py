"""Seeded properties of the parser and of the arithmetic."""

import math
import random
from fractions import Fraction
from pathlib import Path

import pytest
from fuzzing import FUZZERS

import gkdsl
from gkdsl.games import GAMES
from gkdsl.schema.bundle import CARDS
from gkdsl.schema.source_text import values_source
from gkdsl.syntax import writer

from support import SILHOUETTE, own_units, record, tank

OPERATIONS = {
    "sum": sum,
    "product": math.prod,
    "quotient": lambda terms: terms[0] / terms[1],
    "maximum": max,
    "square_root": lambda terms: Fraction(math.isqrt(math.floor(terms[0] * 100**2)), 100),
    "round_up": lambda terms: math.ceil(*terms),
    "round_down": lambda terms: math.floor(*terms),
    "round_nearest": lambda terms: math.floor(terms[0] + Fraction(1, 2)),
}


def random_units(dice, count):
    pick, roll = dice.choice, dice.randint
    levels = ["rookie", "qualified", "veteran", "elite", "legendary"]
    arms = ["light_mg", "howitzer_105mm", "walker_grenades", "tesla_model_40", "m1_76mm"]
    for n in range(count):
        lines = (f"{roll(1, 3)} x {pick(arms)}(ammo: {roll(0, 900)})" for _ in range(roll(1, 3)))
        yield tank(
            f"v{n}",
            maneuver=roll(-10, 3),
            fire_control=roll(-10, 3),
            armor=roll(1, 40),
            walk=pick([None, f"{roll(1, 90)}.5kph"]),
            sensors=pick([None, f"0/{roll(1, 9)}mi"]),
            perks=pick([None, f"stealth({roll(1, 4)})", "2 x pintle_mount(heavy_mg)"]),
            flaws=pick([None, f"random_shutdown({roll(1, 9)})"]),
            weapons=", ".join(lines),
            printed_tv=pick([None, roll(1, 99)]),
        )
        yield record(f"vehicle w{n} extends v{n}", armor=roll(1, 40))
        yield record(
            f"squad s{n}",
            quality=pick(levels),
            morale=roll(-3, 1),
            engineers=pick(["yes", "no"]),
            troopers=f'{roll(1, 9)} x "A"({pick(["rifle", "smg, scope", "bar, bmw_r75"])})',
            equipment=pick([None, "parachute", "chemical_warfare_suits, mortar_8cm"]),
            printed_tv=pick([None, roll(1, 99)]),
        )
        extra = pick(["combat_drugs", "camouflage"])
        options = f"quality: {pick(levels)}, morale: {roll(-3, 1)}, {extra}"
        units = f"{roll(1, 4)} x s{n}({options}), w{n}({options}, hero: panzer_ace)"
        support = f"anti_armor_mines(area: {roll(1, 9)}, known), qf_25pdr(ammo: illumination)"
        yield record(f"force f{n}", units=units, support=support)


def source_of(record):
    """The record with everything that it inherits written out."""
    fields = {
        name: values_source(record.values[name], schema)
        for name, schema in record.kind.fields.items()
        if name in record
    }
    return writer.declaration(record.kind.name, record.id, record.name, None, fields)


def facts(record):
    """A count of 1 need not be written."""

    def bare(value):
        if isinstance(value, dict):
            return {
                key: bare(inner) for key, inner in value.items() if (key, inner) != ("count", 1)
            }
        return list(map(bare, value)) if isinstance(value, list) else value

    return record.key, record.name, bare(record.values)


def worked_again(term):
    if term["operation"] == "figure":
        return Fraction(term["exact"])
    value = Fraction(OPERATIONS[term["operation"]]([worked_again(t) for t in term["terms"]]))
    assert value == Fraction(term["exact"]), term["label"]
    return value


# `combat` cannot price a Tesla cannon, whose Extreme range is lost.
@pytest.mark.parametrize(
    ("settings", "least"), [pytest.param("", 400, marks=pytest.mark.slow), (SILHOUETTE, 450)]
)
def test_every_ledgers_terms_give_its_total(desk, settings, least):
    desk.write("gkdsl.yaml", settings)
    generated = desk.write("a.gk", "".join(random_units(random.Random(1), 80)))
    costs = [unit.cost for path in (generated, CARDS) for unit in own_units(path) if unit.cost]
    known = [cost for cost in costs if cost.computed is not None]
    assert len(known) > least
    for cost in known:
        assert worked_again(cost.calculation.ledger.data()) == cost.computed


@pytest.mark.parametrize("game", [*GAMES, None])
def test_writing_then_parsing_gives_the_same_records(desk, game):
    path = CARDS / game if game else desk.write("a.gk", "".join(random_units(random.Random(2), 40)))
    records = [unit.record for unit in own_units(path)]
    text = f"game {game or GAMES[0]}\n" + "".join(map(source_of, records))
    again = [unit.record for unit in own_units(desk.write("b.gk", text))]
    assert list(map(facts, again)) == list(map(facts, records))


def test_any_text_survives_being_written(desk):
    dice = random.Random(3)
    texts = ["".join(dice.choices('ab "\\\n#{}[](),:“”„é九\t?', k=12)) for _ in range(200)]
    source = "".join(record(f"perk p{n}", effect=writer.text(t)) for n, t in enumerate(texts))
    perks = desk.load(source)["perks"]
    assert [perks[f"p{n}"]["effect"] for n in range(200)] == texts


@pytest.mark.parametrize(
    "more", [[], pytest.param(["pdf", "xlsx", "battlescribe"], marks=pytest.mark.slow)]
)
def test_the_order_of_files_and_records_does_not_matter(desk, more):
    dice = random.Random(4)
    records = list(random_units(dice, 3))
    formats = ["json", "python", "csv", *more]
    builds = []
    for folder in ("one", "two ü"):
        dice.shuffle(records)
        for n in range(3):
            desk.write(f"{folder}/{dice.random()}.gk", "".join(records[n::3]))
        written = gkdsl.build(folder, out=Path(folder, "out"), formats=formats)
        builds.append({path.name: path.read_bytes() for path in written})
    assert builds[0] == builds[1]


@pytest.mark.parametrize("target", FUZZERS)
def test_damaged_input_gives_messages_and_never_a_traceback(desk, target):
    assert FUZZERS[target](random.Random(60)) in (0, 1)


@pytest.mark.slow
@pytest.mark.parametrize("target", FUZZERS)
def test_much_damaged_input_is_sometimes_accepted_and_sometimes_not(desk, target):
    statuses = [FUZZERS[target](random.Random(seed)) for seed in range(60)]
    assert set(statuses) == {0, 1}
