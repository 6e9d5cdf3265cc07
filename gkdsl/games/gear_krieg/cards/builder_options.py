"""A force as an army builder has it: each line's options, its limits, and its units one by one."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from gkdsl.games.gear_krieg.cards import figures, organisation
from gkdsl.games.gear_krieg.forces.fielding import Fielded, ap_lines, has_drugs
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.forces.labels import ForceMember, order_of_battle
from gkdsl.games.gear_krieg.forces.limits import CAMPAIGN, limit_of
from gkdsl.games.gear_krieg.forces.support import Ammunition, Battery, Option, Purchase
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.printed_tv import printed_word
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.interface import Scope
from gkdsl.games.units import every
from gkdsl.model.armies import RosterLine, UnitRoster
from gkdsl.model.army_builder import EXTRA, Choice, Group, Limit, Listing, Pick
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record
from gkdsl.model.shape import QuantityShape
from gkdsl.schema import shapes

_USUAL_AMMO = "high_explosive"
# Limits count tags of their own. BlueScribe counts a force as one of each of its categories.
HERO, _VEHICLE, _SQUAD = "Hero", "Vehicle", "Squad"
_OTHERS, _ARTILLERY, _CALLED = "Troops", "Artillery", "Artillery and air support"
# Each kind's own category, and then its tags.
CATEGORIES = {
    "vehicle": ("Vehicles", _VEHICLE, _OTHERS),
    "gun": ("Guns", _OTHERS),
    "squad": ("Infantry", _SQUAD, _OTHERS),
    "hero": ("Heroes", HERO),
    "battery": ("Support", _ARTILLERY, _CALLED),
    "aircraft": ("Support", _CALLED),
    "minefield": ("Support",),
    "obstacle": ("Support",),
}
_IN_A_CAMPAIGN = (EXTRA, "campaign_limits")
_POINTS = "support_points"


class LineOption(NamedTuple):
    """One option of a force's line. Saved rosters have `pick` in their ids: never change it."""

    pick: Pick
    name: str
    given: Mapping[str, Any]  # as the line has it


def _switch(key: str, name: str) -> LineOption:
    return LineOption((EXTRA, key), name, {key: True})


AP = _switch("ap", "AP ammunition")
CAMOUFLAGE = _switch("camouflage", "Camouflage")
DRUGS = _switch("combat_drugs", "Combat Drugs")


def quality_option(level: quality.Quality, scope: Scope) -> LineOption:
    name = f"{level.title()} (Skill {quality.skill(level, scope)})"
    return LineOption(("quality", level), name, {"quality": level})


def _mission(ammo: Ammunition, level: quality.Quality) -> LineOption:
    """A fire mission. It is rounded once, so its ammunition and its Quality are one choice."""
    given = {"quality": level, "ammo": ammo.id}
    return LineOption(("mission", f"{ammo.id}:{level}"), f"{ammo.name}, {level.title()}", given)


def mission_options(battery: Battery, scope: Scope) -> list[LineOption]:
    kinds = every(scope, "ammunition", Ammunition)
    return [
        _mission(kind, level)
        for kind in sorted(kinds, key=lambda kind: kind.id != _USUAL_AMMO)
        if kind.rockets or not battery.rockets
        for level in quality.LEVELS
    ]


def _morale(change: int) -> LineOption:
    meaning = "worse" if change > 0 else "better" if change else "unchanged"
    name = f"Morale {figures.modifier(change)} ({meaning})"
    return LineOption(("morale", str(change)), name, {"morale": change})


def morale_options(card: Costed) -> list[LineOption]:
    """The Morale options. A Morale Quality is priced as one of these, so it needs none."""
    return [_morale(change) for change in quality.CHANGES if change != _stated_morale(card)]


def _stated_morale(card: Costed) -> object:
    return card.record.values.get("morale", 0)


def hero_option(hero: Hero) -> LineOption:
    return LineOption(("hero", hero.id), hero.name, {"hero": hero.id})


def area_option(area: Exact) -> LineOption:
    return LineOption(("area", str(area)), f"{figures.number(area)} MU²", {"area": area})


def mine_option(option: Option) -> LineOption:
    return LineOption((EXTRA, option.id), option.name, {"options": [{"id": option.id}]})


def flat_options(card: Costed) -> list[LineOption]:
    """The options that are added last, at a flat price."""
    return [*([AP] if ap_lines(card) else []), CAMOUFLAGE]


