"""The studio as it is used: in Chromium, on `gkdsl studio`."""

import os
import re
from pathlib import Path

import pytest
from PIL import Image

import gkdsl

from support import TANK_TV, tank

expect = pytest.importorskip("playwright.sync_api").expect
TANK = "/design?record=gear_krieg:vehicle:tank"
A = Path("cards/a.gk")


def box(tab, name):
    return tab.get_by_role("textbox", name=name, exact=True)


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def test_a_new_user_starts_a_project_and_designs_a_tank_by_keyboard(server, page):
    expect.set_options(timeout=30_000)
    server.start()
    page.goto(server.address())
    box(page, "What is it called?").fill("Club")
    with page.expect_response("**/units"):
        page.evaluate("dispatchEvent(new Event('hashchange'))")
    page.keyboard.press("Enter")
    button(page, "New vehicle").press("Enter")
    box(page, "Name").press_sequentially("Iron Duke\n")
    card = page.locator("#card img")
    expect(card).to_have_attribute("alt", re.compile("Iron Duke"))
    expect(page.locator("#price")).to_contain_text("fill in")

    # Typed with no pause, so that saves and redrawn pages come between the keys.
    typed = {"Size": "9", "Armor": "12", "Crew": "4", "Ground: combat": "4\t7", "Maneuver": "-3"}
    typed |= {"Fire control": "-2", "Deployment": "200", "Role": "Heavy old tank"}
    for name, keys in typed.items():
        box(page, name).focus()
        for key in keys:
            page.keyboard.press("Tab" if key == "\t" else key, delay=40)
    button(page, "Add to weapons").press("Enter")
    page.get_by_role("searchbox").press_sequentially("kwk 50mm l60\n")
    expect(button(page, "Add to weapons")).to_be_focused()
    page.get_by_role("combobox", name="Arc of").select_option("T")
    page.get_by_role("textbox", name="Ammo of").fill("79")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#cost")).to_have_text(f"TV ≈{TANK_TV}")
    expect(page.locator("#worth")).to_contain_text("It fights like")
    expect(card).to_have_attribute("alt", re.compile("Heavy old tank.* 80", re.S))

    page.get_by_role("textbox", name="Ammo of").blur()
    page.keyboard.press("Control+z")
    expect(page.get_by_role("textbox", name="Ammo of")).to_have_value("")
    assert '"Club"' in Path("my_project/gkdsl.yaml").read_text()
    made = gkdsl.load("my_project")["gear_krieg"]["vehicles"]["iron_duke"]
    assert (made["role"], made["weapons"][0]["arc"]) == ("Heavy old tank", "T")


def test_changes_from_elsewhere_show_and_are_never_overwritten(desk, served, tab, armor_15_tv):
    tab.goto(served.address(TANK))
    expect(box(tab, "Armor")).to_have_value("12")
    desk.write("cards/.new", tank(armor=15)).replace(A)
    expect(box(tab, "Armor")).to_have_value("15")
    expect(tab.locator("#cost")).to_have_text(f"TV ≈{armor_15_tv}")

    box(tab, "Armor").fill("thick")
    expect(tab.locator("#field-armor")).to_contain_text("Not saved")
    desk.write(A, tank(armor=20, crew=3))
    expect(box(tab, "Crew")).to_have_value("3")
    expect(box(tab, "Armor")).to_have_value("thick")
    box(tab, "Armor").fill("9")
    expect(tab.locator("#field-armor")).to_contain_text("changed elsewhere, and is now 20")
    assert A.read_text() == tank(armor=20, crew=3)
    button(tab, "Save mine").click()
    expect(tab.locator("#field-armor .problem")).to_have_count(0)
    assert A.read_text() == tank(armor=9, crew=3)

    box(tab, "Crew").fill("a few")
    expect(tab.locator("#field-crew")).to_contain_text("Not saved")
    desk.write(A, "nation other\n")
    expect(tab.locator("#alerts textarea")).to_have_value("a few")


def test_the_notice_of_a_failed_undo_goes_at_the_next_action(desk, served, tab):
    def fail_to_undo(armor):
        box(tab, "Armor").fill("15")
        expect(tab.locator("#form-armor")).to_have_attribute("data-source", "15")
        box(tab, "Armor").blur()
        desk.write(A, tank(armor=armor))
        expect(box(tab, "Armor")).to_have_value(str(armor))
        button(tab, "Undo").click()
        expect(notice).to_contain_text("cannot be undone")

    notice = tab.locator("#alerts")
    tab.goto(served.address(TANK))
    for armor, act in (
        (20, lambda: box(tab, "Crew").press_sequentially("1", delay=100)),
        (21, lambda: button(tab, "Undo").click()),
        (22, lambda: tab.get_by_role("link", name="Forces").click()),
    ):
        fail_to_undo(armor)
        act()
        expect(notice).to_be_empty()


