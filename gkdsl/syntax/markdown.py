"""Markdown as plain passages. Anything that Markdown would silently drop is reported."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.manuscript import LinkTarget, Passage, TextRun
from gkdsl.model.span import Source, Span
from gkdsl.model.wording import composed, counted, quoted

# A list counts twice. The parser skips what lies deeper than 20, and a page has no room for it.
_DEEPEST = 14
_BREAKS = {"softbreak": " ", "hardbreak": "\n"}
# The settings that some editors keep at the top of a file.
_FRONT_MATTER = re.compile(r"\A--- *\n(?=[a-z_-]+:)(?:(?:[\w-]+:|[ -] ).*\n)+--- *$", re.MULTILINE)
# What begins a heading or a list's item. Text pasted from the web has no-break spaces in it.
_MARKER = re.compile(r"^[ \xa0>]*(?:#{1,6}|[-*+]|\d+[.)])[ \xa0]", re.MULTILINE)

# TextEdit and Word turn `--` into a dash as it is typed.
_COMMENT_START = r"<!(?:--|[–—])"
_COMMENT_MARK = re.compile(rf"(?P<empty><!---?>)|(?P<start>{_COMMENT_START})|--!?>|(?P<dash>[–—]>)")
# A backtick that follows a letter is somebody's apostrophe.
_COMMENT_OR_CODE = re.compile(
    rf"(?P<comment>{_COMMENT_START})|\\[\\<`]"
    r"|^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(?P<fence>```+(?=[^`\n]*$)|~~~+)"
    r"|(?<![\w`])(?P<ticks>`{1,9})(?!`).{1,300}?(?<!`)(?P=ticks)(?!`)",
    re.MULTILINE,
)
_REST_OF_LINE = re.compile(r"[ \t]*(\n?)")


class _Parser(MarkdownIt):
    """Addresses stay as they were written, since most of them name files."""

    def normalizeLink(self, url: str) -> str:
        return url


def passages(source: Source, problems: Reporter) -> list[Passage]:
    """A chapter's blocks, in order."""
    parser = _Parser("commonmark", {"store_labels": True})
    parser.enable(["table", "strikethrough"]).disable("html_block")
    # The lists of rules that end a table or a list are tried at each of its rows or items.
    guard = partial(_stop_if_huge, source)
    parser.block.ruler.before("table", "size", guard, {"alt": ["blockquote", "list"]})
    parser.inline.ruler.before("text", "size", guard)
    text = re.sub(r"\r\n?", "\n", source.saved)
    text = _FRONT_MATTER.sub(lambda top: "\n" * top[0].count("\n"), text)
    text = _MARKER.sub(lambda marker: marker[0].replace("\xa0", " "), text)
    reader = _Reader(source, text, problems)
    env: dict[str, Any] = {"steps": 0}
    tokens = parser.parse(reader.text, env)
    if deep := next((token for token in tokens if token.level > _DEEPEST and token.map), None):
        message = "Lists and quotes are nested too deeply here."
        hint = "Lists can be at most six deep."
        raise DiagnosticError("limit", message, reader.lines(deep.map), hint)
    # Emphasis can nest without limit, so it is kept out of the tree.
    tree = SyntaxTreeNode([t.copy(children=None, meta={"inline": t.children}) for t in tokens])
    read = [reader.passage(node, reader.lines(None)) for node in tree.children]
    unused = [one for name, one in env.get("references", {}).items() if name not in reader.labels]
    for one in (*unused, *env.get("duplicate_refs", ())):
        message = "This line gives an address that no link uses, so it is not printed."
        hint = "To print it as it is, put `\\` before its `[`."
        problems.warn("left-out", message, reader.lines(one["map"]), hint)
    return read


def _stop_if_huge(source: Source, state: StateBlock | StateInline, *_: object) -> bool:
    """A rule that matches nothing. A megabyte of marks would fill the memory with tokens."""
    state.env["steps"] += 1
    if state.env["steps"] + len(state.tokens) > limits.MARKDOWN_STEPS:
        message = (
            "This chapter has more table cells, list items and formatting than a book can hold."
        )
        raise DiagnosticError("limit", message, Span(source, 0, 0), "Split it into two books.")
    return False


def _comments(text: str) -> Iterator[tuple[int, int | None]]:
    """The start and the end of each HTML comment. One that is shown as code is not a comment."""
    ends, at, has_fences = _comment_ends(text), 0, True
    while ends and (found := _COMMENT_OR_CODE.search(text, at)):
        at = found.end()
        if found["comment"]:
            yield found.start(), (end := ends.get(found.start()))
            at = end or len(text)
        elif has_fences and (fence := found["fence"]):
            closing = re.compile(rf"\n[ \t>]*{fence}+[ \t]*$", re.MULTILINE).search(text, at)
            at, has_fences = (closing.end(), True) if closing else (at, False)


def _comment_ends(text: str) -> dict[int, int | None]:
    """Each comment's end, by its start. Comments can nest, and else end at the first `-->`."""
    ends: dict[int, int | None] = {}
    open_: list[int] = []
    unclosed: list[int] = []
    for mark in _COMMENT_MARK.finditer(text):
        if mark["empty"]:
            ends[mark.start()] = mark.end()
        elif mark["start"]:
            ends[mark.start()] = None
            open_.append(mark.start())
            unclosed.append(mark.start())
        elif open_ and not (mark["dash"] and text.startswith("<!--", open_[-1])):
            ends |= dict.fromkeys([open_.pop(), *unclosed], mark.end())
            unclosed = []
    return ends


