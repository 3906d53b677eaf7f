"""A world that has no map: a card for each state, and where one state's actions lead."""

from typing import ClassVar

import numpy as np
from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import clamp

from rlplay.rules.games import World
from rlplay.tui.canvas import Canvas, Line, brief, count, fitted
from rlplay.tui.grid_scale import scrolled
from rlplay.tui.grid_tiles import AGENT
from rlplay.tui.grid_view import DIRECTION_KEYS, GridPicture
from rlplay.tui.scene import Selected
from rlplay.tui.theme import ink, legible_on

_CARD_SIZES = (14, 3), (14, 1), (10, 1)  # with their gaps; the first that shows every state is used


class StateCards(Canvas, can_focus=True):
    DEFAULT_CSS = "StateCards { width: 1fr; height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(keys, f"move({way})", show=False) for way, keys in enumerate(DIRECTION_KEYS)
    ]

    def __init__(self, world: World) -> None:
        super().__init__()
        self.world, self.picture = world, GridPicture()
        self.cursor: int | None = None
        self.follows = True
        self._top, self._rows, self._across = 0, 1, 1
        self._card_width, self._card_height = _CARD_SIZES[0]

    def show(self, picture: GridPicture) -> None:
        self.picture = picture
        self.redraw()

    @property
    def _subject(self) -> int:
        agent, mdp = self.picture.agent, self.world.mdp
        if self.cursor is not None:
            return self.cursor
        walking = self.follows and agent is not None and mdp.action_counts[agent]
        return int(agent if walking and agent is not None else mdp.start_states[0])

    def paint(self, width: int, height: int) -> list[Line]:
        states = len(self.world.legal)
        room = max(1, height - min(height // 3, 8))
        for narrowest, tall in _CARD_SIZES:
            self._card_height = tall
            self._across = max(1, min(states, (width - 1) // narrowest))
            needed = -(-states // self._across)
            if needed * self._card_height <= room:
                break
        self._card_width = max(4, min(24, (width - 1) // self._across))
        self._rows = min(needed, max(1, room // self._card_height))
        self._top = scrolled(self._top, self._rows, needed, self._subject // self._across)
        values = self.picture.values
        sizes = np.zeros(1) if values is None else np.abs(values)
        largest = self.picture.largest or sizes.max(where=np.isfinite(sizes), initial=0) or 1
        lines: list[Line] = []
        for row in range(self._top, self._top + self._rows):
            here = range(row * self._across, min(states, (row + 1) * self._across))
            cards = [self._card(state, largest) for state in here]
            lines += [[piece for card in cards for piece in card[y]] for y in range(len(cards[0]))]
        lines += [[]] * (self._card_height == 1)
        return lines + self._outcomes(height - len(lines))

    def _card(self, state: int, largest: float) -> list[Line]:
        picture, pens, layout, room = (
            self.picture,
            self.pens,
            self.world.layout,
            self._card_width - 3,
        )
        actions = self.world.mdp.action_counts[state]
        amount = 0.0 if picture.values is None else float(picture.values[state])
        value = (
            "" if picture.values is None else count(amount) if picture.counts else brief(amount, 5)
        )
        action = "" if actions else "end"
        if picture.greedy is not None and actions:
            best = np.flatnonzero(picture.greedy[state])
            action = layout.action_name(state, best[0]) if len(best) == 1 else "·"
        unknown = picture.unknown is not None and picture.unknown[state]
        wrong = picture.wrong is not None and picture.wrong[state] and action != "·"
        paper = pens.palette.value(float(np.nan_to_num(amount / largest)))
        pen, gap = ink(legible_on(paper), paper), Segment(" ", pens.text)
        name_pen = pens.chosen if state == self.cursor else ink(legible_on(paper), paper, True)
        walker = Segment("▸" if state == self.cursor else " ", name_pen)
        if state == picture.agent:
            walker = Segment(AGENT, ink(legible_on(pens.palette.accent), pens.palette.accent))
        name = fitted(layout.state_name(state), room) + ("?" if unknown else "✗" if wrong else " ")
        if self._card_height == 1:
            name = fitted(layout.state_name(state), room + 1 - len(value))
            return [[gap, walker, Segment(name, name_pen), Segment(value, pen)]]
        doing = f" {fitted(action, room - len(value))}{value} "
        return [[gap, walker, Segment(name, name_pen)], [gap, Segment(doing, pen)], []]

    def _outcomes(self, most: int) -> list[Line]:
        state, mdp, layout, pens = self._subject, self.world.mdp, self.world.layout, self.pens
        each = max(4, min(20, (self.size.width - 17) // 2))
        titles = fitted(f"in {layout.state_name(state)}", each + 1) + fitted("leads to", each)
        lines = [[Segment(f" {titles} chance  reward", pens.muted)]]
        for action in range(min(most, mdp.action_counts[state])):
            pair, name = state * mdp.max_actions + action, layout.action_name(state, action)
            for outcome in range(mdp.first_outcome[pair], mdp.first_outcome[pair + 1])[:most]:
                there, reward = layout.state_name(mdp.next_state[outcome]), mdp.reward[outcome]
                text = f" {fitted(name, each)} {fitted(there, each)}{mdp.probability[outcome]:7.2f}"
                pay = Segment(f"{brief(reward, 7):>8}", pens.signed(reward))
                lines.append([Segment(text, pens.text), pay])
                name = ""
        return lines[: max(0, most)] if len(lines) > 1 else []

    def action_move(self, way: int) -> None:
        state = self._subject + (-self._across, 1, self._across, -1)[way]
        self.post_message(Selected(clamp(state, 0, len(self.world.legal) - 1)))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            row, column = offset.y // self._card_height, offset.x // self._card_width
            state = (self._top + row) * self._across + column
            if row < self._rows and column < self._across and state < len(self.world.legal):
                self.post_message(Selected(state))

    def on_mouse_scroll_up(self) -> None:
        self.action_move(0)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(2)
