"""Reads a record that has syntax errors, a line at a time, so that one run reports them all.

Layout decides where a record or a field ends. The grammar still reads every piece.
"""

import re
from contextlib import suppress

from lark import UnexpectedInput

from gkdsl.model.declaration import Declaration, Entry, SourceLine, Value, Word
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError
from gkdsl.model.hints import QuickFix
from gkdsl.model.span import Source, Span
from gkdsl.syntax import grammar
from gkdsl.syntax.builder import syntax_error
from gkdsl.syntax.error_messages import entry_error, header_error, masked
from gkdsl.syntax.quick_fixes import after, line_after

# A brace, or a line's worth of anything else, without the space around it.
_PIECE = re.compile(r"[{}]|[^\s{}\u200b\ufeff](?:[^\n{}]*[^\s{}])?")
_WORD = r"[^\W\d][\w\-]*+"
_FIELD = re.compile(rf"({_WORD})(?:[^\S\n]+({_WORD}))?[^\S\n]*+[:=]")
_TEXT_OPENS = re.compile(r'[^"]*:\s*"[^"]*')
_FIRST_WORDS = re.compile(rf"({_WORD})(?:\s+({_WORD}))?")
_BARE_HEADER = re.compile(rf'{_WORD}\s+{_WORD}(\s*"+(\s*extends\s.*)?|\s+extends\s.*)', re.I)


