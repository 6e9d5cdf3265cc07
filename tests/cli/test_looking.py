"""`show`, the filters of `list`, and the words of `explain` and `audit`."""

import math
import re

import pytest

from gkdsl.schema.bundle import CARDS

from support import SILHOUETTE, TANK_TV, record, tank


def found(desk, *arguments):
    return [unit["id"] for unit in desk.ok("list", *arguments, "--json").json["units"]]


def flat(text):
    return " ".join(text.split())


def test_show_says_which_ancestor_or_pack_set_each_figure(desk):
    desk.write("pack/a.gk", "vehicle mid extends tiger_e {\narmor: 20\nadd weapons: heavy_mg\n}")
    desk.write("club/gkdsl.yaml", "uses: [../pack]")
    desk.write("club/a.gk", 'vehicle mine extends mid {\ncrew: 2\nsource: "Newsletter 4"\n}')
    shown = desk.ok("show", "mine", "club", "--json").json
    fields = shown["fields"]
    by = {name: field["set_by"] and field["set_by"]["layer"] for name, field in fields.items()}
    assert [by[name] for name in ("crew", "armor", "maneuver", "origin")] == [
        "project",
        "pack",
        "library",
        None,
    ]
    assert fields["crew"]["set_by"]["place"].endswith("a.gk:2:7")
    assert [setter["id"] for setter in fields["weapons"]["builds_on"]] == ["tiger_e"]
    assert (shown["source"], shown["derived"]["actions"]) == ("Newsletter 4", 1)
    said = flat(desk.ok("show", "mine", "club").out)
    assert "armor 20 mid (pack, revision" in said
    assert "armor light 20, heavy 40, overkill 60" in said
    assert "It has no -2 against infantry" in said


def test_show_says_what_a_perk_takes(desk):
    takes = desk.ok("show", "reinforced_armor", "--json").json["takes"]
    assert [(taken["name"], taken["required"]) for taken in takes] == [
        ("rating", True),
        ("arc", False),
    ]
    assert "arc one of F, FF" in flat(desk.ok("show", "reinforced_armor").out)
    assert "no arguments" in desk.ok("show", "amphibious").out


def test_every_kind_of_every_game_can_be_shown(desk):
    desk.write("cards/a.gk", "")
    units = desk.ok("list", "--json").json["units"]
    kinds = {(unit["game"], unit["kind"]): unit["id"] for unit in units}
    assert len({game for game, _ in kinds}) == 3
    for (game, kind), id_ in [*kinds.items(), (("gear_krieg", "vehicle"), "kv_iia")]:
        assert f"({kind} {id_})" in desk.ok("show", f"{game}:{kind}:{id_}").out
        assert desk.ok("show", f"{game}:{kind}:{id_}", "--json").json["game"] == game


def test_list_by_what_is_carried(desk):
    desk.write(
        "cards/a.gk",
        tank("zz_pintle", perks="pintle_mount(heavy_mg)")
        + record("vehicle zz_bare extends zz_pintle", perks="none")
        + record("squad zz_men", troopers='"A"(rifle)', equipment="radio_1, radio_2, radio_3")
        + record("force zz_army", units="zz_men")
        + "equipment zz_pack { tv: 1\nbearer_only: smg }\n"
        + record("hero zz_hero", gear="zz_pack"),
    )
    assert found(desk, "zz_", "--carries", "heavy_mg") == ["zz_pintle"]
    assert found(desk, "zz_", "--carries", "Radio") == ["zz_men", "zz_army"]
    assert found(desk, "zz_", "--carries", "ai,pintle_mount") == ["zz_pintle"]
    assert found(desk, "zz_", "--carries", "smg") == []
    assert "Did you mean `heavy_mg`" in desk.run("list", "--carries", "heavy_gm").err


def test_list_by_movement_and_cost(desk):
    desk.write(
        "army/a.gk",
        tank("zz_a") + tank("zz_b", walk="2/4", armor="?") + tank("zz_c", printed_tv=90),
    )
    desk.write("cards/a.gk", "")
    assert "zz_b" in found(desk, "--moves", "walker", "army")
    for flags, ids in {
        "--moves walk": "b",
        "--moves ground": "abc",
        "--moves mounted": "",
        f"--tv {TANK_TV}-90": "ac",
        f"--tv {TANK_TV + 1}-": "c",
        "--tv -89": "a",
        f"--tv {TANK_TV}": "a",
    }.items():
        assert found(desk, "zz_", "army", *flags.split()) == [f"zz_{id_}" for id_ in ids]
    assert "`walk`" in desk.run("list", "--moves", "wlak").err
    assert "firefly" in found(desk, "--moves", "medium_tank")


