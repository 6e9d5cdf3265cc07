"""Importing spreadsheets, with the result shown before it is saved."""

from itertools import count
from pathlib import Path, PureWindowsPath

from gkdsl.editing import creation
from gkdsl.editing.history import StaleFileError, on_disk
from gkdsl.importing.importer import ImportPreview, tried
from gkdsl.importing.journal import unused_source
from gkdsl.importing.merge import Side
from gkdsl.importing.previous_import import HEADING
from gkdsl.importing.sheet_reader import ImportOptions, origin_of
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.wording import counted, listed
from gkdsl.pipeline import open_workspace
from gkdsl.resolve.ids import id_from
from gkdsl.studio.http import Done, Request, Response, Upload, address
from gkdsl.studio.pages import problems
from gkdsl.studio.rendering import rendered
from gkdsl.studio.session import Session, mark_of
from gkdsl.syntax.decoding import encoded_like
from gkdsl.workspace import files
from gkdsl.workspace.sources import digest

_ALPHABETS = {
    "": "Work it out",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "mac-roman": "Western, from an old Mac",
    "cp850": "Western, from MS-DOS",
    "cp932": "Japanese",
    "gb18030": "Chinese",
}
_SIDES: dict[Side, str] = {"sheet": "Take the spreadsheet's", "source": "Keep the project's"}
_MAPS = "map:"  # and then a header
_UPLOADS_KEPT = 4
_MOST_LISTED = 500


def choose(session: Session, request: Request) -> Done:
    """A file joins those that are there, or takes the place of one with its name."""
    sheets = {one.name: one for one in session.uploads.get(request("sheets"), ())}
    if not request.files.get("sheet"):
        raise DiagnosticError("bad-sheet", "There is no file to read.")
    for name, content in request.files["sheet"]:
        name = PureWindowsPath(name.encode(errors="replace").decode()).name or "sheet"
        sheets[name] = Upload(name, files.within_limit(Path(name), content, limits.FILE_BYTES))
    mark = mark_of([(name, digest(content)) for name, content in sheets.values()])
    earlier = [pair for pair in session.uploads.items() if pair[0] != mark][1 - _UPLOADS_KEPT :]
    session.uploads = {**dict(earlier), mark: list(sheets.values())}
    # The options that were chosen for the earlier files stay.
    options = Request.of("GET", request.here).fields if request("sheets") else {}
    origins = [origin_of(Path(name), content) for name, content in sheets.values()]
    if any(origin.is_an_export for origin in origins):
        options = {**options, "updates": ["yes"]}
    if game := origins[0].game:
        options = {**options, "game": [game]}
    return Done("", address("/import", **{**options, "sheets": mark}))


def _asked(session: Session, request: Request) -> ImportOptions:
    if not session.has_project:
        raise DiagnosticError(
            "no-sources", "There is no project to import into.", hint="Start one."
        )
    if not (uploads := session.uploads.get(request("sheets"))):
        message = "The studio no longer has that spreadsheet."
        raise DiagnosticError("no-such-file", message, hint="Choose it again.")
    if files.is_file(folder := creation.home(session.workspace)):
        message = "Only one file is open, and an import makes another."
        raise DiagnosticError("unwritable", message, hint="Open its whole folder.")
    first = Path(uploads[0].name)
    game = session.catalog(request, session.usual_game).game
    name = request("name").strip().removesuffix(".gk")
    out = _named_file(session, folder, name) if name else _usual_file(folder, first.stem)
    joins = out if request("updates") and on_disk(out) is not None else None
    return ImportOptions(
        [(Path(one.name), one.content) for one in uploads],
        unused_source(joins.parent) if joins else out,
        game.id,
        request("kind") if request("kind") in game.kinds else None,
        request.one_of("encoding", list(_ALPHABETS)) or None,
        {
            key.removeprefix(_MAPS): request(key)
            for key in request.fields
            if key.startswith(_MAPS) and request(key)
        },
        bool(request("keeps-going")),
        bool(request("updates")),
        joins,
        next((side for side in _SIDES if side == request("prefers")), None),
    )


