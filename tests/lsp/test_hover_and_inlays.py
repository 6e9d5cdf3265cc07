import pytest
from markdown_it import MarkdownIt

from support import TANK_TV, record, tank


def hover_text(editor, text):
    found = editor.type(text).here("hover")
    return found and found["contents"]["value"]


def with_inlays(editor, text):
    hints = editor.type(text).here("inlayHint", range=editor.whole)
    spots = [dict.fromkeys(("start", "end"), hint["position"]) for hint in hints]
    pairs = zip(spots, hints, strict=True)
    return editor.edited([{"range": at, "newText": f" «{hint['label']}»"} for at, hint in pairs])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (tank().replace("crew", "cr§ew"), ["**crew**", "**Needed.**", "From 1 to"]),
        (tank().replace("armor", "arm§our"), ["**armor**"]),
        (tank(weapons="light_mg(a§rc: T)"), ["**arc**", "`FF`"]),
        (tank(weapons="lig§ht_mg(arc: T)"), ["In the library", "damage: x"]),
        (tank(flaws="but§toned_up"), ["Buttoned Up", "snipers can hit"]),
        (tank("ta§nk"), [f"TV ≈{TANK_TV}", "= firepower", "× endurance", "armor: 12  # 12/24/36"]),
        ("§" + tank(), ["**vehicle**"]),
    ],
)
def test_hover(editor, text, words):
    found = hover_text(editor, text)
    assert [word for word in words if word not in found] == [], found


@pytest.mark.parametrize("text", ["# ar§mor", "§", tank(notes='"ar§mor"')])
def test_prose_has_no_hover(editor, text):
    assert hover_text(editor, text) is None


def test_an_authors_words_stay_words(editor):
    words = "*a* _b_ [c](http://d.example) ![e](f) <b>g</b> `h` ``` &amp; $(zap) ~~i~~ and so on"
    text = hover_text(editor, tank("ta§nk", name=words, notes=f'"{words}"', role='"```"'))
    page = MarkdownIt("commonmark").enable("strikethrough").render(text)
    escaped = words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert page.count(escaped) == 2


def test_the_tv_and_derived_figures_stand_beside_their_sources(editor):
    shown = with_inlays(editor, tank(size=None, mass="20t", ground="40kph", printed_tv=70))
    for line in ('"Tank" «TV 70» {', "20t «→ Size 9»", "12 «→ 12/24/36»", "40kph «→ 4/7 MP»"):
        assert line in shown
    assert f"printed_tv: 70 «→ computed ≈{TANK_TV}»" in shown


def test_a_force_shows_each_line_and_what_is_left(editor):
    shown = with_inlays(editor, tank() + record("force f", budget=100, units="2 x tank"))
    assert f"force f «TV ≈{2 * TANK_TV}» {{" in shown
    assert f"budget: 100 «→ {100 - 2 * TANK_TV} left»" in shown
    assert f"2 x tank «→ TV ≈{2 * TANK_TV} (≈{TANK_TV} each)»" in shown


def test_inlays_follow_another_file_and_keep_to_the_range_asked(editor):
    editor.type(tank(printed_tv=70), "cards/b.gk")
    assert "«TV 70»" in with_inlays(editor, "force f { units: tank }")
    editor.type(tank(printed_tv=80), "cards/b.gk")
    assert "«TV 80»" in with_inlays(editor, "force f { units: tank }")
    editor.type(tank() + "§" + tank("other"))
    found = editor.here("inlayHint", range=editor.whole | {"start": editor.cursor})
    assert min(hint["position"]["line"] for hint in found) == editor.cursor["line"]


@pytest.mark.parametrize("line", ["add weapons: hmg(arc: F, ammo: 500", "armor 20"])
def test_a_line_that_cannot_be_read_leaves_no_tv_that_rests_on_it(editor, line):
    shown = with_inlays(editor, f"vehicle v extends t26 {{\n  {line}\n}}\nforce f {{ units: v }}")
    assert (shown.count("«TV ?»"), shown.count("TV")) == (2, 2)
