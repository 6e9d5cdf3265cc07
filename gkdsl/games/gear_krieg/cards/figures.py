"""Figures as a card prints them, at the scale of play."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from gkdsl.games.gear_krieg.infantry.squads import SquadWeapon
from gkdsl.games.gear_krieg.parts import weapons
from gkdsl.games.gear_krieg.parts.gear import Signal
from gkdsl.games.gear_krieg.parts.mounts import FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.parts.weapons import BANDS, Range, RatedTrait, Weapon, has_trait
from gkdsl.games.gear_krieg.vehicles.design import Speed
from gkdsl.games.interface import Scope
from gkdsl.model.card import BLANK, Heading, Scale, Stat, or_blank
from gkdsl.model.cost import Basis, shown
from gkdsl.model.language import N_, _, named, ngettext, pgettext
from gkdsl.model.numbers import Exact, decimal, signed

Line = TypeVar("Line", WeaponLine, SquadWeapon)

NOTHING = "–"
_TACTICAL = re.compile(r"(?<![\d.,])(\d{1,6}) tactical (MU|turns?)\b|each tactical turn")
LEVELS = {"light": N_("Light"), "heavy": N_("Heavy"), "overkill": N_("Overkill")}
_SIDES = {
    "F": N_("front"),
    "FF": N_("fixed forward"),
    "Rt": N_("right"),
    "L": N_("left"),
    "Rr": N_("rear"),
}
_BANDS = N_("Short"), N_("Medium"), N_("Long"), N_("Extreme"), N_("Artillery")
_ARGUMENTS = {
    "rating": N_("R{n}"),
    "size": N_("Size {n}"),
    "ammo": N_("{n} rounds"),
    "seats": N_("{n} seats"),
}
_SCALES = {"tactical": N_("Tactical scale"), "skirmish": N_("Skirmish scale")}


def number(value: Exact | None, after: str = "") -> str:
    return BLANK if value is None else decimal(value) + after


def modifier(value: int | None) -> str:
    return BLANK if value is None else signed(value).replace("-", "−")


def multiplier(value: int | None) -> str:
    return or_blank(value, "×")


def tv(value: int | None, basis: Basis) -> str:
    return BLANK if value is None else shown(value, basis)


def name_of(name: str | None) -> str:
    return BLANK if name is None else named(name)


def in_all(label: str, has_effects: bool) -> str:
    """A label that says when effects are counted in its figure, so that nobody adds them again."""
    return _("{figure} in all", figure=label) if has_effects else label


def counted(count: int, name: str | None) -> str:
    return f"{count} × {or_blank(name)}" if count > 1 else or_blank(name)


def attack_stats(accuracy: int | None, damage: int | None) -> list[Stat]:
    return [Stat(_("Accuracy"), modifier(accuracy)), Stat(_("Damage"), multiplier(damage))]


def range_stats(bands: Sequence[str]) -> list[Stat]:
    """The four range bands, and the Artillery band if there is a fifth."""
    found = zip((*BANDS, "artillery"), _BANDS, bands, strict=False)
    return [Stat(_(label), reach, f"range.{band}") for band, label, reach in found]


def shot_headings() -> list[Heading]:
    """The columns that every table of weapons has. A key is the path of a figure in its line."""
    return [
        Heading(pgettext("range", "S"), key="range.short"),
        Heading(pgettext("range", "M"), key="range.medium"),
        Heading(pgettext("range", "L"), key="range.long"),
        Heading(pgettext("range", "Ex"), key="range.extreme"),
        Heading(_("Acc"), key="accuracy"),
        Heading(_("DM"), strong=True, key="damage"),
    ]


def heaviest_first(lines: Sequence[Line]) -> list[Line]:
    """Weapons by damage and ROF, with thrown and melee ones last. A `?` keeps its place."""

    def weight(line: Line) -> tuple[bool, int, int]:
        by_hand = has_trait(line.traits, "thrown") or has_trait(line.traits, "melee")
        return by_hand, -(line.damage or 0), -weapons.trait_rating(line.traits, "rof")

    known = iter(sorted((line for line in lines if line.damage is not None), key=weight))
    return [line if line.damage is None else next(known) for line in lines]


def signal(value: Signal | None, unknown: bool = False) -> str:
    if value is None:
        return BLANK if unknown else _("None")
    return f"{modifier(value.rating)}/{number(value.km, ' km')}"


def speed(value: Speed | None, given: bool = True) -> str:
    if value is None:
        return BLANK if given else _("None")
    return f"{or_blank(value.combat)}/{or_blank(value.top)}"


def feature(line: FeatureLine, scope: Scope) -> str:
    arguments = [_argument(name, value, line, scope) for name, value in line.arguments.items()]
    return counted(line.count, name_of(line.name)) + (
        f" ({', '.join(arguments)})" if arguments else ""
    )


def _argument(name: str, value: str | Exact | None, line: FeatureLine, scope: Scope) -> str:
    if name == "weapon" and isinstance(value, str):
        return named(scope.unit(("weapon", value), Weapon).name)
    if name == "arc" and line.rating is not None and value in _SIDES:
        return _(_SIDES[str(value)])
    shown = _(value) if isinstance(value, str) and name != "arc" else value
    shown = shown if isinstance(shown, str) else number(shown)
    if name in _ARGUMENTS:
        return _(_ARGUMENTS[name], n=shown)
    return {"damage": f"×{shown}", "span": f"{shown} m"}.get(name, shown)


class Distances:
    """Turns tactical MU and turns into what the table uses."""

    def __init__(self, scope: Scope, scale: Scale) -> None:
        self.name = scale.name or "tactical"
        self._scale, self._rules = scale, scope.rules
        self.unit = scale.unit if scale.length else _("MU")
        self.is_measured = bool(scale.length)

    def _times(self, column: str) -> int:
        return int(self._rules.table("play_scales").cell(f"{column}_multiplier", scale=self.name))

    @property
    def title(self) -> str:
        return _(_SCALES.get(self.name) or f"{self.name.title()} scale")

    @property
    def legend(self) -> str:
        length = self._scale.length
        detail = f", 1 {_('MU')} = {decimal(length)} {self.unit}" if length else ""
        unit = _("inches") if self._scale.length and self._scale.unit == "in" else self.unit
        return f"{self.title}{detail}, {_('ranges in {unit}', unit=unit)}"

    def on_table(self, mu: Exact | None) -> str:
        return BLANK if mu is None else decimal(mu * (self._scale.length or 1), 1)

    @cached_property
    def _range_multiplier(self) -> int:
        return self._times("range")

    def reach(self, tactical: int | None) -> str:
        return BLANK if tactical is None else self.on_table(tactical * self._range_multiplier)

    def turns(self, tactical: int | None) -> str:
        return BLANK if tactical is None else str(tactical * self._times("reload_time"))

    def bands(self, bands: Range | None, known: bool = True) -> list[str]:
        if bands is None:
            return [NOTHING if known else BLANK] * 4
        return [self.reach(band) for band in (bands.short, bands.medium, bands.long, bands.extreme)]

    @property
    def burst(self) -> int:
        """The rounds that a point of ROF spends."""
        return int(self._rules.table("play_scales").cell("rounds_per_rof_point", scale=self.name))

    def length(self, mu: Exact) -> str:
        return f"{self.on_table(mu)}\u00a0{self.unit}"

    def scaled_text(self, rule: str) -> str:
        """A rule in the current language, with `20 tactical MU` and the like at the scale of play.

        They become placeholders first, so that a translation is scaled too.
        """
        values: dict[str, str] = {}

        def placeholder(found: re.Match[str]) -> str:
            if found[2] == "MU":
                name, words = "distance", self.length(int(found[1]) * self._times("range"))
            elif found[2]:
                turns = int(self.turns(int(found[1])))
                name, words = "turns", ngettext("{n} turn", "{n} turns", turns)
            else:
                turns = int(self.turns(1))
                name, words = "each_turn", ngettext("each turn", "every {n} turns", turns)
            name += str(len(values) + 1) if values else ""
            values[name] = words
            return f"{{{name}}}"

        return _(_TACTICAL.sub(placeholder, rule), **values)

    def radius(self, rating: int) -> Exact:
        if rating == 0 and self.name == "skirmish":
            return self._rules.coefficients("skirmish")["ae0_radius"].value
        return rating * self._times("area_effect")

    def blast(
        self, traits: Sequence[RatedTrait], bands: Range | None, damage: int | None
    ) -> Exact | None:
        """The radius that a large gun with no AE has at skirmish scale."""
        if self.name == "skirmish" and bands and bands.extreme != 0 and not has_trait(traits, "ae"):
            rules = self._rules.coefficients("skirmish")
            for size in ("large", "small"):
                if (damage or 0) >= rules[f"{size}_blast_damage"].value:
                    return rules[f"{size}_blast_radius"].value
        return None

    def special(
        self, traits: Sequence[RatedTrait], bands: Range | None, damage: int | None
    ) -> list[str]:
        blast = self.blast(traits, bands, damage)
        return [*self.traits(traits), *([] if blast is None else [self.measured("AE", blast)])]

    def artillery(self, tactical: int) -> str:
        return f"{_('Artillery')}\u00a0{self.reach(tactical)}"

    def traits(self, traits: Iterable[RatedTrait]) -> Iterable[str]:
        for trait in traits:
            code, rating = named(or_blank(trait.code)), trait.rating
            if rating is None:
                yield code + (BLANK if trait.rated else "")
            elif trait.rule == "mr":
                yield self.measured(code, rating * self._times("range"))
            elif trait.rule == "ae":
                yield self.measured(code, self.radius(rating))
            else:
                yield code + (self.turns(rating) if trait.rule == "slow" else str(rating))

    def measured(self, code: str, mu: Exact) -> str:
        if self._scale.length and mu:
            return f"{code}\u00a0{self.length(mu)}"
        return code + decimal(mu)
