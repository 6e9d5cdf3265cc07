"""`run.py`, in a copy whose set-up is done or simulated, so that nothing is installed."""

import importlib.util
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs links and signals")
SLOW_TO_STOP = """
import pathlib, sys, time
try:
    print("ready", flush=True)
    time.sleep(30)
except KeyboardInterrupt:
    time.sleep(0.6)
    pathlib.Path("cleaned up").touch()
    sys.exit(130)
"""


@pytest.fixture
def run(desk, monkeypatch):
    shutil.copy(ROOT / "run.py", ".")
    desk.write("pyproject.toml", "")
    spec = importlib.util.spec_from_file_location("run", Path("run.py").absolute())
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    monkeypatch.setattr(module.venv.EnvBuilder, "_setup_pip", lambda *_: None)
    monkeypatch.setattr(subprocess, "call", lambda *_, **__: 0)
    return module


def test_the_interpreter_is_linked_and_not_copied(run):
    run.set_up("")
    assert run.PYTHON.is_symlink() and run.python_starts()


def test_a_copy_that_aborts_is_replaced(desk, run):
    desk.write(run.PYTHON, "#!/bin/sh\nkill -ABRT $$\n").chmod(0o755)
    run.set_up("")
    assert run.PYTHON.is_symlink() and run.python_starts()


def test_a_link_to_a_python_that_has_moved_is_replaced(run):
    run.set_up("")
    run.PYTHON.unlink()
    run.PYTHON.symlink_to("gone")
    run.set_up("")
    assert run.python_starts()


# Windows cannot hand a process over, so there run.py waits.
@pytest.mark.parametrize("how", ["", "run.hand_over = run.call;"], ids=["posix", "windows"])
def test_ctrl_c_lets_the_command_clean_up(desk, run, how):
    run.set_up("")
    desk.write("gkdsl/__init__.py", "")
    desk.write("gkdsl/__main__.py", SLOW_TO_STOP)
    command = [sys.executable, "-c", f"import run, sys; {how} sys.exit(run.main(['build']))"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as process:
        assert process.stdout.readline() == b"ready\n"
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait() == 130
    assert Path("cleaned up").exists()
