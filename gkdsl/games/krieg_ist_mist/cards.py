"""What is printed: stand cards, formation cards, rosters, order cards and a book's table."""

from collections.abc import Iterator, Sequence
from itertools import islice

from gkdsl.games.cards import Row, grid, name_cell, national_card
from gkdsl.games.interface import Armies, Scope
from gkdsl.games.krieg_ist_mist import formations
from gkdsl.games.krieg_ist_mist.formations import Formation
from gkdsl.games.krieg_ist_mist.stands import CLASSES, ON_THE_MOVE, Gun, Stand
from gkdsl.games.units import color_of
from gkdsl.model import limits
from gkdsl.model.armies import Branch
from gkdsl.model.card import (
    ASSUMED,
    BLANK,
    Block,
    Card,
    Facts,
    Grid,
    Heading,
    Panel,
    Panels,
    Piece,
    Prose,
    Scale,
    Sheet,
    Stat,
    Track,
    Tracks,
    or_blank,
)
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.language import _, named, ngettext, pgettext
from gkdsl.model.numbers import signed
from gkdsl.model.unit import Nation, Unit
from gkdsl.model.wording import titled

_MOST_BOXES = 40
# Forty of them fill one sheet of either paper.
_SIZE = (38.0, 33.0)
_COLOR = "#39434d"


def cards(unit: Unit, scope: Scope) -> list[Card]:
    if isinstance(unit, Formation):
        return [_formation_card(unit, scope)]
    return [_stand_card(unit, scope)] if isinstance(unit, Stand) else []


def _named(word: str | None) -> str:
    return _(titled(word)) if word else BLANK


def _star(stand: Stand, *fields: str) -> str:
    return ASSUMED if set(fields) & set(stand.assumed) else ""


def _with_modifier(figure: object, modifier: int | None) -> str:
    change = "" if modifier == 0 else BLANK if modifier is None else signed(modifier)
    return f"{or_blank(figure)} {change.replace('-', '−')}".strip()


def _stand_card(stand: Stand, scope: Scope) -> Card:
    blocks: list[Block] = [Panels(_panels(stand)), Facts(_facts(stand, scope))]
    if stand.to_hit:
        headings = [Heading(_("d20 to hit armor"), wide=True, strong=True)]
        headings += [Heading(_("Class {letter}", letter=c), strong=True) for c in CLASSES]
        rows = []
        for band in stand.to_hit:
            scores = (str(band.scores[c] or "–") for c in CLASSES)
            rows.append([_("{band}, to {mm} mm", band=_named(band.band), mm=band.mm), *scores])
        blocks.append(
            Grid(headings, rows, notes=[_("Add the target's armor modifier to the score.")])
        )
    blocks.append(Tracks(_("Hits"), [Track(_("To destroy"), stand.hits_to_destroy or 1)]))
    legend = [
        _("Distances in mm"),
        _("{assumed} assumed", assumed=ASSUMED) if stand.assumed else "",
    ]
    role = _named(stand.troop_type) + _star(stand, "troop_type")
    card = national_card(stand, role, blocks, legend, scope)
    barred = ON_THE_MOVE if stand.moves_and_fires is False else ()
    lines = [
        [_(row["condition"]), signed(row["value"]), _(titled(row["applies_to"] or ""))]
        for row in scope.rules.table("modifiers").rows
        if row["in_chart"] and row["value"] and row["rule"] not in barred
    ]
    columns = (
        Heading(_("Modifier"), wide=True),
        Heading("", strong=True),
        Heading(_("To the"), left=True),
    )
    return card._replace(back=[Grid(columns, lines)])


