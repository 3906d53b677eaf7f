"""The ways to explore a world, as settings."""

from rlplay.agents.settings import EPSILON, GAMMA, INITIAL, Number, Setting, Settings, Shorthand
from rlplay.rules.games import World

BONUS = Number(
    "bonus",
    "The k of the exploration function f(u, n) = u + k/(n + 1), used to choose and in the update. "
    "The usual k/n has no value for an untried action. 0 is off.",
    0.0,
    True,
    "k",
    high=1e12,
)
_LONGEST_HOPE = 1000  # steps; stands in for 1 / (1 − γ) at γ = 1
_FEW_STATES = 40
_WAYS = {
    "epsilon-greedy": "epsilon-greedy acts at random now and then, for ever",
    "optimism": "optimism starts every value too high, so the untried looks best",
    "bonus": "bonus adds k/(n + 1) to an action tried n times",
}


def off_policy_epsilon(world: World) -> Number:
    """A larger world needs more daring, or a far route that began unluckily is never retried."""
    return EPSILON if (world.mdp.action_counts > 0).sum() < _FEW_STATES else EPSILON.at(0.5)


def best_imaginable(world: World, chosen: Settings) -> float:
    """A value that no state exceeds: the best reward, or if it can be had again, R / (1 − γ)."""
    mdp, gamma = world.mdp, GAMMA.parse(chosen.get("gamma", world.gamma))
    repeated = mdp.reward.max(where=mdp.action_counts[mdp.next_state] > 0, initial=0)
    horizon = 1 / max(1 - gamma, 1 / _LONGEST_HOPE)
    return min(float(f"{max(mdp.reward.max(), repeated * horizon):.12g}"), INITIAL.high)


def optimistic_start(world: World, chosen: Settings) -> Setting:
    purpose = "The value that every entry starts at. A high one makes the untried look best."
    return Number(INITIAL.name, purpose, best_imaginable(world, chosen), low=-1e9, high=1e9)


def exploration_choice(world: World, chosen: Settings, with_bonus: bool) -> Setting:
    """One word for one way to explore, with the other ways switched off."""
    hope = best_imaginable(world, chosen)
    off = {"epsilon": 0.0, "initial": 0.0, "bonus": 0.0}
    implies = {
        "epsilon-greedy": {"initial": 0.0, "bonus": 0.0},
        "optimism": off | {"initial": hope},
        "bonus": off | {"bonus": hope or 1.0},
    }
    ways = [way for way in _WAYS if with_bonus or way != "bonus"]
    purpose = f"Explore in one way only: {'; '.join(map(_WAYS.__getitem__, ways))}."
    purpose += " as-set mixes them, as the other settings say."
    return Shorthand("exploration", purpose, "as-set", options=("as-set", *ways), implies=implies)
