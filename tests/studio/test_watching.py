"""The studio goes on following the disk, whatever its files are called."""

import os
import sys
import time
from pathlib import Path

import pytest

from support import tank

LATIN_1 = os.fsdecode(b"Sp\xe4h") if sys.platform == "linux" else ""
pytestmark = pytest.mark.skipif(not LATIN_1, reason="needs names that are not UTF-8")


def comes_to_show(served, words):
    deadline = time.monotonic() + 15
    while words not in served.ask("GET", "/units").body.decode():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    "name", [f"{LATIN_1}.txt", pytest.param(f"{LATIN_1}/a.txt", marks=pytest.mark.slow)]
)
def test_a_new_file_whose_name_is_not_utf_8(desk, served, name):
    desk.write(name, "")
    for title in ("First", "Second"):
        desk.write("cards/a.gk", tank(name=title))
        comes_to_show(served, title)


@pytest.mark.slow
def test_a_source_whose_name_is_not_utf_8(desk, served):
    desk.write(f"cards/{LATIN_1}.gk", tank("scout", "Scout", crew="4 4"))
    comes_to_show(served, "Scout")
    for page in ("/design?record=gear_krieg:vehicle:scout", "/export"):
        assert served.ask("GET", page).status == 200


def test_a_project_whose_folders_name_is_not_utf_8(desk, server):
    desk.write(f"{LATIN_1}/gkdsl.yaml", "")
    desk.write(f"{LATIN_1}/a.gk", tank())
    server.start(LATIN_1)
    desk.write(f"{LATIN_1}/a.gk", tank(name="Changed"))
    comes_to_show(server, "Changed")
    Path(LATIN_1, "more").mkdir()
    desk.write(f"{LATIN_1}/more/b.gk", tank("new", "Added"))
    comes_to_show(server, "Added")
