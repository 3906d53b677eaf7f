"""A grid that fills its room, zooms and pans, and follows the agent."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset, clamp
from textual.message import Message

from rlplay.rules.games import World
from rlplay.rules.grid import OFFSETS, Grid
from rlplay.tui.canvas import Canvas, Line
from rlplay.tui.grid_picture import GridPicture, pixel_rows, tile_rows
from rlplay.tui.grid_scale import ZOOMS, Scale, fitting, scrolled

__all__ = ["DIRECTION_KEYS", "GridPicture", "GridView"]

DIRECTION_KEYS = ("up,k", "right,l", "down,j", "left,h")  # in the order of the actions
_LEAP_KEYS = ("shift+up,K", "shift+right,L", "shift+down,J", "shift+left,H")
_OFFSETS = tuple(Offset(right, down) for down, right in OFFSETS)


class GridView(Canvas):
    """Call `show`. Unless it is `browsable`, it has no cursor and leaves the arrow keys alone."""

    DEFAULT_CSS = "GridView { width: 1fr; height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(keys, f"move({way})", show=False) for way, keys in enumerate(DIRECTION_KEYS)),
        *(Binding(keys, f"leap({way})", show=False) for way, keys in enumerate(_LEAP_KEYS)),
        Binding("z", "zoom(1)", "zoom in", show=False, tooltip="Zoom in"),
        Binding("Z", "zoom(-1)", "zoom out", show=False, tooltip="Zoom out"),
    ]

    @dataclass
    class Picked(Message):
        """The cursor has gone to a cell."""

        state: int
        by_mouse: bool
        dragged: bool

    def __init__(
        self,
        world: World,
        browsable: bool = True,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id, classes)
        self.world, self.picture = world, GridPicture()
        self.browsable = self.can_focus = browsable
        self.cursor: int | None = None
        self.paints = False  # whether dragging picks cells, instead of panning
        self._zoom: Scale | None = None  # None shows it all
        self._scale = ZOOMS[-1]
        self._first = self._corner = Offset()  # the top left cell, and where it is drawn
        self._shown = (1, 1)
        self._followed: int | None = None
        self._grip: tuple[Offset, Offset] | None = None

    @property
    def grid(self) -> Grid:
        assert self.world.grid
        return self.world.grid

    def show(self, picture: GridPicture) -> None:
        self.picture = picture
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.browsable or action == "zoom"

    def paint(self, width: int, height: int) -> list[Line]:
        grid, pens = self.grid, self.pens
        margin = len(str(grid.height)) + 1
        room = max(1, width - margin), max(1, height - 1)
        whole = fitting(grid.width, grid.height, *room)
        if self._zoom and self._zoom.size <= whole.size:
            self._zoom = None
        scale = self._scale = self._zoom or whole
        self._scroll_to_subject(*scale.cells_in(*room))
        (left, top), (columns, rows) = self._first, self._shown
        xs = np.arange(left, min(grid.width, left + columns), scale.stride)
        ys = np.arange(top, min(grid.height, top + rows), scale.stride)
        states = ys[:, None] * grid.width + xs
        looks = self.cursor, pens.palette, pens.plain
        if scale.height:
            body = tile_rows(grid, self.picture, states, scale, *looks)
            numbers = {
                row * scale.height + scale.height // 2 * (scale.height > 2): y
                for row, y in enumerate(ys)
            }
        else:
            body = pixel_rows(grid, self.picture, states, scale.stride, *looks)
            numbers = {row: ys[2 * row] for row in range(0, len(body), 4)}

        spare = room[0] - len(xs) * scale.width, room[1] - len(body)
        self._corner = Offset(margin + max(0, spare[0]) // 2, max(0, spare[1]) // 2)
        lines: list[Line] = [[] for _ in range(self._corner.y)]
        for row, line in enumerate(body):
            label = f"{grid.height - numbers[row]} " if row in numbers else ""
            lines.append([Segment(label.rjust(self._corner.x), pens.muted), *line])
        every = next(n for n in (1, 2, 5, 10) if n * scale.width > len(str(grid.width)))
        labels = (str(x + 1).center(scale.width).ljust(every * scale.width) for x in xs[::every])
        return [*lines, [Segment(" " * self._corner.x + "".join(labels).rstrip(), pens.muted)]]

    def _scroll_to_subject(self, columns: int, rows: int) -> None:
        """The view moves only when its subject does, so that it can be dragged away."""
        subject, wanted = self._subject, (None, None)
        if subject is not None and (subject, (columns, rows)) != (self._followed, self._shown):
            wanted = divmod(subject, self.grid.width)  # type: ignore[assignment]
        self._followed, self._shown = subject, (columns, rows)
        self._first = Offset(
            scrolled(self._first.x, columns, self.grid.width, wanted[1]),
            scrolled(self._first.y, rows, self.grid.height, wanted[0]),
        )

    @property
    def _subject(self) -> int | None:
        state = self.picture.agent if self.cursor is None else self.cursor
        return state if state is not None and state < self.grid.cells.size else None

    def action_zoom(self, way: int) -> None:
        if way > 0:
            self._zoom = next((z for z in ZOOMS if z.size > self._scale.size), self._zoom)
        elif self._zoom:
            self._zoom = next((z for z in ZOOMS[::-1] if z.size < self._scale.size), None)
        self.redraw()

    def action_move(self, way: int) -> None:
        self._move_cursor(_OFFSETS[way] * self._scale.stride)

    def action_leap(self, way: int) -> None:
        (x, y), (columns, rows) = _OFFSETS[way], self._shown
        self._move_cursor(Offset(x * max(1, columns // 2), y * max(1, rows // 2)))

    def _move_cursor(self, by: Offset) -> None:
        subject = self._subject
        start = int(self.world.mdp.start_states[0]) if subject is None else subject
        row, column = divmod(start, self.grid.width)
        row = clamp(row + by.y, 0, self.grid.height - 1)
        self._pick(row * self.grid.width + clamp(column + by.x, 0, self.grid.width - 1), False)

    def _pick(self, state: int, by_mouse: bool, dragged: bool = False) -> None:
        self.cursor = state
        if by_mouse:
            self._followed = state
        self.redraw()
        self.post_message(self.Picked(state, by_mouse, dragged))

    def offset_of(self, state: int) -> Offset:
        """The top left of a cell, within the widget's content."""
        (row, column), scale = divmod(state, self.grid.width), self._scale
        x, y = (column - self._first.x) // scale.stride, (row - self._first.y) // scale.stride
        return self._corner + Offset(x * scale.width, y * scale.height if scale.height else y // 2)

    def _cells_across(self, distance: Offset) -> Offset:
        scale = self._scale
        rows = distance.y // scale.height if scale.height else 2 * distance.y
        return Offset(distance.x // scale.width, rows) * scale.stride

    def _state_under(self, event: events.MouseEvent) -> int | None:
        if (offset := event.get_content_offset(self)) is None:
            return None
        within = self._cells_across(offset - self._corner)
        x, y = self._first + within
        inside = 0 <= within.x < self._shown[0] and 0 <= within.y < self._shown[1]
        inside = inside and x < self.grid.width and y < self.grid.height
        return y * self.grid.width + x if inside else None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._grip = event.screen_offset, self._first
        if self.browsable and (state := self._state_under(event)) is not None:
            self._pick(state, True)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if not (event.button and self._grip):
            self._grip = None
        elif not self.paints:
            self._first = self._grip[1] + self._cells_across(self._grip[0] - event.screen_offset)
            self.redraw()
        elif (state := self._state_under(event)) is not None and state != self.cursor:
            self._pick(state, True, dragged=True)

    def on_mouse_scroll_up(self) -> None:
        self.action_zoom(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_zoom(-1)
