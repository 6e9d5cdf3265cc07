"""Download the project: all that it uses, and nothing else."""

import io
import zipfile
from pathlib import Path

import pytest
from PIL import Image

import gkdsl

from support import tank

SETTINGS = """name: holiday
uses: [packs/north, "packs/far south.zip"]  # and holiday/photo.jpg
print:
  fonts: fonts
book:
  cover: cover art.jpg
  chapters:
    - text/one.md
"""
UNIT = tank(image='"pictures/elk (1).jpg"', source='"holiday/photo.jpg"')
USED = {
    "gkdsl.yaml",
    "cards/a.gk",
    "pictures/elk (1).jpg",
    "cover art.jpg",
    "text/one.md",
    "text/a map.jpg",
    "fonts/",
    "fonts/more/a.otc",
    "packs/north/gkdsl.yaml",
    "packs/north/cards/b.gk",
    "packs/north/b.jpg",
    "packs/far south.zip",
}
STRAYS = ("passwords.yaml", "notes.md", "fonts/receipt.md", "packs/north/passwords.yaml")
STRAYS += ("backup/a.gk.bak", "build/a.json", "packs/north/backups/b.gk.bak")
PHOTOS = ("holiday/photo.jpg", "pictures/unused.jpg", "packs/north/unused.jpg", "b.jpg")


def photo():
    Image.new("RGB", (9, 9)).save(saved := io.BytesIO(), "JPEG", comment="Ash Lane")
    return saved.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def download(studio):
    return unzipped(studio.post("/export/project").response.body)


@pytest.fixture(autouse=True)
def project(desk, studio):
    for name in (*USED - {"fonts/"}, *STRAYS, *PHOTOS):
        desk.write(name, photo() if name.endswith(".jpg") else "")
    desk.write("gkdsl.yaml", SETTINGS)
    desk.write("cards/a.gk", f'{UNIT}# image: "holiday/photo.jpg"\n')
    desk.write("text/one.md", "![Map](a%20map.jpg)\n\n<!-- ![](../holiday/photo.jpg) -->")
    desk.write("packs/north/cards/b.gk", tank("north", image='"b.jpg"'))
    with zipfile.ZipFile("packs/far south.zip", "w") as archive:
        archive.writestr("south/cards/c.gk", tank("south", image='"c.jpg"'))
        archive.writestr("south/c.jpg", photo())
        archive.writestr("south/unused.jpg", photo())


def test_it_has_what_is_used_with_no_metadata_and_opens_whole(desk, studio):
    assert gkdsl.check(".") == []
    files = download(studio)
    assert set(files) == USED
    inner = unzipped(files["packs/far south.zip"])
    assert set(inner) == {"far south/cards/c.gk", "far south/c.jpg"}
    assert not any(b"Ash Lane" in content for content in (*files.values(), *inner.values()))
    assert b"Ash Lane" in Path("cover art.jpg").read_bytes()
    for name in USED - {"fonts/"}:
        desk.write(f".copy/{name}", files[name])
    assert gkdsl.check(".copy") == []


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("gkdsl.yaml", "name:", "nmae:"),
        ("gkdsl.yaml", '.zip"]', '.zip"'),
        ("gkdsl.yaml", "  cover", "\tcover"),
        ("cards/a.gk", "vehicle", "vehicel"),
        ("cards/a.gk", "{", "extends nonsuch {"),
        ("cards/a.gk", "  image:", "  imgae:"),
        ("cards/a.gk", "  image:", "  image"),
        ("cards/a.gk", '(1).jpg"', "(1).jpg"),
        ("cards/a.gk", '"pictures/elk (1).jpg"', "pictures/elk (1).jpg"),
        ("cards/a.gk", "Tank", "Sp\udce4h"),
        ("text/one.md", "<!-- ![](../holiday/photo.jpg) -->", ">" * 30 + " deep"),
        ("packs/north/gkdsl.yaml", "", "uses: ["),
        (
            "packs/north/gkdsl.yaml",
            "",
            "book: {chapters: ../../notes.md, cover: ../../b.jpg}\nx: y",
        ),
    ],
)
def test_a_mistake_changes_nothing_in_it(desk, studio, file, old, new):
    content = Path(file).read_text().replace(old, new, 1).encode(errors="surrogateescape")
    desk.write(file, content)
    assert desk.run("check", ".").status == 1
    files = download(studio)
    assert set(files) | {"fonts/"} == USED
    assert files[file] == content


def test_a_picture_that_was_added_in_the_studio_outlasts_a_typo_in_its_name(desk, studio):
    desk.write("pictures/tank-0123abcd.jpg", photo())
    assert set(download(studio)) == USED
    desk.write("cards/b.gk", tank("b", image='"pictures/tank-0123abc.jpg"'))
    assert set(download(studio)) == USED | {"cards/b.gk", "pictures/tank-0123abcd.jpg"}


@pytest.mark.parametrize("settings", [SETTINGS, f"{SETTINGS}oops"])
def test_a_pack_brings_in_nothing_from_outside_itself(desk, studio, tmp_path_factory, settings):
    desk.write("gkdsl.yaml", settings)
    outside = desk.write(tmp_path_factory.mktemp("private") / "a.gk", tank("secret"))
    Path("packs/north/link.gk").symlink_to(outside)
    desk.write("packs/north/cards/b.gk", tank("north", image='"../../holiday/photo.jpg"'))
    assert set(download(studio)) | {"fonts/"} == USED - {"packs/north/b.jpg"}


def test_a_picture_that_cannot_be_stripped_is_named_and_left_out(desk, studio):
    Image.new("RGB", (9, 9)).save("cover art.jpg", "TIFF", description="Ash Lane")
    answer = studio.post("/export/project")
    assert set(unzipped(answer.response.body)) == USED - {"cover art.jpg"}
    assert "cover art.jpg" in answer.note("notes")


def test_a_picture_loses_its_metadata_as_it_is_added(studio):
    studio.app.files_changed(set())
    page = studio.get("/design?record=gear_krieg:vehicle:tank")
    assert studio.submit(page, "form-image", files=[("picture", "a.jpg", photo())]).status == 200
    [added] = Path("pictures").glob("tank-*.jpg")
    assert b"Ash Lane" not in added.read_bytes()
