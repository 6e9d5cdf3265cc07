"""A campaign's past stays put: its record, edits by hand, and refits."""

from pathlib import Path

import pytest

import gkdsl

from support import ROOT, campaign, fates, record, slow_except, standings, tank, war

A = Path("cards/a.gk")
TERRIER = 'vehicle terrier "Terrier" extends crusader_3 { armor: 12 }\n'
BIG_GUN = 'weapon big_gun "Big Gun" {\n range: 4\n damage: x15\n}\n'
DEAD_MATILDA = {"Red #1": ("crusader_3", "heavy"), "Red #2": ("matilda_2", "lost")}


def recorded(desk, text):
    desk.write("gkdsl.yaml", "name: Club\n")
    desk.write(A, text)
    before = campaign()
    desk.ok("campaign", "dust", "--record")
    assert campaign() == before
    return before


def edit(old, new, path=A):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def codes():
    return [problem["code"] for problem in gkdsl.check("cards")]


def test_a_campaign_with_no_record_opens_and_names_the_command(desk, library):
    (problem,) = desk.problems(war())
    assert (problem["code"], problem["severity"]) == ("not-recorded", "warning")
    assert "`gkdsl campaign dust --record`" in problem["hint"]
    assert fates() == DEAD_MATILDA
    desk.ok("campaign", "dust", "--record")
    price = library["gear_krieg"]["vehicles"]["matilda_2"]["tv"]["value"]
    assert f'matilda_2(red, name: "Red #2", paid: {price}, men: 4)' in A.read_text("utf-8")
    assert (codes(), fates()) == ([], DEAD_MATILDA)
    assert "nothing to record" in desk.ok("campaign", "dust", "--record").out


def test_a_roll_writes_the_record(desk):
    desk.write(A, war())
    desk.ok("campaign", "dust", "--roll", "--seed", 1)
    assert codes() == []


def test_nothing_is_recorded_while_a_price_is_in_doubt(desk):
    desk.write(A, text := war("terrier, matilda_2", more=TERRIER.replace("12", "twelve")))
    assert "[bad-value]" in desk.run("campaign", "dust", "--record").err
    desk.write(A, text := war())
    desk.write("gkdsl.yaml", "gear_krieg: {vehicle_estimat: {divisor: 1}}")
    assert desk.run("campaign", "dust", "--record").status == 1
    assert A.read_text("utf-8") == text


def test_a_mistake_elsewhere_does_not_stop_the_record(desk):
    desk.write(A, war(more=tank(armor="thick")))
    desk.ok("campaign", "dust", "--record")
    assert "roster" in A.read_text("utf-8")


EVERY_PURCHASE = (
    'hits: "T1"(light)',
    'ammunition: "T1"(30)',
    'casualties: "T2"(hero), "S"(killed: 3), "Z"(killed: 9)',
    'lost: "Wagen 1", "T3"',
    "recruitment: red(6)",
    'replacements: "S"(2)',
    "recruits: men(red)",
    "reinforcement: red(6)",
    "reinforcements: men(red, roll: 6)",
    "supply: red(4), blue(5)",
    "requests: terrier(red, roll: 7), matilda_2(red, roll: 6)",
    'refits: matilda_2("T1")',
)
MEN = record("squad men", troopers='3 x "Rifleman"(rifle)')
SHORTAGE = (ROOT / "cards/gear_krieg/rules/campaign_shortage.yaml").read_text("utf-8")
CALIBRATION = ROOT / "tests/compatibility/format_1_1720462/project/rules/calibration.yaml"
CHANGES = [
    lambda desk: edit("armor: 12", "armor: 19"),
    lambda desk: edit('3 x "Rifleman"', '7 x "Rifleman"'),
    lambda desk: desk.write("cards/b.gk", "weapon rifle extends rifle { tv: 9 }"),
    lambda desk: desk.write(
        "cards/b.gk",
        "squad commonwealth_rifle_squad extends commonwealth_rifle_squad {\n"
        ' add troopers: 4 x "Extra"(rifle)\n}',
    ),
    lambda desk: desk.write("rules/calibration.yaml", CALIBRATION.read_bytes()),
    lambda desk: desk.write("gkdsl.yaml", "gear_krieg: {vehicle_estimate: {divisor: 1}}"),
    lambda desk: desk.write(
        "gkdsl.yaml",
        "gear_krieg: {campaign: {tv_per_vp: 5, percent_per_vp: 3, supply: 9, recruit_tv: 1,"
        " repair_figure: 1, spare_rolls: 0}}",
    ),
    lambda desk: desk.write(
        "rules/campaign_shortage.yaml", SHORTAGE.replace("0, live, no]", "0, live, yes]", 1)
    ),
]


