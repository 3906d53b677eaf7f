"""Gymnasium's games here, and our games there, beside Gymnasium's own environments."""

from collections.abc import Iterator
from functools import partial

import gymnasium
import numpy as np

import rlplay
from benchmarks.harness import Figure, seconds

STEPS = 30_000


def steps_a_second(name: str) -> float:
    """With random actions, and no learning."""
    env = gymnasium.make(name)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=STEPS).tolist()

    def walk() -> None:
        env.reset(seed=0)
        for action in actions:
            if any(env.step(action)[2:4]):
                env.reset()

    return STEPS / seconds(walk, 2)


def measure() -> Iterator[Figure]:
    yield Figure("gym:Taxi-v4: loading", seconds(partial(rlplay.load_game, "gym:Taxi-v4"), 2), "s")
    run = rlplay.new_run("gym:Taxi-v4", "q-learning", seed=1)
    run.train(seconds=1)
    yield Figure("gym:Taxi-v4: Q-learning here", run.steps / run.biography.seconds, "steps/s")
    yield Figure("Taxi-v4: Gymnasium's steps alone", steps_a_second("Taxi-v4"), "steps/s")
    ours, theirs = map(
        steps_a_second, ("rlplay.envs:rlplay/frozen-lake-8x8-v0", "FrozenLake8x8-v1")
    )
    yield Figure("rlplay/frozen-lake-8x8-v0", ours, "steps/s")
    yield Figure("FrozenLake8x8-v1", theirs, "steps/s")
