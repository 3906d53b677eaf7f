"""Exact planning, beside quantecon's value iteration and modified policy iteration."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_array

import rlplay
from benchmarks.harness import RLPLAY, Figure, command_json, seconds
from rlplay.rules.games import World

ACCURACY = 1e-6  # what the peer is asked for; rlplay has one accuracy, and it is finer
_PEER_METHODS = ("value_iteration", "modified_policy_iteration")


def write_grid(name: str, side: int, walls: float = 0, extra: str = "", lanes: int = 0) -> str:
    """A start in one corner, +1 in the other with −1 below it, and walls at random.

    `lanes` adds a wall every so many rows, with a gap at alternate ends.
    """
    cells = np.where(np.random.default_rng(side).random((side, side)) < walls, "#", ".")
    cells = cells.astype(object)
    if lanes:
        cells[lanes::lanes] = "#"
        cells[lanes :: 2 * lanes, -1] = cells[2 * lanes :: 2 * lanes, 0] = "."
    cells[:3, -3:] = cells[-3:, :3] = "."
    cells[-1, 0], cells[0, -1], cells[1, -1] = "S", "1", "-1"
    rows = "\n".join(map(" ".join, cells))
    text = f'kind = "grid"\ngamma = 0.99\nnoise = 0.2\n{extra}\nmap = """\n{rows}\n"""\n'
    Path(f"{name}.toml").write_text(text, "utf-8")
    return f"{name}.toml"


def as_peer_problem(world: World) -> DiscreteDP:
    """In its sparse form. It needs an action in every state, so an end stays where it is."""
    mdp = world.mdp
    idle = np.flatnonzero(mdp.action_counts == 0)
    listed = world.legal.copy()
    listed[idle, 0] = True
    pairs = np.repeat(np.arange(listed.size), np.diff(mdp.first_outcome))
    rewards = np.bincount(pairs, mdp.probability * mdp.reward, listed.size)
    places = np.append(pairs, idle * mdp.max_actions), np.append(mdp.next_state, idle)
    chances = csr_array((np.append(mdp.probability, np.ones(len(idle))), places))
    rows = np.flatnonzero(listed)
    return DiscreteDP(rewards[rows], chances[rows], world.gamma, *np.nonzero(listed))


def side_by_side(label: str, game: str) -> Iterator[Figure]:
    world = rlplay.load_game(game)
    assert isinstance(world, World)
    problem, ours = as_peer_problem(world), rlplay.solve(world)
    # Its policy iteration is left out: on these worlds, it cycles among tied policies.
    solvers = [partial(problem.solve, m, epsilon=ACCURACY, max_iter=10**5) for m in _PEER_METHODS]
    gap = max(float(abs(solver().v - ours.values).max()) for solver in solvers)
    peer = min(map(seconds, solvers))
    yield Figure(f"{label}: quantecon's fastest method", peer, "s")
    ours_seconds = seconds(lambda: rlplay.solve(world).policy, 3)
    yield Figure(f"{label}: rlplay.solve, with its policy", ours_seconds, "s")
    yield Figure(f"{label}: share of quantecon's time", ours_seconds / peer, "", at_most=0.5)
    yield Figure(f"{label}: largest difference in value", gap, "", at_most=ACCURACY)


def whole_command(label: str, *words: str) -> Iterator[Figure]:
    def run() -> None:
        child = subprocess.Popen([*RLPLAY, "solve", *words], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
        peaks.append(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))

    peaks: list[float] = []
    yield Figure(f"{label}: the whole command", seconds(run), "s")
    yield Figure(f"{label}: peak memory", peaks[0], "MB", at_most=1000)


def measure() -> Iterator[Figure]:
    command_json("solve", "maze:99x99:1")  # compile
    yield Figure("book: the whole command", seconds(lambda: command_json("solve", "book"), 3), "s")
    if hasattr(os, "wait4"):  # first, since a child's peak counts this process's size
        yield from whole_command("maze:1000x1000:1 --json", "maze:1000x1000:1", "--json")
        yield from whole_command("open 1000x1000 --json", write_grid("huge", 1000, 0), "--json")
    yield from side_by_side("open 300x300", write_grid("open", 300, 0))
    yield from side_by_side(
        "open, steps cost 0.04", write_grid("toll", 300, 0, "step_reward = -0.04")
    )
    yield from side_by_side("one cell in five a wall", write_grid("walled", 300, 0.2))
    yield from side_by_side("winding lanes", write_grid("lanes", 300, lanes=20))
    yield from side_by_side("maze:300x300:1:pits", "maze:300x300:1:pits")
