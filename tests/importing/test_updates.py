"""An update keeps campaigns' logs, pictures and variants right, and stops only when it must."""

import csv
import io
import re
from pathlib import Path

import pytest
from PIL import Image
from python_calamine import CalamineWorkbook
from sheets import ROW, as_csv, as_workbook, codes

import gkdsl

from support import tank

WAR = Path("cards/war.gk")
CAMPAIGN = """
force rats "Rats" { units: crusader_3, matilda_2 }
force korps "Korps" { units: ox }
campaign sand "Sand" {
  tv: 900
  year: 1942
  figures: t26(supply: 2)
  commands: korps, rats
  battles: wire, ridge
}
battle wire "Wire" {
  victory_points: korps(2), rats(0)
  absent: "Rats #1"
}
battle ridge "Ridge" { victory_points: korps(1), rats(0) }
"""


def sheet(kind):
    return Path(f"build/csv/gear_krieg/{kind}.csv")


def read(kind):
    return list(csv.DictReader(io.StringIO(sheet(kind).read_text("utf-8-sig"), newline="")))


def edit(kind, id_, copy=False, **cells):
    rows = read(kind)
    new = next(row for row in rows if row["id"] == id_) | cells
    rows = [*rows, new] if copy else [new if row["id"] == id_ else row for row in rows]
    sheet(kind).write_bytes(as_csv(*rows).encode("utf-8-sig"))
    return sheet(kind)


def sources():
    return {path: path.read_bytes() for path in Path().rglob("*.gk")}


def errors():
    return [one["code"] for one in gkdsl.check() if one["severity"] == "error"]


@pytest.fixture
def war(desk, prepare):
    prepare(export_the_war, desk)


def export_the_war(desk):
    desk.write(WAR, CAMPAIGN + tank("ox"))
    desk.ok("campaign", "sand", "--record")
    desk.ok("build", "--format", "csv")


def swap(desk):
    desk.write(WAR, WAR.read_text().replace("crusader_3, matilda_2", "matilda_2, crusader_3"))
    desk.ok("campaign", "sand", "--record")


@pytest.mark.parametrize("new_row", [{}, {"copy": True, "id": "pass"}])
def test_a_label_that_has_moved_since_the_export_is_a_conflict(desk, war, new_row):
    swap(desk)
    before, path = sources(), edit("battles", "ridge", lost='"Rats #1"', **new_row)
    result = desk.run("import", path, "--update")
    assert ("conflict" in codes(result), sources()) == (True, before)
    assert "labels have changed since the export" in result.err
    desk.ok("import", path, "--update", "--prefer", "sheet")
    assert any(b'lost: "Rats #1"' in text for text in sources().values())


def test_moved_labels_do_not_stop_a_cell_that_names_no_unit(desk, war):
    swap(desk)
    desk.ok("import", edit("battles", "ridge", holds_field="rats"), "--update")
    assert "holds_field: rats" in WAR.read_text()


def test_a_purchase_or_a_loss_moves_no_label(desk, war):
    desk.ok("import", edit("battles", "wire", requests="t26(korps, roll: 6)"), "--update")
    for label in ('"Rats #1"', '"Rats #2"'):
        desk.ok("import", edit("battles", "ridge", lost=label), "--update")
        assert f"lost: {label}" in WAR.read_text()


@pytest.mark.parametrize(
    ("units", "label"),
    [
        ("matilda_2, crusader_3", "Rats #2"),
        ('crusader_3(name: "Ajax"), matilda_2', "Ajax"),
        ("matilda_2", "Rats #1 (removed)"),
    ],
)
def test_the_log_follows_an_update_of_its_force(desk, war, units, label):
    desk.ok("import", path := edit("forces", "rats", units=units), "--update")
    assert (f'absent: "{label}"' in WAR.read_text(), errors()) == (True, [])
    assert "Nothing has changed" in desk.ok("import", path, "--update").out


