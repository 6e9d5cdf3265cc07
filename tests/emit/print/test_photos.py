"""An author's pictures, as cameras and paint programs save them."""

import io
import random
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import ExifTags, Image
from reading import pages

import gkdsl
from gkdsl.workspace.picture_formats import is_small_and_intact

from support import first_is_quick, tank

RED, BLUE = (220, 30, 30), (30, 30, 220)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def noise(width, height):
    return Image.frombytes("RGB", (width, height), random.Random(1).randbytes(3 * width * height))


def halves(mode="RGB"):
    image = Image.new("RGB", (2400, 1200), RED)
    image.paste(BLUE, (1200, 0, 2400, 1200))
    return image.convert(mode)


def printed(desk, content):
    """The pixels that the PDF holds, and how the picture looks on the page."""
    desk.write("cards/p.img", content)
    desk.build(tank(image='"p.img"'), "--format", "pdf")
    for page in pages():
        [image] = page.images
        area = [image[side] for side in ("x0", "top", "x1", "bottom")]
        return image["srcsize"], page.crop(area).to_image(40).original.convert("RGB")
    raise AssertionError


def is_near(image, x, y, color):
    pixel = image.getpixel((int(image.width * x), int(image.height * y)))
    return max(abs(a - b) for a, b in zip(pixel, color, strict=True)) < 45


@pytest.mark.slow
def test_a_phone_photo_is_scaled_down_to_print_resolution(desk):
    photo = saved(noise(4032, 3024), "JPEG", quality=85)
    (width, height), _ = printed(desk, photo)
    assert width / height == pytest.approx(4 / 3, abs=0.01)
    assert 800 < width < 1000
    assert Path("build/gear_krieg.pdf").stat().st_size < 10e6 / 24 < len(photo) / 10


def test_a_photo_taken_sideways_stands_upright(desk):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    (width, height), seen = printed(desk, saved(halves(), "JPEG", exif=exif))
    assert height > width
    assert is_near(seen, 0.5, 0.3, RED)
    assert is_near(seen, 0.5, 0.7, BLUE)


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "kind"), [("P", "PNG"), ("RGBA", "PNG"), ("CMYK", "JPEG")])
def test_colors_survive(desk, mode, kind):
    _, seen = printed(desk, saved(halves(mode), kind))
    assert is_near(seen, 0.3, 0.5, RED)


@pytest.mark.slow
def test_deep_greys_and_clear_parts_survive(desk):
    _, seen = printed(desk, saved(Image.new("I;16", (2000, 1000), 128 * 256), "PNG"))
    assert is_near(seen, 0.5, 0.5, (128, 128, 128))
    _, seen = printed(desk, saved(Image.new("RGBA", (2000, 1000), (0, 0, 0, 0)), "PNG"))
    assert is_near(seen, 0.5, 0.5, (255, 255, 255))


@pytest.mark.parametrize(
    ("kind", "options"),
    first_is_quick([("PNG", {}), ("JPEG", {}), ("JPEG", {"progressive": True})]),
)
def test_a_truncated_picture_warns_and_still_prints(desk, kind, options):
    whole = saved(noise(300, 200), kind, **options)
    assert printed(desk, whole[: len(whole) * 2 // 3])[0] == (300, 200)
    [problem] = gkdsl.check("cards")
    assert (problem["code"], problem["severity"], problem["line"]) == (
        "damaged-image",
        "warning",
        12,
    )
    desk.write("cards/p.img", whole + b"a video, as a phone adds")
    assert gkdsl.check("cards") == []


def test_pictures_state_their_resolution(desk):
    desk.build(tank(), "--format", "png,tts")
    for name, cards in (("png/gear_krieg/tank.png", 1), ("tts/gear_krieg-1.png", 5)):
        with Image.open(f"build/{name}") as image:
            image.load()
            assert image.width / image.info["dpi"][0] * 25.4 == pytest.approx(127 * cards, abs=1)


@pytest.mark.slow
def test_a_small_picture_is_checked_and_printed_without_pillow(desk):
    desk.write("cards/p.jpg", saved(noise(300, 200), "JPEG", progressive=True))
    desk.write("cards/p.png", saved(Image.new("RGBA", (1000, 1000)), "PNG"))
    desk.write("cards/a.gk", tank(image='"p.jpg"') + tank("other", image='"p.png"'))
    script = "import sys; sys.modules['PIL'] = None; import gkdsl.__main__"
    subprocess.run([sys.executable, "-c", script, "build", "--format", "pdf"], check=True)
    assert {image["srcsize"] for page in pages() for image in page.images} >= {(300, 200)}


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_small_picture_that_is_cut_anywhere_is_never_taken_for_whole(kind):
    whole = saved(noise(20, 20), kind)
    assert is_small_and_intact(whole)
    assert not any(is_small_and_intact(whole[:end]) for end in range(len(whole)))
