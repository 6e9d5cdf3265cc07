"""Adds to a PDF what Typst cannot write: not to scale, which edge to flip on, and bleed boxes."""

import io
from collections.abc import Iterable

from pypdf import PdfReader
from pypdf.generic import DictionaryObject, NameObject, NumberObject, RectangleObject

from gkdsl.model.layout import Layout

_POINTS_PER_MM = 72 / 25.4
_DUPLEX = {"long-edge": "/DuplexFlipLongEdge", "short-edge": "/DuplexFlipShortEdge"}


def with_printer_settings(pdf: bytes, layout: Layout, has_cards: bool) -> bytes:
    reader = PdfReader(io.BytesIO(pdf))
    preferences = DictionaryObject({NameObject("/PrintScaling"): NameObject("/None")})
    if has_cards:
        preferences[NameObject("/Duplex")] = NameObject(_DUPLEX.get(layout.duplex, "/Simplex"))
    reader.root_object[NameObject("/ViewerPreferences")] = preferences
    trimmed = [page for page in reader.pages if "/TrimBox" in page]
    bleed = layout.bleed * _POINTS_PER_MM
    for page in trimmed:
        left, bottom, right, top = page.trimbox
        corner = max(0, left - bleed), max(0, bottom - bleed)
        page.bleedbox = RectangleObject((*corner, right + bleed, top + bleed))
    return _append_update(pdf, reader.trailer, [reader.root_object, *trimmed])


def _append_update(
    pdf: bytes, trailer: DictionaryObject, changed: Iterable[DictionaryObject]
) -> bytes:
    """Appends an incremental update. `PdfWriter` would first read and copy every card."""
    (file := io.BytesIO()).write(pdf + b"\n")
    table = [b"xref\n0 1\n0000000000 65535 f \n"]
    by_number = {one.indirect_reference.idnum: one for one in changed if one.indirect_reference}
    for number in sorted(by_number):
        table.append(b"%d 1\n%010d 00000 n \n" % (number, file.tell()))
        file.write(b"%d 0 obj\n" % number)
        by_number[number].write_to_stream(file)
        file.write(b"\nendobj\n")
    start = file.tell()
    file.writelines([*table, b"trailer\n"])
    trailer[NameObject("/Prev")] = NumberObject(int(pdf.rpartition(b"startxref")[2].split()[0]))
    trailer.write_to_stream(file)
    file.write(b"\nstartxref\n%d\n%%%%EOF\n" % start)
    return file.getvalue()
