"""The changes that a designer would make to a vehicle, each with how drastic it is.

The efforts are our own judgement. They only put suggestions in order, and move no price.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.parts.real_figures import plate_for, road_speed_for
from gkdsl.games.gear_krieg.parts.service import Buyer, check_service
from gkdsl.games.gear_krieg.parts.weapons import Weapon, has_trait
from gkdsl.games.gear_krieg.vehicles.design import REINFORCED, kph_per_mp, size_of
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.design import DesignChange
from gkdsl.model.numbers import decimal, signed
from gkdsl.model.record import Parts, Record
from gkdsl.model.suggestions import Changes

_MACHINE_GUN, _MACHINE_GUN_ROUNDS, _MOST_MACHINE_GUNS = "light_mg", 1500, 3
_MOST_GUNS = 10
# Those of the library's vehicles.
_MODIFIERS = {"fire_control": range(-3, 0), "maneuver": range(-3, 1)}
# Keeping the first of these keeps the second.
_ALSO_KEPT = {
    "armor_slope": "armor",
    "road_speed": "ground",
    "ground": "road_speed",
    "actions": "crew",
}


class Option(NamedTuple):
    """One change of mind, which may take several edits. One point of armor has an effort of 1."""

    aspect: str  # a design takes at most one option for each
    effort: float
    changes: Changes


class _Gun(NamedTuple):
    weapon: Weapon
    rounds: int | None  # as a vehicle that has it carries
    effort: float  # of fitting it


def options(unit: Vehicle, keep: frozenset[str], scope: Scope) -> list[Option]:
    """In an order in which they can be made: only the last aspect moves a list's entries."""
    keep |= {_ALSO_KEPT[name] for name in keep & _ALSO_KEPT.keys()}
    found = [
        *_armor(unit, scope),
        *(() if "armor" in keep else _front_plates(unit)),
        *_speeds(unit, scope),
        *_modifiers(unit),
        *_crew(unit),
        *_main_guns(unit, scope),
        *_machine_guns(unit, scope),
    ]
    return [one for one in found if keep.isdisjoint(change.field for change in one.changes)]


def _set(unit: Vehicle, field: str, value: object, label: str) -> Changes:
    return [DesignChange(unit.record, field, unit.record.values.get(field), value, None, label)]


def _added(unit: Vehicle, field: str, entry: Parts, label: str) -> Changes:
    return [DesignChange(unit.record, field, None, entry, len(unit.record.entries(field)), label)]


