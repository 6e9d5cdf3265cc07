"""The page, with its scripts and styles inside it. Its parts are beside it, or inside it too."""

import base64
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path

import gkdsl
from gkdsl.emit import jinja
from gkdsl.studio.render import STYLES
from standalone.fetch import HERE, run
from standalone.parts import Part

_PACKAGE = Path(gkdsl.__file__).parent


class Page:
    def __init__(self, modules: Path, parts: Sequence[Part]) -> None:
        def bundled(entry: Path) -> str:
            return run("npm", "exec", "--no", "--", "esbuild", entry, *flags, cwd=modules.parent)

        flags = ("--bundle", "--format=esm", "--minify-whitespace")
        self._parts, self._script = parts, bundled(HERE / "web/start.js")
        self._worker = _data_url(bundled(HERE / "worker/python.js").encode(), "text/javascript")
        sheets = [*(_PACKAGE / sheet for sheet in STYLES), HERE / "web/site.css"]
        self._style = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)

    def for_a_site(self) -> str:
        """The page for a web host. It carries its own hash, to tell when there is a newer one."""
        without_hash = self._html(lambda part: part.file, "")
        return self._html(lambda part: part.file, sha256(without_hash.encode()).hexdigest()[:16])

    def as_one_file(self) -> str:
        return self._html(lambda part: _data_url(part.content, "application/gzip"), "")

    def _html(self, address_of: Callable[[Part], str], build: str) -> str:
        templates = jinja.environment(HERE / "templates", _PACKAGE / "studio/templates")
        return templates.get_template("index.html.jinja").render(
            parts=[(part, address_of(part)) for part in self._parts],
            build=build,
            script=self._script,
            script_hash=base64.b64encode(sha256(self._script.encode()).digest()).decode(),
            style=self._style,
            worker=self._worker,
        )


def _data_url(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
