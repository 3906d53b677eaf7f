"""Keeps an edited world in ./games, where the menus find it."""

from pathlib import Path

from rlplay.atomic import write_atomically
from rlplay.folders import USER_GAMES
from rlplay.rules.catalog import SUFFIX, game_paths
from rlplay.rules.games import Game
from rlplay.storage.shelf import check_file_name, free_file_name, writing_in


def free_game_name(game: Game) -> str:
    return free_file_name(game.name, game_paths())


def path_for_game(name: str) -> Path:
    """Where a new game called `name` would go, if that name is allowed and free."""
    name = name.removesuffix(SUFFIX)
    check_file_name("game", name, game_paths())
    return USER_GAMES / (name + SUFFIX)


def save_game(game: Game, name: str) -> Path:
    """It never replaces a game, nor hides a built-in one."""
    with writing_in(USER_GAMES):
        path = path_for_game(name)
        write_atomically(path, game.source.encode())
    return path
