"""What the forms write, through the studio's requests."""

import random
from pathlib import Path

import pytest

import gkdsl
from gkdsl import games

from support import TANK_TV, record, seeds, slow_except, tank

TANK = "/design?record=gear_krieg:vehicle:tank"
KINDS = [(game, kind) for game in games.GAMES for kind in games.load(game).kinds]
QUICK_KINDS = [("gear_krieg", "weapon"), ("krieg_ist_mist", "stand")]


def source(name="cards/a.gk"):
    return Path(name).read_text(encoding="utf-8")


def opened(studio, desk, text, id_="tank", kind="vehicle"):
    desk.write("cards/a.gk", text)
    studio.app.files_changed(set())
    return studio.get(f"/design?record=gear_krieg:{kind}:{id_}")


def picker(studio, shown, path):
    return studio.get(shown.page.get_element_by_id(f"in-{path}").get("data-dialog"))


def candidates(shown):
    rows = shown.page.xpath("//li[@data-terms]")
    return {row.find("button").get("value").partition("(")[0]: row for row in rows}


def pick(studio, shown, path, id_):
    chosen = candidates(picker(studio, shown, path))[id_].find("button").get("value")
    return studio.submit(shown, f"form-{path}", source=chosen)


def parts_of(studio, shown):
    return [studio.get(address) for address in shown.page.xpath("//@data-load")]


def test_a_change_touches_only_its_own_figure(studio, desk):
    text = '# Mine\r\nvehicle tank "Tank" extends t26 {\r\n\tarmor:   12  # thick\r\n}\r\n'
    shown = studio.submit(opened(studio, desk, text.encode("utf-16")), "form-armor", "15")
    assert Path("cards/a.gk").read_bytes() == text.replace("12", "15").encode("utf-16")
    cost = gkdsl.load("cards")["gear_krieg"]["vehicles"]["tank"]["tv"]["value"]
    assert shown.text_of("cost") == f"TV ≈{cost}"


@pytest.mark.parametrize(
    ("form", "typed", "line"),
    [
        ("deployment", ["350"], "deployment: 350km"),
        ("deployment", [" 350km "], "deployment: 350km"),
        ("ground", ["5", "9"], "ground: 5/9"),
        ("ground", ["5/9", "7"], "ground: 5/9"),
        ("ground", ["42kph", "7"], "ground: 42kph"),
        ("ground", ["5", ""], "ground: 5/?"),
        ("sensors", ["-1", "2"], "sensors: -1/2km"),
        ("armor", [""], "armor: ?"),
        ("role", ['The "Beast" } #1'], 'role: "The \\"Beast\\" } #1"'),
        ("weapons/0/ammo", ["60"], "weapons: kwk_50mm_l60(arc: T, ammo: 60)"),
        ("weapons/0/arc", ["FF"], "weapons: kwk_50mm_l60(arc: FF, ammo: 80)"),
        ("weapons/0/count", ["2"], "weapons: 2 x kwk_50mm_l60(arc: T, ammo: 80)"),
    ],
)
def test_what_is_typed_needs_no_quotes_or_units(studio, form, typed, line):
    assert studio.submit(studio.get(TANK), f"form-{form}", *typed).status == 200
    assert f"  {line}\n" in source()


@pytest.mark.parametrize(
    ("form", "typed", "words"),
    [
        ("armor", "thick", "Armor takes"),
        ("armor", "12 } vehicle b {", "Armor takes"),
        ("armor", "12, crew: 9", "Armor takes"),
        ("crew", "2.5", "whole number"),
        ("crew", "-1", "Crew must be from"),
        ("fire_control", "O", "Fire control takes a whole number, not O. For example: -2"),
        ("deployment", "120 miles", "Did you mean 120mi?"),
        ("mass", "9000 cwt", "For example"),
        ("weapons/0/ammo", "1), light_mg(", "Ammo takes"),
    ],
)
def test_a_value_that_cannot_be_is_refused_and_nothing_is_written(studio, form, typed, words):
    refused = studio.submit(studio.get(TANK), f"form-{form}", typed)
    assert (refused.status, source()) == (422, tank())
    assert words in refused.text


def test_a_variant_writes_only_what_differs_and_can_go_back(studio):
    shown = studio.post("/new", {"variant": "gear_krieg:vehicle:tank", "name": "Up-armoured"})
    assert "inherited" in shown.text_of("field-armor")
    shown = studio.submit(shown, "form-armor", "20")
    shown = studio.submit(shown, "form-weapons/0/ammo", "30")
    shown = pick(studio, shown, "weapons/+", "light_mg")
    text = source("cards/vehicles.gk")
    assert "change weapons: kwk_50mm_l60(ammo: 30)" in text
    assert "add weapons: light_mg\n" in text
    assert "Back to 12" in shown.text_of("field-armor")

    shown = studio.submit(studio.submit(shown, "inherit-weapons"), "form-armor", "12")
    assert [word for word in ("weapons", "armor:") if word in source("cards/vehicles.gk")] == []
    assert shown.text_of("cost") == f"TV ≈{TANK_TV}"


