"""A Gymnasium environment that lists its own model, rewritten as a game file of `kind = "mdp"`.

So it runs at compiled speed, and a save of it opens without Gymnasium. States and actions keep
their numbers. One more state, `end`, is where every terminating step leads.
"""

import json
import math
import re
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from rlplay.errors import RlplayError
from rlplay.rules.game_files import parse_game
from rlplay.rules.games import World
from rlplay.rules.listed import COLUMNS, MAX_STATES

if TYPE_CHECKING:
    from gymnasium import Env

GYM_PREFIX = "gym:"
GAMMA = 0.99
_TRIAL_STEPS, _TRIAL_STARTS = 500, 100


def load_gym(name: str) -> World:
    """`gym:FrozenLake-v1`, or with options, `gym:FrozenLake-v1,map_name=8x8,is_slippery=false`."""
    try:
        import gymnasium
    except ImportError as error:
        raise RlplayError("gym: games need Gymnasium. Run: pip install gymnasium") from error
    label, *assignments = map(str.strip, name[len(GYM_PREFIX) :].split(","))
    label = {known.lower(): known for known in gymnasium.registry}.get(label.lower(), label)
    options: dict[str, Any] = {}
    for assignment in assignments:
        if not (found := re.fullmatch(r"(\w+)\s*=\s*(.+)", assignment)):
            raise RlplayError(f"Write an option as KEY=VALUE, not {assignment[:40]!r}.")
        options[found[1]] = found[2]
        with suppress(ValueError):  # a number, true or false
            options[found[1]] = json.loads(found[2].lower())
    try:
        env = gymnasium.make(label, **options)
    except Exception as error:  # any environment's own code runs here
        raise RlplayError(f"Gymnasium cannot make {name[:200]}: {error}") from error
    with closing(env):
        return from_gymnasium(env, GYM_PREFIX + ",".join([label, *assignments]))


def from_gymnasium(env: "Env[Any, Any]", name: str = "") -> World:
    """`env.unwrapped.P[s][a]` must list (probability, next state, reward, terminated).

    It plays a few hundred steps in `env`, to check that `P` is the whole truth.
    """
    from gymnasium.spaces import Discrete

    name = name or GYM_PREFIX + (env.spec.id if env.spec else type(env.unwrapped).__name__)
    model, states, actions = (
        getattr(env.unwrapped, "P", None),
        env.observation_space,
        env.action_space,
    )
    if model is None or not isinstance(states, Discrete) or not isinstance(actions, Discrete):
        raise RlplayError(
            f"{name} does not list its transitions in env.unwrapped.P, with discrete states and "
            "actions. Those that do include gym:Taxi-v4, gym:FrozenLake-v1 and gym:CliffWalking-v1."
        )
    if states.start or actions.start or states.n >= MAX_STATES:
        raise RlplayError(f"{name} must have under {MAX_STATES:,} states, and count from 0.")
    try:
        rows = [
            f"{state} {action} {'end' if done else int(there)} {float(chance)!r} {float(reward)!r}"
            for state in range(states.n)
            for action in range(actions.n)
            for chance, there, reward, done in model[state][action]
        ]
    except (LookupError, TypeError, ValueError) as error:
        raise RlplayError(f"{name} must list P[s][a] for every state and action.") from error
    starts = _starts(env, name)
    # Taxi's fickle passenger acts too seldom for a short trial to catch.
    if getattr(env.unwrapped, "fickle_passenger", False) or not _keeps_to(model, env):
        raise RlplayError(f"{name} does things that its table of transitions, P, does not list.")
    limit = env.spec.max_episode_steps if env.spec else None
    lines = [
        'kind = "mdp"',
        f"about = {json.dumps(name[:200] + ', from Gymnasium.')}",
        f"gamma = {GAMMA}",
        f"step_limit = {limit}" if limit else "",
        'transitions = """',
        " ".join(COLUMNS),
        *rows,
        '"""\n\n[start]',
        *(f"{state} = {weight:.15g}" for state, weight in starts.items()),
    ]
    world = parse_game("\n".join(lines) + "\n", name)
    assert isinstance(world, World)
    return world


def _starts(env: "Env[Any, Any]", name: str) -> dict[int, float]:
    """How likely each first state is, beside the likeliest."""
    if (listed := getattr(env.unwrapped, "initial_state_distrib", None)) is not None:
        chances = np.asarray(listed, float)
        return {int(state): chances[state] / chances.max() for state in np.flatnonzero(chances)}
    seen = {int(env.reset(seed=seed)[0]) for seed in range(_TRIAL_STARTS)}
    if len(seen) > 1:
        raise RlplayError(f"{name} starts at random, so it needs an initial_state_distrib.")
    return dict.fromkeys(seen, 1.0)


def _keeps_to(model: Any, env: "Env[Any, Any]") -> bool:
    """A wrapper, or code in `step`, can make an environment differ from its table."""
    env.action_space.seed(0)
    state, _ = env.reset(seed=0)
    for _step in range(_TRIAL_STEPS):
        action = env.action_space.sample()
        reached, paid, ended, cut_short, _ = env.step(action)
        if not any(
            there == reached and done == ended and math.isclose(reward, paid, rel_tol=1e-6)
            for _chance, there, reward, done in model[state][action]
        ):
            return False
        state = env.reset()[0] if ended or cut_short else reached
    return True
