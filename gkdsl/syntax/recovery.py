"""Reads a file that has syntax errors, a line at a time, so that one run reports them all.

Layout decides where a record or a field ends. The grammar still reads every piece.
"""

import re
from collections.abc import Iterator

from lark import UnexpectedInput

from gkdsl.model.declaration import Declaration, Entry, Value, Word
from gkdsl.model.diagnostic import Problems, Refusal
from gkdsl.model.span import Source, Span
from gkdsl.syntax import engine
from gkdsl.syntax.mistakes import header_mistake, masked
from gkdsl.syntax.parser import parse_entry

# A brace, or a line's worth of anything else, without the space around it.
_PIECE = re.compile(r"[{}]|[^\s{}\u200b\ufeff](?:[^\n{}]*[^\s{}])?")
_WORD = r"[^\W\d][\w\-]*+"
_FIELD = re.compile(rf"({_WORD})(?:[^\S\n]+({_WORD}))?[^\S\n]*+[:=]")
_TEXT_OPENS = re.compile(r'[^"]*:\s*"[^"]*')
_FIRST_WORDS = re.compile(rf"({_WORD})(?:\s+({_WORD}))?")
_BARE_HEADER = re.compile(rf'{_WORD}\s+{_WORD}(\s*"+(\s*extends\s.*)?|\s+extends\s.*)', re.I)


def recover(source: Source, first: Exception, problems: Problems) -> list[Declaration]:
    reader = _Reader(source, problems)
    found = list(reader.declarations())
    if not reader.reported:
        # The pieces are sound, so the fault is in how they join.
        start = min(getattr(first, "pos_in_stream", 0) or 0, len(source.text))
        hint = "Write one field a line, and start each record on a line of its own."
        problems.error("syntax", "This cannot be read here.", Span(source, start, start + 1), hint)
    return found


