"""One row for each weapon in each range band."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from gkdsl.games.gear_krieg.combat import dice, target
from gkdsl.games.gear_krieg.combat.attacker import Shot, shots
from gkdsl.games.gear_krieg.combat.target import Defense
from gkdsl.games.gear_krieg.forces import fielding
from gkdsl.games.gear_krieg.infantry import kit
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad, all_kit
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.mounts import PINTLE
from gkdsl.games.gear_krieg.parts.quality import Quality
from gkdsl.games.gear_krieg.parts.weapons import BANDS, has, rating
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import MissingFigures
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.odds import Odds
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, listed

_DEFAULTS: dict[str, Any] = {"attacker_speed": "combat", "arc": "front", "obscurement": 0}
_APPLIED_TRAITS = ("rof", "ai", "ad", "mr", "thrown", "melee")
_APPLIED_FEATURES = {"attacker": (PINTLE,), "target": ("reinforced_armor", "decreased_maneuver")}
Row = dict[str, str | int | Fraction]


def odds(attacker: Unit, victim: Unit, given: Mapping[str, Any], scope: Scope) -> Odds:
    if not isinstance(attacker, (Vehicle, Gun, Squad, Hero)):
        message = f"`{attacker.id}` is {a(attacker.kind)}, and cannot be the attacker."
        raise Refusal("no-odds", message, hint="Name a vehicle, a gun, a squad or a hero.")
    if not isinstance(victim, (Vehicle, Squad, Hero)):
        message = f"`{victim.id}` is {a(victim.kind)}, and its card has nothing to defend with."
        raise Refusal("no-odds", message, hint="Name a vehicle, a squad or a hero as the target.")
    options = {name: _DEFAULTS.get(name) if v is None else v for name, v in given.items()}
    if options["ap"] and not fielding.ap_lines(attacker):
        raise Refusal("bad-option", f"{attacker.name} has no AP ammunition.", attacker.record.span)
    need = MissingFigures()
    levels = [
        _level(unit, options[f"{side}_quality"], need) for side, unit in _sides(attacker, victim)
    ]
    defense = target.defense(victim, levels[1], options, need, scope)
    skills = quality.skill(levels[0], scope), quality.skill(levels[1], scope)
    rows: list[Row] = []
    notes: list[str] = []
    traits = []
    for shot in shots(attacker, levels[0], options, scope):
        if lost := _lost(shot):
            notes.append(f"{shot.weapon.name if shot.weapon else 'A weapon'} is left out: {lost}.")
            continue
        on_foot = isinstance(attacker, (Squad, Hero))
        rows += [
            row for row in _rows(shot, on_foot, skills, defense, options, scope) if row not in rows
        ]
        notes += _range_notes(shot)
        blast = defense.armor is None and has(shot.traits, "ai")
        traits += [t for t in shot.traits if t.id not in (*_APPLIED_TRAITS, *["ae"] * blast)]
    if isinstance(attacker, Vehicle) and not attacker.pintle_mounts:
        need(attacker.fire_control, f"fire_control of {attacker.id}")
    if need.missing or not rows:
        why = f"they need {listed(need.missing)}" if need.missing else "it has no weapon to fire"
        message = f"There are no odds for {attacker.name} against {victim.name}: {why}."
        raise Refusal("no-odds", message, hint=" ".join(dict.fromkeys(notes)))
    if isinstance(victim, Vehicle) and victim.armor and defense.armor != victim.armor.light:
        notes.append("Reinforced Armor is added to the base armor (assumed).")
    notes += [
        f"{q.title()} Skill is assumed." for q in levels if quality.skill_is_assumed(q, scope)
    ]
    qualities = {"attacker_quality": levels[0], "target_quality": levels[1]}
    settings = options | {"mode": None, "target_moved": None} | qualities | defense.settings
    unapplied = [t.trait.name if t.trait else "unknown traits" for t in traits]
    unapplied += [
        f"the {side}'s {name}"
        for side, unit in _sides(attacker, victim)
        for name in _unapplied(unit, side)
    ]
    on_men = defense.armor is None
    return Odds(
        title=f"{attacker.name} against {victim.name}",
        settings=settings,
        keys=("name", "firer", "range"),
        outcomes=target.AGAINST_MEN if on_men else target.AGAINST_ARMOR,
        rows=rows,
        notes=list(dict.fromkeys(notes)),
        unapplied=list(dict.fromkeys(unapplied)),
        chances=("pin",) if on_men else (),
        means=("expected_damage", "expected_pins") if on_men else (),
    )


def _sides(attacker: Unit, victim: Unit) -> tuple[tuple[str, Unit], ...]:
    return ("attacker", attacker), ("target", victim)


def _level(unit: Unit, given: Quality | None, need: MissingFigures) -> Quality:
    level: Quality | None = given or getattr(unit, "quality", quality.USUAL)
    need.lacks(*([] if level else [f"quality of {unit.id}"]))
    return level or quality.USUAL


def _lost(shot: Shot) -> str:
    """Which of a shot's figures are `?`."""
    if shot.weapon is None:
        return "it is not known"
    lacks = {
        "range": "range" in shot.weapon.unknown,
        "damage": shot.damage is None,
        "modifiers": shot.modifier is None,
        "ratings": any(trait.rated and trait.rating is None for trait in shot.traits),
    }
    names = [name for name, is_lost in lacks.items() if is_lost]
    return f"there is a `?` in its {listed(names)}" if names else ""


