"""The cards of batteries, air strikes, minefields and obstacles."""

from dataclasses import replace

from gkdsl.games.gear_krieg.cards import figures, frame, tracks
from gkdsl.games.gear_krieg.cards.context import CardContext
from gkdsl.games.gear_krieg.cards.figures import NOTHING, modifier, multiplier
from gkdsl.games.gear_krieg.forces import support
from gkdsl.games.gear_krieg.forces.support import Aircraft, Battery, Minefield, Obstacle, Purchase
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.parts.weapons import RatedTrait
from gkdsl.games.units import every
from gkdsl.model.card import (
    Block,
    Card,
    Facts,
    Grid,
    Heading,
    Panel,
    Panels,
    Prose,
    Stat,
    Track,
    Tracks,
    or_blank,
)
from gkdsl.model.language import _, named, ngettext, pgettext

_SPARE_BOXES = 10


def support_card(unit: Costed, context: CardContext) -> Card:
    bought, distances = context.bought, context.distances
    role, blocks = _contents(unit, context)
    extras = bought.extras if bought else ()
    text = [
        Stat(f"{named(extra.name)}.", distances.scaled_text(extra.effect or "")) for extra in extras
    ]
    if bought or isinstance(unit, Aircraft):
        text += frame.kind_rules(unit, context)
    if text:
        blocks.append(Prose(text))
    strength = unit.damage_points if isinstance(unit, Obstacle) else None
    lost = [tracks.counter(_("Damage points"), strength, key="damage")] if strength else []
    for title, found in ((_("Used"), _used(unit, bought)), (_("Lost"), lost)):
        if found:
            blocks.append(Tracks(title, found))
    traits = _fired(unit, bought) if isinstance(unit, Battery) else None
    return frame.framed(unit, role, blocks, context, traits=traits)


def _used(unit: Costed, bought: Purchase | None) -> list[Track]:
    count = bought.count if bought else _SPARE_BOXES
    if not isinstance(unit, (Battery, Aircraft)):
        return [tracks.counter(_("Placed"), count, key="used")] if bought else []
    found = [tracks.counter(_("Missions"), count, key="used")]
    if isinstance(unit, Aircraft) and "attacks" in unit.record:
        found.insert(0, tracks.counter(_("Attacks"), unit.attacks or _SPARE_BOXES, key="attacks"))
    return found


def _contents(unit: Costed, context: CardContext) -> tuple[str, list[Block]]:
    if isinstance(unit, Battery):
        return _("Rocket battery") if unit.rockets else _("Battery"), _battery(unit, context)
    if isinstance(unit, Aircraft):
        return _("Air strike"), _aircraft(unit)
    if isinstance(unit, Minefield):
        return _("Minefield"), _minefield(unit, context)
    assert isinstance(unit, Obstacle)
    return _("Field work"), _obstacle(unit, context)


def _stats(unit: Costed, **labels: str) -> list[Stat]:
    """The figures that the record gives, by their labels."""
    given = (name for name in labels if name in unit.record)
    return [Stat(labels[name], or_blank(getattr(unit, name))) for name in given]


def _battery(unit: Battery, context: CardContext) -> list[Block]:
    bought, distances = context.bought, context.distances
    artillery = distances.reach(unit.range.artillery if unit.range else None)
    bands = [*distances.bands(unit.range, False), artillery]
    shot = figures.attack_stats(unit.accuracy, unit.damage)
    turns = distances.turns(unit.reload)
    reload = (
        _("{turns} turns", turns=turns)
        if unit.reload is None
        else ngettext("{n} turn", "{n} turns", int(turns))
    )
    special = distances.special(_fired(unit, bought), unit.range, unit.damage)
    facts = [
        Stat(_("Special"), ", ".join(special) or _("None")),
        Stat(_("Reload"), _("None") if unit.reload == 0 else reload),
        Stat(_("Price"), _("for each mission"), "price"),
    ]
    if bought and bought.quality:
        facts.append(Stat(_("Quality"), _(bought.quality.title()), "quality"))
    return [
        Panels(
            [Panel(_("Attack"), shot, True), Panel(_("Range"), figures.range_stats(bands), True)]
        ),
        Facts(facts),
        *([] if bought else _ammunition_prices(unit, context)),
    ]


