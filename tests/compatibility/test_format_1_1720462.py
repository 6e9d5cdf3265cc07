"""What commit 1720462 added to format 1: campaigns, scenarios, calibrations, packs and rosters.

The files in `format_1_1720462` are frozen. Never write them again.
"""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
import yaml
from lxml import etree
from stored import (
    assert_arrives,
    assert_keys_keep_their_types,
    own_records,
    written_fields_that_differ,
)

import gkdsl

from support import first_is_quick

FROZEN = Path(__file__).parent / "format_1_1720462"
EXPORT = json.loads((FROZEN / "gear_krieg.json").read_bytes())


@pytest.fixture
def project(desk):
    shutil.copytree(FROZEN / "project", ".", dirs_exist_ok=True)


def history(data):
    """What the log says has happened to each unit."""
    keys = ("label", "id", "hits", "fired", "no_fuel", "lost_in")
    return [
        (command["id"], command["player"], command["supply_modifier"], command["vp_earned"], units)
        for command in data["campaigns"]["dust"]["standings"]
        for units in [[[unit[key] for key in keys] for unit in command["units"]]]
    ]


def test_every_record_arrives_with_all_that_was_written(project):
    data = gkdsl.load(".")["gear_krieg"]
    assert_arrives(own_records(EXPORT), data)
    assert (data["name"], data["revision"]) == ("Frozen club", 4)
    assert data["coefficients"]["campaign"]["tv_per_vp"]["value"] == 25
    assert data["vehicles"]["lynx"]["pack"] == {"name": "North", "revision": 2}


def test_every_calibrated_figure_arrives(project):
    stored = yaml.safe_load(Path("rules/calibration.yaml").read_bytes())["coefficients"]
    found = gkdsl.load(".")["gear_krieg"]["coefficients"]
    assert stored == {
        group: {name: found[group][name]["value"] for name in figures}
        for group, figures in stored.items()
    }


def test_the_whole_log_is_replayed_before_and_after_it_is_recorded(desk, project):
    assert [problem["code"] for problem in gkdsl.check(".")] == ["not-recorded"]
    before = gkdsl.load(".")["gear_krieg"]
    desk.ok("campaign", "dust", ".", "--record")
    assert gkdsl.check(".") == []
    after = gkdsl.load(".")["gear_krieg"]
    assert history(before) == history(after) == history(EXPORT)
    assert before["campaigns"] == after["campaigns"]


def test_the_export_keeps_its_types_and_can_be_compared(desk, project):
    assert_keys_keep_their_types(EXPORT)
    answer = desk.ok("diff", FROZEN / "gear_krieg.json", ".", "--json").json
    assert answer["added"] == answer["removed"] == []
    assert written_fields_that_differ(answer, EXPORT) == set()


@pytest.mark.parametrize("sheets", first_is_quick(["gear_krieg.xlsx", "csv/*.csv"]))
def test_the_sheets_still_update_the_project_and_change_nothing(desk, project, sheets):
    before = Path("cards/war.gk").read_bytes()
    desk.ok("import", *FROZEN.glob(sheets), "--update")
    assert [path.read_bytes() for path in Path("cards").iterdir()] == [before]


def test_a_saved_roster_finds_every_entry_in_a_new_game_system(desk, project):
    desk.ok("build", ".", "--only", "red", "--format", "battlescribe")
    built = Path("build/battlescribe/gear_krieg")
    files = [*built.glob("*.gst"), *built.glob("*.cat")]
    known = {id_ for file in files for id_ in etree.parse(file).xpath("//@id")}
    with zipfile.ZipFile(FROZEN / "red.rosz") as saved:
        roster = etree.fromstring(saved.read(saved.namelist()[0]))
    used = {id_ for path in roster.xpath("//@entryId") for id_ in path.split("::")}
    assert len(used) > 5
    assert used <= known
