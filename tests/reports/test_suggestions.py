"""`gkdsl suggest`: whatever it offers must cost just that when it is pasted, with no warning."""

import random
import re

import pytest

import gkdsl
from benchmarks import samples

from support import SILHOUETTE, TANK_TV, record, seeds, tank

NATIONS = ("germany", "commonwealth", "usa", "ussr", "japan", "italy", "france")
# Printed cards, variants, walkers, two guns, shared bins and pintle mounts.
LIBRARY = ("kv_iic_completed", "bt_7_completed", "m11a3_completed", "panzer_3l", "char_b1_bis")
LIBRARY += ("sdkfz_251", "kranich_flamm", "m7_priest", "t34_76a_completed")


def ways(desk, *arguments):
    return desk.ok("suggest", *arguments, "--json").json["suggestions"]


def fields_in(way):
    return set(re.findall(r"(?m)^  (?:add |remove |change )?(\w+):", way["source"]))


def assert_true_when_pasted(desk, found):
    """Returns the variants, each beside its suggestion."""
    offered = found["suggestions"] or [found["nearest"]]
    assert found["ok"] == bool(found["suggestions"]) == (found["nearest"] is None)
    assert len({tuple(way["changes"]) for way in offered}) == len(offered)
    before = {one["code"] for one in gkdsl.check(".")}
    desk.write("cards/pasted.gk", "\n".join(way["source"] for way in offered))
    desk.ok("fmt", "--check", "cards/pasted.gk")
    project, target = gkdsl.Project("."), found["target"]
    assert {one["code"] for one in project.check().problems} == before
    pairs = [(project.unit(way["source"].split()[1]), way) for way in offered]
    for variant, way in pairs:
        assert variant.tv == way["tv"] and f" extends {found['id']}" in way["source"]
        assert found["ok"] == (target - max(1, target // 20) <= variant.tv <= target)
    return pairs


@pytest.mark.parametrize("seed", seeds(3, 30))
def test_a_vehicle_s_suggestions_are_true(desk, seed):
    dice = random.Random(seed)
    desk.write("gkdsl.yaml", SILHOUETTE if seed % 4 == 1 else "")
    fields = samples.vehicle(dice) | ({"printed_tv": dice.randint(20, 90)} if seed % 5 == 2 else {})
    desk.write("cards/a.gk", samples.source({("vehicle", "own"): fields}))
    project = gkdsl.Project(".")
    unit = project.unit(dice.choice(LIBRARY) if seed % 3 == 2 else "own")
    found = project.suggest(unit, tv=round(unit.tv * dice.uniform(0.5, 1.8))).data()
    for variant, way in assert_true_when_pasted(desk, found):
        assert variant.worth == pytest.approx(way["worth"], abs=0.006)


@pytest.mark.parametrize("seed", seeds(1, 12))
def test_a_force_s_suggestions_are_true_and_legal(desk, seed):
    dice = random.Random(seed)
    own = {"nation": dice.choice(NATIONS), "year": dice.randint(1939, 1945), "units": "none"}
    own |= {"budget": dice.randint(150, 1500), "quality": dice.choice([None, "veteran", "rookie"])}
    desk.write(
        "cards/a.gk", record("force army", **own, campaign_limits="yes" if seed % 2 else None)
    )
    found = desk.ok("suggest", "army", "--seed", seed, "--json").json
    assert found["target"] == own["budget"]
    for variant, way in assert_true_when_pasted(desk, found):
        assert fields_in(way) == {"units"}
        desk.ok("referee", variant.id)


@pytest.mark.parametrize("target", [30, 50])
def test_the_ways_are_different_and_the_first_is_small(desk, target):
    desk.write("cards/a.gk", tank())
    found = ways(desk, "tank", "--tv", target)
    assert len({frozenset(fields_in(way)) for way in found}) >= 2
    assert len(found[0]["changes"]) <= 2
    plausible = {"armor", "perks", "ground", "weapons", "fire_control", "maneuver", "crew"}
    assert set().union(*map(fields_in, found)) <= plausible


def test_kept_fields_stay_and_a_gun_is_of_its_nation_and_year(desk):
    desk.write(
        "cards/a.gk", tank(nation="ussr", year=1941, weapons="atg_45mm_gun(arc: T, ammo: 80)")
    )
    keep = "Armour,ground,fire_control,maneuver,crew"
    found = desk.run("suggest", "tank", "--tv", 999, "--keep", keep, "--json").json["nearest"]
    assert fields_in(found) == {"weapons"}
    [gun] = re.findall(r"id: (\w+)", found["source"])
    assert gun in ("kv_1c_completed_gun", "t34_76a_completed_gun", "atg_76mm_gun")


def test_a_vehicle_from_real_figures_keeps_real_figures(desk):
    gun = record("weapon f34", caliber="76.2mm", muzzle_velocity="655m/s")
    real = {"armor": "45mm", "armor_slope": 60, "ground": None, "road_speed": "53kph"}
    desk.write("cards/a.gk", gun + tank(**real, weapons="f34(arc: T, ammo: 77)"))
    found = desk.ok("suggest", "tank", "--tv", 45, "--json").json
    sources = "".join(way["source"] for way in found["suggestions"])
    assert re.search(r"armor: \d+mm", sources) and not re.search(r"armor: \d+\s|ground:", sources)
    assert_true_when_pasted(desk, found)
    keep = "armor_slope,road_speed"
    kept = desk.run("suggest", "tank", "--tv", 999, "--keep", keep, "--json").json["nearest"]
    assert fields_in(kept) and not fields_in(kept) & {"armor", "perks", "ground", "road_speed"}
    others = "armor,weapons,fire_control,maneuver,crew"
    slowest = desk.run("suggest", "tank", "--tv", 1, "--keep", others, "--json").json["nearest"]
    assert fields_in(slowest) == {"road_speed"} and "3/6 → 2/4 (34 kph" in slowest["changes"][0]


def test_more_of_a_unit_raises_the_count_of_its_line(desk):
    desk.write("cards/a.gk", tank(nation="usa") + record("force f", units="2 x tank"))
    each = gkdsl.load("cards")["gear_krieg"]["vehicles"]["tank"]["tv"]["value"]
    first = ways(desk, "f", "--tv", 4 * each)[0]
    assert (first["changes"], first["tv"]) == (["2 more × Tank, making 4"], 4 * each)
    assert "add units" not in first["source"]


def test_a_figure_that_is_implausible_already_is_not_made_worse(desk):
    desk.write("cards/a.gk", tank(size=5, armor=19))
    found = desk.run("suggest", "tank", "--tv", 999, "--json").json
    assert "implausible" in str(found["problems"]) and "armor" not in fields_in(found["nearest"])


def test_a_nation_that_the_library_lacks_can_import_a_gun(desk):
    desk.write("cards/a.gk", "nation ruritania\n" + tank(nation="ruritania"))
    found = ways(desk, "tank", "--tv", 48, "--keep", "armor,fire_control,maneuver")
    assert re.match("main gun: .+ in place of", found[0]["changes"][0])


def test_a_unit_at_its_price_is_left_alone(desk):
    desk.write("cards/a.gk", tank())
    [way] = ways(desk, "tank", "--tv", TANK_TV)
    assert (way["tv"], way["changes"], fields_in(way)) == (TANK_TV, [], set())


def test_a_price_out_of_reach_gives_the_nearest(desk):
    desk.write("cards/a.gk", tank())
    result = desk.run("suggest", "tank", "--tv", 2)
    assert result.status == 1 and "error[out-of-range]" in result.err
    nearest = int(re.search(r"The nearest is ≈(\d+)", result.err)[1])
    assert 2 < nearest < TANK_TV / 2 and f"TV ≈{nearest}" in result.out


def test_it_says_why_a_weaker_variant_of_a_cheap_card_costs_more(desk):
    desk.write("cards/a.gk", tank(printed_tv=10))
    assert "even a weaker variant costs more" in desk.ok("suggest", "tank", "--tv", 24).out


def test_a_force_follows_its_seed_and_its_target():
    project = gkdsl.Project.from_source("force army {\nbudget: 200\nunits: t26\n}")
    first, again, other = (project.suggest("army", seed=seed).data() for seed in (1, 1, 2))
    assert first == again != other
    assert "budget: 300" in project.suggest("army", tv=300).data()["suggestions"][0]["source"]
    assert not project.suggest("army", tv=300, keep="budget").ok
    assert "already costs" in project.suggest("army", tv=5).problems[0]["message"]


def test_a_unit_in_memory_can_be_brought_to_a_price():
    project = gkdsl.Project()
    unit = project.unit("panzer_3j").variant(armor=15)
    assert project.suggest(unit, tv=40).data()["suggestions"][0]["tv"] in (38, 39, 40)
    with pytest.raises(ValueError, match="tv: expected"):
        project.suggest(unit, tv=0)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("german_rifle_squad --tv 20", "only for vehicles and forces"),
        ("krieg_ist_mist:sherman --tv 20", "Krieg Ist Mist has no suggestions"),
        ("t34_76a --tv 50", "First fill in: its perks"),
        ("tank", "say which TV"),
        ("nobody", "has no nation"),
        ("tank --tv 50 --keep armr", "Did you mean `armor`?"),
        ("tank --tv 0", "expected a whole number"),
    ],
)
def test_a_refusal_says_why(desk, line, says):
    desk.write("cards/a.gk", tank() + record("force nobody", budget=100, units="none"))
    result = desk.run("suggest", *line.split())
    assert result.status and says in result.err
