"""What is printed: the cards of units, rosters, order cards and a book's table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from gkdsl.games.cards import Row, grid, name_cell, national_card
from gkdsl.games.interface import Armies, Scope
from gkdsl.games.krieg_ist_mist import formations
from gkdsl.games.krieg_ist_mist.formations import Formation, Line
from gkdsl.games.krieg_ist_mist.stands import CLASSES, ON_THE_MOVE, Gun, Stand
from gkdsl.games.krieg_ist_mist.support import Battery, Squadron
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
    if isinstance(unit, Battery):
        return [_battery_card(unit, scope)]
    if isinstance(unit, Squadron):
        return [_squadron_card(unit, scope)]
    return [_stand_card(unit, scope)] if isinstance(unit, Stand) else []


def _named(word: str | None) -> str:
    return _(titled(word)) if word else BLANK


def _star(stand: Stand | Battery, *fields: str) -> str:
    return ASSUMED if set(fields) & set(stand.assumed) else ""


def _with_modifier(figure: object, modifier: int | None) -> str:
    change = "" if modifier == 0 else BLANK if modifier is None else signed(modifier)
    return f"{or_blank(figure)} {change.replace('-', '−')}".strip()


def _chart(lines: Iterable[tuple[str, Mapping[str, int | None]]], *notes: str) -> Grid:
    headings = [Heading(_("d20 to hit armor"), wide=True, strong=True)]
    headings += [Heading(_("Class {letter}", letter=c), strong=True) for c in CLASSES]
    rows = [[label, *(str(by.get(c, BLANK) or "–") for c in CLASSES)] for label, by in lines]
    words = [_("Add the target's armor modifier to the score."), *notes]
    return Grid(headings, rows, notes=[" ".join(words)])


def _support_note(rule: str, scope: Scope) -> str:
    """With the modifier that it always has, since its card has no table of them."""
    row = scope.rules.table("modifiers").where(rule=rule)[0]
    modifier = _with_modifier(_(row["condition"] or ""), row["value"] or 0)
    return _("Against other targets, roll a d10.") + f" {modifier}."


def _bands(unit: Stand | Battery, star: str = "", *notes: str) -> list[Block]:
    lines = [
        (_("{band}, to {mm} mm", band=_named(band.band) + star, mm=band.mm), band.scores)
        for band in unit.to_hit
    ]
    return [_chart(lines, *notes)] if lines else []


def _legend(has_assumed: bool) -> list[str]:
    return [_("Distances in mm"), _("{assumed} assumed", assumed=ASSUMED) if has_assumed else ""]


def _boxes(label: str, count: int | None) -> list[Block]:
    return [Tracks(_("Used"), [Track(label, min(count, _MOST_BOXES))])] if count else []


def _battery_card(battery: Battery, scope: Scope) -> Card:
    group = or_blank(battery.gun_group) + _star(battery, "gun_group")
    panels = [
        Panel(_("Range"), [Stat(_("Indirect"), str(battery.range_mm))]),
        Panel(_("Gun"), [Stat(_("Group"), group), Stat(_("Shots"), or_blank(battery.shots))], True),
    ]
    rule = Stat(_("Indirect fire") + ".", _("It needs no order card."))
    chart = _bands(battery, ASSUMED, _support_note("indirect", scope))
    blocks = [Panels(panels), *chart, Prose([rule]), *_boxes(_("Shots"), battery.shots)]
    return national_card(battery, _("Off-table guns"), blocks, _legend(True), scope)


def _squadron_card(squadron: Squadron, scope: Scope) -> Card:
    headings = Heading(_("Mission"), strong=True, left=True), Heading(_("Turns"))
    rows = [[_named(m.id), or_blank(m.turns), _(m.effect or "")] for m in squadron.missions]
    blocks: list[Block] = [Facts([Stat(_("Sorties"), or_blank(squadron.sorties))])]
    blocks += [Grid([*headings, Heading(_("Effect"), wide=True)], rows)] if rows else []
    if squadron.passes:
        passes = ((_named(one.id) + ASSUMED, one.scores) for one in squadron.passes)
        blocks.append(_chart(passes, _support_note("ground_attack", scope)))
    blocks += _boxes(_("Sorties"), squadron.sorties)
    legend = _legend(bool(squadron.passes))
    return national_card(squadron, _("Air squadron"), blocks, legend, scope)


def _command_rule(scope: Scope) -> Stat:
    figures = {name: one.value for name, one in scope.rules.coefficients("command").items()}
    rule = _(
        "Cards beyond {reach} of the HQ roll a d10. Failure allows half a move and direct fire, or "
        "beyond {limit} only direct fire. If the HQ is destroyed, all roll, and failure allows "
        "only direct fire.",
        reach=figures["reach"],
        limit=figures["limit"],
    )
    return Stat(_("Command") + ".", rule)


def _rules(stand: Stand, scope: Scope) -> Iterator[Stat]:
    if stand.troop_type == "hq":
        rule = _(
            "It never fires, and defends against assault as infantry. Only direct fire can "
            "target it, and only when it is nearest."
        )
        yield from (Stat(_("HQ") + ".", rule), _command_rule(scope))
    if stand.target == "recon":
        yield Stat(_("Recon") + ".", _("It never fires, and retires a full move if missed."))
    if stand.supply:
        rule = _(
            "Indirect fire cannot hit it. If it ends the night over 500 from the guns, the day's "
            "chits are halved. Over 1000, there are none. If it is destroyed, there are 2."
        )
        yield Stat(_("Supply") + ".", rule)


def _stand_card(stand: Stand, scope: Scope) -> Card:
    blocks: list[Block] = [Panels(_panels(stand)), Facts(_facts(stand, scope))]
    blocks += _bands(stand)
    blocks += [Prose(rules)] if (rules := [*_rules(stand, scope)]) else []
    blocks.append(Tracks(_("Hits"), [Track(_("To destroy"), stand.hits_to_destroy or 1)]))
    legend = _legend(bool(stand.assumed) or stand.troop_type == "armored_infantry")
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
    if firing and stand.troop_type == "armored_infantry":
        firing += ASSUMED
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
    if _is_command(formation):
        panels.append(Panel(_("Command"), [Stat(*s) for s in _command(formation).items()], True))
    return Panels(panels)


def _is_command(formation: Formation) -> bool:
    return bool(formation.hq or formation.command_roll or formation.chits)


def _command(formation: Formation) -> dict[str, str]:
    roll = or_blank(formation.command_roll, after="+")
    return {_("d10 roll"): roll, _("Artillery chits"): or_blank(formation.chits)}


def _listed(lines: Iterable[Line]) -> str:
    return ", ".join(f"{line.count} × {named(or_blank(line.name))}" for line in lines)


def _formation_card(formation: Formation, scope: Scope) -> Card:
    rows = [
        [str(line.count), named(or_blank(line.name)), str(line.count), ""]
        for line in formation.stands
    ]
    rows += (
        [str(one.count), named(or_blank(one.name)), "", ""] for _kind, one in formation.support
    )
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
    blocks += _boxes(_("Artillery chits"), formation.chits)
    role = _("Command group") if formation.hq else _("Formation")
    card = national_card(formation, role, blocks, (), scope)
    return card._replace(back=[_stands_in_all(formation, [formation], scope)])


def _stands_in_all(formation: Formation, shown: Sequence[Formation], scope: Scope) -> Prose:
    """With the rules that the formations which are shown need."""
    counts = formation.totals.by_stand.items()
    words = ", ".join(f"{n} × {named(scope.record(('stand', id_)).name)}" for id_, n in counts)
    rule = _(
        "Count the stands lost. At the first number it may no longer advance. From the second, "
        "roll a d10 each turn: it retires on 1 or 2."
    )
    rules = [Stat(_("Morale."), rule)] if any("morale" in one.record for one in shown) else []
    if any(map(_is_command, shown)):
        chits = _("Firing costs one, however many guns fire. A bombardment costs one a turn.")
        rules += [_command_rule(scope), Stat(_("Artillery chits") + ".", chits)]
    return Prose([Stat(_("Stands in all."), words or _("None")), *rules])


def _roster_and_cards(army: Formation, scope: Scope) -> tuple[Sheet, list[tuple[Unit, Card]]]:
    """One card for each formation, battery and squadron in it, and one for each type of stand."""
    each = formations.each_fielded(formations.FieldedFormation(army, (), ""), scope)
    inside = list(islice(each, limits.FIELDED_CARDS + 1))
    support = [(one, *entry) for one in inside for entry in one.formation.support]
    if len(inside) + sum(line.count for *_whose, line in support) > limits.FIELDED_CARDS:
        message = f"This army would print more than {limits.FIELDED_CARDS} cards."
        hint = "Print a smaller formation inside it."
        raise DiagnosticError("limit", message, army.record.span, hint)
    dealt: list[tuple[Unit, Card]] = []
    for one in inside:
        label = (
            _("{name}, unit {number}", name=named(one.above), number=one.numeral)
            if one.number
            else ""
        )
        dealt.append((one.formation, _formation_card(one.formation, scope)._replace(label=label)))
    for id_, count in army.totals.by_stand.items():
        stand = scope.unit(("stand", id_), Stand)
        label = f"{named(army.name)}, " + ngettext("{n} stand", "{n} stands", count)
        dealt.append((stand, _stand_card(stand, scope)._replace(label=label)))
    for one, kind, line in support:
        if line.id:
            unit = scope.unit((kind, line.id), Unit)
            [card], owner = cards(unit, scope), f"{named(one.formation.name)} {one.numeral}".strip()
            dealt += [(unit, card._replace(label=f"{owner} #{n + 1}")) for n in range(line.count)]
    own = dealt[0][1]
    headings = (
        Heading(_("Unit"), left=True),
        Heading(_("Formation"), wide=True, strong=True),
        Heading(_("Its own stands"), wide=True),
        *map(Heading, (_("Stands"), _("Cards"), _("Morale"))),
    )
    tree = Grid(headings, [_tree_row(one) for one in inside])
    words = _stands_in_all(army, [one.formation for one in inside], scope)
    blocks = [_strength(army), tree, *_commands(inside), words]
    return Sheet(own.title, own.subtitle, own.color, blocks), dealt


def _commands(inside: Sequence[formations.FieldedFormation]) -> list[Block]:
    rows: list[Row] = [
        {
            Heading(_("Unit"), left=True): one.numeral,
            Heading(_("Command"), wide=True, strong=True): named(formation.name),
            Heading(_("Off the table"), wide=True): _listed(line for _k, line in formation.support),
            **{Heading(k): v for k, v in _command(formation).items() if _is_command(formation)},
        }
        for one in inside
        if _is_command(formation := one.formation) or formation.support
    ]
    return [grid(rows)] if rows else []


def _tree_row(one: formations.FieldedFormation) -> list[str]:
    formation, morale = one.formation, one.formation.morale
    own = _listed(formation.stands)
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
