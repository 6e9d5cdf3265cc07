"""Every output format. A module is imported only when its format is asked for."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from gkdsl.model.diagnostic import did_you_mean
from gkdsl.model.wording import choices

if TYPE_CHECKING:
    from gkdsl.emit.job import Job

_MODULES = {
    "json": "data.json_data",
    "python": "data.python_tables",
    "pdf": "print.pdf",
    "html": "print.html",
    "png": "print.png",
    "tts": "print.tts",
    "blank": "print.blank",
    "counters": "print.counters",
    "csv": "data.csv_tables",
    "xlsx": "data.workbook",
    "battlescribe": "data.battlescribe",
    "reference": "print.reference",
    "book": "print.book",
    "summary": "print.summary",
    "text": "data.army_lists",
}
FORMATS = tuple(_MODULES)
DEFAULT = ("json", "python", "pdf")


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
            raise ValueError(f"there is no format `{name}`. {hint}")
    return names
