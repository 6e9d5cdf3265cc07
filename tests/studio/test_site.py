"""What `python run.py site` builds, in Chromium. GKDSL_SITE names the folder that it wrote."""

import base64
import gzip
import io
import json
import os
import random
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image

from gkdsl.emit.formats import FORMATS
from gkdsl.model import limits
from gkdsl.workspace.files import zipped

from support import TANK_TV, tank

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
BUILT = Path(os.environ.get("GKDSL_SITE", "")).absolute()
pytestmark = pytest.mark.skipif(
    not os.environ.get("GKDSL_SITE"),
    reason="no built site is named: run `python run.py site`, and set GKDSL_SITE=dist",
)
TANK = "/design?record=gear_krieg:vehicle:tank"


class Host(ThreadingHTTPServer):
    """Any static host. It keeps back the files whose names start with `held`."""

    def __init__(self):
        shutil.copytree(BUILT / "site", "www/club")
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=Path("www").absolute()))
        self.address, self.held, self.asked = f"http://127.0.0.1:{self.server_port}/club/", (), []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(name := self.path.rpartition("/")[2])
        self.send_error(503) if name.startswith(self.server.held) else super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def host(desk):
    made = Host()
    yield made
    made.stop()


@pytest.fixture
def tab(page):
    """In a profile that can have more tabs. A traceback in its worker fails the test."""
    profile, faults = page.context.browser.new_context(timezone_id="Asia/Tokyo"), []
    profile.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    profile.on("weberror", lambda fault: faults.append(fault.error))
    profile.on("console", lambda line: "Traceback" in line.text and faults.append(line.text))
    yield profile.new_page()
    assert faults == []


def box(tab, name):
    return tab.get_by_role("textbox", name=name, exact=True)


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def go(tab, place):
    tab.evaluate("place => { location.hash = place }", place)


def photo(width, height, kind="JPEG"):
    noise = Image.frombytes("RGB", (width, height), random.Random(1).randbytes(3 * width * height))
    noise.save(file := io.BytesIO(), kind)
    return file.getvalue()


def choose(control, name, content, kind="application/octet-stream"):
    control.set_input_files({"name": name, "mimeType": kind, "buffer": content})


def add_project(tab, address, files=()):
    """And opens its tank."""
    project = {"gkdsl.yaml": b"name: Trials\n", "cards/a.gk": tank().encode(), **dict(files)}
    tab.goto(f"{address}#/projects")
    choose(tab.get_by_label("Add a project from a zip"), "p.zip", zipped(project))
    tab.get_by_role("link", name=re.compile("^Tank")).click()


def save(tab, name, value):
    tab.evaluate("document.getElementById('status').textContent = ''")
    box(tab, name).fill(value)
    expect(tab.locator("#status")).to_have_text("Saved")


def downloaded(tab, control):
    with tab.expect_download() as started:
        control.click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def export(tab, name):
    go(tab, "/export")
    return tab.locator(f"button[name=format][value={name}]")


def unpacked(name, content):
    """Another zlib packs the same files in other bytes."""
    if name.endswith(".html"):
        return re.sub(rb"H4sI[\w+/=]+", lambda m: gzip.decompress(base64.b64decode(m[0])), content)
    if not name.endswith((".zip", ".xlsx", ".catz", ".gstz")):
        return content
    with ZipFile(io.BytesIO(content)) as archive:
        return {inner: unpacked(inner, archive.read(inner)) for inner in archive.namelist()}


