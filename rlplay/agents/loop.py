"""The one loop. Single steps, turbo and `rlplay train` all call `advance`."""

from typing import NamedTuple, Protocol

from rlplay.kernels import Kernel, part
from rlplay.kernels.records import Record, Records
from rlplay.rules.environment import NO_ACTION, Environment, Step

CURVE_POINTS = 512


class Agent(Protocol):
    def begin(self, env: Environment, episode: int) -> None:
        """Restart `env`, and forget what belonged to the last episode."""

    def choose(self, env: Environment) -> int: ...

    def learn(self, env: Environment, step: Step) -> float:
        """Learn from `step`, which brought `env` to its present state. Return the error δ, or 0."""


class Tally(Record):
    """Sums over some episodes. In self-play, rewards are those of the side that began."""

    episodes: int
    steps: int
    reward: float
    discounted: float
    error: float  # the sum of |δ|


class Clock(Record):
    steps: int
    episodes: int
    playing: bool  # whether an episode is under way
    diverged: bool
    side: float  # +1 or -1: whose turn it is in self-play
    discount: float  # γ to the power of the steps so far in this episode
    point: int  # the point of the curve being filled
    episodes_per_point: int


class Limits(Record):
    gamma: float
    largest_error: float


@part(derived=("limits",))
class Progress(NamedTuple):
    """How far a run has come. The curve has a fixed size: when it fills, neighbours merge."""

    clock: Clock
    limits: Limits
    episode: Tally
    curve: Records[Tally]

    def begin_episode(self) -> None:
        self.clock.playing, self.clock.side, self.clock.discount = True, 1.0, 1.0
        self.empty(self.episode)

    def count_step(self, step: Step, error: float) -> None:
        clock, episode = self.clock, self.episode
        clock.steps += 1
        episode.steps += 1
        episode.reward += clock.side * step.reward
        episode.discounted += clock.side * clock.discount * step.reward
        episode.error += abs(error)
        clock.side *= step.side
        # Stopping short of zero avoids subnormal numbers, which are slow.
        clock.discount *= self.limits.gamma * (clock.discount > 1e-100)

    def end_episode(self) -> None:
        clock, curve = self.clock, self.curve
        clock.playing = False
        clock.episodes += 1
        self.episode.episodes = 1
        self.add_to(curve[clock.point], self.episode)
        if curve[clock.point].episodes >= clock.episodes_per_point:
            clock.point += 1
        if clock.point == CURVE_POINTS:
            for point in range(1, CURVE_POINTS):
                self.add_to(curve[point // 2], curve[point])
                self.empty(curve[point])
            clock.point //= 2
            clock.episodes_per_point *= 2

    def add_to(self, total: Tally, more: Tally) -> None:
        total.episodes += more.episodes
        total.steps += more.steps
        total.reward += more.reward
        total.discounted += more.discounted
        total.error += more.error

    def empty(self, tally: Tally) -> None:
        tally.episodes = tally.steps = 0
        tally.reward = tally.discounted = tally.error = 0.0

    def is_sound(self) -> bool:
        clock = self.clock
        return 0 <= clock.point < CURVE_POINTS and 0 <= clock.episodes <= clock.steps < 2**62


def new_progress() -> Progress:
    clock = Clock.new(episodes_per_point=1)
    return Progress(clock, Limits.new(), Tally.new(), Tally.array(CURVE_POINTS))


@Kernel
def advance(env: Environment, agent: Agent, progress: Progress, steps: int, episodes: int) -> None:
    """Act and learn until the run's totals reach `steps` or `episodes`, or it diverges."""
    clock = progress.clock
    while clock.steps < steps and clock.episodes < episodes and not clock.diverged:
        if not clock.playing:
            progress.begin_episode()
            agent.begin(env, clock.episodes)
        action = agent.choose(env)
        if env.dictated() != NO_ACTION:
            action = env.dictated()
        step = env.act(action)
        error = agent.learn(env, step)
        progress.count_step(step, error)
        clock.diverged = not abs(error) < progress.limits.largest_error
        if step.terminated or step.truncated:
            progress.end_episode()
