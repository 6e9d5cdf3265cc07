"""Each step after a battle, worked by hand. The book's own cases say so."""

from pathlib import Path
from random import Random

import pytest
from reading import pdf_text

import gkdsl
from gkdsl.emit.data.json_data import unit_data
from gkdsl.pipeline import open_workspace
from gkdsl.workspace.workspace import find_unit

from support import record, tank

PARTS = (
    tank(printed_tv=40)
    + tank("lorry", role='"Truck"', printed_tv=2)
    + record("squad men", troopers='8 x "Rifleman"(rifle), 2 x "Gunner"(light_mg)', printed_tv=20)
    + 'hero ace "Ace" { abilities: supply_connections\n gear: pistol\n printed_tv: 30 }\n'
    + 'hero nails "Nails" { abilities: tough_as_nails\n gear: pistol\n printed_tv: 10 }\n'
)
RED = '2 x tank(name: "T1"), men(name: "M")'
SUPPLIED = "red(6), blue(6)"


def war(*battles, red=RED, command="red", planned=0, **fields):
    """Each battle has a good supply roll, unless it says otherwise."""
    fought = [{"victory_points": "red(2)", "supply": SUPPLIED} | one for one in battles]
    logs = [record(f"battle b{n}", **one) for n, one in enumerate([*fought, *[{}] * planned], 1)]
    fields = {"tv": 1000, "figures": "tank(supply: 5, repair: 3)"} | fields
    names = ", ".join(f"b{n + 1}" for n in range(len(logs))) or None
    forces = f'force red {{ units: {red} }}\nforce blue {{ units: men(name: "B") }}\n'
    campaign = record("campaign c", commands=f"{command}, blue", battles=names, **fields)
    return "".join([*logs, campaign, forces, PARTS])


def failing(times, **last):
    bad = {"supply": "red(2), blue(6)"}
    return [*[bad] * (times - 1), bad | last]


def problems_of(desk, text):
    """These logs are not recorded, which has tests of its own."""
    return [one for one in desk.problems(text) if one["code"] != "not-recorded"]


class State:
    def __init__(self, desk, *battles, **fields):
        self.data = desk.load(war(*battles, **fields))["campaigns"]["c"]
        self.red, self.blue = sorted(self.data["standings"], key=lambda c: c["id"], reverse=True)

    def __getitem__(self, label):
        return next(unit for unit in self.red["units"] if unit["label"] == label)

    def due(self, field):
        return [due for due in self.data["rolls_due"] if due["field"] == field]

    def wounds(self, label):
        return [None if man["dead"] else man["wounds"] for man in self[label]["men"]]


@pytest.mark.parametrize(
    ("trucks", "extra", "modifiers"),
    [
        (10, 2, {"trucks": 2, "Extra Supplies": 2}),
        (15, 0, {"trucks": 2}),
        (9, 1, {"trucks": 1, "Extra Supplies": 1}),
        (5, 1, {"trucks": 1, "Extra Supplies": 1}),
        (4, 0, {}),
    ],
)
def test_the_books_trucks(desk, trucks, extra, modifiers):
    fields = {"red": f"{trucks} x lorry", "command": "red(extra_supplies: 4)"}
    state = State(desk, {"supply": f"red(extra_supplies: {extra}), blue(6)"}, **fields)
    assert [(due["needs"], due["modifiers"]) for due in state.due("supply")] == [(5, modifiers)]
    too_many = {"supply": f"red(6, extra_supplies: {modifiers.get('trucks', 0) + 1}), blue(6)"}
    assert desk.codes(war(too_many, **fields)) == ["impossible"]


def test_the_books_qualified_unit_beats_4_after_two_scenarios(desk):
    assert State(desk, {}).due("experience") == []
    state = State(desk, {}, {"experience": '"T1"(5), "T2"(4)'})
    assert [(state[t]["quality"], state[t]["scenarios"], state[t]["tv"]) for t in ("T1", "T2")] == [
        ("veteran", 0, 90),
        ("qualified", 2, 40),
    ]
    assert state.red["remaining_tv"] == 100


def test_the_books_veteran_must_beat_5_after_seven(desk):
    due, _ = State(desk, *[{}] * 7, red="tank(quality: veteran)").due("experience")
    assert (due["needs"], due["gives"]) == (6, "Elite")


