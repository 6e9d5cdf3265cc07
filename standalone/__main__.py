"""The command `python run.py site`, which writes both builds."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import standalone
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.workspace import safe_writes
from standalone import fetch, parts
from standalone.page import Page


def build(out: Path) -> None:
    fetch.check_library_list()
    print("Fetching and packing Python and its libraries. This takes a minute.", file=sys.stderr)
    with TemporaryDirectory() as work:
        modules = fetch.from_npm(Path(work))
        gathered, licences = parts.gather(Path(work), modules)
        page = Page(modules, gathered)
    outputs = {f"site/{part.file}": part.content for part in gathered} | {
        "site/licences.txt": licences.encode(),
        "site/offline.js": (fetch.HERE / "worker/offline.js").read_bytes(),
        "site/index.html": page.for_a_site().encode(),
        "gkdsl.html": page.as_one_file().encode(),
    }
    written = safe_writes.write(outputs, out)
    for old in set(out.glob(f"site/*-{'[0-9a-f]' * 16}{parts.SUFFIX}")).difference(written):
        safe_writes.delete(old)
    first = sum(len(part.content) for part in gathered if not part.deferred)
    later = sum(len(part.content) for part in gathered if part.deferred)
    print(f"{out / 'site'}: for any web host ({first / 1e6:.1f} MB, and then {later / 1e6:.1f} MB)")
    print(f"{out / 'gkdsl.html'}: to open as it is ({len(outputs['gkdsl.html']) / 1e6:.1f} MB)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python run.py site", description=standalone.__doc__)
    parser.add_argument("--out", type=Path, default=Path("dist"), help="a folder (default: dist)")
    try:
        build(parser.parse_args().out)
    except DiagnosticError as error:
        sys.exit(str(error))
