"""Array indexing without Python's counting from the end.

Numba checks each signed index in case it is negative. No kernel has one, and that costs a sixth
of the time of a learning step or a search. The hook is private, so pyproject.toml caps Numba.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.np import arrayobj


def _as_it_is(context: Any, builder: Any, kind: Any, index: Any, size: Any) -> Any:
    return context.cast(builder, index, kind, types.intp if kind.signed else types.uintp)


@contextmanager
def plain_indexing() -> Iterator[None]:
    """Holds Numba's own lock, so that nobody else's code is compiled this way."""
    with global_compiler_lock:
        usual, arrayobj.fix_integer_index = arrayobj.fix_integer_index, _as_it_is
        try:
            yield
        finally:
            arrayobj.fix_integer_index = usual
