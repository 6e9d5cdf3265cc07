"""The card font, the user's own fonts, and which characters none of them can draw."""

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
from gkdsl.model.wording import listed

_BUNDLED = Path(str(files("fontpkg_fira_sans_condensed"))) / "files"
_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")


def fingerprint(folder: Path | None) -> Hashable:
    """A value that changes when the folder's fonts do, so that a running program sees new ones."""
    found = set()
    for path in folder.rglob("*") if folder else ():
        if path.suffix.lower() in _SUFFIXES:
            with suppress(OSError):
                found.add((path, (stat := path.stat()).st_size, stat.st_mtime_ns))
    return frozenset(found)


def fonts(folder: Path | None, with_book_fonts: bool = False) -> typst.Fonts:
    """The card font and the folder's, but not the system's, so cards look the same everywhere.

    The book's fonts, for its chapters, are those inside Typst.
    """
    return _fonts(folder, with_book_fonts, fingerprint(folder))


@cache
def _fonts(folder: Path | None, with_book_fonts: bool, _listing: Hashable) -> typst.Fonts:
    return typst.Fonts(False, with_book_fonts, [_BUNDLED, *([folder] if folder else [])])


def families(folder: Path | None) -> list[str]:
    """The card font, and then the user's own."""
    return list(dict.fromkeys(["Fira Sans", *sorted(f.family for f in fonts(folder).fonts())]))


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
        letters = set("".join(text for text in texts(part) if not text.isascii()))
        missing = [
            f"{letter} (U+{ord(letter):04X})"
            for letter in sorted(letters - {BLANK})
            if unicodedata.category(letter) not in ("Cc", "Cf", "Zs")
            and ord(letter) not in _drawable(folder, fonts_now)
        ]
        if missing:
            shown = listed(missing if len(missing) < 13 else [*missing[:12], "more"], "or")
            message = f"No font here can draw {shown}, so a box is printed instead."
            problems.warn("missing-glyph", message, at, Action("use_fonts"))
