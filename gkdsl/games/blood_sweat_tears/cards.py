"""What is printed: cards, rosters, the activation deck, markers and a book's tables."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from gkdsl.games.blood_sweat_tears.deck import SUITS, Deal, PlayingCard, card_name
from gkdsl.games.blood_sweat_tears.odds import Resilience, resilience, short_range
from gkdsl.games.blood_sweat_tears.units import Base, Fire, Platoon, Section, Weapon
from gkdsl.games.cards import National, Row, grid, name_cell, national_card, written
from gkdsl.games.interface import Armies, Scope
from gkdsl.model.armies import Branch
from gkdsl.model.card import (
    BLANK,
    Block,
    Card,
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
from gkdsl.model.language import N_, _, joined, named, ngettext, pgettext
from gkdsl.model.unit import Unit
from gkdsl.model.wording import titled

_FIRE = N_("Fire is markers at short range / range in cm / markers at long range.")
_POKER, _COUNTER = (63.5, 88.9), (20.0, 20.0)
_BLACK, _RED = "#1c1c1c", "#b3202a"
# How many of each to print is our choice.
_MARKERS = (
    (N_("Fire"), 36, "#c4552b", "burst"),
    (N_("Pin"), 12, "#e0b040", "down"),
    (N_("Suppress"), 12, "#3b5772", "pace:0"),
    (N_("Kill"), 12, "#2b2b2b", "sight"),
)


def cards(unit: Unit, scope: Scope) -> list[Card]:
    if isinstance(unit, Section):
        # Its platoon prints it, once for each playing card.
        printed_already = unit.id in scope.once(Deal).in_a_platoon
        return [] if printed_already else [_section_card(unit, unit.playing_card, scope)]
    if not isinstance(unit, Platoon):
        return []
    leader = _leader_card(unit, scope)
    found = [leader]
    for number, member in enumerate(unit.sections, 1):
        if member.id:
            section = scope.unit(("section", member.id), Section)
            card = _section_card(section, member.playing_card, scope)
            id_, label = (
                f"{unit.id}-{member.id}",
                _("{name}, unit {number}", name=named(unit.name), number=number),
            )
            found.append(card._replace(id=id_, color=leader.color, label=label))
    return found


def _special_rules(bases: Iterable[str | None], scope: Scope) -> list[Stat]:
    """The rule of each base that takes fire differently from the usual."""
    each = {id_: resilience(id_, scope) for id_ in bases if id_}
    return [
        Stat(named(scope.record(("base", id_)).name), takes_fire.rule)
        for id_, takes_fire in each.items()
        if takes_fire != Resilience()
    ]


def _words(card: PlayingCard | None) -> str:
    return card_name(card) if card else BLANK


def _card(
    unit: National, role: str, blocks: list[Block], identifier: PlayingCard | None, scope: Scope
) -> Card:
    legend = _(
        "Fire: markers within {short} cm / range in cm / markers at long range",
        short=short_range(scope),
    )
    card = national_card(unit, role, blocks, [legend], scope)._replace(back=_back(scope))
    if identifier is None:
        return card._replace(badge=Stat(_("Card"), BLANK))
    label = _("Pack {deck}", deck=identifier.deck) if identifier.deck > 1 else ""
    return card._replace(badge=Stat(label, identifier.rank), emblem=identifier.suit)


def _fire(weapon: Weapon | None, mode: str) -> str:
    fire: Fire | None = getattr(weapon, mode, None)
    if fire is None and weapon and mode not in weapon.unknown:
        return _("Template") if weapon.template and mode == "stationary" else "–"
    return "/".join(map(or_blank, (fire.short, fire.cm, fire.long) if fire else (None,) * 3))


def _headings() -> list[Heading]:
    figures = (Heading(label, strong=True) for label in (_("Stationary"), _("Moving"), _("Close")))
    base, weapon = Heading(_("Base"), wide=True, strong=True), Heading(_("Weapon"), wide=True)
    return [Heading("#"), base, weapon, *figures]


def _base_row(count: int, id_: str | None, scope: Scope) -> list[str]:
    base = scope.unit(("base", id_), Base) if id_ else None
    weapon = scope.unit(("weapon", base.weapon), Weapon) if base and base.weapon else None
    names = (named(part.name) if part else BLANK for part in (base, weapon))
    fire = (_fire(weapon, mode) for mode in ("stationary", "moving"))
    return [str(count), *names, *fire, or_blank(base.close_combat if base else None)]


def _back(scope: Scope) -> list[Block]:
    actions = (row for row in scope.rules.table("to_hit").rows if row["is_action"])
    rows = [[_(row["situation"] or ""), f"{row['d6_needed']}+"] for row in actions]
    results = [
        f"{r['d6_min']}{'–' + str(r['d6_max']) if r['d6_max'] != r['d6_min'] else ''} "
        + _(r["result"])
        for r in scope.rules.table("hit_resolution").rows
    ]
    return [
        Grid(
            (Heading(_("A marked base that is"), wide=True), Heading(_("Is hit on"), strong=True)),
            rows,
        ),
        Prose([Stat(_("Roll each hit again."), ", ".join(results) + ".")]),
    ]


def _section_card(section: Section, identifier: PlayingCard | None, scope: Scope) -> Card:
    bases, close_combat = or_blank(section.total_bases), or_blank(section.close_combat)
    strength = [Stat(_("Bases"), bases), Stat(_("Close combat"), close_combat)]
    moves = scope.rules.table("movement")
    paces = [
        Stat(name, str(moves.cell("cm", rule=rule)))
        for name, rule in ((_("Move"), "move"), (_("Fire and move"), "fire_and_move"))
    ]
    command = scope.rules.table("command_types").where(type=section.command_type)
    rules = [
        Stat(label, _(row[key] or ""))
        for row in command
        for label, key in ((_("Rifles"), "rifles"), (_("MG"), "machine_gun"))
    ]
    rules += _special_rules((line.id for line in section.bases), scope)
    kills = [
        Track(named(or_blank(line.name)), resilience(line.id, scope).kills)
        for line in section.bases
        for _each in range(line.count)
    ]
    type_ = Panel(
        pgettext("type of section", "Command"),
        [Stat(_("Type"), or_blank(section.command_type))],
        True,
    )
    blocks: list[Block] = [
        Panels([type_, Panel(_("Strength"), strength), Panel(_("Movement in cm"), paces)]),
        Grid(_headings(), [_base_row(line.count, line.id, scope) for line in section.bases]),
        *([Prose(rules)] if rules else []),
        Tracks(_("Kills"), kills),
    ]
    return _card(section, _("Section"), blocks, identifier, scope)


def _units(platoon: Platoon) -> Grid:
    rows = [["", _("Platoon leader"), joined(map(_words, platoon.leader_cards)) or BLANK]]
    rows += [
        [str(number), named(or_blank(member.name)), _words(member.playing_card)]
        for number, member in enumerate(platoon.sections, 1)
    ]
    return Grid(
        (
            Heading("#"),
            Heading(_("Unit"), wide=True, strong=True),
            Heading(_("Acts on"), wide=True),
        ),
        rows,
    )


def _leader_card(platoon: Platoon, scope: Scope) -> Card:
    rules = _special_rules([platoon.leader], scope)
    blocks: list[Block] = [
        Grid(_headings(), [_base_row(1, platoon.leader, scope)]),
        _units(platoon),
        *([Prose(rules)] if rules else []),
        Tracks(_("Kills"), [Track(_("Leader"), resilience(platoon.leader, scope).kills)]),
    ]
    card = _card(
        platoon, _("Platoon leader"), blocks, next(iter(platoon.leader_cards), None), scope
    )
    return card._replace(label=_("{name}, leader", name=named(platoon.name)))


def _sections(id_: str | None, cards: list[PlayingCard | None], scope: Scope) -> Branch:
    if id_ is None:
        return Branch(None, BLANK, len(cards), "", _acts_on(cards))
    section = scope.unit(("section", id_), Section)
    remarks = [_("command type {letter}", letter=or_blank(section.command_type)), _acts_on(cards)]
    bases = tuple(
        Branch(("base", line.id) if line.id else None, named(or_blank(line.name)), line.count, "")
        for line in section.bases
    )
    words = "; ".join(filter(None, remarks))
    return Branch(section.record.key, named(section.name), len(cards), "", words, bases)


def _acts_on(cards: Iterable[PlayingCard | None]) -> str:
    return joined(card_name(card) for card in cards if card)


def parts_table(units: Sequence[Unit], scope: Scope) -> Grid:
    notes = [_(_FIRE)] if isinstance(units[0], Weapon) else []
    return grid([name_cell(unit) | _row(unit, scope) for unit in units], notes)


def _row(unit: Unit, scope: Scope) -> Row:
    if isinstance(unit, Weapon):
        return {
            Heading(_("Stationary"), strong=True): _fire_cell(unit, "stationary"),
            Heading(_("Moving"), strong=True): _fire_cell(unit, "moving"),
            Heading(_("Close combat"), strong=True): written(
                unit, "close_combat", or_blank(unit.close_combat)
            ),
            Heading(_("Template"), wide=True): written(
                unit, "template", _(or_blank(unit.template))
            ),
        }
    if isinstance(unit, Base):
        weapon = named(scope.record(("weapon", unit.weapon)).name) if unit.weapon else BLANK
        return {
            Heading(_("Weapon"), wide=True): written(unit, "weapon", weapon),
            Heading(_("Role"), left=True): _("Leader")
            if unit.leader
            else _("Crew")
            if unit.crew
            else "",
            Heading(_("Close combat"), strong=True): or_blank(unit.close_combat),
        }
    if isinstance(unit, Section):
        bases = (f"{line.count} × {named(or_blank(line.name))}" for line in unit.bases)
        command = titled(unit.command_type) if unit.command_type else BLANK
        return {
            Heading(_("Bases"), wide=True): ", ".join(bases),
            Heading(pgettext("type of section", "Command"), left=True): command,
            Heading(_("Close combat"), strong=True): or_blank(unit.close_combat),
        }
    return {}


def _fire_cell(weapon: Weapon, mode: str) -> str:
    return written(weapon, mode, _fire(weapon, mode) if getattr(weapon, mode) else BLANK)


def _holders(units: Sequence[Unit]) -> Iterator[tuple[PlayingCard | None, str, str]]:
    for unit in units:
        if isinstance(unit, Platoon):
            yield from ((card, _("Platoon leader"), named(unit.name)) for card in unit.leader_cards)
            for number, member in enumerate(unit.sections, 1):
                yield (
                    member.playing_card,
                    named(or_blank(member.name)),
                    _("{name}, unit {number}", name=named(unit.name), number=number),
                )
        elif isinstance(unit, Section):
            yield unit.playing_card, named(unit.name), ""


def activation_deck(units: Sequence[Unit]) -> list[Piece]:
    deck = []
    for card, title, text in _holders(units):
        if card:
            id_ = f"deck-{card.deck}-{card.suit}-{card.rank.lower()}"
            pack = " " + _("(pack {deck})", deck=card.deck) if card.deck > 1 else ""
            color = _BLACK if card.suit in SUITS["axis"] else _RED
            deck.append(Piece(id_, title, text + pack, color, _POKER, card.suit, card.rank))
    return [*deck, Piece("deck-joker", _("Joker"), "", "#6b5320", _POKER, "star")]


def markers() -> list[Piece]:
    return [
        Piece(f"marker-{name.lower()}-{copy + 1}", _(name), "", color, _COUNTER, emblem)
        for name, count, color, emblem in _MARKERS
        for copy in range(count)
    ]


class BloodSweatTearsArmies(Armies):
    def roster_and_cards(
        self, unit: Unit, scope: Scope, scale: Scale
    ) -> tuple[Sheet, list[tuple[Unit, Card]]] | None:
        if not isinstance(unit, Platoon):
            return None
        own = national_card(unit, _("Roster"), [_units(unit)], (), scope)
        summary = national_card(unit, _("Summary"), (), (), scope).subtitle
        roster = Sheet(own.title, own.subtitle, own.color, own.blocks, summary_subtitle=summary)
        return roster, [(unit, card) for card in cards(unit, scope)]

    def organisation(self, unit: Unit, scope: Scope) -> Branch | None:
        if not isinstance(unit, Platoon):
            return None
        key = ("base", unit.leader) if unit.leader else None
        name = named(scope.record(key).name) if key else BLANK
        branches = [Branch(key, name, 1, "", _acts_on(unit.leader_cards))]
        for id_, alike in groupby(unit.sections, key=lambda member: member.id):
            branches.append(_sections(id_, [member.playing_card for member in alike], scope))
        bases = ngettext("{n} base", "{n} bases", unit.total_bases) if unit.total_bases else ""
        return Branch(unit.record.key, named(unit.name), 1, "", bases, tuple(branches))
