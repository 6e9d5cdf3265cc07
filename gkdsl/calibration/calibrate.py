"""Calibration: picks the cards, fits the estimate to them, and tries it on cards held out."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import NamedTuple

from gkdsl.calibration import results
from gkdsl.calibration.results import CalibrationResult, FittedCard, by_group
from gkdsl.model.design import Fitting, Parameter
from gkdsl.model.diagnostic import DiagnosticError, Progress
from gkdsl.model.hints import Action
from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact
from gkdsl.model.unit import Unit
from gkdsl.rules.rulebook import Calibration
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace

_LEAST_CARDS = 15
_FOLDS = 10


class TooFewCards(DiagnosticError):
    def __init__(self, noun: str, to: str, count: int, left_out: Mapping[str, list[Unit]]) -> None:
        having = "a printed cost" if to == "printed" else "a worth"
        message = (
            f"Calibrating needs {_LEAST_CARDS} different {noun}s with {having} and an estimate, "
            f"and there {'is' if count == 1 else 'are'} {count}: add {_LEAST_CARDS - count} more."
        )
        hint = (
            ("Give each card from the book its printed cost.", Action("calibrate_to_worth"))
            if to == "printed"
            else Action("calibrate_with_library")
        )
        super().__init__("too-few-cards", message, hint=(results.left_out_words(left_out), hint))
        unused = results.left_out_data(left_out)
        self.data = {"cards": count, "needed": _LEAST_CARDS, "unused": unused}


class _Card(NamedTuple):
    unit: Unit
    ledger: Term
    target: float


def catalog_to_calibrate(workspace: Workspace) -> Catalog:
    for catalog in workspace.catalogs_or_default:
        if catalog.game.design.fitting([], catalog, None):
            return catalog
    raise DiagnosticError("no-cost", f"{catalog.game.title} has no estimated costs to calibrate.")


def calibrate(
    workspace: Workspace, to: str, whole_library: bool, progress: Progress = lambda *_: None
) -> CalibrationResult:
    """Fits the estimate `to` `printed` or `worth`, from the defaults, whatever has been saved."""
    if not all(map(find_spec, ("numpy", "scipy"))):
        message = "Calibrating needs SciPy, a free maths package that is not installed here."
        raise DiagnosticError("system", message, hint=Action("install_scipy"))
    # The matrices are small, so more threads would only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from gkdsl.calibration.least_squares import FloatLedgers, fit

    catalog = catalog_to_calibrate(workspace)
    defaults = catalog.with_rules(catalog.rules.calibrated(None))
    fitting = catalog.game.design.fitting(catalog.units_to_review(whole_library), defaults, to)
    assert fitting
    parameters = fitting.parameters
    cards, left_out = _cards(fitting, to, _targets(catalog, [*fitting.ledgers], to))
    worked = FloatLedgers([card.ledger for card in cards], [one.name for one in parameters])
    designs = worked.roots
    if len(set(designs)) < _LEAST_CARDS:
        raise TooFewCards(fitting.noun, to, len(set(designs)), left_out)

    def moved_by(places: Sequence[int]) -> tuple[dict[Parameter, Exact], list[int]]:
        found = fit(worked.only(places), [cards[place].target for place in places], parameters)
        pairs = zip(parameters, found.values, strict=True)
        return {one: value for one, value in pairs if value != one.default}, found.suspects

    def calibration_of(moved: Mapping[Parameter, Exact]) -> Calibration:
        return Calibration(catalog.game.id, fitting.formula, to, 0, {}, by_group(moved))

    # Each fold is fitted afresh, so nothing that a card shows can reach its own held-out price.
    held_out: dict[int, int] = {}
    folds = _folds([card.unit for card in cards], designs)
    for done, fold in enumerate(folds):
        progress("Calibrating", done, len(folds) + 1)
        moved, _ = moved_by([place for place in range(len(cards)) if place not in fold])
        prices = _prices(catalog, [cards[place] for place in fold], calibration_of(moved))
        held_out |= zip(fold, prices, strict=True)
    moved, suspects = moved_by(range(len(cards)))
    progress("Calibrating", 1, 1)
    usual = catalog.game.design.fitting([], defaults, None)
    if usual and usual.formula == fitting.formula:
        before = [int(card.ledger.value) for card in cards]
    else:
        before = _prices(catalog, cards, None)
    after = _prices(catalog, cards, calibration_of(moved))
    priced = [
        FittedCard(card.unit, card.target, before[n], held_out[n], after[n], n in suspects)
        for n, card in enumerate(cards)
    ]
    ledgers = [card.ledger for card in cards] if catalog.rules.house_rules else []
    fixed = sorted({name for ledger in ledgers for name in ledger.house_rules})
    return CalibrationResult(catalog.game.id, fitting.formula, to, priced, left_out, moved, fixed)


def _targets(catalog: Catalog, units: Sequence[Unit], to: str) -> Mapping[Unit, float]:
    if to == "worth":
        return catalog.worths(units)
    return {u: u.cost.printed for u in units if u.cost and u.cost.printed is not None}


def _cards(
    fitting: Fitting, to: str, targets: Mapping[Unit, float]
) -> tuple[list[_Card], dict[str, list[Unit]]]:
    cards, left_out = [], defaultdict(list)
    for unit, ledger in fitting.ledgers.items():
        target = targets.get(unit)
        if to == "printed" and target is None:
            continue
        if not unit.is_evidence:
            left_out["figures that are filled in"].append(unit)
        elif ledger is None or target is None:
            left_out["a `?` that matters"].append(unit)
        elif to == "printed" and unit.printed.erratum:
            left_out["an erratum"].append(unit)
        elif target < 1:
            # No estimate is that low.
            left_out[f"a {'cost' if to == 'printed' else 'worth'} below 1"].append(unit)
        else:
            cards.append(_Card(unit, ledger, target))
    return cards, dict(left_out)


def _folds(units: Sequence[Unit], designs: Sequence[int]) -> list[list[int]]:
    """The places of the cards to hold out together.

    A card would give away the price of its copies and its variants, so they go with it, unless
    the family is so large that the rest could not be fitted.
    """
    among = {unit.id: design for unit, design in zip(units, designs, strict=True)}
    heads: dict[int, int] = {}
    for unit, design in zip(units, designs, strict=True):
        ancestors = [among[record.id] for record in unit.record.ancestors() if record.id in among]
        heads.setdefault(design, ancestors[-1] if ancestors else design)
    sizes = Counter(heads.values())
    families = defaultdict(list)
    for place, design in enumerate(designs):
        is_large = sizes[heads[design]] > len(heads) / 4
        families[design if is_large else heads[design]].append(place)
    folds: list[list[int]] = [[] for _ in range(min(_FOLDS, len(families)))]
    for family in sorted(families.values(), key=len, reverse=True):
        min(folds, key=len).extend(family)
    return folds


def _prices(catalog: Catalog, cards: Sequence[_Card], calibration: Calibration | None) -> list[int]:
    """The cards' estimates, from new ledgers: other coefficients may pick another best weapon."""
    trial = catalog.with_rules(catalog.rules.calibrated(calibration))
    found = catalog.game.design.fitting([card.unit for card in cards], trial, None)
    assert found
    return [int((found.ledgers[card.unit] or card.ledger).value) for card in cards]
