"""The book's worked cases, and what else a side may and may not do."""

from pathlib import Path

import pytest
from reading import pdf_text

from support import ROOT, record, tank

UNITS = tank(printed_tv=100) + "battery guns extends qf_25pdr { printed_tv: 10 }\n"


def scenario(tv=1000, **fields):
    return record('scenario s "The Ford"', tv=tv, **fields)


def sides(desk, **fields):
    found = desk.load(scenario(**fields))["scenarios"]["s"]
    return found["red"], found["blue"]


def rolled(desk, *flags):
    desk.write("cards/a.gk", "")
    desk.ok("scenario", "--tv", 500, "--name", "S", "--out", "cards/a.gk", "--force", *flags)
    return desk.load(Path("cards/a.gk").read_text("utf-8"))["scenarios"]["s"]


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ({"red_bid": 900}, []),
        ({"red_bid": 925}, [("bad-bid", "warning")]),
        ({"red_bid": 925, "going_for_glory": "yes"}, []),
        ({"red_bid": 1050}, [("bad-bid", "error")]),
        ({"tv": 2000, "red_bid": 1950}, []),
        ({"tv": 2100, "red_bid": 2050}, [("bad-bid", "warning")]),
        ({"red_priorities": "2/2/2"}, [("bad-priorities", "error")]),
        ({"terrain": "dessert"}, [("unknown-id", "error")]),
        ({"terrain": '"Dessert"'}, [("assumed-reading", "warning")]),
        ({"red_subplots": "coward, vendeta"}, [("unknown-id", "error")]),
        ({"terrain": '"Broken Ground"', "conditions": '"Snowing"', "theater": "EUROPEAN"}, []),
    ],
)
def test_what_is_allowed(desk, fields, found):
    assert [(p["code"], p["severity"]) for p in desk.problems(scenario(**fields))] == found


def test_going_for_glory_at_three_quarters_scores_four_thirds(desk):
    red, blue = sides(desk, red_bid=750, going_for_glory="yes")
    assert (red["vp_multiplier"], blue["vp_multiplier"]) == (4 / 3, 1)


def test_two_extra_subplots_of_1500_cost_300(desk):
    red, _ = sides(desk, tv=1500, red_subplots="coward, traitor, ?")
    assert (red["extra_subplots"], red["budget"]) == (2, 1200)


def test_troops_2_against_4_keep_80_percent_and_support_2_allows_20(desk):
    red, blue = sides(desk, red_priorities="1/2/2", blue_priorities="0/4/1")
    assert (red["budget"], blue["budget"]) == (800, 1000)
    assert (red["support_allowance"], blue["support_allowance"]) == (200, 100)
    assert (red["scouting"], blue["scouting"]) == ("Minor Advantage", None)


def test_the_books_example(desk):
    place = ["--theater", 3, "--terrain", 2, "--conditions", 5]
    mission = ["--red-mission", 1, "--red-objective", 5, "--red-time-limit", 3]
    bids = ["--red-bid", 400, "--blue-bid", 450, "--no-free-subplots", "--red-subplots", "3/2"]
    found = rolled(desk, *place, *mission, *bids)
    red, blue = found["red"], found["blue"]
    assert [found[name] for name in ("theater", "terrain", "conditions")] == [
        "North African",
        "Desert",
        "Sandstorm",
    ]
    assert (red["mission"], red["objective"], red["time_limit"]) == ("Capture", "Terrain", "Random")
    assert (red["subplots"], blue["subplots"]) == (["Corrupted Supplies"], [])
    assert (red["budget"], blue["budget"]) == (360, 450)
    assert desk.ok("explain", "s", "--json").json["other_ledgers"][0]["value"] == 360


def test_a_budget_is_rounded_down_never_below_0_and_unknown_until_both_have_chosen(desk):
    assert sides(desk, tv=255, red_subplots="?, ?")[0]["budget"] == 229
    assert (
        sides(desk, red_bid=100, red_priorities="5/0/0", blue_priorities="0/5/0")[0]["budget"] == 0
    )
    assert [side["budget"] for side in sides(desk, red_priorities="1/2/2")] == [None, None]


@pytest.mark.parametrize(
    ("army", "fields", "codes"),
    [
        ({"units": "10 x tank"}, {}, []),
        ({"units": "10 x tank"}, {"red_rerolls": 1}, ["over-budget"]),
        ({"units": "10 x tank"}, {"red_bid": 950, "red_priorities": "?"}, ["over-budget"]),
        ({"support": "10 x guns"}, {"red_priorities": "2/2/1"}, []),
        ({"support": "6 x guns"}, {"red_priorities": "2/2/1", "red_secrets": 1}, ["support-limit"]),
        ({"support": "anti_armor_mines"}, {"red_priorities": "3/2/0"}, []),
        ({"support": "26 x guns"}, {}, ["artillery-limit"]),
        ({"support": "fighter_bomber"}, {"conditions": "winds"}, ["support-limit"]),
        ({"units": "tank"}, {"year": 1941}, ["wrong-year"]),
    ],
)
def test_a_force_is_checked_where_it_is_named(desk, army, fields, codes):
    text = scenario(red_force="f", **fields) + UNITS + record("force f", **army)
    assert [(p["code"], p["line"]) for p in desk.problems(text)] == [(code, 3) for code in codes]


