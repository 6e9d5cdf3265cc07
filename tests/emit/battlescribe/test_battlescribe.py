import json
import re
import shutil
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from army_builder import assert_valid
from lxml import etree

import gkdsl
from gkdsl.schema.bundle import CARDS

from support import needs_shared, record, tank

LINKS = ("targetId", "typeId", "defaultSelectionEntryId", "gameSystemId", "childId")
HERE = Path(__file__).parent


def parsed(folder):
    files = sorted(
        Path(folder, "battlescribe/gear_krieg").iterdir(), key=lambda p: p.suffix != ".gst"
    )
    return [etree.parse(path).getroot() for path in files]


@pytest.fixture(scope="module")
def roots(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    gkdsl.build(CARDS, out=out, formats=["battlescribe"])
    return parsed(out)


def built(desk, text):
    shutil.rmtree("build", ignore_errors=True)
    desk.build(text, "--format", "battlescribe")
    return parsed("build")


def ids(roots):
    return [element.get("id") for root in roots for element in root.iter() if element.get("id")]


def cost(entry):
    return int(entry.find("{*}costs/{*}cost").get("value"))


@pytest.mark.slow
@needs_shared
def test_it_is_valid_against_the_schema(roots):
    for root in roots:
        assert_valid(root)


@pytest.mark.slow
def test_ids_are_unique_and_no_link_dangles(roots):
    counts = Counter(ids(roots))
    assert max(counts.values()) == 1
    assert all(re.fullmatch(r"([0-9a-f]{4}-){3}[0-9a-f]{4}", id_) for id_ in counts)
    linked = {e.get(name) for root in roots for e in root.iter() for name in LINKS if e.get(name)}
    linked |= {e.get("field").removeprefix("limit::") for e in roots[0].iterfind(".//*[@field]")}
    assert linked - set(ids(roots[:1])) == {"any", "selections"}
    assert len(roots) == 10


@pytest.mark.slow
def test_every_unit_can_be_reached_from_a_force(roots):
    system, *catalogues = roots
    offered = {
        link.get("targetId") for link in system.iterfind(".//{*}forceEntry//{*}categoryLink")
    }
    reached = {
        link.get("targetId") for root in catalogues for link in root.iterfind("{*}entryLinks/*")
    }
    units = system.findall("{*}sharedSelectionEntries/*")
    assert len(units) > 150
    for unit in units:
        assert unit.get("id") in reached
        assert unit.find("{*}categoryLinks/*[@primary='true']").get("targetId") in offered


def test_quality_sets_the_right_cost(desk):
    squad = record(
        'squad s "Men"', troopers='3 x "A"(light_mg)', engineers="yes", quality="veteran"
    )
    totals = {}
    for unit in built(desk, tank(printed_tv=33) + squad)[0].iterfind(".//*[@type='unit']"):
        group = unit.find(".//{*}selectionEntryGroup")
        costs = {c.get("id"): cost(unit) + cost(c) for c in group.find("{*}selectionEntries")}
        totals[unit.get("name")] = list(costs.values()), costs[group.get("defaultSelectionEntryId")]
    assert totals == {"Tank": ([33, 9, 75, 132, 528], 33), "Men": ([31, 4, 14, 54, 216], 31)}


@pytest.mark.slow
def test_every_default_is_listed_first(roots):
    groups = roots[0].findall(".//*[@defaultSelectionEntryId]")
    assert {group.get("name") for group in groups} == {"Quality", "Mission"}
    for group in groups:
        assert group.find("{*}selectionEntries")[0].get("id") == group.get(
            "defaultSelectionEntryId"
        )


def test_only_references_that_builders_decode_are_written(desk):
    said = json.dumps(name := 'A "b" <c> & d\'s &#34;')
    text = f"nation n {said}\n" + record(f"squad s {said}", nation="n", troopers=f"{said}(rifle)")
    desk.build(text + f"force f {said} {{ units: s }}", "--only", "f", "--format", "battlescribe")
    folder = Path("build/battlescribe/gear_krieg")
    files = [(folder / name).read_bytes() for name in ("gear_krieg.gst", "n.cat")]
    for content in *files, zipfile.ZipFile(folder / "f.rosz").read("f.ros"):
        assert set(re.findall(rb"&(.*?);", content)) == {b"quot", b"lt", b"gt", b"amp", b"#39"}
        assert name in etree.fromstring(content).xpath("//@name")


@pytest.mark.slow
def test_no_profile_is_too_wide_for_a_page(desk, roots):
    bunker = "gun bunker_gun extends pak_38 { armor: 10 }\n"
    odd = 'squad odd extends german_rifle_squad {\n  morale: -1\n  special: "Odd"\n}\n'
    for system in roots[0], built(desk, bunker + odd)[0]:
        assert max(Counter(ids([system])).values()) == 1
        for row in system.iterfind(".//{*}characteristics"):
            # Words wrap, so a column needs room for its longest.
            words = (f"{cell.get('name')} {cell.text or ''}".split() for cell in row)
            assert len(row) <= 10
            assert sum(max(map(len, cell)) + 2 for cell in words) <= 85


def test_the_ids_of_the_first_release_are_kept(desk):
    desk.write("gkdsl.yaml", "name: Pinned\n")
    roots = built(desk, (HERE / "pinned.gk").read_text("utf-8"))
    found = {f"{e.get('id')} {etree.QName(e).localname}" for root in roots for e in root.iter()}
    released = (HERE / "pinned_ids.txt").read_text("utf-8").splitlines()
    assert len(released) > 200
    assert set(released) - found == set()


def test_profiles_and_rules(desk):
    system = built(desk, tank(perks="amphibious", weapons="light_mg(arc: T)"))[0]
    figures = {c.get("name"): c.text for c in system.iterfind(".//{*}characteristic")}
    assert (figures["Armor: Heavy"], figures["DM"], figures["Special"]) == ("24", "×2", "ROF2, AI")
    assert "House design" in figures["About"]
    assert [rule.get("name") for rule in system.iterfind(".//{*}rule")] == [
        "Amphibious",
        "Anti-Infantry (AI)",
        "Rate of Fire (ROF)",
    ]


def test_ids_outlive_a_new_name_cost_order_or_nation(desk):
    other = tank("other", nation="germany, japan")
    before = ids(built(desk, tank() + other))
    after = ids(built(desk, other + tank(name="Renamed", armor=20, nation="japan")))
    assert sorted(after) == sorted(before)


def test_a_missing_name_and_a_leftover_catalogue_are_pointed_out(desk):
    assert "no-name" in desk.build(tank(nation="italy"), "--format", "battlescribe").err
    assert "did not write italy.cat" in desk.build(tank(), "--format", "battlescribe").err


def test_projects_share_no_id_and_the_revision_is_the_authors(desk):
    before = ids(built(desk, tank()))
    desk.write("gkdsl.yaml", "name: Another\nrevision: 12\n")
    roots = built(desk, tank())
    assert not set(before) & set(ids(roots))
    assert [root.get("revision") for root in roots] == ["12", "12"]
    assert roots[1].get("gameSystemRevision") == "12"


def rebuilt(desk, text, revision, *flags):
    desk.write("gkdsl.yaml", f"name: Club\nrevision: {revision}\n")
    return desk.build(text, "--format", "battlescribe", *flags).err


def test_changed_files_need_a_higher_revision(desk):
    assert rebuilt(desk, tank(), 3) == rebuilt(desk, tank(), 3) == ""
    said = rebuilt(desk, tank(armor=20), 3)
    assert "warning[same-revision]: gear_krieg.gst changed" in said and "`revision: 4`" in said
    assert rebuilt(desk, tank(), 4) == ""
    assert "and germany.cat changed, and revision 2 replaces revision 4" in rebuilt(desk, tank(), 2)
    desk.write("build/battlescribe/gear_krieg/gear_krieg.gst", b"\xff not XML")
    assert rebuilt(desk, tank(), 2) == ""


def test_only_a_force_leaves_the_files_whole_and_only_a_unit_says_that_it_does_not(desk):
    text = tank() + tank("other", nation="usa") + "force army { units: tank }"
    rebuilt(desk, text, 1)
    whole = {path: path.read_bytes() for path in Path("build").rglob("*.*")}
    assert rebuilt(desk, text, 1, "--only", "army") == ""
    assert {path: path.read_bytes() for path in whole} == whole
    assert "[fewer-units]: This file now lacks 1 unit" in rebuilt(desk, text, 2, "--only", "tank")


def test_another_name_is_warned_of_at_any_revision(desk):
    rebuilt(desk, tank(), 1)
    desk.write("gkdsl.yaml", "name: Other\nrevision: 2\n")
    assert "[other-ids]" in desk.build(tank(), "--format", "battlescribe").err


def test_a_second_roster_names_what_it_leaves_of_the_first(desk):
    rebuilt(desk, tank(nation="usa"), 1, "--only", "grenadier_platoon")
    said = rebuilt(desk, tank(nation="usa") + "force f { units: tank }", 2, "--only", "f")
    assert "[fewer-units]" in said and "did not write germany.cat, grenadier_platoon.rosz" in said
    both = rebuilt(desk, tank() + "force f { units: tank }", 3, "--only", "f,grenadier_platoon")
    assert "[fewer-units]" not in both


def test_a_force_is_not_said_to_be_left_out(desk):
    said = rebuilt(desk, tank(armor="?") + tank("b") + "force f { units: tank }", 1, "--only", "f")
    assert "left out of the BattleScribe files: `tank`." in said
