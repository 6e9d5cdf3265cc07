"""The rules that a card prints and no record holds: those of a kind of unit, and of the scale."""

from collections.abc import Iterator, Sequence

from gkdsl.games.gear_krieg.cards.figures import Distances, modifier
from gkdsl.games.gear_krieg.forces.support import Aircraft, Battery, Minefield
from gkdsl.games.gear_krieg.infantry.squads import Squad, SquadWeapon
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.parts.weapons import RatedTrait
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.interface import Scope
from gkdsl.model.card import Stat
from gkdsl.model.numbers import Exact, decimal

_SNIPER = (
    "Stealth 1. Each of his attacks forces a Morale test. If stationary, he picks a man, "
    "a system or an exposed crewman at no penalty."
)
_ZOMBIES = (
    "They are Fanatic, and are never Pinned. They attack only in contact, with no melee bonus."
)
_CHARGES = (
    "The book limits them to immobile targets, yet lets them attack vehicles. We allow any vehicle "
    "in contact (assumed), aimed at Movement with no penalty."
)
_AIRCRAFT_HIT = "Heavy damage halves the attacks left. Overkill ends all strikes."
_MINES = (
    "A standing saturation attack, whose total is the threshold. It is aimed at Movement with "
    "no penalty, and ignores added armor."
)
_GUN_CREW = (
    "Attack its crew as a squad. It fires once a turn, as stationary, until all of them are "
    "lost (assumed)."
)
_EMPLACEMENT = "It loses armor as a vehicle does, but ignores Movement and Maneuver results."


def of_weapons(weapons: Sequence[SquadWeapon]) -> list[Stat]:
    has_charges = any(row.weapon.group == "explosive" for row in weapons)
    return [Stat("Charges.", _CHARGES)] if has_charges else []


def of_kind(unit: Costed, scope: Scope, distances: Distances) -> Iterator[Stat]:
    combat = {name: decimal(c.value) for name, c in scope.rules.coefficients("combat").items()}
    if isinstance(unit, Squad):
        yield from [Stat("Sniper.", _SNIPER)] * unit.sniper
        yield from [Stat("Zombies.", _ZOMBIES)] * unit.zombies
        yield from of_weapons(unit.weapons)
    elif isinstance(unit, Aircraft):
        yield Stat(
            "Air strike.",
            f"Roll {combat['aircraft_skill']} dice, as at Short range and Combat speed, against "
            f"anything within {distances.length(1)} of a straight run. Only the target's own "
            "Obscurement counts.",
        )
        yield Stat("Under fire.", _AIRCRAFT_HIT)
    elif isinstance(unit, Battery):
        yield Stat(
            "Aim.",
            "Roll Skill + Accuracy + the range modifier, and need "
            f"{combat['artillery_aim']} or more. Each ranging shot at that spot adds "
            f"{modifier(1)}. A miss deviates by the shortfall, in tactical MU.",
        )
    elif isinstance(unit, Minefield):
        yield Stat("Mines.", _MINES)
    elif isinstance(unit, Gun):
        is_emplaced = "armor" in unit.record
        yield Stat("Emplacement.", _EMPLACEMENT) if is_emplaced else Stat("Crew.", _GUN_CREW)


def of_scale(
    traits: Sequence[RatedTrait], blasts: Sequence[Exact], distances: Distances
) -> Iterator[Stat]:
    """What the front's figures mean. `blasts` are the radii of large guns that have no AE."""
    if distances.name == "tactical":
        return
    ratings = sorted({t.rating for t in traits if t.rule == "ae" and t.rating is not None})
    said = []
    for rating in ratings:
        radius = distances.radius(rating)
        full = f"out to {distances.length(2 * rating)}" if rating else "only on what is struck"
        said.append(
            f"{distances.measured('AE', radius)} is a radius of {distances.length(radius)}, "
            f"with full damage {full} and half beyond."
        )
    said += [
        f"{distances.measured('AE', mu)} is a large gun's blast, of radius {distances.length(mu)}."
        for mu in sorted(set(blasts))
    ]
    if said or any(trait.rule in ("ae", "mr", "slow") for trait in traits):
        lead = "The figures on this card are already scaled."
        yield Stat(f"{distances.name.title()} scale.", " ".join([lead, *said]))
