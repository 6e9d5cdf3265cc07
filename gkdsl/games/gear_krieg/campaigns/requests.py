"""What victory points buy, and leaving the campaign."""

from collections.abc import Mapping, Sequence

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.gap import Entry, Gap, known_tv
from gkdsl.games.gear_krieg.campaigns.joining import enlisted, line_for
from gkdsl.model.numbers import decimal


def request(gap: Gap, modifiers: Mapping[Command, Mapping[str, int]]) -> None:
    for command in gap.commands:
        for unit in command.awaited:
            gap.tell(command, "requests", unit, "has come")
        command.units, command.awaited = command.units + command.awaited, []
    for entry in gap.entries("requests"):
        with gap.scope.problems.catching():
            command = gap.command(entry.given["command"], entry.at)
            _request(gap, command, entry, modifiers[command])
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


def _request(gap: Gap, command: Command, entry: Entry, modifiers: Mapping[str, int]) -> None:
    chosen = {"quality": entry.given["quality"]} if entry.given.get("quality") else {}
    line = line_for(gap, command, entry, **chosen)
    tv, name = known_tv(line.each, line.name, entry.at), entry.given.get("name") or str(line.name)
    gap.check_can_pay(command, vp := gap.in_vp(tv), name, entry.at)
    if (room := _room(gap, command)) is not None and tv > room:
        past = f"{tv - room} TV past the campaign's {gap.tv}"
        gap.overspent(f"{name} would take {command.name} {past}.", entry.at)
    figure, lacks = gap.figures.of(line.unit, "supply"), gap.figures.lacking(line.unit, "supply")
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
        points = unplayed * gap.scope.rules.coefficients("scenario")["major_win"].value
        staying[0].vp_earned += points
        gap.tell(staying[0], "victory_points", None, f"{decimal(points)} VP, for unplayed battles")
