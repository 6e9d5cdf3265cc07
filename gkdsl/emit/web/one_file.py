"""The parts of a page that is a single file, since a page on disk can load no other."""

import base64
import gzip
import json
import re
from pathlib import Path

_WEB = Path(__file__).parent
_IMPORT = re.compile(r'^import [^;]+ from "\./(\w+\.js)";\n', re.MULTILINE)


def style(*names: str) -> str:
    return "".join((_WEB / name).read_text("utf-8") for name in names)


def script(name: str) -> str:
    """A module with its imports written out."""
    included: set[str] = set()

    def text_of(module: str) -> str:
        if module in included:
            return ""
        included.add(module)
        return _IMPORT.sub(lambda found: text_of(found[1]), (_WEB / module).read_text("utf-8"))

    return text_of(name)


def packed(data: object) -> str:
    """For `unpacked` in `dom.js`."""
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