@pytest.mark.parametrize("form", ["site", "one file"])
def test_a_project_outlasts_a_reload_and_comes_out_as_the_command_line_makes_it(
    desk, host, tab, form
):
    asked = []
    tab.context.on("request", lambda request: asked.append(request.url))
    tab.goto(host.address if form == "site" else (BUILT / "gkdsl.html").as_uri())
    box(tab, "What is it called?").fill("Club")
    button(tab, "Start the project").click()
    tab.get_by_role("link", name="Badger Mk I CS").click()
    expect(tab.locator("#card img")).to_be_visible()
    # Its shape is one that rounding up would take past a megapixel.
    choose(tab.locator("[name=picture]"), "big.jpg", photo(2001, 1499), "image/jpeg")
    expect(button(tab, "Remove the picture")).to_be_visible()
    save(tab, "Role", "Smoke für Œuvre")

    tab.reload()
    expect(box(tab, "Role")).to_have_value("Smoke für Œuvre")
    expect(tab.locator("#card img")).to_have_attribute("alt", re.compile("Smoke für"))
    made = dict(downloaded(tab, export(tab, name)) for name in ("json", "pdf"))
    go(tab, "/projects")
    shutil.unpack_archive(desk.write(*downloaded(tab, button(tab, "Download its zip"))), "club")
    desk.ok("build", "club", "--format", "json,pdf", "--out", "native")
    made = {f"gear_krieg{Path(name).suffix}": content for name, content in made.items()}
    assert made == {path.name: path.read_bytes() for path in Path("native").iterdir()}
    assert "Smoke für Œuvre" in made["gear_krieg.json"].decode()
    assert b"/DCTDecode" in made["gear_krieg.pdf"]

    licences = downloaded(tab, tab.get_by_role("button", name="Licences"))[1].decode()
    assert all(words in licences for words in ("Mozilla Public", "SIL OPEN FONT", "Erez Shinan"))
    beyond = [url for url in asked if url.startswith("http") and not url.startswith(host.address)]
    assert beyond == []


STORE = """async ({ name, version, stores }) => {
  const opening = indexedDB.open(name, version), names = Object.keys(stores);
  opening.onupgradeneeded = () => names.forEach((one) => opening.result.createObjectStore(one));
  await new Promise((done) => { opening.onsuccess = done });
  const writing = opening.result.transaction(names, "readwrite");
  for (const [key, project] of stores.projects) writing.objectStore("projects").put(project, key);
  for (const [key, [path, content]] of stores.files) {
    const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
    writing.objectStore("files").put([path, bytes], key);
  }
  await new Promise((done) => { writing.oncomplete = done });
  opening.result.close();
}"""


def test_the_projects_that_the_release_stored_open_whole(host, tab):
    """The sample is the database of the release's own build. It never changes."""
    sample = json.loads(Path(__file__).with_name("stored_by_the_release.json").read_bytes())
    tab.goto(f"{host.address}licences.txt")
    tab.evaluate(STORE, sample)
    tab.goto(f"{host.address}#/projects")
    expect(tab.locator("#projects b")).to_have_text(["Winter", "Spähtrupp"])
    expect(tab.locator("#projects li").last).to_contain_text("Only in this browser")
    for id_, project in sample["stores"]["projects"]:
        if project["title"] != "Winter":
            button(tab, f"Open {project['title']}").click()
            tab.get_by_role("link", name="Badger Mk I CS").click()
            expect(tab.locator("#card img")).to_have_attribute("alt", re.compile("Smoke für"))
        expect(tab.locator("#reminder")).to_contain_text("only in this browser")
        stored = (file for key, file in sample["stores"]["files"] if key[0] == id_)
        zipped_files = unpacked(*downloaded(tab, button(tab, "Download a copy")))
        assert zipped_files == {path: base64.b64decode(content) for path, content in stored}


@pytest.mark.parametrize("answer", ["true", "false"])
def test_it_reminds_of_work_that_is_only_in_the_browser(host, tab, answer):
    host.held = ("typst", "sheets")
    tab.add_init_script(
        """let granted = false;
        navigator.storage.persisted = async () => granted;
        navigator.storage.persist = async () => (granted = ANSWER);""".replace("ANSWER", answer)
    )
    reminder = tab.locator("#reminder")
    add_project(tab, host.address)
    expect(reminder).to_contain_text("has every change")
    save(tab, "Armor", "15")
    expect(reminder).to_contain_text("only in this browser")
    assert ("seven days" in reminder.inner_text()) == (answer == "false")
    assert b"armor: 15" in unpacked(*downloaded(tab, button(tab, "Download a copy")))["cards/a.gk"]
    expect(reminder).to_contain_text("has every change")
    save(tab, "Armor", "16")
    tab.reload()
    expect(reminder).to_contain_text("only in this browser")
    go(tab, "/projects")
    downloaded(tab, button(tab, "Download its zip"))
    expect(reminder).to_contain_text("has every change")


