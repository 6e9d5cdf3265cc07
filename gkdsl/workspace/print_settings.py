"""The print settings, and how they are read from a flag or from `gkdsl.yaml`. Lengths are in mm."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList, Reporter
from gkdsl.model.layout import CARD_SIZES, Layout
from gkdsl.model.record import Layer
from gkdsl.model.wording import choices
from gkdsl.schema import bundle
from gkdsl.syntax import strict_yaml
from gkdsl.workspace.files import Files, is_folder
from gkdsl.workspace.languages import language_code
from gkdsl.workspace.pictures import Pictures
from gkdsl.workspace.settings import Settings, validated, value_text

_BAD_URL = "expected a folder's address, such as https://example.org/cards/, or its full path"
_FULL_PATH = re.compile(r"(?i)(?:file:///?)?([a-z]:(?:/.*)?)|(?:file://)?/(?!/)(.*)")
_PAGES = re.compile(r"(?i)(?:www\.)?(?:drive\.google\.com|github\.com/[^/]+/[^/]+/(?:tree|blob))/")
_HOST = re.compile(r"(?:[\w-]+(?:\.[\w-]+)*\.?|\[[0-9A-Fa-f:.]+\])(?::[0-9]{1,5})?")
_MIN_CARD, _MAX_CARD = (60, 50), 280
_MAX_COPIES = 100
_THEME = ("print", "theme")
THEME_PICTURES = {"logo": 900, "background": 6000}  # each with the mm² that it is scaled for
_NUMBER = r"[0-9]{1,6}(?:\.[0-9]{1,6})?"
_LENGTH = re.compile(rf'([-+]?{_NUMBER})\s*(mm|cm|in|inch|inches|")?')
_MM = {"mm": Fraction(1), "cm": Fraction(10), "in": Fraction("25.4")}


def _length(text: str, default_unit: str | None, example: str) -> tuple[Fraction, str]:
    found = _LENGTH.fullmatch(text.strip().lower())
    if not found or not (unit := found[2] or default_unit):
        raise ValueError(f"expected a length such as {example}")
    return Fraction(found[1]), unit if unit in _MM else "in"


def _millimetres(text: str, least: int, most: int, example: str) -> float:
    value, unit = _length(text, "mm", example)
    if not least <= value * _MM[unit] <= most:
        raise ValueError(f"expected from {least} to {most} mm")
    return float(value * _MM[unit])


def _card_size(text: str) -> tuple[float, float]:
    if text.lower() in CARD_SIZES:
        return CARD_SIZES[text.lower()]
    found = re.fullmatch(rf"({_NUMBER})\s*[x×]\s*({_NUMBER})\s*(mm|cm|in)?", text.strip().lower())
    if not found:
        raise ValueError(f"expected {choices(CARD_SIZES)}, or millimetres such as 120x80")
    width, height = (float(Fraction(found[n]) * _MM[found[3] or "mm"]) for n in (1, 2))
    if width < _MIN_CARD[0] or height < _MIN_CARD[1] or max(width, height) > _MAX_CARD:
        least = "x".join(map(str, _MIN_CARD))
        raise ValueError(f"a card is at least {least} mm, and at most {_MAX_CARD} mm a side")
    return width, height


def _copies(text: str) -> int:
    if not (re.fullmatch("[0-9]{1,3}", text.strip()) and 1 <= int(text) <= _MAX_COPIES):
        raise ValueError(f"expected a whole number from 1 to {_MAX_COPIES}")
    return int(text)


def _offset(text: str) -> tuple[float, float]:
    if re.search(r"^[-+]?[0-9]+,[0-9]+\s*[a-z]", text.strip()):
        raise ValueError("write a decimal as 1.5mm, or right and down as 1mm,5mm")
    right, _, down = text.partition(",")
    return _millimetres(right, -20, 20, "2mm,-1mm"), _millimetres(down or "0", -20, 20, "2mm,-1mm")


def _mu(text: str) -> tuple[Fraction, str]:
    value, unit = _length(text, None, "4cm or 2in")
    if not 1 <= value * _MM[unit] <= 1000:
        raise ValueError("expected from 1 mm to 100 cm")
    return (value / 10, "cm") if unit == "mm" else (value, unit)


def _language(text: str) -> str:
    if not (code := language_code(text)):
        raise ValueError("expected a language's code, such as fr, de or pt_BR")
    return code


def _font_folder(text: str) -> Path:
    if not is_folder(Path(text)):
        raise ValueError(f"there is no folder {text}")
    return Path(text)


def _folder_address(text: str) -> str:
    """An absolute URL that a file's name can follow."""
    text = text.strip().replace("\\", "/")
    if not text.isprintable():
        raise ValueError(_BAD_URL)
    if re.search(r"(?i)\.(png|json)$", text):
        raise ValueError("give the address of the folder, without a file's name")
    # A path stays as it is typed, spaces and all, which is how the game itself saves one.
    path = _FULL_PATH.fullmatch(text)
    address = f"file:///{path[1] or path[2]}" if path else _web_address(text)
    return address if address.endswith("/") else f"{address}/"


