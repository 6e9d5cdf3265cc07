"""A request and its response, the same from a server as from a browser's worker."""

import base64
import json
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import parse_qs, quote, urlencode

from gkdsl.model.diagnostic import DiagnosticError

Progress = Callable[[str, int, int], None]


class Upload(NamedTuple):
    name: str
    content: bytes


class Request(NamedTuple):
    method: str
    path: str
    fields: Mapping[str, Sequence[str]]  # the query's, and the form's
    files: Mapping[str, Sequence[Upload]] = {}
    here: str = "/"  # the page that the form is on
    progress: Progress = lambda _task, _done, _total: None

    @classmethod
    def of(cls, method: str, address: str, body: bytes = b"") -> "Request":
        """A form comes as JSON. Raises ValueError at one that is not as `saving.js` sends it."""
        path, _, query = address.partition("?")
        fields = parse_qs(query, keep_blank_values=True, errors="surrogateescape")
        files: dict[str, list[Upload]] = {}
        try:
            sent = json.loads(body or b"{}")
            for name, value in sent.get("fields", ()):
                # A browser's text can hold half a character, which no file can.
                fields.setdefault(name, []).append(value.encode(errors="replace").decode())
            for name, file_name, content in sent.get("files", ()):
                files.setdefault(name, []).append(Upload(str(file_name), base64.b64decode(content)))
            return cls(method, path, fields, files, str(sent.get("here", "/")))
        except (AttributeError, TypeError, RecursionError) as error:
            raise ValueError(error) from None

    def __call__(self, name: str, otherwise: str = "") -> str:
        return self.fields.get(name, [otherwise])[-1]

    def topic(self, *box: Hashable) -> Hashable:
        """What is typed in one box is one step to undo. The script numbers each visit to a box."""
        return *box, self("visit")

    def one_of(self, name: str, choices: Sequence[str]) -> str:
        """The first, if none is given."""
        if (chosen := self(name, choices[0])) not in choices:
            raise DiagnosticError("bad-value", f"There is no such {name}.")
        return chosen


class Response(NamedTuple):
    body: bytes
    content_type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: Mapping[str, str] = {}

    def saying(self, **notes: str) -> "Response":
        """With notes for the page's script, such as `place` or `download`."""
        more = {f"X-{name.title()}": quote(text, errors="replace") for name, text in notes.items()}
        return self._replace(headers={**self.headers, **more})


class Done(NamedTuple):
    """What an action did, and the page to show next."""

    said: str = "Saved"
    place: str = ""  # empty for the one that it was on


def address(path: str, /, **query: object) -> str:
    given = {name: value for name, value in query.items() if value}
    # A file's name need not be UTF-8.
    encoded = urlencode(given, doseq=True, safe=":/", errors="surrogateescape")
    return f"{path}?{encoded}" if given else path
