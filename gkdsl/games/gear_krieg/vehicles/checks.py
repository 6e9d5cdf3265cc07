"""What is illegal in a vehicle, or is legal but probably a typo, such as kilograms as tonnes."""

from collections.abc import Iterator, Mapping

from gkdsl.games.gear_krieg.parts.effects import most_on
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, WeaponLine, effects_on
from gkdsl.games.gear_krieg.parts.service import check_service
from gkdsl.games.gear_krieg.parts.weapons import has_trait
from gkdsl.games.gear_krieg.vehicles.arcs import ARCS_BY_SIDE
from gkdsl.games.gear_krieg.vehicles.design import Design
from gkdsl.games.interface import Scope
from gkdsl.model.diagnostic import Diagnostic
from gkdsl.model.hints import Hint, source_advice
from gkdsl.model.numbers import Exact, converted, decimal, signed
from gkdsl.model.record import Parts, Record
from gkdsl.model.span import Span

_THROWING_RANGE = 1  # in MU, as for the infantry's grenades
_Bounds = Mapping[str, Exact]
# A field, its value in words, and a hint.
_Finding = tuple[str, str, Hint]

_SILENCE = source_advice("If it is right, widen `plausible` in gkdsl.yaml.")


def check_design(record: Record, design: Design, scope: Scope) -> None:
    weapons = list(zip(design.weapons, record.places("weapons"), strict=True))
    for line, at in weapons:
        if line.weapon:
            check_service(line.weapon.record, record, at, scope)
    for given, at in record.lines("perks") if design.pintle_mounts else ():
        if _is_pintle(given, scope):
            _check_pintle(record, given, at, scope)
    for line, at in weapons:
        _check_contact_traits(line, at, scope)
    _check_bins(record, design, scope)
    if record.faulty.isdisjoint(("weapons", "ammo_bins")):
        _check_rounds(record, design, scope)
    for name in ("perks", "flaws"):
        lines = record.entries(name)
        if len({given["id"] for given in lines}) < len(lines) and name not in record.faulty:
            _check_repeats(record, name, scope)
    for finding in _implausible(record, design, scope.once(_bounds)):
        _warn_of_implausible(record, finding, scope)


def _check_contact_traits(line: WeaponLine, at: Span, scope: Scope) -> None:
    for trait, furthest in (("melee", 0), ("thrown", _THROWING_RANGE)):
        if line.range and (line.range.extreme or 0) > furthest and has_trait(line.traits, trait):
            message = f"The {line.name} reaches {line.range.extreme} MU, so it is not `{trait}`."
            hint = source_advice(
                "The trait is no drawback here. Delete it, or give the weapon `range: none`.",
                on_a_form="The trait is no drawback here. Delete it, or remove the weapon's range.",
            )
            scope.problems.warn("no-drawback", message, at, hint)


def _check_pintle(record: Record, given: Parts, at: Span, scope: Scope) -> None:
    if "weapon" not in given and "perks" not in record.faulty:
        example = source_advice("For example: `pintle_mount(light_mg, arc: F, ammo: 600)`")
        scope.problems.error("missing-argument", "A pintle mount needs its weapon.", at, example)
    if not given.get("weapon"):
        return
    weapon = scope.record(("weapon", given["weapon"]))
    check_service(weapon, record, at, scope)
    # Only what men carry has a price of its own. Mortars and explosives are a group apart.
    if weapon.faulty or ("tv" in weapon and not weapon.text("group")):
        return
    message = f"A pintle mount takes only a personal infantry weapon, not the {weapon.name}."
    hint = "Put it in `weapons`, where its range and its rounds are priced."
    if not weapon.text("group"):
        hint += f" If one man can carry it, give `{weapon.id}` a `tv`."
    scope.problems.warn("pintle-weapon", message, at, hint)


def _check_bins(record: Record, design: Design, scope: Scope) -> None:
    if not design.ammo_bins or "weapons" in record.faulty:
        return
    mounted = {line.id for line in design.weapons}
    mounted.update(line.id for line in design.pintle_mounts if line.id)
    for given, at in record.lines("ammo_bins") if None not in mounted else ():
        if given["id"] and given["id"] not in mounted:
            message = f"The vehicle `{record.id}` pays for this ammunition, and has no gun for it."
            hint = source_advice(
                f"A variant can drop it with `remove ammo_bins: {given['id']}`.",
                on_a_form="Remove this ammo bin.",
            )
            scope.problems.warn("unused-ammo", message, at, hint)
        elif given["id"] and "ammo_bins" not in record.faulty:
            _check_inherited_bin(record, given, scope)


