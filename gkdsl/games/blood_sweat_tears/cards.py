"""The cards of leaders, sections and vehicles, and a book's tables."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gkdsl.games.blood_sweat_tears import fire
from gkdsl.games.blood_sweat_tears.deck import Deal, PlayingCard, card_name
from gkdsl.games.blood_sweat_tears.fire import Resilience, marker_count, resilience, short_range
from gkdsl.games.blood_sweat_tears.units import (
    Armor,
    Base,
    Company,
    CompanyPlatoon,
    Fire,
    Member,
    MovingFire,
    Platoon,
    Section,
    Vehicle,
    Weapon,
    distance,
    is_hmg,
    weapon_of,
)
from gkdsl.games.cards import National, Row, grid, name_cell, national_card, written
from gkdsl.games.interface import Scope
from gkdsl.model.card import (
    ASSUMED,
    BLANK,
    Block,
    Card,
    Grid,
    Heading,
    Panel,
    Panels,
    Prose,
    Stat,
    Track,
    Tracks,
    or_blank,
)
from gkdsl.model.language import N_, _, joined, named, pgettext
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.wording import titled

_FIRE = N_("Fire is markers at short range / range in cm / markers at long range.")
_PROTECTION = {
    "armored": N_("Armored vehicle"),
    "partly_armored": N_("Partly armored vehicle"),
    "unarmored": N_("Unarmored vehicle"),
}


class Group(NamedTuple):
    """A leader or a commander, and the units that answer directly to him."""

    key: Key | None
    name: str
    leader: str | None
    leader_cards: Sequence[PlayingCard]
    members: Sequence[tuple[Key | None, Member]]

    @property
    def is_company(self) -> bool:
        return self.key is not None and self.key[0] == "company"

    @property
    def role(self) -> str:
        return _("Company commander") if self.is_company else _("Platoon leader")

    def label(self, number: int) -> str:
        return _("{name}, unit {number}", name=self.name, number=number)


def groups(army: Platoon | Company) -> list[Group]:
    """A company's are its own, and then one for each platoon."""
    if isinstance(army, Platoon):
        return [_platoon_group(army, named(army.name))]
    members = _keyed(army.support, army.vehicles)
    found = [
        Group(army.record.key, named(army.name), army.commander, army.commander_cards, members)
    ]
    for number, platoon in enumerate(army.platoons, 1):
        found.append(_platoon_group(platoon, f"{named(or_blank(platoon.name))} {number}"))
    return found


def _platoon_group(platoon: Platoon | CompanyPlatoon, name: str) -> Group:
    key, members = (
        ("platoon", platoon.id) if platoon.id else None,
        _keyed(platoon.sections, platoon.vehicles),
    )
    return Group(key, name, platoon.leader, platoon.leader_cards, members)


def _keyed(
    sections: Sequence[Member], vehicles: Sequence[Member]
) -> list[tuple[Key | None, Member]]:
    kinds = (("section", sections), ("vehicle", vehicles))
    return [((kind, one.id) if one.id else None, one) for kind, some in kinds for one in some]


def cards(unit: Unit, scope: Scope) -> list[Card]:
    if not isinstance(unit, Section | Vehicle | Platoon | Company):
        return []
    # Its platoon or its company prints it, once for each playing card.
    is_library_platoon = isinstance(unit, Platoon) and not scope.is_own(unit.record.key)
    if unit.record.key in scope.once(Deal).fielded and not is_library_platoon:
        return []
    if isinstance(unit, Platoon | Company):
        return army_cards(unit, scope)
    return [_unit_card(unit, unit.playing_card, scope)]


def army_cards(army: Platoon | Company, scope: Scope) -> list[Card]:
    found: list[Card] = []
    for place, group in enumerate(groups(army)):
        if not group.key:
            continue
        id_ = f"{army.id}-{place}" if place else army.id
        leader = _leader_card(scope.unit(group.key, National), group, scope)
        color = found[0].color if found else leader.color
        found.append(leader._replace(id=id_, color=color))
        for number, (key, member) in enumerate(group.members, 1):
            if key:
                card = _unit_card(scope.unit(key, National), member.playing_card, scope)
                found.append(
                    card._replace(id=f"{id_}-{member.id}", color=color, label=group.label(number))
                )
    return found


def _unit_card(unit: National, identifier: PlayingCard | None, scope: Scope) -> Card:
    if isinstance(unit, Section):
        return _section_card(unit, identifier, scope)
    return _vehicle_card(scope.unit(unit.record.key, Vehicle), identifier, scope)


