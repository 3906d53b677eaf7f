"""An episode by an agent that has stopped learning."""

from rlplay.kernels import Kernel
from rlplay.kernels.records import Flags
from rlplay.rules.luck import Luck, below, deal
from rlplay.rules.mdp import Walk


@Kernel
def outing(walk: Walk, best: Flags, gamma: float, luck: Luck, hand: int) -> float:
    """The discounted return on a `hand` of luck, taking one of each state's `best` actions."""
    walk.restart(hand)
    deal(luck, hand)
    total, discount = 0.0, 1.0
    while walk.action_count() and walk.now.age < walk.step_limit and discount > 1e-100:
        action = ties = 0
        for candidate in range(walk.action_count()):
            if best[walk.now.state, candidate]:
                ties += 1
                action = candidate if below(luck, ties) == 0 else action
        total += discount * walk.act(action).reward
        discount *= gamma
    return total
