"""A vehicle that completes a damaged card: what it fills in, and where it differs from the card."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from gkdsl.games.gear_krieg.parts.mounts import AmmoBin, FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.parts.printed_tv import kept_card
from gkdsl.games.gear_krieg.parts.weapons import BANDS, Weapon
from gkdsl.games.gear_krieg.pricing.anchoring import priced_alike
from gkdsl.games.gear_krieg.vehicles.design import Design, design_of, size_of
from gkdsl.games.interface import Scope
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.record import Record
from gkdsl.model.span import Span

# By their paths in the export. A figure that is `?` or absent has no entry.
Figures = Mapping[str, str | Exact]
Line = WeaponLine | FeatureLine | AmmoBin

_SLASHED = ("armor", "walk", "ground", "sensors", "comms")
_LISTS = ("perks", "flaws", "weapons", "ammo_bins")
_PRESENT = "yes"


def completion_of(record: Record, design: Design, scope: Scope) -> tuple[Record, tuple[str, ...]]:
    """The record, with the card's printed TV and availability, and the paths that it fills in."""
    id_ = record.text("completes")
    assert id_
    if id_ == record.id:
        hint = "Give it an id of its own. To put in the book's own figures, leave out `completes`."
        message = f"`{id_}` cannot complete itself."
        scope.problems.warn("contradicts-card", message, record.at("completes"), hint)
        return record, ()
    card = scope.record(("vehicle", id_))
    printed = (kept_card(card, scope, priced_alike) or card).integer("printed_tv")
    card = card.with_values({"printed_tv": printed}, {})
    kept = {
        name: card.values[name]
        for name in ("printed_tv", "availability")
        if card.values.get(name) is not None and record.values.get(name) is None
    }
    record = record.with_values(kept, dict.fromkeys(kept, record.at("completes")))
    theirs = design_of(card, scope)
    filled = list(_own_figures(record, design, card, theirs, scope))
    for name in _LISTS:
        filled += _lines(name, record, getattr(design, name), getattr(theirs, name), scope)
    exported = ("tv.printed" if path == "printed_tv" else path for path in filled)
    return record, tuple(dict.fromkeys(exported))


def _own_figures(
    record: Record, design: Design, card: Record, theirs: Design, scope: Scope
) -> Iterator[str]:
    ours = _chassis(record, design, scope)
    printed = _chassis(card, theirs if "actions" in card else theirs._replace(actions=None), scope)
    # One warning is enough for all three armor thresholds.
    for name, path in {_field(path): path for path in _differing(ours, printed)[::-1]}.items():
        if name not in record.faulty:
            _warn(record, _difference(path, ours, printed), record.at(name), scope)
    for path, value in ours.items():
        if printed.get(path) != value:
            is_partly_printed = any(_field(other) == _field(path) for other in printed)
            yield path if is_partly_printed and _field(path) in _SLASHED else _field(path)
    # To say that a lost figure is `none` fills it in too.
    yield from (name for name in _SLASHED if name in card.unknown() and name not in record)


def _chassis(record: Record, design: Design, scope: Scope) -> Figures:
    found = {
        **{f"nation.{entry['id']}": entry["id"] and _PRESENT for entry in record.entries("nation")},
        "year": record.integer("year"),
        "size": size_of(record, scope)[0],
        "crew": record.integer("crew"),
        "actions": design.actions,
        "maneuver": design.maneuver,
        "fire_control": design.fire_control,
        "deployment": design.deployment,
        "printed_tv": record.integer("printed_tv"),
        "availability": record.text("availability"),
    }
    for name in _SLASHED:
        if slashed := getattr(design, name):
            found |= {f"{name}.{part}": value for part, value in asdict(slashed).items()}
    return _known(found)


