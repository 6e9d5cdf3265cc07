"""A platoon as a tree: its leader, its sections and their bases."""

from collections.abc import Iterable
from itertools import groupby

from gkdsl.games.blood_sweat_tears.deck import PlayingCard, card_name
from gkdsl.games.blood_sweat_tears.units import Platoon, Section
from gkdsl.games.interface import Scope
from gkdsl.model.card import BLANK, or_blank
from gkdsl.model.organisation import Branch
from gkdsl.model.wording import counted, listed


def organisation(platoon: Platoon, scope: Scope) -> Branch:
    key = ("base", platoon.leader) if platoon.leader else None
    name = scope.record(key).name if key else BLANK
    branches = [Branch(key, name, 1, "", _acts_on(platoon.leader_cards))]
    for id_, alike in groupby(platoon.sections, key=lambda member: member.id):
        cards = [member.playing_card for member in alike]
        branches.append(_sections(id_, cards, scope))
    bases = counted(platoon.total_bases, "base") if platoon.total_bases else ""
    return Branch(platoon.record.key, platoon.name, 1, "", bases, tuple(branches))


def _sections(id_: str | None, cards: list[PlayingCard | None], scope: Scope) -> Branch:
    if id_ is None:
        return Branch(None, BLANK, len(cards), "", _acts_on(cards))
    section = scope.unit(("section", id_), Section)
    remarks = [f"command type {or_blank(section.command_type)}", _acts_on(cards)]
    bases = tuple(
        Branch(("base", line.id) if line.id else None, or_blank(line.name), line.count, "")
        for line in section.bases
    )
    words = "; ".join(filter(None, remarks))
    return Branch(section.record.key, section.name, len(cards), "", words, bases)


def _acts_on(cards: Iterable[PlayingCard | None]) -> str:
    return listed(card_name(card) for card in cards if card)