def test_a_copy_stands_alone_at_the_same_price(studio):
    original = studio.get("/design?record=gear_krieg:vehicle:tiger_e")
    copy = studio.post("/new", {"copy": "gear_krieg:vehicle:tiger_e"})
    assert copy.text_of("cost") == original.text_of("cost")
    assert "extends" not in source("cards/vehicles.gk")
    assert gkdsl.check("cards") == []


def test_the_library_cannot_be_changed(studio):
    shown = studio.get("/design?record=gear_krieg:vehicle:tiger_e")
    assert "disabled" in shown.page.get_element_by_id("fields").attrib
    assert "variant" in studio.submit(shown, "form-armor", "1").text


def test_a_picker_gives_figures_and_what_each_would_add(studio):
    shown = studio.get(TANK)
    row = candidates(picker(studio, shown, "weapons/+"))["kwk_88mm_l56"]
    assert "DM\xa0×12" in row.text_content()
    rise = int(row.find_class("price")[0].text)
    assert (
        pick(studio, shown, "weapons/+", "kwk_88mm_l56").text_of("cost") == f"TV ≈{TANK_TV + rise}"
    )


def offered(studio, shown, path):
    rows = candidates(picker(studio, shown, path))
    return [id_ for id_, row in rows.items() if "hidden" not in row.attrib]


def test_a_trooper_is_offered_only_gear_that_has_a_price(studio, desk):
    shown = opened(studio, desk, "squad men extends german_rifle_squad", "men", "squad")
    ids = offered(studio, shown, "troopers/0/carries/+")
    assert {"light_mg", "grenade", "binoculars"} <= {*ids}
    assert "kwk_88mm_l56" not in ids
    page = picker(studio, shown, "troopers/0/carries/+").page
    assert all(price.text for price in page.xpath("//li[not(@hidden)]/*[@class='price']"))


@pytest.mark.parametrize("armor", [12, pytest.param("?", marks=pytest.mark.slow)])
def test_a_part_with_unknown_figures_is_behind_show_more_unless_it_is_ones_own(studio, desk, armor):
    own = record("weapon half", range=2, damage="?")
    shown = opened(studio, desk, tank(armor=armor) + own)
    ids, catalog = offered(studio, shown, "weapons/+"), studio.app.workspace.catalog("gear_krieg")
    assert ids[-1] == "half"
    assert [id_ for id_ in ids if not catalog.record(("weapon", id_)).value("damage")] == ["half"]
    assert "pintle_mount" in offered(studio, shown, "perks/+")


def test_a_force_is_offered_no_unit_with_an_unknown_cost(studio, desk):
    shown = opened(studio, desk, record("force f", nation="germany"), "f", "force")
    rows = picker(studio, shown, "units/+").page.xpath("//li[not(@hidden)]/*[@class='price']")
    assert len(rows) > 20
    assert "?" not in [price.text for price in rows]
    valkuries = [id_ for id_ in offered(studio, shown, "units/+") if "valkurie" in id_]
    assert "complete" in valkuries[0]


def test_a_picker_makes_what_is_not_there_in_one_step(studio):
    shown, before = studio.get(TANK), source()
    assert picker(studio, shown, "weapons/+").page.xpath("//*[@name='new']/@value") == ["weapon"]
    made = studio.submit(shown, "form-weapons/+", new="weapon", search="Long Tom")
    assert made.place == "/design?record=gear_krieg:weapon:long_tom"
    assert "Long Tom" in studio.get(TANK).text_of("field-weapons")
    studio.post("/undo")
    assert source() == before
    assert studio.get(made.place).status == 404
    assert studio.submit(shown, "form-weapons/+", new="force").status == 422


@pytest.mark.parametrize("typed", ["2 x Medic", '2× "Medic"'])
def test_a_new_trooper_may_be_typed_with_his_count(studio, desk, typed):
    shown = opened(studio, desk, "squad men extends german_rifle_squad", "men", "squad")
    studio.submit(shown, "form-troopers/+", typed)
    assert 'add troopers: 2 x "Medic"\n' in source()


