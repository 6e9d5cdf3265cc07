"""Krieg Ist Mist's stand cards, formation cards and order cards."""

from gkdsl.games.interface import Scope
from gkdsl.games.krieg_ist_mist.formations import Formation
from gkdsl.games.krieg_ist_mist.stands import CLASSES, Stand
from gkdsl.games.national import national_card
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
    Sheet,
    Stat,
    Track,
    Tracks,
    or_blank,
)
from gkdsl.model.numbers import signed
from gkdsl.model.unit import Unit
from gkdsl.model.wording import titled

# Forty of them fill one sheet of either paper.
_ORDER_CARD = (38.0, 33.0)
_ORDER_COLOR = "#39434d"
_MOST_BOXES = 40


def _named(word: str | None) -> str:
    return titled(word) if word else BLANK


def _star(stand: Stand, *fields: str) -> str:
    return ASSUMED if set(fields) & set(stand.assumed) else ""


def _with_modifier(figure: object, modifier: int | None) -> str:
    change = "" if modifier == 0 else BLANK if modifier is None else signed(modifier)
    return f"{or_blank(figure)} {change.replace('-', '−')}".strip()


def stand_card(stand: Stand, scope: Scope) -> Card:
    blocks: list[Block] = [Panels(_panels(stand)), Facts(_facts(stand, scope))]
    if stand.to_hit:
        headings = [
            Heading("d20 to hit armor", wide=True, strong=True),
            *(Heading(f"Class {c}", strong=True) for c in CLASSES),
        ]
        rows = [
            [
                f"{band.band.title()}, to {band.mm} mm",
                *(str(band.scores[c] or "–") for c in CLASSES),
            ]
            for band in stand.to_hit
        ]
        blocks.append(Grid(headings, rows, notes=["Add the target's armor modifier to the score."]))
    blocks.append(Tracks("Hits", [Track("To destroy", stand.hits_to_destroy or 1)]))
    legend = ["Distances in mm", f"{ASSUMED} assumed" if stand.assumed else ""]
    role = _named(stand.troop_type) + _star(stand, "troop_type")
    card = national_card(stand, role, blocks, legend, scope)
    modifiers = [
        row for row in scope.rules.table("modifiers").rows if row["in_chart"] and row["value"]
    ]
    lines = [
        [r["condition"], signed(r["value"] or 0), titled(r["applies_to"] or "")] for r in modifiers
    ]
    return card._replace(
        back=[
            Grid(
                [
                    Heading("Modifier", wide=True),
                    Heading("", strong=True),
                    Heading("To the", left=True),
                ],
                lines,
            )
        ]
    )


def _panels(stand: Stand) -> list[Panel]:
    moves, ranges, star = stand.moves, stand.ranges, _star(stand, "troop_type")
    paces = (moves.road, moves.open) if moves else (None, None)
    panels = [
        Panel(
            "Move", [*map(Stat, ("Road", "Open"), (or_blank(p, after=star) for p in paces))], True
        )
    ]
    if ranges:
        reach = {"Direct": ranges.direct, "Indirect": ranges.indirect}
        reach |= {"Anti-tank": ranges.anti_tank} if ranges.anti_tank != ranges.direct else {}
        panels.append(Panel("Range", [Stat(name, str(mm)) for name, mm in reach.items() if mm]))
    if "gun" in stand.record or "gun_group" in stand.record:
        group = _with_modifier(stand.gun_group, stand.gun_modifier) + _star(
            stand, "gun", "gun_group"
        )
        panels.append(Panel("Gun", [Stat("Group", group)], True))
    defense = [Stat("d10 to hit it", f"{stand.d10_to_hit}+")] if stand.d10_to_hit else []
    if "armor_class" in stand.record:
        armor = _with_modifier(stand.armor_class, stand.armor_modifier) + _star(
            stand, "armor_class"
        )
        defense.insert(0, Stat("Armor class", armor))
    return [*panels, Panel("Defense", defense or [Stat("", BLANK)], True)]


