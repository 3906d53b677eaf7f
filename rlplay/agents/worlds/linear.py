"""Q as a weighted sum of features: Q(s, a) = w₁·f₁(s, a) + … + wₙ·fₙ(s, a)."""

from typing import NamedTuple

from rlplay.agents.td import Experience
from rlplay.kernels import part
from rlplay.kernels.records import Flags, Floats
from rlplay.rules.environment import Choice, Environment


@part(derived=("features", "enabled"))
class LinearQ(NamedTuple):
    features: Floats  # [states, max_actions, features]
    enabled: Flags  # a feature that is off keeps its weight, but counts for nothing
    weights: Floats
    now: Experience

    def q(self, choice: Choice) -> float:
        state, action, _ = choice
        total = 0.0
        for i in range(len(self.weights)):
            total += self.weights[i] * self.features[state, action, i] * self.enabled[i]
        return total

    def appraise(self, env: Environment, options: Floats) -> int:
        for action in range(env.action_count()):
            options[action] = self.q(env.choice(action))
        return env.action_count()

    def visit(self, choice: Choice) -> int:
        self.now.updates += 1
        return self.now.updates - 1

    def nudge(self, choice: Choice, amount: float) -> None:
        state, action, _ = choice
        for i in range(len(self.weights)):
            self.weights[i] += amount * self.features[state, action, i] * self.enabled[i]

    def is_sound(self) -> bool:
        return self.now.updates >= 0
