"""Checkers as an Environment: the agent plays both sides, or one side against an opponent.

A win pays 1, a loss −1, and everything else 0.
"""

from typing import NamedTuple

from rlplay.agents.checkers.search import Search
from rlplay.kernels import compiled, part
from rlplay.rules.checkers.board import Board, bit_at, is_quiet, play, turn_round
from rlplay.rules.checkers.history import GOING_ON, NO_MOVE, History, new_history
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.environment import NO_ACTION, Choice, Step
from rlplay.rules.games import Checkers
from rlplay.rules.luck import WORLD_STREAM, Luck, below, deal, seeded

SELF_PLAY = -1


class Opening(NamedTuple):
    """How each game begins."""

    board: Board
    white_begins: bool
    random_kings: tuple[int, int]  # or (0, 0) to use `board`
    random_plies: int  # at most


def opening_of(game: Checkers, random_plies: int) -> Opening:
    white_begins = game.start.turn is Colour.WHITE
    return Opening(game.start.board, white_begins, game.random_kings or (0, 0), random_plies)


@compiled
def open_game(history: History, opening: Opening, luck: Luck) -> None:
    """Set up a game that is not yet over."""
    board, white_begins = opening.board, opening.white_begins
    if opening.random_kings[0]:
        board, white_begins = _scatter(opening.random_kings, luck), below(luck, 2) == 1
        board = turn_round(board) if white_begins else board
    history.set_up(board, white_begins)
    for _ in range(below(luck, opening.random_plies + 1)):
        history.push(history.moves[below(luck, history.now.move_count)])
        if history.now.verdict != GOING_ON:
            history.pop()


@compiled
def _scatter(kings: tuple[int, int], luck: Luck) -> Board:
    while True:
        black = white = 0
        for placed in range(kings[0] + kings[1]):
            square = 0
            while not square & ~(black | white):
                square = 1 << bit_at(below(luck, 32))
            black, white = (black | square, white) if placed < kings[0] else (black, white | square)
        board = black, white, black | white
        if is_quiet(board) and is_quiet(turn_round(board)):
            return board


@part(derived=("opening", "opponent", "opponent_depth"))
class Sparring(NamedTuple):
    opening: Opening
    opponent: Search
    opponent_depth: int  # 0 plays at random, and SELF_PLAY not at all
    history: History
    luck: Luck

    def restart(self, hand: int) -> None:
        if self.opponent_depth == SELF_PLAY:
            deal(self.luck, hand)
            open_game(self.history, self.opening, self.luck)
            return
        deal(self.luck, hand // 2)  # each opening is played from both sides
        open_game(self.history, self.opening, self.luck)
        if hand % 2:
            self.reply()
            if self.history.now.verdict != GOING_ON:
                self.history.pop()

    def action_count(self) -> int:
        return self.history.now.move_count if self.history.now.verdict == GOING_ON else 0

    def choice(self, action: int) -> Choice:
        return play(self.history.board(), self.history.moves[action])

    def dictated(self) -> int:
        return NO_ACTION

    def act(self, action: int) -> Step:
        history = self.history
        history.push(history.moves[action])
        choice, reward, side = history.board(), 0.0, -1.0
        if history.now.verdict == NO_MOVE:
            reward = 1.0
        elif history.now.verdict == GOING_ON and self.opponent_depth != SELF_PLAY:
            self.reply()
            reward, side = -1.0 if history.now.verdict == NO_MOVE else 0.0, 1.0
        return Step(choice, action, reward, side, history.now.verdict != GOING_ON, False)

    def reply(self) -> None:
        shuffle = below(self.luck, 2**40)
        self.history.push(self.opponent.best_move(self.history, self.opponent_depth, shuffle))


def new_sparring(opening: Opening, opponent: Search, opponent_depth: int, seed: int) -> Sparring:
    history = new_history()
    history.set_up(opening.board, opening.white_begins)
    return Sparring(opening, opponent, opponent_depth, history, seeded(seed, WORLD_STREAM))
