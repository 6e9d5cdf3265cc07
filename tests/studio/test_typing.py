"""The forms in Chromium, by keyboard, with pauses that are longer than the autosave's."""

import re
from pathlib import Path

import pytest

import gkdsl

from support import tank

expect = pytest.importorskip("playwright.sync_api").expect
B = Path("cards/b.gk")
PAUSE = 450  # milliseconds


@pytest.fixture
def show(desk, served, tab):
    def opened(key, text):
        desk.write(B, text)
        tab.goto(served.address(f"/design?record=gear_krieg:{key}"))
        expect(tab.locator("#fields")).to_be_visible()

    return opened


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)
        tab.wait_for_timeout(PAUSE)


def at(tab, id_):
    return tab.locator(f'[id="{id_}"]')


def type_over(tab, id_, text):
    at(tab, id_).focus()
    tab.keyboard.press("Control+a")
    press(tab, *text)


def holds(tab, text, file=B):
    for _ in range(200):
        if text in file.read_text("utf-8"):
            return
        tab.wait_for_timeout(100)
    assert text in file.read_text("utf-8")


def test_only_the_leader_is_renamed_even_as_an_editor_adds_a_man(desk, show, tab):
    show("squad:s", "squad s extends german_rifle_squad\n")
    type_over(tab, "in-troopers/0/role", "Fe ")
    holds(tab, '"Squad Leader" to (role: "Fe")')
    assert B.read_text("utf-8").count("troopers") == 1

    desk.write(B, 'squad s extends german_rifle_squad { troopers: "Cook"(rifle), "Fe"(smg) }\n')
    expect(at(tab, "in-troopers/1/role")).to_be_focused()
    press(tab, "I")
    holds(tab, 'troopers: "Cook"(rifle), "Fe I"(smg)')


def test_the_focus_stays_with_an_entry_that_is_swapped_or_moved(show, tab):
    guns = "kwk_50mm_l60(arc: T, ammo: 1), light_mg(arc: T, ammo: 2), heavy_mg(arc: T, ammo: 3)"
    show("vehicle:v", tank("p", weapons=guns) + "vehicle v extends p\n")
    at(tab, "in-weapons/0/id").press("Enter")
    tab.keyboard.type("kwk 88mm l56")
    expect(tab.get_by_role("searchbox")).to_have_value("kwk 88mm l56")
    press(tab, "Enter")
    expect(at(tab, "in-weapons/0/id")).to_contain_text("8.8cm")
    expect(at(tab, "in-weapons/0/id")).to_be_focused()

    at(tab, "up-weapons/2").press("Enter")
    expect(at(tab, "up-weapons/1")).to_be_focused()
    press(tab, "Enter")
    expect(at(tab, "entry-weapons/0")).to_be_focused()
    at(tab, "remove-weapons/1").press("Enter")
    expect(at(tab, "entry-weapons/1")).to_be_focused()
    press(tab, "Enter")
    weapons = gkdsl.load("cards")["gear_krieg"]["vehicles"]["v"]["weapons"]
    assert [one["id"] for one in weapons] == ["heavy_mg", "light_mg"]


def test_a_menu_adds_one_entry_when_it_is_confirmed(show, tab):
    text = 'force f { units: 4 x tank(name: "T1") }\ncampaign c {\n tv: 200\n commands: f\n'
    text += " battles: b\n}\nbattle b { victory_points: f(2) }\n"
    show("battle:b", text)
    at(tab, "in-lost/+").focus()
    press(tab, "ArrowDown", "ArrowDown", "Escape", "T", "3")
    assert B.read_text("utf-8") == text
    press(tab, "Enter")
    holds(tab, 'lost: "T3"\n')
    expect(at(tab, "in-lost/+")).to_have_value("")
    press(tab, "ArrowDown", "ArrowDown", "Enter")
    holds(tab, 'lost: "T3", "T2"\n')


def test_undo_goes_back_one_visit_to_a_box(show, tab):
    show("vehicle:v", tank("v"))
    for figure in ("16", "18"):
        type_over(tab, "in-armor", figure)
        press(tab, "Tab")
    at(tab, "in-weapons/0/arc").focus()
    press(tab, "ArrowUp", "ArrowUp")
    holds(tab, "arc: L")
    for expected in (tank("v", armor=18), tank("v", armor=16), tank("v")):
        at(tab, "undo").press("Enter")
        holds(tab, expected)


