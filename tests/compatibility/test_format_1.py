"""What users stored in format 1 must open, whole, in every later release.

Every record arrives, with every figure that its author wrote. Computed figures may change.
The files in `format_1` are frozen. Never write them again: a new format gets a new folder.
"""

import json
from pathlib import Path

import pytest
from stored import (
    assert_arrives,
    assert_keys_keep_their_types,
    own_records,
    written_fields_that_differ,
)

import gkdsl

from support import first_is_quick

FROZEN = Path(__file__).parent / "format_1"
SETTINGS = FROZEN / "project" / "gkdsl.yaml"
STORED_GAMES = ("gear_krieg", "krieg_ist_mist", "blood_sweat_tears")


def exported(game):
    return json.loads((FROZEN / f"{game}.json").read_bytes())


@pytest.fixture(scope="module")
def loaded():
    return gkdsl.load(FROZEN / "project")


@pytest.mark.parametrize("game", STORED_GAMES)
def test_every_record_arrives_with_all_that_was_written(loaded, game):
    old, new = exported(game), loaded[game]
    assert_arrives(own_records(old), new)
    for name, table in old["tables"].items():
        assert table.keys() <= new["tables"][name].keys()
        assert table["rows"][0].keys() <= new["tables"][name]["rows"][0].keys()
    for group, coefficients in old["coefficients"].items():
        assert coefficients.keys() <= new["coefficients"][group].keys()


def test_the_house_rules_and_the_projects_table_arrive(loaded):
    def house_rules(export):
        groups = export["coefficients"].values()
        return {
            name: c["value"] for group in groups for name, c in group.items() if c["overridden"]
        }

    assert house_rules(loaded["gear_krieg"]) == pytest.approx(
        {"veteran": 2.5, "engineers": 4 / 3, "range_exponent": 3, "misc_weight": 0.2}, abs=1e-4
    )
    assert house_rules(loaded["krieg_ist_mist"]) == {"cap": 3}
    old, new = (
        one["tables"]["infantry_rof"] for one in (exported("gear_krieg"), loaded["gear_krieg"])
    )
    assert_arrives(old, new)
    assert new["rows"] == old["rows"]


def test_a_written_figure_arrives_where_others_are_computed(loaded):
    assert loaded["gear_krieg"]["vehicles"]["stilt"]["tv"]["value"] == 60
    assert loaded["gear_krieg"]["squads"]["storm"]["tv"]["value"] == 250
    assert loaded["krieg_ist_mist"]["stands"]["comet"]["assumed"] == ["gun"]


@pytest.mark.parametrize("game", STORED_GAMES)
def test_an_exports_keys_keep_their_types(game):
    assert_keys_keep_their_types(exported(game))


def test_the_print_settings_still_print(desk):
    desk.ok("build", FROZEN / "project", "--format", "pdf", "--only", "company")
    assert Path("build/gear_krieg.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("game", STORED_GAMES)
@pytest.mark.parametrize("with_sources", [True, False], ids=["sources", "new export"])
def test_an_export_can_be_compared_and_new_keys_are_no_difference(desk, loaded, game, with_sources):
    new = FROZEN / "project" if with_sources else desk.write("new.json", json.dumps(loaded[game]))
    answer = desk.ok("diff", FROZEN / f"{game}.json", new, "--json").json
    assert answer["added"] == answer["removed"] == []
    assert written_fields_that_differ(answer, exported(game)) == set()


@pytest.mark.parametrize("sheets", first_is_quick(["gear_krieg.xlsx", "csv/*.csv"]))
def test_exported_sheets_still_import(desk, sheets):
    desk.ok("import", *FROZEN.glob(sheets), "--out", "back.gk")
    old = own_records(exported("gear_krieg"))
    old["weapons"]["rifle"]["amended"] = False
    assert_arrives(old, gkdsl.load("back.gk", config=SETTINGS)["gear_krieg"])