def _facts(stand: Stand, scope: Scope) -> list[Stat]:
    gun = stand.gun and scope.record(("gun", stand.gun)).name + _star(stand, "gun")
    moves = stand.moves
    facts = {
        "Gun": gun,
        "Bad going": moves and str(moves.bad_going),
        "Move and fire": moves and moves.less_when_firing and f"{moves.less_when_firing} less",
        "Shot at as": _named(stand.target) + _star(stand, "target"),
    }
    return [Stat(label, str(value)) for label, value in facts.items() if value]


def _formation_blocks(formation: Formation, scope: Scope) -> list[Block]:
    totals, morale = formation.totals, formation.morale
    strength = [
        Stat("Stands", or_blank(totals.stands)),
        Stat("Order cards", or_blank(totals.cards)),
    ]
    panels = [Panel("Strength", strength, True)]
    if "morale" in formation.record:
        numbers = (morale.first, morale.second) if morale else (None, None)
        panels.append(
            Panel("Morale", [*map(Stat, ("First", "Second"), map(or_blank, numbers))], True)
        )
    rows = [
        [str(line.count), or_blank(line.name), str(line.count), ""] for line in formation.stands
    ]
    for line in formation.formations:
        inner = scope.unit(("formation", line.id), Formation).totals if line.id else None
        figures = (inner.stands, inner.cards) if inner else (None, None)
        rows.append(
            [
                str(line.count),
                or_blank(line.name),
                *(or_blank(n and n * line.count) for n in figures),
            ]
        )
    headings = [
        Heading("#"),
        Heading("Unit", wide=True, strong=True),
        Heading("Stands"),
        Heading("Cards"),
    ]
    return [Panels(panels), *([Grid(headings, rows)] if rows else [])]


def formation_card(formation: Formation, scope: Scope) -> Card:
    losses = [Track(or_blank(line.name), min(line.count, _MOST_BOXES)) for line in formation.stands]
    blocks = [*_formation_blocks(formation, scope), *([Tracks("Lost", losses)] if losses else [])]
    card = national_card(formation, "Formation", blocks, (), scope)
    return card._replace(back=[Prose([Stat("Stands in all.", _stands_in_all(formation, scope))])])


def _stands_in_all(formation: Formation, scope: Scope) -> str:
    counts = formation.totals.by_stand.items()
    return ", ".join(f"{n} × {scope.record(('stand', id_)).name}" for id_, n in counts) or "None"


def fielded(formation: Formation, scope: Scope) -> tuple[Sheet, list[tuple[Unit, Card]]]:
    """One card for each formation in it, and one for each sort of stand."""
    inside = {formation.id: formation}
    for outer in (waiting := [formation]):
        for id_ in (line.id for line in outer.formations if line.id and line.id not in inside):
            inside[id_] = scope.unit(("formation", id_), Formation)
            waiting.append(inside[id_])
    stands = [scope.unit(("stand", id_), Stand) for id_ in formation.totals.by_stand]
    cards: list[tuple[Unit, Card]] = [(one, formation_card(one, scope)) for one in inside.values()]
    cards += [(stand, stand_card(stand, scope)) for stand in stands]
    own = cards[0][1]
    blocks = [*_formation_blocks(formation, scope), *own.back]
    return Sheet(own.title, own.subtitle, own.color, blocks), cards


def order_cards(scope: Scope) -> list[Piece]:
    """The arrow is ours: it points to the top of the card, and the player turns the card."""
    return [
        Piece(
            f"order-{number}-{copy + 1}",
            row["type"] or "",
            row["effect"] or "",
            _ORDER_COLOR,
            _ORDER_CARD,
            "arrow" if row["arrow"] else "",
        )
        for number, row in enumerate(scope.rules.table("order_cards").rows, 1)
        for copy in range(row["count"] or 0)
    ]
