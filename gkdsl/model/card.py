"""What goes on a card or a sheet, in terms that belong to no game and no page size."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple

from gkdsl.model.language import N_

# Stands for a figure that is not known. It prints as a line to write on.
BLANK = "\ufffc"
# Follows a figure that is our assumption.
ASSUMED = "*"
# The two colours of a silhouette, which a page may replace with its own.
INK, PAPER = "#000", "#fff"


class Stat(NamedTuple):
    """A labelled figure or paragraph. Code that looks for one matches its `key`."""

    label: str
    value: str
    key: str = ""


# For a back that would be blank.
NO_RULES = Stat("", N_("No special rules."))


class Panel(NamedTuple):
    title: str
    stats: Sequence[Stat]
    strong: bool = False


class Panels(NamedTuple):
    """A row of large figures: the ones that are read in play."""

    panels: Sequence[Panel]


class Facts(NamedTuple):
    """Small labelled figures, run on in a line."""

    facts: Sequence[Stat]


class Heading(NamedTuple):
    label: str
    wide: bool = False  # it has words that may wrap; other columns fit their cells
    strong: bool = False
    left: bool = False  # for a narrow column of words
    key: str = ""  # for code that looks for this column


class Grid(NamedTuple):
    headings: Sequence[Heading]
    rows: Sequence[Sequence[str]]
    title: str = ""
    notes: Sequence[str] = ()
    row_keys: Sequence[str] = ()  # one for each row, if code looks for its rows
    source_notes: Sequence[str] = ()  # on how to write source, so only a terminal shows them


class Prose(NamedTuple):
    """Paragraphs, each led by its label."""

    paragraphs: Sequence[Stat]
    title: str = ""


class Gauge(NamedTuple):
    """A figure that changes along a track: its value at each step, from no box crossed off.

    It is printed in the boxes, so the first box that is left has the present figure.
    """

    label: str
    values: Sequence[str]
    key: str


class Run(NamedTuple):
    """Some of a track's boxes, after a small caption."""

    label: str
    boxes: int
    marked: int = 0
    key: str = ""
    gauges: Sequence[Gauge] = ()


class Supply(NamedTuple):
    """Ammunition. A card has as many of its boxes as fit, and then the number of rounds over."""

    rounds: int | None
    each: int = 1  # the rounds in a box
    spent: int = 0
    key: str = ""
    bursts: Sequence[int] = (1,)  # the rounds that one attack can spend


class Track(NamedTuple):
    """Its `key`, and those of its parts, say what they count, as in `armor` or `out.comms`."""

    label: str
    boxes: int
    note: str = ""
    runs: Sequence[Run] = ()  # drawn after its own boxes
    marked: int = 0  # of its own boxes
    is_struck: bool = False  # a man in a roll who is dead
    key: str = ""
    gauges: Sequence[Gauge] = ()
    lead: int = 0  # the steps that its gauges have before the first box, for a bonus
    supply: Supply | None = None
    written: tuple[int, int] | None = None  # those marked and those in all, if it has too many
    line: int | None = None  # which of the unit's weapons it is for, as the card lists them


class Tracks(NamedTuple):
    """Boxes to tick: run on in a line, `lined` with a line each, or circles in a numbered roll."""

    title: str
    tracks: Sequence[Track]
    roll: bool = False
    note: str = ""  # how to use them
    lined: bool = False


class Arc(NamedTuple):
    label: str
    degrees: int
    facing: int = 0  # of its middle, in degrees clockwise from straight ahead


class Arcs(NamedTuple):
    """A small diagram of each fire arc. A card with no room leaves them out."""

    arcs: Sequence[Arc]


class Banner(NamedTuple):
    title: str


Block = Panels | Facts | Grid | Prose | Tracks | Arcs | Banner


class Card(NamedTuple):
    id: str
    title: str
    subtitle: str
    color: str
    badge: Stat | None
    blocks: Sequence[Block]
    back: Sequence[Block] = ()
    footer: str = ""
    emblem: str = ""  # a suit, drawn beside the badge's value
    image: bytes = b""
    label: str = ""  # which one of a force's units this is
    short_footer: str = ""  # for a side that is continued on the next card
    silhouette: str = ""  # an SVG in `INK` and `PAPER`, for a card that has no `image`
    image_place: str = "body"  # or `heading`, or `behind` the text
    insignia: bytes = b""  # its nation's picture


