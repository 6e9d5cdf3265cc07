"""Whole sheets, each with a mistake or a layout that is easy to misread."""

from pathlib import Path

import pytest
from sheets import codes

import gkdsl

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize(
    ("sheets", "reported", "expected"),
    [
        ("troopers.csv", {"unarmed"}, {"b.tv.value": 18, "c.tv.value": 21, "d.tv.value": 21}),
        ("superscript.xlsx", {"remark"}, {"otter.crew": 4, "otter.armor.light": 12}),
        ("formula_no_value.xlsx", {"bad-cell"}, None),
        ("formula_placeholder.xlsx", {"bad-cell", "empty-cell"}, None),
        ("hidden_sheet.xlsx", {"hidden-cells", "empty-cell"}, {"secret.crew": 2}),
        ("speed_in_header.csv", set(), {"otter.ground.combat": 3, "otter.ground.top": 7}),
        ("bare_mass.csv", {"implausible"}, {"stoat.mass": 9500}),
        ("dotted_kg.csv", {"implausible"}, {"b.crew": 4}),
        ("edited_export/vehicles.csv", {"assumed-reading"}, {"a.actions": 1, "v.actions": 1}),
        (
            "row_order/vehicles.csv row_order/weapons.csv",
            {"assumed-reading"},
            {"b.weapons.0.damage": 4},
        ),
        (
            "row_order/vehicles.csv row_order/weapons_swapped.csv",
            {"assumed-reading"},
            {"b.weapons.0.damage": 4},
        ),
        (
            "spec_column/vehicles.csv spec_column/weapons.csv",
            set(),
            {"otter.weapons.0.traits.1.id": "ai"},
        ),
        ("guns.csv", set(), {"long_gun.tv.printed": 15, "long_gun.ap.damage": 11}),
        (
            "perk_wording.csv",
            set(),
            {"otter.perks.0.arguments.damage": 5, "otter.perks.0.count": 2},
        ),
        (
            "nations.csv",
            set(),
            {"otter_0.nation": ["ussr"], "otter_6.nation": ["germany", "italy"]},
        ),
        ("ordinary_cells.csv", {"assumed-reading", "remark", "bad-cell"}, None),
        ("ordinary_headers.csv", set(), {"otter.mass": 20, "otter.deployment": 193.12128}),
        ("hints_cells.csv", {"armor-thresholds"}, None),
        (
            "hints_headers.csv",
            {"unknown-column", "remark", "duplicate-field"},
            {"otter.armor.light": 12},
        ),
        ("transposed.csv", {"empty-cell"}, {"otter.crew": 4, "stoat.armor.light": 8}),
        ("block.csv", {"empty-cell"}, {"otter.year": 1940, "otter.deployment": 200}),
        ("sections.csv", {"skipped-row"}, {"otter.crew": 4}),
    ],
)
def test_a_sample_is_read_rightly_or_reported(desk, sheets, reported, expected):
    result = desk.run("import", *(SAMPLES / name for name in sheets.split()), "--out", "out.gk")
    assert (set(codes(result)), "Did you mean" in result.err) == (reported, False)
    assert Path("out.gk").exists() == (expected is not None)
    data = gkdsl.load("out.gk")["gear_krieg"] if expected else {}
    for path, value in (expected or {}).items():
        found = data["vehicles"] | data["squads"] | data["guns"]
        for step in path.split("."):
            found = found[int(step) if step.isdigit() else step]
        assert found == value
