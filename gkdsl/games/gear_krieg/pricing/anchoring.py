"""Ties a variant's TV to the printed card that it comes from."""

import re
from dataclasses import replace
from typing import NamedTuple

from gkdsl.games.gear_krieg.parts.mounts import FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.parts.printed_tv import printed_ancestor, printed_word
from gkdsl.games.gear_krieg.pricing.formula import Formula, formula_in_force
from gkdsl.games.gear_krieg.vehicles.design import Design, design_of
from gkdsl.games.interface import Scope
from gkdsl.model import ledger
from gkdsl.model.cost import Calculation
from gkdsl.model.ledger import Coefficient, Term
from gkdsl.model.record import Record

_PLACE = re.compile(r"\[\d+\]")


class Anchor(NamedTuple):
    """The printed card that a variant is tied to."""

    name: str
    word: str  # "printed" or "stated"
    printed: int
    estimate: int
    least_share: Coefficient | None  # of the variant's own estimate


def anchor_of(record: Record, scope: Scope) -> Anchor | None:
    card = printed_ancestor(record)
    if card is None or scope.rules.setting("prefer_computed"):
        return None
    printed, own = card.integer("printed_tv"), scope.once(_own_estimate, card.id)
    if printed is None or own is None:
        return None
    least_share = scope.once(formula_in_force).least_share
    return Anchor(card.name, printed_word(card, scope), printed, own, least_share)


def _own_estimate(scope: Scope, id_: str) -> int | None:
    design = design_of(scope.record(("vehicle", id_)), scope)
    return scope.once(formula_in_force).estimate(design).calculation.integer


def tied_to_the_book(own: Calculation, anchor: Anchor | None) -> Calculation:
    """A variant of a printed card costs the printed TV, plus the estimate of what it changes."""
    if not anchor or not own.ledger:
        return own
    mine = own.ledger._replace(label="its own estimate")
    printed = ledger.figure(f"{anchor.word} TV of {anchor.name}", anchor.printed, mark="rule")
    less = ledger.figure(f"less the estimate of {anchor.name}", -anchor.estimate)
    tv = ledger.total("Threat Value", (mine, less, printed))
    # A card printed far below its estimate would otherwise lose all of its TV with one gun.
    if mine.value < anchor.estimate and (least := _share(mine, printed, anchor)).value > tv.value:
        tv = least
    # A card printed far below its estimate would otherwise give its discount to any design.
    if anchor.least_share:
        share = ledger.constant("the least that a variant costs", anchor.least_share)
        least = ledger.round_up("Threat Value", ledger.product("at least", mine, share), "assumed")
        tv = ledger.greater(tv, least)
    return Calculation(ledger.at_least(tv, 1), own.basis)


def _share(mine: Term, printed: Term, anchor: Anchor) -> Term:
    whole = ledger.figure(f"the estimate of {anchor.name}", anchor.estimate)
    share = ledger.quotient("the share that it keeps", mine, whole)
    return ledger.round_up(
        "Threat Value", ledger.product("in proportion", printed, share), "assumed"
    )


def priced_alike(record: Record, card: Record, scope: Scope) -> bool:
    """Whether the two would have one estimate, whatever their `?`s stand for.

    The estimate itself says whether an arc or a perk's argument counts, so no list here can fall
    behind the coefficients.
    """
    designs = design_of(record, scope), design_of(card, scope)
    formula = scope.once(formula_in_force)
    if _figures(designs[0], formula) != _figures(designs[1], formula):
        return False
    ours, theirs = map(_in_order, designs)
    if _parts(ours) != _parts(theirs):
        return False
    estimates = formula.estimate(ours), formula.estimate(theirs)
    if estimates[0].calculation.value is None and _rounds(ours) != _rounds(theirs):
        return False
    return estimates[0].scores == estimates[1].scores


def _figures(design: Design, formula: Formula) -> tuple[object, ...]:
    return (
        (design.maneuver, design.fire_control, design.armor, design.deployment),
        formula.priced_figures(design),
        [signal and signal.km for signal in (design.sensors, design.comms)],
        sorted(_PLACE.sub("", path) for path in formula.unknown(design)),
    )


def _parts(design: Design) -> tuple[object, ...]:
    """A change to a part with a `?` in it can leave no trace in the working."""
    return (
        sorted(_weapon(replace(line, ammo=None)) for line in design.weapons),
        [_weapon(replace(line, ammo=None)) for line in design.pintle_mounts],
        [[_feature(line) for line in lines] for lines in (design.perks, design.flaws)],
    )


def _rounds(design: Design) -> object:
    return [_weapon(line) for line in design.weapons], design.ammo_bins


def _weapon(line: WeaponLine) -> str:
    return repr((line.id, line.count, line.ammo, [(t.id, t.rating) for t in line.traits]))


def _feature(line: FeatureLine) -> str:
    return repr((line.id, line.count, line.rating))


def _in_order(design: Design) -> Design:
    """Without what shows in the working and costs nothing: the order and the names of lines."""

    def weapons(lines: tuple[WeaponLine, ...]) -> tuple[WeaponLine, ...]:
        found = sorted(lines, key=lambda line: (_weapon(line), line.arc or ""))
        return tuple(replace(line, name=line.id) for line in found)

    def features(lines: tuple[FeatureLine, ...]) -> tuple[FeatureLine, ...]:
        return tuple(sorted(lines, key=lambda line: (_feature(line), repr(line.arguments))))

    return design._replace(
        weapons=weapons(design.weapons),
        pintle_mounts=weapons(design.pintle_mounts),
        perks=features(design.perks),
        flaws=features(design.flaws),
        ammo_bins=tuple(sorted(design.ammo_bins, key=lambda found: repr((found.id, found.ammo)))),
    )
