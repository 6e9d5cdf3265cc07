import pytest

from support import SILHOUETTE, record, tank

PARTS = (
    tank()
    + tank("crewless", crew="?", printed_tv=30)
    + record("squad men", troopers='3 x "A"(light_mg)', engineers="yes")
    + record("squad vets extends men", quality="veteran", printed_tv=30)
    + record("hero ace", quality="veteran", abilities="crack_shot", gear="smg")
)


@pytest.fixture(autouse=True)
def tank_costs_33(desk):
    """The sums here are worked by hand, so they use the formula that no refit moves."""
    desk.write("gkdsl.yaml", SILHOUETTE)


def force(desk, more="", **fields):
    return desk.load(PARTS + more + record("force f", **fields))["forces"]["f"]


@pytest.mark.parametrize(
    ("line", "tv", "basis"),
    [
        # Afresh it is 9 x 2.25 x 1.5. Scaling the card's 14 would give 32.
        ("men(quality: veteran)", 31, "rules"),
        ("men(morale: -2, combat_drugs)", 36, "rules"),
        ("vets(quality: elite)", 54, "printed"),
        ("tank(quality: veteran, morale: -1)", 112, "estimate"),
        ("3 x tank(ap, camouflage, quality: rookie)", 3 * (9 + 2 + 5), "estimate"),
        # He is 2.25 + 1 + 2.
        ("ace", 11, "rules"),
        ("men(hero: ace)", 14 + 11, "rules"),
        ("tank(hero: ace)", 69, "estimate"),
        ("tank(hero: ace, quality: veteran)", 99, "estimate"),
        ("vets, pak_38(ap)", 47, "printed"),
        ("vets, ?", None, "unknown"),
        ("crewless(hero: ace)", None, "unknown"),
    ],
)
def test_a_line_of_units(desk, line, tv, basis):
    cost = force(desk, units=line)["tv"]
    assert (cost["value"], cost["basis"]) == (tv, basis)


@pytest.mark.parametrize(
    ("line", "tv"),
    [
        ("3 x german_105mm_howitzer(ammo: smoke)", 18),
        ("qf_25pdr(ammo: illumination, quality: veteran)", 5),
        ("qf_25pdr(ammo: chemical_persistent)", 60),
        ("anti_armor_mines(area: 50, known)", 100),
        ("anti_personnel_mines(area: 2, jumping, known)", 2),
        ("2 x light_bomber, ditch", 70),
    ],
)
def test_a_line_of_support(desk, line, tv):
    assert force(desk, quality="elite", support=line)["tv"]["value"] == tv


def test_a_forces_quality_is_for_units_that_state_none(desk):
    inner = "force inner { units: men }\n"
    lines = force(desk, inner, quality="elite", units="men, vets, men(quality: rookie), inner")
    assert [line["each"] for line in lines["units"]] == [54, 30, 4, 54]


def test_forces_roll_up(desk):
    inner = "force platoon { units: 3 x men, tank(hero: ace) }\n"
    found = force(desk, inner, units="2 x platoon, ace, pak_38")
    assert found["tv"]["value"] == 2 * (42 + 69) + 11 + 15
    totals = found["totals"]
    assert [totals[key] for key in ("men", "crew", "vehicles", "guns", "heroes")] == [
        19,
        8,
        2,
        1,
        3,
    ]
    assert totals["hero_tv"] == 2 * (69 - 33) + 11
    assert totals["weapons"] == {"kwk_50mm_l60": 2, "light_mg": 18, "pak_38_gun": 1, "smg": 1}


@pytest.mark.parametrize(
    ("fields", "code", "figures"),
    [
        ({"budget": 33, "units": "tank"}, None, ""),
        ({"budget": 32, "units": "tank"}, "over-budget", "≈33 TV, 1 over"),
        ({"budget": 32, "units": "tank, ?"}, "over-budget", "at least 33"),
        ({"budget": 20, "units": "ace"}, None, ""),
        ({"budget": 999, "units": "2 x ace, 18 x men"}, None, ""),
        ({"budget": 999, "units": "2 x ace, 17 x men"}, "hero-limit", "17 other units"),
        ({"budget": 700, "units": "2 x tank(hero: ace), 16 x men"}, "hero-limit", "72 TV"),
        ({"budget": 40, "support": "qf_25pdr"}, None, ""),
        ({"budget": 39, "support": "qf_25pdr"}, "artillery-limit", "9.75"),
        ({"nation": "usa", "units": "tank"}, "wrong-nation", "Germany, not USA"),
        ({"year": 1941, "units": "tank"}, "wrong-year", "until 1942"),
        ({"year": 1940, "units": "pak_38(ap)"}, "wrong-year", "until 1941"),
        ({"nation": "ussr", "units": "atg_76mm(ap)"}, "wrong-nation", "AP for"),
        ({"support": "katyusha(ammo: smoke)"}, "rocket-ammunition", "Smoke"),
        (
            {"budget": 100, "support_points": 1, "support": "2 x light_bomber"},
            "support-limit",
            "10%",
        ),
        (
            {"budget": 60, "campaign_limits": "yes", "support": "light_bomber"},
            "campaign-limit",
            "15%",
        ),
        (
            {"budget": 999, "campaign_limits": "yes", "units": "3 x tank, men"},
            "campaign-limit",
            "3 v",
        ),
        ({"campaign_limits": "yes"}, "no-budget", "budget"),
    ],
)
def test_limits(desk, fields, code, figures):
    found = desk.problems(PARTS + record("force f", **fields))
    assert [(p["code"], p["severity"]) for p in found] == ([(code, "warning")] if code else [])
    assert all(figures in problem["message"] for problem in found)