def test_it_is_usable_before_the_printer_comes_and_then_works_offline(desk, host, tab, armor_15_tv):
    host.held = ("typst",)
    picture = {"cards/a.gk": tank(image='"p.png"').encode(), "p.png": photo(90, 60, "PNG")}
    add_project(tab, host.address, picture)
    save(tab, "Armor", "15")
    expect(tab.locator("#cost")).to_have_text(f"TV ≈{armor_15_tv}")
    expect(tab.locator("#worth")).to_contain_text("It fights like")
    expect(tab.locator("#card")).to_contain_text("the card printer, which is still loading")
    expect(tab.locator("#downloading")).to_contain_text("Waiting for a connection")
    expect(tab.locator(".problem.error")).to_have_count(0)

    host.held = ()
    expect(tab.locator("#card img")).to_be_visible()
    expect(tab.locator(".problem")).to_have_count(0)
    go(tab, "/projects")
    expect(tab.locator("#offline")).to_have_text("It now works offline.")
    host.stop()
    tab.context.new_cdp_session(tab).send("Network.clearBrowserCache")
    tab.close()
    tab = tab.context.new_page()
    tab.goto(f"{host.address}#{TANK}")
    expect(box(tab, "Armor")).to_have_value("15")
    expect(tab.locator("#card img")).to_be_visible()


def test_a_new_build_is_taken_up_and_only_what_changed_is_fetched(host, tab):
    tab.goto(f"{host.address}#/projects")
    expect(tab.locator("#offline")).to_have_text("It now works offline.")
    index, [old] = Path("www/club/index.html"), Path("www/club").glob("gkdsl-*")
    new = old.rename(old.with_stem("gkdsl-newer"))
    text = index.read_text(encoding="utf-8").replace(old.name, new.name)
    index.write_text(text.replace('"build" content="', '"build" content="x', 1), encoding="utf-8")
    host.asked.clear()

    tab.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    with tab.expect_navigation():
        button(tab, "Reload").click()
    expect(tab.locator("#offline")).to_have_text("It now works offline.")
    expect(tab.locator("#update")).to_have_count(0)
    assert [name for name in host.asked if name.endswith(".bin")] == [new.name]
    kept = (
        "caches.open(location.href.split('#')[0]).then(c => c.keys()).then(k => k.map(r => r.url))"
    )
    assert {url for url in tab.evaluate(kept) if "/gkdsl-" in url} == {host.address + new.name}


def test_a_save_that_cannot_be_stored_is_shown_and_changes_nothing(host, tab, armor_15_tv):
    host.held = ("typst", "sheets")
    quota = partial(tab.context.new_cdp_session(tab).send, "Storage.overrideQuotaForOrigin")
    origin = {"origin": host.address.removesuffix("/club/")}
    # As on a host with no HTTPS, so that the page's own parts take none of the room.
    tab.add_init_script("delete Navigator.prototype.serviceWorker")
    tab.goto(f"{host.address}licences.txt")
    quota(origin | {"quotaSize": 500_000})
    add_project(tab, host.address)
    tab.get_by_role("link", name="Source").click()
    typed = tank(armor=15).replace("{", f"{{  # {random.Random(1).randbytes(600_000).hex()}")
    tab.locator(".editor textarea").fill(typed)
    expect(tab.locator(".editor")).to_contain_text("no room left")
    expect(tab.locator(".editor")).to_contain_text("Not saved")
    expect(tab.locator("#cost")).to_have_text(f"TV ≈{TANK_TV}")
    expect(button(tab, "Undo")).to_be_disabled()
    expect(tab.locator(".editor textarea")).to_have_value(typed)

    quota(origin)
    button(tab, "Try again").click()
    expect(tab.locator("#cost")).to_have_text(f"TV ≈{armor_15_tv}")
    button(tab, "Undo").click()
    expect(tab.locator("#cost")).to_have_text(f"TV ≈{TANK_TV}")


# Holds a save back after it has read the stored project, and before it has stored its own.
HOLD = """() => {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (...sent) {
    if (sent[0][1] !== "POST") return post.apply(this, sent);
    Worker.prototype.postMessage = post;
    window.release = () => { delete window.release; post.apply(this, sent) };
  };
}"""


