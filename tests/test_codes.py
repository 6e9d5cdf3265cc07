"""Each code in the manual, and the least that provokes it."""

import io
import socket

import pytest
import xlsxwriter

from support import ROOT, documented_codes, record, result_text, tank

SQUAD = 'squad men "Men" {\n  troopers: 10 x "Rifleman"(%s)\n  %s\n}\n'
TEARS = "game blood_sweat_tears\n"
PLATOON = "platoon p%s {\n  nation: usa\n  sections: 11 x us_squad\n}\n"
HEADER = "Name,Size,Crew,Maneuver,Fire Control,Armor,Ground,Deployment"
GST = "build/battlescribe/gear_krieg/gear_krieg.gst"
CUT_CALIBRATION = """format: 2
fitted_to: worth
cards: 9
held_out: {mean_error: 3, median_error: 1, worst_error: 12}
coefficients: {handling: {base: 2}}
"""
CUT_PICTURE = (ROOT / "docs/images/badger.png").read_bytes()[:5000]


def force(units, **fields):
    return record('force army "Army"', **({"nation": "germany", "units": units} | fields))


def source(text, *command):
    return {"cards/a.gk": text}, command or ("check",)


def settings(text, **others):
    return {"cards/a.gk": tank(), "gkdsl.yaml": text, **others}, ("check",)


def table(old, new, name="defense_movement", *command):
    text = (ROOT / f"cards/gear_krieg/rules/{name}.yaml").read_text(encoding="utf-8")
    files, check = settings("", **{f"rules/{name}.yaml": text.replace(old, new, 1)})
    return files, command or check


def sheet(text, out="out.gk"):
    return {"a.csv": text, "taken.gk": ""}, ("import", "a.csv", "--out", out)


def workbook(finish):
    with xlsxwriter.Workbook(saved := io.BytesIO(), {"in_memory": True}) as book:
        (page := book.add_worksheet()).write_row(0, 0, HEADER.split(","))
        page.write_row(1, 0, ["A", 9, 4, -3, -2, 12, "4/7", 200])
        finish(page)
    return sheet(saved.getvalue())


def packs(**files):
    found = {f"{name.replace('_', '/', 1).replace('_', '.')}": text for name, text in files.items()}
    return {"club/a.gk": "vehicle mine extends tank", **found}, ("check", "club")


def battles(*logs):
    names = ", ".join(f"b{n}" for n in range(len(logs)))
    text = "".join(f"battle b{n} {{ {log} }}\n" for n, log in enumerate(logs))
    campaign = record("campaign c", tv=100, commands="army", battles=names)
    return source(tank() + force('tank(name: "T")') + campaign + text)


def with_result(text, battle):
    files, _ = battles(battle)
    return {**files, "result.txt": text}, ("campaign", "b0", "--result", "result.txt")


def rostered(label, options=""):
    roster = f'tank(army, {options}name: "{label}")'
    campaign = record("campaign c", tv=100, commands="army", roster=roster)
    return source(tank() + force('tank(name: "T")') + campaign)


