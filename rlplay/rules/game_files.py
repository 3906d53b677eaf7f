"""Reads a game from its TOML text."""

from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from rlplay.errors import RlplayError
from rlplay.rules.checkers.position import START, Position
from rlplay.rules.games import Checkers, Game, World
from rlplay.rules.grid import Cell, Grid

Fraction = Annotated[float, msgspec.Meta(ge=0, le=1)]
Reward = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
KingCount = Annotated[int, msgspec.Meta(ge=1, le=4)]
_SYMBOLS = {".": Cell.OPEN, "S": Cell.START, "#": Cell.WALL, "C": Cell.CLIFF}


class _GameFile(msgspec.Struct, tag_field="kind", forbid_unknown_fields=True, kw_only=True):
    about: str = ""
    suggest: dict[str, dict[str, Any]] = {}


class _GridFile(_GameFile, tag="grid", kw_only=True):
    map: str
    gamma: Fraction = 0.9
    noise: Fraction = 0.0
    step_reward: Reward = 0.0
    cliff_reward: Reward = -100.0
    rewards: Literal["exit", "enter"] = "exit"
    step_limit: Annotated[int, msgspec.Meta(ge=1, le=10**12)] | None = None


class _CheckersFile(_GameFile, tag="checkers", kw_only=True):
    start: str | None = None
    random_kings: tuple[KingCount, KingCount] | None = None


def parse_game(source: str, name: str) -> Game:
    try:
        file = msgspec.toml.decode(source, type=_GridFile | _CheckersFile)
    except msgspec.DecodeError as error:
        raise RlplayError(f"{name}: {error}") from error
    if isinstance(file, _CheckersFile):
        start = Position.from_fen(file.start) if file.start else START
        if not start.moves():
            raise RlplayError(f"{name}: the side to move has no move in the start position.")
        return Checkers(name, file.about, source, file.suggest, start, file.random_kings)
    rows = [line.split() for line in file.map.splitlines() if line.strip()]
    cells = np.array([[_SYMBOLS.get(word, Cell.EXIT) for word in row] for row in rows], np.uint8)
    payoffs = np.array([[0 if word in _SYMBOLS else float(word) for word in row] for row in rows])
    grid = Grid(cells, payoffs, file.noise, file.step_reward, file.cliff_reward, file.rewards)
    step_limit = file.step_limit or max(10_000, 100 * cells.size)
    return World(name, file.about, source, file.suggest, grid, file.gamma, step_limit)
