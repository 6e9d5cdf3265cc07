"""Locations, diagnostics and text in the protocol's forms. An author's text stays text."""

import re
import stat
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from gkdsl.ide.completion import Placeholder
from gkdsl.ide.hover import HoverText
from gkdsl.model import limits
from gkdsl.model.diagnostic import Diagnostic, DiagnosticList
from gkdsl.model.span import Source, Span
from gkdsl.model.wording import composed
from gkdsl.reports.diagnostics import hint_text
from gkdsl.resolve.declarations import path_of
from gkdsl.syntax.replacements import Replacement
from gkdsl.workspace.files import Files, is_file, real_path
from gkdsl.workspace.workspace import Workspace

_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>&~$|]|(?<![^\W_])_|_(?![^\W_])|^[#+\-]|(?<=^[0-9])[.)]")
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


def _as_on_disk(path: Path) -> Path:
    """A path as the disk spells it: macOS may store `ä` as two characters, and an editor as one."""
    if str(path).isascii() or not path.name:
        return path
    path = _as_on_disk(path.parent) / path.name
    if path.name.isascii() or path.name in (names := Files({}).sibling_names(path)):
        return path
    alike = (name for name in names if composed(name) == composed(path.name))
    return path.with_name(next(alike, path.name))


class Converter:
    """Converts paths to URIs and offsets to positions, and back."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self.codec = PositionCodec()  # counts in the units that the editor has agreed to
        self._uris: dict[Path, str] = {}  # as the editor spells them, by real paths
        self._in_zips: dict[Path, Path] = {}  # by their copies

    def path(self, uri: str) -> Path:
        """The path of a URI. Text that is in no file gets a made-up path in a folder of its own."""
        name = to_fs_path(uri)
        if name is None or "\0" in name:
            return self._folder_for(uri) / "untitled.gk"
        return self._in_zips.get(Path(name)) or _as_on_disk(Path(name))

    def register(self, uri: str) -> Path:
        self._uris[real_path(path := self.path(uri))] = uri
        return path

    def uri(self, path: Path) -> str:
        return self._uris.get(real_path(path)) or path.absolute().as_uri()

    def uri_of(self, source: Source) -> str:
        path = path_of(source)
        if real_path(path) in self._uris or is_file(path) or not any(map(is_file, path.parents)):
            return self.uri(path)
        # An editor cannot open a file inside a zip.
        copy = self._folder_for(f"{path}\n{source.saved}") / path.name
        if copy not in self._in_zips:
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(source.saved.encode())
            copy.chmod(stat.S_IREAD)
            self._in_zips[copy] = path
        return copy.as_uri()

    def _folder_for(self, words: str) -> Path:
        return self._scratch / sha256(words.encode(errors="replace")).hexdigest()[:12]

    def position(self, source: Source, offset: int) -> types.Position:
        line, column = source.position(offset := max(0, min(offset, len(source.text))))
        start = offset - column + 1
        # Never between the two characters that end a line.
        before = source.saved[start:offset].removesuffix("\r")
        return types.Position(line - 1, self.width(before))

    def width(self, text: str) -> int:
        return len(text) if text.isascii() else int(self.codec.client_num_units(text))

    def offset(self, source: Source, position: types.Position) -> int:
        """A position's offset. One past the end of its line, or of the text, is at that end."""
        if position.line >= source.position(len(source.text))[0]:
            return len(source.text)
        line, start = source.line(position.line + 1), source.offset_of_line(position.line + 1)
        within = types.Position(0, min(position.character, self.width(line)))
        return start + self.codec.position_from_client_units([line], within).character

    def range(self, span: Span) -> types.Range:
        return types.Range(*(self.position(span.source, end) for end in (span.start, span.end)))

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri_of(span.source), self.range(span))

    def edit(self, change: Replacement) -> types.TextEdit:
        return types.TextEdit(self.range(change.span), change.text)

    def edits(self, changes: list[Replacement]) -> types.WorkspaceEdit:
        found: dict[str, list[types.TextEdit]] = {}
        for change in changes:
            found.setdefault(self.uri_of(change.span.source), []).append(self.edit(change))
        return types.WorkspaceEdit(changes=found)