def test_a_variant_whose_parent_has_gone_takes_another_or_none(studio, desk):
    text = 'vehicle kid "Kid" extends gone { crew: 3 } # mine\nvehicle heir extends kid\n'
    shown = opened(studio, desk, text, "kid")
    assert "no vehicle called gone" in shown.text_of("section-1")
    assert {"t26", "kid", "heir"} & {*offered(studio, shown, "extends")} == {"t26"}
    assert studio.submit(shown, "form-extends", source="heir").status == 422
    assert not pick(studio, shown, "extends", "t26").page.find_class("error")
    assert source() == text.replace("gone", "t26")
    studio.post("/undo")
    studio.submit(shown, "form-extends")
    assert source() == text.replace(" extends gone", "")


def test_a_real_figure_shows_its_working(studio):
    shown = studio.submit(studio.get(TANK), "form-armor", "45mm")
    shown = studio.submit(shown, "form-armor_slope", "60")
    assert shown.text_of("working-armor").startswith("Armor 14/28/42*, from ")
    shown = studio.submit(shown, "form-armor", "12")
    assert shown.text_of("working-armor") == "12/24/36"
    assert shown.text_of("working-armor_slope").startswith("Not used")


def test_an_effect_is_made_from_menus_that_are_all_in_sight(studio, desk):
    shown = opened(studio, desk, "perk gyro\n", "gyro", "perk")
    for path, value in (("+", "attack"), ("0/amount", "+1"), ("0/range", "long")):
        shown = studio.submit(shown, f"form-effects/{path}", value)
    assert "effects: attack(+1, range: long)\n" in source()
    for limit in ("arc", "target", "range", "speed"):
        assert not shown.page.get_element_by_id(f"in-effects/0/{limit}").xpath("ancestor::details")


def test_a_step_costs_what_it_said(studio):
    shown = studio.get(TANK)
    [row] = parts_of(studio, shown)[-1].page.xpath("//tr[th/text()='Armor 12 → 13']")
    [form] = row.xpath(".//form")
    after = studio.post(form.action, dict(form.fields), here=TANK)
    assert after.text_of("cost") == f"TV {row[1].text}" != f"TV ≈{TANK_TV}"


def test_a_problem_stands_at_its_field_and_the_card_still_draws(studio, desk):
    shown = opened(studio, desk, tank(crew="many", weapons="light_mg(arc: T), kwk_50mm_l6(arc: T)"))
    assert "whole number" in shown.text_of("field-crew")
    assert "Did you mean kwk_50mm_l60?" in shown.text_of("entry-weapons/1")
    assert "Error" not in shown.text_of("entry-weapons/0")
    assert "Light MG" in parts_of(studio, shown)[0].page.xpath("//img/@alt")[0]
    shown = studio.submit(pick(studio, shown, "weapons/1/id", "kwk_50mm_l60"), "form-crew", "4")
    assert not shown.page.find_class("error")


def test_no_hint_sends_its_reader_to_a_terminal(studio, desk):
    shown = opened(studio, desk, tank(perks="zzz"))
    assert "`gkdsl list" in gkdsl.check("cards")[0]["hint"]
    assert "no perk called zzz" in shown.text_of("entry-perks/0")
    assert "gkdsl" not in shown.text_of("entry-perks/0")


def test_a_force_offers_what_is_legal_and_watches_its_budget(studio, desk):
    force = record("force mine", nation="germany", year=1942, budget=60, units="tank")
    shown = opened(studio, desk, tank(printed_tv=33) + force, "mine", "force")
    rows = candidates(picker(studio, shown, "units/+"))
    hidden = {id_: "hidden" in rows[id_].attrib for id_ in ("tiger_e", "panther_d", "t26")}
    assert hidden == {"tiger_e": False, "panther_d": True, "t26": True}
    assert "33 of 60, 27 left" in shown.text_of("limits")

    shown = pick(studio, shown, "units/+", "tank")
    assert "units: 2 x tank\n" in source()
    assert "66 of 60, 6 over" in shown.text_of("limits")
    studio.submit(shown, "form-units/0/quality", "rookie")
    assert "units: 2 x tank(quality: rookie)\n" in source()


def test_a_platoon_is_legal_only_if_all_its_gear_is(studio, desk):
    for year, is_hidden in ((1941, True), (1942, False)):
        shown = opened(studio, desk, record("force f", nation="germany", year=year), "f", "force")
        row = candidates(picker(studio, shown, "units/+"))["grenadier_platoon"]
        warnings = pick(studio, shown, "units/+", "grenadier_platoon").page.find_class("warning")
        assert ("hidden" in row.attrib) == bool(warnings) == is_hidden


