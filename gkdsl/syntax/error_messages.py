"""Messages for syntax errors. They say what the author probably meant, not what Lark expected."""

import re
import unicodedata
from contextlib import suppress

from lark import UnexpectedInput, UnexpectedToken

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import QuickFix
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.syntax import grammar
from gkdsl.syntax.builder import syntax_error
from gkdsl.syntax.quick_fixes import after

_HEADER = 'A record starts like this: vehicle my_tank "My Tank" {'
_TEXT_OR_COMMENT = r'"(?:[^"\\\n]++|\\.)*+"|["“”„](?:[^"“”\\\n]++|\\.)*+["“”]?|(#[^\n]*+)'
_CHARACTER_HINTS = {
    "=": "Put a colon between a field and its value, as in `crew: 4`.",
    ";": "Write one field a line, and separate a list's entries with commas.",
    "'": 'Text goes in double quotes, as in "Rifleman".',
    "‘": 'Text goes in double quotes, as in "Rifleman".',
    "*": "A count is written `2 x rifle`, and a multiplier `x8`.",
    "+": "A bonus is written `+2`, and a roll of 5+ as `5`. Separate a list's entries with commas.",
    "%": 'Leave it out of a figure, and put text in "quotes".',
    "-": "A minus goes right before its figure, as in `-2`. For nothing at all, write `none`.",
    "—": "A minus is a short dash, as in `-2`. For nothing at all, write `none`.",
}
_REPLACEMENTS = {"=": ":", ";": ""}
_NO_TERMINAL = "CHARACTER"  # for a character that starts no token
_AFTER_A_COUNT = re.compile(r"[:,\[\n]\s*[0-9]+ +\Z").search


def masked(text: str) -> str:
    """The text with spaces in place of comments, and quotes in place of quoted text."""
    either = f"{grammar.terminal_pattern('LONG_TEXT')}|{_TEXT_OR_COMMENT}"

    def mask(found: re.Match[str]) -> str:
        return found[1] + (" " if found[2] else '"') * (found.end() - found.end(1))

    # To pass over the plain text in one step is several times as quick as to search it.
    return re.sub(rf'([^"“”„#]*+)(?:{either}|\Z)', mask, text)


def header_error(error: UnexpectedInput, piece: Span) -> DiagnosticError:
    """Explains why a record's first line did not parse."""
    at, terminal = _stopped_at(error, piece, piece.start)
    if found := _character_error(at, terminal):
        return found
    words = masked(piece.source.text[piece.start : at.start]).lower().split()
    if not terminal:
        if len(piece.text.split()) == 1:
            return syntax_error(f"{quoted(piece.text)} needs an id after it.", piece, _HEADER)
        if piece.text.lower().endswith("extends"):
            return syntax_error("`extends` needs the parent's id after it.", at, _HEADER)
        return syntax_error("An id is one word, and a name goes in quotes.", piece, _HEADER)
    if len(words) == 1 and terminal == "TEXT":
        return syntax_error("An id comes before the name in quotes.", at, _HEADER)
    if len(words) == 1 and terminal in ("NUMBER", "MULTIPLIER", "COUNT"):
        hint = (
            "An id starts with a letter, as in `pz_38t`. An `x` with only digits is a multiplier."
        )
        return DiagnosticError("bad-id", f"{quoted(at.text)} cannot start an id.", at, hint)
    if terminal == "TEXT" and "extends" in words:
        return syntax_error("The name in quotes comes before `extends`.", at, _HEADER)
    return syntax_error(f"{quoted(at.text)} does not belong in a record's first line.", at, _HEADER)


def entry_error(
    error: UnexpectedInput, piece: Span, offset: int, has_label: bool
) -> DiagnosticError:
    """Explains why a field's line did not parse. A line inside a list has no label."""
    at, terminal = _stopped_at(error, piece, offset)
    if found := _character_error(at, terminal):
        return found
    before = masked(piece.source.text[piece.start : at.start if terminal else at.end])
    if has_label and ":" not in before:
        return _missing_colon(at, piece)
    is_open = before.count("(") > before.count(")")
    if is_open and (not terminal or at.text == "]"):
        start = piece.start + before.rindex("(")
        opener = Span(piece.source, start, start + 1)
        fix = after(_rest_of_line(opener, piece), ")")
        return syntax_error("This `(` is never closed.", opener, "Add the missing `)`.", fix)
    if not terminal:
        return _unfinished(at, before)
    if at.text == ":":
        if before.rstrip().endswith('"'):
            hint = 'What belongs to it goes in brackets, as in "Corporal"(smg).'
            return syntax_error("A colon cannot follow text.", at, hint)
        hint = "Separate arguments with commas." if is_open else "Write one field a line."
        return syntax_error("This colon starts a second field.", at, hint)
    if at.text in (")", "]"):
        if before.rstrip()[-1:] in ",:/":
            return syntax_error(f"Expected a value before `{at.text}`.", at)
        return syntax_error(f"This `{at.text}` closes nothing.", at, "", QuickFix(""))
    if terminal in ("WORD", "TEXT", "NUMBER", "COUNT", "MULTIPLIER", "UNKNOWN"):
        return _missing_comma(at, before)
    return syntax_error(f"Expected a value here, not {quoted(at.text)}.", at)


