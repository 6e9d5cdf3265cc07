"""The cards of vehicles and towed guns. A completed card marks what the published one lacks."""

from collections.abc import Container, Iterator, Sequence

from gkdsl.games.gear_krieg.cards import figures, frame, tracks
from gkdsl.games.gear_krieg.cards.context import CardContext
from gkdsl.games.gear_krieg.cards.figures import NOTHING, heaviest_first, modifier, multiplier
from gkdsl.games.gear_krieg.combat.situation import effects_with
from gkdsl.games.gear_krieg.parts import effects
from gkdsl.games.gear_krieg.parts.effects import Effects
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, ApShot, FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.vehicles.design import Speed, actions_for
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.card import (
    ASSUMED,
    BLANK,
    Arc,
    Arcs,
    Block,
    Card,
    Facts,
    Grid,
    Heading,
    Panel,
    Panels,
    Prose,
    Stat,
    or_blank,
)
from gkdsl.model.language import N_, _
from gkdsl.model.numbers import decimal
from gkdsl.model.unit import Unit

# The keys of the rows that are no weapon. Army builders make ids from them, so they must stay.
AP_KEY, _PUNCH_KEY, _KICK_KEY = "with AP", "Punch", "Kick"
_FACINGS = {"Rt": 90, "Rr": 180, "L": 270}
_Speeds = dict[str, Speed | None]
_LABELS = {
    "perks": N_("Perks"),
    "flaws": N_("Flaws"),
    "size": N_("Size"),
    "crew": N_("Crew"),
    "actions": N_("Actions"),
    "walk": N_("Walk"),
    "ground": N_("Ground"),
}
_IN_THE_CLEAR = {"walk": N_("Walk in the clear"), "ground": N_("Ground in the clear")}
_SIDES = {"front": "FF", "left": "L", "right": "Rt", "rear": "Rr"}
_SIDE_NAMES = {
    "all": N_("All round"),
    "front": N_("Front"),
    "flanks": N_("Flanks"),
    "left": N_("Left"),
    "right": N_("Right"),
    "rear": N_("Rear"),
}


def headings() -> list[Heading]:
    return [
        Heading(_("Name"), wide=True, strong=True, key="id"),
        Heading(_("Arc"), key="arc"),
        *figures.shot_headings(),
        Heading("#", key="count"),
        Heading(_("Ammo"), key="ammo"),
        Heading(_("Special"), wide=True, key="traits"),
    ]


def vehicle_card(unit: Vehicle, context: CardContext) -> Card:
    scope, lines = context.scope, heaviest_first([*unit.weapons, *unit.pintle_mounts])
    features = {"perks": unit.perks, "flaws": unit.flaws}
    listed = [
        Stat(_(_LABELS[name]), _features(name, found, unit, scope), name)
        for name, found in features.items()
        if found or name in unit.assumed
    ]
    weapons = _weapon_table(unit, lines, context)
    own = effects_with(unit, context.hero)
    speeds = _speeds(unit, own)
    most = max(sum(max(0, one.amount or 0) for one in side) for side in _by_side(own).values())
    blocks: list[Block] = [
        Panels(_panels(unit, speeds, own, scope)),
        Facts([*_marked(_facts(unit, speeds, context), unit), *context.crew_facts()]),
        *([weapons] if weapons.rows else []),
        *([Prose(listed)] if unit.perks or unit.flaws else []),
        *_fire_arcs({line.arc for line in lines}, scope),
        *tracks.vehicle_tracks(unit, lines, context, speeds, most),
    ]
    assumes = bool(unit.assumed) or context.skill_is_assumed
    card = frame.framed(unit, unit.role and _(unit.role), blocks, context, assumes)
    return _completed(card, unit, scope) if unit.completes else card


