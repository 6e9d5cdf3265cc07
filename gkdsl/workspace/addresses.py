"""The address of a folder where another program will look for our files. Nothing is fetched."""

import re
from urllib.parse import quote, urlsplit

_EXPECTED = "expected a folder's address, such as https://example.org/cards/, or its full path"
_FULL_PATH = re.compile(r"(?i)(?:file:///?)?([a-z]:(?:/.*)?)|(?:file://)?/(?!/)(.*)")
_PAGES = re.compile(r"(?i)(?:www\.)?(?:drive\.google\.com|github\.com/[^/]+/[^/]+/(?:tree|blob))/")
_HOST = re.compile(r"(?:[\w-]+(?:\.[\w-]+)*\.?|\[[0-9A-Fa-f:.]+\])(?::[0-9]{1,5})?")


def folder_address(text: str) -> str:
    """It is absolute, and a file's name can follow it. Raises ValueError with the reason."""
    text = text.strip().replace("\\", "/")
    if not text.isprintable():
        raise ValueError(_EXPECTED)
    if re.search(r"(?i)\.(png|json)$", text):
        raise ValueError("give the address of the folder, without a file's name")
    # A path stays as it is typed, spaces and all, which is how the game itself saves one.
    path = _FULL_PATH.fullmatch(text)
    address = f"file:///{path[1] or path[2]}" if path else _on_the_web(text)
    return address if address.endswith("/") else f"{address}/"


def _on_the_web(text: str) -> str:
    try:
        parts = urlsplit(text)
    except ValueError:
        raise ValueError(_EXPECTED) from None
    if "@" in parts.netloc:
        raise ValueError("leave out the user and the password, which every player could read")
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(parts.netloc):
        raise ValueError(_EXPECTED)
    if "?" in text or "#" in text:
        raise ValueError("a file's name must follow the address, so it can have no `?` or `#`")
    if _PAGES.match(f"{parts.netloc}{parts.path}"):
        raise ValueError("that site shows a page about each picture, and not the picture itself")
    path = quote(re.sub("%(?![0-9A-Fa-f]{2})", "%25", parts.path), safe="/%:@!$&'()*+,;=")
    return f"{parts.scheme}://{parts.netloc}{path}"
