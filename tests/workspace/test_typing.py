"""A file that is typed in keeps its unchanged records, and gives what a fresh reading would."""

import gc
import os
import re
from pathlib import Path
from random import Random

import pytest
from fuzzing import SCRAPS, SIGNS, damaged, sample

from gkdsl.emit.data.json_data import unit_data
from gkdsl.ide import references, structure
from gkdsl.ide.completion import suggestions
from gkdsl.ide.document import Cursor, Document
from gkdsl.ide.hover import hover
from gkdsl.ide.inlay_hints import inlay_hints
from gkdsl.ide.quick_fixes import code_actions
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.model.span import Source, Span
from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace
from gkdsl.reports.diagnostics import hint_text
from gkdsl.syntax.parser import parse

from support import tank

A, B = Path("cards/a.gk"), Path("cards/b.gk")
SEEDS = int(os.environ.get("GKDSL_SEEDS", "8"))
# Their messages depend on the order of the records, or on the text around them.
AWKWARD = """
vehicle hen extends egg

vehicle egg extends hen { crew: 2 }

weapon twin { range: 1
  damage: x2 }

weapon twin { range: 2
  damage: x3 }

vehicle bare { crew: 1
  crew: 2  # again
}

vehicle panzer_3j { image: "lost.png" }

vehicle gunner extends panzer_3f { add weapons: twin, twinn }

vehicel typo

vehicle none extends gunner
"""


def edited(text, sound, dice):
    """The text after a key, or after something that is done to whole lines or records."""
    at, records = dice.randrange(len(text) + 1), re.split(r"(?<=\n)(?=[a-z])", text)
    line = text.rfind("\n", 0, at) + 1
    one, other = (dice.randrange(len(records)) for _ in range(2))
    match dice.randrange(12):
        case 0:
            return text[:at] + dice.choice([*SIGNS.replace("\0", ""), "😀"]) + text[at:]
        case 1:
            return text[:at] + text[at + dice.choice([1, 1, 40]) :]
        case 2:
            return dice.choice(["\n", "# note\n", "vehicle new {\n", '"', *SCRAPS[-9:]]) + text
        case 3:
            return text.partition("\n")[2]
        case 4:
            return text[:line] + dice.choice(["}\n", "{\n", "crew: 2\n", "\n"]) + text[line:]
        case 5:
            records.insert(one, records[other])
        case 6:
            records.insert(one, records.pop(other))
        case 7:
            dice.shuffle(records)
        case 8:
            return re.sub(r"\r?\n", dice.choice(["\n", "\r\n"]), text)
        case 9:
            return sound
        case _:
            records[one] = damaged(records[one], dice).replace("\0", "")
    return "".join(records)


def plain(found):
    """Nested results as lists, with each span as its place and the text that it is a part of."""
    if isinstance(found, Span):
        return found.place, found.end, hash(found.source.saved)
    return list(map(plain, found)) if isinstance(found, (list, tuple)) else found


def answers_at(document, offset):
    yield hover(document, offset)
    yield suggestions(Cursor.at(document, offset))
    if reference := references.reference_at(document, offset):
        yield references.uses(document, reference, include_declaration=True)
        try:
            yield references.rename_record(document, reference, "renamed")
        except DiagnosticError as error:
            yield error.diagnostic[:3]


def everything(workspace, seed):
    workspace.check(found := DiagnosticList())
    answers = [
        (*one[:3], one.also, hint_text(one.hint), [*code_actions(one, workspace)])
        for one in found.all
    ]
    answers += (unit_data(unit) for catalog in workspace.catalogs for unit in catalog.own_units)
    dice, file = Random(seed), workspace.source(A)
    document = Document(workspace, file, file.tree)
    whole = Span(document.source, 0, len(document.source.text))
    answers += inlay_hints(document, whole)
    answers += (*structure.outline(document), *structure.folds(document))
    answers += (*structure.pieces(document), structure.formatting_edits(document))
    offsets = [dice.randrange(whole.end + 1), *(d.id.span.end for d in file.tree.declarations)]
    for offset in (offsets[0], dice.choice(offsets)):
        answers += answers_at(document, offset)
    return plain(answers)


