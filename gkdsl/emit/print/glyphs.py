"""Warns of the characters in a job that no font can draw. This is not an output."""

from gkdsl.emit.job import Job


def check_text(job: Job, backs: bool) -> None:
    """Warns of characters that no font has, on all of a job's cards, sheets and pieces."""
    job.check_glyphs((c if backs else c._replace(back=()), u.record.span) for u, c in job.cards)
    job.check_glyphs((part, "") for part in (*job.sheets, *job.pieces))
