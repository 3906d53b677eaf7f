"""One finished game of a playoff, step by step, with both agents' values."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import clamp
from textual.widgets import Static

from rlplay.arena import wording
from rlplay.arena.plan import Played
from rlplay.arena.retracing import Route, routes_of, scoresheet_of
from rlplay.arena.stable import Stable
from rlplay.playing.analyst import Analyst
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.games import World
from rlplay.text import number
from rlplay.tui.base import BaseScreen
from rlplay.tui.dialogs import plain
from rlplay.tui.grid_view import GridPicture, GridView
from rlplay.tui.play.viewer import GameViewer
from rlplay.tui.playoff.pace import BRISK, FOR_A_ROOM, PACE_KEYS, Pace

_DEEPEST_OPINION = 8
_DEPTH_FOR_A_CLOCK = 6
_TRAIL = 8  # steps


def open_game(screen: BaseScreen, stable: Stable, game: Played, playing: bool) -> None:
    """Saves are loaded behind `screen`, and the game opens on top of it."""
    viewer = CheckersViewer if stable.plan.is_checkers else WorldViewer
    screen.open_when_ready(
        f"{__name__}:{viewer.__name__}", lambda: [stable, game, viewer.load(stable, game), playing]
    )


class CheckersViewer(GameViewer):
    BINDINGS: ClassVar[list[BindingType]] = PACE_KEYS

    @staticmethod
    def load(stable: Stable, game: Played) -> list[Analyst]:
        """Those of the two that can be asked. What a program said of its moves is in the record."""
        scoresheet_of(stable.plan, game)
        terms, analysts = stable.plan.terms, []
        depth = _DEPTH_FOR_A_CLOCK if terms.ms else terms.depth
        for side in (game.fixture.black, game.fixture.white):
            entrant = stable.plan.entrant(side)
            if entrant.kind != "random" and stable.has_mind(side):
                looks = min(entrant.depth or depth, _DEEPEST_OPINION)
                analysts.append(Analyst(entrant.name, partial(stable.mind, side), looks))
        return analysts

    def __init__(
        self, stable: Stable, game: Played, analysts: list[Analyst], playing: bool
    ) -> None:
        plan, sides = stable.plan, (game.fixture.black, game.fixture.white)
        black, white = (plan.entrant(side).name for side in sides)
        names, ending = {Colour.BLACK: black, Colour.WHITE: white}, wording.ending(plan, game)
        super().__init__(scoresheet_of(plan, game), f"{black} v {white}", names, ending, analysts)
        self.place.ply = 0
        self._pace, self._starts_playing = Pace(self, self._next, FOR_A_ROOM), playing

    def on_mount(self) -> None:
        self._pace.play(self._starts_playing)

    def prompt(self) -> Content:
        return super().prompt() or Content.styled("← → step · space plays · + − pace", "$muted")

    def _next(self) -> bool:
        if self.is_active:
            self.action_step(1)
        return self.is_active and not self.place.at_end

    def action_pause(self) -> None:
        if self.place.at_end:
            self.action_go(0)
        self._pace.play(not self._pace.is_playing)

    def action_hurry(self, steps: int) -> None:
        self._pace.hurry(steps)


def place_on(world: World, route: Route, step: int) -> int:
    """Where to draw an agent: having left a grid, it stays on the exit."""
    states = [stride.state for stride in route.strides[: step + 1]]
    left = world.grid and world.grid.is_end(route.end)
    return states[-1] if states and (step < len(route.strides) or left) else route.end


class WorldViewer(BaseScreen):
    HELP = """
    Both agents play an episode on the same luck: if one's third step slips, so does the other's.
    Each board shows that agent's own values and policy. Mean return decides the match.
    """
    DEFAULT_CSS = """
    WorldViewer {
        Horizontal { height: 1fr; }
        .pane { width: 1fr; }
        .said { height: auto; min-height: 2; padding: 0 1; }
        #ending { height: 1; padding: 0 1; color: $accent; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h,up,k", "step(-1)", "earlier", tooltip="Go back one step"),
        Binding("right,l,down,j", "step(1)", "later", tooltip="Go forward one step"),
        Binding("home,g", "step(-99999)", "start", show=False, tooltip="Go to the start"),
        Binding("end,G", "step(99999)", "end", show=False, tooltip="Go to the end"),
        *PACE_KEYS,
    ]

    @staticmethod
    def load(stable: Stable, game: Played) -> list[Route]:
        return routes_of(stable, game, with_values=True)

    def __init__(self, stable: Stable, game: Played, routes: list[Route], playing: bool) -> None:
        super().__init__()
        assert isinstance(stable.game, World)
        self._world, self._routes = stable.game, routes
        self._ending, self.step = wording.ending(stable.plan, game), 0
        self._last = max(len(route.strides) for route in routes)
        self._grids = [GridView(self._world, False) for _ in routes if self._world.grid]
        self._said = [Static(classes="said") for _ in routes]
        self._pace, self._starts_playing = Pace(self, self._next, BRISK), playing

    def compose_body(self) -> ComposeResult:
        with Horizontal():
            for side, route in enumerate(self._routes):
                with Vertical(classes="pane") as box:
                    box.border_title = plain(route.name)
                    yield from self._grids[side : side + 1]
                    yield self._said[side]
        yield Static(id="ending")

    def on_mount(self) -> None:
        self.action_step(0)
        self._pace.play(self._starts_playing)

    def on_click(self) -> None:
        self.action_step(1)

    def action_step(self, steps: int) -> None:
        step = self.step = clamp(self.step + steps, 0, self._last)
        for grid, route in zip(self._grids, self._routes, strict=False):
            recent = enumerate(route.strides[max(0, step - _TRAIL) : step], 1)
            trail = {stride.state: age / _TRAIL for age, stride in recent}
            values = route.tables.values if route.tables else None
            here = place_on(self._world, route, step)
            grid.show(GridPicture(values, route.best, agent=here, trail=trail))
        for said, route in zip(self._said, self._routes, strict=True):
            said.update(plain(self._account(route)))
        self.query_one("#ending", Static).update(plain(self._ending * (step == self._last)))
        title = " v ".join(route.name for route in self._routes)
        self.set_heading(title, f"step {step} of {self._last}")

    def _account(self, route: Route) -> str:
        """The return so far, and what the agent thinks of each action now."""
        world, strides = self._world, route.strides[: self.step]
        earned = sum(world.gamma**age * stride.reward for age, stride in enumerate(strides))
        if self.step >= len(route.strides):
            return f"return {number(earned)}\n" + ("finished" if route.is_whole else "and so on")
        state, chosen, _ = route.strides[self.step]
        options = [
            "▸" * (action == chosen)
            + world.layout.action_name(state, action)
            + (f" {route.tables.q[state, action]:z.2f}".replace("-", "−") if route.tables else "")
            for action in range(world.mdp.action_counts[state])
        ]
        return f"return {number(earned)} · at {world.layout.state_name(state)}\n{' '.join(options)}"

    def _next(self) -> bool:
        self.action_step(1)
        return self.step < self._last

    def action_pause(self) -> None:
        if self.step == self._last:
            self.action_step(-self.step)
        self._pace.play(not self._pace.is_playing)

    def action_hurry(self, steps: int) -> None:
        self._pace.hurry(steps)
