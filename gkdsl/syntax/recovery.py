"""Reads a record that has syntax errors, a line at a time, so that one run reports them all.

Layout decides where a record or a field ends. The grammar still reads every piece.
"""

import re
from contextlib import suppress

from lark import UnexpectedInput

from gkdsl.model.declaration import Declaration, Entry, SourceLine, Value, Word
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError
from gkdsl.model.hints import Hint, QuickFix, advice
from gkdsl.model.span import Source, Span
from gkdsl.syntax import engine
from gkdsl.syntax.error_messages import entry_mistake, header_mistake, masked
from gkdsl.syntax.quick_fixes import after, line_after

# A brace, or a line's worth of anything else, without the space around it.
_PIECE = re.compile(r"[{}]|[^\s{}\u200b\ufeff](?:[^\n{}]*[^\s{}])?")
_WORD = r"[^\W\d][\w\-]*+"
_FIELD = re.compile(rf"({_WORD})(?:[^\S\n]+({_WORD}))?[^\S\n]*+[:=]")
_TEXT_OPENS = re.compile(r'[^"]*:\s*"[^"]*')
_FIRST_WORDS = re.compile(rf"({_WORD})(?:\s+({_WORD}))?")
_BARE_HEADER = re.compile(rf'{_WORD}\s+{_WORD}(\s*"+(\s*extends\s.*)?|\s+extends\s.*)', re.I)


