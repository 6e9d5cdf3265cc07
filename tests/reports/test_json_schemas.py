"""What each command's `--json` prints, against its published schema.

With `--all`, `desk` also checks every other test's JSON.
"""

import random
import shutil

import generated
import pytest

from gkdsl.cli.main import _COMMANDS
from gkdsl.schema import shapes
from gkdsl.schema.bundle import SCHEMAS

from support import ROOT, first_is_quick, json_validator, record, slow_except, tank, war

PROJECT = ROOT / "tests/compatibility/format_1_1720462/project"
SOURCE = tank(printed_tv=9) + tank("gaps", armor="?", printed_tv=9) + war()
SOURCE += record(
    "force army", budget=50, units="tank(quality: elite), gaps", support="german_105mm_howitzer"
)


def printed(desk, command):
    answer = desk.run(*command.split(), "--json").json
    json_validator(command.split()[0]).validate(answer)
    return answer


@pytest.mark.parametrize("name", generated.RESULTS)
def test_the_schema_is_current(name, same_as_file):
    same_as_file(SCHEMAS / f"commands/{name}.schema.json", generated.command_schema(name))


def test_each_command_with_the_flag_has_a_schema(desk):
    with_the_flag = {name for name in _COMMANDS if "--json" in desk.ok(name, "--help").out}
    published = {path.name.split(".")[0] for path in (SCHEMAS / "commands").iterdir()}
    assert with_the_flag == published == set(generated.RESULTS)


@pytest.mark.parametrize("name", [name for name in generated.RESULTS if name != "campaign"])
def test_every_key_is_described(name):
    definitions = json_validator(name).schema["$defs"].values()
    keys = [(key, schema) for one in definitions for key, schema in one["properties"].items()]
    assert [key for key, schema in keys if not {"description", "$ref"} & schema.keys()] == []


@pytest.mark.parametrize("name", first_is_quick(generated.RESULTS))
def test_a_command_that_is_stopped_prints_only_its_problems(desk, name):
    ids = {"compare": "a,b", "diff": "a.json", "odds": "a b", "playtest": "a b"}
    ids |= dict.fromkeys(["campaign", "explain", "list", "referee", "show", "suggest"], "a")
    answer = printed(desk, f"{name} {ids.get(name, '')} missing.gk")
    assert not answer["ok"] and answer["problems"]
    assert not json_validator(name).is_valid(answer | {"errors": None})


QUESTIONS = [
    ("check", "problems"),
    ("show tank", "fields"),
    ("explain tank", "ledger"),
    ("audit --tolerance 1", "summary"),
    ("campaign dust", "standings"),
    ("campaign one", "log"),
    ("odds rifle_base us_squad", "rows"),
    ("diff cards old.gk", "changed"),
    ("calibrate", "needed"),
    ("list", "units"),
    ("list tank", "units"),
    ("explain gaps", "missing"),
    ("explain light_mg", "ledger"),
    ("explain tank --steps", "steps"),
    ("explain german_rifle_squad --steps", "steps"),
    ("audit --library", "units"),
    ("balance", "unknown"),
    ("balance army", "force"),
    ("compare tank,gaps,pak_38 --against german_rifle_squad", "against"),
    ("compare light_mg,kwk_37mm", "fields"),
    ("compare rifle_base,smg_base", "fields"),
    ("odds tank german_rifle_squad --range 2 --turns 2", "turns"),
    ("odds german_105mm_howitzer tank", "rows"),
    ("odds krieg_ist_mist:sherman sherman", "rows"),
    ("referee army", "findings"),
    ("suggest tank --tv 50", "suggestions"),
    ("suggest kampfgruppe --tv 1", "nearest"),
    ("playtest kampfgruppe tank --games 4", "sides"),
    ("playtest the_well --replay 2", "replay"),
]


@pytest.mark.parametrize(("command", "key"), slow_except(QUESTIONS[:8], QUESTIONS))
def test_an_answer_fits_its_schema(desk, command, key):
    desk.write("cards/a.gk", SOURCE)
    desk.write("old.gk", tank(armor=20))
    answer = printed(desk, command)
    assert answer[key]
    assert not json_validator(command.split()[0]).is_valid(answer | {key: True})


@pytest.mark.slow
def test_a_record_of_each_kind_in_each_game_fits(desk):
    """The project has a pack and a calibration."""
    shutil.copytree(PROJECT, ".", dirs_exist_ok=True)
    records = printed(desk, "list")["units"]
    random.Random(1).shuffle(records)
    sorts = {(one["game"], one["kind"], one["bundled"], not one["pack"]): one for one in records}
    assert len({game for game, *_ in sorts}) == 3
    for one in sorts.values():
        id_ = "{game}:{kind}:{id}".format(**one)
        shown = printed(desk, f"show {id_}")
        export = json_validator("export", one["game"])
        section = export.schema["properties"][shapes.kind(one["game"], one["kind"]).plural]
        export.evolve(schema=section).validate({one["id"]: shown["unit"]})
        printed(desk, f"explain {id_}")
