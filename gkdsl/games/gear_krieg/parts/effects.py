"""What a perk, a flaw, an ability or an item changes in a fight, and when."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gkdsl.games.interface import Scope
from gkdsl.model.language import N_, _, joined, ngettext, pgettext
from gkdsl.model.numbers import Exact, signed
from gkdsl.model.record import Parts, Record
from gkdsl.model.span import Span
from gkdsl.model.wording import choices
from gkdsl.rules.rulebook import Rulebook

_LIMITS = ("arc", "target", "range", "speed", "movement", "weapon")
# The limits that mean something for each effect.
_TAKES = {
    "attack": ("arc", "target", "range", "speed", "weapon"),
    "defense": ("arc", "target", "range", "speed", "movement"),
    "armor": ("arc", "target", "range", "speed", "movement"),
    "actions": ("speed",),
    "movement": ("speed", "movement"),
    "detection": ("arc", "target", "range", "speed"),
}
# The other cases that a limit's word covers.
_COVERS = {
    "T": ("F", "FF", "L", "Rt", "Rr"),
    "F": ("FF",),
    "flank": ("L", "Rt"),
    "short": ("point_blank",),
    "moving": ("half", "combat", "top"),
    "combat": ("half",),
}
FACES = {"front": ("FF",), "flank": ("L", "Rt"), "rear": ("Rr",)}
_FIGURES = {
    "attack": N_("{amount} to attacks with its weapons"),
    "defense": N_("{amount} to defense"),
    "armor": N_("{amount} armor"),
    "movement": N_("{amount} MP"),
    "walk": N_("{amount} Walk MP"),
    "ground": N_("{amount} Ground MP"),
    "detection": N_("{amount} to its Detection"),
}
_ARCS = {
    **dict.fromkeys(("F", "FF"), (N_("on the front"), N_("to the front"))),
    "L": (N_("on the left"), N_("to the left")),
    "Rt": (N_("on the right"), N_("to the right")),
    "Rr": (N_("on the rear"), N_("to the rear")),
    "flank": (N_("on the flanks"), N_("to the flanks")),
}
_TARGETS = {
    "infantry": (N_("against infantry"), N_("of infantry")),
    "vehicles": (N_("against vehicles"), N_("of vehicles")),
}
_SPEEDS = {
    "stationary": N_("when stationary"),
    "moving": N_("when moving"),
    "combat": N_("at up to Combat speed"),
    "top": N_("at Top speed"),
}


@dataclass(frozen=True, slots=True)
class Effect:
    """It adds `amount` to what `id` names, in the cases that all its limits allow.

    `target` is the sort of enemy, and `speed` is the unit's own.
    """

    id: str | None
    amount: int | None
    per_rating: bool = False
    arc: str | None = None
    target: str | None = None
    range: str | None = None
    speed: str | None = None
    movement: str | None = None
    weapon: str | None = None

    def applies(self, case: Mapping[str, str | None]) -> bool:
        """Whether it allows these cases. It may have other limits too."""
        for name, now in case.items():
            limit = getattr(self, name)
            if limit is not None and limit != now and now not in _COVERS.get(limit, ()):
                return False
        return True

    @property
    def counts_in_worth(self) -> bool:
        return self.id != "detection" and self.speed != "top"


Effects = tuple[Effect, ...]


def bonus(effects: Iterable[Effect], id_: str, **case: str | None) -> int:
    """What these effects add in one case. One with a limit that the case lacks is left out."""
    total = 0
    for one in effects:
        if one.id == id_ and one.applies(dict.fromkeys(_TAKES[id_]) | case):
            total += one.amount or 0
    return total


def narrowed(effects: Iterable[Effect], id_: str, **case: str | None) -> Effects:
    """Those that allow this much of a case, with only their other limits."""
    settled: dict[str, Any] = dict.fromkeys(case)
    return tuple([replace(e, **settled) for e in effects if e.id == id_ and e.applies(case)])


def for_weapon(effects: Iterable[Effect], weapon: str | None, arc: str | None) -> Effects:
    """The attack effects of one weapon. Here a turret is one arc, and not all of them."""
    kept = (one for one in effects if one.arc != "T" or arc == "T")
    return narrowed(kept, "attack", arc=arc, weapon=weapon)


def on_side(effects: Sequence[Effect], id_: str, side: str, **case: str | None) -> Effects:
    """Those that count against an enemy on the front, the worse flank, or the rear."""
    faces = [narrowed(effects, id_, arc=arc, **case) for arc in FACES[side]]
    return min(faces, key=lambda found: sum([one.amount or 0 for one in found]))


def most_on(effects: Sequence[Effect], id_: str, side: str) -> int:
    """What they add on that side, if all their other limits are met."""
    return sum([one.amount or 0 for one in on_side(effects, id_, side)])


def split(effects: Effects) -> tuple[int | None, Effects]:
    """The sum of those with no limit left, or None if any is `?`, and then the others."""
    limited = tuple([one for one in effects if one.target or one.range or one.speed])
    if any(one.amount is None for one in effects):
        return None, limited
    return sum([one.amount or 0 for one in effects if one not in limited]), limited


def sort_of(is_infantry: bool) -> str:
    return "infantry" if is_infantry else "vehicles"


def actions(effects: Iterable[Effect], usual: int, speed: str) -> int:
    return max(1, usual + bonus(effects, "actions", speed=speed))


def movement(effects: Sequence[Effect], mp: int, speed: str, mode: str | None = None) -> int:
    """Its MP at Combat or Top speed. An effect neither starts nor stops a unit."""
    if not (mp and effects):
        return mp
    return max(1, mp + bonus(effects, "movement", speed=speed, movement=mode))


def effects_of(record: Record, scope: Scope) -> Effects:
    words = record.text("effect") or ""
    if words.partition("(")[0] in _TAKES and "(" in words:
        hint = "For it to act, give it under `effects`, with an s and no quotes."
        message = "This is only printed, and changes nothing."
        scope.problems.warn("unused-rule", message, record.at("effect"), hint)
    found = tuple([_effect(given, record, at, scope) for given, at in record.lines("effects")])
    if record.kind.name == "flaw" and found and all((one.amount or 0) > 0 for one in found):
        message = f"{record.name} is a flaw, but its effects only help."
        scope.problems.warn(
            "no-drawback", message, record.at("effects"), "Is a minus sign missing?"
        )
    return found


def _effect(given: Parts, record: Record, at: Span, scope: Scope) -> Effect:
    limits = {name: given[name] for name in _LIMITS if name in given}
    effect = Effect(given["id"], given.get("amount"), bool(given.get("per_rating")), **limits)
    if mistake := _mistake(effect, record):
        if not record.set_by("effects"):
            return replace(effect, amount=0, per_rating=False)  # of the record that it replaces
        if "effects" not in record.faulty:
            scope.problems.error("bad-argument", mistake[0], at, mistake[1])
        return replace(effect, amount=None)
    return effect


def _mistake(effect: Effect, record: Record) -> tuple[str, str] | None:
    """A message and a hint, for an effect that could never act as it is written."""
    kind, id_ = record.kind.name, effect.id
    takes = [name for name in _TAKES.get(id_ or "", _LIMITS) if name != "weapon"]
    if kind == "equipment":
        takes = [name for name in takes if name not in ("arc", "movement")]
    for name in _LIMITS:
        if getattr(effect, name) and name not in takes:
            whose = " of equipment" if kind == "equipment" else ""
            message = f"An effect{whose} on {id_} cannot be limited by {name}."
            return message, f"Leave that out. It can be limited by {choices(takes)}."
    if id_ == "movement" and effect.speed in ("stationary", "moving"):
        return "Movement can be limited only to Combat or Top speed.", "For both, leave it out."
    if kind == "equipment" and id_ == "armor":
        return "Men have Stamina, and no armor.", "Give the equipment a `stamina`."
    has_rating = "points_per_rating" in record or "rating" in record.words("takes")
    if effect.per_rating and not has_rating:
        hint = (
            "Add `rating` to its `takes`." if "takes" in record.kind.fields else "Leave that out."
        )
        return f"This effect is for each point of a rating, but {record.name} has none.", hint
    return None


def as_fitted(effects: Effects, arguments: Mapping[str, Any], count: int) -> Effects:
    """A perk's effects on one vehicle. Its rating multiplies, and its other arguments limit."""
    found = []
    for effect in effects:
        takes = _TAKES.get(effect.id or "", ())
        limits = {
            name: arguments[name] for name in ("arc", "movement", "weapon") if name in arguments
        }
        limits = {n: word for n, word in limits.items() if n in takes and not getattr(effect, n)}
        rating = arguments.get("rating") if effect.per_rating else 1
        is_unknown = effect.amount is None or rating is None or None in limits.values()
        amount = None if is_unknown else (effect.amount or 0) * (rating or 0) * count
        found.append(replace(effect, amount=amount, per_rating=False, **limits))
    return tuple(found)


