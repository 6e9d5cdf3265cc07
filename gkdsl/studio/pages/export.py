"""Printing, and downloads in every format."""

from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from gkdsl.emit import formats, requests
from gkdsl.emit.job import Job
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, DiagnosticList, Problems
from gkdsl.model.layout import CARD_SIZES, Layout
from gkdsl.model.unit import Unit
from gkdsl.resolve.ids import id_from
from gkdsl.studio.http import ActionResult, Request, Response, address
from gkdsl.studio.pages.problems import render_blocking_errors, render_problems, stop_on_errors
from gkdsl.studio.render import render
from gkdsl.studio.session import Session, full_id
from gkdsl.workspace import files, print_settings, project_zip, safe_writes
from gkdsl.workspace.catalog import Catalog

_LABELS = {
    "paper": "Paper",
    "card": "Card size",
    "theme": "Theme",
    "silhouettes": "A silhouette for each unit that has no picture",
    "language": "Language",
    "duplex": "Backs",
    "copies": "Copies",
    "scale": "Scale",
    "mu": "One MU on your table",
    "bleed": "Bleed",
    "gap": "Gap",
    "margin": "Margin",
    "offset": "Shift the backs",
    "crop_marks": "Crop marks",
    "ruler": "A ruler, to check the size",
    "tts_url": "Address of the sheets",
}
_OTHER_SIZE = "other"


def _selection(
    session: Session, request: Request, with_records: bool = True
) -> tuple[Catalog, str, list[Unit]]:
    """The game, which of its units are meant, and those units."""
    only = _ticks(request)
    game = only[0].partition(":")[0] if only else session.default_game
    catalog = session.catalog(request, game)
    which = request.one_of("which", ["ticked" if only else "own", "own", "ticked", "all"])
    if not with_records:
        return catalog, which, []
    if which != "ticked":
        return catalog, which, catalog.own_units if which == "own" else catalog.all_units()
    # What has been deleted since, or is another game's, is not printed.
    named = (one for id_ in only for one in catalog.names.named(id_.rpartition(":")[2]))
    known = {full_id(catalog, one.key): one.key for one in named if one.kind}
    return catalog, which, [catalog.unit(known[id_], Unit) for id_ in only if id_ in known]


def _ticks(request: Request) -> list[str]:
    return list(dict.fromkeys(request.fields.get("only", ())))


def _saved_settings(session: Session) -> dict[str, str]:
    texts = print_settings.as_text(session.workspace.project.settings.data.get("print", {}))
    return {name: texts[name] for name in _LABELS}


def _typed_settings(session: Session, request: Request) -> dict[str, str]:
    """The print settings as the page has them, over the saved ones."""
    defaults = print_settings.as_text({})
    texts = {
        name: request.get(name, old).strip() or defaults[name]
        for name, old in _saved_settings(session).items()
    }
    if texts["card"] == _OTHER_SIZE:
        texts["card"] = request.get("size").strip() or "120x80"
    return texts


def _parse_settings(texts: Mapping[str, str]) -> dict[str, Any]:
    values = {}
    for name, text in texts.items():
        try:
            values[name] = print_settings.parse_setting(name, text)
        except ValueError as error:
            message = f"This is not valid for “{_LABELS[name]}”: {error}."
            raise DiagnosticError("bad-value", message) from None
    return values


def _job(session: Session, request: Request, with_records: bool = True) -> Job:
    catalog, which, units = _selection(session, request, with_records)
    if which == "ticked" and with_records and not units:
        raise DiagnosticError("nothing-to-write", "Nothing is ticked yet.")
    only = [unit.id for unit in units if which == "ticked"]
    printing = _parse_settings(_typed_settings(session, request))
    build = requests.BuildRequest((), only, printing, request.progress)
    return requests.make_job(session.workspace, catalog, units, build)


def show(session: Session, request: Request) -> Response:
    catalog, which, units = _selection(session, request)
    texts = _typed_settings(session, request)
    candidates = catalog.all_units() if which == "ticked" else []
    listed = {full_id(catalog, unit.record.key) for unit in candidates}
    with_handouts = (*catalog.game.army_kinds, *catalog.game.event_kinds)
    return render(
        "export",
        session,
        catalog=catalog,
        which=which,
        units=units,
        candidates=sorted(candidates, key=lambda unit: not unit.record.layer.is_project),
        other_ticks=[id_ for id_ in _ticks(request) if id_ not in listed],
        with_handouts=[unit for unit in catalog.own_units if unit.kind in with_handouts],
        labels=_LABELS,
        texts=texts,
        is_saved=texts == _saved_settings(session),
        schemas=print_settings.setting_schemas(),
        languages=session.workspace.languages.available(),
        sizes=CARD_SIZES,
        other_size=_OTHER_SIZE,
        purposes=formats.FORMATS_BY_PURPOSE,
        problems=session.problems().in_order(),
        sample=address("/export/sample", **request.fields),
    )