def test_damage_leaves_the_tv_known_and_a_squad_counts_for_its_men(desk):
    state = State(
        desk, {"hits": '"T1"(heavy, mp: 2)', "casualties": '"M"(killed: 3)', "lost": '"T2"'}
    )
    assert [state[label]["tv"] for label in ("T1", "T2", "M")] == [40, 0, 14]
    assert state.wounds("M") == [0] * 5 + [None] * 3 + [0, 0]
    assert (state.red["tv"], state.red["score"], state.blue["score"]) == (54, 2 + 5, 10)
    assert [command["id"] for command in state.data["standings"]] == ["blue", "red"]


def test_correcting_an_old_battle_corrects_what_follows(desk):
    later = {"hits": '"T1"(light)'}
    (problem,) = desk.problems(war({"lost": '"T1"'}, later))
    assert (problem["message"], problem["line"], problem["column"]) == ("T1 was lost in B1.", 9, 9)
    assert len(State(desk, {"lost": '"T2"'}, later)["T1"]["hits"]) == 1


@pytest.mark.parametrize(
    ("fields", "left"),
    [
        ({"repairs": '"T1"(3)'}, ["light", "heavy"]),
        ({"repairs": '"T1"(4)'}, ["heavy"]),
        ({"repairs": '"T1"(5)'}, ["light"]),
        ({"repairs": '"T1"(6)'}, []),
        ({"repairs": '"T1"(1), "T1"(6)'}, ["light"]),
        ({"repairs": '"T1"(4), "T1"(salvage: 2)', "salvage": "red(6)", "holds_field": "red"}, []),
        ({"repairs": '"T1"(6)', "salvage": "red(6)", "short_gap": "yes", "supply": None}, []),
    ],
)
def test_repairs(desk, fields, left):
    state = State(desk, {"hits": '"T1"(light), "T1"(heavy)'} | fields)
    assert [hit["damage"] for hit in state["T1"]["hits"]] == left


def test_repair_rolls_that_are_due_count_down_with_every_modifier(desk):
    fields = {"red": f"{RED}, ace", "command": "red(supply: -2)"}
    due = State(desk, {"hits": '"T1"(light), "T2"(light)'}, **fields).due("repairs")
    usual = {"theater": -2, "Supply Connections": 1}
    assert [(one["needs"], one["modifiers"]) for one in due] == [
        (4, usual),
        (4, usual | {"earlier repairs": -1}),
    ]


@pytest.mark.parametrize(("settings", "needs"), [("", 5), ("campaign: {repair_figure: 1}", 7)])
def test_the_repair_figure_is_from_the_table_for_the_year(desk, settings, needs):
    desk.write("gkdsl.yaml", f"gear_krieg: {{{settings}}}")
    text = (
        war({"hits": '"G"(light)'}, red='mine(name: "G")', year=1942) + "gun mine extends qf_6pdr"
    )
    due = desk.load(text)["campaigns"]["c"]["rolls_due"]
    assert [one["needs"] for one in due if one["field"] == "repairs"] == [needs]


def test_recruits_and_reinforcements(desk):
    battle = {"casualties": '"M"(killed: 4)', "lost": '"T1", "T2", "N"', "recruitment": "red(2)"}
    battle |= {"replacements": '"M"(2)', "recruits": 'men(red, name: "R")'}
    battle |= {"reinforcement": "red(7)", "reinforcements": 'men(red, name: "Q", roll: 3)'}
    state = State(desk, battle, red=f'{RED}, men(name: "N")')
    assert [(state[u]["quality"], state[u]["tv"]) for u in "MRQ"] == [
        ("qualified", 16),
        ("rookie", 5),
        ("qualified", 20),
    ]
    assert state.red["spare_rolls_used"] == 1


@pytest.mark.parametrize(
    ("roll", "spent", "now", "later"), [(6, 2, 4, 4), (5, 2, 3, 4), (4, 0, 3, 3), (1, 2, 3, 3)]
)
def test_requests(desk, roll, spent, now, later):
    battle = {"requests": f"tank(red, roll: {roll})"}
    state = State(desk, battle)
    assert (state.red["vp_spent"], len(state.red["units"])) == (spent, now)
    assert len(State(desk, battle, {}).red["units"]) == later


def test_a_new_hero(desk):
    quiet, last = [{}] * 3, {"steadfast": '"M"', "heroes": '"M"(7, hero: ace)'}
    state = State(desk, *quiet, last)
    assert (state["Red Ace 1"]["kind"], state.red["vp_spent"]) == ("hero", 2)
    assert state.wounds("M").count(None) == 1
    assert desk.codes(war(*quiet[1:], last)) == ["impossible"]