def _bands(shot: Shot) -> Iterator[tuple[int, str]]:
    """Those that a target can be in: not empty, and not wholly inside the minimum range."""
    reached = -1
    for number, band in enumerate(BANDS if shot.range else BANDS[:1]):
        reach = getattr(shot.range, band) if shot.range else 0
        if reach is not None and reach > reached and reach >= rating(shot.traits, "mr"):
            yield number, band
        reached = reached if reach is None else reach


def _range_notes(shot: Shot) -> list[str]:
    name, least = shot.weapon.name if shot.weapon else "", rating(shot.traits, "mr")
    notes = [f"{name} cannot fire at less than {least} MU."] if least else []
    if shot.range and None in (getattr(shot.range, band) for band in BANDS):
        notes.append(f"{name} has a range band that is `?`, and that is left out.")
    return notes


def _rows(
    shot: Shot,
    on_foot: bool,
    skills: tuple[int, int],
    defense: Defense,
    options: Mapping[str, Any],
    scope: Scope,
) -> Iterator[Row]:
    assert shot.weapon
    table = scope.rules.table("attack_modifiers")
    rules = [options["attacker_speed"], *(["perception"] if table.where(rule="perception") else [])]
    if defense.armor is None and not on_foot and not has(shot.traits, "ai"):
        rules.append("infantry")
    rof = shot.rof if options["rof"] is None else min(shot.rof, options["rof"])
    for number, band in _bands(shot):
        modifier = sum(table.cell("modifier", rule=rule) for rule in (*rules, band))
        modifier += (shot.modifier or 0) + shot.far_bonus * (number >= 2) - options["obscurement"]
        margins = dice.margins(skills[0], modifier, skills[1], defense.modifier)
        damage = (shot.damage or 0) - number * rating(shot.traits, "ad")
        if defense.armor is None:
            struck = defense.men if has(shot.traits, "ai") and has(shot.traits, "ae") else 1
            chances = target.on_men(margins, max(0, damage), rof, struck)
        else:
            chances = target.on_armor(margins, max(0, damage + rof), defense.armor, scope)
        yield {
            "weapon": shot.weapon.id,
            "name": shot.weapon.name,
            "firer": shot.firer,
            "range": band,
            "attack_modifier": modifier,
            "defense_modifier": defense.modifier,
            "rof": rof,
            **chances,
        }


def _unapplied(unit: Unit, side: str) -> Iterator[str]:
    if isinstance(unit, Vehicle):
        for line in (*unit.perks, *unit.flaws):
            if line.id not in _APPLIED_FEATURES[side]:
                yield line.name or "unknown perks and flaws"
    elif isinstance(unit, Squad):
        held = all_kit(unit.troopers, unit.equipment)
        yield from (g.name for g in kit.equipment(held) if g.effect and not g.long_range_bonus)
        yield from ["special rules"] if unit.special else []
    elif isinstance(unit, Hero) and unit.abilities:
        yield "heroic abilities"
