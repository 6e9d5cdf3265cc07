"""The arguments of a force's line, as an army builder's choices."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from gkdsl.games.gear_krieg.cards import figures
from gkdsl.games.gear_krieg.forces.fielding import Fielded, ap_lines, has_drugs
from gkdsl.games.gear_krieg.forces.purchases import Purchase
from gkdsl.games.gear_krieg.forces.support import Ammunition, Battery, Option
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.interface import Scope
from gkdsl.model.army_list import EXTRA, Pick
from gkdsl.model.numbers import Exact

GROUPS = {
    "quality": "Quality",
    "mission": "Mission",
    "morale": "Morale",
    "hero": "Hero",
    "area": "Area",
}
_USUAL_AMMO = "high_explosive"


class Argument(NamedTuple):
    """Its pick is part of an id in saved rosters, so that must never change."""

    pick: Pick
    name: str
    given: Mapping[str, Any]  # as the line has it


def _switch(key: str, name: str) -> Argument:
    return Argument((EXTRA, key), name, {key: True})


AP = _switch("ap", "AP ammunition")
CAMOUFLAGE = _switch("camouflage", "Camouflage")
DRUGS = _switch("combat_drugs", "Combat Drugs")


def at_quality(level: quality.Quality, scope: Scope) -> Argument:
    name = f"{level.title()} (Skill {quality.skill(level, scope)})"
    return Argument(("quality", level), name, {"quality": level})


def _mission(ammo: Ammunition, level: quality.Quality) -> Argument:
    """Each mission is rounded once, so its ammunition and its Quality are one choice."""
    given = {"quality": level, "ammo": ammo.id}
    return Argument(("mission", f"{ammo.id}:{level}"), f"{ammo.name}, {level.title()}", given)


def missions(battery: Battery, scope: Scope) -> list[Argument]:
    kinds = [scope.unit(("ammunition", id_), Ammunition) for id_ in scope.ids("ammunition")]
    return [
        _mission(kind, level)
        for kind in sorted(kinds, key=lambda kind: kind.id != _USUAL_AMMO)
        if kind.rockets or not battery.rockets
        for level in quality.LEVELS
    ]


def _morale(change: int) -> Argument:
    meaning = "worse" if change > 0 else "better" if change else "unchanged"
    name = f"Morale {figures.modifier(change)} ({meaning})"
    return Argument(("morale", str(change)), name, {"morale": change})


def morales(card: Costed) -> list[Argument]:
    """A Morale Quality is priced as one of these, so it needs no choices of its own."""
    return [_morale(change) for change in quality.CHANGES if change != _stated_morale(card)]


def _stated_morale(card: Costed) -> object:
    return card.record.values.get("morale", 0)


def led_by(hero: Hero) -> Argument:
    return Argument(("hero", hero.id), hero.name, {"hero": hero.id})


def over(area: Exact) -> Argument:
    return Argument(("area", str(area)), f"{figures.number(area)} MU²", {"area": area})


def laid_with(option: Option) -> Argument:
    return Argument((EXTRA, option.id), option.name, {"options": [{"id": option.id}]})


def surcharges(card: Costed) -> list[Argument]:
    """Those that are added last, at a flat price."""
    return [*([AP] if ap_lines(card) else []), CAMOUFLAGE]


def together(arguments: Sequence[Argument]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for argument in arguments:
        for name, value in argument.given.items():
            given[name] = given.get(name, []) + value if isinstance(value, list) else value
    return given


def written(line: Fielded | Purchase, scope: Scope) -> Iterator[Argument]:
    """Those that a line has."""
    if not line.unit:
        return
    if isinstance(line, Purchase):
        if line.quality:
            ammo = scope.unit(("ammunition", line.ammo or _USUAL_AMMO), Ammunition)
            yield _mission(ammo, line.quality)
        elif line.area:
            yield from map(laid_with, line.extras)
            yield from [over(line.area)] * (line.area != 1)
        return
    card = scope.unit(line.unit.record.key, Costed)
    if line.quality:
        yield at_quality(line.quality, scope)
    usual = quality.morale_of(_stated_morale(card), line.quality).change
    if line.morale is not None and line.morale != usual:
        yield _morale(line.morale)
    if line.hero:
        yield led_by(scope.unit(("hero", line.hero), Hero))
    yield from [DRUGS] * (line.combat_drugs and not has_drugs(card))
    yield from [AP] * line.ap + [CAMOUFLAGE] * line.camouflage
