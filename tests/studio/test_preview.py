import json
import shutil
import time
from importlib.resources import files
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont

from gkdsl.schema.bundle import CARDS

from support import TANK_TV, tank


def comes_to(preview, wanted, read=lambda state: [e["id"] for e in state["index"]["entries"]]):
    limit = time.monotonic() + 30
    while (found := read(json.loads(preview.ask("GET", "/state").body))) != wanted:
        assert time.monotonic() < limit, found
        time.sleep(0.05)


@pytest.fixture
def preview(desk, server):
    """Not yet started."""
    desk.write("cards/a.gk", tank() + tank("other", "Other"))
    server.command = "preview"
    return server


@pytest.fixture
def expect(page):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


def drawing(card):
    """Its pixels, once it has some."""
    card.locator(".front img").evaluate("picture => picture.decode()")
    return card.locator(".front").screenshot()


def test_it_follows_saves_and_recovers_from_a_mistake(desk, preview, page, expect, armor_15_tv):
    page.goto(preview.start())
    card = page.locator("article[data-id=tank]")
    expect(card.locator(".points")).to_have_text(f"TV ≈{TANK_TV}")
    page.fill("#search", "germany")
    card.locator(".ledger > summary").click()
    card.locator("summary", has_text="× endurance").click()
    first, link = drawing(card), card.locator(".front img").get_attribute("src")

    # As an editor does it: a new file is moved over the old one.
    desk.write("cards/.new", tank(armor=15)).replace("cards/a.gk")
    expect(card.locator(".points")).to_have_text(f"TV ≈{armor_15_tv}")
    expect(page.locator("article")).to_have_count(1)
    expect(card.locator(".total b")).to_contain_text(str(armor_15_tv))
    expect(card.get_by_text("÷ risk")).to_be_visible()
    expect(page.locator("#search")).to_have_value("germany")
    expect(card.locator(".front img")).not_to_have_attribute("src", link)
    assert drawing(card) != first

    desk.write("cards/a.gk", tank(armor=20).replace("armor", "armuor"))
    expect(page.locator("#problems")).to_contain_text("Did you mean `armor`?")
    page.reload()
    expect(card.locator(".points")).to_have_text(f"TV ≈{armor_15_tv}")

    desk.write("cards/a.gk", tank())
    desk.write("cards/more/b.gk", tank("new"))
    expect(page.locator("#problems")).to_be_hidden()
    expect(card.locator(".points")).to_have_text(f"TV ≈{TANK_TV}")
    expect(page.locator("article")).to_have_count(2)


def test_a_server_that_is_started_again_with_a_mistake(desk, preview, page, expect):
    others = "".join(tank(f"t{n}", f"Tank {n:02}") for n in range(12))
    desk.write("cards/a.gk", tank("a", "A") + others)
    page.set_viewport_size({"width": 390, "height": 600})
    page.goto(preview.start())
    first, last = page.locator("article[data-id=a]"), page.locator("article[data-id=t11]")
    expect(first.locator(".front img")).to_be_visible()
    preview.stop()
    expect(page.locator("#disconnected")).to_contain_text("has stopped")
    last.scroll_into_view_if_needed()
    expect(last).to_have_attribute("data-failed", "")

    desk.write("cards/a.gk", tank("a", "A").replace("armor", "armuor") + others)
    preview.start()
    expect(page.locator("#problems")).to_contain_text("armuor")
    expect(page.locator("#disconnected")).to_be_hidden()
    expect(last.locator(".front img")).to_be_visible()
    expect(first.locator(".points")).to_have_text(f"TV ≈{TANK_TV}")

    # With no good cards to go back to, there are those that can be made.
    page.reload()
    expect(page.locator("article")).to_have_count(13)
    expect(last.locator(".front img")).to_be_in_viewport()


def test_a_warning_hides_no_control(desk, preview, page, expect):
    desk.write("cards/a.gk", tank() + tank("long", "Name " * 20 + "漢"))
    page.set_viewport_size({"width": 390, "height": 600})
    page.goto(preview.start())
    text = page.locator("#problems pre")
    expect(text).to_contain_text("missing-glyph")
    assert text.evaluate("text => text.scrollWidth <= text.clientWidth")
    page.evaluate("scrollTo(0, 1e6)")
    row, panel = page.locator("article").last.bounding_box(), page.locator("#problems")
    assert row["y"] + row["height"] <= panel.bounding_box()["y"]
    page.click("#problems summary")
    desk.write("cards/b.gk", tank("third"))
    expect(page.locator("article")).to_have_count(3)
    expect(text).to_be_hidden()


