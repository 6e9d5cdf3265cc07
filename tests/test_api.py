from pathlib import Path

import pytest

import gkdsl

from support import tank


def test_load_gives_what_the_json_file_holds(desk):
    desk.write("cards/a.gk", tank())
    assert gkdsl.build(formats=["json"]) == [Path("build/gear_krieg.json")]
    assert gkdsl.load() == {"gear_krieg": desk.built_json()}


def test_explain_gives_what_the_command_does(desk):
    desk.write("cards/a.gk", tank())
    assert gkdsl.explain("tank").items() <= desk.ok("explain", "tank", "--json").json.items()


def test_errors_are_raised_with_their_problems(desk):
    desk.write("cards/a.gk", tank(crew="many"))
    with pytest.raises(gkdsl.SourceError, match=r"a\.gk:5:9") as raised:
        gkdsl.build()
    assert raised.value.problems == gkdsl.check()
    assert not Path("build").exists()


def test_an_unknown_format_is_a_value_error(desk):
    with pytest.raises(ValueError, match="Did you mean `json`"):
        gkdsl.build(formats=["jsno"])


def test_the_library_is_a_keyword_of_load_and_build(desk):
    desk.write("cards/a.gk", tank())
    gkdsl.build(formats=["json"], library=True)
    assert gkdsl.load(library=True) == {"gear_krieg": desk.built_json()}
    assert {"tank", "tiger_e"} <= desk.built_json()["vehicles"].keys()
