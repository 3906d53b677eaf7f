"""The first screen: pick a game and an agent."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

import rlplay
from rlplay.agents.learner import Learner
from rlplay.agents.registry import AGENTS
from rlplay.errors import RlplayError
from rlplay.rules.catalog import game_paths, load_game
from rlplay.rules.games import Game, World
from rlplay.training.run import Run
from rlplay.tui.base import BaseScreen
from rlplay.tui.canvas import Line, Pens, fitted
from rlplay.tui.dialogs import AskText, plain
from rlplay.tui.form import Form
from rlplay.tui.menu import Menu
from rlplay.tui.places import PLACES, Place
from rlplay.tui.preview import Preview
from rlplay.tui.recipe import Recipe

_OTHER = "other…"
_OTHER_ABOUT = "A random maze of any size, such as maze:30x20:1, or a game file from anywhere."
_NAME_WIDTH = 19


class HomeScreen(BaseScreen):
    HELP = """Pick a game, pick an agent, and press Enter to watch it learn.

    An agent in grey does not suit the game, and says why. To see two learn side by side, press v on
    the first and Enter on the second. A game file in ./games appears here by itself."""
    AUTO_FOCUS = "#games"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (110, "wide")]  # noqa: RUF012
    DEFAULT_CSS = """
    HomeScreen {
        #menus { layout: horizontal; width: 43; }
        #about { height: 5; padding: 0 1; }
        &.wide #menus { layout: vertical; width: 3fr; max-width: 122; }
        &.wide #side { width: 2fr; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "start", "start", priority=True, tooltip="Choose, and start"),
        Binding("u", "settings", "settings", tooltip="Change the agent's settings, or the seed"),
        Binding("v", "versus", "versus", tooltip="Watch this agent side by side with another"),
        Binding("left,h", "app.focus_previous", show=False),
        Binding("right,l", "app.focus_next", show=False),
        *(
            Binding(place.key, f"visit({number})", place.title, tooltip=place.about)
            for number, place in enumerate(PLACES)
        ),
    ]

    def __init__(self, warms_up: bool = True) -> None:
        super().__init__()
        self._warms_up = warms_up
        self._loaded: dict[str, Game | RlplayError] = {}
        self._extra: list[str] = []
        self._stamps: dict[str, float] = {}
        self._chosen: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
        self._rival: Recipe | None = None
        self.games = Menu([*game_paths(), _OTHER], self._game_row, "game", "games")
        self.agents = Menu(list(AGENTS.values()), self._agent_row, "agent", "agents")
        self.places = Menu(PLACES, _place_row, "more", "places")
        self.places.one_click, self.places.styles.height = True, len(PLACES) + 2
        self._preview, self._about = Preview(), Static(id="about", classes="pane")

    def compose_body(self) -> ComposeResult:
        menus = Container(self.games, self.agents, id="menus")
        yield Horizontal(menus, Vertical(self._preview, self.places, id="side"))
        yield self._about

    def on_mount(self) -> None:
        self.set_heading("a playground for reinforcement learning")
        self._describe()
        if self._warms_up and (recipe := self._recipe):
            warm_up = partial(self.in_background, lambda: _run_of(recipe).warm_up(), lambda _: None)
            self.call_after_refresh(warm_up)

    def on_screen_resume(self) -> None:
        """The folder of games may have changed."""
        stamps = {name: _stamp(path) for name, path in game_paths().items()}
        for name, _ in self._stamps.items() - stamps.items():
            self._loaded.pop(name, None)
        self._stamps = stamps
        names, current = [*stamps, *self._extra, _OTHER], self.games.item
        self.games.fill(names, names.index(current) if current in names else 0)
        self._describe()

    def _load(self, name: str) -> Game | RlplayError:
        if name not in self._loaded:
            try:
                self._loaded[name] = (
                    RlplayError(_OTHER_ABOUT) if name == _OTHER else load_game(name)
                )
            except RlplayError as problem:
                self._loaded[name] = problem
        return self._loaded[name]

    @property
    def _recipe(self) -> Recipe | None:
        name, learner = self.games.item or "", self.agents.item
        if isinstance(game := self._load(name), RlplayError) or not learner:
            return None
        return Recipe(game, learner, self._chosen[name, learner.name])

    def _game_row(self, name: str, width: int, pens: Pens) -> Line:
        game = self._load(name)
        if isinstance(game, RlplayError):
            return _row(name, str(game), name != _OTHER, width, pens)
        return _row(name, game.about, False, width, pens)

    def _agent_row(self, learner: type[Learner], width: int, pens: Pens) -> Line:
        objection = (recipe := self._recipe) and learner.objection(recipe.game)
        about = f"Not for this game: {objection}." if objection else learner.about
        return _row(learner.name, about, bool(objection), width, pens)

    def _describe(self) -> None:
        name, recipe = self.games.item or "", self._recipe
        self.agents.border_title = plain(f"{self._rival.label} versus" if self._rival else "agent")
        self.agents.redraw()
        self._preview.show(name, recipe and recipe.game)
        if not recipe:
            self._about.border_title = plain(name)
            self._about.update(plain(self._load(name)))
            return
        game, learner = recipe.game, recipe.learner
        about_agent = self.focused is self.agents
        text = plain(learner.about if about_agent else game.about or "A game of your own.")
        if about_agent and (objection := learner.objection(game)):
            text = Content.styled(f"Not for {plain(name).plain}: {objection}.", "$error")
        elif about_agent:
            text += Content.styled("\n" + plain(recipe.summary).plain, "$accent")
        elif isinstance(game, World):
            text += Content.styled(f"\n{_measurements(game)}", "$muted")
        self._about.border_title = plain(learner.name if about_agent else name)
        self._about.update(text)

    def on_menu_moved(self) -> None:
        self._describe()

    def on_descendant_focus(self) -> None:
        self._describe()

    def on_menu_chosen(self, event: Menu.Chosen) -> None:
        self.set_focus(event.menu)
        self._choose(event.menu)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back" or self._rival is not None

    def action_back(self) -> None:
        self._rival = None
        self.refresh_bindings()
        self._describe()

    def action_start(self) -> None:
        self._choose(self.focused)

    def _choose(self, menu: object) -> None:
        if menu is self.places:
            self.action_visit(self.places.index)
        elif self.games.item == _OTHER:
            ask = AskText("Another game", _OTHER_ABOUT, "maze:30x20:1")
            self.app.push_screen(ask, self._add_game)
        elif menu is self.games and self._recipe:
            self.set_focus(self.agents)
        elif recipe := self._usable():
            self._watch(recipe._replace(chosen=dict(recipe.chosen)), self._rival)
            self.action_back()

    def _watch(self, recipe: Recipe, rival: Recipe | None) -> None:
        if rival:
            self.open_when_ready(
                "rlplay.tui.versus:VersusScreen", lambda: [_pair_of(rival, recipe)]
            )
        else:
            self.open_when_ready("rlplay.tui.watch:WatchScreen", lambda: [_run_of(recipe)])

    def _usable(self) -> Recipe | None:
        """The recipe, unless it cannot be used, which is then explained."""
        try:
            if not (recipe := self._recipe):
                raise RlplayError(self._load(self.games.item or ""))
            recipe.entries()
        except RlplayError as refusal:
            self.show_error(refusal)
            return None
        return recipe

    def _add_game(self, name: str | None) -> None:
        def load(name: str) -> Game:
            game = load_game(name)
            for learner in AGENTS.values():
                learner.objection(game)  # which may be slow the first time
            return game

        def add(name: str, game: Game) -> None:
            self._loaded[name] = game
            self._extra += [name] * (name not in self.games.items)
            self.on_screen_resume()
            self.games.fill(self.games.items, self.games.items.index(name))
            self.set_focus(self.agents)

        if name:
            self.in_background(partial(load, name), partial(add, name), "loading")

    def action_visit(self, number: int) -> None:
        self.open_when_ready(PLACES[number].maker)

    def action_settings(self) -> None:
        if recipe := self._usable():
            self.set_focus(self.agents)
            title = f"{recipe.learner.name} on {recipe.game.name}"
            self.app.push_screen(Form(title, recipe.entries, recipe.change))

    def action_versus(self) -> None:
        if recipe := self._usable():
            self._rival = recipe._replace(chosen=dict(recipe.chosen))
            self.set_focus(self.agents)
            self.refresh_bindings()
            self._describe()
            self.tell("Now pick the second agent, or change the settings with u, and press Enter.")


