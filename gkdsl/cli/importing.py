"""`gkdsl import`"""

import argparse
import codecs
import os
from pathlib import Path

from gkdsl import games
from gkdsl.cli import console
from gkdsl.cli.arguments import with_reason
from gkdsl.importing.importer import Importer, exported_from
from gkdsl.importing.sheet_kinds import kind_named
from gkdsl.model.diagnostic import Problems, Refusal
from gkdsl.model.wording import choices, listed
from gkdsl.pipeline import workspace_around
from gkdsl.workspace import files, output


def _encoding(name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except LookupError:
        raise ValueError(f"there is no encoding `{name}`. Try utf-8, cp1250 or cp1251") from None
    return codecs.lookup(name).name


def configure(parser: argparse.ArgumentParser) -> None:
    about = "CSV, TSV, XLSX or ODS. Several are read as the sheets of one workbook"
    parser.add_argument("sheets", nargs="+", type=Path, metavar="SHEET", help=about)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.gk", help="what to write")
    about = "what the rows are, such as weapons (default: the sheet's name, or else vehicles)"
    parser.add_argument("--kind", help=about)
    parser.add_argument("--game", choices=games.GAMES, help=f"(default: {games.GAMES[0]})")
    about = "of a CSV that is not UTF-8, UTF-16 or Windows-1252"
    parser.add_argument("--encoding", type=with_reason(_encoding), help=about)
    parser.add_argument("--force", action="store_true", help="overwrite FILE.gk if it exists")


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    out: Path = arguments.out
    game = arguments.game or exported_from(arguments.sheets[0]) or games.GAMES[0]
    workspace = workspace_around(out)
    catalog = workspace.catalog(game)
    kind = kind_named(arguments.kind or "", catalog)
    if arguments.kind and not kind:
        known = choices(catalog.game.kinds)
        raise console.WrongUsage(f"there is no kind `{arguments.kind}`: use {known}")
    if os.path.lexists(out) and not arguments.force:
        hint = "Choose another `--out`, or add `--force` to overwrite it."
        raise Refusal("file-exists", "This file exists already.", str(out), hint)
    importer = Importer(game, workspace, out, problems)
    sheets = ((path, files.read(path)) for path in arguments.sheets)
    text, counts = importer.source(sheets, arguments.encoding, kind)
    if problems.failed:
        return
    if not counts:
        raise Refusal("bad-sheet", "There are no rows to import.")
    output.write({out.name: text.encode()}, out.parent, keep=arguments.sheets)
    console.say(f"Wrote {out}: {listed(f'{n} × {kind}' for kind, n in counts.items())}.")
