"""A unit's state in words, and as marks on its card."""

from collections import Counter
from collections.abc import Hashable, Iterator

from gkdsl.games.gear_krieg.campaigns.serving import Serving
from gkdsl.games.gear_krieg.campaigns.systems import hit_in_words, stock, systems
from gkdsl.games.gear_krieg.cards.wear import Wear
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.wording import counted


def _armor_lost(unit: Serving, scope: Scope) -> int:
    table = scope.rules.table("damage_vs_armor")
    rows = (row for hit in unit.hits for row in table.where(outcome=hit.damage))
    return sum(row["armor_loss"] or 0 for row in rows)


def damage(unit: Serving, scope: Scope) -> Iterator[str]:
    """All but its ammunition."""
    yield from (hit_in_words(hit, unit) for hit in unit.hits)
    card, lost = unit.line.unit, _armor_lost(unit, scope)
    if lost and isinstance(card, Vehicle) and card.armor and card.armor.light:
        left = max(0, card.armor.light - lost)
        yield f"Armor now {left}/{2 * left}/{3 * left}"
    if wounded := unit.wounded:
        yield f"{len(wounded)} wounded ({counted(sum(man.wounds for man in wounded), 'point')})"
    states = {
        "No fuel": unit.no_fuel,
        "Exhausted": unit.exhausted,
        "Out of action": unit.is_out_of_action,
    }
    yield from (words for words, is_so in states.items() if is_so)


def ammunition(unit: Serving) -> Iterator[str]:
    for is_ap, fired in ((False, unit.fired), (True, unit.fired_ap)):
        for id_, rounds in fired.items():
            full, name = stock(unit.line, is_ap)[id_], systems(unit.line)[id_] + " AP" * is_ap
            yield (
                f"{name}: {rounds} fired"
                if full is None
                else f"{name}: {full - rounds} of {full} left"
            )


def wear(unit: Serving, scope: Scope) -> Wear:
    lost: Counter[Hashable] = Counter({"armor": _armor_lost(unit, scope)})
    lost["crew"] = len(unit.men) - len(unit.living)
    for hit in unit.hits:
        lost.update({hit.damage: 1, "mp": hit.mp, "maneuver": hit.maneuver})
        if hit.penalty:
            lost["penalty", hit.system] += hit.penalty
        elif hit.system == "weapons":
            lost.update({("out", id_): 1000 for id_ in stock(unit.line, False)})
        elif hit.system:
            lost["out", hit.system] += 1
    lost.update({("fired", id_): rounds for id_, rounds in unit.fired.items()})
    lost.update({("ap", id_): rounds for id_, rounds in unit.fired_ap.items()})
    strength = [f"{len(unit.living)} of {len(unit.men)} men"] * bool(lost["crew"])
    words = "".join(f"{said}. " for said in (*strength, *damage(unit, scope))).strip()
    return Wear(lost, [None if man.dead else man.wounds for man in unit.men], words)
