"""An editor that types into one file, and talks to `gkdsl lsp` over its real pipes.

It is not pygls's client, which takes longer to read a long answer than the server to write it.
"""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO, Any

from benchmarks.timing import GKDSL, require

_INCREMENTAL = 2
_CAPABILITIES = {
    "textDocument": {
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    }
}


class Editor:
    """The file must be ASCII, so that an offset in its text is one in the protocol too."""

    def __init__(self, requests: IO[bytes], answers: IO[bytes], file: Path) -> None:
        self._requests, self._answers, self._numbers = requests, answers, count(1)
        self.file, self.text = file, file.read_text(encoding="ascii")
        self.document = {"uri": file.absolute().as_uri()}
        root = file.absolute().parent.as_uri()
        server = self.ask("initialize", rootUri=root, capabilities=_CAPABILITIES)["capabilities"]
        self._sends_ranges = server["textDocumentSync"]["change"] == _INCREMENTAL
        self.tell("initialized")
        self.open()

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._requests.flush()

    def _messages(self) -> Iterator[Any]:
        while header := self._answers.readline():
            while self._answers.readline().strip():
                pass
            yield json.loads(self._answers.read(int(header.removeprefix(b"Content-Length:"))))
        require(False, "The language server has stopped.")

    def tell(self, method: str, **params: object) -> None:
        self._send(method=method, params=params)

    def ask(self, method: str, **params: object) -> Any:
        self._send(id=(number := next(self._numbers)), method=method, params=params or None)
        answer = next(one for one in self._messages() if one.get("id") == number)
        require("error" not in answer, f"{method} failed: {answer}")
        return answer["result"]

    def diagnostics(self, version: int | None = None) -> list[Any]:
        """Waits for those of the file: of that version, if one is given."""
        said = (one.get("params") or {} for one in self._messages())
        here = (one for one in said if one.get("uri") == self.document["uri"])
        return list(
            next(one for one in here if version in (None, one.get("version")))["diagnostics"]
        )

    def position(self, offset: int) -> dict[str, int]:
        start_of_line = self.text.rfind("\n", 0, offset) + 1
        return {"line": self.text.count("\n", 0, offset), "character": offset - start_of_line}

    def range(self, start: int, end: int) -> dict[str, object]:
        return {"start": self.position(start), "end": self.position(end)}

    def open(self) -> list[Any]:
        version = next(self._numbers)
        opened = {**self.document, "languageId": "gk", "version": version, "text": self.text}
        self.tell("textDocument/didOpen", textDocument=opened)
        return self.diagnostics(version)

    def type(self, offset: int, keys: str, deleted: int = 0) -> list[Any]:
        """Makes one change, and waits for its diagnostics."""
        change = {"range": self.range(offset, offset + deleted), "text": keys}
        self.text = self.text[:offset] + keys + self.text[offset + deleted :]
        version = next(self._numbers)
        self.tell(
            "textDocument/didChange",
            textDocument={**self.document, "version": version},
            contentChanges=[change if self._sends_ranges else {"text": self.text}],
        )
        return self.diagnostics(version)


@contextmanager
def editing(file: Path) -> Iterator[Editor]:
    """Starts a server and opens the file, as far as its first diagnostics."""
    with subprocess.Popen([*GKDSL, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdin and server.stdout
            yield (editor := Editor(server.stdin, server.stdout, file))
            editor.ask("shutdown")
            editor.tell("exit")
            server.wait()
        finally:
            server.terminate()
