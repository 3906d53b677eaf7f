"""What a model-free agent stands on in each kind of game: an environment, and a store of values."""

from abc import ABC, abstractmethod
from typing import Any

from rlplay.agents.learner import Panel, Row
from rlplay.agents.settings import Settings, SomeOf
from rlplay.agents.td import Values
from rlplay.kernels.records import Flags
from rlplay.rules.environment import Choice, Environment
from rlplay.text import number


def features_setting(features: dict[str, str]) -> SomeOf:
    purpose = "The features that count, joined by +. A name after - means all but that one."
    return SomeOf("features", purpose, ",".join(features), live=True, options=tuple(features))


class Footing(ABC):
    env: Environment
    values: Values
    max_actions: int
    trace_capacity: int
    store: str  # table, features or patterns
    weights: Any  # the array that learning changes

    features: dict[str, str]  # name -> meaning; empty unless the store is features
    enabled: Flags
    bonus = 0.0  # the k of the exploration function

    @abstractmethod
    def name_of(self, choice: Choice) -> str: ...

    @abstractmethod
    def is_possible(self, choice: Choice) -> bool:
        """Whether the store can safely be indexed by a `choice` read from a save."""

    @abstractmethod
    def amounts(self, choice: Choice) -> list[float]:
        """f(s, a), for each named feature or active pattern. Empty if nothing is learned there."""

    def retune(self, settings: Settings) -> None:
        if self.features:
            self.enabled[:] = [name in settings["features"].split(",") for name in self.features]

    def search_depth(self) -> int:
        """How many plies ahead max Q(s′) is found."""
        return 1

    def named(self, weights: Any) -> dict[str, float]:
        """The `weights` of the features that are on."""
        return {name: float(weights[i]) for i, name in enumerate(self.features) if self.enabled[i]}

    def weights_panel(self, weights: Any) -> Panel:
        counted = self.named(weights)
        largest = max(map(abs, counted.values()), default=0) or 1
        rows = (
            Row((name, number(counted[name], signed=True)), counted[name] / largest, feature=name)
            if name in counted
            else Row((name, "off"), muted=True, feature=name)
            for name in self.features
        )
        meanings = "\n".join(f"{name}: {meaning}" for name, meaning in self.features.items())
        purpose = f"Q(s, a) is the sum of each weight times its feature.\n\n{meanings}"
        return Panel("weights", purpose, ("feature", "weight"), tuple(rows))