def _run_of(recipe: Recipe, seed: int | None = None) -> Run:
    settings = recipe.settings
    return rlplay.new_run(
        recipe.game, recipe.learner, settings, seed=recipe.seed if seed is None else seed
    )


def _pair_of(rival: Recipe, recipe: Recipe) -> list[Run]:
    first = _run_of(rival._replace(game=recipe.game), recipe.seed)
    return [first, _run_of(recipe, first.seed)]


def _stamp(path: Path) -> float:
    return path.stat().st_mtime if path.exists() else 0


def _measurements(world: World) -> str:
    facts = [f"γ {world.gamma:g}"]
    if grid := world.grid:
        facts = [f"{grid.width}×{grid.height}", *facts, f"noise {grid.noise:.2g}"]
        facts += [f"each step {grid.step_reward:+g}"] * bool(grid.step_reward)
    return " · ".join(facts if grid else [f"{len(world.legal):,} states", *facts])


def _row(name: str, about: str, unusable: bool, width: int, pens: Pens) -> Line:
    room = width if width < 2 * _NAME_WIDTH else _NAME_WIDTH
    text = fitted(fitted(name, room - 2).rstrip() + " ✗" if unusable else name, room)
    label = Segment(text, pens.muted if unusable else pens.text)
    return [label, Segment(fitted(about, width - room), pens.muted)]


def _place_row(place: Place, width: int, pens: Pens) -> Line:
    return [
        Segment(f"{place.key} ", pens.accent),
        Segment(fitted(place.title, 9), pens.text),
        Segment(fitted(place.about, width - 11), pens.muted),
    ]