def test_wounds_heal_by_1_wholly_at_rest_and_not_without_supply(desk):
    hurt, red = {"casualties": '"M"(man: 1, wounds: 2), "H"(wounds: 2)'}, f'{RED}, nails(name: "H")'
    assert [State(desk, hurt, red=red).wounds(label)[0] for label in "MH"] == [1, 0]
    assert State(desk, *failing(1, **hurt), red=red).wounds("M")[0] == 2
    assert State(desk, hurt, failing(1, absent='"M"')[0], red=red).wounds("M")[0] == 0


def test_ammunition_comes_until_the_second_failure(desk):
    fired = {"ammunition": '"T1"(30)'}
    assert State(desk, *failing(1, **fired))["T1"]["fired"] == {}
    assert State(desk, *failing(2, **fired))["T1"]["fired"] == {"kwk_50mm_l60": 30}
    assert State(desk, *failing(2, no_fuel='"T1"', **fired), {})["T1"]["fired"] == {}


def test_each_further_failure_is_worse(desk):
    red = f'{RED}, men(name: "E", quality: elite)'
    second = State(desk, *failing(2), red=red)
    assert (second["M"]["exhausted"], second["E"]["exhausted"]) == (True, False)
    assert second.due("no_fuel")[0]["gives"].startswith("1 vehicle ")
    so_far = failing(2, no_fuel='"T1"', casualties='"M"(man: 1, wounds: 1), "M"(man: 2, wounds: 1)')
    so_far += failing(1, shortage='"M"(3), "M"(4, man: 1), "M"(5, man: 2)')
    third = State(desk, *so_far, red=red)
    assert third.wounds("M") == [None, 3, *[2] * 8]
    assert (third["E"]["exhausted"], third.due("shortage"), third.due("no_fuel")) == (True, [], [])
    so_far += failing(1, shortage='"E"(5)')
    fourth = State(desk, *so_far, red=red)
    assert (fourth["M"]["lost_in"], set(fourth.wounds("E"))) == ("b4", {1})
    fifth = State(desk, *so_far, *failing(1), red=red)
    assert (fifth.red["status"], fifth.red["place"]) == ("gone", 2)
    assert "It is over: Blue wins." in desk.ok("campaign", "c").out


def test_extra_supplies_spare_the_vehicles_or_the_infantry(desk):
    battles = failing(2, supply="red(2, spare: vehicles), blue(6)")
    state = State(desk, *battles, red=f"{RED}, 5 x lorry", command="red(extra_supplies: 3)")
    assert (state.due("no_fuel"), state["M"]["exhausted"], state.red["extra_supplies"]) == (
        [],
        True,
        1,
    )


def test_a_tie_goes_to_fewest_spent_and_then_most_won(desk):
    even = {"victory_points": "red(2), blue(2)"}
    assert [c["place"] for c in State(desk, even).data["standings"]] == [1, 1]
    wins = [{"victory_points": points} for points in ("red(1)", "red(1)", "blue(2)")]
    assert State(desk, *wins).red["place"] == 1 < State(desk, *wins).blue["place"]
    spent = {"victory_points": "red(4), blue(2)", "requests": "tank(red, roll: 1)"}
    assert State(desk, spent).red["place"] == 2


def test_leaving_gives_the_other_the_unplayed_battles(desk):
    state = State(desk, {"redeployment": "red(5)"}, planned=2)
    assert (state.red["status"], state.blue["vp_earned"]) == ("left", 4)


LOST = {"lost": '"M"', "recruitment": "red(2)"}


