import copy
import json
import random
import re
from fractions import Fraction
from pathlib import Path

import generated
import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from gkdsl import games
from gkdsl.games import GAMES
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.model.span import Source, Span
from gkdsl.pipeline import open_workspace
from gkdsl.rules.rulebook import COEFFICIENTS, bundled_data, bundled_names
from gkdsl.schema import bundle, shapes, validation
from gkdsl.schema.bundle import CARDS, SCHEMAS
from gkdsl.schema.source_text import values_source
from gkdsl.syntax import writer

from support import own_units

FILES = {path.as_uri(): json.loads(path.read_bytes()) for path in SCHEMAS.rglob("*.json")}
REGISTRY = Registry().with_resources((u, Resource.from_contents(s)) for u, s in FILES.items())
META = Draft202012Validator(FILES[(SCHEMAS / "meta.schema.json").as_uri()])
# What the compiler calls the faults that a schema can find.
SHAPE_CODES = {"bad-value", "out-of-range", "limit", "missing-field"}
# The quick run has only one small game.
for_each_game = pytest.mark.parametrize(
    "game", [g if g == "krieg_ist_mist" else pytest.param(g, marks=pytest.mark.slow) for g in GAMES]
)


def plain_validator(game, kind):
    address = (SCHEMAS / game / f"{kind}.schema.json").as_uri()
    return Draft202012Validator({"$ref": address}, registry=REGISTRY)


def test_every_schema_is_valid():
    for schema in FILES.values():
        Draft202012Validator.check_schema(schema)


def test_the_kinds_use_only_known_keywords():
    names = [f"{game}/{kind}" for game in GAMES for kind in games.load(game).kinds]
    for name in (*names, "common", "gear_krieg/common"):
        META.validate(FILES[(SCHEMAS / f"{name}.schema.json").as_uri()])


@pytest.mark.parametrize(
    "field",
    [{"x-unti": "km"}, {"x-unit": "furlong"}, {"x-sheet": {"lables": ["A"]}}, {"maximun": 3}],
    ids=str,
)
def test_a_typo_in_a_schema_fails(field):
    assert not META.is_valid({"properties": {"a": {"items": field}}})


@for_each_game
def test_plain_jsonschema_accepts_the_library(game):
    for unit in own_units(CARDS / game):
        plain_validator(game, unit.kind).validate(unit.record.values)


def spoil(values, dice):
    """Changes one thing, at any depth. Much of what comes out is invalid, and some is not."""
    holder, key = values, dice.choice(list(values))
    if dice.random() < 0.15:
        return values.pop(key)
    while isinstance(holder[key], (dict, list)) and holder[key] and dice.random() < 0.85:
        holder = holder[key]
        key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    old = holder[key]
    if isinstance(old, list):
        holder[key] = dice.choice([[], old * 201, old * 1001])
    elif isinstance(old, (int, Fraction)) and not isinstance(old, bool) and key != "rating":
        others = [] if key == "count" else [Fraction(3, 2), -11, None]
        holder[key] = dice.choice([0, 4, 1001, 10**8, *others])
    elif key in ("notes", "source", "effect", "role", "color", "code", "erratum"):
        holder[key] = "a" * dice.choice([7, 61, 501, 20001])
    elif key in ("quality", "arc", "origin", "troop_type", "armor_class", "command_type"):
        holder[key] = dice.choice(["purple", None])
    return None


@for_each_game
def test_plain_jsonschema_agrees_with_the_compiler(desk, game):
    """The compiler validates a piece at a time, with references inlined."""
    dice, records = random.Random(5), [unit.record for unit in own_units(CARDS / game)]
    verdicts = []
    for batch in range(8):
        valid = {}
        for number, record in enumerate(dice.choices([r for r in records if r.values], k=40)):
            spoil(values := copy.deepcopy(record.values), dice)
            fields = {
                name: values_source(v, record.kind.fields[name]) for name, v in values.items()
            }
            text = writer.declaration(record.kind.name, f"spoilt_{number}", None, None, fields)
            path = desk.write(f"{batch}/{number}.gk", f"game {game}\n{text}")
            valid[str(path)] = plain_validator(game, record.kind.name).is_valid(values)
        open_workspace([Path(str(batch))]).check(found := DiagnosticList())
        assert {d.at.source.name for d in found.all if _is_about_shape(d)} == {
            path for path in valid if not valid[path]
        }
        verdicts += valid.values()
    assert min(verdicts.count(True), verdicts.count(False)) > 60


def _is_about_shape(problem):
    """Python's own rules between fields use two of these codes as well."""
    own = ("is armor, so", "no figure for close combat", "A pack of cards")
    return problem.code in SHAPE_CODES and not any(words in problem.message for words in own)


def test_a_verdict_is_never_taken_for_another_values():
    shape = shapes.shape_of({"type": "array", "uniqueItems": True})
    at = Span(Source("", "x"), 0, 1)
    assert validation.check([1, 2], shape, "a", at) == [1, 2]
    with pytest.raises(DiagnosticError):
        validation.check([1, 1], shape, "a", at)
    whole = shapes.shape_of({"type": "integer"})
    assert validation.check(1, whole, "a", at) == 1
    with pytest.raises(DiagnosticError):
        validation.check(True, whole, "a", at)


def test_every_number_and_list_has_a_range():
    def walk(node):
        if isinstance(node, dict):
            yield node
            for inner in node.values():
                yield from walk(inner)

    written = [s for uri, s in FILES.items() if not re.search("export|meta|commands/", uri)]
    typed = [(node, str(node["type"])) for s in written for node in walk(s) if "type" in node]
    typed = [(node, types) for node, types in typed if "enum" not in types]
    numbers = [s for s, t in typed if ("integer" in t or "number" in t) and "string" not in t]
    assert len(numbers) > 100
    assert [s for s in numbers if not {"minimum", "maximum"} <= s.keys()] == []
    assert [s for s, types in typed if types == "array" and "maxItems" not in s] == []


@pytest.mark.parametrize("game", GAMES)
def test_house_rules_can_override_every_coefficient(game):
    groups = bundled_data(game, COEFFICIENTS) if COEFFICIENTS in bundled_names(game) else {}
    offered = bundle.load(f"{game}/house_rules")["properties"]
    keys = {name: set(s["properties"]) for name, s in offered.items() if "properties" in s}
    assert keys == {name: set(group) for name, group in groups.items()}


@pytest.mark.parametrize("game", GAMES)
def test_the_export_schema_is_current(game, same_as_file):
    same_as_file(SCHEMAS / game / "export.schema.json", generated.export_schema(game))
