"""The board of a live run: a grid, the states of any other world, or checkers."""

from itertools import pairwise

import numpy as np
from textual.content import Content

from rlplay.kernels.records import Floats
from rlplay.rules.checkers.position import Move
from rlplay.rules.games import Game, World
from rlplay.tui.checkers_board import CheckersBoard, Marks
from rlplay.tui.curve_pages import SIDES
from rlplay.tui.grid_view import GridPicture, GridView
from rlplay.tui.scene import Scene, Selected, Sight
from rlplay.tui.state_cards import StateCards

_OVERLAY_HELP = """Blue is good and orange is bad. ● is the agent. Press o for its visits, for the
exact answer, and for its error. Select a state, and press w to ask why it is worth what it is."""


def picture_of(scene: Scene) -> GridPicture:
    snapshot, learned, exact = scene.snapshot, scene.learned, scene.snapshot.exact
    tables, agent = learned.tables, snapshot.state
    active = tables.knows_q
    if scene.overlay == "visits":
        most = float(learned.visits.max())
        return GridPicture(learned.visits, largest=most, counts=True, agent=agent)
    if scene.overlay != "values" and not exact:
        return GridPicture(agent=agent)
    if scene.overlay == "truth" and exact:
        answer = exact.answer
        return GridPicture(answer.values, answer.greedy, answer.q if active else None, agent=agent)
    wrong = exact.measures.wrong if exact and exact.answer.followed is None else None
    if scene.overlay == "error" and exact:
        with np.errstate(invalid="ignore"):
            errors = tables.values - exact.answer.values
        return GridPicture(errors, learned.policy, agent=agent, wrong=wrong, exits_fixed=False)
    trail = {
        int(entry.choice[0]): min(1.0, abs(entry.eligibility))
        for entry in reversed(snapshot.workings.eligible)
        if not scene.racing
    }
    return GridPicture(
        tables.values,
        learned.policy,
        tables.q if active else None,
        learned.largest,
        agent=agent,
        trail=trail,
        wrong=wrong,
        unknown=learned.unknown,
    )


def _retitle(board: "GridBoard | CardBoard | BoutBoard", scene: Scene, title: str) -> None:
    if len(scene.everyone) > 1:
        title = f"{SIDES[board.side]} {scene.names[board.side]} · {title}"
    if title != board.titled:
        board.titled, board.border_title = title, Content(title)


class GridBoard(GridView, Sight):
    DEFAULT_CLASSES = "pane board"
    HELP = f"""Each cell shows its value, and an arrow for the action that the agent thinks best. ✗
marks an arrow that would not be optimal once exploring stops, and ? a cell that is not yet known.
The rings behind the agent are its eligibility trace.\n\n{_OVERLAY_HELP}"""
    titled = ""

    def present(self, scene: Scene) -> None:
        self.world, self.cursor = scene.world, scene.cursor
        self.show(picture_of(scene))
        _retitle(self, scene, self.heading(scene))

    def heading(self, scene: Scene) -> str:
        if self.picture.wrong is None or not self.picture.wrong.any():
            return scene.overlay
        crowded = len(scene.everyone) > 1 and scene.overlay == "values"
        return "✗ not optimal" if crowded else f"{scene.overlay} · ✗ not optimal"

    def on_grid_view_picked(self, event: GridView.Picked) -> None:
        self.post_message(Selected(event.state))


class CardBoard(StateCards, Sight):
    DEFAULT_CLASSES = "pane board"
    HELP = f"""Each card is a state, with its value and the action that the agent thinks best. Below
them is what each action of one state can lead to.\n\n{_OVERLAY_HELP}"""
    titled = ""

    def present(self, scene: Scene) -> None:
        self.cursor, self.follows = scene.cursor, not scene.racing
        _retitle(self, scene, scene.overlay)
        self.show(picture_of(scene))


class BoutBoard(CheckersBoard, Sight, can_focus=True):
    DEFAULT_CLASSES = "pane board"
    HELP = """The game that the agent is learning from. The last move is lit, and so is a move that
you select in the table. Click a piece to select its moves in turn.

For an agent that learns patterns, o shows where a man, then a king, is worth more than usual (blue)
and less (orange)."""
    titled = ""
    _scene: Scene | None = None

    def present(self, scene: Scene) -> None:
        bout = scene.snapshot.bout
        assert bout
        self._scene, title = scene, "board"
        if scene.overlay != "values" and (worths := scene.snapshot.worths):
            self._show_worths(scene, getattr(worths, scene.overlay))
            return
        if bout.outcome and not scene.racing:
            winner, reason = bout.outcome
            title = f"{winner.value} wins" if winner else f"drawn: {reason}"
        _retitle(self, scene, title)
        hint = scene.selected if scene.selected in bout.values else None
        self.show(bout.position, bout.last_move, Marks(hint if isinstance(hint, Move) else None))

    def _show_worths(self, scene: Scene, worths: Floats) -> None:
        """Squares where a Black piece is worth more than usual are blue."""
        _retitle(self, scene, f"best squares for Black's {scene.overlay}")
        edges = np.nan_to_num(worths - np.nanmean(worths))
        tints = (edges / (np.abs(edges).max() or 1)).tolist()
        self.show({}, None, Marks(tints=dict(enumerate(tints, 1))))

    def on_checkers_board_clicked(self, event: CheckersBoard.Clicked) -> None:
        if self._scene and (bout := self._scene.snapshot.bout):
            moves = [move for move in bout.values if event.square in (move.path[0], move.path[-1])]
            later = [b for a, b in pairwise(moves) if a == self._scene.selected]
            if moves:
                self.post_message(Selected((later or moves)[0]))


def board_for(game: Game, side: int = 0) -> GridBoard | CardBoard | BoutBoard:
    board: GridBoard | CardBoard | BoutBoard = BoutBoard()
    if isinstance(game, World):
        board = GridBoard(game) if game.grid else CardBoard(game)
    board.side = side
    return board
