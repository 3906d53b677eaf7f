"""A world's values, Q-table and greedy policy, as arrays and by name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlplay.agents.planning.bellman import tied_for_best
from rlplay.agents.planning.exact import Solver
from rlplay.kernels.records import Flags, Floats, Ints32
from rlplay.rules.games import World
from rlplay.rules.grid import COMPASS, EXIT_ACTION, Cell, Grid

_PIECE = 4096  # states


@dataclass(frozen=True)
class Tables:
    world: World
    q: Floats  # [states, max_actions]; only the entries in `world.legal` mean anything
    values: Floats  # [states]
    followed: Floats | None = None  # the policy that the values are of, if it is not the greedy one
    knows_q: bool = True  # a passive learner does not tell actions apart

    @cached_property
    def greedy(self) -> Flags:
        """[states, max_actions]: the actions that tie for best, or that a fixed policy takes."""
        if self.followed is not None:
            return self.followed > 0
        return tied_for_best(self.q, self.world.legal)

    @cached_property
    def policy(self) -> Ints32:
        """[states]: one greedy action. Among ties, one that leads towards the end."""
        return Solver(self.world.mdp).one_of(self.greedy, self.values)

    def as_json(self) -> dict[str, Any]:
        """`values`, `policy` and `q`. JSON has no infinity, so an unbounded value is None."""
        q = {name: row for piece in self.q_in_pieces() for name, row in piece.items()}
        return self.values_and_policy() | {"q": q}

    def values_and_policy(self) -> dict[str, Any]:
        """On a grid, rows from the top, with None for a wall. Otherwise by state name."""
        layout, grid, chosen = self.world.layout, self.world.grid, self.policy
        if grid is None:
            counts = self.world.mdp.action_counts
            names = [layout.state_name(state) for state in range(len(counts))]
            policy = {names[s]: layout.action_name(s, a) for s, a in enumerate(chosen) if counts[s]}
            values = dict(zip(names, _finite(self.values).tolist(), strict=True))
            return {"values": values, "policy": policy}
        off_limits = np.isin(grid.cells, (Cell.WALL, Cell.CLIFF))
        letters = np.array(list(COMPASS), object)[chosen[:-1].reshape(off_limits.shape)]
        letters[grid.cells == Cell.EXIT] = EXIT_ACTION
        numbers = _finite(self.values[:-1]).reshape(off_limits.shape)
        letters[off_limits] = numbers[off_limits] = None
        return {"values": numbers.tolist(), "policy": letters.tolist()}

    def q_in_pieces(self) -> Iterator[dict[str, dict[str, float | None]]]:
        """Q by state name and action name, for some thousands of states at a time."""
        layout, counts = self.world.layout, self.world.mdp.action_counts
        acting = np.flatnonzero(counts)
        for first in range(0, len(acting) * self.knows_q, _PIECE):
            states = acting[first : first + _PIECE]
            rows = _finite(self.q[states]).tolist()
            yield {
                layout.state_name(state): dict(zip(self._actions(state, count), row, strict=False))
                for state, count, row in zip(
                    states.tolist(), counts[states].tolist(), rows, strict=True
                )
            }

    def _actions(self, state: int, count: int) -> Sequence[str]:
        if count == len(COMPASS) and isinstance(self.world.layout, Grid):
            return COMPASS
        return [self.world.layout.action_name(state, action) for action in range(count)]


def _finite(numbers: Floats) -> NDArray[Any]:
    boxed = numbers.astype(object)
    boxed[~np.isfinite(numbers)] = None
    return boxed
