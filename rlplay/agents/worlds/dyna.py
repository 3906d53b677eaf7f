"""Dyna-Q: Q-learning from each real step, and then from steps imagined in a learned model.

    Q(s, a) ← Q(s, a) + α · [r + γ · max Q(s′) − Q(s, a)]

With prioritised sweeping it does not imagine at random: it works backwards from the surprise,
with the full backups of plan.py.
"""

from typing import NamedTuple

from rlplay.agents.exploration import EpsilonGreedy, decayed, highest
from rlplay.agents.worlds.model import Model, within
from rlplay.agents.worlds.model_based import Sample, note, offer
from rlplay.agents.worlds.plan import Plan
from rlplay.kernels import part
from rlplay.kernels.records import Ints32, Record, Records, columns
from rlplay.rules.environment import Environment, Step
from rlplay.rules.luck import below

REMEMBERED = 16  # the real update, and the first of the imagined ones


class Pace(Record):
    alpha: float
    alpha_decay: float
    prioritised: bool


class Lesson(Record):
    """The terms of one update, for the screen to write out."""

    state: int
    action: int
    next_state: int
    reward: float
    gamma: float
    future: float
    q: float
    alpha: float


class Repertoire(Record):
    pairs: int  # how many different (s, a) it has tried
    lessons: int  # updates in the last step


@part(derived=("rates",))
class Dyna(NamedTuple):
    model: Model
    plan: Plan  # holds the Q-table
    explorer: EpsilonGreedy
    rates: Pace
    tried: Ints32  # [states · max_actions, 2]: each (s, a) that it can imagine
    now: Repertoire
    last: Sample
    lessons: Records[Lesson]

    def begin(self, env: Environment, episode: int) -> None:
        env.restart(episode)
        self.explorer.now.episode = episode

    def choose(self, env: Environment) -> int:
        offer(self.explorer, self.plan.q, env)
        return self.explorer.pick()

    def learn(self, env: Environment, step: Step) -> float:
        model, last, now = self.model, self.last, self.now
        note(last, env, step)
        if not model.filled[last.state, last.action] and now.pairs < len(self.tried):
            self.tried[now.pairs, 0], self.tried[now.pairs, 1] = last.state, last.action
            now.pairs += 1
        model.observe(last.state, last.action, last.reward, last.next_state)

        now.lessons = 0
        error = self.q_update(last.state, last.action, last.reward, last.next_state)
        if self.rates.prioritised:
            self.plan.reconsider(last.state, abs(error))
            self.plan.sweep(model)
            return error
        for _ in range(self.plan.terms.budget):
            pair = below(self.explorer.luck, now.pairs)
            state, action = self.tried[pair, 0], self.tried[pair, 1]
            outcome = model.outcomes[model.imagine(state, action, self.explorer.luck)]
            self.q_update(int(state), int(action), outcome.reward, int(outcome.next_state))
        return error

    def q_update(self, state: int, action: int, reward: float, next_state: int) -> float:
        q, gamma, count = self.plan.q, self.plan.terms.gamma, self.model.action_counts[next_state]
        # Only real tries slow α down: imagining a step again adds no evidence.
        earlier = max(0, self.model.tries[state, action] - 1)
        alpha = decayed(self.rates.alpha, earlier, self.rates.alpha_decay)
        future = highest(q[next_state], count) if count else 0.0
        before = q[state, action]
        error = reward + gamma * future - before
        q[state, action] += alpha * error

        if self.now.lessons < REMEMBERED:
            lesson = self.lessons[self.now.lessons]
            lesson.state, lesson.action, lesson.next_state = state, action, next_state
            lesson.reward, lesson.gamma, lesson.future = reward, gamma, future
            lesson.q, lesson.alpha = before, alpha
        self.now.lessons += 1
        return float(error)

    def is_sound(self) -> bool:
        (states, actions), lessons = self.model.tries.shape, columns(self.lessons)
        indices = (self.tried[:, 0], lessons["state"], lessons["next_state"])
        return (
            0 <= self.now.pairs <= len(self.tried)
            and self.now.lessons >= 0
            and all(within(column, states) for column in indices)
            and all(within(column, actions) for column in (self.tried[:, 1], lessons["action"]))
        )