def _panels(stand: Stand) -> list[Panel]:
    moves, ranges, star = stand.moves, stand.ranges, _star(stand, "troop_type")
    paces = (moves.road, moves.open) if moves else (None, None)
    road, open_ = (or_blank(pace, after=star) for pace in paces)
    panels = [Panel(_("Move"), [Stat(_("Road"), road), Stat(_("Open"), open_)], True)]
    if ranges:
        reach = {_("Direct"): ranges.direct, _("Indirect"): ranges.indirect}
        reach |= {_("Anti-tank"): ranges.anti_tank} if ranges.anti_tank != ranges.direct else {}
        panels.append(Panel(_("Range"), [Stat(name, str(mm)) for name, mm in reach.items() if mm]))
    if "gun" in stand.record or "gun_group" in stand.record:
        group = _with_modifier(stand.gun_group, stand.gun_modifier)
        panels.append(
            Panel(_("Gun"), [Stat(_("Group"), group + _star(stand, "gun", "gun_group"))], True)
        )
    defense = [Stat(_("d10 to hit it"), f"{stand.d10_to_hit}+")] if stand.d10_to_hit else []
    if "armor_class" in stand.record:
        armor = _with_modifier(stand.armor_class, stand.armor_modifier)
        defense.insert(0, Stat(_("Armor class"), armor + _star(stand, "armor_class")))
    return [*panels, Panel(_("Defense"), defense or [Stat("", BLANK)], True)]


def _facts(stand: Stand, scope: Scope) -> list[Stat]:
    gun = stand.gun and named(scope.record(("gun", stand.gun)).name) + _star(stand, "gun")
    target = pgettext("shot at as", titled(stand.target)) if stand.target else BLANK
    moves = stand.moves
    firing = moves and moves.less_when_firing and _("{mm} less", mm=moves.less_when_firing)
    facts = {
        _("Gun"): gun,
        _("Bad going"): moves and str(moves.bad_going),
        _("Move and fire"): _("Never") if stand.moves_and_fires is False else firing,
        _("Shot at as"): target + _star(stand, "target"),
    }
    return [Stat(label, str(value)) for label, value in facts.items() if value]


def _strength(formation: Formation) -> Panels:
    stands, cards, morale = formation.totals.stands, formation.totals.cards, formation.morale
    strength = [Stat(_("Stands"), or_blank(stands)), Stat(_("Order cards"), or_blank(cards))]
    panels = [Panel(_("Strength"), strength, True)]
    if "morale" in formation.record:
        numbers = (morale.first, morale.second) if morale else (None, None)
        stats = map(Stat, (_("No advance"), _("May retire")), map(or_blank, numbers))
        panels.append(Panel(_("Morale, in stands lost"), [*stats], True))
    return Panels(panels)


def _formation_card(formation: Formation, scope: Scope) -> Card:
    rows = [
        [str(line.count), named(or_blank(line.name)), str(line.count), ""]
        for line in formation.stands
    ]
    for line in formation.formations:
        inner = scope.unit(("formation", line.id), Formation).totals if line.id else None
        figures = (inner.stands, inner.cards) if inner else (None, None)
        totals = (or_blank(n and n * line.count) for n in figures)
        rows.append([str(line.count), named(or_blank(line.name)), *totals])
    headings = (
        Heading("#"),
        Heading(_("Unit"), wide=True, strong=True),
        *map(Heading, (_("Stands"), _("Cards"))),
    )
    blocks: list[Block] = [_strength(formation), *([Grid(headings, rows)] if rows else [])]
    losses = [
        Track(named(or_blank(line.name)), min(line.count, _MOST_BOXES)) for line in formation.stands
    ]
    # Its morale counts the losses of the formations in it too.
    if formation.formations and formation.morale and (most := formation.morale.second):
        losses.append(Track(_("In all"), min(most, _MOST_BOXES)))
    blocks += [Tracks(_("Lost"), losses)] if losses else []
    card = national_card(formation, _("Formation"), blocks, (), scope)
    return card._replace(back=[_stands_in_all(formation, "morale" in formation.record, scope)])


def _stands_in_all(formation: Formation, with_morale: bool, scope: Scope) -> Prose:
    counts = formation.totals.by_stand.items()
    words = ", ".join(f"{n} × {named(scope.record(('stand', id_)).name)}" for id_, n in counts)
    rule = _(
        "Count the stands lost. At the first number it may no longer advance. From the second, "
        "roll a d10 each turn: it retires on 1 or 2."
    )
    morale = [Stat(_("Morale."), rule)] if with_morale else []
    return Prose([Stat(_("Stands in all."), words or _("None")), *morale])


