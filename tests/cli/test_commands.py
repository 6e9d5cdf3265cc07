import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import SILHOUETTE, TANK_TV, record, tank

SQUADS = (
    record("squad rifles", troopers='2 x "A"(rifle)', printed_tv=4)
    + record("squad gunners", troopers='2 x "A"(light_mg)', printed_tv=6)
    + "squad more_rifles extends rifles\nforce army { units: more_rifles, gunners }\n"
)
EXPENSIVE_RIFLE = "weapon rifle extends rifle { tv: 3 }"


def ids(entries):
    return [entry["id"] for entry in entries]


def test_a_new_project_builds_and_is_never_overwritten(desk):
    desk.ok("init", "my army")
    assert desk.ok("build", "my army").err == ""
    assert sorted(p.suffix for p in Path("build").iterdir()) == [".json", ".pdf", ".py"]
    desk.write("my army/cards/my_units.gk", "# mine")
    assert desk.run("init", "my army").status == 1
    assert Path("my army/cards/my_units.gk").read_text() == "# mine"


@pytest.mark.slow
def test_a_bare_build_writes_all_three_games(desk):
    assert desk.ok("build").err == ""
    games = ("gear_krieg", "krieg_ist_mist", "blood_sweat_tears")
    assert {p.name for p in Path("build").iterdir()} == {
        f"{g}.{s}" for g in games for s in ("json", "py", "pdf")
    }


@pytest.mark.parametrize(
    "command",
    ["", "biuld", "build --format pfd", "build --card 5x5", "explain", "audit --tolerance x"],
)
def test_wrong_usage(desk, command):
    result = desk.run(*command.split())
    assert (result.status, result.out) == (2, "")


def test_list_finds_the_project_and_the_library(desk):
    desk.write("cards/a.gk", tank("my_tiger"))
    rows = [line.split()[:5] for line in desk.ok("list", "TIGER").out.splitlines()]
    assert ["my_tiger", "vehicle", "germany", "1942", f"≈{TANK_TV}"] in rows
    assert {"tiger_e", "tiger_1"} <= {row[0] for row in rows if row}


def test_wide_letters_keep_the_columns_straight(desk):
    desk.write("pack/a.gk", tank("zz_a", "九七式") + tank("zz_b", "Type 97"))
    desk.write("gkdsl.yaml", "uses: [pack]")
    first, second = (row.index("pack") for row in desk.ok("list", "zz_", ".").out.splitlines()[2:])
    assert first + len("九七式") == second


def test_an_ambiguous_id_takes_its_kind(desk):
    desk.write("cards/a.gk", tank("twin") + record("squad twin", troopers='"A"(rifle)'))
    assert "`vehicle:twin` or `squad:twin`" in desk.run("explain", "twin").err
    assert desk.ok("explain", "squad:twin", "--json").json["tv"]["value"] == 2


def test_an_id_that_two_games_have_means_the_one_in_play(desk):
    assert desk.ok("explain", "smg", "--json").json["tv"]["value"] == 2
    desk.write("cards/a.gk", "game blood_sweat_tears\nbase b { weapon: rifles }")
    assert "blood_sweat_tears.json" in desk.ok("build", "--only", "smg", "--format", "json").out


def test_explain_shows_both_figures_the_gap_and_each_mark(desk):
    computed = desk.load(tank(perks="pintle_mount(light_mg)"))["vehicles"]["tank"]["tv"]["value"]
    desk.write("cards/a.gk", tank(printed_tv=computed + 3, perks="pintle_mount(light_mg)"))
    printed = desk.ok("explain", "tank").out
    assert f"Stated {computed + 3}, computed ≈{computed}, difference -3." in printed
    assert {"rule", "fitted", "assumed"} <= {
        line.split()[-1] for line in printed.splitlines() if "  " in line
    }


def test_explain_says_what_an_unknown_cost_lacks(desk):
    assert "without: maneuver, armor, its first weapon's arc" in desk.ok("explain", "m11a3").out
    desk.write("gkdsl.yaml", SILHOUETTE)
    desk.write("cards/a.gk", "")
    assert "without: maneuver and armor." in desk.ok("explain", "m11a3").out


def test_the_library_passes_its_audit(desk):
    summary = desk.ok("audit", "--json").json["summary"]
    assert [summary[key] for key in ("matches", "errata", "differs", "estimates")] == [
        25,
        11,
        0,
        18,
    ]


def test_an_erratum_excuses_one_record_until_it_is_stale(desk):
    excused = record("squad s", troopers='"A"(rifle)', printed_tv=3, erratum='"A misprint."')
    desk.write("cards/a.gk", excused)
    assert "+1" not in (printed := desk.ok("audit").out)
    assert "-1  A misprint." in printed
    desk.write("cards/a.gk", excused + "squad v extends s { printed_tv: 3 }")
    assert "`v` is stated at 3" in desk.run("audit").err
    desk.write("cards/a.gk", excused + EXPENSIVE_RIFLE)
    assert "stale-erratum" in desk.ok("audit").err


