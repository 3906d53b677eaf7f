"""Copies of an array that share whatever has not changed, as most of a large table has not."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

_PIECE_BYTES = 2**16


class FrozenArray:
    def __init__(self, array: NDArray[Any], earlier: Self | None = None) -> None:
        self.shape, self.dtype, self.nbytes = array.shape, array.dtype, array.nbytes
        self.pieces: list[bytes] = []
        old, flat = earlier.pieces if earlier else [], array.reshape(-1)
        length = _PIECE_BYTES // array.itemsize
        for place, start in enumerate(range(0, len(flat), length)):
            piece = flat[start : start + length].tobytes()
            twins = old[place : place + 1] + self.pieces[-1:]
            self.pieces.append(next((twin for twin in twins if twin == piece), piece))

    def __array__(self, dtype: Any = None, copy: Any = None) -> NDArray[Any]:
        return np.frombuffer(bytearray().join(self.pieces), self.dtype).reshape(self.shape)
