"""The rules of fire: who places how many markers, and what the markers do."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from gkdsl.games.blood_sweat_tears.deck import led_units, listed_keys
from gkdsl.games.blood_sweat_tears.units import (
    Base,
    Company,
    Fire,
    MovingFire,
    Platoon,
    Section,
    Vehicle,
    Weapon,
    is_hmg,
    weapon_of,
)
from gkdsl.games.interface import Scope
from gkdsl.model.language import N_, ngettext
from gkdsl.model.unit import Unit

if TYPE_CHECKING:
    from icepool import Die

OUTCOMES = ("no_effect", "pin", "suppress", "kill")
CLOSE_COMBAT = "close combat"
Hits = tuple[int, int, int]  # pins, suppressions and kills


class Resilience(NamedTuple):
    """How a base takes fire."""

    extra_dice: int = 0  # rolled besides one for each marker on it
    kills: int = 2  # that remove it

    @property
    def rule(self) -> str:
        removal = ngettext("removed by {n} Kill.", "removed by {n} Kills.", self.kills)
        if not self.extra_dice:
            return removal
        return ngettext(
            "rolls {n} more die than it has fire markers, and is {removal}",
            "rolls {n} more dice than it has fire markers, and is {removal}",
            self.extra_dice,
            removal=removal,
        )


def resilience(base: str | None, scope: Scope) -> Resilience:
    weapon = scope.unit(("base", base), Base).weapon if base else None
    if weapon and scope.unit(("weapon", weapon), Weapon).template == "flamethrower":
        table = scope.rules.table("flamethrower")
        extra, kills = (table.cell("value", rule=rule) for rule in Resilience._fields)
        return Resilience(extra, max(1, kills))
    return Resilience()


def short_range(scope: Scope) -> int:
    return int(scope.rules.table("reach_of_short_range").cell("cm", rule="short"))


def marker_count(rule: str, scope: Scope) -> int:
    return int(scope.rules.table("marker_counts").cell("markers", rule=rule))


def is_crew(base: Base, scope: Scope) -> bool:
    weapon = weapon_of(base, scope)
    return base.crew or bool(weapon and weapon.crewed)


def moving_fire(base: Base, scope: Scope) -> MovingFire | None:
    weapon = weapon_of(base, scope)
    return None if not weapon or base.extra_base or is_crew(base, scope) else weapon.moving_fire


def firing_move(base: Base, scope: Scope) -> int | None:
    """The cm that it can move if it fires. None if it cannot do both."""
    moves, weapon = scope.rules.table("movement"), weapon_of(base, scope)
    if weapon and weapon.template == "flamethrower" and not is_crew(base, scope):
        return int(moves.cell("cm", rule="flamethrower"))
    may = moving_fire(base, scope) or not (weapon or base.crew)
    return int(moves.cell("cm", rule="fire_and_move")) if may else None


def as_rifles(scope: Scope) -> Fire:
    """What a crew fires in place of its weapon."""
    fire = scope.unit(("weapon", "rifles"), Weapon).stationary or Fire(None, None, None)
    fewer = marker_count("as_rifles", scope)
    short, long = (figure and max(0, figure - fewer) for figure in (fire.short, fire.long))
    return Fire(short, fire.cm, long)


def assumed_markers(weapon: Weapon | None, scope: Scope) -> int | None:
    """An HMG's ordinary fire, for as long as its own figures are lost."""
    fire = weapon and weapon.stationary
    is_lost = not fire or (fire.short, fire.long) == (None, None)
    return marker_count("hmg", scope) if is_hmg(weapon) and is_lost else None


class Firer(NamedTuple):
    """A base, or else one of a vehicle's guns."""

    id: str
    name: str
    weapon: Weapon | None
    base: Base | None = None


def guns(vehicle: Vehicle, scope: Scope) -> list[Firer]:
    """Their ids are the vehicle's fields."""
    main = scope.unit(("weapon", vehicle.main_gun), Weapon) if vehicle.main_gun else None
    found = [Firer("main_gun", N_("Main gun"), main)] if "main_gun" in vehicle.record else []
    for field, name in (("hull_mg", N_("Hull MG")), ("pintle_mg", N_("Pintle MG"))):
        if vehicle.record.switch(field):
            found.append(Firer(field, name, scope.unit(("weapon", "hmg"), Weapon)))
    return found


def firers(unit: Unit, scope: Scope) -> list[Firer]:
    """Every base and gun in a unit, however many are alike."""
    if isinstance(unit, Base):
        return [Firer(unit.id, unit.name, weapon_of(unit, scope), unit)]
    if isinstance(unit, Vehicle):
        return [g._replace(id=unit.id, name=f"{unit.name}: {g.name}") for g in guns(unit, scope)]
    ids, below = [], [*listed_keys(unit.record, "platoons"), *led_units(unit.record)]
    if isinstance(unit, Section):
        ids = [line.id for line in unit.bases for _each in range(line.count)]
    elif isinstance(unit, Platoon | Company):
        ids = [unit.leader if isinstance(unit, Platoon) else unit.commander]
    keys = [*(("base", id_) for id_ in ids if id_), *filter(None, below)]
    return [one for key in keys for one in firers(scope.unit(key, Unit), scope)]


