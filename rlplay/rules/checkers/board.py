"""Bitboards and move generation.

A board is always seen by the side to move, whose men go up the bits; it is turned round after every
move. Bits 8, 17 and 26 are ghost squares, which put every neighbour at a shift of 4 or 5:

      34  33  32  31     the side to move crowns on this row
    30  29  28  27
      25  24  23  22
    21  20  19  18
      16  15  14  13
    12  11  10   9
       7   6   5   4
     3   2   1   0       bit 0 is square 1 for Black, and square 32 for White
"""

import numpy as np

from rlplay.kernels import Kernel, compiled
from rlplay.kernels.bits import count_bits, lowest_bit, reverse_bits, scramble
from rlplay.kernels.records import Ints

Board = tuple[int, int, int]  # the pieces of the side to move, the other side's, and all kings


@compiled
def bit_at(index: int) -> int:
    """The bit of a square, counting the real ones from 0 to 31."""
    return index + index // 8


@compiled
def index_at(bit: int) -> int:
    return bit - bit // 9


@compiled
def square_number(bit: int, white: bool) -> int:
    """From 1 to 32, for a bit on a board that White sees, or else Black."""
    return 32 - index_at(bit) if white else index_at(bit) + 1


BITS = 35
SQUARE_BITS = tuple(map(bit_at, range(32)))
ALL_SQUARES = sum(1 << bit for bit in SQUARE_BITS)
HOME_ROW, FAR_ROW = 0b1111, 0b1111 << 31
SHIFTS = (4, 5, -4, -5)  # a man may use the first two
MAX_PIECES = 12
MAX_MOVES = 128

# A move is one integer: the captured squares, then origin, destination, and two bits for each jump.
CAPTURED = (1 << 30) - 1
_ORIGIN, _DESTINATION, _JUMPS = 30, 36, 42


@compiled
def origin(move: int) -> int:
    return move >> _ORIGIN & 63


@compiled
def destination(move: int) -> int:
    return move >> _DESTINATION & 63


@compiled
def jump_shift(move: int, jump: int) -> int:
    """How many bits the piece goes in the jump with that number."""
    return 2 * SHIFTS[move >> (_JUMPS + 2 * jump) & 3]


def bits_visited(move: int) -> list[int]:
    path = [origin(move)]
    for jump in range(count_bits(move & CAPTURED)):
        path.append(path[-1] + jump_shift(move, jump))
    return path if len(path) > 1 else [*path, destination(move)]


@compiled
def turned(squares: int) -> int:
    """The same squares, seen from the other end of the board."""
    return reverse_bits(squares << 1) >> 28


@compiled
def turn_round(board: Board) -> Board:
    own, other, kings = board
    return turned(other), turned(own), turned(kings)


@compiled
def jumpers(board: Board) -> int:
    """The pieces of the side to move that can capture."""
    own, other, kings = board
    return _able_to_jump(own, own & kings, other, ALL_SQUARES & ~(own | other))


@compiled
def is_threatened(board: Board) -> bool:
    """Whether the other side could capture if it were their turn."""
    own, other, kings = board
    return _able_to_jump(other & kings, other, own, ALL_SQUARES & ~(own | other)) != 0


@compiled
def _able_to_jump(going_up: int, going_down: int, prey: int, empty: int) -> int:
    upwards = (prey >> 4 & empty >> 8) | (prey >> 5 & empty >> 10)
    downwards = (prey << 4 & empty << 8) | (prey << 5 & empty << 10)
    return going_up & upwards | going_down & downwards


@compiled
def steppers(board: Board) -> int:
    """The pieces of the side to move that have an empty square to step to."""
    own, other, kings = board
    empty = ALL_SQUARES & ~(own | other)
    return own & (empty >> 4 | empty >> 5 | kings & (empty << 4 | empty << 5))


@compiled
def is_quiet(board: Board) -> bool:
    """Whether the game goes on from here, with no capture to make."""
    return jumpers(board) == 0 and steppers(board) != 0


