"""The built site in Chromium: `python -m benchmarks.site [FOLDER]`, after `python run.py site`."""

import shutil
import statistics
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, Playwright, sync_playwright

_ROUNDS = 3
# It runs inside the page, so that no round trip to the browser counts.
_EDIT = """async (armor) => {
  const shown = () => [cost.textContent, document.querySelector("#card img").src];
  const [before, box, start] = [shown(), document.getElementById("in-armor"), performance.now()];
  box.value = armor;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  const times = [];
  for (const part of [0, 1]) {
    while (shown()[part] === before[part]) await new Promise(requestAnimationFrame);
    times.push((performance.now() - start) / 1000);
  }
  return times;
}"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def _start_up(page: Page, start: float) -> list[float]:
    seconds = []
    for part in "#cost", "#card img":
        page.locator(part).first.wait_for(timeout=120_000)
        seconds.append(time.perf_counter() - start)
    return seconds


def _one_round(driver: Playwright, address: str) -> list[float]:
    flags = ["--disable-background-networking", "--no-proxy-server"]
    with (
        TemporaryDirectory() as profile,
        driver.chromium.launch_persistent_context(
            profile, executable_path=shutil.which("chromium"), args=flags
        ) as browser,
    ):
        page, start = browser.new_page(), time.perf_counter()
        page.goto(f"{address}#/design?record=gear_krieg:vehicle:tiger_e")
        first = _start_up(page, start)
        page.get_by_role("link", name="Units").click()
        page.get_by_role("button", name="Start the project").click()
        page.locator(".tiles a", has_text="Badger Mk I").first.click()
        _start_up(page, start)
        start = time.perf_counter()
        page.reload()
        again, edits = _start_up(page, start), []
        for armor in range(20, 27):
            page.wait_for_timeout(1500)  # for whatever else the last change began
            edits.append(page.evaluate(_EDIT, armor))
    return [*first, *again, *map(statistics.median, zip(*edits, strict=True))]


def main(built: Path) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(built / "site")))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    forms = {
        "site": f"http://127.0.0.1:{server.server_port}/",
        "one file": (built / "gkdsl.html").absolute().as_uri(),
    }
    print(f"Seconds to the TV, and to the card. The best of {_ROUNDS} rounds.")
    with sync_playwright() as driver:
        for form, address in forms.items():
            rounds = [_one_round(driver, address) for _ in range(_ROUNDS)]
            best = [min(column) for column in zip(*rounds, strict=True)]
            for row, name in enumerate(("first visit", "next visit", "an edit")):
                print(f"{form:9}{name:12}{best[2 * row]:6.2f}{best[2 * row + 1]:6.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "dist"))
