"""A finished game that plays itself back beside the standings."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.widgets import Static

from rlplay.arena import wording
from rlplay.arena.plan import Played
from rlplay.arena.retracing import routes_of, scoresheet_of
from rlplay.arena.stable import Stable
from rlplay.arena.standings import Standings
from rlplay.rules.checkers.position import START
from rlplay.rules.games import World
from rlplay.text import printable
from rlplay.tui.checkers_board import CheckersBoard, square_size
from rlplay.tui.grid_tiles import AGENT, RIVAL
from rlplay.tui.grid_view import GridPicture, GridView
from rlplay.tui.playoff.names import short_name
from rlplay.tui.playoff.pace import BRISK, Pace
from rlplay.tui.playoff.viewers import place_on

_NO_GAME = "no game to show yet"
_NARROWEST = 26
_LINGER = 4  # beats, on the last position


def worth_featuring(standings: Standings) -> Played | None:
    """Of the latest round with games, a win in the match between the best placed."""
    places = {entrant: place for place, entrant in enumerate(standings.order)}

    def dullness(game: Played) -> tuple[int, ...]:
        sides = game.fixture.black, game.fixture.white
        return game.forfeit, sum(places.get(side, 0) for side in sides), game.score == 0.5

    for each in reversed(standings.rounds):
        if games := [game for match in each.matches for game in match.games]:
            return min(games, key=dullness)
    return None


class Featured(Vertical):
    BORDER_TITLE = "featured game"
    DEFAULT_CSS = """
    Featured { align-vertical: middle; }
    Featured Static { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    class Ended(Message):
        pass

    def __init__(self, stable: Stable) -> None:
        super().__init__(classes="pane")
        self.game: Played | None = None
        self._stable, world = stable, stable.game
        self._board = GridView(world, False) if isinstance(world, World) else CheckersBoard(START)
        self._far, self._near, self._news = Static(), Static(), Static(_NO_GAME)
        self._draw: Callable[[int], str] = str
        self._step = self._last = 0
        self._width = _NARROWEST
        self.pace = Pace(self, self._next, BRISK)

    def compose(self) -> ComposeResult:
        yield from (self._far, self._board, self._near, self._news)

    def fit(self, room: Size) -> None:
        square = square_size(room)
        self.styles.width = self._width = max(_NARROWEST, 8 * square.width + 2)
        self._board.styles.height = 8 * square.height

    def prepare(self, game: Played) -> Callable[[], None]:
        """The slow part, for a thread. What it returns begins the game."""
        plan, board = self._stable.plan, self._board
        if isinstance(board, CheckersBoard):
            sheet, marks = scoresheet_of(plan, game), ("Black", "White")
            last = len(sheet.moves)

            def draw(step: int) -> str:
                board.show(sheet.positions[step], sheet.move_before(step))
                return sheet.label(step - 1) if step else ""
        else:
            routes, marks = routes_of(self._stable, game, with_values=False), (AGENT, RIVAL)
            last = max(len(route.strides) for route in routes)

            def draw(step: int) -> str:
                agent, rival = (place_on(board.world, route, step) for route in routes)
                board.show(GridPicture(agent=agent, rival=rival))
                return f"step {step}"

        def begin() -> None:
            self.game, self._draw, self._step, self._last = game, draw, -1, last
            sides = game.fixture.black, game.fixture.white
            for line, mark, side in zip((self._near, self._far), marks, sides, strict=True):
                name = short_name(plan, side, self._width - len(mark) - 5)
                line.update(Content.assemble((f"{mark} ", "$muted"), (name, "bold")), layout=False)
            self._next()
            self.pace.play()

        return begin

    def clear(self) -> None:
        self.game = None
        if isinstance(self._board, CheckersBoard):
            self._board.show(START)
        for line, text in ((self._far, ""), (self._near, ""), (self._news, _NO_GAME)):
            line.update(text, layout=False)

    def _next(self) -> bool:
        if not (self.game and self.screen.is_active and self.display):
            return False
        self._step += 1
        said = Content.styled(self._draw(min(self._step, self._last)), "$muted")
        if self._step >= self._last:
            said = Content.styled(
                printable(wording.ending(self._stable.plan, self.game)), "$accent"
            )
        self._news.update(said, layout=False)
        if self._step >= self._last + _LINGER:
            self.post_message(self.Ended())
        return self._step < self._last + _LINGER

    async def on_click(self) -> None:
        await self.run_action("screen.open_featured")
