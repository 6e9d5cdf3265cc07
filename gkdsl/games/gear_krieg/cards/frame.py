"""What all cards and sheets have: the heading, the footer, and the rules on the back."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from gkdsl.games.gear_krieg.cards import figures, variants
from gkdsl.games.gear_krieg.cards.context import CardContext
from gkdsl.games.gear_krieg.cards.figures import Distances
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
from gkdsl.model.language import N_, _, joined, named
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.unit import Nation, Unit

_SNIPER = N_(
    "Stealth 1. Each of his attacks forces a Morale test. If stationary, he picks a man, "
    "a system or an exposed crewman at no penalty."
)
_ZOMBIES = N_(
    "They are Fanatic, and are never Pinned. They attack only in contact, with no melee bonus."
)
_CHARGES = N_(
    "The book limits them to immobile targets, yet lets them attack vehicles. We allow any vehicle "
    "in contact (assumed), aimed at Movement with no penalty."
)
_AIRCRAFT_HIT = N_("Heavy damage halves the attacks left. Overkill ends all strikes.")
_MINES = N_(
    "A standing saturation attack, whose total is the threshold. It is aimed at Movement with "
    "no penalty, and ignores added armor."
)
_GUN_CREW = N_(
    "Attack its crew as a squad. It fires once a turn, as stationary, until all of them are "
    "lost (assumed)."
)
_EMPLACEMENT = N_("It loses armor as a vehicle does, but ignores Movement and Maneuver results.")


def key_to_marks() -> Stat:
    return Stat(ASSUMED, _("marks our own reading, where the book gives no single answer."))


def weapon_rules(weapons: Sequence[SquadWeapon]) -> list[Stat]:
    has_charges = any(row.weapon.group == "explosive" for row in weapons)
    return [Stat(_("Charges."), _(_CHARGES))] if has_charges else []


def kind_rules(unit: Costed, context: CardContext) -> Iterator[Stat]:
    scope, distances = context.scope, context.distances
    combat = {name: decimal(c.value) for name, c in scope.rules.coefficients("combat").items()}
    if isinstance(unit, Squad):
        if unit.sniper:
            yield Stat(_("Sniper."), _(_SNIPER))
        if unit.zombies:
            yield Stat(_("Zombies."), _(_ZOMBIES))
        yield from weapon_rules(unit.weapons)
    elif isinstance(unit, Aircraft):
        yield Stat(
            _("Air strike."),
            _(
                "Roll {skill} dice, as at Short range and Combat speed, against "
                "anything within {length} of a straight run. Only the target's own Obscurement "
                "counts.",
                skill=combat["aircraft_skill"],
                length=distances.length(1),
            ),
        )
        yield Stat(_("Under fire."), _(_AIRCRAFT_HIT))
    elif isinstance(unit, Battery):
        yield Stat(
            _("Aim."),
            _(
                "Roll Skill + Accuracy + the range modifier, and need {aim} or more. "
                "Each ranging shot at that spot adds +1. A miss deviates by the shortfall,"
                " in tactical MU.",
                aim=combat["artillery_aim"],
            ),
        )
    elif isinstance(unit, Minefield):
        yield Stat(_("Mines."), _(_MINES))
    elif isinstance(unit, Gun):
        is_emplaced = "armor" in unit.record
        yield (
            Stat(_("Emplacement."), _(_EMPLACEMENT))
            if is_emplaced
            else Stat(_("Crew."), _(_GUN_CREW))
        )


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
        full = (
            _("out to {length}", length=distances.length(2 * rating))
            if rating
            else _("only on what is struck")
        )
        text.append(
            _(
                "{trait} is a radius of {length}, with full damage {full} and half beyond.",
                trait=distances.measured("AE", radius),
                length=distances.length(radius),
                full=full,
            )
        )
    text += [
        _(
            "{trait} is a large gun's blast, of radius {length}.",
            trait=distances.measured("AE", mu),
            length=distances.length(mu),
        )
        for mu in sorted(set(blasts))
    ]
    if text or any(trait.rule in ("ae", "mr", "slow") for trait in traits):
        lead = _("The figures on this card are already scaled.")
        yield Stat(f"{distances.title}.", " ".join([lead, *text]))


def color(unit: Costed, scope: Scope) -> str:
    return color_of(scope.unit(("nation", id_), Nation) for id_ in unit.nations)


def nation_names(unit: InService, scope: Scope) -> list[str]:
    """Its nations, each with the year if that is its own."""
    return [
        (named(scope.record(("nation", id_)).name) if id_ else BLANK)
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
    notes += paragraphs([Stat(_("Notes"), _(unit.notes or ""))])
    notes += paragraphs([Stat(_("Condition"), context.prior_damage.words)])
    ticks = [block for block in blocks if isinstance(block, Tracks) and not block.roll]
    card_tv = scope.unit(unit.record.key, Costed).tv
    legend = [
        context.distances.legend,
        _("{assumed} assumed", assumed=ASSUMED) if assumes else "",
        _("≈ estimate") if basis == "estimate" else "",
        _(STATED) if card_tv.stated and card_tv.basis == "printed" else "",
        provenance(unit),
    ]
    return Card(
        id=unit.id,
        title=named(unit.name),
        subtitle=subtitle(unit, role, scope),
        color=color(unit, scope),
        badge=Stat(_("TV"), figures.tv(value, basis)),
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
            yield Stat(f"{named(record.name)}.", in_words(getattr(record, "effects", ())))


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
    name = named(record.name)
    if isinstance(record, Trait) and named(record.code) != name:
        return f"{name} ({named(record.code)})"
    return f"{name} (AUX)" if isinstance(record, Feature) and record.aux else name


def rule_text(record: Unit, say: Callable[[str], str] = str) -> str:
    """`say` gives the record's own words as they are printed."""
    return " ".join(filter(None, [effect_text(record, say), say(record.notes or "")]))


def effect_text(record: Unit, say: Callable[[str], str] = str) -> str:
    """Its effects in words, and then its own. The library's own words already say it all."""
    words = say(getattr(record, "effect", None) or "")
    if words and record.bundled and not record.amended:
        return words
    effects = getattr(record, "effects", ())
    if (
        effects
        and not words
        and (setter := record.record.set_by("effects"))
        and setter.layer.is_bundled
    ):
        words = _("The books only name it, so this rule is assumed.")
    return f"{in_words(effects)} {words}".strip()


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
    rules = {r: rule_text(r, distances.scaled_text) for r in records}
    found = [
        *kind_rules(unit, context),
        *_scale_rules(traits, _blasts(unit, context), distances),
        *(Stat(f"{rule_name(r)}.", rule) for r, rule in rules.items() if rule),
    ]
    unexplained = [rule_name(r) for r in records if not rules[r] and not r.house_design]
    if unexplained:
        found.append(Stat("", _("See the rulebook for {names}.", names=joined(unexplained))))
    if unit.erratum:
        found.append(Stat(_("Erratum."), _(unit.erratum)))
    as_listed = scope.unit(unit.record.key, Costed)
    return [Prose(found or [Stat("", _(NO_RULES.value))]), *variants.blocks(as_listed, scope)]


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