def test_a_force_and_its_log_in_one_update_get_a_hint_that_can_be_followed(desk, war):
    forces = edit("forces", "rats", units="matilda_2, crusader_3")
    battles, before = edit("battles", "ridge", lost='"Rats #1"'), sources()
    result = desk.run("import", forces, battles, "--update")
    assert ("two steps" in result.err, sources()) == (True, before)
    for path in (battles, forces):
        desk.ok("import", path, "--update")
    assert 'lost: "Rats #2"' in WAR.read_text()


def test_the_log_follows_an_import_over_its_force(desk):
    def run(units):
        path = desk.write("forces.csv", as_csv({"Name": "Rats", "Units": units}))
        desk.ok("import", path, "--out", "cards/rats.gk", "--force")

    run("crusader_3, matilda_2")
    desk.write(WAR, re.sub("force rats.*", "", CAMPAIGN) + tank("ox"))
    desk.ok("campaign", "sand", "--record")
    run("matilda_2, crusader_3")
    assert ('absent: "Rats #2"' in WAR.read_text(), errors()) == (True, [])


@pytest.mark.parametrize("flags", [["--update"], ["--out", "cards/ox.gk", "--force"]])
def test_a_campaign_is_recorded_before_a_price_changes(desk, flags):
    def price():
        return gkdsl.load()["gear_krieg"]["vehicles"]["ox"]["tv"]["value"]

    desk.ok("import", desk.write("v.csv", as_csv(ROW | {"Name": "Ox"})), "--out", "cards/ox.gk")
    desk.write(WAR, CAMPAIGN)
    old = price()
    desk.ok("import", desk.write("v.csv", as_csv(ROW | {"Name": "Ox", "Threat Value": 99})), *flags)
    assert price() != old
    assert re.search(rf"ox\(korps, .*paid: {old}\b", WAR.read_text())


def picture(desk, path, color):
    Image.new("RGB", (9, 9), color).save(desk.write(path, b""))


@pytest.fixture
def elk(desk):
    desk.write("gkdsl.yaml", "")
    desk.write("cards/finns/a.gk", 'vehicle elk "Elk" extends t26 { image: "art/elk.png" }\n')
    picture(desk, "cards/finns/art/elk.png", "red")
    desk.ok("build", "--format", "csv")


@pytest.mark.parametrize("has_a_namesake", [False, True])
@pytest.mark.parametrize("flags", [["--update"], ["--out", "cards/imported.gk"]])
def test_a_copied_row_keeps_its_picture(desk, elk, has_a_namesake, flags):
    if has_a_namesake:
        picture(desk, "cards/art/elk.png", "blue")
    desk.ok("import", edit("vehicles", "elk", copy=True, id="elk2"), *flags)
    assert ('"finns/art/elk.png"' in Path("cards/imported.gk").read_text(), errors()) == (True, [])
    if "--update" in flags:
        assert "Nothing has changed" in desk.ok("import", sheet("vehicles"), "--update").out


@pytest.mark.parametrize("cells", [{"image": "gone.png"}, {"perks": "side_skirts"}])
def test_a_new_row_that_would_give_an_error_is_not_written(desk, elk, cells):
    before = sources()
    result = desk.run("import", edit("vehicles", "elk", copy=True, id="b", **cells), "--update")
    assert (result.status, sources()) == (1, before)
    assert "inside .," not in result.err


VARIANTS = tank("elk", weapons="m3_75mm(arc: F, ammo: 60)") + (
    "vehicle elk2 extends elk {\n  add weapons: light_mg(arc: F, ammo: 100)\n}\n"
)


def replace_in_weapons(id_, old, new):
    cell = next(row["weapons"] for row in read("vehicles") if row["id"] == id_)
    return edit("vehicles", id_, weapons=cell.replace(old, new))


@pytest.mark.parametrize("more", ["", ", light_mg(arc: T, ammo: 5)"])
def test_a_variants_list_follows_its_parent_when_both_are_edited(desk, more):
    desk.build(VARIANTS, "--format", "csv")
    replace_in_weapons("elk", "60", "70")
    desk.ok("import", path := replace_in_weapons("elk2", "100)", f"200){more}"), "--update")
    expected = VARIANTS.replace("ammo: 60", "ammo: 70").replace("100)", f"200){more}")
    assert Path("cards/a.gk").read_text() == expected
    assert "Nothing has changed" in desk.ok("import", path, "--update").out
    # The cell still has the parent's old figure.
    result = desk.run("import", replace_in_weapons("elk2", "200", "300"), "--update")
    assert codes(result) == ["conflict"]