def points(
    effects: Iterable[Effect], rules: Rulebook, sign: int = 1, group: str = "effect_points"
) -> Exact | None:
    """Their assumed price, for a record that states none. With a `sign` of -1 it is a refund.

    A drawback takes nothing off a price, since it may be one that its user never meets.
    """
    each = rules.coefficients(group)
    total: Exact = 0
    for effect in effects:
        if effect.id is None or effect.amount is None:
            return None
        limits = sum([bool(getattr(effect, name)) for name in _LIMITS])
        total += (
            max(0, sign * effect.amount)
            * each[effect.id].value
            * each["each_limit"].value ** limits
        )
    return total


def in_words(effects: Sequence[Effect]) -> str:
    """A sentence for each, as in "+1 to attacks against infantry, at Long range"."""
    return " ".join(_sentences(effects))


def _sentences(effects: Sequence[Effect]) -> Iterator[str]:
    ranges: dict[Effect, list[str]] = {}
    for effect in effects:
        if effect.range:
            alike = ranges.setdefault(replace(effect, range="short"), [])
            alike.append(_band(effect.range))
        else:
            ranges[effect] = []
    for effect, bands in ranges.items():
        rating = _("for each point of its rating") if effect.per_rating else ""
        yield " ".join(filter(None, [_figure(effect), *_limits(effect, bands), rating])) + "."


