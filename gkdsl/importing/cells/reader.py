"""One cell as the values of one field, or of the several that share its column."""

import re
from collections.abc import Callable, Mapping
from datetime import date

from gkdsl.importing.cells import figures
from gkdsl.importing.cells.contents import as_text, bare, is_nothing
from gkdsl.importing.cells.figures import FigureReader, Tell
from gkdsl.importing.cells.items import ItemReader, choice
from gkdsl.importing.cells.text import counted, head_and_arguments, split
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.files.worksheet import BadCell, Raw
from gkdsl.importing.layout import headers
from gkdsl.importing.layout.headers import Meaning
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
from gkdsl.syntax import writer

_FLAGS = dict.fromkeys(("yes", "y", "true", "x", "1"), "yes")
_FLAGS |= dict.fromkeys(("no", "n", "false", "0"), "no")
_LABELLED = re.compile(r"([^\W\d]*)[.:\s]*([0-9?].*)", re.DOTALL)

_RATING = shape_of({"type": "integer"})

Fields = dict[str, list[str]]


class CellReader:
    def __init__(
        self,
        fields: Mapping[str, Shape],
        words: Vocabulary,
        decimal_comma: bool,
        is_legal: Callable[[str, str], bool],
        tell: Tell,
    ) -> None:
        self._fields, self._is_legal, self._tell = fields, is_legal, tell
        self._words = words
        self._figures = FigureReader(decimal_comma, tell, words.in_figures)
        self._items = ItemReader(words, self._figures)

    def read(self, raw: Raw, meaning: Meaning) -> Fields:
        """What it leaves out is told of only once the rest is read."""
        said: list[tuple[str, str, Hint]] = []
        shape = _RATING if meaning.entry else self._fields[meaning.fields[0]]
        if not (
            isinstance(shape, (ListShape, ReferenceShape)) and self._has_a_starred_name(raw, shape)
        ):
            raw = bare(raw, shape, lambda *words: said.append(words))
        found = self._read(raw, meaning)
        for words in said:
            self._tell(*words)
        return found

    def _has_a_starred_name(self, raw: Raw, shape: Shape) -> bool:
        """Whether each star in the cell ends the name of a record."""
        if not isinstance(raw, str) or "*" not in raw:
            return False
        reference = shape.reference if isinstance(shape, ListShape) else shape
        kinds = reference.kinds if isinstance(reference, ReferenceShape) else ()
        names = (head_and_arguments(counted(one)[1])[0] for one in split(raw))
        return raw.count("*") == sum(n.count("*") for n in names if self._words.is_a_name(n, kinds))

    def _read(self, raw: Raw, meaning: Meaning) -> Fields:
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
        if (second := shape.sheet.followed_by) and len(both := figures.split(raw)) == 2:
            pairs = zip((names[0], second), both, strict=True)
            return {n: [self._single(part, n, "")] for n, part in pairs if not is_nothing(part)}
        return {names[0]: [self._single(raw, names[0], meaning.unit)]}

    def _single(self, raw: Raw, name: str, unit: str) -> str:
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
            return choice(text, shape)
        if isinstance(shape, SwitchShape):
            return _FLAGS.get(text.lower()) or writer.word_or_text(text.lower())
        return "none" if text == "none" else writer.text(text)

    def _lists(self, text: str, names: tuple[str, ...]) -> Fields:
        found: Fields = {}
        of_lists = [shape for name in names if isinstance(shape := self._fields[name], ListShape)]
        shapes = [shape.entry for shape in of_lists]
        text = text[1:-1] if text.startswith("[") and text.endswith("]") else text
        for entry in split(re.sub(r"\n(?=[^\S\n]*+\()", " ", text)):
            try:
                read = self._items.entries(entry, shapes)
            except BadCell as bad:
                self._tell("bad-cell", str(bad), bad.hint)
                read = [(0, "?")]
            for which, written in read:
                entries = found.setdefault(names[which], [])
                # Canada and Britain are one nation here.
                entries += [written] * (written not in entries or not of_lists[which].unique)
        return found

    def _labelled(self, raw: Raw, names: tuple[str, ...], unit: str) -> Fields:
        """Several fields in one cell, each after its label."""
        usual = next(name for name in names if self._fields[name].sheet.shared_default)
        if not isinstance(raw, str) or figures.as_date(raw, {2}):
            return {usual: [self._slashed(raw, usual, unit)]}
        known = headers.meanings({name: self._fields[name] for name in names})
        labels = "|".join(word for word, meaning in known.items() if meaning.fields[1:] == ())
        found: Fields = {}
        gap = rf"(?i)(?<=[\w?])(?:[\s/]++(?=(?:{labels})\b)|\s*+[,;]\s*+(?!\d))"
        for text in filter(None, re.split(gap, raw)):
            part = _LABELLED.fullmatch(text.strip(" /,;"))
            label = known.get(headers.plain(part[1] or usual)) if part else None
            if not part or not label or label.part or label.fields[-1] in found:
                sheet, modes = self._fields[usual].sheet, choices(names, "and")
                hint = f"Write it like `{sheet.shared_example}`. The modes are {modes}."
                what = a(sheet.shared_column.lower())
                raise BadCell(f"{quoted(text)} cannot be read as {what}.", hint)
            found[label.fields[-1]] = [self._slashed(part[2], label.fields[-1], unit)]
        return found

    def _slashed(self, raw: Raw, name: str, unit: str) -> str:
        shape = self._fields[name]
        assert isinstance(shape, FiguresShape)
        lengths = {len(form) for form in shape.forms}
        if not (when := figures.as_date(raw, lengths)):
            as_text(raw)
            return self._figures.slashed(figures.split(raw), shape, unit)
        readings = figures.readings(when, lengths)
        guesses = dict.fromkeys(self._figures.slashed(one, shape, unit) for one in readings)
        legal = [guess for guess in guesses if self._is_legal(name, guess)]
        became = f"The spreadsheet has turned this into the date {str(raw)[:10]}"
        if len(legal) != 1:
            reason = (
                f"it could have been {choices(legal)}" if legal else "no reading of it is legal"
            )
            raise BadCell(f"{became}, and {reason}.", figures.RETYPE)
        self._tell("date-in-cell", f"{became}. Its one legal reading is `{legal[0]}`.", "Check it.")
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
            self._tell("empty-cell", f"`{name}` has no {choices(gaps)}, so that is `?`.", "")
        given = ["?" if is_nothing(cell := cells.get(part, "?")) else cell for part in form]
        shapes = [shape.parts[part] for part in form]
        written = self._figures.in_form(given, shapes, [units.get(part, "") for part in form])
        return "?" if set(written) <= set("?/") else written
