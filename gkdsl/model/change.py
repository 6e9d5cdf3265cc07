"""One small change to a record, to be priced."""

from typing import Any, NamedTuple

from gkdsl.model.record import Record


class Change(NamedTuple):
    record: Record  # the unit's own, or a part's
    field: str
    before: Any  # the field's value, or one entry's if `entry` gives its place
    after: Any  # None takes the entry away
    entry: int | None = None
    label: str = ""  # where the field's name and the two values would not say it well

    def applied(self) -> Record:
        """The record as it would be if its own source said so."""
        record, field = self.record, self.field
        if self.entry is None:
            changed = record.altered({field: self.after}, {field: record.span})
            for rival in set(record.kind.fields[field].replaces) - record.given.keys():
                changed.values.pop(rival, None)
            return changed
        entries = list(record.entries(field))
        entries[self.entry : self.entry + 1] = [] if self.after is None else [self.after]
        changed = record.altered({field: entries}, {field: record.span})
        changed.edited[field] = [record.span] * len(entries)
        return changed
