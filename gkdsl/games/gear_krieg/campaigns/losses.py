"""What happened on the table: who fought, the victory points, and every loss."""

from collections import Counter
from functools import partial

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.post_battle import BattleEntry, PostBattle, impossible
from gkdsl.games.gear_krieg.campaigns.units import (
    CampaignUnit,
    Hit,
    Man,
    hit_in_words,
    stock,
    systems,
    top_speed,
)
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import did_you_mean
from gkdsl.model.numbers import decimal
from gkdsl.model.wording import choices, counted

_CHANGED = (
    "If its design has changed since, change that back, and put a variant in a battle's `refits`."
)


def take_the_field(gap: PostBattle) -> None:
    present = (unit for command in gap.commands for unit in command.present)
    gap.fought = {unit for unit in present if not unit.is_out_of_action}
    gap.for_units("absent", lambda _command, unit, _entry: gap.fought.discard(unit), groups=True)


def fight(gap: PostBattle) -> None:
    _score(gap)
    # A unit may be hit, and fire, before it is lost.
    for name, apply in (("hits", _hit), ("ammunition", _fire), ("casualties", _casualties)):
        gap.for_units(name, partial(apply, gap))
    gap.for_units("lost", partial(_lost, gap), groups=True)
    for command in gap.commands:
        for unit in command.present:
            is_wiped_out = unit.kind in ("squad", "hero") and unit.men and not unit.living
            if is_wiped_out or not unit.count:
                lose(gap, command, unit)


def _score(gap: PostBattle) -> None:
    scores = {c: e.given["points"] if e else 0 for c, e in gap.by_command("victory_points")}
    for command, points in scores.items():
        has_won = points > max((p for c, p in scores.items() if c is not command), default=0)
        command.vp_earned += points
        command.scenarios_won += has_won
        gap.tell(command, "victory_points", None, f"{decimal(points)} VP{', and won' * has_won}")


def check_fought(gap: PostBattle, unit: CampaignUnit, entry: BattleEntry) -> None:
    if unit not in gap.fought:
        why = "is out of action" if unit.is_out_of_action else "was absent"
        raise impossible(f"{unit.label} {why}, so it took no part in {gap.record.name}.", entry.at)


def lose(gap: PostBattle, command: Command, unit: CampaignUnit) -> None:
    """A vehicle's crew goes with it (assumed)."""
    kill(command, unit.living)
    unit.lost_in = gap.record.id
    gap.tell(command, "lost", unit, "used up" if not unit.count else "struck off")


def kill(command: Command, men: list[Man]) -> None:
    command.men_lost += len(men)
    for man in men:
        man.dead, man.wounds = True, 0