@compiled
def legal_moves(board: Board, moves: Ints) -> int:
    """Write the legal moves into `moves`, and return how many there are."""
    capturing = jumpers(board)
    if capturing:
        return _captures(board, capturing, moves)
    own, other, kings = board
    empty = ALL_SQUARES & ~(own | other)
    count = _steps(own << 4 & empty, 4, moves, 0)
    count = _steps(own << 5 & empty, 5, moves, count)
    if own & kings:
        count = _steps((own & kings) >> 4 & empty, -4, moves, count)
        count = _steps((own & kings) >> 5 & empty, -5, moves, count)
    return count


@compiled
def _steps(targets: int, shift: int, moves: Ints, count: int) -> int:
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        moves[count] = (target - shift) << _ORIGIN | target << _DESTINATION
        count += 1
    return count


@compiled
def _captures(board: Board, capturing: int, moves: Ints) -> int:
    """Finished captures fill `moves` from the front, while unfinished ones wait at the back."""
    own, other, kings = board
    count, waiting = 0, MAX_MOVES
    while capturing:
        start = lowest_bit(capturing)
        capturing &= capturing - 1
        empty = ALL_SQUARES & ~(own | other) | 1 << start  # a king may jump in a circle
        directions = 4 if kings >> start & 1 else 2  # so a man stops on the far row
        waiting -= 1
        moves[waiting] = start << _ORIGIN | start << _DESTINATION
        while waiting < MAX_MOVES:
            move = int(moves[waiting])
            waiting += 1
            here, finished = destination(move), True
            for direction in range(directions):
                over, landing = here + SHIFTS[direction], here + 2 * SHIFTS[direction]
                if landing >= 0 and (other & ~(move & CAPTURED)) >> over & empty >> landing & 1:
                    jump = direction << (_JUMPS + 2 * count_bits(move & CAPTURED))
                    waiting -= 1
                    moves[waiting] = move ^ (here ^ landing) << _DESTINATION | 1 << over | jump
                    finished = False
            if finished:
                moves[count] = move
                count += 1
    return count


@compiled
def play(board: Board, move: int) -> Board:
    """The board after `move`, turned round for the other side."""
    own, other, kings = board
    start, end, captured = 1 << origin(move), 1 << destination(move), move & CAPTURED
    crowned = end if kings & start else end & FAR_ROW
    return turn_round((own ^ start | end, other ^ captured, kings & ~(start | captured) | crowned))


@compiled
def is_reversible(board: Board, move: int) -> bool:
    """Whether `move` is a king's plain step, the only kind after which a position can recur."""
    return move & CAPTURED == 0 and board[2] >> origin(move) & 1 == 1


@compiled
def fingerprint(board: Board) -> np.uint64:
    own, other, kings = board
    pieces = np.uint64(own) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(other)
    return scramble(pieces * np.uint64(0xD1342543DE82EF95) + np.uint64(kings))


def is_valid(board: Board) -> bool:
    own, other, kings = (int(squares) for squares in board)
    men_to_crown = (own & FAR_ROW | other & HOME_ROW) & ~kings
    misplaced = (own | other) & ~ALL_SQUARES | own & other | kings & ~(own | other) | men_to_crown
    return not misplaced and max(count_bits(own), count_bits(other)) <= MAX_PIECES


def perft(board: Board, depth: int) -> int:
    """The number of ways to play `depth` plies from `board`."""
    if depth == 0:
        return 1
    return _count_leaves(board, np.zeros((depth, 4), np.int64), np.zeros((depth, MAX_MOVES), int))


@Kernel
def _count_leaves(board: Board, stack: Ints, moves: Ints) -> int:
    """Each row of `stack` is a board, then how many of its moves are still to be tried."""
    leaves, ply, last = 0, 0, len(stack) - 1
    while True:
        count = legal_moves(board, moves[ply])
        if ply == last:
            leaves += count
            count = 0
        stack[ply, 0], stack[ply, 1], stack[ply, 2] = board
        stack[ply, 3] = count
        while stack[ply, 3] == 0:
            ply -= 1
            if ply < 0:
                return leaves
        stack[ply, 3] -= 1
        board = play((stack[ply, 0], stack[ply, 1], stack[ply, 2]), moves[ply, stack[ply, 3]])
        ply += 1
