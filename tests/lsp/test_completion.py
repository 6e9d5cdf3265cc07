import re

import pytest
from editor import Editor

from gkdsl import games

from support import TANK_TV, tank


def completions(editor, text, **params):
    found = editor.type(text).here("completion", **params)["items"]
    return {item["label"]: item for item in sorted(found, key=lambda item: item["sortText"])}


def taken(editor, item):
    """With each blank left as it is offered."""
    edit = item["textEdit"]
    return editor.edited([edit | {"newText": re.sub(r"\$\{\d+:(.*?)\}", r"\1", edit["newText"])}])


@pytest.mark.parametrize(
    ("text", "among", "not_among"),
    [
        ("§", "vehicle weapon force game", "armor stand"),
        (tank() + "ve§", "vehicle", "game"),
        ("game §", "krieg_ist_mist", "vehicle"),
        ("game krieg_ist_mist\n§", "stand formation", "vehicle"),
        ("vehicle v §", "extends", "vehicle"),
        (tank() + 'vehicle v "V" extends §', "tank panzer_3f", "v light_mg"),
        (tank().replace("}", "  §\n}"), "walk perks", "armor crew add"),
        (tank().replace("armor", "ar§mor"), "armor", "crew"),
        ("vehicle v extends panzer_3f {\n  §\n}", "armor add remove change", "troopers"),
        ("vehicle v extends panzer_3f {\n  add §\n}", "weapons perks", "armor"),
        ("vehicle v extends panzer_3j {\n  remove weapons: §", "light_mg all", "kwk_88mm_l56"),
        ("vehicle v extends panzer_3j {\n  change weapons: light_mg to (§", "ammo", "light_mg"),
        (tank(nation="§"), "germany ussr", "light_mg"),
        (tank(nation="?§"), "germany ussr", "light_mg"),
        (
            "vehicle v extends t26 {\n  add weapons: hmg\n  change weapons: §\n}",
            "heavy_mg",
            "rifle",
        ),
        ("scenario s {\n  terrain: §\n}", "desert broken_ground", "european"),
        (
            'vehicle v extends t26\nforce f { units: v(name: "A") }\n'
            'campaign c { commands: f\n battles: b }\nbattle b {\n  lost: "§"\n}',
            '"A"',
            "v",
        ),
        (tank(perks="§"), "stealth", "buttoned_up"),
        (tank(flaws="[\n buttoned_up\n §\n ]"), "buttoned_up", "stealth"),
        (tank(weapons="2 x §"), "light_mg", "stealth"),
        (tank(weapons="light_mg(arc: T, §)"), "ammo", "arc"),
        (tank(weapons="light_mg(§, ammo: 5)"), "arc", "ammo"),
        (tank(weapons="light_mg(arc: §)"), "T FF", "ammo"),
        ("force f {\n  units: panzer_3f(quality: §)\n}", "veteran", "panzer_3f"),
        # Half written.
        ("vehicle v {\n  crew: 2\n  §", "armor", "crew vehicle"),
        ("vehicle v {\n  weapons: [\n    light_mg(arc: §\n" + tank(), "T", "light_mg"),
        ("vehicle v {\n  weapons: [\n    light_mg(\n  nation: ger§\n", "germany", "ammo"),
        ("vehicle v {\n  crew: ;;\n  weapons: light_mg(arc: T), li§\n}", "light_mg", "arc"),
    ],
)
def test_it_knows_where_it_is(editor, text, among, not_among):
    labels = completions(editor, text).keys()
    assert set(among.split()) <= labels
    assert labels.isdisjoint(not_among.split())


@pytest.mark.parametrize("text", ["# a §", tank(notes='"a §b"'), tank(crew="4§"), tank(crew="4 §")])
def test_nothing_is_offered_in_prose_or_after_a_figure(editor, text):
    assert completions(editor, text) == {}


def test_a_space_brings_up_values_but_not_fields(editor):
    context = {"triggerKind": 2, "triggerCharacter": " "}
    assert "germany" in completions(editor, tank(nation="§"), context=context)
    assert completions(editor, "vehicle v {\n  §\n}", context=context) == {}


def test_needed_fields_come_first(editor):
    first = next(iter(completions(editor, tank(crew=None).replace("}", "§\n}")).values()))
    assert (first["label"], first["textEdit"]["newText"]) == ("crew", "crew: ")
    assert first["detail"].startswith("required")


def test_ids_come_with_their_figures_and_then_their_description(editor):
    found = completions(editor, tank() + "force f {\n  units: ta§\n}")
    assert next(iter(found)) == "tank"
    assert found["tank"]["detail"] == f"Tank · TV ≈{TANK_TV} · germany 1942"
    assert (
        "armor: 12"
        in editor.ask("completionItem/resolve", **found["tank"])["documentation"]["value"]
    )
    assert taken(editor, found["tank"]).endswith("units: tank\n}")


def test_a_long_list_is_cut_and_further_letters_find_the_rest(editor):
    many = "".join(f"vehicle v{n} extends panzer_3f\n" for n in range(300))
    assert editor.type(many + "force f { units: § }").here("completion")["isIncomplete"]
    assert "v299" in completions(editor, many + "force f { units: v29§ }")


@pytest.mark.parametrize("game", games.GAMES)
def test_a_new_record_of_any_kind_lacks_no_field(editor, game):
    for kind in games.load(game).kinds:
        text = taken(editor, completions(editor, f"game {game}\n§")[kind])
        assert f"{kind} my_{kind} " in text
        assert not {"missing-field", "syntax"} & {*editor.type(text).codes()}, text


def test_a_plain_editor_gets_no_snippet_markdown_or_code_action(desk):
    editor = Editor(capabilities={})
    item = completions(editor, "§")["vehicle"]
    assert "crew: ?" in item["textEdit"]["newText"]
    assert "$" not in item["textEdit"]["newText"]
    assert editor.type(tank("ta§nk")).here("hover")["contents"]["kind"] == "plaintext"
    assert [editor.covered(one["location"]) for one in editor.here("documentSymbol")] == [
        tank().strip()
    ]
    assert editor.type("vehicle v extends panzer_3ff").codes() == ["unknown-id"]
    assert editor.fixes() == []
    assert (editor.leave(), editor.log) == (0, "")
