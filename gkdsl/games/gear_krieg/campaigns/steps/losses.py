"""What happened on the table: who fought, the victory points, and every loss."""

from collections import Counter
from functools import partial

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.post_battle import BattleEntry, PostBattle
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit, Hit, Man
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import did_you_mean, source_advice
from gkdsl.model.numbers import decimal
from gkdsl.model.wording import choices, counted

_CHANGED = "If you have changed its design, undo that, and put a variant in a battle's `refits`."


def find_participants(battle: PostBattle) -> None:
    if battle.record.entries("fought_by"):
        battle.commands = [command for command, entry in battle.by_command("fought_by") if entry]
    present = (unit for command in battle.commands for unit in command.present)
    battle.fought = {unit for unit in present if not unit.is_out_of_action}
    battle.for_units("absent", lambda _command, unit, _entry: battle.fought.discard(unit))


def apply_results(battle: PostBattle) -> None:
    _score(battle)
    # A unit may be hit, and fire, before it is lost.
    for name, apply in (("hits", _hit), ("ammunition", _fire), ("casualties", _casualties)):
        battle.for_units(name, partial(apply, battle))
    battle.for_units("lost", lambda command, unit, _entry: lose(battle, command, unit))
    for command in battle.commands:
        for unit in command.present:
            is_wiped_out = unit.kind in ("squad", "hero") and unit.men and not unit.living
            if is_wiped_out or not unit.count:
                lose(battle, command, unit)


def _score(battle: PostBattle) -> None:
    scores = {c: e.given["points"] if e else 0 for c, e in battle.by_command("victory_points")}
    for command, points in scores.items():
        has_won = points > max((p for c, p in scores.items() if c is not command), default=0)
        command.vp_earned += points
        command.scenarios_won += has_won
        words = f"{decimal(points)} VP{', and won' if has_won else ''}"
        battle.add_outcome(command, "victory_points", None, words)


def lose(battle: PostBattle, command: Command, unit: CampaignUnit) -> None:
    """Removes a unit from its Command. A vehicle's crew is lost with it (assumed)."""
    kill(command, unit.living)
    unit.lost_in = battle.record.id
    battle.add_outcome(command, "lost", unit, "used up" if not unit.count else "struck off")


def kill(command: Command, men: list[Man]) -> None:
    command.men_lost += len(men)
    for man in men:
        man.dead, man.wounds = True, 0