def markup(passages: Iterable[HoverText], formats: Sequence[str] | None) -> types.MarkupContent:
    """Passages as Markdown, if that is among the editor's `formats`, or else as plain text."""
    if types.MarkupKind.Markdown not in (formats or ()):
        text = "\n\n".join(passage.text for passage in passages)
        return types.MarkupContent(types.MarkupKind.PlainText, text)
    blocks, last = [], ""
    for passage in passages:
        blocks += ["\n" if passage.style == last == "item" else "\n\n", _markdown(passage)]
        last = passage.style
    return types.MarkupContent(types.MarkupKind.Markdown, "".join(blocks[1:]))


def _markdown(passage: HoverText) -> str:
    style, text = passage
    if style == "markdown":
        return text
    if style in ("source", "table"):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"{fence}{'gk' if style == 'source' else 'text'}\n{text}\n{fence}"
    text = _MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))
    return {"title": f"**{text}**", "item": f"- {text}"}.get(style, text)


def snippet(parts: Sequence[str]) -> str:
    stops = count(1)
    return "".join(
        f"${{{next(stops)}:{_escaped(part, '$}')}}}"
        if isinstance(part, Placeholder)
        else _escaped(part, "$")
        for part in parts
    )


def _escaped(text: str, signs: str) -> str:
    return re.sub(rf"[{signs}\\]", r"\\\g<0>", text)


def diagnostics_by_uri(
    workspaces: Iterable[Workspace], converter: Converter
) -> dict[str, list[Diagnostic]]:
    """Each file's diagnostics, up to a limit. Each comes once, though projects may share a file."""
    found: dict[str, dict[object, Diagnostic]] = {}
    uris: dict[Source, str] = {}
    for workspace in workspaces:
        workspace.check(diagnostics := DiagnosticList())
        for one in diagnostics.all:
            if isinstance(at := one.at, Span):
                if at.source not in uris:
                    uris[at.source] = converter.uri_of(at.source)
                uri, spot = uris[at.source], at[1:]
            else:
                path, one = _without_a_span(one, at, workspace)
                uri, spot = converter.uri(path), (0, 0)
            found.setdefault(uri, {}).setdefault((one.code, one.message, spot), one)
    return {uri: _within_limit(some.values()) for uri, some in found.items()}


def _within_limit(found: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Those to show, errors first. Past the limit the codes take turns, so that each is seen."""
    ordered = sorted(found, key=lambda one: one.severity != "error")
    seen: Counter[str] = Counter()
    turns = []
    for number, one in enumerate(ordered):
        seen[one.code] += 1
        turns.append((seen[one.code], number))
    return [ordered[n].pinned() for n in sorted(n for _, n in sorted(turns)[: limits.MESSAGES])]


def _without_a_span(one: Diagnostic, at: str, workspace: Workspace) -> tuple[Path, Diagnostic]:
    """Places a diagnostic that has no span: in its file, or else where its project starts."""
    path = Path(at.removesuffix(":1:1"))
    if at and (is_file(path) or workspace.source(path)):
        return path, one
    first = (file.path for file in workspace.own_sources)
    home = workspace.project.settings.file or next(first, workspace.project.paths[0])
    return home, one._replace(message=f"{at}: {one.message}") if at else one


def diagnostic(one: Diagnostic, converter: Converter) -> types.Diagnostic:
    also = [types.DiagnosticRelatedInformation(converter.location(at), why) for at, why in one.also]
    return types.Diagnostic(
        range=converter.range(one.at) if isinstance(one.at, Span) else _TOP,
        message="\n".join(filter(None, [one.message, hint_text(one.hint)])),
        severity=_SEVERITIES[one.severity],
        code=one.code,
        source="gkdsl",
        related_information=also or None,
    )
