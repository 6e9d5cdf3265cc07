"""One mistake gives one message, at its place."""

from pathlib import Path

import pytest

from support import record, tank

# Each is a file and its code. The mistake is where the § is.
MISTAKES = [
    (tank(mass="§26,5t", size=None), "digit-comma"),
    (tank(weapons="light_mg(ammo: §2,700)"), "digit-comma"),
    (tank(weapons="light_mg§(arc: T"), "syntax"),
    (tank(weapons="§[\n light_mg(arc: T)"), "syntax"),
    (tank(weapons="light_mg(arc: T)§)"), "syntax"),
    (tank(weapons="light_mg §rifle"), "syntax"),
    (tank(weapons="{\n light_mg\n }").replace("weapons", "§weapons"), "syntax"),
    (tank(weapons="2 §light_mg"), "syntax"),
    (tank(crew="4§,"), "syntax"),
    (tank(crew="4§;"), "syntax"),
    (tank(notes='§"never closed'), "syntax"),
    (tank(notes='"a §\\d b"'), "syntax"),
    (tank(notes='"a §\x07 b"'), "syntax"),
    (tank().replace("crew:", "crew §="), "syntax"),
    (tank().replace("crew: 4", "crew §4"), "syntax"),
    (tank().replace("crew: 4", "crew§:"), "syntax"),
    (tank().replace("4\n  maneuver:", "4 maneuver§:"), "syntax"),
    (tank().replace("{", "§{").replace("}", "") + tank("other"), "syntax"),
    ("§" + tank().replace("{", "") + "vehicle v extends tank", "syntax"),
    (tank() + "§}", "syntax"),
    (tank().replace('tank "', 'tank §"').replace('k" {', "k {"), "syntax"),
    (tank() + "vehicle v §extend tank", "syntax"),
    (tank(id_="§38t"), "bad-id"),
    (tank(id_="§t-34"), "bad-id"),
    (tank(id_="§none"), "bad-id"),
    (tank(id_="§x1"), "bad-id"),
    (tank().replace("vehicle", "§vehicel") + "force f { units: tank }", "unknown-kind"),
    ("game §gear_kreig\n" + tank(), "bad-game"),
    (tank().replace("armor", "§armuor"), "unknown-field"),
    (tank().replace("fire_control", "§fire control"), "unknown-field"),
    (
        tank().replace("  year", "  crew: 4\n  year").replace("9\n  crew", "9\n  §crew"),
        "duplicate-field",
    ),
    (tank() + tank(id_="§tank"), "duplicate-id"),
    (tank(id_="§tank", crew=None), "missing-field"),
    (tank(id_="§tank", ground=None), "missing-field"),
    (tank(crew="§2.5"), "bad-value"),
    (tank(crew="§0"), "out-of-range"),
    (tank(crew="4, §5"), "bad-value"),
    (tank(crew="§1234567890123"), "limit"),
    (tank(deployment="§200"), "bad-unit"),
    (tank(deployment="§200kg"), "bad-unit"),
    (tank(ground="§4"), "bad-value"),
    (tank(ground="§7/4"), "combat-above-top"),
    (tank(armor="§12/24"), "bad-value"),
    (tank(armor="§12/24/35") + "vehicle v extends tank", "armor-thresholds"),
    (tank(nation="§germny") + "vehicle v extends tank", "unknown-id"),
    (tank(perks="§buttoned_up"), "unknown-id"),
    (tank(perks="§stealth"), "missing-argument"),
    (tank(perks="§pintle_mount"), "missing-argument"),
    (tank(perks="amphibious(§2)"), "bad-argument"),
    (tank(weapons="light_mg(arc: §X)"), "bad-value"),
    (tank(weapons="light_mg(§amo: 5)"), "bad-argument"),
    (tank(weapons="light_mg(ammo: 5, §ammo: 6)"), "bad-argument"),
    (
        tank(weapons="§ligt_mg(arc: T)") + "vehicle v extends tank { remove weapons: light_mg }",
        "unknown-id",
    ),
    (tank() + "vehicle v extends §tnak { remove weapons: rifle }", "unknown-id"),
    (tank() + "vehicle v extends tank { remove weapons: §rifle }", "no-match"),
    (tank() + "vehicle v extends tank { remove weapons: §2 x kwk_50mm_l60 }", "no-match"),
    (tank() + "vehicle v extends tank { §add crew: 1 }", "bad-edit"),
    ("vehicle v extends panzer_3f { change weapons: §light_mg(ammo: 1) }", "many-matches"),
    ("perk a extends b\nperk b extends §a", "cycle"),
    ("force a { units: b }\nforce b { units: §a }", "cycle"),
    (record("weapon w", range="§4/2/8/16", damage="x1"), "bad-range"),
    (record("weapon w", range=1, damage="x1", traits="AI, §ai"), "duplicate-entry"),
    (record("squad s", troopers="§Rifleman(rifle)"), "bad-value"),
    (record("squad s", troopers='"A"(smg)', engineers="§?"), "bad-value"),
    ('nation n { color: §"green" }', "bad-value"),
    (tank("twin") + 'squad twin { troopers: "A"(smg) }\nforce f { units: §twin }', "ambiguous-id"),
    (tank() + "vehicle v extends tank { armor: §+2 }", "bad-value"),
    (tank(weapons="light_mg(ammo: §2.000)"), "digit-comma"),
    (tank(perks="reinforced_armor(§front, 1)"), "bad-value"),
    (tank(weapons="light_mg(§pintle)"), "unknown-id"),
    (tank(notes='§"Never closed', source='Book"'), "syntax"),
    (tank(notes='§"Never closed', role='"Tank"'), "syntax"),
    (tank(notes='§"Never closed\n  # a 3"'), "syntax"),
    (record("squad s", troopers='2 x §"Rifle\n man"'), "syntax"),
    (tank(ground="3§-6"), "syntax"),
    (tank(ground="3/§6 MP"), "bad-unit"),
    (tank(size=None, mass="§20 tons"), "bad-unit"),
    (tank(size=None, mass="§9000"), "bad-unit"),
    (tank(armor="§80mm"), "bad-unit"),
    (tank(armor="§80/50/40"), "armor-thresholds"),
    (tank(year=None, **{"§Year In Service": 1940}), "unknown-field"),
    (tank(ground=None, **{"§Movement": "Ground 3/6"}), "unknown-field"),
    (tank(**{"§Perks & Flaws": "Overheating, Poor Towing"}), "unknown-field"),
    ("weapon §rifle { tv: 3 }", "missing-field"),
    (record("squad s", troopers='§"7 x Rifleman"(rifle)'), "bad-value"),
    (record("squad s", troopers="§smg"), "bad-value"),
    (record("squad s", troopers='"Corporal"§: smg'), "syntax"),
    ("vehicle §v extends panzer_3j { remove weapons: light_mg }", "unused-ammo"),
    (
        "vehicle v extends panzer_3j { change weapons: §2 x light_mg(arc: FF) to (ammo: 5) }",
        "no-match",
    ),
    ("force f { support: qf_25pdr(§smoke) }", "bad-argument"),
    ("force f { units: pak_38(kind: §?) }", "bad-value"),
    ("force f { units: §german_rifle_squad(ap) }", "bad-option"),
    ("force f { support: §fighter(area: 2) }", "bad-option"),
]


