"""Where the library and the schemas are: inside a wheel, or beside the package in a checkout."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

CARDS = _ROOT / "cards"
SCHEMAS = _ROOT / "schemas"


def is_bundled(path: Path) -> bool:
    """Whether it is the library's folder, or inside it."""
    return Path(os.path.realpath(path)).is_relative_to(CARDS)