def _fired(unit: Battery, bought: Purchase | None) -> list[RatedTrait]:
    fired = [e for e in bought.extras if isinstance(e, support.Ammunition)] if bought else []
    return _widened(unit.traits, fired[0].area_bonus if fired else 0)


def _widened(traits: tuple[RatedTrait, ...], bonus: int | None) -> list[RatedTrait]:
    return [
        replace(t, rating=None if bonus is None else t.rating + bonus)
        if t.rule == "ae" and t.rating is not None
        else t
        for t in traits
    ]


def _ammunition_prices(unit: Battery, context: CardContext) -> list[Block]:
    kinds = every(context.scope, "ammunition", support.Ammunition)
    kinds.sort(key=lambda kind: (kind.id != "high_explosive", kind.cost_multiplier or 0, kind.id))
    area = tuple(trait for trait in unit.traits if trait.rule == "ae")
    cells = []
    for kind in kinds:
        if kind.rockets or not unit.rockets:
            widened = ", ".join(context.distances.traits(_widened(area, kind.area_bonus)))
            cost = f"×{figures.number(kind.cost_multiplier)}"
            cells.append([named(kind.name), widened or NOTHING, cost])
    headings = [
        Heading(_("Ammunition"), wide=True),
        Heading(_("Area")),
        Heading(_("TV"), strong=True),
    ]
    return [Grid(headings, cells)]


def _aircraft(unit: Aircraft) -> list[Block]:
    attack = [*figures.attack_stats(unit.accuracy, unit.damage), Stat(_("ROF"), or_blank(unit.rof))]
    plane = _stats(unit, armor=_("Armor"), attacks=_("Attacks"))
    plane += [Stat(_("Priority"), modifier(unit.priority))] if "priority" in unit.record else []
    panels = [Panel(_("Attack"), attack, True), *([Panel(_("Aircraft"), plane)] if plane else [])]
    return [Panels(panels), Facts([Stat(_("Price"), _("for each mission"), "price")])]


def _minefield(unit: Minefield, context: CardContext) -> list[Block]:
    panels = [Panel(_("Attack"), [Stat(_("Damage"), multiplier(unit.damage))], True)]
    if thresholds := _stats(
        unit, vs_vehicles=_("Against vehicles"), vs_infantry=_("Against infantry")
    ):
        panels.append(Panel(_("Threshold"), thresholds, True))
    area = Stat(_("Price"), _("for one square tactical MU, or ten skirmish ones"), "price")
    if bought := context.bought:
        tactical, skirmish = map(figures.number, (bought.area, bought.area and bought.area * 10))
        area = Stat(
            _("Area"),
            _(
                "{tactical} square tactical MU, {skirmish} skirmish",
                tactical=tactical,
                skirmish=skirmish,
            ),
        )
    special = ", ".join(context.distances.traits(unit.traits)) or _("None")
    return [Panels(panels), Facts([Stat(_("Special"), special), area]), *_mine_options(context)]


def _mine_options(context: CardContext) -> list[Block]:
    options = every(context.scope, "mine_option", support.Option)
    rows = [
        [named(o.name), f"×{figures.number(o.cost_multiplier)}", _(o.effect or "")] for o in options
    ]
    headings = [
        Heading(_("Option"), wide=True, strong=True),
        Heading(_("TV"), strong=True),
        Heading(_("Effect"), wide=True, key="effect"),
    ]
    return [] if context.line else [Grid(headings, rows)]


def _obstacle(unit: Obstacle, context: CardContext) -> list[Block]:
    stats = _stats(unit, damage_points=_("Damage points"), size=_("Size"))
    scaled = context.distances.scaled_text
    price = unit.per and _("For {amount}.", amount=scaled(unit.per))
    text = {_("Price."): price, _("Effect."): scaled(unit.effect or "")}
    prose = Prose([Stat(label, words) for label, words in text.items() if words])
    return (
        [Panels([Panel(pgettext("of an obstacle", "Strength"), stats, True)]), prose]
        if stats
        else [prose]
    )
