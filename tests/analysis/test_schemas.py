import json

import generated
import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from gkdsl.games import GAMES
from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import compile_project
from gkdsl.rules.rulebook import COEFFICIENTS, bundled_data, bundled_names
from gkdsl.schema import schemas
from gkdsl.schema.bundle import CARDS, SCHEMAS

FILES = {path.as_uri(): json.loads(path.read_bytes()) for path in SCHEMAS.rglob("*.json")}


def test_every_schema_is_sound():
    for schema in FILES.values():
        Draft202012Validator.check_schema(schema)


def test_plain_jsonschema_agrees_with_the_compiler():
    """The compiler validates a piece at a time, with references inlined."""
    registry = Registry().with_resources((u, Resource.from_contents(s)) for u, s in FILES.items())
    for catalog in compile_project([CARDS], None, Problems()).catalogs:
        for unit in catalog.own:
            address = (SCHEMAS / catalog.game.id / f"{unit.kind}.schema.json").as_uri()
            validator = Draft202012Validator({"$ref": address}, registry=registry)
            validator.validate(unit.record.values)
    assert not validator.is_valid(unit.record.values | {"armuor": 1})


def test_every_number_and_list_has_a_range():
    def walk(node):
        if isinstance(node, dict):
            yield node
            for inner in node.values():
                yield from walk(inner)

    written = [schema for uri, schema in FILES.items() if "export" not in uri]
    shapes = [node for schema in written for node in walk(schema) if "type" in node]
    numbers = [s for s in shapes if schemas.is_number(s) and not schemas.allows(s, "string")]
    assert len(numbers) > 100
    assert [s for s in numbers if not {"minimum", "maximum"} <= s.keys()] == []
    assert [s for s in shapes if s["type"] == "array" and "maxItems" not in s] == []


@pytest.mark.parametrize("game", GAMES)
def test_house_rules_can_override_every_coefficient(game):
    groups = bundled_data(game, COEFFICIENTS) if COEFFICIENTS in bundled_names(game) else {}
    offered = schemas.load(f"{game}/house_rules")["properties"]
    keys = {name: set(s["properties"]) for name, s in offered.items() if "properties" in s}
    assert keys == {name: set(group) for name, group in groups.items()}


@pytest.mark.parametrize("game", GAMES)
def test_the_export_schema_is_current(game, same_as_file):
    same_as_file(SCHEMAS / game / "export.schema.json", generated.export_schema(game))
