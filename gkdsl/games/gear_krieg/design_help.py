"""Help for a designer: search terms, derived figures, changes to try, and calibration."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import ClassVar

from gkdsl.games.gear_krieg.forces.checks import check_unit_in_service
from gkdsl.games.gear_krieg.forces.force import Force, check_members
from gkdsl.games.gear_krieg.infantry import kit
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.quality import LEVELS
from gkdsl.games.gear_krieg.parts.real_figures import Derivations
from gkdsl.games.gear_krieg.parts.service import Buyer, Costed, InService, available, check_service
from gkdsl.games.gear_krieg.parts.weapons import Range, Weapon
from gkdsl.games.gear_krieg.pricing import formula
from gkdsl.games.gear_krieg.pricing.silhouette import unknown_arcs, unknown_reinforcement
from gkdsl.games.gear_krieg.vehicles import from_a_book
from gkdsl.games.gear_krieg.vehicles.design import Design, design_of, kph_per_mp, movement_points
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import DesignHelp, Scope
from gkdsl.model.cost import shown
from gkdsl.model.design import AddPart, Completed, DesignChange, Fitting, SourceFields
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact, compatible_units, ratio, round_half_up
from gkdsl.model.record import Parts, Record
from gkdsl.model.shape import ItemShape, Kind, ListShape
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted

_DEPLOYMENT_KM = 50
_REAL_FIELDS = {
    "armor": "armor",
    "ground": "road_speed",
    "range": "caliber",
    "damage": "muzzle_velocity",
}
_AMMO_SHARE = ratio(1, 10)
# Unless the house rules choose one.
_FORMULA_FOR = {"printed": "silhouette", "worth": "combat"}
# By silhouette. Nothing says what a walker rolls on.
_RUNNING_GEAR = {
    **dict.fromkeys(("tank", "assault_gun", "half_track"), "tracked"),
    **dict.fromkeys(("armored_car", "truck"), "wheeled"),
}


class GearKriegDesign(DesignHelp):
    move_words: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("walker", "walks", "walking", "legs"), "walk"),
        "tracks": "tracked",
        "wheels": "wheeled",
        "infantry": "foot",
        "cavalry": "mounted",
    }

    def moves(self, unit: Unit) -> tuple[str, ...]:
        if isinstance(unit, (Squad, Hero)):
            gear = kit.equipment(unit.equipment if isinstance(unit, Squad) else unit.gear)
            return ("mounted",) if any(thing.movement for thing in gear) else ("foot",)
        if isinstance(unit, Vehicle):
            rolls = _RUNNING_GEAR.get(unit.silhouette) if "ground" in unit.speeds else None
            return (*unit.speeds, rolls) if rolls else tuple(unit.speeds)
        return {"gun": ("towed",), "aircraft": ("air",)}.get(unit.kind, ())

    def in_service(self, unit: Unit, year: int, nation: str | None = None) -> bool:
        """Whether both its own year and the availability table allow it."""
        if not isinstance(unit, InService):
            return False
        record = unit.record
        # With no year, it is for any year. With a `?`, only the table can say.
        usual = unit.year if "year" in record else 0
        entries = (entry for entry in record.entries("nation") if nation in (None, entry["id"]))
        starts = [entry.get("year", usual) for entry in entries] or [usual]
        table = unit.availability if isinstance(unit, (Vehicle, Gun)) else ()
        by_the_table = available(table, year)
        if any(start is not None and start <= year for start in starts):
            return by_the_table is not False
        return None in starts and bool(by_the_table)

    def is_available_to(self, part: Unit, user: Unit, scope: Scope) -> bool:
        """Whether the checks for nation and year would pass."""
        if "year" not in user.record.kind.fields:
            return True
        buyer, at = Buyer.of(user.record), user.record.span
        with scope.problems.collecting(found := DiagnosticList()):
            if isinstance(part, Costed):
                check_unit_in_service(part, buyer, at, scope)
            else:
                check_service(part.record, buyer, at, scope)
            if isinstance(part, Force):
                check_members(part, buyer, scope)
        return not any(one.code in ("wrong-year", "wrong-nation") for one in found.all)

    def derived_figures(self, unit: Unit) -> Iterator[tuple[str | Span, str]]:
        if isinstance(unit, Vehicle):
            yield from _vehicle_figures(unit)
        elif isinstance(unit, Weapon):
            shown_as = {"damage": f"x{unit.damage}", "range": str(unit.range)}
            yield from _workings(unit.derived, shown_as)
        elif isinstance(unit, Squad):
            yield from _squad_figures(unit)
        elif isinstance(unit, Force):
            for line, at in unit.roster.lines_at:
                has_each = line.count > 1 and line.total is not None
                each = f" ({shown(line.each, line.basis)} each)" if has_each else ""
                yield at, f"TV {shown(line.total, line.basis)}{each}"
            if unit.budget is not None and unit.tv.value is not None:
                spare = unit.budget - unit.tv.value
                yield "budget", f"{abs(spare)} {'over' if spare < 0 else 'left'}"
        bands, given = getattr(unit, "range", None), unit.record.values.get("range")
        if isinstance(bands, Range) and bands.short is not None and len(given or ()) == 1:
            artillery = f", Artillery {bands.artillery}" if bands.artillery is not None else ""
            yield "range", f"{bands}{artillery}"

    def changes(self, unit: Unit, scope: Scope) -> list[DesignChange] | None:
        if isinstance(unit, Vehicle):
            return list(_vehicle_changes(unit, scope))
        if isinstance(unit, Gun):
            return list(_gun_changes(unit))
        if isinstance(unit, (Squad, Hero)):
            return list(_infantry_changes(unit, scope))
        return None

    def fitting(self, units: Sequence[Unit], scope: Scope, to: str | None) -> Fitting:
        if to:
            name = formula.house_formula(scope.rules) or _FORMULA_FOR[to]
            chosen = formula.formula_named(name, scope)
        else:
            chosen = formula.formula_in_force(scope)
        # From its design, since the cost of a variant may be tied to its parent's printed one.
        vehicles: list[Unit] = [unit for unit in units if isinstance(unit, Vehicle)]
        designs = {unit: design_of(unit.record, scope) for unit in vehicles}
        ledgers = {unit: _ledger(design, chosen) for unit, design in designs.items()}
        parameters = sorted(chosen.parameters([*designs.values()]))
        return Fitting("vehicle", chosen.name, ledgers, parameters)

    def from_real_figures(
        self, kind: Kind, given: SourceFields, add_part: AddPart, scope: Scope
    ) -> Completed:
        return from_a_book.completed(kind, given, add_part, scope)

    def from_real_measure(self, value: Exact, unit: str, scope: Scope) -> int | None:
        return movement_points(value, unit, scope) if unit in compatible_units("kph") else None


def _starred(text: str, name: str, assumed: tuple[str, ...]) -> str:
    return f"{text}*" if name in assumed else text


def _workings(derived: Derivations, shown_as: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """How real figures give the game's, each beside the real one that counts for most."""
    for name, found in derived.items():
        if found:
            yield _REAL_FIELDS[name], f"{name} {shown_as[name]}*, from {found.working}"


