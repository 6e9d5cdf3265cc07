"""Where cards land on the paper, in what order, and what the printer is told."""

import re
from itertools import pairwise
from pathlib import Path

import pdfplumber
import pypdfium2
import pytest
from reading import MM, faces, pages, pdf_text

from support import record, tank

CARD = (127, 76.2)


def wire(count):
    return "".join(record(f"obstacle o{n}", tv=n) for n in range(count))


def preferences(path="build/gear_krieg.pdf"):
    with pdfplumber.open(path) as pdf:
        return {key: value.name for key, value in pdf.doc.catalog["ViewerPreferences"].items()}


def boxes(name):
    """By a second reader, which follows the file's table of objects strictly."""
    pdf = pypdfium2.PdfDocument("build/gear_krieg.pdf")
    found = [getattr(page, f"get_{name}")(fallback_ok=False) for page in pdf]
    pdf.close()
    return [box and [round(side * MM, 1) for side in box] for box in found]


def test_a3_with_a_gap_and_a_margin(desk):
    desk.build(wire(9), "--format", "pdf", "--paper", "A3", "--gap", "5mm", "--margin", "2cm")
    first, second = pages()
    assert {round(first.width * MM), round(first.height * MM)} == {297, 420}
    placed = faces(first, *CARD)
    assert (len(placed), len(faces(second, *CARD))) == (6, 3)
    assert min(min(box[:2]) for box in placed) >= 20
    lefts, tops = (sorted({box[side] for box in placed}) for side in (0, 1))
    assert {round(b - a, 1) for a, b in pairwise(lefts)} == {132}
    assert {round(b - a, 1) for a, b in pairwise(tops)} == {81.2}


def test_no_margin_holds_more_and_says_that_the_ruler_is_gone(desk):
    desk.write("gkdsl.yaml", "print: {margin: 0, card: 105x74, copies: 8}")
    result = desk.build(wire(1), "--format", "pdf")
    [page] = pages()
    assert len(faces(page, 105, 74)) == 8
    assert "no room for the ruler" in result.err
    assert "actual size" not in pdf_text()[0]


@pytest.mark.parametrize("flag", ["--copies=0", "--copies=1.5", "--gap=-1", "--margin=9cm"])
def test_a_setting_out_of_range(desk, flag):
    desk.write("cards/a.gk", wire(1))
    result = desk.run("build", flag)
    assert result.status == 2
    assert "expected" in result.err


def test_a_deck_runs_by_nation_kind_and_year(desk):
    text = (
        tank("a", "Fifth", nation=None)
        + record('squad b "Third"', nation="germany", year=1939, troopers='"A"(rifle)')
        + tank("c", "Second", year=1944)
        + tank("d", "Fourth", nation="ussr", year=1939)
        + tank("e", "First", year=1941)
    )
    desk.build(text, "--format", "pdf")
    printed = " ".join(pdf_text())
    places = [printed.index(name) for name in ("First", "Second", "Third", "Fourth", "Fifth")]
    assert places == sorted(places)


def test_each_force_and_each_copy_of_one_starts_a_new_sheet(desk):
    text = tank("a", "Alpha") + tank("b", "Bravo")
    text += record('force f "Red"', units="a") + record('force g "Blue"', units="b")
    desk.build(text, "--format", "pdf", "--only", "f,g", "--copies", "2", "--duplex", "long-edge")
    printed = pdf_text()
    assert not any("Alpha" in page and "Bravo" in page for page in printed)
    rosters = [n for n, page in enumerate(printed) if "Roster" in page]
    assert [printed[n].split()[0] for n in rosters] == ["Red", "Red", "Blue", "Blue"]
    assert [n % 2 for n in rosters] == [0] * 4
    trims = boxes("trimbox")
    assert all(trims[n] is None and trims[n + 2] == trims[n + 3] is not None for n in rosters)


@pytest.mark.parametrize(
    ("duplex", "edge"),
    [
        ("none", "Simplex"),
        ("long-edge", "DuplexFlipLongEdge"),
        ("short-edge", "DuplexFlipShortEdge"),
    ],
)
def test_the_printer_is_told_not_to_scale_and_where_to_cut(desk, duplex, edge):
    desk.build(wire(4), "--format", "pdf", "--bleed", "3mm", "--duplex", duplex)
    assert preferences() == {"PrintScaling": "None", "Duplex": edge}
    bled = faces(next(pages()), 133, 82.2)
    around = [round(side, 1) for side in (*bled[0][:2], *bled[-1][2:])]
    assert boxes("bleedbox")[0] == around
    assert boxes("trimbox")[0] == pytest.approx(
        [a + b for a, b in zip(around, (3, 3, -3, -3), strict=True)]
    )


def test_every_entry_in_the_tables_of_objects_is_exact(desk):
    """Most readers repair a wrong one in silence, and a printer may not."""
    desk.build(tank(name="startxref 7 %%EOF") + wire(9), "--format", "pdf", "--bleed", "2mm")
    pdf = Path("build/gear_krieg.pdf").read_bytes()
    start, entries = int(pdf.split()[-2]), []
    while start:
        table = re.compile(rb"xref\s(.*?)trailer(.*?)startxref", re.DOTALL).match(pdf, start)
        for first, rows in re.findall(rb"(?m)^(\d+) \d+\n((?:\d{10} \d{5} [nf]\s\s)+)", table[1]):
            entries += [(n, row) for n, row in enumerate(rows.splitlines(), int(first)) if n]
        start = int(before[1]) if (before := re.search(rb"/Prev (\d+)", table[2])) else 0
    # The catalog and the three pages are there twice.
    assert len(entries) - len(dict(entries)) == 4
    assert all(pdf.startswith(b"%d 0 obj" % n, int(row[:10])) for n, row in entries)


def test_a_grid_that_fills_the_paper_is_trimmed_nowhere(desk):
    desk.build(wire(1), "--format", "pdf", "--margin", "0", "--card", "148.5x105")
    assert boxes("mediabox") == [[0, 0, 297, 210]]
    assert boxes("trimbox")[0] in (None, [0, 0, 297, 210])


def test_equal_sources_give_equal_bytes_and_a_sheet_names_no_duplex_edge(desk):
    for out in ("build", "again"):
        desk.build("force f {}", "--format", "pdf,summary", "--out", out)
    for name in ("gear_krieg.pdf", "gear_krieg-summary.pdf"):
        assert Path("build", name).read_bytes() == Path("again", name).read_bytes()
    assert preferences("build/gear_krieg-summary.pdf") == {"PrintScaling": "None"}
