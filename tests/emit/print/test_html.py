"""The page, in a real browser."""

from pathlib import Path

import pytest

from support import record, tank

UNITS = (
    tank("a", "Walküre", perks="amphibious")
    + tank("b", "<img src=x onerror=alert(1)></script>", nation="usa", year=1944)
    + record('squad c "Rifles"', nation="usa", troopers='"A"(rifle)')
)


@pytest.fixture
def opened(desk, page):
    desk.build(UNITS, "--format", "html")
    page.requested = []
    page.on("request", lambda request: page.requested.append(request.url))
    page.goto(Path("build/gear_krieg.html").resolve().as_uri())
    return page


def shown(page):
    return page.locator("article:visible").evaluate_all("all => all.map(a => a.dataset.id)")


def test_search_and_filters(opened):
    assert shown(opened) == ["a", "b", "c"]
    for words, ids in (("walkure", ["a"]), ("AMPHIB", ["a"]), ("usa rifle", ["c"]), ("zzz", [])):
        opened.fill("#search", words)
        assert shown(opened) == ids
    assert opened.is_visible("#empty")
    opened.fill("#search", "")
    for control, value, ids in (
        ("year", "1942", ["a", "c"]),
        ("nation", "USA", ["c"]),
        ("kind", "Vehicle", []),
    ):
        opened.select_option(f"#{control}", value)
        assert shown(opened) == ids


def test_the_ledger_opens_and_its_bar_shows_the_shares(opened):
    card = opened.locator("article[data-id=b]")
    card.locator(".ledger > summary").click()
    widths = [part.bounding_box()["width"] for part in card.locator(".bar i").all()]
    assert [100 * width / sum(widths) for width in widths] == pytest.approx(
        [35.8, 59.9, 4.3], abs=0.2
    )
    assert not card.get_by_text("maneuver -3").is_visible()
    card.locator("summary", has_text="defense").click()
    assert card.get_by_text("maneuver -3").is_visible()


def test_it_works_offline_and_on_a_phone_and_text_stays_text(opened):
    opened.set_viewport_size({"width": 360, "height": 700})
    opened.locator(".ledger > summary").first.click()
    opened.wait_for_function("document.querySelector('.front').naturalWidth === 1000")
    assert opened.evaluate("document.documentElement.scrollWidth") <= 360
    assert [url for url in opened.requested if not url.startswith("data:")] == [opened.url]
    assert "onerror=alert(1)></script>" in opened.inner_text("article[data-id=b] h2")
