"""Sets gkdsl up in `.venv`, and then runs it or its tests. It needs only Python 3.11 or later.

python run.py build     or any other gkdsl command
python run.py site      the studio as a static site and as one file, in `dist`. It needs npm.
python run.py vsix      the extension for VS Code, in `dist`. It needs npm.
python run.py test      any further arguments go to pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extra: str) -> None:
    """Installs once, and again when the Python, the folder or the project's needs have changed."""
    wanted = f"{sys.version}\n{ROOT}\n{(ROOT / 'pyproject.toml').read_text(encoding='utf-8')}"
    stamp = VENV / f"ready{extra}.txt"
    stamps = [path.read_text(encoding="utf-8") for path in VENV.glob("ready*.txt")]
    if stamp.exists() and wanted in stamps:
        return
    print(f"Setting up {VENV}. This takes a minute, once.", file=sys.stderr)
    if wanted not in stamps and Path(sys.prefix).resolve() != VENV:
        venv.create(VENV, with_pip=True, clear=bool(stamps))
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable"]
    if subprocess.call([str(PYTHON), *install, f".{extra}"], cwd=ROOT):
        sys.exit("The packages that gkdsl needs could not be installed. See the messages above.")
    stamp.write_text(wanted, encoding="utf-8")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is run before anything is installed)
        sys.exit("gkdsl needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        set_up("[test]")
        return subprocess.call([str(PYTHON), "-m", "pytest", "-nauto", *arguments[1:]], cwd=ROOT)
    if arguments[:1] == ["vsix"]:
        return subprocess.call([sys.executable, str(ROOT / "editors/pack.py"), *arguments[1:]])
    if arguments[:1] == ["site"]:
        set_up("")
        with_us = os.environ | {"PYTHONPATH": str(ROOT)}
        return subprocess.call([str(PYTHON), "-m", "standalone", *arguments[1:]], env=with_us)
    set_up("[calibrate]" if arguments[:1] in (["calibrate"], ["studio"]) else "")
    return subprocess.call([str(PYTHON), "-m", "gkdsl", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
