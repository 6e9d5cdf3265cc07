"""The page, in a real browser. The preview and the studio have the same catalogue."""

import io
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageStat

from support import record, tank

HOSTILE = "<img src=x onerror=alert(1)></script>"
UNITS = (
    tank("a", "Walküre", perks="amphibious", walk="3/5")
    + tank("b", HOSTILE, nation="usa(1940), ussr(1943)", year=None)
    + record('squad c "Rifles"', nation="usa", troopers='"A"(rifle)')
    + tank("t_two", "T-34 Mk II", nation="allies", armor=20, weapons="heavy_mg(arc: T, ammo: 90)")
    + tank(
        "t_three", "T-34 Mk III", nation="ussr", year=1944, notes='"Smokes badly."', printed_tv=5
    )
    + tank(
        "plated", "Heavy", weapons="light_mg(arc: T, ammo: 90)", perks="reinforced_armor(1, front)"
    )
)
ALL = ["t_two", "plated", "a", "b", "c", "t_three"]


@pytest.fixture
def opened(desk, page):
    desk.build(UNITS, "--format", "html")
    page.requested = []
    page.on("request", lambda request: page.requested.append(request.url))
    visit(page)
    return page


def visit(page):
    page.goto(Path("build/gear_krieg.html").resolve().as_uri())
    page.wait_for_selector(".front img")


def shown(page):
    return page.locator("article").evaluate_all("all => all.map(a => a.dataset.id)")


def test_search(opened):
    assert shown(opened) == ALL
    for words, ids in {
        "walkure": ["a"],
        "AMPHIB": ["a"],
        "usa rifle": ["c"],
        # Every card prints "Heavy", and `plated` is called that and has another MG.
        "Heavy MG": ["t_two"],
        "heavy_mg allies": ["t_two"],
        "heavy": ["plated", "t_two"],
        "“heavy mg”": ["t_two"],
        "t34": ["t_two", "t_three"],
        "mk ii": ["t_two", "t_three"],
        '"mk ii"': ["t_two"],
        "t-34 -ussr": ["t_two"],
        "gear_krieg:vehicle:t_three": ["t_three"],
        "armour": ["plated"],
        "reinforced armou": ["plated"],
        "walker germany": ["a"],
        "walkers": ["a"],
        "heavy mgs": ["t_two"],
        "foot": ["c"],
        "smokes": ["t_three"],
        '( * " ': ALL,
        "zzz": [],
    }.items():
        opened.fill("#search", words)
        assert shown(opened) == ids, words
    assert opened.is_visible("#empty")
    opened.click("#clear")
    assert shown(opened) == ALL


def test_filters_and_sorting(opened):
    for nation, year, ids in (
        ("ussr", "1940", []),
        ("ussr", "1943", ["t_two", "b"]),
        ("commonwealth", "", ["t_two"]),
        ("allies", "", ["t_two", "b", "c", "t_three"]),
        ("usa", "1940", ["b", "c"]),
    ):
        opened.select_option("#nation", nation)
        opened.select_option("#year", year)
        assert shown(opened) == ids, (nation, year)
    assert opened.locator("article .tags").all_inner_texts() == ["", "No year given"]
    opened.select_option("#kind", "Squad")
    assert shown(opened) == ["c"]
    opened.click("#clear")
    opened.fill("#search", "t34")
    for order, ids in (("cheapest", ["t_three", "t_two"]), ("earliest", ["t_two", "t_three"])):
        opened.select_option("#order", order)
        assert shown(opened) == ids
    assert not opened.is_visible("#game")


def test_pins_and_all_else_outlast_a_reload(opened):
    for words in ("walkure", "rifles"):
        opened.fill("#search", words)
        opened.click(".pin")
    opened.click("#together")
    opened.reload()
    opened.wait_for_selector("article")
    assert shown(opened) == ["a", "c"]
    first, second = (one.bounding_box() for one in opened.locator("article").all())
    assert first["y"] == second["y"]
    opened.click("#together")
    assert shown(opened) == ["c"]

    opened.fill("#search", "vehicle")
    opened.select_option("#order", "name")
    card = opened.locator("article[data-id=b]")
    card.locator(".ledger > summary").click()
    card.locator("summary", has_text="× endurance").click()
    opened.evaluate("scrollTo(0, 520), new Promise(requestAnimationFrame)")
    before = shown(opened)
    opened.reload()
    card.get_by_text("÷ risk").wait_for()
    assert (shown(opened), opened.evaluate("scrollY")) == (before, 520)
    assert opened.input_value("#search") == "vehicle"


