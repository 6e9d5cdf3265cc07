"""The rules of fire, and the chances of Pin, Suppress and Kill."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from gkdsl.games.blood_sweat_tears.units import Base, Platoon, Section, Weapon
from gkdsl.games.interface import Combat, Scope
from gkdsl.model.combat import Odds, OddsOption
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.language import ngettext
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, listed

_OPTIONS = (
    OddsOption("markers", "the fire markers placed by shooting, in place of the weapon's", most=30),
    OddsOption("cover", "the target is in cover"),
)
_OUTCOMES = ("no_effect", "pin", "suppress", "kill")
_NO_HITS = (0, 0, 0)
_CLOSE_COMBAT = "close combat"

Row = dict[str, str | int | Fraction]
Hits = tuple[int, int, int]  # pins, suppressions and kills


class Resilience(NamedTuple):
    """How a base takes fire."""

    extra_dice: int = 0  # rolled besides one for each marker on it
    kills: int = 2  # that remove it

    @property
    def rule(self) -> str:
        removal = ngettext("removed by {n} Kill.", "removed by {n} Kills.", self.kills)
        if not self.extra_dice:
            return removal
        return ngettext(
            "rolls {n} more die than it has fire markers, and is {removal}",
            "rolls {n} more dice than it has fire markers, and is {removal}",
            self.extra_dice,
            removal=removal,
        )


def resilience(base: str | None, scope: Scope) -> Resilience:
    weapon = scope.unit(("base", base), Base).weapon if base else None
    if weapon and scope.unit(("weapon", weapon), Weapon).template == "flamethrower":
        table = scope.rules.table("flamethrower")
        extra, kills = (table.cell("value", rule=rule) for rule in Resilience._fields)
        return Resilience(extra, max(1, kills))
    return Resilience()


def short_range(scope: Scope) -> int:
    return int(scope.rules.table("reach_of_short_range").cell("cm", rule="short"))


class BloodSweatTearsCombat(Combat):
    def options(self) -> Sequence[OddsOption]:
        return _OPTIONS

    def odds(self, attacker: Unit, target: Unit, options: Mapping[str, Any], scope: Scope) -> Odds:
        bases = _bases(attacker, scope)
        targets: dict[Resilience, list[str]] = {}
        for base in _bases(target, scope):
            targets.setdefault(resilience(base.id, scope), []).append(base.name)
        notes = [
            f"The figures are for one base firing at one base. "
            f"Short range is {short_range(scope)} cm.",
            *(f"{listed(names)}: {takes_fire.rule}" for takes_fire, names in targets.items()),
        ]
        rows: list[Row] = []
        for base in bases:
            volleys = dict(_volleys(base, options["markers"], scope))
            if None in volleys.values():
                remedy = "Supply them, or give the number of markers."
                notes.append(f"{base.name} has figures that are `?`. {remedy}")
            for takes_fire, names in (targets or {Resilience(): [target.name]}).items():
                against = names[0] if len(names) == 1 else f"{names[0]} or the like"
                who: Row = {"base": base.id, "name": base.name, "against": against}
                rows += [who | row for row in _rows(volleys, options["cover"], takes_fire, scope)]
        if not rows:
            message = f"{attacker.name} has no figures to fire with."
            raise DiagnosticError("no-odds", message, hint=notes[-1])
        title = f"{attacker.name} against {target.name}"
        keys = ("name", *(["against"] if len(targets) > 1 else []), "fire", "action")
        return Odds(title, dict(options), keys, _OUTCOMES, rows, notes, chances=("removed",))


def _rows(
    volleys: Mapping[str, int | None], in_cover: bool, takes_fire: Resilience, scope: Scope
) -> Iterator[Row]:
    to_hit = scope.rules.table("to_hit")
    for fire, placed in volleys.items():
        close = fire == _CLOSE_COMBAT
        if placed is None:
            continue
        if in_cover and not close and placed:
            lost = max(row["markers_discarded"] or 0 for row in scope.rules.table("cover").rows)
            placed = max(1, placed - lost)
        dice = placed and placed + takes_fire.extra_dice
        for action in (row["rule"] for row in to_hit.rows if row["is_action"]):
            if (action == "close_combat") == close:
                needed = to_hit.cell("d6_needed", rule=action)
                chances = _chances(dice, needed, close, takes_fire.kills, scope)
                yield {"fire": f"{fire} ({placed})", "markers": placed, "action": action, **chances}


def _bases(unit: Unit, scope: Scope) -> list[Base]:
    if isinstance(unit, Base):
        return [unit]
    if isinstance(unit, Section):
        return [scope.unit(("base", i), Base) for i in dict.fromkeys(b.id for b in unit.bases) if i]
    if isinstance(unit, Platoon):
        keys = [("base", unit.leader), *(("section", member.id) for member in unit.sections)]
        members = (scope.unit((kind, id_), Unit) for kind, id_ in keys if id_)
        return list(dict.fromkeys(base for member in members for base in _bases(member, scope)))
    message = f"`{unit.id}` is {a(unit.kind)}, and odds are between bases, sections or platoons."
    raise DiagnosticError("no-odds", message)


def _volleys(base: Base, given: int | None, scope: Scope) -> Iterator[tuple[str, int | None]]:
    weapon = scope.unit(("weapon", base.weapon), Weapon) if base.weapon else None
    if given is not None or weapon is None:
        yield "shooting", given
    elif weapon.template:
        for row in scope.rules.table(weapon.template).rows:
            if row["unit"] == "fire markers" and row["rule"] in ("under", "near"):
                yield f"{row['rule']} the template", row["value"]
    else:
        for mode, fire in (("stationary", weapon.stationary), ("moving", weapon.moving)):
            if fire or mode in weapon.unknown:
                yield f"{mode}, short", fire.short if fire else None
                yield f"{mode}, long", fire.long if fire else None
    yield _CLOSE_COMBAT, base.close_combat


def _chances(
    dice: int, needed: int, close: bool, removes: int, scope: Scope
) -> dict[str, Fraction]:
    import icepool

    def add(so_far: Hits, result: str) -> Hits:
        pins, suppressions, kills = so_far
        pins, suppressions = pins + (result == "pin"), suppressions + (result == "suppress")
        kills += result == "kill"
        if close:
            # Here two pins make a suppression, and two of those a kill.
            suppressions, pins = suppressions + pins // 2, pins % 2
            kills, suppressions = kills + suppressions // 2, suppressions % 2
        return min(pins, 1), min(suppressions, 1), min(kills, removes)

    table = scope.rules.table("hit_resolution")
    second = icepool.Die([str(table.cell("result", rolled)).lower() for rolled in range(1, 7)])
    marker = icepool.d6.map(lambda rolled: second if rolled >= needed else "miss")
    hits = icepool.Die([_NO_HITS])
    for _ in range(dice):
        hits = icepool.map(add, hits, marker, star=False)
    chances = dict.fromkeys((*_OUTCOMES, "removed"), Fraction())
    for outcome in hits.outcomes():
        worst = max((place for place, count in enumerate(outcome, 1) if count), default=0)
        chances[_OUTCOMES[worst]] += hits.probability(outcome)
        if outcome[2] == removes:
            chances["removed"] += hits.probability(outcome)
    return chances