def test_two_tabs_show_each_others_changes_and_overwrite_none(desk, host, tab):
    host.held = ("typst", "sheets")
    add_project(tab, host.address)
    other = tab.context.new_page()
    other.goto(f"{host.address}#{TANK}")
    save(other, "Armor", "15")
    expect(box(tab, "Armor")).to_have_value("15")

    def both_at_once(here, there):
        tab.evaluate(HOLD)
        box(tab, here[0]).fill(here[1])
        while not tab.evaluate("'release' in window"):
            tab.wait_for_timeout(50)
        save(other, *there)
        tab.evaluate("release()")

    both_at_once(("Crew", "3"), ("Armor", "20"))
    expect(box(other, "Crew")).to_have_value("3")
    both_at_once(("Armor", "9"), ("Armor", "21"))
    expect(tab.locator("#field-armor")).to_contain_text("changed elsewhere, and is now 21")
    go(other, "/projects")
    shutil.unpack_archive(desk.write(*downloaded(other, button(other, "Download its zip"))), "p")
    assert Path("p/cards/a.gk").read_text() == tank(armor=21, crew=3)

    # Each tab has its own open project.
    button(tab, "Discard mine").click()
    button(other, "New project").click()
    box(other, "What is it called?").fill("Second")
    button(other, "Start the project").click()
    expect(other.locator(".brand")).to_contain_text("Second")
    save(tab, "Crew", "5")
    go(other, "/projects")
    expect(other.locator("#projects b")).to_have_text(["Trials", "Second"])
    button(other, "Delete Trials").click()
    button(other, "Delete the project").click()
    expect(other.locator("#projects b")).to_have_text(["Second"])
    expect(tab.locator("main")).to_contain_text("This cannot be shown")


def test_a_new_tab_opens_the_project_that_was_last_open(host, tab):
    host.held = ("typst", "sheets")
    add_project(tab, host.address)
    add_project(tab, host.address, {"gkdsl.yaml": b"name: Later\n"})
    go(tab, "/projects")
    button(tab, "Open Trials").click()
    expect(tab.locator(".brand")).to_contain_text("Trials")
    other = tab.context.new_page()
    tab.close()
    other.goto(host.address)
    expect(other.locator(".brand")).to_contain_text("Trials")


def test_every_format_is_as_it_is_natively(studio, host, tab):
    add_project(tab, host.address)
    expect(tab.locator("#card img")).to_be_visible()
    for name in sorted(FORMATS):
        native = studio.post("/export", {"format": name})
        if native.status == 200:
            file, content = downloaded(tab, export(tab, name))
            assert file == native.note("download")
            assert unpacked(file, content) == unpacked(file, native.response.body), name


def test_every_section_works_or_names_what_it_lacks(desk, studio, host, tab):
    add_project(tab, host.address, {"cards/b.gk": tank("heavy", "Heavy", armor=30).encode()})
    expect(tab.locator("#downloading")).to_have_count(0)
    sections = tab.locator(".top a:not(.brand)").evaluate_all(
        "links => links.map(a => a.hash.slice(1))"
    )
    pair = "unit=gear_krieg:vehicle:tank&unit=gear_krieg:vehicle:tiger_e"
    for place in [*sections, "/costs?view=audit", f"/compare?{pair}"]:
        tab.evaluate("document.getElementById('main').dataset.title = ''")
        go(tab, place)
        expect(tab.locator("#main")).not_to_have_attribute("data-title", "")
        expect(tab.locator("[data-load][aria-busy]:visible")).to_have_count(0)
        assert tab.locator(".problem.error, #alerts > *").all_inner_texts() == [], place

    go(tab, "/library")
    expect(tab.locator("article[data-id=heavy] .front img")).to_be_visible()
    go(tab, "/costs?view=calibration&library=yes")
    button(tab, "Try a fit").click()
    expect(tab.locator("main")).to_contain_text("Calibrating cannot be done in the browser")

    desk.write("cards/a.gk", tank("sheeted", "From a workbook", weapons=None))
    workbook = studio.post("/export", {"format": "xlsx"}).response.body
    western = "Name,Size,Crew,Armor\nGeländewagen für Späher,5,2,4\n".encode("cp1252")
    for name, sheet, unit in ("a.xlsx", workbook, "From a workbook"), ("b.csv", western, "für Sp"):
        go(tab, "/import")
        choose(tab.locator("[name=sheet]"), name, sheet)
        if sheet is workbook:
            # An export is taken for an update, and this one is another project's.
            expect(tab.locator("#outcome")).to_contain_text("untick “Update my records”")
            tab.get_by_label("Update my records").uncheck()
        tab.get_by_role("button", name=re.compile(r"Import \d record")).click()
        expect(tab.locator(".tiles").first).to_contain_text(unit)

    go(tab, "/projects")
    large = {"a.gk": tank(image='"p.jpg"').encode(), "p.jpg": photo(1100, 1000)}
    choose(tab.get_by_label("Add a project from a zip"), "large.zip", zipped(large))
    tab.locator(".tiles a:has(.error)").click()
    expect(tab.locator("main")).to_contain_text("cannot use a large or damaged picture")
    expect(tab.locator("#card img")).to_be_visible()


