"""Army lists as rows, in the sheet `rosters` and in the JSON."""

import csv
import math
import re
from pathlib import Path

from python_calamine import CalamineWorkbook

from gkdsl.emit.data import rosters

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
    assert desk.build(text, "--format", "csv,json,python").err.count("none for `vast`") == 1
    assert len(rows()) == 101
    few, vast = desk.built_json()["forces"].values()
    assert (len(few["roster"]), vast["roster"], vast["tv"]["value"]) == (100, None, 10**4 * TANK_TV)


def test_the_forces_that_are_named_get_their_rosters_first(desk, monkeypatch):
    monkeypatch.setattr(rosters, "MAX_ROWS", 5)
    text = tank() + "force a { units: 3 x tank }\nforce z { units: 2 x a }"
    assert "none for `a`" in desk.build(text, "--format", "json", "--only", "z").err
    assert len(desk.built_json()["forces"]["z"]["roster"]) == 6


def test_the_json_has_each_forces_rows_and_they_add_up(desk):
    desk.build(ARMY + "force gaps { units: ?, tank }", "--format", "json,csv")
    forces = desk.built_json()["forces"]
    for id_ in ("army", "inner"):
        assert sum(row["tv"] for row in forces[id_]["roster"]) == forces[id_]["tv"]["value"]
    first, _, _, difference, *_, support = roster = forces["army"]["roster"]
    assert first == {
        **{"formation": "=Army", "label": "3/6", "id": "tank", "name": "Tank", "kind": "vehicle"},
        **{"count": 1, "quality": "veteran", "options": "AP", "attached_to": None},
        **{"tv": math.ceil(TANK_TV * 2.25) + 2, "tv_basis": "estimate"},
        "option_ids": ["quality:veteran", "ap"],
    }
    assert [difference[key] for key in ("formation", "id", "count", "tv")] == [
        "Troop 1",
        None,
        0,
        4,
    ]
    assert (support["count"], support["option_ids"]) == (2, ["mission:smoke:qualified"])
    assert len(roster) == sum(row[0] == "army" for row in rows())
    gaps = [(row["id"], row["tv"]) for row in forces["gaps"]["roster"]]
    assert gaps == [(None, None), ("tank", TANK_TV)]
    assert desk.ok("show", "army", "--json").json["unit"] == forces["army"]


def test_a_diff_says_nothing_of_rosters(desk):
    for count in (1, 2):
        desk.build(f"force f {{ units: {count} x pak_38 }}", "--format", "json", "--out", count)
    [changed] = desk.ok("diff", "1/gear_krieg.json", "2/gear_krieg.json", "--json").json["changed"]
    fields = {re.match(r"\w+", change["field"])[0] for change in changed["changes"]}
    assert fields == {"tv", "units", "totals"}


def test_the_other_games_have_it_too(desk):
    text = "game blood_sweat_tears\nplatoon mine extends british_platoon"
    desk.build(text, "--format", "csv,json")
    header, *found = rows("blood_sweat_tears")
    assert header == ["force", "formation", "label", "id", "name", "kind", "count"]
    assert len(found) == desk.built_json("blood_sweat_tears")["platoons"]["mine"]["total_bases"]
    assert len({row[2] for row in found}) == len(found)
    roster = desk.built_json("blood_sweat_tears")["platoons"]["mine"]["roster"]
    assert [[str(cell) for cell in row.values()] for row in roster] == [row[1:] for row in found]


def test_an_unknown_unit_is_a_question_mark_in_every_game(desk):
    desk.build("game krieg_ist_mist\nformation mine { stands: ? }", "--format", "csv,json")
    assert rows("krieg_ist_mist")[1][3:6] == ["?", "?", "?"]
    [row] = desk.built_json("krieg_ist_mist")["formations"]["mine"]["roster"]
    assert (row["id"], row["name"]) == (None, "?")