@pytest.mark.parametrize(
    ("battles", "code"),
    [
        ([{"lost": '"T3"'}], "unknown-unit"),
        ([{"lost": '"T1", "t1"'}], "impossible"),
        ([{"absent": '"T1"', "ammunition": '"T1"(3)'}], "impossible"),
        ([{"hits": '"M"(light)'}], "impossible"),
        ([{"hits": '"T1"(light, system: light_mg)'}], "impossible"),
        ([{"ammunition": '"T1"(50), "T1"(31)'}], "impossible"),
        ([{"ammunition": '"T1"(1, ap)'}], "impossible"),
        ([{"casualties": '"M"(killed: 6)'}, {"casualties": '"M"(killed: 5)'}], "impossible"),
        ([{"casualties": '"M"(wounds: 3)'}], "impossible"),
        ([{"casualties": '"M"(man: 11, killed: 1)'}], "impossible"),
        ([{"casualties": '"M"'}], "missing-argument"),
        ([{"holds_field": "blue", "salvage": "red(6)"}], "impossible"),
        ([{"repairs": '"T1"(5)'}], "impossible"),
        ([{"hits": '"T1"(light)', "repairs": '"T1"(salvage: 1)'}], "impossible"),
        ([{"salvage": "red(8)"}], "impossible"),
        ([{"victory_points": "kampfgruppe(2)"}], "impossible"),
        ([{"recruitment": "red(6)", "recruits": "men(red)"}], "impossible"),
        ([LOST, {"recruitment": "red(6)", "recruits": "men(red)"}], "impossible"),
        ([LOST | {"recruitment": "red(1)", "recruits": "men(red)"}], "overspent"),
        ([LOST | {"recruits": 'men(red, name: "M")'}], "duplicate-entry"),
        ([{"reinforcement": "red(2)"}] * 2 + [{"redeployment": "red(2)"}], "impossible"),
        ([{"experience": '"T1"(6)'}], "impossible"),
        ([{}, {"experience": '"T1"(2), "T1"(6)'}], "duplicate-entry"),
        ([{"requests": "tank(red, roll: 6), tank(red, roll: 6)"}], "overspent"),
        ([{"requests": "lorry(red, roll: 6)"}], "no-figure"),
        ([{"requests": 'tank(red, roll: 5, name: "N")'}, {"lost": '"N"'}], "impossible"),
        ([{"no_fuel": '"T1"'}], "impossible"),
        ([{"shortage": '"M"(3)'}], "impossible"),
        ([{"short_gap": "yes", "supply": "red(6)"}], "impossible"),
        ([{"supply": "blue(6)"}, {}], "missed-roll"),
    ],
)
def test_what_cannot_have_happened_gets_one_message_in_its_battle(desk, battles, code):
    text = war(*battles)
    (problem,) = problems_of(desk, text)
    assert problem["code"] == code
    assert problem["line"] <= text[: text.index("campaign c")].count("\n")


@pytest.mark.parametrize(
    ("fields", "codes"),
    [
        ({"tv": 100}, []),
        ({"tv": 100, "command": "red(extra_supplies: 1)"}, ["over-budget"]),
        ({"campaign_limits": "yes", "command": "red(extra_supplies: 6)"}, ["campaign-limit"]),
        ({"campaign_limits": "yes", "red": "3 x tank, men"}, ["campaign-limit"]),
        ({"year": 1941, "red": "tank"}, ["wrong-year"]),
    ],
)
def test_setting_out(desk, fields, codes):
    assert desk.codes(war(**fields)) == codes


def test_a_label_that_two_commands_share_needs_its_command(desk):
    red = 'men(name: "B")'
    assert '"Red, B" or "Blue, B"' in desk.problems(war({"lost": '"B"'}, red=red))[0]["hint"]
    assert State(desk, {"casualties": '"red, b"(killed: 1)'}, red=red).red["tv"] == 18


def test_roll_writes_only_rolls_and_keeps_the_file_as_it_was(desk):
    battle = {
        "hits": '"T1"(heavy)  # by the bridge',
        "supply": "[\n red(extra_supplies: 1) # ours\n ]",
    }
    text = war(battle, red=f"{RED}, 5 x lorry", command="red(extra_supplies: 1)")
    results = []
    for _ in range(2):
        file = desk.write("cards/a.gk", text.replace("\n", "\r\n"))
        assert desk.ok("campaign", "c", "--roll", "--seed", 3, "--json").json["rolls_due"] == []
        results.append(file.read_bytes().decode())
    assert results[0] == results[1]
    assert "\n" not in results[0].replace("\r\n", "")
    assert all(kept in results[0] for kept in ("# by the bridge", "extra_supplies: 1) # ours"))
    assert "nothing to roll" in desk.ok("campaign", "c", "--roll").out


@pytest.mark.parametrize("battle", [{"lost": '"M"'}, {"reinforcement": "red(6)"}])
def test_no_die_is_rolled_for_a_squad_that_cannot_be_had(desk, battle):
    desk.write("cards/a.gk", war(battle | {"reinforcements": "men(red)"}))
    assert "may have Men only with" in desk.ok("campaign", "c", "--roll").out
    assert gkdsl.check("cards") == []


