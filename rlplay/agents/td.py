"""Temporal-difference control: Q-learning, SARSA, Q(λ), SARSA(λ) and approximate Q in one rule.

    δ = r + γ · Q(s′, a′) − Q(s, a)
    w ← w + α · δ · e        for every eligible entry

Q-learning takes a′ to be the best action in s′, and SARSA the one that it will really take. With
λ = 0 only (s, a) is eligible. What a weight w is depends on `Values`: in a table, it is Q itself.
"""

from typing import Any, NamedTuple, Protocol

from rlplay.agents.exploration import EpsilonGreedy, decayed
from rlplay.agents.traces import Trace
from rlplay.kernels import part
from rlplay.kernels.records import Floats, Record
from rlplay.rules.environment import NO_ACTION, Choice, Environment, Step


class Values(Protocol):
    """Where Q is kept: a table, named features or board patterns."""

    def q(self, choice: Choice) -> float: ...

    def appraise(self, env: Any, options: Floats) -> int:
        """Write what each action in the present state looks worth, and return their number."""

    def visit(self, choice: Choice) -> int:
        """Count an update, and return the number of earlier ones that α decays by."""

    def nudge(self, choice: Choice, amount: float) -> None:
        """w ← w + amount · f(choice), for each weight"""


class Experience(Record):
    """For values that generalise, α decays by the count of all updates."""

    updates: int


class Rates(Record):
    alpha: float
    alpha_decay: float
    gamma: float
    fade: float  # γλ
    on_policy: bool
    look_again: bool  # choose by the values after the update; too dear where values need search


class Update(Record):
    """The terms of the last update, for the screen to write out."""

    first: int  # the three numbers of the Choice
    second: int
    third: int
    q: float
    reward: float
    gamma: float
    side: float
    future: float
    error: float
    alpha: float
    explored: bool
    terminated: bool
    truncated: bool
    next_action: int  # SARSA's a′, or NO_ACTION


@part(derived=("rates",))
class TemporalDifference(NamedTuple):
    values: Values
    trace: Trace
    explorer: EpsilonGreedy
    rates: Rates
    last: Update

    def begin(self, env: Environment, episode: int) -> None:
        env.restart(episode)
        self.trace.now.length = 0
        self.explorer.now.episode = episode
        self.last.next_action = NO_ACTION
        self.look(env)

    def look(self, env: Environment) -> None:
        self.explorer.now.count = self.values.appraise(env, self.explorer.options)

    def choose(self, env: Environment) -> int:
        if self.last.next_action != NO_ACTION:
            return self.last.next_action
        if self.rates.look_again:
            self.look(env)
        return self.explorer.pick()

    def learn(self, env: Environment, step: Step) -> float:
        values, trace, explorer, rates, last = self

        if last.next_action != NO_ACTION and last.next_action != step.action:
            # SARSA was steered away from its a′, so its last δ looked at the wrong action.
            self.credit(last.gamma * last.side * (explorer.options[step.action] - last.future))

        # Watkins: what follows an exploring move says nothing about the greedy moves before it.
        explored = explorer.options[step.action] < explorer.best_value()
        kept = rates.on_policy | (not explored)  # as a factor, which is quicker than a branch
        trace.fade(rates.fade * last.side * kept)
        trace.mark(step.choice, decayed(1.0, values.visit(step.choice), rates.alpha_decay))

        future, last.next_action = 0.0, NO_ACTION
        if not step.terminated:
            self.look(env)
            future = self.future_value(env)

        q = values.q(step.choice)
        error = step.reward + rates.gamma * step.side * future - q
        self.credit(error)

        last.first, last.second, last.third = step.choice
        last.q, last.reward, last.future, last.error = q, step.reward, future, error
        last.alpha, last.gamma, last.side = rates.alpha, rates.gamma, step.side
        last.terminated, last.truncated, last.explored = step.terminated, step.truncated, explored
        return error

    def future_value(self, env: Environment) -> float:
        """Q(s′, a′). For Q-learning a′ is the best action; SARSA picks it now, and will take it."""
        explorer, last = self.explorer, self.last
        if not self.rates.on_policy:
            return explorer.best_value()
        last.next_action = explorer.pick() if env.dictated() == NO_ACTION else env.dictated()
        return float(explorer.options[last.next_action])

    def credit(self, error: float) -> None:
        """w ← w + α · δ · e"""
        for place in range(self.trace.now.length):
            crumb = self.trace.crumbs[place]
            alpha = self.rates.alpha * crumb.pace
            self.values.nudge(self.trace.choice_at(place), alpha * error * crumb.eligibility)
