"""A bill must read true from the top down, whatever the shape of its ledger."""

import random
from fractions import Fraction
from math import ceil, floor

import pytest

from gkdsl.model import ledger
from gkdsl.model.ledger import bill

JOINS = {"+": lambda a, b: a + b, "×": lambda a, b: a * b, "÷": Fraction, "or": max}


def any_ledger(dice, depth):
    if not depth or dice.random() < 0.15:
        return ledger.figure("leaf", Fraction(dice.randint(1, 40), 4), mark=f"m{dice.random()}")
    a, b, c = (any_ledger(dice, depth - 1) for _ in range(3))
    term = dice.choice(
        [
            ledger.total("sum", [a, b, c]),
            ledger.breakdown("parts", [a, b]),
            ledger.product("product", a, b),
            ledger.quotient("quotient", a, b),
            ledger.at_least(a, 5),
            ledger.round_up("rounded", a),
        ]
    )
    return term._replace(mark=f"m{dice.random()}") if dice.random() < 0.3 else term


def read_down(group):
    def close(running, term):
        return {"round_up": ceil, "round_down": floor}.get(term.operation, Fraction)(running)

    running = 0
    for line in group.lines:
        if line.sign == "=":
            running = close(running, line.term)
            assert running == line.term.value
        else:
            running = JOINS[line.sign or "+"](running, read_down(line))
    assert not group.lines or close(running, group.term) == group.term.value
    return group.term.value


def marks(term):
    return {term.mark}.union(*map(marks, term.terms))


@pytest.mark.parametrize("seed", range(4))
def test_each_line_follows_from_those_above_and_no_mark_is_lost(seed):
    dice = random.Random(seed)
    for _ in range(25):
        term = any_ledger(dice, 4)
        total = bill(term)
        assert read_down(total) == term.value
        shown = {line.term.mark for _, line in total.below()} | {term.mark}
        assert shown - {None} == marks(term) - {None}
