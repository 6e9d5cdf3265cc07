"""A new project."""

import json
import os
from pathlib import Path

from gkdsl.model.diagnostic import Refusal
from gkdsl.workspace import output, settings

_STARTER = Path(__file__).with_name("starter")
_SAMPLES = "cards/my_units.gk"


def start(folder: Path, name: str, with_samples: bool = True) -> list[Path]:
    names = [settings.NAME, _SAMPLES] if with_samples else [settings.NAME]
    if taken := [folder / file for file in names if os.path.lexists(folder / file)]:
        message = "There is a project here already, so nothing is written."
        raise Refusal("file-exists", message, str(taken[0]), "Choose another folder.")
    name = "".join(c if c.isprintable() else " " for c in name)[:100].strip() or "My project"
    made = {
        file: (_STARTER / file)
        .read_text(encoding="utf-8")
        .replace('"My project"', json.dumps(name, ensure_ascii=False))
        .encode()
        for file in names
    }
    return output.write(made, folder)
