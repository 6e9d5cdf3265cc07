"""What all cards have: the heading, the footer, and the rules on the back."""

from collections.abc import Sequence

from gkdsl.games.gear_krieg.cards import figures, rules, variants
from gkdsl.games.gear_krieg.cards.setting import Setting
from gkdsl.games.gear_krieg.forces.amendments import STATED, amendment_words
from gkdsl.games.gear_krieg.forces.support import Battery
from gkdsl.games.gear_krieg.infantry.heroes import Ability, Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad, SquadWeapon, all_kit
from gkdsl.games.gear_krieg.parts.features import Feature
from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.parts.weapons import RatedTrait, Trait
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.games.units import color_of, origin_words, provenance
from gkdsl.model.card import (
    ASSUMED,
    BLANK,
    NO_RULES,
    Block,
    Card,
    Prose,
    Stat,
    Tracks,
    or_blank,
    told_apart,
)
from gkdsl.model.numbers import Exact
from gkdsl.model.unit import Nation, Unit
from gkdsl.model.wording import listed


def color(unit: Costed, scope: Scope) -> str:
    return color_of(scope.unit(("nation", id_), Nation) for id_ in unit.nations)


def subtitle(unit: Costed, role: str | None, scope: Scope) -> str:
    nations = [
        (scope.record(("nation", id_)).name if id_ else BLANK)
        + (f" ({or_blank(unit.nation_years[id_])})" if id_ and id_ in unit.nation_years else "")
        for id_ in unit.nation
    ]
    year = or_blank(unit.year) if "year" in unit.record else ""
    marks = dict.fromkeys([*origin_words(unit), *amendment_words(unit.record.key, scope)])
    return " · ".join(filter(None, [", ".join(nations), year, role, *marks]))


def framed(
    unit: Costed,
    role: str | None,
    blocks: Sequence[Block],
    setting: Setting,
    assumes: bool = False,
    traits: Sequence[RatedTrait] | None = None,
) -> Card:
    """`traits` are those on the front, where they are not the unit's own."""
    line, scope = setting.line, setting.scope
    value, basis = (line.each, line.basis) if line else (unit.tv.value, unit.tv.basis)
    notes: list[Block] = [Prose([Stat("Notes", unit.notes)])] if unit.notes else []
    notes += [Prose([Stat("Condition", setting.wear.words)])] if setting.wear.words else []
    ticks = [block for block in blocks if isinstance(block, Tracks) and not block.roll]
    card_tv = scope.unit(unit.record.key, Costed).tv
    legend = [
        setting.distances.legend,
        f"{ASSUMED} assumed" if assumes else "",
        "≈ estimate" if basis == "estimate" else "",
        STATED if card_tv.stated and card_tv.basis == "printed" else "",
        provenance(unit),
    ]
    return Card(
        id=unit.id,
        title=unit.name,
        subtitle=subtitle(unit, role, scope),
        color=color(unit, scope),
        badge=Stat("TV", figures.tv(value, basis)),
        blocks=[*(block for block in blocks if block not in ticks), *notes, *told_apart(ticks)],
        back=_back(unit, setting, _traits(unit) if traits is None else traits),
        footer=" · ".join(filter(None, legend)),
    )


def _armament(unit: Costed) -> Sequence[WeaponLine | SquadWeapon]:
    if isinstance(unit, Vehicle):
        return (*unit.weapons, *unit.pintle_mounts)
    if isinstance(unit, Gun):
        return [unit.line]
    return unit.weapons if isinstance(unit, (Squad, Hero)) else ()


def _traits(unit: Costed) -> list[RatedTrait]:
    return [*getattr(unit, "traits", ()), *(t for line in _armament(unit) for t in line.traits)]


def rule_records(unit: Costed, scope: Scope) -> list[Unit]:
    """The perks, flaws, traits, abilities and gear on a unit's card that have rules."""
    found: list[Unit | None] = []
    if isinstance(unit, Vehicle):
        found += [line.feature for line in (*unit.perks, *unit.flaws)]
    elif isinstance(unit, Squad):
        found += [thing.gear for thing in all_kit(unit.troopers, unit.equipment)]
    elif isinstance(unit, Hero):
        found += [*abilities(unit, scope), *(thing.gear for thing in unit.gear)]
    found += [*(rated.trait for rated in _traits(unit)), *(w.weapon for w in _armament(unit))]
    records = dict.fromkeys(filter(None, found))
    return [r for r in records if isinstance(r, (Trait, Feature)) or rule_text(r)]


def abilities(hero: Hero, scope: Scope) -> list[Ability | None]:
    return [scope.unit(("ability", id_), Ability) if id_ else None for id_ in hero.abilities]


def rule_name(record: Unit) -> str:
    if isinstance(record, Trait) and record.code != record.name:
        return f"{record.name} ({record.code})"
    return f"{record.name} (AUX)" if isinstance(record, Feature) and record.aux else record.name


def rule_text(record: Unit) -> str:
    return " ".join(filter(None, [getattr(record, "effect", None), record.notes]))


def _blasts(unit: Costed, setting: Setting) -> list[Exact]:
    shots = []
    for line in [unit] if isinstance(unit, Battery) else _armament(unit):
        shots.append((line.traits, line.range, line.damage))
        if isinstance(line, WeaponLine) and line.ap and (not setting.fielded or setting.fielded.ap):
            shots.append((line.traits, line.ap.range, line.ap.damage))
    return [radius for shot in shots if (radius := setting.distances.blast(*shot))]


def _back(unit: Costed, setting: Setting, traits: Sequence[RatedTrait]) -> list[Block]:
    scope, hero, distances = setting.scope, setting.hero, setting.distances
    own = [r for r in rule_records(unit, scope) if not isinstance(r, Ability)]
    records = [*own, *filter(None, abilities(hero, scope) if hero else ()), *setting.options()]
    explained = filter(rule_text, dict.fromkeys(records))
    found = [
        *rules.of_kind(unit, scope, distances),
        *rules.of_scale(traits, _blasts(unit, setting), distances),
        *(Stat(f"{rule_name(r)}.", distances.worded(rule_text(r))) for r in explained),
    ]
    unexplained = [rule_name(r) for r in records if not rule_text(r) and not r.house_design]
    if unexplained:
        found.append(Stat("", f"See the rulebook for {listed(unexplained)}."))
    if unit.erratum:
        found.append(Stat("Erratum.", unit.erratum))
    return [
        Prose(found or [NO_RULES]),
        *variants.blocks(scope.unit(unit.record.key, Costed), scope),
    ]
