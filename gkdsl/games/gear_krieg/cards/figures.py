"""Figures as a card prints them, at the scale of play."""

from collections.abc import Iterable, Sequence

from gkdsl.games.gear_krieg.parts.gear import Signal
from gkdsl.games.gear_krieg.parts.mounts import FeatureLine
from gkdsl.games.gear_krieg.parts.weapons import Range, RatedTrait, Weapon, has
from gkdsl.games.gear_krieg.vehicles.chassis import Speed
from gkdsl.games.interface import Scope
from gkdsl.model.card import BLANK, Scale, or_blank
from gkdsl.model.cost import Basis, shown
from gkdsl.model.numbers import Exact, decimal, signed

NOTHING = "–"
_SIDES = {"F": "front", "FF": "fixed forward", "Rt": "right", "L": "left", "Rr": "rear"}


def number(value: Exact | None, after: str = "") -> str:
    return BLANK if value is None else decimal(value) + after


def modifier(value: int | None) -> str:
    return BLANK if value is None else signed(value).replace("-", "−")


def multiplier(value: int | None) -> str:
    return or_blank(value, "×")


def tv(value: int | None, basis: Basis) -> str:
    return BLANK if value is None else shown(value, basis)


def counted(count: int, name: str | None) -> str:
    return f"{count} × {or_blank(name)}" if count > 1 else or_blank(name)


def signal(value: Signal | None, unknown: bool = False) -> str:
    if value is None:
        return BLANK if unknown else "None"
    return f"{modifier(value.rating)}/{number(value.km, ' km')}"


def speed(value: Speed | None, given: bool) -> str:
    if value is None:
        return BLANK if given else "None"
    return f"{or_blank(value.combat)}/{or_blank(value.top)}"


def feature(line: FeatureLine, scope: Scope) -> str:
    arguments = [_argument(name, value, line, scope) for name, value in line.arguments.items()]
    return counted(line.count, line.name) + (f" ({', '.join(arguments)})" if arguments else "")


def _argument(name: str, value: str | Exact | None, line: FeatureLine, scope: Scope) -> str:
    if name == "weapon" and isinstance(value, str):
        return scope.unit(("weapon", value), Weapon).name
    if name == "arc" and line.rating is not None and value in _SIDES:
        return _SIDES[str(value)]
    shown = value if isinstance(value, str) else number(value)
    forms = {"rating": "R{}", "damage": "×{}", "span": "{} m", "size": "Size {}"}
    return (forms | {"ammo": "{} rounds", "seats": "{} seats"}).get(name, "{}").format(shown)


class Distances:
    """Turns tactical MU and turns into what the table uses."""

    def __init__(self, scope: Scope, scale: Scale) -> None:
        self.name = scale.name or "tactical"
        self._scale, self._rules = scale, scope.rules
        self.unit = scale.unit if scale.length else "MU"

    def _times(self, column: str) -> int:
        return int(self._rules.table("play_scales").cell(f"{column}_multiplier", scale=self.name))

    @property
    def legend(self) -> str:
        length = self._scale.length
        detail = f", 1 MU = {decimal(length)} {self.unit}" if length else ""
        unit = "inches" if self.unit == "in" else self.unit
        return f"{self.name.title()} scale{detail}, ranges in {unit}"

    def on_table(self, mu: Exact | None) -> str:
        return BLANK if mu is None else decimal(mu * (self._scale.length or 1), 1)

    def reach(self, tactical: int | None) -> str:
        return BLANK if tactical is None else self.on_table(tactical * self._times("range"))

    def turns(self, tactical: int | None) -> str:
        return BLANK if tactical is None else str(tactical * self._times("reload_time"))

    def bands(self, bands: Range | None, known: bool = True) -> list[str]:
        if bands is None:
            return [NOTHING if known else BLANK] * 4
        return [self.reach(band) for band in (bands.short, bands.medium, bands.long, bands.extreme)]

    def special(
        self, traits: Sequence[RatedTrait], bands: Range | None, damage: int | None
    ) -> list[str]:
        """A weapon's traits, with the blast that a large gun has at skirmish scale."""
        found = list(self.traits(traits))
        if self.name == "skirmish" and bands and bands.extreme != 0 and not has(traits, "ae"):
            rules = self._rules.coefficients("skirmish")
            for size in ("large", "small"):
                if (damage or 0) >= rules[f"{size}_blast_damage"].value:
                    return [*found, self._measured("AE", rules[f"{size}_blast_radius"].value)]
        return found

    def traits(self, traits: Iterable[RatedTrait]) -> Iterable[str]:
        for trait in traits:
            code, rating = or_blank(trait.code), trait.rating
            if rating is None:
                yield code + (BLANK if trait.rated else "")
            elif trait.id == "mr":
                yield self._measured(code, rating * self._times("range"))
            elif trait.id == "ae" and rating == 0 and self.name == "skirmish":
                yield self._measured(code, self._rules.coefficients("skirmish")["ae0_radius"].value)
            elif trait.id == "ae":
                yield self._measured(code, rating * self._times("area_effect"))
            else:
                yield code + (self.turns(rating) if trait.id == "slow" else str(rating))

    def _measured(self, code: str, mu: Exact) -> str:
        if self._scale.length and mu:
            return f"{code}\u00a0{self.on_table(mu)}\u00a0{self.unit}"
        return code + decimal(mu)
