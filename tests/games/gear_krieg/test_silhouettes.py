"""Silhouettes are drawn from a unit's figures."""

import random
import re
from xml.etree import ElementTree

from gkdsl.games.gear_krieg.silhouettes import silhouette
from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace

from support import record, tank

SHAPES = ("tank", "assault_gun", "half_track", "armored_car", "truck", "walker")


def drawings(desk, text):
    catalog = open_workspace([desk.write("cards/a.gk", text)]).catalog("gear_krieg")
    return {unit.id: silhouette(unit) for unit in catalog.own_units}


def width(svg):
    return float(ElementTree.fromstring(svg).get("viewBox").split()[2])


def test_size_sets_the_hull_and_range_the_barrel(desk):
    text = record("weapon long", range=6, damage="x8") + tank("usual", size=12)
    text += tank("big", size=15) + tank("far", size=12, weapons="long(arc: T, ammo: 9)")
    found = drawings(desk, text)
    assert width(found["big"]) > width(found["usual"]) < width(found["far"])
    assert found["long"] == ""


def test_each_shape_differs_and_a_fixed_gun_gives_a_casemate(desk):
    fixed = "kwk_50mm_l60(arc: FF, ammo: 80)"
    text = "".join(tank(shape, silhouette=shape, weapons=fixed) for shape in SHAPES)
    found = drawings(desk, text + tank("guessed", weapons=fixed))
    assert len({found[shape] for shape in SHAPES}) == len(SHAPES)
    assert found["guessed"] == found["assault_gun"]


def test_any_figures_give_a_drawing_of_a_usable_shape(desk):
    dice, text = random.Random(1), ""
    for n in range(60):
        reach, damage = (
            dice.choice(["?", "none", 0, 3, 9999]),
            dice.choice(["?", "x0", "x9", "x999"]),
        )
        text += record(f"weapon w{n}", range=reach, damage=damage)
        arc, size = dice.choice(["T", "F", "FF", "Rr", "?"]), dice.choice([1, 5, 9, 100, "?"])
        text += tank(f"v{n}", silhouette=SHAPES[n % 6], size=size, weapons=f"w{n}(arc: {arc})")
        text += record(f"gun g{n}", weapon=f"w{n}", size=size, armor=dice.choice([None, 9]))
        text += record(f"squad s{n}", troopers=f'{dice.randint(1, 30)} x "Man"(w{n}, bazooka)')
    for id_, svg in drawings(desk, text).items():
        if not id_.startswith("w"):
            _, _, across, high = map(float, ElementTree.fromstring(svg).get("viewBox").split())
            assert 1 < across / high < 7, id_


def test_every_vehicle_gun_and_squad_of_the_library_has_one(desk):
    catalog = open_workspace([desk.write("cards/a.gk", "")]).catalog("gear_krieg")
    keys = [(kind, id_) for kind in ("vehicle", "gun", "squad") for id_ in catalog.ids(kind)]
    found = [silhouette(catalog.unit(key, Unit)) for key in keys]
    assert all(found)
    assert len(set(found)) > len(keys) / 2


def test_no_line_is_so_short_that_it_is_left_out(desk):
    """A wheel or a lamp is a line with round ends, and one of no length is not drawn."""
    sizes = [(shape, size) for shape in SHAPES for size in range(4, 16)]
    text = "".join(tank(f"{shape}{n}", silhouette=shape, size=n) for shape, n in sizes)
    for svg in drawings(desk, text).values():
        assert not re.search(r'M([-\d. ]+)L\1[M"]', svg)
