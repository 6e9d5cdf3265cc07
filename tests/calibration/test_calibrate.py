"""The fit, on books of cards that were priced by other coefficients."""

import random
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import gkdsl
from benchmarks.calibrating import (
    PUBLISHERS,
    Publisher,
    designs,
    estimates,
    mean_error,
    save,
    write_book,
)
from gkdsl.calibration.least_squares import FloatLedgers
from gkdsl.pipeline import open_workspace
from gkdsl.rules.rulebook import Calibration
from gkdsl.schema import bundle
from gkdsl.schema.bundle import CARDS

from support import SILHOUETTE, seeds, tank

CUBE = PUBLISHERS["the family's cube"]
HIGHER_PRICES = Publisher("vehicle_estimate: {divisor: 2}", misprints=())
SAVED = Path("cards/rules/calibration.yaml")
SPEED = "gear_krieg: {vehicle_estimate: {range_exponent: 2%s}}"


def book(publisher=HIGHER_PRICES, cards=20):
    return write_book(Path("cards"), publisher, cards)


def quick(desk, also=""):
    """With the exponent settled, a fit takes a quarter of the time."""
    desk.write("cards/gkdsl.yaml", SPEED % also)


def moved(answer):
    return {found["name"]: found["value"] for found in answer["coefficients"]}


@pytest.mark.parametrize(
    "name", [name for name in PUBLISHERS if "misprints" in name or "cheap" in name]
)
@pytest.mark.slow
def test_sixty_cards_price_unseen_designs(desk, name):
    publisher = PUBLISHERS[name]
    true = book(publisher, 60)
    assert mean_error(Path("cards"), true) > 10
    answer = desk.ok("calibrate", "--write", "--json").json
    assert mean_error(Path("cards"), true) < 5
    assert answer["cards"] == 60
    assert answer["outliers"] == [f"tank_1_{n:03}" for n in range(len(publisher.misprints))]
    assert answer["without_outliers"]["held_out"]["mean_error"] < 5
    # The misprints are held out too, and nothing hides them.
    assert answer["held_out"]["worst_error"] > 45


@pytest.mark.slow
def test_the_exponent_and_the_prices_of_perks_are_found(desk):
    book(CUBE._replace(prices="perk amphibious extends amphibious { points: 7 }"), 40)
    figures = moved(desk.ok("calibrate", "--json").json)
    assert figures["vehicle_estimate.range_exponent"] == 3
    assert figures["perk_points.amphibious"] == pytest.approx(7, abs=0.7)
    # No card has these.
    assert not {"vehicle_estimate.thrown_divisor", "handling.plus_1"} & figures.keys()
    assert not SAVED.exists()


def in_floats(ledgers, values):
    return ledgers.totals(np.array([[float(value)] for value in values]))[:, 0].tolist()


@pytest.mark.parametrize("seed", seeds(1, 4))
def test_the_floats_agree_with_the_exact_estimate(desk, seed):
    save(Path("cards/a.gk"), designs(30, seed))
    odd = {
        "flawed": {"flaws": "exposed_crew_compartment, overheating", "deployment": "10km"},
        "one_point": {"perks": "ammo_storage", "maneuver": "+2", "fire_control": "+1"},
        "bins": {"weapons": "2 x light_mg(arc: FF)", "ammo_bins": "light_mg(ammo: 900)"},
        "tiny": {"armor": "1", "ground": "1/1", "crew": "1", "weapons": None},
    }
    desk.write("cards/b.gk", "".join(tank(id_, **fields) for id_, fields in odd.items()))
    catalog, dice = open_workspace([Path("cards")]).catalog("gear_krieg"), random.Random(seed)
    usual = catalog.game.design.fitting(catalog.all_units(), catalog, "printed")
    values, figures = [], {}
    for parameter in usual.parameters:
        value = (parameter.default + Fraction(1, 4)) * Fraction(dice.randint(30, 300), 100)
        values.append(dice.randint(1, 4) if parameter.is_integer else value)
        group, name = parameter.name.split(".")
        figures.setdefault(group, {})[name] = values[-1]
    rules = catalog.rules.calibrated(
        Calibration("gear_krieg", "silhouette", "printed", 1, {}, figures)
    )
    other = catalog.game.design.fitting(catalog.all_units(), catalog.with_rules(rules), None)
    known = [unit for unit, ledger in usual.ledgers.items() if ledger]
    worked = FloatLedgers([usual.ledgers[u] for u in known], [d.name for d in usual.parameters])
    defaults = [parameter.default for parameter in usual.parameters]
    assert len(known) > 70
    assert in_floats(worked, values) == [other.ledgers[unit].value for unit in known]
    assert in_floats(worked, defaults) == [usual.ledgers[u].value for u in known]


