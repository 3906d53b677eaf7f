"""The learning curve, as arrays."""

from typing import NamedTuple

import numpy as np

from rlplay.agents.loop import Progress
from rlplay.kernels.records import Floats, Ints, columns


class Curve(NamedTuple):
    """Each point is the mean of some episodes in a row: one at first, more as the run grows."""

    episodes: Ints  # the run's total at each point
    steps: Ints
    reward: Floats  # undiscounted return
    discounted: Floats
    length: Floats
    error: Floats  # mean |δ| a step


def curve_of(progress: Progress) -> Curve:
    points = columns(progress.curve)
    points = points[points["episodes"] > 0]
    episodes, steps = points["episodes"], points["steps"]
    return Curve(
        np.cumsum(episodes),
        np.cumsum(steps),
        points["reward"] / episodes,
        points["discounted"] / episodes,
        steps / episodes,
        points["error"] / np.maximum(steps, 1),
    )