def texts_in_memory(path):
    parse(Source("", "a b { c: = }\nd e"))  # each parser holds the last text that it read
    gc.collect()
    return sum(type(one) is Source and one.name == str(path) for one in gc.get_objects())


@pytest.mark.parametrize(
    ("seed", "count"),
    [(0, 4), *(pytest.param(seed, 30, marks=pytest.mark.slow) for seed in range(1, SEEDS))],
)
def test_after_any_typing_it_agrees_with_a_fresh_workspace(desk, seed, count):
    dice = Random(seed)
    sound = text = [
        sample("project/units.gk") + AWKWARD,
        sample("../format_1_1720462/project/cards/war.gk"),
        sample("project/mist.gk"),
        sample("project/tears.gk"),
    ][seed % 4 if seed % 3 else 0]
    desk.write(A, text)
    desk.write(B, "vehicle elsewhere extends gunner\nforce other { units: stilt, elsewhere }")
    workspace = open_workspace([A.parent])
    everything(workspace, seed)
    for step in range(count):
        text = edited(text, sound, dice)
        A.write_bytes(text.encode())
        if seed % 2:
            workspace.reload()
        else:
            workspace.edit(A, text)
        assert everything(workspace, step) == everything(open_workspace([A.parent]), step)


def test_records_that_only_move_are_not_worked_out_again(desk):
    desk.write(A, text := tank("a") + tank("b", ground="7/4") + "force f { units: a, b }\n")
    workspace = open_workspace([A])

    def force_and_line():
        workspace.check(found := DiagnosticList())
        [place] = (one.at.place for one in found.all if one.code == "combat-above-top")
        force = workspace.catalog("gear_krieg").unit(("force", "f"), Unit)
        return force, int(place.split(":")[-2])

    force, line = force_and_line()
    for above in ("\n", "vehicle new {\n\n", 'perk new { notes: "open\n}\n', "perk p { tv: = }\n"):
        workspace.edit(A, above + text)
        assert force_and_line() == (force, line + above.count("\n"))
        assert force_and_line()[0] is force


def test_a_suggestion_follows_the_ids(desk):
    desk.write(A, "")
    workspace, dice = open_workspace([A]), Random(0)
    ids = ["".join(dice.sample("abcdefg", 4)) for _ in range(40)]

    def hints(workspace):
        workspace.check(found := DiagnosticList())
        return [hint_text(one.hint) for one in found.all if one.code == "unknown-id"]

    seen = set()
    for _ in range(8):
        text = "".join(f"perk perk_{id_}\n" for id_ in {*dice.sample(ids, 30)})
        desk.write(A, text := f"{text}perk x extends perk_abc\nperk y extends perk_gfedc")
        workspace.edit(A, text)
        assert hints(workspace) == hints(open_workspace([A]))
        seen.update(hints(workspace))
    assert len(seen) > 2


def test_trying_edits_leaves_every_place_as_it_was(desk):
    desk.write(A, text := tank(ground="7/4"))
    workspace = open_workspace([A])
    workspace.check(found := DiagnosticList())
    before = plain(found.all[0].at)
    with workspace.temporary_edits():
        workspace.edit(A, "\n" + text)
        workspace.edit(A, "")
    assert plain(found.all[0].at) == before


@pytest.mark.slow
def test_no_earlier_text_is_kept(desk):
    path, dice = Path("cards/typed.gk"), Random(0)
    desk.write(path, sound := sample("project/units.gk") + AWKWARD)
    workspace, text = open_workspace([path]), sound
    for step in range(200):
        workspace.edit(path, text := edited(text, sound, dice))
        workspace.check(DiagnosticList())
        assert step % 20 or texts_in_memory(path) == 1
