"""What all cards have: the heading, the footer, and the rules on the back."""

from collections.abc import Iterable, Sequence

from gkdsl.games.gear_krieg import quality
from gkdsl.games.gear_krieg.cards import figures, variants
from gkdsl.games.gear_krieg.cards.figures import Distances
from gkdsl.games.gear_krieg.fielding import CAMOUFLAGE, DRUGS, Fielded
from gkdsl.games.gear_krieg.heroes import Hero
from gkdsl.games.gear_krieg.parts import Feature, RatedTrait, Trait
from gkdsl.games.gear_krieg.purchases import Purchase
from gkdsl.games.gear_krieg.service import Costed
from gkdsl.model.card import ASSUMED, BLANK, Block, Card, Prose, Scale, Stat, Tracks, or_blank
from gkdsl.model.cost import shown
from gkdsl.model.game import Scope
from gkdsl.model.unit import Nation, Unit, origin_words
from gkdsl.model.wording import listed

NEUTRAL = "#4a4f54"


class Setting:
    """What a card is printed for: the scale of play, and the force's line if it is fielded."""

    def __init__(self, scope: Scope, scale: Scale, line: Fielded | Purchase | None) -> None:
        self.scope, self.line = scope, line
        self.fielded = line if isinstance(line, Fielded) else None
        self.distances = Distances(scope, scale)

    @property
    def hero(self) -> Hero | None:
        id_ = self.fielded.hero if self.fielded else None
        return self.scope.unit(("hero", id_), Hero) if id_ else None

    def options(self) -> list[Unit]:
        """The records behind a line's switches."""
        line = self.fielded
        taken = {CAMOUFLAGE: line.camouflage, DRUGS: line.combat_drugs} if line else {}
        return [self.scope.unit(key, Unit) for key, is_taken in taken.items() if is_taken]

    def crew_facts(self) -> list[Stat]:
        level = self.fielded.quality if self.fielded else quality.USUAL
        skill = level and quality.skill(level, self.scope)
        star = ASSUMED if level and quality.skill_is_assumed(level, self.scope) else ""
        facts = [Stat("Quality", f"{level.title()}, Skill {skill}{star}" if level else BLANK)]
        if self.fielded and self.fielded.morale != 0:
            facts.append(Stat("Morale", figures.modifier(self.fielded.morale)))
        return facts + self.option_facts()

    def option_facts(self) -> list[Stat]:
        hero, options = self.hero, ", ".join(option.name for option in self.options())
        facts = [Stat("Hero", hero.name if hero else ""), Stat("Options", options)]
        return [fact for fact in facts if fact.value]


def color(unit: Costed, scope: Scope) -> str:
    colors = (scope.unit(("nation", id_), Nation).color for id_ in unit.nations)
    return next(filter(None, colors), NEUTRAL)


def subtitle(unit: Costed, role: str | None, scope: Scope) -> str:
    nations = [
        (scope.record(("nation", id_)).name if id_ else BLANK)
        + (f" ({or_blank(unit.nation_years[id_])})" if id_ in unit.nation_years else "")
        for id_ in unit.nation
    ]
    year = or_blank(unit.year) if "year" in unit.record else ""
    return " · ".join(filter(None, [", ".join(nations), year, role, *origin_words(unit)]))


def framed(
    unit: Costed,
    role: str | None,
    blocks: Sequence[Block],
    rules: Iterable[Unit | None],
    setting: Setting,
    assumes: bool = False,
) -> Card:
    """`rules` are the records whose effects go on the back."""
    line, scope = setting.line, setting.scope
    value, basis = (line.each, line.basis) if line else (unit.tv.value, unit.tv.basis)
    hero = setting.hero
    abilities = [scope.unit(("ability", a), Unit) for a in hero.abilities if a] if hero else []
    notes: list[Block] = [Prose([Stat("Notes", unit.notes)])] if unit.notes else []
    ticks = [block for block in blocks if isinstance(block, Tracks) and not block.roll]
    legend = [
        setting.distances.legend,
        f"{ASSUMED} assumed" if assumes else "",
        "≈ estimate" if basis == "estimate" else "",
        unit.source,
    ]
    return Card(
        id=unit.id,
        title=unit.name,
        subtitle=subtitle(unit, role, scope),
        color=color(unit, scope),
        badge=Stat("TV", BLANK if value is None else shown(value, basis)),
        blocks=[*(block for block in blocks if block not in ticks), *notes, *ticks],
        back=_back(unit, [*rules, *abilities, *setting.options()], scope),
        footer=" · ".join(filter(None, legend)),
    )


def trait_rules(traits: Iterable[Sequence[RatedTrait]]) -> list[Trait | None]:
    return [rated.trait for of_weapon in traits for rated in of_weapon]


def _back(unit: Costed, records: Sequence[Unit | None], scope: Scope) -> list[Block]:
    rules, unexplained = [], []
    for record in dict.fromkeys(filter(None, records)):
        name = record.name
        if isinstance(record, Trait) and record.code != name:
            name = f"{name} ({record.code})"
        elif isinstance(record, Feature) and record.aux:
            name = f"{name} (AUX)"
        if text := " ".join(filter(None, [getattr(record, "effect", None), record.notes])):
            rules.append(Stat(f"{name}.", text))
        elif isinstance(record, (Trait, Feature)) and not record.house_design:
            unexplained.append(name)
    if unexplained:
        rules.append(Stat("", f"See the rulebook for {listed(unexplained)}."))
    if unit.erratum:
        rules.append(Stat("Erratum.", unit.erratum))
    return [Prose(rules or [Stat("", "No special rules.")]), *variants.blocks(unit, scope)]
