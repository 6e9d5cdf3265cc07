"""A card's variants as the book lists them: Remove, Add, Change and TV."""

from collections import Counter
from dataclasses import astuple
from typing import NamedTuple

from gkdsl.games.gear_krieg.cards import figures
from gkdsl.games.gear_krieg.cards.organisation import organisation
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.armies import Branch
from gkdsl.model.card import BLANK, Block, Prose, Stat, or_blank
from gkdsl.model.language import _, named


class _Outline(NamedTuple):
    things: Counter[str]
    figures: dict[str, str]


def blocks(unit: Costed, scope: Scope) -> list[Block]:
    found: list[Block] = []
    if unit.record.parent:
        parent = scope.unit(unit.record.parent.key, Costed)
        differences = Stat("", _differences(parent, unit, scope))
        found.append(Prose([differences], _("From the {name}", name=named(parent.name))))
    if children := [scope.unit(key, Costed) for key in scope.variants(unit.record.key)]:
        lines = [
            Stat(f"{named(child.name)}.", _differences(unit, child, scope)) for child in children
        ]
        found.append(Prose(lines, _("Variants")))
    return found


def _differences(parent: Costed, child: Costed, scope: Scope) -> str:
    old, new = _outline(parent, scope), _outline(child, scope)
    removed, added = old.things - new.things, new.things - old.things
    changed = [
        f"{name} {value}"
        for name, value in new.figures.items()
        if old.figures.get(name, value) != value
    ]
    parts = {
        _("Remove"): [figures.counted(count, name) for name, count in removed.items()],
        _("Add"): [figures.counted(count, name) for name, count in added.items()],
        _("Change"): changed,
        _("TV"): [figures.tv(child.tv.value, child.tv.basis)],
    }
    given = ((label, ", ".join(words)) for label, words in parts.items() if words)
    return " ".join(_("{label}: {text}.", label=label, text=text) for label, text in given)


def _outline(unit: Costed, scope: Scope) -> _Outline:
    nations = ", ".join(named(scope.record(("nation", id_)).name) for id_ in unit.nations)
    outline = _Outline(
        Counter(), {_("Nation"): nations or _("any"), _("Year"): or_blank(unit.year)}
    )
    if isinstance(unit, Vehicle):
        _outline_vehicle(unit, outline, scope)
    elif isinstance(unit, Gun):
        outline.things[named(or_blank(unit.line.name))] += 1
        outline.figures.update({_("Size"): or_blank(unit.size), _("Ammo"): or_blank(unit.ammo)})
    elif isinstance(unit, Squad):
        for man in unit.troopers:
            load = ", ".join(
                figures.counted(thing.count, named(or_blank(thing.name))) for thing in man.carries
            )
            outline.things[named(or_blank(man.role)) + (f" ({load})" if load else "")] += man.count
        for thing in unit.equipment:
            outline.things[named(or_blank(thing.name))] += thing.count
        for name, trained in (
            (_("engineer training"), unit.engineers),
            (_("sniping"), unit.sniper),
        ):
            outline.things[name] += trained
    elif isinstance(unit, Hero):
        outline.things.update(
            named(scope.record(("ability", id_)).name) for id_ in unit.abilities if id_
        )
        for thing in unit.gear:
            outline.things[named(or_blank(thing.name))] += thing.count
    elif isinstance(unit, Force):
        outline.things.update(_fielded(organisation(unit, scope).branches, {}))
    if isinstance(unit, (Squad, Hero)):
        level = _(unit.quality.title()) if unit.quality else BLANK
        outline.figures.update({_("Quality"): level, _("Morale"): figures.modifier(unit.morale)})
    return outline


def _fielded(branches: tuple[Branch, ...], walked: dict[int, Counter[str]]) -> Counter[str]:
    """The units at every depth. A formation that many lines share is walked once."""
    if id(branches) not in walked:
        found: Counter[str] = Counter()
        for line in branches:
            words = f"{line.name} ({line.remarks})" if line.remarks else line.name
            inside = _fielded(line.branches, walked) if line.branches else {words: 1}
            found.update({name: count * line.times for name, count in inside.items()})
        walked[id(branches)] = found
    return walked[id(branches)]


def _outline_vehicle(unit: Vehicle, outline: _Outline, scope: Scope) -> None:
    for line in unit.weapons:
        name = (named(line.name or "") or _("unknown weapon")) + (
            f" ({line.arc})" if line.arc else ""
        )
        outline.things[name] += line.count
        outline.figures[_("{name} ammo", name=name)] = (
            or_blank(line.ammo) if "ammo" in line.given else _("none")
        )
    for found in unit.ammo_bins:
        outline.things[_("{name} ammo bin", name=named(or_blank(found.name)))] += 1
        outline.figures[_("{name} ammo", name=named(or_blank(found.name)))] = or_blank(found.ammo)
    outline.things.update(figures.feature(line, scope) for line in (*unit.perks, *unit.flaws))
    armor = "/".join(map(or_blank, astuple(unit.armor))) if unit.armor else BLANK
    outline.figures.update(
        {
            _("Size"): or_blank(unit.size),
            _("Crew"): or_blank(unit.crew),
            _("Maneuver"): figures.modifier(unit.maneuver),
            _("Fire Control"): figures.modifier(unit.fire_control),
            _("Armor"): armor,
            _("Walk"): figures.speed(unit.walk, "walk" in unit.record),
            _("Ground"): figures.speed(unit.ground, "ground" in unit.speeds),
            _("Sensors"): figures.signal(unit.sensors, "sensors" in unit.unknown),
            _("Communications"): figures.signal(unit.comms, "comms" in unit.unknown),
            _("Deployment Range"): figures.number(unit.deployment, " km"),
        }
    )
