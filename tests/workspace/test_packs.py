"""A club writes a supplement, and another club plays with it."""

import csv
import io
import shutil
import unicodedata
import zipfile
from pathlib import Path, PureWindowsPath

import pytest
from PIL import Image
from reading import pages, pdf_text

import gkdsl
from gkdsl.schema.bundle import CARDS
from gkdsl.workspace.files import is_on_another_computer

from support import SILHOUETTE, TANK_TV, record, tank


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


HEAVIER = "gear_krieg:\n  vehicle_estimate:\n    divisor: 2\n"


def picture(color):
    Image.new("RGB", (60, 40), color).save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def found(*paths):
    return [(p["code"], p["file"], p["line"]) for p in gkdsl.check(*paths)]


def vehicles(path="club"):
    return gkdsl.load(path)["gear_krieg"]["vehicles"]


@pytest.fixture
def finland(desk):
    desk.write("finland/gkdsl.yaml", "name: Winter War\nrevision: 3\n")
    desk.write("finland/pictures/sotka.png", picture("red"))
    units = tank("sotka", "Sotka", image='"pictures/sotka.png"') + tank("unused", "Unused")
    desk.write("finland/cards/units.gk", units)
    desk.write("club/gkdsl.yaml", "name: Club\nuses: [../finland]\n")
    desk.write("club/a.gk", "vehicle sotka extends sotka { armor: 15 }")


