"""Checkers: the rules' speed, self-play beside OpenSpiel, and what a few seconds of it learn."""

import random
import time
from collections.abc import Iterator
from itertools import pairwise

import pyspiel

import rlplay
from benchmarks.harness import Figure, command_json
from rlplay import Budget, CheckersGame
from rlplay.agents.checkers.player import Player
from rlplay.arena.openings import THREE_MOVE_OPENINGS
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Move

SPIEL = pyspiel.load_game("checkers")
MS, MCTS_PAIRS = 10, 15


def open_spiel_rate(moves: int = 300_000) -> float:
    luck, made, started = random.Random(0), 0, time.perf_counter()
    while made < moves:
        state = SPIEL.new_initial_state()
        while not state.is_terminal():
            state.apply_action(luck.choice(state.legal_actions()))
            made += 1
    return made / (time.perf_counter() - started)


def score(one: str, other: str, *options: object) -> float:
    """The percentage of the points that `one` takes in a playoff."""
    standings = command_json("playoff", one, other, "--seed", 1, *options)["standings"]
    own = next(row for row in standings if row["name"] == one)
    return 100 * (own["wins"] + own["draws"] / 2) / (own["wins"] + own["draws"] + own["losses"])


def hops_of(move: Move) -> list[str]:
    """As OpenSpiel names them. It plays a multi-jump as several actions, with Black below."""
    places = (divmod(square - 1, 4) for square in move.path)
    names = [f"{'abcdefgh'[6 + row % 2 - 2 * place]}{row + 1}" for row, place in places]
    return [here + there for here, there in pairwise(names)]


def against_mcts(player: Player, colour: Colour, opening: str, seed: int) -> float:
    """OpenSpiel referees: it draws a game after 40 plies without a capture."""
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(SPIEL, rollouts, 2, 10**6, 1000, True, seed, False,
                          max_wall_clock_time=MS / 1000)  # fmt: skip
    game, state, book = CheckersGame(), SPIEL.new_initial_state(), opening.split()
    while not (state.is_terminal() or game.outcome):
        if book or game.position.turn is colour:
            position = game.position
            move = (
                position.parse_move(book.pop(0)) if book else player.think(game, Budget(ms=MS)).move
            )
            for hop in hops_of(move):
                state.apply_action(state.string_to_action(hop))
        else:
            hops, by_hops = [], {tuple(hops_of(move)): move for move in game.position.moves()}
            while tuple(hops) not in by_hops:
                action = bot.step(state)
                hops.append(state.action_to_string(action))
                state.apply_action(action)
            move = by_hops[tuple(hops)]
        game.push(move)
    return {colour: 1, None: 0.5}.get(game.outcome and game.outcome.winner, 0)


def measure() -> Iterator[Figure]:
    perft = command_json("checkers", "perft", 11)
    yield Figure("perft 11", perft["leaves"] / perft["seconds"], "leaves/s")

    trained = command_json("train", "checkers", "td-lambda", "--seconds", 10, "--save", "ten")
    ours, theirs = trained["steps"] / trained["seconds"], open_spiel_rate()
    yield Figure("td-lambda self-play with learning, rlplay train", ours, "moves/s")
    yield Figure("  OpenSpiel's random play from Python", theirs, "moves/s")
    yield Figure("  rlplay / OpenSpiel", ours / theirs, "times", at_least=2)
    both = command_json("train", "checkers", "td-lambda", "--seconds", 5, "--cores", 2, "--no-save")
    yield Figure("  with --cores 2", both["steps"] / both["seconds"], "moves/s")

    for rival, target in (("random", 98), ("material-2", 55)):
        share = score("ten", rival, "--games", 300)
        yield Figure(f"after 10 s, no look-ahead, v {rival}, 300 games", share, "%", target)

    player = rlplay.player(rlplay.load("ten"), seed=1)
    player.warm_up()
    openings = random.Random(1).sample(list(THREE_MOVE_OPENINGS), MCTS_PAIRS)
    points = [
        against_mcts(player, colour, opening, seed)
        for seed, opening in enumerate(openings)
        for colour in Colour
    ]
    name = f"after 10 s, v OpenSpiel's MCTS, {MS} ms a move, {len(points)} games"
    yield Figure(name, 100 * sum(points) / len(points), "%")
