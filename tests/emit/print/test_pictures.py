from pathlib import Path

import pytest
from PIL import Image

from support import record, tank


def test_a_png_for_each_card_named_by_its_id(desk):
    text = (
        tank("twin", "../A/B")
        + record("squad twin", troopers='"A"')
        + tank("wordy", notes=f'"{"word " * 450}"')
    )
    desk.build(text, "--format", "png")
    files = {path.name: Image.open(path).size for path in Path("build/png/gear_krieg").iterdir()}
    names = ["twin-vehicle.png", "twin-squad.png", "wordy.png", "wordy-2.png"]
    assert files == dict.fromkeys(names, (1500, 900))


@pytest.mark.slow
def test_deck_sheets_leave_the_last_cell_free(desk):
    desk.build("".join(record(f"obstacle o{n}", tv=n) for n in range(20)), "--format", "tts")
    for name, count in (("1", 19), ("1-backs", 19), ("2", 1)):
        sheet = Image.open(f"build/tts/gear_krieg-{name}.png")
        assert (sheet.width % 5, sheet.height % 4) == (0, 0)
        assert sheet.getchannel("A").getextrema() == (255, 255)
        assert 4000 < sheet.width <= 4096
        width, height = sheet.width // 5, sheet.height // 4
        cells = [(n % 5 * width, n // 5 * height) for n in range(20)]
        used = [sheet.crop((x, y, x + width, y + height)).getcolors(1) is None for x, y in cells]
        assert used == [True] * count + [False] * (20 - count)
    assert "Number: 19" in Path("build/tts/gear_krieg.txt").read_text()
