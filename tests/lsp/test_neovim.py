import json
import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

from support import ROOT, TANK_TV, program, tank


@pytest.mark.slow
def test_neovim_with_the_manuals_lines(desk, tmp_path):
    manual = (ROOT / "docs/guides/editors.md").read_text("utf-8")
    desk.write("init.lua", re.search(r"(?s)```lua\n(.*?)```", manual)[1])
    desk.write("gkdsl.yaml", "")
    desk.write("b.gk", tank("kitten"))
    desk.write("a.gk", 'vehicle v "König 🐅" extends kiten\n')
    homes = {f"XDG_{name}_HOME": str(tmp_path / ".nvim") for name in ("STATE", "CACHE", "DATA")}
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        [program("nvim"), "--headless", "--clean", "-l", Path(__file__).with_name("neovim.lua")],
        env=os.environ | homes | {"PATH": path},
        capture_output=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "problem": ["unknown-id", "kiten"],
        "fixed": 'vehicle v "König 🐅" extends kitten',
        "inlay": f"TV ≈{TANK_TV}",
        "colour": "keyword",
        "suggested": "kitten",
        "defined": ["b.gk", "lion"],
    }
    assert Path("b.gk").read_text("utf-8") == tank("lion")
