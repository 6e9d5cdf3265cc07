from pathlib import Path

import pytest

import gkdsl
from benchmarks.calibrating import Publisher, write_book
from gkdsl.calibration.results import held_out_error
from gkdsl.model.numbers import exact
from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace
from gkdsl.rules.rulebook import Calibration
from gkdsl.schema.bundle import CARDS
from gkdsl.workspace.rule_files import calibration_path

from support import SILHOUETTE, TANK_TV, tank

FILE = "cards/rules/calibration.yaml"
SAVED = """\
format: 1
game: gear_krieg
fitted_to: printed
cards: 60
held_out: {mean_error: 3.2, median_error: 1, worst_error: 12}
coefficients:
  vehicle_estimate:
    divisor: 1.5
  perk_points:
    amphibious: 10
"""
TABLE = "title: Sights\nsource: Ours\ncolumns:\n  range: {type: integer}\nrows:\n  - [1]\n"


def tv(desk, **fields):
    desk.write("cards/a.gk", tank(**fields))
    return gkdsl.load("cards")["gear_krieg"]["vehicles"]["tank"]["tv"]["value"]


def test_it_prices_the_project_until_it_is_deleted(desk):
    saved = desk.write(FILE, SAVED)
    # The scores add up to 99.3, and ten points of perks add 10.
    assert (tv(desk), tv(desk, perks="amphibious")) == (66, 72)
    saved.unlink()
    assert tv(desk) == TANK_TV


def test_one_for_another_formula_is_not_used_and_is_warned_of(desk):
    desk.write(FILE, SAVED), desk.write("cards/gkdsl.yaml", "gear_krieg: {vehicle_formula: combat}")
    assert tv(desk) == TANK_TV
    assert [(p["code"], p["file"]) for p in gkdsl.check("cards")] == [("unused-rule", FILE)]


def test_house_rules_and_a_projects_own_prices_win(desk):
    desk.write(FILE, SAVED)
    desk.write("cards/gkdsl.yaml", "gear_krieg: {vehicle_estimate: {divisor: 1}}")
    desk.write("cards/b.gk", 'perk amphibious extends amphibious { effect: "It swims." }')
    assert tv(desk, perks="amphibious") == 109
    desk.write("cards/b.gk", "perk amphibious extends amphibious { points: 0 }")
    assert tv(desk, perks="amphibious") == 99


def test_the_ledger_and_the_exports_mark_it(desk):
    desk.write(FILE, SAVED)
    desk.build(tank(perks="amphibious"), "--format", "json,python,html")
    marked = [line for line in desk.ok("explain", "tank").out.splitlines() if "calibrated" in line]
    assert all(any(word in line for line in marked) for word in ("divisor", "Amphibious"))
    found = desk.built_json()["coefficients"]
    divisor = {"value": 1.5, "mark": "calibrated", "overridden": False}
    assert found["vehicle_estimate"]["divisor"] == divisor
    assert found["perk_points"]["amphibious"] == divisor | {"value": 10}
    exec(Path("build/gear_krieg.py").read_text("utf-8"), {"__name__": __name__})


def test_only_a_calibrated_cost_has_a_held_out_error(desk):
    desk.write(FILE, SAVED), desk.write("cards/a.gk", tank())
    catalog = open_workspace([Path("cards")]).catalog("gear_krieg")
    vehicle, gun = (
        held_out_error(catalog.rules, catalog.unit(key, Unit).cost.calculation.ledger)
        for key in (("vehicle", "tank"), ("gun", "pak_36"))
    )
    assert "60 cards" in vehicle.sentence and "mean error 3.2%" in vehicle.sentence
    assert vehicle.data["held_out"]["worst_error"] == 12
    assert gun is None


