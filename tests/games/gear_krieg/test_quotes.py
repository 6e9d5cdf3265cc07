"""A unit's cost at each Quality."""

from math import ceil

import pytest

from gkdsl.model.diagnostic import Problems
from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace

from support import TANK_TV, record, tank

LEVELS = ["rookie", "qualified", "veteran", "elite", "legendary"]
SNIPER = record("squad shot", troopers='"Sniper"(rifle, scope)', sniper="yes")


def costs(desk, text, key, game="gear_krieg"):
    workspace, problems = open_workspace([desk.write("cards/a.gk", text)]), Problems()
    catalog = workspace.catalog(game)
    unit = catalog.unit(key, Unit)
    with workspace.collecting(problems):
        found = catalog.game.armies.costs_by_quality(unit, catalog)
    assert problems.in_order() == []
    return found


@pytest.mark.parametrize(
    "key",
    [
        ("vehicle", "panzer_3l"),
        ("gun", "pak_38"),
        ("squad", "german_rifle_squad"),
        ("squad", "shot"),
        ("hero", "panzer_ace"),
        ("battery", "german_105mm_howitzer"),
        ("force", "grenadier_platoon"),
    ],
)
def test_each_level_costs_what_a_line_does(desk, key):
    field = "support" if key[0] == "battery" else "units"
    lines = ", ".join(f"{key[1]}(quality: {level})" for level in LEVELS)
    text = SNIPER + record("force army", **{field: lines})
    fielded = desk.load(text)["forces"]["army"][field]
    assert costs(desk, text, key) == {line["quality"]: line["each"] for line in fielded}


def test_what_cannot_be_priced_has_none(desk):
    expected = [ceil(TANK_TV * factor) for factor in (0.25, 1, 2.25, 4, 16)]
    assert [*costs(desk, tank(), ("vehicle", "tank")).values()] == expected
    assert costs(desk, tank(armor="?"), ("vehicle", "tank")) == dict.fromkeys(LEVELS)
    assert [q for q, tv in costs(desk, SNIPER, ("squad", "shot")).items() if tv] == LEVELS[:3]
    for key in ("weapon", "rifle"), ("minefield", "anti_armor_mines"), ("nation", "usa"):
        assert costs(desk, tank(), key) is None
