"""Finds the pictures that sources name, checks them, and scales them for print.

Pillow is imported only for a large or damaged PNG or JPEG, since a browser does not have it.
"""

import io
from collections.abc import Callable
from math import sqrt
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Hint, LazyHint, did_you_mean
from gkdsl.model.record import Layer, Record
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.resolve.memo import Memo
from gkdsl.workspace.files import Files, real_path
from gkdsl.workspace.sources import digest

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

# Whether the typesetter can draw a picture. It is passed in, since that is a higher layer.
CanDraw = Callable[[bytes], bool]
_PIXELS_PER_SQUARE_MM = (300 / 25.4) ** 2
_MAX_COLORS_IN_A_DRAWING = 1024
_CROPS, _MAX_CROP = (("crop_left", "crop_right"), ("crop_top", "crop_bottom")), 90
_PILLOW_ERRORS = (OSError, ValueError, SyntaxError)


class _Picture(NamedTuple):
    is_intact: bool
    stripped: bytes | None  # None if it has to be scaled
    scaled: dict[float, bytes]  # by its area


def cuts_of(record: Record) -> tuple[float, ...]:
    """The shares to cut from the left, right, top and bottom of a record's picture."""
    cuts = {
        side: record.integer(side) or 0 if side in record else 0 for pair in _CROPS for side in pair
    }
    for one, other in _CROPS:
        if cuts[one] + cuts[other] > _MAX_CROP:
            message = f"`{one}` and `{other}` together can cut at most {_MAX_CROP}% of the picture."
            raise DiagnosticError("bad-value", message, record.at(other))
    return tuple(cut / 100 for cut in cuts.values())


class Pictures:
    """The pictures that a workspace has found. Each must be inside its own project's folder."""

    # The memo's key that every picture depends on.
    ON_DISK = "pictures on disk"

    def __init__(self, memo: Memo, can_draw: CanDraw) -> None:
        self._memo, self._can_draw = memo, can_draw
        self._files = Files({})
        self.found: dict[Path, bytes] = {}  # the usable ones, each with its digest
        self._known: dict[bytes, _Picture] = {}

    def reset(self, files: Files) -> None:
        """Forgets which paths were found, but keeps what is known of their contents."""
        self._known = {key: self._known[key] for key in self.found.values()} or self._known
        self._files, self.found = files, {}

    def path_of(self, record: Record) -> Path | None:
        """The path of a record's picture, if it has one."""
        for field in record.kind.pictures:
            if (name := record.text(field)) and (owner := record.set_by(field)):
                cuts_of(record)
                return self.require(name, owner.at(field), owner.layer)
        return None

    def require(self, name: str, at: Span, layer: Layer) -> Path:
        """Finds and checks a picture, from the folder of the file that names it or the layer's."""
        return self._memo.ask_transient(self._locate, name, at, layer)

    def for_print(self, path: Path, area: float) -> bytes:
        """A found picture with no metadata, and no more detail than `area` mm² can show."""
        if (known := self._known[self.found[path]]).stripped:
            return known.stripped
        if area not in known.scaled:
            from gkdsl.workspace.picture_formats import strip_metadata

            known.scaled[area] = strip_metadata(_scale(self._files.read(path), area))
        return known.scaled[area]

    def find(self, name: str, file: Path, layer: Layer) -> Path | None:
        """The real path of a picture that `file` names, or None. Its content is not checked."""
        paths = self._candidates(name, file, layer)
        inside = (path for path in paths if self._files.may_reach(layer.folder, path))
        return next((real_path(place) for place in inside if self._files.is_file(place)), None)

    def _candidates(self, name: str, file: Path, layer: Layer) -> list[Path]:
        return [self._files.locate(base, name) for base in (file.parent, layer.folder)]

    def _locate(self, name: str, at: Span, layer: Layer) -> Path:
        self._memo.depend_on(self.ON_DISK)
        if (found := self.find(name, Path(at.source.name), layer)) is None:
            raise self._not_found_error(name, at, layer)
        if found not in self.found:
            content = self._files.read(found)
            if (checksum := digest(content)) not in self._known:
                try:
                    self._known[checksum] = self.check(content, name, at)
                except DiagnosticError as error:  # the error for a missing library has no place
                    raise DiagnosticError(*error.diagnostic._replace(at=at)[:5]) from None
            self.found[found] = checksum
        if not self._known[self.found[found]].is_intact:
            message = f"The picture {quoted(name)} is damaged, so part of it is blank."
            self._memo.warn("damaged-image", message, at, "Copy or download it again.")
        return found

    def _not_found_error(self, name: str, at: Span, layer: Layer) -> DiagnosticError:
        files, candidates = self._files, self._candidates(name, Path(at.source.name), layer)
        whose = "pack" if layer.pack else "project"
        folder = f"the {whose}'s folder" + (f", {layer.folder}" if layer.folder.name else "")
        if not all(files.may_reach(layer.folder, place) for place in candidates):
            message = f"The picture {quoted(name)} is outside the {whose}."
            return DiagnosticError("bad-image", message, at, f"Copy it into {folder}.")
        hint = f"Its path starts from the folder of the file that names it, or from {folder}."
        if not layer.pack:
            hint += " A `gkdsl.yaml` marks that folder."

        def suggestion() -> Hint:
            siblings = (one for place in candidates for one in files.sibling_names(place))
            near = ((Path(name).parent / one).as_posix() for one in siblings)
            return did_you_mean(name, near, hint)

        message = f"There is no picture {quoted(name)}."
        return DiagnosticError("bad-image", message, at, LazyHint(suggestion))

    def check(self, content: bytes, name: str, at: Span | str) -> _Picture:
        """Checks a picture's content, and raises if it cannot be printed."""
        from gkdsl.model.card import picture_format
        from gkdsl.workspace.picture_formats import is_small_and_intact, linked_file, strip_metadata

        hint = "Save it again as a PNG, a JPEG or an SVG."
        message = f"{quoted(name)} cannot be read as a picture."
        unreadable = DiagnosticError("bad-image", message, at, hint)
        try:
            content = strip_metadata(content)
        except ValueError:
            raise unreadable from None
        if content.startswith(b"<svg") and (linked := linked_file(content)):
            message = f"The picture {quoted(name)} links to another file, {quoted(linked)}."
            hint = "Save it again with its pictures embedded."
            raise DiagnosticError("bad-image", message, at, hint)
        is_svg = picture_format(content) == "svg"
        if (is_svg or is_small_and_intact(content)) and self._can_draw(content):
            return _Picture(True, content, {})
        picture = None if is_svg else _check_with_pillow(content, at)
        if not picture or (picture.stripped and not self._can_draw(content)):
            raise unreadable
        return picture


