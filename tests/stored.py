"""Compares a stored export with today's, in all that its author wrote."""

import json

from jsonschema import Draft202012Validator

from gkdsl.schema.bundle import SCHEMAS

_NO_RECORDS = ("format", "game", "name", "revision", "tables", "coefficients")
# Keys whose values the rules work out, at any depth. A later release may correct those.
_COMPUTED = {
    *("value", "basis", "computed", "missing", "tv_by_quality", "each", "total", "totals"),
    *("actions", "scores", "assumed", "availability", "skill", "multiplier", "tv_per_trooper"),
    *("rof_bonus", "massed_rof", "to_hit", "moves", "ranges", "hits_to_destroy", "d10_to_hit"),
    *("playing_card", "leader_cards", "total_bases", "close_combat"),
    *("standings", "outcomes", "rolls_due"),
}


def own_records(export):
    """The project's and its packs', by section and id."""
    return {
        section: {id_: record for id_, record in records.items() if not record["bundled"]}
        for section, records in export.items()
        if section not in _NO_RECORDS
    }


def assert_arrives(old, new, path=""):
    """Every key is still there, and every value that is not computed is the same."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{path}.{key}"
            # A weapon's `ap` is its worked-out profile, but a force's is a switch.
            if key not in _COMPUTED and not (key == "ap" and isinstance(value, dict)):
                assert_arrives(value, new[key], f"{path}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), path
        for index, pair in enumerate(zip(old, new, strict=True)):
            assert_arrives(*pair, f"{path}[{index}]")
    else:
        assert new == old, path


def assert_keys_keep_their_types(export):
    """Today's schema accepts a stored export, apart from the keys that were added since."""
    schema = json.loads(
        (SCHEMAS / export["game"] / "export.schema.json").read_bytes(),
        object_hook=lambda part: {key: part[key] for key in part if key != "required"},
    )
    assert [error.message for error in Draft202012Validator(schema).iter_errors(export)] == []


def written_fields_that_differ(diff, export):
    """Those of the export's own records, as `id.field`, in the answer of `gkdsl diff --json`."""
    own = {id_ for records in own_records(export).values() for id_ in records}
    return {
        f"{changed['id']}.{change['field']}"
        for changed in diff["changed"]
        if changed["id"] in own
        for change in changed["changes"]
        if not _COMPUTED & {step.partition("[")[0] for step in change["field"].split(".")}
    }