class _Reader:
    def __init__(self, source: Source, text: str, problems: Reporter) -> None:
        self._source, self._problems = source, problems
        self._starts = [0, *accumulate(len(line) + 1 for line in source.text.split("\n"))]
        self.labels: set[str] = set()
        self._lines, self._line_numbers = [""], [0]  # with no comments, and where each began
        self._take_lines(text)
        self.text = "\n".join(self._lines)

    def _take_lines(self, text: str) -> None:
        """Removes comments before Markdown is parsed, since one can cross any of its blocks."""
        at = number = 0
        for start, end in [*_comments(text), (len(text), len(text))]:
            first, *others = text[at:start].split("\n")
            self._lines[-1:] = [self._lines[-1] + first, *others]
            self._line_numbers += range(number + 1, number + 1 + len(others))
            number += len(others)
            if end is None:
                message = "This comment has no end, so the rest of the chapter is not printed."
                line = self._span(number, number + 1)
                self._problems.warn("left-out", message, line, "End it with `-->`.")
            at = end or len(text)
            number += text.count("\n", start, at)
            if not self._lines[-1].strip() and (rest := _REST_OF_LINE.match(text, at)):
                at = rest.end()
                if rest[1]:  # an empty line in its place would end a table or a paragraph
                    self._lines[-1] = ""
                    number += 1
                self._line_numbers[-1] = number
        self._line_numbers.append(number + 1)

    def lines(self, numbers: Sequence[int] | None) -> Span:
        """The place in the file of a range of the parser's line numbers."""
        first, after = numbers or (0, 1)
        return self._span(self._line_numbers[first], self._line_numbers[after])

    def _span(self, first: int, after: int) -> Span:
        end = self._starts[min(after, len(self._starts) - 1)] - 1
        return Span(self._source, self._starts[first], end)

    def passage(self, node: SyntaxTreeNode, around: Span) -> Passage:
        at = self.lines(node.map) if node.map else around
        if node.type in ("fence", "code_block"):
            return Passage("pre", at, [TextRun(composed(node.content.rstrip("\n").expandtabs(4)))])
        if node.type == "tr" and node.map:
            self._check_row(self._lines[node.map[0]], len(node.children), at)
        inline = [t for c in node.children if c.type == "inline" for t in c.meta["inline"] or ()]
        found = Passage(
            node.tag,
            at,
            list(self._runs(inline, at)),
            [self.passage(child, at) for child in node.children if child.type != "inline"],
            int(node.attrs.get("start", 1)),
            str(node.attrs.get("style", "left")).rpartition(":")[2],
        )
        if found.level and len(found.words) > limits.NAME_LENGTH:
            message = f"A heading can have at most {limits.NAME_LENGTH} characters."
            hint = "A line of `---` right under a paragraph makes it a heading. Leave a line empty."
            self._problems.error("limit", message, at, hint)
        return found

    def _check_row(self, row: str, columns: int, at: Span) -> None:
        if columns > limits.TABLE_COLUMNS:
            message = f"A table can have at most {limits.TABLE_COLUMNS} columns."
            raise DiagnosticError("limit", message, at, "Split it into several tables.")
        cells = escapedSplit(row.lstrip("> \t").removeprefix("|"))
        if extra := [cell.strip() for cell in cells[columns:] if cell.strip()]:
            message = f"The table has {counted(columns, 'column')}, so {quoted(extra[0])} "
            hint = "Add a column to its first two lines. For a `|` inside a cell, write `\\|`."
            self._problems.warn("left-out", f"{message}is not printed.", at, hint)

    def _runs(self, tokens: Sequence[Token], at: Span) -> Iterator[TextRun]:
        styles: list[str] = []
        link = None
        for token in tokens:
            self.labels.add(token.meta.get("label", ""))
            if token.tag == "a":
                link = _address(token, "href", at) if token.nesting > 0 else None
            elif token.nesting > 0:
                styles.append(token.tag)
            elif token.nesting < 0:
                styles.pop()
            elif token.type == "image":
                caption = "".join(run.words for run in self._runs(token.children or (), at))
                yield TextRun(caption, (), link, _address(token, "src", at))
            elif words := _words(token):
                code = ["code"] if token.type == "code_inline" else []
                yield TextRun(composed(words), tuple(sorted({*styles, *code})), link)


def _words(token: Token) -> str:
    """A token's text. An HTML comment is left out, `<br>` ends a line, and other HTML is text."""
    if token.type == "html_inline" and token.content.startswith("<!--"):
        return ""
    if token.type == "html_inline" and re.fullmatch(r"(?i)<br */?>", token.content):
        return "\n"
    return _BREAKS.get(token.type, token.content)


def _address(token: Token, name: str, around: Span) -> LinkTarget:
    target = str(token.attrs[name])
    text = around.text
    found = text.find(target, max(text.find(f"({target}"), 0)) if target else -1
    start = around.start + found
    at = around if found < 0 else Span(around.source, start, start + len(target))
    return LinkTarget(target, str(token.attrs.get("title", "")), at)
