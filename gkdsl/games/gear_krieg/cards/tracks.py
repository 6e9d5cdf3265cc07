"""What a player ticks off: lasting damage, and ammunition."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gkdsl.games.gear_krieg.cards.context import CardContext, PriorDamage
from gkdsl.games.gear_krieg.infantry.squads import base_stamina
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, WeaponLine
from gkdsl.games.gear_krieg.parts.weapons import has
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.card import ASSUMED, Run, Track, Tracks, or_blank

# Up to this many, each has a box of its own. A card with one weapon has room for more.
_ONE_EACH, _ONE_EACH_ALONE = 30, 60
_MOST_IN_THE_TOP_PLACE = 10
# Room for a figure that is not known, and for penalties, which have no limit.
_UNKNOWN_ARMOR, _UNKNOWN_MP, _UNKNOWN_CREW = 15, 8, 5
_UNKNOWN_SHELLS, _UNKNOWN_ROUNDS = 199, 4999
_MANEUVER_BOXES, _ACCURACY_BOXES, _AUXILIARY_BOXES = 4, 3, 2
_MOST_OUT_BOXES = 10
_CARRYING = "At ten, rub out and carry one left."


def tally(count: int, one_each: int = _ONE_EACH, marked: int = 0) -> list[Run]:
    """Boxes that can record any number up to `count`: one each, or a run for each decimal place."""
    if count <= one_each:
        return [Run("", count, marked)]
    runs, place = [], 1
    while count // place > _MOST_IN_THE_TOP_PLACE:
        runs.append(Run(f"{place:,}s", 9, marked // place % 10))
        place *= 10
    return [Run(f"{place:,}s", count // place, marked // place), *reversed(runs)]


def counter(label: str, count: int, one_each: int = _ONE_EACH_ALONE, marked: int = 0) -> Track:
    if count <= one_each:
        return Track(label, count, marked=min(marked, count))
    return Track(label, 0, f"of {count}", tally(count, one_each, min(marked, count)))


def carrying(tracks: Sequence[Track]) -> str:
    """How to use the tracks that count by decimal places, if there are any."""
    return _CARRYING if any(run.label == "1s" for track in tracks for run in track.runs) else ""


def bought_ap(line: WeaponLine, setting: CardContext) -> int:
    return (line.ap.ammo or 0) if line.ap and setting.fielded and setting.fielded.ap else 0


def takes_counters(scope: Scope) -> bool:
    """Whether the damage table in force counts hits, as the demo's does, and breaks no systems."""
    effects = {row["effect"] for row in scope.rules.table("damage_vs_armor").rows}
    counting = scope.rules.table("systems_damage_in_figures").where(does="counters")
    return any(row["effect"] in effects for row in counting)


def hull(
    scope: Scope,
    armor: int | None,
    crew: int | None,
    modes: dict[str, int | None],
    wear: PriorDamage,
) -> list[Track]:
    """`modes` has the Top speed of each way in which it moves."""

    def track(label: str, count: int, name: str) -> Track:
        return counter(label, count, _ONE_EACH, wear.lost[name])

    if takes_counters(scope):
        return [track("Light", 2, "light"), track("Heavy", 2, "heavy")]
    speeds = {f"{mode} MP": _UNKNOWN_MP if top is None else top for mode, top in modes.items()}
    moving = [track(label, top, "mp") for label, top in speeds.items() if top]
    return [
        track("Armor", armor or _UNKNOWN_ARMOR, "armor"),
        *moving,
        *([track("Maneuver", _MANEUVER_BOXES, "maneuver")] if moving else []),
        *([track("Crew", crew or _UNKNOWN_CREW, "crew")] if crew != 0 else []),
        Track("Fire Control out", 1, marked=wear.take(("out", "fire_control"), 1)),
    ]


def _out(wear: PriorDamage, system: str | None, count: int) -> Run:
    return Run("out", min(count, _MOST_OUT_BOXES), wear.take(("out", system), count))


def weapon_damage(
    scope: Scope, wear: PriorDamage, id_: str | None = None, count: int = 1
) -> list[Run]:
    worse = wear.take(("penalty", id_)) + wear.lost["penalty", "weapons"]
    runs = [Run("Acc lost", _ACCURACY_BOXES, worse), _out(wear, id_, count)]
    return [] if takes_counters(scope) else runs


def of_vehicle(unit: Vehicle, lines: Sequence[WeaponLine], setting: CardContext) -> list[Tracks]:
    """`lines` are its weapons and pintle mounts, in the card's order."""
    scope, wear = setting.scope, setting.wear
    speeds = {"walk": unit.walk, "ground": unit.ground}
    modes = {
        name.title(): speed.top if speed else None
        for name, speed in speeds.items()
        if name in unit.record
    }
    damage = hull(scope, unit.armor.light if unit.armor else None, unit.crew, modes, wear)
    if not takes_counters(scope):
        damage += _auxiliaries(unit, wear)
    names, arms = Counter(line.name for line in lines), []
    for line in lines:
        place = "pintle" if line.given.get("weapon") else line.arc
        label = (line.name or "Weapon") + (f" ({place})" if names[line.name] > 1 and place else "")
        hits = weapon_damage(scope, wear, line.id, line.count)
        own = list(_weapon(label, line, hits, setting, _ONE_EACH))
        if "ammo" in line.given:
            arms += own
        else:
            # With no ammunition of its own, it needs no line of its own.
            damage, arms = damage + own[:1], arms + own[1:]
    for found in unit.ammo_bins:
        drawing = (one for one in unit.weapons if one.id == found.id and "ammo" not in one.given)
        ap = max((bought_ap(line, setting) for line in drawing), default=0)
        rounds = found.ammo and found.ammo - ap
        fired = wear.take(("fired", found.id), rounds)
        arms.append(_rounds(f"{found.name or 'Weapon'} bin", rounds, fired, [], _ONE_EACH))
    return _both([track for track in damage if track.boxes or track.runs], arms, lines, setting)