def _check_inherited_bin(record: Record, bin_: Parts, scope: Scope) -> None:
    """Warns of an inherited bin, once the variant has given all its guns rounds of their own."""
    if not record.base or not _is_inherited(record, "ammo_bins", bin_):
        return
    id_ = bin_["id"]
    lines = _lines_of(record, id_, scope)
    before = [given.get("ammo") for given, _ in _lines_of(record.base, id_, scope)]
    own = [at for given, at in lines if given.get("ammo") and given["ammo"] not in before]
    if own and all("ammo" in given for given, _ in lines):
        name = scope.record(("weapon", id_)).name
        message = (
            f"The {name} has its own `ammo`, and `{record.id}` also pays for an inherited bin."
        )
        hint = source_advice(
            f"Drop the bin with `remove ammo_bins: {id_}`. "
            "To keep both, give `ammo_bins` here too.",
            on_a_form="Remove the bin from `ammo_bins`, unless it has both.",
        )
        scope.problems.warn("inherited-ammo", message, own[0], hint)


def _is_pintle(perk: Parts, scope: Scope) -> bool:
    return bool(perk["id"]) and scope.record(("perk", perk["id"])).original_id == PINTLE


def _lines_of(record: Record, weapon: str, scope: Scope) -> list[tuple[Parts, Span]]:
    pintles = [line for line in record.lines("perks") if _is_pintle(line[0], scope)]
    return [
        *(line for line in record.lines("weapons") if line[0]["id"] == weapon),
        *(line for line in pintles if line[0].get("weapon") == weapon),
    ]


def _is_inherited(record: Record, name: str, entry: Parts) -> bool:
    is_replaced = name in record.given and name not in record.edited
    return not is_replaced and bool(record.base and entry in record.base.entries(name))


def _has_bin(record: Record, weapon: str) -> bool:
    """Whether the weapon has a bin. A bin of `?` may be for any weapon."""
    return any(given["id"] in (weapon, None) for given in record.entries("ammo_bins"))


def _check_rounds(record: Record, design: Design, scope: Scope) -> None:
    for number, line in enumerate(design.weapons):
        if "ammo" in line.given or not line.id or _has_bin(record, line.id):
            continue
        if line.is_melee or (line.weapon and line.weapon.record.faulty):
            continue
        at = record.places("weapons")[number]
        if record.base and _is_inherited(record, "weapons", line.given):
            if not _has_bin(record.base, line.id):
                continue  # the parent's own mistake
            at = record.at("ammo_bins")
        message = f"The {line.name} has no `ammo` and no bin, so its rounds are not counted."
        hint = source_advice(
            "Give it `ammo`, or 0 if it is empty. Lines of one weapon can share `ammo_bins`.",
            on_a_form="Give it ammo, or 0 if it is empty. Equal weapons can share an ammo bin.",
        )
        scope.problems.warn("no-ammo", message, at, hint)


def _check_repeats(record: Record, name: str, scope: Scope) -> None:
    """Warns of a perk or flaw that is given twice with the same arguments, whatever the rating."""
    seen: dict[frozenset[tuple[str, object]], int] = {}
    for number, given in enumerate(record.entries(name)):
        what = {key: part for key, part in given.items() if key not in ("count", "rating")}
        if None in what.values() or (name == "perks" and _is_pintle(given, scope)):
            continue
        same = frozenset((k, v.casefold() if isinstance(v, str) else v) for k, v in what.items())
        if (first := seen.setdefault(same, number)) == number:
            continue
        kind, id_, places = name.removesuffix("s"), given["id"], record.places(name)
        message = f"The {kind} {scope.record((kind, id_)).name} is given twice, and counts twice."
        keep = f"Keep one, or write `2 x {id_}` if it has two."
        hint = source_advice(keep, on_a_form="Keep one, and set its count to 2 if it has two.")
        if "rating" in given:
            keep = f"Keep one. A variant gives a new rating with `change {name}`, not `add`."
            hint = source_advice(keep, on_a_form="Keep one, with the right rating.")
        is_seen = places[first] not in (places[number], record.span)
        also = ((places[first], "first given here"),) if is_seen else ()
        found = Diagnostic("given-twice", message, places[number], hint, "warning", also)
        scope.problems.add(found)


