"""Gets other people's code, with npm and pip as they are set up on this machine."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from standalone.libraries import DEFERRED, FIRST, LEFT_OUT, PLATFORM, PURE_PYTHON, PYTHON, Download

HERE = Path(__file__).parent
ROOT = HERE.parent


def run(program: str, *arguments: str | Path, cwd: Path = ROOT) -> str:
    """Runs a program, and returns its output. If it fails, so does the build."""
    if not (path := shutil.which(program)):
        sys.exit(f"Building the site needs Node.js and npm, and `{program}` is not installed.")
    done = subprocess.run([path, *arguments], cwd=cwd, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{done.stderr[-4000:]}\nThe site was not built, since `{program}` failed.")
    return done.stdout


def check_library_list() -> None:
    """Stops if `libraries.py` does not mention one of gkdsl's dependencies."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = {re.split(r"[^\w-]", line)[0].lower() for line in project["dependencies"]}
    if unlisted := needed.difference(LEFT_OUT, *(one.libraries for one in (FIRST, *DEFERRED))):
        sys.exit(f"Add {', '.join(sorted(unlisted))} to standalone/libraries.py, or leave it out.")


def from_npm(work: Path) -> Path:
    shutil.copy(HERE / "package.json", work)
    run("npm", "install", "--no-audit", "--no-fund", "--ignore-scripts", cwd=work)
    return work / "node_modules"


def from_pip(download: Download, folder: Path) -> None:
    wanted = set(download.libraries)
    for platform, names in (PLATFORM, wanted - PURE_PYTHON), ("win_amd64", wanted & PURE_PYTHON):
        if names:
            run(
                *(sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile"),
                *("--constraint", ROOT / ".ci/constraints.txt", "--only-binary", ":all:"),
                *("--platform", platform, "--python-version", PYTHON, "--target", folder),
                *sorted(names),
            )
    for compiled in folder.rglob("*.pyd"):
        compiled.unlink()
    # Commands, and their manuals.
    for unused in "bin", "share":
        shutil.rmtree(folder / unused, ignore_errors=True)


def build_gkdsl(work: Path, folder: Path) -> None:
    """Unpacks gkdsl's own wheel, so that the site has just what an install has."""
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", work, ROOT)
    shutil.unpack_archive(next(work.glob("gkdsl-*.whl")), folder, "zip")
