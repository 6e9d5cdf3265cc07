"""Infantry squads: their derived figures, their legality and their Threat Value."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from gkdsl.games.gear_krieg.infantry import kit
from gkdsl.games.gear_krieg.infantry.checks import check_squad
from gkdsl.games.gear_krieg.infantry.kit import Carried
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.gear import Signal
from gkdsl.games.gear_krieg.parts.printed_tv import SQUAD_FIGURES
from gkdsl.games.gear_krieg.parts.quality import LEVELS, Quality
from gkdsl.games.gear_krieg.parts.service import Costed, costed_fields
from gkdsl.games.gear_krieg.parts.weapons import Range, RatedTrait, Weapon, trait_rating
from gkdsl.games.interface import Scope
from gkdsl.model import ledger
from gkdsl.model.cost import INTERNAL, Calculation, MissingFigure, MissingFigures
from gkdsl.model.ledger import Term, constant, figure, product, scaled, total
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.record import Record


@dataclass(frozen=True, slots=True)
class Trooper:
    """`count` men who are alike. `stamina` is each one's damage track, armor included."""

    role: str | None
    count: int
    carries: tuple[Carried, ...]
    stamina: int | None
    encumbrance: int | None


@dataclass(frozen=True, slots=True)
class SquadWeapon:
    """Every weapon of one type in a squad. `rof_bonus` is what massing them adds to their ROF."""

    id: str
    name: str
    count: int
    crew_served: bool
    range: Range | None
    accuracy: int | None
    damage: int | None
    traits: tuple[RatedTrait, ...]
    rof_bonus: int
    massed_rof: int
    weapon: Weapon = field(metadata=INTERNAL)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Squad(Costed):
    """An infantry squad.

    `encumbrance` is what every man has. `assumed` names the figures that are ours.
    """

    quality: Quality | None
    skill: int | None
    morale: int | None
    morale_quality: Quality | None
    engineers: bool
    sniper: bool
    zombies: bool
    men: int | None
    size: int | None
    stamina: int | None
    movement: int | None
    encumbrance: int | None
    comms: Signal | None
    troopers: tuple[Trooper, ...]
    equipment: tuple[Carried, ...]
    weapons: tuple[SquadWeapon, ...]
    tv_per_trooper: Exact | None
    special: str | None
    assumed: tuple[str, ...]


def build_squad(record: Record, scope: Scope) -> Squad:
    level: Quality | None = record.choice("quality", LEVELS)
    shared = kit.carried(record.entries("equipment"), scope)
    each = [thing for thing in shared if thing.per_trooper]
    stamina = record.integer("stamina") if "stamina" in record else base_stamina(level, scope)
    troopers = tuple(
        trooper(given["role"], given.get("count", 1), carries, each, stamina, level, scope)
        for given in record.entries("troopers")
        for carries in [kit.carried(given.get("carries", ()), scope)]
    )
    men = None if any(_is_unknown(t) for t in troopers) else sum(t.count for t in troopers)
    everything = all_kit(troopers, shared)
    radios = [gear.comms for gear in kit.equipment(everything) if gear.comms]
    assumed = {
        "stamina": "stamina" not in record,
        "skill": bool(level and quality.skill_is_assumed(level, scope)),
    }
    morale = quality.morale_of(record.value("morale"), level)
    check_squad(record, [(man.count, man.carries) for man in troopers], shared, scope)
    return Squad(
        **costed_fields(record, _cost(record, troopers, shared, scope), scope),
        quality=level,
        skill=level and quality.skill(level, scope),
        morale=morale.change,
        morale_quality=morale.level,
        engineers=record.switch("engineers"),
        sniper=record.switch("sniper"),
        zombies=record.switch("zombies"),
        men=men,
        size=men and scope.rules.table("infantry_size").cell("size", men),
        stamina=stamina,
        movement=record.integer("movement") if "movement" in record else movement(shared, scope),
        encumbrance=encumbrance(each, level, scope),
        comms=max(radios, key=lambda radio: radio.km or 0, default=None),
        troopers=troopers,
        equipment=shared,
        weapons=weapon_table(troopers, shared, scope, not record.switch("zombies")),
        tv_per_trooper=record.number("tv_per_trooper"),
        special=record.text("special"),
        assumed=tuple(name for name, is_assumed in assumed.items() if is_assumed),
    )


def all_kit(troopers: Sequence[Trooper], shared: Sequence[Carried]) -> list[Carried]:
    return [*shared, *(thing for man in troopers for thing in man.carries)]


def _is_unknown(man: Trooper) -> bool:
    """A bare `?` among the troopers stands for any number of men."""
    return man.role is None and not man.carries


def base_stamina(level: Quality | None, scope: Scope) -> int | None:
    return level and int(scope.rules.coefficients("stamina")[level].value)


def movement(shared: Sequence[Carried], scope: Scope) -> int:
    on_foot = int(scope.rules.coefficients("squads")["movement"].value)
    return max((g.movement for g in kit.equipment(shared) if g.movement), default=on_foot)


def encumbrance(load: Sequence[Carried], level: Quality | None, scope: Scope) -> int | None:
    points = kit.added(load, "encumbrance")
    if not points or level is None:
        return None if points else points
    relief = scope.rules.table("quality_levels").cell("encumbrance_relief", quality=level)
    return max(0, points - int(relief))


