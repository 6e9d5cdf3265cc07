"""A hint is close enough to help, or is not given."""

import random

import pytest

from support import record, tank


@pytest.mark.parametrize(
    "text",
    [
        tank(water="3/6"),
        tank(height="3"),
        tank(gear="none"),
        record("force f", units="pak_38(damage)"),
        record("force f", units="pak_38(damage: 3)"),
        tank(nation="finland"),
        tank(size=None, mass="9000"),
        tank(size=None, mass="9000 stone"),
        tank(deployment="3 minutes"),
    ],
)
def test_what_is_like_nothing_gets_no_guess(desk, text):
    [found] = desk.problems(text)
    assert "Did you mean" not in found["hint"]


@pytest.mark.parametrize(
    ("label", "field"),
    [
        ("cost", "printed_tv"),
        ("speed", "ground"),
        ("Year In Service", "year"),
        ("deploy", "deployment"),
    ],
)
def test_another_word_for_a_field(desk, label, field):
    [found] = desk.problems(tank(**{field: None, label: "1"}))
    assert found["hint"] == f"Did you mean `{field}`?"


def test_any_one_slip_of_the_keys_is_put_right(desk):
    chance = random.Random(3)
    for field in ("crew", "armor", "maneuver", "fire_control", "deployment", "weapons") * 6:
        n = chance.randrange(1, len(field) - 1)
        start, end = field[:n], field[n + 1 :]
        slips = [start + end, f"{start}q{end}", start + end[0] + field[n] + end[1:], field[1:]]
        [found] = desk.problems(tank().replace(f" {field}:", f" {chance.choice(slips)}:"))
        assert found["hint"] == f"Did you mean `{field}`?"