def _stopped_at(error: UnexpectedInput, piece: Span, offset: int) -> tuple[Span, str]:
    """Where the parser stopped, and at which terminal. That is "" if the piece ran out."""
    start = (error.pos_in_stream or 0) + offset
    if isinstance(error, UnexpectedToken):
        terminal = error.token.type
        text = error.token[0] if terminal in ("LONG_TEXT", "PLAIN_ARGUMENTS") else error.token
    else:
        terminal, text = _NO_TERMINAL, piece.source.text[start : start + 1]
    if terminal not in ("_NL", "$END"):
        shown = text.strip() or text
        start += text.index(shown)
        if start < piece.end:
            return Span(piece.source, start, start + len(shown)), terminal
    end = max(piece.start + 1, min(start, piece.end))
    return Span(piece.source, end - 1, end), ""


def _character_error(at: Span, terminal: str) -> DiagnosticError | None:
    """The errors that have the same message in a header and in a field."""
    text = at.source.text
    if text.startswith("//", at.start) or text.endswith("//", 0, at.end):
        start = text.index("//", max(0, at.start - 1))
        fix = QuickFix("#", Span(at.source, start, start + 2))
        return syntax_error("A comment starts with `#`, not `//`.", at, "", fix)
    if terminal == "LONG_TEXT":
        hint = "Only text that is a field's whole value can continue over several lines."
        return syntax_error("This text has no closing quote on its line.", at, hint)
    if terminal != _NO_TERMINAL:
        return None
    if at.text in '"“”„':
        hint = 'End it with ". A quote inside text is written \\".'
        return syntax_error("This text has no closing quote.", at, hint)
    name = unicodedata.name(at.text, f"U+{ord(at.text):04X}").lower()
    shown = f"`{at.text}` ({name})" if at.text.isprintable() else f"An invisible {name}"
    hint = _CHARACTER_HINTS.get(at.text, 'If it is part of some text, put the text in "quotes".')
    fixes = []
    if at.text in _REPLACEMENTS or not at.text.isprintable():
        start = len(text[: at.start].rstrip(" ")) if at.text == "=" else at.start
        fixes.append(QuickFix(_REPLACEMENTS.get(at.text, ""), at._replace(start=start)))
    return syntax_error(f"{shown} has no meaning here.", at, hint, *fixes)


def _missing_colon(at: Span, line: Span) -> DiagnosticError:
    message = "Expected a field's name and then a colon."
    for guess in _with_a_colon(line.text):
        with suppress(UnexpectedInput, DiagnosticError):
            grammar.parse_entry(guess)
            hint = f"Did you mean {quoted(guess)}?"
            return syntax_error(message, at, hint, QuickFix(guess, line))
    start = line.source.start_of_line(max(0, line.source.start_of_line(line.start) - 1))
    above = masked(line.source.text[start : line.start]).rstrip()
    if "(" in line.text.partition(" ")[0] and ":" in above:
        hint = "To continue the list above, end that line with a comma."
        fix = after(Span(line.source, start, start + len(above)), ",")
        return syntax_error(message, at, hint, fix)
    return syntax_error(message, at, "For example: `crew: 4`")


def _with_a_colon(line: str) -> list[str]:
    """The line with a colon after its first word or its second, the likelier one first."""
    words = line.split(" ", 2)
    after_first = f"{words[0]}: {' '.join(words[1:])}"
    if len(words) < 3:
        return [after_first]
    if words[0].lower() in ("add", "remove", "change"):
        return [f"{words[0]} {words[1]}: {words[2]}", after_first]
    return [after_first, f"{words[0]}_{words[1]}: {words[2]}"]


def _missing_comma(at: Span, before: str) -> DiagnosticError:
    message = f"Expected a comma or a new line before {quoted(at.text)}."
    if before.endswith('"'):
        hint = 'A quote inside text is written \\". In a list, separate the entries with commas.'
        return syntax_error(message, at, hint)
    if before[-1:].isdigit() and at.text[0] in "-–":
        hint = "Figures are separated by a slash, as in `3/6`."
        return syntax_error(message, at, hint, QuickFix(f"/{at.text[1:]}"))
    hint = 'Separate entries with commas, put text in "quotes", and write a count as `2 x rifle`.'
    fixes = []
    if at.text[0].isalpha():
        hint += " An id has no spaces: `light_mg`."
        if _AFTER_A_COUNT(at.source.text, max(0, at.start - 40), at.start):
            fixes.append(QuickFix(f"x {at.text}"))
    return syntax_error(message, at, hint, *fixes)


def _rest_of_line(opener: Span, piece: Span) -> Span:
    """From a bracket to the end of its line, or of those joined by commas, but not past a `]`."""
    rest = masked(piece.source.text[opener.start : piece.end])
    found = re.match(r"(?:,\s*+(?=[^\]])|[^\n\]])*+", rest)
    assert found
    return opener._replace(end=opener.start + len(found[0].rstrip()))


def _unfinished(at: Span, before: str) -> DiagnosticError:
    """The error for a line that ends too soon. `at` is its last character."""
    last = before.rstrip()[-1:]
    if last == ":":
        message = "This field has no value."
        if re.match(r"\s*#[0-9a-fA-F]{6}\b", at.source.text[at.end : at.end + 12]):
            hint = '`#` starts a comment, so a colour goes in quotes: "#556b2f".'
            return syntax_error(message, at, hint)
        hint = "Write `?` if it is not known yet, or `none` if there is nothing."
        return syntax_error(message, at, hint, after(at, " ?"), after(at, " none"))
    if last == ",":
        hint = "A comma at the end of a line continues a list. Delete it if the list is complete."
        return syntax_error("Nothing follows this comma.", at, hint, QuickFix("", ","))
    if word := re.search(r"(?<![\w\-])[^\W\d][\w\-]*$", before[-200:]):
        return _missing_comma(at._replace(start=at.end - len(word[0])), "")
    return syntax_error("This value is not complete.", at, "Write `?` for an unknown figure.")
