"""A platoon or a company as a whole: its roster, its chart, the activation deck and markers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from gkdsl.games.blood_sweat_tears.cards import Group, army_cards, groups, units_table
from gkdsl.games.blood_sweat_tears.deck import SUITS, PlayingCard, card_name
from gkdsl.games.blood_sweat_tears.units import Company, Platoon, Section, Vehicle
from gkdsl.games.cards import national_card
from gkdsl.games.interface import Armies, Scope
from gkdsl.model.armies import Branch
from gkdsl.model.card import BLANK, Card, Piece, Scale, Sheet, or_blank
from gkdsl.model.language import N_, _, joined, named, ngettext
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit

_POKER, _COUNTER = (63.5, 88.9), (20.0, 20.0)
_BLACK, _RED = "#1c1c1c", "#b3202a"
# How many of each to print is our choice.
_MARKERS = (
    (N_("Fire"), 36, "#c4552b", "burst"),
    (N_("Pin"), 12, "#e0b040", "down"),
    (N_("Suppress"), 12, "#3b5772", "pace:0"),
    (N_("Kill"), 12, "#2b2b2b", "sight"),
)


class BloodSweatTearsArmies(Armies):
    def roster_and_cards(
        self, unit: Unit, scope: Scope, scale: Scale
    ) -> tuple[Sheet, list[tuple[Unit, Card]]] | None:
        if not isinstance(unit, Platoon | Company):
            return None
        titled = isinstance(unit, Company)
        tables = [
            units_table(one)._replace(title=one.name if titled else "") for one in groups(unit)
        ]
        own = national_card(unit, _("Roster"), tables, (), scope)
        summary = national_card(unit, _("Summary"), (), (), scope).subtitle
        roster = Sheet(own.title, own.subtitle, own.color, own.blocks, summary_subtitle=summary)
        return roster, [(unit, card) for card in army_cards(unit, scope)]

    def organisation(self, unit: Unit, scope: Scope) -> Branch | None:
        if not isinstance(unit, Platoon | Company):
            return None
        own, *platoons = groups(unit)
        leader, *others = _branches(own, scope)
        inner = (
            Branch(one.key, named(scope.record(one.key).name), 1, "", "", _branches(one, scope))
            if one.key
            else Branch(None, BLANK, 1, "")
            for one in platoons
        )
        bases = ngettext("{n} base", "{n} bases", unit.total_bases) if unit.total_bases else ""
        return Branch(unit.record.key, named(unit.name), 1, "", bases, (leader, *inner, *others))


def _branches(group: Group, scope: Scope) -> tuple[Branch, ...]:
    leader = ("base", group.leader) if group.leader else None
    name = named(scope.record(leader).name) if leader else BLANK
    found = [Branch(leader, name, 1, "", _acts_on(group.leader_cards))]
    for key, alike in groupby(group.members, key=lambda pair: pair[0]):
        found.append(_units(key, [member.playing_card for _key, member in alike], scope))
    return tuple(found)


def _units(key: Key | None, cards: list[PlayingCard | None], scope: Scope) -> Branch:
    section = scope.unit(key, Unit) if key else None
    if not isinstance(section, Section):
        name = named(section.name) if section else BLANK
        return Branch(key, name, len(cards), "", _acts_on(cards))
    remarks = [_("command type {letter}", letter=or_blank(section.command_type)), _acts_on(cards)]
    bases = tuple(
        Branch(("base", line.id) if line.id else None, named(or_blank(line.name)), line.count, "")
        for line in section.bases
    )
    words = "; ".join(filter(None, remarks))
    return Branch(section.record.key, named(section.name), len(cards), "", words, bases)


def _acts_on(cards: Iterable[PlayingCard | None]) -> str:
    return joined(card_name(card) for card in cards if card)


def _holders(units: Sequence[Unit]) -> Iterator[tuple[PlayingCard | None, str, str]]:
    for unit in units:
        if isinstance(unit, Section | Vehicle):
            yield unit.playing_card, named(unit.name), ""
        for group in groups(unit) if isinstance(unit, Platoon | Company) else ():
            yield from ((card, group.role, group.name) for card in group.leader_cards)
            for number, (_key, member) in enumerate(group.members, 1):
                yield member.playing_card, named(or_blank(member.name)), group.label(number)


def activation_deck(units: Sequence[Unit]) -> list[Piece]:
    deck: dict[PlayingCard, Piece] = {}
    # Companies go first, since a platoon shares its cards with its first copy in one.
    for card, title, text in _holders(sorted(units, key=lambda u: not isinstance(u, Company))):
        if card and card not in deck:
            id_ = f"deck-{card.deck}-{card.suit}-{card.rank.lower()}"
            pack = " " + _("(pack {deck})", deck=card.deck) if card.deck > 1 else ""
            color = _BLACK if card.suit in SUITS["axis"] else _RED
            deck[card] = Piece(id_, title, text + pack, color, _POKER, card.suit, card.rank)
    joker = Piece(
        "deck-joker", _("Joker"), _("The turn ends. Reshuffle."), "#6b5320", _POKER, "star"
    )
    return [*deck.values(), joker]


def markers() -> list[Piece]:
    return [
        Piece(f"marker-{name.lower()}-{copy + 1}", _(name), "", color, _COUNTER, emblem)
        for name, count, color, emblem in _MARKERS
        for copy in range(count)
    ]
