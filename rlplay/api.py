"""The public Python API. The command line and the app are built on the same calls."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rlplay.agents.checkers.player import Budget, Player
from rlplay.agents.learner import Learner
from rlplay.agents.own.loading import file_of, learner_for, load_agent, use_code
from rlplay.agents.registry import AGENTS, AS_TYPED, find_agent, is_own, settle
from rlplay.arena.comparing.comparison import Comparison, conduct
from rlplay.arena.comparing.study import Contender, Study, marks_for, variations
from rlplay.arena.playoff import Playoff
from rlplay.arena.standings import Standings
from rlplay.errors import RlplayError
from rlplay.rules.catalog import load_game
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.position import Position
from rlplay.rules.games import Game, World
from rlplay.rules.gym_games import from_gymnasium
from rlplay.rules.recording import Recording
from rlplay.storage.loans import loans_for
from rlplay.storage.shelf import Shelf
from rlplay.training.replay import Replay
from rlplay.training.run import Run
from rlplay.training.solution import Solution, find_method, solve_by_sweeps, solve_exactly

__all__ = [
    "Budget",
    "CheckersGame",
    "Comparison",
    "Playoff",
    "Position",
    "RlplayError",
    "Run",
    "Solution",
    "Standings",
    "compare",
    "from_gymnasium",
    "load",
    "load_game",
    "new_replay",
    "new_run",
    "player",
    "playoff",
    "save",
    "solve",
    "train",
    "use_code",
]


def new_run(
    game: str | Path | Game,
    agent: str | Path | type,
    settings: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    saves: str | Path | None = None,
) -> Run:
    """An agent that has not learned yet. A setting that names a save looks for it in `saves`."""
    game = _game(game)
    learner = _learner(agent)
    settled = settle(learner, game, settings or {})
    return Run(game, learner, settled, seed, loans_for(game, learner, settled, Shelf(saves)))


def train(
    game: str | Path | Game,
    agent: str | Path | type,
    *,
    steps: int | None = None,
    episodes: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    cores: int = 1,
    **settings: Any,
) -> Run:
    """Train a new agent until the first of the limits given. λ is spelled `lambda_`."""
    run = new_run(game, agent, settings, seed=seed)
    run.use_cores(cores)
    run.train(steps, episodes, seconds)
    return run


def solve(
    game: str | Path | Game,
    method: str = "value",
    settings: Mapping[str, Any] | None = None,
    *,
    sweeps: int | None = None,
    **more_settings: Any,
) -> Solution:
    """A world's exact values, or those after `sweeps` synchronous sweeps from zero.

    `method` is value, q-value, policy or evaluate. The last takes a `policy` setting.
    """
    planner, chosen = find_method(method), {**(settings or {}), **more_settings}
    if sweeps is not None:
        return solve_by_sweeps(new_run(game, planner, chosen, seed=0), sweeps)
    world = _game(game)
    settled = settle(planner, world, chosen)
    assert isinstance(world, World)
    return solve_exactly(world, planner, settled, loans_for(world, planner, settled, Shelf()))


def new_replay(
    episodes: str | Path,
    agent: str,
    settings: Mapping[str, Any] | None = None,
    *,
    initial: str | Path | None = None,
    features: str | Path | None = None,
    seed: int = 0,
) -> Replay:
    """An agent about to learn from a CSV file of episodes. See `updates()` and `answers()`."""
    learner = find_agent(agent)
    extras = (None if path is None else Path(path) for path in (initial, features))
    return Replay(Recording(Path(episodes), *extras), learner, settings or {}, seed)


def save(run: Run, name: str | None = None, *, saves: str | Path | None = None) -> Path:
    """Write a new save called `name`, or with no name update the one that `run` came from."""
    return Shelf(saves).save(run, name)


def load(name: str | Path, *, saves: str | Path | None = None) -> Run:
    """Open a starter, a save by name, or a path. It never runs code from the file."""
    return Shelf(saves).load(name)


def player(run: Run, seed: int | None = None) -> Player:
    """A checkers agent, ready to think about positions."""
    return Player(run.learner.judge(), seed)


def playoff(
    *entrants: str | Path, workers: int | None = None, scheduler: str | None = None, **terms: Any
) -> Standings:
    """Hold a tournament, and write its reports. `terms` are those of `Playoff.enter`."""
    return Playoff.enter(entrants, **terms).play(workers, scheduler)


Entry = str | Path | type | tuple[str | Path | type, Mapping[str, Any]]


def compare(
    game: str | Path | Game,
    *agents: Entry,
    seeds: int = 20,
    seed: int = 0,
    steps: int | None = None,
    episodes: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Comparison:
    """Train each agent, or (agent, its own settings), on `seeds` seeds counted from `seed`.

    A list of values, as in `lambda_=[0, 0.9]`, makes a contender of each.
    """
    study = new_study(game, agents, settings, seeds, seed, steps, episodes)
    return conduct(study, workers, scheduler)


def new_study(
    game: str | Path | Game,
    agents: Sequence[Entry],
    common: Mapping[str, Any],
    seeds: int,
    seed: int,
    steps: int | None,
    episodes: int | None,
) -> Study:
    """A comparison that has been checked, but not yet run."""
    game = _game(game)
    entries = (entry if isinstance(entry, tuple) else (entry, {}) for entry in agents)
    contenders = []
    for label, learner, chosen in variations(game, [(_learner(a), s) for a, s in entries], common):
        run = new_run(game, learner, chosen, seed=seed)
        code = file_of(learner.name)
        contenders.append(Contender(label, learner.name, run.settings, run.loans, code))
    return Study(game, contenders, range(seed, seed + seeds), *marks_for(game, steps, episodes))


def _game(game: str | Path | Game) -> Game:
    return load_game(game) if isinstance(game, str | Path) else game


def _learner(agent: str | Path | type) -> type[Learner]:
    """A built-in agent's name, a Python file's, or a class of the user's."""
    if isinstance(agent, type):
        return agent if issubclass(agent, Learner) else learner_for(agent)
    is_new = is_own(str(agent)) and agent not in AS_TYPED and str(agent).lower() not in AGENTS
    return load_agent(str(agent)) if is_new else find_agent(str(agent))
