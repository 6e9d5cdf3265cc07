"""`show`: each field, and what set it."""

import pytest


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


@pytest.mark.slow
def test_every_kind_of_every_game_can_be_shown(desk):
    desk.write("cards/a.gk", "")
    units = desk.ok("list", "--json").json["units"]
    kinds = {(unit["game"], unit["kind"]): unit["id"] for unit in units}
    assert len({game for game, _ in kinds}) == 3
    for (game, kind), id_ in [*kinds.items(), (("gear_krieg", "vehicle"), "kv_iia")]:
        assert f"({kind} {id_})" in desk.ok("show", f"{game}:{kind}:{id_}").out
        assert desk.ok("show", f"{game}:{kind}:{id_}", "--json").json["game"] == game
