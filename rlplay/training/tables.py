"""A world's values, Q-table and greedy policy, as arrays and by name."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlplay.agents.planning.bellman import tied_for_best
from rlplay.agents.planning.exact import Solver
from rlplay.kernels.records import Flags, Floats, Ints32
from rlplay.rules.games import World
from rlplay.rules.grid import COMPASS, EXIT_ACTION, Cell


@dataclass(frozen=True)
class Tables:
    world: World
    q: Floats  # [states, max_actions]; only the entries in `world.legal` mean anything
    values: Floats  # [states]
    followed: Floats | None = None  # a passive agent's policy; it learns `values`, and no Q

    @cached_property
    def greedy(self) -> Flags:
        """[states, max_actions]: the actions that tie for best, or that a fixed policy takes."""
        if self.followed is not None:
            return self.followed > 0
        return tied_for_best(self.q, self.world.legal)

    @cached_property
    def policy(self) -> Ints32:
        """[states]: one greedy action. Among ties, one that leads towards the end."""
        return Solver(self.world.mdp).one_of(self.greedy)

    def as_json(self) -> dict[str, Any]:
        """On a grid, `values` and `policy` are rows from the top, with None for a wall.

        JSON has no infinity, so an unbounded value is None too.
        """
        layout, grid = self.world.layout, self.world.grid
        counts, chosen = self.world.mdp.action_counts.tolist(), self.policy
        q = {
            layout.state_name(state): {
                layout.action_name(state, action): row[action] for action in range(counts[state])
            }
            for state, row in enumerate(_finite(self.q).tolist())
            if counts[state] and self.followed is None
        }
        if grid is None:
            names = [layout.state_name(state) for state in range(len(counts))]
            policy = {names[s]: layout.action_name(s, a) for s, a in enumerate(chosen) if counts[s]}
            values = dict(zip(names, _finite(self.values).tolist(), strict=True))
            return {"values": values, "q": q, "policy": policy}
        off_limits = np.isin(grid.cells, (Cell.WALL, Cell.CLIFF))
        letters = np.array(list(COMPASS), object)[chosen[:-1].reshape(off_limits.shape)]
        letters[grid.cells == Cell.EXIT] = EXIT_ACTION
        numbers = _finite(self.values[:-1]).reshape(off_limits.shape)
        letters[off_limits] = numbers[off_limits] = None
        return {"values": numbers.tolist(), "q": q, "policy": letters.tolist()}


def _finite(numbers: Floats) -> NDArray[Any]:
    boxed = numbers.astype(object)
    boxed[~np.isfinite(numbers)] = None
    return boxed
