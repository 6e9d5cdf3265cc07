"""What commit 1720462 added to format 1: campaigns, scenarios, calibrations, packs and rosters.

The files in `format_1_1720462` are frozen. Never write them again.
"""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from lxml import etree

import gkdsl
from gkdsl.schema.bundle import SCHEMAS

FROZEN = Path(__file__).parent / "format_1_1720462"
EXPORT = json.loads((FROZEN / "gear_krieg.json").read_bytes())


@pytest.fixture
def project(desk):
    shutil.copytree(FROZEN / "project", ".", dirs_exist_ok=True)


def history(data):
    campaign = data["campaigns"]["dust"]
    keys = ("label", "id", "quality", "men", "hits", "fired", "no_fuel", "lost_in", "tv")
    return campaign["outcomes"], [
        (
            one["id"],
            one["score"],
            one["vp_spent"],
            [[unit[k] for k in keys] for unit in one["units"]],
        )
        for one in campaign["standings"]
    ]


def test_the_campaign_stands_as_it_did_before_and_after_it_is_recorded(desk, project):
    assert [problem["code"] for problem in gkdsl.check(".")] == ["not-recorded"]
    assert history(gkdsl.load(".")["gear_krieg"]) == history(EXPORT)
    desk.ok("campaign", "dust", ".", "--record")
    assert gkdsl.check(".") == []
    assert history(gkdsl.load(".")["gear_krieg"]) == history(EXPORT)


def test_the_calibration_and_the_zipped_pack_give_the_same_prices(project):
    vehicles = gkdsl.load(".")["gear_krieg"]["vehicles"]
    for id_ in ("terrier", "lynx"):
        assert vehicles[id_]["tv"]["value"] == EXPORT["vehicles"][id_]["tv"]["value"]


def test_the_export_is_valid_and_can_be_compared(desk, project):
    schema = json.loads((SCHEMAS / "gear_krieg/export.schema.json").read_bytes())
    assert not [error.message for error in Draft202012Validator(schema).iter_errors(EXPORT)]
    answer = desk.ok("diff", FROZEN / "gear_krieg.json", ".", "--json").json
    assert answer["added"] == answer["removed"] == []
    # The book's Actions are one fewer than we derived. Nothing else has moved.
    changes = [change for changed in answer["changed"] for change in changed["changes"]]
    assert {(c["field"], c["old"], c["new"]) for c in changes} == {
        ("actions", 3, 2),
        ("actions", 2, 1),
    }


@pytest.mark.parametrize("sheets", ["gear_krieg.xlsx", "csv/*.csv"])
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
