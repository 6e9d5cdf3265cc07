"""What victory points buy, and leaving the campaign."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.gap import Entry, Gap, impossible, known_tv
from gkdsl.games.gear_krieg.campaigns.joining import enlisted, line_for
from gkdsl.games.gear_krieg.campaigns.serving import Serving
from gkdsl.games.gear_krieg.campaigns.systems import stock, systems
from gkdsl.games.gear_krieg.forces.fielding import Fielded, ap_lines
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.model.numbers import decimal
from gkdsl.model.wording import a


def request(gap: Gap, modifiers: Mapping[Command, Mapping[str, int]]) -> None:
    for command in gap.commands:
        for unit in command.awaited:
            gap.tell(command, "requests", unit, "has come")
        command.units, command.awaited = command.units + command.awaited, []
    for entry in gap.entries("requests"):
        with gap.scope.problems.catching():
            command = gap.command(entry.given["command"], entry.at)
            _request(gap, command, entry, modifiers[command])
    if gap.is_short:
        gap.refuse_in_a_short_gap("refits")
    else:
        gap.for_units("refits", partial(_refit, gap))
    for command in gap.commands:
        if command.vp_left >= 1 and (_room(gap, command) or 0) > 0:
            each = f"at {gap.rule('tv_per_vp')} TV each"
            gap.choices.append(
                (command, f"spend {decimal(command.vp_left)} VP in `requests`, {each}")
            )


def _room(gap: Gap, command: Command) -> int | None:
    if gap.tv is None or command.paid is None:
        return None
    return gap.tv - command.paid - sum(unit.paid or 0 for unit in command.awaited)


def _check_has_room(gap: Gap, command: Command, tv: int, name: str, entry: Entry) -> None:
    if tv and (room := _room(gap, command)) is not None and tv > room:
        past = f"{tv - room} TV past the campaign's {gap.tv}"
        gap.overspent(f"{name} would take {command.name} {past}.", entry.at)


def _request(gap: Gap, command: Command, entry: Entry, modifiers: Mapping[str, int]) -> None:
    chosen = {"quality": entry.given["quality"]} if entry.given.get("quality") else {}
    line = line_for(gap, command, entry, **chosen)
    if line.kind == "squad":
        gap.to_record(entry, {"quality": line.quality})
    tv, name = gap.price(entry, line), entry.given.get("name") or str(line.name)
    gap.check_can_pay(command, vp := gap.in_vp(tv), name, entry.at)
    _check_has_room(gap, command, tv, name, entry)
    figure = gap.figures.of(line.unit, "supply")
    if not gap.figures.is_agreed(line.unit, "supply"):
        figure = gap.recorded(entry, "needs", lambda: figure)
    lacks = gap.figures.lacking(line.unit, "supply") if figure is None else ""
    about = {"unit": name, "needs": figure, "lacks": lacks, "modifiers": modifiers}
    gives = "it comes after the next battle, or with 1 more at once"
    if not (result := gap.roll("requests", command, None, entry, gives=gives, **about)):
        return
    unit = enlisted(gap, command, entry, line) if result.succeeds else None
    command.vp_spent += vp * (result.succeeds or result.is_fumble)
    if unit:
        (command.units if result.margin else command.awaited).append(unit)
        words = f"comes {'at once' if result.margin else 'after the next battle'}, for {vp} VP"
    else:
        cost = f"it costs {vp} VP" if result.is_fumble else "nothing is paid"
        words = f"{name} does not come, and {cost}"
    gap.tell(command, "requests", unit, f"{result.words}: {words}")


def _refit(gap: Gap, command: Command, unit: Serving, entry: Entry) -> None:
    """It costs VP for the TV that it adds, as a request does, and needs no roll (assumed)."""
    id_, kind, scope = entry.given["id"], entry.given["kind"], gap.scope
    if kind != unit.kind or not unit.line.unit:
        message = f"{unit.label} is not {a(kind)}, so it cannot be refitted as one."
        raise impossible(message, entry.at)
    line_for(gap, command, entry)  # for its checks of nation and year
    has_ap = isinstance(unit.line, Fielded) and unit.line.ap
    design = {"id": id_, "ap": has_ap and bool(ap_lines(scope.unit((kind, id_), Costed)))}
    # At the Quality that it came with, since a promotion adds nothing to what was paid.
    as_it_came = unit.priced(scope, quality=unit.first_quality, **design)
    tv = gap.price(entry, as_it_came)
    added = max(0, tv - known_tv(unit.paid, unit.label, entry.at))
    vp = entry.given.get("vp", gap.in_vp(added))
    if vp:
        gap.check_can_pay(command, vp, f"The refit of {unit.label}", entry.at)
    _check_has_room(gap, command, added, f"The refit of {unit.label}", entry)
    new = Serving.of(unit.label, unit.priced(scope, **design), entry.given, scope)
    gap.to_record(entry, new.to_record())
    _change_design(unit, new)
    unit.paid, command.vp_spent = tv, command.vp_spent + vp
    gap.tell(command, "refits", unit, f"now {unit.name}, for {vp} VP")


def _change_design(unit: Serving, new: Serving) -> None:
    """Damage and spent rounds stay with a weapon that it keeps. A new one is whole and loaded."""
    wounds = [man.wounds for man in unit.wounded]
    for man in new.living[::-1][: len(unit.men) - len(unit.living)]:
        man.dead = True
    for man, points in zip(new.living[::-1], wounds, strict=False):
        man.wounds = min(points, man.stamina or points)
    unit.id, unit.name, unit.line, unit.men = new.id, new.name, new.line, new.men
    kept = systems(unit.line)
    unit.hits = [
        hit if hit.system in kept else replace(hit, system=None, penalty=None) for hit in unit.hits
    ]
    unit.fired, unit.fired_ap = (
        {id_: min(fired[id_], full or fired[id_]) for id_, full in loads.items() if id_ in fired}
        for fired, loads in (
            (unit.fired, stock(unit.line, False)),
            (unit.fired_ap, stock(unit.line, True)),
        )
    )


def redeploy(gap: Gap, everyone: Sequence[Command], unplayed: int) -> None:
    """Each battle that is still listed counts as a major win for a last one who stays (assumed)."""
    for command, entry in gap.by_command("redeployment"):
        if not entry:
            continue
        with gap.scope.problems.catching():
            gap.use_a_spare_roll(command, entry.at)
            needs, gives = gap.rule("redeployment"), "it leaves the campaign"
            if result := gap.roll("redeployment", command, None, entry, needs=needs, gives=gives):
                command.status = "left" if result.succeeds else command.status
                words = "leaves" if result.succeeds else "stays"
                gap.tell(command, "redeployment", None, f"{result.words}: {words}")
    staying = [command for command in everyone if command.status == "active"]
    if len(staying) == 1 and any(command.status == "left" for command in gap.commands):
        points = unplayed * gap.rules.coefficients("scenario")["major_win"].value
        staying[0].vp_earned += points
        gap.tell(staying[0], "victory_points", None, f"{decimal(points)} VP, for unplayed battles")
