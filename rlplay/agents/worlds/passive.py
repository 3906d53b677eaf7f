"""Passive learning: the agent follows a fixed policy, and learns only what it is worth.

direct evaluation      V(s) = the mean of the returns that followed s
temporal difference    δ = r + γ · V(s′) − V(s);   V(x) ← V(x) + α · δ · e(x) for each eligible x
"""

from typing import NamedTuple

from rlplay.agents.exploration import decayed
from rlplay.agents.td import Rates
from rlplay.agents.traces import Trace
from rlplay.agents.worlds.model import within
from rlplay.kernels import part
from rlplay.kernels.records import Floats, Ints, Record, Records, columns
from rlplay.rules.environment import Environment, Step
from rlplay.rules.luck import Luck, uniform


@part(derived=("chances",))
class FixedPolicy(NamedTuple):
    chances: Floats  # [states, max_actions]
    luck: Luck

    def follow(self, env: Environment) -> int:
        state, draw, drawn = env.choice(0)[0], uniform(self.luck), 0
        for action in range(env.action_count()):
            drawn = action if draw >= 0 and self.chances[state, action] else drawn
            draw -= self.chances[state, action]
        return drawn


class Glance(Record):
    """The terms of the last update, for the screen to write out."""

    state: int
    next_state: int
    value: float
    reward: float
    gamma: float
    future: float
    error: float
    alpha: float
    terminated: bool


@part(derived=("rates",))
class PassiveTd(NamedTuple):
    policy: FixedPolicy
    worth: Floats  # [states]: V
    samples: Ints  # [states]
    trace: Trace
    rates: Rates
    last: Glance

    def begin(self, env: Environment, episode: int) -> None:
        env.restart(episode)
        self.trace.now.length = 0

    def choose(self, env: Environment) -> int:
        return self.policy.follow(env)

    def learn(self, env: Environment, step: Step) -> float:
        _, worth, samples, trace, rates, last = self
        state, next_state = step.choice[0], env.choice(0)[0]
        trace.fade(rates.fade)
        trace.mark((state, 0, 0), decayed(1.0, samples[state], rates.alpha_decay))
        samples[state] += 1

        value, future = worth[state], 0.0 if step.terminated else worth[next_state]
        error = step.reward + rates.gamma * future - value
        for place in range(trace.now.length):
            crumb = trace.crumbs[place]
            worth[crumb.first] += rates.alpha * crumb.pace * error * crumb.eligibility

        last.state, last.next_state, last.terminated = state, next_state, step.terminated
        last.value, last.reward, last.future, last.error = value, step.reward, future, error
        last.alpha, last.gamma = rates.alpha, rates.gamma
        return float(error)

    def is_sound(self) -> bool:
        states = len(self.worth)
        named = 0 <= self.last.state < states and 0 <= self.last.next_state < states
        eligible = columns(self.trace.crumbs)["first"]
        return named and within(eligible, states) and within(self.samples, 2**62)


class Visit(Record):
    state: int
    reward: float
    counts: bool  # whether it gives a sample
    earned: float  # the return from here, once the episode is over
    before: float  # V, and its number of samples, just before this one was averaged in
    samples: int


class Averaging(Record):
    gamma: float
    first_only: bool


class Diary(Record):
    length: int
    closed: bool  # whether its returns have been averaged in
    rest: float  # the value that stood in for the rest of an episode that was cut short
    page: int  # how many times it has been begun


@part(derived=("rates",))
class DirectEvaluation(NamedTuple):
    policy: FixedPolicy
    worth: Floats  # [states]: V
    samples: Ints  # [states]
    last_seen: Ints  # [states]: the page of the diary on which each last stood
    diary: Records[Visit]  # the episode so far
    rates: Averaging
    now: Diary

    def begin(self, env: Environment, episode: int) -> None:
        env.restart(episode)
        self.turn_page()

    def turn_page(self) -> None:
        self.now.length, self.now.closed = 0, False
        self.now.page += 1

    def choose(self, env: Environment) -> int:
        return self.policy.follow(env)

    def learn(self, env: Environment, step: Step) -> float:
        now, state = self.now, step.choice[0]
        if now.closed:
            self.turn_page()
        visit = self.diary[now.length]
        visit.state, visit.reward = state, step.reward
        visit.counts = self.last_seen[state] != now.page or not self.rates.first_only
        self.last_seen[state] = now.page
        now.length += 1
        if not (step.terminated or step.truncated or now.length == len(self.diary)):
            return 0.0
        # Counting an unfinished episode as over would make every value too small.
        now.rest = 0.0 if step.terminated else self.worth[env.choice(0)[0]]
        return self.average_returns()

    def average_returns(self) -> float:
        earned, errors = self.now.rest, 0.0
        for place in range(self.now.length - 1, -1, -1):
            visit = self.diary[place]
            state, earned = visit.state, visit.reward + self.rates.gamma * earned
            visit.earned, visit.before, visit.samples = (
                earned,
                self.worth[state],
                self.samples[state],
            )
            if visit.counts:
                self.samples[state] += 1
                self.worth[state] = (visit.samples * visit.before + earned) / self.samples[state]
                errors += abs(earned - visit.before)
        self.now.closed = True
        return errors

    def is_sound(self) -> bool:
        roomy = 0 <= self.now.length < len(self.diary) + self.now.closed
        visited = columns(self.diary)["state"]
        return roomy and within(visited, len(self.worth)) and within(self.samples, 2**62)
