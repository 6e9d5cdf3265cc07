"""A new project."""

import json
import os
from pathlib import Path

from gkdsl.model.diagnostic import Refusal
from gkdsl.schema import bundle
from gkdsl.workspace import files, output, settings

_STARTER = Path(__file__).with_name("starter")
_SAMPLES = "cards/my_units.gk"


def usual_project() -> Path:
    """The project in the current folder, or else the place for a new one."""
    here, cards = Path(), Path("cards")
    if files.is_file(here / settings.NAME) or any(here.glob("*.gk")):
        return here
    is_a_project = files.is_folder(cards) and not bundle.is_bundled(cards)
    return cards if is_a_project else Path("my_project")


def start(folder: Path, name: str, with_samples: bool = True) -> list[Path]:
    names = [settings.NAME, *[_SAMPLES] * with_samples]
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
