import io
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from gkdsl.emit.formats import FORMATS
from gkdsl.studio.app import Studio

from support import slow_except, tank

FORCE = 'force band "Band" {\n  nation: germany\n  year: 1942\n  units: 2 x tank\n}\n'
TIGER = "gear_krieg:vehicle:tiger_e"


def unzipped(answer):
    with zipfile.ZipFile(io.BytesIO(answer.response.body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def built():
    # A build also keeps a hidden record of the sheets that it wrote.
    found = (path for path in Path("build").rglob("[!.]*") if path.is_file())
    return {path.relative_to("build").as_posix(): path.read_bytes() for path in found}


def test_the_page_offers_every_format(studio):
    assert sorted(studio.get("/export").page.xpath("//button[@name='format']/@value")) == sorted(
        FORMATS
    )


@pytest.mark.parametrize("name", slow_except(["json", "csv", "pdf"], FORMATS))
def test_a_download_is_what_the_command_writes(desk, studio, name):
    desk.write("cards/b.gk", FORCE)
    desk.ok("build", "--format", name)
    answer, files = studio.post("/export", {"format": name}), built()
    if len(files) > 1:
        assert (answer.note("download"), unzipped(answer)) == (f"trials-{name}.zip", files)
    else:
        [(path, content)] = files.items()
        is_the_games = name in ("blank", "reference", "python")
        file = Path(path).name.replace("gear_krieg", "gear_krieg" if is_the_games else "trials")
        assert (answer.note("download"), answer.response.body) == (file, content)


@pytest.mark.parametrize(
    ("fields", "file"),
    [
        ([("only", TIGER)], "tiger_e.json"),
        ([("only", TIGER), ("only", "gear_krieg:vehicle:tank")], "tiger_e-and-1-more.json"),
        ([("which", "all"), ("game", "krieg_ist_mist")], "trials-krieg_ist_mist-library.json"),
    ],
)
def test_a_download_is_named_for_what_it_holds(studio, fields, file):
    assert studio.post("/export", [("format", "json"), *fields]).note("download") == file


def test_each_force_and_campaign_is_offered_as_it_would_be_printed_alone(desk, studio):
    desk.write("cards/b.gk", FORCE + "campaign war extends road_to_the_pass")
    studio.app.files_changed(set())
    offered = studio.get("/export").page.xpath("//button[@name='handouts']/@value")
    assert offered == ["gear_krieg:force:band", "gear_krieg:campaign:war"]
    answer = studio.post("/export", {"which": "own", "only": TIGER, "handouts": offered[0]})
    desk.ok("build", "--format", "pdf", "--only", "band")
    assert answer.note("download") == "band.pdf"
    assert answer.response.body == built()["gear_krieg.pdf"]


@pytest.mark.parametrize("choice", ["which=own", "which=all", "which=ticked&game=krieg_ist_mist"])
def test_ticks_outlast_another_choice(studio, choice):
    form = studio.get(f"/export?only={TIGER}&{choice}").page.get_element_by_id("export")
    assert [value for name, value in form.form_values() if name == "only"] == [TIGER]


def test_a_card_that_does_not_fit_the_paper_is_not_saved_as_the_default(studio):
    answer = studio.post("/export/settings", {"paper": "letter", "card": "280x100"})
    assert "does not fit on Letter" in answer.text
    assert Path("gkdsl.yaml").read_text() == "name: Trials\n"


def test_choices_lie_over_the_projects_settings_as_flags_do(desk, studio):
    desk.write("gkdsl.yaml", "print: {paper: letter, theme: ink}")
    flags = "--only tiger_e --card 110x80 --duplex fold --no-ruler --bleed 2 --mu 2in --theme color"
    desk.ok("build", "--format", "pdf", *flags.split())
    fields = {"only": TIGER, "card": "other", "size": "110x80", "duplex": "fold", "ruler": "no"}
    fields |= {"bleed": "2", "mu": "2in", "theme": "color", "format": "pdf"}
    assert studio.post("/export", fields).response.body == built()["gear_krieg.pdf"]


@pytest.mark.slow
def test_the_address_of_the_sheets_is_typed_in_and_kept(desk, studio):
    assert studio.get("/export").page.xpath("//input[@name='tts_url']/@value") == [""]
    notes = studio.post("/export", {"format": "tts"}).note("notes")
    assert "put them on the web" in notes and "--" not in notes
    fields = {"format": "tts", "tts_url": "https://example.org/a b"}
    answer = studio.post("/export", fields)
    assert b"https://example.org/a%20b/gear_krieg-1.png" in unzipped(answer)["tts/gear_krieg.json"]
    studio.post("/export/settings", fields)
    desk.ok("build", "--format", "tts")
    assert built() == unzipped(answer)


def test_a_link_to_one_unit_ticks_it_in_its_own_game(studio):
    catalog = studio.app.workspace.catalog("krieg_ist_mist")
    only = f"krieg_ist_mist:stand:{catalog.ids('stand')[0]}"
    page = studio.get(f"/export?only={only}&only=gear_krieg:vehicle:gone").page
    assert page.xpath("//input[@name='only'][@checked]/@value") == [only]
    assert "1 card, 4 to a page" in studio.get(page.xpath("//@data-load")[0]).text


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"bleed": "lots"}, "“Bleed”: expected a length"),
        ({"paper": "<b>"}, "“Paper”: expected a4"),
        ({"card": "other", "size": "279x279"}, "does not fit on A4"),
        ({"tts_url": "cards"}, "“Address of the sheets”: expected"),
        ({"which": "ticked"}, "Nothing is ticked"),
        ({"format": "counters"}, "Make one under “Forces”"),
    ],
)
def test_what_cannot_be_downloaded_says_why(studio, fields, message):
    answer = studio.post("/export", {"format": "pdf"} | fields)
    assert (answer.status, answer.note("download")) == (422, "")
    assert message in answer.text


