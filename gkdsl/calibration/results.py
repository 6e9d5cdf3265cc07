"""What a calibration found, and how far to trust it."""

from collections.abc import Mapping, Sequence
from math import log, sqrt
from statistics import fmean, median, stdev
from typing import Annotated, NamedTuple, TypedDict

from gkdsl.model.design import Parameter
from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact, decimal, exact, json_number
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted, listed
from gkdsl.rules.rulebook import Calibration, Rulebook

TARGETS = {"printed": "printed costs", "worth": "worth"}
_MOST_ERROR = 10**8  # the most that the file can hold
CardCount = Annotated[int, "How many different cards there are to fit to."]
FittedTo = Annotated[str, "What the fit aims at: `printed` costs, or `worth`."]


class ErrorsData(TypedDict):
    """The sizes of the estimates' errors."""

    mean_error: Annotated[float, "In percent."]
    median_error: Annotated[float, "In percent."]
    worst_error: Annotated[float, "In percent."]


class UnusedCardData(TypedDict):
    """A card that the fit cannot use."""

    id: Annotated[str, "The record's id."]
    reason: Annotated[str, "Why not, in words."]


UnusedCards = Annotated[list[UnusedCardData], "The cards that are left out."]


class TooFewCardsData(TypedDict):
    """With the error `too-few-cards`."""

    cards: CardCount
    needed: Annotated[int, "The fewest that a fit needs."]
    unused: UnusedCards


class FitAccuracyData(TypedDict):
    """How far to trust a calibrated cost."""

    fitted_to: FittedTo
    cards: CardCount
    held_out: Annotated[ErrorsData, "With each card priced by a fit that never saw it."]
    displaced: Annotated[list[str], "The fitted coefficients that a house rule has since changed."]


class FittedCard(NamedTuple):
    """One card, and its estimate in three ways."""

    unit: Unit
    target: float
    before: int
    held_out: int  # by a fit that never saw it
    fitted: int
    is_suspect: bool


class CalibrationResult(NamedTuple):
    game: str
    formula: str
    fitted_to: str
    cards: Sequence[FittedCard]
    left_out: Mapping[str, Sequence[Unit]]  # by the reason
    moved: Mapping[Parameter, Exact]
    fixed: Sequence[str]  # the house rules that the fit had to keep

    @property
    def suspects(self) -> list[FittedCard]:
        return [card for card in self.cards if card.is_suspect]

    def errors(self, held_out: bool, without_suspects: bool = False) -> dict[str, Exact]:
        """The errors of the held-out estimates, or else of the defaults, in percent."""
        cards = [card for card in self.cards if not (without_suspects and card.is_suspect)]
        ratios = ((card.held_out if held_out else card.before) / card.target for card in cards)
        each = [100 * abs(ratio - 1) for ratio in ratios] or [0]
        found = {"mean_error": fmean(each), "median_error": median(each), "worst_error": max(each)}
        return {name: exact(f"{min(error, _MOST_ERROR):.2f}") for name, error in found.items()}

    @property
    def is_better(self) -> bool:
        """Whether the held-out cards gain more than one standard error, and so more than luck."""
        cards = self.cards
        gains = [abs(log(c.before / c.target)) - abs(log(c.held_out / c.target)) for c in cards]
        return fmean(gains) > stdev(gains) / sqrt(len(gains))

    @property
    def calibration(self) -> Calibration:
        about = self.fitted_to, len(self.cards), self.errors(held_out=True)
        return Calibration(self.game, self.formula, *about, by_group(self.moved))


def by_group(moved: Mapping[Parameter, Exact]) -> dict[str, dict[str, Exact]]:
    figures: dict[str, dict[str, Exact]] = {}
    for parameter, value in moved.items():
        group, _, name = parameter.name.partition(".")
        figures.setdefault(group, {})[name] = value
    return figures


def left_out_words(left_out: Mapping[str, Sequence[Unit]]) -> str:
    reasons = [f"{counted(len(units), 'card')} with {why}" for why, units in left_out.items()]
    return f"Left out: {listed(reasons)}." if reasons else ""


def left_out_data(left_out: Mapping[str, Sequence[Unit]]) -> list[UnusedCardData]:
    return [{"id": unit.id, "reason": why} for why, units in left_out.items() for unit in units]


def errors_data(errors: Mapping[str, Exact]) -> ErrorsData:
    return {
        "mean_error": json_number(errors["mean_error"]),
        "median_error": json_number(errors["median_error"]),
        "worst_error": json_number(errors["worst_error"]),
    }


class FitAccuracy(NamedTuple):
    """How far to trust a calibrated cost."""

    calibration: Calibration
    displaced: list[str]  # the fitted coefficients that a house rule has since changed

    @property
    def sentence(self) -> str:
        found = self.calibration
        mean, middle, worst = (
            decimal(found.held_out[f"{name}_error"], 1) for name in ("mean", "median", "worst")
        )
        text = (
            f"Calibrated to the {TARGETS[found.fitted_to]} of {found.cards} cards. "
            f"On cards held out of the fit: mean error {mean}%, median {middle}%, worst {worst}%."
        )
        if self.displaced:
            text += f" A house rule has since changed {listed(self.displaced)}, so calibrate again."
        return text

    @property
    def data(self) -> FitAccuracyData:
        return {
            "fitted_to": self.calibration.fitted_to,
            "cards": self.calibration.cards,
            "held_out": errors_data(self.calibration.held_out),
            "displaced": self.displaced,
        }


def held_out_error(rules: Rulebook, ledger: Term | None) -> FitAccuracy | None:
    """The accuracy of a ledger that has calibrated figures. None for any other."""
    found = rules.calibration
    if not found or not ledger or "calibrated" not in marks_in(ledger):
        return None
    fitted = {f"{group}.{name}" for group, figures in found.figures.items() for name in figures}
    return FitAccuracy(found, sorted(ledger.house_rules & fitted))


def marks_in(term: Term) -> set[str | None]:
    return {term.mark, *(mark for inner in term.terms for mark in marks_in(inner))}
