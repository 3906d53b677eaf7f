"""Any rlplay world as a Gymnasium environment."""

from bisect import bisect_right
from functools import cached_property
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete

from rlplay.errors import RlplayError
from rlplay.kernels.records import Floats
from rlplay.rules.catalog import load_game
from rlplay.rules.games import World
from rlplay.rules.maps import write_map

Transition = tuple[float, int, float, bool]  # probability, next state, reward, terminated
Info = dict[str, Any]


class WorldEnv(gymnasium.Env[int, int]):
    """Observations and actions are numbered as in rlplay's own tables. On a grid, 0–3 are N E S W.

    A state can have fewer actions than the space, as an exit has one. `info["action_mask"]` marks
    them, and a higher number wraps round.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 (Gymnasium's own form)

    def __init__(self, game: str | Path | World = "book", render_mode: str | None = None) -> None:
        world = game if isinstance(game, World) else load_game(game)
        if not isinstance(world, World):
            raise RlplayError(f"{world.name} has two players. Use rlplay.envs.checkers.env().")
        self.world, self.render_mode = world, render_mode
        states, actions = world.legal.shape
        self.observation_space = Discrete(states)  # type: ignore[assignment]
        self.action_space = Discrete(actions)  # type: ignore[assignment]
        self.state, self._steps_left = int(world.mdp.start_states[0]), world.step_limit
        self._masks = world.legal.astype(np.int8)
        self._moves: dict[tuple[int, int], list[Transition]] = {}

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        super().reset(seed=seed)
        mdp = self.world.mdp
        place = bisect_right(mdp.start_cumulative, self.np_random.random())
        self.state, self._steps_left = int(mdp.start_states[place]), self.world.step_limit
        return self.state, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, Info]:
        if (pair := (self.state, int(action))) not in self._moves:
            self._moves[pair] = self._transitions(*pair)
        draw = self.np_random.random()
        for transition in self._moves[pair]:
            if (draw := draw - transition[0]) < 0:
                break
        _, self.state, reward, terminated = transition
        self._steps_left -= 1
        truncated = self._steps_left <= 0 and not terminated
        return self.state, reward, terminated, truncated, self._info()

    def render(self) -> Any:
        """The map with @ for the agent, or the name of its state."""
        if self.render_mode is None:
            return None
        if self.world.grid is None:
            return self.world.layout.state_name(self.state) + "\n"
        return write_map(self.world.grid, self.state)

    @cached_property
    def P(self) -> dict[int, dict[int, list[Transition]]]:
        """The model, as Gymnasium's own small environments give theirs."""
        states, actions = map(range, self.world.legal.shape)
        return {s: {a: self._transitions(s, a) for a in actions} for s in states}

    @cached_property
    def initial_state_distrib(self) -> Floats:
        mdp = self.world.mdp
        chances = np.zeros(len(mdp.action_counts))
        chances[mdp.start_states] = np.diff(mdp.start_cumulative, prepend=0)
        return chances

    def _info(self) -> Info:
        return {"action_mask": self._masks[self.state].copy()}

    def _transitions(self, state: int, action: int) -> list[Transition]:
        mdp = self.world.mdp
        if not 0 <= action < mdp.max_actions:
            raise RlplayError(f"The action must be from 0 to {mdp.max_actions - 1}, not {action}.")
        if not mdp.action_counts[state]:
            return [(1.0, state, 0.0, True)]
        pair = state * mdp.max_actions + action % mdp.action_counts[state]
        listed = slice(mdp.first_outcome[pair], mdp.first_outcome[pair + 1])
        there = mdp.next_state[listed]
        columns = mdp.probability[listed], there, mdp.reward[listed], mdp.action_counts[there] == 0
        return list(zip(*(column.tolist() for column in columns), strict=True))
