import re

import pytest

from support import tank


@pytest.mark.parametrize(
    ("text", "formats", "names"),
    [
        ("nation aux\n" + tank("con", nation="aux"), "png,battlescribe", ["aux.cat", "con.png"]),
        (tank() + "force lpt1 { units: tank }", "battlescribe --only lpt1", ["lpt1.rosz"]),
        ("nation auxiliary\n" + tank("com10", nation="auxiliary"), "battlescribe,png", []),
        (tank("nul"), "json,csv", []),
    ],
)
def test_a_file_that_windows_would_refuse_is_warned_of(desk, text, formats, names):
    said = desk.build(text, "--format", *formats.split()).err
    assert sorted(re.findall(r"warning\[reserved-name\].*\n.*[/\\](.*)", said)) == names