class Recovery:
    def __init__(self, source: Source) -> None:
        self.source, self.mask = source, masked(source.text)
        self.mistakes: list[Diagnostic] = []
        self.position = 0

    def read_on(self, start: int, declarations: list[Declaration]) -> int:
        """Reads the faulty record or the stray text at `start`, and says where that ends."""
        self.position, reported, count = start, len(self.mistakes), len(declarations)
        if self.peek() == "}":
            hint = advice("", QuickFix(""))
            self.report(DiagnosticError("syntax", "This `}` closes nothing.", self.take(), hint))
        elif self.peek() == "{" or self.at_field():
            self.stray_fields()
            declarations[-1:] = [last._replace(broken=True) for last in declarations[-1:]]
        elif self.peek():
            declarations += filter(None, [self.declaration()])
        else:
            self.position = len(self.mask)
        if len(self.mistakes) == reported:
            self.check_joints(Span(self.source, start, self.position), declarations, count)
        return self.position

    def check_joints(self, whole: Span, declarations: list[Declaration], count: int) -> None:
        """The pieces are sound, so any fault is in how they join. The grammar has the last word."""
        try:
            declarations[count:] = engine.declarations(whole.text, self.source, whole.start)
        except DiagnosticError as refusal:
            self.report(refusal)
        except UnexpectedInput as error:
            start = min(whole.start + (error.pos_in_stream or 0), whole.end - 1)
            hint = "Write one field a line, and start each record on a line of its own."
            at = Span(self.source, start, start + 1)
            if at.text == "{":
                hint = "Put it at the end of the record's first line, before any comment."
            self.report(DiagnosticError("syntax", "This cannot be read here.", at, hint))

    def peek(self, ahead: int = 0) -> str:
        found = _PIECE.search(self.mask, self.position)
        if found and ahead:
            found = _PIECE.search(self.mask, found.end())
        return found[0] if found else ""

    def shape(self, piece: Span) -> str:
        return self.mask[piece.start : piece.end]

    def next_piece(self) -> Span:
        found = _PIECE.search(self.mask, self.position)
        assert found
        return Span(self.source, *found.span())

    def take(self) -> Span:
        piece = self.next_piece()
        self.position = piece.end
        return piece

    def report(self, refusal: DiagnosticError) -> None:
        self.mistakes.append(refusal.diagnostic)

    def at_field(self) -> bool:
        return _FIELD.match(self.peek()) is not None

    def at_header(self) -> bool:
        if self.peek() in ("{", "}") or self.at_field():
            return False
        return self.peek(1) == "{" or _BARE_HEADER.fullmatch(self.peek()) is not None

    def stray_fields(self) -> None:
        hint = 'Fields go between the braces of a record: vehicle my_tank "My Tank" { … }'
        self.report(
            DiagnosticError("syntax", "This stands outside any record.", self.next_piece(), hint)
        )
        if self.peek() == "{":
            self.take()
        self.body(None)

    def declaration(self) -> Declaration | None:
        piece = self.take()
        head = self.header(piece)
        lines: list[SourceLine | None] = []
        if self.peek() == "{":
            lines = self.body(self.take())
        elif self.at_field() and not (head and head.kind.text == "game"):
            if head and not head.broken:
                hint: Hint
                hint = "Put `{` at the end of this line, and `}` after the last field."
                hint = advice(hint, after(piece, " {"))
                self.report(DiagnosticError("syntax", "This record's `{` is missing.", piece, hint))
            lines = self.body(None)
        return head and head._replace(
            lines=tuple(filter(None, lines)),
            span=Span(self.source, piece.start, self.position),
            broken=head.broken or None in lines,
        )

    def header(self, piece: Span) -> Declaration | None:
        try:
            return engine.declarations(piece.text, self.source, piece.start)[0]
        except UnexpectedInput as error:
            self.report(header_mistake(error, piece))
        except DiagnosticError as refusal:
            self.report(refusal)
        # Keeping the id spares its users a second message.
        kind, id_ = self.words(_FIRST_WORDS, piece)
        return Declaration(kind, id_, None, None, (), piece, broken=True) if kind and id_ else None

    def words(self, pattern: re.Pattern[str], piece: Span) -> tuple[Word | None, Word | None]:
        found = pattern.match(self.mask, piece.start, piece.end)
        first, second = (
            Word(found[n].lower(), Span(self.source, *found.span(n)))
            if found and found[n]
            else None
            for n in (1, 2)
        )
        return first, second

    def body(self, opener: Span | None) -> list[SourceLine | None]:
        lines: list[SourceLine | None] = []
        while self.peek() not in ("", "}") and not self.at_header():
            lines.append(self.line())
        if self.peek() == "}":
            self.take()
        elif opener:
            hint: Hint
            hint = "Put `}` on a line of its own after the record's last field."
            hint = advice(hint, line_after(opener._replace(end=self.position), "}"))
            self.report(DiagnosticError("syntax", "This `{` is never closed.", opener, hint))
        return lines

    def line(self) -> SourceLine | None:
        lines = self.lines_of_entry()
        whole = lines[0].through(lines[-1])
        with suppress(UnexpectedInput, DiagnosticError):
            return SourceLine(engine.entry(whole.text), self.source, whole.start)
        try:
            return SourceLine(_parse_entry(whole), self.source)
        except DiagnosticError as refusal:
            values = self.mistakes_in_list(lines, refusal)
        verb, field = self.words(_FIELD, whole)
        # A second colon outside the brackets may be another field's.
        if verb is None or re.sub(r"\([^()]*+\)?", "", self.shape(whole)).count(":") > 1:
            return None
        return SourceLine(
            Entry(field and verb, field or verb, values, whole, broken=True), self.source
        )

    def lines_of_entry(self) -> list[Span]:
        """A field's line, with the lines that a bracket or a trailing comma joins to it."""
        if self.peek() == "{":
            # Braces in place of a list's square brackets.
            lines = [self.take()]
            while self.peek() and not self.at_field() and self.shape(lines[-1]) != "}":
                lines.append(self.take())
            return lines
        lines, depth = [self.take()], 0
        while self.peek() not in ("", "}") and not self.at_header():
            last = self.shape(lines[-1])
            depth = depth + last.count("(") - last.count(")") if last.endswith(",") else 0
            in_arguments = depth > 0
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

    def mistakes_in_list(self, lines: list[Span], refusal: DiagnosticError) -> tuple[Value, ...]:
        """Reports a failed entry. Each line of a `[ … ]` list can have a mistake of its own."""
        first, last = self.shape(lines[0]), self.shape(lines[-1])
        if len(lines) > 1 and first.endswith(":") and not self.shape(lines[1]).startswith("["):
            hint: Hint
            hint = "Put `[` after the colon, and `]` after the last entry."
            refusal = DiagnosticError(
                "syntax", "A list on several lines goes in `[ ]`.", lines[0], hint
            )
        shape = self.shape(lines[0].through(lines[-1]))
        if shape.count("[") > shape.count("]") and shape.count('"') < len(shape) - 1:
            start = lines[0].start + shape.index("[")
            opener = Span(self.source, start, start + 1)
            whole = lines[0].through(lines[-1])
            closing = line_after(whole, "]") if len(lines) > 1 else after(whole, "]")
            hint = advice("Add the missing `]`.", closing)
            refusal = DiagnosticError("syntax", "This `[` is never closed.", opener, hint)
        if not (first.endswith("[") and last == "]" and _FIELD.match(first)):
            self.report(refusal)
            return ()
        values: list[Value] = []
        sound = True
        for line in lines[1:-1]:
            try:
                values += _parse_entry(line, "field: [", "\n]").values
            except DiagnosticError as mistake:
                sound = False
                self.report(mistake)
        if sound:
            self.report(refusal)
        return tuple(values)


def _parse_entry(span: Span, lead: str = "", tail: str = "") -> Entry:
    """One field's line, alone. `lead` and `tail` complete a line that is only part of one."""
    opening = "kind id {\n" + lead
    offset = span.start - len(opening)
    try:
        found = engine.declarations(f"{opening}{span.text}{tail}\n}}", span.source, offset)
    except UnexpectedInput as error:
        raise entry_mistake(error, span, offset, whole=not lead) from None
    if len(found) != 1 or len(found[0].lines) != 1:
        raise DiagnosticError("syntax", "Expected one field here.", span, "Write one field a line.")
    return found[0].lines[0].entry
