"""Words for syntax errors: what the author most likely meant, never what Lark expected."""

import re
import unicodedata
from contextlib import suppress

from lark import UnexpectedInput, UnexpectedToken

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Hint, QuickFix, advice
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.syntax import engine
from gkdsl.syntax.quick_fixes import after

_HEADER = 'A record starts like this: vehicle my_tank "My Tank" {'
_TEXT_OR_COMMENT = r'"(?:[^"\\\n]++|\\.)*+"|["“”„](?:[^"“”\\\n]++|\\.)*+["“”]?|(#[^\n]*+)'
_CHARACTER_HINTS = {
    "=": "A field and its value are parted by a colon, as in `crew: 4`.",
    ";": "Write one field a line, and part a list with commas.",
    "'": 'Text goes in double quotes, as in "Rifleman".',
    "‘": 'Text goes in double quotes, as in "Rifleman".',
    "*": "A count is written `2 x rifle`, and a multiplier `x8`.",
    "-": "A minus goes right before its figure, as in `-2`. For nothing at all, write `none`.",
    "—": "A minus is a short dash, as in `-2`. For nothing at all, write `none`.",
}
_MEANT = {"=": ":", ";": ""}
_AFTER_A_COUNT = re.compile(r"[:,\[\n]\s*[0-9]+ +\Z").search


def masked(text: str) -> str:
    """The text with comments blanked and quoted text dashed out, every offset kept."""
    either = f"{engine.pattern('LONG_TEXT')}|{_TEXT_OR_COMMENT}"
    return re.sub(either, lambda found: (" " if found[1] else '"') * len(found[0]), text)


def _spot(error: UnexpectedInput, piece: Span, offset: int) -> tuple[Span, str]:
    """Where the parser stopped, and at what sort of token: "" when the piece ran out."""
    start = (error.pos_in_stream or 0) + offset
    if isinstance(error, UnexpectedToken) and error.token.type not in ("_NL", "$END"):
        text = error.token[: 1 if error.token.type in ("PLAIN_ARGUMENTS", "LONG_TEXT") else None]
        shown = text.strip() or text
        start += text.index(shown)
        if start < piece.end:
            return Span(piece.source, start, start + len(shown)), error.token.type
    end = max(piece.start + 1, min(start, piece.end))
    return Span(piece.source, end - 1, end), ""


def _any_mistake(at: Span, token: str) -> DiagnosticError | None:
    """The mistakes that read the same wherever they stand."""
    if at.source.text.startswith("//", at.start) or at.source.text.endswith("//", 0, at.end):
        start = at.source.text.index("//", max(0, at.start - 1))
        slashes = QuickFix("#", Span(at.source, start, start + 2))
        return DiagnosticError(
            "syntax", "A comment starts with `#`, not `//`.", at, advice("", slashes)
        )
    if token == "LONG_TEXT":
        hint: Hint
        hint = "Only text that is a field's whole value can run over several lines."
        return DiagnosticError("syntax", "This text has no closing quote on its line.", at, hint)
    if token != "CHARACTER":
        return None
    if at.text in '"“”„':
        hint = 'End it with ". A quote inside text is written \\".'
        return DiagnosticError("syntax", "This text has no closing quote.", at, hint)
    name = unicodedata.name(at.text, f"U+{ord(at.text):04X}").lower()
    shown = f"`{at.text}` ({name})" if at.text.isprintable() else f"An invisible {name}"
    hint = _CHARACTER_HINTS.get(at.text, 'If it is part of some text, put the text in "quotes".')
    if at.text in _MEANT or not at.text.isprintable():
        start = len(at.source.text[: at.start].rstrip(" ")) if at.text == "=" else at.start
        hint = advice(hint, QuickFix(_MEANT.get(at.text, ""), at._replace(start=start)))
    return DiagnosticError("syntax", f"{shown} has no meaning here.", at, hint)


def header_mistake(error: UnexpectedInput, piece: Span) -> DiagnosticError:
    at, token = _spot(error, piece, piece.start)
    if found := _any_mistake(at, token):
        return found
    words = masked(piece.source.text[piece.start : at.start]).split()
    if not token:
        if len(piece.text.split()) == 1:
            return DiagnosticError(
                "syntax", f"{quoted(piece.text)} needs an id after it.", piece, _HEADER
            )
        if piece.text.lower().endswith("extends"):
            return DiagnosticError(
                "syntax", "`extends` needs the parent's id after it.", at, _HEADER
            )
        return DiagnosticError(
            "syntax", "An id is one word, and a name goes in quotes.", piece, _HEADER
        )
    if len(words) == 1 and token == "TEXT":
        return DiagnosticError("syntax", "An id comes before the name in quotes.", at, _HEADER)
    if len(words) == 1 and token in ("NUMBER", "MULTIPLIER", "COUNT"):
        hint = (
            "An id starts with a letter, as in `pz_38t`. An `x` with only digits is a multiplier."
        )
        return DiagnosticError("bad-id", f"{quoted(at.text)} cannot start an id.", at, hint)
    if token == "TEXT" and "extends" in (word.lower() for word in words):
        return DiagnosticError("syntax", "The name in quotes comes before `extends`.", at, _HEADER)
    return DiagnosticError(
        "syntax", f"{quoted(at.text)} does not belong in a record's start.", at, _HEADER
    )


