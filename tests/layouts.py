"""Sources of every layout that the grammar allows, for the property tests."""

from functools import cache
from inspect import Parameter, Signature, signature

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gkdsl.model.declaration import Argument, Figures, Item, Number, Unknown
from gkdsl.model.span import Source
from gkdsl.syntax.parser import parse


def for_examples(*strategies):
    """Like `given`, with a few seeded examples in the quick run and many in the slow one."""

    def decorate(test):
        def run(examples, **parameters):
            seeded = settings(derandomize=True, deadline=None, database=None, max_examples=examples)
            seeded(given(*strategies)(test))(**parameters)

        names = ["examples", *list(signature(test).parameters)[: -len(strategies)]]
        run.__signature__ = Signature([Parameter(name, Parameter.KEYWORD_ONLY) for name in names])
        sizes = [10, pytest.param(80, marks=pytest.mark.slow)]
        return pytest.mark.parametrize("examples", sizes)(run)

    return decorate


one_of = st.sampled_from

space = one_of(["", " ", "  ", "\t", "\u00a0"])
gap = one_of([" ", "   ", "\t"])
comment = one_of(["# a", "#", '# "b', "# c { [ ( ,", "#d: 1  ", "# é ”", "## }"])
word = one_of(["a", "light_mg", "T", "Armour", "none", "x_1", "ROF2", "cafe\u0301", "to"])
field = one_of(["crew", "armor", "Armour", "weapons", "perks", "notes"])
text = one_of(['"a"', '""', '"# [ { , ("', r'"\" \\ \n"', "“a b”", "„a # }“", '"a “b”"'])
long_text = one_of(['"a\nb"', '"\n  # a: [\n\n\t“b” }\\n\n c\n"', "“a “b” \n # “c”\n d”"])
number = one_of(["1", "-3", "+2", "−1", "2.5", ".5", "20t", "26.5 km/h", "x8", "× 1.5", "?"])
figures = st.builds(lambda a, s, b: f"{a}{s}/{s}{b}", number, space, number)


endings = st.builds("{}{}\n".format, space, st.one_of(st.just(""), st.just(""), comment))
line_end = st.builds("{}{}".format, st.lists(endings, min_size=1, max_size=3).map("".join), space)
edge = st.one_of(space, line_end)


comma = st.builds("{},{}".format, space, st.one_of(st.just(" "), st.just(" "), line_end))


def joined(draw, parts, joint):
    return "".join((draw(joint) if n else "") + part for n, part in enumerate(parts))


@cache
def argument_lists(depth):
    named = st.builds("{}{}:{}{}".format, one_of(["arc", "ammo"]), space, space, value(depth))
    plain = one_of(["arc: T", "ammo: 60", "coax", "3"])
    return st.lists(st.one_of(plain, named, value(depth)), max_size=3)


@cache
@st.composite
def arguments(draw, depth):
    return f"({joined(draw, draw(argument_lists(depth)), comma)})"


@cache
@st.composite
def value(draw, depth=2):
    if depth and draw(st.booleans()):
        count = draw(one_of(["", "", "2 x ", "1×", "12X "]))
        return count + draw(st.one_of(word, text)) + draw(space) + draw(arguments(depth - 1))
    return draw(st.one_of(word, text, number, figures, st.just("2 x a")))


@cache
@st.composite
def entry(draw):
    verb, values = draw(one_of(["", "", "", "add "])), draw(st.lists(value(), max_size=4))
    if not values or draw(st.booleans()):
        inner = joined(draw, values, st.one_of(comma, line_end))
        inner += draw(st.one_of(space, comma, line_end) if values else space)
        body = f"{draw(one_of([' ', '', chr(10)]))}[{draw(edge)}{inner}]"
    else:
        body = draw(space) + joined(draw, values, comma)
    if draw(st.integers(0, 9)) == 0:
        body = draw(space) + draw(long_text)
    if draw(st.integers(0, 9)) == 0:
        verb, body = "change ", f" {draw(one_of(['a', 'a(b)', '[5]']))} to {draw(arguments(1))}"
    return f"{verb}{draw(field)}{draw(space)}:{body}"


@st.composite
def record(draw):
    words = [
        "perk",
        draw(word),
        draw(st.one_of(st.just(""), text)),
        draw(one_of(["", "Extends b"])),
    ]
    header = joined(draw, filter(None, words), gap)
    if draw(st.integers(0, 5)) == 0:
        return header + draw(line_end)
    body = joined(draw, draw(st.lists(entry(), max_size=4)), line_end)
    return (
        f"{header}{draw(one_of([' ', '', chr(10)]))}{{{draw(edge)}{body}{draw(edge)}}}{draw(edge)}"
    )


@st.composite
def source(draw):
    whole = draw(edge) + "".join(draw(st.lists(record(), min_size=1, max_size=3)))
    whole = whole.rstrip() if draw(st.booleans()) else whole
    return whole.replace("\n", draw(one_of(["\n", "\n", "\r\n", "\r"])))


def tree_of(saved):
    tree = parse(Source("a.gk", saved))
    assert tree.mistakes == (), saved
    return tree


def meaning(part, is_argument=False):
    """What a value says, without where or how it is written."""
    match part:
        case Item():
            return meaning(part.head), part.times, [meaning(inner) for inner in part.arguments]
        case Argument():
            return meaning(part.name), meaning(part.value, is_argument=True)
        case Number() | Figures() if is_argument:
            return part.span.text
        case Figures():
            return [meaning(inner) for inner in part.parts]
        case None | Unknown():
            return part and "?"
    return type(part).__name__, *part[:-1]


def lines_of(declaration):
    entries = (line.entry for line in declaration.lines)
    return [
        [e.verb and e.verb.text, e.field.text, [*map(meaning, e.values)], meaning(e.to)]
        for e in entries
    ]


def records_of(declarations):
    return [[[*map(meaning, d[:4])], lines_of(d)] for d in declarations]


def comments_of(tree):
    return [span.text for span in tree.comments()]
