"""The filters of `list`."""

import pytest

from gkdsl.pipeline import open_workspace
from gkdsl.schema.bundle import CARDS

from support import TANK_TV, record, tank


def found(desk, *arguments):
    return [unit["id"] for unit in desk.ok("list", *arguments, "--json").json["units"]]


def test_the_filters_combine(desk):
    walker = {"walk": "2/4", "printed_tv": 90}
    desk.write(
        "cards/a.gk",
        tank("zz_all", **walker)
        + tank("zz_late", year=1944, **walker)
        + tank("zz_other_gun", weapons="light_mg", **walker)
        + tank("zz_cheap", walk="2/4", printed_tv=9)
        + tank("zz_tracked", printed_tv=90),
    )
    flags = "--moves", "walk", "--tv", "80-", "--year", 1942, "--carries", "kwk_50mm_l60"
    assert found(desk, "zz_", *flags) == ["zz_all"]


@pytest.mark.slow
def test_list_by_what_is_carried(desk):
    desk.write(
        "cards/a.gk",
        tank("zz_pintle", perks="pintle_mount(heavy_mg)")
        + record("vehicle zz_bare extends zz_pintle", perks="none")
        + record("squad zz_men", troopers='"A"(rifle)', equipment="radio_1, radio_2, radio_3")
        + record("force zz_army", units="zz_men")
        + "equipment zz_pack { tv: 1\nbearer_only: smg }\n"
        + record("hero zz_hero", gear="zz_pack"),
    )
    assert found(desk, "zz_", "--carries", "heavy_mg") == ["zz_pintle"]
    assert found(desk, "zz_", "--carries", "Radio") == ["zz_men", "zz_army"]
    assert found(desk, "zz_", "--carries", "ai,pintle_mount") == ["zz_pintle"]
    assert found(desk, "zz_", "--carries", "smg") == []
    assert "Did you mean `heavy_mg`" in desk.run("list", "--carries", "heavy_gm").err


@pytest.mark.slow
def test_list_by_movement_and_cost(desk):
    desk.write(
        "army/a.gk",
        tank("zz_a") + tank("zz_b", walk="2/4", armor="?") + tank("zz_c", printed_tv=90),
    )
    desk.write("cards/a.gk", "")
    assert "zz_b" in found(desk, "--moves", "walker", "army")
    for flags, ids in {
        "--moves walk": "b",
        "--moves ground": "abc",
        "--moves mounted": "",
        f"--tv {TANK_TV}-90": "ac",
        f"--tv {TANK_TV + 1}-": "c",
        "--tv -89": "a",
        f"--tv {TANK_TV}": "a",
    }.items():
        assert found(desk, "zz_", "army", *flags.split()) == [f"zz_{id_}" for id_ in ids]
    assert "`walk`" in desk.run("list", "--moves", "wlak").err
    assert "firefly" in found(desk, "--moves", "medium_tank")


@pytest.mark.parametrize(
    "flag", ["--tv=40-20", "--tv=x", "--tv=-", "--tv=1.2.3", "--year=42", "--carries=,"]
)
def test_a_filter_that_cannot_be_read_is_refused(desk, flag):
    assert desk.run("list", flag)[:2] == (2, "")


@pytest.mark.slow
def test_list_by_year_respects_the_availability_table(desk):
    late = '"3in ATG"'  # not available until 1942
    desk.write(
        "cards/a.gk",
        tank("zz_a", year=1940)
        + tank("zz_b", year=1936, availability=late)
        + tank("zz_c", year=None)
        + tank("zz_d", year="?")
        + tank("zz_e", year="?", availability=late)
        + tank("zz_f", year=1943, nation="germany, ussr(1941)"),
    )
    for year, ids in {1938: "c", 1940: "ac", 1941: "acf", 1942: "abcef", 1950: "abcef"}.items():
        assert found(desk, "zz_", "--year", year) == [f"zz_{id_}" for id_ in ids]


def test_tracks_and_wheels_follow_the_silhouette_which_is_guessed_if_it_is_not_given(desk):
    soft = {"armor": 3, "ground": "5/9", "weapons": None}
    desk.write(
        "cards/a.gk",
        tank("zz_tank")
        + tank("zz_lorry", **soft)
        + tank("zz_tractor", **soft, silhouette="half_track")
        + tank("zz_car", armor=6, ground="5/10")
        + tank("zz_walker", walk="2/4")
        + record("vehicle zz_carrier extends universal_carrier"),
    )
    assert found(desk, "zz_ tracked") == ["zz_carrier", "zz_tank", "zz_tractor"]
    assert found(desk, "zz_", "--moves", "wheels") == ["zz_car", "zz_lorry"]


def test_the_library_states_every_silhouette():
    vehicles = open_workspace([CARDS]).catalog("gear_krieg").all_units()
    vehicles = [unit for unit in vehicles if unit.kind == "vehicle"]
    assert vehicles and [unit.id for unit in vehicles if "silhouette" not in unit.record] == []
