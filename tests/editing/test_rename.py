from pathlib import Path

import pytest

from gkdsl.editing import rename
from gkdsl.emit.data.json_data import unit_data
from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.pipeline import open_workspace

from support import tank

A, B = Path("cards/a.gk"), Path("cards/b.gk")
USERS = """\
perk plate "Plate" { points_per_rating: 1 }  # plate
weapon plate { range: 1
  damage: x1 }
perk thick extends PLATE
vehicle a extends panzer_3j {
  perks: plate(1), plate(1), Plate2, plate3( )
  weapons: plate, lmg
  notes: "plate"
}
vehicle b extends a { remove perks: plate(3) }
"""


def opened():
    return open_workspace([Path("cards")])


def problems_and_costs(workspace):
    workspace.check(problems := Problems())
    units = workspace.catalog("gear_krieg").own_units
    return len(problems.in_order()), [unit_data(unit).get("tv") for unit in units]


def renamed(workspace, key, new):
    catalog = workspace.catalog("gear_krieg")
    texts = rename.rename_record(workspace, catalog, key, new)
    for path, text in texts.items():
        workspace.edit(path, text)
    return texts


def test_renaming_reaches_a_transport_and_the_force_that_an_edit_is_in(desk):
    text = "force zug { units: pak_38 }\nforce a { units: zug }\n" + tank("lorry")
    text += "force b extends a { change units: pak_38(in: zug) to (transport: lorry) }\n"
    desk.write(A, text)
    assert renamed(opened(), ("force", "zug"), "troop")[A] == text.replace("zug", "troop")
    assert renamed(opened(), ("vehicle", "lorry"), "cart")[A] == text.replace("lorry", "cart")


def test_renaming_reaches_every_use_and_nothing_else(desk):
    desk.write(A, USERS)
    desk.write(
        B,
        "vehicle c extends a { change perks: all(rating: 2) to (rating: 4) }\r\n"
        + tank(perks="plate(5)"),
    )
    workspace = opened()
    before = problems_and_costs(workspace)
    texts = renamed(workspace, ("perk", "plate"), "plate_1")
    assert texts[A] == (
        USERS.replace("perk plate", "perk plate_1")
        .replace("PLATE", "plate_1")
        .replace("plate(", "plate_1(")
        .replace("Plate2, plate3( )", "plate_1(2), plate_1(3 )")
    )
    assert texts[B].count("plate_1(5)") == texts[B].count("\r\n") == 1
    assert problems_and_costs(workspace) == before


@pytest.mark.parametrize(
    ("key", "new", "more", "words"),
    [
        (("perk", "plate"), "9 lives", "", "An id has only"),
        (("perk", "plate"), "amphibious", "", "already in use"),
        (("weapon", "plate"), "hmg", "", "already in use"),
        (("perk", "thick"), "plate2", "", "already in use"),
        (("weapon", "rifle"), "musket", "", "of the library"),
        (("weapon", "rifle"), "musket", "weapon rifle extends rifle", "of the library"),
        (("perk", "plate"), "slab", "vehicle c extends a { perks: plate(1 }", "may hide a use"),
    ],
)
def test_a_renaming_that_would_change_a_meaning_is_refused(desk, key, new, more, words):
    desk.write(A, USERS + more)
    with pytest.raises(DiagnosticError, match=words):
        renamed(opened(), key, new)


def test_what_uses_a_record(desk):
    desk.write(A, USERS)
    found = rename.find_uses(opened().catalog("gear_krieg"), ("weapon", "light_mg"))
    assert [(user.id, at.text, at.place) for user, at in found] == [("a", "lmg", f"{A}:7:19")]
