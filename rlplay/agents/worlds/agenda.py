"""The states whose values are out of date, most urgent first: a binary heap."""

from typing import NamedTuple

import numpy as np

from rlplay.kernels import part
from rlplay.kernels.records import Floats, Ints, Ints32, Record

_TOP = 1  # place 0 means "not in the heap"


class Backlog(Record):
    waiting: int


@part()
class Agenda(NamedTuple):
    urgency: Floats  # [states]: how far its value may have drifted since its last backup
    heap: Ints32  # [states + 1]
    places: Ints32  # [states]: where each is in the heap
    now: Backlog

    def urge(self, state: int, drift: float, threshold: float) -> None:
        """Add to the urgency of `state`. It waits its turn once that is above `threshold`."""
        self.urgency[state] += drift
        place = int(self.places[state])
        if place < _TOP:
            if self.urgency[state] <= threshold:
                return
            self.now.waiting += 1
            place = self.now.waiting
        while place > _TOP and self.urgency[self.heap[place // 2]] < self.urgency[state]:
            self.seat(self.heap[place // 2], place)
            place //= 2
        self.seat(state, place)

    def most_urgent(self) -> int:
        """Take the first state off the agenda."""
        heap, urgency = self.heap, self.urgency
        first, last = heap[_TOP], heap[self.now.waiting]
        self.now.waiting -= 1
        place, child = _TOP, 2 * _TOP
        while child <= self.now.waiting:
            if child < self.now.waiting:
                child += urgency[heap[child + 1]] > urgency[heap[child]]
            if urgency[heap[child]] <= urgency[last]:
                break
            self.seat(heap[child], place)
            place, child = child, 2 * child
        self.seat(last, place)
        self.places[first], urgency[first] = 0, 0.0
        return int(first)

    def seat(self, state: int, place: int) -> None:
        self.heap[place], self.places[state] = state, place

    def start_over(self, states: Ints, urgency: float) -> None:
        self.urgency[:], self.places[:] = 0, 0
        self.now.waiting = len(states)
        self.heap[_TOP : _TOP + len(states)] = states
        self.places[states], self.urgency[states] = np.arange(len(states)) + _TOP, urgency

    def in_order(self, most: int) -> list[int]:
        waiting = self.heap[_TOP : _TOP + self.now.waiting]
        return list(map(int, waiting[np.argsort(-self.urgency[waiting], kind="stable")[:most]]))

    def is_sound(self) -> bool:
        count, states = self.now.waiting, len(self.places)
        if not 0 <= count <= states or self.heap.min() < 0 or self.heap.max() >= states:
            return False
        seated = self.places[self.heap[_TOP : _TOP + count]] == np.arange(count) + _TOP
        return bool(seated.all() and np.count_nonzero(self.places) == count)


def new_agenda(states: int) -> Agenda:
    heap, places = np.zeros(states + 1, np.int32), np.zeros(states, np.int32)
    return Agenda(np.zeros(states), heap, places, Backlog.new())
