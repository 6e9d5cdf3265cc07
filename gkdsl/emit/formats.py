"""Every output format. The command line, the studio and the API all take them from here.

To add one, write a module in `data/`, `print/` or `web/`, and give it a line below. The module has
`emit(job: Job) -> dict[str, bytes]`, which returns files by their paths in the output folder, and
calculates no game figure: `data/csv_tables.py` is a short example. Its Jinja templates go in its
folder's `templates/`, and its Typst ones in `typeset/templates/`.
"""

from collections.abc import Iterable
from typing import NamedTuple

from gkdsl.model.hints import did_you_mean, format_hint
from gkdsl.model.wording import choices


class Format(NamedTuple):
    module: str  # imported only when the format is asked for
    title: str
    description: str


FORMATS_BY_PURPOSE = {
    "To print": {
        "pdf": Format("print.pdf", "Cards", "A PDF of the cards at true size, ready to cut out."),
        "summary": Format("print.summary", "Force summary", "Each force on a page or two."),
        "counters": Format("print.counters", "Counters", "The counters that a force needs."),
        "reference": Format("print.reference", "Reference sheet", "The game's tables."),
        "blank": Format("print.blank", "Blank cards", "Cards and sheets to fill in by hand."),
        "book": Format("print.book", "Book", "A supplement, with lore, cards and an index."),
    },
    "To share, or play on a screen": {
        "html": Format("web.html", "Web page", "One file of cards to search, even offline."),
        "tracker": Format("web.tracker", "Tracker", "A force's record sheet for a phone."),
        "png": Format("print.png", "Pictures", "A PNG of each card."),
        "text": Format("data.forum_list", "Forum list", "Each force as plain text."),
        "tts": Format("print.tts", "Tabletop Simulator", "Decks of cards, ready to load."),
        "battlescribe": Format("battlescribe.files", "BattleScribe", "Army builder catalogues."),
    },
    "As data": {
        "xlsx": Format("data.workbook", "Excel workbook", "A sheet for each kind of record."),
        "csv": Format("data.csv_tables", "CSV", "The same sheets, as plain files."),
        "json": Format("data.json_data", "JSON", "Every figure, for other programs."),
        "python": Format("data.python_tables", "Python", "Typed tables, for your own scripts."),
        "kit": Format("data.kit", "App kit", "Data, types and card images, for app developers."),
        "translation": Format(
            "print.translation", "Language file", "All that is printed, to translate."
        ),
    },
}
BY_NAME = {name: one for group in FORMATS_BY_PURPOSE.values() for name, one in group.items()}
FORMATS = tuple(BY_NAME)
DEFAULT_FORMATS = ("json", "python", "pdf")
# Their folders are used whole, so an old file there misleads even after a build of a few units.
WHOLE_FOLDER_FORMATS = ("battlescribe", "tts", "kit")
TRANSLATED_FORMATS = (
    "pdf",
    "summary",
    "counters",
    "blank",
    "book",
    "html",
    "tracker",
    "png",
    "tts",
)
WORTH_FORMATS = ("json", "python", "kit")


def need_records(names: Iterable[str]) -> bool:
    """Whether any of these formats is made from records, and not from the game's rules alone."""
    return any(name not in ("blank", "reference") for name in names)


def parse_formats(text: str) -> list[str]:
    """The formats in a list such as `json,pdf`. Raises ValueError at one that does not exist."""
    names = list(dict.fromkeys(name.strip().lower() for name in text.split(",")))
    for name in names:
        if name not in FORMATS:
            hint = did_you_mean(name, FORMATS, f"The formats are {choices(FORMATS, 'and')}.")
            raise ValueError(f"there is no format `{name}`. {format_hint(hint, {})}")
    return names
