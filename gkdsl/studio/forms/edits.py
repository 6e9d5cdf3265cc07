"""A field's source with one control's value changed."""

import re
from collections.abc import Sequence

from gkdsl.editing.item_text import ItemText
from gkdsl.model.design import DesignChange
from gkdsl.model.record import Record
from gkdsl.model.shape import ItemShape, ListShape, Shape
from gkdsl.resolve.list_edits import carried_over
from gkdsl.resolve.values import ValueReader
from gkdsl.schema.shapes import ANY_SHAPE
from gkdsl.studio.forms.form import ADD, Control, entry_shape
from gkdsl.syntax.edits import parse_value

_COUNTED = re.compile(r"\s*([0-9]{1,9}) ?[xX×] +(\S.*)")


def with_value(
    texts: Sequence[str], shape: Shape, path: Sequence[str], text: str, reader: ValueReader
) -> list[str]:
    """The field's values, with `text` at `path` within them. Empty text removes what is there."""
    if not path:
        return [text] if text else []
    step, *inner = path
    item = entry_shape(shape)
    if step == ADD:
        return _added(texts, shape, text, reader) if text else list(texts)
    if inner:
        assert isinstance(item, ItemShape)
        written = ItemText.of(texts[int(step)], item, reader)
        name, *deeper = inner
        if name == item.head and item.reference and text:
            text = _swapped(written, ItemText.of(text, item, reader), reader)
        else:
            part_shape = item.parts.get(name, ANY_SHAPE)
            values = with_value(written.part(name), part_shape, deeper, text, reader)
            text = str(written.with_part(name, values))
    return [*texts[: int(step)], *filter(None, [text]), *texts[int(step) + 1 :]]


def as_a_change(
    record: Record, field: Control, path: Sequence[str], reader: ValueReader, text: str
) -> DesignChange:
    """What `with_value` would do to a record, so that it can be priced."""
    old, new = field.texts, with_value(field.texts, field.shape, path, text, reader)
    index = next((n for n, one in enumerate(new) if [one] != [*old[n : n + 1]]), 0)
    after = reader.value(parse_value(new[index]), entry_shape(field.shape), field.path)
    entry = index if isinstance(field.shape, ListShape) else None
    return DesignChange(record, field.path, None, after, entry)


def split_count(typed: str, entry: Shape) -> tuple[int | None, str]:
    """Reads `2 x Medic` as a count and the rest, if the entry can have a count."""
    found = isinstance(entry, ItemShape) and "count" in entry.parts and _COUNTED.fullmatch(typed)
    return (int(found[1]), found[2].strip('"“” ')) if found else (None, typed)


def origins(old: Sequence[str], new: Sequence[str], path: Sequence[str]) -> list[int | None]:
    """The old index of each entry that `with_value` gave. None for an added one."""
    if not path or (path[0] == ADD and list(old) == ["?"]):
        return [None] * len(new)
    if path[0] == ADD:
        return [*range(len(old)), *[None] * (len(new) - len(old))]
    is_removed = len(new) < len(old)
    return [index for index in range(len(old)) if not (is_removed and index == int(path[0]))]


def _swapped(old: ItemText, new: ItemText, reader: ValueReader) -> str:
    """The entry with another record in it. It keeps its count and the arguments that apply."""
    if old.key is None:  # a `?` or a misspelt id, which is only being corrected
        return str(old.with_part(old.shape.head, [new.head]).with_part("kind", new.part("kind")))
    kept = carried_over(old.data, new.data, old.shape, reader)
    for name in (name for name in kept if name not in (old.shape.head, "kind")):
        new = new.with_part(name, old.part(name))
    return str(new)


def _added(texts: Sequence[str], shape: Shape, text: str, reader: ValueReader) -> list[str]:
    """The list with a new entry, or with an equal one's count raised. It replaces a lone `?`."""
    entries = [] if list(texts) == ["?"] else list(texts)
    item = entry_shape(shape)
    if isinstance(shape, ListShape) and isinstance(item, ItemShape) and "count" in item.parts:
        for index, old in enumerate(ItemText.of(other, item, reader) for other in entries):
            if str(old._replace(times=None)) == text:
                entries[index] = str(old._replace(times=(old.times or 1) + 1))
                return entries
    if isinstance(item, ItemShape) and not item.reference:
        new = ItemText.of(text, item, reader)
        for name in (name for name in item.required if not new.part(name)):
            text = str(new := new.with_part(name, ["?"]))
    return [*entries, text]
