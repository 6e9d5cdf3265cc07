"""The unit cards and the roster."""

from collections.abc import Iterable

from gkdsl.games.blood_sweat_tears.deck import Deal, PlayingCard, card_name
from gkdsl.games.blood_sweat_tears.fire import Frailty, frailty, short_range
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
    Prose,
    Sheet,
    Stat,
    Track,
    Tracks,
    or_blank,
)
from gkdsl.model.unit import Unit

_HEADINGS = (
    Heading("#"),
    Heading("Base", wide=True, strong=True),
    Heading("Weapon", wide=True),
    Heading("Stationary", strong=True),
    Heading("Moving", strong=True),
    Heading("Close", strong=True),
)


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
            card = _section_card(section, member.playing_card, "Section", scope)
            label = f"{unit.name}, unit {number}"
            found.append(
                card._replace(id=f"{unit.id}-{member.id}", color=leader.color, label=label)
            )
    return found


def _legend(scope: Scope) -> list[str]:
    return [f"Fire: markers within {short_range(scope)} cm / range in cm / markers at long range"]


def _frail(bases: Iterable[str | None], scope: Scope) -> list[Stat]:
    """The rule of each base that takes fire as others do not."""
    each = {id_: frailty(id_, scope) for id_ in bases if id_}
    return [
        Stat(scope.record(("base", id_)).name, frail.rule)
        for id_, frail in each.items()
        if frail != Frailty()
    ]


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
    rules += _frail((line.id for line in section.bases), scope)
    kills = [
        Track(or_blank(line.name), frailty(line.id, scope).kills)
        for line in section.bases
        for _ in range(line.count)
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
        Tracks("Kills", kills),
    ]
    card = national_card(section, role, blocks, _legend(scope), scope)
    return _identified(card._replace(back=_back(scope)), identifier)


def _units(platoon: Platoon) -> Grid:
    rows = [["", "Platoon leader", " and ".join(map(_words, platoon.leader_cards)) or BLANK]]
    rows += [
        [str(number), or_blank(member.name), _words(member.playing_card)]
        for number, member in enumerate(platoon.sections, 1)
    ]
    headings = [
        Heading("#"),
        Heading("Unit", wide=True, strong=True),
        Heading("Acts on", wide=True),
    ]
    return Grid(headings, rows)


def _leader_card(platoon: Platoon, scope: Scope) -> Card:
    rules = _frail([platoon.leader], scope)
    blocks: list[Block] = [
        Grid(_HEADINGS, [_base_row(1, platoon.leader, scope)]),
        _units(platoon),
        *([Prose(rules)] if rules else []),
        Tracks("Kills", [Track("Leader", frailty(platoon.leader, scope).kills)]),
    ]
    card = national_card(platoon, "Platoon leader", blocks, _legend(scope), scope)
    card = card._replace(back=_back(scope), label=f"{platoon.name}, leader")
    return _identified(card, next(iter(platoon.leader_cards), None))


def roster(platoon: Platoon, scope: Scope) -> Sheet:
    card = national_card(platoon, "Roster", [_units(platoon)], (), scope)
    return Sheet(card.title, card.subtitle, card.color, card.blocks)
