"""What a player ticks off: lasting damage, and ammunition."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from gkdsl.games.gear_krieg.cards.context import CardContext, PriorDamage
from gkdsl.games.gear_krieg.infantry.squads import base_stamina
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, WeaponLine
from gkdsl.games.gear_krieg.parts.weapons import has_trait
from gkdsl.games.gear_krieg.vehicles.design import Speed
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


def _tally(count: int, one_each: int = _ONE_EACH, marked: int = 0) -> list[Run]:
    """Boxes that can record any number up to `count`: one each, or a run for each decimal place."""
    if count <= one_each:
        return [Run("", count, marked)]
    runs, place = [], 1
    while count // place > _MOST_IN_THE_TOP_PLACE:
        runs.append(Run(f"{place:,}s", 9, marked // place % 10, place))
        place *= 10
    return [Run(f"{place:,}s", count // place, marked // place, place), *reversed(runs)]


def counter(label: str, count: int, one_each: int = _ONE_EACH_ALONE, marked: int = 0) -> Track:
    if count <= one_each:
        return Track(label, count, marked=min(marked, count))
    return Track(label, 0, f"of {count}", _tally(count, one_each, min(marked, count)))


def carry_note(tracks: Sequence[Track]) -> str:
    """How to use the tracks that count by decimal places, if there are any."""
    return _CARRYING if any(run.place for track in tracks for run in track.runs) else ""


def bought_ap(line: WeaponLine, context: CardContext) -> int:
    return (line.ap.ammo or 0) if line.ap and context.has_ap else 0


def _takes_counters(scope: Scope) -> bool:
    """Whether the damage table in force counts hits, as the demo's does, and breaks no systems."""
    effects = {row["effect"] for row in scope.rules.table("damage_vs_armor").rows}
    counting = scope.rules.table("systems_damage_in_figures").where(does="counters")
    return any(row["effect"] in effects for row in counting)


def _hull(
    context: CardContext, armor: int | None, crew: int | None, modes: Mapping[str, Speed | None]
) -> list[Track]:
    """The tracks for lasting damage. `modes` has the speed of each way of moving."""
    prior_damage = context.prior_damage

    def track(label: str, count: int, name: str) -> Track:
        return counter(label, count, _ONE_EACH, prior_damage.lost[name])

    if _takes_counters(context.scope):
        return [track("Light", 2, "light"), track("Heavy", 2, "heavy")]
    tops = {f"{mode.title()} MP": speed.top if speed else None for mode, speed in modes.items()}
    moving = [track(label, top or _UNKNOWN_MP, "mp") for label, top in tops.items() if top != 0]
    return [
        track("Armor", armor or _UNKNOWN_ARMOR, "armor"),
        *moving,
        *([track("Maneuver", _MANEUVER_BOXES, "maneuver")] if moving else []),
        *([track("Crew", crew or _UNKNOWN_CREW, "crew")] if crew != 0 else []),
        Track("Fire Control out", 1, marked=prior_damage.take(("out", "fire_control"), 1)),
    ]


def _out(prior_damage: PriorDamage, system: str | None, count: int) -> Run:
    return Run("out", min(count, _MOST_OUT_BOXES), prior_damage.take(("out", system), count))


def _weapon_damage(context: CardContext, id_: str | None = None, count: int = 1) -> list[Run]:
    prior_damage = context.prior_damage
    worse = prior_damage.take(("penalty", id_)) + prior_damage.lost["penalty", "weapons"]
    runs = [Run("Acc lost", _ACCURACY_BOXES, worse), _out(prior_damage, id_, count)]
    return [] if _takes_counters(context.scope) else runs


def vehicle_tracks(
    unit: Vehicle, lines: Sequence[WeaponLine], context: CardContext
) -> list[Tracks]:
    """A vehicle's tracks. `lines` are its weapons and pintle mounts, in the card's order."""
    damage = _hull(context, unit.armor.light if unit.armor else None, unit.crew, unit.speeds)
    if not _takes_counters(context.scope):
        damage += _auxiliaries(unit, context.prior_damage)
    names, arms = Counter(line.name for line in lines), []
    for line in lines:
        place = "pintle" if line.given.get("weapon") else line.arc
        label = (line.name or "Weapon") + (f" ({place})" if names[line.name] > 1 and place else "")
        hits = _weapon_damage(context, line.id, line.count)
        own = list(_weapon(label, line, hits, context, _ONE_EACH))
        if "ammo" in line.given:
            arms += own
        else:
            # With no ammunition of its own, it needs no line of its own.
            damage, arms = damage + own[:1], arms + own[1:]
    for found in unit.ammo_bins:
        drawing = (one for one in unit.weapons if one.id == found.id and "ammo" not in one.given)
        ap = max((bought_ap(line, context) for line in drawing), default=0)
        rounds = found.ammo and found.ammo - ap
        fired = context.prior_damage.take(("fired", found.id), rounds)
        arms.append(_rounds(f"{found.name or 'Weapon'} bin", rounds, fired, _ONE_EACH))
    damage = [track for track in damage if track.boxes or track.runs]
    return _damage_and_weapons(damage, arms, lines, context)