class _Reader:
    def __init__(self, source: Source, problems: Problems) -> None:
        self.source, self.problems = source, problems
        self.mask = masked(source.text)
        self.pieces = [Span(source, *found.span()) for found in _PIECE.finditer(self.mask)]
        self.next = 0
        self.reported = False

    def peek(self, ahead: int = 0) -> str:
        index = self.next + ahead
        return self.shape(self.pieces[index]) if index < len(self.pieces) else ""

    def shape(self, piece: Span) -> str:
        return self.mask[piece.start : piece.end]

    def take(self) -> Span:
        self.next += 1
        return self.pieces[self.next - 1]

    def report(self, refusal: Refusal) -> None:
        self.reported = True
        self.problems.add(refusal.diagnostic)

    def at_field(self) -> bool:
        return _FIELD.match(self.peek()) is not None

    def at_header(self) -> bool:
        if self.peek() in ("{", "}") or self.at_field():
            return False
        return self.peek(1) == "{" or _BARE_HEADER.fullmatch(self.peek()) is not None

    def declarations(self) -> Iterator[Declaration]:
        held: Declaration | None = None
        while self.peek():
            if self.peek() == "}":
                self.report(Refusal("syntax", "This `}` closes nothing.", self.take()))
            elif self.peek() == "{" or self.at_field():
                hint = 'Fields go between the braces of a record: vehicle my_tank "My Tank" { … }'
                at = self.pieces[self.next]
                self.report(Refusal("syntax", "This stands outside any record.", at, hint))
                self.next += self.peek() == "{"
                self.body(None)
                held = held and held._replace(broken=True)
            else:
                yield from [held] if held else []
                held = self.declaration()
        yield from [held] if held else []

    def declaration(self) -> Declaration | None:
        piece = self.take()
        head = self.header(piece)
        entries: list[Entry | None] = []
        if self.peek() == "{":
            entries = self.body(self.take())
        elif self.at_field() and not (head and head.kind.text == "game"):
            if head and not head.broken:
                hint = "Put `{` at the end of this line, and `}` after the last field."
                self.report(Refusal("syntax", "This record's `{` is missing.", piece, hint))
            entries = self.body(None)
        return head and head._replace(
            entries=tuple(filter(None, entries)), broken=head.broken or None in entries
        )

    def header(self, piece: Span) -> Declaration | None:
        try:
            return engine.run(piece.text, self.source, piece.start)[0]
        except UnexpectedInput as error:
            self.report(header_mistake(error, piece))
        except Refusal as refusal:
            self.report(refusal)
        # Keeping the id spares its users a second message.
        kind, id_ = self.words(_FIRST_WORDS, piece)
        return Declaration(kind, id_, None, None, (), broken=True) if kind and id_ else None

    def words(self, pattern: re.Pattern[str], piece: Span) -> tuple[Word | None, Word | None]:
        found = pattern.match(self.mask, piece.start, piece.end)
        first, second = (
            Word(found[n].lower(), Span(self.source, *found.span(n)))
            if found and found[n]
            else None
            for n in (1, 2)
        )
        return first, second

    def body(self, opener: Span | None) -> list[Entry | None]:
        entries: list[Entry | None] = []
        while self.peek() not in ("", "}") and not self.at_header():
            entries.append(self.entry())
        if self.peek() == "}":
            self.take()
        elif opener:
            hint = "Put `}` on a line of its own after the record's last field."
            self.report(Refusal("syntax", "This `{` is never closed.", opener, hint))
        return entries

    def entry(self) -> Entry | None:
        lines = self.lines_of_entry()
        whole = lines[0].through(lines[-1])
        try:
            return parse_entry(whole)
        except Refusal as refusal:
            values = self.mistakes_in_list(lines, refusal)
        verb, field = self.words(_FIELD, whole)
        # A second colon outside the brackets may be another field's.
        if verb is None or re.sub(r"\([^()]*+\)?", "", self.shape(whole)).count(":") > 1:
            return None
        return Entry(field and verb, field or verb, values, broken=True)

    def lines_of_entry(self) -> list[Span]:
        """A field's line, with the lines that a bracket or a trailing comma joins to it."""
        if self.peek() == "{":
            # Braces in place of a list's square brackets.
            lines = [self.take()]
            while self.peek() and not self.at_field() and self.shape(lines[-1]) != "}":
                lines.append(self.take())
            return lines
        lines = [self.take()]
        while self.peek() not in ("", "}") and not self.at_header():
            last = self.shape(lines[-1])
            in_arguments = last.endswith(",") and last.count("(") > last.count(")")
            if (self.at_field() and not in_arguments) or last.endswith("]"):
                break
            opening = self.shape(lines[0])
            in_text = _TEXT_OPENS.fullmatch(lines[0].text) and (len(lines) == 1 or '"' not in last)
            if not (in_text or last.endswith(",") or "[" in opening or opening.endswith(":")):
                break
            if self.peek() == "{":
                return lines + self.lines_of_entry()
            lines.append(self.take())
        return lines

    def mistakes_in_list(self, lines: list[Span], refusal: Refusal) -> tuple[Value, ...]:
        """Reports a failed entry. Each line of a `[ … ]` list can have a mistake of its own."""
        first, last = self.shape(lines[0]), self.shape(lines[-1])
        if len(lines) > 1 and first.endswith(":") and not self.shape(lines[1]).startswith("["):
            hint = "Put `[` after the colon, and `]` after the last entry."
            refusal = Refusal("syntax", "A list on several lines goes in `[ ]`.", lines[0], hint)
        shape = self.shape(lines[0].through(lines[-1]))
        if shape.count("[") > shape.count("]") and shape.count('"') < len(shape) - 1:
            start = lines[0].start + shape.index("[")
            opener = Span(self.source, start, start + 1)
            refusal = Refusal("syntax", "This `[` is never closed.", opener, "Add the missing `]`.")
        if not (first.endswith("[") and last == "]" and _FIELD.match(first)):
            self.report(refusal)
            return ()
        values: list[Value] = []
        sound = True
        for line in lines[1:-1]:
            try:
                values += parse_entry(line, "field: [", "\n]").values
            except Refusal as mistake:
                sound = False
                self.report(mistake)
        if sound:
            self.report(refusal)
        return tuple(values)
