"""A person and an agent go through the same world, step for step, with the same luck."""

from dataclasses import dataclass, field

import numpy as np

from rlplay.rules.grid import Cell, Grid
from rlplay.rules.mdp import Stride, Walk, new_walk
from rlplay.training.run import Run

_FEWEST_STEPS = 200  # allowed before a runner is called lost


@dataclass
class Runner:
    walk: Walk
    gamma: float
    grid: Grid | None
    reward: float = 0.0
    discounted: float = 0.0
    done: bool = False
    out_of_time: bool = False
    slipped: bool = False  # whether its last step on a grid ended somewhere that it did not aim for
    steps: list[Stride] = field(default_factory=list)

    @property
    def state(self) -> int:
        return int(self.walk.now.state)

    @property
    def place(self) -> int:
        """Where it is drawn: having left a grid, it stays on the exit."""
        left = self.grid and self.grid.is_end(self.state)
        return self.steps[-1].state if left else self.state

    @np.errstate(over="ignore")  # the luck wraps round on purpose
    def step(self, action: int) -> None:
        mdp, here, step = self.walk.mdp, self.state, self.walk.act(action)
        self.reward += float(step.reward)
        self.discounted += self.gamma ** len(self.steps) * float(step.reward)
        self.steps.append(Stride(here, action, float(step.reward)))
        self.done, self.out_of_time = bool(step.terminated or step.truncated), bool(step.truncated)
        if self.grid:
            aimed_for = mdp.next_state[mdp.first_outcome[here * mdp.max_actions + action]]
            self.slipped = bool(self.state != aimed_for)
            if not self.done and self.grid.cells.flat[self.state] == Cell.EXIT:
                self.step(0)  # leaving is all that there is to do


class Race:
    """The agent follows its policy as it is now, without exploring or learning."""

    def __init__(self, run: Run, seed: int) -> None:
        self.tables = run.tables
        self.world, self.gamma = self.tables.world, float(run.settings["gamma"])
        policy = run.learner.fixed_policy()
        self._chances = self.tables.greedy if policy is None else policy
        self._seed = seed
        self._leads: dict[int, int] = {}  # by hand, at the first try
        self.start(0)

    @np.errstate(over="ignore")
    def start(self, hand: int) -> None:
        """Races with the same `hand` have the same luck."""
        limit = min(self.world.step_limit, max(_FEWEST_STEPS, 2 * len(self._chances)))
        walks = [new_walk(self.world.mdp, limit, self._seed) for _ in range(2)]
        for walk in walks:
            walk.restart(hand)
        self.runners = [
            Runner(walk, self.gamma, self.world.grid, done=not walk.action_count())
            for walk in walks
        ]
        self.person, self.agent = self.runners
        self.hand, self._ties = hand, np.random.default_rng([self._seed, hand])

    @property
    def over(self) -> bool:
        return self.person.done and self.agent.done

    @property
    def lead(self) -> int:
        """1, 0 or −1 as the person's discounted return is above, at or below the agent's."""
        ours, theirs = self.person.discounted, self.agent.discounted
        return 0 if np.isclose(ours, theirs, rtol=1e-9, atol=0) else 1 if ours > theirs else -1

    @property
    def tally(self) -> list[int]:
        """The person's wins, ties and losses. A retry knows the luck, and so does not count."""
        return [list(self._leads.values()).count(lead) for lead in (1, 0, -1)]

    def move(self, action: int) -> None:
        """The person takes `action`, and the agent a step of its own."""
        self.person.step(action)
        self.move_agent()

    def move_agent(self) -> None:
        if not self.agent.done:
            chances = self._chances[self.agent.state].astype(float)
            self.agent.step(int(self._ties.choice(len(chances), p=chances / chances.sum())))
        if self.over:
            self._leads.setdefault(self.hand, self.lead)
