"""The outline, shared lines and the shortcut for arguments give what the plain grammar gives."""

import re
from functools import cache
from importlib.resources import files

import pytest
from hypothesis import strategies as st
from lark import Lark, UnexpectedInput

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.span import Source
from gkdsl.schema.bundle import CARDS
from gkdsl.syntax.builder import Builder
from gkdsl.syntax.parser import parse

from layouts import for_examples, records_of, source, tree_of
from support import tank


@cache
def plain_parser():
    """A parser of whole files, without the shortcut for plain arguments."""
    text = (files("gkdsl.syntax") / "grammar.lark").read_text("utf-8")
    text, builder = re.sub(r"(?m)^.*PLAIN_ARGUMENTS.*\n", "", text), Builder()
    callbacks = {name: f for name, f in builder.lexer_callbacks().items() if name in text}
    return builder, Lark(
        text, parser="lalr", lexer="basic", transformer=builder, lexer_callbacks=callbacks
    )


def read_by_lark(text):
    builder, parser = plain_parser()
    builder.begin(source := Source("a.gk", text), 0)
    return parser.parse(source.text + "\n")


def places(declarations):
    def within(line, part):
        if type(part).__name__ == "Span":
            yield line.place(part)[1:]
        elif isinstance(part, tuple):
            for inner in part:
                yield from within(line, inner)

    return [
        (
            d.span[1:],
            d.id.span[1:],
            [[*within(n, (n.entry.span, n.entry.brackets, n.entry.values))] for n in d.lines],
        )
        for d in declarations
    ]


def assert_alike(text):
    ours, theirs = tree_of(text).declarations, read_by_lark(text)
    assert (records_of(ours), places(ours)) == (records_of(theirs), places(theirs))


@for_examples(source())
def test_any_layout(text):
    assert_alike(text)


def test_the_library():
    for path in CARDS.rglob("*.gk"):
        assert_alike(path.read_text("utf-8"))


@for_examples(
    source(), st.integers(0, 10**4), st.sampled_from(["", *'{}[](),:"#\n“', " a ", "\n{"])
)
def test_damaged_text_is_rejected_by_both_or_by_neither(text, at, scrap):
    at %= len(text)
    text = text[:at] + scrap + text[at + (not scrap) :]
    try:
        read_by_lark(text)
    except (UnexpectedInput, DiagnosticError):
        assert parse(Source("a.gk", text)).mistakes
    else:
        assert_alike(text)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_offsets_are_those_of_the_text_as_it_is_saved(end):
    saved = ("# e\u0301\n" + tank(name="Walku\u0308re") + "# end").replace("\n", end)
    tree = tree_of(saved)
    [found] = tree.declarations
    spans = [found.name.span, found.lines[3].span, found.lines[-1].value_span, *tree.comments()]
    assert [saved[start:stop] for _, start, stop in spans] == [
        '"Walku\u0308re"',
        "crew: 4",
        "kwk_50mm_l60(arc: T, ammo: 80)",
        "# e\u0301",
        "# end",
    ]
    assert (
        saved[found.span.start : found.span.end]
        == saved[saved.index("vehicle") : saved.index("}") + 1]
    )
    assert found.name.text == "Walküre"


def test_the_messages_are_the_same_at_any_size(desk):
    text = tank("a", crew="1234567890123") + tank("b", armor="ten") + "vehicle c extends a\n"
    small = desk.problems(text)
    assert [problem["code"] for problem in small] == ["limit", "bad-value"]
    assert desk.problems(text + "# filler\n" * 30_000) == small
