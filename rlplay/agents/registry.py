"""Every agent, by name, and the settings that a run of one gets."""

from collections.abc import Mapping
from typing import Any

from rlplay.agents.learner import Learner
from rlplay.agents.planning.planners import (
    PolicyEvaluation,
    PolicyIteration,
    QValueIteration,
    ValueIteration,
)
from rlplay.agents.policy_search import PolicySearch
from rlplay.agents.settings import PRESET, Settings, overlay, tidy_names
from rlplay.agents.td_learners import ApproxQ, QLearning, Sarsa, TdLambda
from rlplay.agents.worlds.model_learners import E3, DynaQ, ModelBasedLearner, RMax
from rlplay.agents.worlds.passive_learners import DirectEval, PassiveTdLearner
from rlplay.errors import RlplayError, unknown
from rlplay.rules.games import Game

_LEARNERS: tuple[type[Learner], ...] = (
    QLearning,
    TdLambda,
    ApproxQ,
    PolicySearch,
    Sarsa,
    DirectEval,
    PassiveTdLearner,
    ModelBasedLearner,
    RMax,
    E3,
    DynaQ,
    ValueIteration,
    QValueIteration,
    PolicyEvaluation,
    PolicyIteration,
)
AGENTS = {learner.name: learner for learner in _LEARNERS}
AS_TYPED: dict[str, type[Learner]] = {}  # users' own agents, by the paths that they gave


def is_own(name: str) -> bool:
    """Whether `name` is that of an agent in a user's Python file."""
    return name.lower().endswith(".py")


def find_agent(name: str) -> type[Learner]:
    """It never imports, because `name` may come from a save."""
    if name in AS_TYPED:
        return AS_TYPED[name]
    if is_own(name) and name.lower() not in AGENTS:
        file = name.rpartition(":")[2]
        raise RlplayError(f"It needs its author's code. If you trust that, add --code {file}")
    if name.lower() not in AGENTS:
        raise unknown("agent", name, AGENTS)
    return AGENTS[name.lower()]


def settle(learner: type[Learner], game: Game, chosen: Mapping[str, Any]) -> Settings:
    """Every setting's value: the user's, or else a `preset`'s, the game's or the default."""
    if objection := learner.objection(game):
        raise RlplayError(f"{learner.name} does not suit {game.name}: {objection}.")
    suggested, chosen = tidy_names(game.suggested.get(learner.name, {})), tidy_names(chosen)
    declared = learner.declare(game, suggested | chosen)
    defaults = {setting.name: setting.default for setting in declared}
    # The user's choices can leave a suggestion with nothing to apply to.
    idle = {setting.name for setting in learner.declare(game, suggested)} - defaults.keys()
    suggested = {name: value for name, value in suggested.items() if name not in idle}
    # A preset is not kept: the settings that it stands for are.
    preset = {PRESET.name: chosen.pop(PRESET.name, PRESET.default)}
    usual = overlay([*declared, PRESET], overlay(declared, defaults, suggested), preset)
    del usual[PRESET.name]
    return overlay(declared, usual, chosen)