def test_an_edit_of_a_battle_leaves_no_trace_of_what_it_said(desk):
    first = {"hits": '"T1"(light)', "requests": 'tank(red, roll: 5, name: "N")'}
    harsh = {"hits": '"T1"(heavy)', "lost": '"T2"', "casualties": '"M"(killed: 3, wounds: 2)'}
    harsh |= {"recruitment": "red(6)", "requests": 'tank(red, roll: 6, name: "O")'}
    file = desk.write("cards/a.gk", war(first, harsh | {"supply": "red(2), blue(6)"}))
    workspace = open_workspace([Path("cards")])
    before = unit_data(find_unit(workspace, "c")[1])
    workspace.edit(file, mild := war(first, {"requests": 'tank(red, roll: 6, name: "O")'}))
    desk.write("cards/a.gk", mild)
    fresh = unit_data(find_unit(open_workspace([Path("cards")]), "c")[1])
    assert unit_data(find_unit(workspace, "c")[1]) == fresh != before


def test_a_misspelt_campaign_is_offered_only_campaigns(desk):
    desk.write("cards/a.gk", war().replace("campaign c", "campaign tanks_war"))
    assert "Did you mean `tanks_war`?" in desk.run("campaign", "tanks").err


def test_nothing_is_rolled_into_a_faulty_log_or_the_library(desk):
    file = desk.write("cards/a.gk", text := war({"lost": '"T9"', "supply": None}))
    result = desk.run("campaign", "c", "--roll")
    assert (result.status, result.err.count("error[")) == (1, 1)
    assert file.read_text("utf-8") == text
    desk.write("cards/a.gk", tank())
    assert "[unwritable]" in desk.run("campaign", "road_to_the_pass", "--roll").err


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_whatever_the_dice_say_the_log_is_sound_and_adds_up(desk, seed):
    dice, red = Random(seed), f'{RED}, men(name: "E", quality: elite), pak_38(name: "G"), ace'
    file = desk.write("cards/a.gk", war(red=red, command=f"red(supply: {-seed})", planned=6))
    for number in range(1, 7):
        state = gkdsl.load("cards")["gear_krieg"]["campaigns"]["c"]["standings"]
        if any(command["status"] != "active" for command in state):
            break
        units = [
            u for c in state for u in c["units"] if u["kind"] == "vehicle" and not u["lost_in"]
        ]
        hit = f'hits: "{dice.choice(units)["label"]}"({dice.choice(["light", "heavy"])})'
        empty = f"battle b{number} {{\n"
        file.write_text(file.read_text("utf-8").replace(empty, f"{empty}  {hit}\n"), "utf-8")
        answer = desk.ok("campaign", "c", "--roll", "--seed", seed, "--json").json
        assert (answer["rolls_due"], answer["problems"]) == ([], [])
        assert all(c["tv"] == sum(u["tv"] for u in c["units"]) for c in answer["standings"])
    assert number > 4


def test_the_next_battles_cards_are_marked_and_promoted(desk):
    from gkdsl.emit import requests
    from gkdsl.model.card import Tracks
    from gkdsl.pipeline import open_workspace

    last = {"hits": '"T1"(heavy, mp: 3, system: kwk_50mm_l60, penalty: 2)', "lost": '"T2"'}
    last |= {"ammunition": '"T1"(34)', "casualties": '"M"(killed: 1, wounds: 2)'}
    text = war(*failing(2, experience='"T1"(6)', **last), planned=1)
    desk.build(text, "--only", "c", "--format", "pdf,summary")
    printed = " ".join(pdf_text())
    for words in ("Record sheet", "Lost in B2: T2", "Veteran, Skill 3", "Armor now 10/20/30"):
        assert words in printed
    (job,) = requests.make_jobs(open_workspace([Path("cards")]), requests.BuildRequest(only=["c"]))
    cards = {card.label: card for _, card in job.cards}
    assert sorted(cards) == ["B", "M", "T1"]
    vehicle, men = (
        [
            track
            for block in cards[label].blocks
            if isinstance(block, Tracks)
            for track in block.tracks
        ]
        for label in ("T1", "M")
    )
    assert {track.label: track.marked for track in vehicle if track.marked} == {
        "Armor": 2,
        "Ground MP": 3,
    }
    assert ([run.marked for run in vehicle[-1].runs], vehicle[-1].supply.spent) == ([2, 0], 34)
    assert [(man.marked, man.is_struck) for man in men[5:8]] == [(0, False), (2, False), (3, True)]


