"""Turns the import of a library that the browser lacks, or is still fetching, into a message."""

from collections.abc import Mapping
from importlib.abc import MetaPathFinder

from gkdsl.model.diagnostic import DiagnosticError

_USE_AN_INSTALL = "Download the project as a zip, unzip it, and open that with an installed gkdsl."
_NO_CALIBRATION = "Calibrating cannot be done in the browser.", _USE_AN_INSTALL
_UNAVAILABLE = {
    "PIL": (
        "The browser cannot use a large or damaged picture.",
        f"A unit's form shrinks a picture that you add there. Otherwise: {_USE_AN_INSTALL}",
    ),
    "numpy": _NO_CALIBRATION,
    "scipy": _NO_CALIBRATION,
}


class MissingLibrary(DiagnosticError, ModuleNotFoundError):
    """A message that is an ImportError too, for libraries whose import is optional."""


class MissingLibraryFinder(MetaPathFinder):
    """An import hook. It goes last in `sys.meta_path`, so it sees only what is missing."""

    def __init__(self, pending: Mapping[str, str]) -> None:
        self._pending = pending  # by module, what its download is called

    def find_spec(self, name: str, *_: object) -> None:
        if name in _UNAVAILABLE:
            message, hint = _UNAVAILABLE[name]
            raise MissingLibrary("system", message, hint=hint)
        if name in self._pending:
            message = f"This needs {self._pending[name]}, which is still loading."
            raise MissingLibrary("system", message, "", "You can go on working meanwhile.", "note")
