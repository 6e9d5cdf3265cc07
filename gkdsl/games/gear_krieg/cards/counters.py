"""The counters that a force can need in play. How many of each to print is our choice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from gkdsl.games.gear_krieg.cards import figures
from gkdsl.games.gear_krieg.combat.situation import effects_with
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.forces.fielding import Fielded, mounted_weapons
from gkdsl.games.gear_krieg.forces.force import Force, ForceLines
from gkdsl.games.gear_krieg.forces.support import Aircraft, Ammunition, Battery, Minefield, Purchase
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad, SquadWeapon
from gkdsl.games.gear_krieg.parts import effects
from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.parts.weapons import has_trait
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.card import Piece, Scale
from gkdsl.model.language import N_, _, named
from gkdsl.model.unit import Unit

_SIZE = (20.0, 20.0)
_MOST = 36  # of one type: a large force never has every unit marked at once
_RANGING_SHOTS = 3  # for each battery
# One color for each purpose.
_MOVE, _ACT, _HARM = "#3b5772", "#2f6150", "#e0b040"
_FIRE, _CLOUD, _GROUND = "#a8392b", "#c9ccce", "#5c4630"
_PRINTING_ORDER = (_MOVE, _ACT, _HARM, _FIRE, _CLOUD, _GROUND)
_ATTACK, _ALL_ROLLS = N_("{modifier} attack"), N_("{modifier} all rolls")
_SPEEDS = {
    "stationary": N_("Stationary"),
    "half": N_("Half speed"),
    "combat": N_("Combat speed"),
    "top": N_("Top speed"),
}


class _CounterType(NamedTuple):
    id: str
    title: str
    text: str
    color: str
    emblem: str
    modifier: str = ""  # for its text
    is_named: bool = False  # its title is a record's name

    def piece(self, copy: int, owner: str) -> Piece:
        if self.is_named:
            title, _bracket, more = named(self.title).removesuffix(" Mines").partition(" (")
            text = self.text or more.rstrip(")")
        else:
            title, text = _(self.title), _(self.text, modifier=self.modifier)
        id_ = f"counter-{self.id}-{copy}"
        return Piece(id_, title, text, self.color, _SIZE, self.emblem, owner=owner)


_Needs = Iterator[tuple[_CounterType, int]]

_ACQUIRED = _CounterType("acquired", N_("Acquired"), "", _ACT, "sight")
_RELOADING = _CounterType("reloading", N_("Reloading"), "", _ACT, "shell")
_SET_UP = _CounterType("set-up", N_("Set up"), "", _ACT, "tripod")
_STUNNED = _CounterType("stunned", N_("Stunned"), N_("−1 action"), _HARM, "star")
_SATURATION = _CounterType("saturation", N_("Saturation"), "", _FIRE, "burst")
_AIM = _CounterType("aim", N_("Aim point"), "", _FIRE, "sight")
_RANGING = _CounterType("ranging", N_("Ranging"), N_("+1 to aim"), _FIRE, "rings")
_BY_TRAIT = {
    "slow": _RELOADING,
    "rof": _SATURATION,
    "sb": _CounterType("burning", N_("Burning"), "", _FIRE, "flame"),
    "persistent": _CounterType("persistent", N_("Persistent"), "", _CLOUD, "cloud"),
    "ill": _CounterType("blinded", N_("Blinded"), "", _HARM, "sun"),
}


def counters(force: Force, scope: Scope, scale: Scale) -> list[Piece]:
    needed = _CounterTally(scope, scale).of(force.roster)
    return [
        type_.piece(copy, named(force.name))
        for type_ in sorted(needed, key=lambda type_: _PRINTING_ORDER.index(type_.color))
        for copy in range(1, min(needed[type_], _MOST) + 1)
    ]


class _CounterTally:
    def __init__(self, scope: Scope, scale: Scale) -> None:
        self._scope, self._tables = scope, CombatTables(scope)
        self._is_skirmish = scale.name == "skirmish"
        self._counted: dict[int, Counter[_CounterType]] = {}

    def of(self, roster: ForceLines) -> Counter[_CounterType]:
        """The counters that a roster needs. One that is nested many times is counted once."""
        if id(roster) not in self._counted:
            found = Counter[_CounterType]()
            for number, line in enumerate(roster.units):
                inner = roster.inner.get(number)
                for type_, count in self.of(inner).items() if inner else self._unit(line):
                    found[type_] += count * line.count
            for bought in roster.support:
                for type_, count in _support(bought):
                    found[type_] += count
            self._counted[id(roster)] = found
        return self._counted[id(roster)]

    def _unit(self, line: Fielded) -> _Needs:
        unit = line.unit
        hero = self._scope.unit(("hero", line.hero), Hero) if line.hero else unit
        abilities = hero.ability_rules if isinstance(hero, Hero) else ()
        if isinstance(unit, (Vehicle, Squad, Hero)):
            yield from self._extra_actions(self._most_actions(unit, hero) - 1)
        if isinstance(unit, Vehicle):
            yield from self._vehicle(unit)
        elif isinstance(unit, (Squad, Hero)):
            arms = [*unit.weapons, *(hero.weapons if isinstance(hero, Hero) else ())]
            yield from _weapons(arms)
            is_heavy = any(has_trait(weapon.traits, "heavy") for weapon in arms)
            yield _SET_UP, is_heavy and "real_gun" not in abilities
        yield from self._mounted(mounted_weapons(unit))
        if _can_be_pinned(unit) and "unpinnable" not in abilities:
            by = _signed(self._tables.coefficient("pinned"))
            yield (
                _CounterType("pinned", N_("Pinned"), _ATTACK, _HARM, "down", by),
                2,
            )  # as a wound gives
        if line.transport:
            carrier = line.parts[-1]
            yield from ((type_, count * carrier.count) for type_, count in self._unit(carrier))

    def _most_actions(self, unit: Vehicle | Squad | Hero, hero: Unit | None) -> int:
        """With `?` for its actions, a vehicle may have two."""
        usual = unit.actions or 2 if isinstance(unit, Vehicle) else 1
        own = effects_with(unit, hero if isinstance(hero, Hero) else None)
        return max(effects.actions(own, usual, speed) for speed in _SPEEDS)

    def _vehicle(self, unit: Vehicle) -> _Needs:
        if unit.speeds:
            for pace, (rule, title) in enumerate(_SPEEDS.items()):
                by = _signed(self._tables.attack(rule))
                yield _CounterType(rule, title, _ATTACK, _MOVE, f"pace:{pace}", by), 1
        yield _SET_UP, any(perk.rule == "stabilizer_mount" for perk in (*unit.perks, *unit.flaws))
        if self._scope.rules.setting("ruleset") == "demo":
            yield _CounterType("light", N_("Light"), N_("damage"), _HARM, "burst"), 1
            yield _CounterType("heavy", N_("Heavy"), N_("damage"), _HARM, "flame"), 1
        else:
            yield _STUNNED, 1

    def _extra_actions(self, most: int) -> _Needs:
        rolls, most = (_ALL_ROLLS, min(most, 1)) if self._is_skirmish else (_ATTACK, most)
        by = _signed(self._tables.attack("extra_action"))
        yield _CounterType("extra-action", N_("Extra action"), rolls, _ACT, "plus", by), most

    def _mounted(self, lines: Sequence[WeaponLine]) -> _Needs:
        yield from _weapons(lines)
        if self._is_skirmish and lines:
            yield _ACQUIRED, 1
            quick = ("rof", "melee", "thrown", "slow")  # a Slow weapon has its counter already
            yield _RELOADING, sum(not any(has_trait(w.traits, t) for t in quick) for w in lines)


def _signed(modifier: int) -> str:
    return figures.modifier(modifier) if modifier else "+0"


def _can_be_pinned(unit: Unit | None) -> bool:
    """Whether it is shot at as infantry, as the crew of a gun with no armor is."""
    if isinstance(unit, Gun):
        return "armor" not in unit.record
    return isinstance(unit, Hero) or (isinstance(unit, Squad) and not unit.zombies)


def _weapons(weapons: Sequence[WeaponLine | SquadWeapon]) -> _Needs:
    traits = {trait.rule for weapon in weapons for trait in weapon.traits}
    if any(isinstance(weapon, SquadWeapon) and weapon.massed_rof for weapon in weapons):
        traits.add("rof")
    yield from ((type_, 1) for trait, type_ in _BY_TRAIT.items() if trait in traits)
    if "if" in traits:
        yield from ((_AIM, 1), (_RANGING, 2))


def _support(bought: Purchase) -> _Needs:
    unit = bought.unit
    if isinstance(unit, Battery):
        yield from ((_AIM, bought.count), (_RANGING, _RANGING_SHOTS))
        for ammo in bought.extras:
            if isinstance(ammo, Ammunition) and ammo.effect:
                emblem = "sun" if ammo.id == "illumination" else "cloud"
                type_ = _CounterType(
                    f"ammo-{ammo.id}", ammo.name, "", _CLOUD, emblem, is_named=True
                )
                yield type_, bought.count
    elif isinstance(unit, Aircraft):
        # One for each end of the run.
        yield _CounterType("air-strike", N_("Air strike"), "", _FIRE, "arrow"), 2
    elif isinstance(unit, Minefield):
        title, damage = unit.name, figures.multiplier(unit.damage)
        type_ = _CounterType(f"mines-{unit.id}", title, damage, _GROUND, "mine", is_named=True)
        yield type_, bought.count * ceil(bought.area or 1)
