"""`<game>-counters.pdf`: a game's counters and playing cards, without its unit cards."""

from gkdsl.emit.job import Job
from gkdsl.emit.print import pdf
from gkdsl.model.hints import Action
from gkdsl.model.unit import Unit


def emit(job: Job) -> dict[str, bytes]:
    pieces = job.pieces or [one for army in _top_armies(job) for one in job.pieces_for([army])]
    if not pieces:
        hint = "Counters are made for an army list.", Action("choose_force")
        return job.nothing_for("counters", hint)
    job.check_glyphs([(piece, "") for piece in pieces])
    return {f"{job.game.id}-counters.pdf": pdf.document(job, pdf.PrintDeck(pieces=pieces))}


def _top_armies(job: Job) -> list[Unit]:
    """The army lists that are in none of the others."""
    trees = [(unit, tree) for unit in job.units if (tree := job.organisation(unit))]
    inside = {branch.key for _, tree in trees for branch in tree.branches}
    return [unit for unit, tree in trees if tree.key not in inside]