@pytest.mark.parametrize("change", slow_except(CHANGES[:1], CHANGES))
def test_no_price_house_rule_or_calibration_changes_the_past(desk, change):
    units = 'terrier(name: "T1"), terrier(name: "T2", hero: ace), terrier(name: "T3"), '
    units += 'commonwealth_rifle_squad(name: "S"), commonwealth_rifle_squad(name: "Z")'
    ace = 'hero ace "Ace" { abilities: tough_as_nails\n gear: pistol }\n'
    text = war(units, EVERY_PURCHASE, TERRIER + MEN + ace).replace("red(4), blue(1)", "red(9)")
    before = recorded(desk, text)
    table, problems = standings(), codes()
    change(desk)
    assert (standings(), campaign()["outcomes"], codes()) == (table, before["outcomes"], problems)
    desk.ok("build", "--only", "dust", "--format", "summary")


def test_a_battle_keeps_the_house_rules_that_it_was_played_under(desk):
    desk.write(A, war(log=["requests: crusader_3(red, roll: 7)", "supply: red(2), blue(6)"]))
    desk.write("gkdsl.yaml", "gear_krieg: {campaign: {tv_per_vp: 50}}")
    desk.write("rules/campaign_shortage.yaml", SHORTAGE.replace("[1, yes, 0,", "[1, no, 50,"))
    desk.ok("campaign", "dust", "--record")
    before = campaign()
    assert before["standings"][0]["vp_spent"] == 1
    assert "no_fuel" in [due["field"] for due in before["rolls_due"]]
    desk.write("gkdsl.yaml", "")
    Path("rules/campaign_shortage.yaml").unlink()
    assert campaign() == before
    assert "keeps the house rules" in desk.ok("campaign", "dust").out


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ('"campaign.tv_per_vp"(0)', "bad-value"),
        ('"campaign.tv_per_vp"(yes)', "bad-value"),
        ('"campaign.tv_per_pv"(5)', "unknown-id"),
        ('"campaign_shortage.1.gone"(3)', "bad-value"),
        ('"campaign_shortage.9.gone"(yes)', "unknown-id"),
        ('"campaign_shortage.rows"(0)', "bad-value"),
    ],
)
def test_a_recorded_house_rule_is_checked(desk, rule, code):
    assert desk.codes(war(log=[f"house_rules: {rule}"])) == [code]


def test_a_force_with_a_printed_tv_keeps_it(desk):
    recorded(desk, war().replace("nation: commonwealth", "printed_tv: 300"))
    edit("printed_tv: 300", "printed_tv: 20")
    assert [row[4] for row in standings() if row[2] == 4] == [300]


def test_rounds_stay_with_the_gun_that_fired_them(desk):
    recorded(desk, war('terrier(name: "T")', ['ammunition: "T"(30)'], TERRIER + BIG_GUN))
    edit("{ armor: 12 }", "{ add weapons: big_gun(arc: T, ammo: 40) }")
    assert fates() == {"T": ("terrier", ("qf_6pdr_gun", 30))}
    edit("add weapons: big", "weapons: big")
    (problem,) = (one for one in gkdsl.check("cards") if one["severity"] == "error")
    assert "`refits`" in problem["hint"]


