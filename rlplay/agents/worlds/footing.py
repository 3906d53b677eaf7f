"""A model-free agent's footing in a world."""

import numpy as np

from rlplay.agents.footing import Footing, features_setting
from rlplay.agents.settings import (
    ALPHA,
    ALPHA_DECAY,
    EPSILON,
    EPSILON_DECAY,
    GAMMA,
    INITIAL,
    Number,
    Setting,
    Settings,
)
from rlplay.agents.td import Experience
from rlplay.agents.worlds.grid_features import FEATURES, grid_features
from rlplay.agents.worlds.linear import LinearQ
from rlplay.agents.worlds.table import QTable, largest_reward, new_q_table
from rlplay.errors import RlplayError
from rlplay.kernels.records import Floats
from rlplay.rules.environment import Choice
from rlplay.rules.games import World
from rlplay.rules.grid import ARROWS, COMPASS
from rlplay.rules.mdp import new_walk

NEEDS_A_MAP = "its features read a map, and this game has none"
_LONGEST_TRACE = 2**16
BONUS = Number(
    "bonus", "The k of the exploration function u + k/(n + 1). 0 is off.", 0.0, True, "k", high=1e9
)


def world_td_settings(world: World, store: str) -> list[Setting]:
    gamma = GAMMA.at(world.gamma)
    if store == "features":
        rates = [ALPHA.at(0.05), ALPHA_DECAY.at(20_000), gamma, EPSILON.at(0.2), EPSILON_DECAY]
        return [*rates, features_setting(FEATURES)]
    initial = INITIAL.at(largest_reward(world))
    return [ALPHA, ALPHA_DECAY, gamma, EPSILON, EPSILON_DECAY, initial, BONUS]


def choice_name(world: World, state: int, action: int) -> str:
    name = world.layout.action_name(state, action)
    if world.grid:
        name = ARROWS[COMPASS.index(name)] if name in COMPASS else "exit"
    return f"{world.layout.state_name(state)} {name}"


class WorldFooting(Footing):
    values: QTable | LinearQ

    def __init__(self, world: World, store: str, settings: Settings, seed: int) -> None:
        self.world, self.store = world, store
        self.env = new_walk(world.mdp, settings.get("horizon", world.step_limit), seed)
        self.max_actions = world.mdp.max_actions
        self.trace_capacity = min(world.legal.size, _LONGEST_TRACE)
        self.features = {}
        if store == "table":
            self.values = new_q_table(world, settings["initial"])
            self.weights = self.values.entries
        elif world.grid:
            self.features, self.enabled = FEATURES, np.ones(len(FEATURES), bool)
            self.weights = np.zeros(len(FEATURES))
            features = grid_features(world.grid)
            self.values = LinearQ(features, self.enabled, self.weights, Experience.new())
        else:
            raise RlplayError(f"This agent does not suit {world.name}: {NEEDS_A_MAP}.")

    def retune(self, settings: Settings) -> None:
        super().retune(settings)
        if isinstance(self.values, QTable):
            self.values.rates.bonus = settings["bonus"]

    def q_table(self, weights: Floats) -> Floats:
        if isinstance(self.values, QTable):
            return weights
        return self.values.features @ (weights * self.enabled)

    def name_of(self, choice: Choice) -> str:
        return choice_name(self.world, int(choice[0]), int(choice[1]))

    def is_possible(self, choice: Choice) -> bool:
        return 0 <= choice[0] < len(self.world.legal) and 0 <= choice[1] < self.max_actions

    def amounts(self, choice: Choice) -> list[float]:
        if isinstance(self.values, QTable):
            return [1.0]
        return list(self.values.features[choice[0], choice[1]] * self.enabled)
