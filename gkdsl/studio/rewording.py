"""The studio's words for the advice that a message gives about the command line."""

import re

PHRASES = {
    "Choose a smaller one with `--only`.": "Choose a smaller one.",
    "Name one with `--only`.": "Make one under Forces, or tick one of the library's.",
    "`--duplex long-edge` or `short-edge`": "cards that are printed on both sides",
    "`--no-ruler` ends this note.": "Widen the margin, or untick the ruler.",
    "with `--fonts FOLDER`": "under `print` in gkdsl.yaml, as `fonts: FOLDER`",
    "`gkdsl list` shows the ids.": "The Library shows what there is.",
    "Name its encoding, as in `--encoding cp1251`": "Choose its alphabet",
    "name its encoding, as in `--encoding cp1251`": "choose its alphabet",
    "See also `--kind`.": "Check the game, and what its rows are.",
    "See also `--kind` and `--map`.": "Check the game, and what its rows are.",
    "add `--update`": "tick “Update my records”",
    "there is `gkdsl import`": "there is the Import page",
    "`gkdsl odds` covers": "The odds below cover",
    "`odds --turns` names": "the odds by turn name",
    'needs SciPy: run `pip install ".[calibrate]"` in gkdsl\'s folder.': (
        "needs SciPy, a free maths package that is not installed here. To get it, close the "
        "studio and start it with `python run.py studio`, which installs it for you."
    ),
    "try `--to worth`": "fit to worth instead",
    "`--library` adds": "Ticking “With the library” adds",
    "`gkdsl calibrate --write` makes": "Saving a calibration makes",
    "Delete it, and run that again.": "Remove it under Costs, and calibrate again.",
    "run `gkdsl calibrate --write` again": "calibrate again",
    "Run this in a project of your own, with `--library`. `gkdsl init` makes one.": (
        "Start a project of your own."
    ),
    "`gkdsl init my_project` makes a project to start from.": "Start a project under Units.",
}
_RECORDING = re.compile(r"([Rr]un) `gkdsl campaign \w+ --record`")
_PRESS = {"Run": "Press", "run": "press"}
_RECORD_BUTTON = "“Update the record” on the campaign's page"


def reworded(text: str) -> str:
    for phrase, ours in PHRASES.items():
        text = text.replace(phrase, ours)
    return _RECORDING.sub(lambda found: f"{_PRESS[found[1]]} {_RECORD_BUTTON}", text)


def on_a_page(hint: object) -> str:
    """Reworded, and without any sentence that is still about the command line."""
    sentences = re.split(r"(?<=[.?]) (?=[A-Z`])", reworded(str(hint)))
    return " ".join(one for one in sentences if not re.search(r"`(gkdsl |--)", one))
