"""Turns the import of a library that the browser lacks, or is still fetching, into a refusal."""

from collections.abc import Mapping
from importlib.abc import MetaPathFinder

from gkdsl.model.diagnostic import DiagnosticError

_INSTALLED = "Download the project as a zip, unzip it, and open that with an installed gkdsl."
_CALIBRATING = "Calibrating cannot be done in the browser.", _INSTALLED
_NEVER = {
    "PIL": (
        "The browser cannot make Tabletop Simulator's decks, or use a large or damaged picture.",
        f"A picture that is added in a unit's form is made small enough. Or else: {_INSTALLED}",
    ),
    "numpy": _CALIBRATING,
    "scipy": _CALIBRATING,
}


class MissingLibrary(DiagnosticError, ModuleNotFoundError):
    """A library that can do without another still takes this for an ImportError."""


class MissingLibraryFinder(MetaPathFinder):
    """It goes last in `sys.meta_path`, and so hears only of what is not there."""

    def __init__(self, coming: Mapping[str, str]) -> None:
        self._coming = coming  # by module, what its download is called

    def find_spec(self, name: str, *_: object) -> None:
        if name in _NEVER:
            message, hint = _NEVER[name]
            raise MissingLibrary("system", message, hint=hint)
        if name in self._coming:
            message = f"This needs {self._coming[name]}, which is still on its way."
            raise MissingLibrary("system", message, "", "You can go on working meanwhile.", "note")