def _lost(gap: PostBattle, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
    check_fought(gap, unit, entry)
    lose(gap, command, unit)


def _hit(gap: PostBattle, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
    check_fought(gap, unit, entry)
    given = entry.given
    if unit.kind not in ("vehicle", "gun"):
        message = f"{unit.label} is not a vehicle or a gun, so it takes no hits."
        raise impossible(message, entry.at, "Its men's wounds go in `casualties`.")
    known, system = systems(unit.line), given.get("system")
    if system and system not in known:
        hint = did_you_mean(system, known, f"It has {choices(known, 'and')}. {_CHANGED}")
        raise impossible(f"{unit.label} has no system `{system}`.", entry.at, hint)
    if "penalty" in given and "system" not in entry.given:
        message, hint = "A `penalty` needs its `system`.", f"It has {choices(known, 'and')}."
        raise DiagnosticError("missing-argument", message, entry.at, hint)
    if (top := top_speed(unit.line)) is not None and given.get("mp", 0) > top:
        message = f"{unit.label} has at most {top} MP, so it cannot lose {given['mp']}."
        raise impossible(message, entry.at, f"If it cannot move at all, write `mp: {top}`.")
    unit.hits.append(Hit(**{name: given[name] for name in given.keys() - {"unit"}}))
    gap.tell(command, "hits", unit, hit_in_words(unit.hits[-1], unit))


def _fire(gap: PostBattle, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
    check_fought(gap, unit, entry)
    fired, is_ap = entry.given["fired"], bool(entry.given.get("ap"))
    if unit.is_support:
        if fired > unit.count:
            raise impossible(f"{unit.label} has only {unit.count} left to use.", entry.at)
        unit.count -= fired
        gap.tell(command, "ammunition", unit, f"{fired} used")
        return
    full, what = stock(unit.line, is_ap), "AP ammunition" if is_ap else "ammunition"
    if (weapon := gap.recorded(entry, "weapon", lambda: next(iter(full), ""))) not in full:
        message = f"{unit.label} has no {what} to count{f' for `{weapon}`' if weapon else ''}."
        hint = f"It has some for {choices(full, 'and')}. {_CHANGED}" if full else ""
        raise impossible(message, entry.at, hint)
    before = Counter(unit.fired_ap if is_ap else unit.fired)
    if (most := full[weapon]) is not None and fired > (left := most - before[weapon]):
        message = f"{unit.label} had only {counted(left, 'round')} of {what} for `{weapon}`."
        raise impossible(message, entry.at, "Give just what it fired in this battle.")
    after = dict(before + Counter({weapon: fired}))
    unit.fired, unit.fired_ap = (unit.fired, after) if is_ap else (after, unit.fired_ap)
    name = systems(unit.line)[weapon] + " AP" * is_ap
    gap.tell(command, "ammunition", unit, f"{name}: {fired} fired")


def _casualties(gap: PostBattle, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
    check_fought(gap, unit, entry)
    given, at = entry.given, entry.at
    killed, wounds = given.get("killed") or int(bool(given.get("hero"))), given.get("wounds") or 0
    wounded = given.get("wounded", int(bool(wounds)))
    if wounded and not wounds:
        hint = "As in `wounded: 2, wounds: 1`."
        raise DiagnosticError(
            "missing-argument", "`wounded` needs the `wounds` that each has.", at, hint
        )
    if not given.keys() & {"killed", "wounds", "hero"}:
        message, hint = "This says nothing of what befell them.", "Give `killed` or `wounds`."
        raise DiagnosticError("missing-argument", message, at, hint)
    if not unit.men:
        raise impossible(f"{unit.label} has no men that can be counted.", at)
    men = [numbered(unit, entry)] if given.get("man") else unit.living
    if killed + wounded > len(men):
        has = "`man` is one man" if given.get("man") else f"{unit.label} has {len(men)} alive"
        raise impossible(f"This is {counted(killed + wounded, 'man', 'men')}, and {has}.", at)
    spared = men[: len(men) - killed]
    unhurt_last = sorted(spared, key=lambda man: not man.wounds)
    for man in unhurt_last[::-1][:wounded]:
        _wound(unit, man, wounds, entry)
    if given.get("hero") and not (unit.hero and unit.kind == "vehicle"):
        hint = "A hero on foot has a label of his own."
        raise impossible(f"{unit.label} has no hero in its crew.", at, hint)
    kill(command, men[len(spared) :])
    said = [f"{killed} killed"] * bool(killed) + [f"{wounded} wounded"] * bool(wounded)
    gap.tell(command, "casualties", unit, ", ".join(said))
    if unit.kind == "vehicle" and unit.hero and (given.get("hero") or not unit.living):
        _lose_the_hero(gap, unit, entry)


def _lose_the_hero(gap: PostBattle, unit: CampaignUnit, entry: BattleEntry) -> None:
    """The vehicle then counts for its share of what was paid."""
    before, unit.hero = unit.line.each, None
    unit.field_again(gap.scope)
    paid, after = unit.paid, unit.line.each
    share = paid - paid * after // before if paid and before and after is not None else None
    lost = gap.recorded(entry, "paid", lambda: share and max(0, share))
    if paid:
        unit.paid = None if lost is None else max(0, paid - lost)


def numbered(unit: CampaignUnit, entry: BattleEntry) -> Man:
    number: int = entry.given["man"]
    if number > len(unit.men) or unit.men[number - 1].dead:
        why = "is dead" if number <= len(unit.men) else "is not on its card"
        raise impossible(f"Man {number} of {unit.label} {why}.", entry.at)
    return unit.men[number - 1]


def _wound(unit: CampaignUnit, man: Man, wounds: int, entry: BattleEntry) -> None:
    if not unit.is_on_foot:
        message = f"The crew of {unit.label} can be `killed`, but takes no `wounds`."
        raise impossible(message, entry.at)
    if man.stamina and wounds >= (left := man.stamina - man.wounds):
        message = f"This would kill a man of {unit.label}, who has {counted(left, 'point')} left."
        raise impossible(
            message, entry.at, "Count him as `killed`. `wounds` are what each man has."
        )
    man.wounds += wounds