def _lines(
    name: str, record: Record, ours: Sequence[Line], theirs: Sequence[Line], scope: Scope
) -> Iterator[str]:
    mine, printed = [*map(_figures, ours)], [*map(_figures, theirs)]
    pairs = _paired(ours, mine, theirs, printed)
    for place, line in enumerate(ours):
        twin = theirs[pairs[place]] if place in pairs else None
        known = printed[pairs[place]] if twin else {}
        paths = [path for path in mine[place] if path not in known]
        if line.id and not (twin and twin.id):
            # With the weapon or the perk come all of its own figures.
            paths = ["id", *(path for path in paths if path in ("arc", "ammo"))]
        elif isinstance(line, AmmoBin):
            paths = [path for path in paths if path == "ammo"]
        elif isinstance(twin, WeaponLine) and any(trait.id is None for trait in twin.traits):
            paths.append("traits")
        for path in paths:
            yield f"{name}[{place}].{'traits' if _field(path) == 'traits' else path}"
    for lost in sorted(set(range(len(theirs))) - set(pairs.values())):
        line = theirs[lost]
        if not printed[lost]:
            yield name  # a `?` that is taken to stand for nothing
        elif name not in record.faulty:
            free = [place for place in range(len(ours)) if place not in pairs]
            what = f"the {line.name}" if line.name else "a lost weapon"
            like = next((place for place in free if line.id and ours[place].id == line.id), None)
            if like is None:
                _warn(record, f"nothing in `{name}` agrees with {what}", record.at(name), scope)
            else:
                path = _differing(mine[like], printed[lost])[0]
                difference = f"for {what}, {_difference(path, mine[like], printed[lost])}"
                _warn(record, difference, record.places(name)[like], scope)


def _paired(
    ours: Sequence[Line],
    mine: Sequence[Figures],
    theirs: Sequence[Line],
    printed: Sequence[Figures],
) -> dict[int, int]:
    """The card's line for each of ours that agrees with one. Their order does not matter."""
    pairs: dict[int, int] = {}
    agreeing = [
        [place for place, own in enumerate(mine) if not _differing(own, known)] for known in printed
    ]

    def assign(wanted: int, tried: set[int]) -> bool:
        id_ = theirs[wanted].id
        for place in sorted(agreeing[wanted], key=lambda p: (p in pairs, ours[p].id != id_)):
            if place not in tried:
                tried.add(place)
                if place not in pairs or assign(pairs[place], tried):
                    pairs[place] = wanted
                    return True
        return False

    for wanted in sorted(range(len(theirs)), key=lambda place: -len(printed[place])):
        assign(wanted, set())
    return pairs


def _figures(line: Line) -> Figures:
    """A line's figures. A weapon is matched by these, since its completion has another id."""
    if isinstance(line, AmmoBin):
        return _known({"ammo": line.ammo, **_weapon(line.weapon)})
    count = {"count": line.count} if line.id or line.count > 1 else {}
    if isinstance(line, FeatureLine):
        arguments = {
            name if name == "rating" else f"arguments.{name}": (
                value.casefold() if isinstance(value, str) else value
            )
            for name, value in line.arguments.items()
        }
        return _known({"id": line.id, **count, **arguments})
    traits = {f"traits.{t.id}": t.rating if t.rated else _PRESENT for t in line.traits if t.id}
    return _known({**count, "arc": line.arc, "ammo": line.ammo, **_weapon(line.weapon), **traits})


def _weapon(weapon: Weapon | None) -> dict[str, str | Exact | None]:
    if weapon is None:
        return {}
    found = {f"range.{band}": getattr(weapon.range, band, None) for band in BANDS}
    if weapon.range is None and "range" not in weapon.unknown:
        found["range"] = "none"
    return found | {"accuracy": weapon.accuracy, "damage": weapon.damage, "ap": weapon.ap_damage}


def _known(figures: Mapping[str, str | Exact | None]) -> Figures:
    return {path: value for path, value in figures.items() if value is not None}


def _field(path: str) -> str:
    return path.partition(".")[0]


def _differing(ours: Figures, printed: Figures) -> list[str]:
    return [path for path, value in printed.items() if ours.get(path) != value]


def _difference(path: str, ours: Figures, printed: Figures) -> str:
    def shown(value: str | Exact) -> str:
        return f'"{value}"' if isinstance(value, str) else decimal(value)

    field, _, part = path.removeprefix("arguments.").partition(".")
    what = f"`{field}` ({part})" if part else f"`{field}`"
    if path not in ours:
        return f"{what} is on the card, and is not given here"
    return f"{what} is {shown(printed[path])} on the card, and {shown(ours[path])} here"


def _warn(record: Record, difference: str, at: Span, scope: Scope) -> None:
    if record.layer.is_library:
        return  # the user has put the book's figures on the card, and cannot edit our guesses
    message = f"`{record.id}` differs from `{record.text('completes')}`: {difference}."
    hint = "A completion keeps every printed figure. To change one, make a variant of it."
    scope.problems.warn("contradicts-card", message, at, hint)
