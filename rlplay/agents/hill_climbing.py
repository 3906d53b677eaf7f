"""Policy search by hill climbing. It learns no values: it keeps the weights that play best.

Each round takes one feature, and plays a trial of episodes three times on the same luck: with the
weights as they are, with that weight nudged up, and with it nudged down. The best one stays.
"""

from typing import Any, NamedTuple

from rlplay.agents.exploration import greedy
from rlplay.agents.td import Values
from rlplay.kernels import part
from rlplay.kernels.records import Flags, Floats, Record, Records
from rlplay.rules.environment import Environment, Step
from rlplay.rules.luck import Luck, deal

AS_IS, UP, DOWN = range(3)
_DIRECTIONS = (0.0, 1.0, -1.0)
# Each pass through the features scales the nudge: large ones leave plateaus, small ones refine.
_NUDGE_SCALES = (1.0, 0.25, 2.0, 0.5)
# As the gains shrink, a short trial would keep nudges that were only lucky.
_PASSES_TO_LENGTHEN, _LONGEST_TRIAL = 16, 20


class Method(Record):
    gamma: float
    nudge: float
    trial: int  # episodes


class Climb(Record):
    rounds: int  # finished
    passes: int
    feature: int
    nudge: float
    trial: int
    candidate: int  # AS_IS, UP or DOWN
    played: int  # episodes of this candidate's trial
    first_hand: int
    discount: float


class Verdict(Record):
    feature: int
    nudge: float
    as_is: float  # the mean return of each candidate
    up: float
    down: float
    winner: int


@part(derived=("trying", "enabled", "method"))
class HillClimber(NamedTuple):
    values: Values
    trying: Any  # the weights inside `values`
    kept: Any
    enabled: Flags
    method: Method
    now: Climb
    returns: Floats  # the total so far, for each candidate
    verdicts: Records[Verdict]  # a ring of the latest rounds
    options: Floats
    luck: Luck

    def begin(self, env: Environment, episode: int) -> None:
        now = self.now
        if now.candidate == AS_IS and now.played == 0:
            self.open_round(episode)
        for feature in range(len(self.kept)):
            self.trying[feature] = self.kept[feature]
        self.trying[now.feature] += _DIRECTIONS[now.candidate] * now.nudge
        now.discount = 1.0
        deal(self.luck, now.first_hand + now.played)
        env.restart(now.first_hand + now.played)

    def choose(self, env: Environment) -> int:
        return greedy(self.options, self.values.appraise(env, self.options), self.luck)

    def learn(self, env: Environment, step: Step) -> float:
        now = self.now
        self.returns[now.candidate] += now.discount * step.reward
        now.discount *= self.method.gamma * (now.discount > 1e-100)
        if step.terminated or step.truncated:
            now.played += 1
            if now.played >= now.trial:
                now.candidate, now.played = (now.candidate + 1) % 3, 0
                if now.candidate == AS_IS:
                    self.close_round()
        return 0.0

    def open_round(self, episode: int) -> None:
        now = self.now
        while not self.enabled[now.feature]:
            self.next_feature()
        now.nudge = self.method.nudge * _NUDGE_SCALES[now.passes % len(_NUDGE_SCALES)]
        now.trial = self.method.trial * min(1 + now.passes // _PASSES_TO_LENGTHEN, _LONGEST_TRIAL)
        now.first_hand = 2 * episode
        for candidate in range(3):
            self.returns[candidate] = 0.0

    def close_round(self) -> None:
        now, returns = self.now, self.returns
        winner = UP if returns[UP] >= returns[DOWN] else DOWN
        if returns[winner] <= returns[AS_IS]:
            winner = AS_IS
        self.kept[now.feature] += _DIRECTIONS[winner] * now.nudge

        verdict = self.verdicts[now.rounds % len(self.verdicts)]
        verdict.feature, verdict.nudge, verdict.winner = now.feature, now.nudge, winner
        verdict.as_is = returns[AS_IS] / now.trial
        verdict.up, verdict.down = returns[UP] / now.trial, returns[DOWN] / now.trial
        now.rounds += 1
        self.next_feature()

    def next_feature(self) -> None:
        self.now.feature = (self.now.feature + 1) % len(self.kept)
        self.now.passes += self.now.feature == 0

    def is_sound(self) -> bool:
        logged = (self.verdicts[place] for place in range(len(self.verdicts)))
        pairs = [(self.now.feature, self.now.candidate), *((v.feature, v.winner) for v in logged)]
        return all(0 <= feature < len(self.kept) and 0 <= which < 3 for feature, which in pairs)
