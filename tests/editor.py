"""A text editor, as far as a language server can tell: JSON on a process's pipes."""

import json
import re
import subprocess
import sys
import tempfile
import threading
from itertools import count
from pathlib import Path
from queue import Queue

from pygls.uris import to_fs_path

CAPABLE = {
    "workspace": {"workspaceFolders": True, "inlayHint": {"refreshSupport": True}},
    "textDocument": {
        "completion": {
            "completionItem": {"snippetSupport": True, "documentationFormat": ["markdown"]}
        },
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
    },
}
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINE_END = re.compile(r"\r\n|\r|\n")
_TIMEOUT = 15


class Failed(Exception):
    pass


def address(name):
    return name if ":" in str(name)[2:] else Path(name).absolute().as_uri()


class Editor:
    def __init__(self, *folders, capabilities=CAPABLE):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the process)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._log}
        self.process = subprocess.Popen([sys.executable, "-m", "gkdsl", "lsp"], **pipes)
        self._inbox, self._ids = Queue(), count(1)
        self.texts, self.published, self.asked = {}, {}, []
        threading.Thread(target=self._listen, daemon=True).start()
        listed = [{"uri": address(folder), "name": ""} for folder in folders]
        hello = self.ask(
            "initialize", processId=None, capabilities=capabilities, workspaceFolders=listed
        )
        self.capabilities = hello["capabilities"]
        self.notify("initialized")

    def _listen(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self._inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self._inbox.put(None)

    def send(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _write(self, **message):
        self.send(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method, **params):
        self._write(method=method, params=params)

    def ask(self, method, **params):
        self._write(id=(id_ := next(self._ids)), method=method, params=params or None)
        while (message := self._receive()).get("id") != id_ or "method" in message:
            pass
        if "error" in message:
            raise Failed(message["error"])
        return message["result"]

    def _receive(self):
        message = self._inbox.get(timeout=_TIMEOUT)
        assert message, f"the server has stopped\n{self.log}"
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]["diagnostics"]
        elif "method" in message and "id" in message:
            self.asked.append(message["method"])
            self._write(id=message["id"], result=None)
        return message

    def until(self, condition):
        """Asks nothing meanwhile, so the server must speak of its own accord."""
        while not condition():
            self._receive()

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read().decode()

    def leave(self):
        self.ask("shutdown")
        self._write(method="exit")
        return self.process.wait(_TIMEOUT)

    def folders(self, added=(), removed=()):
        sides = {"added": added, "removed": removed}
        event = {k: [{"uri": address(f), "name": ""} for f in v] for k, v in sides.items()}
        self.notify("workspace/didChangeWorkspaceFolders", event=event)

    def type(self, text, name="cards/a.gk"):
        """Opens the file if need be, and gives it this text. A § is where the cursor is left."""
        before, _, after = text.partition("§")
        uri, text = address(name), before + after
        file = {"uri": uri, "version": next(self._ids)}
        if uri in self.texts:
            self.notify(
                "textDocument/didChange", textDocument=file, contentChanges=[{"text": text}]
            )
        else:
            self.notify(
                "textDocument/didOpen", textDocument=file | {"languageId": "gk", "text": text}
            )
        self.texts[uri], self.uri, self.cursor = text, uri, self.end_of(before)
        return self

    def close(self, name):
        del self.texts[address(name)]
        self.notify("textDocument/didClose", textDocument={"uri": address(name)})

    def here(self, method, **params):
        """Asks about the cursor, in the file that was last typed in."""
        place = {"textDocument": {"uri": self.uri}, "position": self.cursor}
        return self.ask(f"textDocument/{method}", **place, **params)

    @property
    def whole(self):
        return {"start": self.end_of(""), "end": self.end_of(self.texts[self.uri])}

    def fixes(self):
        return self.here("codeAction", range=self.whole, context={"diagnostics": []})

    def problems(self, name=None):
        # The server publishes what is due before it answers this.
        self.fixes()
        return self.published.get(address(name or self.uri), [])

    def codes(self, name=None):
        return [problem["code"] for problem in self.problems(name)]

    def end_of(self, text):
        codec, size = _UNITS[self.capabilities["positionEncoding"]]
        *above, line = _LINE_END.split(text)
        return {"line": len(above), "character": len(line.encode(codec, "surrogatepass")) // size}

    def offset(self, text, position):
        """It fails for one that is past its line's end, or inside a character."""
        codec, size = _UNITS[self.capabilities["positionEncoding"]]
        start = [0, *(found.end() for found in _LINE_END.finditer(text))][position["line"]]
        line = _LINE_END.split(text[start:], maxsplit=1)[0].encode(codec, "surrogatepass")
        assert position["character"] * size <= len(line)
        return start + len(line[: position["character"] * size].decode(codec, "surrogatepass"))

    def text_of(self, uri):
        if uri in self.texts:
            return self.texts[uri]
        return path_of(uri).read_bytes().decode("utf-8-sig")

    def covered(self, found):
        """The text of anything that has a range."""
        text = self.text_of(found.get("uri", self.uri))
        return text[slice(*(self.offset(text, found["range"][end]) for end in ("start", "end")))]

    def edited(self, edits, uri=None):
        text = self.text_of(uri or self.uri)
        places = [[self.offset(text, e["range"][end]) for end in ("start", "end")] for e in edits]
        ordered = sorted(zip(places, edits, strict=True), key=lambda pair: pair[0])
        for (start, end), edit in reversed(ordered):
            text = text[:start] + edit["newText"] + text[end:]
        return text

    def after(self, change):
        return {uri: self.edited(edits, uri) for uri, edits in change["changes"].items()}


def path_of(uri):

    return Path(to_fs_path(uri))
