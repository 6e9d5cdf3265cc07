"""The terms by which a record is found, and how a query matches them.

`gkdsl list`, the catalogue, the studio's pickers and the editor all search these terms. A browser
matches them in `emit/web/search.js`, which must agree with `search` here.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from gkdsl.games.interface import Scope
from gkdsl.model.card import BLANK, Card, Scale, alt_text
from gkdsl.model.shape import Key
from gkdsl.model.unit import Nation, Unit
from gkdsl.model.wording import BRITISH, american
from gkdsl.resolve.records import reachable
from gkdsl.workspace.catalog import Catalog, part_keys

T = TypeVar("T")

_PHRASE = re.compile(r'(?<!\S)(-?)(?:["“”„]([^"“”„]*)["“”„]?|([^\s"“”„]+))|([^\s"“”„]+)')
# Japanese and Chinese have no spaces, so each of their characters is a word.
_WORD = re.compile(r"[\u3041-\u3096\u30a1-\u30fa\u3400-\u9fff\U00020000-\U000323af]|\d+|[^\W\d_]+")
# In a pattern: a final s after two letters or more.
_PLURAL = re.compile(r"(?<=[^\W\d_] \?[^\W\d_]) \?s$")
# Each of these finds what is in service that year. Any other finds only what is new in it.
_YEARS = range(1930, 1951)


class SearchTerms(NamedTuple):
    """What one record is found by."""

    names: list[str]  # a match in these ranks first
    terms: list[str]  # its kind first, and then everything else that it is, has and does
    text: str = ""  # the fronts of its cards, or else its summary


def search_terms(catalog: Catalog, unit: Unit, cards: Sequence[Card] | None = None) -> SearchTerms:
    """A record's terms. Give `cards` if it is shown on others than its own, as in an army list."""
    if cards is None:
        return catalog.once(_own_terms, catalog, unit.record.key)
    return SearchTerms(
        _distinct([unit.name, unit.id, *(card.title for card in cards)]),
        _distinct(_other_terms(catalog, unit, cards)),
        " ".join(alt_text(card, back=False) for card in cards) or summary(catalog, unit),
    )


def layer_name(unit: Unit) -> str:
    """Where a record is from: the library, a pack or the project."""
    layer = unit.record.layer
    if layer.pack:
        return layer.pack.name
    return "Library" if layer.is_library else "This project"


def summary(catalog: Catalog, unit: Unit) -> str:
    """A record in one line: its card's subtitle, or else its row in the table of its kind."""
    if cards := catalog.cards(unit, Scale()):
        return cards[0].subtitle.replace(BLANK, "?")
    if isinstance(unit, Nation) or not (grid := catalog.game.parts_table([unit], catalog, Scale())):
        return ""
    _name, *cells = zip(grid.headings, grid.rows[0], strict=True)
    parts = (
        cell if heading.wide else f"{heading.label}\xa0{cell}" for heading, cell in cells if cell
    )
    return " · ".join(parts).replace(BLANK, "?")


def _own_terms(_scope: Scope, catalog: Catalog, key: Key) -> SearchTerms:
    unit = catalog.unit(key, Unit)
    return search_terms(catalog, unit, catalog.cards(unit, Scale()))


def _other_terms(catalog: Catalog, unit: Unit, cards: Sequence[Card]) -> Iterator[str]:
    game, kind = catalog.game, unit.record.kind
    yield from (kind.name, kind.plural, layer_name(unit), game.title, game.id, unit.extends or "")
    yield from (str(unit.first_year or ""), unit.pack.name if unit.pack else "")
    yield from (str(year) for year in _YEARS if game.design.in_service(unit, year))
    for id_ in unit.nations:
        nation = catalog.record(("nation", id_))
        yield from (id_, nation.name, *nation.words("aliases"))
    for card in cards:
        yield from card.subtitle.split(" · ")
    moves = game.design.moves(unit)
    yield from moves
    yield from (word for word, way in game.design.move_words.items() if way in moves)
    parts = part_keys(unit.record, catalog)
    for key in reachable(parts, lambda part: catalog.once(_parts, catalog, part)):
        yield from (key[1], catalog.record(key).name)


