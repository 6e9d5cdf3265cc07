"""A new vehicle from a reference book's figures: its weapons, and what no such book gives."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from math import log
from statistics import median_low
from typing import Any

from gkdsl.games.gear_krieg.parts.real_figures import (
    caliber_in,
    is_a_machine_gun,
    library_guns,
    top_speed,
)
from gkdsl.games.gear_krieg.vehicles.design import Design, design_of, kph_per_mp
from gkdsl.games.interface import Scope
from gkdsl.model.design import AddPart, Completed, SourceFields
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.record import Record
from gkdsl.model.shape import Kind
from gkdsl.model.wording import listed
from gkdsl.resolve.values import read_scalar
from gkdsl.syntax import writer
from gkdsl.syntax.edits import parse_value

_SIMILAR = 3  # an odd number, so that the middle figure is one of theirs
_BELT = 1000  # the rounds for each machine gun
_HEAVY_MG_MM = 12
_MACHINE_GUN = re.compile(r"(?i)\b(?:[lmh]?mgs?(?![a-z])|machine[ -]?gun|besa\b)")
_ROUNDS = re.compile(r"(?i) ?\(((?:[1-9],)?[0-9]{1,3}) (?:rounds|rds\.?)\)")
_COUNT = re.compile(r"([1-9]) ?[x×] ?(?=\S)")


def completed(kind: Kind, given: SourceFields, add_part: AddPart, scope: Scope) -> Completed:
    real = _values(kind, given)
    if carried := _ROUNDS.search(real.get("main_gun") or ""):
        real["main_gun"] = real["main_gun"].replace(carried[0], "")
        given = {"rounds": [carried[1].replace(",", "")], **given}
    count, name, caliber = _main_gun(real)
    has_a_gun = bool(name or caliber or real.get("muzzle_velocity"))
    is_a_belt = is_a_machine_gun(caliber, scope) if caliber else bool(_MACHINE_GUN.search(name))
    has_a_cannon = has_a_gun and not is_a_belt
    similar = _similar(real, has_a_gun or bool(real.get("machine_guns")), has_a_cannon, scope)
    suggested = {
        field: value
        for field, value in _usual_figures([design for _, design in similar], has_a_cannon)
        if given.get(field) is None
    }
    ammo = suggested.get("rounds") or given.get("rounds", ["?"])[0]
    arc, guns = "T" if real.get("turret", True) else "FF", real.get("machine_guns", 0)
    lines, notes, lacks = [], [], ""
    if has_a_cannon:
        velocity = real.get("muzzle_velocity")
        if not velocity and (known := _library_gun(name, scope)):
            id_ = known.id
            notes.append(f"Its gun is the library's {known.name}.")
        else:
            gun = {"caliber": [writer.number(caliber, "mm")] if caliber else ["?"]}
            gun["muzzle_velocity"] = [*given.get("muzzle_velocity", ["?"])]
            name = name or f"{decimal(caliber) if caliber else '?'}mm Gun"
            id_ = add_part("weapon", name, gun)
            needs = {"a caliber": caliber, "a muzzle velocity": velocity}
            if missing := [words for words, figure in needs.items() if not figure]:
                lacks = f"It has no price until its {name} has {listed(missing)}."
        lines.append(writer.item(id_, count, [f"arc: {arc}", f"ammo: {ammo}"]))
    elif is_a_belt:
        id_ = "heavy_mg" if (caliber or 0) >= _HEAVY_MG_MM else "light_mg"
        notes.append(f"Its {name or 'main gun'} is a machine gun.")
        belts = ammo if "rounds" in given else count * _BELT
        lines.append(writer.item(id_, count, [f"arc: {arc}", f"ammo: {belts}"]))
    lines += _machine_guns(guns, arc, has_a_gun)
    if guns or (is_a_belt and "rounds" not in given):
        notes.append(f"Each machine gun is the library's, with {_BELT} rounds.")
    if suggested:
        figures = listed(f"{field.replace('_', ' ')} {one}" for field, one in suggested.items())
        like = listed(record.name for record, _ in similar)
        notes.insert(0, f"Suggested by the library's {like}: {figures}.")
    fields = {field: [value] for field, value in suggested.items() if field in kind.fields}
    return Completed(fields | ({"weapons": lines} if lines else {}), " ".join(notes), lacks)


def _values(kind: Kind, given: SourceFields) -> dict[str, Any]:
    """The figures that can be read. Whoever read them as text reports the others."""
    found: dict[str, Any] = {}
    for name in kind.real_figures.keys() & given.keys():
        with suppress(DiagnosticError):
            if given[name][0] != "none":
                found[name] = read_scalar(
                    parse_value(given[name][0]), kind.real_figures[name], name
                )
    return found


def _main_gun(real: Mapping[str, Any]) -> tuple[int, str, Exact | None]:
    """How many there are, their name, and their caliber, as from `2 x 7.5 cm KwK 40`."""
    name, count, caliber = (real.get("main_gun") or "").strip(" -–—"), 1, real.get("caliber")
    name = "" if name.lower() in ("none", "n/a") else name
    if counted := _COUNT.match(name):
        name, count = name[counted.end() :], int(counted[1])
    return count, name, caliber or caliber_in(name)


def _library_gun(name: str, scope: Scope) -> Record | None:
    """The only one whose name is this, or starts with it. A caliber alone names no gun."""
    words = _designation(name)
    if len(words) < 3 and "pdr" not in words:
        return None
    guns = (gun for gun, _ in scope.once(library_guns))
    found = [gun for gun in guns if _designation(gun.name)[: len(words)] == words]
    return found[0] if len(found) == 1 else None


def _designation(name: str) -> list[str]:
    """A gun's name as words and figures, without those that books add or leave out."""
    name = name.lower().replace("pounder", "pdr").replace(",", ".")
    name = re.sub(r"\(.*\)|\b(?:ordi?nance|q\.?f|gun|cannon)\b", "", name)
    return re.findall(r"[0-9]+(?:\.[0-9]+)?|[^\W\d]+", name)


