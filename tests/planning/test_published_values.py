"""The textbooks' worlds have the textbooks' values.

The figures are from Russell and Norvig's Artificial Intelligence: A Modern Approach, Sutton and
Barto's Reinforcement Learning: An Introduction, UC Berkeley's CS188 and Gymnasium. Those with six
places were worked out by an independent solver. A map's rows are joined by /.
"""

import numpy as np
import pytest

import rlplay
from rlplay.agents.planning.bellman import evenly
from rlplay.agents.planning.exact import Solver, start_value
from rlplay.training.solution import METHODS

OPTIMAL = {
    "book-3e": (
        ".811558 .867808 .917808 1 / .761558 # .660274 -1 / .705308 .655308 .611416 .387925",
        "EEEX/N#NX/NWWW",
    ),
    "book-4e": (
        ".851558 .907808 .957808 0 / .801558 # .700274 0 / .745308 .695308 .651416 .427925",
        "EEEX/N#NX/NWWW",
    ),
    "book": (
        ".644969 .74438 .847766 1 / .566314 # .571859 -1 / .490684 .430844 .475471 .277296",
        "EEEX/N#NX/NWNW",
    ),
    "bridge": (
        "# -100 -100 -100 -100 -100 # / 1 -17.28 -30.4416 -36.55872 -25.776 -10.8 10 /"
        "# -100 -100 -100 -100 -100 #",
        "#XXXXX#/XWWEEEX/#XXXXX#",
    ),
    "ledge": (
        "4.906552 5.654464 6.523685 7.525106 8.656329 / 4.374974 4.983439 5.760852 6.836553 10 /"
        "-100 -100 -100 -100 -100",
        "EEEES/NNNNX/XXXXX",
    ),
    "teleports": (
        """21.977485 24.419428 21.977485 19.419428 17.477485 /
           19.779737 21.977485 19.779737 17.801763 16.021587 /
           17.801763 19.779737 17.801763 16.021587 14.419428 /
           16.021587 17.801763 16.021587 14.419428 12.977485 /
           14.419428 16.021587 14.419428 12.977485 11.679737""",
        None,
    ),
}
RANDOM = {
    "teleports": """ 3.308996  8.789292  4.427619  5.322368  1.492179 /
                     1.521588  2.992318  2.25014   1.907572   .547403 /
                      .050822   .738171   .673113   .358186  -.403141 /
                     -.973592  -.435495  -.354882  -.585605 -1.183075 /
                    -1.857701 -1.345231 -1.229267 -1.422918 -1.975179""",
    "corners": "0 -14 -20 -22 / -14 -18 -20 -20 / -20 -20 -18 -14 / -22 -20 -14 0",
}


def assert_values(result, expected):
    rows = [[np.nan if w == "#" else float(w) for w in row.split()] for row in expected.split("/")]
    np.testing.assert_allclose(np.array(result["values"], float), rows, atol=1e-6)


@pytest.mark.parametrize("game", OPTIMAL)
@pytest.mark.parametrize("method", ["value", "q-value", "policy"])
def test_the_solver_and_each_planner_find_the_optimum(cli, game, method):
    values, policy = OPTIMAL[game]
    solved = cli.json("solve", game, "--method", method)
    swept = cli.json("train", game, METHODS[method].name, "--seconds", 1000, "--no-save")
    for result in (solved, swept):
        assert_values(result, values)
        assert policy in (None, "/".join("".join(a or "#" for a in r) for r in result["policy"]))


@pytest.mark.parametrize("method", ["value", "q-value"])
@pytest.mark.parametrize(
    ("sweeps", "values"),
    [
        (0, "0 0 0 0 / 0 # 0 0 / 0 0 0 0"),
        (2, "0 0 .72 1 / 0 # 0 -1 / 0 0 0 0"),
        (3, "0 .5184 .7848 1 / 0 # .4284 -1 / 0 0 0 0"),
        (100, OPTIMAL["book"][0]),
    ],
)
def test_sweeps_from_zero(cli, method, sweeps, values):
    result = cli.json("solve", "book", "--method", method, "--sweeps", sweeps)
    assert_values(result, values)
    assert max(result["q"]["3,3"].values()) == result["values"][0][2]


@pytest.mark.parametrize("game", RANDOM)
@pytest.mark.parametrize("sweeps", [(), ("--sweeps", 2000)])
def test_the_random_policy(cli, game, sweeps):
    assert_values(cli.json("solve", game, "--method", "evaluate", *sweeps), RANDOM[game])


def test_the_19_state_walk(cli):
    values = cli.json("solve", "random-walk", "--method", "evaluate")["values"]
    assert [values[str(i)] for i in range(1, 20)] == pytest.approx(np.arange(-9, 10) / 10)


@pytest.mark.parametrize(
    ("game", "gamma", "value"),
    [
        ("cliff", 1, -13),
        ("cliff", 0.99, -12.247898),
        ("cliff", 0.9, -7.458134),
        ("windy", 1, -15),
        ("dyna-maze", 0.95, 0.513342),
        ("frozen-lake", 0.9, 0.068891),
        ("frozen-lake", 0.99, 0.542026),
        ("frozen-lake", 1, 0.823529),
        ("frozen-lake-8x8", 0.9, 0.006411),
        ("frozen-lake-8x8", 0.99, 0.41464),
        ("frozen-lake-8x8", 1, 1),
    ],
)
def test_the_value_of_the_start(game, gamma, value):
    assert rlplay.solve(game, gamma=gamma).start_value == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(
    ("game", "steps", "chance"),
    [
        ("frozen-lake", 100, 0.74419),
        ("frozen-lake-8x8", 200, 0.91322),
        ("frozen-lake-8x8", 100, 0.640719),
    ],
)
def test_the_best_chance_within_a_step_limit(game, steps, chance):
    assert rlplay.solve(game, sweeps=steps, gamma=1).start_value == pytest.approx(chance, abs=1e-6)


@pytest.mark.parametrize(("game", "value"), [("cliff", -50.8), ("windy", -17.053)])
def test_the_price_of_exploring_one_step_in_ten(game, value):
    best = rlplay.solve(game)
    mdp, policy = best.world.mdp, 0.9 * evenly(best.greedy) + 0.1 * evenly(best.world.legal)
    assert start_value(mdp, Solver(mdp).policy_values(policy, 1)) == pytest.approx(value, abs=0.05)
