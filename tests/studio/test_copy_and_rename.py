"""Copy and Change id are complete."""

from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

import gkdsl
from gkdsl.pipeline import open_workspace

from support import ROOT, fates, record, tank, war

PICTURE = (ROOT / "docs/images/badger.png").read_bytes()
ELK = """vehicle elk "Elk" extends t26 {
  armor: 13  # as measured
  printed_tv: 70
  availability: "T34/76A"
  source: "Club sheet 2"
  lore: "Three evenings of writing."
  image: "art/elk.png"
}
"""


def copied(studio, original):
    studio.app.files_changed(set())
    return studio.post("/new", {"copy": f"gear_krieg:{original}", "name": "Twin"})


def picture_of(id_):
    workspace = open_workspace([Path()])
    return workspace.pictures.path_of(workspace.catalog("gear_krieg").record(("vehicle", id_)))


def test_a_copy_of_ones_own_has_every_field_its_comments_and_the_same_picture(studio, desk):
    desk.write("cards/finns/a.gk", ELK)
    own = desk.write("cards/finns/art/elk.png", PICTURE)
    desk.write("cards/art/elk.png", (ROOT / "docs/images/odds.png").read_bytes())
    assert copied(studio, "vehicle:elk").note("message") == "Made Twin"
    vehicles = gkdsl.load(".")["gear_krieg"]["vehicles"]
    for key in ("armor", "availability", "source", "lore", "extends"):
        assert vehicles["twin"][key] == vehicles["elk"][key]
    assert (vehicles["twin"]["tv"]["value"], picture_of("twin")) == (70, own.resolve())
    assert "# as measured" in Path("cards/vehicles.gk").read_text("utf-8")


def test_a_copy_from_a_pack_has_its_lore_and_its_picture(studio, desk):
    desk.write("gkdsl.yaml", "uses: [north]")
    desk.write("north/a.gk", ELK)
    desk.write("north/art/elk.png", PICTURE)
    copied(studio, "vehicle:elk")
    desk.write("gkdsl.yaml", "")
    Path("north/a.gk").unlink()
    twin = gkdsl.load(".")["gear_krieg"]["vehicles"]["twin"]
    assert (twin["lore"], twin["tv"]["value"]) == ("Three evenings of writing.", 70)
    assert picture_of("twin").parent.name == "pictures"
    assert Image.open(picture_of("twin")).tobytes() == Image.open(BytesIO(PICTURE)).tobytes()


def test_a_copy_of_a_published_card_says_what_it_leaves_behind(studio):
    message = copied(studio, "gun:pak_38").note("message")
    assert all(words in message for words in ("Printed TV", "Source", "Origin"))
    twin = gkdsl.load(".")["gear_krieg"]["guns"]["twin"]
    assert twin["house_design"] and twin["availability"]


def test_a_copy_of_a_nation_does_not_answer_to_its_other_names(studio):
    assert "Aliases" in copied(studio, "nation:ussr").note("message")
    assert gkdsl.load(".")["gear_krieg"]["nations"]["twin"]["aliases"] == []


def renamed(studio, old, new):
    studio.app.files_changed(set())
    return studio.post(f"/rename?record=gear_krieg:{old}", {"id": new})


def test_a_new_id_reaches_the_book(studio, desk):
    settings = 'book:\n  order: [Tank, "vehicle:tank", germany]  # tank\n  chapters: [a.md, b.md]\n'
    desk.write("gkdsl.yaml", settings)
    text = "A [tank](#{0}), [again](<#vehicle:{0}>), [a third][t], and #tank.\r\n\r\n[t]: #{0}\r\n"
    text += "\r\n    [code](#tank)\r\n"
    desk.write("a.md", text.format("tank"))
    desk.write("b.md", heading := "# Tank\n\nSee [above](#tank).\n")
    renamed(studio, "vehicle:tank", "elk")
    assert 'order: [elk, "vehicle:elk", germany]  # tank' in Path("gkdsl.yaml").read_text("utf-8")
    assert Path("a.md").read_bytes().decode() == text.format("elk")
    assert Path("b.md").read_text("utf-8") == heading
    studio.post("/undo")
    assert Path("gkdsl.yaml").read_text("utf-8") == settings


def test_a_new_id_keeps_its_calibrated_price(studio, desk):
    desk.write("cards/a.gk", tank(perks="skis") + "perk skis extends amphibious")
    desk.write(
        "rules/calibration.yaml",
        "format: 1\nfitted_to: printed\ncards: 9\ncoefficients: {perk_points: {skis: 20}}\n"
        "held_out: {mean_error: 3, median_error: 1, worst_error: 12}\n",
    )
    before = gkdsl.explain("tank", ".")["tv"]
    renamed(studio, "perk:skis", "runners")
    assert gkdsl.explain("tank", ".")["tv"]["value"] == before["value"] > 33


@pytest.mark.parametrize("old", ["weapon:gun", "vehicle:tank", "force:troop", "battle:one"])
def test_a_new_id_reaches_a_campaigns_log(studio, desk, old):
    log = ['hits: "Troop #1"(light, system: gun)', 'ammunition: "Troop #1"(3)']
    parts = tank(nation=None, weapons="gun(arc: T, ammo: 9)") + "force troop { units: tank }\n"
    desk.write("cards/a.gk", war("troop", log, parts + record("weapon gun", range=3, damage="x9")))
    assert renamed(studio, old, "other").status == 200
    assert gkdsl.check("cards") == []
    ((_, hit, (_, rounds)),) = fates().values()
    assert (hit, rounds) == ("light", 3)


def test_no_id_is_changed_while_a_misspelt_entry_may_hide_a_use(studio, desk):
    desk.write("cards/b.gk", "force f { units: german_rifle_sqad(transport: tank) }")
    assert "may hide a use" in renamed(studio, "vehicle:tank", "elk").text


def test_an_old_address_shows_the_record_under_its_new_id(studio):
    def shown(id_):
        answer = studio.get(f"/rename?record=gear_krieg:vehicle:{id_}")
        return answer.page.xpath("//input[@name='id']/@value")

    studio.post("/rename", {"record": "gear_krieg:vehicle:tank", "id": "second"})
    studio.post("/rename", {"record": "gear_krieg:vehicle:second", "id": "third"})
    assert shown("tank") == shown("second") == ["third"]
    assert studio.post("/rename", {"record": "gear_krieg:vehicle:tank", "id": "x"}).status == 422
    studio.post("/undo")
    assert shown("tank") == shown("third") == ["second"]


def test_an_amendment_changes_the_library_s_record_for_all_that_use_it(studio):
    for _ in range(2):
        studio.post("/new", {"amend": "gear_krieg:nation:germany"})
    germany = gkdsl.load("cards")["gear_krieg"]["nations"]["germany"]
    assert (germany["name"], germany["amended"]) == ("Germany", True)
    assert gkdsl.check("cards") == []
