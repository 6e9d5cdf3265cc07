"""Sets gkdsl up in `.venv`, and then runs it or its tests. It needs only Python 3.11 or later.

python run.py build     or any other gkdsl command
python run.py site      the studio as a static site and as one file, in `dist`. It needs npm.
python run.py vsix      the extension for VS Code, in `dist`. It needs npm.
python run.py test      the quick tests. `--all` adds the slow ones. Other arguments go to pytest.
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def call(*command: str, cwd: Path = Path()) -> int:
    """Ctrl-C reaches the command too, so it is left to stop in its own time, and clean up."""
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call(command, cwd=cwd)
    finally:
        signal.signal(signal.SIGINT, usual)


def hand_over(*command: str) -> int:
    """The command takes this process's place, where a system can do that, and so its signals."""
    if os.name != "nt":
        os.execv(command[0], command)
    return call(*command)


def python_starts() -> bool:
    try:
        return subprocess.run([PYTHON, "-c", ""], capture_output=True).returncode == 0
    except OSError:
        return False


def set_up(extra: str) -> None:
    """Installs once, and again when the Python, the folder or the project's needs have changed."""
    wanted = f"{sys.version}\n{ROOT}\n{(ROOT / 'pyproject.toml').read_text(encoding='utf-8')}"
    stamp = VENV / f"ready{extra}.txt"
    stamps = [path.read_text(encoding="utf-8") for path in VENV.glob("ready*.txt")]
    if stamp.exists() and wanted in stamps and PYTHON.exists():
        return
    print(f"Setting up {VENV}. This takes a minute, once.", file=sys.stderr)
    is_broken = not python_starts()
    if (is_broken or wanted not in stamps) and Path(sys.prefix).resolve() != VENV:
        clear = is_broken or bool(stamps)
        try:
            # Linked, as `python -m venv` does it: a copy of several macOS Pythons cannot start.
            venv.create(VENV, with_pip=True, clear=clear, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"{VENV} could not be made: {error}")
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable"]
    if call(str(PYTHON), *install, f".{extra}", cwd=ROOT):
        sys.exit("The packages that gkdsl needs could not be installed. See the messages above.")
    stamp.write_text(wanted, encoding="utf-8")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is run before anything is installed)
        sys.exit("gkdsl needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        set_up("[test]")
        os.chdir(ROOT)
        return hand_over(str(PYTHON), "-m", "pytest", "-nauto", *arguments[1:])
    if arguments[:1] == ["vsix"]:
        return hand_over(sys.executable, str(ROOT / "editors/pack.py"), *arguments[1:])
    if arguments[:1] == ["site"]:
        set_up("")
        os.environ["PYTHONPATH"] = str(ROOT)
        return hand_over(str(PYTHON), "-m", "standalone", *arguments[1:])
    set_up("[calibrate]" if arguments[:1] in (["calibrate"], ["studio"]) else "")
    return hand_over(str(PYTHON), "-m", "gkdsl", *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
