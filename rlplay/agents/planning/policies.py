"""The fixed policies that can be evaluated: random, optimal, a save's, or a map of arrows."""

import numpy as np

from rlplay.agents.learner import Loans
from rlplay.agents.planning.bellman import evenly, q_from, tied_for_best
from rlplay.agents.planning.exact import Solver
from rlplay.agents.settings import SaveName, Settings
from rlplay.errors import RlplayError
from rlplay.kernels.records import Floats
from rlplay.rules.games import World


class PolicyName(SaveName):
    @property
    def allowed(self) -> str:
        return "random, optimal, a save, or a map of arrows (a file, or rows joined by /)"


POLICY = PolicyName(
    "policy", "The policy to evaluate.", "random", options=("random", "optimal"), borrows="policy"
)


def chosen_policy(world: World, settings: Settings, loans: Loans) -> Floats:
    """[states, max_actions] probabilities. Where a borrowed policy is silent, it acts at random."""
    if settings["policy"] == "random":
        return evenly(world.legal)
    if settings["policy"] == "optimal":
        solver, gamma = Solver(world.mdp), settings["gamma"]
        q = q_from(world.mdp, solver.optimal_values(gamma), gamma)
        return evenly(tied_for_best(q, world.legal))
    marked = loans.get("policy", {}).get("actions")
    if marked is None or marked.shape != world.legal.shape or marked.dtype != np.bool_:
        raise RlplayError(f"{settings['policy']} is not a policy for {world.name}.")
    marked = marked & world.legal
    return evenly(np.where(marked.any(axis=1, keepdims=True), marked, world.legal))
