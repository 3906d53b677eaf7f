"""Published values of known worlds."""

from collections.abc import Iterator
from importlib.util import find_spec

from rlplay.agents.planning.bellman import evenly, q_from
from rlplay.agents.planning.exact import Solver, start_value
from rlplay.agents.planning.planners import ValueIteration
from rlplay.rules.catalog import load_game
from rlplay.rules.games import World
from rlplay.training.published.check import (
    CS188,
    GYMNASIUM,
    RUSSELL_NORVIG,
    SUTTON_BARTO,
    UNPUBLISHED,
    Check,
    built_in_world,
    rows_of,
)
from rlplay.training.run import Run
from rlplay.training.solution import solve_by_sweeps
from rlplay.training.tables import Tables
from rlplay.training.truth import Truth

_OPTIMAL = (
    (RUSSELL_NORVIG, "book-3e", 5e-4, ".812 .868 .918 1 / .762 # .66 -1 / .705 .655 .611 .388"),
    (
        RUSSELL_NORVIG,
        "book-4e",
        5e-5,
        ".8516 .9078 .9578 0 / .8016 # .7003 0 / .7453 .6953 .6514 .4279",
    ),
    (
        SUTTON_BARTO,
        "teleports",
        0.005,
        """21.98 24.42 21.98 19.42 17.48 / 19.78 21.98 19.78 17.8 16.02 /
           17.8 19.78 17.8 16.02 14.42 / 16.02 17.8 16.02 14.42 12.98 /
           14.42 16.02 14.42 12.98 11.68""",
    ),
    (
        UNPUBLISHED,
        "bridge",
        0.005,
        """# -100 -100 -100 -100 -100 # / 1 -17.28 -30.44 -36.56 -25.78 -10.8 10 /
           # -100 -100 -100 -100 -100 #""",
    ),
    (
        UNPUBLISHED,
        "ledge",
        5e-4,
        "4.907 5.654 6.524 7.525 8.656 / 4.375 4.983 5.761 6.837 10 / -100 -100 -100 -100 -100",
    ),
)
_RANDOM = {
    "teleports": """3.31 8.79 4.43 5.32 1.49 / 1.52 2.99 2.25 1.91 .55 / .05 .74 .67 .36 -.4 /
                    -.97 -.44 -.35 -.59 -1.18 / -1.86 -1.35 -1.23 -1.42 -1.98""",
    "corners": "0 -14 -20 -22 / -14 -18 -20 -20 / -20 -20 -18 -14 / -22 -20 -14 0",
}
_BOOK_BY_SWEEPS = {
    2: "0 0 .72 1 / 0 # 0 -1 / 0 0 0 0",
    3: "0 .52 .78 1 / 0 # .43 -1 / 0 0 0 0",
    100: ".64 .74 .85 1 / .57 # .57 -1 / .49 .43 .48 .28",
}
_SHORTEST = {"cliff": 13, "windy": 15, "dyna-maze": 14}
_LAKES = {"frozen-lake": (100, 0.74), "frozen-lake-8x8": (200, 0.91)}


def checks() -> Iterator[Check]:
    for source, name, tolerance, values in _OPTIMAL:
        ours = _truth(name).optimal.as_json()["values"]
        yield Check(source, f"{name}: optimal values", rows_of(values), ours, tolerance)
    for sweeps, values in _BOOK_BY_SWEEPS.items():
        swept = solve_by_sweeps(Run(built_in_world("book"), ValueIteration, seed=0), sweeps)
        name = f"book: after {sweeps} sweeps"
        yield Check(CS188, name, rows_of(values), swept.as_json()["values"], 0.005)
    for name, values in _RANDOM.items():
        truth = _truth(name)
        world, worth = truth.world, truth.values_of(evenly(truth.world.legal))
        ours = Tables(world, q_from(world.mdp, worth, world.gamma), worth).as_json()["values"]
        yield Check(SUTTON_BARTO, f"{name}: the random policy", rows_of(values), ours, 0.005)
    for name, steps in _SHORTEST.items():
        length = _episode_length(_truth(name), epsilon=0)
        yield Check(SUTTON_BARTO, f"{name}: shortest path", [[steps]], [[length]], 1e-6)
    length = _episode_length(_truth("windy"), epsilon=0.1)
    yield Check(SUTTON_BARTO, "windy: steps at ε = 0.1", [[17]], [[length]], 0.5)
    for name, (steps, chance) in _LAKES.items():
        best = _best_within(built_in_world(name), steps)
        yield Check(GYMNASIUM, f"{name}: best chance in {steps} steps", [[chance]], [[best]], 0.005)
    if find_spec("gymnasium"):
        taxi = load_game("gym:Taxi-v4")
        assert isinstance(taxi, World)
        best = _best_within(taxi, 200)
        yield Check(UNPUBLISHED, "gym:Taxi-v4: best return", [[7.93]], [[best]], 0.005)


def _truth(name: str) -> Truth:
    world = built_in_world(name)
    return Truth(world, world.gamma)


def _best_within(world: World, steps: int) -> float:
    return solve_by_sweeps(Run(world, ValueIteration, {"gamma": 1}, seed=0), steps).start_value


def _episode_length(truth: Truth, epsilon: float) -> float:
    """Acting ε-greedily on Q*: the value of the start, in a world where each step pays 1."""
    mdp = truth.world.mdp
    policy = (1 - epsilon) * evenly(truth.optimal.greedy) + epsilon * evenly(truth.world.legal)
    counting = mdp._replace(reward=mdp.reward * 0 + 1)
    return start_value(mdp, Solver(counting).policy_values(policy, 1))