def trooper(
    role: str | None,
    count: int,
    carries: tuple[Carried, ...],
    issued: Sequence[Carried],
    stamina: int | None,
    level: Quality | None,
    scope: Scope,
) -> Trooper:
    load = [*carries, *issued]
    bonus = kit.added([thing for thing in load if thing.gear], "stamina")
    track = None if stamina is None or bonus is None else stamina + bonus
    return Trooper(role, count, carries, track, encumbrance(load, level, scope))


def weapon_table(
    troopers: Sequence[Trooper], shared: Sequence[Carried], scope: Scope, can_mass: bool = True
) -> tuple[SquadWeapon, ...]:
    counts: Counter[tuple[Weapon, bool]] = Counter()
    firers: Counter[Weapon] = Counter()
    for man in troopers:
        firers.update(dict.fromkeys(kit.weapons(man.carries), man.count))
        for thing in man.carries:
            if isinstance(thing.gear, Weapon):
                counts[thing.gear, False] += man.count * thing.count
    for thing in shared:
        if isinstance(thing.gear, Weapon):
            counts[thing.gear, True] += thing.count
    rows = []
    for (weapon, served), count in counts.items():
        table = scope.rules.table("infantry_rof")
        bonus = table.cell("rof_bonus", firers[weapon]) if can_mass and not served else 0
        figures = weapon.range, weapon.accuracy, weapon.damage, weapon.traits
        massed = trait_rating(weapon.traits, "rof") + bonus
        row = SquadWeapon(weapon.id, weapon.name, count, served, *figures, bonus, massed, weapon)
        rows.append(row)
    return tuple(rows)


def _cost(
    record: Record, troopers: Sequence[Trooper], shared: Sequence[Carried], scope: Scope
) -> Calculation:
    need = MissingFigures()
    unknown_men = {f"troopers[{n}].role" for n, man in enumerate(troopers) if _is_unknown(man)}
    unknown = (p for p in record.unknown() if p in unknown_men or not p.endswith(".role"))
    need.lacks(*(path for path in unknown if path.startswith(SQUAD_FIGURES)))
    men = sum(man.count for man in troopers)
    lines = [_trooper_cost(man, need) for man in troopers if man.carries]
    lines += kit.prices(shared, need, men)
    cost = ledger.breakdown("weapons and equipment", lines, "rule")
    if level := record.choice("quality", LEVELS):
        if multiplier := quality.priced_as(level, record.switch("sniper"), scope):
            cost = scaled("at their Quality", cost, multiplier)
        else:
            need.lacks(MissingFigure.described(f"a multiplier for {level} snipers"))
    rules = scope.rules.coefficients("squads")
    stamina, speed = base_stamina(level, scope) or 1, movement(shared, scope)
    cost = _with_stated_figures(cost, record, stamina, speed, scope)
    if flat := record.number("tv_per_trooper"):
        each = figure(f"{men} troopers at {decimal(flat)}", men * flat, mark="rule")
        stamina = max(stamina, int(rules["flat_price_stamina"].value))
        each = _with_stated_figures(each, record, stamina, speed, scope)
        cost = total("with the flat price", (cost, each)) if cost.value else each
    factors = kit.multipliers(shared)
    factors += [constant("engineers", rules["engineers"])] if record.switch("engineers") else []
    factors += quality.morale_terms(quality.morale_of(record.value("morale"), level), scope)
    cost = scaled("with the squad's multipliers", cost, *factors)
    return need.settle(ledger.round_up("Threat Value", cost, "fitted"), "rules")


def _with_stated_figures(
    cost: Term, record: Record, usual_stamina: int, usual_speed: int, scope: Scope
) -> Term:
    """The cost, scaled for a Stamina or MP above the usual. The book has no price for either."""
    rules, factors = scope.rules.coefficients("squads"), []
    if (stamina := record.integer("stamina") or 0) > usual_stamina:
        # A root, since fighting strength is that of firepower times endurance.
        extra = Fraction(stamina - usual_stamina, usual_stamina)
        more = figure(f"{stamina - usual_stamina} more ÷ the usual {usual_stamina}", extra)
        endurance = _one_plus("endurance", more, constant("weight", rules["extra_stamina"]))
        factors.append(ledger.square_root(f"Stamina {stamina}", endurance)._replace(mark="assumed"))
    if (speed := record.integer("movement") or 0) > usual_speed:
        more = figure(f"MP above the usual {usual_speed}", speed - usual_speed)
        factors.append(_one_plus(f"{speed} MP", more, constant("each", rules["extra_movement"])))
    return scaled("with their Stamina and MP", cost, *factors) if cost.value else cost


def _one_plus(label: str, more: Term, rate: Term) -> Term:
    return total(label, (figure("the usual", 1), product("extra", more, rate)), "assumed")


def _trooper_cost(man: Trooper, need: MissingFigures) -> Term:
    role, prices = man.role or "Trooper", kit.prices(man.carries, need)
    factors = kit.multipliers(man.carries)
    if len(prices) == 1 and not factors and man.count > 1:
        label = f"{man.count} × {role}: {prices[0].label}, {decimal(prices[0].value)} each"
        return figure(label, man.count * prices[0].value, mark=prices[0].mark)
    if man.count == 1 and not factors:
        return kit.subtotal(role, prices)
    label = f"{man.count} × {role}" if man.count > 1 else role
    return product(label, kit.subtotal("each", prices), *factors, figure("men", man.count))
