"""The odds of one shot: by a stand, a battery or a squadron, or at a squadron."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from gkdsl.games.interface import Scope
from gkdsl.games.krieg_ist_mist import modifiers
from gkdsl.games.krieg_ist_mist.modifiers import INDIRECT, Firer
from gkdsl.games.krieg_ist_mist.stands import CLASSES, D20, Stand, chart_score
from gkdsl.games.krieg_ist_mist.support import Battery, Squadron
from gkdsl.model.combat import Odds, OddsRow
from gkdsl.model.diagnostic import DiagnosticError

_D10 = 10


class Shot(NamedTuple):
    label: str
    mm: int | None  # None for aircraft
    sides: int
    needed: int | None  # before the modifiers. None cannot hit.


class Roll(NamedTuple):
    sides: int
    failing: int  # how many faces miss
    dice: int

    @property
    def miss(self) -> Fraction:
        return Fraction(self.failing, self.sides) ** self.dice

    def __str__(self) -> str:
        rolled = f"{self.dice if self.dice > 1 else ''}d{self.sides}"
        return "cannot hit" if self.failing == self.sides else f"{self.failing + 1}+ on {rolled}"


def roll_of(shot: Shot, names: Collection[str], scope: Scope) -> Roll:
    easier, dice = modifiers.net(names, scope)
    failing = shot.sides if shot.needed is None else shot.needed - easier - 1
    return Roll(shot.sides, max(0, min(shot.sides, failing)), dice)


def shots(firer: Firer, target: Stand, chosen: Collection[str], scope: Scope) -> list[Shot]:
    """From the nearest. It is empty if the firer has no weapon that can hurt the target."""
    on_foot = isinstance(firer, Stand) and firer.fires_as_infantry
    armor_class = target.armor_class or (CLASSES[-1] if target.target == "soft_skin" else None)
    by_chart = target.target == "armor" if on_foot else target.is_vehicle

    def charted(group: int, modifier: int | None, band: str) -> int | None:
        score = chart_score(group, armor_class or "", band, scope)
        return score and score + (target.armor_modifier or 0) - (modifier or 0)

    by_chart = by_chart and bool(armor_class) and "bombardment" not in chosen
    if isinstance(firer, Squadron):
        return [
            Shot(one.id, None, D20, charted(one.gun_group, one.gun_modifier, one.band))
            if by_chart
            else Shot(one.id, None, _D10, target.d10_to_hit)
            for one in firer.passes
            if one.gun_group and one.gun_modifier is not None
        ]
    if isinstance(firer, Battery):
        modifier, fire, reach = None, "indirect", firer.range_mm
    elif firer.ranges:
        lobbed = firer.ranges.indirect if INDIRECT & {*chosen} else None
        modifier, fire = firer.gun_modifier, "indirect" if lobbed else "direct"
        reach = lobbed or firer.ranges.direct or 0
    else:
        return []
    if by_chart and firer.gun_group and firer.to_hit:
        found = [
            Shot(band.band, band.mm, D20, charted(firer.gun_group, modifier, band.band))
            for band in firer.to_hit
        ]
        return [*found[:-1], found[-1]._replace(mm=reach)] if fire == "indirect" else found
    return [Shot(fire, reach, _D10, target.d10_to_hit)] if reach and target.d10_to_hit else []


def no_weapon(firer: Firer, target: Stand) -> DiagnosticError:
    return DiagnosticError("no-odds", f"{firer.name} has no weapon that can hurt {target.name}.")


def fire_odds(firer: Firer, target: Stand, chosen: Sequence[str], scope: Scope) -> Odds:
    names = modifiers.of_a_shot(firer, target, chosen, scope)
    if "bombardment" in chosen and not target.d10_to_hit:
        message = "A bombardment rolls a d10, and the rules give no score for armor."
        raise DiagnosticError("no-odds", message)
    if not (found := shots(firer, target, chosen, scope)):
        raise no_weapon(firer, target)
    notes = [f"Hits to destroy {target.name}: {target.hits_to_destroy}."]
    is_indirect = isinstance(firer, Battery) or bool(INDIRECT & {*chosen})
    if "night" in chosen and not isinstance(firer, Squadron):
        rule = "night_cover" if "cover" in chosen else "night_open"
        sight = scope.rules.table("sighting_distances").cell("mm", rule=rule)
        if is_indirect:
            notes.append(f"At night, a friend sees the target only within {sight} mm.")
        else:
            found = [*_within(found, sight)]
    if target.troop_type == "hq" and isinstance(firer, Stand):
        notes.append("An HQ can be shot at only when it is the nearest target.")
    notes += _assumptions(firer, chosen, is_indirect, found[0].sides == D20)
    rows: list[OddsRow] = []
    for shot in found:
        roll, reach = roll_of(shot, names, scope), f"to {shot.mm} mm" if shot.mm else "overhead"
        keys = {"range": shot.label, "reach": reach, "roll": str(roll)}
        rows.append({**keys, "miss": roll.miss, "hit": 1 - roll.miss})
    title = f"{firer.name} against {target.name}"
    return Odds(
        title, {"modifier": names}, ("range", "reach", "roll"), ("miss", "hit"), rows, notes
    )


def _within(found: Sequence[Shot], sight: int) -> Iterator[Shot]:
    for shot in found:
        yield shot._replace(mm=min(shot.mm or 0, sight))
        if (shot.mm or 0) >= sight:
            return


def _assumptions(firer: Firer, chosen: Sequence[str], indirect: bool, by_chart: bool) -> list[str]:
    applies = {
        "area fire's modifier replaces that of indirect or night fire": (
            modifiers.AREA_FIRE & {*chosen}
        ),
        "the longest band's score holds as far as indirect fire reaches": indirect and by_chart,
        "off-table guns are in the gun group of artillery": (
            by_chart and isinstance(firer, Battery) and firer.assumed
        ),
        "a pass is at short range": by_chart and isinstance(firer, Squadron),
        "the shorter sight at night is for a target in cover": {"night", "cover"} <= {*chosen},
    }
    return [f"Assumed: {words}." for words, holds in applies.items() if holds]


def anti_aircraft_odds(firer: Firer, target: Squadron, scope: Scope) -> Odds:
    if not (isinstance(firer, Stand) and firer.ranges):
        raise DiagnosticError("no-odds", f"{firer.name} cannot fire at aircraft.")
    table = scope.rules.table("anti_aircraft")
    results = Counter(table.cell("result", face) for face in range(1, D20 + 1))
    chances = {name.lower().replace(" ", "_"): Fraction(n, D20) for name, n in results.items()}
    reach = scope.rules.table("ranges").cell("range_mm", rule="anti_aircraft", fire="direct")
    keys = {"range": "anti-aircraft", "reach": f"to {reach} mm", "roll": f"d{D20}"}
    note = (
        "This is a lone stand's die. A unit rolls two, and the rules do not say how they combine."
    )
    title = f"{firer.name} against {target.name}"
    return Odds(title, {"modifier": []}, [*keys], [*chances], [{**keys, **chances}], [note])
