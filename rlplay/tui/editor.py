"""A live grid that can be edited, with the characters that a map is written in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message

from rlplay.agents.settings import Number
from rlplay.errors import RlplayError
from rlplay.rules.editing import with_cell, with_rules
from rlplay.rules.games import World
from rlplay.rules.grid import Cell
from rlplay.storage.games import free_game_name, save_game
from rlplay.tui.boards import GridBoard
from rlplay.tui.dialogs import AskText
from rlplay.tui.form import Entries, Form, spelled
from rlplay.tui.grid_view import GridView
from rlplay.tui.scene import Scene, Selected

_BRUSHES = {
    "wall": (Cell.WALL, 0.0),
    "floor": (Cell.OPEN, 0.0),
    "start": (Cell.START, 0.0),
    "goal": (Cell.EXIT, 1.0),
    "pit": (Cell.EXIT, -1.0),
    "cliff": (Cell.CLIFF, 0.0),
}
_PAYOFF = Number("reward", "What this exit pays.", 1.0, low=-1e6, high=1e6)
_RULES = (
    Number("noise", "The chance of slipping, half to each side.", 0.0),
    Number("step_reward", "What every step pays. Below 0, it hurries.", 0.0, low=-1e6, high=1e6),
)
_EDITING = {"draw", "ask_payoff", "rules", "write"}


class EditableBoard(GridBoard):
    EDITING_HELP = """You are editing the world, while the agent goes on learning in it. A key
changes the selected cell. The mouse then paints the same thing, and takes it away again."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("number_sign", "draw('wall')", "wall", tooltip="Put up a wall, or take it down"),
        Binding("full_stop", "draw('floor')", "floor", tooltip="Clear the cell"),
        Binding("S", "draw('start')", "start", tooltip="Move the start here"),
        Binding("1", "draw('goal')", "goal", tooltip="Make an exit that pays +1"),
        Binding("exclamation_mark", "draw('pit')", "pit", tooltip="Make an exit that pays −1"),
        Binding("W", "write", "save", tooltip="Write this world to ./games"),
        Binding("R", "rules", "rules", tooltip="Change the noise and the step reward"),
        Binding("dollar_sign", "ask_payoff", "reward", tooltip="Make an exit that pays any amount"),
        Binding("C", "draw('cliff')", "cliff", tooltip="Make a cliff"),
    ]

    @dataclass
    class Edited(Message):
        world: World

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._brush, self._tool = _BRUSHES["wall"], "wall"
        self._stroke = self._brush
        self._draft: World | None = None  # the latest edit, until the run has caught up with it

    @property
    def HELP(self) -> str:  # type: ignore[override]
        return self.EDITING_HELP if self.paints else GridBoard.HELP

    def present(self, scene: Scene) -> None:
        if scene.world is self._draft:
            self._draft = None
        super().present(scene)

    def heading(self, scene: Scene) -> str:
        return (
            f"editing · the mouse paints: {self._tool}" if self.paints else super().heading(scene)
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.paints if action in _EDITING else super().check_action(action, parameters)

    def on_grid_view_picked(self, event: GridView.Picked) -> None:
        if self.paints and event.by_mouse:
            if not event.dragged:
                self._stroke = self._brush_or_eraser(event.state)
            self._draw(event.state, *self._stroke)

    def _brush_or_eraser(self, state: int) -> tuple[Cell, float]:
        grid = (self._draft or self.world).grid
        assert grid
        there = Cell(grid.cells.item(state)), grid.payoffs.item(state)
        return _BRUSHES["floor"] if there == self._brush != _BRUSHES["start"] else self._brush

    def action_draw(self, tool: str) -> None:
        self._brush, self._tool = _BRUSHES[tool], tool
        if self.cursor is None:
            self.post_message(Selected(int(self.world.mdp.start_states[0])))
        else:
            self._draw(self.cursor, *self._brush_or_eraser(self.cursor))

    def action_ask_payoff(self) -> None:
        def answered(text: str | None) -> None:
            if text is not None:
                payoff = _PAYOFF.parse(text)
                self._brush, self._tool = (Cell.EXIT, payoff), f"{payoff:+g}"
                if self.cursor is not None:
                    self._draw(self.cursor, *self._brush)

        self.app.push_screen(AskText("Reward", _PAYOFF.help, "10", _PAYOFF.parse), answered)

    def _draw(self, state: int, cell: Cell, payoff: float) -> None:
        try:
            self._edit(partial(with_cell, state=state, cell=cell, payoff=payoff))
        except RlplayError as refusal:
            self.app.clear_notifications()
            self.notify(str(refusal), markup=False)

    def _edit(self, change: Callable[[World], World]) -> None:
        self._draft = change(self._draft or self.world)
        self.post_message(self.Edited(self._draft))

    def action_rules(self) -> None:
        def entries() -> Entries:
            return [(rule, getattr((self._draft or self.world).grid, rule.name)) for rule in _RULES]

        def change(name: str, given: Any) -> None:
            value = next(rule for rule in _RULES if rule.name == name).parse(spelled(given))
            self._edit(lambda world: with_rules(world, **{name: value}))

        self.app.push_screen(Form("The world's rules", entries, change, aside=True))

    def action_write(self) -> None:
        world = self._draft or self.world

        def write(name: str) -> None:
            self.notify(f"Wrote {save_game(world, name)}", markup=False)

        question = "A name for this world. It will be in the menu of games."
        self.app.push_screen(AskText("Save the world", question, free_game_name(world), write))
