"""Game figures from real ones: armor from plate, MP from road speed, and a gun's damage and range.

The rules are ours, so all that they give is assumed. A stated game figure wins, and a `?` is none.
"""

import re
from collections.abc import Mapping
from fractions import Fraction
from math import cos, log, radians, sqrt
from typing import NamedTuple

from gkdsl.games.interface import Scope
from gkdsl.model.hints import Hint, source_advice
from gkdsl.model.numbers import Exact, converted, decimal, round_half_up
from gkdsl.model.record import Record
from gkdsl.schema.source_text import values_source

_CALIBER = re.compile(
    r"(?i)(?<!\w)(0?\.\d{1,3})(?!\d| ?[cm]m)"  # `.303` is in inches
    r'|(\d{1,3}(?:[.,]\d{1,2})?)[ -]?(mm|cm|in(?!f)|"|pdr|pounder)'
)
_POUNDERS_MM = {2: "40", 3: "47", 6: "57", 17: "76.2", 18: "83.8", 20: "83.8", 25: "87.6", 32: "94"}


class Derived(NamedTuple):
    value: int
    working: str  # the sum that gives it


# By the game's field. None is for one that its real figures should give, and cannot.
Derivations = Mapping[str, Derived | None]


def _rules(scope: Scope) -> Mapping[str, Exact]:
    return {name: one.value for name, one in scope.rules.coefficients("real_figures").items()}


def _rounded(value: Exact | float, sum_: str) -> Derived:
    """To the nearest whole number. Whatever is real at all gets at least 1."""
    exactly = Fraction(value)
    return Derived(max(round_half_up(exactly), int(value > 0)), f"{sum_} = {decimal(exactly, 1)}")


def _is_open(record: Record, name: str) -> bool:
    """Whether the record leaves a game figure to be worked out."""
    return record.values.get(name) is None and not (name in record and name in record.faulty)


def settled(record: Record, derived: Derivations) -> Record:
    """The record with a `?` for just those of these fields that could not be worked out."""
    if not derived:
        return record
    copy = record.with_values({name: None for name in derived if not derived[name]}, {})
    for name in derived:
        if derived[name] and copy.values.get(name) is None:
            copy.values.pop(name, None)
    return copy


def vehicle_figures(record: Record, kph_per_mp: Exact, scope: Scope) -> Derivations:
    """The base `armor`, and the Top speed of `ground`."""
    found: dict[str, Derived | None] = {}
    if plate := (record.parts("armor") or {}).get("mm"):
        slope = record.values.get("armor_slope", 0)
        found["armor"] = None if slope is None else _armor(plate, slope, scope.once(_rules))
    if "road_speed" in record and _is_open(record, "ground"):
        kph = record.number("road_speed")
        found["ground"] = None if kph is None else top_speed(kph, kph_per_mp, scope)
    return found


def _armor(plate: Exact, slope: Exact, rules: Mapping[str, Exact]) -> Derived:
    factor, power = rules["armor_factor"], rules["slope_power"]
    thickness = plate / cos(radians(slope)) ** float(power)
    sloped = f" ÷ cos({decimal(slope)}°)^{decimal(power, 4)}" if slope else ""
    return _rounded(
        factor * sqrt(thickness), f"{decimal(factor, 4)} × √({decimal(plate)} mm{sloped})"
    )


def plate_for(armor: int, record: Record, scope: Scope) -> int | None:
    """The plate in whole mm that gives this armor at the record's slope, if one does."""
    rules, slope = scope.once(_rules), record.number("armor_slope") or 0
    upright = (armor / rules["armor_factor"]) ** 2 if rules["armor_factor"] else 0
    plate = round(upright * cos(radians(slope)) ** float(rules["slope_power"]))
    return plate if _armor(plate, slope, rules).value == armor else None


def road_speed_for(top: int, per_mp: Exact, scope: Scope) -> int:
    """The road speed in whole kph that gives this Top speed."""
    return round(top * per_mp / scope.once(_rules)["speed_share"])


def top_speed(kph: Exact, per_mp: Exact, scope: Scope) -> Derived:
    share = scope.once(_rules)["speed_share"]
    sum_ = f"{decimal(share, 4)} × {decimal(kph)} kph ÷ {decimal(per_mp)} kph for each MP"
    return _rounded(Fraction(share * kph, per_mp), sum_)


def weapon_figures(record: Record, is_indirect: bool, scope: Scope) -> Derivations:
    """The `damage` and the base `range`. It asks for any that the rules are no good for."""
    if "caliber" not in record and "muzzle_velocity" not in record:
        return {}
    found: dict[str, Derived | None] = {n: None for n in ("damage", "range") if _is_open(record, n)}
    caliber, velocity = record.number("caliber"), record.number("muzzle_velocity")
    rules = scope.once(_rules)
    if found and "caliber" not in record:
        _ask(record, "muzzle_velocity", "has no `caliber`", [*found], scope)
    if not found or caliber is None:
        return found
    is_indirect |= "mortar" in record.name.lower()
    if reason := _outside_the_rules(caliber, velocity, is_indirect, rules):
        if velocity and converted(velocity, "ft/s", "m/s") <= rules["most_velocity"] < velocity:
            advice = f"If its velocity is in feet a second, write `{decimal(velocity)}ft/s`."
        else:
            is_lobbed = is_indirect or "mortar" in reason or "howitzer" in reason
            is_small = caliber <= rules["howitzer_caliber"] or "mortar" in record.name.lower()
            advice = _nearest_in_library(caliber, is_lobbed, is_small, scope)
        _ask(record, "caliber", reason, [*found], scope, advice)
        return found
    if "range" in found and (velocity or "muzzle_velocity" not in record):
        found["range"] = _base_range(caliber, velocity, rules)
    if "damage" in found and velocity:
        found["damage"] = _damage(caliber, velocity, rules)
    elif "damage" in found and "muzzle_velocity" not in record:
        _ask(record, "caliber", "has no `muzzle_velocity`", ["damage"], scope)
    return found


