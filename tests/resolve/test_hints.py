"""A hint is close enough to help, or is not given."""

import random
import re

import pytest
from mistakes import MISTAKES

from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.hints import Advice, format_hint, hint_parts
from gkdsl.pipeline import open_workspace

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


def test_any_one_typo_gets_the_right_guess(desk):
    chance = random.Random(3)
    for field in ("crew", "armor", "maneuver", "fire_control", "deployment", "weapons") * 6:
        n = chance.randrange(1, len(field) - 1)
        start, end = field[:n], field[n + 1 :]
        typos = [start + end, f"{start}q{end}", start + end[0] + field[n] + end[1:], field[1:]]
        [found] = desk.problems(tank().replace(f" {field}:", f" {chance.choice(typos)}:"))
        assert found["hint"] == f"Did you mean `{field}`?"


def on_a_form(desk, text):
    """The advice that a form would show for each of a source's problems."""
    open_workspace([desk.write("a.gk", text)]).check(found := DiagnosticList())
    parts = (part for problem in found.all for part in hint_parts(problem.hint))
    return [format_hint(part, {}, on_a_form=True) for part in parts if isinstance(part, Advice)]


def test_a_form_gets_no_source_syntax(desk):
    syntax = re.compile(r"[:(\[]|\d x |extends|^(add|remove|change)$")
    hints = [hint for text, _ in MISTAKES for hint in on_a_form(desk, text.replace("§", ""))]
    code = [code for hint in hints for code in re.findall("`(.*?)`", hint)]
    assert len(code) > 10
    assert [*filter(syntax.search, code), *(hint for hint in hints if "{" in hint)] == []


@pytest.mark.parametrize(
    ("text", "example"),
    [(tank(armor="ten"), "12"), (record("nation n", color='"green"'), "#556b2f")],
)
def test_a_forms_example_is_what_to_type_in_the_box(desk, text, example):
    assert on_a_form(desk, text)[-1] == f"For example: `{example}`"
