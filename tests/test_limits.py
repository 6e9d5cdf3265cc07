"""At a limit all is well, and past it there is one clear error."""

import pytest

import gkdsl

from support import tank

SLOW = pytest.mark.slow


def variants(depth):
    return tank("v0", printed_tv=9) + "".join(
        f"vehicle v{n} extends v{n - 1} {{ printed_tv: 9 }}\n" for n in range(depth, 0, -1)
    )


def doubling(depth):
    lines = (f"force f{n} {{ units: f{n - 1}, f{n - 1} }}\n" for n in range(depth, 0, -1))
    return "force f0 { units: german_rifle_squad }\n" + "".join(lines)


@pytest.mark.parametrize(
    ("depth", "codes"), [(100, []), (101, ["limit"]), pytest.param(3000, ["limit"], marks=SLOW)]
)
def test_variants(desk, depth, codes):
    assert desk.codes(variants(depth)) == codes


def test_forces_that_double_at_each_level(desk):
    found = desk.load(doubling(32))["forces"]["f32"]
    assert (found["tv"]["value"], found["totals"]["men"]) == (19 * 2**32, 9 * 2**32)
    assert len(desk.ok("explain", "f32").out.splitlines()) < 10
    assert "5000 cards" in desk.run("build", "--only", "f32").err


@pytest.mark.parametrize("depth", [33, pytest.param(3000, marks=SLOW)])
def test_forces_nested_too_deep(desk, depth):
    assert set(desk.codes(doubling(depth))) == {"limit"}


def test_brackets(desk):
    assert desk.codes(tank(weapons="a(" * 100_000)) == ["limit"]


@pytest.mark.parametrize(
    ("last", "codes"),
    [
        (tank(crew="1234567890123"), ["limit"]),
        (tank(weapons="a(" * 33), ["limit"]),
        (tank("a1234567890123", mass="20.0000000001t", notes=f'"{"(" * 40} {"1" * 20}"'), []),
    ],
    ids=["digits", "brackets", "neither"],
)
def test_a_limit_at_the_end_of_a_large_file(desk, last, codes):
    assert desk.codes("# filler\n" * 30_000 + last) == codes


def test_a_file_too_large(desk):
    assert desk.codes("#" * 16 * 1024**2) == []
    assert desk.codes("#" * (16 * 1024**2 + 1)) == ["limit"]


@pytest.mark.parametrize("pairs", [100, pytest.param(2000, marks=SLOW)])
def test_many_mistakes_are_capped_and_counted(desk, pairs):
    lines = (f"perk p{n} {{ points: = }}\nperk q{n} extends z{n}\n" for n in range(pairs))
    desk.write("a.gk", "".join(lines))
    answer, left_out = desk.run("check", "a.gk", "--json").json, 2 * pairs - 100
    assert (answer["errors"], len(answer["problems"])) == (2 * pairs, 100)
    assert answer["left_out"] == left_out
    assert f"and {left_out} more" in desk.run("check", "a.gk").err
    assert len(gkdsl.check("a.gk")) == 100


def test_a_very_long_line_is_shown_in_part(desk):
    desk.write("a.gk", tank(notes=f'"{"a" * 9000}" ='))
    assert max(map(len, desk.run("check", "a.gk").err.splitlines())) < 120