def _bases(ids: Iterable[str | None], scope: Scope) -> list[Base]:
    return [scope.unit(("base", id_), Base) for id_ in dict.fromkeys(ids) if id_]


def _special_rules(bases: Sequence[Base], scope: Scope) -> list[Stat]:
    return list(dict.fromkeys(rule for base in bases for rule in _base_rules(base, scope)))


def _base_rules(base: Base, scope: Scope) -> Iterator[Stat]:
    name, weapon = named(base.name), weapon_of(base, scope)
    if (takes_fire := resilience(base.id, scope)) != Resilience():
        yield Stat(name, takes_fire.rule)
    if fire.is_crew(base, scope):
        words = _(
            "cannot charge, and cannot fire and move. It may fire as Rifles: {fire}.",
            fire=_figures(fire.as_rifles(scope)),
        )
        yield Stat(name, words)
    if base.extra_base:
        yield Stat(
            name, _("shares the HMG's markers, takes its Kills, and fires only at chargers.")
        )
    if weapon and weapon.crewed:
        yield Stat(named(weapon.name), _crewed_rule(weapon, scope))


def _crewed_rule(weapon: Weapon, scope: Scope) -> str:
    if weapon.crewed == "mortar":
        table = scope.rules.table("mortar")
        least, most, under, near = (
            table.cell("value", rule=rule)
            for rule in ("least_range", "most_range", "under", "near")
        )
        return _(
            "{least}–{most} cm. {under} markers under the template, and {near} beside it. Moving "
            "makes it Unloaded.",
            least=least,
            most=most,
            under=under,
            near=near,
        )
    if is_hmg(weapon):
        return (
            _(
                "arc {arc}°. It pivots freely. Moving makes it Unloaded, and it takes an "
                "activation to set up.",
                arc=distance("hmg_arc", scope),
            )
            + " "
            + _hmg_fire(weapon, scope)
        )
    return _("can be Unloaded.")


def _hmg_fire(weapon: Weapon | None, scope: Scope) -> str:
    words = _(
        "Sustained fire: {markers} markers on each base that crosses the arc.",
        markers=marker_count("sustained", scope),
    )
    if usual := fire.assumed_markers(weapon, scope):
        words += " " + _("Ordinary fire: {markers} markers (assumed).", markers=usual)
    return words


def _words(card: PlayingCard | None) -> str:
    return card_name(card) if card else BLANK


def _card(
    unit: National, role: str, blocks: list[Block], identifier: PlayingCard | None, scope: Scope
) -> Card:
    legend = _(
        "Fire: markers within {short} cm / range in cm / markers at long range",
        short=short_range(scope),
    )
    card = national_card(unit, role, blocks, [legend], scope)._replace(back=_back(scope))
    if identifier is None:
        return card._replace(badge=Stat(_("Card"), BLANK))
    label = _("Pack {deck}", deck=identifier.deck) if identifier.deck > 1 else ""
    return card._replace(badge=Stat(label, identifier.rank), emblem=identifier.suit)


def _figures(given: Fire | None) -> str:
    return "/".join(map(or_blank, (given.short, given.cm, given.long) if given else (None,) * 3))


def _stationary(weapon: Weapon | None) -> str:
    if weapon and not weapon.stationary and "stationary" not in weapon.unknown:
        return _("Template") if weapon.template else "–"
    return _figures(weapon.stationary if weapon else None)


def _moving(moving: MovingFire) -> str:
    markers = or_blank(moving.markers) + ASSUMED * moving.assumed
    return _("{markers} within {cm} cm", markers=markers, cm=moving.cm)


def _bases_table(lines: Iterable[tuple[int, str | None]], scope: Scope) -> Grid:
    figures = (Heading(label, strong=True) for label in (_("Stationary"), _("Moving"), _("Close")))
    base, weapon = Heading(_("Base"), wide=True, strong=True), Heading(_("Weapon"), wide=True)
    rows = [_base_row(count, id_, scope) for count, id_ in lines]
    is_assumed = any(ASSUMED in row[-2] for row in rows)
    notes = [_("{assumed} assumed", assumed=ASSUMED)] if is_assumed else []
    return Grid([Heading("#"), base, weapon, *figures], rows, notes=notes)


