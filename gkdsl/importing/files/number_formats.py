"""The words that a number format shows beside a figure. The reader gives the figure alone."""

import re
from collections import defaultdict


class NumberFormats:
    """Follows the styles of XLSX or ODS. `words` are by a cell's style."""

    def __init__(self) -> None:
        self.words: dict[str, str] = {}
        self._of_formats: dict[str, str] = defaultdict(str)
        self._open, self._styles = "", -1

    def start(self, tag: str, given: dict[str, str]) -> None:
        if tag == "numFmt":
            shown = re.findall(r'"([^"]*)"|\\(.)', given.get("formatCode", "").partition(";")[0])
            self._of_formats[given.get("numFmtId", "")] = "".join(map("".join, shown))
        elif tag == "cellXfs":
            self._styles = 0
        elif tag == "xf" and self._styles >= 0:
            self.words[str(self._styles)] = self._of_formats[given.get("numFmtId", "")]
            self._styles += 1
        elif tag == "number-style":
            self._open = given.get("style:name", "")
        elif tag == "style":
            of_format = self._of_formats[given.get("style:data-style-name", "")]
            self.words[given.get("style:name", "")] = of_format

    def text(self, text: str) -> None:
        if self._open:
            self._of_formats[self._open] += text

    def end(self, tag: str) -> None:
        self._open = "" if tag == "number-style" else self._open
