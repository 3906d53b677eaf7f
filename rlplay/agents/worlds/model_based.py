"""Model-based learning: count, normalise, solve, act.

R-max is the same agent with optimism in place of ε: until an action has been tried enough, the plan
takes it to be as good as anything can be.
"""

from typing import NamedTuple

from rlplay.agents.exploration import EpsilonGreedy, greedy
from rlplay.agents.worlds.model import Model
from rlplay.agents.worlds.plan import Plan
from rlplay.kernels import compiled, part
from rlplay.kernels.records import Floats, Record
from rlplay.rules.environment import Environment, Step


class Sample(Record):
    """The last step, for the screen to write out."""

    taken: bool
    state: int
    action: int
    reward: float
    next_state: int


@compiled
def note(sample: Sample, env: Environment, step: Step) -> None:
    sample.state, sample.action, _ = step.choice
    sample.taken, sample.reward, sample.next_state = True, step.reward, env.choice(0)[0]


@compiled
def offer(explorer: EpsilonGreedy, q: Floats, env: Environment) -> None:
    """Lay out the Q-values of the present state, to choose among."""
    explorer.now.count = env.action_count()
    for action in range(env.action_count()):
        explorer.options[action] = q[env.choice(0)[0], action]


@compiled
def least_tried(explorer: EpsilonGreedy, model: Model, env: Environment) -> int:
    for action in range(env.action_count()):
        explorer.options[action] = -model.tries[env.choice(0)[0], action]
    return greedy(explorer.options, env.action_count(), explorer.luck)


@part(derived=("surveying",))
class ModelBased(NamedTuple):
    model: Model
    plan: Plan
    explorer: EpsilonGreedy
    surveying: bool  # it is put down in any state for one step, and tries each action in turn
    last: Sample
    futures: Floats  # the V(s′) of each outcome that the last step's backup used

    def begin(self, env: Environment, episode: int) -> None:
        env.restart(episode)
        self.explorer.now.episode = episode

    def choose(self, env: Environment) -> int:
        if self.surveying:
            return least_tried(self.explorer, self.model, env)
        offer(self.explorer, self.plan.q, env)
        return self.explorer.pick()

    def learn(self, env: Environment, step: Step) -> float:
        note(self.last, env, step)
        return revise(self.model, self.plan, self.last, self.futures)


@compiled
def revise(model: Model, plan: Plan, last: Sample, futures: Floats) -> float:
    """Add the last step to the model, and replan. Return how far it was from what was expected."""
    state, action = last.state, last.action
    error = last.reward + plan.terms.gamma * plan.worth[last.next_state] - plan.q[state, action]
    model.observe(state, action, last.reward, last.next_state)
    for place, slot in enumerate(model.slots(state, action)):
        futures[place] = plan.worth[model.outcomes[slot].next_state]
    plan.back_up(model, state)
    plan.sweep(model)
    return float(error)