def _hit(battle: PostBattle, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
    given = entry.given
    if unit.kind not in ("vehicle", "gun"):
        message = f"{unit.label} is not a vehicle or a gun, so it takes no hits."
        raise entry.impossible(message, "Its men's wounds go in `casualties`.")
    known, system = unit.systems, given.get("system")
    if system and system not in known:
        hint = did_you_mean(system, known, f"It has {choices(known, 'and')}. {_CHANGED}")
        raise entry.impossible(f"{unit.label} has no system `{system}`.", hint)
    if "penalty" in given and "system" not in entry.given:
        message, hint = "A `penalty` needs its `system`.", f"It has {choices(known, 'and')}."
        raise DiagnosticError("missing-argument", message, entry.at, hint)
    if (top := unit.top_speed) is not None and given.get("mp", 0) > top:
        message = f"{unit.label} has at most {top} MP, so it cannot lose {given['mp']}."
        how = source_advice(
            f"If it cannot move at all, write `mp: {top}`.",
            on_a_form=f"If it cannot move at all, it has lost {top} MP.",
        )
        raise entry.impossible(message, how)
    hit = Hit(**{name: given[name] for name in given.keys() - {"unit", "also"}})
    if given.get("also"):
        earlier = [n for n, one in enumerate(battle.outcomes) if one.field == "hits"][-1:]
        said = [(battle.outcomes[n].command, battle.outcomes[n].unit) for n in earlier]
        if said != [(command.id, unit.label)] or unit.hits[-1].damage != hit.damage:
            raise entry.impossible(
                f"With `also`, it must follow a {hit.damage} hit on {unit.label}."
            )
        hit = unit.hits.pop().with_more(hit)
        del battle.outcomes[earlier[0]]
    unit.hits.append(hit)
    battle.add_outcome(command, "hits", unit, unit.describe_hit(unit.hits[-1]))


def _fire(battle: PostBattle, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
    fired, is_ap = entry.given["fired"], bool(entry.given.get("ap"))
    if unit.is_support:
        if fired > unit.count:
            raise entry.impossible(f"{unit.label} has only {unit.count} left to use.")
        unit.count -= fired
        battle.add_outcome(command, "ammunition", unit, f"{fired} used")
        return
    full, what = unit.full_ammunition(is_ap), "AP ammunition" if is_ap else "ammunition"
    if (weapon := battle.recorded(entry, "weapon", lambda: next(iter(full), ""))) not in full:
        message = f"{unit.label} has no {what} to count{f' for `{weapon}`' if weapon else ''}."
        hint = f"It has some for {choices(full, 'and')}. {_CHANGED}" if full else ""
        raise entry.impossible(message, hint)
    before = Counter(unit.fired_ap if is_ap else unit.fired)
    if (most := full[weapon]) is not None and fired > (left := most - before[weapon]):
        message = f"{unit.label} had only {counted(left, 'round')} of {what} for `{weapon}`."
        raise entry.impossible(message, "Give only what it fired in this battle.")
    after = dict(before + Counter({weapon: fired}))
    unit.fired, unit.fired_ap = (unit.fired, after) if is_ap else (after, unit.fired_ap)
    name = unit.systems[weapon] + (" AP" if is_ap else "")
    battle.add_outcome(command, "ammunition", unit, f"{name}: {fired} fired")


def _casualties(
    battle: PostBattle, command: Command, unit: CampaignUnit, entry: BattleEntry
) -> None:
    given, at = entry.given, entry.at
    killed, wounds = given.get("killed") or int(bool(given.get("hero"))), given.get("wounds") or 0
    wounded = given.get("wounded", int(bool(wounds)))
    if wounded and not wounds:
        message = "`wounded` needs the `wounds` that each has."
        example = source_advice("For example: `wounded: 2, wounds: 1`")
        raise DiagnosticError("missing-argument", message, at, example)
    if not given.keys() & {"killed", "wounds", "hero"}:
        message = "This entry does not say what happened to the men."
        raise DiagnosticError("missing-argument", message, at, "Give `killed` or `wounds`.")
    if not unit.men:
        raise entry.impossible(f"{unit.label} has no men that can be counted.")
    men = [_numbered_man(unit, entry)] if given.get("man") else unit.living
    if killed + wounded > len(men):
        has = "`man` is one man" if given.get("man") else f"{unit.label} has {len(men)} alive"
        raise entry.impossible(f"This is {counted(killed + wounded, 'man', 'men')}, and {has}.")
    survivors = men[: len(men) - killed]
    unhurt_last = sorted(survivors, key=lambda man: not man.wounds)
    for man in unhurt_last[::-1][:wounded]:
        _wound(unit, man, wounds, entry)
    if given.get("hero") and not (unit.hero and unit.kind == "vehicle"):
        hint = "A hero on foot has a label of his own."
        raise entry.impossible(f"{unit.label} has no hero in its crew.", hint)
    kill(command, men[len(survivors) :])
    counts = (f"{n} {what}" for n, what in ((killed, "killed"), (wounded, "wounded")) if n)
    battle.add_outcome(command, "casualties", unit, ", ".join(counts))
    if unit.kind == "vehicle" and unit.hero and (given.get("hero") or not unit.living):
        _lose_the_hero(battle, unit, entry)


def _lose_the_hero(battle: PostBattle, unit: CampaignUnit, entry: BattleEntry) -> None:
    """Takes the hero out of a crew. The vehicle keeps only its own share of what was paid."""
    before, unit.hero = unit.line.each, None
    unit.reprice(battle.scope)
    paid, after = unit.paid, unit.line.each
    share = paid - paid * after // before if paid and before and after is not None else None
    lost = battle.recorded(entry, "paid", lambda: share and max(0, share))
    if paid:
        unit.paid = None if lost is None else max(0, paid - lost)


def _numbered_man(unit: CampaignUnit, entry: BattleEntry) -> Man:
    number: int = entry.given["man"]
    if number > len(unit.men) or unit.men[number - 1].dead:
        why = "is dead" if number <= len(unit.men) else "is not on its card"
        raise entry.impossible(f"Man {number} of {unit.label} {why}.")
    return unit.men[number - 1]


def _wound(unit: CampaignUnit, man: Man, wounds: int, entry: BattleEntry) -> None:
    if not unit.is_on_foot:
        message = f"The crew of {unit.label} can be `killed`, but takes no `wounds`."
        raise entry.impossible(message)
    if man.stamina and wounds >= (left := man.stamina - man.wounds):
        message = f"This would kill a man of {unit.label}, who has {counted(left, 'point')} left."
        raise entry.impossible(message, "Count him as `killed`. `wounds` are what each man has.")
    man.wounds += wounds
