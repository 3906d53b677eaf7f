"""Small random worlds, against trying every policy in exact arithmetic."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

import rlplay
from rlplay.kernels import without_compiling
from rlplay.rules.game_files import parse_game

NEARLY_ONE = 1 - Fraction(1, 10**15)  # at this γ, a value is vast exactly if it is unbounded at 1


def random_model(seed):
    """model[state][action] lists (next state, probability, reward). The last state is the end."""
    luck = random.Random(seed)
    states, sign = luck.randint(1, 4), luck.choice([(-1,), (1,), (-1, -1, 1)])

    def outcomes():
        chances = luck.choice([(4,), (4,), (1, 3), (2, 1, 1)])
        pays = luck.random() < 0.6
        return [
            (
                luck.randint(0, states),
                Fraction(chance, 4),
                pays * luck.choice(sign) * luck.randint(1, 9999),
            )
            for chance in chances
        ]

    return [[outcomes() for _ in range(luck.randint(1, 3))] for _ in range(states)]


def as_world(model):
    rows = (
        f"s{state} a{action} s{there} {chance} {reward}"
        for state, actions in enumerate(model)
        for action, outcomes in enumerate(actions)
        for there, chance, reward in outcomes
    )
    return parse_game('kind = "mdp"\ntransitions = """\n' + "\n".join(rows) + '"""', "random")


def values_of(chain, gamma):
    """Gauss–Jordan elimination of V = R + γ·T·V."""
    size = len(chain)
    rows = [[Fraction(i == j) for j in range(size + 1)] for i in range(size)]
    for row, outcomes in zip(rows, chain, strict=True):
        for there, chance, reward in outcomes:
            row[size] += chance * reward
            row[there] -= gamma * chance * (there < size)
    for i in range(size):
        rows[i] = [x / rows[i][i] for x in rows[i]]
        for j in set(range(size)) - {i}:
            rows[j] = [x - rows[j][i] * y for x, y in zip(rows[j], rows[i], strict=True)]
    return [float(row[size]) for row in rows]


def assert_same(found, expected):
    found, expected = np.array(found[: len(expected)]), np.array(expected)
    finite = abs(expected) < 1e9
    assert np.isfinite(found).tolist() == finite.tolist()
    assert found[finite] == pytest.approx(expected[finite], rel=1e-7, abs=1e-5)


@pytest.mark.parametrize("gamma", [0, 0.5, 0.99, 0.9999, 1])
def test_the_solver_agrees(gamma):
    exactly = min(Fraction(str(gamma)), NEARLY_ONE)
    for seed in range(150 if gamma == 1 else 25):
        model = random_model(seed)
        world, best = as_world(model), rlplay.solve(as_world(model), gamma=gamma)
        every = [values_of(chain, exactly) for chain in itertools.product(*model)]
        assert_same(best.values, np.max(every, axis=0))
        if not best.unbounded.any():
            followed = [actions[a] for actions, a in zip(model, best.policy, strict=False)]
            assert_same(best.values, values_of(followed, exactly))
        mixed = [[(s, p / len(row), r) for each in row for s, p, r in each] for row in model]
        assert_same(rlplay.solve(world, "evaluate", gamma=gamma).values, values_of(mixed, exactly))


@pytest.mark.parametrize("method", ["value", "policy", "evaluate"])
@pytest.mark.parametrize("sweeps", [None, 30])
def test_the_same_answers_come_without_compiling(method, sweeps):
    for seed in range(20):
        world = as_world(random_model(seed))
        compiled = rlplay.solve(world, method, sweeps=sweeps, gamma=1).as_json()
        with without_compiling():
            assert rlplay.solve(world, method, sweeps=sweeps, gamma=1).as_json() == compiled


@pytest.mark.parametrize("agent", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize("gamma", [0.9, 1])
def test_a_planner_ends_with_the_answer_or_says_why_not(agent, gamma):
    for seed in range(60):
        world = as_world(random_model(seed))
        run, best = rlplay.new_run(world, agent, {"gamma": gamma}), rlplay.solve(world, gamma=gamma)
        run.advance(50_000)
        status = run.learner.status()
        assert run.learner.finished()
        assert ("unbounded" in status) == best.unbounded.any()
        if "set γ below 1" not in status:
            assert_same(run.tables.values, best.values)
        assert gamma == 1 or status.startswith("settled after")


@pytest.mark.parametrize("game", ["maze:21x14:3:pits", "maze:40x40:5", "four-rooms", "gym:Taxi-v4"])
def test_larger_worlds_agree_with_a_linear_program(game):
    from scipy.optimize import linprog
    from scipy.sparse import csr_array

    best = rlplay.solve(game)
    mdp, rows = best.world.mdp, np.flatnonzero(best.world.legal)
    pairs = np.repeat(np.arange(best.q.size), np.diff(mdp.first_outcome))
    shape, acting = (best.q.size, len(best.q)), mdp.action_counts > 0
    ahead = csr_array((best.gamma * mdp.probability, (pairs, mdp.next_state)), shape)
    here = csr_array((np.ones(len(rows)), (rows, rows // mdp.max_actions)), shape)
    rewards = np.bincount(pairs, mdp.probability * mdp.reward, best.q.size)
    # The least V such that V(s) ≥ R + γ·T·V for every action.
    bounds = [(-math.inf, math.inf) if acts else (0, 0) for acts in acting]
    least = linprog(acting * 1.0, (ahead - here)[rows], -rewards[rows], bounds=bounds)
    assert best.values == pytest.approx(least.x, abs=1e-5)
