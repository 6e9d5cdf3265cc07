"""A force's labels, transport and Morale, its variants, and what it is warned of."""

from itertools import pairwise
from pathlib import Path

import pytest

import gkdsl
from gkdsl.emit.requests import BuildRequest, make_jobs
from gkdsl.model.card import texts
from gkdsl.pipeline import open_workspace

from support import record, tank

PARTS = (
    tank()
    + tank("truck", "Truck", perks="passenger_seating(5)", printed_tv=10)
    + record('squad men "Men"', troopers='4 x "A"(light_mg)')
    + record('hero ace "Ace"', quality="veteran", abilities="crack_shot", gear="smg")
    + record('force platoon "Platoon"', units="2 x men, tank")
    + record('force company "Company"', units='men, 2 x platoon(name: "1st Platoon")')
)


def source(header='force f "F"', **fields):
    return PARTS + record(header, **fields)


def cards(desk, text):
    assert not [p for p in desk.problems(text) if p["severity"] == "error"]
    [job] = make_jobs(open_workspace([Path("cards/a.gk")]), BuildRequest(only=["f"]))
    return [card for _, card in job.cards]


def labels(desk, **fields):
    return [card.label for card in cards(desk, source(**fields))]


@pytest.mark.parametrize(
    ("units", "expected"),
    [
        ("2 x tank, men", ["F #1", "F #2", "F #3"]),
        ('tank(name: "Tank 231"), tank', ["Tank 231", "F #2"]),
        ('3 x tank(name: "Tank 099")', ["Tank 099", "Tank 100", "Tank 101"]),
        ('2 x tank(name: "Wolf")', ["Wolf 1", "Wolf 2"]),
        ('2 x tank(name: "T 1"), tank(name: "t 2")', ["T 1", "T 3", "t 2"]),
        ('tank, tank(name: "F #1")', ["F #1 (2)", "F #1"]),
        ("platoon", ["Platoon #1", "Platoon #2", "Platoon #3"]),
        ("2 x platoon", [f"Platoon {p} #{n}" for p in (1, 2) for n in (1, 2, 3)]),
        ("men(hero: ace, transport: truck)", ["F #1", "F #1 hero", "F #1 transport"]),
        ('men(transport: 2 x truck(name: "Lorry 7"))', ["F #1", "Lorry 7", "Lorry 8"]),
    ],
)
def test_labels(desk, units, expected):
    assert labels(desk, units=units) == expected


def test_labels_are_unique_however_the_formations_repeat(desk):
    found = labels(desk, units="2 x company, platoon", support="2 x qf_25pdr")
    assert len(set(found)) == len(found) == 2 * 7 + 3 + 1
    assert {"Company 1, 1st Platoon #1", "Company 2, 2nd Platoon #3", "F support 1"} < set(found)


def test_reinforcements_and_promotions_leave_the_labels_as_they_were(desk):
    before = labels(desk, units="tank, platoon")
    after = labels(desk, units="tank(quality: elite), platoon(quality: veteran), 2 x platoon, men")
    assert after[: len(before)] == before


@pytest.mark.parametrize(
    "units",
    [
        "men(hero: ace)",
        "2 x men(hero: ace, camouflage, quality: veteran, transport: 2 x truck(quality: elite))",
        "tank(hero: ace), pak_38(hero: ace, ap, transport: truck), ace(transport: truck)",
    ],
)
def test_the_cards_add_up_to_the_roster(desk, units):
    text = source(units=units)
    on_cards = sum(int(card.badge.value.lstrip("≈")) for card in cards(desk, text))
    assert on_cards == desk.load(text)["forces"]["f"]["tv"]["value"]


def test_a_transport_is_paid_for_and_counted_for_each_unit(desk):
    force = desk.load(source(units="3 x men(transport: 2 x truck)"))["forces"]["f"]
    assert force["tv"]["value"] == 3 * (12 + 2 * 10)
    assert (force["totals"]["vehicles"], force["totals"]["crew"]) == (6, 24)


def test_a_printed_force_is_scaled_only_for_a_transport_that_takes_its_quality(desk):
    lines = "men(quality: qualified, transport: truck)"
    text = record("force p", units=lines, printed_tv=44) + source(units="p(quality: veteran)")
    # The men are 12 of its 22, and the truck 10.
    assert desk.load(text)["forces"]["f"]["tv"]["value"] == 24 + 20 * 2.25


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("men(hero: ace, transport: truck)", None),
        ("german_rifle_squad(transport: truck)", "needs 9 seats, and Truck has 5."),
        ("german_rifle_squad(transport: 2 x truck)", None),
        ("german_rifle_squad(hero: ace, transport: truck)", "needs 10 seats"),
        ("men(transport: tank)", "Tank has none."),
        ("men(transport: ?)", None),
    ],
)
def test_seats(desk, line, words):
    found = [p for p in desk.problems(source(units=line)) if p["code"] != "hero-limit"]
    assert [(p["code"], p["severity"], words in p["message"]) for p in found] == (
        [("too-few-seats", "warning", True)] if words else []
    )