def test_a_later_edit_does_not_bring_back_a_parents_old_entry(desk):
    desk.build(VARIANTS, "--format", "csv")
    desk.ok("import", replace_in_weapons("elk", "60", "70"), "--update")
    desk.run("import", replace_in_weapons("elk2", "100", "200"), "--update")
    assert "ammo: 60" not in Path("cards/a.gk").read_text()


@pytest.mark.parametrize(
    "fault",
    [("gkdsl.yaml", "book: {chapters: [gone.md]}"), ("cards/b.gk", tank("b", armor="banana"))],
)
def test_an_unrelated_error_does_not_stop_an_update(desk, fault):
    desk.build(tank("a"), "--format", "csv")
    desk.write(*fault)
    assert "warning" in desk.ok("import", edit("vehicles", "a", crew=2), "--update").err
    assert Path("cards/a.gk").read_text() == tank("a", crew=2)


@pytest.mark.parametrize(
    "fault", ["perk p { points: many }", "perk p { points: 1\n points: 2 }", "perk p\nperk P"]
)
def test_a_failed_update_points_into_the_file_as_it_still_is(desk, fault):
    def places(result):
        return re.findall(r"a\.gk:\d+:\d+", result.err)

    desk.build(tank("a"), "--format", "csv")
    desk.write("cards/a.gk", tank("a") + fault)
    # The role adds a line above the fault, and then the speed is rejected.
    result = desk.run("import", edit("vehicles", "a", role="Scout", ground_combat=99), "--update")
    assert "combat-above-top" in result.err
    assert places(result) == places(desk.run("check")) != []


def test_an_error_in_a_rows_own_record_stops_an_update(desk):
    desk.build(tank("a"), "--format", "csv")
    desk.write("cards/a.gk", text := tank("a", armor="banana"))
    assert desk.run("import", edit("vehicles", "a", crew=2), "--update").status == 1
    assert Path("cards/a.gk").read_text() == text


@pytest.mark.parametrize("name", ["blank", pytest.param("reference", marks=pytest.mark.slow)])
def test_an_error_in_a_record_does_not_stop_a_format_that_has_none(desk, name):
    desk.build(tank(armor="banana"), "--format", name)
    assert Path(f"build/gear_krieg-{name}.pdf").exists()
    assert desk.run("build", "--format", f"{name},json").status == 1


def test_a_conflict_shows_the_part_of_a_list_that_differs(desk):
    guns = ", ".join(f"light_mg(arc: {arc}, ammo: 100)" for arc in ("F", "T", "L", "FF"))
    text = tank("a", weapons=f"{guns}, m3_75mm(arc: F, ammo: 61), {guns.replace('100', '9')}")
    desk.build(text, "--format", "csv")
    desk.write("cards/a.gk", text.replace("61", "72"))
    message = desk.run("import", replace_in_weapons("a", "61", "83"), "--update").err
    assert re.search(r"m3_75mm\(arc: F, ammo: 83.*m3_75mm\(arc: F, ammo: 72", message, re.S)


def test_a_tab_of_notes_in_an_exported_workbook_is_left_out(desk):
    desk.build(tank("a"), "--format", "xlsx")
    header, *rows = (
        CalamineWorkbook.from_path("build/gear_krieg.xlsx")
        .get_sheet_by_name("vehicles")
        .to_python()
    )
    vehicles = [dict(zip(header, row, strict=True)) | {"crew": 2} for row in rows]
    book = as_workbook(Vehicles=vehicles, Scratch=[{"Name": "Paint", "Cost": 12}])
    result = desk.ok("import", desk.write("a.xlsx", book), "--update")
    assert "note[left-out]" in result.err and "Scratch" in result.err
    assert sources() == {Path("cards/a.gk"): tank("a", crew=2).encode()}
