"""Published results of learning, repeated with the published settings."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rlplay.agents.registry import AGENTS
from rlplay.agents.settings import Settings
from rlplay.rules.recording import Recording
from rlplay.training.published.check import (
    CS188,
    SUTTON_BARTO,
    UNPUBLISHED,
    Check,
    built_in_world,
    rows_of,
)
from rlplay.training.replay import Answers, Replay
from rlplay.training.run import FOREVER, Run

RUNS = 300
_CLIFF = {"sarsa": -25, "q-learning": -50}
_DYNA = {0: 25, 5: 5, 50: 3}  # planning steps: episodes to learn
_WALK = {  # λ and α: RMS error
    (0, 0): 0.548,
    (0, 0.8): 0.35,
    (0.4, 0.7): 0.275,
    (0.8, 0.27): 0.26,
    (0.9, 0.2): 0.285,
    (0.95, 0.12): 0.335,
}
_HEADER = "episode,state,action,next_state,reward "
_FOUR_EPISODES = """1,B,east,C,-1 1,C,east,D,-1 1,D,exit,x,10 2,B,east,C,-1 2,C,east,D,-1
    2,D,exit,x,10 3,E,north,C,-1 3,C,east,D,-1 3,D,exit,x,10 4,E,north,C,-1 4,C,east,A,-1
    4,A,exit,x,-10"""


def homework() -> Iterator[Check]:
    def a_to_e(name: str, published: str, answers: Answers) -> Check:
        ours = [answers.values[state] for state in "ABCDE"]
        return Check(CS188, f"A to E: {name}", rows_of(published), [[*ours]], 0)

    yield a_to_e("direct evaluation", "-10 8 4 10 -2", _replay("direct-eval", _FOUR_EPISODES))
    modelled = _replay("model-based", _FOUR_EPISODES)
    yield a_to_e("the learned model", "-10 3 4 10 3", modelled)
    chance = modelled.model["C"]["east"]["D"]["T"]
    yield Check(CS188, "A to E: T(C, east, D)", [[0.75]], [[chance]], 0)
    passive = _replay("passive-td", _FOUR_EPISODES)
    yield a_to_e("TD at α = 0.5", "-5 -1 1.5625 8.75 1.75", passive)._replace(source=UNPUBLISHED)
    stepped = _replay("passive-td", "1,B,east,C,-2 1,C,east,D,-2", "A,0 B,0 C,0 D,8 E,0")
    yield a_to_e("two TD updates at α = 0.5", "0 -1 3 8 0", stepped)


def cliff_walking(runs: int = RUNS) -> Iterator[Check]:
    for agent, published in _CLIFF.items():
        returns = []
        for run in _runs("cliff", agent, {"alpha": 0.5, "epsilon": 0.1}, runs):
            run.advance(FOREVER, episodes=500)
            returns.append(run.curve.reward[400:].mean())
        name = f"cliff: {agent}'s late return"
        yield Check(SUTTON_BARTO, name, [[published]], [[float(np.mean(returns))]], 4)


def dyna_maze(runs: int = RUNS) -> Iterator[Check]:
    for planning, published in _DYNA.items():
        lengths, settings = [], {"alpha": 0.1, "epsilon": 0.1, "planning": planning}
        for run in _runs("dyna-maze", "dyna-q", settings, runs):
            run.advance(FOREVER, episodes=50)
            lengths.append(run.curve.length)
        first = 1 + int(np.argmax([*(np.mean(lengths, axis=0) < 25), True]))
        name = f"dyna-maze: episodes to learn, planning {planning}"
        yield Check(SUTTON_BARTO, name, [[published]], [[first]], 3)


def random_walk(runs: int = RUNS) -> Iterator[Check]:
    world = built_in_world("random-walk")
    inner = np.flatnonzero(world.mdp.action_counts).tolist()
    true = np.array([(int(world.layout.state_name(state)) - 10) / 10 for state in inner])
    for (fading, alpha), published in _WALK.items():
        errors, settings = [], {"lambda": fading, "alpha": alpha, "traces": "accumulating"}
        for run in _runs("random-walk", "passive-td", settings, runs):
            for _ in range(10):
                run.advance(FOREVER, episodes=1)
                errors.append(run.learner.state_values()[inner] - true)
        error = float(np.sqrt(np.square(errors).mean(axis=1)).mean())
        name = f"random-walk: error at λ = {fading}, α = {alpha}"
        yield Check(SUTTON_BARTO, name, [[published]], [[error]], 0.015)


def checks() -> Iterator[Check]:
    for experiment in (homework, cliff_walking, dyna_maze, random_walk):
        yield from experiment()


def _runs(game: str, agent: str, settings: Settings, count: int) -> Iterator[Run]:
    world, settings = built_in_world(game), settings | {"preset": "textbook"}
    return (Run(world, AGENTS[agent], settings, seed) for seed in range(count))


def _replay(agent: str, steps: str, values: str = "") -> Answers:
    with TemporaryDirectory() as folder:
        episodes, initial = Path(folder, "episodes.csv"), Path(folder, "initial.csv")
        episodes.write_text("\n".join((_HEADER + steps).split()), "utf-8")
        initial.write_text("\n".join(f"state,value {values}".split()), "utf-8")
        recording = Recording(episodes, initial if values else None, None)
    return Replay(recording, AGENTS[agent], {}, 0).answers()
