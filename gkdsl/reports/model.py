"""What a report is made of: sections, tables, facts and paragraphs.

`text.py` draws these in a terminal, and `report_blocks.html.jinja` in the studio.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, Protocol, TypedDict

from gkdsl.model.cost import Basis
from gkdsl.model.record import Pack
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

    def data(self) -> Mapping[str, object]: ...

    def report(self) -> Report: ...


GameId = Annotated[str, "The game's id."]
Source = Annotated[str | None, "The book, or other source, that its figures come from."]
Price = Annotated[int | None, "Its price in points. Null if that is unknown, or it has none."]
Erratum = Annotated[str | None, "The author's note on why the printed cost is not the rules'."]
Stated = Annotated[bool, "Whether the printed cost is an author's own, and not a publisher's."]
Difference = Annotated[int | None, "The computed cost less the printed one, if both are known."]
Missing = Annotated[list[str], "The unknown figures that it needs, such as `weapons[1].ammo`."]
PriceBasis = Annotated[Basis, "Where the price comes from."]


class Identity(TypedDict):
    """The keys that say which record some JSON is about."""

    id: Annotated[str, "The record's id. Two kinds can share one."]
    kind: Annotated[str, "The kind of record, as a source declares it."]
    name: Annotated[str, "Its name, as its card prints it."]


class PackData(TypedDict):
    """Another project, whose records this one uses."""

    name: Annotated[str, "The name in its settings."]
    revision: Annotated[int, "The revision in its settings."]


def identity(unit: Unit) -> Identity:
    return {"id": unit.id, "kind": unit.kind, "name": unit.name}


def pack_data(pack: Pack | None) -> PackData | None:
    return {"name": pack.name, "revision": pack.revision} if pack else None


def columns(first: RichText, *numeric: RichText) -> list[ReportColumn]:
    """The usual columns: one of labels, and then figures."""
    return [ReportColumn(first), *(ReportColumn(heading, numeric=True) for heading in numeric)]


UNIT_HEADING = Wording("id", "Unit")
