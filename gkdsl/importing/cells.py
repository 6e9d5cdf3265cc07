"""One cell as the values of one field, or of the several that share its column."""

import re
from collections.abc import Callable
from datetime import date, time, timedelta

from gkdsl.importing import dates, figures, headers, items
from gkdsl.importing.headers import Meaning
from gkdsl.importing.vocabulary import Vocabulary
from gkdsl.importing.worksheet import BadCell, Raw
from gkdsl.model.record import Schema
from gkdsl.model.wording import choices, quoted
from gkdsl.schema.schemas import allows, is_number
from gkdsl.schema.spreadsheet import unguarded
from gkdsl.syntax import decoding, writer

_NOTHING = ("none", "-", "--", "n/a", "any", "all")
_FLAGS = dict.fromkeys(("yes", "y", "true", "x", "1"), "yes")
_FLAGS |= dict.fromkeys(("no", "n", "false", "0"), "no")
_FAILED = re.compile(r"#(VALUE!|REF!|DIV/0!|NAME\?|N/A|NUM!|NULL!|#{2,})|Err:\d+")
_LABELLED = re.compile(
    r"[\s,;/]*([^\W\d]+)?[.:\s]*([0-9?][0-9?/.\s]*(?:km/h|kph|mph)?)[\s,;]*", re.I
)
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff]")

Fields = dict[str, list[str]]


def cleaned(raw: Raw, from_text: bool) -> Raw:
    if isinstance(raw, str):
        text = _INVISIBLE.sub("", decoding.tidy(raw)).strip()
        text = unguarded(text) if from_text else text
        return text.replace("\u00a0", " ") if len(text) < 60 else text
    return int(raw) if isinstance(raw, float) and raw.is_integer() else raw


def is_nothing(raw: Raw) -> bool:
    return isinstance(raw, str) and figures.tidy(raw[:20]) in _NOTHING


def as_text(raw: Raw) -> str:
    if isinstance(raw, (date, time, timedelta)):
        raise BadCell("The spreadsheet has turned this into a date or a time.", figures.RETYPE)
    if _FAILED.fullmatch(text := str(raw)):
        raise BadCell("The formula here has no value.", "Mend it, or type the value in.")
    return text


class CellReader:
    def __init__(
        self,
        fields: dict[str, Schema],
        words: Vocabulary,
        decimal_comma: bool,
        is_legal: Callable[[str, str], bool],
        warn: Callable[[str, str, str], None],
    ) -> None:
        self._fields, self._decimal_comma = fields, decimal_comma
        self._is_legal, self._warn = is_legal, warn
        self._items = items.ItemReader(words, decimal_comma, lambda *w: warn("unknown-id", *w))

    def read(self, raw: Raw, meaning: Meaning) -> Fields:
        names = meaning.fields
        schema = self._fields[names[0]]
        if meaning.entry:
            rating = "0" if is_nothing(raw) else figures.number(raw, {"type": "integer"}, False)
            return {} if rating == "0" else {names[0]: [f"{meaning.entry}({rating})"]}
        if is_nothing(raw) and not _is_text(schema):
            return {name: ["none"] for name in names}
        if allows(schema, "array"):
            return self._lists(as_text(raw), names)
        if len(names) > 1:
            return self._labelled(raw, names, meaning.unit)
        return {names[0]: [self._single(raw, names[0], meaning.unit)]}

    def _single(self, raw: Raw, name: str, unit: str) -> str:
        schema = self._fields[name]
        if "x-figures" in schema:
            return self._slashed(raw, name, unit)
        if _is_text(schema) and isinstance(raw, date):
            return writer.text(raw.isoformat())
        text = as_text(raw)
        if text == "?":
            return text
        if is_number(schema):
            return figures.number(raw, schema, self._decimal_comma, unit)
        if "x-ref" in schema:
            return self._items.reference(text, [schema])[1]
        if "enum" in schema:
            return items.choice(text, schema)
        if allows(schema, "boolean"):
            return _FLAGS.get(text.lower()) or writer.word_or_text(text.lower())
        return "none" if text == "none" else writer.text(text)

    def _lists(self, text: str, names: tuple[str, ...]) -> Fields:
        found: Fields = {}
        schemas = [self._fields[name]["items"] for name in names]
        text = text[1:-1] if text.startswith("[") and text.endswith("]") else text
        for entry in items.split(text):
            which, written = self._items.entry(entry, schemas)
            found.setdefault(names[which], []).append(written)
        return found

    def _labelled(self, raw: Raw, names: tuple[str, ...], unit: str) -> Fields:
        """`Walk 2/4, Gr. 3/5`"""
        usual = next(name for name in names if self._fields[name].get("x-shared-default"))
        if not isinstance(raw, str) or dates.as_date(raw, {2}):
            return {usual: [self._slashed(raw, usual, unit)]}
        known = headers.meanings({name: self._fields[name] for name in names})
        found: Fields = {}
        start = 0
        while start < len(raw):
            part = _LABELLED.match(raw, start)
            label = known.get(headers.plain(part[1] or usual)) if part else None
            if not part or not label or label.fields[0] in found:
                hint = (
                    f"Write it like `Walk 2/4, Ground 3/5`. The modes are {choices(names, 'and')}."
                )
                raise BadCell(f"{quoted(raw[start:])} cannot be read as a movement.", hint)
            name, start = label.fields[0], part.end()
            found[name] = [self._slashed(part[2].strip(" /"), name, unit)]
        return found

    def _slashed(self, raw: Raw, name: str, unit: str) -> str:
        schema = self._fields[name]
        lengths = {len(form) for form in schema["x-figures"]}
        if not (when := dates.as_date(raw, lengths)):
            as_text(raw)
            return figures.slashed(figures.split(raw), schema, self._decimal_comma, unit)
        guesses = (
            figures.slashed([*g], schema, False, unit) for g in dates.readings(when, lengths)
        )
        legal = [guess for guess in guesses if self._is_legal(name, guess)]
        became = f"The spreadsheet has turned this into the date {str(raw)[:10]}"
        if len(legal) != 1:
            reason = (
                f"it could have been {choices(legal)}" if legal else "no reading of it is legal"
            )
            raise BadCell(f"{became}, and {reason}.", figures.RETYPE)
        self._warn("date-in-cell", f"{became}. Its one legal reading is `{legal[0]}`.", "Check it.")
        return legal[0]

    def parts(self, name: str, cells: dict[str, Raw], units: dict[str, str]) -> str:
        """A slashed field whose figures each have a column."""
        schema = self._fields[name]
        if all(map(is_nothing, cells.values())):
            return "none"
        forms = (form for form in schema["x-figures"] if cells.keys() <= set(form))
        if not (form := min(forms, key=len, default=None)):
            raise BadCell(f"`{name}` takes only one of {choices(cells, 'and')}.")
        if gaps := [part for part in form if part not in cells]:
            self._warn("empty-cell", f"`{name}` has no {choices(gaps)}, so that is `?`.", "")
        written = [
            figures.number(
                "?" if is_nothing(cell := cells.get(part, "?")) else cell,
                schema["properties"][part],
                self._decimal_comma,
                units.get(part, ""),
            )
            for part in form
        ]
        return "?" if set(written) == {"?"} else "/".join(written)


def _is_text(schema: Schema) -> bool:
    return allows(schema, "string") and "x-ref" not in schema
