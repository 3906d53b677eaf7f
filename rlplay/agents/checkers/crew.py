"""Learning on several cores: each learns from its own games, and every so often they average.

Writing to one set of weights at once is no faster than one core, because the cores fight over the
commonest patterns. The average of N learners has 1/N of the noise, so α need fall only as fast as
one learner's own count of updates.
"""

from concurrent.futures import ThreadPoolExecutor

from rlplay.agents.checkers.afterstates import Afterstates
from rlplay.agents.learner import Learner, Loans
from rlplay.agents.loop import Progress, new_progress
from rlplay.agents.td import Experience
from rlplay.agents.td_learners import TdLearner
from rlplay.errors import RlplayError

_ROUND = 150_000  # steps by each learner between averages


class Crew:
    """Stands in for the leader's `advance`. The curve holds the leader's games alone."""

    def __init__(self, leader: Learner, seeds: list[int], loans: Loans) -> None:
        if not isinstance(leader, TdLearner) or leader.footing.store != "patterns":
            raise RlplayError("Only td-lambda over checkers patterns can learn on several cores.")
        self._leader = leader
        self._mates = [type(leader)(leader.game, leader.settings, seed, loans) for seed in seeds]
        self._progress = [new_progress() for _ in seeds]
        self._threads = ThreadPoolExecutor(len(seeds))
        self._steps_left = 0  # in this round

    def advance(self, progress: Progress, steps: int, episodes: int) -> None:
        """Go some way towards those totals, and never past them."""
        if self._steps_left <= 0:
            self._begin_round()
        clock, hands = progress.clock, len(self._mates) + 1
        begun = int(clock.steps), int(clock.episodes)
        steps_each = min((steps - begun[0]) // hands, self._steps_left)
        episodes_each = (episodes - begun[1]) // hands
        if not (steps_each and episodes_each):
            self._leader.advance(progress, min(steps, begun[0] + _ROUND), episodes)
            return

        goals, jobs = (begun[0] + steps_each, begun[1] + episodes_each), []
        for mate, own in zip(self._mates, self._progress, strict=True):
            mate.settings = self._leader.settings
            mate.retune()
            own.clock.steps, own.clock.episodes = begun
            own.limits.largest_error = progress.limits.largest_error
            jobs.append(self._threads.submit(mate.advance, own, *goals))
        self._leader.advance(progress, *goals)
        for job, own in zip(jobs, self._progress, strict=True):
            job.result()
            clock.steps += own.clock.steps - begun[0]
            clock.episodes += own.clock.episodes - begun[1]
            clock.diverged |= own.clock.diverged
        self._steps_left -= steps_each
        if self._steps_left <= 0:
            self._average()

    def _begin_round(self) -> None:
        self._steps_left = _ROUND
        for mate in self._mates:
            mate.footing.weights[:] = self._leader.footing.weights
            _experience(mate).updates = _experience(self._leader).updates

    def _average(self) -> None:
        weights = self._leader.footing.weights
        for mate in self._mates:
            weights += mate.footing.weights
        weights /= len(self._mates) + 1


def _experience(learner: TdLearner) -> Experience:
    assert isinstance(learner.agent.values, Afterstates)
    return learner.agent.values.now
