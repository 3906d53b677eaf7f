"""Marks for code that Numba compiles. Importing this does not import Numba.

Marked code is ordinary Python, and runs uncompiled when Python calls it. It is compiled when a
`Kernel` reaches it. It may not allocate: every array is made beforehand and passed in.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, update_wrapper
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)

PARTS: dict[type, tuple[str, ...]] = {}  # class -> its derived fields


class Mark(NamedTuple):
    code: Callable[..., Any]  # a function or a part
    inline: bool = True


_waiting: list[Mark] = []
_announce: Callable[[Mark], None] = _waiting.append


def send_marks_to(register: Callable[[Mark], None]) -> None:
    """Called by the backend as it loads, to hear of all marked code, past and future."""
    global _announce
    _announce = register
    while _waiting:
        register(_waiting.pop())


def compiled(function: F) -> F:
    """Let kernels call `function`."""
    _announce(Mark(function))
    return function


def compiled_once(function: F) -> F:
    """Like `compiled`, for a function too large to copy into each caller."""
    _announce(Mark(function, inline=False))
    return function


def part(*, derived: tuple[str, ...] = ()) -> Callable[[C], C]:
    """Let kernels call the methods of a NamedTuple of arrays, records and other parts.

    `derived` names the fields that follow from the game and the settings, or are scratch space.
    The rest is the state that a save holds.
    """

    def mark(cls: C) -> C:
        PARTS[cls] = derived
        _announce(Mark(cls))
        return cls

    return mark


class InPython:
    """A base for a part that calls a user's code. A kernel that is handed one runs uncompiled."""


class NotCompilableError(Exception):
    """Raised by the backend when it meets such a part."""


_compiling = ContextVar("compiling", default=True)


@contextmanager
def without_compiling() -> Iterator[None]:
    """Run every kernel in Python, for a job that is over sooner than Numba can load."""
    token = _compiling.set(False)
    try:
        with np.errstate(all="ignore"):  # as compiled code does
            yield
    finally:
        _compiling.reset(token)


class Kernel(Generic[P, R]):
    """A way into compiled code. The first call compiles it, or loads it from the cache."""

    def __init__(self, function: Callable[P, R]) -> None:
        self._function = function
        update_wrapper(self, function)

    @cached_property
    def _dispatcher(self) -> Callable[P, R]:
        from rlplay.kernels.backend import dispatcher

        return cast(Callable[P, R], dispatcher(self._function))

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        try:
            if _compiling.get():
                return self._dispatcher(*args, **kwargs)
        except NotCompilableError:
            pass
        return self.uncompiled(*args, **kwargs)

    def uncompiled(self, *args: P.args, **kwargs: P.kwargs) -> R:
        """Run the same code in Python, where any object with the right methods will do."""
        with np.errstate(over="ignore"):  # hashes and random numbers wrap round on purpose
            return self._function(*args, **kwargs)
