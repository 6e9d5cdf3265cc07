"""The words of `explain`."""

import math
import re

import pytest

from support import SILHOUETTE, TANK_TV, tank


def test_the_default_bill_can_be_followed_with_a_calculator(desk):
    desk.write("cards/a.gk", tank())
    rows = re.findall(r"(?m)^(\S.*?)  +([\d.]+)", desk.ok("explain", "tank").out)
    figures = {label.partition(",")[0]: float(figure) for label, figure in rows}
    firepower = figures["against vehicles"] + figures["against infantry"]
    strength = (firepower * figures["× endurance"]) ** 0.5
    price = strength * figures["× scale"] * figures["× extras"]
    shown = [figures[label] for label in ("= firepower", "= strength", "= with its extras")]
    assert shown == pytest.approx([firepower, strength, price], rel=0.01)
    assert figures["Threat Value"] == math.ceil(figures["= with its extras"]) == TANK_TV


def test_the_silhouette_bill_is_flat_and_its_sections_add_up(desk):
    desk.write("gkdsl.yaml", SILHOUETTE)
    desk.write("cards/a.gk", tank(source='"Newsletter 4"'))
    said = desk.ok("explain", "tank").out
    assert "Source: Newsletter 4" in said
    assert not re.search(r"\b(mean|scores)\b", said)
    assert "\n    damage 8²" in said
    shares = re.findall(r"(?m)^(?:offense|defense|misc) +\S+ +(\S+)", said)
    assert shares == ["11.8", "19.8", "1.4"]


def test_what_is_missing_is_said_in_words_and_exported_as_paths(desk):
    desk.write("cards/a.gk", tank(perks="?", weapons="?, light_mg(ammo: ?)"))
    words = "its perks, its first weapon and its second weapon's ammo"
    assert words in desk.ok("explain", "tank").out
    assert words in desk.ok("audit").out
    assert "weapons[1].ammo" in desk.ok("explain", "tank", "--json").json["missing"]
    assert "[0]" not in desk.ok("audit", "--library").out
