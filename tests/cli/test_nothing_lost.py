"""Failures leave the earlier files whole, and odd surroundings get no traceback."""

import errno
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from support import TANK_TV, tank

FORMATS = ("--format", "json,python,csv")


def files():
    return {path: path.read_bytes() for path in Path("build").rglob("*") if path.is_file()}


def gkdsl(*arguments, **how):
    return subprocess.run(
        [sys.executable, "-m", "gkdsl", *arguments], stderr=subprocess.PIPE, **how
    )


@pytest.fixture
def earlier(desk):
    desk.write("build/mine.txt", "mine")
    desk.build(tank(), *FORMATS)
    desk.write("cards/a.gk", tank(armor=20))
    return files()


def test_a_failed_build_changes_nothing(desk, earlier):
    desk.write("cards/b.gk", "vehicle broken")
    assert desk.run("build").status == 1
    assert files() == earlier


@pytest.mark.parametrize(
    ("failure", "status", "words"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), 1, "no space left"),
        (OSError(errno.EROFS, "Read-only file system"), 1, "read-only"),
        (KeyboardInterrupt(), 130, "Stopped."),
    ],
)
def test_a_failure_in_mid_write(desk, earlier, monkeypatch, failure, status, words):
    results = iter([None, None, failure])

    def fsync(_):
        if raised := next(results):
            raise raised

    monkeypatch.setattr(os, "fsync", fsync)
    result = desk.run("build", *FORMATS)
    [line] = result.err.splitlines()
    assert (result.status, words in line) == (status, True)
    assert files() == earlier


def test_ctrl_c_among_the_last_renames_does_not_mix_old_and_new(desk, earlier, monkeypatch):
    replace = Path.replace
    monkeypatch.setattr(
        Path, "replace", lambda *both: (signal.raise_signal(signal.SIGINT), replace(*both))
    )
    desk.ok("build", *FORMATS)
    changed = {path.name for path, content in files().items() if content != earlier[path]}
    assert changed == {".gkdsl-sheets.json", "gear_krieg.json", "gear_krieg.py", "vehicles.csv"}


@pytest.mark.parametrize(
    "held",
    [
        "gear_krieg.py",
        pytest.param("gear_krieg.json", marks=pytest.mark.slow),
        pytest.param("vehicles.csv", marks=pytest.mark.slow),
    ],
)
def test_a_file_that_a_viewer_holds_leaves_every_file_as_it_was(desk, earlier, monkeypatch, held):
    replace = Path.replace

    def unless_held(path, target):
        if target.name == held:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", unless_held)
    result = desk.run("build", "--format", "xlsx,json,python,csv")
    assert (result.status, held in result.err, "close that" in result.err) == (1, True, True)
    assert files() == earlier


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_the_next_build_clears_up_after_a_killed_one(desk, earlier, monkeypatch, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    for where in ("os.fsync", "gkdsl.typeset.typesetter.Typesetter.pdf"):
        script = (
            "import os, gkdsl, gkdsl.typeset.typesetter;"
            f"{where} = lambda *_: os.kill(os.getpid(), 9); gkdsl.build(formats=['csv', 'pdf'])"
        )
        subprocess.run([sys.executable, "-c", script], env=os.environ | {"TMPDIR": str(scratch)})
    assert len(files()) > len(earlier)
    assert list(scratch.iterdir())
    running = desk.write(f"build/.gkdsl-{os.getppid()}-a.tmp", "another build's")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    desk.ok("build", "--format", "pdf")
    assert set(files()) == {*earlier, running, Path("build/gear_krieg.pdf")}
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    "module",
    ["argparse", "pathlib", "lark", pytest.param("gkdsl.games.gear_krieg", marks=pytest.mark.slow)],
)
@pytest.mark.parametrize(
    ("failure", "status", "words"),
    [("KeyboardInterrupt", 130, b"Stopped."), ("MemoryError", 1, b"out of memory")],
)
def test_ctrl_c_or_no_memory_during_start_up(desk, module, failure, status, words):
    script = f"""if True:
        import runpy, sys
        sys.modules.pop({module!r}, None)
        def stop(event, details):
            if event == "open" and {module.rpartition(".")[2]!r} in str(details[0]):
                raise {failure}
        sys.addaudithook(stop)
        runpy.run_module("gkdsl", run_name="__main__")"""
    done = subprocess.run([sys.executable, "-c", script, "check"], capture_output=True)
    [line] = done.stderr.splitlines()
    assert (done.returncode, words in line) == (status, True)


def test_a_build_never_overwrites_a_source(desk):
    desk.write("gear_krieg.json", tank())
    assert "own files" in desk.run("build", "gear_krieg.json", "--out", ".").err
    assert Path("gear_krieg.json").read_text() == tank()


def test_a_build_never_writes_outside_its_folder(desk):
    desk.write("cards/a.gk", tank())
    victim = desk.write("elsewhere/precious", "mine")
    Path("build").mkdir()
    Path("build/gear_krieg.json").symlink_to(victim.resolve())
    Path("build/csv").symlink_to(victim.parent.resolve())
    assert desk.run("build", "--format", "csv").status == 1
    desk.ok("build", "--format", "json")
    assert [(p.name, p.read_text()) for p in victim.parent.iterdir()] == [("precious", "mine")]


def test_out_is_a_file(desk):
    desk.write("cards/a.gk", tank())
    assert "unwritable" in desk.run("build", "--format", "json", "--out", "cards/a.gk").err


def test_links_loops_spaces_and_accents(desk):
    desk.write("mes chars é/un char.GK", tank())
    desk.write("mes chars é/._un char.gk", b"\0\5\x16\7")
    Path("mes chars é/loop").symlink_to(".")
    Path("mes chars é/again.gk").symlink_to("un char.GK")
    assert "1 record in 1 file" in desk.ok("check", "mes chars é", "mes chars é/again.gk").out
    Path("self.gk").symlink_to("self.gk")
    assert "error[unreadable]" in desk.run("check", "self.gk").err


def test_an_empty_file_an_empty_folder_and_a_missing_path(desk):
    assert "nothing is written" in desk.build("").err
    Path("empty").mkdir()
    assert "no-sources" in desk.run("check", "empty").err
    assert "Did you mean `cards`?" in desk.run("check", "crads").err
    assert desk.run("check", "n" * 5000).status == 1


def test_a_console_that_is_not_utf_8(desk):
    desk.write("cards/a.gk", tank(name="Объект"))
    done = gkdsl(
        "explain", "tank", stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert f"TV ~{TANK_TV}".encode() in done.stdout


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe differently")
def test_a_closed_pipe(desk):
    reader, writer = os.pipe()
    os.close(reader)
    done = gkdsl("explain", "rifle", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_no_standard_output_at_all(desk, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert desk.run("explain", "t26") == (0, "", "")
