"""The sheet `rosters`."""

import csv
import math
from pathlib import Path

from python_calamine import CalamineWorkbook

from support import TANK_TV, record, tank

ARMY = tank() + record('force inner "Troop"', units="2 x tank", printed_tv=2 * TANK_TV + 4)
ARMY += record('hero fox "Fox"', gear="light_mg") + record(
    'force army "=Army"',
    units='tank(name: "3/6", quality: veteran, ap), 2 x inner, '
    "german_rifle_squad(hero: fox, transport: sdkfz_251)",
    support="2 x german_105mm_howitzer(ammo: smoke)",
)


def rows(game="gear_krieg"):
    with Path(f"build/csv/{game}/rosters.csv").open(encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_each_unit_has_a_row_and_they_add_up(desk):
    desk.build(ARMY, "--only", "army", "--format", "csv,xlsx,json")
    book = CalamineWorkbook.from_path("build/gear_krieg.xlsx")
    header, *found = book.get_sheet_by_name("rosters").to_python()
    assert header == rows()[0] and header[:2] == ["force", "formation"]
    units = [dict(zip(header, row, strict=True)) for row in found]
    assert [(unit["formation"], unit["label"], unit["id"]) for unit in units] == [
        ("=Army", "3/6", "tank"),
        *(
            (f"Troop {n}", label and f"Troop {n} {label}", label and "tank")
            for n in (1, 2)
            for label in ("#1", "#2", "")
        ),
        ("=Army", "=Army #2", "german_rifle_squad"),
        ("=Army", "=Army #2 hero", "fox"),
        ("=Army", "=Army #2 transport", "sdkfz_251"),
        ("=Army", "=Army support 1", "german_105mm_howitzer"),
    ]
    tv = math.ceil(TANK_TV * 2.25) + 2
    assert [units[0][name] for name in ("quality", "options", "tv")] == ["veteran", "AP", tv]
    assert (units[3]["tv"], units[-2]["attached_to"], units[-1]["count"]) == (4, "=Army #2", 2)
    assert sum(unit["tv"] for unit in units) == desk.built_json()["forces"]["army"]["tv"]["value"]
    assert rows()[1][:3] == ["army", "'=Army", "'3/6"]


def test_it_has_the_forces_that_are_built(desk):
    desk.build(ARMY, "--only", "tank", "--format", "csv")
    assert not Path("build/csv/gear_krieg/rosters.csv").exists()
    desk.build(ARMY + "force gaps { units: ? }", "--format", "csv")
    assert {row[0] for row in rows()[1:]} == {"army", "gaps", "inner"}
    assert [row[-2:] for row in rows() if row[0] == "gaps"] == [["?", "unknown"]]


def test_a_vast_force_is_left_out_with_a_warning(desk):
    text = tank() + "force few { units: 100 x tank }\nforce vast { units: 100 x few }"
    assert "leaves out `vast`" in desk.build(text, "--format", "csv").err
    assert len(rows()) == 101


def test_the_other_games_have_it_too(desk):
    text = "game blood_sweat_tears\nplatoon mine extends british_platoon"
    desk.build(text, "--format", "csv,json")
    header, *found = rows("blood_sweat_tears")
    assert header == ["force", "formation", "label", "id", "name", "kind", "count"]
    assert len(found) == desk.built_json("blood_sweat_tears")["platoons"]["mine"]["total_bases"]
    assert len({row[2] for row in found}) == len(found)
