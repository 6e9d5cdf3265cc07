"""A force as a `.rosz`, and the limits that an army builder checks."""

from pathlib import Path

import pytest
from army_builder import FOLDER, Builder, assert_valid, roster

import gkdsl

from support import TANK_TV, first_is_quick, needs_shared, record, tank

FOX = record('hero fox "Fox"', nation="germany", quality="veteran", gear="light_mg")
RAID = FOX + record(
    'force army "Raid"',
    nation="germany",
    budget=2000,
    support_points=2,
    campaign_limits="yes",
    units="""[
    panzer_3l(name: "Tank 201", hero: fox, ap, morale: -2, combat_drugs)
    2 x panzer_3l(name: "Tank 231", quality: veteran, camouflage)
    german_rifle_squad(morale: veteran, hero: fox, transport: 2 x sdkfz_251(quality: elite))
    fox(camouflage, quality: elite)
    2 x grenadier_platoon(name: "1st Platoon", quality: rookie)
    t34_76a(hero: fox)
  ]""",
    support="""[
    2 x german_105mm_howitzer(ammo: smoke)
    fighter_bomber
    anti_armor_mines(area: 2.5, jumping, known)
    anti_armor_mines(area: 70)
  ]""",
)


def written(desk, text, id_="army"):
    desk.write("gkdsl.yaml", "name: Club\n")
    messages = desk.build(text, "--only", id_, "--format", "battlescribe,json").err
    return roster(id_), messages, desk.built_json()["forces"][id_]["tv"]["value"]


def labels(element):
    return [one.get("customName") for one in element.iterfind("{*}selections/*")]


def test_everything_in_a_force_comes_out(desk):
    made, messages, tv = written(desk, RAID)
    assert "not-in-roster" not in messages
    assert Builder().total(made) == tv
    own, *platoons, captured = made.find("{*}forces")
    assert labels(own) == [
        None,
        *("Tank 201", "Tank 231", "Tank 232"),
        *("Raid #4", "Raid #4 transport 1", "Raid #4 transport 2", "Raid #5"),
        *(f"Raid support {number}" for number in (1, 1, 2, 3, 4)),
    ]
    assert [(p.get("customName"), len(labels(p))) for p in platoons] == [
        ("1st Platoon", 5),
        ("2nd Platoon", 5),
    ]
    assert (captured.get("catalogueName"), labels(captured)) == ("USSR", ["Raid #6"])
    chosen = [[c.get("name") for c in one.iterfind("{*}selections/*")] for one in own[0]]
    assert chosen[0] == ["Support points: 2", "Campaign limits"]
    assert chosen[4] == ["Qualified (Skill 2)", "Morale −1 (better)", "Fox"]
    ids = made.xpath("//*[@entryId]/@id")
    assert len(ids) == len(set(ids))


def test_equal_sources_give_equal_bytes_and_only_a_named_force_gets_a_roster(desk):
    desk.build(RAID, "--format", "battlescribe")
    assert not list(FOLDER.glob("*.rosz"))
    [one, two] = (
        gkdsl.build("cards", out=out, formats=["battlescribe"], only=["army"])[-1] for out in "ab"
    )
    assert (one.name, one.read_bytes()) == ("army.rosz", two.read_bytes())


def test_qualities_ammunition_and_support_add_up(desk):
    made, _, tv = written(desk, Path(__file__).with_name("roster.gk").read_text("utf-8"), "check")
    assert Builder().total(made) == tv


@pytest.mark.slow
@needs_shared
def test_it_is_valid_against_the_schema(desk):
    for text in RAID, record("force army", units="panzer_3l, ?", printed_tv=9):
        assert_valid(written(desk, text)[0])
        assert_valid(Builder().system)


