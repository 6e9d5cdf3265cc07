"""The licences of all that the site carries, as one text."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

_SEPARATOR = "=" * 80
_FILES = re.compile(r"(?i)licen[cs]e|copying|notice|authors|ofl")
# Their packages carry no licence of their own.
_IN_PYODIDE = {
    "CPython, by the Python Software Foundation": "Python-2.0",
    "Emscripten and musl, by their authors": "MIT",
    "LLVM's C++ libraries": "Apache-2.0",
    "libffi, Expat, HACL* and hiwire, by their authors": "MIT",
    "libmpdec, by Stefan Krah": "BSD-2-Clause",
    "zlib, by Jean-loup Gailly and Mark Adler": "Zlib",
    "bzip2, by Julian Seward": "bzip2-1.0.6",
    "Zstandard, by Meta Platforms": "BSD-3-Clause",
    "XZ Utils": "0BSD",
    "SQLite": "blessing",
}
_IN_TYPST = {
    "The font Libertinus Serif, by its authors": "OFL-1.1",
    "The font New Computer Modern, by Antonis Tsolomitis (GUST Font License)": "LPPL-1.3c",
    "The font DejaVu Sans Mono, by Bitstream and the DejaVu authors": "Bitstream-Vera",
}


def text(modules: Path, folders: Iterable[Path]) -> str:
    pyodide = json.loads((modules / "pyodide/package.json").read_bytes())
    source = f"Unchanged, from {pyodide['homepage']}. It holds:"
    sections = [
        _section(
            f"Pyodide {pyodide['version']}: {pyodide['license']}", source, *_bullets(_IN_PYODIDE)
        )
    ]
    found = distributions(path=[str(folder) for folder in folders])
    sections += [_library(one) for one in sorted(found, key=lambda one: one.name.lower())]
    standard = json.loads((modules / "spdx-license-list/spdx-full.json").read_bytes())
    expressions = re.findall(r"(?m)^[*#] .*: (.*)$", "".join(sections))
    named = set(re.findall(r"[\w.-]*\w", " ".join(expressions)))
    sections += [
        _section(f"The text of {name}", standard[name]["licenseText"])
        for name in sorted(named & standard.keys())
    ]
    heading = "This page runs gkdsl with the software below, under these licences.\n"
    return heading + "".join(sections)


def _library(library: Distribution) -> str:
    about = library.metadata.json
    name = about.get("license_expression") or str(about.get("license", "")).partition("\n")[0]
    parts = [*_bullets(_IN_TYPST)] if library.name == "typst" else []
    for file in sorted(library.files or ()):
        if "sboms" in file.parts:
            parts += _compiled_in(file.read_text(encoding="utf-8"))
        elif _FILES.match(file.name) and file.suffix != ".py":
            parts.insert(0, file.read_text(encoding="utf-8"))
    return _section(f"{library.name} {library.version}: {name or 'as follows'}", *parts)


def _compiled_in(sbom: str) -> Iterator[str]:
    for part in json.loads(sbom)["components"]:
        by = re.sub(r" <[^>]*>", "", f", by {part['author']}") if "author" in part else ""
        names = [
            one.get("expression") or one["license"].get("id") or one["license"]["name"]
            for one in part.get("licenses", ())
        ]
        yield f"* {part['name']} {part['version']}{by}: {' AND '.join(names)}"


def _bullets(parts: dict[str, str]) -> Iterator[str]:
    return (f"* {part}: {licence}" for part, licence in parts.items())


def _section(heading: str, *parts: str) -> str:
    return "\n".join(["", _SEPARATOR, f"# {heading}", "", *parts, ""])
