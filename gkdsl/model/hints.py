"""Hints: what a user can do about a problem. Each front end words them for its own user."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gkdsl.model import limits
from gkdsl.model.span import Span

ActionName = Literal[
    "calibrate_again",
    "calibrate_to_worth",
    "calibrate_with_library",
    "choose_encoding",
    "choose_fewer_units",
    "choose_force",
    "choose_kind",
    "choose_output_folder",
    "explain",
    "give_tts_address",
    "import_edited_sheet",
    "import_workbook",
    "install_scipy",
    "keep_builder_units",
    "list_ids",
    "map_column",
    "map_columns",
    "prefer_one_side",
    "prefer_sheet",
    "print_only",
    "read_current_folder",
    "record_campaign",
    "remove_ruler",
    "show_odds",
    "start_project",
    "update_records",
    "use_fonts",
]


class QuickFix(NamedTuple):
    """A change of text that an editor can make, to follow a hint."""

    text: str
    # What it replaces: words that start in the message's span, or another span, or else that one.
    old: str | Span = ""


@dataclass(frozen=True, slots=True)
class Advice:
    """Words that are right for any user, and the quick fixes that follow them."""

    text: str
    fixes: tuple[QuickFix, ...] = ()


@dataclass(frozen=True, slots=True)
class SourceAdvice(Advice):
    """Advice on how to write source text. A form shows `on_a_form` in its place."""

    on_a_form: str = ""


@dataclass(frozen=True, slots=True)
class Action:
    """Something to do with the program: a command in a terminal, and a button in the studio."""

    name: ActionName
    subject: str = ""  # such as an id or a path


@dataclass(frozen=True, slots=True)
class LazyHint:
    """A hint that is computed only when its message is shown.

    Use it for a slow hint, or for a quick fix that reads the text around a record, since that text
    may change while the message is kept.
    """

    compute: Callable[[], "Hint"]


# A plain string is right for any user. A tuple is several sentences, in order.
Hint = str | Advice | Action | LazyHint | tuple["Hint", ...]


def advice(text: str, *fixes: QuickFix) -> Advice:
    return Advice(text, fixes)


def source_advice(text: str, *fixes: QuickFix, on_a_form: str = "") -> SourceAdvice:
    return SourceAdvice(text, fixes, on_a_form)


def hint_parts(hint: Hint) -> Iterator[Advice | Action]:
    match hint:
        case str():
            if hint:
                yield Advice(hint)
        case LazyHint():
            yield from hint_parts(hint.compute())
        case tuple():
            for inner in hint:
                yield from hint_parts(inner)
        case _:
            yield hint


def format_hint(hint: Hint, actions: Mapping[ActionName, str], on_a_form: bool = False) -> str:
    """A hint as text. `actions` has a front end's sentences, with `{}` for the subject."""

    def words(part: Advice | Action) -> str:
        if isinstance(part, Action):
            return actions[part.name].format(part.subject)
        return part.on_a_form if on_a_form and isinstance(part, SourceAdvice) else part.text

    return " ".join(filter(None, map(words, hint_parts(hint))))


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a word is a typo or a short form of. Sharing some letters is not enough."""
    from difflib import SequenceMatcher

    typed, by_lower = word.lower()[: limits.ID_LENGTH], {one.lower(): one for one in choices}
    if len(typed) == 1 and sum(one.startswith(typed) for one in by_lower) > 1:
        return by_lower.get(typed)
    for near in shortlist(word, by_lower):
        similarity = SequenceMatcher(None, near, typed).ratio()
        # Few typos are in the first letter, and `height` is not `weight`.
        is_a_typo = similarity >= (0.75 if near[:1] == typed[:1] else 0.88)
        is_short_for_it = typed in near if len(typed) > 3 else near.startswith(typed)
        if is_a_typo or is_short_for_it or _is_one_key_off(typed, near):
            return by_lower[near]
    return None


def shortlist(word: str, choices: Iterable[str]) -> list[str]:
    """The few lower-case choices that are most like a word, the likest first."""
    from difflib import get_close_matches

    return get_close_matches(word.lower()[: limits.ID_LENGTH], sorted(choices), 8, 0.5)


def _is_one_key_off(typed: str, near: str) -> bool:
    """Whether two letters are swapped, or one is lost or added. A short word needs this test."""
    if len(typed) == len(near):
        swaps = (near[:n] + near[n + 1] + near[n] + near[n + 2 :] for n in range(len(near) - 1))
        return typed in swaps
    short, long = sorted((typed, near), key=len)
    return any(long[:n] + long[n + 1 :] == short for n in range(len(long)))


def did_you_mean(word: str, choices: Iterable[str], otherwise: Hint = "") -> Hint:
    meant = closest(word, choices)
    return suggest(meant, word) if meant else otherwise


def suggest(text: str, old: str | Span = "") -> Advice:
    return advice(f"Did you mean `{text}`?", QuickFix(text, old))