CASES = {
    "bad-priorities": source(record("scenario s", tv=500, red_priorities="1/1/1")),
    "bad-bid": source(record("scenario s", tv=500, red_bid=600)),
    "unknown-unit": battles('lost: "U"'),
    "impossible": battles('lost: "T", "T"'),
    "damaged-result": with_result("Hello", "holds_field: army"),
    "wrong-result": with_result(result_text("other", "b0", ""), "holds_field: army"),
    "result-exists": with_result(result_text("army", "b0", 'lost: "T"'), 'hits: "T"(light)'),
    "no-figure": battles("requests: tank(army, roll: 5)"),
    "overspent": battles("requests: tank(army)"),
    "missed-roll": battles("holds_field: army", "holds_field: army"),
    "not-counted": battles('hits: "T"(?)'),
    "not-recorded": battles("holds_field: army"),
    "unit-moved": rostered("Old"),
    "roster-differs": rostered("T", "quality: elite, "),
    "cut-short": settings("", **{"rules/calibration.yaml": CUT_CALIBRATION}),
    "outside-pack": settings("uses: [pack]\n", **{"pack/gkdsl.yaml": "uses: [../private]\n"}),
    "conflict": (
        {"a.csv": f"{HEADER}\nTank,9,2,-3,-2,12,4/7,200", "out.gk": tank()},
        ("import", "a.csv", "--out", "out.gk", "--force"),
    ),
    "no-campaign": source("battle b"),
    "syntax": source("vehicle {{"),
    "digit-comma": source(tank(mass="26,500kg")),
    "encoding": source(b"# caf\xe9\n"),
    "bad-game": source("game chess\n"),
    "unknown-kind": source("ship a"),
    "unknown-field": source(tank(colour="3")),
    "unknown-id": source(tank(perks="wings")),
    "bad-id": source(tank("none")),
    "duplicate-id": source(tank() + tank()),
    "duplicate-field": source(tank(Crew="3")),
    "duplicate-entry": source("weapon w extends rifle { traits: ai, ai }"),
    "duplicate-key": settings("name: a\nname: b\n"),
    "ambiguous-id": source(tank() + "nation tank", "explain", "tank"),
    "missing-field": source(tank(crew=None)),
    "missing-argument": source(tank(perks="reinforced_armor")),
    "missing-key": table("title:", "# title:"),
    "bad-value": source(tank(crew='"four"')),
    "bad-unit": source(tank(deployment="200t")),
    "bad-argument": source(tank(perks="amphibious(depth: 3)")),
    "out-of-range": source(tank(crew="9999")),
    "bad-edit": source(tank() + "vehicle b extends tank { add crew: 1 }"),
    "no-match": source(tank() + "vehicle b extends tank { remove weapons: light_mg }"),
    "many-matches": source("vehicle v extends panzer_3f { change weapons: light_mg(ammo: 1) }"),
    "cycle": source("vehicle a extends b\nvehicle b extends a\n"),
    "armor-thresholds": source(tank(armor="12/10/36")),
    "combat-above-top": source(tank(ground="7/4")),
    "bad-range": source("weapon w extends m3_75mm { range: 8/4/2/1 }"),
    "bad-option": source(force("german_rifle_squad(ap)")),
    "bad-image": source(tank(image='"gone.png"')),
    "damaged-image": ({"a.gk": tank(image='"a.png"'), "a.png": CUT_PICTURE}, ("check", "a.gk")),
    "bad-layout": source(tank(), "build", "--card", "250x250"),
    "yaml": settings("name: [\n"),
    "unknown-key": settings("nmae: a\n"),
    "bad-table": table("  modifier:", "  bonus:"),
    "bad-row": table("rows:\n", "rows:\n  - [1]\n"),
    "bad-band": table("[1, 2,", "[2, 1,"),
    "band-gap": table("[1, 2,", "[2, 2,"),
    "band-overlap": table("[1, 2,", "[1, 3,"),
    "table-gap": table("  - [medium,", "#", "attack_modifiers", "odds", "tank", "tank"),
    "cost-differs": source(SQUAD % ("rifle", "printed_tv: 99"), "audit"),
    "no-cost": source(tank(), "explain", "germany"),
    "no-odds": source(tank(), "odds", "germany", "tank"),
    "no-playtest": source(tank(), "playtest", "germany", "tank"),
    "bad-sheet": sheet(HEADER),
    "bad-cell": sheet(f"{HEADER}\nA,9,many,-3,-2,12,4/7,200"),
    "bad-export": ({"a.json": "[]"}, ("diff", "a.json", "a.json")),
    "no-such-file": ({}, ("check", "gone.gk")),
    "no-sources": ({"empty/a.txt": ""}, ("check", "empty")),
    "no-such-pack": settings("uses: [gone]\n"),
    "no-such-language": source(tank(), "build", "--format", "pdf", "--language", "es"),
    "bad-translation": settings("", **{"languages/fr.po": "Armor = Blindage\n"}),
    "untranslated": source(tank(notes='"Ours."'), "build", "--format", "pdf", "--language", "fr"),
    "unreadable": settings("uses: [a.zip]\n", **{"a.zip": "PK"}),
    "unwritable": source(tank(), "build", "--format", "json", "--out", "cards/a.gk"),
    "file-exists": sheet(f"{HEADER}\nA,9,4,-3,-2,12,4/7,200", out="taken.gk"),
    "unformatted": source("vehicle   a extends panzer_3f", "fmt", "--check"),
    "limit": source(tank(name="A" * 201)),
    "wrong-nation": source(force("t34_76a")),
    "wrong-year": source(tank() + force("tank", year=1940)),
    "barred-weapon": source(SQUAD % ("heavy_mg, radio_2", "")),
    "incomplete-set": source('squad a { troopers: "Sapper"(mine_detector) }'),
    "sniper-quality": source(SQUAD % ("rifle", "sniper: yes\n quality: elite")),
    "sniper-team": source(SQUAD % ("smg", "sniper: yes")),
    "too-few-seats": source(force("german_rifle_squad(transport: panzer_3f)")),
    "incomplete-unit": source(force("t34_76a")),
    "rocket-ammunition": source(force(None, support="katyusha(ammo: smoke)")),
    "no-price": source(
        SQUAD % ("w", "") + "weapon w { range: 1/2/4/8\n accuracy: 0\n damage: x2 }"
    ),
    "real-figures": source("weapon w { caliber: 8mm }"),
    "gun-outside-fit": source("gun g extends pak_36 { weapon: light_mg }"),
    "size-and-mass": source(tank(mass="100t")),
    "unused-ammo": source(tank(weapons="light_mg(arc: T, ammo: 9)", ammo_bins="m3_75mm(ammo: 9)")),
    "pintle-weapon": source(tank(perks="pintle_mount(m3_75mm)")),
    "no-drawback": source(
        tank(weapons="w(ammo: 9)") + "weapon w extends m3_75mm { traits: melee }"
    ),
    "unused-rule": settings("gear_krieg: {vehicle_formula: combat, handling: {base: 3}}"),
    "no-ammo": source(tank(weapons="light_mg")),
    "inherited-ammo": source("vehicle v extends t26 { weapons: light_mg(ammo: 9) }"),
    "given-twice": source(tank(perks="amphibious, amphibious")),
    "contradicts-card": source("vehicle v extends t26 {\n completes: t26\n crew: 9\n}"),
    "change-drops": source(
        SQUAD % ("smg, grenade", "") + 'squad v extends men { change troopers: "Rifleman"(rifle) }'
    ),
    "over-budget": source(tank() + force("tank", budget=10)),
    "hero-limit": source(
        tank() + 'hero h "H" { abilities: sniper }\n' + force("9 x tank(hero: h)")
    ),
    "artillery-limit": source(force(None, budget=39, support="qf_25pdr")),
    "support-limit": source(force(None, budget=100, support_points=1, support="2 x light_bomber")),
    "campaign-limit": source(force(None, budget=60, campaign_limits="yes", support="light_bomber")),
    "no-budget": source(force(None, campaign_limits="yes")),
    "too-few-cards": source(tank(printed_tv=30), "calibrate"),
    "stale-erratum": source(SQUAD % ("rifle", 'erratum: "Old"'), "audit"),
    "missing-glyph": source(tank(name="\U000f0001"), "build", "--format", "pdf"),
    "missing-font": (
        {"cards/a.gk": tank(), "gkdsl.yaml": "print: {theme: {font: Stencil}}"},
        ("build", "--format", "pdf"),
    ),
    "broken-link": (
        {"cards/a.gk": tank(), "gkdsl.yaml": "book: {chapters: a.md}", "a.md": "[a](#b)"},
        ("build", "--format", "book"),
    ),
    "skipped-file": ({"cards/a.gk": tank(), "cards/b.gk.txt": ""}, ("check",)),
    "nested-project": settings("", **{"cards/b/gkdsl.yaml": "", "cards/b/b.gk": tank("b")}),
    "pack-clash": packs(club_gkdsl_yaml="uses: [../a, ../b]", a_a_gk=tank(), b_b_gk=tank()),
    "pack-rules": packs(
        club_gkdsl_yaml="uses: [../a]",
        a_a_gk=tank(),
        a_gkdsl_yaml="gear_krieg:\n  prefer_computed: yes\n",
    ),
    "unknown-column": sheet(f"{HEADER},Mood\nA,9,4,-3,-2,12,4/7,200,glum"),
    "empty-cell": sheet(f"{HEADER}\nA,9,,-3,-2,12,4/7,200"),
    "date-in-cell": sheet(f"{HEADER}\nA,9,4,-3,-2,12,7-Apr,200"),
    "replaces-library": sheet(f"{HEADER}\nPanzer 3F,9,4,-3,-2,12,4/7,200"),
    "impossible-morale": source("game krieg_ist_mist\nformation f { morale: 1/2 }"),
    "no-side": source(TEARS + "nation n\n" + PLATOON.replace("usa", "n") % 1),
    "second-deck": source(TEARS + "".join(PLATOON % n for n in range(3))),
    "implausible": source(tank(armor=80)),
    "unarmed": source('squad a { troopers: 9 x "Rifleman" }'),
    "remark": sheet(f"{HEADER}\nA,9,4*,-3,-2,12,4/7,200"),
    "assumed-reading": sheet(f"{HEADER},Year\nA,9,4,-3,-2,12,4/7,200,1941-45"),
    "other-unit": sheet(f"{HEADER},Speed (knots)\nA,9,4,-3,-2,12,4/7,200,80"),
    "skipped-row": sheet(f"{HEADER}\nTANKS\nA,9,4,-3,-2,12,4/7,200"),
    "hidden-cells": workbook(lambda sheet: sheet.set_row(1, options={"hidden": True})),
    "stale-formula": workbook(lambda sheet: sheet.write_formula("C2", "=2+2", None, 4)),
    "reserved-name": source(tank("con"), "build", "--format", "png"),
    "not-in-roster": source(
        force("?, pak_38"), "build", "--only", "army", "--format", "battlescribe"
    ),
    "same-revision": (
        {"cards/a.gk": tank(), GST: '<gameSystem revision="1">'},
        ("build", "--format", "battlescribe"),
    ),
    "fewer-units": (
        {"cards/a.gk": tank(), GST: '<selectionEntry id="a" type="unit">'},
        ("build", "--only", "tank", "--format", "battlescribe"),
    ),
    "other-ids": (
        {"cards/a.gk": tank(), GST: '<gameSystem id="a">'},
        ("build", "--format", "battlescribe"),
    ),
    "no-name": source(tank(), "build", "--format", "battlescribe"),
    "no-address": source(tank(), "build", "--format", "tts"),
    "leftover-files": (
        {"cards/a.gk": tank(), "build/png/gear_krieg/old.png": ""},
        ("build", "--format", "png"),
    ),
    "nothing-to-write": source("nation a", "build", "--format", "pdf"),
    "left-out": source(tank(armor="?"), "build", "--format", "battlescribe"),
}


@pytest.mark.parametrize("code", CASES)
def test_a_code_is_given(desk, code):
    files, command = CASES[code]
    for name, content in files.items():
        desk.write(name, content)
    assert f"[{code}]" in desk.run(*command).err


def test_a_port_that_is_taken_is_the_systems_fault(desk):
    desk.write("cards/a.gk", tank())
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "[system]" in desk.run("preview", "--port", taken.getsockname()[1]).err


def test_every_code_in_the_manual_is_here():
    assert documented_codes() == {*CASES, "system"}
