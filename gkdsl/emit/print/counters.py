"""`<game>-counters.pdf`: a game's counters and playing cards, and a counter for each unit."""

from collections.abc import Iterator

from gkdsl.emit.job import Job
from gkdsl.emit.print import pdf
from gkdsl.model.card import Piece
from gkdsl.model.events import Handout
from gkdsl.model.hints import Action
from gkdsl.model.unit import Unit


def emit(job: Job) -> dict[str, bytes]:
    decks = (
        job.decks if job.pieces else [d for army in _top_armies(job) for d in job.handouts(army)]
    )
    pieces = [piece for deck in decks for piece in (*_unit_counters(deck, job), *deck.pieces)]
    if not pieces:
        hint = "Counters are made for an army list.", Action("choose_force")
        return job.nothing_for("counters", hint)
    job.check_glyphs([(piece, "") for piece in pieces])
    return {f"{job.game.id}-counters.pdf": pdf.document(job, pdf.PrintDeck(pieces=pieces))}


def _unit_counters(deck: Handout, job: Job) -> Iterator[Piece]:
    """Each can stand in for a model, and has the label of its card."""
    for _, card in deck.cards if deck.pieces and job.layout.silhouettes else ():
        if card.silhouette:
            size, owner = deck.pieces[0].size, deck.pieces[0].owner
            label = card.label.removeprefix(f"{owner} ")
            piece = Piece(f"unit-{card.id}", card.title, label, card.color, size)
            yield piece._replace(owner=owner, silhouette=card.silhouette)


def _top_armies(job: Job) -> list[Unit]:
    """The army lists that are in none of the others."""
    trees = [(unit, tree) for unit in job.units if (tree := job.organisation(unit))]
    inside = {branch.key for _, tree in trees for branch in tree.branches}
    return [unit for unit, tree in trees if tree.key not in inside]
