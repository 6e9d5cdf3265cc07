"""The games. Each is a package here, with a folder under `cards/` and `schemas/` too."""

from functools import cache
from importlib import import_module

from gkdsl.games.interface import Game

# The first is the game of a file that names none.
GAMES = ("gear_krieg", "krieg_ist_mist", "blood_sweat_tears")


@cache
def load(name: str) -> Game:
    game: Game = import_module(f"{__name__}.{name}").GAME
    return game
