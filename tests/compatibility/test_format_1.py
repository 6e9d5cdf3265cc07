"""What users stored in format 1 must open, whole, in every later release.

The files in `format_1` are frozen. Never write them again: a new format gets a new folder.
"""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import gkdsl
from gkdsl.games import GAMES
from gkdsl.schema.bundle import SCHEMAS

FROZEN = Path(__file__).parent / "format_1"
SETTINGS = FROZEN / "project" / "gkdsl.yaml"


def exported(game):
    return json.loads((FROZEN / f"{game}.json").read_bytes())


def exported_with_fixes(game):
    """The book's Actions are one fewer than we derived. No vehicle here states its own."""
    data = exported(game)
    for id_ in ("stilt", "hammer", "draft") if game == "gear_krieg" else ():
        data["vehicles"][id_]["actions"] -= 1
    return data


def own_records(data):
    kinds = [key for key in data if key not in ("format", "game", "tables", "coefficients")]
    return {k: {i: r for i, r in data[k].items() if not r["bundled"]} for k in kinds}


def assert_kept(old, new, path=""):
    """Keys may be added, but none may go or change."""
    if isinstance(old, dict):
        for key in old:
            assert key in new, f"{path}.{key}"
            assert_kept(old[key], new[key], f"{path}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), path
        for place, pair in enumerate(zip(old, new, strict=True)):
            assert_kept(*pair, f"{path}[{place}]")
    else:
        assert new == old, path


@pytest.mark.parametrize("game", GAMES[:3])
def test_sources_and_settings_give_the_same_data(game):
    old, new = exported_with_fixes(game), gkdsl.load(FROZEN / "project")[game]
    assert_kept(own_records(old), new)
    assert_kept(old["coefficients"], new["coefficients"])
    for name, table in old["tables"].items():
        assert table.keys() <= new["tables"][name].keys()
        assert table["rows"][0].keys() <= new["tables"][name]["rows"][0].keys()


@pytest.mark.parametrize("game", GAMES[:3])
def test_an_export_is_still_valid(game):
    schema = json.loads((SCHEMAS / game / "export.schema.json").read_bytes())
    assert not [error.message for error in Draft202012Validator(schema).iter_errors(exported(game))]


def test_the_print_settings_still_print(desk):
    desk.ok("build", FROZEN / "project", "--format", "pdf", "--only", "company")
    assert Path("build/gear_krieg.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("game", GAMES[:3])
def test_an_export_can_still_be_compared(desk, game):
    answer = desk.ok("diff", FROZEN / f"{game}.json", FROZEN / "project", "--json").json
    assert answer["added"] == answer["removed"] == []


@pytest.mark.parametrize("game", GAMES[:3])
def test_the_keys_that_a_new_export_has_gained_are_no_difference(desk, game):
    desk.ok("build", FROZEN / "project", "--format", "json")
    old = desk.write("old.json", json.dumps(exported_with_fixes(game)))
    answer = desk.ok("diff", old, f"build/{game}.json", "--json").json
    assert answer["added"] == answer["removed"] == []
    assert not {changed["id"] for changed in answer["changed"]} & {
        id_ for records in own_records(exported(game)).values() for id_ in records
    }


@pytest.mark.parametrize("sheets", ["gear_krieg.xlsx", "csv/*.csv"])
def test_exported_sheets_still_import(desk, sheets):
    desk.ok("import", *FROZEN.glob(sheets), "--out", "back.gk")
    old = own_records(exported_with_fixes("gear_krieg"))
    old["weapons"]["rifle"]["amended"] = False
    assert_kept(old, gkdsl.load("back.gk", config=SETTINGS)["gear_krieg"])
