"""The Python libraries that go with the site, in the order that the page downloads them.

They are listed, since resolving for this platform picks an empty release where a wheel is missing.
Their versions are CI's, from `.ci/constraints.txt`.
"""

from typing import NamedTuple

# These change with the Pyodide in `package.json`.
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"


class Download(NamedTuple):
    name: str
    title: str  # its name for the user
    libraries: tuple[str, ...]


FIRST = Download(
    "libraries",
    "gkdsl's libraries",
    (
        *("lark", "pyyaml", "jinja2", "markupsafe", "webencodings", "markdown-it-py", "mdurl"),
        *("jsonschema", "jsonschema-specifications", "referencing", "attrs"),
        *("icepool", "rich", "polib"),
    ),
)
DEFERRED = (
    Download("sheets", "the spreadsheet reader", ("python-calamine", "chardet", "xlsxwriter")),
    Download(
        "typst", "the card printer", ("typst", "fontpkg-fira-sans-condensed", "fonttools", "pypdf")
    ),
)
# Their wheels are all for other platforms, but they work without their compiled parts.
PURE_PYTHON = {"pyyaml", "markupsafe"}
# `studio/browser/missing_libraries.py` has the words for any of these that a page can ask for.
LEFT_OUT = {"filelock", "pillow", "pygls", "starlette", "uvicorn", "watchfiles"}
