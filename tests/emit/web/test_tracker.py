"""The tracker, from the command line to a browser, and back into a campaign."""

import json
from pathlib import Path

import pytest

import gkdsl

from support import TRACKED_WAR, record

# Taps at random, through every menu. Its argument is the seed.
MONKEY = """async (seed) => {
  const pick = (some) => some[(seed = (seed * 48271) % 2147483647) % some.length];
  for (const link of [...document.querySelectorAll("a.unit")]) {
    location.hash = link.hash;
    await new Promise((done) => addEventListener("hashchange", done, { once: true }));
    for (let n = 0; n < 14; n++) {
      const any = "#view button:enabled:not(#out), #blow-0:enabled, #blow-1:enabled";
      const hit = n % 3 ? [] : document.querySelectorAll("#blow-0:enabled, #blow-1:enabled");
      pick(hit.length ? hit : document.querySelectorAll(any))?.click();
      while (sheet.open)
        pick(sheet.querySelectorAll(".option:enabled, .buttons :last-child")).click();
    }
  }
}"""


def opened(desk, page, only, name, text=TRACKED_WAR):
    desk.build(text, "--only", only, "--format", "tracker")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(Path(f"build/{name}-tracker.html").resolve().as_uri())
    page.wait_for_selector("a.unit")


def tap(page, *names):
    for name in names:
        where = (
            page.locator("dialog[open]") if page.is_visible("dialog") else page.locator("footer")
        )
        where.get_by_role("button", name=name).first.click()


def show(page, label):
    if not page.is_visible("a.unit"):
        tap(page, "Units")
    page.locator("a.unit", has_text=label).click()
    page.wait_for_selector(".tiles")


def figure(page, label, row=".tiles"):
    return page.locator(f"{row} .figure:has(i:text-is('{label}')) b").first.inner_text()


def result(page):
    tap(page, "Units", "Result")
    with page.expect_download() as saving:
        tap(page, "Save as a file")
    tap(page, "Done")
    return saving.value.path()


def test_a_campaign_gives_each_command_a_file_and_other_games_a_note(desk):
    assert (
        "wire-rats-tracker" in desk.build(TRACKED_WAR, "--only", "sand", "--format", "tracker").out
    )
    other = desk.run("build", "--only", "blood_sweat_tears:us_squad", "--format", "tracker")
    assert "no tracker" in other.err


def test_a_gun_shows_only_the_shots_that_it_has_left(desk, page):
    opened(desk, page, "guns", "guns", 'force guns { units: pak_40(name: "Gun") }')
    show(page, "Gun")
    page.click("[id='fired.0 −1']")
    shown = " ".join(page.inner_text("main").split())
    assert "49 / 50" in shown and shown.count("50") == 1


