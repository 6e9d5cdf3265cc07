import json
from pathlib import Path

import pytest

from support import tank


def data(studio, address):
    return json.loads(studio.get(address).response.body)


def test_it_has_every_layer_and_the_parts_too(desk, studio, tmp_path_factory):
    pack = tmp_path_factory.mktemp("pack")
    desk.write(pack / "gkdsl.yaml", "name: Desert\n")
    desk.write(pack / "a.gk", tank("theirs"))
    desk.write("gkdsl.yaml", f"uses: {pack.as_posix()}\n")
    studio.app.files_changed(set())
    entries = data(studio, "/library/index")["entries"]
    assert [entry["whose"] for entry in entries[:3]] == ["This project", "Desert", "Library"]
    assert len({entry["game"] for entry in entries}) == 3
    [weapon] = (entry for entry in entries if entry["key"] == "gear_krieg:weapon:heavy_mg")
    assert not weapon["cards"]
    assert "×4" in weapon["text"]


@pytest.mark.slow
def test_its_terms_and_years_are_those_of_the_list_command(desk, studio):
    entries = data(studio, "/library/index")["entries"]
    for flags, has in (
        (("--carries", "heavy_mg"), lambda entry: "heavy_mg" in entry["terms"]),
        (("--moves", "walker"), lambda entry: "walker" in entry["terms"]),
        (("--year", "1941"), lambda entry: 1941 in entry["service"][""]),
    ):
        units = desk.ok("list", "--json", *flags).json["units"]
        assert units
        assert {e["key"] for e in entries if has(e)} == {
            f"{unit['game']}:{unit['kind']}:{unit['id']}" for unit in units
        }


def test_a_design_with_mistakes_is_listed_and_drawn(desk, studio):
    desk.write("cards/a.gk", tank(armor="x", nation="nowhere", weapons="nothing", image='"no.png"'))
    studio.app.files_changed(set())
    assert data(studio, "/library/index")["entries"][0]["id"] == "tank"
    [front] = data(studio, "/library/part?key=gear_krieg:vehicle:tank")
    assert front.startswith("<svg")
    assert studio.get("/library/part?key=gear_krieg:vehicle:gone").status == 404


def test_finding_pinning_and_making_a_variant(desk, served, tab, armor_15_tv):
    from playwright.sync_api import expect

    tab.goto(served.address("/library"))
    mine, tiger = tab.locator("article[data-id=tank]"), tab.locator("article[data-id=tiger_e]")
    # While an `expect` finds nothing, it reads the whole of this long page again and again.
    mine.locator(".front img").wait_for()
    assert tab.locator(".card img").count() < 20
    mine.locator(".pin").click()
    tiger.locator(".pin").click()
    expect(tab.locator("#compare")).to_have_attribute(
        "href", "#/compare?unit=gear_krieg:vehicle:tank&unit=gear_krieg:vehicle:tiger_e"
    )
    tiger.locator(".front img").wait_for()

    tiger.locator(".name").click()
    expect(tab).to_have_url(served.address("/design?record=gear_krieg:vehicle:tiger_e"))
    expect(tiger).to_have_count(0)
    tab.go_back()
    tiger.wait_for()
    expect(tiger).to_be_in_viewport()
    desk.write("cards/a.gk", tank(armor=15))
    expect(mine.locator(".points")).to_have_text(f"TV ≈{armor_15_tv}")
    expect(tiger).to_be_in_viewport()
    tab.reload()
    tiger.wait_for()
    expect(tiger).to_be_in_viewport()

    tab.fill("#search", "tiger_e")
    tiger.get_by_role("button", name="Make a variant").click()
    expect(tab.locator("#name [name=value]")).to_be_visible()
    assert any("extends tiger_e" in path.read_text("utf-8") for path in Path().rglob("*.gk"))
    tab.get_by_role("link", name="Library").click()
    expect(tab.locator("#search")).to_have_value("tiger_e")
    tab.select_option("#whose", "This project")
    expect(tab.locator("article .name")).to_contain_text(["(variant)"])


BROKEN_WORDS = """() => {
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const [range, broken] = [new Range(), []];
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/\\p{L}+/gu)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


def test_on_a_phone_nothing_is_cut_off_or_broken(served, tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto(served.address("/costs?view=audit&library=yes"))
    tab.wait_for_selector("#summary")
    assert tab.evaluate(BROKEN_WORDS) == []
    tab.goto(served.address("/import"))
    sheet = "Name,Extends\nSturmgeschütz Ausführung G,stug_3c\n".encode()
    tab.set_input_files("[type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": sheet})
    tab.wait_for_selector("#save")
    assert tab.evaluate(BROKEN_WORDS) == []
    tab.goto(served.address("/library"))
    tab.locator("[data-enlarges]:has(img)").first.click()
    for width, height in ((390, 800), (800, 390)):
        tab.set_viewport_size({"width": width, "height": height})
        box = tab.locator("dialog img").first.bounding_box()
        assert 0 <= box["x"] <= width - box["width"] and 0 <= box["y"] <= height - box["height"]
        assert max(box["width"], box["height"]) > 500