class Piece(NamedTuple):
    """A counter or a playing card: one-sided, and of a size of its own."""

    id: str
    title: str
    text: str
    color: str
    size: tuple[float, float]  # mm
    emblem: str = ""  # a suit, `arrow`, `star`, or a symbol of piece.typ
    corner: str = ""
    owner: str = ""  # the army that it belongs to
    silhouette: str = ""  # as a card's, in place of an emblem


class Twig(NamedTuple):
    rails: Sequence[bool]  # for each level down to its own, whether more of that level follows
    cells: Sequence[str]
    is_group: bool = False


class Tree(NamedTuple):
    """A table whose first column branches, and whose last has the costs."""

    headings: Sequence[str]
    twigs: Sequence[Twig]


class Copy(NamedTuple):
    """What is particular to one unit, among several that share their figures."""

    label: str
    facts: Sequence[Stat]
    tracks: Sequence[Tracks]


class Digest(NamedTuple):
    """Several equal cards in little room: what they share, and then each one's tracks."""

    title: str
    subtitle: str
    panels: Sequence[Panel]
    blocks: Sequence[Block]
    copies: Sequence[Copy]
    is_short: bool = False  # it surely fits on one page, so Typst need not measure it


class Ruled(NamedTuple):
    """An empty table, with room to write in."""

    title: str
    headings: Sequence[tuple[str, float]]  # each with its share of the width
    rows: int


class Sheet(NamedTuple):
    """Whole pages, such as a roster."""

    title: str
    subtitle: str
    color: str
    blocks: Sequence[Block | Tree | Digest | Ruled]
    columns: int = 1
    is_roomy: bool = False  # it has little to say, and says it large
    summary_subtitle: str = ""  # for a summary of this roster, if that needs another


class Scale(NamedTuple):
    """How cards give distances. A game that has one scale ignores it."""

    name: str | None = None
    length: Fraction | None = None  # of one of the game's units of distance, on the table
    unit: str = "cm"


def or_blank(value: object, before: str = "", after: str = "") -> str:
    return BLANK if value is None else f"{before}{value}{after}"


def with_unique_tracks(blocks: Sequence[Block]) -> list[Block]:
    """Numbers the tracks that would share a label. A roll has its numbers already."""
    ticked = {n: b for n, b in enumerate(blocks) if isinstance(b, Tracks) and not b.roll}
    counts = Counter(track.label for block in ticked.values() for track in block.tracks)
    numbers: Counter[str] = Counter()

    def own(track: Track) -> Track:
        label = track.label
        while counts[track.label] > 1 and label in counts:
            numbers[track.label] += 1
            label = f"{track.label} #{numbers[track.label]}"
        return track._replace(label=label)

    ticked = {n: b._replace(tracks=[*map(own, b.tracks)]) for n, b in ticked.items()}
    return [ticked.get(n, block) for n, block in enumerate(blocks)]


# The fields that have words, for the parts in which some do not.
_WORDS: dict[type, Callable[[Any], Iterable[object]]] = {
    Stat: attrgetter("label", "value"),
    Heading: lambda one: (one.label,),
    Run: lambda one: (one.label,),
    Gauge: lambda one: (one.label,),
    Track: attrgetter("label", "note", "runs", "gauges"),
    Grid: attrgetter("headings", "rows", "title", "notes"),
    Card: lambda one: one._replace(silhouette=""),
    Piece: lambda one: one._replace(silhouette=""),
    dict: dict.values,
}


def texts(part: object) -> list[str]:
    """Every piece of printed text in a block, a card or any part of them."""
    found: list[str] = []

    def collect(parts: Iterable[object]) -> None:
        for one in parts:
            if isinstance(one, str):
                found.append(one)
            elif words := _WORDS.get(type(one)):
                collect(words(one))
            elif one and isinstance(one, (tuple, list)):
                collect(one)

    collect([part])
    return found


def alt_text(card: Card, back: bool) -> str:
    """One side in words, for those who cannot see it."""
    side = card.back if back else [card.title, card.subtitle, card.badge, card.blocks, card.footer]
    return " ".join(filter(None, texts(side))).replace(BLANK, "?").replace("\u00a0", " ")


def picture_format(content: bytes) -> str:
    if content.startswith(b"\x89PNG"):
        return "png"
    return "jpg" if content.startswith(b"\xff\xd8") else "svg"
