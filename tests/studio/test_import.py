from contextlib import closing
from io import BytesIO
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from python_calamine import CalamineWorkbook
from sheets import as_workbook

import gkdsl
from gkdsl.studio.app import Studio

from support import tank

HEADERS = "Name,Size,Crew,Maneuver,Fire Control,Armor,Movement,Deployment Range,Threat Value\n"
STILT = "Stilt <b>,6,2,-1,-1,8/16/24,Walk 2/4,75 km,48\n"
MULE = "Mule,5,2,-2,-1,4,Gr. 3/6,200 km,9\n"
TIGER = "gear_krieg:vehicle:tiger_e"


def tried(studio, content, name="walkers.csv", options=""):
    data = content.encode() if isinstance(content, str) else content
    chosen = studio.post("/import/choose", files=[("sheet", name, data)], here="/import")
    return studio.get(studio.get(f"{chosen.place}&{options}").page.xpath("//@data-load")[0])


def saved(studio, result):
    fields = parse_qsl(result.place.partition("?")[2])
    etags = result.page.xpath("//button[@name='etag']/@value")
    return studio.post("/import", [*fields, *(("etag", etag) for etag in etags)])


def sources():
    return {path.name: path.read_bytes() for path in Path("cards").iterdir()}


@pytest.mark.parametrize(
    ("content", "options", "flags"),
    [
        ((HEADERS + STILT).encode("utf-16"), "", ""),
        (
            (HEADERS + MULE.replace("Mule", "Мул")).encode("cp1251"),
            "encoding=cp1251",
            "--encoding cp1251",
        ),
        (b"Name,Color\nOz,#112233\n", "kind=nation", "--kind nation"),
    ],
)
def test_it_is_shown_first_and_then_saved_as_the_command_would(
    desk, studio, content, options, flags
):
    before, result = sources(), tried(studio, content, options=options)
    assert "makes the new file cards/walkers.gk" in result.text
    assert sources() == before
    assert saved(studio, result).note("message").startswith("Imported 1 record")
    ours = sources()
    studio.post("/undo")
    assert sources() == before
    desk.ok(
        "import", desk.write("walkers.csv", content), "--out", "cards/walkers.gk", *flags.split()
    )
    assert sources() == ours


def test_each_record_has_its_price_and_each_problem_its_cell(studio):
    result = tried(studio, HEADERS + STILT + MULE.replace(",5,", ",<i>big,"))
    assert "Stilt <b> stilt_b Vehicle New 48" in result.text
    assert "<i>big" in result.text and "cell B3" in result.text
    assert saved(studio, result).status == 422
    assert list(sources()) == ["a.gk"]


@pytest.mark.parametrize(
    "content",
    [b"", HEADERS.encode(), b"PK\x03\x04..", b"\xd0\xcf\x11\xe0", b"\0\1\xff", b"a,b\n1,2"],
)
def test_what_is_no_sheet_is_refused_with_no_flag(studio, content):
    result = tried(studio, content)
    assert "1 error to fix" in result.text and "--" not in result.text
    assert saved(studio, result).status == 422


def test_importing_again_says_what_goes(studio):
    saved(studio, tried(studio, HEADERS + STILT + MULE))
    text = tried(studio, HEADERS + STILT).text
    assert "Import 1 record and delete 1" in text and "not in the spreadsheet: Mule." in text


def test_importing_again_keeps_what_the_user_made_or_edited(desk, studio):
    saved(studio, tried(studio, HEADERS + STILT + MULE))
    text = Path("cards/walkers.gk").read_text().replace("200km", "150km") + tank("mine")
    desk.write("cards/walkers.gk", text)
    studio.app.files_changed(set())
    result = tried(studio, HEADERS + STILT.replace("75 km", "80 km") + MULE)
    assert "and delete 1" not in result.text and "will be deleted" not in result.text
    saved(studio, result)
    found = gkdsl.load("cards")["gear_krieg"]["vehicles"]
    assert [found[id_]["deployment"] for id_ in ("stilt_b", "mule")] == [80, 150]
    assert "mine" in found


def test_a_sheet_under_another_name_doubles_nothing(studio):
    saved(studio, tried(studio, HEADERS + STILT + MULE))
    assert "Nothing new to import" in tried(studio, HEADERS + STILT + MULE, "copy (2).csv").text


@pytest.mark.parametrize(
    ("name", "options", "file"), [("a.csv", "", "a_2"), ("../x.csv", "name=../../y", "y")]
)
def test_it_goes_in_the_project_and_over_nothing_written_by_hand(studio, name, options, file):
    before = sources()
    saved(studio, tried(studio, HEADERS + STILT, name, options))
    assert sources().items() > before.items() and f"{file}.gk" in sources()


def test_what_a_workbook_only_repeats_is_left_out(studio):
    for only in ({"only": TIGER}, {}):
        workbook = studio.post("/export", {"format": "xlsx", **only}).response.body
        assert "Nothing new to import" in tried(studio, workbook, "gear_krieg.xlsx").text
    changed = tried(studio, "Id,Name,Color\ngermany,Germany,#112233\n", options="kind=nation")
    assert "In place of the library's" in changed.text


