"""`build --library`"""

from pathlib import Path

import pytest
from reading import pdf_text

from gkdsl.games import GAMES

from support import first_is_quick, tank

MIST = "game krieg_ist_mist\nnation mine\n"


def test_it_adds_the_library_and_the_packs_as_the_project_has_them(desk, library):
    desk.write("gkdsl.yaml", "uses: [pack]")
    desk.write("pack/a.gk", tank("theirs"))
    desk.build(tank() + "vehicle t26 extends t26 { crew: 9 }", "--format", "json,csv", "--library")
    data, bundled = desk.built_json(), library["gear_krieg"]
    assert data["vehicles"].keys() == {*bundled["vehicles"], "tank", "theirs"}
    assert (data["vehicles"]["t26"]["crew"], data["vehicles"]["tiger_e"]["bundled"]) == (9, True)
    assert data["weapons"].keys() == bundled["weapons"].keys()
    assert "\ntiger_e," in Path("build/csv/gear_krieg/vehicles.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("files", "games"),
    first_is_quick(
        [
            ({"a.gk": MIST}, ["krieg_ist_mist"]),
            ({"a.gk": MIST, "b.gk": tank()}, ["gear_krieg", "krieg_ist_mist"]),
            ({"gkdsl.yaml": "uses: [pack]", "pack/a.gk": MIST}, ["krieg_ist_mist"]),
            ({"gkdsl.yaml": "gear_krieg: {prefer_computed: yes}"}, ["gear_krieg"]),
            ({"gkdsl.yaml": "name: Nothing yet"}, GAMES),
        ]
    ),
)
def test_it_covers_the_games_that_the_project_is_about(desk, library, files, games):
    for name, text in files.items():
        desk.write(name, text)
    desk.ok("build", ".", "--format", "json", "--library")
    assert {path.stem for path in Path("build").iterdir()} == set(games)
    for game in games:
        assert desk.built_json(game)["nations"].keys() >= library[game]["nations"].keys()


@pytest.mark.slow
def test_the_librarys_cards_are_printed(desk, library):
    desk.build("game blood_sweat_tears\nnation mine", "--format", "pdf", "--library")
    text = " ".join(pdf_text("build/blood_sweat_tears.pdf"))
    assert all(one["name"] in text for one in library["blood_sweat_tears"]["platoons"].values())


@pytest.mark.slow
def test_only_still_chooses_the_cards_and_the_projects_own_records(desk, library):
    text = tank() + tank("secret") + "vehicle t26 extends t26 { crew: 9 }"
    desk.build(text, "--format", "json,png", "--library", "--only", "tank")
    assert desk.built_json()["vehicles"].keys() == {*library["gear_krieg"]["vehicles"], "tank"}
    assert [path.name for path in Path("build/png/gear_krieg").iterdir()] == ["tank.png"]
