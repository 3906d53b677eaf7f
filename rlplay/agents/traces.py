"""Eligibility traces, as a short list: a step costs the trace's length, not the world's size."""

from typing import NamedTuple

from rlplay.kernels import part
from rlplay.kernels.records import Record, Records
from rlplay.rules.environment import Choice

FAINTEST = 0.001  # below this, an entry is dropped
STYLES = ("replacing", "accumulating", "per-state")
REPLACING, ACCUMULATING, PER_STATE = range(3)


class Crumb(Record):
    """A choice that is still eligible for credit."""

    first: int  # the three numbers of the Choice
    second: int
    third: int
    eligibility: float  # in self-play, negative for the other side's moves
    pace: float  # the share of α that is left for this entry


class Extent(Record):
    length: int


@part(derived=("style",))
class Trace(NamedTuple):
    style: int
    crumbs: Records[Crumb]
    now: Extent

    def choice_at(self, place: int) -> Choice:
        crumb = self.crumbs[place]
        return crumb.first, crumb.second, crumb.third

    def fade(self, factor: float) -> None:
        """e ← factor · e"""
        length = self.now.length if factor else 0
        for place in range(length - 1, -1, -1):
            self.crumbs[place].eligibility *= factor
            if abs(self.crumbs[place].eligibility) < FAINTEST:
                length -= 1
                self.crumbs[place] = self.crumbs[length]
        self.now.length = length

    def mark(self, choice: Choice, pace: float) -> None:
        """e(s,a) ← 1 when replacing, e(s,a) + 1 when accumulating.

        Per state, there is one e(s) ← 1, and it credits the action last taken in s.
        """
        place, length = 0, self.now.length
        while place < length and not self.stands_for(place, choice):
            place += 1
        carried = 0.0
        if place < length:
            carried = self.crumbs[place].eligibility * (self.style == ACCUMULATING)
        elif length < len(self.crumbs):
            self.now.length += 1
        else:
            place = self.faintest()
        crumb = self.crumbs[place]
        crumb.first, crumb.second, crumb.third = choice
        crumb.eligibility, crumb.pace = carried + 1.0, pace

    def stands_for(self, place: int, choice: Choice) -> bool:
        if self.crumbs[place].first != choice[0]:
            return False
        return self.style == PER_STATE or self.choice_at(place) == choice

    def faintest(self) -> int:
        weakest = 0
        for place in range(self.now.length):
            if abs(self.crumbs[place].eligibility) < abs(self.crumbs[weakest].eligibility):
                weakest = place
        return weakest

    def is_sound(self) -> bool:
        return 0 <= self.now.length <= len(self.crumbs)


def new_trace(style: str, capacity: int) -> Trace:
    return Trace(STYLES.index(style), Crumb.array(capacity), Extent.new())
