import ast
import os
import re
import subprocess
import sys
import zipfile
from graphlib import TopologicalSorter

import pytest

import gkdsl
from gkdsl import games
from gkdsl.games import GAMES
from gkdsl.schema import shapes

from support import ROOT

PACKAGE = ROOT / "gkdsl"
# Each may import only those after it.
ORDER = "__main__ cli __init__ api studio lsp pipeline ide reports calibration importing emit"
ORDER = [
    *ORDER.split(),
    "typeset",
    "editing",
    "workspace",
    "games",
    "resolve",
    "rules",
    "schema",
    "syntax",
    "model",
]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}
# The exports name a unit's cost `tv`, and every game has these fields and this kind.
SHARED_WORDS = {"nation", "source", "origin", "notes", "tv", "erratum"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def our_imports(module):
    """Those inside functions count too."""
    ours = (name for name in imports(MODULES[module]) if name.startswith("gkdsl"))
    return {name if name in MODULES else name.rpartition(".")[0] for name in ours} - {module}


def folder(module):
    return [*module.split("."), "__init__"][1]


def test_every_folder_and_loose_module_has_its_place():
    assert set(map(folder, MODULES)) == set(ORDER)


@pytest.mark.parametrize("name", ORDER)
def test_imports_point_down(name):
    used = {folder(other) for m in MODULES if folder(m) == name for other in our_imports(m)}
    assert used <= set(ORDER[ORDER.index(name) :])


def test_no_modules_import_each_other_in_a_ring():
    assert len([*TopologicalSorter({m: our_imports(m) for m in MODULES}).static_order()]) > 100


@pytest.mark.parametrize("name", sorted(set(ORDER) - {"games", "cli"}))
def test_only_the_games_name_a_game(name):
    for path in (PACKAGE / name).rglob("*.*"):
        if path.suffix != ".pyc" and "starter" not in path.parts:  # that is a sample project
            assert not re.search(r"(?i)krieg|blood.{1,2}sweat", path.read_text("utf-8")), path


@pytest.mark.parametrize(
    "name", ["lsp", "ide", "editing", "importing", "workspace", "resolve", "schema"]
)
def test_only_the_games_name_their_kinds_and_fields(name):
    kinds = [shapes.kind(game, kind) for game in GAMES for kind in games.load(game).kinds]
    words = {word for kind in kinds for word in (kind.name, *kind.fields)} - SHARED_WORDS
    # These are also words of the compiler's own.
    words -= {
        "cards",
        "assumed",
        "takes",
        "range",
        "section",
        "modifier",
        "mass",
        "size",
        "printed",
    }
    for module in (path for module, path in MODULES.items() if folder(module) == name):
        nodes = ast.walk(ast.parse(module.read_bytes()))
        assert not words & {n.value for n in nodes if isinstance(n, ast.Constant)}, module


def test_only_the_shapes_read_our_keywords():
    reading = {module for module, path in MODULES.items() if '"x-' in path.read_text("utf-8")}
    assert reading == {"gkdsl.schema.shapes", "gkdsl.schema.bundle"}


def test_the_tests_mirror_the_package():
    folders = {p.parent.relative_to(ROOT / "tests") for p in (ROOT / "tests").rglob("test_*.py")}
    assert {str(path) for path in folders if not (PACKAGE / path).is_dir()} == {"compatibility"}


@pytest.mark.parametrize("game", GAMES)
def test_no_game_imports_another(game):
    used = {name for path in (PACKAGE / "games" / game).rglob("*.py") for name in imports(path)}
    assert {name.split(".")[2] for name in used if name.startswith("gkdsl.games.")} & {*GAMES} == {
        game
    }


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
    heavy = [
        "typst",
        "jinja2",
        "PIL",
        "icepool",
        "rich",
        "chardet",
        "markdown_it",
        "gkdsl.model.manuscript",
        "gkdsl.emit",
        "gkdsl.games.krieg_ist_mist",
    ]
    assert "gkdsl.games.gear_krieg.vehicles.vehicle" in loaded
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
