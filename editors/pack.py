"""Packs the extension for VS Code, with the libraries that it needs and their licences."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def pack(out: Path) -> None:
    npm = shutil.which("npm") or sys.exit("This needs npm, which comes with Node.js.")
    out.parent.mkdir(parents=True, exist_ok=True)
    flags = ["--skip-license", "--allow-missing-repository", "--out", str(out.absolute())]
    with TemporaryDirectory() as work:
        shutil.copytree(Path(__file__).with_name("vscode"), work, dirs_exist_ok=True)
        for step in (["install", "--ignore-scripts"], ["exec", "--", "vsce", "package", *flags]):
            done = subprocess.run([npm, *step], cwd=work, capture_output=True, errors="replace")
            if done.returncode:
                sys.exit(f"{done.stdout}{done.stderr}The extension could not be packed.")
    print(f"Wrote {out}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python run.py vsix", description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("dist/gkdsl.vsix"), metavar="FILE")
    pack(parser.parse_args().out)
