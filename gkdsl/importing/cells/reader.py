"""Cleans one cell, and reads it as the values of its field."""

import re
from collections.abc import Callable, Hashable, Mapping
from datetime import date, time, timedelta
from functools import lru_cache, partial
from typing import TypeVar

from gkdsl.importing.cells import figures, lists
from gkdsl.importing.cells.figures import FigureReader, ProblemCallback, split_figures
from gkdsl.importing.cells.lists import ItemReader
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.files import worksheet
from gkdsl.importing.files.worksheet import CellError, CellValue
from gkdsl.importing.tables.headers import ColumnMeaning, field_meanings, match_key
from gkdsl.importing.tables.notation import without_marks, without_remarks
from gkdsl.model.hints import Hint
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
from gkdsl.schema.spreadsheet import unescape_cell
from gkdsl.syntax import writer

_NOTHING = ("none", "-", "--", "n/a", "any", "all")
_NOT_KNOWN = re.compile(r"\?+|unknown|unk\.?|tbd|tbc", re.IGNORECASE)
_FAILED = re.compile(r"#(VALUE!|REF!|DIV/0!|NAME\?|N/A|NUM!|NULL!|#{2,})|Err:\d+")
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff]")

_SWITCHES = dict.fromkeys(("yes", "y", "true", "x", "1"), "yes")
_SWITCHES |= dict.fromkeys(("no", "n", "false", "0"), "no")
_LABELLED = re.compile(r"([^\W\d]*)[.:\s]*([0-9?].*)", re.DOTALL)

_RATING = shape_of({"type": "integer"})
_MOST_READINGS = 20_000

T = TypeVar("T")
Fields = dict[str, list[str]]  # each field's values, as source text
# Takes a field and some figures, and says whether the compiler accepts them.
FigureCheck = Callable[[str, str], bool]


@lru_cache(maxsize=4096, typed=True)
def cleaned(raw: CellValue, from_text: bool) -> CellValue:
    """A cell without stray spaces, invisible characters, or the apostrophe that an export adds."""
    if isinstance(raw, str):
        text = _INVISIBLE.sub("", worksheet.normalized(raw)).strip()
        text = unescape_cell(text) if from_text else text
        return text.replace("\u00a0", " ") if len(text) < 60 else text
    return int(raw) if isinstance(raw, float) and raw.is_integer() else raw


def is_nothing(raw: CellValue) -> bool:
    """Whether the cell says that there is none, as `-` and `n/a` do."""
    return isinstance(raw, str) and figures.simplified(raw[:20]) in _NOTHING


def as_text(raw: CellValue) -> str:
    """The cell's text. A date or a failed formula is an error."""
    if isinstance(raw, (date, time, timedelta)):
        message = "The spreadsheet has turned this into a date or a time."
        raise CellError(message, figures.RETYPE_HINT)
    if (text := str(raw)) == worksheet.NOT_CALCULATED:
        raise CellError("The formula here has not been calculated yet.", worksheet.RECALCULATE_HINT)
    if _FAILED.fullmatch(text):
        raise CellError("The formula here has no value.", "Fix the formula, or type the value.")
    return text


def unmarked(
    text: str, report: ProblemCallback, keep: Callable[[str], bool] = lambda _: False
) -> str:
    """The text without its footnote marks, with a warning if it had any."""
    left, marks = without_marks(text, keep)
    if marks:
        report("remark", f"{quoted(text)} has a footnote mark, and is read as {quoted(left)}.", "")
    return left


def without_annotations(raw: CellValue, shape: Shape, report: ProblemCallback) -> CellValue:
    """A cell without its footnote marks, and a figure without its remarks. Text keeps both."""
    if not isinstance(raw, str) or isinstance(shape, TextShape):
        return raw
    if as_text(raw := worksheet.half_width(raw)).isdecimal():
        return raw
    text = unmarked(raw, report)
    if isinstance(shape, (QuantityShape, FiguresShape)):
        text, found = without_remarks(text)
        if figures.in_two_units(parts := split_figures(text)):
            text, found = str(parts[0]), [text]
        if found:
            report("remark", f"{quoted(raw)} is read as just {quoted(text)}.", "")
    return "?" if _NOT_KNOWN.fullmatch(text) else text


