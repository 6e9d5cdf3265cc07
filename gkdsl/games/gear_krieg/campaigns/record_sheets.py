"""A campaign on paper: its standings and log, and each Command's record sheet and cards."""

from collections import Counter
from collections.abc import Hashable, Iterator

from gkdsl.games.gear_krieg.campaigns import record
from gkdsl.games.gear_krieg.campaigns.campaign import Campaign
from gkdsl.games.gear_krieg.campaigns.command import Command, is_over
from gkdsl.games.gear_krieg.campaigns.muster import Muster
from gkdsl.games.gear_krieg.campaigns.post_battle import DueRoll, PostBattle
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit, hit_in_words, stock, systems
from gkdsl.games.gear_krieg.cards import card, figures, frame
from gkdsl.games.gear_krieg.cards.context import CardContext, PriorDamage
from gkdsl.games.gear_krieg.cards.counters import counters
from gkdsl.games.gear_krieg.cards.force import roster_sheet
from gkdsl.games.gear_krieg.cards.frame import KEY, paragraphs, table
from gkdsl.games.gear_krieg.forces.labels import everyone
from gkdsl.games.gear_krieg.scenarios.scenario import Scenario
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.card import (
    ASSUMED,
    BLANK,
    Block,
    Facts,
    Panel,
    Panels,
    Ruled,
    Scale,
    Sheet,
    Stat,
    Track,
    Tracks,
    or_blank,
)
from gkdsl.model.events import Handout
from gkdsl.model.numbers import decimal, signed
from gkdsl.model.unit import NEUTRAL
from gkdsl.model.wording import counted, labelled, listed
from gkdsl.syntax.writer import text

_ROLLING = "A roll is the highest die, and 1 more for each further 6. Add the modifiers to that."
_PAID = "TV left is at what was paid, so a promotion adds nothing to it."
_OTHER_RULES = "It keeps the house rules that it was played under, which have changed since."
_BATTLES = "Battles are those that it has come through at its present Quality."


def _armor_lost(unit: CampaignUnit, scope: Scope) -> int:
    table = scope.rules.table("damage_vs_armor")
    rows = (row for hit in unit.hits for row in table.where(outcome=hit.damage))
    return sum(row["armor_loss"] or 0 for row in rows)


def damage(unit: CampaignUnit, scope: Scope) -> Iterator[str]:
    """All but its ammunition."""
    yield from (hit_in_words(hit, unit) for hit in unit.hits)
    card, lost = unit.line.unit, _armor_lost(unit, scope)
    if lost and isinstance(card, Vehicle) and card.armor and card.armor.light:
        left = max(0, card.armor.light - lost)
        yield f"Armor now {left}/{2 * left}/{3 * left}"
    if wounded := unit.wounded:
        yield f"{len(wounded)} wounded ({counted(sum(man.wounds for man in wounded), 'point')})"
    states = {
        "No fuel": unit.no_fuel,
        "Exhausted": unit.exhausted,
        "Out of action": unit.is_out_of_action,
    }
    yield from (words for words, is_so in states.items() if is_so)


def ammunition(unit: CampaignUnit) -> Iterator[str]:
    for is_ap, fired in ((False, unit.fired), (True, unit.fired_ap)):
        for id_, rounds in fired.items():
            full, name = stock(unit.line, is_ap)[id_], systems(unit.line)[id_] + " AP" * is_ap
            yield (
                f"{name}: {rounds} fired"
                if full is None
                else f"{name}: {full - rounds} of {full} left"
            )


def wear(unit: CampaignUnit, scope: Scope) -> PriorDamage:
    lost: Counter[Hashable] = Counter({"armor": _armor_lost(unit, scope)})
    lost["crew"] = len(unit.men) - len(unit.living)
    for hit in unit.hits:
        lost.update({hit.damage: 1, "mp": hit.mp, "maneuver": hit.maneuver})
        if hit.penalty:
            lost["penalty", hit.system] += hit.penalty
        elif hit.system == "weapons":
            lost.update({("out", id_): 1000 for id_ in stock(unit.line, False)})
        elif hit.system:
            lost["out", hit.system] += 1
    lost.update({("fired", id_): rounds for id_, rounds in unit.fired.items()})
    lost.update({("ap", id_): rounds for id_, rounds in unit.fired_ap.items()})
    strength = [f"{len(unit.living)} of {len(unit.men)} men"] * bool(lost["crew"])
    words = "".join(f"{said}. " for said in (*strength, *damage(unit, scope))).strip()
    return PriorDamage(lost, [None if man.dead else man.wounds for man in unit.men], words)


