"""The bundled library: whole, clean, and true to the books' figures."""

import re
from collections import Counter, defaultdict

import pytest

import gkdsl
from gkdsl.games import GAMES
from gkdsl.resolve.declarations import library_declarations
from gkdsl.schema.bundle import CARDS

from support import needs_shared, own_units, reference

BANDS = ("short", "medium", "long", "extreme")


@pytest.fixture
def data(library):
    return library["gear_krieg"]


def figures(row, *columns):
    return [int(row[column]) for column in columns]


def shot(unit):
    return [*(unit["range"][band] for band in BANDS), unit["accuracy"], unit["damage"]]


def house_designs(data):
    return [v for v in data["vehicles"].values() if v["house_design"] and not v["completes"]]


def test_it_has_no_warning():
    assert gkdsl.check(CARDS) == []


@pytest.mark.parametrize("game", GAMES)
def test_read_as_the_library_it_has_the_records_that_it_has_as_a_project(game):
    keys = [declared.key for declared in library_declarations(game)]
    assert sorted(keys) == sorted(unit.record.key for unit in own_units(CARDS / game))
    assert max(Counter(id_ for _, id_ in keys).values()) == 1


def test_25_squads_match_and_the_other_11_have_an_erratum(data):
    printed = [squad for squad in data["squads"].values() if squad["tv"]["printed"]]
    verdicts = Counter(
        (s["tv"]["printed"] == s["tv"]["computed"], bool(s["erratum"])) for s in printed
    )
    assert verdicts == {(True, False): 25, (False, True): 11}


def test_all_18_guns_match(data):
    assert [g["tv"]["computed"] - g["tv"]["printed"] for g in data["guns"].values()] == [0] * 18


def test_the_books_three_heroes(data):
    ids = ("ubermenschen", "hank_diamond", "gunter_himmelman")
    assert [data["heroes"][id_]["multiplier"] for id_ in ids] == [8.75, 16, 32]


def test_the_house_designs_are_complete(data):
    designs = house_designs(data)
    assert len(designs) == 81
    assert all(not v["unknown"] and v["tv"]["basis"] == "estimate" for v in designs)
    assert len({v["nation"][0] for v in designs}) == 7


def test_each_major_nation_has_a_truck_a_transport_and_early_and_late_tanks_and_walkers(data):
    found = defaultdict(set)
    for vehicle in house_designs(data):
        sorts, role = found[vehicle["nation"][0]], vehicle["role"].lower()
        seats = [p["arguments"]["seats"] for p in vehicle["perks"] if "seats" in p["arguments"]]
        period = "early" if vehicle["year"] <= 1941 else "late" if vehicle["year"] >= 1943 else ""
        if seats and seats[0] >= 6:
            sorts.add("truck" if role == "truck" else "transport")
        if period and (vehicle["walk"] or role.endswith(" tank")):
            sorts.add(f"{period} {'walker' if vehicle['walk'] else 'tank'}")
    wanted = {"truck", "transport", "early tank", "late tank", "early walker", "late walker"}
    nations = ("germany", "usa", "ussr", "commonwealth", "japan", "italy", "france")
    assert found == dict.fromkeys(nations, wanted)


def test_the_lore_of_a_house_walker_says_that_it_is_invented(data):
    told = [vehicle for vehicle in house_designs(data) if vehicle["lore"]]
    assert len(told) >= 75
    assert all(v["lore"].startswith("An invented walker.") == bool(v["walk"]) for v in told)


def test_each_damaged_card_has_a_completed_one_at_its_printed_tv(data):
    vehicles = data["vehicles"]
    damaged = {id_: vehicle for id_, vehicle in vehicles.items() if not vehicle["house_design"]}
    assert len(damaged) == 8
    for id_, card in damaged.items():
        whole = vehicles[f"{id_}_completed"]
        assert (whole["completes"], whole["unknown"], whole["house_design"]) == (id_, [], True)
        assert (whole["tv"]["value"], whole["tv"]["basis"]) == (card["tv"]["printed"], "printed")
        assert whole["tv"]["missing"] == [] != card["tv"]["missing"]
        assert (whole["year"], whole["availability"]) == (card["year"], card["availability"])


def test_our_own_forces_field_no_card_with_a_lost_figure(data):
    units = data["vehicles"] | data["guns"] | data["squads"] | data["heroes"] | data["forces"]
    ours = [force for force in data["forces"].values() if force["house_design"]]
    assert len(ours) >= 5
    for force in ours:
        assert force["tv"]["value"] <= (force["budget"] or 1000)
        for line in force["units"]:
            assert units[line["id"]]["unknown"] in ([], ["tv.printed"])