def _web_address(text: str) -> str:
    try:
        parts = urlsplit(text)
    except ValueError:
        raise ValueError(_BAD_URL) from None
    if "@" in parts.netloc:
        raise ValueError("leave out the user name and the password, which every player could read")
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(parts.netloc):
        raise ValueError(_BAD_URL)
    if "?" in text or "#" in text:
        raise ValueError("a file's name must follow the address, so it can have no `?` or `#`")
    if _PAGES.match(f"{parts.netloc}{parts.path}"):
        raise ValueError("that site shows a page about each picture, and not the picture itself")
    path = quote(re.sub("%(?![0-9A-Fa-f]{2})", "%25", parts.path), safe="/%:@!$&'()*+,;=")
    return f"{parts.scheme}://{parts.netloc}{path}"


# Parsers for the settings that are not a word or a switch. Each raises ValueError with the reason.
PARSERS: dict[str, Callable[[str], Any]] = {
    "card": _card_size,
    "bleed": partial(_millimetres, least=0, most=10, example="3mm"),
    "gap": partial(_millimetres, least=0, most=50, example="3mm"),
    "margin": partial(_millimetres, least=0, most=50, example="10mm"),
    "copies": _copies,
    "offset": _offset,
    "mu": _mu,
    "language": _language,
    "fonts": _font_folder,
    "tts_url": _folder_address,
}


def setting_schemas() -> dict[str, Any]:
    """The settings that one build can choose. Of a theme, that is only its base."""
    return {**_print_schemas(), "theme": theme_schemas()["base"]}


def theme_schemas() -> dict[str, Any]:
    return dict(_print_schemas()["theme"]["properties"])


def _print_schemas() -> dict[str, Any]:
    return dict(bundle.load("settings")["properties"]["print"]["properties"])


def theme_section(printing: Mapping[str, Any]) -> dict[str, Any]:
    """The theme of a `print` section, in its long form."""
    theme = printing.get("theme", {})
    return {"base": Layout().theme} | (theme if isinstance(theme, dict) else {"base": theme})


def own_theme(settings: Settings, pictures: Pictures, problems: Reporter) -> dict[str, Any]:
    """What the project changes of its theme, with the content of each picture."""
    own = theme_section(settings.data.get("print", {}))
    del own["base"]
    for key, area in THEME_PICTURES.items():
        if name := own.pop(key, None):
            with problems.catching():
                at, layer = settings.at("print", "theme", key), Layer(1, settings.folder)
                own[key] = pictures.for_print(pictures.require(name, at, layer), area)
    return own


def parse_setting(name: str, text: str) -> Any:
    """Parses a setting from the text that `as_text` gives. Raises ValueError with the reason."""
    if not text and Layout._field_defaults[name] is None:
        return None
    if name in PARSERS:
        return PARSERS[name](text)
    words = setting_schemas()[name].get("enum")
    known = {word: word for word in words} if words else {"yes": True, "no": False}
    if text not in known:
        raise ValueError(f"expected {choices(known)}")
    return known[text]


def as_text(given: Mapping[str, Any]) -> dict[str, str]:
    """Every setting as text, from a `print` section and the defaults."""
    defaults = {**Layout._field_defaults, "card": next(iter(CARD_SIZES)), "offset": "0,0"}
    values = {**defaults, **given, "theme": theme_section(given)["base"].lower()}
    return {name: value_text(values[name]) for name in setting_schemas()}


def updated_yaml(settings: Settings, texts: Mapping[str, str]) -> str:
    """The new text of `gkdsl.yaml` with these settings. Only those that change are touched."""
    old = as_text(settings.data.get("print", {}))
    changed = {name: text for name, text in texts.items() if text != old[name]}
    document = settings.document
    if "theme" in changed and isinstance(settings.data.get("print", {}).get("theme"), dict):
        document = strict_yaml.with_values(document, _THEME, {"base": changed.pop("theme")})
    return strict_yaml.with_values(document, ["print"], changed).source.saved


def with_theme_value(settings: Settings, key: str, text: str) -> str:
    """The new text of `gkdsl.yaml` with this part of its theme. An empty one is removed."""
    document, printing = settings.document, settings.data.get("print", {})
    if not isinstance(printing.get("theme"), dict):
        document = strict_yaml.with_values(document, ["print"], {"theme": theme_section(printing)})
    document = strict_yaml.with_values(document, _THEME, {key: text})
    if not validated(document, errors := DiagnosticList()):
        raise DiagnosticError("bad-value", errors.all[0].message)
    return document.source.saved


def from_settings(settings: Settings, problems: Reporter) -> dict[str, Any]:
    """The parsed values of the `print` section."""
    found = {}
    texts = as_text(settings.data["print"])
    for name in settings.data["print"]:
        text = texts[name]
        try:
            text = str(Files({}).locate(settings.folder, text)) if name == "fonts" else text
            found[name] = PARSERS[name](text) if name in PARSERS else parse_setting(name, text)
        except ValueError as error:
            at = settings.at("print", name)
            problems.error("bad-value", f"`{name}` is not valid: {error}.", at)
    return found
