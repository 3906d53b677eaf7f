"""Joins a user's class to the one loop. To that class, every game is one that it plays alone."""

from functools import cache, partial
from typing import Any, NamedTuple

from rlplay.agents.checkers.recorded import Recorded
from rlplay.agents.checkers.sparring import Sparring
from rlplay.agents.own.blame import call, finite
from rlplay.agents.own.views import CheckersMove, WorldMove, checkers_move, world_moves
from rlplay.errors import RlplayError
from rlplay.rules.environment import Choice, Environment, Step
from rlplay.rules.games import Game, World

OwnMove = WorldMove | CheckersMove


class Lesson(NamedTuple):
    """The last call of `learn`, for the screen."""

    choice: Choice
    reward: float
    before: float
    after: float
    is_last: bool


class Pupil:
    def __init__(self, agent: Any, game: Game, age: Any) -> None:
        """`age[0]` counts the steps of the episode in hand."""
        self.agent, self._age = agent, age
        self.lesson: Lesson | None = None
        self._moves_in = cache(partial(world_moves, game)) if isinstance(game, World) else None

    def value(self, move: OwnMove) -> float:
        return finite(call(self.agent.value, move), "What value() returns")

    def move_of(self, choice: Choice) -> OwnMove:
        if self._moves_in:
            return self._moves_in(int(choice[0]))[choice[1]]
        return checkers_move(choice)

    def begin(self, env: Environment, episode: int) -> None:
        env.restart(episode)
        self._age[0] = 0
        if hasattr(self.agent, "start_episode"):
            call(self.agent.start_episode)

    def choose(self, env: Environment) -> int:
        moves = self._moves(env)
        chosen = call(self.agent.choose, list(moves))
        if not isinstance(chosen, tuple) or chosen not in moves:
            raise RlplayError(f"choose() must return one of its moves, not {repr(chosen)[:60]}.")
        return moves.index(chosen)

    def learn(self, env: Environment, step: Step) -> float:
        self._age[0] += 1
        next_moves = [] if step.terminated else self._moves(env)
        if step.side > 0:
            return self._teach(step.choice, step.reward, next_moves)
        # In self-play, a side learns how its move turned out once the other has replied.
        assert isinstance(env, Sparring | Recorded)
        error, history = 0.0, env.history
        if self._age[0] > 1:
            error = self._teach(history.board_at(history.now.ply - 1), -step.reward, next_moves)
        return self._teach(step.choice, step.reward, []) if step.terminated else error

    def _moves(self, env: Environment) -> list[Any]:
        if self._moves_in:
            return list(self._moves_in(int(env.choice(0)[0])))
        return [checkers_move(env.choice(action)) for action in range(env.action_count())]

    def _teach(self, choice: Choice, reward: float, next_moves: list[OwnMove]) -> float:
        move, reward, is_last = self.move_of(choice), float(reward) + 0.0, not next_moves
        before = self.value(move)
        error = call(self.agent.learn, move, reward, next_moves)
        self.lesson = Lesson(choice, reward, before, self.value(move), is_last)
        return 0.0 if error is None else finite(error, "What learn() returns")