def of_gun(unit: Gun, setting: CardContext) -> list[Tracks]:
    scope, crew = setting.scope, int(setting.scope.rules.coefficients("combat")["gun_crew"].value)
    if "armor" in unit.record:
        damage = hull(scope, unit.armor, crew, {}, setting.wear)
        hits = weapon_damage(scope, setting.wear, unit.line.id)
    else:
        level = setting.fielded.quality if setting.fielded else quality.USUAL
        damage, hits = gun_crew(crew, base_stamina(level, scope), setting.wear), []
    arms = _weapon(unit.line.name or "Weapon", unit.line, hits, setting, _ONE_EACH_ALONE)
    return _both(damage, list(arms), [unit.line], setting)


def gun_crew(men: int, stamina: int | None, wear: PriorDamage) -> list[Track]:
    """A gun with no armor is attacked through its crew, as a squad is."""
    points = stamina or _UNKNOWN_CREW
    return [
        counter(f"Crewman {n + 1}{ASSUMED}", points, marked=wear.wounds(n, points))
        for n in range(men)
    ]


def _auxiliary(name: str, wear: PriorDamage, system: str | None = None, count: int = 1) -> Track:
    worse = wear.take(("penalty", system))
    return Track(name, _AUXILIARY_BOXES, runs=[_out(wear, system, count)], marked=worse)


def _auxiliaries(unit: Vehicle, wear: PriorDamage) -> Iterator[Track]:
    for line in unit.perks:
        # A pintle mount is marked on its weapon's track.
        if line.feature and line.feature.aux and line.rule != PINTLE:
            yield _auxiliary(or_blank(line.name), wear, line.id, line.count)
    for name, signal in (("Sensors", unit.sensors), ("Comms", unit.comms)):
        if signal or name.lower() in unit.unknown:
            yield _auxiliary(name, wear, name.lower())


def _weapon(
    label: str, line: WeaponLine, hits: list[Run], setting: CardContext, one_each: int
) -> Iterator[Track]:
    ap = bought_ap(line, setting)
    room = _UNKNOWN_ROUNDS if has(line.traits, "rof") or not line.weapon else _UNKNOWN_SHELLS
    if "ammo" in line.given:
        rounds = line.ammo and line.ammo - ap
        fired = setting.wear.take(("fired", line.id), rounds)
        yield _rounds(label, rounds, fired, hits, one_each, room)
    else:
        yield Track(label, 0, runs=hits)
    if ap:
        yield _rounds(f"{label} AP", ap, setting.wear.take(("ap", line.id), ap), [], one_each)


def _rounds(
    label: str,
    rounds: int | None,
    fired: int,
    hits: list[Run],
    one_each: int,
    room: int = _UNKNOWN_ROUNDS,
) -> Track:
    """`room` stands for a number of rounds that is not known."""
    runs = tally(room if rounds is None else rounds, one_each, fired)
    spent = [run._replace(label=run.label or "shots") for run in runs if run.boxes]
    note = f"of {or_blank(rounds)}" if len(runs) > 1 or not rounds else ""
    return Track(label, 0, note, [*hits, *spent])


def _both(
    damage: list[Track], arms: list[Track], lines: Sequence[WeaponLine], setting: CardContext
) -> list[Tracks]:
    bursts = [has(line.traits, "rockets") for line in lines if has(line.traits, "rof")]
    note = spending(arms, setting.distances.burst if False in bursts else None, any(bursts))
    lost = Tracks("Lost", damage, note="" if carrying(arms) else carrying(damage))
    return [part for part in (lost, Tracks("Weapons", arms, note=note, lined=True)) if part.tracks]


def spending(arms: Sequence[Track], burst: int | None, rockets: bool = False) -> str:
    rates = ["Tick 1 a shot", *([f"{burst} a point of ROF"] if burst else [])]
    rates += ["2, 4, 8… rockets at ROF 1, 2, 3…"] * rockets
    return f"{', '.join(rates)}. {carrying(arms)}".strip()


def hull_to_fill_in(scope: Scope) -> list[Track]:
    found = hull(scope, None, None, {"Walk": None, "Ground": None}, PriorDamage())
    others = [_auxiliary(name, PriorDamage()) for name in ("Sensors", "Comms")]
    return found if takes_counters(scope) else found + others


def weapons_to_fill_in(scope: Scope) -> list[Track]:
    """A gun and two machine guns, in the order of the table's rows."""
    most = {"1st": _UNKNOWN_SHELLS, "2nd": _UNKNOWN_ROUNDS, "3rd": 999}
    return [
        Track(label, 0, runs=[*weapon_damage(scope, PriorDamage()), *tally(n)])
        for label, n in most.items()
    ]
