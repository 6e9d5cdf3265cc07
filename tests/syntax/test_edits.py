"""Each edit changes what it says, and keeps every other record and every comment."""

import pytest
from hypothesis import assume
from hypothesis import strategies as st

from gkdsl.model.declaration import Text
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.span import Source
from gkdsl.model.wording import american
from gkdsl.syntax import edits, grammar
from gkdsl.syntax.parser import parse
from gkdsl.syntax.replacements import apply_replacements, ends_a_line, starts_a_line

from layouts import comments_of, for_examples, meaning, records_of, source, tree_of

numbers = st.integers(0, 100)
names = st.sampled_from(["crew", "armor", "weapons", "other"])
new_value = st.sampled_from(["7", "smg", '"x # y"', "2 x smg(arc: F)", "light_mg"])
NONE = [("Word", "none")]


def means(text):
    return meaning(grammar.parse_entry(f"f: {text}").values[0])


def pick(things, number):
    assume(things)
    return number % len(things)


def assert_gives(tree, replacements, records, comments=None):
    after = tree_of(saved := apply_replacements(tree.source, replacements))
    assert records_of(after.declarations) == records
    assert sorted(comments_of(after)) == sorted(comments_of(tree) if comments is None else comments)
    if "\r" in tree.source.saved:
        assert set(saved.replace(tree.source.line_end, "")).isdisjoint("\r\n")


@for_examples(source(), numbers, names, st.lists(new_value, min_size=1, max_size=3))
def test_set_a_field(text, number, name, values):
    tree = tree_of(text)
    records, which = records_of(tree.declarations), pick(tree.declarations, number)
    lines, new = records[which][1], [*map(means, values)]
    first, *others = [line for line in lines if american(line[1]) == name] or [None]
    if first:
        first[:] = None, first[1], new, None
    records[which][1] = [n for n in lines if not any(n is other for other in others)]
    records[which][1] += [] if first else [[None, name, new, None]]
    assert_gives(tree, edits.set_field(tree.declarations[which], name, values), records)


@for_examples(source(), numbers, names)
def test_remove_a_field(text, number, name):
    tree = tree_of(text)
    records, which = records_of(tree.declarations), pick(tree.declarations, number)
    records[which][1] = [line for line in records[which][1] if american(line[1]) != name]
    assert_gives(tree, edits.remove_field(tree.declarations[which], name), records)


@pytest.mark.parametrize("how", ["add", "change", "remove", "move"])
@for_examples(source(), numbers, numbers, numbers, new_value)
def test_edit_a_list(how, text, number, index, to, value):
    tree = tree_of(text)
    records = records_of(tree.declarations)
    pairs = zip(tree.declarations, records, strict=True)
    lines = [
        (*both, r[1])
        for d, r in pairs
        for both in zip(d.lines, r[1], strict=True)
        if not both[0].entry.to
    ]
    line, expected, siblings = lines[pick(lines, number)]
    values = expected[2]
    if how == "add" and any(isinstance(v, Text) and "\n" in v.span.text for v in line.entry.values):
        with pytest.raises(DiagnosticError, match="cannot be part of a list"):
            edits.add_entry(line, value)
        return
    if how == "add":
        found = edits.add_entry(line, value, index := index % (len(values) + 1))
        values[:] = [] if values == NONE else values
        values.insert(index, means(value))
    elif how == "change":
        found = edits.change_entry(line, index := pick(values, index), value)
        values[index] = means(value)
    elif how == "move":
        found = edits.move_entry(line, index := pick(values, index), to := pick(values, to))
        values.insert(to, values.pop(index))
    else:
        found = edits.remove_entry(line, index := pick(values, index))
        del values[index]
        if not values and expected[0]:
            siblings[:] = [other for other in siblings if other is not expected]
        elif not values:
            # Empty brackets say the same as `none`.
            last = line.place(line.entry.value_spans[0])
            is_alone = line.entry.brackets and starts_a_line(last) and ends_a_line(last)
            values += [] if is_alone else NONE
    assert_gives(tree, found, records)


@for_examples(source(), numbers)
def test_add_and_delete_a_record(text, number):
    tree, new = tree_of(text), "perk new {\n  points: 1\n}"
    records = records_of(tree.declarations)
    added = [*records, *records_of(tree_of(new).declarations)]
    assert_gives(tree, edits.add_record(tree.source, new), added)
    gone = tree.declarations[which := pick(records, number)]
    outside = [c.text for c in tree.comments() if not gone.span.start < c.start < gone.span.end]
    assert_gives(tree, edits.delete_record(gone), records[:which] + records[which + 1 :], outside)


CARD = """\
vehicle a {
    armour: 12   # thick
    perks: b, c
    weapons: [
        gun(ammo: 60)  # main
        mg
    ]
}

perk b { points: 1 }

perk c
"""


@pytest.mark.parametrize(
    ("edit", "changes"),
    [
        (lambda d: edits.set_field(d[0], "armor", ["15"]), [("2", "5")]),
        (lambda d: edits.set_field(d[0], "armor", ["12"]), []),
        (lambda d: edits.set_field(d[0], "crew", ["4"]), [("", "    crew: 4\n")]),
        (lambda d: edits.set_field(d[0], "perks", ["b", "d", "c"]), [("", "d, ")]),
        (lambda d: edits.set_field(d[2], "points", ["4"]), [("", " {\n  points: 4\n}")]),
        (lambda d: edits.remove_field(d[0], "perks"), [("    perks: b, c\n", "")]),
        (lambda d: edits.remove_field(d[0], "armor"), [("armour: 12   ", "")]),
        (lambda d: edits.change_entry(d[0].lines[2], 0, "gun(ammo: 80)"), [("6", "8")]),
        (lambda d: edits.add_entry(d[0].lines[2], "smg", 1), [("", "\n        smg")]),
        (lambda d: edits.add_entry(d[0].lines[1], "d"), [("", ", d")]),
        (lambda d: edits.remove_entry(d[0].lines[2], 1), [("        mg\n", "")]),
        (
            lambda d: edits.move_entry(d[0].lines[2], 1, 0),
            [("        mg\n", ""), ("", "        mg\n")],
        ),
        (lambda d: edits.delete_record(d[1]), [("perk b { points: 1 }\n\n", "")]),
        (lambda d: edits.delete_record(d[2]), [("\nperk c\n", "")]),
    ],
)
def test_each_is_the_smallest_replacement(edit, changes):
    assert [(span.text, text) for span, text in edit(tree_of(CARD).declarations)] == changes


@pytest.mark.parametrize(
    "typed", ["4\n  crew: 9", "4 } perk x {", "a, b", "4 # why", '"open', "", "[a]", "a to (b)"]
)
def test_what_is_typed_cannot_become_more_than_a_value(typed):
    with pytest.raises(DiagnosticError, match="not one value"):
        edits.set_field(tree_of(CARD).declarations[0], "armor", [typed])


def test_only_the_record_with_a_syntax_error_is_refused():
    broken, sound, _ = parse(Source("a.gk", CARD.replace("b, c", "b c"))).declarations
    assert edits.set_field(sound, "points", ["2"])
    with pytest.raises(DiagnosticError, match="cannot be read"):
        edits.set_field(broken, "armor", ["2"])
