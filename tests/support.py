"""What many tests need: the command line, sample sources, and the programs that may be absent."""

import csv
import json
import os
import re
import shutil
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from jsonschema import Draft202012Validator

import gkdsl
from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import open_workspace

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared folder is not here")

# The estimate of `tank()`. It rests on fitted coefficients, so no test repeats the figure.
TANK_TV = 38
# A gkdsl.yaml that prices vehicles by the sum, under which `tank()` costs 33.
SILHOUETTE = "gear_krieg:\n  vehicle_formula: silhouette\n"

_TANK = {
    "nation": "germany",
    "year": "1942",
    "size": "9",
    "crew": "4",
    "maneuver": "-3",
    "fire_control": "-2",
    "armor": "12",
    "ground": "4/7",
    "deployment": "200km",
    "weapons": "kwk_50mm_l60(arc: T, ammo: 80)",
}


def slow_except(quick, cases):
    """The cases, for `parametrize`. Those that are not in `quick` are marked as slow."""
    assert all(case in cases for case in quick)
    return [
        pytest.param(
            *(c if isinstance(c, tuple) else [c]), marks=() if c in quick else pytest.mark.slow
        )
        for c in cases
    ]


def first_is_quick(cases):
    """The first case is in every run, and the rest are slow."""
    cases = list(cases)
    return slow_except(cases[:1], cases)


def seeds(quick, total):
    """A fuzzer's seeds. The first few are in every run, and the rest are slow."""
    return slow_except(range(quick), range(total))


def record(header, **fields):
    lines = [f"  {k.replace('__', ' ')}: {v}" for k, v in fields.items() if v is not None]
    return "\n".join([f"{header} {{", *lines, "}\n"])


def tank(id_="tank", name="Tank", **fields):
    """By `silhouette`: offense 106.6 / 3, defense 148.74 x 0.4, misc 4.3, and so TV 33."""
    return record(f'vehicle {id_} "{name}"', **(_TANK | fields))


def reference(name):
    with (SHARED / "reference" / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@cache
def documented_codes():
    rows = re.findall(
        r"(?m)^\| (`.*?) \|", (ROOT / "docs/reference/messages.md").read_text("utf-8")
    )
    return set(re.findall(r"`([a-z-]+)`", " ".join(rows)))


@cache
def json_validator(name, folder="commands"):
    path = ROOT / "schemas" / folder / f"{name}.schema.json"
    return Draft202012Validator(json.loads(path.read_bytes()))


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    (pytest.fail if os.environ.get("GKDSL_NEEDS_PROGRAMS") else pytest.skip)(
        f"{names[0]} is not installed"
    )
    return None


def own_units(path):
    workspace, problems = open_workspace([Path(path)]), Problems()
    workspace.check(problems)
    assert not problems.failed, problems.in_order()
    return [unit for catalog in workspace.catalogs for unit in catalog.own_units]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def war(
    units="crusader_3, matilda_2, universal_carrier",
    log=('lost: "Red #2"', 'hits: "Red #1"(heavy, mp: 2)'),
    more="",
):
    """A campaign of one battle, with no record. By default the Matilda is lost."""
    return "\n".join(
        [
            record('force red "Red"', nation="commonwealth", units=units),
            record('force blue "Blue"', nation="germany", units='3 x panzer_3j(name: "Wagen 1")'),
            record('campaign dust "Dust"', tv=900, year=1942, commands="red, blue", battles="one"),
            "\n  ".join(['battle one "One" {', "victory_points: red(4), blue(1)", *log]) + "\n}\n",
            more,
        ]
    )


def campaign(path="cards", id_="dust"):
    return gkdsl.load(path)["gear_krieg"]["campaigns"][id_]


def fates(path="cards", id_="dust"):
    """Each unit that anything has happened to, by its label."""
    found = {}
    for unit in (unit for command in campaign(path, id_)["standings"] for unit in command["units"]):
        what = [hit["damage"] for hit in unit["hits"]] + [*unit["fired"].items()]
        if what := [*what, "lost"] if unit["lost_in"] else what:
            found[unit["label"]] = (unit["id"], *what)
    return found


def standings(path="cards", id_="dust"):
    keys = ("place", "score", "vp_earned", "vp_spent", "starting_tv", "remaining_tv")
    return [[command[key] for key in keys] for command in campaign(path, id_)["standings"]]


def result_text(army, battle, entries):
    """A result, as a tracker writes it."""
    text = f"# Tracker result of {army}{battle and f' in {battle}'}.\n{entries}\n"
    check = zlib.adler32(re.sub("[^0-9A-Za-z]", "", text).encode())
    return f"{text}# End of result, check {check:08x}\n"


TRACKED_WAR = """\
force korps "Korps" {
  nation: germany
  units: [
    2 x panzer_3j(name: "Tank 1", ap)
    german_rifle_squad(name: "Gruppe")
  ]
}

force rats "Rats" {
  nation: commonwealth
  units: [
    crusader_3(name: "Tank 1")
    commonwealth_rifle_squad(name: "Section")
  ]
}

campaign sand "Sand" {
  tv: 200
  year: 1942
  commands: korps, rats
  battles: wire, ridge
}

battle wire "The Wire"

battle ridge "The Ridge"
"""


def save_font(path, family, widths):
    """A font with a triangle for each of these characters, so many thousandths of an em wide."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    pen = TTGlyphPen(None)
    pen.moveTo((0, 0)), pen.lineTo((0, 700)), pen.lineTo((200, 0)), pen.closePath()
    names = {ord(letter): f"uni{ord(letter):04X}" for letter in widths}
    metrics = {".notdef": (800, 0)} | {names[ord(c)]: (width, 0) for c, width in widths.items()}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(metrics))
    font.setupCharacterMap(names)
    font.setupGlyf(dict.fromkeys(metrics, pen.glyph()))
    font.setupHorizontalMetrics(metrics)
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family})
    font.setupOS2(sCapHeight=700), font.setupPost()
    font.save(path)
