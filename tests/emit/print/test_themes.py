"""Themes, insignia, and the place and crop of a picture."""

import io
import json
import random
from pathlib import Path

import pytest
import typst
from PIL import Image, ImageColor
from reading import pdf_text

import gkdsl.typeset

from support import record, tank

RED, BLUE = (255, 0, 0), (0, 0, 255)
# Each colour of text in a palette, with all that it is set on.
GROUNDS = {name: ["paper", "tint", "zebra", "panel-fill"] for name in ("text", "dark", "faint")}
GROUNDS |= {"on-band": ["band"], "on-solid": ["solid"], "on-head": ["head"]}
GROUNDS |= {"on-accent": ["accent"], "stamp": ["paper"]}


def contrast(one, other):
    def luminance(color):
        parts = [part / 255 for part in color]
        r, g, b = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05

    low, high = sorted(map(luminance, (one, other)))
    return high / low


def test_text_is_readable_whatever_the_colours(tmp_path):
    rng = random.Random(1)

    def color():
        parts = [rng.choice([0, 119, 255, rng.randrange(256), rng.randrange(256)]) for _ in "rgb"]
        return f"#{bytes(parts).hex()}"

    themes = [
        {key: color() for key in ("color", "accent", "paper", "text")}
        | {"design": rng.choice(["band", "ruled", "slanted"]), "ink": rng.random() < 0.1}
        | {"background": rng.choice(["", "black.png"]), "font": "Fira Sans"}
        for _ in range(200)
    ]
    style = Path(gkdsl.typeset.__file__).with_name("templates") / "style.typ"
    (main := tmp_path / "main.typ").write_bytes(
        style.read_bytes()
        + b"""#metadata(json(bytes(sys.inputs.themes)).map(theme => {
          let all = palette("#000000", theme.ink, theme: theme).pairs()
          all.filter(((_, it)) => type(it) == color).map(((k, it)) => (k, it.to-hex())).to-dict()
        }))"""
    )
    compiler = typst.Compiler(main, sys_inputs={"themes": json.dumps(themes)})
    palettes = json.loads(compiler.eval("query(metadata).first().value"))
    for theme, palette in zip(themes, palettes, strict=True):
        rgb = {name: ImageColor.getrgb(hex_) for name, hex_ in palette.items()}
        if theme["background"]:
            rgb["paper"] = [part * 0.82 for part in rgb["paper"]]
        for text, grounds in GROUNDS.items():
            for ground in grounds:
                shown = rgb.get(ground, rgb["paper"])
                assert contrast(rgb[text], shown) >= 4.5, (text, ground, theme)


def halves(file="flag.png", **options):
    """Red on the left, and blue on the right."""
    image = Image.new("RGB", (120, 60), RED)
    image.paste(BLUE, (60, 0, 120, 60))
    (image.rotate(90, expand=True) if options else image).save(file, **options)


def front(desk, *flags):
    assert desk.run("build", "--format", "png", *flags).status == 0
    return Image.open(io.BytesIO(Path("build/png/gear_krieg/tank.png").read_bytes())).convert("RGB")


def count(image, wanted):
    colors = image.getcolors(10**7)
    return sum(
        n for n, one in colors if all(abs(a - b) < 9 for a, b in zip(one, wanted, strict=True))
    )


@pytest.mark.parametrize("theme", ["manual", "pulp", "{font: DejaVu Sans Mono}"])
def test_a_theme_loses_no_text(desk, theme):
    words = [f"word{n}z" for n in range(200)]
    desk.write("gkdsl.yaml", f"print: {{theme: {theme}, card: poker, duplex: long-edge}}")
    desk.write("a.gk", tank(notes=f'"{" ".join(words)}"'))
    assert desk.run("build", "--format", "pdf").status == 0
    assert {*words} <= {*" ".join(pdf_text("build/gear_krieg.pdf")).split()}


def test_the_flag_changes_the_base_and_keeps_the_rest(desk):
    halves()
    desk.write("gkdsl.yaml", 'print: {theme: {base: manual, logo: flag.png, color: "#006400"}}')
    desk.write("a.gk", tank())
    manual, band = front(desk), front(desk, "--theme", "color")
    assert (manual.getpixel((3, 3)), band.getpixel((3, 3))) == ((243, 234, 208), (0, 100, 0))
    assert min(count(manual, BLUE), count(band, BLUE)) > 1000


def test_a_nation_s_cards_have_its_insignia(desk):
    halves()
    desk.write("a.gk", record('nation us "Us"', insignia='"flag.png"') + tank(nation="us"))
    card = front(desk)
    assert count(card.crop((0, 0, card.width // 5, card.height // 5)), BLUE) > 1000


@pytest.mark.parametrize("is_turned", [False, True])
def test_a_picture_is_cropped_as_it_is_seen(desk, is_turned):
    (exif := Image.Exif())[274] = 6
    halves("flag.jpg", **({"exif": exif} if is_turned else {}))
    desk.write("a.gk", tank(image='"flag.jpg"', crop_left=60))
    card = front(desk)
    assert (count(card, RED), count(card, BLUE) > 10000) == (0, True)


def test_a_picture_can_go_in_the_heading(desk):
    halves()
    desk.write("a.gk", tank(image='"flag.png"', image_place="heading"))
    card = front(desk)
    assert count(card.crop((0, 0, card.width, card.height // 5)), BLUE) == count(card, BLUE) > 1000


@pytest.mark.parametrize(
    ("theme", "fields", "message"),
    [
        ("gothic", {}, "expected `color`, `manual`, `pulp` or `ink`"),
        ("{logo: ../flag.png}", {}, "is outside the project"),
        ("{background: none.png}", {}, "There is no picture"),
        ("{accent: red}", {}, "`accent`"),
        ("pulp", {"image": '"flag.png"', "crop_top": 50, "crop_bottom": 50}, "at most 90%"),
    ],
)
def test_a_mistake_is_an_error(desk, theme, fields, message):
    halves()
    desk.write("gkdsl.yaml", f"print: {{theme: {theme}}}")
    desk.write("a.gk", tank(**fields))
    result = desk.run("check")
    assert (result.status, message in result.err) == (1, True)


def test_a_font_that_is_not_there_is_a_warning(desk):
    desk.write("gkdsl.yaml", "print: {theme: {font: Stencil}}")
    desk.write("a.gk", tank())
    assert "warning[missing-font]" in desk.run("build", "--format", "pdf").err


def test_a_wider_font_cuts_no_counter_s_name(desk):
    desk.run("build", "--only", "pass_patrol_germany", "--format", "counters", "--theme", "manual")
    assert "…" not in "".join(pdf_text("build/gear_krieg-counters.pdf"))
