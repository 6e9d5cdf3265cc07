"""A request and its response, the same from a server as from a browser's worker."""

import base64
import json
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import parse_qs, quote, urlencode

from gkdsl.model.diagnostic import DiagnosticError, Progress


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
    def parse(cls, method: str, address: str, body: bytes = b"") -> "Request":
        """Reads a request. Raises ValueError if its body is not the JSON of `form_data.js`."""
        path, _, query = address.partition("?")
        fields = parse_qs(query, keep_blank_values=True, errors="surrogateescape")
        files: dict[str, list[Upload]] = {}
        try:
            form = json.loads(body or b"{}")
            for name, value in form.get("fields", ()):
                # A browser's text can hold half a character, which no file can.
                fields.setdefault(name, []).append(value.encode(errors="replace").decode())
            for name, file_name, content in form.get("files", ()):
                files.setdefault(name, []).append(Upload(str(file_name), base64.b64decode(content)))
            return cls(method, path, fields, files, str(form.get("here", "/")))
        except (AttributeError, TypeError, RecursionError) as error:
            raise ValueError(error) from None

    def get(self, name: str, default: str = "") -> str:
        """A field's value: the last, if it has several."""
        return self.fields.get(name, [default])[-1]

    def undo_group(self, *box: Hashable) -> Hashable:
        """A key that makes one undo step of all that is typed in one visit to a box."""
        return *box, self.get("visit")

    def one_of(self, name: str, choices: Sequence[str]) -> str:
        """A field that must be one of the choices. The first is the default."""
        if (chosen := self.get(name, choices[0])) not in choices:
            raise DiagnosticError("bad-value", f"There is no such {name}.")
        return chosen


class Response(NamedTuple):
    body: bytes
    content_type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: Mapping[str, str] = {}

    def with_metadata(self, **texts: str) -> "Response":
        """Adds headers for the page's script, such as `X-Place` for `place`."""
        more = {f"X-{name.title()}": quote(text, errors="replace") for name, text in texts.items()}
        return self._replace(headers={**self.headers, **more})


class ActionResult(NamedTuple):
    """What an action did, and the page to show next."""

    message: str = "Saved"
    place: str = ""  # empty to stay on the same page


def json_response(data: object) -> Response:
    return Response(json.dumps(data).encode(), "application/json")


def address(path: str, /, **query: object) -> str:
    """A URL within the studio. Empty values are left out of its query."""
    given = {name: value for name, value in query.items() if value}
    # A file's name need not be UTF-8.
    encoded = urlencode(given, doseq=True, safe=":/", errors="surrogateescape")
    return f"{path}?{encoded}" if given else path
