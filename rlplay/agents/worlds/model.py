"""A model of the world, learned by counting.

    T(s, a, s′) = times that a in s led to s′ / times that a was tried in s
    R(s, a, s′) = the mean reward on those occasions

It starts with only the states, and the actions in each.
"""

from typing import NamedTuple

import numpy as np

from rlplay.kernels import part
from rlplay.kernels.records import Floats, Ints, Ints32, Record, Records, columns
from rlplay.rules.games import World
from rlplay.rules.luck import Luck, uniform
from rlplay.rules.mdp import Mdp

NO_SLOT = 0  # slot 0 is never used, so that a model of zeros is empty
_GRID_WIDTH = 4  # room for a move and its slips, however the map is edited


class Outcome(Record):
    chance: float
    reward: float
    state: np.int32
    next_state: np.int32
    other_way_in: np.int32  # the next lower slot with the same next_state, or NO_SLOT


@part(derived=("action_counts", "width"))
class Model(NamedTuple):
    action_counts: Ints32  # [states]
    width: int  # slots for each state and action
    tries: Ints  # [states, max_actions]
    filled: Ints32  # [states, max_actions]: how many of its slots hold an outcome
    outcomes: Records[Outcome]  # by slot
    way_in: Ints32  # [states]: the highest slot that leads there, or NO_SLOT

    def slots(self, state: int, action: int) -> range:
        first = 1 + (state * self.tries.shape[1] + action) * self.width
        return range(first, first + self.filled[state, action])

    def observe(self, state: int, action: int, reward: float, next_state: int) -> None:
        """Count one more try, and normalise."""
        seen = self.slot_for(state, action, reward, next_state)
        tries = self.tries[state, action]
        for slot in self.slots(state, action):
            outcome = self.outcomes[slot]
            count = outcome.chance * tries
            if slot == seen:
                count += 1
                outcome.reward += (reward - outcome.reward) / count
            outcome.chance = count / (tries + 1)
        self.tries[state, action] += 1

    def imagine(self, state: int, action: int, luck: Luck) -> int:
        """The slot of an outcome, drawn by its learned chance."""
        draw, drawn = uniform(luck), NO_SLOT
        for slot in self.slots(state, action):
            drawn = slot if draw >= 0 else drawn
            draw -= self.outcomes[slot].chance
        return drawn

    def fewest_tries(self, state: int) -> int:
        fewest = self.tries[state, 0]
        for action in range(1, self.action_counts[state]):
            fewest = min(fewest, self.tries[state, action])
        return int(fewest)

    def slot_for(self, state: int, action: int, reward: float, next_state: int) -> int:
        for slot in self.slots(state, action):
            if self.outcomes[slot].next_state == next_state:
                return slot
        if self.filled[state, action] == self.width:  # only after edits: start this one afresh
            for slot in self.slots(state, action):
                self.unlink(slot)
            self.filled[state, action] = self.tries[state, action] = 0
        slot = self.slots(state, action).stop
        self.filled[state, action] += 1
        outcome = self.outcomes[slot]
        outcome.state, outcome.next_state = np.int32(state), np.int32(next_state)
        outcome.chance, outcome.reward = 0.0, reward
        outcome.other_way_in = np.int32(self.relink(slot, slot))
        return slot

    def unlink(self, slot: int) -> None:
        self.relink(slot, int(self.outcomes[slot].other_way_in))

    def relink(self, slot: int, target: int) -> int:
        """Point the link where `slot` belongs at `target`, and return where it pointed before."""
        next_state = self.outcomes[slot].next_state
        above, here = NO_SLOT, int(self.way_in[next_state])
        while here > slot:
            above, here = here, int(self.outcomes[here].other_way_in)
        if above == NO_SLOT:
            self.way_in[next_state] = target
        else:
            self.outcomes[above].other_way_in = np.int32(target)
        return here

    def doubt(self) -> None:
        """Keep every estimate, but let it weigh no more than one try."""
        np.minimum(self.tries, 1, out=self.tries)

    def as_mdp(self, untried: Floats) -> Mdp:
        """For an exact solver. An untried action pays its entry of `untried`, and ends the game."""
        end, outcomes = len(self.action_counts), columns(self.outcomes)[1:].copy()
        outcomes = outcomes.reshape(*self.tries.shape, self.width)
        blank = (self.filled == 0) & (np.arange(self.tries.shape[1]) < self.action_counts[:, None])
        first = outcomes[..., 0]
        first["chance"][blank], first["next_state"][blank] = 1, end
        first["reward"][blank] = untried[blank]
        lengths = self.filled + blank
        listed = outcomes[np.arange(self.width) < lengths[..., None]]
        return Mdp(
            self.tries.shape[1],
            np.append(self.action_counts, np.int32(0)),
            np.cumsum(np.pad(lengths.ravel(), (1, self.tries.shape[1])), dtype=np.int32),
            next_state=listed["next_state"].copy(),
            probability=listed["chance"].copy(),
            reward=listed["reward"].copy(),
            start_states=np.zeros(1, np.int32),
            start_cumulative=np.ones(1),
        )

    def is_sound(self) -> bool:
        outcomes, states = columns(self.outcomes), len(self.action_counts)
        links = outcomes["other_way_in"]
        return (
            within(outcomes["state"], states)
            and within(outcomes["next_state"], states)
            and within(self.way_in, len(outcomes))
            and within(self.filled, self.width + 1)
            and within(self.tries, 2**62)
            and bool(((outcomes["chance"] >= 0) & (outcomes["chance"] <= 1 + 1e-9)).all())
            # Links only lead downwards, so that following them always ends.
            and bool(((links == NO_SLOT) | ((links > 0) & (links < np.arange(len(links))))).all())
        )


def within(indices: Ints | Ints32, limit: int) -> bool:
    return not indices.size or bool(indices.min() >= 0 and indices.max() < limit)


def model_width(world: World) -> int:
    """How much room to set aside. The agent cannot see this number."""
    return max(int(np.diff(world.mdp.first_outcome).max()), _GRID_WIDTH if world.grid else 1)


def new_model(world: World) -> Model:
    shape, width = world.legal.shape, model_width(world)
    return Model(
        world.mdp.action_counts,
        width,
        np.zeros(shape, np.int64),
        np.zeros(shape, np.int32),
        Outcome.array(1 + world.legal.size * width),
        np.zeros(shape[0], np.int32),
    )