def test_typos_and_stray_clicks_change_only_what_was_meant(desk, served, tab):
    def holds(**fields):
        expect(tab.locator("#field-weapons .entry")).to_have_count(fields["weapons"].count("("))
        assert A.read_text() == tank(**fields)

    guns = [f"light_mg(ammo: {ammo})" for ammo in (100, 200, 300, 400)]
    desk.write(A, tank(weapons=", ".join(guns)))
    tab.goto(served.address(TANK))
    expect(tab.locator("#field-weapons .entry")).to_have_count(4)

    # The first key of a typo is saved before the second is pressed.
    box(tab, "Armor").fill("2")
    expect(tab.locator("#form-armor")).to_have_attribute("data-source", "2")
    tab.keyboard.type("o\n")
    expect(tab.locator("#field-armor")).to_contain_text("Not saved")
    holds(weapons=", ".join(guns))
    button(tab, "Discard mine").click()
    expect(box(tab, "Armor")).to_have_value("12")

    box(tab, "Ground: combat").fill("4/9")
    expect(box(tab, "Ground: top")).to_have_value("9")
    for key in ("Tab", "8", "Tab"):
        tab.keyboard.press(key)
    expect(tab.locator("#form-ground")).to_have_attribute("data-source", "4/8")

    # An empty box is saved only as it is left, which is as the button is pressed.
    remove = tab.get_by_role("button", name="Remove Light").first
    tab.get_by_role("textbox", name="Ammo of").first.fill("")
    remove.evaluate("button => button.click()")
    holds(ground="4/8", weapons=", ".join(guns[1:]))

    remove.click()
    holds(ground="4/8", weapons=", ".join(guns[2:]))
    remove.dispatch_event("click", {"detail": 2})

    # Typed before the list has come.
    held = []
    tab.route(re.compile("/design/pick"), lambda route: held.append(route))
    with tab.expect_request(re.compile("/design/pick")):
        button(tab, "Add to weapons").click()
    tab.keyboard.type("rifle")
    held[0].continue_()
    expect(tab.get_by_role("searchbox")).to_have_value("rifle")
    expect(tab.locator(".rows li:visible b").first).to_have_text("Rifle")
    holds(ground="4/8", weapons=", ".join(guns[2:]))


def test_what_is_typed_while_the_server_is_stopped_is_saved_when_it_returns(
    served, tab, armor_15_tv
):
    tab.goto(served.address(TANK))
    expect(tab.locator("#card img")).to_be_visible()
    served.stop()
    expect(tab.get_by_role("alert")).to_contain_text("gkdsl has stopped")
    box(tab, "Armor").fill("15")
    box(tab, "Notes").fill("Typed in the dark.")
    expect(tab.locator("#field-notes .problem")).to_be_visible()
    served.start()
    expect(tab.locator("#card img")).to_have_attribute("alt", re.compile(f"≈{armor_15_tv}"))
    expect(tab.locator(".problem, #alerts > *")).to_have_count(0)
    assert A.read_text() == tank(armor=15, notes='"Typed in the dark."')


def test_the_source_is_marked_as_it_is_typed_and_a_photo_is_dropped_in(served, tab):
    tab.goto(served.address(TANK))
    tab.get_by_role("link", name="Source").click()
    text = box(tab, "Source of Tank")
    text.fill(tank(role='"🐘 tank" }'))
    expect(tab.locator(".annotations")).to_contain_text("Not saved")
    text.fill(tank(nation="germany  # 🐘", weapons='light_mg(name: "🐘 gun", ammo: 90), nonsuch'))
    expect(tab.locator(".editor mark")).to_have_text(["nonsuch"])

    tab.get_by_role("link", name="Form").click()
    Image.frombytes("RGB", (2400, 1800), os.urandom(2400 * 1800 * 3)).save("photo.jpg")
    tab.evaluate("document.body.insertAdjacentHTML('beforeend', '<input id=hand type=file>')")
    tab.locator("#hand").set_input_files("photo.jpg")
    carried = tab.evaluate_handle("""() => {
        const carried = new DataTransfer();
        carried.items.add(document.getElementById("hand").files[0]);
        return carried;
    }""")
    tab.locator("#fields").dispatch_event("drop", {"dataTransfer": carried})
    expect(tab.locator("#field-image")).to_contain_text("pictures/tank-")
    [kept] = Path("pictures").iterdir()
    assert kept.stat().st_size <= 300_000 < Path("photo.jpg").stat().st_size


def test_nothing_is_wider_than_a_phone(desk, served, tab):
    desk.write("cards/b.gk", f'force f "{"Long" * 30}" extends kampfgruppe')
    tab.set_viewport_size({"width": 390, "height": 800})
    ids = ["gear_krieg:vehicle:tank", "gear_krieg:force:f", "gear_krieg:squad:ramke_rifle_squad"]
    for place in [*(f"/design?record={id_}" for id_ in ids), "/forces", "/file?name=cards/b.gk"]:
        tab.goto("about:blank")
        tab.goto(served.address(place))
        expect(tab.locator("main h1")).not_to_have_text("This cannot be shown")
        assert tab.evaluate("document.documentElement.scrollWidth") <= 390, place
