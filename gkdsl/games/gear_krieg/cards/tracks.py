"""What a player crosses off: lasting damage, and ammunition."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from gkdsl.games.gear_krieg.cards.context import CardContext, PriorDamage
from gkdsl.games.gear_krieg.cards.figures import LEVELS, modifier, name_of
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.infantry.squads import base_stamina
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, WeaponLine
from gkdsl.games.gear_krieg.parts.weapons import has_trait, trait_rating
from gkdsl.games.gear_krieg.vehicles.design import Speed
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.card import ASSUMED, BLANK, Gauge, Run, Supply, Track, Tracks
from gkdsl.model.language import N_, _

# A larger number is written in, and has no boxes.
_MOST_BOXES = 60
_MOST_ARMOR_STEPS, _MOST_LEAD = 40, 10
# A weapon with fewer bursts than this has a box for each round.
_FEWEST_BURSTS = 2
_MOST_BURSTS = 8  # sizes of them, which a tracker has a button for
# Room for a figure that is not known, and for penalties, which have no limit.
_UNKNOWN_ARMOR, _UNKNOWN_MP, _UNKNOWN_CREW = 15, 8, 5
_MANEUVER_BOXES, _ACCURACY_BOXES, _AUXILIARY_BOXES = 4, 3, 2
_MOST_OUT_BOXES = 10
_MODES = {"walk": N_("Walk MP"), "ground": N_("Ground MP")}
_SIGNALS = {"sensors": N_("Sensors"), "comms": N_("Comms")}


def counter(label: str, count: int, marked: int = 0, key: str = "") -> Track:
    marked = min(marked, count)
    if count <= _MOST_BOXES:
        return Track(label, count, marked=marked, key=key)
    lost = f"{marked} + {BLANK}" if marked else BLANK
    return Track(
        label, 0, _("{lost} of {count}", lost=lost, count=count), key=key, written=(marked, count)
    )


def bought_ap(line: WeaponLine, context: CardContext) -> int:
    return (line.ap.ammo or 0) if line.ap and context.has_ap else 0


def _takes_counters(scope: Scope) -> bool:
    """Whether the damage table in force counts hits, as the demo's does, and breaks no systems."""
    effects = {row["effect"] for row in scope.rules.table("damage_vs_armor").rows}
    counting = scope.rules.table("systems_damage_in_figures").where(does="counters")
    return any(row["effect"] in effects for row in counting)


def thresholds(armor: int, scope: Scope) -> dict[str, int]:
    """The damage that each level needs, from the least."""
    levels = scope.once(CombatTables).worst_first[::-1]
    return {level.name: level.threshold(armor) for level in levels}


def _armor(context: CardContext, armor: int | None, added: int) -> Iterator[Track]:
    """The thresholds for each point lost, after those that `added` armor can reach."""
    levels, lost = context.scope.once(CombatTables).worst_first, context.prior_damage.lost["armor"]
    if not any(level.armor_loss for level in levels):
        return
    if not armor:
        yield counter(_("Armor"), _UNKNOWN_ARMOR, lost, "armor")
        return
    # The last point is never lost.
    lost, lead = min(lost, armor - 1), min(added, _MOST_LEAD)
    boxes = min(armor, context.room(_MOST_ARMOR_STEPS, armor) + lost)
    points = range(armor + lead, armor - boxes, -1)
    gauges = [
        Gauge(_(LEVELS[one.name]), [str(one.threshold(n)) for n in points], f"armor.{one.name}")
        for one in reversed(levels)
    ]
    yield Track(_("Armor"), boxes, marked=lost, key="armor", gauges=gauges, lead=lead)


def _falling(key: str, start: int | None, boxes: int) -> list[Gauge]:
    """A modifier that is 1 worse at each step."""
    values = [] if start is None else [modifier(start - n) for n in range(boxes + 1)]
    return [Gauge("", values, key)] if values else []