def test_sources_at_the_limits_and_a_damaged_workbook_do_not_stop_python(studio, host, tab):
    """A worker has far less stack than a process has."""
    chain = [f"vehicle v{n + 1} extends v{n}\n" for n in range(limits.VARIANT_DEPTH)]
    forces = "".join(f'force f{n + 1} "F" {{ units: f{n} }}\n' for n in range(limits.NESTING))
    deep = {
        "cards/deep.gk": "".join(reversed(chain)) + tank("v0", "V"),
        "cards/forces.gk": 'force f0 "F" { units: v100 }\n' + forces,
        "cards/brackets.gk": "vehicle b { perks: " + "[" * 5000,
        "rules/gear_krieg/x.yaml": "[" * 5000,
    }
    add_project(tab, host.address, {name: text.encode() for name, text in deep.items()})
    for record in "vehicle:v100", "force:f30":
        go(tab, f"/design?record=gear_krieg:{record}")
        expect(tab.locator(".record-bar code")).to_have_text(record.partition(":")[2])
        expect(tab.locator("#cost")).to_have_text(f"TV ≈{TANK_TV}")
        expect(tab.locator("#downloading, [data-load][aria-busy]:visible")).to_have_count(0)
    workbook = unpacked(".zip", studio.post("/export", {"format": "xlsx"}).response.body)
    workbook["xl/sharedStrings.xml"] = b"<sst></sst>"
    go(tab, "/import")
    choose(tab.locator("[name=sheet]"), "a.xlsx", zipped(workbook))
    expect(tab.locator("main .problem.error").first).to_be_visible()
    assert tab.locator("#alerts > *").all_inner_texts() == []


def test_pictures_lose_their_metadata_with_no_pillow(host, tab):
    Image.new("RGB", (60, 30)).save(jpeg := io.BytesIO(), "JPEG", comment="Ash Lane")
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><!-- Ash Lane --></svg>'
    units = tank(image='"a.jpg"') + tank("other", "Other", image='"b.svg"')
    files = {"cards/a.gk": units.encode(), "a.jpg": jpeg.getvalue(), "b.svg": svg, "c.yaml": b""}
    add_project(tab, host.address, files)
    expect(tab.locator("#card img")).to_be_visible()
    pdf = downloaded(tab, export(tab, "pdf"))[1]
    assert b"DCTDecode" in pdf
    assert b"Ash Lane" not in pdf
    with ZipFile(io.BytesIO(downloaded(tab, button(tab, "Download the project"))[1])) as archive:
        assert archive.namelist() == ["a.jpg", "b.svg", "cards/a.gk", "gkdsl.yaml"]
        assert not any(b"Ash Lane" in archive.read(name) for name in archive.namelist())


def test_a_playtest_can_be_stopped_and_gives_the_commands_results(desk, host, tab):
    add_project(tab, host.address)
    go(tab, "/playtest?record=the_well&games=100000&play=yes")
    expect(tab.locator("#progress")).to_contain_text("Played")
    tab.get_by_role("link", name="Stop").click()
    expect(tab.locator("#map img")).to_be_visible()
    go(tab, "/playtest?record=the_well&games=12&play=yes")
    expect(tab.locator("#verdict")).to_contain_text(re.compile(r"\s12 games"))
    shown = " ".join(tab.locator("#results").inner_text().split())
    rows = [
        row
        for row in desk.ok("playtest", "the_well", "--games", "12").out.splitlines()
        if "×" in row
    ]
    assert rows and all(" ".join(row.split()) in shown for row in rows)
