"""JSON, the Python tables and the sheets."""

import base64
import csv
import dataclasses
import difflib
import gzip
import json
import re
import runpy
import subprocess
import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path

import pytest
from lxml import etree, html
from python_calamine import CalamineWorkbook
from reading import pdf_text

import gkdsl
from gkdsl import pipeline
from gkdsl.emit.requests import BuildRequest
from gkdsl.games import GAMES
from gkdsl.model.diagnostic import Problems
from gkdsl.schema.bundle import CARDS

from support import TANK_TV, json_validator, record, tank

NAME = "M4 \"Easy 8\" <A&B> \\ ''' {{x}}"
AWKWARD = tank(name=NAME.replace("\\", "\\\\").replace('"', '\\"'))


def plain(value):
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {key: plain(inner) for key, inner in value.items()}
    return [plain(inner) for inner in value] if isinstance(value, tuple) else value


def read(path):
    return Path(path).read_text("utf-8-sig")


def csv_rows(kind):
    with Path(f"build/csv/gear_krieg/{kind}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("game", GAMES)
def test_the_json_is_valid_and_each_unknown_is_a_null(library, game):
    validator = json_validator("export", game)
    validator.validate(library[game])
    assert not validator.is_valid(library[game] | {"nations": {"a": {}}})
    records = [r for s in library[game].values() if isinstance(s, dict) for r in s.values()]
    paths = [(unit, path) for unit in records for path in unit.get("unknown", ())]
    assert paths
    for value, path in paths:
        for step in re.findall(r"\w+", path):
            value = value[int(step) if step.isdigit() else step]
        assert value is None, path


def test_the_data_stands_alone_and_holds_no_more(desk):
    data = desk.load("force f { units: panzer_3j(camouflage) }")
    assert list(data["vehicles"]) == ["panzer_3f", "panzer_3j"]
    assert list(data["weapons"]) == ["kwk_37mm", "kwk_50mm_l42", "light_mg"]
    assert (list(data["traits"]), list(data["obstacles"])) == (
        ["ai", "coax", "rof"],
        ["camouflage"],
    )
    assert (list(data["nations"]), data["squads"]) == (["axis", "germany"], {})


def test_the_data_names_its_project_and_each_object_at_the_top_is_a_section(desk):
    assert [desk.load(tank())[key] for key in ("name", "revision")] == [None, 1]
    desk.write("gkdsl.yaml", 'name: Léo\'s "club"\nrevision: 7')
    desk.ok("build", "--format", "json,python")
    data, module = desk.built_json(), runpy.run_path("build/gear_krieg.py")
    assert (data["name"], data["revision"]) == ('Léo\'s "club"', 7)
    assert (module["NAME"], module["REVISION"]) == (data["name"], 7)
    sections = [section for section in data.values() if isinstance(section, dict)]
    assert all(isinstance(entry, dict) for section in sections for entry in section.values())
    assert read("build/gear_krieg.json") == json.dumps(data, ensure_ascii=False, indent=2) + "\n"


def test_the_tv_at_each_quality_is_what_a_force_pays(desk):
    desk.write("gkdsl.yaml", "gear_krieg: {quality: {elite: 3}}")
    levels = ["rookie", "qualified", "veteran", "elite", "legendary"]
    units = {"tank": "vehicles", "german_rifle_squad": "squads"}
    forces = [f"force {u}_{q} {{ units: {u}(quality: {q}) }}\n" for u in units for q in levels]
    data = desk.load(tank() + tank("lost", armor="?") + "obstacle o { tv: 2 }\n" + "".join(forces))
    for id_, section in units.items():
        paid = {level: data["forces"][f"{id_}_{level}"]["tv"]["value"] for level in levels}
        assert data[section][id_]["tv_by_quality"] == paid
    assert data["vehicles"]["tank"]["tv_by_quality"]["elite"] == 3 * TANK_TV
    assert data["vehicles"]["lost"]["tv_by_quality"] == dict.fromkeys(levels)
    assert data["obstacles"]["o"]["tv_by_quality"] is None


def test_a_diff_says_nothing_of_the_heading_or_of_the_other_qualities(desk):
    for revision, armor in ((1, 12), (2, 20)):
        desk.write("gkdsl.yaml", f"name: Club {revision}\nrevision: {revision}")
        desk.build(tank(armor=armor), "--format", "json", "--out", revision)
    for new in ("2/gear_krieg.json", "cards"):
        answer = desk.ok("diff", "1/gear_krieg.json", new, "--json").json
        [changed] = [*answer["added"], *answer["removed"], *answer["changed"]]
        fields = {change["field"].split(".")[0] for change in changed["changes"]}
        assert fields == {"armor", "scores", "tv"}


def build_with_worth(formats):
    steps, problems = [], Problems()
    request = BuildRequest(formats, progress=lambda *step: steps.append(step), worth=True)
    pipeline.build(pipeline.open_workspace([]), request, Path("build"), problems)
    return steps, [problem.message for problem in problems.in_order()]


@pytest.mark.slow
def test_worth_is_exported_on_request(desk):
    text = tank() + tank("gaps", armor="?") + "force f { units: tank }"
    desk.build(text, "--format", "json,python", "--out", "plain")
    assert "worth" not in read("plain/gear_krieg.py").partition("class Coefficient")[0]
    steps, messages = build_with_worth(["json", "python"])
    assert (steps, messages) == ([("Working out worth", done, 3) for done in (1, 2, 3)], [])
    data, module = desk.built_json(), runpy.run_path("build/gear_krieg.py")
    json_validator("export", "gear_krieg").validate(data)
    [judged] = desk.ok("balance", "--json").json["units"]
    assert data["vehicles"]["tank"]["worth"] == judged["worth"] > 0
    assert data["vehicles"]["gaps"]["worth"] is data["forces"]["f"]["worth"] is None
    assert plain(module["VEHICLES"]) == data["vehicles"]
    assert "No differences" in desk.ok("diff", "plain/gear_krieg.json", "build/gear_krieg.json").out
    assert build_with_worth(["csv"]) == (
        [],
        ["Only the formats `json`, `python` and `kit` have worth."],
    )


def test_one_edit_gives_a_local_diff(desk):
    texts = []
    for year in (1942, 1943):
        desk.build(tank("a") + tank("b", year=year) + tank("c"), "--format", "json,python")
        texts.append((read("build/gear_krieg.json") + read("build/gear_krieg.py")).splitlines())
    changed = [line[1:].strip() for line in difflib.unified_diff(*texts, n=0) if line[:2] == "+ "]
    assert changed == ['"year": 1943,', "year=1943,"]


def test_the_python_tables_have_the_facts_of_the_json(desk, library):
    gkdsl.build(formats=["python"])
    for game, data in library.items():
        module = runpy.run_path(f"build/{game}.py")
        for key in data.keys() - {"tables"}:
            assert plain(module[key.upper()]) == data[key], key
        for name, table in data["tables"].items():
            assert plain(getattr(module["TABLES"], name).rows) == table["rows"]


@pytest.mark.slow
def test_the_python_tables_are_frozen_typed_and_need_nothing_else(desk):
    columns = (
        "columns:\n  from: {type: integer}\n  int: {type: text}\nband: {from: from, to: from}\n"
    )
    desk.write("cards/rules/class.yaml", f"title: T\nsource: S\n{columns}rows:\n  - [1, a]\n")
    gkdsl.build(CARDS, "cards", formats=["python"])
    check = [sys.executable, "-m", "mypy", "--strict", *(f"build/{game}.py" for game in GAMES)]
    checked = subprocess.run(check, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout
    subprocess.run([sys.executable, "-I", "-S", "build/gear_krieg.py"], check=True)
    module = runpy.run_path("build/gear_krieg.py")
    with pytest.raises(dataclasses.FrozenInstanceError):
        module["VEHICLES"]["t26"].size = 1
    tables = module["TABLES"]
    sizes = [tables.size_to_mass.lookup(mass) for mass in (22, 22.01, 31)]
    assert [row and row.size for row in sizes] == [9, 10, None]
    assert tables.infantry_rof.lookup(500).rof_bonus == 3
    assert tables.scenario_terrain.lookup(4, theater="Far Eastern").terrain == "Jungle"
    assert tables.class_.lookup(1).int_ == "a"


def packed_in_the_page():
    packed = html.fromstring(read("build/gear_krieg.html")).get_element_by_id("packed").text
    return gzip.decompress(base64.b64decode(packed)).decode()


def test_quotes_and_markup_survive_every_format(desk):
    desk.build(AWKWARD, "--format", "json,python,pdf,html,csv,xlsx,battlescribe")
    workbook = CalamineWorkbook.from_path("build/gear_krieg.xlsx")
    system = etree.parse("build/battlescribe/gear_krieg/gear_krieg.gst")
    assert [
        desk.built_json()["vehicles"]["tank"]["name"],
        runpy.run_path("build/gear_krieg.py")["VEHICLES"]["tank"].name,
        json.loads(packed_in_the_page())["index"]["entries"][0]["name"],
        csv_rows("vehicles")[0]["name"],
        workbook.get_sheet_by_name("vehicles").to_python()[1][1],
        system.find(".//{*}selectionEntry").get("name"),
    ] == [NAME] * 6
    assert NAME in pdf_text()[0]


@pytest.mark.slow
def test_one_trait_is_in_every_format(desk):
    text = 'trait zapper { code: "ZAPPER" }\n' + record(
        "weapon w", range=1, damage="x1", traits="zapper"
    )
    desk.build(text + tank(weapons="w"), "--format", "json,python,pdf,html,csv,xlsx,battlescribe")
    files = ["gear_krieg.json", "gear_krieg.py", "csv/gear_krieg/weapons.csv"]
    texts = [read(f"build/{name}") for name in [*files, "battlescribe/gear_krieg/gear_krieg.gst"]]
    texts += [
        packed_in_the_page(),
        pdf_text()[0],
        str(zipfile.ZipFile("build/gear_krieg.xlsx").read("xl/sharedStrings.xml")),
    ]
    assert ["zapper" in text.lower() for text in texts] == [True] * 7


RISKY = [
    "=1+1",
    "+1",
    "-x",
    "@a",
    "2/4",
    "3-6",
    "May 1942",
    "007",
    "1e5",
    "TRUE",
    "'43",
    "<r>a</r>",
]


def test_nothing_becomes_a_date_or_a_formula(desk):
    text = "".join(
        tank(f"t{n:02}", name, walk="2/4", maneuver="+1") for n, name in enumerate(RISKY)
    )
    desk.build(text, "--format", "csv,xlsx")
    rows = csv_rows("vehicles")
    assert [row["name"] for row in rows] == [f"'{name}" for name in RISKY[:-1]] + RISKY[-1:]
    assert [rows[0][key] for key in ("walk_combat", "walk_top", "maneuver")] == ["2", "4", "1"]
    header, *cells = (
        CalamineWorkbook.from_path("build/gear_krieg.xlsx").get_sheet_by_index(0).to_python()
    )
    assert [row[1] for row in cells] == RISKY
    assert cells[0][header.index("armor_heavy")] == 24
    sheet = zipfile.ZipFile("build/gear_krieg.xlsx").read("xl/worksheets/sheet1.xml")
    assert (b"<f>" in sheet, b'state="frozen"' in sheet) == (False, True)
    for name in ("csv/gear_krieg/vehicles.csv", "gear_krieg.xlsx"):
        desk.ok("import", f"build/{name}", "--out", "back.gk", "--force")
        assert [
            v["name"] for v in gkdsl.load("back.gk")["gear_krieg"]["vehicles"].values()
        ] == RISKY
