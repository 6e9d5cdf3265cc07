"""From a change to the new card on the screen, in Chromium."""

import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.editing import with_armor
from benchmarks.timing import Command

_IS_DRAWN = """([selector, old]) => {
  const picture = document.querySelector(selector);
  return picture && picture.src !== old && picture.complete && picture.naturalWidth > 0;
}"""


@contextmanager
def _opened(browser: Browser, command: Command, place: str) -> Iterator[Page]:
    arguments = [*map(str, command), "--port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            page = browser.new_page()
            page.goto(re.findall(r"http://\S+", server.stdout.readline())[0] + place)
            yield page
        finally:
            server.terminate()


def _seconds(page: Page, picture: str, change: Callable[[], object]) -> float:
    page.locator(picture).first.scroll_into_view_if_needed()
    page.wait_for_function(_IS_DRAWN, arg=[picture, ""])
    page.wait_for_timeout(1500)  # for whatever else the last change began
    old = page.locator(picture).first.evaluate("picture => picture.src")
    start = time.perf_counter()
    change()
    page.wait_for_function(_IS_DRAWN, arg=[picture, old])
    return time.perf_counter() - start


def seconds_to_the_card(preview: Command, studio: Command, source: Path) -> tuple[float, float]:
    """The medians of seven turns each: a save under `preview`, and a figure typed in the studio."""
    twin = Path(shutil.copytree(source.parent, f"{source.parent}-twin"))
    text, record = source.read_text(encoding="utf-8"), "#/design?record=gear_krieg:vehicle:tank_0"
    with sync_playwright() as driver:
        flags = ["--disable-background-networking", "--no-proxy-server"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        with (
            _opened(browser, [*preview, source], "") as old,
            _opened(browser, [*studio, twin], record) as new,
        ):

            def turn(armor: int) -> tuple[float, float]:
                saved, box = with_armor(text, armor), new.locator("#in-armor")
                return (
                    _seconds(old, "[data-id=tank_0] .front", lambda: source.write_text(saved)),
                    _seconds(new, "#card img", lambda: box.fill(str(armor))),
                )

            before, after = zip(*map(turn, range(30, 37)), strict=True)
    return statistics.median(before), statistics.median(after)