def test_a_unit_that_will_be_absent_has_no_card(desk):
    text = war({}, planned=1).replace("battle b2 {", 'battle b2 { absent: "T2"')
    desk.build(text, "--only", "c", "--format", "summary")
    printed = " ".join(pdf_text("build/gear_krieg-summary.pdf"))
    assert ("T1" in printed, "T2" in printed, "total 60" in printed) == (True, False, True)


def test_a_battle_with_no_result_is_not_counted_and_is_still_to_come(desk):
    text = war({"victory_points": None, "supply": None}, {})
    assert [(p["code"], p["line"]) for p in problems_of(desk, text)] == [("not-counted", 1)]
    assert "After 1 battle · Next: B1" in desk.ok("campaign", "c").out


def test_several_men_have_the_same_wounds(desk):
    state = State(desk, *failing(1, casualties='"M"(killed: 1, wounded: 2, wounds: 1)'))
    assert state.wounds("M")[4:8] == [0, 1, 1, None]


def test_the_leader_is_named_once_no_battle_is_left(desk):
    for planned in (0, 1):
        desk.write("cards/a.gk", war({}, planned=planned))
        assert ("If it ends here, Red wins." in desk.ok("campaign", "c").out) == (not planned)


@pytest.mark.parametrize(
    ("battle", "hint"),
    [
        ({"hits": '"T1"'}, '`"T1"(light)`'),
        ({"hits": '"T1"(overkill)'}, "list the unit as lost"),
        ({"hits": '2 x "T1"(light)'}, "its own entry"),
        ({"hits": '"T1"(heavy, mp: 20)'}, "`mp: 7`"),
        ({"lost": '"tank"'}, '"T1" or "T2"'),
        ({"casualties": '"M"(wounded: 2)'}, "wounds: 1"),
        ({"no_fuel": '"T1"'}, "failed 0 supply rolls"),
        ({"requests": "lorry(red, roll: 6)"}, "(supply: 4)"),
    ],
)
def test_a_hint_leads_to_what_was_meant(desk, battle, hint):
    (problem,) = desk.problems(war(battle))
    assert hint in problem["hint"]


def test_the_year_cannot_go_back(desk):
    assert [p["code"] for p in desk.problems(war({"year": 1943}, {"year": 1942}))] == ["impossible"]


def with_a_scenario(tv):
    text = war({"lost": '"T2"', "hits": '"T1"(heavy)'}, planned=1)
    fields = {"red_force": "red", "red_mission": "capture", "blue_mission": "disable"}
    return text.replace("battle b2 {", "battle b2 { scenario: s") + record(
        "scenario s", tv=tv, **fields
    )


def test_a_scenario_checks_a_command_as_it_stands(desk):
    assert problems_of(desk, with_a_scenario(60)) == []
    (problem,) = problems_of(desk, with_a_scenario(59))
    assert "spends 60 TV" in problem["message"]


@pytest.mark.parametrize(
    "only", ["c", *(pytest.param(id_, marks=pytest.mark.slow) for id_ in ("s", "b2"))]
)
def test_the_evenings_pack_has_the_orders_and_the_commands_as_they_stand(desk, only):
    desk.build(with_a_scenario(60), "--only", only, "--format", "pdf")
    pages = pdf_text()
    assert all(words in " ".join(pages) for words in ("Briefing", "Armor now 10/20/30"))
    (red,), (blue,) = ([p for p in pages if word in p] for word in ("Capture", "Disable"))
    assert red != blue
    (roster,) = (page for page in pages if "Roster" in page and "T1" in page)
    assert "T2" not in roster


def test_many_rolls_are_written_one_to_a_line(desk):
    text = war(
        {"hits": ", ".join(f'"T{n}"(light)' for n in range(1, 13))}, red='12 x tank(name: "T1")'
    )
    file = desk.write("cards/a.gk", text)
    desk.ok("campaign", "c", "--roll", "--seed", 1)
    assert '  repairs: [\n    "T1"(' in file.read_text("utf-8")


def test_blank_record_sheets_follow_the_blank_cards(desk):
    desk.build(tank(), "--format", "blank")
    *_, command, log = pdf_text("build/gear_krieg-blank.pdf")
    assert ("Command record" in command, "Campaign log" in log) == (True, True)