def _parts(_scope: Scope, catalog: Catalog, key: Key) -> list[Key]:
    return part_keys(catalog.record(key), catalog)


def _distinct(terms: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, terms)))


class _Phrase(NamedTuple):
    text: str
    is_quoted: bool = False
    is_excluded: bool = False

    @property
    def is_plain(self) -> bool:
        return not (self.is_quoted or self.is_excluded)


def search(query: str, records: Mapping[T, SearchTerms]) -> dict[T, int]:
    """The records that match, each with the number of the query's phrases that its names have."""
    terms = {record: _lines([*found.names, *found.terms]) for record, found in records.items()}
    all_terms = "\n".join(terms.values())
    kinds = {record: _words("".join(found.terms[:1])) for record, found in records.items()}
    scores = dict.fromkeys(records, 0)
    for phrase in _phrases(query, all_terms):
        # A kind's exact name means that kind, and not every record that mentions the word.
        if not phrase.is_quoted and (kind := _words(phrase.text)) in kinds.values():
            scores = {r: n for r, n in scores.items() if (kinds[r] == kind) != phrase.is_excluded}
            continue
        pattern = _pattern(phrase)
        # Every card prints "Heavy", so a card's other words count only where no term matches.
        if pattern.search(all_terms):
            texts = terms
        else:
            texts = {record: _lines([records[record].text]) for record in scores}
        scores = {
            record: score + bool(pattern.search(_lines(records[record].names)))
            for record, score in scores.items()
            if bool(pattern.search(texts[record])) != phrase.is_excluded
        }
    return scores


def _phrases(query: str, all_terms: str) -> list[_Phrase]:
    """A query's phrases. Plain words make one phrase for as long as some term has them together."""
    phrases: list[_Phrase] = []
    # The parts of a full id, such as `kind:id`, are separate terms.
    for match in _PHRASE.finditer(re.sub(r":(?=\S)", " ", query)):
        minus, quoted, word, stray = match.groups()
        phrase = _Phrase(quoted or word or stray or "", quoted is not None, bool(minus))
        if not _words(phrase.text):
            continue
        if phrases and phrases[-1].is_plain and phrase.is_plain:
            joined = _Phrase(f"{phrases[-1].text} {phrase.text}")
            if _pattern(joined).search(all_terms):
                phrases[-1] = joined
                continue
        phrases.append(phrase)
    return phrases


def _pattern(phrase: _Phrase) -> re.Pattern[str]:
    """A pattern that starts where a word does, and stays inside one term.

    Spaces do not count, so `pzkpfw` finds "Pz.Kpfw.", but two numbers are never joined. A plural
    also finds its singular.
    """
    typed = " ?".join(word if word.isdigit() else " ?".join(word) for word in _words(phrase.text))
    ending = f"{typed}(?: |$)" if phrase.is_quoted else _PLURAL.sub("(?: ?s| |$)", typed)
    return re.compile(f"(?:^| ){ending}", re.MULTILINE)


def _lines(terms: Iterable[str]) -> str:
    return "\n".join(map(_spellings, terms))


@lru_cache(maxsize=20_000)
def _spellings(term: str) -> str:
    """A term's words as they are written, in British spelling and in American: a line for each."""
    british = written = " ".join(_words(term))
    for british_word, american_word in BRITISH.items():
        british = british.replace(american_word, british_word)
    return "\n".join(_distinct([written, british, american(written)]))


def _words(text: str) -> list[str]:
    """The words of a text, without case, accents or punctuation."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text)
        text = "".join(c for c in decomposed if not unicodedata.category(c).startswith("M"))
    return _WORD.findall(text.lower().replace("ß", "ss"))