def _base_row(count: int, id_: str | None, scope: Scope) -> list[str]:
    base = scope.unit(("base", id_), Base) if id_ else None
    weapon = weapon_of(base, scope) if base else None
    names = (named(part.name) if part else BLANK for part in (base, weapon))
    if base and (moving := fire.moving_fire(base, scope)):
        on_the_move = _moving(moving)
    elif base and not fire.firing_move(base, scope):
        on_the_move = "–"
    else:
        on_the_move = _("Template") if weapon else BLANK
    close = or_blank(base.close_combat if base else None)
    return [str(count), *names, _stationary(weapon), on_the_move, close]


def _back(scope: Scope) -> list[Block]:
    actions = (row for row in scope.rules.table("to_hit").rows if row["is_action"])
    rows = [[_(row["situation"] or ""), f"{row['d6_needed']}+"] for row in actions]
    results = [
        f"{r['d6_min']}{'–' + str(r['d6_max']) if r['d6_max'] != r['d6_min'] else ''} "
        + _(r["result"])
        for r in scope.rules.table("hit_resolution").rows
    ]
    return [
        Grid(
            (Heading(_("A marked base that is"), wide=True), Heading(_("Is hit on"), strong=True)),
            rows,
        ),
        Prose([Stat(_("Roll each hit again."), ", ".join(results) + ".")]),
    ]


def _section_card(section: Section, identifier: PlayingCard | None, scope: Scope) -> Card:
    bases, close_combat = or_blank(section.total_bases), or_blank(section.close_combat)
    strength = [Stat(_("Bases"), bases), Stat(_("Close combat"), close_combat)]
    own = _bases((line.id for line in section.bases), scope)
    firing = sorted({cm for base in own if (cm := fire.firing_move(base, scope))}, reverse=True)
    never = BLANK if section.total_bases is None else _("Never")
    paces = [
        Stat(_("Move"), str(scope.rules.table("movement").cell("cm", rule="move"))),
        Stat(_("Fire and move"), "/".join(map(str, firing)) or never),
    ]
    command = scope.rules.table("command_types").where(type=section.command_type)
    rules = [
        Stat(label, _(row[key] or ""))
        for row in command
        for label, key in ((_("Rifles"), "rifles"), (_("MG"), "machine_gun"))
    ]
    rules += _special_rules(own, scope)
    kills = [
        Track(named(or_blank(line.name)), resilience(line.id, scope).kills)
        for line in section.bases
        for _each in range(line.count)
    ]
    type_ = Panel(
        pgettext("type of section", "Command"),
        [Stat(_("Type"), or_blank(section.command_type))],
        True,
    )
    blocks: list[Block] = [
        Panels([type_, Panel(_("Strength"), strength), Panel(_("Movement in cm"), paces)]),
        _bases_table(((line.count, line.id) for line in section.bases), scope),
        *([Prose(rules)] if rules else []),
        Tracks(_("Kills"), kills),
    ]
    return _card(section, _("Section"), blocks, identifier, scope)


def _vehicle_card(vehicle: Vehicle, identifier: PlayingCard | None, scope: Scope) -> Card:
    armor = vehicle.armor or Armor(None, None, None)
    faces = (
        Stat(_("Front"), or_blank(armor.front)),
        Stat(pgettext("armor", "Flank"), or_blank(armor.flank)),
        Stat(pgettext("armor", "Side"), or_blank(armor.side)),
    )
    has_armor = vehicle.armor or vehicle.protection != "unarmored"
    panels = [Panel(_("Armor"), faces, True)] if has_armor else []
    panels.append(Panel(_("Movement in cm"), [Stat(_("Move"), or_blank(vehicle.move))]))
    blocks: list[Block] = [Panels(panels)]
    guns, rules = fire.guns(vehicle, scope), []
    rows = [
        [
            _(gun.name),
            named(gun.weapon.name) if gun.weapon else BLANK,
            "360°" if gun.id == "pintle_mg" else _("Front"),
            _stationary(gun.weapon),
        ]
        for gun in guns
    ]
    if rows:
        names = Heading(_("Gun"), wide=True, strong=True), Heading(_("Weapon"), wide=True)
        blocks.append(Grid([*names, Heading(_("Arc")), Heading(_("Fire"), strong=True)], rows))
    if vehicle.hull_mg or vehicle.pintle_mg:
        rules.append(
            Stat(_("MG"), _("needs no setting up.") + " " + _hmg_fire(guns[-1].weapon, scope))
        )
    if vehicle.pintle_mg:
        rules.append(Stat(_("Pintle MG"), _("fires only when Unbuttoned, which exposes the crew.")))
    if has_armor:
        rules.append(
            Stat(
                _("Armor"),
                _(
                    "Front is 45° either side of the heading, and Side is behind the hull's front "
                    "edge. Flank is between them."
                ),
            )
        )
    role = _(_PROTECTION[vehicle.protection]) if vehicle.protection else _("Vehicle")
    card = _card(vehicle, role, [*blocks, *([Prose(rules)] if rules else [])], identifier, scope)
    # The usual back is about fire on bases.
    return card._replace(
        back=[Prose([Stat("", _("The rules of movement, gunnery and penetration are lost."))])]
    )


