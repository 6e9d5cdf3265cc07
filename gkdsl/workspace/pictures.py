"""Finds and checks the pictures that sources name, each inside its own project's folder."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Hint, LazyHint, did_you_mean
from gkdsl.model.record import Layer, Record
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.resolve.memo import Memo
from gkdsl.workspace.files import Files, real
from gkdsl.workspace.sources import digest

# Only the typesetter can say this, and it lies above the workspace.
CanDraw = Callable[[bytes], bool]


class _Picture(NamedTuple):
    is_whole: bool
    stripped: bytes | None  # None if it has to be scaled
    scaled: dict[float, bytes]  # by its area


class Pictures:
    # The fact that every picture depends on.
    ON_DISK = "pictures on disk"

    def __init__(self, memo: Memo, can_draw: CanDraw) -> None:
        self._memo, self._can_draw = memo, can_draw
        self._files = Files({})
        self.found: dict[Path, bytes] = {}  # the sound ones, each with its digest
        self._known: dict[bytes, _Picture] = {}

    def look_again(self, files: Files) -> None:
        self._known = {mark: self._known[mark] for mark in self.found.values()} or self._known
        self._files, self.found = files, {}

    def of(self, record: Record) -> Path | None:
        for field in record.kind.pictures:
            if (name := record.text(field)) and (owner := record.set_by(field)):
                return self.named(name, owner.at(field), owner.layer)
        return None

    def named(self, name: str, at: Span, layer: Layer) -> Path:
        """From the folder of the file that names it, or else from the layer's."""
        return self._memo.ask_in_passing(self._locate, name, at, layer)

    def for_print(self, path: Path, area: float) -> bytes:
        """One that has been found, with no metadata, nor more detail than so many mm² show."""
        if (known := self._known[self.found[path]]).stripped:
            return known.stripped
        if area not in known.scaled:
            from gkdsl.workspace import photos, picture_metadata

            known.scaled[area] = picture_metadata.stripped(
                photos.scaled(self._files.read(path), area)
            )
        return known.scaled[area]

    def find(self, name: str, file: Path, layer: Layer) -> Path | None:
        """Where a path in that file leads, if to any file."""
        inside = (
            p for p in self._places(name, file, layer) if self._files.may_reach(layer.folder, p)
        )
        return next((real(place) for place in inside if self._files.is_file(place)), None)

    def _places(self, name: str, file: Path, layer: Layer) -> list[Path]:
        return [self._files.locate(base, name) for base in (file.parent, layer.folder)]

    def _locate(self, name: str, at: Span, layer: Layer) -> Path:
        self._memo.depend_on(self.ON_DISK)
        if (found := self.find(name, Path(at.source.name), layer)) is None:
            raise self._not_found(name, at, layer)
        if found not in self.found:
            content = self._files.read(found)
            if (mark := digest(content)) not in self._known:
                try:
                    self._known[mark] = self.examine(content, name, at)
                except DiagnosticError as refusal:  # one for a library that is lacking has no place
                    raise DiagnosticError(*refusal.diagnostic._replace(at=at)[:5]) from None
            self.found[found] = mark
        if not self._known[self.found[found]].is_whole:
            message = f"The picture {quoted(name)} is cut short or damaged, so part of it is blank."
            self._memo.warn("damaged-image", message, at, "Copy or download it again.")
        return found

    def _not_found(self, name: str, at: Span, layer: Layer) -> DiagnosticError:
        files, places = self._files, self._places(name, Path(at.source.name), layer)
        whose = "pack" if layer.pack else "project"
        folder = f"the {whose}'s folder" + (f", {layer.folder}" if layer.folder.name else "")
        if not all(files.may_reach(layer.folder, place) for place in places):
            message = f"The picture {quoted(name)} is outside the {whose}."
            return DiagnosticError("bad-image", message, at, f"Copy it into {folder}.")
        hint = f"Its path starts from the folder of the file that names it, or from {folder}."
        hint += "" if layer.pack else " A `gkdsl.yaml` marks that folder."

        def suggestion() -> Hint:
            near = (Path(name).parent / n for place in places for n in files.beside(place))
            return did_you_mean(name, map(Path.as_posix, near), hint)

        return DiagnosticError(
            "bad-image", f"There is no picture {quoted(name)}.", at, LazyHint(suggestion)
        )

    def examine(self, content: bytes, name: str, at: Span | str) -> _Picture:
        """Refuses one that cannot be printed."""
        from gkdsl.model.card import picture_format
        from gkdsl.workspace import picture_metadata
        from gkdsl.workspace.small_photos import is_small_and_intact

        hint = "Save it again as a PNG, a JPEG or an SVG."
        unreadable = DiagnosticError(
            "bad-image", f"{quoted(name)} cannot be read as a picture.", at, hint
        )
        try:
            content = picture_metadata.stripped(content)
        except ValueError:
            raise unreadable from None
        if content.startswith(b"<svg") and (linked := picture_metadata.linked_file(content)):
            message = f"The picture {quoted(name)} links to another file, {quoted(linked)}."
            raise DiagnosticError(
                "bad-image", message, at, "Save it again with its pictures embedded."
            )
        is_svg = picture_format(content) == "svg"
        if (is_svg or is_small_and_intact(content)) and self._can_draw(content):
            return _Picture(True, content, {})
        picture = None if is_svg else _examined_closely(content, at)
        if not picture or (picture.stripped and not self._can_draw(content)):
            raise unreadable
        return picture


def _examined_closely(content: bytes, at: Span | str) -> _Picture | None:
    """None if it cannot be read."""
    from gkdsl.workspace import photos

    try:
        if photos.pixels(content) > limits.PIXELS:
            message = f"A picture can have at most {limits.PIXELS // 10**6} megapixels."
            raise DiagnosticError("limit", message, at, "A card needs about 1,000 × 700 pixels.")
        if not (is_whole := photos.is_whole(content)):
            photos.scaled(content, 1)
        return _Picture(is_whole, content if is_whole and photos.is_small(content) else None, {})
    except photos.FAULTS:
        return None