def test_a_seed_gives_one_scenario_and_fixing_a_roll_moves_no_other(desk):
    shown = [desk.ok("scenario", "--tv", 500, "--seed", seed).out for seed in (7, 7, 8)]
    assert shown[0] == shown[1]
    assert shown[1].splitlines()[3:] != shown[2].splitlines()[3:]
    assert "terrain: woodland" in shown[0], "a seed must give the same in every release"
    fixed = desk.ok("scenario", "--tv", 500, "--seed", 7, "--red-mission", "provide").out
    assert set(fixed.splitlines()) - set(shown[0].splitlines()) == {"  red_mission: provide"}


def test_every_face_of_every_die_is_written_so_that_it_reads_back(desk):
    for die in range(1, 7):
        names = (
            "theater",
            "terrain",
            "conditions",
            "red-mission",
            "red-objective",
            "red-time-limit",
        )
        flags = [part for name in names for part in (f"--{name}", die)]
        found = rolled(desk, *flags, "--red-subplots", f"1/{die},3/{die},5/{die}")
        assert found["unknown"] == []
        assert (found["red"]["time_limit"] == "None") == (die < 3)


@pytest.mark.slow
def test_the_rolls_read_a_projects_own_table(desk):
    table = (ROOT / "cards/gear_krieg/rules/scenario_terrain.yaml").read_text("utf-8")
    desk.write("gkdsl.yaml", "")
    desk.write("rules/scenario_terrain.yaml", table.replace("Desert]", "Salt Flats]"))
    assert rolled(desk, "--theater", 3, "--terrain", 1)["terrain"] == "Salt Flats"
    # The library's own scenario is in a desert, and that must not stop the project.
    assert "warning[unknown-id]" in desk.ok("build", "--library", "--format", "json").err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--terrain", "dessert"], "--> --terrain\n  hint: Did you mean `desert`?"),
        (["--theater", "7"], "from 1 to 6"),
        (["--red-bid", "1 }"], "--red-bid"),
        (["--red-force", "nobody"], "no force"),
        (["--tv", "0"], "must be from 1"),
    ],
)
def test_a_bad_flag_writes_nothing(desk, flags, words):
    result = desk.run("scenario", "--tv", 500, "--out", "new.gk", *flags)
    assert result.status
    assert words in result.err
    assert not Path("new.gk").exists()


@pytest.mark.parametrize("typed", ["Snowing", '"Snowing"'])
def test_a_flag_takes_a_word_of_ones_own(desk, typed):
    found = rolled(desk, "--conditions", typed, "--theater", "North African")
    assert (found["conditions"], found["theater"]) == ("Snowing", "North African")


def test_mistakes_elsewhere_in_the_project_do_not_stop_the_dice(desk):
    desk.write("gkdsl.yaml", "")
    for file in ("cards/a.gk", "backup/a.gk"):
        desk.write(file, tank())
    desk.write("cards/b.gk", "vehicle unfinished {")
    assert desk.ok("scenario", "--tv", 500).err == ""
    desk.write("gkdsl.yaml", "house_rules: 3")
    assert desk.run("scenario", "--tv", 500).status == 1


@pytest.mark.parametrize(
    ("subplot", "hero", "codes"),
    [("the_hero", 100, []), ("the_hero", 101, ["over-budget"]), ("coward", 100, ["over-budget"])],
)
def test_the_hero_is_paid_for_by_his_subplot(desk, subplot, hero, codes):
    text = scenario(red_force="f", red_subplots=subplot) + UNITS
    text += f"force f {{ units: 10 x tank, ace }}\nhero ace {{ gear: pistol\nprinted_tv: {hero} }}"
    assert [problem["code"] for problem in desk.problems(text)] == codes


def test_a_file_is_not_overwritten(desk):
    desk.write("mine.gk", "# mine")
    assert "[file-exists]" in desk.run("scenario", "--tv", 500, "--out", "mine.gk").err
    assert Path("mine.gk").read_text() == "# mine"


def test_the_pack_keeps_each_sides_secrets_on_its_own_paper(desk):
    fields = {"red_force": "f", "red_mission": "capture", "red_subplots": "traitor"}
    text = scenario(briefing='"Hold #the [ford]."', blue_mission="disable", **fields)
    text += UNITS + 'force f { units: tank(name: "Anton") }'
    desk.build(text, "--only", "s", "--format", "pdf", "--duplex", "long-edge")
    pages = pdf_text()
    red, blue = (
        [n for n, page in enumerate(pages) if word in page] for word in ("Capture", "Disable")
    )
    assert "Hold #the [ford]." in pages[0]
    assert (red, blue[0] % 2, len(blue)) == ([2], 0, 1)
    assert "Traitor" in pages[2]
    assert sum("Anton" in page for page in pages[3 : blue[0]]) >= 2
