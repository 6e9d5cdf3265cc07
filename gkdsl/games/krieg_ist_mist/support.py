"""Support from off the table: batteries of guns, and air squadrons."""

from collections.abc import Mapping
from dataclasses import dataclass

from gkdsl.games.cards import National, national_fields
from gkdsl.games.interface import Scope
from gkdsl.games.krieg_ist_mist.stands import Band, Gun, chart_scores
from gkdsl.model.record import Record

# The missions that make each pass, which has the library's gun of that name.
_PASSES = {"first_pass": {"ground_attack"}, "second_pass": {"ground_attack", "interdiction"}}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Battery(National):
    """Naval or off-table guns. `assumed` has `gun_group` unless the author gives one."""

    gun_group: int | None
    shots: int | None
    range_mm: int
    to_hit: tuple[Band, ...]
    assumed: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Mission:
    id: str
    turns: int | None
    effect: str | None


@dataclass(frozen=True, slots=True)
class AttackPass:
    """The d20 score needed against each armor class. Null cannot hit."""

    id: str
    gun_group: int | None
    gun_modifier: int | None
    band: str
    scores: Mapping[str, int | None]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Squadron(National):
    """An air squadron, with the missions that it may fly and the passes that those make."""

    sorties: int | None
    missions: tuple[Mission, ...]
    passes: tuple[AttackPass, ...]


def build_battery(record: Record, scope: Scope) -> Battery:
    group = record.integer("gun_group")
    reach = scope.rules.table("ranges").cell("range_mm", rule="off_table", fire="indirect")
    band = scope.rules.table("range_bands").rows[-1]["band"]
    return Battery(
        **national_fields(record),
        gun_group=group,
        shots=record.integer("shots"),
        range_mm=reach,
        to_hit=(Band(band, reach, chart_scores(group, 0, band, scope)),) if group else (),
        assumed=() if "gun_group" in record else ("gun_group",),
    )


def build_squadron(record: Record, scope: Scope) -> Squadron:
    missions = tuple(
        Mission(row["mission"], row["turns"], row["effect"])
        for row in scope.rules.table("squadron_missions").rows
        if "missions" not in record or row["mission"] in record.words("missions")
    )
    flown = {mission.id for mission in missions}
    return Squadron(
        **national_fields(record),
        sorties=record.integer("sorties"),
        missions=missions,
        passes=tuple(_pass(id_, scope) for id_, made_by in _PASSES.items() if made_by & flown),
    )


def _pass(id_: str, scope: Scope) -> AttackPass:
    gun = scope.unit(("gun", f"aircraft_{id_}"), Gun)
    band = scope.rules.table("range_bands").rows[0]["band"]
    scores = {}
    if gun.group and gun.modifier is not None:
        scores = chart_scores(gun.group, gun.modifier, band, scope)
    return AttackPass(id_, gun.group, gun.modifier, band, scores)