def test_a_game_can_be_chosen_and_has_only_its_own_menus(preview, page, expect):
    page.goto(preview.start(str(CARDS)))
    expect(page.locator("#game option")).to_have_count(4)
    page.select_option("#year", "1942")
    page.select_option("#game", "Krieg Ist Mist")
    expect(page.locator("#year")).to_be_hidden()
    kinds = ["All kinds", "Battery", "Formation", "Squadron", "Stand"]
    expect(page.locator("#kind option")).to_have_text(kinds)
    keys = page.locator("article").evaluate_all("all => all.map(a => a.id)")
    assert {key.split(":")[0] for key in keys} == {"krieg_ist_mist"}


def test_it_follows_new_settings_and_a_pack(desk, tmp_path_factory, preview, armor_15_tv):
    def prices(state):
        return [entry["price"] for entry in state["index"]["entries"]]

    preview.start()
    desk.write("gkdsl.yaml", "name: Trials\n")
    comes_to(preview, "Trials", lambda state: state["title"])
    pack = tmp_path_factory.mktemp("pack")
    desk.write(pack / "a.gk", tank())
    desk.write("gkdsl.yaml", f"uses: {pack.as_posix()}\n")
    desk.write("cards/a.gk", "vehicle mine extends tank")
    comes_to(preview, [f"TV ≈{TANK_TV}"], prices)
    desk.write(pack / "a.gk", tank(armor=15))
    comes_to(preview, [f"TV ≈{armor_15_tv}"], prices)


@pytest.mark.slow
def test_it_follows_folders_that_come_and_go(desk, preview):
    desk.write("project/gkdsl.yaml", "name: Trials\n")
    desk.write("project/cards/a.gk", tank("a"))
    preview.start("project")
    desk.write("v1.2/b.gk", tank("b"))
    Path("v1.2").rename("project/cards/v1.2")
    comes_to(preview, ["a", "b"])
    Path("project/cards/v1.2").rename("v1.2")
    comes_to(preview, ["a"])
    for number, (folder, remove) in enumerate(
        (folder, remove)
        for folder in ("project/cards", "project")
        for remove in (shutil.rmtree, lambda old: Path(old).rename(f"old_{len(old)}"))
    ):
        shutil.copytree(folder, "new")
        [source] = Path("new").rglob("a.gk")
        desk.write(source, tank(f"new{number}"))
        remove(folder)
        Path("new").rename(folder)
        comes_to(preview, [f"new{number}"])
        desk.write("project/cards/a.gk", tank(f"saved{number}"))
        comes_to(preview, [f"saved{number}"])


@pytest.mark.slow
def test_it_follows_the_folder_that_it_was_started_in(desk, tmp_path, preview, monkeypatch):
    desk.write("project/cards/a.gk", tank("a"))
    with monkeypatch.context() as inside:
        inside.chdir("project")
        preview.start()
    for id_, remove in (("b", lambda old: Path(old).rename("old")), ("c", shutil.rmtree)):
        desk.write("new/cards/a.gk", tank(id_))
        remove("project")
        Path("new").rename("project")
        comes_to(preview, [id_])


@pytest.mark.slow
def test_it_follows_a_font_that_is_added(desk, preview):
    def lacks_one(state):
        return "missing-glyph" in state["problems"]

    desk.write("cards/a.gk", tank(name="漢"))
    Path("fonts").mkdir()
    preview.start("--fonts", "fonts")
    comes_to(preview, True, lacks_one)
    before = preview.ask("GET", "/part?key=gear_krieg:vehicle:tank")
    bundled = files("fontpkg_fira_sans_condensed") / "files/FiraSansCondensed-Regular.ttf"
    with TTFont(str(bundled)) as font:
        for table in font["cmap"].tables:
            if table.isUnicode():
                table.cmap[ord("漢")] = table.cmap[ord("W")]
        for name in font["name"].names:
            name.string = "Mine"
        font.save("fonts/mine.ttf")
    comes_to(preview, False, lacks_one)
    after = preview.ask("GET", "/part?key=gear_krieg:vehicle:tank")
    assert before.status == after.status == 200
    assert before.body != after.body


@pytest.mark.slow
def test_it_serves_only_the_preview_and_shares_no_port(desk, preview):
    preview.start()
    assert preview.ask("GET", "/").status == 200
    source = Path("cards/a.gk").resolve()
    for path in (
        "/cards/a.gk",
        "/../cards/a.gk",
        f"/{source}",
        "/part?key=tank",
        "/part?key=gear_krieg:vehicle:tank&part=side",
    ):
        assert preview.ask("GET", path).status == 404
    assert preview.ask("GET", "/", Host="example.org").status == 403
    result = desk.run("preview", "--port", preview.port)
    assert result.status == 1
    assert "--port" in result.err
