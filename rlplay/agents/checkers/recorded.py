"""A finished game as an Environment, so that the usual loop and rule can learn from it."""

from typing import NamedTuple

import numpy as np

from rlplay.kernels import part
from rlplay.kernels.records import Ints
from rlplay.rules.checkers.board import Board, play
from rlplay.rules.checkers.history import History, new_history
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.scoresheet import Scoresheet
from rlplay.rules.environment import NO_ACTION, Choice, Step


@part()
class Recorded(NamedTuple):
    """Like self-play, but with both sides' moves fixed."""

    first_board: Board
    script: Ints
    last_reward: float  # for whoever made the last move
    history: History

    def restart(self, hand: int) -> None:
        self.history.set_up(self.first_board, False)

    def action_count(self) -> int:
        return self.history.now.move_count

    def choice(self, action: int) -> Choice:
        return play(self.history.board(), self.history.moves[action])

    def dictated(self) -> int:
        for action in range(self.history.now.move_count):
            if self.history.moves[action] == self.script[self.history.now.ply]:
                return action
        return NO_ACTION

    def act(self, action: int) -> Step:
        self.history.push(self.history.moves[action])
        ended = self.history.now.ply == len(self.script)
        return Step(self.history.board(), action, self.last_reward * ended, -1.0, ended, False)


def recorded(sheet: Scoresheet, winner: Colour | None) -> Recorded:
    last_mover = sheet.positions[-1].turn.opponent
    reward = 0.0 if winner is None else 1.0 if winner is last_mover else -1.0
    script = np.array([move.code for move in sheet.moves], np.int64)
    return Recorded(sheet.start.board, script, reward, new_history())
