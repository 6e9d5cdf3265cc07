"""Finds and checks the pictures that records name. They must be inside the project's folder."""

import io
from pathlib import Path

from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from gkdsl.model.diagnostic import Refusal
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.typeset.typesetter import can_draw, picture_format
from gkdsl.workspace import files

_MOST_PIXELS = 50_000_000


def locate(name: str, at: Span, folder: Path) -> Path:
    relative = Path(name.replace("\\", "/"))
    places = [files.real(base / relative) for base in (Path(at.source.name).parent, folder)]
    inside = [place for place in places if place.is_relative_to(files.real(folder))]
    found = next(filter(files.is_file, inside), None)
    if found is None and len(inside) < len(places):
        hint = f"Copy it into {folder}, the project's folder."
        raise Refusal("bad-image", f"The picture {quoted(name)} is outside the project.", at, hint)
    if found is None:
        hint = (
            f"It must be inside {folder}, the project's folder. A `gkdsl.yaml` marks that folder."
        )
        raise Refusal("bad-image", f"There is no picture {quoted(name)}.", at, hint)
    _verify(files.read(found), name, at)
    return found


def _verify(content: bytes, name: str, at: Span) -> None:
    hint = "Save it again as a PNG, a JPEG or an SVG."
    refusal = Refusal("bad-image", f"{quoted(name)} cannot be read as a picture.", at, hint)
    if picture_format(content) != "svg":
        # Only the header is read here, so nothing is unpacked before its size is known.
        reader = PngImageFile if picture_format(content) == "png" else JpegImageFile
        try:
            with reader(io.BytesIO(content)) as image:
                pixels = image.width * image.height
        except (OSError, ValueError, SyntaxError):
            raise refusal from None
        if pixels > _MOST_PIXELS:
            message = f"A picture can have at most {_MOST_PIXELS // 10**6} megapixels."
            raise Refusal("limit", message, at, "A card needs about 600 × 400 pixels.")
    if not can_draw(content):
        raise refusal
