"""Warns of the characters in a job that no font can draw. This is not an output."""

from gkdsl.emit.job import Job
from gkdsl.typeset.fonts import check_glyphs


def check_text(job: Job, backs: bool) -> None:
    parts = [
        (card if backs else card._replace(back=()), unit.record.span) for unit, card in job.cards
    ]
    others = [(part, "") for part in (*job.sheets, *job.pieces)]
    check_glyphs([*parts, *others], job.layout.fonts, job.scope.problems)