def standings(campaign: Campaign, scope: Scope, on_paper: bool = False) -> Sheet:
    """With the rolls that are due and, for whoever has the log open, the choices."""
    rows = [_standing(command) for command in campaign.standings]
    step = campaign.replay.percent_per_vp
    score = f"VP less those spent, and 1 for each full{ASSUMED} {step}% of its TV that remains."
    grid = table("<Command|Place|Score|VP|Spent|Won|TV left", rows, "Standings")
    blocks: list[Block] = [grid._replace(notes=[f"Score: {score}", _PAID, *_verdict(campaign)])]
    names = {command.id: command.name for command in campaign.standings}
    for gap in campaign.replay.fought[-1:]:
        due = [
            [labelled(d.field), _who(d, names), *_terms(d, on_paper)] for d in campaign.rolls_due
        ]
        how = [_ROLLING, *([] if on_paper else _how_to_write(campaign))]
        title = f"Rolls due after {gap.record.name}"
        blocks += [
            table("<Roll|<Who|Dice|Needs|<Modifiers|<For", due, title)._replace(notes=how)
        ] * bool(due)
        choices = sorted(gap.choices, key=lambda one: campaign.standings.index(one[0]))
        may = (Stat(command.name, f"may {words}.") for command, words in choices)
        blocks += [] if on_paper else paragraphs(may, "Choices")
    return Sheet(campaign.name, _when(campaign), NEUTRAL, blocks, is_roomy=True)


def _when(campaign: Campaign) -> str:
    fought, coming = campaign.battles_fought, campaign.replay.coming
    stage = f"After {counted(fought, 'battle')}" if fought else "Before the first battle"
    said = [f"{or_blank(campaign.tv)} TV", campaign.theater, campaign.year, stage]
    return " · ".join(map(str, filter(None, [*said, coming and f"Next: {coming.record.name}"])))


def _standing(command: Command) -> list[str]:
    about = ", ".join(filter(None, [command.player, command.status * (command.status != "active")]))
    left = f"{or_blank(command.remaining_tv)} of {or_blank(command.starting_tv)}"
    score = None if command.score is None else decimal(command.score)
    points = (
        command.place,
        score,
        decimal(command.vp_earned),
        command.vp_spent,
        command.scenarios_won,
    )
    return [command.name + f" ({about})" * bool(about), *map(or_blank, points), left]


def _verdict(campaign: Campaign) -> Iterator[str]:
    first = [command.name for command in campaign.standings if command.place == 1]
    result = f"{listed(first)} {'wins' if len(first) == 1 else 'draw'}"
    if is_over(campaign.standings):
        yield f"It is over: {result}."
    elif campaign.battles_fought and not campaign.replay.coming:
        yield f"No further battle is listed. If it ends here, {result}."


def _how_to_write(campaign: Campaign) -> Iterator[str]:
    """An example for a Command's roll, and one for a unit's."""
    new = (due for due in reversed(campaign.rolls_due) if due.index is None and due.dice)
    firsts = {bool(due.unit): due for due in new}.values()
    ways = [f"`{d.field}: {text(d.unit) if d.unit else d.command}(4)`" for d in firsts]
    yield from [f"Write it in the battle with no modifier, as in {listed(ways, 'or')}."] * bool(
        ways
    )


def _who(due: DueRoll, names: dict[str, str]) -> str:
    return f"{due.unit}, man {due.man}" if due.man else due.unit or names[due.command]


def _terms(due: DueRoll, on_paper: bool) -> list[str]:
    modifiers = ", ".join(f"{signed(by)} {why}" for why, by in due.modifiers.items())
    needs = "?" if due.lacks else "" if due.needs is None else f"{due.needs}+"
    lacks = "agree on its figure first" if on_paper else f"give {due.lacks} in `figures`"
    return [str(due.dice or ""), needs, modifiers, lacks if due.lacks else due.gives]


def of_a_command(campaign: Campaign, command: Command, scope: Scope) -> Sheet:
    spare = scope.rules.coefficients("campaign")["spare_rolls"]
    facts = {
        "TV now": figures.tv(command.tv, command.force.tv.basis),
        "VP to spend": decimal(command.vp_left),
        "Extra Supplies": str(command.extra_supplies),
        "Failed supply rolls": str(command.failed_supply_rolls),
        "Reinforcement and redeployment rolls": f"{command.spare_rolls_used} of {spare} used",
        "Supply and repair": signed(command.supply_modifier),
        "Recruitment": signed(command.recruitment_modifier),
    }
    rows = [_unit(unit, scope) for unit in command.present]
    lost = (
        Stat(
            f"Lost in {gap.record.name}:",
            ", ".join(u.label for u in command.units if u.lost_in == gap.record.id),
        )
        for gap in campaign.replay.fought
    )
    awaited = Stat("Coming after the next battle:", ", ".join(u.label for u in command.awaited))
    blocks: list[Block] = [
        Facts([*map(Stat, facts, facts.values())]),
        *[table("<Label|<Unit|Quality|Battles|Men|TV|<Condition", rows)._replace(notes=[_BATTLES])]
        * bool(rows),
        *paragraphs([awaited, *lost]),
    ]
    about = " · ".join(filter(None, ["Record sheet", campaign.name, command.player]))
    return Sheet(command.name, about, frame.color(command.force, scope), blocks, is_roomy=True)


