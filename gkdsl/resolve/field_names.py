"""Which field a line is for, and what the author meant when there is none."""

import re
from functools import lru_cache

from gkdsl.model.declaration import Entry
from gkdsl.model.diagnostic import Diagnostic, Refusal, closest, did_you_mean, perhaps
from gkdsl.model.shape import Kind, ListShape
from gkdsl.model.span import Span
from gkdsl.model.wording import a, choices, quoted
from gkdsl.resolve.editing import VERBS
from gkdsl.syntax.spelling import american

_LABEL = re.compile(r"[^\S\n]*+([^\W\d][\w &.]{0,40}?) ?:")


def field_name(kind: Kind, entry: Entry, meant: set[str]) -> str:
    """Raises if there is no such field, noting in `meant` the one that the author had in mind."""
    fields, verb = kind.fields, entry.verb
    name, at = entry.field.text, entry.field.span
    if verb and verb.text not in VERBS:
        if (name in fields and closest(verb.text, VERBS)) or verb.text == "delete":
            meant.update({name} & fields.keys())
            hint = did_you_mean(verb.text, VERBS, f"Use {choices(VERBS)}.")
            raise Refusal("bad-edit", f"{quoted(verb.span.text)} is not an edit.", verb.span, hint)
        name, at = f"{verb.text} {name}", verb.span.through(at)
    if name not in fields and (name := american(name)) not in fields:
        guess = _likeliest(kind, name)
        meant.update([guess] if guess else _sharing(kind, name)[-1:])
        hint = _advice(kind, name) or f"Its fields are {choices(fields, 'and')}."
        if name in ("name", "extends"):
            hint = f'That goes in the first line: {kind.name} id "Name" extends other_id {{'
        raise _no_such_field(kind, at, hint)
    if verb and not isinstance(fields[name], ListShape):
        meant.add(name)
        hint = f"Just give the new value: `{name}: …`."
        raise Refusal("bad-edit", f"`{name}` is not a list, so it takes no edit.", verb.span, hint)
    if entry.to and not (verb and verb.text == "change" and len(entry.values) == 1):
        meant.add(name)
        raise Refusal("bad-edit", "`to (…)` goes only with a `change` of one entry.", entry.to.span)
    return name


@lru_cache(maxsize=256)
def _likeliest(kind: Kind, word: str) -> str | None:
    labels = _labels(kind)
    return labels.get(closest(american(word), labels) or "")


def _labels(kind: Kind) -> dict[str, str]:
    """Each field by its name, and by the words that a card or a person may have for it."""
    found = {
        american(label.lower()): name
        for name, shape in kind.fields.items()
        for hints in [shape.sheet]
        for label in (*hints.labels, *hints.loose_labels, *hints.near, *hints.part_labels)
    }
    return found | {name: name for name in kind.fields}


def _sharing(kind: Kind, label: str) -> list[str]:
    """The fields that a card prints under one label."""
    fields = kind.fields.items()
    return [name for name, shape in fields if shape.sheet.shared_column.lower() == label.lower()]


def _advice(kind: Kind, label: str) -> str:
    if sharing := _sharing(kind, label):
        lines = (f"{name}: {kind.fields[name].example}" for name in sharing)
        return f"Each has a line of its own, as in {choices(lines, 'and')}."
    guess = _likeliest(kind, label.lower())
    return perhaps(guess) if guess else ""


def _no_such_field(kind: Kind, at: Span, hint: str) -> Refusal:
    message = f"{a(kind.name).capitalize()} has no field {quoted(at.text)}."
    return Refusal("unknown-field", message, at, hint)


def as_a_label(mistake: Diagnostic, kind: Kind) -> Diagnostic:
    """A line copied from a card may not even parse, and then its label is the first thing wrong."""
    if not isinstance(at := mistake.at, Span):
        return mistake
    line = _LABEL.match(at.source.text, at.source.start_of_line(at.start))
    label = " ".join(line[1].split()) if line else ""
    if not line or american(label.lower()) in kind.fields or label.split()[0].lower() in VERBS:
        return mistake
    if american(label.lower()) not in _labels(kind) and not _sharing(kind, label):
        return mistake
    return _no_such_field(kind, Span(at.source, *line.span(1)), _advice(kind, label)).diagnostic
