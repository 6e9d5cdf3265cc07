"""PNGs and JPEGs: whether they are whole, and scaling them down to what paper can show."""

import io
from math import sqrt

from PIL import Image, ImageFile, ImageOps
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from gkdsl.model.card import picture_format
from gkdsl.workspace import small_photos

_PIXELS_TO_A_SQUARE_MM = (300 / 25.4) ** 2
_COLORS_IN_A_DRAWING = 1024
FAULTS = (OSError, ValueError, SyntaxError)


def _opened(content: bytes) -> ImageFile.ImageFile:
    """Only the header is read, so nothing is unpacked before its size is known."""
    reader = PngImageFile if picture_format(content) == "png" else JpegImageFile
    return reader(io.BytesIO(content))


def pixels(content: bytes) -> int:
    width, height = _opened(content).size
    return width * height


def is_small(content: bytes) -> bool:
    return len(content) <= small_photos.BYTES and pixels(content) <= small_photos.PIXELS


def is_whole(content: bytes) -> bool:
    image = _opened(content)
    image.draft(None, (1, 1))
    try:
        image.load()
    except FAULTS:
        return False
    return True


def scaled(content: bytes, area: float) -> bytes:
    """To cover so many mm² at most. What is missing of a damaged picture is left blank."""
    image = _opened(content)
    share = min(1, sqrt(area * _PIXELS_TO_A_SQUARE_MM / (image.width * image.height)))
    size = max(1, round(image.width * share)), max(1, round(image.height * share))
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
    is_drawing = image.format == "PNG" and plain.getcolors(_COLORS_IN_A_DRAWING)
    small = plain.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
    ImageOps.exif_transpose(small, in_place=True)
    saved = io.BytesIO()
    if is_drawing or (small.mode == "RGBA" and small.getchannel("A").getextrema() != (255, 255)):
        small.save(saved, "PNG", icc_profile=profile)
    else:
        small.convert("RGB").save(saved, "JPEG", quality=85, icc_profile=profile)
    return saved.getvalue()