def test_a_card_that_is_drawn_just_after_a_jump_keeps_the_readers_place(desk, page):
    desk.build("".join(tank(f"t{n:02}", f"Tank {n:02}") for n in range(30)), "--format", "html")
    # A browser tells of a scroll a frame late. Here the cards always come first.
    page.add_init_script("addEventListener('scroll', (e) => e.stopImmediatePropagation(), true)")
    visit(page)
    for far in ("t24", "t08"):
        entry = page.locator(f"article[data-id={far}]")
        top = entry.evaluate("it => (it.scrollIntoView(), it.getBoundingClientRect().top)")
        entry.locator(".front img").wait_for()
        visit(page)
        assert entry.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_the_ledger_opens_and_its_bar_shows_the_shares(opened):
    card = opened.locator("article[data-id=b]")
    card.locator(".ledger > summary").click()
    card.locator(".bar").wait_for()
    widths = [part.bounding_box()["width"] for part in card.locator(".bar i").all()]
    scores = card.locator(".bill summary", has_text="against").locator(".figure").all_inner_texts()
    shares = [float(score) / sum(map(float, scores)) for score in scores]
    assert len(shares) == 2
    assert card.get_by_text("The bar divides only its firepower.").is_visible()
    assert [width / sum(widths) for width in widths] == pytest.approx(shares, abs=0.002)
    assert not card.get_by_text("÷ risk").is_visible()
    card.locator("summary", has_text="× endurance").click()
    assert card.get_by_text("÷ risk").is_visible()


def test_it_works_offline_and_on_a_phone_and_text_stays_text(opened):
    opened.set_viewport_size({"width": 360, "height": 700})
    opened.locator(".ledger > summary").first.click()
    opened.select_option("#nation", "commonwealth")
    assert opened.evaluate("document.documentElement.scrollWidth") <= 360
    # No menu is narrower than it would be with all the room that it wants.
    assert opened.locator("select:visible").evaluate_all("""all => all.every(menu => {
        const width = menu.offsetWidth;
        menu.style.width = 'max-content';
        return menu.offsetWidth <= width + 1;
    })""")
    opened.click(".front")
    sideways = opened.locator("dialog img").bounding_box()
    assert sideways["width"] <= 360 < sideways["height"] * 2 / 3
    opened.keyboard.press("Escape")
    opened.click("#clear")
    assert [url for url in opened.requested if not url.startswith("blob:")] == [opened.url]
    assert HOSTILE in opened.inner_text("article[data-id=b] h2")


def test_a_card_is_the_printed_one_with_its_picture(desk, page):
    Image.radial_gradient("L").resize((900, 500)).save("photo.png")
    desk.write("gkdsl.yaml", "name: Trials\n")
    desk.build(tank(image='"photo.png"'), "--format", "html,png")
    visit(page)
    page.click(".front")
    page.locator("dialog img").evaluate("picture => picture.decode()")
    drawn, printed = (
        Image.open(file).convert("L").resize((250, 150))
        for file in (
            io.BytesIO(page.locator("dialog img").screenshot()),
            "build/png/gear_krieg/tank.png",
        )
    )
    assert ImageStat.Stat(ImageChops.difference(drawn, printed)).mean[0] < 3


def test_an_army_list_has_an_entry_for_each_unit_that_it_fields(desk, page):
    force = record('force mine "Mine"', nation="germany", year=1942, units="2 x tank")
    desk.build(tank() + force, "--format", "html", "--only", "mine")
    visit(page)
    names = page.locator("article .name").all_inner_texts()
    assert len(set(names)) == len(names) == 2


def test_it_is_built_without_pillow(desk):
    desk.write("cards/a.gk", tank())
    script = (
        "import sys; sys.modules['PIL'] = None; from gkdsl.cli.main import main;"
        "sys.exit(main(['build', '--format', 'html']))"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    assert Path("build/gear_krieg.html").is_file()
