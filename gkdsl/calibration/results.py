"""What a calibration found, and how far to trust it."""

from collections.abc import Mapping, Sequence
from math import log, sqrt
from statistics import fmean, median, stdev
from typing import Any, NamedTuple

from gkdsl.model.design import Parameter
from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact, decimal, exact, plain
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted, listed
from gkdsl.rules.rulebook import Calibration, Rulebook

TARGETS = {"printed": "printed costs", "worth": "worth"}
_MOST_ERROR = 10**8  # the most that the file can hold


class Priced(NamedTuple):
    """One card, and its estimate in three ways."""

    unit: Unit
    target: float
    before: int
    held_out: int  # by a fit that never saw it
    fitted: int
    is_suspect: bool

    @property
    def figures(self) -> list[str]:
        return [f"{self.target:.0f}", f"≈{self.fitted}"]

    def data(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in ("before", "held_out", "fitted")}
        return {"id": self.unit.id, "target": round(self.target, 2), **figures}


class Calibrated(NamedTuple):
    game: str
    formula: str
    fitted_to: str
    cards: Sequence[Priced]
    left_out: Mapping[str, Sequence[Unit]]  # by the reason
    moved: Mapping[Parameter, Exact]
    fixed: Sequence[str]  # the house rules that the fit had to keep

    @property
    def suspects(self) -> list[Priced]:
        return [card for card in self.cards if card.is_suspect]

    def errors(self, estimate: str, trusted_only: bool = False) -> dict[str, Exact]:
        """In percent, for `before` or `held_out`."""
        cards = [card for card in self.cards if not (trusted_only and card.is_suspect)]
        gaps = [100 * abs(getattr(card, estimate) / card.target - 1) for card in cards] or [0]
        found = {"mean_error": fmean(gaps), "median_error": median(gaps), "worst_error": max(gaps)}
        return {name: exact(f"{min(error, _MOST_ERROR):.2f}") for name, error in found.items()}

    @property
    def is_better(self) -> bool:
        """Whether the held-out cards gain more than one standard error, and so more than luck."""
        gains = [
            abs(log(c.before / c.target)) - abs(log(c.held_out / c.target)) for c in self.cards
        ]
        return fmean(gains) > stdev(gains) / sqrt(len(gains))

    @property
    def calibration(self) -> Calibration:
        about = self.fitted_to, len(self.cards), self.errors("held_out")
        return Calibration(self.game, self.formula, *about, by_group(self.moved))

    def moved_rows(self) -> list[list[str]]:
        """Each figure's name, its default and its fitted value."""
        return [[d.name, decimal(d.default, 4), decimal(v, 4)] for d, v in self.moved.items()]

    @property
    def about_suspects(self) -> str:
        return (
            "Check them for a misprint." if self.fitted_to == "printed" else "Price them by hand."
        )

    @property
    def error_title(self) -> str:
        return f"Error against the {TARGETS[self.fitted_to]} of {len(self.cards)} cards"

    def error_rows(self) -> list[list[str]]:
        """Each estimate's mean, median and worst."""
        rows = {"the defaults": self.errors("before"), "the fit, held out": self.errors("held_out")}
        if self.suspects:
            rows["the same, without the suspects"] = self.errors("held_out", trusted_only=True)
        return [[name, *(f"{decimal(e, 1)}%" for e in row.values())] for name, row in rows.items()]

    def caveats(self) -> list[str]:
        fixed = [
            f"House rules fix {listed(self.fixed)}, in the fit and in the defaults.",
            "If they do not suit the cards, sound cards can look like suspects.",
        ]
        return [*fixed * bool(self.fixed), *[left_out_words(self.left_out)] * bool(self.left_out)]

    def data(self) -> dict[str, Any]:
        def errors(trusted_only: bool) -> dict[str, Any]:
            return {e: _plain(self.errors(e, trusted_only)) for e in ("before", "held_out")}

        return {
            "formula": self.formula,
            "fitted_to": self.fitted_to,
            "cards": len(self.cards),
            "outliers": [card.unit.id for card in self.suspects],
            **errors(False),
            "without_outliers": errors(True),
            "better": self.is_better,
            "coefficients": [
                {"name": dial.name, "default": plain(dial.default), "value": plain(value)}
                for dial, value in self.moved.items()
            ],
            "house_rules": list(self.fixed),
            "units": [card.data() for card in self.cards],
            "unused": left_out_data(self.left_out),
        }


def by_group(moved: Mapping[Parameter, Exact]) -> dict[str, dict[str, Exact]]:
    figures: dict[str, dict[str, Exact]] = {}
    for dial, value in moved.items():
        group, _, name = dial.name.partition(".")
        figures.setdefault(group, {})[name] = value
    return figures


def left_out_words(left_out: Mapping[str, Sequence[Unit]]) -> str:
    reasons = [f"{counted(len(units), 'card')} with {why}" for why, units in left_out.items()]
    return f"Left out: {listed(reasons)}." if reasons else ""


def left_out_data(left_out: Mapping[str, Sequence[Unit]]) -> list[dict[str, str]]:
    return [{"id": unit.id, "reason": why} for why, units in left_out.items() for unit in units]


def _plain(errors: Mapping[str, Exact]) -> dict[str, int | float]:
    return {name: plain(error) for name, error in errors.items()}


class FitAccuracy(NamedTuple):
    sentence: str
    data: dict[str, Any]


def held_out_error(rules: Rulebook, ledger: Term | None) -> FitAccuracy | None:
    """How far to trust a ledger that has calibrated figures. None for any other."""
    found = rules.calibration
    if not found or not ledger or not _is_calibrated(ledger):
        return None
    mean, middle, worst = (
        decimal(found.held_out[f"{name}_error"], 1) for name in ("mean", "median", "worst")
    )
    fitted = {f"{group}.{name}" for group, figures in found.figures.items() for name in figures}
    displaced = sorted(ledger.house_rules & fitted)
    stale = f" A house rule has since changed {listed(displaced)}, so calibrate again."
    return FitAccuracy(
        f"Calibrated to the {TARGETS[found.fitted_to]} of {found.cards} cards. "
        f"On cards held out of the fit: mean error {mean}%, median {middle}%, worst {worst}%."
        + stale
        * bool(displaced),
        {
            "fitted_to": found.fitted_to,
            "cards": found.cards,
            "held_out": _plain(found.held_out),
            "displaced": displaced,
        },
    )


def _is_calibrated(term: Term) -> bool:
    return term.mark == "calibrated" or any(map(_is_calibrated, term.terms))
