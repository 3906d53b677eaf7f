"""Solving a learned model a little at a time, by prioritised sweeping.

    Q(s, a) = Σ T(s, a, s′) · [R(s, a, s′) + γ · V(s′)]     or `hope`, while (s, a) is unknown
    V(s)    = max Q(s, a)

When V(s) moves, the states that lead to s go on the agenda, by how far it may move them. So a step
costs a bounded number of backups, whatever the size of the world.
"""

from typing import NamedTuple

import numpy as np

from rlplay.agents.worlds.agenda import Agenda, new_agenda
from rlplay.agents.worlds.model import NO_SLOT, Model
from rlplay.kernels import part
from rlplay.kernels.records import Floats, Record

_NEGLIGIBLE = 1e-30  # or values that fade towards 0 would never settle


class Terms(Record):
    gamma: float
    pay: float  # 1, or 0 for a plan that cares only about reaching the unknown
    hope: float  # what the unknown is taken to be worth
    known: int  # tries
    whole_states: bool  # whether an action is unknown until all those of its state are known
    budget: int  # backups a step
    savings: int  # how many unused backups can be kept for a surprise
    tolerance: float  # the share of a value by which it may be out of date


class Effort(Record):
    backups: int  # in the last step
    saved: int


@part(derived=("terms",))
class Plan(NamedTuple):
    terms: Terms
    q: Floats  # [states, max_actions]
    worth: Floats  # [states]: V
    agenda: Agenda
    now: Effort

    def knows(self, model: Model, state: int, action: int) -> bool:
        tries = model.fewest_tries(state) if self.terms.whole_states else model.tries[state, action]
        return tries >= self.terms.known

    def expected(self, model: Model, state: int, action: int) -> float:
        terms, total = self.terms, 0.0
        for slot in model.slots(state, action):
            outcome = model.outcomes[slot]
            future = self.worth[outcome.next_state]
            total += outcome.chance * (terms.pay * outcome.reward + terms.gamma * future)
        return total

    def back_up(self, model: Model, state: int) -> None:
        best = -np.inf if model.action_counts[state] else 0.0
        for action in range(model.action_counts[state]):
            if self.knows(model, state, action):
                self.q[state, action] = self.expected(model, state, action)
            elif model.tries[state, action]:  # one that is untried still has its starting value
                self.q[state, action] = self.terms.hope
            best = max(best, self.q[state, action])
        moved, self.worth[state] = abs(best - self.worth[state]), best

        slot = int(model.way_in[state]) if moved else NO_SLOT
        while slot != NO_SLOT:
            outcome = model.outcomes[slot]
            self.reconsider(int(outcome.state), self.terms.gamma * outcome.chance * moved)
            slot = int(outcome.other_way_in)

    def reconsider(self, state: int, drift: float) -> None:
        threshold = self.terms.tolerance * abs(self.worth[state]) + _NEGLIGIBLE
        self.agenda.urge(state, drift, threshold)

    def sweep(self, model: Model) -> None:
        """Back up the most urgent states, for as long as the budget lasts."""
        now = self.now
        now.backups, allowance = 0, self.terms.budget + min(now.saved, self.terms.savings)
        while now.backups < allowance and self.agenda.now.waiting:
            self.back_up(model, self.agenda.most_urgent())
            now.backups += 1
        now.saved = allowance - now.backups

    def reopen(self, model: Model) -> None:
        """Put all that has been learned back on the agenda, because the terms have changed."""
        tried, acts = model.tries.any(axis=1), model.action_counts > 0
        self.worth[~tried] = self.terms.hope
        self.worth[~acts] = 0
        self.agenda.start_over(np.flatnonzero(tried), 1 + np.abs(self.worth).max())


def new_plan(model: Model, hope: float) -> Plan:
    q, worth = np.full(model.tries.shape, float(hope)), np.where(model.action_counts, hope, 0.0)
    terms = Terms.new(pay=1, hope=hope, known=1)
    return Plan(terms, q, worth, new_agenda(len(worth)), Effort.new())
