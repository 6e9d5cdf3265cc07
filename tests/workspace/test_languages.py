"""Printing in other languages: the bundled ones, a project's own, and what must not change."""

import re
import zipfile
from pathlib import Path

import polib
import pytest
from reading import pdf_text

from gkdsl.emit import requests
from gkdsl.games.gear_krieg.parts.effects import Effect, in_words
from gkdsl.model.card import texts
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.language import NAME, Language, speaking
from gkdsl.pipeline import open_workspace
from gkdsl.schema.bundle import CARDS
from gkdsl.workspace.project_zip import zip_project

import phrases
from support import record, tank

BUNDLED = ("fr", "de")
MULE = tank("mule", "Iron Mule", perks="thick_hide") + record(
    'perk thick_hide "Thick Hide"', points=1, effect='"Ignores hits from within 4 tactical MU."'
)
ARMY = MULE + record('force army "Army"', units="2 x mule, us_rifle_squad")
OWN = """
msgid "Armor"
msgstr "Cuirasse"

msgctxt "name"
msgid "Iron Mule"
msgstr "Mule de fer"

msgid "Ignores hits from within {distance}."
msgstr "Ignore les touches à moins de {distance}."
"""
# Codes and units that every language shares.
SAME = {"AE", "AUX", "FF", "Rr", "Rt", "cm", "in", "kg", "km"}


@pytest.fixture
def desk(desk):
    desk.write("gkdsl.yaml", "")
    return desk


def printed(desk, *flags, source=MULE):
    result = desk.build(source, "--format", "pdf", "--duplex", "long-edge", *flags)
    return "".join("".join(pdf_text()).split()).casefold(), result.err


def bundled(code):
    return open_workspace([CARDS]).languages.get(code)


def scrambled(text):
    return re.sub(r"(\{\w+\})|[^\W\d]", lambda found: found[1] or "ø", text)


class Scrambler(dict):
    """A pseudo-language, which has every phrase."""

    def get(self, phrase):
        return lambda _n: scrambled(phrase[1])


@pytest.mark.parametrize("code", BUNDLED)
def test_every_marked_phrase_is_translated(code):
    [file] = open_workspace([CARDS]).languages.files_of(code)
    assert file.problems == []
    found = {(e.msgctxt or "", e.msgid): e.msgid_plural for e in file.entries if e.translated()}
    assert len(marked := phrases.marked()) > 400
    assert {phrase for phrase, plural in marked.items() if found.get(phrase) != plural} == set()


def test_the_bundled_languages_have_the_same_phrases_and_all_that_the_library_prints():
    french, german = map(bundled, BUNDLED)
    assert {context for context, _ in french.forms.keys() ^ german.forms.keys()} <= {NAME}
    phrases.printed(french, scale="skirmish")
    assert {text for context, text in french.missing if context != NAME} == set()


@pytest.mark.parametrize("scale", ["tactical", pytest.param("skirmish", marks=pytest.mark.slow)])
def test_nothing_that_is_printed_is_left_unmarked(scale):
    found = phrases.printed(Language("xx", forms=Scrambler()), scale=scale)
    text = "\n".join(phrases.shown(found))
    labels = " ".join(re.findall("“.*?”", text))  # an author's own, such as a tank's name
    assert set(re.findall("[A-Za-z]{2,}", text)) - SAME == set(re.findall("[A-Za-z]{2,}", labels))


@pytest.mark.parametrize("name", ["pdf", "summary", "counters", "book"])
@pytest.mark.slow
def test_a_starter_file_has_all_that_a_project_prints(desk, name):
    desk.build(ARMY, "--format", "translation", "--language", "es")
    file = polib.pofile("build/gear_krieg.es.po")
    for entry in file:
        entry.msgstr = "" if entry.msgid_plural else scrambled(entry.msgid)
        entry.msgstr_plural = dict.fromkeys(entry.msgstr_plural, scrambled(entry.msgid))
    desk.write("languages/gear_krieg.es.po", str(file))
    result = desk.ok("build", "--format", name, "--language", "es", "--only", "army", "--out", "o")
    assert "warning" not in result.err
    [path] = Path("o").glob("*.pdf")
    words = set(re.findall("[A-Za-z]{2,}", " ".join(pdf_text(path))))
    assert words - SAME <= {"Gear", "Krieg", "gkdsl"}


