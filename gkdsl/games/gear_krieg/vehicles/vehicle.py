"""Vehicles: their derived figures and their Threat Value."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from gkdsl.games.gear_krieg.parts.gear import Signal
from gkdsl.games.gear_krieg.parts.mounts import AmmoBin, FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.parts.printed_tv import printed_ancestor
from gkdsl.games.gear_krieg.parts.real_figures import Derivations, settled
from gkdsl.games.gear_krieg.parts.service import Availability, Costed, availability, costed_fields
from gkdsl.games.gear_krieg.pricing import anchoring
from gkdsl.games.gear_krieg.pricing.formula import Formula, formula_in_force
from gkdsl.games.gear_krieg.vehicles.checks import check_design, check_printed_tv
from gkdsl.games.gear_krieg.vehicles.design import (
    Armor,
    Design,
    Speed,
    derivations,
    design_of,
    size_of,
)
from gkdsl.games.interface import Scope
from gkdsl.model.cost import INTERNAL, Calculation
from gkdsl.model.numbers import Exact, round_half_up
from gkdsl.model.record import Record
from gkdsl.model.shape import Key

_ARGUMENT = re.compile(r"^((?:perks|flaws)\[\d+\])\.(?!id$|rating$)")
_TRUCK_ARMOR, _CAR_ARMOR, _CAR_SPEED = 3, 7, 7


@dataclass(frozen=True, slots=True)
class Scores:
    """The estimate's three parts, to two places: by default firepower, endurance and extras."""

    offense: Exact
    defense: Exact
    misc: Exact


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Vehicle(Costed):
    """A vehicle or a walker.

    `mass` is in tonnes, `armor_slope` in degrees, `road_speed` in kph and `deployment` in km.
    `assumed` names the figures that are ours.
    """

    role: str | None
    silhouette: str
    size: int | None
    mass: Exact | None
    crew: int | None
    actions: int | None
    maneuver: int | None
    fire_control: int | None
    armor: Armor | None
    armor_mm: Exact | None
    armor_slope: Exact | None
    walk: Speed | None
    ground: Speed | None
    road_speed: Exact | None
    sensors: Signal | None
    comms: Signal | None
    deployment: Exact | None
    perks: tuple[FeatureLine, ...]
    flaws: tuple[FeatureLine, ...]
    weapons: tuple[WeaponLine, ...]
    pintle_mounts: tuple[WeaponLine, ...]
    ammo_bins: tuple[AmmoBin, ...]
    scores: Scores | None
    assumed: tuple[str, ...]
    availability: tuple[Availability, ...]
    completes: str | None
    derived: Derivations = field(metadata=INTERNAL)

    @property
    def is_evidence(self) -> bool:
        return self.completes is None

    @property
    def speeds(self) -> dict[str, Speed | None]:
        """Its speed in each way that it moves. None is a `?`."""
        modes = {"walk": self.walk, "ground": self.ground}
        return {mode: speed for mode, speed in modes.items() if speed or mode in self.record}


def check_vehicle(record: Record, scope: Scope) -> None:
    """Reports all that building it would. Its price is most of that work, and is seldom needed.

    A price can have problems only with a printed card, or with other tables, which may have gaps.
    """
    has_a_card = "printed_tv" in record or "completes" in record or printed_ancestor(record)
    if has_a_card or scope.rules.own_tables or scope.rules.setting("ruleset"):
        scope.unit(record.key, Vehicle)
    else:
        scope.once(_checked_design, record.key)
        availability(record, scope)


def _checked_design(scope: Scope, key: Key) -> tuple[Design, Formula]:
    record = scope.record(key)
    design, formula = design_of(record, scope), scope.once(formula_in_force)
    check_design(record, design, scope)
    return design, formula


def build_vehicle(record: Record, scope: Scope) -> Vehicle:
    design, formula = scope.once(_checked_design, record.key)
    found, anchor = formula.estimate(design), anchoring.anchor_of(record, scope)
    check_printed_tv(record, found.calculation.integer, scope)
    calculation = anchoring.tied_to_the_book(found.calculation, anchor)
    calculation.drop_ledger(partial(_calculation, design, formula, anchor))
    derived = derivations(record, scope)
    record = settled(record, derived)
    listed, filled = record, tuple[str, ...]()
    if record.text("completes"):
        from gkdsl.games.gear_krieg.vehicles.completion import completion_of

        listed, filled = completion_of(record, design, scope)
    fields = costed_fields(listed, calculation, scope, anchoring.priced_alike)
    fields |= design._asdict() | {
        "record": record,
        "unknown": tuple(_ARGUMENT.sub(r"\1.arguments.", path) for path in fields["unknown"]),
    }
    del fields["states_actions"]
    scores = [Fraction(round_half_up(score.value, 100), 100) for score in found.scores]
    assumed = {"size": size_of(record, scope)[1], "actions": "actions" not in record}
    assumed |= {name: bool(found) for name, found in derived.items()}
    for place, line in enumerate(design.weapons):
        for name in line.weapon.assumed if line.weapon else ():
            assumed[f"weapons[{place}].{name}"] = True
    assumed |= dict.fromkeys(filled, True)
    return Vehicle(
        **fields,
        role=record.text("role"),
        silhouette=record.text("silhouette") or _guessed_silhouette(record, design),
        mass=record.number("mass"),
        armor_mm=(record.parts("armor") or {}).get("mm"),
        armor_slope=record.number("armor_slope"),
        road_speed=record.number("road_speed"),
        scores=None if calculation.value is None else Scores(*scores),
        assumed=tuple(name for name, is_assumed in assumed.items() if is_assumed),
        availability=availability(listed, scope),
        completes=record.text("completes"),
        derived=derived,
    )


def _guessed_silhouette(record: Record, design: Design) -> str:
    """The limits are those that best part the library's vehicles."""
    if "walk" in record:
        return "walker"
    arcs = {line.arc for line in design.weapons}
    armor, speed = design.armor and design.armor.light, design.ground and design.ground.top
    if armor and armor <= _TRUCK_ARMOR and "T" not in arcs:
        return "truck"
    if armor and speed and armor <= _CAR_ARMOR and speed >= _CAR_SPEED:
        return "armored_car" if "T" in arcs else "half_track"
    return "assault_gun" if "FF" in arcs and "T" not in arcs else "tank"


def _calculation(design: Design, formula: Formula, anchor: anchoring.Anchor | None) -> Calculation:
    return anchoring.tied_to_the_book(formula.estimate(design).calculation, anchor)
