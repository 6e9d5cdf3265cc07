"""The rules from the cards' backs. One that many cards have is printed once, and linked to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gkdsl.emit.print.book.plan import BookPlan
from gkdsl.emit.print.book.tables import PartsTable
from gkdsl.model.card import NO_RULES, Block, Grid, Prose, Stat, texts
from gkdsl.model.language import _
from gkdsl.model.shape import Key
from gkdsl.model.wording import alphabetical

# A rule that this many units have is common. Two are often a unit and its variant.
_COMMON = 3
_BACKS = "backs"  # an anchor


class BookNote(NamedTuple):
    """A paragraph, a link or a card's block. A column can end after any."""

    head: str = ""
    label: str = ""
    words: str = ""
    link: str = ""
    block: Block | None = None
    anchor: str = ""


class RulesSection(NamedTuple):
    anchor: str
    title: str
    notes: list[BookNote]


class Rules:
    def __init__(self, plan: BookPlan, tables: Sequence[PartsTable]) -> None:
        self._backs = {
            key: list({repr(card.back): list(card.back) for card in cards}.values())
            for key, cards in plan.cards.items()
        }
        self._fronts = {key: texts([c.blocks for c in cards]) for key, cards in plan.cards.items()}
        backs = [back for own in self._backs.values() for back in own]
        charts = [back for back in backs if any(isinstance(block, Grid) for block in back)]
        counts = Counter(map(repr, charts))
        self._common_backs = list({repr(b): b for b in charts if counts[repr(b)] > 1}.values())
        self._anchors: dict[Stat, str] = {}
        self._glossary: dict[str, Stat] = {}
        rules = Counter(rule for key in self._backs for rule in self._named_rules(key))
        for rule, count in rules.most_common():
            if count > 1 and (row := _row_with(rule, tables)):
                self._anchors[rule] = row
            # A reader finds a rule by its name, so a rarer one of that name stays beside its units.
            elif count >= _COMMON and rule.label not in self._glossary:
                self._glossary[rule.label] = rule
                self._anchors[rule] = f"rule-{len(self._glossary)}"

    def beside(self, key: Key) -> Iterator[BookNote]:
        """What a unit's backs add to its fronts: first the links, and then its own rules."""
        common = [rule for rule in self._named_rules(key) if rule in self._anchors]
        links = [BookNote(words=r.label.rstrip(". "), link=self._anchors[r]) for r in common]
        if any(back in self._common_backs for back in self._backs[key]):
            links.append(BookNote(words=_("On the cards' backs"), link=_BACKS))
        blocks = [
            block._replace(paragraphs=[rule for rule in block.paragraphs if rule not in common])
            if isinstance(block, Prose) and not block.title
            else block
            for block in self._own_blocks(key)
        ]
        notes = [*links, *_as_notes(blocks)]
        if notes and not notes[0].head:
            notes[0] = notes[0]._replace(head=_("Rules"))
        yield from notes

    def sections(self) -> Iterator[RulesSection]:
        if self._glossary:
            rules = sorted(self._glossary.values(), key=lambda rule: alphabetical(rule.label))
            notes = [BookNote("", r.label, r.value, anchor=self._anchors[r]) for r in rules]
            yield RulesSection("common-rules", _("Common rules"), notes)
        if blocks := _without_repeats([block for back in self._common_backs for block in back]):
            yield RulesSection(_BACKS, _("On the cards' backs"), list(_as_notes(blocks)))

    def _own_blocks(self, key: Key) -> Iterator[Block]:
        def is_news(rule: Stat) -> bool:
            if rule.label:
                return not {rule.label, rule.value} <= set(self._fronts[key])
            return rule.value != _(NO_RULES.value)

        for back in self._backs[key]:
            for block in () if back in self._common_backs else back:
                if isinstance(block, Prose) and not block.title:
                    yield block._replace(paragraphs=list(filter(is_news, block.paragraphs)))
                else:
                    yield block

    def _named_rules(self, key: Key) -> list[Stat]:
        prose = (one for one in self._own_blocks(key) if isinstance(one, Prose) and not one.title)
        return list(dict.fromkeys(rule for one in prose for rule in one.paragraphs if rule.label))


def _row_with(rule: Stat, tables: Sequence[PartsTable]) -> str:
    """The anchor of the table's row that has this rule in full, if any has."""
    words = " ".join(rule.value.split())
    for row in (row for table in tables for row in table.rows):
        is_named = rule.label.startswith((f"{row.cells[0]}.", f"{row.cells[0]} ("))
        if is_named and words in " ".join(" ".join([*row.cells, *row.notes]).split()):
            return row.anchor
    return ""


def _as_notes(blocks: Sequence[Block]) -> Iterator[BookNote]:
    for block in blocks:
        if isinstance(block, Prose):
            for number, rule in enumerate(block.paragraphs):
                yield BookNote("" if number else block.title, rule.label, rule.value)
        else:
            yield BookNote(block=block)


def _without_repeats(blocks: Sequence[Block]) -> list[Block]:
    """Each block once, and no chart whose rows are all in a larger one."""
    distinct = list({repr(block): block for block in blocks}.values())
    charts = [set(map(tuple, one.rows)) for one in distinct if isinstance(one, Grid)]
    return [
        one
        for one in distinct
        if not (isinstance(one, Grid) and any(set(map(tuple, one.rows)) < rows for rows in charts))
    ]
