"""One report, drawn by the terminal and by the studio."""

import lxml.html
import pytest

from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace
from gkdsl.reports.model import (
    Badge,
    Bullets,
    FactList,
    Multiline,
    Paragraph,
    Preformatted,
    Report,
    ReportRow,
    ReportSection,
    ReportTable,
    UnitLink,
    Wording,
    columns,
)
from gkdsl.reports.text import report_lines
from gkdsl.studio.render import render

TERMINAL = """\
Closed
  a  1
     2
  <pre>

Table
  id    cost
  t26  cheap  <b>note
  <i>      3

Verdict
It is fair:
  one
"""


@pytest.fixture(scope="module")
def report():
    catalog = open_workspace([]).catalog("gear_krieg")
    link = UnitLink(catalog, catalog.unit(("vehicle", "t26"), Unit))
    rows = [ReportRow([link, Badge("cheap", "bargain")], "<b>note"), ReportRow(["<i>", "3"])]
    closed = [FactList([("a", Multiline(["1", "2"]))]), Preformatted(["<pre>"])]
    return Report(
        [
            ReportSection("Closed", closed, "closed", collapsed=True),
            ReportSection("Table", [ReportTable(columns(Wording("id", "Unit"), "cost"), rows)]),
        ],
        ReportSection("Verdict", [Paragraph(("It is ", Badge("fair"), ":")), Bullets(["one"])]),
    )


def test_a_terminal_aligns_the_columns_and_ends_with_the_summary(report):
    assert list(report_lines(report)) == TERMINAL.splitlines()


def test_the_studio_links_units_escapes_text_and_starts_with_the_summary(report):
    page = lxml.html.fromstring(render("odds", None, report=report).body.decode())
    assert " ".join(" ".join(page.itertext()).split()) == (
        "Verdict It is fair : one Table Unit Cost T-26 USSR cheap <b>note <i> 3 Closed A 1 2 <pre>"
    )
    assert page.xpath("//a/@href") == ["#/design?record=gear_krieg:vehicle:t26"]
    assert page.xpath("//details[not(@open)]/@id") == ["closed"]
