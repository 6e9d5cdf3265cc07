"""Finds the phrases that gkdsl marks for translation, and those that its library prints."""

import ast
from dataclasses import replace

from gkdsl.emit import requests
from gkdsl.model.card import Card, Piece, texts
from gkdsl.model.language import _, speaking
from gkdsl.model.wording import titled
from gkdsl.pipeline import open_workspace
from gkdsl.schema.bundle import CARDS

from support import ROOT


def marked():
    """Each phrase in the source, with its plural if it has one."""
    found = {}
    for path in sorted((ROOT / "gkdsl").rglob("*.py")):
        if "gettext(" not in (text := path.read_text("utf-8")) and "_(" not in text:
            continue
        if "model.language" not in text and path.name != "language.py":
            continue
        for call in (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)):
            words = [getattr(one, "value", None) for one in call.args]
            match getattr(call.func, "id", ""), words:
                case "_" | "N_", [str(one)]:
                    found.setdefault(("", one), "")
                case "pgettext", [str(context), str(one)]:
                    found[context, one] = ""
                case "ngettext", [str(one), str(many), _n]:
                    found["", one] = many
    return {phrase: many for phrase, many in found.items() if any(map(str.isalpha, phrase[1]))}


def printed(language, **printing):
    """The library's cards, rosters, counters, blank cards and tables of parts, in a language."""
    workspace, found = open_workspace([CARDS]), []
    for job in requests.make_jobs(workspace, requests.BuildRequest(printing=printing)):
        job = replace(job, layout=job.layout._replace(words=language))
        game, scope, scale = job.game, job.catalog, job.layout.distances
        with speaking(language):
            found += [*game.blank_cards(scope, scale), *game.events.blank_sheets()]
            found += [_(game.credit), _(game.points or "")]
            found += [_(titled(kind.plural)) for kind in job.kinds.values()]
            for unit in job.units:
                found += [_(unit.lore or ""), _(unit.notes or "")]
                cards = job.cards_of(unit)
                found += cards or [game.parts_table([unit], scope, scale)]
                for handout in job.handouts(unit) if unit.kind in game.army_kinds else ():
                    found += [*handout.sheets, *(card for _unit, card in handout.cards)]
                    found += handout.pieces
    return found


def shown(parts):
    """Their text, without the ids and codes that are not printed."""
    for part in parts:
        if isinstance(part, (Card, Piece)):
            part = part._replace(id="", emblem="")
        if isinstance(part, Card):
            part = part._replace(image_place="")
        yield from texts(part._replace(color="") if hasattr(part, "color") else part)
