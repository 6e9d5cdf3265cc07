import copy
import csv
import gc
import io
import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import gkdsl
from gkdsl import Project, SourceError
from gkdsl.games import GAMES, load

from support import SILHOUETTE, TANK_TV, record, seeds, tank, war

BIG_GUN = {
    "name": "Big gun",
    "range": 3,
    "damage": 12,
    "traits": ["ai", {"id": "rof", "rating": 1}],
}


@pytest.fixture(scope="module")
def project():
    return Project.from_source(tank())


@pytest.fixture
def base(project):
    return project.unit("tank")


def saved(unit):
    """The same unit, from a project that has its source."""
    return Project.from_source(tank() + unit.source).unit(unit.id)


def through_a_csv(row):
    file = io.StringIO()
    csv.writer(file).writerows([row, row.values()])
    file.seek(0)
    return next(csv.DictReader(file))


def test_load_gives_what_the_json_file_holds(desk):
    desk.write("cards/a.gk", tank())
    assert gkdsl.build(formats=["json"]) == [Path("build/gear_krieg.json")]
    assert gkdsl.load() == {"gear_krieg": desk.built_json()}


def test_explain_gives_what_the_command_does(desk):
    desk.write("cards/a.gk", tank())
    assert gkdsl.explain("tank").items() < desk.ok("explain", "tank", "--json").json.items()


def test_errors_are_raised_with_their_problems(desk):
    desk.write("cards/a.gk", tank(crew="many"))
    with pytest.raises(SourceError, match=r"a\.gk:5:9") as raised:
        gkdsl.build()
    assert raised.value.problems == gkdsl.check()
    assert pickle.loads(pickle.dumps(raised.value)).problems == gkdsl.check()
    assert not Path("build").exists()


def test_an_unknown_format_is_a_value_error(desk):
    with pytest.raises(ValueError, match="Did you mean `json`"):
        gkdsl.build(formats=["jsno"])


def test_the_library_is_a_keyword_of_load_and_build(desk):
    desk.write("cards/a.gk", tank())
    gkdsl.build(formats=["json"], library=True)
    assert gkdsl.load(library=True) == {"gear_krieg": desk.built_json()}
    assert {"tank", "tiger_e"} <= desk.built_json()["vehicles"].keys()


QUESTIONS = {
    "check cards": lambda p: p.check(),
    "show tank": lambda p: p.show(p.unit("tank")),
    "explain tank --steps": lambda p: p.explain("tank", steps=True),
    "list tank --tv 40-": lambda p: p.list("tank", tv=(40, None)),
    "compare tank,bt_7 --against tiger_e": lambda p: p.compare("tank", "bt_7", against="tiger_e"),
    "odds tank tiger_e --range 3 --ap": lambda p: p.odds("tank", "tiger_e", range=3, ap=True),
    "balance red": lambda p: p.balance("red"),
    "balance": lambda p: p.balance(),
    "audit --all": lambda p: p.audit(all=True),
    "referee red": lambda p: p.referee("red"),
    "campaign dust": lambda p: p.campaign("dust"),
    "diff old/a.gk cards": lambda p: p.diff("old/a.gk"),
}


@pytest.mark.slow
@pytest.mark.parametrize("command", QUESTIONS)
def test_a_method_gives_its_commands_json_and_text(desk, command):
    desk.write("cards/a.gk", tank() + war())
    desk.write("old/a.gk", tank(armor=11))
    result = QUESTIONS[command](Project("cards"))
    printed = desk.run(*command.split())
    assert result.data() == desk.run(*command.split(), "--json").json
    assert (f"{result}\n", result.ok) == (printed.out, printed.status == 0)
    assert "\n" not in repr(result)


def test_a_mistyped_path_does_not_open(desk):
    desk.write("cards/a.gk", tank())
    with pytest.raises(SourceError, match="Did you mean `cards`"):
        Project("crads")
    with pytest.raises(SourceError, match="no such file"):
        Project("cards", config="rules.yaml")
    assert [problem["code"] for problem in gkdsl.check("crads")] == ["no-such-file"]


def test_source_text_ignores_the_current_folder(desk):
    desk.write("gkdsl.yaml", SILHOUETTE)
    desk.write("cards/a.gk", "nonsense")
    assert Project.from_source(tank()).unit("tank").tv == TANK_TV
    assert Project.from_source(tank(), config="gkdsl.yaml").unit("tank").tv == 33


