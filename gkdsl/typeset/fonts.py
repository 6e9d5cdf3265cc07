"""The card font, the user's own fonts, and which characters none of them can draw."""

import json
import logging
import unicodedata
from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

import typst

from gkdsl.model.card import BLANK, texts
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.hints import Action
from gkdsl.model.span import Span
from gkdsl.model.theme import CARD_FONT, Theme
from gkdsl.model.wording import choices, listed, quoted

_BUNDLED = Path(str(files("fontpkg_fira_sans_condensed"))) / "files"
# The card font has all of these, so most cards need no font's file to be read.
COMMON_LETTERS = frozenset(map(chr, range(0x17F))) | set("−–—‘’“”„…≈≤≥→")
_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")


def fingerprint(folder: Path | None) -> Hashable:
    """A value that changes when the folder's fonts do, so that a running program sees new ones."""
    found = set()
    for path in folder.rglob("*") if folder else ():
        if path.suffix.lower() in _SUFFIXES:
            with suppress(OSError):
                found.add((path, (stat := path.stat()).st_size, stat.st_mtime_ns))
    return frozenset(found)


def fonts(folder: Path | None, with_typsts: bool = False) -> typst.Fonts:
    """The card font and the folder's, but not the system's, so cards look the same everywhere.

    Those inside Typst are for the book's chapters, and for a theme.
    """
    return _fonts(folder, with_typsts, fingerprint(folder))


@cache
def _fonts(folder: Path | None, with_typsts: bool, _listing: Hashable) -> typst.Fonts:
    return typst.Fonts(False, with_typsts, [_BUNDLED, *([folder] if folder else [])])


def families(folder: Path | None) -> list[str]:
    """The card font, and then the user's own."""
    return list(dict.fromkeys([CARD_FONT, *sorted(f.family for f in fonts(folder).fonts())]))


def theme_families(folder: Path | None) -> list[str]:
    """The fonts that a theme may name."""
    found = {font.family for font in fonts(folder, with_typsts=True).fonts()}
    return [CARD_FONT, *sorted(found - {CARD_FONT, "New Computer Modern Math"})]


def check_theme_fonts(theme: Theme, folder: Path | None, problems: Reporter) -> None:
    for name in sorted({theme.font, theme.title_font} - {CARD_FONT}):
        if name.lower() not in map(str.lower, known := theme_families(folder)):
            message = f"The theme's font {quoted(name)} is not here, so {CARD_FONT} is used."
            hint = f"Choose {choices(known)}, or put its files in the folder that `fonts` names."
            problems.warn("missing-font", message, hint=hint)


def relative_size(family: str, folder: Path | None) -> float:
    """The size at which a font is about as wide as the card font, which cards are planned for."""
    return 1 if family == CARD_FONT else _relative_size(family, folder, fingerprint(folder))


@cache
def _relative_size(family: str, folder: Path | None, _listing: Hashable) -> float:
    template = Path(__file__).with_name("templates") / "font_size.typ"
    found = fonts(folder, with_typsts=True)
    compiler = typst.Compiler(template, font_paths=found, sys_inputs={"font": family})
    return float(json.loads(compiler.eval("query(metadata).first().value")))


@cache
def _drawable(folder: Path | None, _listing: Hashable) -> frozenset[int]:
    from fontTools.ttLib import TTFont

    logging.getLogger("fontTools").setLevel(logging.CRITICAL)
    font_files = {(str(_BUNDLED / "FiraSansCondensed-Regular.ttf"), 0)}
    for font in fonts(folder).fonts():
        if font.path and Path(font.path).parent != _BUNDLED:
            font_files.add((font.path, font.index))
    found: set[int] = set()
    for path, index in font_files:
        with TTFont(path, fontNumber=index, lazy=True) as font_file:
            found.update(font_file.getBestCmap() or ())
    return frozenset(found)


def check_glyphs(
    parts: Iterable[tuple[object, Span | str]], folder: Path | None, problems: Reporter
) -> None:
    """Warns of characters that no font has. Typst draws a box for each, and says nothing."""
    fonts_now = fingerprint(folder)
    for part, at in parts:
        letters = set("".join(texts(part)))
        missing = [
            f"{letter} (U+{ord(letter):04X})"
            for letter in sorted(letters - COMMON_LETTERS - {BLANK})
            if unicodedata.category(letter) not in ("Cc", "Cf", "Zs")
            and ord(letter) not in _drawable(folder, fonts_now)
        ]
        if missing:
            shown = listed(missing if len(missing) < 13 else [*missing[:12], "more"], "or")
            message = f"No font here can draw {shown}, so a box is printed instead."
            problems.warn("missing-glyph", message, at, Action("use_fonts"))
