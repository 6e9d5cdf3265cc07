"""Damage to men, and to anything else that has a track to fill."""

from typing import NamedTuple

# Just a Scratch: what the first, the second and the third deadly hit cost.
_SCRATCHES = (0, 1, 2)


class Men(NamedTuple):
    """The Stamina that each has left. Who falls first does not change when the last does."""

    tracks: tuple[int, ...]
    hero: int = 0
    is_hit_last: bool = False  # Last Man Standing
    scratches: int = len(_SCRATCHES)  # those that he has used
    is_dying: bool = False  # he has one last turn

    @property
    def stamina(self) -> int:
        return sum(self.tracks) + self.hero


def after(men: Men, damage: int, hits_everyone: bool) -> Men | None:
    """None when all are lost."""
    tracks, rest = [], damage
    for track in men.tracks:
        taken = min(track, damage if hits_everyone else rest)
        rest -= taken
        tracks += [track - taken] * (track > taken)
    if hits_everyone:
        rest = 0 if men.is_hit_last and men.tracks else damage
    men = men._replace(tracks=tuple(tracks))
    if men.hero and rest >= men.hero and men.scratches < len(_SCRATCHES):
        rest = _SCRATCHES[men.scratches]
        men = men._replace(scratches=men.scratches + 1, is_dying=rest >= men.hero)
    men = men._replace(hero=max(0, men.hero - rest))
    return men if men.stamina or men.is_dying else None


def next_turn(men: Men) -> Men | None:
    """At the end of a dying hero's last turn."""
    return men._replace(is_dying=False) if men.stamina else None
