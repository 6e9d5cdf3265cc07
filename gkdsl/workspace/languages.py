"""Reads `languages/<code>.po`: the library's, then each pack's, and then the project's own."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, DiagnosticList, Reporter
from gkdsl.model.language import ENGLISH, NAME, Language, Phrase
from gkdsl.model.span import Source, Span
from gkdsl.model.wording import choices, composed, listed, quoted
from gkdsl.schema import bundle
from gkdsl.syntax.decoding import decode
from gkdsl.workspace.files import Files

if TYPE_CHECKING:
    from polib import POEntry

FOLDER = "languages"
NAME_HEADER, NOTE_HEADER, PLURAL_HEADER = "X-Language-Name", "X-Printed-Note", "Plural-Forms"
_CODE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{2}|[0-9]{3}))?")
# polib drops a line's last character whether or not it is a quote, so lines are checked first.
_LINE = re.compile(r'(?:#.*|(?:msg(?:ctxt|id|id_plural|str|str\[[0-9]\])\s+)?"(?:[^"\\]|\\.)*")?')
_BRACES = re.compile(r"\{[^{}]*\}|[{}]")
_FORM = 'An entry is a line `msgid "English"`, and then `msgstr "yours"`. A quote inside is `\\"`.'


class PoFile(NamedTuple):
    content: bytes
    headers: dict[str, str]
    entries: "list[POEntry]"  # those with no mistake, translated or not
    plural: Callable[[int], int] | None
    problems: list[Diagnostic]


def language_code(text: str) -> str | None:
    """`pt-br` as `pt_BR`. None if it is no code."""
    found = _CODE.fullmatch(text.strip().lower())
    return found and (f"{found[1]}_{found[2].upper()}" if found[2] else found[1])


def _code_of(path: Path) -> str | None:
    """Of `es.po`, or of `my_club.es.po`."""
    return language_code(path.stem.rpartition(".")[2]) if path.suffix.lower() == ".po" else None


def language_files(folder: Path, files: Files) -> list[Path]:
    inner = files.locate(folder, FOLDER)
    names = sorted(files.sibling_names(inner / "any")) if files.is_folder(inner) else ()
    return [inner / name for name in names if re.fullmatch(r"(?i)[^.].*\.po(\.txt)?", name)]


class Languages:
    """The languages of a project, whose own folder is the last of `folders`."""

    def __init__(self, folders: Sequence[Path], files: Files) -> None:
        self._folders, self._files = folders, files

    @property
    def paths(self) -> list[Path]:
        """Those of the packs and the project."""
        return [path for folder in self._folders for path in language_files(folder, self._files)]

    @property
    def _all_paths(self) -> list[Path]:
        return [*language_files(bundle.CARDS, self._files), *self.paths]

    def available(self) -> dict[str, str]:
        """Each language's own name for itself, by its code."""
        found = {ENGLISH.code: "English"}
        for path in self._all_paths:
            if code := _code_of(path):
                found[code] = self._read(path).headers.get(NAME_HEADER) or found.get(code, code)
        return found

    def files_of(self, code: str) -> list[PoFile]:
        """Lowest first. `fr_CA` builds on `fr`."""
        codes = dict.fromkeys([code.partition("_")[0], code])
        paths = self._all_paths
        return [self._read(p) for one in codes for p in paths if _code_of(p) == one]

    def get(self, code: str) -> Language:
        if code == ENGLISH.code:
            return ENGLISH
        forms: dict[Phrase, Callable[[int], str]] = {}
        plural: Callable[[int], int] = _english_plural
        note, layers = "", self.files_of(code)
        for file in layers:
            plural, note = file.plural or plural, file.headers.get(NOTE_HEADER, note)
            for entry in file.entries:
                if entry.translated():
                    forms[phrase_of(entry)] = _chooser(_texts(entry), plural)
        return Language(code, tuple(file.content for file in layers), forms, note)

    def check(self, problems: Reporter) -> None:
        own = self._folders[-1]
        # With no settings, the project's folder is `cards` itself.
        nearby = own.parent if own.name.lower() == "cards" else own / "cards"
        is_the_library = bundle.is_bundled(own) or bundle.is_bundled(nearby)
        loose = [
            own / name for name in self._files.sibling_names(own / "any") if _code_of(Path(name))
        ]
        for path in () if is_the_library else [*loose, *language_files(nearby, self._files)]:
            hint = f"The folder `{FOLDER}` goes beside `gkdsl.yaml`, which may be an empty file."
            problems.warn("skipped-file", "This file is not read.", str(path), hint)
        for path in language_files(own, self._files):
            if _code_of(path) in (None, ENGLISH.code):
                hint = "Name it by the code of a language other than English, such as `es.po`."
                problems.warn("skipped-file", "This file is not read.", str(path), hint)
            else:
                problems.extend(self._read(path).problems)

    def report_on(self, language: Language, problems: Reporter) -> None:
        """After printing in a language: its files' mistakes, and what was left in English."""
        layers = self.files_of(language.code)
        problems.extend(problem for file in layers for problem in file.problems)
        hint = f"The format `translation` writes a file to fill in, for the folder `{FOLDER}`."
        texts = sorted(text for context, text in language.missing if context != NAME)
        if not layers:
            known = choices(self.available(), "and")
            message = f"There is no language `{language.code}`, but only {known}."
            problems.error("no-such-language", message, hint=hint)
        elif texts:
            if language.code in map(_code_of, self.paths) and (
                found := _near_miss(texts, layers[-1])
            ):
                hint = (
                    f"Its entry {found[1]} does not match, since the English is exactly {found[0]}."
                )
            some = listed(
                [*map(quoted, texts[:3]), *([f"{len(texts) - 3} more"] if texts[3:] else [])]
            )
            message = f"`{language.code}` has no translation of {some}, so English is printed."
            problems.warn("untranslated", message, hint=hint)

    def _read(self, path: Path) -> PoFile:
        try:
            return _parse(str(path), self._files.read(path))
        except DiagnosticError as error:
            found = error.diagnostic
            message = f"{found.message} None of this file is used."
            return PoFile(b"", {}, [], None, [found._replace(severity="warning", message=message)])