@pytest.mark.parametrize("unit", ["men", "tank"])
def test_a_morale_quality_is_priced_by_its_distance_from_the_skill(desk, unit):
    text = source(units=f"{unit}(quality: veteran, morale: elite)")
    text += record("force g", units=f"{unit}(quality: veteran, morale: -1)")
    forces = desk.load(text)["forces"]
    [line] = forces["f"]["units"]
    assert (line["quality"], line["morale_quality"], line["morale"]) == ("veteran", "elite", -1)
    assert line["total"] == forces["g"]["tv"]["value"]
    assert ("Morale", "Elite") in pairwise(texts(cards(desk, text)[0].blocks))


@pytest.mark.parametrize(
    ("edit", "squads", "vehicles"),
    [
        ("remove units: tank", 5, 0),
        ("remove units: 1 x men(in: platoon)", 3, 2),
        ("add units: truck(in: platoon)", 5, 4),
        ("change units: men(in: platoon) to (transport: truck)", 5, 6),
        (
            'change units: 1 x platoon to (name: "Reserve")\n  remove units: tank(in: "Reserve")',
            5,
            1,
        ),
    ],
)
def test_a_variant_edits_inside_its_platoons(desk, edit, squads, vehicles):
    forces = desk.load(f"{PARTS}force f extends company {{\n  {edit}\n}}")["forces"]
    counts = {id_: (f["totals"]["squads"], f["totals"]["vehicles"]) for id_, f in forces.items()}
    assert counts == {"f": (squads, vehicles), "company": (5, 2), "platoon": (2, 1)}
    [edited] = (line for line in forces["f"]["units"] if line["units"])
    assert sum(line["total"] for line in edited["units"]) == edited["each"]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("remove units: tank(in: company)", "no-match"),
        ("remove units: 1 x tank", "no-match"),
        ("add units: f(in: platoon)", "cycle"),
        ("units: tank(in: platoon)", "bad-argument"),
        ("units: men(tank)", "bad-argument"),
        ("units: tank(transport: truck)", "bad-option"),
        ("units: platoon(transport: truck)", "bad-option"),
        ("units: men(morale: brave)", "bad-value"),
        ('units: men(name: " ")', "bad-value"),
    ],
)
def test_a_mistake_is_reported_once_and_on_its_line(desk, line, code):
    found = desk.problems(f"{PARTS}force f extends company {{\n  {line}\n}}")
    assert [(p["code"], p["line"]) for p in found] == [(code, PARTS.count("\n") + 2)]


@pytest.mark.parametrize(
    ("form", "path"), [("csv", "build/csv"), ("xlsx", "build/gear_krieg.xlsx")]
)
def test_the_new_options_come_back_from_a_sheet(desk, form, path):
    edit = 'men(in: platoon) to (name: "A", morale: elite, transport: truck(camouflage))'
    text = source("force f extends company", change__units=edit, add__units="company(none)")
    desk.build(text, "--format", form)
    desk.ok("import", *(sorted(Path(path).rglob("*.csv")) or [path]), "--out", "back.gk")
    before, after = (gkdsl.load(p)["gear_krieg"]["forces"]["f"] for p in ("cards", "back.gk"))
    assert (after["units"], after["totals"]) == (before["units"], before["totals"])


HUNTERS = record("squad hunters", troopers='2 x "Hunter"(panzerfaust)')


@pytest.mark.parametrize(
    ("fields", "codes"),
    [
        ({"nation": "germany", "year": 1939, "units": "hunters"}, ["wrong-year"]),
        ({"nation": "germany", "year": 1944, "units": "hunters"}, []),
        ({"nation": "usa", "units": "inner"}, ["wrong-nation"]),
        ({"year": 1940, "units": "men(transport: truck)"}, ["wrong-year"]),
        ({"year": 1939, "units": "m11a3"}, ["incomplete-unit", "wrong-year"]),
        ({"budget": 200, "support_points": 1, "support": "anti_armor_mines(area: 10)"}, []),
    ],
)
def test_a_force_is_checked_all_the_way_down(desk, fields, codes):
    text = HUNTERS + record("force inner", units="hunters") + source(**fields)
    assert sorted(desk.codes(text)) == codes


@pytest.mark.parametrize(
    ("troopers", "sniper", "codes"),
    [
        ('2 x "S"(rifle, scope)', "yes", []),
        ('"S"(at_rifle)', "yes", []),
        ('3 x "S"(rifle, scope)', "yes", ["sniper-team"]),
        ('"S"(rifle)', "yes", ["sniper-team"]),
        ('2 x "S"(rifle, mine_detector)', "no", ["barred-weapon"]),
        ('2 x "S"(smg, mine_detector)', "no", []),
    ],
)
def test_snipers_and_mine_detectors(desk, troopers, sniper, codes):
    assert desk.codes(record("squad s", troopers=troopers, sniper=sniper)) == codes


def test_a_vehicle_with_no_gun_is_told_of_its_completed_version(desk):
    text = tank("lost", weapons="?") + tank("whole", completes="lost")
    [problem] = desk.problems(text + record("force f", units="2 x lost, whole"))
    assert (problem["code"], "`whole`" in problem["message"]) == ("incomplete-unit", True)