def options_of(line: Fielded | Purchase, scope: Scope) -> Iterator[LineOption]:
    """The options that a line has."""
    if not line.unit:
        return
    if isinstance(line, Purchase):
        if line.quality:
            ammo = scope.unit(("ammunition", line.ammo or _USUAL_AMMO), Ammunition)
            yield _mission(ammo, line.quality)
        elif line.area:
            yield from map(mine_option, line.extras)
            if line.area != 1:
                yield area_option(line.area)
        return
    card = scope.unit(line.unit.record.key, Costed)
    if line.quality:
        yield quality_option(line.quality, scope)
    usual = quality.morale_of(_stated_morale(card), line.quality).change
    if line.morale is not None and line.morale != usual:
        yield _morale(line.morale)
    if line.hero:
        yield hero_option(scope.unit(("hero", line.hero), Hero))
    if line.combat_drugs and not has_drugs(card):
        yield DRUGS
    if line.ap:
        yield AP
    if line.camouflage:
        yield CAMOUFLAGE


def _points() -> range:
    shape = shapes.kind("gear_krieg", "force").fields[_POINTS]
    assert isinstance(shape, QuantityShape) and shape.maximum
    return range(int(shape.maximum) + 1)


def settings() -> Listing:
    points = [Choice(str(number), f"Support points: {number}", 0) for number in _points()]
    groups = [Group(_POINTS, "Support allowance", points)]
    extras = [Choice(_IN_A_CAMPAIGN[1], "Campaign limits", 0)]
    return Listing("Scenario", 0, groups=groups, extras=extras)


def limits(scope: Scope) -> list[Limit]:
    heroes = scope.rules.coefficients("heroes")
    found = [
        Limit("heroes", HERO, 1, per=(heroes["units_per_hero"].value, _OTHERS), always_allowed=1),
        Limit("hero share", HERO, heroes["share"].value * 100, is_share=True, always_allowed=1),
    ]
    # A project's own table may lack a figure, which matters only to a force that needs it.
    with suppress(DiagnosticError):
        found.append(Limit("artillery", _ARTILLERY, limit_of("artillery_cap", scope), True))
    with suppress(DiagnosticError):
        each = limit_of("support_allowance", scope)
        found += [
            Limit(f"support {n}", _CALLED, n * each, True, switch=(_POINTS, str(n)))
            for n in _points()
        ]
    for rule, category, is_share, per in (
        ("hero_cap", HERO, False, None),
        ("support_cap", _CALLED, True, None),
        ("infantry_ratio", _VEHICLE, False, (1, _SQUAD)),
    ):
        with suppress(DiagnosticError):
            most = limit_of(rule, scope, CAMPAIGN)
            found.append(Limit(rule, category, most, is_share, per, switch=_IN_A_CAMPAIGN))
    return found


def unit_roster(force: Force, scope: Scope) -> UnitRoster:
    units = _formation(order_of_battle(force), force.name, force.tv.value, force.record, scope)
    picks = [] if force.support_points is None else [(_POINTS, str(force.support_points))]
    picks += [_IN_A_CAMPAIGN] if force.campaign_limits else []
    return UnitRoster(units, force.budget, picks)


def _formation(
    members: list[ForceMember], label: str, tv: int | None, force: Record, scope: Scope
) -> list[RosterLine]:
    """A formation's rows. Those that have a cost add up to `tv`, if that is known."""
    units: list[RosterLine] = []
    for member in members:
        if member.is_formation:
            inner = scope.record(("force", str(member.line.id)))
            units += _formation(member.members, member.label, member.line.each, inner, scope)
        else:
            units += _with_attachments(member, label, scope)
    known = sum(one.times * (one.each or 0) for unit in units for one in (unit, *unit.joined))
    if tv is not None and tv != known:
        name = f"Difference from the {printed_word(force, scope)} TV"
        rest = RosterLine(label, None, name, each=tv - known, basis="printed", is_difference=True)
        units.append(rest)
    return units


def _with_attachments(member: ForceMember, formation: str, scope: Scope) -> Iterator[RosterLine]:
    attached = [
        (one.line.kind, _roster_line(one, formation, scope)._replace(attached_to=member.label))
        for one in member.members
    ]
    heroes = [one for kind, one in attached if kind == "hero"]
    yield _roster_line(member, formation, scope)._replace(joined=heroes)
    yield from (one for kind, one in attached if kind != "hero")


def _roster_line(member: ForceMember, formation: str, scope: Scope) -> RosterLine:
    line = member.line
    return RosterLine(
        formation,
        (line.kind, line.id) if line.kind and line.id else None,
        line.name or "?",
        member.label,
        line.count if isinstance(line, Purchase) else 1,
        line.each,
        line.basis,
        line.quality or "",
        ", ".join(organisation.options(line, scope)),
        picks={one.pick: one.name for one in options_of(line, scope)},
    )