def _near_miss(missing: Sequence[str], file: PoFile) -> tuple[str, str] | None:
    """A missing phrase, and the entry that was probably meant for it."""
    from difflib import get_close_matches

    entries = [entry.msgid for entry in file.entries if entry.translated()]
    for text in missing[:20]:
        if found := get_close_matches(text, entries, 1, 0.75):
            return f"`{text}`", f"`{found[0]}`"
    return None


def phrase_of(entry: "POEntry") -> Phrase:
    return entry.msgctxt or "", composed(entry.msgid)


def _english_plural(n: int) -> int:
    return int(n != 1)


def _chooser(texts: Sequence[str], plural: Callable[[int], int]) -> Callable[[int], str]:
    return lambda n: texts[min(plural(n), len(texts) - 1)]


def _texts(entry: "POEntry") -> list[str]:
    texts = [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
    return [*map(composed, texts)]


@lru_cache(16)
def _parse(name: str, content: bytes) -> PoFile:
    import polib

    source = decode(name, content)
    lines = list(_lines(source))
    for at in lines:
        if not _LINE.fullmatch(at.text.strip()):
            raise DiagnosticError("bad-translation", "This line cannot be read.", at, _FORM)
    try:
        # With its line ends, polib cannot take the text for a file's name.
        parsed = polib.pofile(f"\n{source.text}\n", encoding="utf-8")
    except OSError as error:
        at = lines[int(re.findall("[0-9]+", str(error))[-1]) - 2]
        raise DiagnosticError("bad-translation", "This line is out of place.", at, _FORM) from None
    problems, entries = DiagnosticList(), dict[Phrase, "POEntry"]()
    for entry in parsed:
        if entry.obsolete:
            continue
        if mistake := _mistake(entry, entries.get(phrase_of(entry))):
            rest = lines[max(0, (entry.linenum or 0) - 2) :]
            at = next((one for one in rest if one.text.lstrip().startswith("msgstr")), rest[0])
            problems.warn("bad-translation", f"{mistake} It is not used.", at)
        elif entry.translated() or phrase_of(entry) not in entries:
            entries[phrase_of(entry)] = entry
    plural = None
    try:
        plural = _plural(parsed.metadata[PLURAL_HEADER])
    except KeyError:
        pass
    except (ValueError, ArithmeticError, SyntaxError):
        at = next((one for one in lines if PLURAL_HEADER in one.text), lines[0])
        hint = "For English it is `nplurals=2; plural=(n != 1);`."
        problems.warn("bad-translation", "This rule for plurals cannot be used.", at, hint)
    return PoFile(content, parsed.metadata, list(entries.values()), plural, problems.all)


def _lines(source: Source) -> Iterator[Span]:
    """The lines as polib counts them."""
    lines = source.text.splitlines(keepends=True)
    for line, end in zip(lines, accumulate(map(len, lines)), strict=True):
        yield source.span(end - len(line), end - len(line) + len(line.rstrip()))


def _mistake(entry: "POEntry", earlier: "POEntry | None") -> str | None:
    if not entry.translated():
        return None
    if earlier and earlier.translated() and _texts(earlier) != _texts(entry):
        return f"{quoted(entry.msgid)} has another translation above this one."
    wanted = set(_BRACES.findall(f"{entry.msgid} {entry.msgid_plural}"))
    for text in _texts(entry):
        given = set(_BRACES.findall(text))
        if extra := sorted(given - wanted):
            has = choices(sorted(wanted), "and") or "no placeholders"
            return f"This translation has {quoted(extra[0])}, but the English has {has}."
        if lacking := sorted(wanted - given - ({"{n}"} if entry.msgid_plural else set())):
            return f"This translation lacks {choices(lacking, 'and')}."
    return None


def _plural(header: str) -> Callable[[int], int]:
    """Worked out in advance, so that a faulty rule fails here. All rules repeat by the hundred."""
    from gettext import c2py

    rule = c2py(header.partition("plural=")[2].strip("; "))
    forms = [max(0, rule(n)) for n in range(200)]
    return lambda n: forms[n if 0 <= n < 100 else 100 + abs(n) % 100]
