"""Q-learning beside JAX and Gymnasium loops, and short traces beside dense ones."""

import time
from collections.abc import Iterator
from pathlib import Path

import gymnasium
import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.harness import Figure, command_json, seconds

ALPHA, GAMMA, EPSILON, LAMBDA, STEP_LIMIT = 0.1, 0.99, 0.3, 0.8, 100
SIDE = 100


def rlplay_rate(game: str, agent: str, steps: int, **settings: object) -> float:
    assignments = [word for item in settings.items() for word in ("--set", "{}={}".format(*item))]
    words = "train", game, agent, "--steps", steps, "--no-save", *assignments
    return max(steps / command_json(*words, "--seed", seed)["seconds"] for seed in range(3))


def gymnasium_rate(steps: int = 50_000) -> float:
    env, luck = gymnasium.make("FrozenLake8x8-v1"), np.random.default_rng(0)
    q, (state, _) = np.zeros((64, 4)), env.reset(seed=0)
    started = time.perf_counter()
    for _ in range(steps):
        best = np.flatnonzero(q[state] == q[state].max())
        action = luck.integers(4) if luck.random() < EPSILON else luck.choice(best)
        after, reward, terminated, truncated, _ = env.step(action)
        q[state, action] += ALPHA * (reward + GAMMA * q[after].max() - q[state, action])
        state = env.reset()[0] if terminated or truncated else after
    return steps / (time.perf_counter() - started)


def jax_rate(pared_down: bool, steps: int = 3_000_000) -> float:
    """The luck is drawn in one batch, which is far faster than a key for each step. Pared
    down, it uses one random word a step, and takes the first of any tied actions."""
    model = gymnasium.make("FrozenLake8x8-v1").unwrapped.P
    outcomes = np.array([[(model[s][a] * 3)[:3] for a in range(4)] for s in range(64)])
    nexts, rewards, ends = (jnp.array(outcomes[..., column]) for column in (1, 2, 3))
    nexts, ends = nexts.astype(int), ends.astype(bool)

    def step(carry, luck):
        q, state, age = carry
        if pared_down:
            explores, slip = (luck >> 16) < EPSILON * 2**16, (luck >> 2 & 0x3FFF) % 3
            action = jnp.where(explores, (luck & 3).astype(int), q[state].argmax())
        else:
            allowed = (luck[0] < EPSILON) | (q[state] == q[state].max())
            action, slip = jnp.where(allowed, luck[2:], -1).argmax(), (3 * luck[1]).astype(int)
        after = nexts[state, action, slip]
        target = rewards[state, action, slip] + GAMMA * q[after].max()
        q = q.at[state, action].add(ALPHA * (target - q[state, action]))
        over = ends[state, action, slip] | (age + 1 >= STEP_LIMIT)
        return (q, jnp.where(over, 0, after), jnp.where(over, 0, age + 1)), None

    @jax.jit
    def train(key):
        luck = jax.random.bits(key, (steps,)) if pared_down else jax.random.uniform(key, (steps, 6))
        return jax.lax.scan(step, (jnp.zeros((64, 4)), 0, 0), luck)[0][0]

    return steps / seconds(lambda: train(jax.random.key(0)).block_until_ready(), repeats=3)


def dense_rate(steps: int = 20_000) -> float:
    """SARSA(λ) with replacing traces on the open grid, as textbooks write it."""
    luck, moves = np.random.default_rng(0), ((-1, 0), (0, 1), (1, 0), (0, -1))
    q, e = np.zeros((SIDE, SIDE, 4)), np.zeros((SIDE, SIDE, 4))

    def choose(cell):
        best = np.flatnonzero(q[cell] == q[cell].max())
        return luck.integers(4) if luck.random() < EPSILON else best[luck.integers(len(best))]

    cell = start = SIDE - 1, 0
    action, started = choose(cell), time.perf_counter()
    for _ in range(steps):
        after = tuple(
            min(max(at + by, 0), SIDE - 1) for at, by in zip(cell, moves[action], strict=True)
        )
        won, next_action = after == (0, SIDE - 1), choose(after)
        e[cell][action] = 1
        q += ALPHA * (won + GAMMA * q[after][next_action] - q[cell][action]) * e
        e *= 0 if won else GAMMA * LAMBDA
        cell, action = (start, choose(start)) if won else (after, next_action)
    return steps / (time.perf_counter() - started)


def open_grid(side: int) -> str:
    rows = [["."] * side for _ in range(side)]
    rows[0][-1], rows[-1][0] = "1", "S"
    path = Path(f"open-{side}.toml")
    cells = "\n".join(map(" ".join, rows))
    path.write_text(f'kind = "grid"\nnoise = 0\nrewards = "enter"\nmap = """\n{cells}\n"""\n')
    return str(path)


def measure() -> Iterator[Figure]:
    ours = rlplay_rate("frozen-lake-8x8", "q-learning", 20_000_000)
    yield Figure("q-learning on frozen-lake-8x8, rlplay train", ours, "steps/s")
    for name, theirs, target in (
        ("a jax.lax.scan loop", jax_rate(pared_down=False), 2),
        ("a pared-down scan", jax_rate(pared_down=True), 2),
        ("a Gymnasium loop", gymnasium_rate(), 700),
    ):
        yield Figure(f"  {name}", theirs, "steps/s")
        yield Figure("    rlplay / that", ours / theirs, "times", at_least=target)

    sarsa = {"method": "sarsa", "gamma": GAMMA, "lambda": LAMBDA, "epsilon": EPSILON}
    rates = {
        side: rlplay_rate(open_grid(side), "td-lambda", 3_000_000, alpha=ALPHA, **sarsa)
        for side in (SIDE, 3 * SIDE)
    }
    for side, rate in rates.items():
        yield Figure(f"SARSA(λ) on an open {side}x{side} grid, rlplay train", rate, "steps/s")
    dense = dense_rate()
    yield Figure(f"  dense NumPy traces on {SIDE}x{SIDE}", dense, "steps/s")
    yield Figure("  rlplay / dense", rates[SIDE] / dense, "times", at_least=100)