def _armor(unit: Vehicle, scope: Scope) -> Iterator[Option]:
    if not (now := unit.armor and unit.armor.light):
        return
    sizes = range(1, max(3, 2 * now // 3) + 1, 1 + now // 30)
    for step in (sign * size for size in sizes for sign in (-1, 1)):
        if 2 * (now + step) >= now:
            label, value = f"armor {now} → {now + step}", {"light": now + step}
            if unit.armor_mm:
                if not (plate := plate_for(now + step, unit.record, scope)):
                    continue
                label, value = f"{label} ({decimal(unit.armor_mm)}mm → {plate}mm)", {"mm": plate}
            changes = _set(unit, "armor", value, label)
            yield Option("armor", 0.6 + 0.3 * abs(step) + step**2 / now, changes)


def _front_plates(unit: Vehicle) -> Iterator[Option]:
    record = unit.record
    plates = [(n, line) for n, line in enumerate(unit.perks) if line.rule == REINFORCED]
    for rating in () if plates else (1, 2):
        entry = {"id": REINFORCED, "rating": rating, "arc": "F"}
        label = f"Reinforced Armor {rating} at the front"
        yield Option("armor", 1.2 + 0.3 * rating, _added(unit, "perks", entry, label))
    for place, line in plates[:1]:
        old, now = record.entries("perks")[place], line.rating or 0
        for rating in sorted({0, now - 1, now + 1}) if now else ():
            new = {**old, "rating": rating} if rating else None
            label = f"{line.name} {now} → {rating}" if rating else f"no {line.name}"
            change = DesignChange(record, "perks", old, new, place, label)
            yield Option("plates", 1.1 + 0.3 * abs(rating - now), [change])


def _speeds(unit: Vehicle, scope: Scope) -> Iterator[Option]:
    for mode in ("ground", "walk"):
        speed, kph = getattr(unit, mode), (unit.record.parts(mode) or {}).get("kph")
        if not (speed and speed.combat and speed.top):
            continue
        for step in (-4, -3, -2, -1, 1, 2, 3, 4):
            top = speed.top + step
            if top < 2 or 3 * abs(step) > speed.top + 1:
                continue
            combat = max(1, min(top, speed.combat + (top + 1) // 2 - (speed.top + 1) // 2))
            value: Parts = {"combat": combat, "top": top}
            label = f"{mode} speed {speed} → {combat}/{top}"
            if kph:
                value = {"kph": kph + step * kph_per_mp(scope)}
                label += f" ({decimal(value['kph'])} kph)"
            changes = _set(unit, mode, value, label)
            if mode == "ground" and not unit.record.parts(mode):
                road = road_speed_for(top, kph_per_mp(scope), scope)
                changes = _set(unit, "road_speed", road, f"{label} ({road} kph on a road)")
            yield Option(mode, 0.8 + 4 * abs(step) / speed.top, changes)


def _modifiers(unit: Vehicle) -> Iterator[Option]:
    for field, effort in (("fire_control", 2), ("maneuver", 3)):
        if (now := getattr(unit, field)) is None:
            continue
        usual = _MODIFIERS[field]
        for new in (now - 1, now + 1):
            if new in usual or (now not in usual and abs(new - usual[1]) < abs(now - usual[1])):
                label = f"{field.replace('_', ' ').title()} {signed(now)} → {signed(new)}"
                yield Option(field, effort, _set(unit, field, new, label))


def _crew(unit: Vehicle) -> Iterator[Option]:
    """A fourth man gives a second Action."""
    if unit.crew in (3, 4) and "actions" not in unit.record:
        new = 7 - unit.crew
        yield Option("crew", 2.2, _set(unit, "crew", new, f"crew {unit.crew} → {new}"))


def _is_machine_gun(line: WeaponLine | Weapon) -> bool:
    return has_trait(line.traits, "ai") and has_trait(line.traits, "rof")


def _sort_of(weapon: Weapon) -> frozenset[str | None]:
    """A gun is swapped only for one of its sort. An autocannon is just a small gun."""
    return frozenset(trait.rule for trait in weapon.traits) - {"rof", "heavy"}


def _reach(weapon: Weapon) -> int:
    return (weapon.range and weapon.range.short) or 0


def _main_guns(unit: Vehicle, scope: Scope) -> Iterator[Option]:
    guns = [line.weapon for line in unit.weapons if line.weapon and _reach(line.weapon)]
    if not (old := max(guns, key=lambda gun: gun.damage or 0, default=None)):
        return
    mounted, found = {gun.id for gun in guns}, dict[object, Option]()
    for new, rounds, effort in _guns_in_service(unit, old, scope):
        step = abs((new.damage or 0) - (old.damage or 0))
        figures = new.damage, _reach(new), new.accuracy, *(trait.code for trait in new.traits)
        if new.id not in mounted and step <= 4 and figures not in found:
            effort += 0.9 + 0.25 * (step + abs(_reach(new) - _reach(old)))
            changes = list(_swapped(unit.record, old, new, rounds if step > 1 else None))
            found[figures] = Option("gun", effort, changes)
    yield from sorted(found.values(), key=lambda option: option.effort)[:_MOST_GUNS]


def _guns_in_service(unit: Vehicle, like: Weapon, scope: Scope) -> list[_Gun]:
    """The guns of a sort that its nation has by its year. A nation new to the library imports."""
    ours, foreign, is_known = list[_Gun](), list[_Gun](), False
    buyer, at = Buyer.of(unit.record), unit.record.span
    anyone = Buyer((), unit.year or unit.first_year)
    users = [(kind, id_) for kind in ("vehicle", "gun") for id_ in scope.ids(kind)]
    with scope.problems.searching():
        for user in map(scope.record, users):
            if user.faulty or not check_service(user, anyone, at, scope):
                continue
            is_ours = "nation" in user and check_service(user, buyer, at, scope)
            is_known |= is_ours and user.layer.is_bundled
            is_towed = user.kind.name == "gun"
            lines: Sequence[Parts] = (
                [{"id": user.text("weapon")}] if is_towed else user.entries("weapons")
            )
            for line in (line for line in lines if line["id"]):
                gun = scope.unit(("weapon", line["id"]), Weapon)
                if gun.unknown or not _reach(gun) or _sort_of(gun) != _sort_of(like):
                    continue
                # A gun from a far larger hull would hardly fit.
                larger = 0 if is_towed else (size_of(user, scope)[0] or 0) - (unit.size or 99)
                effort = 1.3 if is_towed else 0.4 * max(0, larger - 1)
                found = _Gun(gun, line.get("ammo"), effort + (0 if is_ours else 0.5))
                (ours if is_ours else foreign).append(found)
    return sorted(ours if is_known else ours + foreign, key=lambda found: found.effort)


def _swapped(
    record: Record, old: Weapon, new: Weapon, rounds: int | None
) -> Iterator[DesignChange]:
    lines = [
        (field, place, line)
        for field in ("weapons", "ammo_bins")
        for place, line in enumerate(record.entries(field))
        if line["id"] == old.id
    ]
    label = f"main gun: {new.name} in place of {old.name}"
    if rounds and any(line.get("ammo") for *_, line in lines):
        label += f", with {rounds} rounds"
    for field, place, line in lines:
        entry = {part: value for part, value in line.items() if part != "name"}
        entry |= {"id": new.id} | ({"ammo": rounds} if rounds and line.get("ammo") else {})
        yield DesignChange(record, field, line, entry, place, label)


def _machine_guns(unit: Vehicle, scope: Scope) -> Iterator[Option]:
    record = unit.record
    fitted = {n: line for n, line in enumerate(unit.weapons) if _is_machine_gun(line)}
    bins = {found["id"]: place for place, found in enumerate(record.entries("ammo_bins"))}
    if sum(line.count for line in fitted.values()) < _MOST_MACHINE_GUNS:
        id_ = next((line.id for line in fitted.values() if line.id), _MACHINE_GUN)
        name, turret = scope.record(("weapon", id_)).name, [n.arc == "T" for n in unit.weapons]
        is_coaxial = any(turret) and not any(turret[n] for n in fitted)
        entry: Parts = {"id": id_, "arc": "T" if is_coaxial else "FF" if unit.weapons else "F"}
        entry = entry if id_ in bins else {**entry, "ammo": _MACHINE_GUN_ROUNDS}
        label = f"add a {name} in the {'turret' if is_coaxial else 'hull'}"
        yield Option("machine gun", 1.2, _added(unit, "weapons", entry, label))
    if fitted and sum(line.count for line in unit.weapons) > 1:
        place, line = max(fitted.items(), key=lambda pair: (pair[1].arc != "T", pair[0]))
        fewer = {**line.given, "count": line.count - 1} if line.count > 1 else None
        label = f"one {line.name} fewer" if fewer else f"no {line.name} (arc {line.arc})"
        changes = [DesignChange(record, "weapons", line.given, fewer, place, label)]
        is_last = not fewer and [other.id for other in unit.weapons].count(line.id) == 1
        if is_last and line.id in bins:
            rounds = record.entries("ammo_bins")[bins[line.id]]
            changes.append(DesignChange(record, "ammo_bins", rounds, None, bins[line.id], label))
        yield Option("machine gun", 2 if is_last else 1.2, changes)
