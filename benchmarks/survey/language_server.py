"""Each message that the language server handles: the best of three, each just after a keystroke.

The server is another process, so these are always timed by the clock.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.editor import Editor, editing
from benchmarks.projects import UNITS, in_a_copy
from benchmarks.timing import Measure, require, timed
from gkdsl.lsp.main import _DOCUMENT_REQUESTS, _OTHER_REQUESTS
from gkdsl.lsp.server import EditorServer

# It prepares, and returns the work to be timed, whose answer must not be empty.
Case = Callable[[Editor, str], Callable[[], object]]

_MISTAKE = (
    "vehicle wrong extends tank_1 { nation: germny }\n"  # so that there are diagnostics, and a fix
)
_REFERENCE = "extends tank_0"


def _params(editor: Editor, **more: object) -> dict[str, Any]:
    """With the cursor on a use of a vehicle's id, and about a screen of the file in view."""
    cursor = editor.position(editor.text.index(_REFERENCE) + len(_REFERENCE) - 1)
    view = editor.range(0, 4000)
    return {"textDocument": editor.document, "position": cursor, "range": view, **more}


def _request(**more: object) -> Case:
    return lambda editor, method: partial(editor.ask, method, **_params(editor, **more))


def _resolve(editor: Editor, method: str) -> Callable[[], object]:
    item = editor.ask("textDocument/completion", **_params(editor))["items"][0]
    return lambda: editor.ask(method, **item)["documentation"]


def _project(editor: Editor, method: str) -> Callable[[], object]:
    return partial(editor.ask, method, **editor.document)


def _notification(**params: object) -> Case:
    """One that has no answer lasts until the server has dealt with the next keystroke."""

    def notify(editor: Editor, method: str) -> object:
        editor.tell(method, textDocument=editor.document, **params)
        return editor.type(0, "\n")

    return lambda editor, method: partial(notify, editor, method)


def _save(editor: Editor, method: str) -> Callable[[], object]:
    editor.file.write_text(editor.text, encoding="ascii")
    return _notification(changes=[{**editor.document, "type": 2}])(editor, method)


def _close(editor: Editor, _method: str = "") -> bool:
    editor.tell("textDocument/didClose", textDocument=editor.document)
    editor.diagnostics()
    return True


def _open(editor: Editor, _method: str) -> Callable[[], object]:
    _close(editor)
    return editor.open


CASES: dict[str, Case] = {
    "textDocument/completion": _request(),
    "completionItem/resolve": _resolve,
    "textDocument/hover": _request(),
    "textDocument/inlayHint": _request(),
    "textDocument/formatting": _request(options={"tabSize": 2, "insertSpaces": True}),
    "textDocument/definition": _request(),
    "textDocument/references": _request(context={"includeDeclaration": False}),
    "textDocument/prepareRename": _request(),
    "textDocument/rename": _request(newName="renamed"),
    "textDocument/documentSymbol": _request(),
    "textDocument/foldingRange": _request(),
    "textDocument/semanticTokens/full": _request(),
    "textDocument/codeAction": _request(context={"diagnostics": []}),
    "workspace/symbol": _request(query="tank"),
    "gkdsl/project": _project,
    "textDocument/didChange": lambda editor, _: partial(editor.type, 0, "\n"),
    "textDocument/didOpen": _open,
    "textDocument/didClose": lambda editor, _: lambda: _close(editor) and editor.open(),
    "textDocument/didSave": _save,
    "workspace/didChangeWatchedFiles": _save,
    "workspace/didChangeWorkspaceFolders": _notification(event={"added": [], "removed": []}),
}


def offered() -> list[str]:
    """All but the start and the end, which the case of the command `lsp` has."""
    notifications = EditorServer("", Path()).protocol.fm.features.keys()
    return [*_DOCUMENT_REQUESTS, *_OTHER_REQUESTS, *notifications - {"initialized", "shutdown"}]


def measure(project: Path, names: Sequence[str]) -> Iterator[tuple[str, Measure]]:
    with in_a_copy(project), editing(UNITS) as editor:
        editor.type(0, _MISTAKE)
        for name in names:
            seconds = min(_seconds(editor, name) for _ in range(3))
            yield name, Measure(seconds, seconds)


def _seconds(editor: Editor, name: str) -> float:
    editor.type(editor.text.index(" armor:") + len(" armor:"), " ")
    measure, answer = timed(CASES[name](editor, name))
    is_empty = not answer or (isinstance(answer, dict) and not any(answer.values()))
    require(not is_empty, f"{name} gave an empty answer.")
    return measure.seconds