def _band(band: str) -> str:
    return {
        "point_blank": pgettext("at … range", "Point Blank"),
        "short": pgettext("at … range", "Short"),
        "medium": pgettext("at … range", "Medium"),
        "long": pgettext("at … range", "Long"),
        "extreme": pgettext("at … range", "Extreme"),
    }[band]


def _figure(effect: Effect) -> str:
    amount = "?" if effect.amount is None else signed(effect.amount)
    if effect.id == "actions":
        return ngettext(
            "{amount} Action", "{amount} Actions", abs(effect.amount or 2), amount=amount
        )
    what = (effect.id == "movement" and effect.movement) or effect.id
    return _(_FIGURES.get(what or "", N_("{amount} to ?")), amount=amount)


def _limits(effect: Effect, bands: list[str]) -> Iterator[str]:
    """Each is a whole clause, since its small words depend on its noun in other languages."""
    if effect.id == "attack" and effect.arc in ("T", "FF"):
        yield _("in a turret") if effect.arc == "T" else _("that are Fixed Forward")
    elif effect.arc in _ARCS:
        on, to = _ARCS[effect.arc]
        yield _(on if effect.id in ("defense", "armor") else to)
    if effect.target:
        against, of = _TARGETS[effect.target]
        yield _(of if effect.id == "detection" else against)
    if bands:
        yield _("at {bands} range", bands=joined(bands))
    if effect.speed:
        yield _(_SPEEDS[effect.speed])
    if effect.movement and effect.id != "movement":
        yield _("on its legs") if effect.movement == "walk" else _("on wheels or tracks")
