"""What is illegal in a squad."""

from collections.abc import Iterable, Sequence

from gkdsl.games.gear_krieg.infantry import kit
from gkdsl.games.gear_krieg.infantry.kit import Carried
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.gear import Equipment, Gear
from gkdsl.games.interface import Scope
from gkdsl.model.hints import source_advice
from gkdsl.model.record import Record
from gkdsl.model.span import Span

# Each line of troopers: how many men, and what each carries.
Men = Sequence[tuple[int, Sequence[Carried]]]
_MOST_SNIPERS = 2
# The unarmed men that a squad may have without a warning: this many in any squad, or else so
# many for each crew-served weapon, each man with a heavy or automatic one, and each other man.
_FEW, _PER_SERVED, _PER_GUNNER, _PER_MAN = 3, 5, 2, 1


def check_squad(record: Record, troopers: Men, shared: Sequence[Carried], scope: Scope) -> None:
    held = []
    men = sum(count for count, _ in troopers)
    for (count, carries), at in zip(troopers, record.places("troopers"), strict=True):
        kit.check_kit(carries, record, at, scope)
        kit.check_bearer(carries, at, scope)
        held += [(thing, count, at) for thing in carries]
    for thing, at in zip(shared, record.places("equipment"), strict=True):
        kit.check_kit([thing], record, at, scope)
        held.append((thing, men if thing.per_trooper else 1, at))
        if isinstance(thing.gear, Equipment) and troopers:
            _check_bearers(thing.gear, thing.count, troopers, at, scope)
    if not record.faulty & {"troopers", "equipment"}:
        kit.check_sets(held, scope)
        _check_shared_effects(record, troopers, shared, scope)
        _check_armed(record, [thing for thing, _, _ in held], scope)
        _check_free_men(record, troopers, shared, scope)
        if record.switch("sniper"):
            _check_snipers(record, troopers, shared, scope)
    level = record.choice("quality", quality.LEVELS)
    if level and quality.priced_as(level, record.switch("sniper"), scope) is None:
        message = f"A sniper is priced at a higher Quality, and {level.title()} leaves none."
        hint = "The rules allow snipers only up to Veteran. This squad's TV is unknown."
        scope.problems.warn("sniper-quality", message, record.at("quality"), hint)


def _check_shared_effects(
    record: Record, troopers: Men, shared: Sequence[Carried], scope: Scope
) -> None:
    loads = [kit.equipment([*carries, *shared]) for _, carries in troopers]
    for load, at in zip(loads, record.places("troopers"), strict=True):
        for gear in (
            gear for gear in load if gear.effects and not all(gear in one for one in loads)
        ):
            if idle := [one.id for one in gear.effects if one.id not in ("attack", "detection")]:
                message = f"The {gear.name} changes a squad's {idle[0]} only if every man has it."
                hint = "Give it to them all, as the squad's equipment."
                scope.problems.warn("incomplete-set", message, at, hint)


def _check_armed(record: Record, things: Sequence[Carried], scope: Scope) -> None:
    """Warns of a squad with no weapon, unless its men have a flat price, as zombies do."""
    if kit.weapons(things) or "tv_per_trooper" in record or record.switch("zombies"):
        return
    if not any(path.startswith(("troopers", "equipment")) for path in record.unknown()):
        message = f"The squad `{record.id}` has no weapon at all."
        hint = source_advice(
            'A role is only a name. Weapons go in brackets, as in `9 x "Rifleman"(rifle)`.',
            on_a_form="A role is only a name. Add weapons to what each man carries.",
        )
        scope.problems.warn("unarmed", message, record.at("troopers"), hint)


def _check_free_men(record: Record, troopers: Men, shared: Sequence[Carried], scope: Scope) -> None:
    """Warns of too many unarmed men, who take hits for free: the book prices only gear."""
    if record.number("tv_per_trooper") or _is_paid_for(t for t in shared if t.per_trooper):
        return
    if record.switch("zombies") and "tv_per_trooper" not in record:
        message = f"The zombies of `{record.id}` pay nothing for being fearless."
        hint = "The book gives zombies a flat price. State a `tv_per_trooper`."
        scope.problems.warn("no-price", message, record.at("zombies"), hint)
        return
    free = sum(count for count, carries in troopers if not _is_paid_for(carries))
    needed = sum(_PER_SERVED * thing.count for thing in shared if kit.weapons([thing]))
    for count, carries in troopers:
        if (arms := kit.weapons(carries)) and _is_paid_for(carries):
            is_gunner = any(trait.rule in ("heavy", "rof") for arm in arms for trait in arm.traits)
            needed += count * (_PER_GUNNER if is_gunner else _PER_MAN)
    if needed and free > max(_FEW, needed):
        message = f"The squad `{record.id}` has {free} unarmed men, who shield the rest for no TV."
        hint = "The book prices only weapons and gear. Arm them, or state a `tv_per_trooper`."
        scope.problems.warn("unarmed", message, record.at("troopers"), hint)


def _is_paid_for(things: Iterable[Carried]) -> bool:
    """Whether anything has a price, or may have one. A multiplier alone is no price."""
    return any(
        thing.gear is None
        or thing.gear.price is None
        or (thing.gear.price.value > 0 and not kit.multipliers([thing]))
        for thing in things
    )


def _check_bearers(gear: Equipment, sets: int, troopers: Men, at: Span, scope: Scope) -> None:
    """Checks that enough men may carry a squad's shared gear."""
    free = sum(count for count, carries in troopers if not kit.barred(gear, kit.weapons(carries)))
    needed = min(sets, gear.at_least or 1, sum(count for count, _ in troopers))
    if not free:
        message = f"No man may carry the {gear.name} along with the weapon that he has."
        scope.problems.warn("barred-weapon", message, at, "Give one a lighter weapon.")
    elif free < needed:
        message = f"The {gear.name} takes {needed} men, and only {free} may carry it."
        scope.problems.warn("barred-weapon", message, at, "Give another a lighter weapon.")


def _check_snipers(record: Record, troopers: Men, shared: Sequence[Carried], scope: Scope) -> None:
    if (men := sum(count for count, _ in troopers)) > _MOST_SNIPERS:
        message = f"A sniper unit is one or two men, and {record.name} has {men}."
        hint = "Field several smaller units."
        scope.problems.warn("sniper-team", message, record.at("troopers"), hint)
    scopes = sum(t.count * (men if t.per_trooper else 1) for t in shared if _is(t.gear, "scope"))
    for (count, carries), (given, at) in zip(troopers, record.lines("troopers"), strict=True):
        is_unknown = any(not t.gear for t in (*carries, *shared)) or not (given["role"] or carries)
        arms = kit.weapons(carries)
        if is_unknown or any(_is(weapon, "at_rifle") for weapon in arms):
            continue
        # There is no telling whether an author's own weapon is a rifle.
        has_rifle = any(_is(weapon, "rifle") or not weapon.bundled for weapon in arms)
        has_scope = any(_is(thing.gear, "scope") for thing in carries)
        scopes -= count if has_rifle and not has_scope else 0
        if not has_rifle or (not has_scope and scopes < 0):
            message = "Each sniper needs a scoped rifle or an anti-tank rifle."
            hint = "Give him a `rifle` and a `scope`, or an `at_rifle`, or variants of them."
            scope.problems.warn("sniper-team", message, at, hint)


def _is(gear: Gear | None, id_: str) -> bool:
    return bool(gear and any(r.id == id_ for r in (gear.record, *gear.record.ancestors())))
