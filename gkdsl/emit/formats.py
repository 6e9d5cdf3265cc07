"""Every output format. A module is imported only when its format is asked for."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from gkdsl.model.hints import did_you_mean, hint_words
from gkdsl.model.wording import choices

if TYPE_CHECKING:
    from gkdsl.emit.job import Job


class Format(NamedTuple):
    module: str
    title: str
    about: str


# Under what they are for.
PURPOSES = {
    "To print": {
        "pdf": Format("print.pdf", "Cards", "A PDF of the cards at true size, ready to cut out."),
        "summary": Format("print.summary", "Force summary", "Each force on a page or two."),
        "counters": Format("print.counters", "Counters", "The counters that a force needs."),
        "reference": Format("print.reference", "Reference sheet", "The game's tables."),
        "blank": Format(
            "print.blank", "Blank cards", "Cards and record sheets, to fill in by hand."
        ),
        "book": Format("print.book", "Book", "A supplement, with lore, cards and an index."),
    },
    "To share, or play on a screen": {
        "html": Format("web.html", "Web page", "One file of cards to search, even offline."),
        "png": Format("print.png", "Pictures", "A PNG of each card."),
        "text": Format("data.army_lists", "Forum list", "Each force as plain text."),
        "tts": Format("print.tts", "Tabletop Simulator", "Decks of named cards, to drop in."),
        "battlescribe": Format("battlescribe.files", "BattleScribe", "Army builder catalogues."),
    },
    "As data": {
        "xlsx": Format("data.workbook", "Excel workbook", "A sheet for each kind of record."),
        "csv": Format("data.csv_tables", "CSV", "The same sheets, as plain files."),
        "json": Format("data.json_data", "JSON", "Every figure, for other programs."),
        "python": Format("data.python_tables", "Python", "Typed tables, for your own scripts."),
        "kit": Format("data.kit", "App kit", "Data, types and card images, for an app's maker."),
    },
}
_MODULES = {name: one.module for group in PURPOSES.values() for name, one in group.items()}
FORMATS = tuple(_MODULES)
DEFAULT = ("json", "python", "pdf")
# Their folders are used whole, so an old file there misleads even after a build of a few units.
SETS = ("battlescribe", "tts", "kit")


def need_records(names: Iterable[str]) -> bool:
    """Whether any of these formats is made from records, and not from the game's rules alone."""
    return any(name not in ("blank", "reference") for name in names)


def emitter(name: str) -> Callable[["Job"], dict[str, bytes]]:
    """A function from a job to its files, by their paths in the output folder."""
    emit: Callable[[Job], dict[str, bytes]] = import_module(f"gkdsl.emit.{_MODULES[name]}").emit
    return emit


def chosen(text: str) -> list[str]:
    """The formats in a list such as `json,pdf`. Raises ValueError at one that does not exist."""
    names = list(dict.fromkeys(name.strip().lower() for name in text.split(",")))
    for name in names:
        if name not in _MODULES:
            hint = did_you_mean(name, FORMATS, f"The formats are {choices(FORMATS, 'and')}.")
            raise ValueError(f"there is no format `{name}`. {hint_words(hint, {})}")
    return names
