"""What the page downloads. Each is named for its content, so an update fetches only the new."""

import gzip
import io
import json
import shutil
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from standalone import fetch, licences
from standalone.fetch import HERE
from standalone.libraries import DEFERRED, FIRST

_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
# Not `.gz`, which some hosts would have the browser unpack unasked.
SUFFIX = ".bin"


class Part(NamedTuple):
    name: str
    content: bytes  # gzipped, since few hosts compress WebAssembly
    deferred: str = ""  # its name for the user, if the studio can start without it

    @property
    def file(self) -> str:
        return f"{self.name}-{sha256(self.content).hexdigest()[:16]}{SUFFIX}"


def gather(work: Path, modules: Path) -> tuple[list[Part], str]:
    """Builds the parts. Returns them with the text of their licences."""
    staged, downloads = work / "staged", (FIRST, *DEFERRED)
    for download in downloads:
        fetch.from_pip(download, staged / download.name)
    notices = licences.text(modules, [staged / download.name for download in downloads])
    shutil.copy(HERE / "shims/rpds.py", staged / FIRST.name)
    fetch.build_gkdsl(work, staged / "gkdsl")
    shutil.unpack_archive(modules / "pyodide/python_stdlib.zip", staged / "python_stdlib.zip")
    pending = {name: one.title for one in DEFERRED for name in _modules_in(staged / one.name)}
    fetch.run("node", shutil.copy(HERE / "bytecode.mjs", work), staged)

    first = {name: (modules / "pyodide" / name).read_bytes() for name in _PYODIDE}
    first |= {name: _zipped(staged / name) for name in ("python_stdlib.zip", FIRST.name, "gkdsl")}
    first |= {"pending": json.dumps(pending).encode(), "licences": notices.encode()}
    parts = [Part(name, _gzipped(content)) for name, content in first.items()]
    parts += [Part(one.name, _gzipped(_zipped(staged / one.name)), one.title) for one in DEFERRED]
    return parts, notices


def _modules_in(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.iterdir() if path.suffix != ".dist-info")


def _zipped(folder: Path) -> bytes:
    """A zip with the same bytes for the same files, on any day and from any folder."""
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and (path.name == "METADATA" or ".dist-info" not in str(path)):
                archive.writestr(ZipInfo(path.relative_to(folder).as_posix()), path.read_bytes())
    return buffer.getvalue()


def _gzipped(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=6, mtime=0)
