"""Finds games by name: built in, in ./games, by path, or made to order."""

import os
import re
from pathlib import Path

from rlplay.errors import RlplayError, unknown
from rlplay.folders import BUILT_IN_GAMES, USER_GAMES
from rlplay.rules.game_files import parse_game
from rlplay.rules.games import Game
from rlplay.rules.gym_games import GYM_PREFIX, load_gym
from rlplay.rules.maps import MAX_SIDE
from rlplay.rules.toml_source import MAX_CHARACTERS
from rlplay.text_files import read_text

SUFFIX = ".toml"
# Menus list these first, then the other built-in games, then the user's.
_TEACHING_ORDER = (
    *("book", "robomouse", "cliff", "frozen-lake-8x8", "checkers", "checkers-endgame"),
    *("a-to-e", "lunch", "corridor", "dyna-maze", "four-rooms", "windy", "random-walk"),
)
_MAZE = re.compile(r"maze:([0-9]{1,9})[x×]([0-9]{1,9}):([0-9]{1,18})(:pits)?")


def game_paths() -> dict[str, Path]:
    """Every game by name. A user's file takes the place of a built-in one of the same name."""
    found = {
        path.stem: path
        for folder in (BUILT_IN_GAMES, USER_GAMES)
        for path in sorted(folder.glob("[!.]*"), key=lambda path: path.stem)
        if path.suffix.lower() == SUFFIX
    }
    return {name: found[name] for name in _TEACHING_ORDER if name in found} | found


def load_game(name: str | Path) -> Game:
    """A game by name or path, a random `maze:WxH:SEED`, or Gymnasium's `gym:NAME`."""
    if str(name).lower().startswith(GYM_PREFIX):
        return load_gym(str(name))
    if str(name).lower().startswith("maze:"):
        return _maze(str(name).lower())
    paths = game_paths()
    if str(name) in paths:
        return _read(paths[str(name)], str(name))
    for path in (Path(name), USER_GAMES / name):
        if os.path.isfile(path):
            return _read(path, path.as_posix())  # which no shell needs quoted
    raise unknown("game", str(name), paths)


def built_in_game(name: str) -> Game:
    """A user's game of the same name does not stand in for it."""
    path = BUILT_IN_GAMES / (name + SUFFIX)
    return _read(path, name if game_paths()[name] == path else path.as_posix())


def list_games() -> tuple[list[Game], list[RlplayError]]:
    """The games that load, and what is wrong with each of the others."""
    games, problems = [], []
    for name, path in game_paths().items():
        try:
            games.append(_read(path, name))
        except RlplayError as problem:
            problems.append(problem)
    return games, problems


def _read(path: Path, address: str) -> Game:
    return parse_game(read_text(path, MAX_CHARACTERS), path.stem, address, str(path))


def _maze(name: str) -> Game:
    found = _MAZE.fullmatch(name)
    if not found or not all(2 <= int(side) <= MAX_SIDE for side in found.group(1, 2)):
        raise RlplayError(
            f"{name[:80]!r} is not a maze. Write maze:WxH:SEED, as in maze:20x15:7, with sides "
            f"from 2 to {MAX_SIDE}. Add :pits for pits."
        )
    width, height, seed = map(int, found.group(1, 2, 3))
    pits = found[4] or ""
    about = f"A random {width}x{height} maze{' with pits' * bool(pits)}, on a slippery floor."
    source = (
        f'kind = "maze"\nabout = "{about}"\nwidth = {width}\nheight = {height}\nseed = {seed}\n'
        f"pits = {'true' if pits else 'false'}\n"
    )
    return parse_game(source, f"maze:{width}x{height}:{seed}{pits}")