def check_printed_tv(record: Record, estimate: int | None, scope: Scope) -> None:
    printed = record.integer("printed_tv")
    if printed and printed > scope.once(_bounds)["tv"] + (estimate or 0) * 2:
        finding = "printed_tv", f"A Threat Value of {printed}", "It is in points, and not money."
        _warn_of_implausible(record, finding, scope)


def _warn_of_implausible(record: Record, finding: _Finding, scope: Scope) -> None:
    name, what, hint = finding
    if name not in record.faulty:
        message = f"{what} is not plausible for a vehicle."
        scope.problems.warn("implausible", message, record.at(name), (hint, _SILENCE))


def _bounds(scope: Scope) -> _Bounds:
    return {name: found.value for name, found in scope.rules.coefficients("plausible").items()}


def _implausible(record: Record, design: Design, most: _Bounds) -> Iterator[_Finding]:
    values, size = record.values, design.size
    if (mass := values.get("mass")) and not most["least_mass"] <= mass <= most["mass"]:
        amount, unit = (mass, "t") if mass > most["mass"] else (mass * 1000, "kg")
        other = {"t": "kg", "kg": "t"}[unit]
        if record.at("mass").text.endswith("lb"):
            amount, unit = converted(mass, "t", "lb"), "lb"
        figure = decimal(amount, 3)
        hint = f"Which unit is meant? If it is {other}, write `{figure}{other}`."
        yield "mass", f"A mass of {figure} {unit}", hint
        size = None
    elif values.get("size") and size and size > most["size"]:
        yield "size", f"Size {size}", "Size is not a mass. To give a mass, use `mass`."
    scale = min(size or most["size"], max(most["size"], 1))
    sized = f" at Size {size}" if size else ""
    if (crew := values.get("crew")) and crew > most["crew_per_size"] * scale:
        yield "crew", f"A crew of {crew}{sized}", "Passengers are a perk, and not crew."
    if (actions := values.get("actions")) and actions > most["actions"]:
        yield "actions", f"A figure of {actions} Actions", "Leave it out, and the crew decides."
    armor = design.armor and design.armor.light
    # Thresholds that disagree have already been reported.
    agrees = design.armor and design.armor.heavy in (None, 2 * (armor or 0))
    if armor and armor > most["armor_per_size"] * scale and agrees:
        hint = f"It is the card's figure. For a real plate, write `{armor}mm`."
        yield "armor", f"Armor {armor}{sized}", hint
    plates = [e for e in effects_on(design.perks, design.flaws) if e.id == "armor"]
    added = max(most_on(plates, "armor", side) for side in ARCS_BY_SIDE) if plates else 0
    if armor and 2 * (added - most["reinforcement"]) > armor:
        hint = "No hit wears it away, so it is worth more than its price. Raise `armor` instead."
        yield "perks", f"Reinforced Armor of {added} on a base of {armor}", hint
    for name, speed in (("walk", design.walk), ("ground", design.ground)):
        if speed and speed.top and speed.top > most["top_speed"]:
            hint = "It is in Movement Points. A real top speed takes its unit, as in `40kph`."
            yield name, f"A Top speed of {speed.top} MP", hint
    for name, modifier in (("maneuver", design.maneuver), ("fire_control", design.fire_control)):
        if modifier and modifier > most["modifier"]:
            what = f"{name.replace('_', ' ').title()} {signed(modifier)}"
            yield name, what, "Is a minus sign missing?"
    if design.fire_control and design.fire_control < most["least_fire_control"]:
        yield "fire_control", f"Fire Control {design.fire_control}", "It could hardly ever hit."
    reach = design.deployment
    if reach and not most["least_deployment"] <= reach <= most["deployment"]:
        yield "deployment", f"A Deployment Range of {decimal(reach, 3)} km", "Check its unit."
    for name, signal in (("sensors", design.sensors), ("comms", design.comms)):
        if signal and signal.km and signal.km > most["signal"]:
            yield name, f"A {name} range of {decimal(signal.km)} km", "Check its unit."
    if (year := values.get("year")) and not most["first_year"] <= year <= most["last_year"]:
        yield "year", f"The year {year}", "It is when it enters service."
    for line in design.weapons:
        if line.damage and line.damage > most["damage"]:
            yield "weapons", f"A weapon of damage x{line.damage}", "Damage is not a calibre."