HAND_EDITS = [
    ("matilda_2, crusader_3, universal_carrier", ["Red #2", "Red #1"], []),
    ("matilda_2, universal_carrier", ["Red #1 (removed)", "Red #1"], ["roster-differs"]),
    ("crusader_3, universal_carrier", ["Red #1", "Red #2 (removed)"], ["roster-differs"]),
    (
        "crusader_3, crusader_3, matilda_2, universal_carrier",
        ["Red #1", "Red #3"],
        ["roster-differs"],
    ),
    (
        'matilda_2(name: "New"), crusader_3, matilda_2, universal_carrier',
        ["Red #2", "Red #3"],
        ["roster-differs"],
    ),
    ('crusader_3, matilda_2(name: "Boadicea"), universal_carrier', ["Red #1", "Boadicea"], []),
]


@pytest.mark.parametrize(
    ("units", "after", "warnings"),
    [HAND_EDITS[0], *(pytest.param(*one, marks=pytest.mark.slow) for one in HAND_EDITS[1:])],
)
def test_a_hand_edit_that_would_move_a_loss_is_an_error_with_a_fix(desk, units, after, warnings):
    recorded(desk, war())
    table = standings()
    edit("crusader_3, matilda_2, universal_carrier", units)
    (problem,) = gkdsl.check("cards")
    assert (problem["code"], problem["severity"], problem["line"]) == ("unit-moved", "error", 3)
    assert "`gkdsl campaign dust --record`" in problem["hint"]
    desk.ok("campaign", "dust", "--record")
    assert fates() == dict(zip(after, DEAD_MATILDA.values(), strict=True))
    assert (standings(), codes()) == (table, warnings)


@pytest.mark.slow
def test_a_force_that_is_renamed_by_hand(desk):
    recorded(desk, war(log=['lost: "red, red #2"', 'hits: "Blue, Wagen 1"(light)']))
    edit('force red "Red"', 'force red "Crimson"')
    assert "unit-moved" in codes()
    desk.ok("campaign", "dust", "--record")
    assert fates() == {"Crimson #2": ("matilda_2", "lost"), "Wagen 1": ("panzer_3j", "light")}


@pytest.mark.parametrize(
    "units",
    [
        "crusader_3, matilda_2, universal_carrier, crusader_3",
        pytest.param("crusader_3, matilda_2", marks=pytest.mark.slow),
        pytest.param(
            "crusader_3(quality: elite), matilda_2, universal_carrier", marks=pytest.mark.slow
        ),
        pytest.param("crusader_3, crusader_3, universal_carrier", marks=pytest.mark.slow),
    ],
)
def test_the_roster_stands_when_its_force_is_used_for_something_else(desk, units):
    before = recorded(desk, war())
    edit("crusader_3, matilda_2, universal_carrier", units)
    assert (campaign(), codes()) == (before, ["roster-differs"])
    desk.ok("build", "--only", "dust", "--format", "summary")


@pytest.mark.slow
def test_a_unit_that_was_forgotten_joins_by_its_hint(desk):
    recorded(desk, war())
    edit("universal_carrier\n", "universal_carrier, crusader_3(quality: veteran)\n")
    entry = gkdsl.check("cards")[0]["hint"].split("`")[3]
    edit("  roster: [\n", f"  roster: [\n    {entry}\n")
    desk.ok("campaign", "dust", "--record")
    red = next(one for one in campaign()["standings"] if one["id"] == "red")
    assert (codes(), red["starting_tv"]) == ([], sum(unit["paid"] for unit in red["units"]))
    assert ("Red #4", "veteran") in [(unit["label"], unit["quality"]) for unit in red["units"]]


@pytest.mark.slow
def test_a_formation_that_was_lost_is_the_units_that_it_had_then(desk):
    troop = "force troop { units: crusader_3, matilda_2 }\n"
    recorded(desk, war('troop(name: "A"), universal_carrier', ['lost: "A"'], troop))
    edit("units: crusader_3, matilda_2 }", "units: crusader_3 }")
    edit(", universal_carrier\n", ", universal_carrier, matilda_2\n")
    desk.ok("campaign", "dust", "--record")
    assert fates() == {"A #1": ("crusader_3", "lost"), "Red #2": ("matilda_2", "lost")}


