import ast
import os
import re
import subprocess
import sys
import zipfile
from functools import cache
from graphlib import TopologicalSorter

import pytest

import gkdsl
from gkdsl import games
from gkdsl.games import GAMES
from gkdsl.schema import shapes

from support import ROOT

PACKAGE = ROOT / "gkdsl"
# Each may import only those after it.
ORDER = [
    *("__main__", "cli", "__init__", "api", "studio", "lsp", "pipeline", "ide", "reports"),
    *("calibration", "importing", "emit", "typeset", "editing", "workspace", "games", "resolve"),
    *("rules", "schema", "syntax", "model"),
]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}
# What every game has: the kind `nation` with its fields, the common fields, and a cost called `tv`.
SHARED_WORDS = {"nation", "alliance", "aliases", "color", "source", "origin", "notes", "lore"}
SHARED_WORDS |= {"image", "tv", "erratum", "insignia", "image_place"}
SHARED_WORDS |= {"crop_left", "crop_right", "crop_top", "crop_bottom"}
# Words of gkdsl's own that some game also happens to use.
OWN_WORDS = {"cards", "assumed", "takes", "section", "sections", "modifier", "per", "size", "code"}
OWN_WORDS |= {"cost", "points", "target", "units"}
OWN_WORDS_IN = {
    "cli": {"force", "year"},  # an argument of `referee`, and a column of `list`
    "reports": {"morale", "range"},  # a topic of the referee's, and a column of `compare`
    "emit": {"force", "formation", "quality"},  # columns of the sheet of army lists
    "workspace": {"base"},  # of a theme
    "model": {"mass", "armor", "maneuver", "caliber"},  # a quantity, and American spellings
}


@cache
def nodes(path):
    return list(ast.walk(ast.parse(path.read_bytes())))


def imports(path):
    for node in nodes(path):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def our_imports(module):
    """The modules of ours that a module imports, even inside a function."""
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


def shared_files(name):
    """The files of a folder, or a loose module, that must work for any game."""
    if name == "games":
        return [path for path in (PACKAGE / name).glob("*.py") if path.stem != "__init__"]
    found = [*PACKAGE.glob(f"{name}.py"), *(PACKAGE / name).rglob("*.*")]
    # The starter is a sample project.
    return [path for path in found if path.suffix != ".pyc" and "starter" not in path.parts]


def strings_in(path):
    """A module's strings, except the keys of its own dictionaries, such as those of our JSON."""
    keys = {key for node in nodes(path) if isinstance(node, ast.Dict) for key in node.keys}
    return {n.value for n in nodes(path) if isinstance(n, ast.Constant) and n not in keys}


@pytest.mark.parametrize("name", ORDER)
def test_only_the_games_name_a_game(name):
    assert shared_files(name)
    for path in shared_files(name):
        assert not re.search(rb"(?i)krieg|blood.{1,2}sweat", path.read_bytes()), path


@pytest.mark.parametrize("name", ORDER)
def test_only_the_games_name_their_kinds_and_fields(name):
    kinds = [shapes.kind(game, kind) for game in GAMES for kind in games.load(game).kinds]
    words = {word for kind in kinds for word in (kind.name, *kind.fields)}
    words -= SHARED_WORDS | OWN_WORDS | OWN_WORDS_IN.get(name, set())
    found = {path: words & strings_in(path) for path in shared_files(name) if path.suffix == ".py"}
    assert {path.name: named for path, named in found.items() if named} == {}


def test_only_the_schemas_folder_reads_our_keywords():
    def has_a_keyword(path):
        strings = (n.value for n in nodes(path) if isinstance(n, ast.Constant))
        return any(isinstance(text, str) and text.startswith("x-") for text in strings)

    assert {folder(module) for module, path in MODULES.items() if has_a_keyword(path)} == {"schema"}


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
    page = (ROOT / "docs/reference/python.md").read_text("utf-8")
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))
    classes = [gkdsl.Project, gkdsl.Unit, gkdsl.Result, gkdsl.Dice]
    members = {name for one in classes for name in vars(one) if not name.startswith("_")}
    assert {*gkdsl.__all__, *members} - words == set()
    assert set(re.findall(r"\bgkdsl\.(?!yaml)(\w+)", page)) <= set(gkdsl.__all__)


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
        "gkdsl.api.drafts",
        "gkdsl.reports.model",
        "gkdsl.games.krieg_ist_mist",
    ]
    assert "gkdsl.games.gear_krieg.vehicles.vehicle" in loaded
    assert not {*heavy, "gkdsl.games.gear_krieg.forces"} & set(loaded)


@pytest.mark.slow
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
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.startswith(str(tmp_path / "site"))
    assert {path.suffix for path in tmp_path.glob("build/*")} == {".json", ".py", ".pdf", ".html"}
