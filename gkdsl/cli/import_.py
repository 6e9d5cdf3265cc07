"""`gkdsl import`"""

import argparse
import codecs
import os
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from gkdsl import games
from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, argument_type
from gkdsl.importing.importer import ImportResult, run_import, unused_source_path
from gkdsl.importing.sheet_reader import ImportOptions, origin_of
from gkdsl.importing.tables.finder import kind_named
from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.model.wording import choices, counted, listed
from gkdsl.pipeline import workspace_for_new_file
from gkdsl.workspace import files, project, safe_writes
from gkdsl.workspace.workspace import Workspace


def _encoding(name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except LookupError:
        raise ValueError(f"there is no encoding `{name}`. Try utf-8, cp1250 or cp1251") from None
    return codecs.lookup(name).name


def _column_mapping(text: str) -> tuple[str, str]:
    header, equals, field = text.rpartition("=")
    if not (equals and header.strip()):
        raise ValueError('write it as "Header=field", such as "Gewicht=mass"')
    return header.strip(), field.strip()


def configure(parser: CommandParser) -> None:
    help_text = "CSV, TSV, XLSX or ODS. Several are read as the sheets of one workbook"
    parser.add_argument("sheets", nargs="+", type=Path, metavar="SHEET", help=help_text)
    help_text = "what to write. With --update it is where new records go, and can be left out"
    parser.add_argument("--out", type=Path, metavar="FILE.gk", help=help_text)
    help_text = "put the changed cells into the project's own sources, and show what changed"
    parser.add_switch("--update", help_text)
    help_text = "write the good rows, with `?` and a comment for a cell that cannot be read"
    parser.add_switch("--keep-going", help_text)
    help_text = "read a column as a field, or with no field keep it as comments. It can be repeated"
    pair = argument_type(_column_mapping)
    parser.add_argument("--map", type=pair, action="append", metavar="HEADER=FIELD", help=help_text)
    help_text = "what the rows are, such as weapons (default: the sheet's name, or else vehicles)"
    parser.add_argument("--kind", help=help_text)
    parser.add_argument("--game", choices=games.GAMES, help=f"(default: {games.GAMES[0]})")
    help_text = "the encoding of a CSV that is not UTF-8, UTF-16 or Windows-1252"
    parser.add_argument("--encoding", type=argument_type(_encoding), help=help_text)
    help_text = "write FILE.gk again. What you have added to it or edited in it is kept"
    parser.add_switch("--force", help_text)
    help_text = "which side wins where the sheet and the source have both changed"
    parser.add_argument("--prefer", choices=("sheet", "source"), help=help_text)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    out, existing = _output_files(arguments)
    workspace = workspace_for_new_file(out, with_its_folder=arguments.update)
    with safe_writes.project_lock(workspace.project.settings.folder):
        # A studio may have saved since.
        if workspace.files.have_changed():
            out, existing = _output_files(arguments)
            workspace = workspace_for_new_file(out, with_its_folder=arguments.update)
        result = run_import(workspace, _options(workspace, arguments, out, existing), problems)
        if not problems.failed:
            _save(result, arguments)
            console.print_lines(*_summary(result, arguments.update))


def _options(
    workspace: Workspace, arguments: argparse.Namespace, out: Path, existing: Path | None
) -> ImportOptions:
    sheets = [(path, files.read(path)) for path in arguments.sheets]
    game = arguments.game or origin_of(*sheets[0]).game or games.GAMES[0]
    catalog = workspace.catalog(game)
    kind = kind_named(arguments.kind or "", catalog)
    if arguments.kind and not kind:
        known = choices(catalog.game.kinds)
        raise console.UsageError(f"there is no kind `{arguments.kind}`: use {known}")
    options = dict(arguments.map or ()), arguments.keep_going, arguments.update, existing
    return ImportOptions(sheets, out, game, kind, arguments.encoding, *options, arguments.prefer)


def _save(result: ImportResult, arguments: argparse.Namespace) -> None:
    """Writes the backups first and the journal last, so that a failure between loses nothing."""
    for path, content in result.backups.items():
        safe_writes.write({path.name: content}, path.parent)
    if arguments.update:
        safe_writes.rewrite_all(result.texts)
    else:
        out = result.new_source_path
        safe_writes.write({out.name: result.texts[out].encode()}, out.parent, keep=arguments.sheets)
        safe_writes.rewrite_all({path: text for path, text in result.texts.items() if path != out})
    for path, content in result.journal.items():
        safe_writes.write({path.name: content}, path.parent)


def _output_files(arguments: argparse.Namespace) -> tuple[Path, Path | None]:
    """The new source, and any old one that its records are to join."""
    out: Path | None = arguments.out
    if out is None and not arguments.update:
        raise console.UsageError("give `--out FILE.gk`, or `--update` to change your own sources")
    if out is None:
        return unused_source_path(project.folder_for_new_sources()), None
    if os.path.lexists(out) and arguments.update:
        return unused_source_path(out.parent), out
    if os.path.lexists(out) and not arguments.force:
        flags = "`--force` to import into it, or `--update` to edit it"
        hint = f"Choose another `--out`, or add {flags}."
        raise DiagnosticError("file-exists", "This file already exists.", str(out), hint)
    return out, None


def _summary(result: ImportResult, is_update: bool) -> Iterator[str]:
    for (file, (kind, id_)), changes in groupby(result.changes, lambda change: change[:2]):
        yield f"Changed {kind} {id_} in {file}:"
        yield from (f"  {change.what}: {change.old} → {change.new}" for change in changes)
    counts = Counter(kind for kind, _ in result.added)
    added = listed(f"{number} × {kind}" for kind, number in counts.items())
    if not is_update:
        yield f"Wrote {result.new_source_path}: {added or 'nothing new'}."
    elif added:
        yield f"Added to {result.new_source_path}: {added}."
    elif not result.changes:
        yield "Nothing has changed."
    if result.logs:
        yield f"Brought the campaigns' records up to date in {listed(map(str, result.logs))}."
    if result.kept:
        yield f"Kept {counted(len(result.kept), 'record')} that the file already had."
    if ids := listed(id_ for _, id_ in result.removed):
        yield f"Removed {ids}, which an earlier import made and the sheet no longer has."
    if result.unchanged_rows:
        known = "that the project, a pack or the library already has"
        which = "with no change" if is_update else known
        yield f"Left out {counted(result.unchanged_rows, 'row')} {which}."
    for path in result.backups:
        yield f"A backup of the old file is in {path}."