@pytest.mark.parametrize(("text", "code"), MISTAKES, ids=[code for _, code in MISTAKES])
def test_one_mistake_gives_one_message(desk, text, code):
    before = text[: text.index("§")].split("\n")
    found = [(p["code"], p["line"], p["column"]) for p in desk.problems(text.replace("§", ""))]
    assert found == [(code, len(before), len(before[-1]) + 1)]


def test_the_wording(desk, same_as_file):
    reports = []
    for text, _ in MISTAKES:
        desk.write("a.gk", text.replace("§", ""))
        reports.append(desk.run("check", "a.gk").err.replace("\x07", "?"))
    same_as_file(Path(__file__).with_name("messages.txt"), "\n".join(reports))


def test_independent_mistakes_are_all_reported_in_one_run(desk):
    lines = "[\n  light_mg(arc: T\n  rifel\n  smg(ammo: 1,5)\n  ]"
    text = tank(crew="4;", ground="7/4", weapons=lines).replace("armor", "armuor")
    codes = ["syntax", "unknown-field", "combat-above-top", "syntax", "unknown-id", "digit-comma"]
    assert desk.codes(text) == codes


def test_two_files_that_declare_one_id_are_both_shown(desk):
    for name in ("one", "two"):
        desk.write(f"cards/{name}.gk", tank())
    report = desk.run("check").err
    assert "one.gk:1:9" in report
    assert "two.gk:1:9" in report