def sample(session: Session, request: Request) -> Response:
    """The first card as it will print, and how many there are."""
    errors = DiagnosticList()
    with errors.catching():
        job = _job(session, request)
        layout, pictures, per_page = job.layout, [], 0
        if job.cards:
            per_page = _cards_per_page(layout)
            pictures = session.card_renderer.pictures([job.cards[0][1]], layout, back=False)[:1]
        return render("export_sample", session, job=job, pictures=pictures, per_page=per_page)
    return render_problems(session, errors.all, "")


def _cards_per_page(layout: Layout) -> int:
    """Raises if a card does not fit on the paper."""
    from gkdsl.typeset.imposition import grid_for

    return grid_for(layout.card, layout, layout.duplex == "fold").capacity


def download(session: Session, request: Request) -> Response:
    if one := request.get("handouts"):
        chosen = {"which": ["ticked"], "only": [one], "format": ["pdf"]}
        request = request._replace(fields={**request.fields, **chosen})
    name = request.one_of("format", formats.FORMATS)
    problems, outputs = Problems(), dict[str, bytes]()
    needs_all = _selection(session, request)[1] != "ticked" and formats.need_records([name])
    with problems.catching(), stop_on_errors(session, problems, whole_project=needs_all):
        job = _job(session, request, formats.need_records([name]))
        outputs = requests.emit_files([job], [name])
        safe_writes.warn_of_reserved_names(outputs, Path(), problems)
    # The page lists the project's problems already.
    known = {one[:3] for one in session.problems().in_order()}
    new = [one for one in problems.in_order() if one[:3] not in known]
    if problems.failed and all(one.severity != "error" for one in new):
        return render_blocking_errors(session, problems)
    if problems.failed or not outputs:
        return render_problems(session, new, "Nothing was downloaded.")._replace(status=422)
    stem = _file_stem(session, job, request.get("which") == "all") if job.units else job.game.id
    if len(outputs) > 1:
        return _download(session, f"{stem}-{name}.zip", files.zipped(outputs), new)
    [(path, content)] = outputs.items()
    file = PurePosixPath(path).name
    # A script imports the Python tables by the game's name.
    if file.startswith(job.game.id) and name != "python":
        file = stem + file.removeprefix(job.game.id)
    return _download(session, file, content, new)


def _file_stem(session: Session, job: Job, with_library: bool) -> str:
    """Says what a download holds, since a browser keeps them all in one folder."""
    if job.units_are_named:
        first, *others = job.units
        return f"{first.id}-and-{len(others)}-more" if others else first.id
    words = [id_from(session.title, "project")] if session.has_project else []
    if with_library or len(session.workspace.catalogs) > 1:
        words.append(job.game.id)
    return "-".join([*words, "library"] if with_library else words)


def download_project(session: Session, _request: Request) -> Response:
    if not session.has_project:
        hint = "Start one under “Units”."
        raise DiagnosticError("no-sources", "There is no project yet.", hint=hint)
    content = project_zip.zip_project(session.workspace, problems := DiagnosticList())
    return _download(session, f"{id_from(session.title, 'project')}.zip", content, problems.all)


def _download(
    session: Session, name: str, content: bytes, problems: Sequence[Diagnostic]
) -> Response:
    notes = render_problems(session, problems, f"Downloaded {name}.").body.decode()
    return Response(content, "application/octet-stream").with_metadata(download=name, notes=notes)


def save_settings(session: Session, request: Request) -> ActionResult:
    own, texts = session.workspace.project.settings, _typed_settings(session, request)
    _cards_per_page(requests.make_layout(session.workspace, _parse_settings(texts)))
    path = own.file_to_edit()
    place = address("/export", **{n: request.fields.get(n) for n in ("game", "which", "only")})
    session.save("the print settings", {path: print_settings.updated_yaml(own, texts)}, place)
    return ActionResult("These are now the project's print settings", place)
