"""Why an agent likes one move better than another.

A board's score is a sum of weights. Each move is followed to the board that the search valued, and
the two sums are compared term by term.
"""

from collections import defaultdict
from typing import NamedTuple

from rlplay.agents.checkers import patterns
from rlplay.agents.checkers.judge import MATERIAL, PATTERNS, TABLE
from rlplay.agents.checkers.player import Budget
from rlplay.kernels import InPython
from rlplay.playing.analyst import Analyst, Stop
from rlplay.rules.checkers.board import is_quiet
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Move, Position

_PATTERNS_SHOWN = 3  # on the board; more would blur into one another
Term = tuple[str, tuple[int, ...]]  # a name, and the squares that it looks at


class Reason(NamedTuple):
    name: str
    squares: tuple[int, ...]
    amount: float  # how much more it gives the move than its rival, before the sum is squashed


def reasons(
    analyst: Analyst, game: CheckersGame, move: Move, rival: Move, stop: Stop = bool
) -> list[Reason]:
    """The terms that differ between two legal moves, the largest first."""
    mover, difference = game.position.turn, defaultdict[Term, float](float)
    lines = [
        (candidate, sign, _line_end(analyst, game, candidate, stop))
        for candidate, sign in ((move, 1), (rival, -1))
    ]
    if any(end.outcome for _, _, end in lines):  # then no weight has a say
        results = {mover: ("wins", 1), mover.opponent: ("loses", -1), None: ("draws", 0)}
        return [
            Reason(f"{candidate} {verb}", (), sign * reward)
            for candidate, sign, end in lines
            if end.outcome
            for verb, reward in [results[end.outcome.winner]]
        ]
    for _, sign, end in lines:
        for term, amount in _terms(analyst, end.position, mover):
            difference[term] += sign * amount
    found = [Reason(*term, amount) for term, amount in difference.items() if abs(amount) > 1e-6]
    return sorted(found, key=lambda reason: -abs(reason.amount))


def by_square(found: list[Reason]) -> dict[int, float]:
    """How much each square had to do with the weightiest patterns, from −1 to 1."""
    totals = defaultdict[int, float](float)
    for reason in [reason for reason in found if reason.squares][:_PATTERNS_SHOWN]:
        for square in reason.squares:
            totals[square] += reason.amount / len(reason.squares)
    largest = max(map(abs, totals.values()), default=0) or 1
    return {square: total / largest for square, total in totals.items()}


def _line_end(analyst: Analyst, game: CheckersGame, move: Move, stop: Stop) -> CheckersGame:
    line, depth = CheckersGame(game.start, [*game.moves, move]), analyst.depth
    while not line.outcome and ((depth := depth - 1) > 0 or not is_quiet(line.position.board)):
        line.push(analyst.player.think(line, Budget(max(1, depth)), stop).move)
    return line


def _terms(analyst: Analyst, position: Position, mover: Colour) -> list[tuple[Term, float]]:
    judge, sign = analyst.player.judge, 1 if position.turn is mover else -1
    if isinstance(judge, InPython) and not analyst.features:
        return [(("its own code", ()), sign * judge.score(position.board))]
    count = judge.activate(position.board)
    active = zip(judge.indices[:count].tolist(), judge.amounts[:count].tolist(), strict=True)
    return [
        (_term(analyst, index, position.turn), sign * amount * float(judge.weights[index]))
        for index, amount in active
    ]


def _term(analyst: Analyst, index: int, turn: Colour) -> Term:
    judge = analyst.player.judge
    if judge.kind == TABLE:
        return "table entries", ()
    if judge.kind == MATERIAL:
        return ("men", "kings")[index], ()
    if judge.kind != PATTERNS:
        return analyst.features[index], ()
    squares = turn.squares_in(patterns.squares_seen(index))
    if not squares:
        return patterns.describe(index), ()
    if len(squares) == 1:
        return f"king on {squares[0]}", squares
    return f"pattern {squares[0]}…{squares[-1]}", squares
