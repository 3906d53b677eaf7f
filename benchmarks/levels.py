"""Each level of difficulty against the one below it, from paired three-move openings."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import rlplay
from benchmarks.harness import Figure
from rlplay.agents.checkers.player import Budget, Player
from rlplay.arena.openings import THREE_MOVE_OPENINGS
from rlplay.playing.levels import LEVELS, Level
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.pieces import Colour

PAIRS, TIMED_PAIRS = 50, 25
MOST_MS = 10  # both clocks of a pairing are cut in proportion, or the games would take an hour


def hurried(level: Level, haste: float) -> Level:
    depth, ms = level.budget.depth, level.budget.ms
    return replace(level, budget=Budget(depth, ms and ms / haste))


def score(player: Player, rival: Player, level: Level, below: Level, pairs: int) -> float:
    luck, points = random.Random(1), 0.0
    for opening in luck.sample(list(THREE_MOVE_OPENINGS), pairs):
        for colour in Colour:
            game = CheckersGame()
            for text in opening.split():
                game.push(game.position.parse_move(text))
            while not game.outcome:
                mover, how = (player, level) if game.position.turn is colour else (rival, below)
                game.push(move := how.choose(mover, game, luck))
                if move.captured:  # nothing before it can recur, and a short game is quick to copy
                    game = CheckersGame(game.position)
            points += {colour: 1, None: 0.5}.get(game.outcome.winner, 0)
    return points / (2 * pairs)


def measure() -> Iterator[Figure]:
    run = rlplay.train("checkers", "td-lambda", steps=2_000_000, seed=1)
    players = rlplay.player(run, 1), rlplay.player(run, 2)
    for player in players:
        player.warm_up()
    for below, level in pairwise(LEVELS.values()):
        pairs, haste = TIMED_PAIRS if level.budget.ms else PAIRS, (level.budget.ms or 0) / MOST_MS
        share = score(*players, hurried(level, haste), hurried(below, haste), pairs)
        yield Figure(f"{level.name} v {below.name}, {2 * pairs} games", 100 * share, "%", 55)
