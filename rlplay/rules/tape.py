"""Recorded episodes, played back as an Environment that dictates every action."""

from typing import NamedTuple

from rlplay.kernels import part
from rlplay.kernels.records import Ints32, Record, Records
from rlplay.rules.environment import NO_ACTION, Choice, Step


class Frame(Record):
    state: int
    action: int
    next_state: int
    reward: float
    goes_on: bool  # whether the next frame follows from this one


class Head(Record):
    place: int  # the next frame
    state: int
    rolling: bool


@part(derived=("frames", "action_counts"))
class Tape(NamedTuple):
    frames: Records[Frame]
    action_counts: Ints32  # [states]
    now: Head

    def restart(self, hand: int) -> None:
        self.now.state, self.now.rolling = self.frames[self.now.place].state, True

    def action_count(self) -> int:
        return int(self.action_counts[self.now.state])

    def choice(self, action: int) -> Choice:
        return self.now.state, action, 0

    def dictated(self) -> int:
        return self.frames[self.now.place].action if self.now.rolling else NO_ACTION

    def act(self, action: int) -> Step:
        frame, now = self.frames[self.now.place], self.now
        now.place, now.state, now.rolling = now.place + 1, frame.next_state, frame.goes_on
        terminated = self.action_counts[now.state] == 0
        truncated = not terminated and not frame.goes_on
        return Step((frame.state, action, 0), action, frame.reward, 1.0, terminated, truncated)