def zipped(folder, wrapper=""):
    with zipfile.ZipFile(f"{folder}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in Path(folder).rglob("*"):
            archive.write(path, wrapper + path.relative_to(folder).as_posix())
        archive.writestr("__MACOSX/._units.gk", b"\0\5")
    shutil.rmtree(folder)


@pytest.mark.parametrize("wrapper", [*slow(None, ""), "finland-3/"])
def test_a_project_amends_a_packs_vehicle_and_prints_it_with_its_picture(desk, finland, wrapper):
    if wrapper is not None:
        zipped("finland", wrapper)
        desk.write("club/gkdsl.yaml", "uses: ../finland.zip\n")
    # The project's picture of that name is not the pack's.
    desk.write("club/pictures/sotka.png", picture("blue"))
    assert desk.ok("build", "club", "--format", "json,pdf,png").err == ""
    [sotka] = desk.built_json()["vehicles"].values()
    assert (sotka["armor"]["light"], sotka["amended"], sotka["bundled"]) == (15, True, False)
    assert sotka["tv"]["value"] > TANK_TV
    assert sotka["pack"] == {"name": "Winter War", "revision": 3}
    [text] = pdf_text()
    assert "Winter War, revision 3" in text
    assert "Unused" not in text
    assert len(next(pages()).images) == 1
    colors = {
        c for _, c in Image.open("build/png/gear_krieg/sotka.png").convert("RGB").getcolors(10**6)
    }
    assert ((255, 0, 0) in colors, (0, 0, 255) in colors) == (True, False)


@pytest.mark.slow
def test_its_cards_print_when_they_are_asked_for_or_fielded(desk, finland):
    desk.write("club/a.gk", "force troop { units: 2 x unused }")
    for only, count in (["--only", "unused"], 1), (["--only", "troop"], 2), ([], 0):
        desk.ok("build", "club", "--format", "pdf", *only)
        assert " ".join(pdf_text()).count("Winter War, revision 3") == count


def test_a_variant_is_the_projects_own(desk, finland):
    desk.write("club/a.gk", "vehicle ours extends sotka { crew: 2 }")
    assert [(id_, bool(v["pack"])) for id_, v in vehicles().items()] == [
        ("ours", False),
        ("sotka", True),
    ]


def test_list_and_the_sheets_name_the_pack(desk, finland):
    [_, headings, *rows] = desk.ok("list", "winter", "club").out.splitlines()
    assert headings.split()[-1] == "pack"
    assert [(row.split()[0], row.endswith("Winter War, revision 3")) for row in rows] == [
        ("sotka", True),
        ("unused", True),
    ]
    desk.ok("build", "club", "--format", "csv,battlescribe")
    with Path("build/csv/gear_krieg/vehicles.csv").open(encoding="utf-8-sig") as file:
        assert [(r["pack"], r["pack_revision"]) for r in csv.DictReader(file)] == [
            ("Winter War", "3")
        ]
    assert "Winter War, revision 3" in Path(
        "build/battlescribe/gear_krieg/gear_krieg.gst"
    ).read_text("utf-8")
    assert (
        "unknown-column"
        not in desk.ok("import", *Path("build/csv/gear_krieg").iterdir(), "--out", "b.gk").err
    )


def test_an_update_of_the_pack_shows_in_a_diff(desk, finland):
    desk.ok("build", "club", "--format", "json")
    desk.write("finland/gkdsl.yaml", "name: Winter War\nrevision: 4\n")
    assert "No differences" in desk.ok("diff", "build/gear_krieg.json", "club").out
    desk.write("finland/cards/units.gk", tank("sotka", "Sotka", crew=2))
    assert "crew: 4 → 2" in desk.ok("diff", "build/gear_krieg.json", "club").out


def test_packs_lie_in_order_and_may_use_others(desk, finland):
    desk.write("lapland/gkdsl.yaml", "uses: [../finland]\n")
    desk.write(
        "lapland/a.gk",
        "vehicle sotka extends sotka { crew: 2 }\nweapon rifle extends rifle { tv: 7 }",
    )
    desk.write("club/gkdsl.yaml", "uses: [../lapland, ../finland]\n")
    desk.write("club/b.gk", 'squad s { troopers: "A"(rifle) }')
    assert found("club") == []
    data = gkdsl.load("club")["gear_krieg"]
    sotka = data["vehicles"]["sotka"]
    assert (sotka["crew"], sotka["armor"]["light"], sotka["pack"]["name"]) == (2, 15, "lapland")
    assert data["squads"]["s"]["tv"]["value"] == 7


@pytest.mark.parametrize(
    ("order", "winner", "crew"),
    [("../finland, ../other", "other", 1), ("../other, ../finland", "Winter War", 4)],
)
def test_two_packs_with_one_id(desk, finland, order, winner, crew):
    desk.write("other/a.gk", tank("sotka", crew=1))
    desk.write("club/gkdsl.yaml", f"uses: [{order}]\n")
    [problem] = gkdsl.check("club")
    assert (problem["code"], problem["severity"], len(problem["related"])) == (
        "pack-clash",
        "warning",
        1,
    )
    assert problem["message"].endswith(f'"{winner}" wins.')
    assert vehicles()["sotka"]["crew"] == crew
    desk.write("club/a.gk", tank("sotka"))
    assert found("club") == []


@pytest.mark.parametrize(
    ("uses", "code"),
    [
        ("../finlnd", "no-such-pack"),
        (".", "cycle"),
        ("a.gk", "no-such-pack"),
        ("../empty", "no-such-pack"),
        ("../bad.zip", "unreadable"),
        ("{a: b}", "bad-value"),
        ("n" * 400, "no-such-pack"),
    ],
    ids=lambda text: text[:12],
)
def test_a_pack_that_cannot_be_used_has_its_line(desk, finland, uses, code):
    desk.write("bad.zip", "PK but no more")
    Path("empty").mkdir()
    desk.write("club/gkdsl.yaml", f"name: Club\nuses:\n  - ../finland\n  - {uses}\n")
    assert found("club") == [(code, "club/gkdsl.yaml", 4)]


def test_a_missing_pack_gets_a_suggestion_and_no_echoes(desk, finland):
    desk.write("club/gkdsl.yaml", "uses: [../finlnd]\n")
    assert [problem["hint"] for problem in gkdsl.check("club")] == ["Did you mean `../finland`?"]


def test_a_ring_of_packs(desk, finland):
    desk.write("finland/gkdsl.yaml", "name: Winter War\nuses: [../club]\n")
    [problem] = gkdsl.check("club")
    assert (problem["file"], problem["line"]) == ("finland/gkdsl.yaml", 2)
    assert "Club → Winter War → Club" in problem["message"]


def test_a_packs_error_is_reported_and_its_warning_waits_until_it_is_used(desk, finland):
    desk.write("finland/b.gk", tank("early", year=1939, weapons="mp42(ammo: 30)"))
    assert found("club") == []
    desk.write("club/b.gk", "force f { units: early }")
    assert found("club") == [("wrong-year", "finland/b.gk", 11)]
    desk.write("finland/c.gk", tank("broken", crew="many"))
    assert ("bad-value", "finland/c.gk", 5) in found("club")


@pytest.mark.parametrize("path", ["../../secret.png", "link.png"])
def test_a_packs_picture_must_be_inside_it(desk, finland, path):
    Path("finland/cards/link.png").symlink_to(desk.write("secret.png", picture("red")).resolve())
    desk.write("finland/cards/units.gk", tank("sotka", image=f'"{path}"'))
    [problem] = gkdsl.check("club")
    assert problem["message"].endswith("is outside the pack.")


def test_a_zip_is_measured_before_it_is_read_and_cannot_reach_out(desk, finland):
    with zipfile.ZipFile("big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.gk", "#" * 9 * 1024**2)
        archive.writestr("../outside.gk", "vehicle broken")
        archive.writestr("C:/outside.gk", "vehicle broken")
    desk.write("club/gkdsl.yaml", "uses: [../finland, ../big.zip]\n")
    assert found("club") == []
    with zipfile.ZipFile("big.zip", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("b.gk", "#" * 9 * 1024**2)
    assert found("club") == [("limit", "club/gkdsl.yaml", 1)]


@pytest.mark.parametrize("pack", ["finland", *slow("finland.zip")])
@pytest.mark.parametrize("uses", ["../private", "{top}/private", "cards/../../private", "~"])
def test_a_pack_cannot_use_what_is_outside_it(desk, finland, tmp_path, monkeypatch, pack, uses):
    monkeypatch.setenv("HOME", str(tmp_path / "private"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "private"))
    desk.write("private/a.gk", tank("secret"))
    desk.write("finland/gkdsl.yaml", f"uses: ['{uses.format(top=tmp_path)}']")
    if pack.endswith(".zip"):
        zipped("finland")
    desk.write("club/gkdsl.yaml", f"uses: [../{pack}]")
    desk.write("club/b.gk", "vehicle mine extends secret")
    assert found("club") == [("outside-pack", f"{pack}/gkdsl.yaml", 1)]
    assert desk.run("build", "club", "--only", "secret").status == 1
    desk.write("club/gkdsl.yaml", f"uses: [../{pack}, ../private]")
    assert found("club") == []


@pytest.mark.parametrize("link", ["b.gk", *slow("more", "rules/mine.yaml", "rules", "gkdsl.yaml")])
def test_a_packs_link_cannot_lead_outside_it(desk, finland, link):
    desk.write("private/b.gk", tank("secret"))
    desk.write("private/more/b.gk", tank("other_secret"))
    desk.write("private/gkdsl.yaml", "name: Secret")
    table = (CARDS / "gear_krieg/rules/size_to_mass.yaml").read_text("utf-8")
    desk.write("private/rules/mine.yaml", table.replace("size_to_mass", "mine"))
    path = Path("finland", link)
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(Path("private", link).resolve())
    errors = [(p["code"], p["file"]) for p in gkdsl.check("club") if p["severity"] == "error"]
    assert errors == [("outside-pack", str(path))]
    assert "secret" not in desk.run("list", "secret", "club").out.lower()
    desk.write("club/gkdsl.yaml", "uses: [../finland, ../private]")
    desk.ok("check", "club")


def test_a_pack_may_hold_packs_which_are_held_to_it(desk, finland):
    desk.write("finland/gkdsl.yaml", "uses: [packs/a]")
    desk.write("finland/packs/a/gkdsl.yaml", "uses: [../b]")
    desk.write("finland/packs/b/b.gk", tank("inner"))
    assert found("club") == []
    desk.write("private/a.gk", tank("secret"))
    Path("finland/packs/c").symlink_to(Path("private").resolve())
    desk.write("finland/packs/a/gkdsl.yaml", "uses: [../b, ../c]")
    assert {code for code, _, _ in found("club")} == {"outside-pack"}


def test_a_packs_book_and_fonts_are_never_read(desk, finland):
    desk.write("private/diary.md", "Dear diary")
    settings = "book: {chapters: ../private/diary.md}\nprint: {fonts: ../private}"
    desk.write("finland/gkdsl.yaml", settings)
    desk.ok("build", "club", "--format", "book")
    assert "diary" not in " ".join(pdf_text("build/gear_krieg-book.pdf"))


def test_a_path_to_another_computer_is_known_by_its_spelling():
    here, shared = PureWindowsPath("C:/club"), PureWindowsPath("//NAS/games/club")
    assert is_on_another_computer(here / "//elsewhere/share/a.png", [here, shared])
    assert not is_on_another_computer(shared / "//nas/games/finland", [shared])
    assert not is_on_another_computer(here / "D:/finland", [here])


class FindersMember(zipfile.ZipInfo):
    def _encodeFilenameFlags(self):
        return unicodedata.normalize("NFD", self.filename).encode(), 0


@pytest.mark.parametrize("pack", [*slow("Spähtrupp"), "Spähtrupp.zip"])
def test_names_are_found_as_on_a_mac(desk, pack):
    contents = {
        "Spähtrupp/GKDSL.yaml": b"name: Scouts",
        "Spähtrupp/a.gk": (
            tank("a", image='"räder/Spähwagen.png"') + tank("b", image='"tank.png"')
        ).encode(),
        "Spähtrupp/Räder/Spähwagen.png": picture("red"),
        "Spähtrupp/Tank.PNG": picture("blue"),
    }
    with zipfile.ZipFile(unicodedata.normalize("NFD", "Spähtrupp.zip"), "w") as archive:
        for name, content in contents.items():
            archive.writestr(FindersMember(name), content)
            archive.writestr(FindersMember(f"__MACOSX/{name}"), b"")
            desk.write(unicodedata.normalize("NFD", name), content)
    desk.write("club/Text/Intro.MD", "![](map.png) [Top](intro.md)")
    desk.write("club/Text/Map.png", picture("red"))
    desk.write("club/Fonts/none", "")
    more = "book: {chapters: text/intro.md}\nprint: {fonts: fonts}"
    desk.write("club/gkdsl.yaml", f"uses: ../{pack.lower()}\n{more}")
    assert desk.ok("build", "club", "--format", "pdf,book", "--only", "a,b").err == ""
    assert len(next(pages()).images) == 2
    assert "Scouts" in pdf_text()[0]
    desk.write("club/Text/Intro.MD", "![](mapp.png)")
    assert "Did you mean `Map.png`?" in desk.run("check", "club").err


def test_the_projects_house_rules_price_everything(desk, finland):
    desk.write("finland/gkdsl.yaml", HEAVIER + "  prefer_computed: yes\n  quality: {elite: 4}\n")
    [problem] = gkdsl.check("club")
    assert (problem["code"], problem["file"], problem["line"]) == (
        "pack-rules",
        "club/gkdsl.yaml",
        2,
    )
    assert "`vehicle_estimate.divisor` is 2 there and 3 here" in problem["message"]
    assert "`prefer_computed` is yes there and no here" in problem["message"]
    assert "elite" not in problem["message"]
    assert gkdsl.explain("unused", "club")["tv"]["value"] == TANK_TV
    desk.write("club/gkdsl.yaml", f"uses: [../finland]\n{HEAVIER}  prefer_computed: yes\n")
    assert found("club") == []
    assert gkdsl.explain("unused", "club")["tv"]["value"] == 49


COMBAT = "gear_krieg: {vehicle_formula: combat}"
# It is at its default value, so all that it does is to choose its formula.
COEFFICIENT = "gear_krieg: {vehicle_estimate: {divisor: 3}}"
CALIBRATION = """\
format: 1
game: gear_krieg
fitted_to: printed
cards: 60
held_out: {mean_error: 3, median_error: 1, worst_error: 12}
coefficients: {vehicle_estimate: {divisor: 3}}
"""


@pytest.mark.parametrize(
    ("theirs", "ours", "difference"),
    [
        (COMBAT, COEFFICIENT, "combat there and silhouette here"),
        (COMBAT, CALIBRATION, "combat there and silhouette here"),
        (COEFFICIENT, "", "silhouette there and combat here"),
        (CALIBRATION, "", "silhouette there and combat here"),
        (SILHOUETTE, COEFFICIENT, None),
        (SILHOUETTE, CALIBRATION, None),
        (COMBAT, "", None),
    ],
    ids=lambda text: str(text)[:28],
)
def test_a_pack_priced_by_another_formula_gets_a_warning(desk, theirs, ours, difference):
    for folder, rules, uses in (("pack", theirs, ""), ("club", ours, "uses: [../pack]\n")):
        desk.write(f"{folder}/gkdsl.yaml", uses if rules == CALIBRATION else uses + rules)
        if rules == CALIBRATION:
            desk.write(f"{folder}/rules/calibration.yaml", rules)
    desk.write("pack/a.gk", tank())
    there, here = (gkdsl.explain("tank", folder)["tv"]["value"] for folder in ("pack", "club"))
    warnings = [p["message"] for p in gkdsl.check("club") if p["code"] == "pack-rules"]
    if difference:
        assert there != here and f"`vehicle_formula` is {difference}" in warnings[0]
    else:
        assert (there, warnings) == (here, [])


def test_a_packs_new_table_is_taken_and_its_replacement_is_not(desk, finland):
    usual = (CARDS / "gear_krieg/rules/size_to_mass.yaml").read_text("utf-8")
    desk.write("finland/rules/size_to_mass.yaml", usual.replace("[9, 17, 22]", "[9, 17, 25]"))
    desk.write(
        "finland/rules/frost.yaml", "title: F\nsource: S\ncolumns: {a: {type: text}}\nrows: [[b]]"
    )
    [problem] = gkdsl.check("club")
    assert problem["message"].endswith("it has its own table `size_to_mass`.")
    tables = gkdsl.load("club")["gear_krieg"]["tables"]
    assert (tables["size_to_mass"]["bundled"], tables["frost"]["bundled"]) == (True, False)


def test_settings_deeper_in_a_project_are_named_until_they_are_a_pack(desk):
    desk.write("club/gkdsl.yaml", "name: Club\n")
    desk.write("club/theirs/gkdsl.yaml", HEAVIER)
    desk.write("club/theirs/cards/a.gk", tank())
    [problem] = gkdsl.check("club")
    assert (problem["code"], problem["file"]) == ("nested-project", "club/theirs/gkdsl.yaml")
    assert "`uses: [theirs]`" in problem["hint"]
    assert list(vehicles()) == ["tank"]
    desk.write("club/gkdsl.yaml", f"uses: [theirs]\n{HEAVIER}")
    assert "0 records in 0 files, with 1 pack: no problems" in desk.ok("check", "club").out


def test_an_import_knows_the_packs_records(desk, finland):
    desk.write("finland/b.gk", record('perk skis "Snow Skis"', points=2))
    desk.write("new.csv", "Name,Extends,Perks\nMine,unused,Snow Skis\n")
    assert desk.ok("import", "new.csv", "--out", "club/new.gk").err == ""
    assert vehicles()["mine"]["perks"][0]["id"] == "skis"


@pytest.mark.parametrize("wrapper", ["finland/", "shared/finland/"])
def test_a_zip_may_hold_more_than_the_pack(desk, finland, wrapper):
    zipped("finland", wrapper)
    with zipfile.ZipFile("finland.zip", "a") as archive:
        archive.writestr("README.txt", "Enjoy")
    desk.write("club/gkdsl.yaml", "uses: ../finland.zip\n")
    assert vehicles()["sotka"]["pack"] == {"name": "Winter War", "revision": 3}


def test_naming_only_part_of_a_pack_warns_that_its_settings_are_lost(desk, finland):
    desk.write("club/gkdsl.yaml", "uses: ../finland/cards\n")
    assert "`uses: [../finland]`" in desk.run("check", "club").err


def test_an_amended_card_does_not_pass_for_the_packs(desk, finland):
    desk.ok("build", "club", "--format", "pdf")
    assert "amended" in pdf_text()[0].lower()


@pytest.mark.parametrize(
    ("uses", "hint"),
    [
        ("../finland", "`../finland.zip`"),
        ("../a, ../b", "`uses: [../a, ../b]`"),
        (r'"..\finland"', "Write a path with `/`"),
        (r'"..\pack"', "Write a path with `/`"),
        (r'"C:\Users"', "Write a path with `/`"),
    ],
)
def test_a_mistake_in_uses_gets_the_right_hint(desk, finland, uses, hint):
    zipped("finland")
    desk.write("club/gkdsl.yaml", f"uses: {uses}\n")
    assert hint in desk.run("check", "club").err


def test_a_zip_is_not_taken_for_a_source(desk, finland):
    zipped("finland")
    assert "name it in `uses`" in desk.run("check", "finland.zip").err