def exported(studio, **cells):
    body = studio.post("/export", {"format": "xlsx"}).response.body
    header, *rows = (
        CalamineWorkbook.from_filelike(BytesIO(body)).get_sheet_by_name("vehicles").to_python()
    )
    return as_workbook(vehicles=[dict(zip(header, row, strict=True)) | cells for row in rows])


def test_an_exported_workbook_is_an_update_of_just_its_edited_cells(desk, studio):
    workbook = exported(studio, crew=2)
    desk.write("cards/a.gk", text := "# Mine\n" + tank(armor=20) + tank("other"))
    studio.app.files_changed(set())
    before, result = sources(), tried(studio, workbook, "from Ann.xlsx")
    assert "This changes cards/a.gk" in result.text and "Crew42" in result.text
    assert saved(studio, result).note("message").startswith("Imported 1 record.")
    assert sources()["a.gk"] == text.replace("crew: 4", "crew: 2", 1).encode()
    studio.post("/undo")
    assert sources() == before


@pytest.mark.parametrize(
    ("side", "crew"), [("sheet", 2), pytest.param("source", 3, marks=pytest.mark.slow)]
)
def test_a_conflict_is_shown_and_can_be_settled(desk, studio, side, crew):
    workbook = exported(studio, crew=2)
    desk.write("cards/a.gk", tank(crew=3))
    studio.app.files_changed(set())
    result = tried(studio, workbook, "a.xlsx")
    assert "In a conflict" in result.text and "--" not in result.text
    assert saved(studio, result).status == 422
    message = saved(studio, tried(studio, workbook, "a.xlsx", f"prefers={side}")).note("message")
    assert sources()["a.gk"] == tank(crew=crew).encode()
    assert ("cards/a.gk.bak" in message) == (side == "sheet")
    assert "Nothing new to import" in tried(studio, workbook, "a.xlsx").text


def test_it_can_keep_going(studio):
    result = tried(
        studio, HEADERS + STILT + MULE.replace(",5,", ",big,"), options="keeps-going=yes"
    )
    assert saved(studio, result).note("message").startswith("Imported 2 records")
    assert b"# Size: big" in sources()["walkers.gk"]


def test_a_file_that_came_after_the_preview_is_not_overwritten(desk, studio):
    result = tried(studio, HEADERS + STILT, options="name=new")
    file = desk.write("cards/new.gk", tank("theirs"))
    assert saved(studio, result).status == 409
    assert file.read_text() == tank("theirs")


def test_with_no_project_it_asks_for_one(studio, tmp_path_factory):
    with closing(Studio(tmp_path_factory.mktemp("empty") / "new")) as studio.app:
        chosen = studio.post("/import/choose", files=[("sheet", "a.csv", MULE.encode())])
        assert "Start a project first" in chosen.text
        assert "no project to import into" in studio.post(chosen.place).text


def test_importing_in_a_browser(desk, served, tab):
    from playwright.sync_api import expect

    own = HEADERS.replace("Crew", "Besatzung")
    tab.get_by_role("link", name="Import", exact=True).click()
    tab.get_by_label("Choose a spreadsheet").set_input_files(desk.write("v.csv", own + MULE))
    expect(tab.locator("#outcome")).to_contain_text("crew: ?")
    tab.get_by_label("Besatzung").select_option("crew")
    expect(tab.locator("#outcome")).to_contain_text("crew: 2")
    weapons = desk.write("weapons.csv", "Vehicle,Name,Arc,Ammo\nMule,Light MG,F,600\n")
    tab.get_by_label("Add or update a file").set_input_files(weapons)
    expect(tab.locator("#outcome")).to_contain_text("light_mg(arc: F, ammo: 600)")
    tab.get_by_role("button", name="Import 1 record").click()
    expect(tab.locator(".tiles")).to_contain_text("Mule")
    assert "light_mg" in Path("cards/v.gk").read_text()


@pytest.mark.parametrize("lost", [pytest.param("", marks=pytest.mark.slow), 'lost: "Rats #1"'])
def test_a_campaigns_log_follows_an_imported_force_just_once(desk, studio, lost):
    war = desk.write(
        "cards/war.gk",
        'force rats "Rats" { units: crusader_3, matilda_2 }\nforce korps { units: t26 }\n'
        "campaign sand {\n  tv: 900\n  commands: korps, rats\n  battles: wire\n}\n"
        f"battle wire {{\n  victory_points: korps(2), rats(0)\n  {lost}\n}}\n",
    )
    desk.ok("campaign", "sand", "--record")
    desk.ok("build", "--format", "csv")
    before, sheet = war.read_text(), Path("build/csv/gear_krieg/forces.csv").read_bytes()
    sheet = sheet.replace(b"crusader_3, matilda_2", b"matilda_2, crusader_3")
    assert saved(studio, tried(studio, sheet, "forces.csv")).note("message").startswith("Imported")
    assert 'crusader_3(rats, name: "Rats #2"' in war.read_text()
    assert lost.replace("#1", "#2") in war.read_text()
    studio.post("/undo")
    assert war.read_text() == before
