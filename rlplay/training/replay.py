"""Learning from written-down episodes, by the same agents and the same loop as any other run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from rlplay.agents.learner import Learner
from rlplay.agents.loop import advance
from rlplay.agents.planning.bellman import q_from
from rlplay.agents.planning.exact import Solver
from rlplay.agents.registry import AGENTS
from rlplay.agents.settings import Settings, tidy_names
from rlplay.agents.td_learners import ApproxQ, TdLambda, TdLearner
from rlplay.agents.worlds.features import FeatureSet
from rlplay.agents.worlds.model_learners import ModelBasedLearner, ModelLearner
from rlplay.agents.worlds.passive_learners import PassiveLearner
from rlplay.errors import RlplayError
from rlplay.rules.recording import UNNAMED, Recording, Transition
from rlplay.training.run import FOREVER, Run

_WORTH_COMPILING = 300  # steps; an exercise is over sooner in plain Python than Numba can load
_MOST_LINES = 100  # for one step
_ABOUT_CHOOSING = {"epsilon", "epsilon_decay", "exploration", "policy", "sampling"}


@dataclass(frozen=True)
class Answers:
    values: dict[str, float]  # terminal states are left out
    q: dict[str, dict[str, float]]  # empty for a passive agent
    weights: dict[str, float]
    model: dict[str, dict[str, dict[str, dict[str, float]]]]  # state, action, next state: T and R


class Replay:
    """One pass in file order, from zero, with constant α and γ = 1 unless `settings` differ."""

    def __init__(
        self, recording: Recording, agent: type[Learner], settings: Mapping[str, Any], seed: int
    ) -> None:
        if not agent.learns_from_records:
            suited = ", ".join(name for name, kind in AGENTS.items() if kind.learns_from_records)
            raise RlplayError(f"{agent.name} has to choose its own actions. Choose from: {suited}.")
        self.recording = recording
        agent = _with_features(agent, recording)
        chosen = _by_hand(agent, recording) | tidy_names(settings)
        self.run = Run(recording.world, agent, chosen, seed)
        self.run.learner.env = recording.tape()
        self._set_starting_values()

    @property
    def settings(self) -> Settings:
        """Those that matter when every action is given."""
        return {k: v for k, v in self.run.settings.items() if k not in _ABOUT_CHOOSING}

    def updates(self) -> Iterator[tuple[Transition, list[str]]]:
        """Play each remaining step, and give it with its update written out."""
        for step in self.recording.transitions[self.run.steps :]:
            self._play(self.run.steps + 1)
            yield step, self.run.learner.explain(_MOST_LINES)

    def answers(self) -> Answers:
        """Play what remains, and give what has been learned."""
        self._play(len(self.recording.transitions))
        learner = self.run.learner
        if isinstance(learner, ModelBasedLearner):
            self._solve(learner)
        actions, table = self.recording.actions, learner.q_table().tolist()
        values = dict(zip(actions, learner.state_values().tolist(), strict=False))
        q = {
            state: {action: row[column] for action, column in named.items()}
            for (state, named), row in zip(actions.items(), table, strict=False)
            if UNNAMED not in named and learner.fixed_policy() is None
        }
        model = self._model(learner) if isinstance(learner, ModelLearner) else {}
        return Answers(values, q, learner.feature_weights(), model)

    def _play(self, steps: int) -> None:
        run = self.run
        if len(self.recording.transitions) < _WORTH_COMPILING:
            advance.uncompiled(run.learner.env, run.learner.agent, run.progress, steps, FOREVER)
        run.advance(steps - run.steps)

    def _set_starting_values(self) -> None:
        recording, learner = self.recording, self.run.learner
        if isinstance(learner, TdLearner) and recording.features:
            learner.footing.weights[:] = [
                recording.weights.get(n, 0) for n in recording.feature_names
            ]
        # A value for a whole state comes first, so that one for an action can overrule it.
        for (state, action), value in sorted(recording.values.items()):
            if not isinstance(learner, PassiveLearner):
                learner.q_table()[recording.entries(state, action)] = value
            elif action:
                raise RlplayError(
                    f"{learner.name} values states, so its starting values name no action."
                )
            else:
                learner.worth[recording.states[state]] = value
        if isinstance(learner, ModelLearner):
            learner.plan.worth[:] = learner.state_values()

    def _solve(self, learner: ModelBasedLearner) -> None:
        """Replanning step by step is exact only once it has caught up, in a model with no loop."""
        steps, plan = self.recording.transitions, learner.plan
        order: TopologicalSorter[str] = TopologicalSorter()
        for step in steps:
            order.add(step.state, step.next_state)
        try:
            order.prepare()
            if not plan.agenda.now.waiting:
                return
        except CycleError:
            pass
        mdp = learner.model.as_mdp(plan.q)
        values = Solver(mdp).optimal_values(self.settings["gamma"])
        if not np.isfinite(values).all():
            name = list(self.recording.states)[np.isfinite(values).argmin()]
            raise RlplayError(
                f"In the learned model, {name} gains or loses for ever, so it has no value. "
                "Set gamma below 1."
            )
        plan.q[:] = q_from(mdp, values, self.settings["gamma"])[:-1]

    def _model(self, learner: ModelLearner) -> dict[str, Any]:
        model, names = learner.model, list(self.recording.states)
        return {
            state: {
                action: {
                    names[outcome.next_state]: {
                        "T": float(outcome.chance),
                        "R": float(outcome.reward),
                    }
                    for outcome in map(model.outcomes.__getitem__, model.slots(row, column))
                }
                for action, column in actions.items()
                if model.tries[row, column]
            }
            for row, (state, actions) in enumerate(self.recording.actions.items())
            if model.tries[row].any()
        }


def _by_hand(agent: type[Learner], recording: Recording) -> Settings:
    settings: Settings = {"preset": "textbook"}
    if not issubclass(agent, PassiveLearner):
        settings["epsilon"] = 0  # where a record stops short, SARSA's a′ is the greedy action
    if issubclass(agent, ModelBasedLearner):
        # In an exercise each step is solved in full. In a long file, only the end has to be.
        short = len(recording.transitions) < _WORTH_COMPILING
        settings |= {"planning": 100 if short else 0, "tolerance": 0}
    if issubclass(agent, TdLambda) and recording.features:
        settings["values"] = "features"
    return settings


def _with_features(agent: type[Learner], recording: Recording) -> type[Learner]:
    if not recording.features:
        if issubclass(agent, ApproxQ):
            raise RlplayError(
                f"{agent.name} needs --features FILE: state, action, and a column each."
            )
        return agent
    if not issubclass(agent, ApproxQ | TdLambda):
        raise RlplayError(f"{agent.name} uses no features; approx-q and td-lambda do.")
    given = FeatureSet(dict.fromkeys(recording.feature_names, "given"), recording.feature_table)
    return type(agent.__name__, (agent,), {"feature_set": staticmethod(lambda world: given)})