@pytest.mark.slow
def test_each_force_in_the_library_has_its_tv(desk, library):
    forces = {k: v for k, v in library["gear_krieg"]["forces"].items() if v["tv"]["value"]}
    desk.build("", "--only", ",".join(forces), "--format", "battlescribe")
    builder = Builder()
    assert len(forces) > 5
    for id_, force in forces.items():
        assert builder.total(roster(id_)) == force["tv"]["value"]


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        (record("force army", units="tank", printed_tv=30), "adjustment of -3 TV"),
        (
            record("force inner", units="tank", printed_tv=100)
            + record("force army", units="2 x inner(quality: veteran)"),
            "adjustment of +150 TV",
        ),
        (
            record("battery rockets", tv=10, rockets="yes", range=5, damage="x5")
            + record("force army", support="2 x rockets(ammo: smoke)"),
            "cannot be given Smoke, Qualified, so an adjustment of -10 TV",
        ),
        (
            record("squad men", quality="?", troopers='8 x "A"(rifle)')
            + record("force army", units="tank, men(quality: elite)"),
            "has no entry to choose",
        ),
    ],
    ids=["printed", "printed inside", "not offered", "no entry"],
)
def test_what_has_no_choice_is_made_up_and_said(desk, text, remark):
    made, messages, tv = written(desk, tank(printed_tv=33) + text)
    assert Builder().total(made) == tv
    assert remark in made.findtext("{*}customNotes")
    assert remark in " ".join(messages.split()) and "warning[not-in-roster]" in messages


def test_what_has_no_cost_is_left_out_and_said(desk):
    units = "tank, ?, tank(quality: ?), german_rifle_squad(hero: puller), lost(hero: fox)"
    lost = record("squad lost", troopers="?")
    made, messages, _ = written(desk, tank() + FOX + lost + record("force army", units=units))
    assert Builder().total(made) == TANK_TV + 19 + desk.built_json()["heroes"]["fox"]["tv"]["value"]
    assert made.findtext("{*}customNotes").count("has no known cost") == 4
    assert messages.count("warning[not-in-roster]") == 5


def test_a_vast_force_gets_the_catalogues_and_no_roster(desk):
    text = record("force army", support=", ".join(["1000 x barbed_wire_spool"] * 6))
    assert "gets no roster" in desk.build(text, "--only", "army", "--format", "battlescribe").err
    assert sorted(path.suffix for path in FOLDER.iterdir()) == [".cat", ".gst"]


CALLED = "Artillery and air support"
SQUAD = "german_rifle_squad"


@pytest.mark.parametrize(
    ("fields", "broken"),
    first_is_quick(
        [
            ({"units": f"fox, {SQUAD}(hero: fox), 16 x tank"}, ["Hero"]),
            ({"budget": 33, "units": "tank"}, []),
            ({"budget": 32, "units": "tank"}, ["budget"]),
            ({"budget": 99, "units": "tank(hero: fox)"}, []),
            ({"units": f"fox, {SQUAD}(hero: fox), 17 x tank"}, []),
            ({"units": "2 x fox"}, ["Hero"]),
            ({"budget": 2640, "units": "2 x tank(hero: ace), 16 x tank"}, []),
            ({"budget": 2639, "units": "2 x tank(hero: ace), 16 x tank"}, ["Hero"]),
            ({"support": "9 x guns"}, []),
            ({"budget": 80, "support": "2 x guns, fighter_bomber"}, []),
            ({"budget": 79, "support": "2 x guns"}, ["Artillery"]),
            ({"budget": 75, "support_points": 2, "support": "guns, fighter_bomber"}, []),
            ({"budget": 74, "support_points": 2, "support": "guns, fighter_bomber"}, [CALLED]),
            ({"budget": 99, "support_points": 0, "support": "anti_armor_mines"}, []),
            ({"budget": 99, "campaign_limits": "yes", "support": "guns, fighter_bomber"}, [CALLED]),
            ({"budget": 999, "campaign_limits": "yes", "units": f"2 x tank, {SQUAD}"}, []),
            ({"budget": 999, "campaign_limits": "yes", "units": f"3 x tank, {SQUAD}"}, ["Vehicle"]),
            (
                {"budget": 999, "campaign_limits": "yes", "units": f"2 x fox, 18 x {SQUAD}"},
                ["Hero"],
            ),
        ]
    ),
)
def test_a_builder_and_a_check_agree_on_the_limits(desk, fields, broken):
    guns = record("battery guns", tv=10, range=5, damage="x5")
    ace = record("hero ace", quality="legendary", gear="rifle")  # He adds 132 to a tank.
    units = tank(printed_tv=33) + FOX + ace + guns
    made, messages, _ = written(desk, units + record("force army", **fields))
    assert Builder().broken_limits(made) == broken
    assert messages.count("-limit]") + messages.count("[over-budget]") == len(broken)