@pytest.mark.slow
def test_the_library_ignores_the_current_folder(desk):
    usual = Project().unit("tiger_e").tv
    desk.write("gkdsl.yaml", SILHOUETTE)
    assert Project().unit("tiger_e").tv == usual != Project(config="gkdsl.yaml").unit("tiger_e").tv
    with pytest.raises(ValueError, match="no folder"):
        Project().calibrate(write=True)


@pytest.mark.parametrize(
    "mistake", [tank("bad", crew="many"), tank("bad", crew="(("), tank("bad") * 2]
)
def test_an_error_stops_only_the_units_that_it_could_change(mistake):
    project = Project.from_source(mistake + tank())
    assert project.unit("tank").variant(year=1943).tv == TANK_TV
    for ask in (lambda: project.unit("bad"), lambda: project.rows("vehicles")):
        with pytest.raises(SourceError, match="<source>:"):
            ask()
    assert not project.check().ok


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({"armour": 14}, "armor: 14"),
        ({"armor": None}, "armor: ?"),
        ({"mass": 21.5}, "mass: 21.5t"),
        ({"ground": (5, 9)}, "ground: 5/9"),
        ({"ground": {"kph": 40}}, "ground: 40kph"),
        ({"ground": "25 mph"}, "ground: 25mph"),
        ({"weapons": []}, "weapons: none"),
        ({"remove_weapons": {"arc": "T"}}, "remove weapons: all(arc: T)"),
        (
            {"add_weapons": {"id": "light_mg", "count": 2, "arc": "T", "traits": "coax"}},
            "add weapons: 2 x light_mg(arc: T, coax)",
        ),
        (
            {"change_weapons": {"id": "kwk_50mm_l60", "to": {"id": "kwk_37mm"}}},
            "change weapons: kwk_50mm_l60 to (id: kwk_37mm)",
        ),
    ],
)
def test_a_variant_is_the_source_that_it_shows(base, changes, line):
    variant = base.variant(id="mine", name="Mine", **changes)
    assert variant.source == f'vehicle mine "Mine" extends tank {{\n  {line}\n}}\n'
    assert (variant.tv, variant.fields) == ((again := saved(variant)).tv, again.fields)


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"armr": 14}, "unknown-field"),
        ({"armor: 1\n crew": 2}, "unknown-field"),
        ({"armor": 0}, "out-of-range"),
        ({"armor": float("nan")}, "bad-value"),
        ({"armor": 10**5000}, "bad-value"),
        ({"armor": (1, 2)}, "bad-value"),
        ({"armor": "?"}, "bad-value"),
        ({"armor": "1\n crew: 2"}, "bad-value"),
        ({"crew": object()}, "bad-value"),
        ({"weapons": "none"}, "bad-value"),
        ({"weapons": "light_mg(arc: T)"}, "bad-value"),
        ({"add_weapons": {"id": "light_mg", "arc: T, ammo": 5}}, "bad-value"),
        ({"add_weapons": {"id": "light_mg", "count": "2 x rifle, 1"}}, "bad-value"),
        ({"add_weapons": {"arc": "T"}}, "bad-value"),
        ({"add_perks": "nothing"}, "unknown-id"),
        ({"remove_weapons": "rifle"}, "no-match"),
        ({"id": "tiger_e"}, "duplicate-id"),
        ({"id": "a extends b"}, "bad-id"),
        ({"image": "missing.png"}, "bad-image"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_variant_raises_and_leaves_nothing_behind(project, base, changes, code):
    with pytest.raises(SourceError) as raised:
        base.variant(**changes)
    assert [problem["code"] for problem in raised.value.problems] == [code]
    assert project.units("vehicles") == [base]


@pytest.mark.parametrize("seed", seeds(1, 20))
def test_any_text_stays_text(base, seed):
    rng = random.Random(seed)
    pieces = [*'"\\\n{}#,:()[]?“”„ é', "none", "\\n", "\n}\nvehicle x {", "crew: 2"]
    for _ in range(30):
        text = "a" + "".join(rng.choices(pieces, k=8))
        variant = base.variant(name=text, notes=text, change_weapons={"arc": "T", "name": text})
        assert variant.name == variant.fields["notes"] == variant.fields["weapons"][0]["name"]
        assert (variant.name, variant.tv) == (text, TANK_TV)
    assert saved(variant).fields == variant.fields


def test_a_variant_has_its_own_warnings(project, base):
    assert "implausible" in [problem["code"] for problem in base.variant(armor=900).warnings]
    assert base.warnings == project.check().problems == []


def test_a_variant_is_called_after_its_parent_in_memory(base):
    variant = base.variant(id="lynx", name="Lynx").variant(crew=3)
    assert (variant.id[:5], variant.name) == ("lynx_", "Lynx (crew 3)")


def test_a_copy_of_a_unit_is_still_of_its_project(project, base):
    [variant] = copy.deepcopy([base.variant(armor=14)])
    assert project.rows(variant)[0]["armor_light"] == 14
    for one in (project, variant, project.check()):
        with pytest.raises(TypeError, match="in each process"):
            pickle.dumps(one)


def test_a_unit_of_another_game_keeps_its_game(project):
    gun = project.unit("krieg_ist_mist:gun:aircraft_first_pass")
    assert project.record("gun", {"extends": gun}).game == "krieg_ist_mist"
    with pytest.raises(ValueError, match="not of the same game as `tank`"):
        project.odds("tank", gun)


def test_entries_can_come_from_a_generator(base):
    mounts = ({"id": "light_mg", "arc": arc, "ammo": 100} for arc in ("T", "FF"))
    assert [one["arc"] for one in base.variant(weapons=mounts).fields["weapons"]] == ["T", "FF"]
    assert base.variant(weapons=dict(enumerate(base.fields["weapons"])).values()).tv == TANK_TV


def test_variants_change_nothing_and_are_not_kept(project, base):
    def churn(start):
        for number in range(start, start + 40):
            base.variant(year=1939 + number % 5, name=str(number))
        gc.collect()
        return Counter(type(one).__module__ for one in gc.get_objects())

    before, first = project.export(), base.variant(armor=14)
    earlier, later = churn(0), churn(40)
    assert not [module for module in later - earlier if str(module).startswith("gkdsl")]
    assert project.export() == before
    assert base.variant(armor=14) == first != base.variant(armor=15)
    with pytest.raises(SourceError, match="There is no record"):
        project.unit(first.id)


@pytest.mark.parametrize("seed", seeds(1, 10))
def test_generations_of_variants_equal_a_chain_of_sources(base, seed):
    rng, unit, chain = random.Random(seed), base, tank("v0")
    for number in range(1, 41):
        mount = {"id": "light_mg", "arc": rng.choice(["T", "FF"]), "name": f"MG {number}"}
        options = [
            {"size": rng.randint(7, 11)},
            {"mass": rng.randint(15, 40)},
            {"add_weapons": mount},
        ]
        options += [{"remove_weapons": one} for one in unit.fields["weapons"][1:2]]
        changes = rng.choice(options)
        unit = unit.variant(**changes)
        chain += _source_of_change(number, changes)
    expected = Project.from_source(chain).unit("v40")
    assert (unit.tv, unit.fields) == (expected.tv, expected.fields)
    assert saved(unit).tv == unit.tv


def _source_of_change(number, changes):
    [(field, value)] = changes.items()
    if isinstance(value, dict):
        value = f'light_mg(arc: {value["arc"]}, name: "{value["name"]}")'
    fields = {field.replace("_", "__"): f"{value}t" if field == "mass" else value}
    return record(f"vehicle v{number} extends v{number - 1}", **fields)


def test_a_variant_follows_the_printed_tv_of_one_in_memory(base):
    variant = base.variant(printed_tv=200).variant(armor=13)
    assert variant.tv == saved(variant).tv > 200


def test_records_in_memory_can_name_each_other(project, base):
    gun = project.record("weapon", BIG_GUN)
    armed = base.variant(weapons={"id": gun, "arc": "T", "ammo": 30})
    force = project.record("force", {"nation": "germany", "units": {"id": armed, "count": 2}})
    assert force.tv == 2 * armed.tv == saved(force).tv != 2 * TANK_TV
    assert project.show(armed).data()["unit"]["weapons"][0]["name"] == "Big gun"
    with pytest.raises(SourceError, match="declared twice"):
        project.compare(base.variant(id="twin", armor=5), base.variant(id="twin", armor=6))
    with pytest.raises(ValueError, match="another Project"):
        Project.from_source(tank()).explain(armed)


@pytest.mark.slow
def test_every_question_takes_a_unit_in_memory(desk, project, base):
    variant = base.variant(armor=14, add_weapons={"id": "light_mg", "arc": "T", "ammo": 500})
    force = project.record("force", {"id": "red", "nation": "germany", "units": variant})
    other = Project.from_source(tank() + force.source)
    questions = [
        lambda p, unit, _: p.odds(unit, unit, range=4, turns=2),
        lambda p, unit, _: p.explain(unit, steps=True),
        lambda p, unit, _: p.compare(unit, "tank", against=unit),
        lambda p, unit, _: p.balance(unit, "tank"),
        lambda p, _, force: p.balance(force),
    ]
    for ask in questions:
        assert ask(project, variant, force).data() == ask(other, variant.id, "red").data()
    assert str(project.referee(force)) == str(other.referee("red"))
    assert variant.worth == other.unit(variant.id).worth > base.worth
    project.build(formats="json", only=[force])
    assert desk.built_json()["vehicles"][variant.id]["tv"]["value"] == variant.tv
    assert variant._repr_svg_().startswith("<svg")
    assert project.unit("light_mg")._repr_svg_() is None


@pytest.mark.parametrize(
    ("options", "message"),
    [({"rang": 3}, "Did you mean `range`"), ({"range": 2.5}, "whole"), ({"ap": "no"}, "True or")],
)
def test_the_options_of_a_fight_are_checked(project, options, message):
    with pytest.raises(ValueError, match=message):
        project.odds("tank", "tank", **options)


def test_a_row_has_numbers_and_nones(project, base):
    [row] = project.rows([base.variant(deployment=None, ground=(4, None), role="?")])
    assert (row["armor_heavy"], row["ground_combat"], row["role"]) == (24, 4, "?")
    assert row["deployment"] is row["ground_top"] is row["walk_top"] is row["perks"] is None
    assert row["unknown"] == "ground.top, deployment"
    again = project.record_from_row("vehicles", row | {"id": "again", "walk_top": float("nan")})
    assert project.rows([again]) == [row | {"id": "again"}]
    assert project.rows("vehicles")[0]["tv"] == TANK_TV


class PandasNA:
    def __repr__(self):
        return "<NA>"

    def __bool__(self):
        raise TypeError("boolean value of NA is ambiguous")


@pytest.mark.parametrize("empty", [None, float("nan"), "", PandasNA()], ids=repr)
def test_an_empty_cell_inherits(project, base, empty):
    columns = ["weapons", "armor_light", "crew", "unknown", "removed", "id"]
    row = {"extends": "tank", "name": 222.0} | dict.fromkeys(columns, empty)
    unit = project.record_from_row("vehicle", row)
    assert (unit.name, unit.tv, unit.fields["weapons"]) == ("222", TANK_TV, base.fields["weapons"])


def test_a_row_names_what_its_variant_removes(project, base):
    unarmed, row = project.rows([base.variant(weapons=[]), "tank"])
    assert (unarmed["weapons"], unarmed["removed"], row["removed"]) == (None, "weapons", None)
    assert project.record_from_row("vehicle", through_a_csv(unarmed)).tv == unarmed["tv"] < TANK_TV


def test_a_tolerance_is_a_percentage(project):
    with pytest.raises(ValueError, match="percentage"):
        project.audit(tolerance=-1)


def test_a_cell_cannot_hold_another_field(project):
    [row] = project.rows("vehicles")
    with pytest.raises(SourceError, match="its own field"):
        project.record_from_row("vehicle", row | {"id": "a", "weapons": "none\n printed_tv: 1"})


@pytest.mark.slow
def test_every_library_record_can_be_made_from_its_fields_and_from_its_row():
    library = Project()
    for kind in (f"{game}:{kind}" for game in GAMES for kind in load(game).kinds):
        for unit, row in zip(library.units(kind), library.rows(kind), strict=True):
            again = library.record(kind, unit.fields | {"extends": row["extends"]})
            assert (again.tv, again.fields) == (unit.tv, unit.fields)
            again = library.record_from_row(kind, through_a_csv(row | {"id": "again"}))
            assert again.tv == unit.tv


def test_the_dice_are_the_games_roll(project):
    def total(dice):
        return None if max(dice) == 1 else max(0, max(dice) + max(0, dice.count(6) - 1) - 3)

    counts, dice = Counter(map(total, product(range(1, 7), repeat=3))), project.dice(3, -3)
    assert dice.chances == {total: Fraction(count, 216) for total, count in counts.items()}
    rng = random.Random(1)
    drawn = Counter(dice.roll(rng) for _ in range(2000))
    assert all(abs(drawn[total] / 2000 - chance) < 0.04 for total, chance in dice.chances.items())
    with pytest.raises(ValueError, match="from 1 to 20"):
        project.dice(0)


@pytest.mark.slow
def test_a_project_follows_what_it_saves(desk):
    desk.write("cards/a.gk", war())
    project = Project("cards")
    battle = project.unit("one")
    before = battle.source
    assert "Wrote" in str(project.campaign("dust", roll=True, seed=1))
    assert before != battle.source == Project("cards").unit("one").source
    rolled = project.scenario({"tv": 500}, seed=3, out="cards/new.gk")
    assert Path("cards/new.gk").read_text("utf-8") == rolled.source
    assert project.unit(rolled.id).fields["tv"] == 500