@pytest.mark.parametrize(
    "flag", ["--tv=40-20", "--tv=x", "--tv=-", "--tv=1.2.3", "--year=42", "--carries=,"]
)
def test_a_filter_that_cannot_be_read_is_refused(desk, flag):
    assert desk.run("list", flag)[:2] == (2, "")


def test_list_by_year_respects_the_availability_table(desk):
    late = '"3in ATG"'  # not available until 1942
    desk.write(
        "cards/a.gk",
        tank("zz_a", year=1940)
        + tank("zz_b", year=1936, availability=late)
        + tank("zz_c", year=None)
        + tank("zz_d", year="?")
        + tank("zz_e", year="?", availability=late)
        + tank("zz_f", year=1943, nation="germany, ussr(1941)"),
    )
    for year, ids in {1938: "c", 1940: "ac", 1941: "acf", 1942: "abcef", 1950: "abcef"}.items():
        assert found(desk, "zz_", "--year", year) == [f"zz_{id_}" for id_ in ids]


def test_the_default_bill_can_be_followed_with_a_calculator(desk):
    desk.write("cards/a.gk", tank())
    rows = re.findall(r"(?m)^(\S.*?)  +([\d.]+)", desk.ok("explain", "tank").out)
    figures = {label.partition(",")[0]: float(figure) for label, figure in rows}
    firepower = figures["against vehicles"] + figures["against infantry"]
    strength = (firepower * figures["× endurance"]) ** 0.5
    price = strength * figures["× scale"] * figures["× extras"]
    shown = [figures[label] for label in ("= firepower", "= strength", "= with its extras")]
    assert shown == pytest.approx([firepower, strength, price], rel=0.01)
    assert figures["Threat Value"] == math.ceil(figures["= with its extras"]) == TANK_TV


def test_the_silhouette_bill_is_flat_and_its_sections_add_up(desk):
    desk.write("gkdsl.yaml", SILHOUETTE)
    desk.write("cards/a.gk", tank(source='"Newsletter 4"'))
    said = desk.ok("explain", "tank").out
    assert "Source: Newsletter 4" in said
    assert not re.search(r"\b(mean|scores)\b", said)
    assert "\n    damage 8²" in said
    shares = re.findall(r"(?m)^(?:offense|defense|misc) +\S+ +(\S+)", said)
    assert shares == ["11.8", "19.8", "1.4"]


def test_what_is_missing_is_said_in_words_and_exported_as_paths(desk):
    desk.write("cards/a.gk", tank(perks="?", weapons="?, light_mg(ammo: ?)"))
    words = "its perks, its first weapon and its second weapon's ammo"
    assert words in desk.ok("explain", "tank").out
    assert words in desk.ok("audit").out
    assert "weapons[1].ammo" in desk.ok("explain", "tank", "--json").json["missing"]
    assert "[0]" not in desk.ok("audit", "--library").out


@pytest.mark.parametrize("paths", [[], [CARDS]])
def test_the_audit_owns_up_to_the_guns_being_in_sample(desk, paths):
    summary = desk.ok("audit", *paths, "--json").json["summary"]
    [guns] = summary["estimates_by_kind"]
    assert (guns["kind"], guns["estimates"], guns["in_sample"]) == ("gun", 18, True)
    assert "vehicle" in summary["unchecked_kinds"]
    said = desk.ok("audit", *paths).out
    assert "In-sample" in said
    assert "Source: Wargaming Companion" in said


def test_the_audit_keeps_kinds_and_samples_apart(desk):
    mine = record("gun mine extends atg_3in", printed_tv=38)
    estimate = desk.ok("explain", "t26", "--json").json["tv"]["value"]
    from_the_book = record("vehicle t26 extends t26", printed_tv=2 * estimate)
    desk.write("cards/a.gk", mine + from_the_book)
    groups = desk.ok("audit", "--json").json["summary"]["estimates_by_kind"]
    assert [(g["kind"], g["in_sample"], g["mean_error_percent"]) for g in groups] == [
        ("vehicle", False, 50),
        ("gun", True, 0),
        ("gun", False, 50),
    ]