def gun_card(unit: Gun, context: CardContext) -> Card:
    bands = context.distances.bands(unit.range, known=False)
    shot = Panel(_("Attack"), figures.attack_stats(unit.accuracy, unit.damage), strong=True)
    is_emplaced = "armor" in unit.record
    gun = [Stat(_("Size"), or_blank(unit.size)), Stat(_("Shots"), or_blank(unit.ammo), "shots")]
    facts, rows = context.crew_facts(), list(_weapon_rows(unit.line, context))
    for place, heading in enumerate(headings()):
        if heading.key.partition(".")[0] in unit.assumed:
            rows[0][place] += ASSUMED
    if is_emplaced:
        levels = tracks.thresholds(unit.armor or 0, context.scope).values()
        gun.append(
            Stat(_("Armor"), "/".join(or_blank(unit.armor and one) for one in levels), "armor")
        )
        facts += [Stat(_("Defense"), _("always 0")), Stat(_("Fires"), _("as stationary"))]
    blocks: list[Block] = [
        Panels([Panel(_("Gun"), gun), shot, Panel(_("Range"), figures.range_stats(bands), True)]),
        Facts(facts),
        Grid(headings(), rows, row_keys=_row_keys(unit.line, rows)),
        *tracks.gun_tracks(unit, context),
    ]
    role = _("Emplacement") if is_emplaced else _("Towed gun")
    assumes = bool(unit.assumed) or context.skill_is_assumed or not is_emplaced
    return frame.framed(unit, role, blocks, context, assumes)


def _fire_arcs(codes: Container[str | None], scope: Scope) -> list[Arcs]:
    arcs = [
        Arc(row["code"], row["degrees"], _FACINGS.get(row["code"], 0))
        for row in scope.rules.table("fire_arcs").rows
        if row["code"] and row["code"] in codes and row["degrees"]
    ]
    return [Arcs(arcs)] if arcs else []


def _speeds(unit: Vehicle, own: Effects) -> _Speeds:
    """With the effects that it has."""

    def changed(mp: int | None, pace: str, mode: str) -> int | None:
        return mp and effects.movement(own, mp, pace, mode)

    return {
        mode: was and Speed(changed(was.combat, "combat", mode), changed(was.top, "top", mode))
        for mode, was in unit.speeds.items()
    }