def caliber_in(name: str) -> Exact | None:
    """The caliber in mm that a name gives: `7.5 cm KwK 40`, `.303 Vickers` or `2-pounder`."""
    if not (found := _CALIBER.search(name)):
        return None
    figure = Fraction((found[1] or found[2]).replace(",", "."))
    unit = (found[3] or "in").lower().replace('"', "in")
    if unit.startswith("p"):
        return Fraction(_POUNDERS_MM.get(int(figure), 0)) or None
    return converted(figure, unit, "mm") or None


def library_guns(scope: Scope) -> list[tuple[Record, Exact]]:
    """The library's weapons that have all their figures, and a caliber in their names."""
    with scope.problems.searching():
        keys = (("weapon", id_) for id_ in scope.ids("weapon"))
        records = [scope.record(key) for key in keys if not scope.is_own(key)]
    whole = (one for one in records if one.layer.is_library and not [*one.unknown()])
    return [(one, caliber) for one in whole if (caliber := caliber_in(one.name))]


def _nearest_in_library(caliber: Exact, is_lobbed: bool, is_small: bool, scope: Scope) -> str:
    def distance(gun: tuple[Record, Exact]) -> float:
        lobs = any(trait["id"] == "if" for trait in gun[0].entries("traits"))
        is_carried = "tv" in gun[0]  # only what men carry has a price of its own
        return abs(log(caliber / gun[1])) + (lobs != is_lobbed) + (is_carried != is_small)

    if not (guns := scope.once(library_guns)):
        return ""
    gun, _ = min(guns, key=distance)
    figures = "; ".join(
        f"{name} {', '.join(values_source(gun.values[name], gun.kind.fields[name]))}"
        for name in ("range", "accuracy", "damage")
        if name in gun
    )
    return f"The library's nearest is the {gun.name} (`{gun.id}`): {figures}."


def is_a_machine_gun(caliber: Exact, scope: Scope) -> bool:
    return caliber < scope.once(_rules)["least_caliber"]


def _outside_the_rules(
    caliber: Exact, velocity: Exact | None, is_indirect: bool, rules: Mapping[str, Exact]
) -> str:
    if caliber < rules["least_caliber"]:
        return f"is a machine gun or a rifle, at under {decimal(rules['least_caliber'])} mm"
    if is_indirect:
        return "is a howitzer or a mortar, since it fires indirectly"
    if velocity and velocity < rules["least_velocity"]:
        return f"is a mortar or a launcher, at under {decimal(rules['least_velocity'])} m/s"
    if velocity and velocity < rules["long_gun"] and caliber > rules["howitzer_caliber"]:
        return "is a howitzer, with a large shell and a low velocity"
    if caliber > rules["most_caliber"] or (velocity or 0) > rules["most_velocity"]:
        return "is far larger or faster than any published gun"
    return ""


def _ask(
    record: Record, at: str, reason: str, names: list[str], scope: Scope, advice: str = ""
) -> None:
    fields = " and ".join(f"`{name}`" for name in names)
    message = f"The {record.name} {reason}, so its {fields} cannot be worked out."
    hint: Hint = (
        *filter(None, [advice]),
        f"Give its {fields} as a card would, or use a weapon from the library.",
        source_advice("The limits are under `real_figures` in gkdsl.yaml."),
    )
    scope.problems.warn("real-figures", message, record.at(at), hint)


def _power(base: Exact, unit: str, power: Exact) -> tuple[float, str]:
    return float(base) ** float(power), f"({decimal(base, 1)} {unit})^{decimal(power, 4)}"


def _damage(caliber: Exact, velocity: Exact, rules: Mapping[str, Exact]) -> Derived:
    factor = rules["damage_factor"]
    size, of_size = _power(caliber, "mm", rules["damage_caliber_power"])
    speed, of_speed = _power(velocity, "m/s", rules["damage_velocity_power"])
    return _rounded(factor * size * speed, f"{decimal(factor, 4)} × {of_size} × {of_speed}")


def _base_range(caliber: Exact, velocity: Exact | None, rules: Mapping[str, Exact]) -> Derived:
    factor, long_gun, most = rules["range_factor"], rules["long_gun"], int(rules["most_range"])
    size, of_size = _power(caliber, "mm", rules["range_caliber_power"])
    reach, sum_ = factor * size, f"{decimal(factor, 4)} × {of_size}"
    if velocity and velocity < long_gun:
        reach *= velocity / long_gun
        sum_ += f" × {decimal(velocity, 1)}/{decimal(long_gun)} for a short gun"
    found = _rounded(reach, sum_)
    return found if found.value <= most else Derived(most, f"{found.working}, and at most {most}")
