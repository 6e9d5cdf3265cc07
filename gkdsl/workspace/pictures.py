"""Finds and checks the pictures that records name, each inside its own project's folder."""

import io
from collections.abc import Callable
from pathlib import Path

from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.layer import Layer
from gkdsl.model.record import Record
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.resolve.memo import Memo
from gkdsl.workspace.files import Files, real
from gkdsl.workspace.sources import digest

# Only the typesetter can say this, and it lies above the workspace.
CanDraw = Callable[[bytes], bool]


class Pictures:
    # The fact that every picture depends on.
    ON_DISK = "pictures on disk"

    def __init__(self, memo: Memo, can_draw: CanDraw) -> None:
        self._memo, self._can_draw = memo, can_draw
        self._files = Files({})
        self.found: dict[Path, bytes] = {}  # the sound ones, each with its digest
        self._sound_before: set[bytes] = set()

    def look_again(self, files: Files) -> None:
        self._sound_before = set(self.found.values()) or self._sound_before
        self._files, self.found = files, {}

    def of(self, record: Record) -> Path | None:
        for field in record.kind.pictures:
            if (name := record.text(field)) and (owner := record.set_by(field)):
                return self._memo.ask_in_passing(self._locate, name, owner.at(field), owner.layer)
        return None

    def _locate(self, name: str, at: Span, layer: Layer) -> Path:
        self._memo.depend_on(self.ON_DISK)
        relative, folder = Path(name.replace("\\", "/")), layer.folder
        places = [real(base / relative) for base in (Path(at.source.name).parent, folder)]
        inside = [place for place in places if place.is_relative_to(real(folder))]
        found = next(filter(self._files.is_file, inside), None)
        whose = "pack" if layer.pack else "project"
        if found is None and len(inside) < len(places):
            message = f"The picture {quoted(name)} is outside the {whose}."
            raise Refusal("bad-image", message, at, f"Copy it into {folder}, the {whose}'s folder.")
        if found is None:
            hint = f"It must be inside {folder}, the {whose}'s folder."
            hint += "" if layer.pack else " A `gkdsl.yaml` marks that folder."
            raise Refusal("bad-image", f"There is no picture {quoted(name)}.", at, hint)
        if found not in self.found:
            content = self._files.read(found)
            if (mark := digest(content)) not in self._sound_before:
                self._verify(content, name, at)
            self.found[found] = mark
        return found

    def _verify(self, content: bytes, name: str, at: Span) -> None:
        pixels = _pixels(content)
        if pixels and pixels > limits.PIXELS:
            message = f"A picture can have at most {limits.PIXELS // 10**6} megapixels."
            raise Refusal("limit", message, at, "A card needs about 600 × 400 pixels.")
        if pixels is None or not self._can_draw(content):
            hint = "Save it again as a PNG, a JPEG or an SVG."
            raise Refusal("bad-image", f"{quoted(name)} cannot be read as a picture.", at, hint)


def _pixels(content: bytes) -> int | None:
    """0 for a drawing. Only the header is read, so nothing is unpacked before its size is known."""
    from PIL.JpegImagePlugin import JpegImageFile
    from PIL.PngImagePlugin import PngImageFile

    from gkdsl.model.card import picture_format

    if picture_format(content) == "svg":
        return 0
    reader = PngImageFile if picture_format(content) == "png" else JpegImageFile
    try:
        with reader(io.BytesIO(content)) as image:
            return image.width * image.height
    except (OSError, ValueError, SyntaxError):
        return None
