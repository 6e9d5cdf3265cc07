"""The name of a new source."""

import os
from itertools import count
from pathlib import Path


def unused_source(folder: Path) -> Path:
    """The first of `imported.gk`, `imported_2.gk` and so on that does not exist."""
    paths = (folder / (f"imported_{n}.gk" if n > 1 else "imported.gk") for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))
