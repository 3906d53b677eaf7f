"""E³, Explicit Explore or Exploit (Kearns and Singh).

A state is known once each of its actions has been tried enough. In an unknown state the agent
wanders in balance: it takes the action that it has tried least. In a known one it has two plans,
one for reward and one for reaching the unknown, and it follows the second while that can succeed.
"""

from typing import NamedTuple

from rlplay.agents.exploration import EpsilonGreedy
from rlplay.agents.worlds.model import NO_SLOT, Model
from rlplay.agents.worlds.model_based import Sample, least_tried, note, offer, revise
from rlplay.agents.worlds.plan import Plan
from rlplay.kernels import part
from rlplay.kernels.records import Floats, Record
from rlplay.rules.environment import Environment, Step

WANDERING, EXPLORING, EXPLOITING = range(3)
NOWHERE = -1


class Daring(Record):
    reach: float  # it explores while its discounted chance of reaching the unknown is above this


class Frontier(Record):
    state: int  # one that is unknown and has a way in, or NOWHERE if none is left


@part(derived=("rates",))
class ExploreOrExploit(NamedTuple):
    model: Model
    plan: Plan  # for reward, within the known states
    escape: Plan  # for reaching an unknown state, which is worth 1 where nothing else pays
    explorer: EpsilonGreedy  # with ε = 0: it only breaks ties
    rates: Daring
    frontier: Frontier
    last: Sample
    futures: Floats

    def begin(self, env: Environment, episode: int) -> None:
        env.restart(episode)

    def mode(self, state: int) -> int:
        if not self.plan.knows(self.model, state, 0):
            return WANDERING
        return EXPLORING if self.chance_of_escape(state) > self.rates.reach else EXPLOITING

    def chance_of_escape(self, state: int) -> float:
        """Backups alone would take thousands of steps to notice that nothing is left to find."""
        return 0.0 if self.frontier.state == NOWHERE else float(self.escape.worth[state])

    def choose(self, env: Environment) -> int:
        mode = self.mode(env.choice(0)[0])
        if mode == WANDERING:
            return least_tried(self.explorer, self.model, env)
        offer(self.explorer, self.escape.q if mode == EXPLORING else self.plan.q, env)
        return self.explorer.pick()

    def learn(self, env: Environment, step: Step) -> float:
        note(self.last, env, step)
        error = revise(self.model, self.plan, self.last, self.futures)
        self.escape.back_up(self.model, self.last.state)
        self.escape.sweep(self.model)
        self.move_frontier(self.last.next_state)
        return error

    def move_frontier(self, reached: int) -> None:
        frontier, states = self.frontier, len(self.model.way_in)
        if self.beckons(reached):
            frontier.state = reached
        elif frontier.state != NOWHERE:
            for _ in range(states):
                if self.beckons(frontier.state):
                    return
                frontier.state = (frontier.state + 1) % states
            frontier.state = NOWHERE

    def beckons(self, state: int) -> bool:
        if not self.model.action_counts[state] or self.model.way_in[state] == NO_SLOT:
            return False
        return not self.plan.knows(self.model, state, 0)

    def is_sound(self) -> bool:
        return NOWHERE <= self.frontier.state < len(self.model.way_in)
