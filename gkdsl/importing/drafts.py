"""A draft: a record as source text, with the cell that each field came from."""

from dataclasses import dataclass, field

from gkdsl.importing.cells.reader import Fields
from gkdsl.importing.layout.columns import SheetColumn
from gkdsl.importing.rows import Row
from gkdsl.model.shape import Key


@dataclass(eq=False, slots=True)
class Draft:
    kind: str
    id: str
    name: str | None
    row: Row | None = None
    parent: str | None = None
    fields: Fields = field(default_factory=dict)
    columns: dict[str, SheetColumn] = field(default_factory=dict)
    # The entries of a list that each had a row of their own, by field and number.
    own_rows: dict[tuple[str, int], Row] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    # The figures that an export worked out. None is one that has not been edited since.
    derived: dict[str, list[str] | None] = field(default_factory=dict)
    is_a_part: bool = False  # its figures are in another record's row

    @property
    def key(self) -> Key:
        return self.kind, self.id

    def place(self, name: str, entry: int = 0) -> str:
        if own := self.own_rows.get((name, max(0, entry))):
            return own.place()
        return self.row.place(self.columns.get(name, name)) if self.row else ""

    def cells_of(self, name: str, entry: int = 0) -> list[str]:
        """As comments."""
        if own := self.own_rows.get((name, max(0, entry))):
            return [", ".join(own.as_comments())]
        columns = [self.columns[name]] if name in self.columns else []
        return self.row.as_comments(self.row.columns_for(name) or columns) if self.row else []

    def as_comment(self) -> str:
        return ", ".join(self.row.as_comments()) if self.row else f"{self.kind} {self.id}"