def test_a_refit_keeps_the_unit_and_costs_what_it_adds(desk):
    designs = tank("small", nation=None, printed_tv=40) + BIG_GUN
    designs += record(
        "vehicle large extends small",
        crew=5,
        printed_tv=85,
        add__weapons="big_gun(arc: T, ammo: 9)",
    )
    log = ['hits: "T"(light, system: kwk_50mm_l60)', 'casualties: "T"(killed: 1)']
    log += ['ammunition: "T"(30)', 'refits: large("T")']
    data = recorded(desk, war('small(name: "T")', log, designs))
    red = next(one for one in data["standings"] if one["id"] == "red")
    assert (red["vp_spent"], red["starting_tv"], red["remaining_tv"]) == (3, 40, 85)
    assert [man["dead"] for man in red["units"][0]["men"]] == [False] * 4 + [True]
    assert fates() == {"T": ("large", "light", ("kwk_50mm_l60", 30))}
    edit("add weapons", "weapons")
    assert fates() == {"T": ("large", "light")}
    edit('large("T",', 'large("T", vp: 0,')
    assert [row[3] for row in standings()] == [0, 0]


@pytest.mark.parametrize(
    "log",
    [
        ['refits: commonwealth_rifle_squad("Red #1")'],
        ['lost: "Red #1"', 'refits: matilda_2("Red #1")'],
        ["short_gap: yes", 'refits: matilda_2("Red #1")'],
    ],
)
def test_a_refit_that_cannot_have_happened(desk, log):
    assert desk.codes(war(log=log)) == ["impossible"]


@pytest.mark.slow
def test_a_campaign_that_extends_the_example_has_a_roster_of_its_own(desk):
    desk.write(
        A,
        "campaign road_to_the_pass extends road_to_the_pass { tv: 400 }\n"
        'force pass_patrol_germany extends pass_patrol_germany { add units: pak_38(name: "New") }\n'
        "scenario the_well extends the_well { red_bid: 300 }",
    )
    desk.ok("campaign", "road_to_the_pass", "--record")
    commands = campaign(id_="road_to_the_pass")["standings"]
    assert "New" in [unit["label"] for command in commands for unit in command["units"]]
    assert not {"roster-differs", "not-recorded", "duplicate-entry"} & set(codes())


def test_a_battle_in_two_campaigns_gets_a_warning(desk):
    assert "duplicate-entry" in desk.codes(war(more="campaign again extends dust"))


@pytest.mark.parametrize(
    ("troop", "labels"),
    [
        ("matilda_2, crusader_3", ["Troop 1 #1", "Troop 2 #2"]),
        ("2 x crusader_3, matilda_2", ["Troop 1 #3", "Troop 2 #1"]),
    ],
)
@pytest.mark.slow
def test_a_unit_stays_in_its_own_copy_of_a_formation(desk, troop, labels):
    log = ['lost: "Troop 1 #2"', 'hits: "Troop 2 #1"(heavy)']
    recorded(desk, war("2 x troop", log, "force troop { units: crusader_3, matilda_2 }"))
    edit("units: crusader_3, matilda_2 }", f"units: {troop} }}")
    desk.ok("campaign", "dust", "--record")
    assert fates() == {labels[0]: ("matilda_2", "lost"), labels[1]: ("crusader_3", "heavy")}


def test_a_series_that_is_renumbered_keeps_its_order(desk):
    recorded(desk, war('3 x matilda_2(name: "M 1")', ['lost: "M 2"']))
    edit('matilda_2(name: "M 1")', 'matilda_2(name: "M 2")')
    desk.ok("campaign", "dust", "--record")
    assert fates() == {"M 3": ("matilda_2", "lost")}


def test_a_name_that_a_bought_unit_has_is_named_as_the_cause(desk):
    recorded(desk, war(log=['requests: crusader_3(red, name: "New", roll: 7)']))
    edit("matilda_2,", 'matilda_2(name: "New"),')
    assert 'called "New"' in desk.run("campaign", "dust", "--record").err


def test_a_squad_keeps_the_quality_that_it_came_with(desk):
    text = war("men", ["requests: men(red, roll: 7)"], MEN)
    recorded(desk, text)
    edit("squad men {", "squad men {\n  quality: elite")
    red = next(one for one in campaign()["standings"] if one["id"] == "red")
    assert [unit["quality"] for unit in red["units"]] == ["qualified"] * 2
    assert "has another quality" in gkdsl.check("cards")[0]["message"]