def entry_mistake(error: UnexpectedInput, piece: Span, offset: int, whole: bool) -> DiagnosticError:
    at, token = _spot(error, piece, offset)
    if found := _any_mistake(at, token):
        return found
    before = masked(piece.source.text[piece.start : at.start if token else at.end])
    if whole and ":" not in before:
        return DiagnosticError(
            "syntax", "Expected a field's name and then a colon.", at, _colon(piece)
        )
    still_open = before.count("(") > before.count(")")
    if not token or (still_open and at.text == "]"):
        return _cut_short(at, piece, before, still_open)
    if at.text == ":":
        if before.rstrip().endswith('"'):
            hint = 'What belongs to it goes in brackets, as in "Corporal"(smg).'
            return DiagnosticError("syntax", "A colon cannot follow text.", at, hint)
        hint = "Part arguments with commas." if still_open else "Write one field a line."
        return DiagnosticError("syntax", "This colon starts a second field.", at, hint)
    if at.text in (")", "]"):
        if before.rstrip()[-1:] in ",:/":
            return DiagnosticError("syntax", f"Expected a value before `{at.text}`.", at)
        return DiagnosticError(
            "syntax", f"This `{at.text}` closes nothing.", at, advice("", QuickFix(""))
        )
    if token in ("WORD", "TEXT", "NUMBER", "COUNT", "MULTIPLIER", "UNKNOWN"):
        return _no_comma(at, before)
    return DiagnosticError("syntax", f"Expected a value here, not {quoted(at.text)}.", at)


def _colon(line: Span) -> Hint:
    """Only a way that can be read is offered."""
    words = line.text.split(" ", 2)
    pair = " " if words[0].lower() in ("add", "remove", "change") else "_"
    ways = [f"{pair.join(words[:2])}: {rest}" for rest in words[2:]]
    ways.insert(pair == " ", f"{words[0]}: {' '.join(words[1:])}")
    for way in ways:
        with suppress(UnexpectedInput, DiagnosticError):
            engine.entry(way)
            return advice(f"Did you mean {quoted(way)}?", QuickFix(way, line))
    start = line.source.start_of_line(max(0, line.source.start_of_line(line.start) - 1))
    above = masked(line.source.text[start : line.start]).rstrip()
    if "(" in words[0] and ":" in above:
        hint = "To go on with the list above, end that line with a comma."
        return advice(hint, after(Span(line.source, start, start + len(above)), ","))
    return "For example: `crew: 4`"


def _no_comma(at: Span, before: str) -> DiagnosticError:
    hint: Hint
    hint = 'Part a list with commas, put text in "quotes", and write a count as `2 x rifle`.'
    if before[-1:].isdigit() and at.text[0] in "-–":
        hint = advice("Figures are parted by a slash, as in `3/6`.", QuickFix(f"/{at.text[1:]}"))
    elif at.text[0].isalpha():
        is_a_count = _AFTER_A_COUNT(at.source.text, max(0, at.start - 40), at.start)
        hint += " An id has no spaces: `light_mg`."
        hint = advice(hint, *[QuickFix(f"x {at.text}")] * bool(is_a_count))
    if before.endswith('"'):
        hint = 'A quote inside text is written \\". In a list, part the entries with commas.'
    return DiagnosticError(
        "syntax", f"Expected a comma or a new line before {quoted(at.text)}.", at, hint
    )


def _line_of(opener: Span, piece: Span) -> Span:
    """To the end of the line, and of any that a comma joins to it, but short of a list's `]`."""
    rest = masked(piece.source.text[opener.start : piece.end])
    found = re.match(r"(?:,\s*+(?=[^\]])|[^\n\]])*+", rest)
    assert found
    return opener._replace(end=opener.start + len(found[0].rstrip()))


def _cut_short(at: Span, piece: Span, before: str, still_open: bool) -> DiagnosticError:
    if still_open:
        start = piece.start + before.rindex("(")
        opener = Span(piece.source, start, start + 1)
        hint: Hint
        hint = advice("Add the missing `)`.", after(_line_of(opener, piece), ")"))
        return DiagnosticError("syntax", "This `(` is never closed.", opener, hint)
    last = before.rstrip()[-1:]
    if last == ":":
        hint = "Write `?` if it is not known yet, or `none` if there is nothing."
        hint = advice(hint, after(at, " ?"), after(at, " none"))
        if re.match(r"\s*#[0-9a-fA-F]{6}\b", piece.source.text[at.end : at.end + 12]):
            hint = '`#` starts a comment, so a colour goes in quotes: "#556b2f".'
        return DiagnosticError("syntax", "This field has no value.", at, hint)
    if last == ",":
        hint = "A comma at the end of a line continues a list. Delete it if the list is complete."
        return DiagnosticError(
            "syntax", "Nothing follows this comma.", at, advice(hint, QuickFix("", ","))
        )
    word = re.search(r"(?<![\w\-])[^\W\d][\w\-]*$", before[-200:])
    if word:
        return _no_comma(Span(piece.source, at.end - len(word[0]), at.end), "")
    return DiagnosticError(
        "syntax", "The value stops short here.", at, "A figure not known is `?`."
    )
