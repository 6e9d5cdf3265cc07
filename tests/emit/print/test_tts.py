"""Tabletop Simulator's saved object."""

import json
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageStat

from support import TANK_TV, first_is_quick, record, tank

SMALL = ("--format", "tts", "--card", "poker")
WORDY = tank("wordy", "Wordy", notes=f'"{"word " * 300}"')


def objects(game="gear_krieg"):
    return json.loads(Path(f"build/tts/{game}.json").read_bytes())["ObjectStates"]


def cards_in(thing):
    return thing.get("ContainedObjects", [thing])


def cell(card, side):
    """As the game finds it."""
    number, place = divmod(card["CardID"], 100)
    entry = card["CustomDeck"][str(number)]
    sheet = Image.open(Path("build/tts", entry[side].rpartition("/")[2])).convert("RGB")
    width, height = sheet.width // entry["NumWidth"], sheet.height // entry["NumHeight"]
    row, column = divmod(place, entry["NumWidth"])
    return sheet.crop((column * width, row * height, (column + 1) * width, (row + 1) * height))


def most_like(image, others):
    small = image.resize((200, 140), Image.Resampling.BOX)
    return min(
        others, key=lambda name: sum(ImageStat.Stat(ImageChops.difference(small, others[name])).sum)
    )


@pytest.mark.slow
def test_each_card_points_at_its_own_front_and_back(desk):
    """A continuation shifts those after it, and the last sheet has one card."""
    names = {f"Zed {letter * 6}": f"t_{letter.lower()}" for letter in "ABCDEFGHIJKLMNOPQR"}
    text = WORDY + "".join(tank(id_, name) for name, id_ in names.items())
    desk.build(text, *SMALL, "--format", "png", "--duplex", "long-edge")
    [deck] = objects()
    assert deck["DeckIDs"] == [card["CardID"] for card in cards_in(deck)] == [*range(100, 119), 200]
    assert deck["CustomDeck"] == cards_in(deck)[0]["CustomDeck"] | cards_in(deck)[-1]["CustomDeck"]
    drawn = {
        path.stem: Image.open(path).convert("RGB").resize((200, 140), Image.Resampling.BOX)
        for path in Path("build/png/gear_krieg").iterdir()
    }
    found = {card["Nickname"]: most_like(cell(card, "FaceURL"), drawn) for card in cards_in(deck)}
    assert found == {"Wordy (1 of 2)": "wordy", "Wordy (2 of 2)": "wordy-2", **names}
    for card in cards_in(deck)[2::17]:
        assert most_like(cell(card, "BackURL"), drawn) == f"{names[card['Nickname']]}-back"
    steps = Path("build/tts/gear_krieg.txt").read_text()
    assert "Number: 19\n" in steps and "Number: 1\n" not in steps


def test_a_lone_card_is_no_deck_and_its_words_are_no_markup(desk):
    text = 'nation n "[ff0000]Red"\n' + tank(name="[b]Big[/b] {en}Cat", nation="n")
    desk.build(text, *SMALL, "--copies", 3)
    [card] = objects()
    assert (card["Name"], card["CardID"], list(card["CustomDeck"])) == ("Card", 100, ["1"])
    assert card["Nickname"] == "(b)Big(/b) (en)Cat"
    assert card["Description"].startswith("(ff0000)Red · 1942")
    assert card["Description"].endswith(f"Vehicle · TV ≈{TANK_TV}")


def test_each_army_has_its_cards_and_its_counters_apart(desk):
    armies = record('force a "Able"', units="2 x tank") + record('force b "Baker"', units="tank")
    desk.build(tank() + armies, *SMALL, "--only", "a,b")
    able, baker, *counters = objects()
    assert (able["Name"], able["Nickname"], baker["Name"]) == ("DeckCustom", "Able", "Card")
    assert len({card["Nickname"] for card in cards_in(able)}) == 2
    assert [deck["Nickname"] for deck in counters] == ["Able · Pieces", "Baker · Pieces"]
    for card in (card for deck in counters for card in cards_in(deck)):
        face = cell(card, "FaceURL")
        assert card["Nickname"] and face.width == face.height and face.getcolors(1) is None
    assert counters[0]["Transform"]["scaleX"] < able["Transform"]["scaleX"]
    assert len({thing["Transform"]["posX"] for thing in objects()}) == 4


@pytest.mark.slow
def test_a_lone_piece_of_its_size_is_no_deck(desk):
    desk.build("game blood_sweat_tears\nnation n\nsection s extends us_squad { nation: n }", *SMALL)
    _, joker, markers = objects("blood_sweat_tears")
    assert (joker["Name"], joker["Nickname"], markers["Name"]) == ("Card", "Joker", "DeckCustom")


@pytest.mark.parametrize(
    ("given", "address"),
    first_is_quick(
        [
            ("HTTPS://example.org:8443", "https://example.org:8443/"),
            (
                "https://example.org/été 100%/a%20b/",
                "https://example.org/%C3%A9t%C3%A9%20100%25/a%20b/",
            ),
            ("D:\\My Games\\cards", "file:///D:/My Games/cards/"),
            ("/home/me/cards/", "file:///home/me/cards/"),
            ("file:///C:/cards", "file:///C:/cards/"),
        ]
    ),
)
def test_the_flag_gives_the_address_and_wins_over_the_file(desk, given, address):
    desk.write("gkdsl.yaml", "print: {tts_url: 'https://example.org/usual'}")
    assert desk.build("obstacle o { tv: 1 }", *SMALL, "--tts-url", given).err == ""
    entry = objects()[0]["CustomDeck"]["1"]
    assert entry["FaceURL"] == f"{address}gear_krieg-1.png"
    assert entry["BackURL"] == f"{address}gear_krieg-1-backs.png"


@pytest.mark.slow
def test_with_no_address_the_user_is_told_and_the_folder_makes_no_difference(desk):
    assert "--tts-url" in desk.build("obstacle o { tv: 1 }", *SMALL).err
    desk.ok("build", *SMALL, "--out", "elsewhere")
    assert objects()[0]["CustomDeck"]["1"]["FaceURL"].startswith("file:///")
    for name in ("tts/gear_krieg.json", "tts/gear_krieg.txt"):
        assert Path("build", name).read_bytes() == Path("elsewhere", name).read_bytes()


@pytest.mark.parametrize(
    "given",
    [
        *("cards", "example.org/cards", "//example.org", "ftp://example.org", "file://cards"),
        *("https://", "https://[", "https://an example.org", "https://example.org/a\nb"),
        *("https://github.com/me/war/tree/main/cards", "https://drive.google.com/drive/folders/a"),
        *("https://example.org/?dl=1", "https://me:word@example.org", "https://example.org/a.png"),
    ],
)
def test_an_address_that_cannot_work_is_refused(desk, given):
    desk.write("cards/a.gk", tank())
    result = desk.run("build", "--tts-url", given)
    assert result.status == 2 and "argument --tts-url" in result.err
    desk.write("gkdsl.yaml", f"print: {{tts_url: {json.dumps(given)}}}")
    assert "`tts_url` is not valid" in desk.run("check").err
