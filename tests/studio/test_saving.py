"""Nothing is lost, and only the project's own files are touched."""

import io
import os
from pathlib import Path

import pytest
from PIL import Image

import gkdsl

from support import record, tank

ID = "record=gear_krieg:vehicle:tank"
TANK = f"/design?{ID}"
A = Path("cards/a.gk")


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def form_of(shown, **fields):
    [form] = shown.page.xpath("//form")
    return form.action, {**dict(form.fields), **fields}


def test_keystrokes_in_one_box_are_one_step_to_undo_and_redo(studio):
    shown = studio.get(TANK)
    for form, typed in (("crew", "3"), ("armor", "1"), ("armor", "15")):
        shown = studio.submit(shown, f"form-{form}", typed)
    undone = studio.post("/undo")
    assert (A.read_text(), undone.place) == (tank(crew=3), TANK)
    assert undone.note("message") == "Undone: the change to armor of Tank"
    studio.post("/undo")
    assert A.read_text() == tank()
    studio.post("/redo"), studio.post("/redo")
    assert A.read_text() == tank(crew=3, armor=15)


def test_a_stale_form_overwrites_nothing(studio, desk):
    shown = studio.get(TANK)
    theirs = tank(armor=20, weapons="light_mg(arc: T, ammo: 80), kwk_50mm_l60(arc: T, ammo: 80)")
    desk.write(A, theirs)  # and the studio has not yet noticed
    assert "is now 20" in studio.submit(shown, "form-armor", "15").text
    for form in ("form-weapons/0/ammo", "tools-weapons/0"):
        assert studio.submit(shown, form).status == 409
    assert A.read_text() == theirs
    # A field that nobody else has touched can still be changed.
    assert studio.submit(shown, "form-crew", "3").status == 200
    assert A.read_text() == theirs.replace("crew: 4", "crew: 3")


def test_a_failed_save_says_why_and_leaves_the_file_whole(studio, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    before, shown = everything(), studio.get(TANK)
    monkeypatch.setattr(os, "replace", full)
    refused = studio.submit(shown, "form-armor", "15")
    assert (refused.status, everything()) == (422, before)
    assert "no space left" in refused.text.lower()


def test_renaming_updates_every_use(studio, desk):
    desk.write(
        "cards/b.gk", "vehicle b extends tank  # tank\n" + record("force f", units="2 x tank")
    )
    studio.app.files_changed(set())
    before = everything()
    asked = studio.get(f"/rename?{ID}")
    assert "F, B too" in asked.text or "B, F too" in asked.text
    assert studio.post(*form_of(asked, id="b")).status == 422
    assert studio.post(*form_of(asked, id="beast")).place.endswith(":beast")
    assert "extends beast  # tank\n" in Path("cards/b.gk").read_text()
    assert gkdsl.check("cards") == []
    studio.post("/undo")
    assert everything() == before


def test_deleting_says_what_uses_it(studio, desk):
    asked = studio.get(f"/delete?{ID}")
    assert "Nothing else uses it" in asked.text
    desk.write("cards/b.gk", record('force f "First Company"', units="tank"))
    assert studio.post(*form_of(asked)).status == 409
    asked = studio.get(f"/delete?{ID}")
    assert "used by: First Company" in asked.text
    assert "1 problem" in studio.post(*form_of(asked)).text
    assert "tank" not in A.read_text()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (tank().rstrip("}\n"), "never closed"),
        (tank(role='"Open'), "Line 12"),
        (tank("other"), "must still start with"),
        (tank() + tank("second"), "one record"),
        ("", "one record"),
    ],
)
def test_source_that_would_spoil_its_neighbours_is_not_saved(studio, text, words):
    refused = studio.submit(studio.get(f"/source?{ID}"), "text", text=text)
    assert (refused.status, A.read_text()) == (422, tank())
    assert words in refused.text


def test_source_is_saved_with_its_problems_marked(studio, desk):
    desk.write(A, f"# Before\n\n{tank()}# After\n".replace("\n", "\r\n"))
    studio.app.files_changed(set())
    text = tank().replace("armor", "armuor")
    shown = studio.submit(studio.get(f"/source?{ID}"), "text", text=text)
    assert A.read_bytes().decode() == f"# Before\n\n{text}# After\n".replace("\n", "\r\n")
    [mark] = shown.page.xpath("//*[@data-line]")
    assert [mark.get(f"data-{name}") for name in ("line", "column", "length")] == ["8", "3", "6"]


def test_a_broken_file_is_fixed_whole(studio, desk):
    desk.write(A, tank().replace("{", "{ {"))
    studio.app.files_changed(set())
    [link] = {*studio.get("/units").page.xpath("//*[@id='problems']//a/@href")}
    shown = studio.submit(studio.get(link[1:]), "text", text=tank())
    assert (A.read_text(), shown.page.find_class("problem")) == (tank(), [])


