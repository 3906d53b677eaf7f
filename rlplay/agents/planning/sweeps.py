"""The textbook's planning, one synchronous sweep at a time: each reads only the sweep before.

value iteration     V(s) ← max over a of Q(s, a)
policy evaluation   V(s) ← Σ π(a | s) · Q(s, a)
policy iteration    evaluate π for a while, then π(s) ← the actions with the best Q(s, a)

In all of them, Q(s, a) = Σ T(s, a, s′) · [R(s, a, s′) + γ · V(s′)]. Q-value iteration is the first
with V(s′) written out as max Q(s′, a′), so it gives the same numbers.
"""

from typing import NamedTuple

import numpy as np

from rlplay.agents.loop import Progress
from rlplay.agents.planning.bellman import TIE, backup
from rlplay.agents.planning.chain import PRECISION, has_moved
from rlplay.kernels import Kernel, part
from rlplay.kernels.records import Floats, Record, Records
from rlplay.rules.environment import Environment, Step
from rlplay.rules.mdp import Mdp

MAXIMISE, EVALUATE, IMPROVE = range(3)  # the kinds of sweep
DIARY_LENGTH = 32


class Sweep(Record):
    """What one sweep did."""

    kind: int
    gamma: float
    changed: int  # how many values; or in an improvement, how many states' actions
    largest_change: float
    where: int  # the state whose value moved most, or whose action gained most
    start_value: float


class Stage(Record):
    sweeps: int
    settled: bool  # whether another sweep would change nothing
    gamma: float
    kind: int  # of the next sweep
    evaluations: int  # since the last improvement
    improvements: int


class Routine(Record):
    evaluations: int  # the most between improvements; 0 never improves


@part(derived=("mdp", "floor", "routine"))
class Sweeps(NamedTuple):
    mdp: Mdp
    floor: Floats  # [states]: what each can be sure of, as far as an improvement needs telling
    routine: Routine
    values: Floats  # [states]
    before: Floats  # [states]: the values that the last sweep read
    q: Floats  # [states, max_actions]
    policy: Floats  # [states, max_actions]
    now: Stage
    diary: Records[Sweep]  # a ring

    def begin(self, env: Environment, episode: int) -> None:
        """A planner walks nowhere."""

    def latest_sweep(self) -> Sweep:
        return self.diary[(self.now.sweeps - 1) % DIARY_LENGTH]

    def sweep_once(self) -> None:
        mdp, now = self.mdp, self.now
        settling = now.sweeps > 0 and self.latest_sweep().changed == 0
        now.sweeps += 1
        sweep = self.latest_sweep()
        sweep.kind, sweep.gamma = now.kind, now.gamma
        sweep.changed, sweep.largest_change, sweep.where = 0, 0.0, mdp.start_states[0]
        for state in range(len(self.values)):
            self.before[state] = self.values[state]
        for state in range(len(self.values)):
            if mdp.action_counts[state]:
                self.sweep_state(state, sweep)
        sweep.start_value, chance = 0.0, 0.0
        for place, state in enumerate(mdp.start_states):
            sweep.start_value += (mdp.start_cumulative[place] - chance) * self.values[state]
            chance = mdp.start_cumulative[place]
        self.plan_next_sweep(sweep.changed == 0, settling)

    def sweep_state(self, state: int, sweep: Sweep) -> None:
        best, followed, size = -np.inf, 0.0, 0.0
        for action in range(self.mdp.action_counts[state]):
            q = self.q[state, action] = backup(self.mdp, self.before, sweep.gamma, state, action)
            best, size = max(best, q), max(size, abs(q))
            if sweep.kind != MAXIMISE:
                followed += self.policy[state, action] * q
        if sweep.kind == IMPROVE:
            self.values[state] = max(self.before[state], self.floor[state])
            change = max(best - followed, self.values[state] - self.before[state])
            # A tie keeps the old actions, or the policy could change for ever.
            changed = change > TIE * size
            if changed:
                self.turn_greedy(state, best - TIE * abs(best))
        else:
            self.values[state] = best if sweep.kind == MAXIMISE else followed
            change = abs(self.values[state] - self.before[state])
            changed = has_moved(self.before[state], self.values[state], PRECISION * size)
        sweep.changed += changed
        if changed and change > sweep.largest_change:
            sweep.largest_change, sweep.where = change, state

    def turn_greedy(self, state: int, good_enough: float) -> None:
        count, ties = self.mdp.action_counts[state], 0
        for action in range(count):
            ties += self.q[state, action] >= good_enough
        for action in range(count):
            self.policy[state, action] = (self.q[state, action] >= good_enough) / ties

    def plan_next_sweep(self, still: bool, still_before: bool) -> None:
        now = self.now
        if now.kind == IMPROVE:
            now.settled = still and still_before
            now.kind, now.evaluations = EVALUATE, 0
            now.improvements += not still
        elif self.routine.evaluations:
            now.evaluations += 1
            if still or now.evaluations >= self.routine.evaluations:
                now.kind = IMPROVE
        else:
            now.settled = still

    def is_sound(self) -> bool:
        diary = [self.diary[place] for place in range(DIARY_LENGTH)]
        return (
            0 <= self.now.sweeps < 2**62
            and all(0 <= kind <= IMPROVE for kind in [self.now.kind, *(s.kind for s in diary)])
            and all(0 <= sweep.where < len(self.values) for sweep in diary)
        )


def new_sweeps(mdp: Mdp, kind: int, policy: Floats) -> Sweeps:
    values, q = np.zeros(len(policy)), np.zeros(policy.shape)
    floor, stage, diary = values - np.inf, Stage.new(kind=kind), Sweep.array(DIARY_LENGTH)
    return Sweeps(mdp, floor, Routine.new(), values, values.copy(), q, policy, stage, diary)


@Kernel
def sweep_until(sweeps: Sweeps, progress: Progress, steps: int, episodes: int) -> None:
    """A sweep counts as a step and as an episode, whose return is the value of the start."""
    clock = progress.clock
    while clock.steps < steps and clock.episodes < episodes:
        if not sweeps.now.settled:
            sweeps.sweep_once()
        sweep = sweeps.latest_sweep()
        progress.begin_episode()
        step = Step((0, 0, 0), 0, sweep.start_value, 1.0, True, False)
        progress.count_step(step, sweep.largest_change)
        progress.end_episode()
