"""The unit cards, the activation deck and the markers."""

from collections.abc import Iterator, Sequence

from gkdsl.games.blood_sweat_tears.deck import SUITS, Deal, PlayingCard, card_name
from gkdsl.games.blood_sweat_tears.units import Base, Fire, Platoon, Section, Weapon
from gkdsl.games.interface import Scope
from gkdsl.games.national import national_card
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
    Sheet,
    Stat,
    Track,
    Tracks,
    or_blank,
)
from gkdsl.model.unit import Unit

_POKER, _COUNTER = (63.5, 88.9), (20.0, 20.0)
_BLACK, _RED = "#1c1c1c", "#b3202a"
# How many of each to print is our choice.
_MARKERS = (
    ("Fire", 36, "#c4552b"),
    ("Pin", 12, "#e0b040"),
    ("Suppress", 12, "#3b5772"),
    ("Kill", 12, "#2b2b2b"),
)
_HEADINGS = (
    Heading("#"),
    Heading("Base", wide=True, strong=True),
    Heading("Weapon", wide=True),
    Heading("Stationary", strong=True),
    Heading("Moving", strong=True),
    Heading("Close", strong=True),
)
_LEGEND = ["Fire: markers at short range / range in cm / markers at long range"]


def cards(unit: Unit, scope: Scope) -> list[Card]:
    if isinstance(unit, Section):
        # Its platoon prints it, once for each playing card.
        printed_already = unit.id in scope.once(Deal).in_a_platoon
        return [] if printed_already else [_section_card(unit, unit.playing_card, "Section", scope)]
    if not isinstance(unit, Platoon):
        return []
    leader = _leader_card(unit, scope)
    found = [leader]
    for number, member in enumerate(unit.sections, 1):
        if member.id:
            section = scope.unit(("section", member.id), Section)
            card = _section_card(section, member.playing_card, f"{unit.name}, unit {number}", scope)
            found.append(card._replace(id=f"{unit.id}-{member.id}", color=leader.color))
    return found


def _words(card: PlayingCard | None) -> str:
    return card_name(card) if card else BLANK


def _identified(card: Card, identifier: PlayingCard | None) -> Card:
    if identifier is None:
        return card._replace(badge=Stat("Card", BLANK))
    label = f"Pack {identifier.deck}" if identifier.deck > 1 else ""
    return card._replace(badge=Stat(label, identifier.rank), emblem=identifier.suit)


def _fire(weapon: Weapon | None, mode: str) -> str:
    fire: Fire | None = getattr(weapon, mode, None)
    if fire is None and weapon and mode not in weapon.unknown:
        return "Template" if weapon.template and mode == "stationary" else "–"
    return "/".join(map(or_blank, (fire.short, fire.cm, fire.long) if fire else (None,) * 3))


def _base_row(count: int, id_: str | None, scope: Scope) -> list[str]:
    base = scope.unit(("base", id_), Base) if id_ else None
    weapon = scope.unit(("weapon", base.weapon), Weapon) if base and base.weapon else None
    names = (part.name if part else BLANK for part in (base, weapon))
    fire = (_fire(weapon, mode) for mode in ("stationary", "moving"))
    return [str(count), *names, *fire, or_blank(base.close_combat if base else None)]


def _back(scope: Scope) -> list[Block]:
    rows = [
        [r["situation"] or "", f"{r['d6_needed']}+"]
        for r in scope.rules.table("to_hit").rows
        if r["is_action"]
    ]
    results = [
        f"{r['d6_min']}{'–' + str(r['d6_max']) if r['d6_max'] != r['d6_min'] else ''} {r['result']}"
        for r in scope.rules.table("hit_resolution").rows
    ]
    return [
        Grid(
            [Heading("A marked base that is", wide=True), Heading("Is hit on", strong=True)], rows
        ),
        Prose([Stat("Roll each hit again.", ", ".join(results) + ".")]),
    ]


def _section_card(
    section: Section, identifier: PlayingCard | None, role: str, scope: Scope
) -> Card:
    strength = [
        Stat("Bases", or_blank(section.total_bases)),
        Stat("Close combat", or_blank(section.close_combat)),
    ]
    moves = scope.rules.table("movement")
    paces = [
        Stat(name, str(moves.cell("cm", rule=rule)))
        for name, rule in (("Move", "move"), ("Fire and move", "fire_and_move"))
    ]
    command = scope.rules.table("command_types").where(type=section.command_type)
    rules = [
        Stat(label, row[key] or "")
        for row in command
        for label, key in (("Rifles", "rifles"), ("MG", "machine_gun"))
    ]
    blocks: list[Block] = [
        Panels(
            [
                Panel("Command", [Stat("Type", or_blank(section.command_type))], True),
                Panel("Strength", strength),
                Panel("Movement in cm", paces),
            ]
        ),
        Grid(_HEADINGS, [_base_row(line.count, line.id, scope) for line in section.bases]),
        *([Prose(rules)] if rules else []),
        Tracks(
            "Kills", [Track(or_blank(b.name), 2) for b in section.bases for _ in range(b.count)]
        ),
    ]
    card = national_card(section, role, blocks, _LEGEND, scope)
    return _identified(card._replace(back=_back(scope)), identifier)


def _units(platoon: Platoon) -> Grid:
    rows = [["Platoon leader", " and ".join(map(_words, platoon.leader_cards)) or BLANK]]
    rows += [[or_blank(member.name), _words(member.playing_card)] for member in platoon.sections]
    return Grid([Heading("Unit", wide=True, strong=True), Heading("Acts on", wide=True)], rows)


def _leader_card(platoon: Platoon, scope: Scope) -> Card:
    blocks: list[Block] = [
        Grid(_HEADINGS, [_base_row(1, platoon.leader, scope)]),
        _units(platoon),
        Tracks("Kills", [Track("Leader", 2)]),
    ]
    card = national_card(platoon, "Platoon leader", blocks, _LEGEND, scope)
    return _identified(card._replace(back=_back(scope)), next(iter(platoon.leader_cards), None))


def roster(platoon: Platoon, scope: Scope) -> Sheet:
    card = national_card(platoon, "Roster", [_units(platoon)], (), scope)
    return Sheet(card.title, card.subtitle, card.color, card.blocks)


def _holders(units: Sequence[Unit]) -> Iterator[tuple[PlayingCard | None, str, str]]:
    for unit in units:
        if isinstance(unit, Platoon):
            yield from ((card, "Platoon leader", unit.name) for card in unit.leader_cards)
            yield from ((m.playing_card, or_blank(m.name), unit.name) for m in unit.sections)
        elif isinstance(unit, Section):
            yield unit.playing_card, unit.name, ""


def activation_deck(units: Sequence[Unit]) -> list[Piece]:
    deck = [
        Piece(
            f"deck-{card.deck}-{card.suit}-{card.rank.lower()}",
            title,
            text + (f" (pack {card.deck})" if card.deck > 1 else ""),
            _BLACK if card.suit in SUITS["axis"] else _RED,
            _POKER,
            card.suit,
            card.rank,
        )
        for card, title, text in _holders(units)
        if card
    ]
    return [*deck, Piece("deck-joker", "Joker", "", "#6b5320", _POKER, "star")]


def markers() -> list[Piece]:
    return [
        Piece(f"marker-{name.lower()}-{copy + 1}", name, "", color, _COUNTER)
        for name, count, color in _MARKERS
        for copy in range(count)
    ]
