"""Towed guns. One with armor is an emplacement."""

from dataclasses import dataclass, field

from gkdsl.games.gear_krieg.parts import service
from gkdsl.games.gear_krieg.parts.mounts import ApShot, WeaponLine, weapon_line
from gkdsl.games.gear_krieg.parts.service import Availability, Costed, costed_fields, unknown_in
from gkdsl.games.gear_krieg.parts.weapons import BANDS, Range, RatedTrait, has_trait
from gkdsl.games.interface import Scope
from gkdsl.model.cost import INTERNAL, Calculation, MissingFigures
from gkdsl.model.ledger import breakdown, constant, figure, quotient, round_nearest
from gkdsl.model.record import Record
from gkdsl.model.wording import listed

# Traits that make a gun better in a fight. No printed gun has one.
_UNPRICED_TRAITS = ("ae", "ai", "hw", "if", "ill", "persistent", "sb", "wa")
# The most that AP ammunition adds to a printed gun's damage.
_AP_GAIN = 3


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Gun(Costed):
    weapon: str | None
    size: int | None
    armor: int | None
    ammo: int | None
    range: Range | None
    accuracy: int | None
    damage: int | None
    traits: tuple[RatedTrait, ...]
    ap: ApShot | None
    assumed: tuple[str, ...]
    availability: tuple[Availability, ...]
    line: WeaponLine = field(metadata=INTERNAL)


def build_gun(record: Record, scope: Scope) -> Gun:
    given = {"id": record.text("weapon"), "ammo": record.integer("ammo")}
    line = weapon_line(given, scope, "gun_share")
    if line.weapon:
        service.check_service(line.weapon.record, record, record.at("weapon"), scope)
    _check_fit(record, line, scope)
    return Gun(
        **costed_fields(record, _estimate(line, scope), scope),
        weapon=line.id,
        size=record.integer("size"),
        armor=record.integer("armor"),
        ammo=line.ammo,
        range=line.range,
        accuracy=line.accuracy,
        damage=line.damage,
        traits=line.traits,
        ap=line.ap,
        assumed=line.weapon.assumed if line.weapon else (),
        availability=service.availability(record, scope),
        line=line,
    )


def _estimate(line: WeaponLine, scope: Scope) -> Calculation:
    rules, need = scope.rules.coefficients("towed_gun"), MissingFigures()
    if line.weapon is None:
        need.lacks("weapon")
    else:
        need.lacks(*unknown_in(line.weapon, "damage"))
        if line.range is None or line.range.short is None:
            need.lacks(*unknown_in(line.weapon, "range"))
    damage, base = line.damage or 0, (line.range.short or 0) if line.range else 0
    terms = (
        figure(f"damage {damage}²", damage**2, mark="fitted"),
        figure(f"Base Range {base}²", base**2, mark="fitted"),
        constant("carriage and crew", rules["constant"]),
    )
    score = quotient("score", breakdown("gun", terms), constant("divisor", rules["divisor"]))
    return need.settle(round_nearest("Threat Value", score, "fitted"), "estimate")


def _check_fit(record: Record, line: WeaponLine, scope: Scope) -> None:
    """Warns of figures that the formula cannot price, since no printed gun differs in them."""
    shots = record.kind.fields["ammo"].default
    ap_gain = (line.ap.damage or 0) - line.damage if line.ap and line.damage is not None else 0
    differences = {
        f"accuracy {line.accuracy}": bool(line.accuracy),
        "ROF": has_trait(line.traits, "rof"),
        "armor": "armor" in record,
        f"{line.ammo} shots": line.ammo not in (None, shots),
        "longer range bands": _outreaches_base_range(line.range),
        "AP damage": ap_gain > _AP_GAIN,
        **{t.trait.name: t.rule in _UNPRICED_TRAITS for t in line.traits if t.trait},
    }
    if found := [words for words, differs in differences.items() if differs]:
        message = f"The estimate for the gun `{record.id}` does not price its {listed(found)}."
        hint = (
            f"It is fitted to guns that have accuracy 0, no traits, no armor, {shots} shots, "
            f"range bands that double, and AP that adds {_AP_GAIN} at most."
        )
        scope.problems.warn("gun-outside-fit", message, record.span, hint)


def _outreaches_base_range(reach: Range | None) -> bool:
    """Whether a band ends further out than doubling the Base Range would put it."""
    if reach is None or reach.short is None:
        return False
    return any((getattr(reach, band) or 0) > reach.short * 2**n for n, band in enumerate(BANDS))