def _hull(
    context: CardContext,
    armor: int | None,
    crew: int | None,
    modes: Mapping[str, Speed | None],
    maneuver: int | None = None,
    added: int = 0,
) -> list[Track]:
    """The tracks for lasting damage. `modes` has the speed of each way of moving."""
    lost, found = context.prior_damage.lost, list(_armor(context, armor, added))
    if context.scope.once(_takes_counters):
        return found + [counter(_(LEVELS[key]), 2, lost[key], key) for key in ("light", "heavy")]
    tops = {mode: speed.top if speed else None for mode, speed in modes.items()}
    moving = [
        counter(_(_MODES[mode]), top or _UNKNOWN_MP, lost["mp"], f"mp.{mode}")
        for mode, top in tops.items()
        if top != 0
    ]
    if moving:
        track = counter(_("Maneuver"), context.room(_MANEUVER_BOXES), lost["maneuver"], "maneuver")
        found += [*moving, track._replace(gauges=_falling("maneuver", maneuver, track.boxes))]
    if crew != 0:
        track = counter(_("Crew"), crew or _UNKNOWN_CREW, lost["crew"], "crew")
        left = Gauge("", [str(men) for men in range(track.boxes, -1, -1)], "crew")
        found.append(track._replace(gauges=[left] if crew and track.boxes else []))
    is_out = context.prior_damage.take(("out", "fire_control"), 1)
    return [*found, Track(_("Fire Control out"), 1, marked=is_out, key="out.fire_control")]


def _out(prior_damage: PriorDamage, system: str | None, count: int) -> Run:
    marked = prior_damage.take(("out", system), count)
    return Run(_("out"), min(count, _MOST_OUT_BOXES), marked, f"out.{system}")


def _weapon_damage(context: CardContext, line: WeaponLine | None = None) -> list[Run]:
    if context.scope.once(_takes_counters):
        return []
    id_, count, accuracy = (line.id, line.count, line.accuracy) if line else (None, 1, None)
    prior_damage = context.prior_damage
    worse, boxes = prior_damage.take(("penalty", id_)), context.room(_ACCURACY_BOXES)
    worse += 0 if line and _is_on_a_pintle(line) else prior_damage.lost["penalty", "weapons"]
    penalty = Run(_("Acc"), boxes, worse, f"penalty.{id_}", _falling("accuracy", accuracy, boxes))
    return [penalty, _out(prior_damage, id_, count)]


def _is_on_a_pintle(line: WeaponLine) -> bool:
    return bool(line.given.get("weapon"))


def vehicle_tracks(
    unit: Vehicle,
    lines: Sequence[WeaponLine],
    context: CardContext,
    speeds: Mapping[str, Speed | None],
    added: int,
) -> list[Tracks]:
    """`lines` are its weapons and pintle mounts, in order. `added` is the most extra armor."""
    armor = unit.armor.light if unit.armor else None
    damage = _hull(context, armor, unit.crew, speeds, unit.maneuver, added)
    if not context.scope.once(_takes_counters):
        damage += _auxiliaries(unit, context)
    names, arms = Counter(line.name for line in lines), []
    for number, line in enumerate(lines):
        place = _("pintle") if _is_on_a_pintle(line) else line.arc
        label = _label(line.name) + (f" ({place})" if names[line.name] > 1 and place else "")
        own = list(_weapon(label, line, _weapon_damage(context, line), context, number))
        if "ammo" in line.given:
            arms += own
        else:
            # With no ammunition of its own, it needs no line of its own.
            damage, arms = damage + own[:1], arms + own[1:]
    for found in unit.ammo_bins:
        drawing = [one for one in unit.weapons if one.id == found.id and "ammo" not in one.given]
        ap = max((bought_ap(line, context) for line in drawing), default=0)
        supply = _supply("fired", found.id, found.ammo and found.ammo - ap, drawing, context)
        label = _("{weapon} bin", weapon=_label(found.name))
        arms.append(Track(label, 0, key=f"bin.{found.id}", supply=supply))
    damage = [track for track in damage if track.boxes or track.runs or track.note]
    return _damage_and_weapons(damage, arms, lines)


def _label(weapon: str | None) -> str:
    return name_of(weapon) if weapon else _("Weapon")


def gun_tracks(unit: Gun, context: CardContext) -> list[Tracks]:
    if "armor" in unit.record:
        damage = _hull(context, unit.armor, _gun_crew_size(context.scope), {})
        hits = _weapon_damage(context, unit.line)
    else:
        damage, hits = gun_crew(base_stamina(context.level, context.scope), context), []
    arms = _weapon(_label(unit.line.name), unit.line, hits, context)
    return _damage_and_weapons(damage, list(arms), [unit.line])


def _gun_crew_size(scope: Scope) -> int:
    return int(scope.rules.coefficients("combat")["gun_crew"].value)


