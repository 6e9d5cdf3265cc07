"""What all cards and sheets have: the heading, the footer, and the rules on the back."""

from collections.abc import Container, Iterable, Iterator, Sequence

from gkdsl.games.gear_krieg.cards import figures, variants
from gkdsl.games.gear_krieg.cards.context import CardContext
from gkdsl.games.gear_krieg.cards.figures import Distances, modifier
from gkdsl.games.gear_krieg.forces.fielding import carried_gear, mounted_weapons
from gkdsl.games.gear_krieg.forces.referee import STATED, amendment_words
from gkdsl.games.gear_krieg.forces.support import Aircraft, Battery, Minefield
from gkdsl.games.gear_krieg.infantry.heroes import Ability, Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad, SquadWeapon
from gkdsl.games.gear_krieg.parts.effects import in_words
from gkdsl.games.gear_krieg.parts.mounts import Feature, WeaponLine
from gkdsl.games.gear_krieg.parts.service import Costed, InService
from gkdsl.games.gear_krieg.parts.weapons import RatedTrait, Trait
from gkdsl.games.gear_krieg.silhouettes import silhouette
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
    Grid,
    Heading,
    Prose,
    Stat,
    Tracks,
    or_blank,
    with_unique_tracks,
)
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.unit import Nation, Unit
from gkdsl.model.wording import listed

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
KEY = Stat(ASSUMED, "marks our own reading, where the book gives no single answer.")


def weapon_rules(weapons: Sequence[SquadWeapon]) -> list[Stat]:
    has_charges = any(row.weapon.group == "explosive" for row in weapons)
    return [Stat("Charges.", _CHARGES)] if has_charges else []


def kind_rules(unit: Costed, context: CardContext) -> Iterator[Stat]:
    scope, distances = context.scope, context.distances
    combat = {name: decimal(c.value) for name, c in scope.rules.coefficients("combat").items()}
    if isinstance(unit, Squad):
        if unit.sniper:
            yield Stat("Sniper.", _SNIPER)
        if unit.zombies:
            yield Stat("Zombies.", _ZOMBIES)
        yield from weapon_rules(unit.weapons)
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


def _scale_rules(
    traits: Sequence[RatedTrait], blasts: Sequence[Exact], distances: Distances
) -> Iterator[Stat]:
    """What the front's figures mean. `blasts` are the radii of large guns that have no AE."""
    if distances.name == "tactical":
        return
    ratings = sorted({t.rating for t in traits if t.rule == "ae" and t.rating is not None})
    text = []
    for rating in ratings:
        radius = distances.radius(rating)
        full = f"out to {distances.length(2 * rating)}" if rating else "only on what is struck"
        text.append(
            f"{distances.measured('AE', radius)} is a radius of {distances.length(radius)}, "
            f"with full damage {full} and half beyond."
        )
    text += [
        f"{distances.measured('AE', mu)} is a large gun's blast, of radius {distances.length(mu)}."
        for mu in sorted(set(blasts))
    ]
    if text or any(trait.rule in ("ae", "mr", "slow") for trait in traits):
        lead = "The figures on this card are already scaled."
        yield Stat(f"{distances.title}.", " ".join([lead, *text]))


def color(unit: Costed, scope: Scope) -> str:
    return color_of(scope.unit(("nation", id_), Nation) for id_ in unit.nations)


def nation_names(unit: InService, scope: Scope) -> list[str]:
    """Its nations, each with the year if that is its own."""
    return [
        (scope.record(("nation", id_)).name if id_ else BLANK)
        + (f" ({or_blank(unit.nation_years[id_])})" if id_ and id_ in unit.nation_years else "")
        for id_ in unit.nation
    ]


def subtitle(unit: Costed, role: str | None, scope: Scope, assumed: Container[str] = ()) -> str:
    """The line under a title. It marks the `nation` and the `year` if they are in `assumed`."""
    nations = nation_names(unit, scope)
    if nations and "nation" in assumed:
        nations[-1] += ASSUMED
    year = or_blank(unit.year, after=ASSUMED if "year" in assumed else "")
    marks = dict.fromkeys([*origin_words(unit), *amendment_words(unit.record.key, scope)])
    parts = [", ".join(nations), year if "year" in unit.record else "", role, *marks]
    return " · ".join(filter(None, parts))