@pytest.mark.parametrize(("game", "kind"), slow_except(QUICK_KINDS, KINDS))
def test_every_kind_starts_from_nothing_with_a_control_for_each_field(studio, game, kind):
    assert studio.get(f"/new?game={game}&kind={kind}").status == 200
    shown = studio.post(f"/new?game={game}&kind={kind}", {"name": "Mine"})
    fields = studio.app.workspace.catalog(game).kind(kind).fields
    assert {*shown.page.xpath("//@id")} >= {f"field-{name}" for name in fields}
    assert all(shown.text_of(f"about-{name}") for name in fields)
    assert not shown.page.xpath("//*[@id='fields']//input[not(@type or @aria-label)]")
    assert {part.status for part in parts_of(studio, shown)} <= {200}
    pickers = shown.page.get_element_by_id("fields").xpath(".//@data-dialog")
    assert {studio.get(address).status for address in pickers} <= {200}


def test_each_line_keeps_its_own_end(studio, desk):
    text = b"vehicle tank extends t26 {\r\n  crew: 3\n  armor: 12\r\n\n  year: 1940\r\n}\n"
    studio.submit(opened(studio, desk, text), "form-armor", "15")
    assert Path("cards/a.gk").read_bytes() == text.replace(b"12", b"15")


def test_a_troopers_gear_is_in_sight(studio, desk):
    shown = opened(studio, desk, record("squad men", troopers='"Sniper"(rifle)'), "men", "squad")
    entry = shown.page.get_element_by_id("entry-troopers/0")
    assert "Add to gear" in entry.text_content()
    assert not entry.xpath(".//details")


def test_a_field_that_is_missing_is_not_said_to_be_inherited(studio, desk):
    assert not opened(studio, desk, "vehicle tank { crew: 3 }").page.find_class("inherited")


def use_at_random(studio, shown, chance):
    """Fills in, picks, moves or removes something."""
    form = chance.choice(shown.page.get_element_by_id("fields").xpath(".//form"))
    id_ = form.get("id")
    if choosers := form.xpath(".//@data-dialog"):
        sources = studio.get(choosers[0]).page.xpath("//button[@name='source']/@value")
        return studio.submit(shown, id_, source=chance.choice(sources or [""]))
    if id_.startswith("tools"):
        return studio.submit(shown, id_, action=chance.choice([None, "/design/move-up"]))
    values = form.xpath(".//option/@value") or ["", "?", "1", "2", "3", "yes", "1942", 'a "b"']
    boxes = form.xpath(".//*[@name='value']")
    return studio.submit(shown, id_, *(chance.choice(values) for _ in boxes))


@pytest.mark.parametrize("seed", seeds(1, 8))
def test_any_use_of_a_form_leaves_readable_text_and_can_be_undone(studio, seed):
    chance = random.Random(seed)
    catalog = studio.app.workspace.catalog(chance.choice([*games.GAMES, *games.GAMES[:1] * 3]))
    kind = chance.choice([*catalog.game.kinds][:9])
    original = f"{catalog.game.id}:{kind}:{chance.choice(sorted(catalog.ids(kind)))}"
    shown = studio.post("/new", {chance.choice(["variant", "copy"]): original})
    for _ in range(12):
        answer = use_at_random(studio, shown, chance)
        assert answer.status in (200, 422), answer.text
        shown = answer if answer.status == 200 else shown
        assert "disabled" not in shown.page.get_element_by_id("fields").attrib
    assert {part.status for part in parts_of(studio, shown)} <= {200}
    while "nothing" not in studio.post("/undo").note("message"):
        pass
    assert [*Path().rglob("*.gk")] == [Path("cards/a.gk")]


@pytest.mark.parametrize(
    ("was", "typed", "line"),
    [
        ("14/28/42", ["16", "", ""], "16"),
        ("16/?/42", ["16", "", ""], "16"),
        ("14/28/42", ["14", "?", "?"], "14/?/?"),
        ("14/28/42", ["14", "28", ""], "14/28/?"),
        ("14/?/?", ["16", "", ""], "16/?/?"),
    ],
)
def test_emptying_the_figures_that_follow_lets_them_be_worked_out(studio, desk, was, typed, line):
    studio.submit(opened(studio, desk, tank(armor=was)), "form-armor", *typed)
    assert source() == tank(armor=line)


@pytest.mark.parametrize(("was", "typed"), [("x3", "2"), ("x3", "x2"), ("3", "x2")])
def test_a_price_and_a_multiplier_are_saved_as_typed(studio, desk, was, typed):
    shown = opened(studio, desk, record("equipment e", tv=was), "e", "equipment")
    assert shown.page.get_element_by_id("in-tv").value == was
    studio.submit(shown, "form-tv", typed)
    assert source() == record("equipment e", tv=typed)
