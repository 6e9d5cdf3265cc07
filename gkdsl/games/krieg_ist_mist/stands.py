"""Stands and guns: their moves, their ranges and the scores that they need."""

from collections.abc import Mapping
from dataclasses import dataclass

from gkdsl.games.cards import National, national_fields
from gkdsl.games.interface import Scope
from gkdsl.games.units import unit_fields
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit

CLASSES = ("A", "B", "C", "D", "E")
D20 = 20
ON_FOOT = ("infantry", "armored_infantry")
ON_THE_MOVE = ("infantry_moved", "armor_moved")  # the modifiers for moving and firing
HAND_HELD = 5  # the gun group of infantry anti-tank weapons
_TARGETS = {name: name for name in ON_FOOT} | {"towed_artillery": "artillery"}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Gun(Unit):
    group: int | None
    modifier: int | None
    indirect: bool


@dataclass(frozen=True, slots=True)
class Moves:
    """In mm."""

    road: int
    open: int
    bad_going: int
    less_when_firing: int


@dataclass(frozen=True, slots=True)
class Ranges:
    """In mm."""

    direct: int | None
    anti_tank: int | None
    indirect: int | None


@dataclass(frozen=True, slots=True)
class Band:
    """The d20 score needed against each armor class, out to `mm`. Null cannot hit."""

    band: str
    mm: int
    scores: Mapping[str, int | None]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Stand(National):
    """A stand. `assumed` names the fields that are ours, since the rules do not give them."""

    troop_type: str | None
    armor_class: str | None
    armor_modifier: int | None
    gun: str | None
    gun_group: int | None
    gun_modifier: int | None
    target: str | None
    d10_to_hit: int | None
    hits_to_destroy: int | None
    turret: bool
    supply: bool
    moves: Moves | None
    moves_and_fires: bool | None
    ranges: Ranges | None
    to_hit: tuple[Band, ...]
    assumed: tuple[str, ...]

    @property
    def fires_as_infantry(self) -> bool:
        return self.troop_type in ON_FOOT

    @property
    def is_infantry(self) -> bool:
        """A carrier that has the troop type of its men is not."""
        return self.fires_as_infantry and not self.is_vehicle

    @property
    def is_vehicle(self) -> bool:
        return self.target in ("armor", "soft_skin", "open_spg")

    @property
    def fires_indirectly(self) -> bool:
        return bool(self.ranges and self.ranges.indirect)


def build_gun(record: Record, _scope: Scope) -> Gun:
    return Gun(
        **unit_fields(record),
        group=record.integer("group"),
        modifier=record.integer("modifier"),
        indirect=record.switch("indirect"),
    )


def build_stand(record: Record, scope: Scope) -> Stand:
    gun = scope.unit(("gun", id_), Gun) if (id_ := record.text("gun")) else None
    group = gun.group if gun and "gun_group" not in record else record.integer("gun_group")
    has_own_modifier = "gun_modifier" in record
    modifier = gun.modifier if gun and not has_own_modifier else record.integer("gun_modifier")
    troop_type, target = record.text("troop_type"), _target(record)
    ranges = _ranges(record, group, bool(gun and gun.indirect), scope)
    as_target = scope.rules.table("infantry_hit").where(target=target)
    _check(record, group, target, scope)
    return Stand(
        **national_fields(record),
        troop_type=troop_type,
        armor_class=record.text("armor_class"),
        armor_modifier=record.integer("armor_modifier"),
        gun=record.text("gun"),
        gun_group=group,
        gun_modifier=modifier,
        target=target,
        d10_to_hit=as_target[0]["d10_needed"] if as_target else None,
        hits_to_destroy=as_target[0]["hits_to_destroy"] if as_target else None,
        moves=_moves(troop_type, scope) if troop_type else None,
        moves_and_fires=_moves_and_fires(record, gun),
        turret=record.switch("turret"),
        supply=record.switch("supply"),
        ranges=ranges,
        to_hit=_to_hit(group, modifier, ranges, scope),
        assumed=record.words("assumed"),
    )


