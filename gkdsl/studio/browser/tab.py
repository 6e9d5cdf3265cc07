"""What the worker's script calls. The script stores each change before the page hears of it."""

import shutil
import traceback
from collections.abc import Iterable
from copy import copy
from importlib import invalidate_caches
from pathlib import Path
from typing import Any

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.studio.app import Studio
from gkdsl.studio.browser.projects import (
    HANDLERS,
    Mirror,
    StorageCommand,
    Stored,
    StoredProjects,
    folder_name,
)
from gkdsl.studio.http import Progress, Request, Response
from gkdsl.studio.rendering import render_error

Reply = dict[str, Any]  # as `python.js` describes it


class Tab:
    """`open` comes first."""

    _mirror: Mirror
    _studio: Studio

    def __init__(self, home: str, progress: Progress) -> None:
        self._home, self._progress, self._id = Path(home), progress, ""

    def open(self, project: str, title: str, stored: Iterable[tuple[str, bytes]]) -> str:
        """Or brings the open project up to date, keeping what can be undone. Gives the version."""
        if project == self._id:
            self._mirror.lay_out(stored)
            return self.look_again()
        if self._id:
            self._studio.close()
            shutil.rmtree(self._home, ignore_errors=True)
        self._id, self._mirror = "", Mirror(self._home / folder_name(title))
        self._mirror.lay_out(stored)
        self._id, self._studio = project, Studio(self._mirror.folder, in_a_browser=True)
        return self._studio.version

    def look_again(self) -> str:
        """Files have changed, or a download has arrived. Gives the version."""
        invalidate_caches()
        self._studio.notice(set())
        return self._studio.version

    def respond(self, method: str, address: str, body: str, stored: Iterable[list[Any]]) -> Reply:
        session = self._studio.session
        self._history = copy(session.history)
        projects = StoredProjects(session, self._id, [Stored(*one) for one in stored])
        try:
            request = Request.of(method, address, body.encode())._replace(progress=self._progress)
            handler = HANDLERS.get((method, request.path))
            answer = handler(projects, request) if handler else self._studio.respond(request)
        except DiagnosticError as error:
            answer = render_error(session, error)
        except Exception:  # a bug spoils one page, and the browser's console shows it
            traceback.print_exc()
            answer = Response(b"", status=500)
        if isinstance(answer, StorageCommand):
            return {"order": answer._asdict()}
        return self._reply(answer) | {"changes": self._mirror.changes() if method == "POST" else []}

    def take_back(self, reason: str) -> Reply:
        """The last reply could not be stored. `open` puts the files back."""
        self._studio.session.history = self._history
        hint = "Make room by deleting a project or a picture, or files on this device."
        message = f"The browser could not store this: {reason}."
        error = DiagnosticError("unwritable", message, hint=hint)
        return self._reply(render_error(self._studio.session, error))

    def _reply(self, response: Response) -> Reply:
        body, content_type, status, headers = response.saying(version=self._studio.version)
        headers = {**headers, "Content-Type": content_type}
        title = self._studio.session.title
        return {"body": body, "status": status, "headers": headers, "title": title}
