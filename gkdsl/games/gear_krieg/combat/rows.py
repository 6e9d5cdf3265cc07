"""The exact chances of one strike, as the columns of a row of odds."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import dice, strikes
from gkdsl.games.gear_krieg.combat.book import LEVELS, Book
from gkdsl.games.gear_krieg.combat.strikes import Strike
from gkdsl.games.gear_krieg.combat.target import Hull, Target


class Columns(NamedTuple):
    outcomes: tuple[str, ...]
    chances: tuple[str, ...] = ()
    means: tuple[str, ...] = ()


def columns(target: Target) -> Columns:
    if isinstance(target.body, Hull):
        return Columns(("miss", "no_effect", *LEVELS))
    if target.is_infantry:
        return Columns(("miss", "tie", "wound"), ("pin",), ("expected_damage", "expected_pins"))
    return Columns(("miss", "hit"), (), ("expected_damage",))


def chances(strike: Strike, target: Target, book: Book) -> dict[str, Fraction]:
    found: dict[str, Fraction] = defaultdict(Fraction)
    body = target.body
    for result, chance in dice.results(strike.attack, target.roll).items():
        damage = strikes.damage(strike, result, target) if result.is_hit else 0
        if isinstance(body, Hull):
            harm = book.harm(damage, strikes.armor_against(strike, body))
            found["miss" if not result.is_hit else harm.name if harm else "no_effect"] += chance
            continue
        struck = len(body.tracks) + bool(body.hero) if strike.hits_everyone else 1
        found["expected_damage"] += chance * damage * struck
        if target.is_infantry:
            found["wound" if damage else "tie" if result.margin == 0 else "miss"] += chance
        else:
            found["hit" if damage else "miss"] += chance
    if target.can_be_pinned:
        # A tie gives one Pinned counter and a wound two.
        found["pin"] = found["tie"] + found["wound"]
        found["expected_pins"] = found["tie"] + 2 * found["wound"]
    return {name: found[name] for names in columns(target) for name in names}
