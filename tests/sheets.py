"""Sheets to import, and the ways to import them."""

import csv
import io
import re
from pathlib import Path

import xlsxwriter

import gkdsl

ROW = {
    "Name": "Walküre",
    "Threat Value": "48",
    "Mass": "26.5",
    "Crew": "3",
    "Maneuver": "-1",
    "Fire Control": "-2",
    "Armor": "7/14/21",
    "Movement": "3/6",
    "Deployment Range": "75 km",
    "Communications": "-2/3km",
    "Perks & Flaws": "Reinforced Armor (R1, front), Overheating",
    "Weapons": "light_mg(arc: T, ammo: 2700, coax)",
}


def as_csv(*rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([rows[0], *(row.values() for row in rows)])
    return text.getvalue()


def as_workbook(**sheets):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"in_memory": True, "default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate([list(rows[0]), *(row.values() for row in rows)]):
                sheet.write_row(number, 0, row)
    return saved.getvalue()


def run(desk, content, *flags, name="sheet.csv"):
    return desk.run("import", desk.write(name, content), "--out", "out.gk", "--force", *flags)


def imported(desk, content, *flags, kind="vehicles", name="sheet.csv"):
    result = run(desk, content, *flags, name=name)
    assert result.status == 0, result.err
    return records(kind)


def records(kind="vehicles"):
    return gkdsl.load("out.gk")["gear_krieg"][kind]


CLEAN = as_csv(ROW)


def codes(result):
    return re.findall(r"(?m)^(?:error|warning)\[([a-z-]+)\]", result.err)


def written():
    return Path("out.gk").read_text("utf-8")


def swapped(row, old, new, cell):
    """With another header and cell in the place of one."""
    return dict((new, cell) if header == old else (header, row[header]) for header in row)


_EXPECTED = {}


def expected(desk, content=CLEAN):
    """The vehicles of a sheet that many tests compare with. It is imported only once."""
    if content not in _EXPECTED:
        _EXPECTED[content] = imported(desk, content)
    return _EXPECTED[content]
