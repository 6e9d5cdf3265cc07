"""What a report is made of: sections, tables, facts and paragraphs.

`cli/report_text.py` draws these in a terminal, and `report_blocks.html.jinja` in the studio.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Protocol

from gkdsl.model.unit import Unit
from gkdsl.workspace.catalog import Catalog

Tone = Literal["", "fair", "bargain", "overpriced", "error"]


@dataclass(frozen=True)
class UnitLink:
    """A unit. The studio links its name, and a terminal prints `label`, or else its id."""

    kind: ClassVar = "link"
    catalog: Catalog
    unit: Unit
    label: str = ""


@dataclass(frozen=True)
class Badge:
    """A word or a count, which the studio sets in colour."""

    kind: ClassVar = "badge"
    text: str
    tone: Tone = ""


@dataclass(frozen=True)
class Wording:
    """The same thing in two ways: ids and source text for a terminal, and words for the studio."""

    kind: ClassVar = "wording"
    terminal: str
    studio: str


@dataclass(frozen=True)
class Multiline:
    """A cell that has several lines."""

    kind: ClassVar = "multiline"
    lines: Sequence["RichText"]


# A tuple's parts run on from one another.
RichText = str | UnitLink | Badge | Wording | Multiline | tuple["RichText", ...]


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar = "paragraph"
    text: RichText
    style: Literal["plain", "strong", "note"] = "plain"


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar = "bullets"
    items: Sequence[RichText]


@dataclass(frozen=True)
class FactList:
    """Pairs of a label and its value."""

    kind: ClassVar = "facts"
    facts: Sequence[tuple[RichText, RichText]]


@dataclass(frozen=True)
class Preformatted:
    """Lines that are already aligned for a fixed-width font."""

    kind: ClassVar = "preformatted"
    lines: Sequence[str]


@dataclass(frozen=True)
class ReportColumn:
    heading: RichText = ""
    numeric: bool = False
    color: str = ""  # of its share in each row's bar


@dataclass(frozen=True)
class ReportRow:
    """One row of a table. Its first cell is its label."""

    cells: Sequence[RichText]
    note: RichText = ""  # at the end of the row in a terminal, and under it in the studio
    group: tuple[str, ...] = ()  # labels that it shares with its neighbours, shown once
    shares: Sequence[float] = ()  # fractions of 1, which the studio draws as a bar
    differs: bool | None = None  # in a comparison, whether its cells differ
    strong: bool = False
    subject: object = None  # what it is about, so that the studio can add a button


@dataclass(frozen=True)
class ReportTable:
    kind: ClassVar = "table"
    columns: Sequence[ReportColumn]
    rows: Sequence[ReportRow]
    note_heading: RichText = ""  # over the rows' notes in a terminal, and a caption in the studio
    equal_widths: bool = False  # for units side by side


@dataclass(frozen=True)
class ReportSection:
    kind: ClassVar = "section"
    title: str
    blocks: Sequence["ReportBlock"]
    id: str = ""
    count: Badge | None = None
    collapsed: bool = False  # in the studio, it starts closed and follows the open ones


ReportBlock = Paragraph | Bullets | FactList | Preformatted | ReportTable | ReportSection


@dataclass(frozen=True)
class Report:
    """The `summary` goes where the reader looks first: last in a terminal, and first on a page."""

    sections: Sequence[ReportSection]
    summary: ReportSection | None = None


class Reportable(Protocol):
    """The typed result that each report's module gives."""

    def data(self) -> dict[str, Any]: ...

    def report(self) -> Report: ...


def identity(unit: Unit) -> dict[str, Any]:
    """The keys that say which unit some JSON is about."""
    return {"id": unit.id, "kind": unit.kind, "name": unit.name}


def columns(first: RichText, *numeric: RichText) -> list[ReportColumn]:
    """The usual columns: one of labels, and then figures."""
    return [ReportColumn(first), *(ReportColumn(heading, numeric=True) for heading in numeric)]


UNIT_HEADING = Wording("id", "Unit")