def test_the_floats_agree_with_the_exact_combat_estimate(desk):
    save(Path("cards/a.gk"), designs(30, 1))
    catalog = open_workspace([Path("cards")]).catalog("gear_krieg")
    fitting = catalog.game.design.fitting(catalog.all_units(), catalog, "worth")
    ledgers = [*filter(None, fitting.ledgers.values())]
    worked = FloatLedgers(ledgers, [parameter.name for parameter in fitting.parameters])
    assert len(ledgers) > 70
    # The exact square root is cut to two places, which can change the rounding.
    expected = pytest.approx([one.value for one in ledgers], abs=1)
    assert in_floats(worked, [parameter.default for parameter in fitting.parameters]) == expected


@pytest.mark.parametrize(
    ("to", "one"),
    [
        ("printed", "perk_points_per_rating.reinforced_armor"),
        pytest.param("worth", "combat_formula.scale", marks=pytest.mark.slow),
    ],
)
def test_whatever_a_fit_can_give_can_be_read_back(to, one):
    catalog = open_workspace([CARDS]).catalog("gear_krieg")
    groups = bundle.load("gear_krieg/calibration")["properties"]["coefficients"]["properties"]
    dials = catalog.game.design.fitting(catalog.all_units(), catalog, to).parameters
    assert one in [parameter.name for parameter in dials]
    for parameter in dials:
        group, name = parameter.name.split(".")
        shape = (
            groups[group].get("properties", {}).get(name) or groups[group]["additionalProperties"]
        )
        assert float(shape["minimum"]) <= parameter.least <= parameter.most <= shape["maximum"]


@pytest.mark.slow
def test_a_cards_own_price_never_reaches_its_held_out_estimate(desk):
    book(CUBE)
    first = desk.ok("calibrate", "--json").json["units"]
    cost = first[-1]["target"]
    start, _, end = Path("cards/book.gk").read_text().rpartition(f"printed_tv: {cost}")
    desk.write("cards/book.gk", f"{start}printed_tv: {cost + 2}{end}")
    second = desk.ok("calibrate", "--json").json["units"]
    assert second[-1]["held_out"] == first[-1]["held_out"]
    assert [card["held_out"] for card in second] != [card["held_out"] for card in first]


@pytest.mark.slow
def test_a_fit_is_the_same_each_time_whatever_is_saved(desk):
    book(), quick(desk)
    first, text = desk.ok("calibrate", "--write", "--json").json, SAVED.read_text()
    desk.write(SAVED, text.replace("    divisor: ", "    divisor: 9"))
    assert desk.ok("calibrate", "--write", "--json").json == first
    assert SAVED.read_text() == text


def test_cards_that_the_defaults_price_need_no_calibration(desk):
    book(Publisher("", misprints=(3,))), quick(desk)
    output = desk.ok("calibrate", "--write").out
    assert "no better than the defaults, so there is nothing to save" in output
    assert "tank_1_000" in output
    assert not SAVED.exists()


@pytest.mark.slow
def test_prices_at_random_are_not_learnt(desk):
    dice = random.Random(3)
    cards = {id_: f | {"printed_tv": dice.randint(10, 200)} for id_, f in designs(20, 1).items()}
    save(Path("cards/a.gk"), cards), quick(desk)
    answer = desk.ok("calibrate", "--json").json
    assert answer["held_out"]["mean_error"] > 40
    for found in answer["coefficients"]:
        if found["default"] and found["name"] != "vehicle_estimate.divisor":
            assert 1 / 3 < found["value"] / found["default"] < 3


@pytest.mark.slow
def test_what_house_rules_fix_is_not_fitted(desk):
    book(PUBLISHERS["other prices for perks"], 30), quick(desk, ", divisor: 4")
    desk.write("cards/perks.gk", "perk amphibious extends amphibious { points: 2 }")
    figures = moved(answer := desk.ok("calibrate", "--json").json)
    assert "vehicle_estimate.divisor" in answer["house_rules"]
    assert "flaw_points.overheating" in figures
    assert not {"vehicle_estimate.divisor", "perk_points.amphibious"} & figures.keys()


