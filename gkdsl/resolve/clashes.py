"""Messages about an id that is declared more than once."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from gkdsl.model.diagnostic import Diagnostic
from gkdsl.resolve.declared import Declared


def clashes(rivals: Sequence[Declared]) -> Iterator[Diagnostic]:
    """`rivals` are one id's declarations, in order."""
    for kind in dict.fromkeys(declared.kind for declared in rivals):
        firsts: dict[int, Declared] = {}
        for declared in rivals:
            if declared.kind == kind and not declared.is_a_guess:
                first = firsts.setdefault(declared.layer.rank, declared)
                if first is not declared:
                    yield _declared_twice(first, declared)
        for upper, lower in pairwise(firsts.values()):
            if upper.layer.is_project and not upper.amends:
                break  # the project has settled it
            on_purpose = upper.amends and lower.layer.rank in upper.layer.uses
            if upper.layer.pack and lower.layer.pack and not on_purpose:
                yield _in_two_packs(upper, lower)


def _declared_twice(first: Declared, second: Declared) -> Diagnostic:
    return Diagnostic(
        "duplicate-id",
        f"The {first.kind} `{first.id}` is declared twice.",
        second.declaration.id.span,
        "Give one of them another id. To make a variant, use `extends`.",
        also=((first.declaration.id.span, "first declared here"),),
    )


def _in_two_packs(upper: Declared, lower: Declared) -> Diagnostic:
    assert upper.layer.pack and lower.layer.pack
    winner, loser = upper.layer.pack.name, lower.layer.pack.name
    if winner == loser:
        winner, loser = str(upper.layer.folder), str(lower.layer.folder)
    how = "wins where they differ" if upper.amends else "wins"
    return Diagnostic(
        "pack-clash",
        f'The packs "{loser}" and "{winner}" both declare the {upper.kind} `{upper.id}`. '
        f'"{winner}" {how}.',
        upper.declaration.id.span,
        "The later pack in `uses` wins. Change their order, or declare it in your own project.",
        "warning",
        ((lower.declaration.id.span, f'declared by "{loser}"'),),
    )