def units_table(group: Group) -> Grid:
    rows = [["", group.role, joined(map(_words, group.leader_cards)) or BLANK]]
    rows += [
        [str(number), named(or_blank(member.name)), _words(member.playing_card)]
        for number, (_key, member) in enumerate(group.members, 1)
    ]
    unit = Heading(_("Unit"), wide=True, strong=True)
    return Grid((Heading("#"), unit, Heading(_("Acts on"), wide=True)), rows)


def _leader_card(army: National, group: Group, scope: Scope) -> Card:
    lead = _(
        "on either card, once a turn: his unactivated bases chained within {cm} cm take one "
        "shared action. On his first card he may act instead.",
        cm=distance("command", scope),
    )
    rules = [Stat(_("Lead"), lead)]
    if group.is_company:
        words = _(
            "also activates platoon leaders and any base of the company. If he is removed, each "
            "subordinate base takes {far} markers, or {near} if in his command.",
            far=marker_count("commander_lost", scope),
            near=marker_count("commander_lost_near", scope),
        )
        rules.append(Stat(group.role, words))
    special = _special_rules(_bases([group.leader], scope), scope)
    blocks: list[Block] = [
        _bases_table([(1, group.leader)], scope),
        units_table(group),
        *([Prose(special)] if special else []),
        Tracks(_("Kills"), [Track(_("Leader"), resilience(group.leader, scope).kills)]),
    ]
    card = _card(army, group.role, blocks, next(iter(group.leader_cards), None), scope)
    return card._replace(
        label=_("{name}, leader", name=group.name), back=[Prose(rules), *card.back]
    )


def parts_table(units: Sequence[Unit], scope: Scope) -> Grid:
    notes = [_(_FIRE)] if isinstance(units[0], Weapon) else []
    if any(isinstance(u, Weapon) and u.moving_fire and u.moving_fire.assumed for u in units):
        notes.append(_("{assumed} assumed", assumed=ASSUMED))
    return grid([name_cell(unit) | _row(unit, scope) for unit in units], notes)


def _row(unit: Unit, scope: Scope) -> Row:
    if isinstance(unit, Weapon):
        return _weapon_row(unit)
    if isinstance(unit, Base):
        weapon = named(scope.record(("weapon", unit.weapon)).name) if unit.weapon else BLANK
        return {
            Heading(_("Weapon"), wide=True): written(unit, "weapon", weapon),
            Heading(_("Role"), left=True): _("Leader")
            if unit.leader
            else _("Crew")
            if unit.crew
            else "",
            Heading(_("Close combat"), strong=True): or_blank(unit.close_combat),
        }
    if isinstance(unit, Section):
        bases = (f"{line.count} × {named(or_blank(line.name))}" for line in unit.bases)
        command = titled(unit.command_type) if unit.command_type else BLANK
        return {
            Heading(_("Bases"), wide=True): ", ".join(bases),
            Heading(pgettext("type of section", "Command"), left=True): command,
            Heading(_("Close combat"), strong=True): or_blank(unit.close_combat),
        }
    return {}


def _weapon_row(weapon: Weapon) -> Row:
    stationary = _figures(weapon.stationary) if weapon.stationary else BLANK
    moving = _moving(weapon.moving_fire) if weapon.moving_fire else ""
    close, template = or_blank(weapon.close_combat), _(or_blank(weapon.template))
    return {
        Heading(_("Stationary"), strong=True): written(weapon, "stationary", stationary),
        Heading(_("Moving"), strong=True): moving,
        Heading(_("Close combat"), strong=True): written(weapon, "close_combat", close),
        Heading(_("Template"), wide=True): written(weapon, "template", template),
    }
