"""Where the library and the schemas are: inside a wheel, or beside the package in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

CARDS = _ROOT / "cards"
SCHEMAS = _ROOT / "schemas"
