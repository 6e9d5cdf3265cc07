"""`<game>-blank.pdf`: a page of each kind of card, and any record sheets, to fill in by hand."""

from dataclasses import replace

from gkdsl.emit.job import Job
from gkdsl.emit.print import pdf
from gkdsl.typeset import imposition


def emit(job: Job) -> dict[str, bytes]:
    # A name cannot be written on a dark heading.
    own_theme = (*job.layout.own_theme, ("save_ink", True))
    job = replace(job, layout=job.layout._replace(duplex="none", own_theme=own_theme))
    blanks = job.game.blank_cards(job.catalog, job.layout.distances)
    if not blanks:
        return job.nothing_for("blank")
    per_page = imposition.grid_for(job.layout.card, job.layout).capacity
    cards = [card for card in blanks for _ in range(per_page)]
    decks = pdf.PrintDeck(cards=cards), pdf.PrintDeck(job.game.events.blank_sheets())
    return {f"{job.game.id}-blank.pdf": pdf.document(job, *decks)}
