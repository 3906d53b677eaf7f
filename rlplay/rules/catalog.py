"""Finds games by name: built in, in ./games, or by path."""

from pathlib import Path

from rlplay.errors import RlplayError, unknown
from rlplay.folders import BUILT_IN_GAMES, USER_GAMES
from rlplay.rules.game_files import parse_game
from rlplay.rules.games import Game


def game_paths() -> dict[str, Path]:
    """Every game by name. A user's file takes the place of a built-in one of the same name."""
    folders = (BUILT_IN_GAMES, USER_GAMES)
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def load_game(name: str | Path) -> Game:
    paths = game_paths()
    path = paths.get(str(name), Path(name))
    if not path.is_file():
        raise unknown("game", str(name), paths)
    try:
        return parse_game(path.read_text(encoding="utf-8-sig"), path.stem)
    except (OSError, UnicodeError) as error:
        raise RlplayError(f"Cannot read {path}: {error}") from error


def list_games() -> tuple[list[Game], list[RlplayError]]:
    """The games that load, and what is wrong with each of the others."""
    games, problems = [], []
    for name in game_paths():
        try:
            games.append(load_game(name))
        except RlplayError as problem:
            problems.append(problem)
    return games, problems