def test_the_base_armor_alone_gives_all_three_figures(show, tab):
    show("vehicle:v", "vehicle v extends t34_76a_completed\n")
    type_over(tab, "in-armor", "16")
    expect(tab.locator("#field-armor")).to_contain_text("give just the first figure")
    press(tab, "Tab", "Delete", "Tab", "Delete", "Tab")
    holds(tab, "armor: 16\n")
    expect(tab.locator("#card img")).to_have_attribute("alt", re.compile(r"16\D+32\D+48"))


def test_the_settings_stay_open_with_half_a_line_marked(served, tab):
    tab.goto(served.address("/file?name=gkdsl.yaml"))
    tab.locator("textarea").focus()
    press(tab, "Control+End", *"us")
    expect(tab.locator(".annotations .error")).to_be_visible()
    press(tab, *"es: []")
    expect(tab.locator(".annotations .error")).to_have_count(0)
    holds(tab, "name: Trials\nuses: []", Path("gkdsl.yaml"))


def test_a_press_uses_what_has_just_been_typed(served, tab):
    tab.goto(served.address("/compare?unit=gear_krieg:vehicle:tank&unit=gear_krieg:vehicle:t26"))
    tab.get_by_role("textbox", name="Range").focus()
    press(tab, *"12")
    tab.locator("#swap").press("Enter")
    expect(tab.get_by_role("combobox", name="Attacker")).to_have_value("gear_krieg:vehicle:t26")
    expect(tab.get_by_role("textbox", name="Range")).to_have_value("12")

    tab.goto(served.address("/import"))
    sheet = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"Name,Extends,Crew\nOx,t26,2\n"}
    tab.locator("[name=sheet]").set_input_files(sheet)
    expect(tab.locator("#save")).to_be_visible()
    tab.get_by_role("textbox", name="File name").focus()
    press(tab, *"ox")
    tab.locator("#save").press("Enter")
    expect(tab.get_by_role("heading", name="Units")).to_be_visible()
    assert [path.name for path in Path("cards").rglob("ox*")] == ["ox.gk"]


def test_a_rolled_scenario_shows_neither_sides_orders(show, tab):
    show("scenario:s", "scenario s { tv: 500 }\n")
    tab.get_by_role("button", name="Roll the dice").press("Enter")
    holds(tab, "red_mission")
    expect(tab.locator("#report-1")).to_contain_text("For both sides")
    expect(at(tab, "in-red_mission")).not_to_have_value("")
    for hidden in ("#in-red_mission", "#in-blue_mission", "#report-2 p", "#report-3 p"):
        expect(tab.locator(hidden).first).to_be_hidden()


def test_what_an_edit_broke_is_in_sight_and_one_key_away(show, tab):
    text = "vehicle m extends t26\nvehicle two extends m { remove weapons: atg_45mm_gun }\n"
    show("vehicle:m", text)
    at(tab, "remove-weapons/0").press("Enter")
    expect(tab.locator("#caused")).to_be_in_viewport()
    tab.locator("#caused").get_by_role("link", name="Two").press("Enter")
    expect(tab.locator("#field-weapons")).to_contain_text("Nothing in weapons matches")


@pytest.mark.parametrize(
    ("typed", "found"), [("LMG", "light_mg"), ("machine gun", "heavy_mg"), ("grenades", "grenade")]
)
def test_a_search_for_gear_takes_one_with_a_price(show, tab, typed, found):
    show("squad:men", 'squad men { troopers: "Scout" }')
    at(tab, "in-troopers/0/carries/+").click()
    tab.get_by_role("searchbox").fill(typed)
    press(tab, "Enter")
    holds(tab, f'"Scout"({found})')


def test_a_dragged_colour_is_one_step_to_undo(show, tab):
    show("nation:land", "nation land\n")
    for color in ("#112233", "#445566"):
        at(tab, "in-color").fill(color)
        holds(tab, f'color: "{color}"')
    at(tab, "undo").click()
    expect(at(tab, "field-color")).to_contain_text("None chosen")


def test_a_phone_has_a_keypad_with_a_minus_and_letters(desk, served, browser):
    desk.write(B, "vehicle mine extends tank { maneuver: 1 }\n")
    with browser.new_context(has_touch=True, is_mobile=True) as phone:
        tab = phone.new_page()
        tab.goto(served.address("/design?record=gear_krieg:vehicle:mine"))
        box = at(tab, "in-maneuver")
        box.tap()
        expect(box).to_have_attribute("inputmode", "numeric")
        tab.get_by_role("button", name="abc").tap()
        tab.get_by_role("button", name="+/−").tap()
        holds(tab, "maneuver: -1")
        tab.wait_for_timeout(PAUSE)
        expect(box).to_be_focused()
        expect(box).to_have_attribute("inputmode", "text")
