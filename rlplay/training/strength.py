"""A checkers agent's strength as it learns, against a fixed ladder and its earlier self."""

from typing import NamedTuple

from rlplay.agents.checkers.duel import duellist, match_score
from rlplay.agents.checkers.judge import Judge, frozen, material_judge
from rlplay.agents.checkers.sparring import opening_of
from rlplay.rules.games import Checkers

RUNGS = {"random": 0, "material-1": 1, "material-2": 2, "material-4": 4}  # name -> depth
EARLIER_SELF = "earlier self"
GAMES, _MOST_GAMES, _STEPS_A_GAME = 40, 400, 20_000
_DEAR = 4  # against this depth a game costs five times as much, so there are fewer
_FIRST_DUE = 250
_STEADY = 1_000_000  # steps; before this, measuring often would cost more than the learning
_RANDOM_PLIES = 8


class Measurement(NamedTuple):
    steps: int
    scores: dict[str, float]  # the share of the points taken from each opponent, with no look-ahead


class Ladder:
    """Measures at ever longer intervals, so that the cost and the list stay small."""

    def __init__(self, game: Checkers) -> None:
        self.measurements: list[Measurement] = []
        self._opening = opening_of(game, _RANDOM_PLIES)
        self._rungs = {name: duellist(material_judge(), depth) for name, depth in RUNGS.items()}
        self._earlier: Judge | None = None

    def warm_up(self) -> None:
        match_score(self._rungs["random"], self._rungs["random"], self._opening, 2, 0)

    def next_due(self, steps: int) -> int:
        due = _FIRST_DUE
        while due <= steps:
            due = due * 4 if due < _STEADY else due * 2
        return due

    def measure(self, judge: Judge, steps: int) -> None:
        learner = duellist(judge, 1)
        earlier = {EARLIER_SELF: duellist(self._earlier, 1)} if self._earlier else {}
        # Later gains are small, and take more games to show.
        pairs = min(max(GAMES, steps // _STEPS_A_GAME), _MOST_GAMES) // 2
        scores = {}
        for name, rival in (self._rungs | earlier).items():
            games = 2 * (pairs if rival.depth < _DEAR else max(pairs // 5, 10))
            scores[name] = match_score(learner, rival, self._opening, games, seed=0)
        self.measurements.append(Measurement(steps, scores))
        self._earlier = frozen(judge)