def _check_with_pillow(content: bytes, at: Span | str) -> _Picture | None:
    """Checks a PNG or JPEG by decoding it. None if it cannot be read."""
    from gkdsl.workspace.picture_formats import SMALL_BYTES, SMALL_PIXELS

    try:
        width, height = _open(content).size
        if width * height > limits.PIXELS:
            message = f"A picture can have at most {limits.PIXELS // 10**6} megapixels."
            raise DiagnosticError("limit", message, at, "A card needs about 1,000 × 700 pixels.")
        if not (is_intact := _is_intact(content)):
            _scale(content, 1)  # raises if not even a part can be read
    except _PILLOW_ERRORS:
        return None
    is_small = len(content) <= SMALL_BYTES and width * height <= SMALL_PIXELS
    return _Picture(is_intact, content if is_intact and is_small else None, {})


def _open(content: bytes) -> "ImageFile":
    """Reads only the header, so nothing is decoded before its size is known."""
    from PIL.JpegImagePlugin import JpegImageFile
    from PIL.PngImagePlugin import PngImageFile

    from gkdsl.model.card import picture_format

    reader = PngImageFile if picture_format(content) == "png" else JpegImageFile
    return reader(io.BytesIO(content))


def _is_intact(content: bytes) -> bool:
    image = _open(content)
    image.draft(None, (1, 1))
    try:
        image.load()
    except _PILLOW_ERRORS:
        return False
    return True


def _scale(content: bytes, area: float) -> bytes:
    """Scales it down to `area` mm² at 300 dpi. The missing part of a damaged picture is blank."""
    from PIL import Image, ImageFile, ImageOps

    image = _open(content)
    factor = min(1, sqrt(area * _PIXELS_PER_SQUARE_MM / (image.width * image.height)))
    size = max(1, round(image.width * factor)), max(1, round(image.height * factor))
    image.draft(None, size)
    ImageFile.LOAD_TRUNCATED_IMAGES = True
    try:
        image.load()
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = False
    profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA", "P") else None
    # Converting would cut 16-bit greys off at 255.
    plain = image.point(lambda grey: grey / 256) if image.mode.startswith("I") else image
    plain = plain.convert("RGBA" if image.has_transparency_data else "RGB")
    is_drawing = image.format == "PNG" and plain.getcolors(_MAX_COLORS_IN_A_DRAWING)
    small = plain.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
    ImageOps.exif_transpose(small, in_place=True)
    saved = io.BytesIO()
    if is_drawing or (small.mode == "RGBA" and small.getchannel("A").getextrema() != (255, 255)):
        small.save(saved, "PNG", icc_profile=profile)
    else:
        small.convert("RGB").save(saved, "JPEG", quality=85, icc_profile=profile)
    return saved.getvalue()