def _roster_and_cards(army: Formation, scope: Scope) -> tuple[Sheet, list[tuple[Unit, Card]]]:
    """One card for each formation in it, and one for each type of stand."""
    each = formations.each_fielded(formations.FieldedFormation(army, (), ""), scope)
    inside = list(islice(each, limits.FIELDED_CARDS + 1))
    if len(inside) > limits.FIELDED_CARDS:
        message = f"This army would print more than {limits.FIELDED_CARDS} cards."
        hint = "Print a smaller formation inside it."
        raise DiagnosticError("limit", message, army.record.span, hint)
    cards: list[tuple[Unit, Card]] = []
    for one in inside:
        label = (
            _("{name}, unit {number}", name=named(one.above), number=one.numeral)
            if one.number
            else ""
        )
        cards.append((one.formation, _formation_card(one.formation, scope)._replace(label=label)))
    for id_, count in army.totals.by_stand.items():
        stand = scope.unit(("stand", id_), Stand)
        label = f"{named(army.name)}, " + ngettext("{n} stand", "{n} stands", count)
        cards.append((stand, _stand_card(stand, scope)._replace(label=label)))
    own = cards[0][1]
    headings = (
        Heading(_("Unit"), left=True),
        Heading(_("Formation"), wide=True, strong=True),
        Heading(_("Its own stands"), wide=True),
        *map(Heading, (_("Stands"), _("Cards"), _("Morale"))),
    )
    tree = Grid(headings, [_tree_row(one) for one in inside])
    words = _stands_in_all(army, any("morale" in one.formation.record for one in inside), scope)
    return Sheet(own.title, own.subtitle, own.color, [_strength(army), tree, words]), cards


def _tree_row(one: formations.FieldedFormation) -> list[str]:
    formation, morale = one.formation, one.formation.morale
    own = ", ".join(f"{line.count} × {named(or_blank(line.name))}" for line in formation.stands)
    numbers = f"{or_blank(morale.first)}/{or_blank(morale.second)}" if morale else BLANK
    name = "›\u00a0" * len(one.number) + named(formation.name)
    totals = map(or_blank, (formation.totals.stands, formation.totals.cards))
    return [one.numeral, name, own, *totals, numbers if "morale" in formation.record else ""]


def order_cards(units: Sequence[Unit], scope: Scope) -> list[Piece]:
    """A sheet for each army, which is a formation in no other, or one sheet if there is none."""
    formations = [unit for unit in units if isinstance(unit, Formation)]
    inside = {line.id for formation in formations for line in formation.formations}
    armies = [formation for formation in formations if formation.id not in inside]
    return [card for army in armies for card in _sheet(army, scope)] or [*_sheet(None, scope)]


def _sheet(army: Formation | None, scope: Scope) -> Iterator[Piece]:
    """The arrow is ours: it points to the top of the card, and the player turns the card."""
    nations = [scope.unit(("nation", id_), Nation) for id_ in army.nations] if army else []
    color, owner = color_of(nations) if nations else _COLOR, named(army.name) if army else ""
    for number, row in enumerate(scope.rules.table("order_cards").rows, 1):
        title, text = _(row["type"] or ""), _(row["effect"] or "")
        emblem = "arrow" if row["arrow"] else ""
        for copy in range(1, (row["count"] or 0) + 1):
            yield Piece(f"order-{number}-{copy}", title, text, color, _SIZE, emblem, owner=owner)


def parts_table(units: Sequence[Unit]) -> Grid:
    return grid([_gun(u) if isinstance(u, Gun) else name_cell(u) for u in units])


def _gun(gun: Gun) -> Row:
    modifier = BLANK if gun.modifier is None else signed(gun.modifier).replace("-", "−")
    return {
        **name_cell(gun),
        Heading(_("Group"), strong=True): or_blank(gun.group),
        Heading(_("Modifier")): modifier,
        Heading(_("Indirect fire")): _("yes") if gun.indirect else "",
    }


class KriegIstMistArmies(Armies):
    def roster_and_cards(
        self, unit: Unit, scope: Scope, scale: Scale
    ) -> tuple[Sheet, list[tuple[Unit, Card]]] | None:
        return _roster_and_cards(unit, scope) if isinstance(unit, Formation) else None

    def organisation(self, unit: Unit, scope: Scope) -> Branch | None:
        is_army = isinstance(unit, Formation)
        return scope.once(formations.organisation, unit.id) if is_army else None