def framed(
    unit: Costed,
    role: str | None,
    blocks: Sequence[Block],
    context: CardContext,
    assumes: bool = False,
    traits: Sequence[RatedTrait] | None = None,
) -> Card:
    """A unit's card around its blocks. `traits` are those on the front, if not the unit's own."""
    line, scope = context.line, context.scope
    value, basis = (line.each, line.basis) if line else (unit.tv.value, unit.tv.basis)
    notes = paragraphs(_house_effects(unit, context))
    notes += paragraphs([Stat("Notes", unit.notes or "")])
    notes += paragraphs([Stat("Condition", context.prior_damage.words)])
    ticks = [block for block in blocks if isinstance(block, Tracks) and not block.roll]
    card_tv = scope.unit(unit.record.key, Costed).tv
    legend = [
        context.distances.legend,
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
        blocks=[*(b for b in blocks if b not in ticks), *notes, *with_unique_tracks(ticks)],
        back=_back(unit, context, _traits(unit) if traits is None else traits),
        footer=" · ".join(filter(None, legend)),
        short_footer=context.distances.title,
        silhouette=silhouette(unit),
    )


def _house_effects(unit: Costed, context: CardContext) -> Iterator[Stat]:
    """No rulebook has these, so they go on the front. A hero's own card has his abilities there."""
    records = [r for r in rule_records(unit, context.scope) if not isinstance(r, Ability)]
    records += filter(None, abilities(context.hero, context.scope) if context.hero else ())
    for record in records:
        if "effects" in record.record and (record.amended or not record.bundled):
            yield Stat(f"{record.name}.", in_words(getattr(record, "effects", ())))


def _armament(unit: Costed) -> Sequence[WeaponLine | SquadWeapon]:
    return unit.weapons if isinstance(unit, (Squad, Hero)) else mounted_weapons(unit)


def _traits(unit: Costed) -> list[RatedTrait]:
    return [*getattr(unit, "traits", ()), *(t for line in _armament(unit) for t in line.traits)]


def rule_records(unit: Costed, scope: Scope) -> list[Unit]:
    """The perks, flaws, traits, abilities and gear on a unit's card that have rules."""
    found: list[Unit | None] = []
    if isinstance(unit, Vehicle):
        found += [line.feature for line in (*unit.perks, *unit.flaws)]
    elif isinstance(unit, Hero):
        found += abilities(unit, scope)
    found += carried_gear(unit)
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
    return " ".join(filter(None, [effect_text(record), record.notes]))


def effect_text(record: Unit) -> str:
    """Its effects in words, and then its own. The library's own words already say it all."""
    words = getattr(record, "effect", None) or ""
    if words and record.bundled and not record.amended:
        return words
    return f"{in_words(getattr(record, 'effects', ()))} {words}".strip()


def _blasts(unit: Costed, context: CardContext) -> list[Exact]:
    shots = []
    for line in [unit] if isinstance(unit, Battery) else _armament(unit):
        shots.append((line.traits, line.range, line.damage))
        if isinstance(line, WeaponLine) and line.ap and (not context.fielded or context.has_ap):
            shots.append((line.traits, line.ap.range, line.ap.damage))
    return [radius for shot in shots if (radius := context.distances.blast(*shot))]


def _back(unit: Costed, context: CardContext, traits: Sequence[RatedTrait]) -> list[Block]:
    scope, hero, distances = context.scope, context.hero, context.distances
    own = [r for r in rule_records(unit, scope) if not isinstance(r, Ability)]
    records = [*own, *filter(None, abilities(hero, scope) if hero else ()), *context.options()]
    explained = filter(rule_text, dict.fromkeys(records))
    found = [
        *kind_rules(unit, context),
        *_scale_rules(traits, _blasts(unit, context), distances),
        *(Stat(f"{rule_name(r)}.", distances.scaled_text(rule_text(r))) for r in explained),
    ]
    unexplained = [rule_name(r) for r in records if not rule_text(r) and not r.house_design]
    if unexplained:
        found.append(Stat("", f"See the rulebook for {listed(unexplained)}."))
    if unit.erratum:
        found.append(Stat("Erratum.", unit.erratum))
    as_listed = scope.unit(unit.record.key, Costed)
    return [Prose(found or [NO_RULES]), *variants.blocks(as_listed, scope)]


def wide(label: str) -> Heading:
    """The heading of a column of words."""
    return Heading(label, wide=True)


def table(
    columns: Sequence[str | Heading],
    rows: Sequence[Sequence[str]],
    title: str = "",
    notes: Sequence[str] = (),
) -> Grid:
    """A sheet's table, with its first column in bold."""
    first, *rest = (Heading(one) if isinstance(one, str) else one for one in columns)
    return Grid([first._replace(strong=True), *rest], rows, title, notes)


def paragraphs(text: Iterable[Stat], title: str = "") -> list[Prose]:
    """A block of the paragraphs that are not empty, or no block if all are."""
    kept = [one for one in text if one.value]
    return [Prose(kept, title)] if kept else []
