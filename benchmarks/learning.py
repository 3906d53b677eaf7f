"""What one second of training with default settings achieves, over 20 seeds.

The score is (V_greedy − V_random) / (V* − V_random) at the start. Each agent's rate is timed once
in each world, and every seed then gets a second's worth of steps, on all cores. It takes about 50
minutes of CPU. `python -m benchmarks.learning SEEDS SECONDS` runs a smaller sample.
"""

import sys
import time
from collections.abc import Iterator

import rlplay
from benchmarks.harness import Figure, seconds
from rlplay.arena.workers import Workers
from rlplay.folders import BUILT_IN_GAMES
from rlplay.rules.games import Game, World

TABULAR = ("q-learning", "td-lambda", "model-based", "r-max", "e3", "dyna-q")
WITH_FEATURES = ("approx-q", "policy-search")
PLANNING = ("model-based", "r-max", "e3", "dyna-q")
# No default was tuned on these.
MAZES = (
    *("maze:12x9:9001", "maze:20x20:9002"),
    *("maze:10x10:9003:pits", "maze:15x18:9004:pits"),
    *("maze:20x20:9005:pits", "maze:20x20:9006:pits"),
)
TIMED_SHARE = 0.2  # of the training time


def steps_in(game: Game, agent: str, training: float) -> int:
    """By this thread's CPU time. The first steps are the dearest, so this errs on the low side."""
    run = rlplay.new_run(game, agent, seed=99)
    run.warm_up()
    started = time.thread_time()
    while (spent := time.thread_time() - started) < TIMED_SHARE * training:
        run.advance(10_000)
    return int(run.steps * training / spent)


def final_score(_: None, job: tuple[Game, str, int, int]) -> float:
    game, agent, steps, seed = job
    run = rlplay.new_run(game, agent, seed=seed)
    run.advance(steps)
    return run.measure().score or 0.0


def scores(
    agents: tuple[str, ...], games: list[Game], goal: float, seeds: int, training: float
) -> Iterator[Figure]:
    for agent in agents:
        passes = {}
        for game in games:
            steps = steps_in(game, agent, training)
            with Workers(None) as pool:
                jobs = [(game, agent, steps, seed) for seed in range(seeds)]
                passes[game.name] = sum(score >= goal for _, score in pool.run(final_score, jobs))
        for name, count in passes.items():
            if count < seeds:
                yield Figure(f"  {agent} on {name}", count, f"of {seeds}")
        name = f"{agent}: seeds at {goal} or more, in the worst of {len(games)} worlds"
        yield Figure(name, min(passes.values()), f"of {seeds}", at_least=0.95 * seeds)


def fluidity() -> Iterator[Figure]:
    """A frame at 20 a second has 50 ms for its steps and for all that the panes ask."""
    for agent in PLANNING:
        run = rlplay.new_run("maze:100x100:9007", agent, seed=0)
        run.warm_up()
        learner, frames = run.learner, []

        def frame() -> None:
            run.advance(1000)  # noqa: B023
            learner.explain(), learner.panels(), learner.status(), learner.unknown_states()  # noqa: B023

        for _ in range(20):
            run.advance(100_000)
            frames.append(seconds(frame))
        rate = run.steps / run.biography.seconds
        yield Figure(f"{agent} at 100x100", rate, "steps/s")
        yield Figure("  slowest 1,000 steps with its panes", 1000 * max(frames), "ms", at_most=50)


def measure(seeds: int = 20, training: float = 1.0) -> Iterator[Figure]:
    yield from fluidity()
    built_in = map(rlplay.load_game, sorted(BUILT_IN_GAMES.glob("*.toml")))
    grids: list[Game] = [game for game in built_in if isinstance(game, World) and game.grid]
    small = [game for game in grids if game.name in ("book", "robomouse")]
    yield from scores(WITH_FEATURES, small, 0.9, seeds, training)
    yield from scores(TABULAR, [*grids, *map(rlplay.load_game, MAZES)], 0.98, seeds, training)


if __name__ == "__main__":
    for figure in measure(int(sys.argv[1]), float(sys.argv[2])):
        print(figure, flush=True)