def test_the_figures_that_are_inferred_or_probable_say_so(data):
    vehicles = data["vehicles"]
    for id_, year in (("m11a3", 1941), ("scout_car", 1940), ("valkurie_b", 1941)):
        assert vehicles[id_]["year"] == year
        assert "inferred" in vehicles[id_]["notes"]
    kv, gun = vehicles["kv_1c"], vehicles["kv_1c"]["weapons"][0]
    assert (kv["crew"], gun["range"]["short"], gun["damage"]) == (5, 5, None)
    assert "probably" in kv["notes"]
    assert "probable" in data["weapons"][gun["id"]]["notes"]


def test_the_figures_of_the_books_worked_examples(data):
    found = [data["vehicles"][id_] for id_ in ("m3_halftrack", "panzer_3_ausf_e")]
    assert [(v["size"], v["actions"], v["assumed"]) for v in found] == [(7, 1, []), (10, 2, [])]
    assert data["heroes"]["puller"]["quality"] == "veteran"
    squad = data["forces"]["monster_mash_usa"]["units"][0]
    assert (squad["quality"], squad["morale_quality"]) == ("veteran", "elite")
    assert data["tables"]["campaign_experience"]["rows"][0]["threshold"] == 1


def test_availability_is_attached(data):
    years = data["vehicles"]["t34_76a"]["availability"]
    rows = [r for r in data["tables"]["availability"]["rows"] if r["name"] == "T34/76A"]
    assert [(y["year"], y["first"]) for y in years] == [(r["year"], r["first"]) for r in rows]
    assert len(years) == 6


@needs_shared
def test_every_unit_of_the_tables_of_organization(data):
    ours = [
        (s["name"], s["men"], s["tv"]["printed"], s["tv"]["computed"])
        for s in data["squads"].values()
    ]
    rows = reference("gear-krieg/toe_units")
    theirs = [
        (r["unit"], int(r["men"]), int(r["printed_tv"] or 0) or None, int(r["computed_tv"]))
        for r in rows
    ]
    assert len(theirs) == 40
    assert not Counter(theirs) - Counter(ours)


@needs_shared
@pytest.mark.parametrize(
    ("table", "kind", "price"),
    [
        ("infantry_weapons", "weapons", "tv"),
        ("explosives", "weapons", "tv"),
        ("mortars", "weapons", "tv"),
        ("at_guns", "guns", "tv"),
        ("artillery", "batteries", "fire_mission_tv"),
    ],
)
def test_every_weapons_figures(data, table, kind, price):
    ours = [
        (
            unit["name"].lower().removesuffix(" mortar"),
            shot(unit),
            unit["tv"] if kind == "weapons" else unit["tv"]["value"],
        )
        for unit in data[kind].values()
        if unit["range"]
    ]
    for row in reference(f"gear-krieg/{table}"):
        wanted = figures(row, *BANDS, "accuracy", "damage_multiplier")
        assert (row["name"].lower(), wanted, int(row[price])) in ours


@needs_shared
@pytest.mark.parametrize(
    ("table", "kind"),
    [
        ("perks", "perks"),
        ("flaws", "flaws"),
        ("weapon_traits", "traits"),
        ("heroic_abilities", "abilities"),
        *(
            (name, "equipment")
            for name in ("misc_equipment", "mobility", "radios", "infantry_armor")
        ),
    ],
)
def test_every_name_is_there_and_no_rule_is_invented(data, table, kind):
    def bare(name):
        return re.sub(r" radio$|\W|s$", "", name.lower())

    ours = {bare(unit["name"]): unit for unit in data[kind].values()}
    for row in reference(f"gear-krieg/{table}"):
        # The rule of Weak Point is on the cards that have it, and not among the definitions.
        is_known = bool(row.get("effect")) or row["name"] == "Weak Point"
        assert bool(ours[bare(row["name"])]["effect"]) == is_known or "effect" not in row


@needs_shared
def test_the_armor_chart_of_krieg_ist_mist(library):
    rows = library["krieg_ist_mist"]["tables"]["armor_hit"]["rows"]
    ours = {(row["gun_group"], row["band"]): row for row in rows}
    for row in reference("krieg-ist-mist/armour_hit"):
        score = ours[int(row["gun_group"]), row["range_band"]][row["armour_class"].lower()]
        assert score == (int(row["d20_needed"]) if row["can_hit"] == "yes" else None)
