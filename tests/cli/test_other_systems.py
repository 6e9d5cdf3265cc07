"""What goes wrong only on Windows or macOS, with its cause simulated."""

import errno
import os
import sys
from collections import Counter
from pathlib import Path

import pytest
import rich.console

import gkdsl
from gkdsl.workspace import safe_writes

from support import tank


def held_at_first(monkeypatch, name, times=3):
    """As a virus scanner does: each file is out of reach for the first few tries."""
    usual, tries = getattr(os, name), Counter()

    def held(path, *others, **options):
        tries[path] += 1
        if tries[path] <= times and os.path.lexists(path):
            raise PermissionError(errno.EACCES, "Access is denied")
        return usual(path, *others, **options)

    monkeypatch.setattr(os, name, held)


def test_a_virus_scanner_does_not_stop_a_build_or_a_save(desk, monkeypatch):
    desk.build(tank(), "--format", "json,python")
    held_at_first(monkeypatch, "replace")
    held_at_first(monkeypatch, "unlink")
    desk.build(tank(crew=5).replace("  crew", "crew"), "--format", "json,python")
    assert desk.built_json()["vehicles"]["tank"]["crew"] == 5
    assert sorted(os.listdir("build")) == ["gear_krieg.json", "gear_krieg.py"]  # noqa: PTH208
    desk.ok("fmt")
    assert "  crew: 5" in Path("cards/a.gk").read_text()
    safe_writes.delete(Path("cards/a.gk"))
    assert not Path("cards/a.gk").exists()


@pytest.mark.parametrize("is_old", [True, False])
def test_the_older_console_of_windows_gets_no_colour_codes(desk, monkeypatch, is_old):
    monkeypatch.setattr(rich.console, "detect_legacy_windows", lambda: is_old)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    desk.write("cards/a.gk", tank(crew="many"))
    printed = desk.run("check").err
    assert "bad-value" in printed and ("\x1b" in printed) != is_old


def test_an_output_does_not_replace_a_source_whose_name_differs_only_in_case(desk):
    source = desk.write("art/Tank.png", "mine")
    if not Path("art/tank.png").exists():
        os.link(source, "art/tank.png")  # one file with both names, as on macOS
    with pytest.raises(Exception, match="one of the project's own files"):
        safe_writes.write({"tank.png": b"a card"}, Path("art"), keep=[source])


def test_a_folder_called_rules_counts_once_in_any_case(desk):
    desk.write("gkdsl.yaml", "")
    desk.write("a.gk", tank())
    desk.write("Rules/frost.yaml", "rows: [\n")
    for path in (".", "a.gk"):
        assert [Path(problem["file"]) for problem in gkdsl.check(path)] == [
            Path("Rules/frost.yaml")
        ]
