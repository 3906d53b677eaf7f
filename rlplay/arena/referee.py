"""Plays fixtures. A game depends on its fixture and the seed alone, never on who played it when."""

import math
import threading
import time
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from rlplay.agents.checkers.duel import Duellist, duel, duellist
from rlplay.agents.checkers.player import Budget, Player
from rlplay.agents.checkers.sparring import Opening
from rlplay.agents.worlds.outing import outing
from rlplay.arena.openings import Ballot, draw_ballot, lot
from rlplay.arena.plan import Fixture, Played
from rlplay.arena.programs import ForfeitError
from rlplay.arena.seats import Seats
from rlplay.arena.stable import Stable
from rlplay.kernels.records import columns
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Move
from rlplay.rules.games import Checkers, World
from rlplay.rules.luck import AGENT_STREAM, WORLD_STREAM, seeded
from rlplay.rules.mdp import new_walk

_DUELLISTS_KEPT = 64
_SCORES = {Colour.BLACK: 1.0, None: 0.5, Colour.WHITE: 0.0}


class Referees:
    """What a playoff's jobs share: the stable, and a referee for each thread."""

    def __init__(self, stable: Stable) -> None:
        self._stable = stable
        self._by_thread: dict[int, CheckersReferee | WorldReferee] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Referees, (self._stable,)

    def play(self, fixtures: Sequence[Fixture]) -> list[Played]:
        thread, game = threading.get_ident(), self._stable.game
        if thread not in self._by_thread:
            self._by_thread[thread] = (
                WorldReferee(self._stable, game)
                if isinstance(game, World)
                else CheckersReferee(self._stable, game)
            )
        return [self._by_thread[thread].play(fixture) for fixture in fixtures]

    def close(self) -> None:
        for referee in self._by_thread.values():
            if isinstance(referee, CheckersReferee):
                referee.seats.clear()


class WorldReferee:
    """Both entrants play an episode on the same luck, and the greater discounted return wins."""

    def __init__(self, stable: Stable, world: World) -> None:
        self._stable, self._gamma, seed = stable, world.gamma, stable.plan.terms.seed
        self._walk = new_walk(world.mdp, world.step_limit, seed)
        self._luck = seeded(seed, AGENT_STREAM)

    def play(self, fixture: Fixture) -> Played:
        hand = lot(fixture.round, fixture.number)
        one, other = (
            outing(self._walk, self._stable.mind(entrant), self._gamma, self._luck, hand)
            for entrant in (fixture.black, fixture.white)
        )
        score = 0.5 if math.isclose(one, other, rel_tol=1e-9) else float(one > other)
        reason = "equal returns" if score == 0.5 else "greater return"
        luck = f"luck {fixture.round + 1}.{fixture.number + 1}"
        return Played(fixture, score, reason, luck, returns=(one, other))


class CheckersReferee:
    def __init__(self, stable: Stable, checkers: Checkers) -> None:
        self._stable, self._plan, self._checkers = stable, stable.plan, checkers
        self.seats = Seats(stable.plan)
        self._game = CheckersGame()
        self._luck = seeded(self._plan.terms.seed, WORLD_STREAM)
        self._duellist = lru_cache(_DUELLISTS_KEPT)(self._new_duellist)

    def play(self, fixture: Fixture) -> Played:
        terms = self._plan.terms
        ballot = draw_ballot(self._checkers, terms.seed, fixture.round, fixture.number // 2)
        sides = [fixture.black, fixture.white]  # in the order that they move
        order = 1 if ballot.position.turn is Colour.BLACK else -1
        sides, hand = sides[::order], lot(terms.seed, fixture.round, fixture.number // 2)
        played = Played(fixture, 0.5, "", ballot.moves or ballot.start.fen)
        if terms.ms is None and not any(self._plan.entrant(side).is_code for side in sides):
            opening = Opening(ballot.position.board, order == -1, (0, 0), 0)
            first, second = map(self._duellist, sides)
            duel(self._game.history, opening, first, second, self._luck, hand)
        else:
            self._move_by_move(ballot, sides, hand, played)
        if outcome := self._game.outcome:
            played.score, played.reason = _SCORES[outcome.winner], outcome.reason
        played.moves = f"{ballot.moves} {_moves_as_text(self._game)}".strip()
        return played

    def _budget(self, number: int) -> Budget:
        entrant = self._plan.entrant(number)
        is_yardstick = entrant.kind in ("random", "material")
        return Budget(entrant.depth) if is_yardstick else self._plan.terms.budget

    def _new_duellist(self, number: int) -> Duellist:
        return duellist(self._stable.mind(number), self._budget(number).depth)

    def _move_by_move(self, ballot: Ballot, sides: list[int], hand: int, played: Played) -> None:
        game = self._game
        game.history.set_up(ballot.position.board, ballot.position.turn is Colour.WHITE)
        self.seats.clear(but=sides)
        players: dict[int, Player] = {}
        times: dict[int, list[float]] = {side: [] for side in sides}
        try:
            for mover in sides:
                if self._plan.entrant(mover).is_code:
                    self.seats.seat(mover)
                else:
                    players[mover] = Player(self._stable.mind(mover), hand)
                    if self._budget(mover).ms is not None:
                        players[mover].warm_up()
            while not game.outcome:
                mover, started = sides[game.plies % 2], time.perf_counter()
                if mover in players:
                    game.push(players[mover].think(game, self._budget(mover)).move)
                else:
                    move, value = self.seats.ask(mover, game)
                    game.push(move)
                    if value is not None:
                        played.values[len(ballot.moves.split()) + game.plies] = value
                    times[mover].append(1000 * (time.perf_counter() - started))
        except ForfeitError as error:
            played.score = float(mover != played.fixture.black)
            played.reason, played.forfeit = f"{self._plan.entrant(mover).name} {error}", True
        means = {side: round(sum(ms) / max(1, len(ms)), 1) for side, ms in times.items()}
        played.ms = means[played.fixture.black], means[played.fixture.white]


def _moves_as_text(game: CheckersGame) -> str:
    codes = columns(game.history.plies)["move"][1 : game.plies + 1].tolist()
    white_began = game.turn_at(0) is Colour.WHITE
    return " ".join(map(_move_as_text, codes, [white_began, not white_began] * len(codes)))


@cache
def _move_as_text(code: int, by_white: bool) -> str:
    return str(Move.from_code(code, Colour.WHITE if by_white else Colour.BLACK))