def speeds_left(unit: Unit | None, context: CardContext) -> dict[str, list[Speed]]:
    """Each known speed as its Top MP are crossed off. Top is at most twice Combat (assumed)."""
    speeds = _speeds(unit, effects_with(unit, context.hero)) if isinstance(unit, Vehicle) else {}
    return {
        mode: [full, *(Speed(min(full.combat, (top + 1) // 2), top) for top in tops)]
        for mode, full in speeds.items()
        if full and full.combat and full.top
        for tops in [range(full.top - 1, -1, -1)]
    }


def actions_left(unit: Unit | None, context: CardContext) -> list[int]:
    """Its Actions as its crew is crossed off, if both are known."""
    if not (isinstance(unit, Vehicle) and unit.crew and unit.actions):
        return []
    own, full = effects_with(unit, context.hero), actions_for(unit.crew, unit.flaws)
    fewer = (full - actions_for(men, unit.flaws) for men in range(unit.crew, 0, -1))
    return [*(effects.actions(own, max(1, unit.actions - n), speed="any") for n in fewer), 0]


def _by_side(own: Effects) -> dict[str, Effects]:
    return {side: effects.narrowed(own, "armor", arc=arc) for side, arc in _SIDES.items()}


def _added_armor(own: Effects) -> list[Stat]:
    """What effects add on each side. It is in brackets if it is only in some cases."""
    shown = {}
    for side, found in _by_side(own).items():
        always = effects.bonus(found, "armor")
        at_most = sum(one.amount or 0 for one in found)
        parts = [modifier(always)] if always else []
        parts += [f"({modifier(at_most)})"] if at_most != always else []
        shown[side] = BLANK if any(one.amount is None for one in found) else " ".join(parts)
    if len(set(shown.values())) == 1:
        shown = {"all": shown["front"]}
    elif shown["left"] == shown["right"]:
        shown = {"front": shown["front"], "flanks": shown["left"], "rear": shown["rear"]}
    return [Stat(_(_SIDE_NAMES[side]), add, f"armor.{side}") for side, add in shown.items() if add]


def _panels(unit: Vehicle, speeds: _Speeds, own: Effects, scope: Scope) -> list[Panel]:
    actions = unit.actions and effects.actions(own, unit.actions, speed="any")
    basics = [
        Stat(
            figures.in_all(_(_LABELS[name]), value != getattr(unit, name)),
            or_blank(value, after=ASSUMED if name in unit.assumed else ""),
            name,
        )
        for name, value in (("size", unit.size), ("crew", unit.crew), ("actions", actions))
    ]
    stated = {name: getattr(unit.armor, name, None) for name in figures.LEVELS}
    in_force = tracks.thresholds(stated["light"], scope) if stated["light"] else stated
    armor = [
        Stat(_(label), or_blank(stated[name] and in_force[name]), f"armor.{name}")
        for name, label in figures.LEVELS.items()
    ]
    modes = [
        Stat(
            figures.in_all(_(_LABELS[mode]), speed != unit.speeds[mode]), figures.speed(speed), mode
        )
        for mode, speed in speeds.items()
    ]
    handling = [
        Stat(_("Maneuver"), modifier(unit.maneuver), "maneuver"),
        Stat(_("Fire Control"), modifier(unit.fire_control), "fire_control"),
    ]
    return [
        Panel(_("Vehicle"), basics),
        Panel(_("Handling"), _marked(handling, unit)),
        Panel(_("Movement"), _marked(modes, unit), strong=True),
        Panel(_("Armor"), _marked(armor, unit) + _added_armor(own), strong=True),
    ]


def _facts(unit: Vehicle, speeds: _Speeds, context: CardContext) -> list[Stat]:
    distances = context.distances
    found = [
        Stat(_("Sensors"), figures.signal(unit.sensors, "sensors" in unit.unknown), "sensors"),
        Stat(_("Communications"), figures.signal(unit.comms, "comms" in unit.unknown), "comms"),
        Stat(_("Deployment Range"), figures.number(unit.deployment, " km"), "deployment"),
    ]
    for mode, speed in speeds.items():
        if speed and distances.is_measured:
            both = f"{distances.on_table(speed.combat)}/{distances.on_table(speed.top)}"
            found.append(Stat(_(_IN_THE_CLEAR[mode]), f"{both} {distances.unit}", mode))
    return found


def _weapon_table(unit: Vehicle, lines: Sequence[WeaponLine], context: CardContext) -> Grid:
    binned = {found.id for found in unit.ammo_bins}
    rows: list[list[str]] = []
    keys: list[str] = []
    for line in lines:
        own = list(_weapon_rows(line, context, line.id in binned))
        if unit.completes or (line.weapon and line.weapon.assumed):
            _mark_weapon_rows(unit, line, own)
        if any(line is mount for mount in unit.pintle_mounts):
            own[-1][-1] = ", ".join(filter(None, [_("Pintle"), own[-1][-1]]))
        rows += own
        keys += _row_keys(line, own)
    blows = [
        (_PUNCH_KEY, _("Punch"), line.arguments.get("damage"), line.count)
        for line in unit.perks
        if line.rule == "manipulator_arm"
    ]
    if "walk" in unit.record:
        blows.append((_KICK_KEY, _("Kick"), unit.size, 1))
    for key, name, damage, count in blows:
        rows.append([name, *[NOTHING] * 6, or_blank(damage, "×"), str(count), NOTHING, _("Melee")])
        keys.append(key)
    return Grid(headings(), rows, row_keys=keys)


def _row_keys(line: WeaponLine, rows: Sequence[Sequence[str]]) -> list[str]:
    return [line.id or or_blank(line.name), *(AP_KEY for _row in rows[1:])]


def _weapon_rows(
    line: WeaponLine, context: CardContext, binned: bool = False
) -> Iterator[list[str]]:
    """A weapon's row, and under it the row of any AP ammunition that it has or may buy."""
    distances, weapon = context.distances, line.weapon
    range_is_known = bool(weapon and "range" not in weapon.unknown)

    def row(shot: WeaponLine | ApShot, ammo: str, *more: str) -> list[str]:
        bands, damage = shot.range, shot.damage
        special = [*more, *distances.special(line.traits, bands, damage)]
        if shot is not line:
            usual = distances.special(line.traits, line.range, line.damage)
            special = [words for words in special if words not in usual]
        if bands and bands.artillery:
            special.append(distances.artillery(bands.artillery))
        return [
            figures.name_of(line.name) if shot is line else _("with AP"),
            or_blank(line.arc) if "arc" in line.given or not weapon else NOTHING,
            *distances.bands(bands, range_is_known),
            modifier(line.accuracy),
            multiplier(damage),
            str(line.count),
            ammo,
            ", ".join(special) if weapon else BLANK,
        ]

    bought = tracks.bought_ap(line, context)
    ammo = _("Bin") if binned else NOTHING
    if "ammo" in line.given or not weapon:
        ammo = or_blank(None if line.ammo is None else line.ammo - bought)
    yield row(line, ammo)
    if line.ap and context.has_ap:
        yield row(line.ap, or_blank(line.ap.ammo))
    elif line.ap and not context.fielded:
        price = decimal(context.scope.rules.coefficients("ap_ammunition")["tv"].value)
        share = NOTHING if line.ap.ammo is None else f"({line.ap.ammo})"
        yield row(line.ap, share, _("Option: +{price} TV", price=price))


def _completed(card: Card, unit: Vehicle, scope: Scope) -> Card:
    """The card with the marks of a completion in its heading."""
    filled = [name for name in ("nation", "year") if _is_filled(unit, name)]
    words = [frame.subtitle(unit, unit.role and _(unit.role), scope, filled)]
    # Whatever its `origin`, it must not pass for the publisher's card.
    if "completed" not in unit.name.casefold():
        words.append(_("Completed"))
    badge = card.badge
    if badge and unit.tv.basis == "printed" and _is_filled(unit, "tv.printed"):
        badge = badge._replace(value=badge.value + ASSUMED)
    return card._replace(subtitle=" · ".join(filter(None, words)), badge=badge)


def _marked(stats: Sequence[Stat], unit: Vehicle) -> list[Stat]:
    """Marks the stats that a completion gave. A stat's key is the path of its figure."""
    return [s._replace(value=s.value + ASSUMED) if _is_filled(unit, s.key) else s for s in stats]


def _mark_weapon_rows(unit: Vehicle, line: WeaponLine, rows: Sequence[list[str]]) -> None:
    """Marks a weapon's row, and any row for its AP ammunition."""
    own, *ap = rows
    filled = _filled_columns(unit, line)
    for place, heading in enumerate(headings()):
        if heading.key in filled and own[place] not in ("", NOTHING):
            own[place] += ASSUMED
    for row in ap if filled & {"id", "ap"} else ():
        row[0] += ASSUMED


def _filled_columns(unit: Vehicle, line: WeaponLine) -> set[str]:
    columns = {heading.key for heading in headings() if heading.key} - {"count"}
    if any(line is mount for mount in unit.pintle_mounts):
        mounts = [place for place, perk in enumerate(unit.perks) if perk.rule == PINTLE]
        at = f"perks[{mounts[_place(line, unit.pintle_mounts)]}]"
        found = {part for part in ("arc", "ammo") if _is_filled(unit, f"{at}.arguments.{part}")}
        if _is_filled(unit, f"{at}.id"):
            found |= {"id", "arc", "ammo"}
        if _is_filled(unit, f"{at}.arguments.weapon"):
            found.add("id")
    else:
        at = f"weapons[{_place(line, unit.weapons)}]"
        found = {part for part in (*columns, "ap") if _is_filled(unit, f"{at}.{part}")}
    if "id" in found:
        found |= columns - {"arc", "ammo"}
    for place, bin_ in enumerate(unit.ammo_bins):
        is_drawn_on = bin_.id == line.id and "ammo" not in line.given
        if is_drawn_on and _is_filled(unit, f"ammo_bins[{place}].ammo"):
            found.add("ammo")
    return found


def _place(line: WeaponLine, lines: Sequence[WeaponLine]) -> int:
    """A line's index, by identity: two lines can be equal, and only one of them printed."""
    return next(place for place, other in enumerate(lines) if other is line)


def _is_filled(unit: Vehicle, path: str) -> bool:
    """Whether the completion gave this figure, a part of it, or what it is a part of."""
    return any(
        f"{path}.".startswith(f"{other}.") or other.startswith(f"{path}.") for other in unit.assumed
    )


def _features(name: str, lines: Sequence[FeatureLine], unit: Vehicle, scope: Scope) -> str:
    found = [
        figures.feature(line, scope) + (ASSUMED if _is_filled(unit, f"{name}[{place}]") else "")
        for place, line in enumerate(lines)
    ]
    if name in unit.assumed:
        found.append((_("no others") if lines else _("None")) + ASSUMED)
    return ", ".join(found)