def test_no_request_reaches_a_file_that_is_not_the_projects(studio, desk, tmp_path_factory):
    outside = desk.write(tmp_path_factory.mktemp("other") / "b.gk", tank("linked"))
    desk.write("secret.txt", "secret")
    Path("cards/link.gk").symlink_to(outside)
    studio.app.files_changed(set())
    for name in ("secret.txt", outside, os.path.relpath(outside), "cards/../secret.txt"):
        assert studio.get(f"/file?name={name}").status == 404
        assert studio.post(f"/file?name={name}", {"text": ""}).status == 422
    shown = studio.get("/design?record=gear_krieg:vehicle:linked")
    assert "outside the project" in studio.submit(shown, "form-armor", "15").text
    assert outside.read_text() == tank("linked")


def test_a_picture_is_kept_in_the_project_and_undone_with_its_line(studio):
    before, shown, picture = everything(), studio.get(TANK), io.BytesIO()
    Image.new("RGB", (60, 40), "olive").save(picture, "PNG")
    refused = studio.submit(shown, "form-image", files=[("picture", "a.png", b"no picture")])
    assert (refused.status, everything()) == (422, before)
    studio.submit(shown, "form-image", files=[("picture", "../../a.gk", picture.getvalue())])
    [kept] = Path("pictures").iterdir()
    assert (kept.suffix, kept.read_bytes()) == (".png", picture.getvalue())
    assert kept.name in A.read_text()
    assert gkdsl.check(".") == []
    studio.post("/undo")
    assert everything() == before


def drop_picture(studio, color):
    """Returns the file that it is kept in."""
    Image.new("RGB", (6, 4), color).save(picture := io.BytesIO(), "PNG")
    studio.submit(studio.get(TANK), "form-image", files=[("picture", "a.png", picture.getvalue())])
    return next(path for path in Path("pictures").iterdir() if path.name in A.read_text())


def test_a_replaced_picture_goes_and_undo_brings_it_back(studio):
    drop_picture(studio, "red")
    before, new = everything(), drop_picture(studio, "blue")
    assert list(Path("pictures").iterdir()) == [new]
    studio.post("/undo")
    assert everything() == before


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("cards/b.gk", 'vehicle other extends t26 {{ image: "{}" }}'),
        ("cards/b.gk", '# image: "{}"'),
        ("cards/a.gk.bak", "{}"),
        ("book/one.md", "![]({})"),
        ("gkdsl.yaml", "book: {{cover: {}}}"),
    ],
)
def test_a_replaced_picture_stays_while_anything_names_it(desk, studio, file, text):
    old = drop_picture(studio, "red")
    desk.write(file, text.format(old.as_posix()).encode("utf-16"))
    assert drop_picture(studio, "blue") != old and old.exists()


@pytest.mark.parametrize("name", ["mine.png", "tank-0123abcd.png"])
def test_a_picture_that_the_user_put_there_is_never_deleted(desk, studio, name):
    own = drop_picture(studio, "red").rename(f"pictures/{name}")
    desk.write(A, tank(image=f'"pictures/{name}"'))
    studio.app.files_changed(set())
    assert drop_picture(studio, "blue") != own and own.exists()


def test_a_picture_stays_while_its_name_is_retyped(studio):
    old = drop_picture(studio, "red")
    studio.app.save("typing", {A: tank(image='"pictures/ta"')}, TANK)
    assert old.exists()


@pytest.mark.parametrize("name", ["nosuch.gk", "nosuch.zip"])
def test_a_file_that_does_not_exist_is_not_taken_for_a_new_project(desk, name):
    assert "There is no such file" in desk.run("studio", name, "--no-browser").err


def test_text_from_a_pack_stays_text(studio, desk, tmp_path_factory):
    pack, words = tmp_path_factory.mktemp("pack"), "<blink id=x>`<blink>`'\\\"><blink>"
    perk = record(f'perk p "{words}"', effect=f'"{words}"', points=1)
    desk.write(pack / "a.gk", perk + tank("theirs", words, role=f'"{words}"', perks="p"))
    desk.write("gkdsl.yaml", f"name: <blink>\nuses: {pack.as_posix()}\n")
    desk.write(A, "vehicle tank extends theirs { role: none }\nforce f { units: theirs }")
    studio.app.files_changed(set())
    places = ["/units", "/new?kind=vehicle", TANK, "/design?record=gear_krieg:force:f"]
    places += [f"/{view}?record=gear_krieg:vehicle:theirs" for view in ("design", "source")]
    pages = [studio.get(place) for place in [*places, "/design?record=<blink>"]]
    pages += map(studio.get, pages[2].page.xpath("//@data-load | //@data-dialog"))
    assert [shown.place for shown in pages if shown.page.xpath("//blink")] == []
    assert all("<blink id=x>" in shown.text for shown in pages[1:6])
