"""Importing spreadsheets, with the result shown before it is saved."""

from itertools import count
from pathlib import Path, PureWindowsPath

from gkdsl.editing import creation
from gkdsl.editing.history import StaleFileError
from gkdsl.importing.importer import ImportPreview, preview_import, unused_source_path
from gkdsl.importing.new_source.reimport import IMPORT_HEADING
from gkdsl.importing.sheet_reader import ImportOptions, origin_of
from gkdsl.importing.update.merge import PreferredSide
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.wording import counted, listed
from gkdsl.pipeline import open_workspace
from gkdsl.resolve.ids import id_from
from gkdsl.studio.http import ActionResult, Request, Response, Upload, address
from gkdsl.studio.pages import problems
from gkdsl.studio.render import render
from gkdsl.studio.session import Session, etag_of
from gkdsl.syntax.decoding import encode_like
from gkdsl.workspace import files
from gkdsl.workspace.sources import digest

_ENCODINGS = {
    "": "Detect it",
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
_SIDES: dict[PreferredSide, str] = {
    "sheet": "Take the spreadsheet's",
    "source": "Keep the project's",
}
_MAP_PREFIX = "map:"  # of the name of the menu for a header
_UPLOADS_KEPT = 4
_MAX_LISTED = 500


def upload(session: Session, request: Request) -> ActionResult:
    """Adds files to those waiting to be imported. Each replaces any that has its name."""
    sheets = {one.name: one for one in session.uploads.get(request.get("sheets"), ())}
    if not request.files.get("sheet"):
        raise DiagnosticError("bad-sheet", "There is no file to read.")
    for name, content in request.files["sheet"]:
        name = PureWindowsPath(name.encode(errors="replace").decode()).name or "sheet"
        sheets[name] = Upload(name, files.within_limit(Path(name), content, limits.FILE_BYTES))
    etag = etag_of([(name, digest(content)) for name, content in sheets.values()])
    earlier = [pair for pair in session.uploads.items() if pair[0] != etag][1 - _UPLOADS_KEPT :]
    session.uploads = {**dict(earlier), etag: list(sheets.values())}
    # The options that were chosen for the earlier files stay.
    query = Request.parse("GET", request.here).fields if request.get("sheets") else {}
    origins = [origin_of(Path(name), content) for name, content in sheets.values()]
    if any(origin.is_an_export for origin in origins):
        query = {**query, "updates": ["yes"]}
    if game := origins[0].game:
        query = {**query, "game": [game]}
    return ActionResult("", address("/import", **{**query, "sheets": etag}))


def _options(session: Session, request: Request) -> ImportOptions:
    if not session.has_project:
        message = "There is no project to import into."
        raise DiagnosticError("no-sources", message, hint="Start one.")
    if not (uploads := session.uploads.get(request.get("sheets"))):
        message = "The studio no longer has that spreadsheet."
        raise DiagnosticError("no-such-file", message, hint="Choose it again.")
    if files.is_file(folder := creation.sources_folder(session.workspace)):
        message = "Only one file is open, and an import makes another."
        raise DiagnosticError("unwritable", message, hint="Open its whole folder.")
    first = Path(uploads[0].name)
    game = session.catalog(request, session.default_game).game
    name = request.get("name").strip().removesuffix(".gk")
    out = _named_file(session, folder, name) if name else _default_file(folder, first.stem)
    joins = out if request.get("updates") and files.read_if_present(out) is not None else None
    menus = [key for key in request.fields if key.startswith(_MAP_PREFIX)]
    return ImportOptions(
        [(Path(one.name), one.content) for one in uploads],
        unused_source_path(joins.parent) if joins else out,
        game.id,
        request.get("kind") if request.get("kind") in game.kinds else None,
        request.one_of("encoding", list(_ENCODINGS)) or None,
        {key.removeprefix(_MAP_PREFIX): request.get(key) for key in menus if request.get(key)},
        bool(request.get("keeps-going")),
        bool(request.get("updates")),
        joins,
        next((side for side in _SIDES if side == request.get("prefers")), None),
    )


def _named_file(session: Session, folder: Path, name: str) -> Path:
    """The project's file of that name, or else a new one whose name is safe on any system."""
    own = {file.path for file in session.workspace.own_sources}
    typed = folder / f"{name}.gk"
    return typed if typed in own else folder / f"{id_from(name, 'imported')}.gk"


def _default_file(folder: Path, name: str) -> Path:
    """A new file, or an earlier import's, but never one that was written by hand."""
    stem = id_from(name, "imported")
    paths = (folder / (f"{stem}_{n}.gk" if n > 1 else f"{stem}.gk") for n in count(1))
    heading = IMPORT_HEADING.strip().encode()
    usable = (p for p in paths if (files.read_if_present(p) or heading).startswith(heading))
    return next(usable)


def _preview(session: Session, options: ImportOptions) -> tuple[ImportPreview, str]:
    """What the import would do, with an etag of what it writes and of what that replaces."""
    preview = preview_import(session.workspace, open_workspace([session.path]), options)
    texts = preview.result.texts.items()
    writes = [(str(path), text, files.read_if_present(path)) for path, text in texts]
    return preview, etag_of(writes)


def show(session: Session, request: Request) -> Response:
    has_sheets = session.has_project and request.get("sheets") in session.uploads
    options = _options(session, request) if has_sheets else None
    catalog = session.catalog(request, session.default_game)
    return render(
        "import",
        session,
        options=options,
        request=request,
        catalog=catalog,
        kinds=[catalog.kind(kind) for kind in catalog.game.kinds],
        encodings=_ENCODINGS,
        sides=[("", "Stop and show me"), *_SIDES.items()],
        result=address("/import/result", **request.fields),
    )


def show_result(session: Session, request: Request) -> Response:
    preview, etag = _preview(session, options := _options(session, request))
    catalog = session.workspace.catalog(options.game)
    rows = [(unit, catalog.names.find(unit.record.key)) for unit in preview.units[:_MAX_LISTED]]
    return render(
        "import_result",
        session,
        preview=preview,
        options=options,
        etag=etag,
        rows=rows,
        changes=preview.result.changes[:_MAX_LISTED],
        columns=_unmapped_columns(preview, options),
        map_prefix=_MAP_PREFIX,
        file_exists=session.workspace.source(options.out) is not None,
        deleted=[catalog.record(key).name for key in preview.result.removed],
    )


def _unmapped_columns(preview: ImportPreview, options: ImportOptions) -> dict[str, list[str]]:
    """The headers that were not known, each with the fields that it could be."""
    return {
        column.header: ["name", *table.fields]
        for table in preview.result.tables
        for column in table.columns[:_MAX_LISTED]
        if column.header and (not column.meaning or column.header in options.column_map)
    }


def save(session: Session, request: Request) -> ActionResult | Response:
    preview, etag = _preview(session, options := _options(session, request))
    if preview.problems.failed:
        return problems.render_blocking_errors(session, preview.problems)
    if request.get("etag") != etag:
        message = "The result has changed since it was shown, so nothing is saved."
        raise StaleFileError(message, "Check it, and import it again.")
    # Bytes, since the logs have followed already. The file that it replaces may have had an
    # encoding that lacks these letters.
    result, contents = preview.result, dict(preview.result.backups)
    for path, text in result.texts.items():
        old = b"" if path == options.out else files.read_if_present(path) or b""
        contents[path] = encode_like(old, text)
    changed = {change.key for change in result.changes}
    first = session.uploads[request.get("sheets")][0]
    session.save(f"importing {first.name}", {**contents, **result.journal}, "/units")
    message = f"Imported {counted(len(preview.units) + len(changed), 'record')}. You can undo this."
    if backups := [session.name_of(path) for path in result.backups]:
        message += f" What was there before is also in {listed(backups)}."
    return ActionResult(message, "/units")
