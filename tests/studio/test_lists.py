"""An entry of a list keeps its place, and an edit reaches that entry alone."""

import random
from pathlib import Path

import pytest

import gkdsl
from gkdsl.editing import field_changes

from support import record, seeds, tank

GUNS = (
    "kwk_50mm_l60(arc: T, ammo: 80), light_mg(arc: T, ammo: 900, coax), "
    'light_mg(arc: FF, ammo: 900, name: "Bow MG")'
)


def opened(studio, desk, text, key="vehicle:v"):
    desk.write("cards/b.gk", text)
    studio.app.files_changed(set())
    return studio.get(f"/design?record=gear_krieg:{key}")


def saved():
    return Path("cards/b.gk").read_text("utf-8")


def entries(studio, field, key="vehicle:v"):
    catalog = studio.app.workspace.catalog("gear_krieg")
    return field_changes.field_source(catalog, catalog.record(tuple(key.split(":"))), field)


@pytest.fixture
def variant(studio, desk):
    desk.write("cards/a.gk", tank(weapons=GUNS))
    return opened(studio, desk, "vehicle v extends tank\n")


def test_a_role_is_renamed_in_its_place_at_every_key(studio, desk):
    shown = opened(studio, desk, "squad s extends german_rifle_squad\n", "squad:s")
    before = entries(studio, "troopers", "squad:s")
    for typed in ("F", "Fe", "Rifleman", "Feldwebel"):
        shown = studio.submit(shown, "form-troopers/0/role", typed)
        renamed = before[0].replace("Squad Leader", typed)
        assert entries(studio, "troopers", "squad:s") == [renamed, *before[1:]]
    assert saved().splitlines()[1:-1] == [
        '  change troopers: "Squad Leader" to (role: "Feldwebel")'
    ]


def test_a_swapped_gun_keeps_its_place_and_the_rest_still_follow_the_parent(studio, desk, variant):
    shown = studio.submit(variant, "form-weapons/0/id", source="kwk_88mm_l56")
    studio.submit(shown, "form-weapons/0/ammo", "40")
    assert saved().splitlines()[1:-1] == [
        "  change weapons: kwk_50mm_l60 to (id: kwk_88mm_l56, ammo: 40)"
    ]
    desk.write("cards/a.gk", tank(weapons=GUNS.replace("900", "500")))
    weapons = gkdsl.load("cards")["gear_krieg"]["vehicles"]["v"]["weapons"]
    assert [(one["id"], one["ammo"]) for one in weapons] == [
        ("kwk_88mm_l56", 40),
        ("light_mg", 500),
        ("light_mg", 500),
    ]


@pytest.mark.parametrize("text", ["vehicle v extends tank\n", tank("v", weapons=GUNS)])
def test_a_weapons_name_goes_with_it(studio, desk, variant, text):
    shown = studio.submit(opened(studio, desk, text), "form-weapons/2/id", source="light_mg")
    assert saved() == text
    studio.submit(shown, "form-weapons/2/id", source="heavy_mg")
    assert entries(studio, "weapons")[2] == "heavy_mg(arc: FF, ammo: 900)"


def test_a_swap_keeps_only_the_arguments_that_the_new_record_takes(studio, desk):
    shown = opened(studio, desk, tank("v", perks="reinforced_armor(1, front)"))
    studio.submit(shown, "form-perks/0/id", source="improved_off_road")
    assert entries(studio, "perks") == ["improved_off_road"]

    line = '2 x german_rifle_squad(name: "A1", quality: elite, transport: tank)'
    shown = opened(studio, desk, record("force f", units=line), "force:f")
    studio.submit(shown, "form-units/0/id", source="tank")
    assert entries(studio, "units", "force:f") == ['2 x tank(name: "A1", quality: elite)']


@pytest.mark.parametrize(
    ("form", "typed", "line"),
    [
        ("weapons/0/ammo", "", "kwk_50mm_l60 to (ammo: none)"),
        ("weapons/1/count", "2", "light_mg(arc: T) to (count: 2)"),
        ("weapons/2/name", "", "light_mg(arc: FF) to (name: none)"),
    ],
)
def test_any_change_to_an_inherited_entry_is_one_line(studio, variant, form, typed, line):
    studio.submit(variant, f"form-{form}", typed)
    assert saved().splitlines()[1:-1] == [f"  change weapons: {line}"]


def test_of_two_equal_entries_the_one_that_was_chosen_is_removed(studio, desk):
    text = "force f {\n  units: [\n    tank\n    tank  # the second\n    t26\n  ]\n}\n"
    studio.submit(opened(studio, desk, text, "force:f"), "tools-units/0")
    assert saved() == text.replace("    tank\n", "")


def test_change_id_reaches_a_swapped_entry(studio, desk, variant):
    text = "weapon mine extends heavy_mg\n"
    text += record("vehicle v extends tank", change__weapons="kwk_50mm_l60 to (id: mine)")
    opened(studio, desk, text)
    studio.post("/rename?record=gear_krieg:weapon:mine", {"id": "ours"})
    assert saved() == text.replace("mine", "ours")


@pytest.mark.parametrize(
    "to", ["id: nosuch", "id: 5", 'id: "a"', "id: none", "count: 0", "id: a(b)"]
)
def test_a_swap_that_cannot_be_read_is_an_error_at_its_line(desk, to):
    desk.write("a.gk", tank() + f"vehicle v extends tank {{ change weapons: all to ({to}) }}")
    found = [(one["severity"], one["line"]) for one in gkdsl.check("a.gk")]
    assert found == [("error", tank().count("\n") + 1)]


@pytest.mark.parametrize("seed", seeds(1, 6))
def test_no_edit_in_a_variant_touches_another_entry(studio, desk, seed):
    kind, parent, field = [
        ("vehicle", "sherman_vc_firefly", "weapons"),
        ("squad", "german_rifle_squad", "troopers"),
        ("force", "kampfgruppe", "units"),
    ][seed % 3]
    chance, key = random.Random(seed), f"{kind}:v"
    shown = opened(studio, desk, f"{kind} v extends {parent}\n", key)
    for _ in range(15):
        before = entries(studio, field, key)
        index = chance.randrange(len(before))
        row = shown.page.get_element_by_id(f"entry-{field}/{index}")
        form = chance.choice(row.xpath(".//form[starts-with(@id, 'form-')]"))
        if choosers := form.xpath(".//@data-dialog"):
            sources = studio.get(choosers[0]).page.xpath("//button[@name='source']/@value")
            answer = studio.submit(shown, form.get("id"), source=chance.choice(sources))
        else:
            values = form.xpath(".//option/@value") or ["", "2", "3", "yes"]
            answer = studio.submit(shown, form.get("id"), chance.choice(values))
        shown = answer if answer.status == 200 else shown
        after = entries(studio, field, key)
        del before[index], after[index]
        assert after == before
    assert f"  {field}:" not in saved()