def test_an_open_workspace_follows_it(desk):
    desk.write("cards/a.gk", tank())
    Path(FILE).parent.mkdir()
    workspace, costs = open_workspace([Path("cards")]), []
    for text in (SAVED, SAVED.replace("1.5", "1/2"), None):
        workspace.edit(Path(FILE), text)
        costs.append(workspace.catalog("gear_krieg").own_units[0].cost.value)
    assert costs == [66, 198, TANK_TV]


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("format: 1", "format: 3", "bad-value", 1),
        ("format: 1\n", "", "missing-key", 1),
        ("gear_krieg", "krieg_ist_mist", "bad-game", 2),
        ("divisor: 1.5", "divisor: 0", "out-of-range", 8),
        ("divisor: 1.5", "divisor: 1,5", "bad-value", 8),
        ("divisor", "devisor", "unknown-key", 8),
        ("vehicle_estimate", "quality", "unknown-key", 7),
        ("amphibious: 10", "amphibious: ?", "yaml", 10),
        ("amphibious", "amphibian", "unknown-id", 10),
    ],
)
def test_a_mistake_is_placed(desk, old, new, code, line):
    desk.write(FILE, SAVED.replace(old, new))
    assert [(p["code"], p["line"]) for p in desk.problems(tank())] == [(code, line)]


def test_there_is_only_one(desk):
    desk.write(FILE, SAVED), desk.write("cards/old/rules/calibration.yaml", SAVED)
    assert [problem["code"] for problem in gkdsl.check("cards")] == ["duplicate-id"]


def test_a_table_of_that_name_is_still_a_table(desk):
    table = desk.write(FILE, TABLE)
    assert desk.load(tank())["tables"]["calibration"]["title"] == "Sights"
    assert "[file-exists]" in desk.run("calibrate", "--write").err
    assert table.read_text() == TABLE


def test_a_packs_calibration_prices_nothing(desk):
    desk.write("pack/a.gk", tank()), desk.write("pack/rules/calibration.yaml", SAVED)
    desk.write("club/gkdsl.yaml", "uses: [../pack]")
    desk.write("club/a.gk", "vehicle mine extends tank")
    result = desk.ok("explain", "tank", "club")
    assert f"≈{TANK_TV}" in result.out and "it has its own calibration" in result.err
    desk.write("club/rules/calibration.yaml", SAVED)
    assert gkdsl.check("club") == []


@pytest.mark.parametrize(
    ("paths", "settings", "place"),
    [
        ([], None, FILE),
        (["cards/book.gk"], None, FILE),
        (["cards"], "gkdsl.yaml", "rules/calibration.yaml"),
    ],
)
@pytest.mark.slow
def test_it_is_written_where_it_is_found_again(desk, paths, settings, place):
    write_book(Path("cards"), Publisher("vehicle_estimate: {divisor: 2}", misprints=()), 15)
    if settings:
        desk.write(settings, "")
    assert Path(desk.ok("calibrate", *paths, "--write", "--json").json["written"]) == Path(place)
    assert "calibrated" in desk.ok("explain", "tank_1_000", *paths).out


@pytest.mark.parametrize(
    ("settings", "place"), [("cards/gkdsl.yaml", FILE), ("gkdsl.yaml", "rules/calibration.yaml")]
)
def test_a_new_one_goes_with_the_projects_tables(desk, settings, place):
    desk.write(settings, ""), desk.write("cards/a.gk", tank())
    workspace = open_workspace([Path("cards")])
    assert calibration_path(workspace.project, None, workspace.files) == Path(place)


def test_it_is_never_written_in_the_library(desk):
    assert "[unwritable]" in desk.run("calibrate", CARDS / "gear_krieg", "--write").err


