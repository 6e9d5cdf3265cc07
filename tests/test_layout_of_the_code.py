import ast
import os
import re
import subprocess
import sys
import zipfile

import pytest

import gkdsl
from gkdsl.games import GAMES

from support import ROOT

PACKAGE = ROOT / "gkdsl"
MAY_IMPORT = {
    "model": set(),
    "syntax": {"model"},
    "analysis": {"model", "syntax", "bundle"},
    "emit": {"model", "analysis"},
    "games": {"model"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_toward_the_model(layer):
    used = {name for path in (PACKAGE / layer).rglob("*.py") for name in imports(path)}
    layers = {name.split(".")[1] for name in used if name.startswith("gkdsl.")}
    assert layers <= MAY_IMPORT[layer] | {layer}


@pytest.mark.parametrize("layer", ["model", "syntax", "analysis", "emit"])
def test_the_compiler_names_no_game(layer):
    for path in (PACKAGE / layer).rglob("*.*"):
        if path.suffix != ".pyc":
            assert not re.search(r"(?i)krieg|blood.{1,2}sweat", path.read_text("utf-8")), path


@pytest.mark.parametrize("game", GAMES)
def test_no_game_imports_another(game):
    used = {name for path in (PACKAGE / "games" / game).rglob("*.py") for name in imports(path)}
    assert {name.split(".")[2] for name in used if name.startswith("gkdsl.games.")} == {game}


def test_lark_and_yaml_stay_in_syntax():
    for path in PACKAGE.rglob("*.py"):
        if {"lark", "yaml"} & {name.split(".")[0] for name in imports(path)}:
            assert path.parent.name == "syntax"


def test_the_public_names_are_those_in_the_manual():
    rows = re.findall(r"(?m)^\| `(\w+)", (ROOT / "docs/python.md").read_text("utf-8"))
    assert sorted(gkdsl.__all__) == sorted(rows)


def test_a_check_loads_only_what_it_needs(desk):
    desk.write("a.gk", "vehicle mine extends panzer_3f")
    script = "import sys, gkdsl; gkdsl.check('a.gk'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = ["typst", "jinja2", "PIL", "icepool", "gkdsl.emit", "gkdsl.games.krieg_ist_mist"]
    assert "gkdsl.games.gear_krieg.vehicles" in loaded
    assert not {*heavy, "gkdsl.games.gear_krieg.forces"} & set(loaded)


def test_the_wheel_works_away_from_the_checkout(desk, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall("site")
    script = (
        "from gkdsl.schema import bundle; from gkdsl.cli.main import main; print(bundle.CARDS);"
        "main(['init', 'demo']); main(['build', 'demo', '--format', 'json,python,pdf,html'])"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    said = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert said.startswith(str(tmp_path / "site"))
    assert {path.suffix for path in tmp_path.glob("build/*")} == {".json", ".py", ".pdf", ".html"}
