"""A model-free agent's footing in a world."""

from dataclasses import replace

import numpy as np

from rlplay.agents.footing import Footing, features_setting
from rlplay.agents.settings import (
    ALPHA,
    ALPHA_DECAY,
    EPSILON,
    EPSILON_DECAY,
    GAMMA,
    INITIAL,
    Setting,
    Settings,
)
from rlplay.agents.td import Experience
from rlplay.agents.worlds.features import FeatureSet
from rlplay.agents.worlds.hopes import (
    BONUS,
    exploration_choice,
    off_policy_epsilon,
    optimistic_start,
)
from rlplay.agents.worlds.linear import LinearQ
from rlplay.agents.worlds.table import QTable, new_q_table
from rlplay.kernels.records import Floats
from rlplay.rules.environment import Choice
from rlplay.rules.games import World
from rlplay.rules.grid import ARROWS, COMPASS
from rlplay.rules.mdp import new_walk

LONGEST_TRACE = 2**16


def world_td_settings(
    world: World, chosen: Settings, features: FeatureSet | None, on_policy: bool
) -> list[Setting]:
    gamma = GAMMA.at(world.gamma)
    if features:
        rates = [ALPHA.at(0.1), ALPHA_DECAY.at(20_000), gamma, EPSILON.at(0.2), EPSILON_DECAY]
        initial = replace(INITIAL, help="The value that every weight starts at.")
        return [*rates, initial, features_setting(features.meanings)]
    # SARSA learns the worth of its own exploring, so it finds the optimum only as that dies away.
    daring = [EPSILON, EPSILON_DECAY.at(1000)]
    if not on_policy:
        daring = [off_policy_epsilon(world), EPSILON_DECAY]
    exploring = [*daring, optimistic_start(world, chosen), BONUS]
    choice = exploration_choice(world, chosen, with_bonus=True)
    return [ALPHA, ALPHA_DECAY, gamma, choice, *exploring]


def action_label(world: World, state: int, action: int) -> str:
    name = world.layout.action_name(state, action)
    if not world.grid:
        return name
    return ARROWS[COMPASS.index(name)] if name in COMPASS else "exit"


def choice_name(world: World, state: int, action: int) -> str:
    return f"{world.layout.state_name(state)} {action_label(world, state, action)}"


class WorldFooting(Footing):
    """With `features`, Q is their weighted sum; without, it is a table."""

    values: QTable | LinearQ

    def __init__(
        self, world: World, settings: Settings, seed: int, features: FeatureSet | None
    ) -> None:
        self.world, self.store = world, "features" if features else "table"
        self.env = new_walk(world.mdp, settings.get("horizon", world.step_limit), seed)
        self.max_actions = world.mdp.max_actions
        self.trace_capacity = min(world.legal.size, LONGEST_TRACE)
        self.features = features.meanings if features else {}
        if features:
            self.enabled = np.ones(len(self.features), bool)
            self.weights = np.full(len(self.features), float(settings.get("initial", 0)))
            self.values = LinearQ(features.table(), self.enabled, self.weights, Experience.new())
        else:
            self.values = new_q_table(world, settings["initial"])
            self.weights = self.values.entries

    def retune(self, settings: Settings) -> None:
        super().retune(settings)
        if isinstance(self.values, QTable):
            self.bonus = self.values.rates.bonus = settings["bonus"]

    def cap_counts(self, most: int) -> None:
        if isinstance(self.values, QTable):
            np.minimum(self.values.visits, most, out=self.values.visits)
        else:
            self.values.now.updates = min(self.values.now.updates, most)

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