def _target(record: Record) -> str | None:
    troop_type = record.text("troop_type")
    if "target" in record or troop_type is None:
        return record.text("target")
    if troop_type in _TARGETS:
        return _TARGETS[troop_type]
    is_soft = troop_type in ("hq", "jeep", "truck") and "armor_class" not in record
    return "soft_skin" if is_soft or record.text("armor_class") == CLASSES[-1] else "armor"


def _never_fires(record: Record) -> bool:
    return record.text("troop_type") == "hq" or record.text("target") == "recon"


def _moves(troop_type: str, scope: Scope) -> Moves:
    table = scope.rules.table("movement")
    columns = ("road_mm", "open_mm", "bad_going_mm", "firing_mm")
    return Moves(*(table.cell(column, troop_type=troop_type) for column in columns))


def _moves_and_fires(record: Record, gun: Gun | None) -> bool | None:
    """Artillery, anti-tank guns and self-propelled guns with no turret cannot."""
    troop_type = record.text("troop_type")
    if troop_type == "towed_artillery" or (gun and gun.indirect):
        return False
    if troop_type == "spg":
        return record.switch("turret")
    return True if troop_type else None


def _ranges(record: Record, group: int | None, indirect: bool, scope: Scope) -> Ranges | None:
    def reach(weapon: str, fire: str = "direct") -> int:
        return int(scope.rules.table("ranges").cell("range_mm", rule=weapon, fire=fire))

    if record.text("troop_type") is None or _never_fires(record):
        return None
    if record.text("troop_type") in ON_FOOT and group in (None, HAND_HELD):
        return Ranges(reach("infantry"), group and reach("infantry_at"), None)
    if group is None:
        return None
    towed = record.text("troop_type") == "towed_artillery"
    direct = reach("artillery" if indirect else "at_gun" if towed else "armor")
    anti_tank = reach("infantry_at") if group == HAND_HELD else direct
    return Ranges(direct, anti_tank, reach("artillery", "indirect") if indirect else None)


def chart_score(group: int, armor_class: str, band: str, scope: Scope) -> int | None:
    rows = scope.rules.table("armor_hit").where(gun_group=group, band=band)
    score: int | None = rows[0][armor_class.lower()] if rows else None
    return score


def chart_scores(group: int, modifier: int, band: str, scope: Scope) -> dict[str, int | None]:
    chart = {name: chart_score(group, name, band, scope) for name in CLASSES}
    return {
        name: None if score is None or score - modifier > D20 else score - modifier
        for name, score in chart.items()
    }


def _to_hit(
    group: int | None, modifier: int | None, ranges: Ranges | None, scope: Scope
) -> tuple[Band, ...]:
    if group is None or modifier is None or not ranges or not ranges.anti_tank:
        return ()
    bands, reached = [], 0
    for row in scope.rules.table("range_bands").rows:
        if reached < ranges.anti_tank:
            reached = min(row["max_mm"] or ranges.anti_tank, ranges.anti_tank)
            scores = chart_scores(group, modifier, row["band"], scope)
            bands.append(Band(row["band"], reached, scores))
    return tuple(bands)


def _check(record: Record, group: int | None, target: str | None, scope: Scope) -> None:
    if target == "armor" and "armor_class" not in record and not record.faulty:
        message = f"The stand `{record.id}` is armor, so it needs an `armor_class`."
        hint = "The classes run from A, the heaviest, to E. Use `?` if it is not known."
        scope.problems.error("missing-field", message, record.span, hint)
    at = record.at("gun_group" if "gun_group" in record else "gun")
    if group and _never_fires(record):
        scope.problems.warn("barred-weapon", "An HQ or a recon stand never fires its gun.", at)
    elif group == HAND_HELD and record.text("troop_type") not in (*ON_FOOT, None):
        scope.problems.warn("barred-weapon", "Hand-held weapons are only for infantry stands.", at)