class CellReader:
    """Reads a cell as the values of one field, or of several that share its column."""

    def __init__(
        self,
        fields: Mapping[str, Shape],
        vocabulary: Vocabulary,
        decimal_comma: bool,
        is_valid: FigureCheck,
        report: ProblemCallback,
    ) -> None:
        self._fields, self._is_valid, self._on_problem = fields, is_valid, report
        self._vocabulary, self._problems = vocabulary, 0
        self._figures = FigureReader(decimal_comma, self._report, vocabulary.catalog)
        self._items = ItemReader(vocabulary, self._figures)

    def _report(self, code: str, message: str, hint: Hint) -> None:
        self._problems += 1
        self._on_problem(code, message, hint)

    def _once(self, key: Hashable, read: Callable[[], T]) -> T:
        """Rows repeat their cells. One with a problem is read each time, to be reported there."""
        readings, key = self._vocabulary.readings, (key, self._figures.decimal_comma)
        found: T | None = readings.get(key)
        if found is None:
            before, found = self._problems, read()
            if len(readings) > _MOST_READINGS:
                readings.clear()
            if self._problems == before:
                readings[key] = found
        return found

    def read(self, raw: CellValue, meaning: ColumnMeaning) -> Fields:
        """Equal cells share the result, so nobody may change it."""
        key = repr(raw), meaning, self._fields[meaning.fields[0]]  # TRUE is not 1
        return self._once(key, partial(self._read_annotated, raw, meaning))

    def _read_annotated(self, raw: CellValue, meaning: ColumnMeaning) -> Fields:
        warnings: list[tuple[str, str, Hint]] = []  # held back, in case the cell is not valid
        shape = _RATING if meaning.entry else self._fields[meaning.fields[0]]
        if not self._has_a_starred_name(raw, shape):
            raw = without_annotations(raw, shape, lambda *warning: warnings.append(warning))
        found = self._read(raw, meaning)
        for warning in warnings:
            self._report(*warning)
        return found

    def _has_a_starred_name(self, raw: CellValue, shape: Shape) -> bool:
        """Whether each star in the cell ends the name of a record."""
        can_have_names = isinstance(shape, (ListShape, ReferenceShape))
        if not (can_have_names and isinstance(raw, str) and "*" in raw):
            return False
        reference = shape.reference if isinstance(shape, ListShape) else shape
        kinds = reference.kinds if isinstance(reference, ReferenceShape) else ()
        entries = (lists.split_count(entry)[1] for entry in lists.split_entries(raw))
        names = (lists.head_and_arguments(entry)[0] for entry in entries)
        known = (name for name in names if self._vocabulary.is_a_name(name, kinds))
        return raw.count("*") == sum(name.count("*") for name in known)

    def _read(self, raw: CellValue, meaning: ColumnMeaning) -> Fields:
        names = meaning.fields
        shape = self._fields[names[0]]
        if meaning.entry:
            rating = "0" if is_nothing(raw) else self._figures.number(raw, _RATING)
            return {} if rating == "0" else {names[0]: [f"{meaning.entry}({rating})"]}
        if is_nothing(raw) and not isinstance(shape, TextShape):
            return {name: ["none"] for name in names}
        if isinstance(shape, ListShape):
            return self._lists(as_text(raw), names)
        if len(names) > 1:
            return self._labelled(raw, names, meaning.unit)
        if (second := shape.sheet.followed_by) and len(both := split_figures(raw)) == 2:
            pairs = zip((names[0], second), both, strict=True)
            return {n: [self._single(part, n, "")] for n, part in pairs if not is_nothing(part)}
        return {names[0]: [self._single(raw, names[0], meaning.unit)]}

    def _single(self, raw: CellValue, name: str, unit: str) -> str:
        shape = self._fields[name]
        if isinstance(shape, FiguresShape):
            return self._slashed(raw, name, unit)
        if isinstance(shape, TextShape) and isinstance(raw, date):
            return writer.text(raw.isoformat())
        text = "" if shape.sheet.is_a_date and isinstance(raw, date) else as_text(raw)
        if text == "?":
            return text
        if isinstance(shape, QuantityShape):
            return self._figures.number(raw, shape, unit)
        if isinstance(shape, ReferenceShape):
            return self._items.reference(text, [shape])[1]
        if isinstance(shape, ChoiceShape):
            return lists.read_choice(text, shape)
        if isinstance(shape, SwitchShape):
            return _SWITCHES.get(text.lower()) or writer.word_or_text(text.lower())
        return "none" if text == "none" else writer.text(text)

    def _lists(self, text: str, names: tuple[str, ...]) -> Fields:
        found: Fields = {}
        of_lists = [shape for name in names if isinstance(shape := self._fields[name], ListShape)]
        shapes = [shape.entry for shape in of_lists]
        text = text[1:-1] if text.startswith("[") and text.endswith("]") else text
        for entry in lists.split_entries(re.sub(r"\n(?=[^\S\n]*+\()", " ", text)):
            try:
                read = self._once((entry, *shapes), partial(self._items.entries, entry, shapes))
            except CellError as error:
                self._report("bad-cell", str(error), error.hint)
                read = [(0, "?")]
            for which, written in read:
                entries = found.setdefault(names[which], [])
                # Two names may mean one record, as Canada and Britain do.
                if written not in entries or not of_lists[which].unique:
                    entries.append(written)
        return found

    def _labelled(self, raw: CellValue, names: tuple[str, ...], unit: str) -> Fields:
        """Reads several fields from one cell, each after its label: `Walk 2/4, Gr. 3/5`."""
        usual = next(name for name in names if self._fields[name].sheet.shared_default)
        if not isinstance(raw, str) or figures.as_date(raw, {2}):
            return {usual: [self._slashed(raw, usual, unit)]}
        known = field_meanings({name: self._fields[name] for name in names})
        labels = "|".join(word for word, meaning in known.items() if meaning.fields[1:] == ())
        found: Fields = {}
        separator = rf"(?i)(?<=[\w?])(?:[\s/]++(?=(?:{labels})\b)|\s*+[,;]\s*+(?!\d))"
        for text in filter(None, re.split(separator, raw)):
            part = _LABELLED.fullmatch(text.strip(" /,;"))
            label = known.get(match_key(part[1] or usual)) if part else None
            if not part or not label or label.part or label.fields[-1] in found:
                sheet, modes = self._fields[usual].sheet, choices(names, "and")
                hint = f"Write it like `{sheet.shared_example}`. The modes are {modes}."
                what = a(sheet.shared_column.lower())
                raise CellError(f"{quoted(text)} cannot be read as {what}.", hint)
            found[label.fields[-1]] = [self._slashed(part[2], label.fields[-1], unit)]
        return found

    def _slashed(self, raw: CellValue, name: str, unit: str) -> str:
        """Reads slashed figures, and recovers those that have become a date."""
        shape = self._fields[name]
        assert isinstance(shape, FiguresShape)
        lengths = {len(form) for form in shape.forms}
        if not (when := figures.as_date(raw, lengths)):
            as_text(raw)
            return self._figures.slashed(split_figures(raw), shape, unit)
        readings = figures.date_readings(when, lengths)
        guesses = dict.fromkeys(self._figures.slashed(one, shape, unit) for one in readings)
        valid = [guess for guess in guesses if self._is_valid(name, guess)]
        became = f"The spreadsheet has turned this into the date {str(raw)[:10]}"
        if len(valid) != 1:
            reason = f"it could have been {choices(valid)}" if valid else "no reading is valid"
            raise CellError(f"{became}, and {reason}.", figures.RETYPE_HINT)
        self._report("date-in-cell", f"{became}. It is read as `{valid[0]}`.", "Check it.")
        return valid[0]

    def parts(self, name: str, cells: dict[str, CellValue], units: dict[str, str]) -> str:
        """Reads a slashed field whose figures each have a column."""
        key = self._fields[name], repr(cells), *units.items()
        return self._once(key, partial(self._parts, name, cells, units))

    def _parts(self, name: str, cells: dict[str, CellValue], units: dict[str, str]) -> str:
        shape = self._fields[name]
        assert isinstance(shape, FiguresShape)
        if all(map(is_nothing, cells.values())):
            return "none"
        forms = (form for form in shape.forms if cells.keys() <= set(form))
        if not (form := min(forms, key=len, default=None)):
            raise CellError(f"`{name}` takes only one of {choices(cells, 'and')}.")
        if missing := [part for part in form if part not in cells]:
            message = f"`{name}` has no {choices(missing)}, so that is left as `?`."
            self._report("empty-cell", message, "")
        given = ["?" if is_nothing(cell := cells.get(part, "?")) else cell for part in form]
        shapes = [shape.parts[part] for part in form]
        written = self._figures.in_form(given, shapes, [units.get(part, "") for part in form])
        return "?" if set(written) <= set("?/") else written