def _vehicle_figures(unit: Vehicle) -> Iterator[tuple[str, str]]:
    record = unit.record
    if "size" not in record and unit.size:
        yield "mass", _starred(f"Size {unit.size}", "size", unit.assumed)
    if "actions" not in record and unit.actions:
        yield "crew", _starred(counted(unit.actions, "Action"), "actions", unit.assumed)
    armor = f"{unit.armor.light}/{unit.armor.heavy}/{unit.armor.overkill}" if unit.armor else ""
    if [*(record.parts("armor") or ())] == ["light"]:
        yield "armor", armor
    yield from _workings(unit.derived, {"armor": armor, "ground": f"{unit.ground} MP"})
    for real, name in (("armor_slope", "armor"), ("road_speed", "ground")):
        if real in record and name not in unit.derived:
            yield real, f"not used, since {name} is given as a game figure"
    for name, speed in unit.speeds.items():
        if speed and "kph" in (record.parts(name) or ()):
            yield name, f"{speed} MP"


def _squad_figures(unit: Squad) -> Iterator[tuple[str, str]]:
    if unit.men:
        yield "troopers", f"{counted(unit.men, 'man', 'men')}, Size {unit.size}"
    if unit.skill is not None:
        figures = [_starred(f"Skill {unit.skill}", "skill", unit.assumed)]
        if "stamina" in unit.assumed:
            figures.append(f"Stamina {unit.stamina}*")
        yield "quality", ", ".join(figures)


def _up_and_down(
    record: Record, field: str, now: Exact | None, by: Exact = 1
) -> Iterator[DesignChange]:
    if now is not None:
        yield from (DesignChange(record, field, now, now + step) for step in (-by, by))


def _multiples(
    unit: Vehicle | Weapon, field: str, base: str, times: dict[str, int]
) -> Iterator[DesignChange]:
    """Changes to a field whose other figures are multiples of its first."""
    record, derived = unit.record, unit.derived.get(field)
    given = {base: derived.value} if derived else record.figures(field) or {}
    if (now := given.get(base)) is not None:
        regular = all(given.get(part) in (None, now * n) for part, n in times.items())
        before = {base: now} if regular else given
        for new in (now - 1, now + 1):
            yield DesignChange(record, field, before, {**before, base: new})


def _vehicle_changes(unit: Vehicle, scope: Scope) -> Iterator[DesignChange]:
    record = unit.record
    for field in ("size", "crew", "actions", "maneuver", "fire_control"):
        yield from _up_and_down(record, field, getattr(unit, field))
    yield from _multiples(unit, "armor", "light", {"heavy": 2, "overkill": 3})
    for mode in ("walk", "ground"):
        yield from _speed_changes(unit, mode, scope)
    for field in ("sensors", "comms"):
        given = record.parts(field) or {}
        for part in (part for part in given if given[part] is not None):
            for new in (given[part] - 1, given[part] + 1):
                yield DesignChange(record, field, given, {**given, part: new})
    yield from _up_and_down(record, "deployment", unit.deployment, _DEPLOYMENT_KM)
    for field in ("weapons", "ammo_bins", "perks", "flaws"):
        yield from _list_changes(record, field, scope)


