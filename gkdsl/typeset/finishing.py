"""Tells printers what Typst cannot: not to scale, which edge to flip on, and where to cut.

These are added to the end of Typst's own files. A PDF library would write every page again, which
makes a build a fifth slower.
"""

import re
import struct
import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_POINTS_TO_A_MM = 72 / 25.4
_DUPLEX = {"long-edge": "DuplexFlipLongEdge", "short-edge": "DuplexFlipShortEdge"}
_PNG_HEADER = 33  # bytes, to the end of the chunk that must come first


class Trim(NamedTuple):
    """What is left of a page once its edges are cut off, in mm from its bottom left."""

    box: tuple[float, float, float, float]
    bleed: float


def finished_pdf(pdf: bytes, duplex: str | None, trims: Mapping[int, Trim]) -> bytes:
    """`trims` is by page, from 1. With no `duplex`, the reader chooses."""
    last_table = int(pdf[pdf.rindex(b"startxref") :].split()[1])
    table, _, rest = pdf[last_table:].decode("latin-1").partition("trailer")
    trailer, starts = rest[: rest.rindex(">>")].strip(), table.split()[3::3]

    def entries(number: int) -> str:
        start = pdf.index(b"<<", int(starts[number]))
        return pdf[start : pdf.rindex(b">>", start, pdf.index(b"endobj", start))].decode("latin-1")

    [root] = _references(trailer, "Root")
    wishes = "/ViewerPreferences<</PrintScaling/None"
    wishes += f"/Duplex/{_DUPLEX.get(duplex, 'Simplex')}" if duplex else ""
    changed = {root: entries(root).replace("/ViewerPreferences<<", wishes)}
    [tree] = _references(changed[root], "Pages")
    pages = _references(entries(tree), "Kids")
    for page, (box, bleed) in trims.items():
        boxes = f"/TrimBox{_grown(box, 0)}/BleedBox{_grown(box, bleed)}"
        changed[pages[page - 1]] = entries(pages[page - 1]) + boxes
    added, table = "\n", "xref\n0 1\n0000000000 65535 f \n"
    for number in sorted(changed):
        table += f"{number} 1\n{len(pdf) + len(added):010} 00000 n \n"
        added += f"{number} 0 obj\n{changed[number]}>>\nendobj\n"
    end = f"trailer\n{trailer}/Prev {last_table}>>\nstartxref\n{len(pdf) + len(added)}\n%%EOF\n"
    return pdf + (added + table + end).encode("latin-1")


def _references(entries: str, key: str) -> list[int]:
    found = re.search(rf"/{key}[ \[]([0-9 R]+)", entries)
    assert found
    return [int(number) for number in found[1].split()[::3]]


def _grown(box: Iterable[float], by: float) -> str:
    sides = (side + way * by for side, way in zip(box, (-1, -1, 1, 1), strict=True))
    return f"[{' '.join(f'{max(0, side) * _POINTS_TO_A_MM:.3f}' for side in sides)}]"


def finished_png(png: bytes, ppi: float) -> bytes:
    """With its resolution, so that other programs know its true size."""
    to_a_metre = round(ppi / 0.0254)
    chunk = b"pHYs" + struct.pack(">IIB", to_a_metre, to_a_metre, 1)
    whole = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:_PNG_HEADER] + whole + png[_PNG_HEADER:]