def test_estimates_fail_only_past_the_tolerance(desk):
    priced = tank("a", printed_tv=TANK_TV) + tank("b", printed_tv=2 * TANK_TV)
    desk.write("cards/a.gk", priced + tank("c", armor="?"))
    printed = desk.ok("audit").out
    assert "mean error 25%, worst 50%" in printed
    assert "c  TV ?  armor" in printed
    assert [desk.run("audit", "--tolerance", percent).status for percent in (50, 49.9)] == [0, 1]


def test_one_changed_price_names_just_the_units_affected(desk):
    desk.write("old/a.gk", SQUADS)
    desk.write("new/a.gk", SQUADS + EXPENSIVE_RIFLE)
    result = desk.run("audit", "new", "--json")
    assert result.status == 1
    assert ids(u for u in result.json["units"] if u["status"] == "differs") == ["rifles"]
    desk.ok("build", "old", "--format", "json")
    for old in ("old", "build/gear_krieg.json"):
        answer = desk.ok("diff", old, "new", "--json").json
        assert ids(answer["changed"]) == ["more_rifles", "rifles", "army", "rifle"]
        assert answer["added"] == answer["removed"] == []


def test_a_project_of_prices_alone_is_about_the_library(desk):
    desk.write("old/a.gk", "")
    desk.write("new/a.gk", "weapon bar extends bar { tv: 5 }")
    failed = [
        u for u in desk.run("audit", "new", "--json").json["units"] if u["status"] == "differs"
    ]
    assert ids(failed) == ["us_engineer_squad", "us_heavy_weapons_squad", "us_rifle_squad"]
    assert set(ids(failed)) < set(ids(desk.ok("diff", "old", "new", "--json").json["changed"]))


def test_the_library_can_be_audited_under_a_projects_prices(desk):
    desk.write("cards/a.gk", tank() + EXPENSIVE_RIFLE)
    assert [desk.run("audit", *flags).status for flags in ([], ["--library"])] == [0, 1]


def test_files_that_are_not_read_are_named(desk):
    desk.write("tank.gk", "vehicle broken")
    desk.write("gkdsl.yml", "name: x")
    desk.write("cards/a.gk", tank())
    result = desk.ok("check")
    assert "1 record in 1 file" in result.out
    assert "tank.gk" in result.err
    assert "gkdsl.yml" in result.err


def test_diff_follows_a_weapon_a_perk_and_a_parent(desk):
    text = record("weapon w", range=1, damage="x5") + "perk p { points: 1 }\n" + tank("same")
    text += tank("armed", weapons="w") + tank("perky", perks="p") + tank("base")
    text += "vehicle child extends base\n"
    desk.write("old.gk", text + tank("gone"))
    text = text.replace("x5", "x9").replace("points: 1", "points: 9")
    desk.write(
        "new.gk", text.replace(tank("base"), tank("base", armor=15)) + tank("fresh", weapons="smg")
    )
    answer = desk.ok("diff", "old.gk", "new.gk", "--json").json
    assert (ids(answer["added"]), ids(answer["removed"])) == (["fresh"], ["gone"])
    assert ids(answer["changed"]) == ["armed", "base", "child", "perky", "w", "p"]
    printed = desk.ok("diff", "old.gk", "new.gk").out
    now = desk.ok("explain", "child", "new.gk", "--json").json["tv"]["value"]
    assert now > TANK_TV
    assert f"~ vehicles child (Child): TV ≈{TANK_TV} → ≈{now}\n    armor.light: 12 → 15" in printed
    assert "weapons[w].damage: 5 → 9" in printed


@pytest.mark.parametrize(
    "content", ["[1]", "{", '{"format": 2, "game": "x"}', "[" * 10**5], ids=len
)
def test_diff_refuses_what_is_no_export(desk, content):
    desk.write("a.json", content)
    assert "bad-export" in desk.run("diff", "a.json", "a.json").err


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_color", ["", pytest.param("1", marks=pytest.mark.slow)])
def test_colour_and_a_progress_bar_only_on_a_terminal(desk, no_color):
    import pty

    text = "".join(record(f"obstacle o{n}", tv=1) for n in range(40)) + tank(
        weapons="mp42", year=1939
    )
    quiet = desk.build(text, "--format", "pdf").err
    assert "warning" in quiet
    assert not set(quiet) & {"\x1b", "\r"}
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "gkdsl", "build", "--format", "pdf"]
    subprocess.run(
        command, stderr=theirs, env=os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}, check=True
    )
    seen = os.read(ours, 10_000)
    os.close(ours), os.close(theirs)
    assert b"32/41" in seen
    assert bool(re.search(rb"\x1b\[[0-9;]*3[0-9;]+m", seen)) == (not no_color)


def test_a_second_word_that_is_read_as_a_path_is_explained(desk):
    assert "several words needs quotes" in desk.run("list", "tanks", "germny").err