class Recovery:
    """Reads the parts of one file that the grammar alone could not."""

    def __init__(self, source: Source) -> None:
        self.source, self.mask = source, masked(source.text)
        self.mistakes: list[Diagnostic] = []
        self.position = 0

    def read_record(self, start: int, declarations: list[Declaration]) -> int:
        """Reads the faulty record or the stray text at `start`, and returns where it ends."""
        self.position, reported, count = start, len(self.mistakes), len(declarations)
        if self.peek() == "}":
            self.report(syntax_error("This `}` closes nothing.", self.take(), "", QuickFix("")))
        elif self.peek() == "{" or self.at_field():
            self.stray_fields()
            declarations[-1:] = [last._replace(broken=True) for last in declarations[-1:]]
        elif self.peek():
            declarations += filter(None, [self.declaration()])
        else:
            self.position = len(self.mask)
        if len(self.mistakes) == reported:
            self.parse_record(Span(self.source, start, self.position), declarations, count)
        return self.position

    def parse_record(self, span: Span, declarations: list[Declaration], count: int) -> None:
        """Parses a record whose lines are each valid, to find any error in how they join."""
        try:
            declarations[count:] = grammar.parse_declarations(span.text, self.source, span.start)
        except DiagnosticError as error:
            self.report(error)
        except UnexpectedInput as error:
            start = min(span.start + (error.pos_in_stream or 0), span.end - 1)
            hint = "Write one field a line, and start each record on a line of its own."
            at = Span(self.source, start, start + 1)
            if at.text == "{":
                hint = "Put it at the end of the record's first line, before any comment."
            self.report(syntax_error("This cannot be read here.", at, hint))

    def peek(self, ahead: int = 0) -> str:
        found = _PIECE.search(self.mask, self.position)
        if found and ahead:
            found = _PIECE.search(self.mask, found.end())
        return found[0] if found else ""

    def masked_text(self, piece: Span) -> str:
        return self.mask[piece.start : piece.end]

    def next_piece(self) -> Span:
        found = _PIECE.search(self.mask, self.position)
        assert found
        return Span(self.source, *found.span())

    def take(self) -> Span:
        piece = self.next_piece()
        self.position = piece.end
        return piece

    def report(self, error: DiagnosticError) -> None:
        self.mistakes.append(error.diagnostic)

    def at_field(self) -> bool:
        return _FIELD.match(self.peek()) is not None

    def at_header(self) -> bool:
        if self.peek() in ("{", "}") or self.at_field():
            return False
        return self.peek(1) == "{" or _BARE_HEADER.fullmatch(self.peek()) is not None

    def stray_fields(self) -> None:
        hint = 'Fields go between the braces of a record: vehicle my_tank "My Tank" { … }'
        self.report(syntax_error("This is outside any record.", self.next_piece(), hint))
        if self.peek() == "{":
            self.take()
        self.body(None)

    def declaration(self) -> Declaration | None:
        piece = self.take()
        header = self.header(piece)
        lines: list[SourceLine | None] = []
        if self.peek() == "{":
            lines = self.body(self.take())
        elif self.at_field() and not (header and header.kind.text == "game"):
            if header and not header.broken:
                hint = "Put `{` at the end of this line, and `}` after the last field."
                fix = after(piece, " {")
                self.report(syntax_error("This record's `{` is missing.", piece, hint, fix))
            lines = self.body(None)
        return header and header._replace(
            lines=tuple(filter(None, lines)),
            span=Span(self.source, piece.start, self.position),
            broken=header.broken or None in lines,
        )

    def header(self, piece: Span) -> Declaration | None:
        try:
            return grammar.parse_declarations(piece.text, self.source, piece.start)[0]
        except UnexpectedInput as error:
            self.report(header_error(error, piece))
        except DiagnosticError as error:
            self.report(error)
        # Keep the id, so that the records which use it get no error of their own.
        kind, id_ = self.words(_FIRST_WORDS, piece)
        return Declaration(kind, id_, None, None, (), piece, broken=True) if kind and id_ else None

    def words(self, pattern: re.Pattern[str], piece: Span) -> list[Word | None]:
        """The words that a pattern's two groups match at the start of a piece."""
        if not (found := pattern.match(self.mask, piece.start, piece.end)):
            return [None, None]
        places = ((found[n], Span(self.source, *found.span(n))) for n in (1, 2))
        return [Word(text.lower(), span) if text else None for text, span in places]

    def body(self, opener: Span | None) -> list[SourceLine | None]:
        lines: list[SourceLine | None] = []
        while self.peek() not in ("", "}") and not self.at_header():
            lines.append(self.line())
        if self.peek() == "}":
            self.take()
        elif opener:
            hint = "Put `}` on a line of its own after the record's last field."
            fix = line_after(opener._replace(end=self.position), "}")
            self.report(syntax_error("This `{` is never closed.", opener, hint, fix))
        return lines

    def line(self) -> SourceLine | None:
        lines = self.lines_of_entry()
        span = lines[0].through(lines[-1])
        with suppress(UnexpectedInput, DiagnosticError):
            return SourceLine(grammar.parse_entry(span.text), self.source, span.start)
        try:
            return SourceLine(_parse_entry(span), self.source)
        except DiagnosticError as error:
            values = self.report_entry(lines, error)
        verb, field = self.words(_FIELD, span)
        # A second colon outside the brackets may be another field's.
        if verb is None or re.sub(r"\([^()]*+\)?", "", self.masked_text(span)).count(":") > 1:
            return None
        entry = Entry(field and verb, field or verb, values, span, broken=True)
        return SourceLine(entry, self.source)

    def lines_of_entry(self) -> list[Span]:
        """A field's line, with the lines that a bracket or a trailing comma joins to it."""
        if self.peek() == "{":
            # Braces in place of a list's square brackets.
            lines = [self.take()]
            while self.peek() and not self.at_field() and self.masked_text(lines[-1]) != "}":
                lines.append(self.take())
            return lines
        lines, depth = [self.take()], 0
        while self.peek() not in ("", "}") and not self.at_header():
            last = self.masked_text(lines[-1])
            depth = depth + last.count("(") - last.count(")") if last.endswith(",") else 0
            in_arguments = depth > 0
            if (self.at_field() and not in_arguments) or last.endswith("]"):
                break
            opening = self.masked_text(lines[0])
            in_text = _TEXT_OPENS.fullmatch(lines[0].text) and (len(lines) == 1 or '"' not in last)
            if not (in_text or last.endswith(",") or "[" in opening or opening.endswith(":")):
                break
            if self.peek() == "{":
                return lines + self.lines_of_entry()
            lines.append(self.take())
        return lines

    def report_entry(self, lines: list[Span], error: DiagnosticError) -> tuple[Value, ...]:
        """Reports an entry that did not parse, and returns the values that can still be read.

        Each line of a list in square brackets can have an error of its own.
        """
        first, *others = map(self.masked_text, lines)
        if others and first.endswith(":") and not others[0].startswith("["):
            hint = "Put `[` after the colon, and `]` after the last entry."
            error = syntax_error("A list on several lines goes in `[ ]`.", lines[0], hint)
        span = lines[0].through(lines[-1])
        text = self.masked_text(span)
        if text.count("[") > text.count("]") and text.count('"') < len(text) - 1:
            start = lines[0].start + text.index("[")
            opener = Span(self.source, start, start + 1)
            closing = line_after(span, "]") if len(lines) > 1 else after(span, "]")
            hint = "Add the missing `]`."
            error = syntax_error("This `[` is never closed.", opener, hint, closing)
        if not (first.endswith("[") and others[-1:] == ["]"] and _FIELD.match(first)):
            self.report(error)
            return ()
        values: list[Value] = []
        reported = len(self.mistakes)
        for line in lines[1:-1]:
            try:
                values += _parse_entry(line, "field: [", "\n]").values
            except DiagnosticError as line_error:
                self.report(line_error)
        if len(self.mistakes) == reported:
            self.report(error)
        return tuple(values)


def _parse_entry(span: Span, prefix: str = "", suffix: str = "") -> Entry:
    """Parses one field. `prefix` and `suffix` complete a line that is only part of one."""
    opening = "kind id {\n" + prefix
    offset = span.start - len(opening)
    try:
        found = grammar.parse_declarations(f"{opening}{span.text}{suffix}\n}}", span.source, offset)
    except UnexpectedInput as error:
        raise entry_error(error, span, offset, has_label=not prefix) from None
    if len(found) != 1 or len(found[0].lines) != 1:
        raise syntax_error("Expected one field here.", span, "Write one field a line.")
    return found[0].lines[0].entry
