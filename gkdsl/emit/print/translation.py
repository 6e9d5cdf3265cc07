"""`<game>.<code>.po`: a language file to fill in, with the project's own names and rules."""

from dataclasses import replace

import polib

from gkdsl.emit.job import Job
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.language import ENGLISH, NAME, Language, Phrase, speaking
from gkdsl.workspace import languages
from gkdsl.workspace.languages import phrase_of

_COMPLETE = "fr"  # a bundled language, which has every phrase of gkdsl and its library
_HOW = """Move this file into your project's `languages` folder. Its name ends in its code: es.po.
Write each translation in its msgstr, and keep any {placeholders}. An empty one stays English.
Your own records come first. Delete any entry that you do not change, so that it follows ours."""


def emit(job: Job) -> dict[str, bytes]:
    layers = job.languages.files_of(job.layout.language)
    complete = job.languages.files_of(_COMPLETE)[0].entries
    ours = {phrase_of(one): _entry(phrase_of(one), one.msgid_plural) for one in complete}
    entries = {phrase: _entry(phrase) for phrase in _own_phrases(job) if phrase not in ours} | ours
    file = polib.POFile(wrapwidth=0)
    file.header = _HOW
    file.metadata = {
        "Language": job.layout.language,
        "Content-Type": "text/plain; charset=UTF-8",
        languages.PLURAL_HEADER: "nplurals=2; plural=(n != 1);",
        languages.NAME_HEADER: "",
        languages.NOTE_HEADER: "",
    }
    for layer in layers:
        job.catalog.problems.extend(layer.problems)
        file.metadata |= layer.headers
        entries |= {phrase_of(one): one for one in layer.entries if _has_text(one)}
        entries |= {phrase_of(one): one for one in layer.entries if phrase_of(one) not in entries}
    file.extend(entries.values())
    name = "new_language" if job.layout.language == ENGLISH.code else job.layout.language
    return {f"{job.game.id}.{name}.po": str(file).encode()}


def _has_text(entry: polib.POEntry) -> bool:
    return bool(entry.msgstr or any(entry.msgstr_plural.values()))


def _entry(phrase: Phrase, plural: str = "") -> polib.POEntry:
    forms = {0: "", 1: ""} if plural else {}
    return polib.POEntry(
        msgctxt=phrase[0] or None, msgid=phrase[1], msgid_plural=plural, msgstr_plural=forms
    )


def _own_phrases(job: Job) -> list[Phrase]:
    """What its records print: they are put in a language that lacks everything."""
    empty = Language("empty")
    job = replace(job, layout=job.layout._replace(words=empty))
    with speaking(empty):
        for unit in job.included:
            if not unit.bundled or unit.amended:
                texts = [("", text or "") for text in (unit.lore, unit.notes)]
                empty.missing.update([(NAME, unit.name), *texts])
            with DiagnosticList().catching():  # a force may be too large to print
                if not (job.catalog.cards(unit, job.layout.distances) + job.handouts(unit)):
                    job.game.parts_table([unit], job.catalog, job.layout.distances)
    return sorted(phrase for phrase in empty.missing if phrase[1])
