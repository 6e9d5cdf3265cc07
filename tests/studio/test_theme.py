import io
import zipfile

import pytest
import yaml
from PIL import Image


@pytest.mark.parametrize(
    "before",
    [
        "name: Club\n",
        "name: Club\nprint: {theme: manual, gap: 2}\n",
        "name: Club\nprint:\n  theme: manual  # ours\n",
        "name: Club\nprint:\n  theme:\n    base: manual  # ours\n",
    ],
)
def test_each_part_is_saved_and_cleared_in_any_layout(desk, studio, before):
    file = desk.write("gkdsl.yaml", before)
    for key, value in {"accent": "#aa3322", "font": "Libertinus Serif", "text": "#000000"}.items():
        studio.post("/theme", {"key": key, "value": value})
    for key in ("accent", "text"):
        studio.post("/theme", {"key": key, "clear": "yes"})
    studio.post("/export/settings", {"theme": "pulp", "paper": "letter"})
    saved = yaml.safe_load(file.read_text())["print"]
    assert saved["theme"] == {"base": "pulp", "font": "Libertinus Serif"}
    assert (saved["paper"], "# ours" in file.read_text()) == ("letter", "# ours" in before)


def test_a_bad_value_is_refused(desk, studio):
    file = desk.write("gkdsl.yaml", "name: Club\n")
    assert studio.post("/theme", {"key": "accent", "value": "red"}).status == 422
    assert file.read_text() == "name: Club\n"


def test_a_logo_shows_on_the_card_and_travels_in_the_zip(desk, studio):
    desk.write("gkdsl.yaml", "name: Club\n")
    plain = studio.get("/theme/sample").response.body
    Image.new("RGB", (9, 9), "red").save(logo := io.BytesIO(), "JPEG", comment="at home")
    studio.post("/theme/picture", {"key": "logo"}, [("picture", "a.jpg", logo.getvalue())])
    assert studio.get("/theme/sample").response.body != plain
    with zipfile.ZipFile(io.BytesIO(studio.post("/export/project").response.body)) as packed:
        [name] = [name for name in packed.namelist() if name.startswith("pictures/logo-")]
        assert b"at home" not in packed.read(name)