def _speed_changes(unit: Vehicle, mode: str, scope: Scope) -> Iterator[DesignChange]:
    """Changes of one MP of Top speed."""
    record, derived = unit.record, unit.speeds[mode] if unit.derived.get(mode) else None
    given = asdict(derived) if derived else record.parts(mode) or {}
    for step in (-1, 1):
        if given.get("kph") is not None:
            kph = given["kph"] + step * kph_per_mp(scope)
            yield DesignChange(record, mode, given, {"kph": kph})
        elif given.get("top") is not None:
            top = given["top"] + step
            combat = given["combat"] and min(given["combat"], top)
            yield DesignChange(record, mode, given, {"combat": combat, "top": top})


def _gun_changes(unit: Gun) -> Iterator[DesignChange]:
    yield from _up_and_down(unit.record, "size", unit.size)
    yield from _up_and_down(unit.record, "armor", unit.armor)
    yield from _up_and_down(unit.record, "ammo", unit.ammo, _ammo_step(unit.ammo or 0))
    if weapon := unit.line.weapon:
        # A gun's price is all in its weapon's figures.
        yield from _up_and_down(weapon.record, "damage", weapon.damage)
        yield from _up_and_down(weapon.record, "accuracy", weapon.accuracy)
        bands = {"medium": 2, "long": 4, "extreme": 8}
        yield from _multiples(weapon, "range", "short", bands)


def _infantry_changes(unit: Squad | Hero, scope: Scope) -> Iterator[DesignChange]:
    record = unit.record
    if unit.quality:
        now = LEVELS.index(unit.quality)
        for level in (*LEVELS[:now][-1:], *LEVELS[now + 1 :][:1]):
            yield DesignChange(record, "quality", unit.quality, level)
    yield from _up_and_down(record, "morale", unit.morale)
    if isinstance(unit, Squad):
        for field in ("engineers", "sniper"):
            yield DesignChange(record, field, record.switch(field), not record.switch(field))
        for field in ("stamina", "movement", "tv_per_trooper"):
            yield from _up_and_down(record, field, getattr(unit, field))
    for field in ("troopers", "equipment") if isinstance(unit, Squad) else ("abilities", "gear"):
        yield from _list_changes(record, field, scope)


def _ammo_step(rounds: int) -> int:
    return max(1, round_half_up(rounds * _AMMO_SHARE))


def _name(entry: Parts, kinds: tuple[str, ...], scope: Scope) -> str:
    if id_ := entry.get("id"):
        return entry.get("name") or scope.record((entry.get("kind") or kinds[0], id_)).name
    return entry.get("role") or "?"


def _list_changes(record: Record, field: str, scope: Scope) -> Iterator[DesignChange]:
    shape = record.kind.fields[field]
    assert isinstance(shape, ListShape)
    assert isinstance(shape.entry, ItemShape)
    kinds = shape.reference.kinds if shape.reference else ()
    for index, entry in enumerate(record.entries(field)):
        if entry[shape.entry.head] is None and not entry.get("carries"):
            continue
        name = _name(entry, kinds, scope) + (" ammo bin" if field == "ammo_bins" else "")
        for after, label in _entry_changes(entry, name, scope):
            yield DesignChange(record, field, entry, after, index, label)


def _entry_changes(entry: Parts, name: str, scope: Scope) -> Iterator[tuple[Parts | None, str]]:
    count = entry.get("count", 1)
    line = f"{count} × {name}" if count > 1 else name
    yield None, f"without {line}"
    if count > 1:
        yield {**entry, "count": count - 1}, f"{name}: {count} → {count - 1}"
    if count > 1 or "role" in entry:
        yield {**entry, "count": count + 1}, f"{name}: {count} → {count + 1}"
    for part in ("rating", "ammo"):
        if (now := entry.get(part)) is not None:
            step = _ammo_step(now) if part == "ammo" else 1
            for new in (now - step, now + step):
                yield {**entry, part: new}, f"{line}: {part} {now} → {new}"
    carries = entry.get("carries", [])
    for place, thing in enumerate(carries):
        if thing["id"]:
            rest = [*carries[:place], *carries[place + 1 :]]
            yield {**entry, "carries": rest}, f"{line} without {_name(thing, (), scope)}"


def _ledger(design: Design, chosen: formula.Formula) -> Term | None:
    """A design's ledger, unless an arc or a rating is unknown: a fit could make that count."""
    lacks = unknown_arcs(design) or unknown_reinforcement(design)
    return None if lacks else chosen.estimate(design).calculation.ledger
