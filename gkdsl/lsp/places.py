"""Paths and spans, as the protocol's addresses and positions."""

import stat
from hashlib import sha256
from pathlib import Path
from unicodedata import normalize

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from gkdsl.model.span import Source, Span
from gkdsl.resolve.declared import path_of
from gkdsl.syntax.replacing import Replacement
from gkdsl.workspace.files import beside, is_file, real


def _as_on_disk(path: Path) -> Path:
    """macOS may store `ä` as two characters, where an editor sends one."""
    if str(path).isascii() or not path.name:
        return path
    path = _as_on_disk(path.parent) / path.name
    if path.name.isascii() or path.name in (names := beside(path)):
        return path
    alike = (name for name in names if normalize("NFC", name) == normalize("NFC", path.name))
    return path.with_name(next(alike, path.name))


class Places:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self.codec = PositionCodec()  # counts in the units that the editor has agreed to
        self._addresses: dict[Path, str] = {}  # as the editor spells them, by real paths
        self._in_zips: dict[Path, Path] = {}  # by their copies

    def path(self, address: str) -> Path:
        """Text that is in no file has a place made up for it, where it stands alone."""
        name = to_fs_path(address)
        if name is None or "\0" in name:
            return self._folder_for(address) / "untitled.gk"
        return self._in_zips.get(Path(name)) or _as_on_disk(Path(name))

    def opened(self, address: str) -> Path:
        self._addresses[real(path := self.path(address))] = address
        return path

    def address(self, path: Path) -> str:
        return self._addresses.get(real(path)) or path.absolute().as_uri()

    def address_of(self, source: Source) -> str:
        path = path_of(source)
        if real(path) in self._addresses or is_file(path) or not any(map(is_file, path.parents)):
            return self.address(path)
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
        """One that is past the end of its line, or of the text, is at that end."""
        if position.line >= source.position(len(source.text))[0]:
            return len(source.text)
        line, start = source.line(position.line + 1), source.offset_of_line(position.line + 1)
        within = types.Position(0, min(position.character, self.width(line)))
        return start + self.codec.position_from_client_units([line], within).character

    def span(self, source: Source, range_: types.Range) -> Span:
        return Span(source, self.offset(source, range_.start), self.offset(source, range_.end))

    def range(self, span: Span) -> types.Range:
        return types.Range(*(self.position(span.source, end) for end in (span.start, span.end)))

    def location(self, span: Span) -> types.Location:
        return types.Location(self.address_of(span.source), self.range(span))

    def edit(self, change: Replacement) -> types.TextEdit:
        return types.TextEdit(self.range(change.span), change.text)

    def edits(self, changes: list[Replacement]) -> types.WorkspaceEdit:
        found: dict[str, list[types.TextEdit]] = {}
        for change in changes:
            found.setdefault(self.address_of(change.span.source), []).append(self.edit(change))
        return types.WorkspaceEdit(changes=dict(found))