def test_house_rules_can_leave_nothing_to_fit(desk):
    rules = open_workspace([CARDS]).catalog("gear_krieg").rules
    groups = ("vehicle_estimate", "handling", "targeting")
    fixed = {g: {n: float(c.value) for n, c in rules.coefficients(g).items()} for g in groups}
    desk.write("gkdsl.yaml", f"gear_krieg: {fixed}")
    desk.write("cards/a.gk", "".join(tank(f"t{n}", armor=n, printed_tv=50) for n in range(5, 25)))
    answer = desk.ok("calibrate", "--json").json
    assert (answer["better"], answer["coefficients"]) == (False, [])


@pytest.mark.slow
def test_only_a_cards_own_printed_cost_counts(desk):
    book(cards=11)
    more = [
        "vehicle unprinted extends tank_1_000 { armor: 30 }",
        "vehicle printed extends tank_1_000 { armor: 30\n printed_tv: 99 }",
        "vehicle copy extends tank_1_000 { printed_tv: 99 }",
        tank("no_armor", armor="?", printed_tv=30),
        tank("no_arc", weapons="m3_75mm(arc: ?, ammo: 9)", printed_tv=30),
        tank("wrong", printed_tv=3, erratum='"A misprint"'),
        tank("free", printed_tv=0),
    ]
    desk.write("cards/more.gk", "\n".join(more))
    result = desk.run("calibrate", "--json", "--write")
    assert (result.status, result.json["cards"], result.json["needed"]) == (1, 12, 15)
    assert {c["id"] for c in result.json["unused"]} == {"no_armor", "no_arc", "wrong", "free"}
    assert "there are 12: add 3 more" in desk.run("calibrate").err
    assert not SAVED.exists()


def test_variants_of_one_card_are_fitted_by_their_own_estimates(desk):
    variants = [
        f"vehicle v{n} extends tank {{ armor: {n}\n printed_tv: {n * n // 3 + 20} }}\n"
        for n in range(13, 30)
    ]
    desk.write("cards/a.gk", tank(printed_tv=68) + "".join(variants)), quick(desk)
    answer = desk.ok("calibrate", "--write", "--json").json
    assert answer["held_out"]["mean_error"] < 3
    assert Path(answer["written"]).samefile(SAVED)
    # Tied to its parent, it would be 68 + 3.
    assert answer["units"][1]["before"] == 36


@pytest.mark.slow
def test_fitted_to_worth_silhouettes_median_gap_falls_by_a_third(desk):
    desk.write("gkdsl.yaml", SILHOUETTE)
    answer = desk.ok("calibrate", "--to", "worth", "--write", "--json").json
    assert (answer["formula"], answer["cards"] > 40) == ("silhouette", True)
    assert answer["held_out"]["median_error"] < answer["before"]["median_error"] * 2 / 3
    # The saved prices are the fitted ones, and they leave worth as it was.
    desk.write("mine.gk", "vehicle mine extends t26")
    (t26,) = (card for card in answer["units"] if card["id"] == "t26")
    units = desk.ok("balance", "mine.gk", "--json").json["units"]
    (mine,) = (unit for unit in units if unit["id"] == "mine")
    assert mine["tv"] == t26["fitted"] != t26["before"]
    assert mine["worth"] == pytest.approx(t26["target"], abs=0.1)


@pytest.mark.slow
def test_fitted_to_worth_a_combat_calibration_is_saved_and_is_in_force(desk):
    save(Path("cards/a.gk"), designs(20, 1))
    # The defaults were fitted to worth already, so a house rule puts them out.
    desk.write("cards/gkdsl.yaml", "gear_krieg: {vehicle_extras: {point: 0.1}}")
    answer = desk.ok("calibrate", "--to", "worth", "--write", "--json").json
    assert answer["formula"] == "combat"
    assert "formula: combat\n" in SAVED.read_text()
    assert answer["held_out"]["median_error"] < answer["before"]["median_error"] * 2 / 3
    assert "unused-rule" not in [problem["code"] for problem in gkdsl.check("cards")]
    fitted = {card["id"]: card["fitted"] for card in answer["units"]}
    assert fitted.items() <= estimates(Path("cards")).items()
    assert fitted != {card["id"]: card["before"] for card in answer["units"]}
    output = desk.ok("explain", "tank_1_000").out
    assert "firepower × endurance" in output and "Calibrated to the worth of" in output


def test_a_game_with_no_estimate_is_refused(desk):
    assert "[no-cost]" in desk.run("calibrate", CARDS / "blood_sweat_tears").err


def test_without_scipy_it_says_what_to_install(desk, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    result = desk.run("calibrate")
    assert result.status == 1
    assert "error[system]: Calibrating needs SciPy" in result.err
    assert 'pip install ".[calibrate]"' in result.err
