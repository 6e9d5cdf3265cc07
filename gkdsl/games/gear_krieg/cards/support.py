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

_SPARE_BOXES = 10
_FOR_EACH_MISSION = Stat("Price", "for each mission", "price")


def support_card(unit: Costed, context: CardContext) -> Card:
    bought, distances = context.bought, context.distances
    role, blocks = _contents(unit, context)
    extras = bought.extras if bought else ()
    text = [Stat(f"{extra.name}.", distances.scaled_text(extra.effect or "")) for extra in extras]
    if bought or isinstance(unit, Aircraft):
        text += frame.kind_rules(unit, context)
    if text:
        blocks.append(Prose(text))
    strength = unit.damage_points if isinstance(unit, Obstacle) else None
    lost = [tracks.counter("Damage points", strength)] if strength else []
    for title, found in (("Used", _used(unit, bought)), ("Lost", lost)):
        if found:
            blocks.append(Tracks(title, found, note=tracks.carry_note(found)))
    traits = _fired(unit, bought) if isinstance(unit, Battery) else None
    return frame.framed(unit, role, blocks, context, traits=traits)


def _used(unit: Costed, bought: Purchase | None) -> list[Track]:
    count = bought.count if bought else _SPARE_BOXES
    if not isinstance(unit, (Battery, Aircraft)):
        return [tracks.counter("Placed", count)] if bought else []
    found = [tracks.counter("Missions", count)]
    if isinstance(unit, Aircraft) and "attacks" in unit.record:
        found.insert(0, tracks.counter("Attacks", unit.attacks or _SPARE_BOXES))
    return found


def _contents(unit: Costed, context: CardContext) -> tuple[str, list[Block]]:
    if isinstance(unit, Battery):
        return "Rocket battery" if unit.rockets else "Battery", _battery(unit, context)
    if isinstance(unit, Aircraft):
        return "Air strike", _aircraft(unit)
    if isinstance(unit, Minefield):
        return "Minefield", _minefield(unit, context)
    assert isinstance(unit, Obstacle)
    return "Field work", _obstacle(unit, context)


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
    reload = "1 turn" if turns == "1" else f"{turns} turns"
    special = distances.special(_fired(unit, bought), unit.range, unit.damage)
    facts = [
        Stat("Special", ", ".join(special) or "None"),
        Stat("Reload", "None" if unit.reload == 0 else reload),
        _FOR_EACH_MISSION,
    ]
    if bought and bought.quality:
        facts.append(Stat("Quality", bought.quality.title(), "quality"))
    return [
        Panels([Panel("Attack", shot, True), Panel("Range", figures.range_stats(bands), True)]),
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
            cells.append([kind.name, widened or NOTHING, cost])
    headings = [Heading("Ammunition", wide=True), Heading("Area"), Heading("TV", strong=True)]
    return [Grid(headings, cells)]


def _aircraft(unit: Aircraft) -> list[Block]:
    attack = [*figures.attack_stats(unit.accuracy, unit.damage), Stat("ROF", or_blank(unit.rof))]
    plane = _stats(unit, armor="Armor", attacks="Attacks")
    plane += [Stat("Priority", modifier(unit.priority))] if "priority" in unit.record else []
    panels = [Panel("Attack", attack, True), *([Panel("Aircraft", plane)] if plane else [])]
    return [Panels(panels), Facts([_FOR_EACH_MISSION])]


def _minefield(unit: Minefield, context: CardContext) -> list[Block]:
    panels = [Panel("Attack", [Stat("Damage", multiplier(unit.damage))], True)]
    if thresholds := _stats(unit, vs_vehicles="Against vehicles", vs_infantry="Against infantry"):
        panels.append(Panel("Threshold", thresholds, True))
    area = Stat("Price", "for one square tactical MU, or ten skirmish ones", "price")
    if bought := context.bought:
        tactical, skirmish = map(figures.number, (bought.area, bought.area and bought.area * 10))
        area = Stat("Area", f"{tactical} square tactical MU, {skirmish} skirmish")
    special = ", ".join(context.distances.traits(unit.traits)) or "None"
    return [Panels(panels), Facts([Stat("Special", special), area]), *_mine_options(context)]


def _mine_options(context: CardContext) -> list[Block]:
    options = every(context.scope, "mine_option", support.Option)
    rows = [[o.name, f"×{figures.number(o.cost_multiplier)}", o.effect or ""] for o in options]
    headings = [
        Heading("Option", wide=True, strong=True),
        Heading("TV", strong=True),
        Heading("Effect", wide=True, key="effect"),
    ]
    return [] if context.line else [Grid(headings, rows)]


def _obstacle(unit: Obstacle, context: CardContext) -> list[Block]:
    stats = _stats(unit, damage_points="Damage points", size="Size")
    text = {"Price.": unit.per and f"For {unit.per}.", "Effect.": unit.effect}
    scaled = context.distances.scaled_text
    prose = Prose([Stat(label, scaled(words)) for label, words in text.items() if words])
    return [Panels([Panel("Strength", stats, True)]), prose] if stats else [prose]
