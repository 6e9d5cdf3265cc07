"""What the site's worker is asked, with no browser. `test_site.py` has the real one."""

import base64
import json
import subprocess
import sys
from pathlib import Path

import pytest

from gkdsl.model import limits
from gkdsl.studio.browser.tab import Tab
from gkdsl.workspace.files import zipped

from support import tank

TANK = tank().encode()


@pytest.fixture
def tab(desk):
    made = Tab("projects", lambda *_: None)
    made.open("one", "../<b>Mine", [("a.gk", TANK)])
    return made


def post(tab, action, files=(), **fields):
    encoded = [["zip", name, base64.b64encode(content).decode()] for name, content in files]
    body = json.dumps({"fields": [*fields.items()], "files": encoded, "here": "/units"})
    return tab.respond("POST", action, body, [["one", "Mine", "today"], ["two", "Other", "1942"]])


def test_a_reply_has_just_the_files_that_changed_and_can_be_taken_back(tab):
    assert [path.parent.parent for path in Path().rglob("*.gk")] == [Path("projects")]
    [(name, content)] = post(tab, "/new", copy="gear_krieg:vehicle:tank")["changes"]
    assert post(tab, "/undo")["changes"] == [(name, TANK if name == "a.gk" else None)]
    assert post(tab, "/redo")["changes"] == [(name, content)]
    assert tab.roll_back("it has no room left")["status"] == 422
    tab.open("one", "Mine", [("a.gk", TANK)])
    assert post(tab, "/undo")["changes"] == []
    assert post(tab, "/redo")["changes"] == [(name, content)]


@pytest.mark.parametrize(
    ("inside", "title", "names"),
    [
        ({"p/gkdsl.yaml": b"name: Club", "p/c/a.gk": TANK}, "Club", ["c/a.gk", "gkdsl.yaml"]),
        ({"gkdsl.yaml": b"name: [", "a.gk": b"\xff{"}, "Sent", ["a.gk", "gkdsl.yaml"]),
        ({"a.gk": TANK, "../b.gk": TANK, ".git/c": b"", "/d.gk": b""}, "Sent", ["a.gk", "d.gk"]),
    ],
)
def test_a_zip_becomes_a_new_project(tab, inside, title, names):
    command = post(tab, "/projects/add", [("Sent.zip", zipped(inside))])["command"]
    assert command["open_id"] not in ("one", "two")
    assert (command["added"][0], sorted(dict(command["added"][1]))) == (title, names)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "cannot be read as a zip"),
        (zipped({"a.gk": TANK})[:-30], "cannot be read as a zip"),
        (zipped({"a.txt": b""}), "no project in this zip"),
        (zipped({"a.gk": b"", "a.gk/b.gk": b""}), "have the same name"),
        (zipped({f"{n}.gk": b"" for n in range(4)}), "at most 3 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_project_is_refused(tab, monkeypatch, content, words):
    monkeypatch.setattr(limits, "ZIP_FILES", 3)
    reply = post(tab, "/projects/add", [("a.zip", content)])
    assert (reply["status"], reply["changes"]) == (422, [])
    assert words in reply["body"].decode()


def test_deleting_the_open_project_opens_another(tab):
    assert post(tab, "/projects/delete?project=one")["command"]["open_id"] == "two"
    assert post(tab, "/projects/delete?project=two")["command"]["open_id"] == "one"
    assert b"has been deleted" in post(tab, "/projects/open?project=three")["body"]


def test_a_library_that_is_missing_is_a_message_and_still_an_import_error():
    script = """
import sys
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.studio.browser.missing_libraries import MissingLibraryFinder
sys.meta_path[:] = [MissingLibraryFinder({"slow": "the slow part"})]
for name in "slow", "scipy.optimize", "other":
    try:
        __import__(name)
    except ImportError as error:
        print(error.diagnostic.severity if isinstance(error, DiagnosticError) else None, error)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).splitlines() == [
        "note This needs the slow part, which is still loading.",
        "error Calibrating cannot be done in the browser.",
        "None No module named 'other'",
    ]