class Volley(NamedTuple):
    """One way to fire. Its `markers` are None if they are lost."""

    name: str
    markers: int | None
    band: str = ""  # what it can be pooled with: `short`, `long`, `moving` or `unknown`
    is_assumed: bool = False


def volleys(firer: Firer, scope: Scope) -> Iterator[Volley]:
    """Its ordinary ways to shoot."""
    weapon, base = firer.weapon, firer.base
    if weapon is None:
        yield Volley("shooting", None, "short")
    elif weapon.template:
        for row in scope.rules.table(weapon.template).rows:
            if row["unit"] == "fire markers" and row["rule"] in ("under", "near"):
                yield Volley(f"{row['rule']} the template", row["value"])
    elif base and base.extra_base:
        yield Volley("at a charger", weapon.stationary.short if weapon.stationary else None)
    else:
        if fire := weapon.stationary or ("stationary" in weapon.unknown and Fire(None, None, None)):
            yield from (Volley(f"stationary, {b}", getattr(fire, b), b) for b in ("short", "long"))
        if markers := assumed_markers(weapon, scope):
            yield Volley("stationary, range unknown", markers, "unknown", is_assumed=True)
        if base and (moving := moving_fire(base, scope)):
            yield Volley(f"moving, to {moving.cm} cm", moving.markers, "moving", moving.assumed)
    if base and is_crew(base, scope):
        yield from (
            Volley(f"as rifles, {b}", getattr(as_rifles(scope), b)) for b in ("short", "long")
        )


def pairs(chain: Sequence[Base | None], scope: Scope) -> Iterator[tuple[int, int]]:
    """The places of each "+1" HMG and its extra base."""
    hmgs = (n for n, base in enumerate(chain) if base and is_hmg(weapon_of(base, scope)))
    return zip(hmgs, (n for n, base in enumerate(chain) if base and base.extra_base), strict=False)


def dealt(pools: Sequence[int], chain: Sequence[Base], scope: Scope) -> list[int]:
    """Each base's markers, when each pool is dealt singly from the first base."""
    shares = [sum(len(range(n, pool, len(chain))) for pool in pools) for n in range(len(chain))]
    for gun, extra in pairs(chain, scope):
        both = shares[gun] + shares[extra]
        shares[gun], shares[extra] = both - both // 2, both // 2
    return shares


def after_cover(markers: int, scope: Scope) -> int:
    lost = max(row["markers_discarded"] or 0 for row in scope.rules.table("cover").rows)
    return markers and int(max(1, markers - lost))


def stacked(hits: Hits, close: bool) -> Hits:
    """In close combat two pins make a suppression, and two of those a kill."""
    pins, suppressions, kills = hits
    if close:
        suppressions, pins = suppressions + pins // 2, pins % 2
        kills, suppressions = kills + suppressions // 2, suppressions % 2
    return min(pins, 1), min(suppressions, 1), kills


def rolled(dice: int, action: str, earlier: Hits, scope: Scope) -> "Die[Hits]":
    """The hits that a base ends with."""
    import icepool

    def add(so_far: Hits, result: str) -> Hits:
        pins, suppressions, kills = so_far
        pins, suppressions = pins + (result == "pin"), suppressions + (result == "suppress")
        return stacked((pins, suppressions, kills + (result == "kill")), close)

    close, table = action == "close_combat", scope.rules.table("hit_resolution")
    needed = scope.rules.table("to_hit").cell("d6_needed", rule=action)
    second = icepool.Die([str(table.cell("result", face)).lower() for face in range(1, 7)])
    marker = icepool.d6.map(lambda face: second if face >= needed else "miss")
    hits = icepool.Die([stacked(earlier, close)])
    for _each in range(dice):
        hits = icepool.map(add, hits, marker, star=False)
    return hits


def with_kills_passed(gun: "Die[Hits]", extra: "Die[Hits]") -> tuple["Die[Hits]", "Die[Hits]"]:
    """A "+1" HMG's hits and its extra base's. That takes the gun's kills until it is removed."""
    import icepool

    def kept(ours: Hits, theirs: Hits) -> Hits:
        return ours[0], ours[1], max(0, ours[2] - max(0, Resilience().kills - theirs[2]))

    def taken(ours: Hits, theirs: Hits) -> Hits:
        return theirs[0], theirs[1], theirs[2] + ours[2]

    return icepool.map(kept, gun, extra, star=False), icepool.map(taken, gun, extra, star=False)


def chances(hits: "Die[Hits]", removes: int) -> dict[str, Fraction]:
    """The chance of each worst result, and of the base's removal."""
    found = dict.fromkeys((*OUTCOMES, "removed"), Fraction())
    for outcome in hits.outcomes():
        worst = max((place for place, count in enumerate(outcome, 1) if count), default=0)
        found[OUTCOMES[worst]] += hits.probability(outcome)
        if outcome[2] >= removes:
            found["removed"] += hits.probability(outcome)
    return found
