"""What an answer says beside its figures: its assumptions, and the rules that it leaves out."""

from collections.abc import Iterator, Sequence

from gkdsl.games.gear_krieg.combat import shots
from gkdsl.games.gear_krieg.combat.attack_roll import Attacker
from gkdsl.games.gear_krieg.combat.shots import Shot
from gkdsl.games.gear_krieg.combat.situation import Combatant
from gkdsl.games.gear_krieg.infantry import kit
from gkdsl.games.gear_krieg.infantry.squads import Squad, all_kit
from gkdsl.games.gear_krieg.parts.mounts import PINTLE
from gkdsl.games.gear_krieg.parts.weapons import BANDS
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.model.numbers import decimal
from gkdsl.model.wording import listed

# The ids that one attack applies, and those that only `--turns` does.
_APPLIED_TRAITS = (
    "rof ai ad mr thrown melee",
    "ae coax heavy hw if linked persistent ph rockets sb slow wa",
)
_APPLIED_RULES = {
    "attacker": (
        f"{PINTLE} emplacement luck_of_the_irish unpinnable",
        "inefficient_controls manipulator_arm stabilizer_mount real_gun",
    ),
    "target": (
        "emplacement luck_of_the_irish unpinnable",
        f"{PINTLE} weak_point ram_plate tough_as_nails just_a_scratch last_man_standing",
    ),
}


def about_a_shot(shot: Shot, attacker: Attacker) -> Iterator[str]:
    situation, tables = attacker.situation, attacker.tables
    if unknown := shot.unknown_figures:
        why = "it is not known" if shot.id == "?" else f"there is a `?` in its {listed(unknown)}"
        yield f"{shot.name} is left out: {why}."
        return
    if shot.is_charge:
        yield (
            "The book limits charges to immobile targets, yet lets them attack vehicles. "
            "These odds allow any target in contact, even a moving one (assumed)."
        )
    if least := shot.least_range * tables.scaled("range_multiplier", situation.scale):
        yield f"{shot.name} cannot fire at less than {least} MU."
    if shot.range and None in (getattr(shot.range, band) for band in BANDS):
        yield f"{shot.name} has a range band that is `?`, and that is left out."
    if situation.is_skirmish and "ae" in shot.ratings:
        is_open = bool(situation.open_sheaf)
        radius, full = shots.blast(shot.ratings.get("ae", 0) + is_open, situation, tables)
        inner = f"within {decimal(full)} MU" if full else "only on what it strikes"
        yield f"{shot.name} has a radius of {decimal(radius)} MU, and does full damage {inner}."


def unapplied(
    shots: Sequence[Shot], ours: Combatant, target: Combatant, attacker: Attacker
) -> Iterator[str]:
    situation, is_battery = attacker.situation, attacker.kind == "battery"
    is_mined = attacker.kind == "minefield"
    is_aimed = bool(situation.aim) or is_mined or any(shot.is_charge for shot in shots)

    def applied(ids: tuple[str, str]) -> list[str]:
        return " ".join(ids[: 1 + bool(situation.turns)]).split()

    for shot in shots:
        known = applied(_APPLIED_TRAITS)
        if situation.range is not None:
            known.append("if")
        if is_battery or (attacker.on_infantry and "ai" in shot.ratings):
            known.append("ae")
        others = (trait for trait in shot.traits if trait.rule not in known)
        yield from (t.trait.name if t.trait else "unknown traits" for t in others)
    for role, combatant in (("attacker", ours), ("target", target)):
        known = applied(_APPLIED_RULES[role])
        if role == "target" and is_aimed:
            known.append("weak_point")
        if situation.range == 0:
            known += ["manipulator_arm", "ram_plate"]
        yield from (f"the {role}'s {name}" for name in _others(combatant, known))


def _others(combatant: Combatant, known: list[str]) -> Iterator[str]:
    unit = combatant.unit
    if isinstance(unit, Vehicle):
        lines = (line for line in (*unit.perks, *unit.flaws) if not line.effects)
        lines = (line for line in lines if line.rule not in known)
        yield from (line.name or "unknown perks and flaws" for line in lines)
    elif isinstance(unit, Squad):
        held = all_kit(unit.troopers, unit.equipment)
        yield from (g.name for g in kit.equipment(held) if g.effect and not g.effects)
        yield from ["special rules"] if unit.special else []
    hero = combatant.hero
    for id_, rule in zip(hero.abilities, hero.ability_rules, strict=True) if hero else ():
        if not id_:
            yield "other abilities"
        elif rule not in known and "effects" not in (
            able := combatant.tables.scope.record(("ability", id_))
        ):
            yield able.name