def _named_file(session: Session, folder: Path, name: str) -> Path:
    """One of the project's, or else a name that any system can hold."""
    own = {file.path for file in session.workspace.own_sources}
    typed = folder / f"{name}.gk"
    return typed if typed in own else folder / f"{id_from(name, 'imported')}.gk"


def _usual_file(folder: Path, name: str) -> Path:
    """It may be an earlier import's, but never one that was written by hand."""
    stem = id_from(name, "imported")
    paths = (folder / f"{stem}{f'_{n}' * (n > 1)}.gk" for n in count(1))
    heading = HEADING.strip().encode()
    return next(path for path in paths if (on_disk(path) or heading).startswith(heading))


def _trial(session: Session, asked: ImportOptions) -> tuple[ImportPreview, str]:
    """With the mark of what it writes, and of what that replaces."""
    trial = tried(session.workspace, open_workspace([session.path]), asked)
    texts = trial.result.texts.items()
    return trial, mark_of([(str(path), text, on_disk(path)) for path, text in texts])


def show(session: Session, request: Request) -> Response:
    has_sheets = session.has_project and request("sheets") in session.uploads
    asked = _asked(session, request) if has_sheets else None
    usual = asked.game if asked else session.usual_game
    catalog = session.catalog(request, usual)
    return rendered(
        "import",
        session,
        asked=asked,
        request=request,
        catalog=catalog,
        games=session.games,
        kinds=[catalog.kind(kind) for kind in catalog.game.kinds],
        alphabets=_ALPHABETS,
        sides=[("", "Stop and show me"), *_SIDES.items()],
        result=address("/import/result", **request.fields),
    )


def show_result(session: Session, request: Request) -> Response:
    trial, mark = _trial(session, asked := _asked(session, request))
    workspace = session.workspace
    names, old = workspace.catalog(asked.game).names, workspace.source(asked.out)
    rows = [(unit, names.find(unit.record.key)) for unit in trial.units[:_MOST_LISTED]]
    return rendered(
        "import_result",
        session,
        trial=trial,
        asked=asked,
        mark=mark,
        rows=rows,
        changes=trial.result.changes[:_MOST_LISTED],
        columns=_to_map(trial, asked),
        maps=_MAPS,
        is_there=old is not None,
        lost=[workspace.catalog(asked.game).record(key).name for key in trial.result.removed],
    )


def _to_map(trial: ImportPreview, asked: ImportOptions) -> dict[str, list[str]]:
    """The headers that were not known, each with the fields that it could be."""
    return {
        column.header: ["name", *table.fields]
        for table in trial.result.tables
        for column in table.columns[:_MOST_LISTED]
        if column.header and (not column.meaning or column.header in asked.mapped)
    }


def save(session: Session, request: Request) -> Done | Response:
    trial, mark = _trial(session, asked := _asked(session, request))
    if trial.problems.failed:
        return problems.stopped(session, trial.problems)
    if request("mark") != mark:
        message = "The result has changed since it was shown, so nothing is saved."
        raise StaleFileError(message, "Look it over, and import it again.")
    # Bytes, since the logs have followed already. The file that it replaces may have had an
    # encoding that lacks these letters.
    texts, changed = trial.result.texts, {change.key for change in trial.result.changes}
    contents = {
        path: text.encode() if path == asked.out else encoded_like(on_disk(path) or b"", text)
        for path, text in texts.items()
    }
    contents = {**trial.result.backups, **contents, **trial.result.journal}
    session.save(
        f"importing {session.uploads[request('sheets')][0].name}", contents, ("/units", "/units")
    )
    said = f"Imported {counted(len(trial.units) + len(changed), 'record')}."
    said += " Undo takes that back."
    if backups := [session.name_of(path) for path in trial.result.backups]:
        said += f" What was there before is also in {listed(backups)}."
    return Done(said, "/units")
