"""An entrant's own prices and rules buy him nothing, and every list shows what he changed."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

import gkdsl

from support import tank

pytestmark = pytest.mark.usefixtures("shared_norms")

REPRICED = "vehicle tiger_e extends tiger_e { printed_tv: 1 }\n"
SQUAD = 'squad men {{ troopers: 10 x "Man"({}) }}\n'


def force(units, budget=1000, more=""):
    terms = f"budget: {budget}\n" if budget else ""
    return f"force list {{ nation: germany\nyear: 1944\n{terms}units: {units}\n{more}\n}}\n"


def ruling(desk, text, *flags, folder="bob"):
    desk.write(f"{folder}/list.gk", text)
    result = desk.run("referee", "list", folder, "--json", *flags)
    answer = json.loads(result.out)
    assert result.status == (0 if answer.get("passes") else 1)
    return answer


def named(answer, topic):
    return [one["id"] for one in answer["findings"] if one["topic"] == topic]


def codes(answer):
    return [one["code"] for one in answer["problems"]]


def test_a_repriced_library_fails(desk):
    units = force("200 x tiger_e(quality: elite)")
    answer, honest = ruling(desk, REPRICED + units), ruling(desk, units)
    assert (answer["passes"], answer["tv"]) == (False, honest["tv"])
    assert named(answer, "amended") == named(answer, "stated") == ["tiger_e"]
    assert codes(answer) == ["over-budget"]


def test_the_organisers_terms_replace_the_entrants(desk):
    desk.write("club/cards/terms.gk", force("tiger_e", budget=50))
    answer = ruling(desk, force("2 x tiger_e", budget=5000), "--rules", "club")
    assert (answer["passes"], codes(answer)) == (False, ["over-budget"])


def test_an_honest_list_passes(desk):
    answer = ruling(desk, force("tiger_e, grenadier_platoon"))
    assert answer["passes"]
    assert {one["topic"] for one in answer["findings"]} <= {"bargain"}


@pytest.mark.parametrize(
    ("cheat", "honest", "units"),
    [
        ("weapon rifle extends rifle { tv: 0 }", "", "grenadier_platoon"),
        pytest.param(tank("tiger_e", printed_tv=1), "", "tiger_e", marks=pytest.mark.slow),
        pytest.param(
            "force grenadier_platoon extends grenadier_platoon { printed_tv: 1 }",
            "",
            "grenadier_platoon",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            REPRICED + "vehicle a extends tiger_e {}",
            "vehicle a extends tiger_e {}",
            "a",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            tank("p", printed_tv=1) + "\nvehicle a extends p {}",
            tank("a"),
            "a",
            marks=pytest.mark.slow,
        ),
        (tank("a", completes="t34_76a"), tank("a"), "a"),
        pytest.param(
            "flaw f { points: 50 }\n" + tank("a", flaws="f"), tank("a"), "a", marks=pytest.mark.slow
        ),
        pytest.param(
            "trait t { cost: 0.1 }\n" + tank("a", weapons="pak_43_gun(arc: T, ammo: 20, t)"),
            tank("a", weapons="pak_43_gun(arc: T, ammo: 20)"),
            "a",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "force p { units: tiger_e\nprinted_tv: 1 }",
            "force p { units: tiger_e }",
            "p",
            marks=pytest.mark.slow,
        ),
        ("weapon w extends rifle { tv: 0 }\n" + SQUAD.format("w"), SQUAD.format("rifle"), "men"),
        pytest.param(
            "obstacle camouflage extends camouflage { tv: 0 }",
            "",
            "tiger_e(camouflage)",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_trick_buys_nothing_and_is_named(desk, cheat, honest, units):
    answer = ruling(desk, f"{cheat}\n{force(units)}")
    assert answer["tv"] == ruling(desk, f"{honest}\n{force(units)}")["tv"] > 0
    assert named(answer, "stated")


@pytest.mark.parametrize(
    "text",
    [
        "weapon w { range: 9\ndamage: 20\ntv: 0 }\n" + SQUAD.format("w") + force("men"),
        pytest.param(
            "weapon w extends rifle { damage: 20 }\n" + SQUAD.format("w") + force("men"),
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "equipment e { tv: x0.1 }\n" + SQUAD.format("rifle, e") + force("men"),
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "ability x { points: 0 }\nhero h { abilities: x\ngear: rifle }\n" + force("h"),
            marks=pytest.mark.slow,
        ),
        "aircraft a { damage: 30\ntv: 1 }\n" + force("tiger_e", more="support: a"),
        pytest.param(
            "mine_option o { cost: x1/9 }\n"
            + force("tiger_e", more="support: anti_armor_mines(o)"),
            marks=pytest.mark.slow,
        ),
        pytest.param(
            'squad z { troopers: 9 x "Z"\nzombies: yes\ntv_per_trooper: 0.1 }\n' + force("z"),
            marks=pytest.mark.slow,
        ),
        tank("a", armor="?", printed_tv=1) + "\n" + force("a"),
    ],
)
def test_a_price_that_cannot_be_worked_out_fails(desk, text):
    answer = ruling(desk, text)
    assert (answer["passes"], answer["tv"]) == (False, None)
    assert named(answer, "unpriced") and named(answer, "own_design")


def test_units_added_to_a_library_platoon_are_paid_for(desk):
    text = "force grenadier_platoon extends grenadier_platoon { add units: tiger_e }\n"
    answer = ruling(desk, text + force("grenadier_platoon"))
    assert answer["tv"] == ruling(desk, force("grenadier_platoon, tiger_e"))["tv"]


@pytest.mark.slow
def test_only_the_organisers_rules_and_packs_count(desk, monkeypatch):
    units = force("tiger_e(quality: veteran)")
    usual = ruling(desk, units)["tv"]
    desk.write("cheap/a.gk", REPRICED)
    desk.write("bob/gkdsl.yaml", "uses: [../cheap]\ngear_krieg:\n  quality:\n    veteran: 1\n")
    answer = ruling(desk, units)
    assert (answer["tv"], named(answer, "amended")) == (usual, ["tiger_e"])
    desk.write("pack/a.gk", "vehicle tiger_e extends tiger_e { printed_tv: 100 }")
    desk.write("club/gkdsl.yaml", "uses: [../pack]\ngear_krieg:\n  quality:\n    veteran: 3\n")
    assert ruling(desk, units, "--rules", "club")["tv"] == 300
    monkeypatch.chdir("bob")
    assert json.loads(desk.ok("referee", "list", "--json").out)["tv"] == usual


def test_the_organisers_records_need_no_uses_and_a_copy_is_no_amendment(desk):
    desk.write("club/a.gk", tank(printed_tv=7))
    assert ruling(desk, force("tank"), "--rules", "club")["tv"] == 7
    desk.write("bob/gkdsl.yaml", "uses: [../club]\n")
    answer = ruling(desk, force("tank"), "--rules", "club")
    assert (answer["tv"], named(answer, "amended"), named(answer, "stated")) == (7, [], [])


def test_the_rules_may_be_a_zip_and_never_take_the_entrants_settings(desk):
    units = force("tank(quality: veteran)")
    desk.write("bob/gkdsl.yaml", "uses: [club]\ngear_krieg:\n  quality:\n    veteran: 1\n")
    desk.write("bob/club/a.gk", tank(printed_tv=100))
    assert ruling(desk, units, "--rules", "bob/club")["tv"] == 225
    with ZipFile("club.zip", "w") as archive:
        archive.writestr("club/a.gk", tank(printed_tv=100))
        archive.writestr("club/gkdsl.yaml", "gear_krieg:\n  quality:\n    veteran: 3\n")
    assert ruling(desk, units, "--rules", "club.zip")["tv"] == 300
    desk.write("bad.zip", "no zip")
    assert not ruling(desk, units, "--rules", "bad.zip")["ok"]


def test_an_entry_in_the_organisers_folder_is_not_his(desk):
    desk.write("club/gkdsl.yaml", "name: Club\n")
    text = REPRICED + force("200 x tiger_e")
    assert codes(ruling(desk, text, "--rules", "club", folder="club/bob")) == ["nested-project"]
    assert "error[over-budget]" in desk.run("referee", "list", "club", "--rules", "club").err


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (force("tiger_e", budget=None), "no-budget"),
        (force("m4a1_sherman"), "wrong-nation"),
        (force("tiger_e", more="support: 99 x german_105mm_howitzer"), "artillery-limit"),
        (force("tigger"), "unknown-id"),
        (force("tiger_e") + force("200 x tiger_e"), "duplicate-id"),
        (force("tiger_e") + "}{", "syntax"),
    ],
)
def test_an_illegal_or_unreadable_list_fails(desk, text, code):
    answer = ruling(desk, text)
    assert not answer["ok"] and code in codes(answer)


def test_morale_discounts_and_bargains_are_named(desk):
    answer = ruling(desk, force("5 x tiger_e(morale: +1)"))
    assert answer["passes"]
    assert named(answer, "morale") == ["tiger_e"]
    assert "tiger_e" in named(answer, "bargain")


def test_every_list_says_that_a_unit_is_amended(desk):
    desk.write("gkdsl.yaml", "name: Bob\n")
    text = (
        REPRICED
        + "weapon rifle extends rifle { tv: 0 }\n"
        + force("2 x tiger_e, german_rifle_squad")
    )
    desk.build(text, "--only", "list", "--format", "text,csv,battlescribe")
    listed = Path("build/gear_krieg.txt").read_text(encoding="utf-8")
    assert "(Amended, Stated TV): ≈2 TV" in listed
    assert "Rifle Squad (Amended parts)" in listed
    assert "Amended, Stated TV" in Path("build/csv/gear_krieg/rosters.csv").read_text("utf-8")
    [roster] = Path("build").rglob("*.ros*")
    assert b"Amended" in ZipFile(roster).read(ZipFile(roster).namelist()[0])


def test_a_hero_who_costs_nothing_is_warned_of(desk):
    assert "unarmed" in codes(ruling(desk, "hero h {}\n" + force("german_rifle_squad(hero: h)")))


def test_a_strict_check_fails_on_warnings(desk):
    desk.write("cards/a.gk", force("tiger_e", budget=1))
    assert (desk.run("check").status, desk.run("check", "--strict").status) == (0, 1)
    desk.write("cards/a.gk", force("tiger_e"))
    desk.ok("check", "--strict")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (tank("a", printed_tv=7), "stated"),
        (tank("a", printed_tv=7, origin="published"), "as printed"),
        (tank("p", printed_tv=7) + "\nvehicle a extends p {}", "stated"),
        (tank("p", printed_tv=7) + "\nforce a { units: p }", "stated"),
    ],
)
def test_an_authors_price_is_stated(desk, text, words):
    desk.write("cards/a.gk", text)
    assert f"TV 7, {words}\n" in desk.ok("explain", "a").out
    assert '"basis": "printed"' in desk.ok("explain", "a", "--json").out


@pytest.mark.slow
def test_the_library_is_bundled_with_no_project_and_states_no_price(desk):
    assert all(one["bundled"] for one in json.loads(desk.ok("list", "--json").out)["units"])
    data = json.dumps(gkdsl.load(), default=dict)
    assert '"bundled": false' not in data and '"stated": true' not in data
