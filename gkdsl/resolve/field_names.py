"""Which field a line is for, and what the author meant when there is none."""

from functools import lru_cache

from gkdsl.model.declaration import Entry
from gkdsl.model.diagnostic import Refusal, closest, did_you_mean
from gkdsl.model.shape import Kind, ListShape
from gkdsl.model.wording import a, choices, quoted
from gkdsl.resolve.editing import VERBS
from gkdsl.syntax.spelling import american


def field_name(kind: Kind, entry: Entry, meant: set[str]) -> str:
    """Raises if there is no such field, noting in `meant` the one that the author had in mind."""
    fields, verb = kind.fields, entry.verb
    name, at = entry.field.text, entry.field.span
    if verb and verb.text not in VERBS:
        if (name in fields and closest(verb.text, VERBS, 0.5)) or verb.text == "delete":
            meant.update({name} & fields.keys())
            hint = did_you_mean(verb.text, VERBS, f"Use {choices(VERBS)}.")
            raise Refusal("bad-edit", f"{quoted(verb.span.text)} is not an edit.", verb.span, hint)
        name, at = f"{verb.text} {name}", verb.span.through(at)
    if name not in fields and (name := american(name)) not in fields:
        guess = _likeliest(kind, name)
        meant.update([guess] if guess else [])
        hint = f"Did you mean `{guess}`?" if guess else f"Its fields are {choices(fields, 'and')}."
        if name in ("name", "extends"):
            hint = f'That goes in the first line: {kind.name} id "Name" extends other_id {{'
        message = f"{a(kind.name).capitalize()} has no field {quoted(at.text)}."
        raise Refusal("unknown-field", message, at, hint)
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
    labels = {label: name for name, shape in kind.fields.items() for label in shape.sheet.labels}
    guess = closest(word, [*kind.fields, *labels], 0.65)
    return labels.get(guess or "", guess)
