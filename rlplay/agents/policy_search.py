"""The `policy-search` agent: hill_climbing.py over the same features as `approx-q`."""

import numpy as np

from rlplay.agents.checkers.footing import OPENING, OPPONENT, CheckersFooting
from rlplay.agents.checkers.judge import Judge, shared
from rlplay.agents.checkers.search import new_search
from rlplay.agents.footing import Footing, features_setting
from rlplay.agents.hill_climbing import AS_IS, UP, Climb, HillClimber, Method, Verdict
from rlplay.agents.learner import Loans, Panel, Row
from rlplay.agents.settings import GAMMA, Number, SaveName, Setting, Settings
from rlplay.agents.worlds.features import FeatureLearner
from rlplay.agents.worlds.footing import WorldFooting
from rlplay.errors import RlplayError
from rlplay.kernels.records import Floats
from rlplay.rules.games import Game, World
from rlplay.rules.luck import AGENT_STREAM, seeded
from rlplay.text import number

NUDGE = Number("nudge", "How far a weight is nudged, times ¼ to 2.", 0.2, True, high=1e6)
TRIAL = Number(
    "trial",
    "Episodes that each nudge is judged on, at first.",
    30,
    True,
    low=1,
    high=1e6,
    whole=True,
)
HORIZON = Number("horizon", "The most steps in an episode.", 100, low=1, high=1e12, whole=True)
START = SaveName(
    "start", "The weights to begin from, such as an approx-q's.", "zero", options=("zero",)
)
_CANDIDATES = ("as it is", "up", "down")


class PolicySearch(FeatureLearner):
    name = "policy-search"
    about = "Nudges each feature weight up and down, and keeps whatever plays better."
    watching_speed = 1000
    steerable = learns_from_records = False  # it judges weights by what they do unaided
    agent: HillClimber

    def __init__(self, game: Game, settings: Settings, seed: int, loans: Loans) -> None:
        super().__init__(game, settings, seed, loans)
        self.footing: Footing = (
            WorldFooting(game, settings, seed, self.feature_set(game))
            if isinstance(game, World)
            else CheckersFooting(game, "features", settings, seed, loans, self.board_features())
        )
        trying = self.footing.weights
        kept = np.zeros_like(trying)
        if settings["start"] != START.default:
            start = loans.get("start", {}).get("feature_weights")
            if start is None or start.shape != kept.shape or not np.isfinite(start).all():
                raise RlplayError(f"{settings['start']} has no feature weights for {game.name}.")
            kept[:] = start
        self.agent = HillClimber(
            self.footing.values,
            trying,
            kept,
            self.footing.enabled,
            Method.new(),
            Climb.new(),
            np.zeros(3),
            Verdict.array(32),
            np.zeros(self.footing.max_actions),
            seeded(seed, AGENT_STREAM),
        )
        if isinstance(self.footing, CheckersFooting) and settings["opponent"] == "self":
            # A nudge proves itself by beating the weights that it would replace.
            holder = new_search(self.judge())
            self.footing.env = self.footing.env._replace(opponent=holder, opponent_depth=1)
        self.env = self.footing.env

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        if isinstance(game, World):
            horizon = HORIZON.at(min(game.step_limit, max(100, len(game.legal) * 2)))
            features = features_setting(cls.feature_set(game).meanings)
            return [GAMMA.at(game.gamma), NUDGE, TRIAL, horizon, features, START]
        features = features_setting(cls.board_features().meanings)
        return [GAMMA, NUDGE.at(0.05), TRIAL.at(60), OPPONENT, OPENING, features, START]

    @classmethod
    def objection(cls, game: Game) -> str | None:
        return cls.lack_of_features(game)

    def retune(self) -> None:
        method = self.agent.method
        method.gamma, method.nudge = self.settings["gamma"], self.settings["nudge"]
        method.trial = self.settings["trial"]
        self.footing.retune(self.settings)

    def q_table(self) -> Floats:
        assert isinstance(self.footing, WorldFooting)
        return self.footing.q_table(self.agent.kept)

    def judge(self) -> Judge:
        if not isinstance(self.footing, CheckersFooting):
            return super().judge()
        return shared(self.footing.judge)._replace(weights=self.agent.kept)

    def feature_weights(self) -> dict[str, float]:
        return self.footing.named(self.agent.kept)

    def status(self) -> str:
        now = self.agent.now
        return f"trying {list(self.footing.features)[now.feature]} {_CANDIDATES[now.candidate]}"

    def explain(self, most: int = 8) -> list[str]:
        now, names = self.agent.now, list(self.footing.features)
        if not now.trial:
            return []
        lines = [
            f"Round {now.rounds + 1}: {self.status()}, episode {now.played + 1} of {now.trial}"
        ]
        for verdict in self._latest_verdicts()[: most - 1]:
            returns = map(number, (verdict.as_is, verdict.up, verdict.down))
            scores = ", ".join(map(" ".join, zip(_CANDIDATES, returns, strict=True)))
            lines.append(
                f"{names[verdict.feature]} ±{number(verdict.nudge)}: {scores} → {_fate(verdict)}"
            )
        return lines

    def panels(self, state: int | None = None) -> list[Panel]:
        names = list(self.footing.features)
        rows = (
            Row(
                (names[v.feature], number(max(v.up, v.down) - v.as_is, signed=True), _fate(v)),
                muted=v.winner == AS_IS,
            )
            for v in self._latest_verdicts()
        )
        purpose = (
            "The latest rounds, newest first. Gain is how much more the better nudge earned an "
            "episode than the weights as they were, on the same luck."
        )
        nudges = Panel("nudges", purpose, ("feature", "gain", "nudge"), tuple(rows))
        return [nudges, self.footing.weights_panel(self.agent.kept)]

    def _latest_verdicts(self) -> list[Verdict]:
        ring, rounds = self.agent.verdicts, int(self.agent.now.rounds)
        return [ring[(rounds - 1 - age) % len(ring)] for age in range(min(rounds, len(ring)))]


def _fate(verdict: Verdict) -> str:
    if verdict.winner == AS_IS:
        return "dropped"
    return f"kept {number(verdict.nudge if verdict.winner == UP else -verdict.nudge, signed=True)}"
