"""Playing a finished game back, at a pace that a room can follow."""

from collections.abc import Callable

from textual.binding import Binding, BindingType
from textual.geometry import clamp
from textual.message_pump import MessagePump
from textual.timer import Timer

_SECONDS = (4, 2, 1.2, 0.6, 0.3, 0.1)  # a move
FOR_A_ROOM, BRISK = 2, 3

PACE_KEYS: list[BindingType] = [
    Binding("space", "pause", "play", tooltip="Play the game back, or pause it"),
    Binding("plus,equals_sign", "hurry(1)", "faster", show=False, tooltip="Play faster"),
    Binding("minus", "hurry(-1)", "slower", show=False, tooltip="Play slower"),
]


class Pace:
    """Calls `step` at each beat, until that returns False. While paused, it uses no timer."""

    def __init__(self, owner: MessagePump, step: Callable[[], bool], speed: int) -> None:
        self._owner, self._step, self._speed = owner, step, speed
        self._timer: Timer | None = None

    @property
    def is_playing(self) -> bool:
        return self._timer is not None

    def play(self, on: bool = True) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self._owner.set_interval(_SECONDS[self._speed], self._beat) if on else None

    def hurry(self, steps: int) -> None:
        self._speed = clamp(self._speed + steps, 0, len(_SECONDS) - 1)
        self.play()

    def _beat(self) -> None:
        if not self._step():
            self.play(False)