def test_a_project_corrects_a_language_and_translates_its_own_records(desk):
    desk.write("languages/fr.po", OWN)
    desk.write("gkdsl.yaml", "print:\n  language: fr\n  scale: skirmish\n")
    text, messages = printed(desk)
    wanted = ("mule de fer", "cuirasse", "équipage", "traduit par ia", "à moins de 20 mu.")
    assert [words for words in wanted if words.replace(" ", "") not in text] == []
    assert "ironmule" not in text
    assert "warning" not in messages


def test_what_is_missing_stays_english_with_one_warning(desk):
    desk.write("languages/es.po", 'msgid "Armor"\nmsgstr "Blindaje"\n')
    text, messages = printed(desk, "--language", "es")
    assert "blindaje" in text
    assert "crew" in text
    assert re.findall(r"warning\[(.*?)\]", messages) == ["untranslated"]


def test_a_language_that_nobody_has_is_an_error(desk):
    desk.write("cards/a.gk", MULE)
    result = desk.run("build", "--language", "es")
    assert "no language `es`, but only `en`, `de` and `fr`" in result.err
    assert (result.status, Path("build").exists()) == (1, False)


def test_a_starter_file_keeps_what_is_translated_so_far(desk):
    desk.write("languages/fr.po", OWN + '\nmsgid "Gone"\nmsgstr "Parti"\n')
    desk.build(MULE, "--format", "translation", "--language", "fr")
    file = polib.pofile("build/gear_krieg.fr.po")
    found = {(entry.msgctxt, entry.msgid): entry.msgstr for entry in file}
    wanted = (None, "Armor"), (None, "Size"), (None, "Gone"), (NAME, "Thick Hide")
    assert [found[phrase] for phrase in wanted] == ["Cuirasse", "Taille", "Parti", ""]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('msgid "Armor"\nmsgstr "Cuirasse\n', 2, "cannot be read"),
        ('msgid "Armor"\r\nmsgstr “Cuirasse”\r\n', 2, "cannot be read"),
        ('msgid "Crew"\n\nmsgid "Armor"\nmsgstr "x"\n', 3, "out of place"),
        (
            'msgid "a"\nmsgstr "b"\n\n# c\nmsgid "{tv} TV"\nmsgstr "{tv.__class__}"\n',
            6,
            "has `{tv.",
        ),
        ('msgid "{tv} TV"\nmsgstr "TV"\n', 2, "lacks `{tv}`"),
        ('msgid "a"\nmsgstr "b"\nmsgid "a"\nmsgstr "c"\n', 4, "another translation"),
        ('msgid ""\nmsgstr ""\n"Plural-Forms: nplurals=2; plural=1/n;\\n"\n', 3, "plurals"),
        ('msgid ""\nmsgstr "Plural-Forms: plural=open(n);\\n"\n', 2, "plurals"),
        ('msgid "Armor"\nmsgstr "Blindé"\n'.encode("cp1252"), 2, "not saved as UTF-8"),
    ],
)
def test_a_mistake_is_reported_at_its_line(desk, text, line, words):
    desk.write("languages/fr.po", text)
    desk.write("cards/a.gk", MULE)
    messages = desk.ok("check").err
    assert f"fr.po:{line}:" in messages
    assert words in messages


@pytest.mark.parametrize(
    "name", ["cards/languages/fr.po", "languages/french.po", "languages/fr.po.txt"]
)
def test_a_file_in_the_wrong_place_is_not_passed_over_in_silence(desk, name):
    desk.write(name, OWN)
    desk.write("cards/a.gk", MULE)
    assert "warning[skipped-file]" in desk.ok("check").err


def test_a_faulty_entry_leaves_the_bundled_one(desk):
    desk.write("languages/fr.po", 'msgid "Armor"\nmsgstr "{0.__class__}"\n')
    text, messages = printed(desk, "--language", "fr")
    assert "blindage" in text
    assert messages.count("warning[bad-translation]") == 1


def test_plurals_follow_the_language(desk):
    header = 'msgid ""\nmsgstr "Plural-Forms: plural=n==1 ? 0 : n%10==2 && n%100!=12 ? 1 : 2;\\n"\n'
    forms = "".join(f'msgstr[{n}] "{word}"\n' for n, word in enumerate(["tura", "tury", "tur"]))
    desk.write(
        "languages/pl.po", f'{header}\nmsgid "{{n}} turn"\nmsgid_plural "{{n}} turns"\n{forms}'
    )
    polish = open_workspace([desk.write("a.gk", MULE)]).languages.get("pl")
    found = [polish.find("", "{n} turn", n) for n in (1, 2, 5, 101, 1012, 1022)]
    assert found == ["tura", "tury", "tur", "tur", "tur", "tury"]