def gun_crew(stamina: int | None, context: CardContext) -> list[Track]:
    """A track for each crewman, since a gun with no armor is attacked as a squad is."""
    points, wounds = stamina or _UNKNOWN_CREW, context.prior_damage.wounds
    return [
        counter(_("Crewman {n}", n=n + 1) + ASSUMED, points, wounds(n, points), f"wounds.{n}")
        for n in range(_gun_crew_size(context.scope))
    ]


def _auxiliary(name: str, context: CardContext, system: str | None, count: int = 1) -> Track:
    prior_damage, boxes = context.prior_damage, context.room(_AUXILIARY_BOXES)
    worse, out = prior_damage.take(("penalty", system)), _out(prior_damage, system, count)
    return Track(name, boxes, runs=[out], marked=worse, key=f"penalty.{system}")


def _auxiliaries(unit: Vehicle, context: CardContext) -> Iterator[Track]:
    for line in unit.perks:
        # A pintle mount is marked on its weapon's track.
        if line.feature and line.feature.aux and line.rule != PINTLE:
            yield _auxiliary(name_of(line.name), context, line.id, line.count)
    for system, signal in (("sensors", unit.sensors), ("comms", unit.comms)):
        if signal or system in unit.unknown:
            yield _auxiliary(_(_SIGNALS[system]), context, system)


def _weapon(
    label: str, line: WeaponLine, hits: list[Run], context: CardContext, number: int = 0
) -> Iterator[Track]:
    key = f"{'pintle' if _is_on_a_pintle(line) else 'weapon'}.{line.id}"
    ap, track = bought_ap(line, context), Track(label, 0, runs=hits, key=key, line=number)
    if "ammo" in line.given:
        supply = _supply("fired", line.id, line.ammo and line.ammo - ap, [line], context)
        track = track._replace(supply=supply)
    yield track
    if ap:
        supply = _supply("ap", line.id, ap, [line], context)
        yield Track(_("{weapon} AP", weapon=label), 0, key=supply.key, supply=supply, line=number)


def _supply(
    kind: str,
    id_: str | None,
    rounds: int | None,
    lines: Sequence[WeaponLine],
    context: CardContext,
) -> Supply:
    """The ammunition of these weapons. A box is a shot, or a burst at their full ROF."""
    rofs = (trait_rating(one.traits, "rof") for one in lines if not _is_rockets(one))
    each = max(1, max(rofs, default=0) * context.distances.burst)
    if rounds is not None and rounds < each * _FEWEST_BURSTS:
        each = 1
    bursts = {
        2**n if _is_rockets(one) else n * context.distances.burst
        for one in lines
        for n in range(1, min(trait_rating(one.traits, "rof"), _MOST_BURSTS) + 1)
    }
    spent = context.prior_damage.take((kind, id_), rounds)
    return Supply(rounds, each, spent, f"{kind}.{id_}", sorted({1, *bursts}))


def _is_rockets(line: WeaponLine) -> bool:
    return has_trait(line.traits, "rockets") and has_trait(line.traits, "rof")


def _damage_and_weapons(
    damage: list[Track], arms: list[Track], lines: Sequence[WeaponLine]
) -> list[Tracks]:
    notes = [_("Cross off from the left.")]
    if any(track.lead for track in damage):
        notes.append(_("Armor +1 is one column to the left."))
    if any(track.supply and track.supply.each > 1 for track in arms):
        notes.append(_("× gives the rounds in a burst at full ROF."))
    if any(map(_is_rockets, lines)):
        notes.append(_("ROF 1, 2, 3… fires 2, 4, 8… rockets."))
    found = [Tracks(_("Lost"), damage), Tracks(_("Weapons"), arms, lined=True)]
    found = [part for part in found if part.tracks]
    return [*found[:-1], *(last._replace(note=" ".join(notes)) for last in found[-1:])]


def blank_hull(context: CardContext) -> list[Track]:
    found = _hull(context, None, None, dict.fromkeys(_MODES))
    others = [_auxiliary(_(name), context, key) for key, name in _SIGNALS.items()]
    return found if context.scope.once(_takes_counters) else found + others


def blank_weapons(context: CardContext) -> list[Track]:
    """In the order of the table's rows."""
    hits = _weapon_damage(context)
    return [Track(f"#{n}", 0, runs=hits, supply=Supply(None)) for n in (1, 2, 3)]