def test_a_game_goes_into_its_campaign_and_the_next_starts_from_it(desk, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    opened(desk, page, "sand", "wire-korps")
    show(page, "Tank 1")
    tap(page, "Heavy", "Roll twice", "Half MP", "Subtable A", "Roll twice", "-2 to one", "5cm")
    tap(page, "Fire Control is destroyed", "Light", "Subtable B", "75%")
    page.click("[id='fired.0 −1']")
    page.reload()
    now = {"Light": "9", "Overkill": "27", "Ground": "1/2", "Maneuver": "−5", "Crew": "2"}
    now |= {"Actions": "1*", "Fire Control": "−5"}
    assert {label: figure(page, label) for label in now} == now
    assert figure(page, "Acc", ".line") == "−2"
    show(page, "Tank 2")
    tap(page, "Overkill")
    show(page, "Gruppe")
    for man in range(1, 5):
        page.click(f"[id='wounds.{man} −3']")
    tap(page, "Pinned +1")
    assert (figure(page, "Men"), figure(page, "MP")) == ("5", "0")
    assert figure(page, "ROF", ".line:has(h4:text-is('Rifle'))") == "1"
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    left = page.inner_text("#left")

    out = desk.ok("campaign", "sand", "--result", result(page)).out
    assert "Heavy hit (−3 MP, −2 Maneuver, 5cm KwK 38 L/42 −2, Fire Control out)" in out
    assert f"{left} of 95" in out
    opened(desk, page, "sand", "ridge-korps", Path("cards/a.gk").read_text())
    assert page.locator("a.unit").count() == 2 and page.inner_text("#left") == left
    show(page, "Tank 1")
    assert {label: figure(page, label) for label in now} == now
    assert page.locator(".rounds b").first.inner_text() == "78"
    assert "[" not in result(page).read_text()
    assert all(url.startswith(("file:", "data:", "blob:")) for url in asked)


def test_undo_a_new_game_and_another_version(desk, page):
    opened(desk, page, "korps", "korps")
    show(page, "Tank 1")
    tap(page, "Heavy", "Half MP", "Light", "Cancel")
    assert figure(page, "Light") == "10"
    tap(page, "Undo", "Overkill", "Units", "New game", "Cancel")
    assert page.inner_text("#left") == "57"
    tap(page, "New game", "New game")
    assert page.inner_text("#left") == "95"
    tap(page, "Undo")
    opened(desk, page, "korps", "korps", TRACKED_WAR.replace("Gruppe", "Zug"))
    assert page.inner_text("#left") == "95"
    opened(desk, page, "korps", "korps")
    assert page.inner_text("#left") == "57" and not page.is_visible("#unstored")


def test_a_double_tap_rolls_no_die(desk, page):
    opened(desk, page, "korps", "korps")
    show(page, "Tank 1")
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    tap(page, "Light")
    spot = page.locator(".option", has_text="Crew").bounding_box()
    page.mouse.click(spot["x"] + 20, spot["y"] + 20)
    assert figure(page, "Crew") == "5" and page.is_visible("dialog")


def test_a_tab_that_slept_keeps_the_marks_of_another(desk, page):
    page.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    opened(desk, page, "korps", "korps")
    with page.expect_popup() as popup:
        page.evaluate("open(location.href + '#1')")
    popup.value.click("#out")
    page.wait_for_function("Object.values(localStorage).join().includes('Out of action')")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))")
    assert page.inner_text("#left") == "57"


def test_it_plays_without_storage_and_text_stays_text(desk, page):
    label = '</script><b>"Ø" {n} $& #1'
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error() }")
    opened(
        desk,
        page,
        "sand",
        "wire-rats",
        TRACKED_WAR.replace('"Section"', json.dumps(label, ensure_ascii=False)),
    )
    assert page.is_visible("#unstored")
    show(page, label)
    page.click("#out")
    assert f"{label}  struck off" in desk.ok("campaign", "wire", "--result", result(page)).out


@pytest.mark.parametrize("ruleset", ["companion", "demo"])
def test_a_campaign_takes_whatever_is_tapped_on_any_unit_of_the_library(desk, page, ruleset):
    desk.write("gkdsl.yaml", f"gear_krieg:\n  ruleset: {ruleset}\n")
    desk.write("cards/a.gk", TRACKED_WAR)
    project = gkdsl.Project(".")

    def every(*kinds):
        found = (one for kind in kinds for one in project.units(f"gear_krieg:{kind}", library=True))
        return ", ".join(one.id for one in found)

    units = every("vehicle", "gun", "squad") + ", panzer_3j(ap, hero: panzer_ace)"
    text = TRACKED_WAR.replace("commands: korps,", "commands: host,")
    text += record("force host", units=units, support=every("battery", "aircraft", "minefield"))
    opened(desk, page, "sand", "wire-host", text)
    assert Path("build/wire-host-tracker.html").stat().st_size < 1_000_000
    page.evaluate(MONKEY, 7)
    left, saved = page.inner_text("#left"), result(page)
    assert saved.read_text().count("\n") > 200
    standings = desk.ok("campaign", "sand", "--result", saved, "--json").json["standings"]
    [units] = (one["units"] for one in standings if one["id"] == "host")
    assert sum(one["tv"] or 0 for one in units) == int(left.rstrip("+"))
