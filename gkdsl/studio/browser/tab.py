"""What the worker's script calls. The script stores each change before the page hears of it."""

import shutil
import traceback
from collections.abc import Iterable
from copy import copy
from importlib import invalidate_caches
from pathlib import Path
from typing import Any, TypedDict

from gkdsl.model.diagnostic import DiagnosticError, Progress
from gkdsl.studio.app import Studio
from gkdsl.studio.browser import projects
from gkdsl.studio.http import Request, Response
from gkdsl.studio.render import render_error


class Reply(TypedDict, total=False):
    """A response for the script, as `standalone/web/python.js` describes it."""

    body: bytes
    status: int
    headers: dict[str, str]
    title: str
    changes: list[projects.FileChange]
    command: dict[str, object]  # a `StorageCommand`, in place of all the rest


class Tab:
    """The studio of one browser tab. Call `open` first."""

    _files: projects.WorkingCopy
    _studio: Studio

    def __init__(self, home: str, progress: Progress) -> None:
        self._home, self._progress, self._id = Path(home), progress, ""

    def open(self, project: str, title: str, stored: Iterable[tuple[str, bytes]]) -> str:
        """Opens a project, and returns its version. If it is open already, its history stays."""
        if project == self._id:
            self._files.reset(stored)
            return self.reload()
        if self._id:
            self._studio.close()
            shutil.rmtree(self._home, ignore_errors=True)
        self._id, self._files = "", projects.WorkingCopy(self._home / projects.folder_name(title))
        self._files.reset(stored)
        self._id, self._studio = project, Studio(self._files.folder, in_a_browser=True)
        return self._studio.version

    def reload(self) -> str:
        """Reloads after files have changed or a library has arrived. Returns the version."""
        invalidate_caches()
        self._studio.files_changed(set())
        return self._studio.version

    def respond(self, method: str, address: str, body: str, stored: Iterable[list[Any]]) -> Reply:
        self._history = copy(self._studio.history)
        listed = [projects.StoredProject(*row) for row in stored]
        page = projects.ProjectsPage(self._studio, self._id, listed)
        try:
            request = Request.parse(method, address, body.encode())
            request = request._replace(progress=self._progress)
            handler = projects.HANDLERS.get((method, request.path))
            answer = handler(page, request) if handler else self._studio.respond(request)
        except DiagnosticError as error:
            answer = render_error(self._studio, error)
        except Exception:  # a bug spoils one page, and the browser's console shows it
            traceback.print_exc()
            answer = Response(b"", status=500)
        if isinstance(answer, projects.StorageCommand):
            return {"command": answer._asdict()}
        reply = self._reply(answer)
        reply["changes"] = self._files.changes() if method == "POST" else []
        return reply

    def roll_back(self, reason: str) -> Reply:
        """Undoes a reply that could not be stored. The next `open` puts the files back."""
        self._studio.history = self._history
        hint = "Make room by deleting a project or a picture, or files on this device."
        message = f"The browser could not store this: {reason}."
        error = DiagnosticError("unwritable", message, hint=hint)
        return self._reply(render_error(self._studio, error))

    def _reply(self, response: Response) -> Reply:
        body, content_type, status, headers = response.with_metadata(version=self._studio.version)
        headers = {**headers, "Content-Type": content_type}
        return {"body": body, "status": status, "headers": headers, "title": self._studio.title}
