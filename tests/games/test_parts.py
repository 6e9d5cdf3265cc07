"""A game's optional parts are imported only when they are needed."""

import subprocess
import sys

from support import tank

SCRIPT = """
import sys
from pathlib import Path
from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace

[catalog] = open_workspace([Path("a.gk")]).catalogs
game, unit = catalog.game, catalog.unit(("vehicle", "tank"), Unit)
assert not game.logs(catalog)
print(*sys.modules)
assert not game.armies.allowances(unit, catalog)
assert game.design.changes(unit, catalog)
print(*sys.modules)
"""


def test_a_project_with_no_events_never_loads_them(desk):
    desk.write("a.gk", tank())
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True)
    before, after = (
        {name.removeprefix("gkdsl.games.gear_krieg.") for name in line.split()}
        for line in output.splitlines()
    )
    assert not before & {"armies", "design_help", "cards", "forces"}
    assert {"armies", "design_help"} <= after
    assert not after & {"events", "campaigns", "scenarios"}
