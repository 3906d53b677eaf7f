"""Keys take effect one at a time, in the order typed.

Left alone, Textual runs a priority binding at once but passes other keys up through the widgets'
queues, and picks each key's widget before the keys ahead of it have moved the focus.
"""

import asyncio
from collections import deque
from collections.abc import Iterable

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.message import Message

from rlplay.tui.base import BaseScreen

_WAYS_OUT = ("escape", "q")
_INTERRUPTS = ("ctrl+c", "ctrl+q")
_PATIENCE_SECONDS = 5  # so that a widget that is stuck cannot take the keyboard with it


class KeysInOrder(App[None]):
    def __init__(self) -> None:
        super().__init__()
        self._typed: deque[events.Key] = deque()
        self._bubbled: list[events.Key] = []

    def post_message(self, message: Message) -> bool:
        if isinstance(message, events.Key) and message.is_forwarded:
            self._bubbled.append(message)  # in the queue, it would wait behind later keys
            return True
        return super().post_message(message)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key):
            await super().on_event(event)
            return
        if event.key in _INTERRUPTS:
            self._typed.clear()
        self._typed.append(event)
        await self.take_keys()

    async def take_keys(self) -> None:
        """Keys that were typed for a screen that is still opening wait until this is called."""
        while self._typed:
            await self._catch_up()
            held = isinstance(self.screen, BaseScreen) and self.screen.holds_keys
            if held and self._typed[0].key not in _WAYS_OUT + _INTERRUPTS:
                return
            key, path = self._typed.popleft(), self._path()
            await super().on_event(key)
            if key.is_forwarded:
                await _emptied(path)
            while self._bubbled:
                await super().on_event(self._bubbled.pop(0))

    def _path(self) -> list[DOMNode]:
        """From the focused widget up to the screen."""
        return (self.focused or self.screen).ancestors_with_self[:-1]

    async def _catch_up(self) -> None:
        """Let the last key's messages be handled, which may move the focus or close a dialog."""
        path = None
        while path != (path := self._path()):
            # Only under a dialog, since waking a hidden screen makes Textual redraw everything.
            below = self.screen_stack[-2:-1] if self.screen.is_modal else []
            await _emptied([*path, *below])
            await self._flush_next_callbacks()


async def _emptied(nodes: Iterable[DOMNode]) -> None:
    """Wait for each in turn to handle the messages that it has."""
    for node in nodes:
        reached: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        if node.call_later(reached.set_result, None):
            await asyncio.wait(
                (reached, node.task), timeout=_PATIENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