def test_an_error_stops_a_download_and_leads_to_its_record(desk, studio):
    desk.write("cards/a.gk", tank(crew="many"))
    for answer in (studio.post("/export", {"format": "json"}), studio.get("/export")):
        links = answer.page.xpath("//p[contains(@class, 'error')]/a/@href")
        assert (links, answer.note("download")) == (["#/design?record=gear_krieg:vehicle:tank"], "")


def test_an_error_does_not_stop_the_download_of_an_unrelated_card(desk, studio):
    desk.write("cards/a.gk", tank(crew="many") + tank("sound") + 'vehicle half "Half {\n}\n')
    asked = {"format": "pdf", "which": "ticked"}
    assert studio.post("/export", asked | {"only": "gear_krieg:vehicle:sound"}).note("download")
    refused = studio.post("/export", asked | {"only": "gear_krieg:vehicle:tank"})
    assert (refused.status, refused.note("download")) == (422, "")
    assert "many" in refused.text


def test_a_download_brings_its_warnings(desk, studio):
    desk.write("cards/a.gk", tank(name="戦車"))
    notes = studio.post("/export", {"format": "pdf"}).note("notes")
    assert "No font here can draw" in notes and "--" not in notes


def test_the_library_prints_without_a_project(studio, tmp_path_factory):
    with closing(Studio(tmp_path_factory.mktemp("empty") / "new")) as studio.app:
        assert studio.get("/export").status == 200
        assert studio.post("/export", {"only": TIGER}).response.body.startswith(b"%PDF")
        assert "no project" in studio.post("/export/project").text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "print:\n  paper: letter\n"),
        ("name: A # mine", "name: A # mine\nprint:\n  paper: letter\n"),
        ("print: # soon\nname: A\n", "print: # soon\n  paper: letter\nname: A\n"),
        ("print:\n  paper: 'a4'  # ours\n", "print:\n  paper: letter  # ours\n"),
        ("print:\r\n    gap: 2 # é\r\n", "print:\r\n    gap: 2 # é\r\n    paper: letter\r\n"),
        ("print: {gap: 2}", "print: {paper: letter, gap: 2}"),
        ("print:\n  mu: 4cm\n  # end\n", "print:\n  paper: letter\n  # end\n"),
    ],
)
def test_saving_the_settings_changes_nothing_else(desk, studio, before, after):
    file = desk.write("gkdsl.yaml", before)
    answer = studio.post("/export/settings", {"paper": "letter", "mu": ""})
    assert file.read_bytes().decode() == after
    assert answer.text_of("defaults") == "These are the project's default settings."
    studio.post("/undo")
    assert file.read_bytes().decode() == before


def test_saved_settings_print_as_they_did(desk, studio):
    fields = {"offset": "-2,1", "duplex": "long-edge", "crop_marks": "no", "copies": "2"}
    chosen = studio.post("/export", fields).response.body
    studio.post("/export/settings", fields)
    desk.ok("build", "--format", "pdf")
    assert built()["gear_krieg.pdf"] == chosen


