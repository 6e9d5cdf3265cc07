"""One cell as the values of one field, or of the several that share its column."""

import re
from collections.abc import Callable, Mapping
from datetime import date, time, timedelta

from gkdsl.importing import dates, figures, headers, items
from gkdsl.importing.headers import Meaning
from gkdsl.importing.vocabulary import Vocabulary
from gkdsl.importing.worksheet import BadCell, Raw, tidied
from gkdsl.model.diagnostic import Hint
from gkdsl.model.shape import (
    ChoiceShape,
    FiguresShape,
    ListShape,
    QuantityShape,
    ReferenceShape,
    Shape,
    SwitchShape,
    TextShape,
)
from gkdsl.model.wording import a, choices, quoted
from gkdsl.schema.shapes import shape_of
from gkdsl.schema.spreadsheet import unguarded
from gkdsl.syntax import writer

_NOTHING = ("none", "-", "--", "n/a", "any", "all")
_FLAGS = dict.fromkeys(("yes", "y", "true", "x", "1"), "yes")
_FLAGS |= dict.fromkeys(("no", "n", "false", "0"), "no")
_FAILED = re.compile(r"#(VALUE!|REF!|DIV/0!|NAME\?|N/A|NUM!|NULL!|#{2,})|Err:\d+")
_LABELLED = re.compile(
    r"[\s,;/]*([^\W\d]+)?[.:\s]*([0-9?][0-9?/.\s]*(?:km/h|kph|mph)?)[\s,;]*", re.I
)
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff]")

_RATING = shape_of({"type": "integer"})

Fields = dict[str, list[str]]


def cleaned(raw: Raw, from_text: bool) -> Raw:
    if isinstance(raw, str):
        text = _INVISIBLE.sub("", tidied(raw)).strip()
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
        fields: Mapping[str, Shape],
        words: Vocabulary,
        decimal_comma: bool,
        is_legal: Callable[[str, str], bool],
        warn: Callable[[str, str, Hint], None],
    ) -> None:
        self._fields, self._decimal_comma = fields, decimal_comma
        self._is_legal, self._warn = is_legal, warn
        self._items = items.ItemReader(words, decimal_comma, lambda *w: warn("unknown-id", *w))

    def read(self, raw: Raw, meaning: Meaning) -> Fields:
        names = meaning.fields
        shape = self._fields[names[0]]
        if meaning.entry:
            rating = "0" if is_nothing(raw) else figures.number(raw, _RATING, False)
            return {} if rating == "0" else {names[0]: [f"{meaning.entry}({rating})"]}
        if is_nothing(raw) and not isinstance(shape, TextShape):
            return {name: ["none"] for name in names}
        if isinstance(shape, ListShape):
            return self._lists(as_text(raw), names)
        if len(names) > 1:
            return self._labelled(raw, names, meaning.unit)
        return {names[0]: [self._single(raw, names[0], meaning.unit)]}

    def _single(self, raw: Raw, name: str, unit: str) -> str:
        shape = self._fields[name]
        if isinstance(shape, FiguresShape):
            return self._slashed(raw, name, unit)
        if isinstance(shape, TextShape) and isinstance(raw, date):
            return writer.text(raw.isoformat())
        text = as_text(raw)
        if text == "?":
            return text
        if isinstance(shape, QuantityShape):
            return figures.number(raw, shape, self._decimal_comma, unit)
        if isinstance(shape, ReferenceShape):
            return self._items.reference(text, [shape])[1]
        if isinstance(shape, ChoiceShape):
            return items.choice(text, shape)
        if isinstance(shape, SwitchShape):
            return _FLAGS.get(text.lower()) or writer.word_or_text(text.lower())
        return "none" if text == "none" else writer.text(text)

    def _lists(self, text: str, names: tuple[str, ...]) -> Fields:
        found: Fields = {}
        shapes = [
            shape.entry for name in names if isinstance(shape := self._fields[name], ListShape)
        ]
        text = text[1:-1] if text.startswith("[") and text.endswith("]") else text
        for entry in items.split(text):
            which, written = self._items.entry(entry, shapes)
            found.setdefault(names[which], []).append(written)
        return found

    def _labelled(self, raw: Raw, names: tuple[str, ...], unit: str) -> Fields:
        """Several fields in one cell, each after its label."""
        usual = next(name for name in names if self._fields[name].sheet.shared_default)
        if not isinstance(raw, str) or dates.as_date(raw, {2}):
            return {usual: [self._slashed(raw, usual, unit)]}
        known = headers.meanings({name: self._fields[name] for name in names})
        found: Fields = {}
        start = 0
        while start < len(raw):
            part = _LABELLED.match(raw, start)
            label = known.get(headers.plain(part[1] or usual)) if part else None
            if not part or not label or label.fields[0] in found:
                sheet, modes = self._fields[usual].sheet, choices(names, "and")
                hint = f"Write it like `{sheet.shared_example}`. The modes are {modes}."
                what = a(sheet.shared_column.lower())
                raise BadCell(f"{quoted(raw[start:])} cannot be read as {what}.", hint)
            name, start = label.fields[0], part.end()
            found[name] = [self._slashed(part[2].strip(" /"), name, unit)]
        return found

    def _slashed(self, raw: Raw, name: str, unit: str) -> str:
        shape = self._fields[name]
        assert isinstance(shape, FiguresShape)
        lengths = {len(form) for form in shape.forms}
        if not (when := dates.as_date(raw, lengths)):
            as_text(raw)
            return figures.slashed(figures.split(raw), shape, self._decimal_comma, unit)
        guesses = (figures.slashed([*g], shape, False, unit) for g in dates.readings(when, lengths))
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
        shape = self._fields[name]
        assert isinstance(shape, FiguresShape)
        if all(map(is_nothing, cells.values())):
            return "none"
        forms = (form for form in shape.forms if cells.keys() <= set(form))
        if not (form := min(forms, key=len, default=None)):
            raise BadCell(f"`{name}` takes only one of {choices(cells, 'and')}.")
        if gaps := [part for part in form if part not in cells]:
            self._warn("empty-cell", f"`{name}` has no {choices(gaps)}, so that is `?`.", "")
        written = [
            figures.number(
                "?" if is_nothing(cell := cells.get(part, "?")) else cell,
                shape.parts[part],
                self._decimal_comma,
                units.get(part, ""),
            )
            for part in form
        ]
        return "?" if set(written) == {"?"} else "/".join(written)
