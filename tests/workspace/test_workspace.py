"""An open workspace gives what a fresh one would, and redoes only what an edit reaches."""

import gc
import random
import sys
from pathlib import Path

import pytest
from fuzzing import damaged, sample

from gkdsl.emit.data.json_data import unit_data
from gkdsl.model.card import Scale
from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace
from gkdsl.reports.diagnostics import diagnostic_data
from gkdsl.rules.rulebook import Rulebook
from gkdsl.syntax import edits

from support import TANK_TV, record, tank

A, B = Path("cards/a.gk"), Path("cards/b.gk")


def opened():
    return open_workspace([Path("cards")])


def unit(workspace, kind, id_):
    return workspace.catalog("gear_krieg").unit((kind, id_), Unit)


def everything(workspace):
    workspace.check(problems := Problems())
    units = [unit_data(unit) for catalog in workspace.catalogs for unit in catalog.own_units]
    return sorted(map(str, map(diagnostic_data, problems.in_order()))), units


@pytest.mark.parametrize(
    ("seed", "count"), [(4, 6), *(pytest.param(n, 25, marks=pytest.mark.slow) for n in range(4))]
)
def test_after_any_edits_it_agrees_with_a_fresh_one(desk, seed, count):
    dice = random.Random(seed)
    records = sample("project/units.gk").split("\n\n")
    sound = {Path(f"cards/{n}.gk"): "\n\n".join(records[n::3]) for n in range(3)}
    sound |= {Path("cards", name): sample(f"project/{name}") for name in ("mist.gk", "tears.gk")}
    for path, text in sound.items():
        desk.write(path, text)
    workspace = opened()
    for _ in range(count):
        path = dice.choice(list(sound))
        text = dice.choice([sound[path], "", *(damaged(sound[path], dice) for _ in range(5))])
        desk.write(path, text)
        workspace.edit(path, text)
        assert everything(workspace) == everything(opened())


def test_an_edit_redoes_only_what_depends_on_it(desk):
    desk.write(A, record("weapon w", range=1, damage="x5"))
    desk.write(B, tank("armed", weapons="w") + tank("other") + "force f { units: armed }")
    workspace, catalog = (opening := opened()), opening.catalog("gear_krieg")
    keys = [("vehicle", "armed"), ("vehicle", "other"), ("force", "f")]
    before = [unit(workspace, *key) for key in keys]
    cards = catalog.cards(before[1], Scale())
    workspace.edit(A, record("weapon w", range=1, damage="x9"))
    workspace.reload()
    after = [unit(workspace, *key) for key in keys]
    assert [old is new for old, new in zip(before, after, strict=True)] == [False, True, False]
    assert catalog.cards(after[1], Scale()) is cards
    assert after[2].cost.value == after[0].cost.value > before[0].cost.value
    workspace.edit(A, None)
    assert unit(workspace, *keys[0]).cost.value == before[0].cost.value


def test_it_follows_the_disk(desk):
    desk.write(A, tank(weapons="w"))
    workspace = opened()
    for name, text in [
        (B, record("weapon w", range=1, damage="x5")),
        ("gkdsl.yaml", "gear_krieg:\n  vehicle_estimate: {divisor: 1}\n"),
        (
            "pack/a.gk",
            'nation germany extends germany { color: "#000000" }\nvehicle v extends nobody',
        ),
        ("gkdsl.yaml", "uses: [pack]"),
        (B, 'weapon w extends rifle\nvehicle nobody extends tank { image: "a.svg" }'),
        ("cards/a.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="5" height="5"/>'),
        ("gkdsl.yaml", "uses: [gone]"),
        ("gkdsl.yaml", ""),
    ]:
        before = everything(workspace)
        desk.write(name, text)
        workspace.reload()
        assert everything(workspace) == everything(opened())
        assert everything(workspace) != before or name == "pack/a.gk"


def test_each_answer_has_its_own_diagnostics_every_time_it_is_asked(desk):
    desk.write(A, tank("good") + tank("bad", ground="7/4") + "force f { units: bad }")
    workspace = opened()
    for key, codes in [(("force", "f"), 1), (("vehicle", "good"), 0), (("vehicle", "bad"), 1)] * 2:
        with workspace.collecting(found := Problems()):
            unit(workspace, *key)
        assert [problem.code for problem in found.in_order()] == ["combat-above-top"] * codes


def test_a_unit_under_other_rules(desk):
    desk.write(A, tank())
    catalog = opened().catalog("gear_krieg")
    other = catalog.with_rules(Rulebook("gear_krieg", {"vehicle_estimate": {"divisor": 1}}, {}))
    units = [c.unit(("vehicle", "tank"), Unit) for c in (other, catalog)]
    assert [found.cost.value for found in units] == [99, TANK_TV]
    assert units[0].record is units[1].record


def test_a_field_knows_which_ancestor_set_it(desk):
    desk.write(
        A, "vehicle a extends panzer_3j { crew: 2 }\nvehicle b extends a { add perks: amphibious }"
    )
    found = unit(opened(), "vehicle", "b").record
    setters = {
        name: found.set_by(name) for name in ("perks", "crew", "armor", "maneuver", "source")
    }
    assert [r and r.id for r in setters.values()] == ["b", "a", "panzer_3j", "panzer_3f", None]


@pytest.mark.slow
def test_memory_stops_growing(desk):
    desk.write(A, "force f { units: tank }")
    desk.write(B, tank())
    workspace = opened()

    def held_after(saves):
        for n in saves:
            # Long, since a cache of short texts would take thousands of edits to fill.
            notes = f'"{n:0200}"'
            workspace.edit(B, tank(notes=notes) + f"perk p{n} extends missing_{n % 3}")
            workspace.check(Problems())
        gc.collect()
        # Not bytes: Python's own tables are resized now and then.
        return sys.getallocatedblocks()

    settled = held_after(range(300))
    growth = held_after(range(300, 900)) - settled
    assert growth < 600


def test_an_edit_of_text_that_has_changed_since_is_refused(desk):
    desk.write(A, tank())
    workspace = opened()
    stale = edits.set_field(unit(workspace, "vehicle", "tank").record.declaration, "armor", ["15"])
    workspace.apply(stale)
    assert unit(workspace, "vehicle", "tank").cost.value > TANK_TV
    assert A.read_text() == tank()
    with pytest.raises(DiagnosticError, match="changed since"):
        workspace.apply(stale)


def with_typos(count):
    return "".join(
        tank(f"t{n}", weapons=f'gun_{n}, "gun {n}"', availability=f'"{n}"', nation=f"n{n}")
        for n in range(count)
    )


def test_every_error_is_counted_though_only_some_are_shown(desk):
    desk.write(A, with_typos(300))
    assert desk.run("check", "--json").json["errors"] == 1200
