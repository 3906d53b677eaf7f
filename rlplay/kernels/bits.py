"""Bit tricks on 64-bit integers. In a kernel, the first three are machine instructions."""

import numpy as np

from rlplay.kernels import compiled


def count_bits(value: int) -> int:
    return int(value).bit_count()


def lowest_bit(value: int) -> int:
    """The index of the lowest bit that is set."""
    return int(value & -value).bit_length() - 1


def reverse_bits(value: int) -> int:
    return int(f"{value:064b}"[::-1], 2)


@compiled
def scramble(value: np.uint64) -> np.uint64:
    """SplitMix64's mixing function (Steele, Lea and Flood): each bit flips half the output."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))