def test_a_pack_brings_its_languages_in_its_zip(desk):
    desk.write("pack/gkdsl.yaml", "name: Mules\n")
    desk.write("pack/cards/a.gk", MULE)
    desk.write("pack/languages/fr.po", OWN)
    desk.write("mine/mules.zip", zip_project(open_workspace([Path("pack")]), DiagnosticList()))
    assert "languages/fr.po" in zipfile.ZipFile("mine/mules.zip").namelist()
    desk.write("mine/gkdsl.yaml", "name: Mine\nuses: [mules.zip]\n")
    desk.write("mine/languages/fr_CA.po", 'msgid "Armor"\nmsgstr "Armure"\n')
    words = open_workspace([Path("mine")]).languages.get("fr_CA")
    found = words.find(NAME, "Iron Mule"), words.find("", "Armor"), words.find("", "Size")
    assert found == ("Mule de fer", "Armure", "Taille")


def test_one_open_project_follows_the_language_and_its_file(desk):
    workspace = open_workspace([desk.write("a.gk", MULE)])

    def words(code):
        [job] = requests.make_jobs(workspace, requests.BuildRequest(printing={"language": code}))
        return {"Armor", "Blindage", "Panzerung", "Cuirasse"} & {*texts(job.cards[0][1])}

    assert [*map(words, ["fr", "en", "de"])] == [{"Blindage"}, {"Armor"}, {"Panzerung"}]
    desk.write("languages/fr.po", OWN)
    workspace.reload()
    assert words("fr") == {"Cuirasse"}


def built(desk, formats, code):
    desk.write("languages/fr.po", OWN)
    desk.build(ARMY, "--format", formats, "--only", "army", "--language", code, "--out", code)
    return {p.relative_to(code): p.read_bytes() for p in Path(code).rglob("*") if p.is_file()}


def test_data_and_its_ids_do_not_change_with_the_language(desk):
    formats = "counters,json,python,csv,text,battlescribe"
    english, french = (built(desk, formats, code) for code in ("en", "fr"))
    assert english.keys() == french.keys()
    assert [p.name for p in english if english[p] != french[p]] == ["gear_krieg-counters.pdf"]


@pytest.mark.slow
def test_the_names_of_files_do_not_change_with_the_language(desk):
    english, french = (built(desk, "png,tts,html,kit", code) for code in ("en", "fr"))
    assert english.keys() == french.keys()


@pytest.mark.parametrize(
    ("code", "sentence"),
    [
        ("fr", "+1 aux attaques avec ses armes contre l’infanterie à portée longue et extrême."),
        (
            "de",
            "+1 auf Angriffe mit eigenen Waffen gegen Infanterie auf lange und extreme Reichweite.",
        ),
    ],
)
def test_an_effect_is_a_whole_sentence(code, sentence):
    effects = [Effect("attack", 1, target="infantry", range=band) for band in ("long", "extreme")]
    with speaking(bundled(code)):
        assert in_words(effects) == sentence


def test_a_name_needs_no_context_and_a_near_miss_is_pointed_out(desk):
    entries = {"Iron Mule": "Mule de fer", "Ignores hits from within 4 tactical MU": "Ignore."}
    po = "".join(f'msgid "{english}"\nmsgstr "{french}"\n\n' for english, french in entries.items())
    desk.write("languages/fr.po", po)
    said = desk.build(MULE, "--format", "pdf", "--language", "fr", "--duplex", "fold").err
    assert "Mule de fer" in pdf_text()[0]
    assert "exactly `Ignores hits from within {distance}.`" in " ".join(said.split())


def test_a_file_beside_the_settings_is_not_passed_over_in_silence(desk):
    desk.write("fr.po", OWN)
    desk.write("cards/a.gk", MULE)
    assert "skipped-file" in desk.ok("check").err


def test_a_starter_file_opens_with_the_project_s_own_words(desk):
    desk.build(MULE, "--format", "translation", "--language", "fr")
    first = {entry.msgid for entry in polib.pofile("build/gear_krieg.fr.po")[:4]}
    assert first > {"Iron Mule", "Thick Hide", "Ignores hits from within {distance}."}