def _machine_guns(count: int | None, arc: str, has_a_gun: bool) -> Iterator[str]:
    """The first is with the main gun, and any others are in the hull."""
    if count is None:
        yield "?"
    if count:
        coax = ["coax"] if has_a_gun and arc == "T" else []
        yield writer.item("light_mg", 1, [f"arc: {arc}", f"ammo: {_BELT}", *coax])
    if count and count > 1:
        yield writer.item("light_mg", count - 1, ["arc: FF", f"ammo: {(count - 1) * _BELT}"])


def _usual_figures(designs: list[Design], has_a_cannon: bool) -> Iterator[tuple[str, str]]:
    figures: dict[tuple[str, str], list[Exact | None]] = {
        ("maneuver", ""): [design.maneuver for design in designs],
        ("fire_control", ""): [design.fire_control for design in designs],
        ("deployment", "km"): [design.deployment for design in designs],
        ("rounds", ""): [_rounds(design) for design in designs if has_a_cannon],
    }
    for (name, unit), theirs in figures.items():
        if known := [Fraction(one) for one in theirs if one is not None]:
            yield name, writer.number(median_low(known), unit)


def _rounds(design: Design) -> int | None:
    """Those of its main gun, if it has a gun that fires one shell at a time."""
    guns = (line for line in design.weapons if not line.traits)
    return next((line.ammo for line in guns), None)


def _similar(
    real: Mapping[str, Any], is_armed: bool, has_a_cannon: bool, scope: Scope
) -> list[tuple[Record, Design]]:
    """The library's vehicles that are nearest in armament, mass, speed and year."""
    kph = real.get("road_speed")
    top = kph and top_speed(kph, kph_per_mp(scope), scope).value

    def distance(one: tuple[Record, Design]) -> float:
        record, design = one
        ratios = (
            (real.get("mass"), record.number("mass")),
            (top, design.ground and design.ground.top),
        )
        ours, theirs = real.get("year"), record.integer("year")
        return (
            sum(abs(log(a / b)) for a, b in ratios if a and b)
            + (abs(ours - theirs) / 10 if ours and theirs else 0)
            + 10 * (is_armed != bool(design.weapons))
            + (has_a_cannon != bool(_rounds(design)))
        )

    return sorted(scope.once(_library_vehicles), key=distance)[:_SIMILAR]


def _library_vehicles(scope: Scope) -> list[tuple[Record, Design]]:
    with scope.problems.collecting(DiagnosticList()):
        keys = (("vehicle", id_) for id_ in scope.ids("vehicle"))
        records = (scope.record(key) for key in keys if not scope.is_own(key))
        return [
            (record, design_of(record, scope))
            for record in records
            if record.layer.is_library and "mass" in record and "walk" not in record
        ]
