"""Prints a scenario's or a campaign's sheet in a terminal."""

from gkdsl.cli import console
from gkdsl.model.card import BLANK, Facts, Grid, Prose, Sheet


def _without_blanks(text: str) -> str:
    return text.replace(BLANK, "?")


def show(sheet: Sheet) -> None:
    console.say(_without_blanks(f"{sheet.title}: {sheet.subtitle}"))
    for block in sheet.blocks:
        if isinstance(block, (Grid, Prose)):
            console.say("", *filter(None, [block.title]))
        if isinstance(block, Grid):
            rows = [[heading.label for heading in block.headings], *block.rows]
            figures = [number for number, heading in enumerate(block.headings) if not heading.wide]
            console.table(([*map(_without_blanks, row)] for row in rows), figures, "  ")
            console.say(*(f"  {note}" for note in block.notes))
        elif isinstance(block, Prose):
            console.say(
                *(_without_blanks(f"  {one.label} {one.value}") for one in block.paragraphs)
            )
        elif isinstance(block, Facts):
            console.table(
                ([one.label, _without_blanks(one.value)] for one in block.facts), indent="  "
            )
