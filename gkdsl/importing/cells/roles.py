"""Entries that are led by a role in free words, as a squad's men are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.importing.cells import lists
from gkdsl.importing.cells.figures import Tell, tidy
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.files.worksheet import BadCell
from gkdsl.model.shape import ItemShape, Key
from gkdsl.model.wording import quoted
from gkdsl.syntax import writer

_WITH = re.compile(r"(?i) (?:(?:each |all )?(?:armed )?with |w/ ?|[-–—] )")
_EACH = re.compile(r"(?i)\b(?:each|apiece)\b")
_NAMELESS = "Trooper"


class Role(NamedTuple):
    times: int | None
    written: str
    has: list[str]


class RoleReader(NamedTuple):
    words: Vocabulary
    shape: ItemShape
    tell: Tell

    def read(self, text: str) -> Iterator[Role]:
        """`9 Rifles + 1 LMG` is two entries, and `Leader with SMG and binoculars` is one."""
        entries: list[str] = []
        for part in lists.split(text, lists.JOINT_OF_MEN):
            if not entries or not self._thing(part):
                entries.append(part)
            elif len(lists.split(entries[-1], _WITH)) > 1 or ":" in entries[-1]:
                entries[-1] += f", {part}"
            else:
                message = f"In {quoted(text)}, {quoted(part)} could be one more man, or their gear."
                hint = f"Write `1 {part}` for a man, or put it in brackets after those who have it."
                raise BadCell(message, hint)
        return map(self._role, entries)

    def _thing(self, text: str) -> Key | None:
        among = self.shape.rest_list and self.shape.rest_list.reference
        return self.words.find(text, [among]) if among and not lists.QUOTED.match(text) else None

    def _role(self, entry: str) -> Role:
        if re.match(r"[0-9]+ ?(-|to|or|/) ?[0-9]", tidy(entry)):
            hint = "Write the number to play with."
            raise BadCell(f"{quoted(entry)} has a range, and one count is needed.", hint)
        text, *after = lists.split(entry, _WITH)
        count, text = lists.counted(text)
        if count is None and not self._thing(text):
            count, text = lists.barely_counted(text)
        head, has = lists.head_and_arguments(text)
        if count is None:
            count, head = lists.counted(head)
        if count is None and has and re.fullmatch(r"[x×]? ?[0-9]{1,4}", has[0]):
            count, has = int(has[0].lstrip("x× ")), has[1:]
        has += [thing for things in after for thing in lists.split(things)]
        if count and count > 1 and not _EACH.search(entry):
            has = [_one_mans(thing, count, entry, bool(after)) for thing in has]
        has = [_EACH.sub("", thing).strip() for thing in has]
        # `9 Rifles` are nine men with rifles, not nine unarmed men.
        if thing := self._thing(head):
            has = [thing[1], *(one for one in has if self._thing(one) != thing)]
        elif head != "?" and not lists.QUOTED.fullmatch(head):
            self._doubt(entry, head, count, has)
        written = "?" if head == "?" else writer.text(lists.unquoted(head) or _NAMELESS)
        return Role(count, written, [] if [one.lower() for one in has] == ["none"] else has)

    def _doubt(self, entry: str, head: str, count: int | None, has: list[str]) -> None:
        if not has:
            hint = "Put it in brackets, as in `9 x Rifleman (Rifle)`, or write `(none)`."
            self.tell("unarmed", f"{quoted(entry)} names no weapon, so has none.", hint)
        if count is None and re.search(r"[0-9]", head):
            hint = "A count goes in front, as in `9 x Rifleman`."
            self.tell("assumed-reading", f"{quoted(entry)} is read as one man.", hint)


def _one_mans(thing: str, men: int, entry: str, is_prose: bool) -> str:
    """In `8 men with 8 rifles` the count is the total. The language's `2 x` is for each man."""
    count, name = lists.counted(thing)
    if count is not None and not is_prose:
        return thing
    if count is None:
        count, name = lists.barely_counted(thing)
    if count is None:
        return thing
    if count != men or not name:
        message = f"In {quoted(entry)}, {quoted(thing)} could be for each man, or for them all."
        raise BadCell(message, "Add `each`, or give those who carry it an entry of their own.")
    return name