def gun_tracks(unit: Gun, context: CardContext) -> list[Tracks]:
    if "armor" in unit.record:
        damage = _hull(context, unit.armor, _gun_crew_size(context.scope), {})
        hits = _weapon_damage(context, unit.line.id)
    else:
        damage, hits = gun_crew(base_stamina(context.level, context.scope), context), []
    arms = _weapon(unit.line.name or "Weapon", unit.line, hits, context, _ONE_EACH_ALONE)
    return _damage_and_weapons(damage, list(arms), [unit.line], context)


def _gun_crew_size(scope: Scope) -> int:
    return int(scope.rules.coefficients("combat")["gun_crew"].value)


def gun_crew(stamina: int | None, context: CardContext) -> list[Track]:
    """A track for each crewman, since a gun with no armor is attacked as a squad is."""
    points = stamina or _UNKNOWN_CREW
    return [
        counter(f"Crewman {n + 1}{ASSUMED}", points, marked=context.prior_damage.wounds(n, points))
        for n in range(_gun_crew_size(context.scope))
    ]


def _auxiliary(
    name: str, prior_damage: PriorDamage, system: str | None = None, count: int = 1
) -> Track:
    worse = prior_damage.take(("penalty", system))
    return Track(name, _AUXILIARY_BOXES, runs=[_out(prior_damage, system, count)], marked=worse)


def _auxiliaries(unit: Vehicle, prior_damage: PriorDamage) -> Iterator[Track]:
    for line in unit.perks:
        # A pintle mount is marked on its weapon's track.
        if line.feature and line.feature.aux and line.rule != PINTLE:
            yield _auxiliary(or_blank(line.name), prior_damage, line.id, line.count)
    for system, signal in (("sensors", unit.sensors), ("comms", unit.comms)):
        if signal or system in unit.unknown:
            yield _auxiliary(system.title(), prior_damage, system)


def _weapon(
    label: str, line: WeaponLine, hits: list[Run], context: CardContext, one_each: int
) -> Iterator[Track]:
    ap = bought_ap(line, context)
    room = _UNKNOWN_ROUNDS if has_trait(line.traits, "rof") or not line.weapon else _UNKNOWN_SHELLS
    if "ammo" in line.given:
        rounds = line.ammo and line.ammo - ap
        fired = context.prior_damage.take(("fired", line.id), rounds)
        track = _rounds(label, rounds, fired, one_each, room)
        yield track._replace(runs=[*hits, *track.runs])
    else:
        yield Track(label, 0, runs=hits)
    if ap:
        yield _rounds(f"{label} AP", ap, context.prior_damage.take(("ap", line.id), ap), one_each)


def _rounds(
    label: str, rounds: int | None, fired: int, one_each: int, room: int = _UNKNOWN_ROUNDS
) -> Track:
    """An ammunition track. It has `room` rounds if their number is not known."""
    runs = _tally(room if rounds is None else rounds, one_each, fired)
    spent = [run._replace(label=run.label or "shots") for run in runs if run.boxes]
    note = f"of {or_blank(rounds)}" if len(runs) > 1 or not rounds else ""
    return Track(label, 0, note, spent)


def _damage_and_weapons(
    damage: list[Track], arms: list[Track], lines: Sequence[WeaponLine], context: CardContext
) -> list[Tracks]:
    bursts = [has_trait(line.traits, "rockets") for line in lines if has_trait(line.traits, "rof")]
    note = ammo_note(arms, context.distances.burst if False in bursts else None, any(bursts))
    lost = Tracks("Lost", damage, note="" if carry_note(arms) else carry_note(damage))
    return [part for part in (lost, Tracks("Weapons", arms, note=note, lined=True)) if part.tracks]


def ammo_note(arms: Sequence[Track], burst: int | None, rockets: bool = False) -> str:
    rates = ["Tick 1 a shot", *([f"{burst} a point of ROF"] if burst else [])]
    if rockets:
        rates.append("2, 4, 8… rockets at ROF 1, 2, 3…")
    return f"{', '.join(rates)}. {carry_note(arms)}".strip()


def blank_hull(context: CardContext) -> list[Track]:
    found = _hull(context, None, None, {"walk": None, "ground": None})
    others = [_auxiliary(name, context.prior_damage) for name in ("Sensors", "Comms")]
    return found if _takes_counters(context.scope) else found + others


def blank_weapons(context: CardContext) -> list[Track]:
    """A gun and two machine guns, in the order of the table's rows."""
    most = {"1st": _UNKNOWN_SHELLS, "2nd": _UNKNOWN_ROUNDS, "3rd": 999}
    hits = _weapon_damage(context)
    return [Track(label, 0, runs=[*hits, *_tally(rounds)]) for label, rounds in most.items()]
