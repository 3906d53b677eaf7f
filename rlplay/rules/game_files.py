"""Reads a game from its TOML text. docs/games.md describes the format."""

import re
from typing import Annotated, Any, Literal

import msgspec

from rlplay.errors import RlplayError, unknown
from rlplay.rules.checkers.position import START, Position
from rlplay.rules.games import Checkers, Game, Layout, World
from rlplay.rules.grid import Grid, GridError, Teleport
from rlplay.rules.listed import read_listed
from rlplay.rules.maps import MAX_SIDE, read_map
from rlplay.rules.mazes import dig_maze
from rlplay.rules.numerals import LARGEST_REWARD
from rlplay.rules.toml_source import Source

Fraction = Annotated[float, msgspec.Meta(ge=0, le=1)]
Reward = Annotated[float, msgspec.Meta(ge=-LARGEST_REWARD, le=LARGEST_REWARD)]
Weight = Annotated[float, msgspec.Meta(gt=0, le=1e9)]
Side = Annotated[int, msgspec.Meta(ge=2, le=MAX_SIDE)]
Gust = Annotated[int, msgspec.Meta(ge=-9, le=9)]
KingCount = Annotated[int, msgspec.Meta(ge=1, le=4)]


class _GameFile(msgspec.Struct, kw_only=True):
    about: Annotated[str, msgspec.Meta(max_length=500)] = ""
    suggest: dict[str, dict[str, Any]] = {}


class _WorldFile(_GameFile, kw_only=True):
    gamma: Fraction = 0.9
    step_limit: Annotated[int, msgspec.Meta(ge=1, le=10**12)] | None = None


class _Jump(msgspec.Struct, forbid_unknown_fields=True):
    origin: str = msgspec.field(name="from")
    to: str
    reward: Reward = 0.0


class _GridFile(_WorldFile, kw_only=True):
    map: str | list[str]
    noise: Fraction = 0.0
    step_reward: Reward = 0.0
    bump_reward: Reward | None = None
    cliff_reward: Reward = -100.0
    rewards: Literal["exit", "enter"] = "exit"
    wind: tuple[Gust, ...] = ()
    teleports: tuple[_Jump, ...] = ()


class _MazeFile(_WorldFile, kw_only=True):
    width: Side
    height: Side
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
    pits: bool = False
    gamma: Fraction = 0.99
    noise: Fraction = 0.2


class _MdpFile(_WorldFile, kw_only=True):
    transitions: str
    start: str | list[str] | dict[str, Weight] = []


class _CheckersFile(_GameFile, kw_only=True):
    start: str | None = None
    random_kings: tuple[KingCount, KingCount] | None = None


_KINDS: dict[str, type[_GameFile]] = {
    "grid": _GridFile,
    "maze": _MazeFile,
    "mdp": _MdpFile,
    "checkers": _CheckersFile,
}


def parse_game(text: str, name: str, address: str = "", path: str = "") -> Game:
    """`address` is what `load_game` takes to find the game again, if that is not its name."""
    source = Source(text, path or name)
    file = _checked(source)
    described = name, address or name, file.about, text, file.suggest
    if isinstance(file, _CheckersFile):
        return Checkers(*described, _start_position(source, file), file.random_kings)
    assert isinstance(file, _WorldFile)
    layout, states = _layout(source, file)
    # An episode ends only at an exit or at this limit, so there is always one.
    return World(*described, layout, file.gamma, file.step_limit or default_step_limit(states))


def default_step_limit(states: int) -> int:
    return max(10_000, 100 * states)


def _checked(source: Source) -> _GameFile:
    table = source.table()
    kind = table.pop("kind", None)
    if not isinstance(kind, str):
        raise source.error_in("kind", 'the file must say what it is, as in kind = "grid"')
    if kind not in _KINDS:
        raise source.error_in("kind", str(unknown("kind of game", kind, _KINDS)))
    fields = _KINDS[kind].__struct_fields__
    for key in table:
        if key not in fields:
            raise source.error_in(key, str(unknown(f"{kind} key", key, fields)))
    try:
        return msgspec.convert(table, _KINDS[kind], strict=False)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).replace("`", "").partition(" - at $.")
        key = re.split(r"\W", path)[0] or "kind"
        problem = problem.replace("Object missing required field", "it needs")
        raise source.error_in(key, f"{path or kind}: {problem[0].lower()}{problem[1:]}") from error


def _layout(source: Source, file: _WorldFile) -> tuple[Layout, int]:
    """The layout, and how many states it has."""
    if isinstance(file, _MdpFile):
        names = [file.start] if isinstance(file.start, str) else file.start
        starts = names if isinstance(names, dict) else dict.fromkeys(names, 1.0)
        listed = read_listed(source, file.transitions, starts)
        return listed, len(listed.states)
    if isinstance(file, _MazeFile):
        grid = Grid(*dig_maze(file.width, file.height, file.seed, file.pits), file.noise)
        return grid, grid.cells.size
    assert isinstance(file, _GridFile)
    try:
        grid = Grid(
            *read_map(source, file.map if isinstance(file.map, str) else "\n".join(file.map)),
            noise=file.noise,
            step_reward=file.step_reward,
            bump_reward=file.bump_reward,
            cliff_reward=file.cliff_reward,
            rewards=file.rewards,
            wind=file.wind,
            teleports=tuple(Teleport(jump.origin, jump.to, jump.reward) for jump in file.teleports),
        )
    except GridError as error:
        raise source.error_in(error.key, str(error)) from error
    return grid, grid.cells.size


def _start_position(source: Source, file: _CheckersFile) -> Position:
    try:
        start = Position.from_fen(file.start) if file.start else START
    except RlplayError as error:
        raise source.error_in("start", str(error)) from error
    if not start.moves():
        raise source.error_in("start", "the side to move has no move in this position")
    return start
