"""No output tells where a picture was taken, who made it, or where the project is kept."""

import base64
import gzip
import io
import re
import subprocess
import sys
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageChops, ImageCms, PngImagePlugin
from reading import pages

import gkdsl
from gkdsl.emit.formats import FORMATS

from support import first_is_quick, tank

SECRET = "Ash Lane 14"
RED, BLUE = (220, 30, 30), (30, 30, 220)


def profile():
    """sRGB with red and blue swapped, named for its owner."""
    plain = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = plain.replace(b"rXYZ", b"tXYZ").replace(b"bXYZ", b"rXYZ").replace(b"tXYZ", b"bXYZ")
    named = swapped.replace("sRGB built-".encode("utf-16-be"), SECRET.encode("utf-16-be"))
    assert named != swapped
    return named[:8] + b"\4\0" + named[10:]  # a PDF takes no later version


def photo(kind, size=(60, 30), orientation=1, **options):
    image = Image.new("RGB", size, RED)
    image.paste(BLUE, (size[0] // 2, 0, *size))
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[ExifTags.Base.Artist], exif[ExifTags.Base.Orientation] = SECRET, orientation
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = SECRET
    text.add_text("Author", SECRET, zip=True)
    text.add_itxt("XML:com.adobe.xmp", SECRET)
    text.add(b"prVt", SECRET.encode(), after_idat=True)
    notes = {"exif": exif, "pnginfo": text, "comment": SECRET, "xmp": SECRET.encode()}
    image.save(file := io.BytesIO(), kind, **notes, **options)
    content = file.getvalue()
    if kind == "JPEG":
        # IPTC, a thumbnail, and a comment after the last scan.
        iptc, thumbnail, comment = (
            bytes([0xFF, marker, 0, len(start + SECRET) + 2]) + (start + SECRET).encode()
            for marker, start in ((0xED, "Photoshop 3.0\0"), (0xE0, "JFXX\0\x10"), (0xFE, ""))
        )
        content = content[:2] + iptc + thumbnail + content[2:-2] + comment + content[-2:]
    return content + SECRET.encode()


def svg(inner):
    return f"""<?xml version="1.0"?><!-- {SECRET} --><?editor {SECRET}?>
        <!DOCTYPE svg [<!ENTITY who "{SECRET}"><!ENTITY wide "60">]>
        <svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"
          xmlns:ink="http://example.org/{SECRET.replace(" ", "")}" ink:docname="&who;"
          content="{SECRET}" data-name="{SECRET}" width="&wide;" height="30">
        <title>{SECRET}</title><desc>{SECRET}</desc><metadata><p>{SECRET}</p></metadata>
        <style>/* {SECRET} */ @font-face {{ src: url("/Users/{SECRET}/a.ttf") }}
          g > .a {{ fill: url("#red") }}</style>
        <ink:view>{SECRET}</ink:view>{SECRET}<a x:href="file:///{SECRET}">{inner}</a>
        </svg>""".encode()


def embedding(content, kind):
    data = base64.encodebytes(content).decode()
    return svg(f'<image width="60" height="30" x:href="data:image/{kind};base64,{data}"/>')


SHAPES = f"""<linearGradient id="red"><stop stop-color="rgb{RED}"/></linearGradient>
    <g><rect class="a" width="30" height="30"/></g>
    <path d="M0 0h30v30h-30z" transform="translate(30)" style="fill: rgb{BLUE}"/>"""
PICTURES = {
    "jpeg": photo("JPEG"),
    "progressive": photo("JPEG", progressive=True, restart_marker_blocks=1),
    "large_jpeg": photo("JPEG", (2000, 1000)),
    "png": photo("PNG"),
    "large_png": photo("PNG", (2000, 1000)),
    "svg": svg(SHAPES),
    "svgz": gzip.compress(svg(SHAPES)),
    **{f"{k}_in_svg": embedding(photo(k.upper()), k) for k in ("jpeg", "png", "gif", "webp")},
    "svg_in_svg": embedding(embedding(photo("JPEG"), "jpeg"), "svg+xml"),
}


def layers(content):
    """It, and all that can be unpacked from it."""
    yield content
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from layers(archive.read(name))
    for packed in re.finditer(rb"\A(?=\x1f\x8b)|(?<=stream\n)|(?<=\0\0)(?=x\x9c)", content):
        with suppress(zlib.error):
            yield from layers(zlib.decompressobj(47).decompress(content[packed.end() :]))
    for text in re.findall(rb"[A-Za-z0-9+/\n]{100,}", content):
        with suppress(ValueError):
            yield from layers(base64.b64decode(text + b"=="))


def holds(content, text=SECRET):
    spellings = text.encode(), text.encode("utf-16-be")
    return any(spelling in layer for layer in layers(content) for spelling in spellings)


def leaks(text=SECRET):
    return [p for p in Path("build").rglob("*") if p.is_file() and holds(p.read_bytes(), text)]


def printed(desk, content):
    desk.write("cards/p.img", content)
    desk.build(tank(image='"p.img"'), "--format", "pdf,kit")
    assert leaks() == []
    page = next(pages())
    area = [page.images[0][side] for side in ("x0", "top", "x1", "bottom")]
    return page.crop(area).to_image(40).original.convert("RGB")


def is_red(image, x, y):
    red, _, blue = image.getpixel((int(image.width * x), int(image.height * y)))
    assert abs(red - blue) > 120
    return red > blue


@pytest.mark.slow
def test_no_output_holds_metadata_or_the_projects_place(desk, tmp_path):
    for name, content in PICTURES.items():
        assert holds(content), name
        desk.write(f"pictures/{name}", content)
    desk.write("pack/b.gk", tank("theirs", image='"p.jpg"'))
    desk.write("pack/p.jpg", photo("JPEG", (50, 50)))
    desk.write("cover.jpg", photo("JPEG", (40, 40)))
    desk.write("c.md", "![A map](map.png)")
    desk.write("map.png", photo("PNG", (70, 70)))
    book = "book: {cover: cover.jpg, chapters: c.md}"
    desk.write("gkdsl.yaml", f"uses: {tmp_path.as_posix()}/pack\n{book}")
    units = "".join(tank(name, name, image=f'"pictures/{name}"') for name in PICTURES)
    desk.write("cards/a.gk", units + "force all_of_them { units: theirs, jpeg }")
    desk.ok("build", tmp_path, "--out", tmp_path / "build", "--format", ",".join(FORMATS))
    assert leaks() == leaks(tmp_path.name) == []
    drawn = {name: Image.open(f"build/png/gear_krieg/{name}.png") for name in PICTURES}
    for name, card in drawn.items():
        for color in (RED, BLUE):
            apart = ImageChops.difference(card.convert("RGB"), Image.new("RGB", card.size, color))
            assert sum(apart.convert("L").histogram()[:6]) > 10_000, name


@pytest.mark.parametrize(
    ("kind", "size"),
    first_is_quick([(k, s) for k in ("JPEG", "PNG") for s in ((60, 30), (2000, 1000))]),
)
def test_it_stands_upright_in_its_own_colors(desk, kind, size):
    seen = printed(desk, photo(kind, size, orientation=6, icc_profile=profile()))
    assert seen.height > seen.width
    assert (is_red(seen, 0.5, 0.25), is_red(seen, 0.5, 0.75)) == (False, True)


def test_a_picture_that_is_cut_short_loses_it_too(desk):
    assert is_red(printed(desk, photo("JPEG", (600, 300))[:-500]), 0.25, 0.25)


@pytest.mark.slow
def test_it_needs_no_pillow(desk):
    small = [name for name in PICTURES if "large" not in name]
    for name in small:
        desk.write(f"cards/{name}", PICTURES[name])
    desk.write("cards/a.gk", "".join(tank(name, name, image=f'"{name}"') for name in small))
    script = "import sys; sys.modules['PIL'] = None; import gkdsl.__main__"
    subprocess.run([sys.executable, "-c", script, "build", "--format", "pdf,html"], check=True)
    assert leaks() == []


@pytest.mark.parametrize("tag", ["image", "use"])
def test_an_svg_cannot_link_to_another_file(desk, tag):
    outside = desk.write("private/p.svg", svg(SHAPES)).resolve()
    desk.write("cards/p.svg", svg(f'<{tag} x:href="{outside}"/>'))
    desk.write("cards/a.gk", tank(image='"p.svg"'))
    [problem] = gkdsl.check("cards")
    assert problem["message"] == "The picture `p.svg` links to another file, `p.svg`."