def _unit(unit: CampaignUnit, scope: Scope) -> list[str]:
    hero = scope.record(("hero", unit.hero)).name if unit.hero and unit.kind == "vehicle" else ""
    return [
        unit.label,
        figures.counted(unit.count, unit.name) + f", with {hero}" * bool(hero),
        (unit.quality or "").title(),
        "" if unit.is_support else str(unit.scenarios),
        f"{len(unit.living)}/{len(unit.men)}" if unit.men else "",
        figures.tv(unit.tv, unit.line.basis),
        "; ".join([*damage(unit, scope), *ammunition(unit)]),
    ]


def log(campaign: Campaign, gaps: list[PostBattle], scope: Scope) -> list[Block]:
    """What came of each entry."""
    names, blocks = {command.id: command.name for command in campaign.standings}, list[Block]()
    for gap in gaps:
        rows = [[labelled(o.field), names[o.command], o.unit or "", o.result] for o in gap.outcomes]
        title = f"{campaign.replay.fought.index(gap) + 1}. {gap.record.name}"
        notes = [*_played(gap, scope), *filter(None, [gap.record.text("notes")])]
        if record.changed_rules(gap.rules) != record.changed_rules(scope.rules):
            notes.append(_OTHER_RULES)
        blocks += [table("<Step|<Command|<Unit|<Result", rows, title)._replace(notes=notes)] * bool(
            rows
        )
    return blocks


def _played(gap: PostBattle, scope: Scope) -> Iterator[str]:
    if id_ := gap.record.text("scenario"):
        one = scope.unit(("scenario", id_), Scenario)
        missions = (
            f"{s.colour}: {s.mission} {s.objective or ''}".strip() for s in one.sides if s.mission
        )
        said = [one.name, f"{or_blank(one.tv)} TV", one.terrain, one.conditions, *missions]
        yield " · ".join(filter(None, said))


def with_the_log(campaign: Campaign, scope: Scope) -> Sheet:
    sheet = standings(campaign, scope, on_paper=True)
    notes = paragraphs([Stat("Notes", campaign.notes or ""), KEY])
    return sheet._replace(
        blocks=[*sheet.blocks, *log(campaign, campaign.replay.fought, scope), *notes]
    )


def handout(mustered: Muster, scope: Scope, scale: Scale) -> Handout:
    command, force, members, fit, battle = mustered
    sheet = roster_sheet(force, members, CardContext(scope, scale, None))
    cards = [
        (unit, made._replace(label=one.label))
        for one in everyone(members)
        if not one.is_formation and (unit := one.line.unit)
        if (made := card(unit, scope, scale, one.line, wear(fit[one.label], scope)))
    ]
    return Handout(
        [sheet._replace(subtitle=f"{sheet.subtitle} · {battle}")],
        cards,
        counters(command.force, scope, scale),
    )


def _ruled(title: str, rows: int, headings: str) -> Ruled:
    """The headings are parted by `|`. A `<` marks a wide column."""
    labels = headings.split("|")
    return Ruled(title, [(h.lstrip("<"), 2.6 if h[0] == "<" else 1) for h in labels], rows)


def blank_sheets() -> list[Sheet]:
    panels = {
        "Command": ("Year", "Starting TV", "Extra Supplies"),
        "Theater modifiers": ("Supply and repair", "Recruitment"),
        "Victory points": ("Earned", "Spent", "Scenarios won"),
    }
    rolls = {"Failed supply rolls in a row": 5, "Reinforcement and redeployment rolls": 2}
    units = (
        "<Name|<Type|Quality|Battles|TV|Men|Wounds|Light|Heavy|Fuel|Ammo|<Hero, commander, observer"
    )
    command = (
        _ruled("", 1, "Player|Nation|Theater|Options"),
        Panels(
            [Panel(title, [Stat(one, BLANK) for one in names]) for title, names in panels.items()]
        ),
        Tracks("Used", [*map(Track, rolls, rolls.values())]),
        _ruled("Units", 19, units),
    )
    log = (
        _ruled("Scenarios", 10, "<Scenario|TV|<Mission|<Conditions|Priorities|<Result|VP|Supply"),
        _ruled("Support", 5, "<Bought|Number|TV|Used|<Called by"),
        _ruled("Victory points spent", 6, "<After|<On|TV|VP|Roll"),
    )
    return [
        Sheet("Command record", "For a campaign", NEUTRAL, command, is_roomy=True),
        Sheet("Campaign log", "For one Command", NEUTRAL, log, is_roomy=True),
    ]
