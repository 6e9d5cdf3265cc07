"""One pass through the studio and the no-install build in Firefox, driven by Marionette."""

import io
import os
import shutil
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image

from support import program

marionette = pytest.importorskip(
    "marionette_driver.marionette", reason="Firefox's driver is missing: install .[firefox]"
)
from marionette_driver.errors import NoSuchElementException, StaleElementException  # noqa: E402
from marionette_driver.keys import Keys  # noqa: E402

BUILT = Path(os.environ.get("GKDSL_SITE", "")).absolute()
needs_a_site = pytest.mark.skipif(
    not os.environ.get("GKDSL_SITE"),
    reason="no built site is named: run `python run.py site`, and set GKDSL_SITE=dist",
)
PATIENCE = 90  # seconds


class Firefox:
    """Each step waits until the page is ready for it."""

    def __init__(self, driver, downloads):
        self.driver, self._downloads = driver, downloads

    def until(self, step):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                if result := step():
                    return result
            except (NoSuchElementException, StaleElementException):
                pass
            time.sleep(0.1)
        pytest.fail(f"The page says: {self.find('body').text[:300]!r}")

    def find(self, selector):
        how = "xpath" if selector.startswith("//") else "css selector"
        return self.driver.find_element(how, selector)

    def open(self, address):
        self.driver.navigate("about:blank")
        self.driver.navigate(address)

    def go(self, place):
        self.driver.execute_script("location.hash = arguments[0]", [place])

    def click(self, selector):
        self.until(lambda: self.find(selector).click() or True)

    def press(self, words):
        self.click(f"//*[self::a or self::button][contains(normalize-space(), '{words}')]")

    def type(self, selector, text):
        self.click(selector)
        self.find(selector).send_keys(Keys.CONTROL + "a")
        for key in text:
            self.driver.get_active_element().send_keys(key)
            time.sleep(0.2)

    def sees(self, selector, words):
        self.until(lambda: words in self.find(selector).text)

    def draws(self, selector):
        self.until(lambda: self.find(selector).get_property("naturalWidth"))

    def download(self, start):
        start()
        files = partial(self._downloads.iterdir)

        def has_ended():
            with suppress(FileNotFoundError):  # Firefox renames its files as it goes
                return [f.suffix != ".part" and f.stat().st_size > 0 for f in files()] == [True]

        self.until(has_ended)
        [file] = files()
        content = file.read_bytes()
        file.unlink()
        return content

    def errors(self):
        """Those of our own pages' scripts, and whatever their security policy has blocked."""
        with self.driver.using_context("chrome"):
            return self.driver.execute_script(
                """return Services.console.getMessageArray()
                  .filter((one) => one instanceof Ci.nsIScriptError && one.flags === 0)
                  .filter((one) => /^(http:..127|file:|blob:|data:)/.test(one.sourceName))
                  .map((one) => one.message.slice(0, 300))"""
            )


@pytest.fixture
def firefox(desk, tmp_path_factory, monkeypatch):
    path = program("firefox-esr", "firefox")
    scratch, downloads = tmp_path_factory.mktemp("firefox"), tmp_path_factory.mktemp("downloads")
    monkeypatch.setenv("HOME", str(scratch))
    driver = marionette.Marionette(
        app="fxdesktop",
        bin=path,
        port=0,
        headless=True,
        workspace=str(scratch),
        gecko_log=str(scratch / "log.txt"),
        app_args=["--remote-allow-system-access"],
        prefs={
            "network.proxy.type": 0,
            "browser.download.folderList": 2,
            "browser.download.dir": str(downloads),
            "browser.download.alwaysOpenPanel": False,
            "pdfjs.disabled": True,
        },
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1300, height=900)
        yield (made := Firefox(driver, downloads))
        assert made.errors() == []
    finally:
        driver.cleanup()


@contextmanager
def hosted(folder):
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}/"
        host.shutdown()


def design_and_print(firefox, desk, address):
    firefox.open(address)
    firefox.type("[name=name]", "Club")
    firefox.press("Start the project")
    firefox.press("Badger Mk I CS")
    firefox.draws("#card img")
    role = "#field-role input[name=value]"
    firefox.type(role, "Späher")
    firefox.until(lambda: "Späher" in firefox.find("#card img").get_attribute("alt"))
    firefox.type("#field-crew input[name=value]", "2" + Keys.TAB)
    firefox.sees("#status", "Saved")
    firefox.click("#undo")
    firefox.sees("#status", "Undone")

    Image.new("RGB", (1600, 1200), "olive").save("photo.jpg")
    firefox.find("[name=picture]").send_keys(str(Path("photo.jpg").absolute()))
    firefox.until(lambda: firefox.find("[aria-label='Remove the picture']"))

    # Browsers differ in the events that a closed menu sends for keys.
    firefox.find("[id='in-weapons/0/arc']").send_keys("R" + Keys.TAB)
    firefox.click("#field-perks [data-dialog]")
    firefox.type("#dialog [type=search]", "amph")
    firefox.click("#dialog li:not([hidden]) button")
    firefox.sees("#field-perks", "Amphibious")
    firefox.driver.refresh()
    firefox.until(lambda: firefox.find(role).get_property("value") == "Späher")
    firefox.draws("#card img")

    for section in ("Forces", "Costs", "Import"):
        firefox.click(f"//nav/a[. = '{section}']")
        firefox.sees("nav [aria-current]", section)
    firefox.click("//nav/a[. = 'Library']")
    firefox.draws(".listed .front img")
    firefox.go("/export")
    firefox.draws("#sample img")
    pdf = firefox.download(partial(firefox.click, "#print"))
    with ZipFile(io.BytesIO(firefox.download(partial(firefox.press, "Download the project")))) as z:
        z.extractall("unzipped")
    desk.ok("build", "unzipped", "--format", "json,pdf")
    assert pdf == Path("build/gear_krieg.pdf").read_bytes() and b"/DCTDecode" in pdf
    badger = desk.built_json()["vehicles"]["badger_cs"]
    assert (badger["role"], badger["crew"]) == ("Späher", 4)
    assert badger["weapons"][0]["arc"].startswith("R")
    assert firefox.find("#alerts").text == ""


def test_the_studio(desk, server, firefox):
    design_and_print(firefox, desk, server.start())


@needs_a_site
def test_the_site(desk, firefox):
    with hosted(BUILT / "site") as address:
        design_and_print(firefox, desk, address)
        firefox.go("/projects")
        firefox.sees("#offline", "It now works offline.")
    firefox.open(address)
    firefox.sees("main", "Badger Mk I CS")


@needs_a_site
def test_the_one_file_and_what_it_says_when_it_is_renamed(desk, firefox):
    file = Path(shutil.copy(BUILT / "gkdsl.html", ".")).absolute()
    design_and_print(firefox, desk, file.as_uri())
    firefox.sees("#reminder", "has every change")
    firefox.go("/design?record=gear_krieg:vehicle:badger_cs")
    firefox.type("#field-crew input[name=value]", "3")
    firefox.sees("#reminder", "if this file is moved or renamed")

    renamed = file.rename(file.with_name("ours.html"))
    firefox.open(renamed.as_uri())
    firefox.sees("h1", "Start a project")
    firefox.sees("#reminder", "put those back")
    firefox.open(renamed.rename(file).as_uri())
    firefox.sees("main", "Badger Mk I CS")
