"""A world's values, Q-table and greedy policy, as arrays and by name."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rlplay.kernels.records import Flags, Floats
from rlplay.rules.games import World
from rlplay.rules.grid import COMPASS, EXIT_ACTION, Cell

_TIE = 1e-9  # relative


@dataclass(frozen=True)
class Tables:
    world: World
    q: Floats  # [states, max_actions]; only the entries in `world.legal` mean anything
    values: Floats  # [states]

    @cached_property
    def greedy(self) -> Flags:
        """[states, max_actions]: the actions that tie for best."""
        best = self.q.max(axis=1, where=self.world.legal, initial=-np.inf, keepdims=True)
        tied: Flags = np.isclose(self.q, best, rtol=_TIE, atol=0)
        return self.world.legal & tied

    def as_json(self) -> dict[str, Any]:
        """On a grid, `values` and `policy` are rows from the top, with None for a wall."""
        layout, grid = self.world.layout, self.world.grid
        counts, chosen = self.world.mdp.action_counts.tolist(), self.greedy.argmax(axis=1)
        q = {
            layout.state_name(state): {
                layout.action_name(state, action): row[action] for action in range(counts[state])
            }
            for state, row in enumerate(self.q.tolist())
            if counts[state]
        }
        if grid is None:
            names = [layout.state_name(state) for state in range(len(counts))]
            policy = {names[s]: layout.action_name(s, a) for s, a in enumerate(chosen) if counts[s]}
            values = dict(zip(names, self.values.tolist(), strict=True))
            return {"values": values, "q": q, "policy": policy}
        off_limits = np.isin(grid.cells, (Cell.WALL, Cell.CLIFF))
        letters = np.array(list(COMPASS), object)[chosen[:-1].reshape(off_limits.shape)]
        letters[grid.cells == Cell.EXIT] = EXIT_ACTION
        numbers = self.values[:-1].reshape(off_limits.shape).astype(object)
        letters[off_limits] = numbers[off_limits] = None
        return {"values": numbers.tolist(), "q": q, "policy": letters.tolist()}