@pytest.mark.parametrize("text", ["prnt: 1", "a: [", "- a", "{name: A}"])
def test_settings_that_cannot_be_changed_safely_are_left(desk, studio, text):
    file = desk.write("gkdsl.yaml", text)
    assert studio.post("/export/settings", {"paper": "letter"}).status == 422
    assert file.read_text() == text


def test_the_projects_zip_works_unpacked_and_as_a_pack(desk, studio):
    Image.new("RGB", (9, 9)).save(picture := io.BytesIO(), "png")
    desk.write("pictures/a.png", picture.getvalue())
    desk.write("cards/a.gk", tank(image='"pictures/a.png"'))
    for stray in ("build/a.png", ".git/a.md", "diary.txt"):
        desk.write(stray, "")
    answer = studio.post("/export/project")
    assert answer.note("download") == "trials.zip"
    assert sorted(unzipped(answer)) == ["cards/a.gk", "gkdsl.yaml", "pictures/a.png"]
    desk.write("friend/trials.zip", answer.response.body)
    desk.write("friend/gkdsl.yaml", "uses: trials.zip")
    desk.ok("check", desk.write("friend/b.gk", "vehicle mine extends tank"))
    for name, content in unzipped(answer).items():
        desk.write(f"copy/{name}", content)
    assert desk.ok("explain", "tank", "copy").out == desk.ok("explain", "tank").out


def test_the_zip_names_a_pack_that_it_lacks(desk, studio, tmp_path_factory):
    pack = desk.write(tmp_path_factory.mktemp("pack") / "b.gk", tank("theirs")).parent
    desk.write("gkdsl.yaml", f"uses: {pack.as_posix()}")
    answer = studio.post("/export/project")
    assert "not in the zip" in answer.note("notes")
    assert sorted(unzipped(answer)) == ["cards/a.gk", "gkdsl.yaml"]


def test_printing_in_a_browser(desk, served, tab):
    from playwright.sync_api import expect

    tab.get_by_role("link", name="Print & export").click()
    tab.get_by_label("Those that I tick").check()
    tab.get_by_label("Find a unit").fill("tiger ausf")
    tab.get_by_label("Tiger Ausf E").check()
    tab.get_by_label("Copies").fill("3")
    with tab.expect_download() as saved:
        tab.get_by_role("button", name="Download the cards").click()
    desk.ok("build", "--format", "pdf", "--only", "tiger_e", "--copies", 3)
    assert Path(saved.value.path()).read_bytes() == built()["gear_krieg.pdf"]
    expect(tab.locator("#export .notes")).to_contain_text("Downloaded tiger_e.pdf")
    tab.reload()
    expect(tab.locator("#sample")).to_contain_text("3 cards")
    tab.get_by_role("button", name="Make these the default").click()
    expect(tab.locator("#defaults")).to_contain_text("project's default settings")
    assert "copies: 3" in Path("gkdsl.yaml").read_text()


def test_the_download_button_stays_still_when_the_card_arrives(served, tab):
    tab.goto(served.address("/export"))
    tab.get_by_label("Those that I tick").check()
    tab.wait_for_selector("#sample:not(:has(img, .waiting)) > *")
    top = "scrollY + document.getElementById('print').getBoundingClientRect().top"
    before = tab.evaluate(top)
    tab.get_by_label("Find a unit").fill("tiger ausf")
    tab.get_by_label("Tiger Ausf E").check()
    tab.wait_for_selector("#sample img[alt^='Tiger']")
    assert tab.evaluate(top) == before


@pytest.mark.parametrize("name", ["blank", "reference"])
def test_an_error_in_a_record_does_not_stop_a_download_that_has_none(desk, studio, name):
    desk.write("cards/a.gk", tank(crew="many"))
    assert studio.post("/export", {"format": name}).note("download")


def test_the_page_offers_the_projects_languages_and_prints_in_them(desk, studio):
    desk.write("languages/es.po", 'msgid "Armor"\nmsgstr "Blindaje"\n')
    studio.app.files_changed(set())
    offered = studio.get("/export").page.xpath("//select[@name='language']/option/@value")
    assert offered == ["en", "de", "fr", "es"]
    assert "Blindaje" in studio.get("/export/sample?language=es").page.xpath("//img/@alt")[0]
