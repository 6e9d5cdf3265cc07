"""`explain --steps`, against the source really edited."""

import random

import pytest

import gkdsl

from support import SILHOUETTE, TANK_TV, record, seeds, tank

BOOK = tank("book", printed_tv=50, flaws="inefficient_controls")
SQUAD = {
    "troopers": '"Leader"(smg, binoculars), 4 x "Rifleman"(rifle)',
    "equipment": "radio_2, 2 x light_mg",
    "quality": "veteran",
}
CASES = {
    "vehicle": tank(
        "it",
        size=None,
        mass="20t",
        armor="12/24/36",
        walk="20kph",
        sensors="-1/4km",
        comms="0/30km",
        flaws="inefficient_controls, large_sensor_profile(2)",
        perks="reinforced_armor(3, front), pintle_mount(light_mg, arc: F, ammo: 300)",
        weapons="kwk_50mm_l60(arc: T, ammo: 80), 2 x light_mg(arc: FF)",
        ammo_bins="light_mg(2000)",
    ),
    "tied variant": BOOK + record("vehicle it extends book", armor=14, crew=8),
    "printed": tank("it", printed_tv=50),
    "amended": record("vehicle it extends tiger_e", actions=5),
    "gun": record("gun it", weapon="kwk_50mm_l60", size=7),
    "squad": record("squad it", **SQUAD),
    "hero": record("hero it", gear="smg, binoculars", abilities="crack_shot", morale=-3),
}


@pytest.mark.slow
def test_each_step_is_worth_what_that_edit_is(desk):
    found = {step["label"]: step["worth"] for step in steps(desk, tank("it"))}
    output = desk.ok("explain", "it", "--steps").out
    desk.write("cards/a.gk", tank("it", armor=13))
    [thicker] = desk.ok("balance", "--json").json["units"]
    assert found["armor 12 → 13"] == thicker["worth"] > found["armor 12 → 11"]
    assert f"worth {thicker['worth']:.1f}" in output


def steps(desk, text):
    desk.write("cards/a.gk", text)
    return desk.ok("explain", "it", "--steps", "--json").json["steps"]


def edited(text, step):
    """`it` is the last record, so its fields are the last lines."""
    kind, id_ = step["record"].split(":")
    line = step["line"] if step["index"] is not None else f"{step['field']}: {written(step)}"
    if id_ != "it":
        return f"{text}{kind} {id_} extends {id_} {{ {line} }}"
    before, header, own = text.rpartition(f"{kind} it")
    kept = [old for old in own.splitlines()[:-1] if not old.startswith(f"  {step['field']}:")]
    return before + header + "\n".join([*kept, line, "}"])


def written(step):
    to = step["to"]
    return ("yes" if to else "no") if isinstance(to, bool) else to


def hold_to_the_source(desk, text, found):
    for step in found:
        tv = gkdsl.explain("it", desk.write("edit/a.gk", edited(text, step)))["tv"]
        assert (step["tv"], step["computed"]) == (tv["value"], tv["computed"]), step


@pytest.mark.parametrize(
    "case",
    [one if one in ("gun", "hero") else pytest.param(one, marks=pytest.mark.slow) for one in CASES],
)
def test_each_step_costs_what_that_edit_does(desk, case):
    found = steps(desk, CASES[case])
    assert len({step["computed"] for step in found}) > 2
    hold_to_the_source(desk, CASES[case], found)


@pytest.mark.parametrize("seed", seeds(1, 3))
def test_so_does_each_step_at_the_ends_of_the_ranges(desk, seed):
    pick = random.Random(seed).choice
    text = tank(
        "it",
        crew=pick([1, 1000]),
        maneuver=pick([-10, 3]),
        fire_control=pick([-10, 3]),
        armor=pick([1, 999]),
        ground=pick(["0/0", "1/1", "3kph"]),
        deployment=pick(["0km", "10.5km", "100000km"]),
        comms=pick(["none", "3/0.5km"]),
        weapons="light_mg(ammo: 0)",
    )
    found = steps(desk, text)
    for field in ("crew", "maneuver", "fire_control", "armor", "deployment"):
        assert [step["field"] for step in found].count(field) == 1
    hold_to_the_source(desk, text, found)


@pytest.mark.slow
def test_a_worked_step_and_every_removal(desk):
    desk.write("gkdsl.yaml", SILHOUETTE)
    found = steps(desk, tank("it"))
    # Defense rises by (13² − 12²) × 0.4, a third of which takes 33.1 to 36.4.
    assert {"field": "armor", "from": 12, "to": 13, "tv": 36}.items() <= next(
        step for step in found if step["label"] == "armor 12 → 13"
    ).items()
    gone = [s["field"] for s in steps(desk, CASES["vehicle"]) if s["to"] is None]
    assert gone == ["weapons", "weapons", "ammo_bins", "perks", "perks", "flaws", "flaws"]


def test_a_printed_cost_stands_and_the_table_says_so(desk):
    assert {step["tv"] for step in steps(desk, CASES["printed"])} == {50}
    output = desk.ok("explain", "it", "--steps").out
    assert "The stated TV stands." in output
    thicker = desk.load(tank(armor=13))["vehicles"]["tank"]["tv"]["value"]
    assert f"armor 12 → 13 ≈{thicker} +{thicker - TANK_TV}" in " ".join(output.split())


def test_unknown_figures_are_not_stepped(desk):
    found = steps(desk, tank("it", armor="?", ground="?/?", perks="?", comms="?/3km"))
    assert {step["tv"] for step in found} == {None}
    assert not {"armor", "ground", "perks"} & {step["field"] for step in found}
    assert "No one change" in desk.ok("explain", "it", "--steps").out


@pytest.mark.slow
def test_the_last_trooper_is_not_removed(desk):
    text = record("squad it", troopers='"A"(rifle)')
    hold_to_the_source(desk, text, steps(desk, text))


@pytest.mark.parametrize("id_", ["kampfgruppe", "rifle"])
def test_other_kinds_have_no_steps(desk, id_):
    assert "error[no-cost]" in desk.run("explain", id_, "--steps").err
