import shutil
from pathlib import Path

import pytest
from editor import Failed, address, path_of

from gkdsl.schema.bundle import CARDS

from support import TANK_TV, tank

USERS = "# tank\nvehicle v extends tank\nforce f { units: 2 x tank(ap), v }\n"


def test_a_definition_in_the_project_or_the_library(editor, desk):
    desk.write("cards/b.gk", tank())
    found = editor.type("force f { units: ta§nk }").here("definition")
    assert (found["uri"], editor.covered(found)) == (address("cards/b.gk"), "tank")
    found = editor.type("vehicle panzer_3f extends panz§er_3f").here("definition")
    assert path_of(found["uri"]).is_relative_to(CARDS)
    assert editor.covered(found) == "panzer_3f"
    assert editor.type(editor.text_of(found["uri"]), found["uri"]).codes() == []


@pytest.mark.parametrize("pack", ["pack", "pack.zip"])
def test_a_definition_in_a_pack_opens_and_leads_further(editor, desk, pack):
    desk.write("pack/tanks.gk", text := tank("base") + "vehicle tank extends base")
    shutil.make_archive("pack", "zip", "pack")
    desk.write("club/gkdsl.yaml", f"uses: [../{pack}]")
    found = editor.type("force f { units: ta§nk }", "club/a.gk").here("definition")
    assert (editor.text_of(found["uri"]), editor.covered(found)) == (text, "tank")
    assert editor.type(text + "§", found["uri"]).codes() == []
    assert editor.covered(editor.here("definition")) == "base"


def test_references_across_files(editor, desk):
    desk.write("cards/b.gk", USERS)
    editor.type(tank("ta§nk"))
    for own, lines in ((False, [1, 2]), (True, [0, 1, 2])):
        found = editor.here("references", context={"includeDeclaration": own})
        assert [one["range"]["start"]["line"] for one in found] == lines
        assert {editor.covered(one) for one in found} == {"tank"}


def test_a_rename_reaches_saved_and_unsaved_text(editor, desk):
    desk.write("cards/b.gk", ("\ufeff" + USERS).replace("\n", "\r\n"))
    editor.type("force g { units: tank }", "cards/new.gk").type(tank("ta§nk"))
    assert editor.here("prepareRename")["placeholder"] == "tank"
    assert editor.after(editor.here("rename", newName="lion")) == {
        address("cards/a.gk"): tank("lion"),
        address("cards/b.gk"): "# tank" + USERS[6:].replace("tank", "lion").replace("\n", "\r\n"),
        address("cards/new.gk"): "force g { units: lion }",
    }


@pytest.mark.parametrize(
    ("text", "new", "words"),
    [
        (tank("ta§nk"), "Big Cat", "id"),
        (tank("ta§nk"), "panzer_3f", "panzer_3f"),
        (tank(nation="ger§many"), "x_y", "library"),
    ],
)
def test_a_rename_that_would_do_harm_is_refused(editor, text, new, words):
    with pytest.raises(Failed, match=words):
        editor.type(text).here("rename", newName=new)


def test_the_outline(editor):
    first, second = editor.type(tank() + "force f { units: tank }").here("documentSymbol")
    assert (first["name"], first["detail"]) == ("tank", f"vehicle · Tank · TV ≈{TANK_TV}")
    assert [(one["name"], one["detail"]) for one in second["children"]] == [("units", "tank")]


def test_symbols_are_found_by_id_or_name(editor, desk):
    desk.write("cards/b.gk", tank(name="Löwe"))
    editor.type("")
    for query, id_ in (("LÖWE", "tank"), ("", "tank"), ("panzer_3f", "panzer_3f")):
        assert editor.covered(editor.ask("workspace/symbol", query=query)[0]["location"]) == id_


def test_symbols_are_found_by_the_catalogues_terms(editor):
    editor.type(tank("zz_a", walk="3/5") + tank("zz_b", crew="many"))
    for query, ids in {"zz walkers": ["zz_a"], "zz -walker": ["zz_b"]}.items():
        found = editor.ask("workspace/symbol", query=query)
        assert [editor.covered(one["location"]) for one in found] == ids


def test_folds(editor):
    text = "# a\n# b\nforce f {\n  units: [\n    panzer_3f\n  ]\n}\nforce g { units: f }\n"
    found = editor.type(text).here("foldingRange")
    assert sorted((one["startLine"], one["endLine"]) for one in found) == [(0, 1), (2, 5), (3, 4)]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_formatting_is_what_fmt_does(editor, desk, end):
    text = tank(name="🐅 é").replace("  crew: ", "\tcrew :").replace("\n", end)
    desk.write("cards/a.gk", text)
    desk.ok("fmt", "cards")
    options = {"tabSize": 8, "insertSpaces": False}
    tidy = editor.edited(editor.type(text).here("formatting", options=options))
    assert text != tidy == Path("cards/a.gk").read_bytes().decode()
    assert editor.type(text.replace("}", "]")).here("formatting", options=options) == []


def test_semantic_tokens(editor):
    text = 'vehicle v "🐅" extends panzer_3f { # é\n  add weapons: 2 x light_mg(arc: T)\n}'
    data = editor.type(text).here("semanticTokens/full")["data"]
    names, found, line, start = editor.capabilities["semanticTokensProvider"]["legend"], [], 0, 0
    for down, along, width, sort, _ in zip(*[iter(data)] * 5, strict=True):
        line, start = line + down, along + start * (not down)
        ends = {"start": start, "end": start + width}
        range_ = {end: {"line": line, "character": at} for end, at in ends.items()}
        found.append(f"{editor.covered({'range': range_})}={names['tokenTypes'][sort]}")
    assert " ".join(found) == (
        'vehicle=keyword v=class "🐅"=string extends=keyword panzer_3f=class # é=comment '
        "add=keyword weapons=property 2 x=number light_mg=class arc=parameter T=enumMember"
    )


def test_colours_follow_an_edit_of_another_record(editor):
    def colours(text, name="cards/a.gk"):
        return editor.type(text, name).here("semanticTokens/full")["data"]

    user = "force f { units: tiger_e } vehicle v extends tiger_e\r\n"
    before = colours(user)
    text = f"# 🐅\n{user}vehicle tiger_e extends tiger_e"
    after = colours(text)
    editor.close("cards/a.gk")
    assert after == colours(text)
    # It is no longer the library's.
    assert (before[4::5].count(2), after[4::5].count(2)) == (2, 0)


def test_the_outline_of_a_long_file_has_no_fields(editor):
    for count, has_fields in ((250, True), (251, False)):
        text = "".join(f'perk p{n} {{ notes: "A perk." }}\n' for n in range(count))
        symbols = editor.type(text).here("documentSymbol")
        assert [bool(symbol.get("children")) for symbol in symbols] == [has_fields] * count
