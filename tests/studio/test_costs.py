from pathlib import Path

import pytest

from support import TANK_TV, tank

TANK = "#/design?record=gear_krieg:vehicle:tank"
SAVED = Path("rules/calibration.yaml")


def rows(element):
    found = element.xpath(".//tbody/tr[th]")
    return [[row.xpath("string(.//a)"), *row.xpath("td/text()")] for row in found]


def expensive_cards(desk):
    """Each is printed at half as much again as its estimate."""
    designs = {f"t{n}": {"armor": 5 + n, "size": 5 + n % 7} for n in range(16)}
    priced = desk.load("".join(tank(id_, **fields) for id_, fields in designs.items()))["vehicles"]
    printed = {id_: round(1.5 * priced[id_]["tv"]["value"]) for id_ in designs}
    text = "".join(tank(id_, id_, printed_tv=printed[id_], **designs[id_]) for id_ in designs)
    return desk.write("cards/a.gk", text)


def test_the_balance_is_the_commands(desk, studio):
    desk.write(
        "cards/b.gk", tank("cheap", "<i>Cheap", printed_tv=5) + tank("costly", printed_tv=300)
    )
    studio.app.files_changed(set())
    page = studio.get("/costs/balance").page
    for unit in desk.ok("balance", "--json").json["units"]:
        [[name, _, worth, fair, _]] = rows(page.get_element_by_id(unit["verdict"]))
        assert (name, worth) == (unit["name"], f"{unit['worth']:.0f}")
        assert fair == f"{unit['fair_tv']:.0f}"
    points = {a.get("href"): a.get("class").split()[1] for a in page.find_class("point")}
    assert (len(points), points[TANK]) == (3, "fair")


def test_the_audit_is_the_commands(desk, studio):
    desk.write("cards/a.gk", tank(printed_tv=2 * TANK_TV))
    studio.app.files_changed(set())
    row = ["Tank", str(2 * TANK_TV), f"≈{TANK_TV}", f"-{TANK_TV} (-50%)"]
    assert rows(studio.get("/costs/audit").page) == [row]
    summary = studio.get("/costs/audit?library=yes").page.get_element_by_id("summary")
    assert desk.ok("audit", "--library").out.endswith("".join(f"{one.text}\n" for one in summary))


@pytest.mark.slow
def test_a_project_with_a_mistake_still_has_its_costs(desk, studio):
    desk.write("cards/b.gk", tank("broken", armor="thick"))
    studio.app.files_changed(set())
    assert "may be wrong" in studio.get("/costs").text
    assert TANK in studio.get("/costs/balance").page.xpath("//a/@href")
    assert studio.post("/costs").status == 422


@pytest.mark.slow
def test_a_fit_is_seen_then_saved_as_the_command_saves_it(desk, studio):
    expensive_cards(desk)
    [etag] = studio.post("/costs").page.xpath("//button[@name='etag']/@value")
    assert not SAVED.exists()
    shown = studio.post("/costs/save", {"etag": etag}, here="/costs?view=calibration")
    assert "printed costs of 16 cards" in shown.text_of("saved-fit")
    ours = SAVED.read_bytes()
    studio.post("/costs/remove")
    assert not SAVED.exists()
    studio.post("/undo")
    assert SAVED.read_bytes() == ours
    studio.post("/undo")
    assert not SAVED.exists()
    desk.ok("calibrate", "--write")
    assert SAVED.read_bytes() == ours


def test_a_calibration_that_cannot_be_read_can_be_removed(desk, studio):
    assert "Go back" not in studio.get("/costs?view=calibration").text
    desk.write(SAVED, "format: 2\ngame: gear_krieg\ncards: many\n")
    studio.app.files_changed(set())
    assert "cannot be read" in studio.get("/costs?view=calibration").text_of("saved-fit")
    studio.post("/costs/remove")
    assert not SAVED.exists()
    studio.post("/undo")
    assert "many" in SAVED.read_text()


def test_a_step_can_be_made_from_the_sidebar(studio):
    page = studio.get("/design/costs?record=gear_krieg:vehicle:tank").page
    [form] = page.xpath("//form[button/@aria-label='Make the change: armor 12 → 13']")
    studio.post(form.action, form.form_values())
    assert "armor: 13" in Path("cards/a.gk").read_text()


def test_a_fit_that_was_not_seen_is_not_saved(desk, studio):
    expensive_cards(desk)
    assert studio.post("/costs/save", {"etag": "another"}).status == 409
    assert not SAVED.exists()


@pytest.mark.parametrize(
    ("to", "advice"), [("printed", "Fit to worth"), ("worth", "Tick “With the library”")]
)
def test_too_few_cards_is_said_with_no_flag(studio, to, advice):
    text = studio.post("/costs", {"to": to}).text
    assert advice in text and "--" not in text


def test_a_missing_scipy_is_explained(studio, monkeypatch):
    monkeypatch.setattr("gkdsl.calibration.calibrate.find_spec", lambda _name: None)
    assert "python run.py studio, which installs it" in studio.post("/costs").text


def test_costs_in_a_browser(desk, served, tab):
    from playwright.sync_api import expect

    expensive_cards(desk)
    tab.get_by_role("link", name="Costs").click()
    tab.locator(".point[href$=t15]").click()
    expect(tab).to_have_url(served.address("/design?record=gear_krieg:vehicle:t15"))
    tab.go_back()
    tab.get_by_role("link", name="Calibration").click()
    tab.get_by_role("button", name="Try a fit").click()
    tab.get_by_role("button", name="Save this calibration").click()
    expect(tab.locator("#saved-fit")).to_contain_text("This project is calibrated")
    assert SAVED.exists()
