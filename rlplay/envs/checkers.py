"""English checkers as a PettingZoo environment."""

from itertools import pairwise
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.pieces import Colour, Piece, place_of, square_in
from rlplay.rules.checkers.position import START, IllegalMoveError, Move, Position

ACTIONS = 32 * 4
PLANES = 5  # own men, own kings, the other side's men, its kings, and a piece in mid-jump
_PLAYERS = {"player_0": Colour.BLACK, "player_1": Colour.WHITE}


def env(fen: str | None = None, render_mode: str | None = None) -> Any:
    """Wrapped as PettingZoo's own board games are: an illegal action loses."""
    game = wrappers.TerminateIllegalWrapper(CheckersEnv(fen, render_mode), illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(game))


class CheckersEnv(AECEnv):  # type: ignore[misc]
    """An action is one hop, so a player acts again until its multi-jump is over.

    It is 4 × the hop's first square (0–31, as the mover sees the board) + its direction: down and
    left, down and right, up and left, or up and right. A win pays 1, and a loss −1.
    """

    metadata = {  # noqa: RUF012 (PettingZoo's own form)
        "name": "rlplay_checkers_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(self, fen: str | None = None, render_mode: str | None = None) -> None:
        super().__init__()
        self.render_mode, self.possible_agents = render_mode, list(_PLAYERS)
        self.agent_selection = self.possible_agents[0]
        self._open: dict[Move, list[int]] = {}  # the legal moves that fit the hops made so far
        self._hops = 0
        self._start = Position.from_fen(fen) if fen else START
        if not self._start.moves():
            raise IllegalMoveError("The side to move has no move in this position.")
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in _PLAYERS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (8, 8, PLANES), np.int8),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in _PLAYERS
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.game = CheckersGame(self._start)
        self.agents = list(_PLAYERS)
        self.rewards = dict.fromkeys(_PLAYERS, 0)
        self._cumulative_rewards = dict.fromkeys(_PLAYERS, 0)
        self.terminations = dict.fromkeys(_PLAYERS, False)
        self.truncations = dict.fromkeys(_PLAYERS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _PLAYERS}
        self._begin_turn()

    def actions_of(self, move: Move) -> list[int]:
        """The hops that make up a move of the side whose turn it is."""
        places = (place_of(square, self._position.turn is Colour.BLACK) for square in move.path)
        return [
            4 * (4 * row + column // 2) + 2 * (to_row < row) + (to_column > column)
            for (row, column), (to_row, to_column) in pairwise(places)
        ]

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        fitting = {move: hops for move, hops in self._open.items() if hops[self._hops] == action}
        if not fitting:
            raise IllegalMoveError(f"Action {action} is not legal here. See the action mask.")
        self._open, self._hops = fitting, self._hops + 1
        move, hops = next(iter(fitting.items()))
        if len(hops) == self._hops:
            self.game.push(move)
            self._begin_turn()
        if outcome := self.game.outcome:
            self.terminations = dict.fromkeys(_PLAYERS, True)
            if outcome.winner:
                self.rewards = {p: 1 if c is outcome.winner else -1 for p, c in _PLAYERS.items()}
            self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, Any]:
        viewer, (pieces, jumper) = _PLAYERS[agent], self._pieces()
        planes, mask = np.zeros((8, 8, PLANES), np.int8), np.zeros(ACTIONS, np.int8)
        is_black = viewer is Colour.BLACK  # each sees its own side at the top
        for square, piece in pieces.items():
            planes[*place_of(square, is_black), 2 * (piece.colour is not viewer) + piece.king] = 1
        if jumper:
            planes[*place_of(jumper, is_black), PLANES - 1] = 1
        if viewer is self._position.turn:
            mask[[hops[self._hops] for hops in self._open.values()]] = 1
        return {"observation": planes, "action_mask": mask}

    def render(self) -> str | None:
        """Black at the top. Men are b and w, and kings B and W."""
        if self.render_mode is None:
            return None
        rows = [["."] * 8 for _ in range(8)]
        for square, piece in self._pieces()[0].items():
            row, column = place_of(square, black_on_top=True)
            letter = piece.colour.value[0]
            rows[row][column] = letter if piece.king else letter.lower()
        return "".join(" ".join(row) + "\n" for row in rows)

    def close(self) -> None:
        """It holds nothing open."""

    def _begin_turn(self) -> None:
        self._position, self._hops = self.game.position, 0
        moves = [] if self.game.outcome else self._position.moves()
        self._open = {move: self.actions_of(move) for move in moves}
        self.agent_selection = next(p for p, c in _PLAYERS.items() if c is self._position.turn)

    def _pieces(self) -> tuple[dict[int, Piece], int | None]:
        """The board after the hops made so far, and the square of a piece in mid-jump."""
        if not self._hops:
            return self._position.pieces, None
        path = next(iter(self._open)).path[: self._hops + 1]
        places = np.array([place_of(square, True) for square in path])
        jumped = {square_in(row, column, True) for row, column in (places[:-1] + places[1:]) // 2}
        pieces = {at: piece for at, piece in self._position.pieces.items() if at not in jumped}
        pieces[path[-1]] = pieces.pop(path[0])
        return pieces, path[-1]
