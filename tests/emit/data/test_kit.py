"""`.ci/types` compiles the kit's TypeScript against the real data."""

import io
import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from PIL import Image

import gkdsl
from gkdsl.games import GAMES

from support import ROOT, record, tank

KIT = Path("build/kit/gear_krieg")
SMALL = ("--format", "kit", "--card", "poker")


def data(game="gear_krieg"):
    return json.loads(Path(f"build/kit/{game}/{game}.json").read_bytes())


def picture(color, size=(9, 9), kind="png"):
    Image.new("RGB", size, color).save(saved := io.BytesIO(), kind)
    return saved.getvalue()


def paths_in(value):
    if isinstance(value, str) and value.endswith((".png", ".jpg", ".svg")):
        return {value}
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return {path for one in inner for path in paths_in(one)}


def images_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.glob("*/*")}


@pytest.mark.slow
def test_each_games_kit_is_valid_and_its_paths_are_its_files(desk):
    desk.ok("build", ROOT / "tests/compatibility/format_1/project", *SMALL)
    ids = set()
    for game in GAMES:
        folder = KIT.with_name(game)
        schema = json.loads((folder / f"{game}.schema.json").read_bytes())
        Draft202012Validator.check_schema(schema)
        Draft202012Validator(schema).validate(data(game))
        assert not Draft202012Validator(schema).is_valid(data(game) | {"pieces": {"a": {}}})
        ids.add(schema["$id"])
        assert paths_in(data(game)) == images_in(folder) != set()
        types = (folder / f"{game}.d.ts").read_text("utf-8")
        assert [name for name in schema["$defs"] if f"interface {name} {{" not in types] == []
        assert f"{game}.d.ts" in (folder / "README.md").read_text("utf-8")
    assert len(ids) == len(GAMES)
    assert sum(piece["count"] for piece in data("krieg_ist_mist")["pieces"].values()) == 40


def test_pictures_of_one_name_stay_apart_wherever_they_are(desk):
    desk.write("gkdsl.yaml", "uses: [pack]")
    for folder, color in (("cards/a", "red"), ("cards/b", "blue"), ("pack", "lime")):
        desk.write(f"{folder}/art/my pic.png", picture(color))
        desk.write(f"{folder}/a.gk", tank(color, image='"art/my pic.png"'))
    desk.write("photo.jpeg", picture("gray", (3000, 2000), "jpeg"))
    desk.build("vehicle heir extends lime\n" + tank("photo", image='"photo.jpeg"'), *SMALL)
    found = {id_: KIT / vehicle["image"] for id_, vehicle in data()["vehicles"].items()}
    for color in ("red", "blue", "lime"):
        assert found[color].read_bytes() == picture(color)
    assert found["heir"] == found["lime"]
    assert found["photo"].suffix == ".jpg" and 1000 < Image.open(found["photo"]).width < 1200
    assert paths_in(data()) == images_in(KIT)


def test_a_record_leads_to_every_side_of_its_own_card(desk):
    wordy = tank("wordy", notes=f'"{"word " * 300}"')
    text = tank("twin") + record("squad twin", troopers='"A"') + wordy
    desk.build(text, *SMALL, "--format", "png", "--duplex", "long-edge")
    for section, id_, fronts in (
        ("vehicles", "twin", ["twin-vehicle"]),
        ("squads", "twin", ["twin-squad"]),
        ("vehicles", "wordy", ["wordy", "wordy-2"]),
    ):
        [card] = data()[section][id_]["card_images"]
        assert [(KIT / path).read_bytes() for path in (*card["fronts"], *card["backs"])] == [
            Path(f"build/png/gear_krieg/{name}.png").read_bytes()
            for name in (*fronts, f"{fronts[0]}-back")
        ]


@pytest.mark.parametrize("flags", [(), ("--only", "f")])
def test_it_is_the_json_with_a_card_for_each_unit_in_it(desk, flags):
    desk.build("force f { units: 2 x tiger_e }", *SMALL, "--bleed", "3mm", *flags)
    kit = data()
    for section, id_ in (("forces", "f"), ("vehicles", "tiger_e")):
        [card] = kit[section][id_]["card_images"]
        assert Image.open(KIT / card["fronts"][0]).size == (1050, 750)
    assert kit.pop("pieces") == {}
    for section in (one for one in kit.values() if isinstance(one, dict)):
        for entry in section.values():
            entry.pop("card_images", None)
    assert kit == gkdsl.load()["gear_krieg"]
