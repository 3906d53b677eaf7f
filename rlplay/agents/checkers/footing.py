"""A model-free agent's footing in checkers."""

from collections.abc import Callable
from typing import NamedTuple

from rlplay.agents.checkers.afterstates import Afterstates, Foresight
from rlplay.agents.checkers.features import FEATURES
from rlplay.agents.checkers.judge import Judge, from_loan, material_judge, new_judge
from rlplay.agents.checkers.search import new_search
from rlplay.agents.checkers.sparring import SELF_PLAY, Sparring, new_sparring, opening_of
from rlplay.agents.footing import Footing, features_setting
from rlplay.agents.learner import Loans
from rlplay.agents.settings import (
    ALPHA,
    ALPHA_DECAY,
    EPSILON,
    EPSILON_DECAY,
    GAMMA,
    Number,
    SaveName,
    Setting,
    Settings,
)
from rlplay.agents.td import Experience
from rlplay.rules.checkers.board import MAX_MOVES, is_quiet, is_valid
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.environment import Choice
from rlplay.rules.games import Checkers

_DEPTHS = {"self": SELF_PLAY, "random": 0} | {f"material-{depth}": depth for depth in range(1, 9)}
OPPONENT = SaveName(
    "opponent",
    "Whom it learns against. material-N counts pieces N plies ahead.",
    "self",
    options=tuple(_DEPTHS),
    borrows="judge",
)
OPENING = Number(
    "opening", "Each game begins with up to this many random plies.", 8, high=60, whole=True
)
LOOKAHEAD = Number(
    "lookahead",
    "Plies searched to pick a move and find max Q(s′). Past 1, this takes the trace's place.",
    3,
    live=True,
    low=1,
    high=8,
    whole=True,
)
LOOKAHEAD_AFTER = Number(
    "lookahead_after",
    "Until this many steps it sees one ply ahead, which is far quicker.",
    40_000_000,
    live=True,
    high=1e12,
    whole=True,
)
TABLE_SIZE = Number(
    "table_size", "The most positions that a table holds.", 500_000, low=4, high=2e7, whole=True
)


class BoardFeatures(NamedTuple):
    meanings: dict[str, str]  # by name
    new_judge: Callable[[], Judge]


BUILT_IN = BoardFeatures(FEATURES, lambda: new_judge("features"))


def checkers_td_settings(chosen: Settings, features: BoardFeatures) -> list[Setting]:
    store = chosen["values"]
    on_policy = str(chosen.get("method")).strip().lower() == "sarsa"
    defaults = {
        "table": (0.3, 0, 0.95, 0.5, 0),
        "features": (0.01, 200_000, 1.0, 0.05, 0),
        "patterns": (0.007, 15_000_000, 1.0, 0.18, 300_000),
    }[store]
    declared = ALPHA, ALPHA_DECAY, GAMMA, EPSILON, EPSILON_DECAY
    rates = [setting.at(default) for setting, default in zip(declared, defaults, strict=True)]
    extras: dict[str, list[Setting]] = {
        "table": [TABLE_SIZE],
        "features": [features_setting(features.meanings)],
        # SARSA needs the value of whichever move it plays, and a search gives only the best one's.
        "patterns": [] if on_policy else [LOOKAHEAD, LOOKAHEAD_AFTER],
    }
    return [*rates, OPPONENT, OPENING, *extras.get(store, [])]


class CheckersFooting(Footing):
    env: Sparring
    max_actions = MAX_MOVES
    trace_capacity = 1024

    def __init__(
        self,
        game: Checkers,
        store: str,
        settings: Settings,
        seed: int,
        loans: Loans,
        features: BoardFeatures = BUILT_IN,
    ) -> None:
        self.store = store
        named = store == "features"
        self.judge = (
            features.new_judge() if named else new_judge(store, settings.get("table_size", 0))
        )
        self.foresight = Foresight.new(depth=1)
        self.values = Afterstates(new_search(self.judge), self.foresight, Experience.new())
        self.weights, self.enabled = self.judge.weights, self.judge.enabled
        self.features = features.meanings if named else {}
        rival = settings["opponent"]
        opponent = material_judge() if rival in _DEPTHS else from_loan(loans.get("opponent", {}))
        opening = opening_of(game, settings["opening"])
        self.env = new_sparring(opening, new_search(opponent), _DEPTHS.get(rival, 1), seed)

    def search_depth(self) -> int:
        return int(self.foresight.depth)

    def name_of(self, choice: Choice) -> str:
        """The move of the game in hand that led to this board, with its number."""
        game = CheckersGame(history=self.env.history)
        for ply in reversed(range(game.plies)):
            if game.history.board_at(ply + 1) == choice:
                turn = (ply + int(game.history.now.white_began)) // 2
                return f"#{turn + 1} {game.move_at(ply)}"
        return "an earlier move"

    def is_possible(self, choice: Choice) -> bool:
        return is_valid(choice)

    def amounts(self, choice: Choice) -> list[float]:
        if not is_quiet(choice):
            return []
        if self.store == "table":
            return [1.0]
        return [-float(amount) for amount in self.judge.amounts[: self.judge.activate(choice)]]

    def familiarity(self) -> str:
        if self.store != "table":
            return ""
        now = self.judge.table.now
        return f"has seen {now.familiarity:.0%} of positions before · {now.stored:,} stored"
