"""Random numbers whose whole state is one integer (SplitMix64), so that it is plain data."""

import numpy as np

from rlplay.kernels import compiled
from rlplay.kernels.bits import scramble
from rlplay.kernels.records import Record

# The world and the agent draw from separate streams, so two agents can share the world's luck.
WORLD_STREAM, AGENT_STREAM = 0, 1


class Luck(Record):
    seed: np.uint64
    state: np.uint64


def seeded(seed: int, stream: int) -> Luck:
    start = np.random.SeedSequence([seed, stream]).generate_state(1, np.uint64)[0]
    return Luck.new(seed=start, state=start)


@compiled
def deal(luck: Luck, hand: int) -> None:
    """Go to the start of a numbered sequence. The same seed and hand give the same luck."""
    luck.state = scramble(luck.seed + np.uint64(hand))


@compiled
def uniform(luck: Luck) -> float:
    """A number in [0, 1)."""
    luck.state += np.uint64(0x9E3779B97F4A7C15)
    return float(np.int64(scramble(luck.state) >> np.uint64(11))) * 2.0**-53


@compiled
def below(luck: Luck, count: int) -> int:
    return int(uniform(luck) * count)
