"""What a cell's style adds to it: words beside its figure, or a line through it."""

import re
from collections import defaultdict


class Styles:
    """Follows the styles of XLSX or ODS. `words` are by a cell's style."""

    def __init__(self) -> None:
        self.words: dict[str, str] = {}
        self._of_formats: dict[str, str] = defaultdict(str)
        self.struck: set[str] = set()
        self._open, self._styles = "", -1
        self._fonts: list[bool] = []  # whether each is struck out
        self._cell_style = ""

    def start(self, tag: str, given: dict[str, str]) -> None:
        if tag == "numFmt":
            shown = re.findall(r'"([^"]*)"|\\(.)', given.get("formatCode", "").partition(";")[0])
            self._of_formats[given.get("numFmtId", "")] = "".join(map("".join, shown))
        elif tag == "font":
            self._fonts.append(False)
        elif tag == "strike" and self._fonts and self._styles < 0:
            self._fonts[-1] = given.get("val") not in ("0", "false")
        elif tag == "text-properties" and self._cell_style:
            if given.get("style:text-line-through-style", "none") != "none":
                self.struck.add(self._cell_style)
        elif tag == "cellXfs":
            self._styles = 0
        elif tag == "xf" and self._styles >= 0:
            self.words[str(self._styles)] = self._of_formats[given.get("numFmtId", "")]
            font = int(given.get("fontId", 0))
            if any(self._fonts[font : font + 1]):
                self.struck.add(str(self._styles))
            self._styles += 1
        elif tag == "number-style":
            self._open = given.get("style:name", "")
        elif tag == "style":
            of_format = self._of_formats[given.get("style:data-style-name", "")]
            self.words[given.get("style:name", "")] = of_format
            is_a_cells = given.get("style:family") == "table-cell"
            self._cell_style = given.get("style:name", "") if is_a_cells else ""

    def text(self, text: str) -> None:
        if self._open:
            self._of_formats[self._open] += text

    def end(self, tag: str) -> None:
        self._open = "" if tag == "number-style" else self._open
        self._cell_style = "" if tag == "style" else self._cell_style
