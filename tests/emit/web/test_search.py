"""`gkdsl list` and the catalogue find the same records."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from gkdsl.emit import requests
from gkdsl.emit.web import catalogue
from gkdsl.model.card import Scale
from gkdsl.pipeline import open_workspace
from gkdsl.reports.search import SearchFilters, all_records, filter_records

from support import program, tank

SOURCE = (
    tank("zz_a", "Walküre Straße", walk="3/5", notes='"Leaks badly."')
    + tank("zz_b", "九七式中戦車 チハ", nation="usa")
    + tank("zz_c", "Т-34 Звезда", nation="ussr", perks="reinforced_armor(1, front)")
)
QUERIES = [
    *("walker", "walkers", "walker germany", "legs", "tracked -germany", "foot", "towed gun"),
    *("mg", "heavy mg", "heavy mgs", "heavy_mg usa", '"heavy mg"', '-"heavy mg" squads', "heavy"),
    *("t34", "pzkpfw", "mk ii", '"mk ii"', "“mk ii”", "sherman -usa", "88mm", "7.5cm", "1942"),
    *("gear_krieg:vehicle:zz_a", "zz_", "this project", "trait", "krieg ist mist", "soviet"),
    *("armour", "armoured", "reinforced armou", "maneuver", "manoeuvre", "damage", "leaks"),
    *("weapon", "-weapon", '"weapon"', "mine_option", "Gun", '-"heavy mg" squad', "force usa"),
    *("german walkers 1942", "russian 1941", "squads -1939"),
    *("WALKURE", "walküre strasse", "戦車", "チハ", "звезда", '( * "', "-", "a\\b [", "zzzz"),
]
MATCHER = """
import { readFileSync } from "node:fs";
import { Search } from "./search.mjs";
const { index, queries } = JSON.parse(readFileSync(0, "utf8"));
const search = new Search(index.entries, index.spellings);
const keys = (query) => [...search.find(query).keys()].map((entry) => entry.key);
console.log(JSON.stringify(queries.map(keys)));
"""


def full_id(record):
    return f"{record.catalog.game.id}:{record.unit.kind}:{record.unit.id}"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    source = tmp_path_factory.mktemp("project") / "a.gk"
    source.write_text(SOURCE, "utf-8")
    return open_workspace([source])


def listed(workspace, query):
    return list(map(full_id, filter_records(all_records(workspace), SearchFilters(query))))


def test_list_and_the_catalogue_agree(workspace, tmp_path):
    entries = [
        catalogue.CatalogueItem(full_id(r), r.catalog, r.unit, r.catalog.cards(r.unit, Scale()))
        for r in all_records(workspace)
    ]
    index = catalogue.index(entries, requests.make_layout(workspace, {}))
    shutil.copy(Path(catalogue.__file__).with_name("search.js"), tmp_path / "search.mjs")
    (tmp_path / "main.mjs").write_text(MATCHER)
    request = json.dumps({"index": index, "queries": QUERIES}).encode()
    answer = subprocess.check_output([program("node"), tmp_path / "main.mjs"], input=request)
    in_the_catalogue = dict(zip(QUERIES, json.loads(answer), strict=True))
    assert {query: listed(workspace, query) for query in QUERIES} == in_the_catalogue
    assert [query for query, found in in_the_catalogue.items() if not found] == ["zzzz"]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("zz_ walkers", ["zz_a"]),
        ("zz_ german walkers 1944", ["zz_a"]),
        ("zz_ 1944 -1935 russian", ["zz_c"]),
        ("walkure strasse", ["zz_a"]),
        ("leaks badly", ["zz_a"]),
        ("戦車", ["zz_b"]),
        ("zz_ -usa -germany", ["zz_c"]),
        ('zz_ "reinforced armour"', ["zz_c"]),
    ],
)
def test_what_a_query_finds(workspace, query, ids):
    assert listed(workspace, query) == [f"gear_krieg:vehicle:{id_}" for id_ in ids]


def test_the_name_of_a_kind_finds_just_that_kind(workspace):
    everything = listed(workspace, "")
    for kind in {id_.split(":")[1] for id_ in everything}:
        assert listed(workspace, kind) == [id_ for id_ in everything if f":{kind}:" in id_]
    weapons = set(listed(workspace, "weapon"))
    assert set(listed(workspace, "-weapon")) == set(everything) - weapons
    assert set(listed(workspace, '"weapon"')) > weapons


@pytest.mark.slow
def test_a_folder_is_not_taken_for_a_word_on_some_card(desk):
    desk.write("tracks/a.gk", tank("zz_a"))
    assert "zz_a" in desk.ok("list", "--tv", "1-", "tracks").out
    desk.write("tiger/a.gk", tank("zz_a"))
    assert "zz_a" not in desk.ok("list", "tiger").out