@pytest.mark.parametrize(
    ("rule", "fields", "cost"),
    [
        # 0.4 × ((12 + 3)² − 12²) ÷ 3 is 10.8.
        ("reinforced_armor: 0.5", {"perks": "reinforced_armor(6, front)"}, (34, 45)),
        ("offense_weight: 2", {}, (33, 44)),
        # The gun is 81 of its line's 106.6.
        ("turret_arc: 2", {}, (33, 42)),
        ("turret_arc: 2", {"weapons": "kwk_50mm_l60(arc: F, ammo: 80)"}, (33, 33)),
        ("fixed_arc: 0", {"weapons": "kwk_50mm_l60(arc: FF, ammo: 80)"}, (33, 24)),
        ("fixed_arc: 0", {"weapons": "kwk_50mm_l60(arc: ?, ammo: 80)"}, (33, None)),
        ("belt_weight: 0", {}, (33, 33)),
        # 5,000 rounds × 5 ÷ 250 × 1.2 ÷ 3 ÷ 3 is 13.3.
        ("belt_weight: 0", {"weapons": "light_mg(arc: T, ammo: 5000)"}, (36, 23)),
    ],
)
def test_a_house_rule_can_price_what_the_defaults_ignore(desk, rule, fields, cost):
    desk.write("gkdsl.yaml", SILHOUETTE)
    usual = tv(desk, **fields)
    desk.write("gkdsl.yaml", f"gear_krieg: {{vehicle_estimate: {{{rule}}}}}")
    assert (usual, tv(desk, **fields)) == cost


@pytest.mark.parametrize("place", ["rules/calibration.yaml", "cards/calibration.yaml"])
def test_one_that_is_out_of_reach_is_not_passed_over_in_silence(desk, place):
    desk.write(place, SAVED)
    desk.write("cards/a.gk", tank())
    assert "skipped-file" in desk.ok("check").err


def test_explain_says_when_a_house_rule_has_outdated_its_error(desk):
    desk.write(FILE, SAVED)
    desk.write("cards/a.gk", tank(perks="amphibious"))
    assert "calibrate again" not in desk.ok("explain", "tank").out
    desk.write("cards/gkdsl.yaml", "gear_krieg: {vehicle_estimate: {divisor: 1}}")
    assert "vehicle_estimate.divisor, so calibrate again" in desk.ok("explain", "tank").out


def test_show_and_diff_give_a_calibrated_price(desk):
    desk.write(FILE, SAVED)
    for folder in ("cards", "plain"):
        desk.write(f"{folder}/a.gk", tank(perks="amphibious"))
    assert desk.ok("show", "amphibious", "--json").json["calibrated"] == {"points": 10}
    added = desk.ok("diff", "plain", "cards", "--json").json["added"]
    assert [entry["id"] for entry in added] == ["perk_points"]


FROZEN = CARDS.parent / "tests/compatibility/format_1_1720462/project/rules/calibration.yaml"


@pytest.mark.parametrize("step", [11, pytest.param(1, marks=pytest.mark.slow)])
def test_a_file_that_is_cut_short_anywhere_is_an_error(desk, step):
    desk.write("cards/a.gk", tank())
    figures = {"handling": {"base": 3}, "vehicle_estimate": {"divisor": 2.25, "turret_arc": 1.5}}
    errors = dict.fromkeys(("mean_error", "median_error", "worst_error"), 1)
    figures = {group: {k: exact(v) for k, v in some.items()} for group, some in figures.items()}
    text = Calibration("gear_krieg", "silhouette", "printed", 20, errors, figures).text()
    for whole in (text, text.rstrip(), text.replace("\n", "\r\n")):
        desk.write(FILE, whole)
        assert gkdsl.check("cards") == []
    for length in range(0, len(text) - 1, step):
        desk.write(FILE, text[:length])
        assert "error" in [one["severity"] for one in gkdsl.check("cards")], text[:length]


@pytest.mark.parametrize(
    ("last", "severities"),
    [
        ("turret_arc: 1.61\n", []),
        ("turret_arc: 1.6", ["error"]),
        ("divisor: 2.", ["error"]),
        ("belt_weight: 0.584\n", ["error"]),
        ("plus_1: 1\n", ["error"]),
        ("range_exponent: 3\n", ["warning"]),
    ],
)
def test_a_file_with_no_last_line_is_judged_by_where_it_ends(desk, last, severities):
    desk.write("cards/a.gk", tank())
    text = FROZEN.read_text("utf-8")
    desk.write(FILE, cut := text[: text.index(f" {last}") + 1 + len(last)])
    assert [one["severity"] for one in gkdsl.check("cards")] == severities
    if last.endswith("\n"):
        desk.write(FILE, cut + "end: yes\n")
        assert gkdsl.check("cards") == []
