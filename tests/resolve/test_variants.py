import pytest

from support import SILHOUETTE, TANK_TV, record, tank

ARMED = tank(
    weapons="m3_75mm(arc: T, ammo: 9), light_mg(arc: T, coax), 2 x light_mg(arc: F, ammo: 5)",
    perks="stealth(1)",
    printed_tv=50,
    erratum='"Wrong."',
    source='"A book"',
    origin="published",
)


def variant(desk, **fields):
    return desk.load(ARMED + record("vehicle v extends tank", **fields))["vehicles"]["v"]


def lines(vehicle):
    return [(w["count"], w["id"], w["arc"], w["ammo"]) for w in vehicle["weapons"]]


def test_what_is_inherited(desk):
    found = variant(desk, crew=2)
    assert (found["crew"], found["armor"]["light"], found["extends"]) == (2, 12, "tank")
    assert (found["name"], found["origin"], found["source"]) == ("V", "house", None)
    assert (found["erratum"], found["tv"]["printed"]) == (None, None)


@pytest.mark.parametrize(
    ("edit", "left"),
    [
        ({"remove__weapons": "all(arc: T)"}, [(2, "light_mg", "F", 5)]),
        ({"remove__weapons": "light_mg"}, [(1, "m3_75mm", "T", 9)]),
        ({"remove__weapons": "all(coax), 1 x light_mg, m3_75mm"}, [(1, "light_mg", "F", 5)]),
        ({"weapons": "none"}, []),
        (
            {"weapons": "smg", "add__weapons": "bar"},
            [(1, "smg", None, None), (1, "bar", None, None)],
        ),
        (
            {"remove__weapons": "light_mg", "change__weapons": "m3_75mm(ammo: 1)"},
            [(1, "m3_75mm", "T", 1)],
        ),
    ],
)
def test_edits(desk, edit, left):
    assert lines(variant(desk, **edit)) == left


def test_change_to_picks_one_line_and_leaves_the_parent_alone(desk):
    edit = record("vehicle v extends tank", change__weapons="light_mg(arc: F) to (ammo: 900)")
    vehicles = desk.load(ARMED + edit)["vehicles"]
    assert lines(vehicles["v"])[1:] == [(1, "light_mg", "T", None), (2, "light_mg", "F", 900)]
    assert lines(vehicles["tank"])[2] == (2, "light_mg", "F", 5)


def test_a_count_with_to_changes_just_that_many(desk):
    found = variant(desk, change__weapons="1 x light_mg(arc: F) to (arc: Rr)")
    assert lines(found)[2:] == [(1, "light_mg", "F", 5), (1, "light_mg", "Rr", None)]


def test_a_count_removes_the_exact_match_first(desk):
    squads = record("squad a", troopers='"Man"(rifle, scope), 2 x "Man"(rifle)')
    squads += record("squad b extends a", remove__troopers='2 x "Man"(rifle)')
    [left] = desk.load(squads)["squads"]["b"]["troopers"]
    assert [thing["id"] for thing in left["carries"]] == ["rifle", "scope"]


def test_a_variants_mass_replaces_its_parents_size(desk):
    assert variant(desk, mass="5t")["size"] == 6


def test_a_projects_record_replaces_the_librarys_everywhere(desk):
    text = record("weapon rifle", range=1, damage="x2", tv=3) + "force f { units: us_rifle_squad }"
    assert desk.load(text)["squads"]["us_rifle_squad"]["tv"]["computed"] == 11 * 3 + 4


def test_amending_keeps_the_rest(desk):
    found = desk.load("vehicle bt_7 extends bt_7 { size: 8 }")["vehicles"]["bt_7"]
    assert (found["name"], found["size"], found["tv"]["value"]) == ("BT-7", 8, 18)
    assert (found["amended"], found["extends"]) == (True, None)


def test_a_projects_id_in_another_kind_does_not_break_the_library(desk):
    text = "equipment rifle { tv: 50 }\nforce f { units: german_rifle_squad, s }\n"
    squads = desk.load(text + 'squad s { troopers: "A"(rifle) }')["squads"]
    assert (squads["german_rifle_squad"]["tv"]["computed"], squads["s"]["tv"]["value"]) == (19, 50)


def test_an_unknown_is_null_with_its_path_and_never_zero(desk):
    found = variant(desk, armor="?", add__weapons="?(arc: T)", change__perks="stealth(?)")
    assert found["unknown"] == ["armor", "perks[0].rating", "weapons[3].id"]
    assert found["armor"] is found["tv"]["value"] is found["scores"] is None
    assert found["tv"]["missing"] == ["armor", "weapons[3]", "rating of perk stealth"]


def test_an_unknown_that_the_cost_does_not_need(desk):
    text = tank(size="?", year="?", printed_tv="?", ground="4/?")
    assert desk.load(text)["vehicles"]["tank"]["tv"]["value"] == TANK_TV


def test_only_the_silhouette_formula_can_do_without_an_arc(desk):
    text = tank(weapons="kwk_50mm_l60(arc: ?, ammo: 80)")
    assert desk.load(text)["vehicles"]["tank"]["tv"]["missing"] == ["weapons[0].arc"]
    desk.write("gkdsl.yaml", SILHOUETTE)
    assert desk.load(text)["vehicles"]["tank"]["tv"]["value"] == 33
