"""PDN's notation for a position: `B:W21,22,K30:B1-4,K9` is Black to move, then each side."""

import re

from rlplay.errors import RlplayError
from rlplay.rules.checkers.board import MAX_PIECES
from rlplay.rules.checkers.pieces import Colour, Piece

_COLOURS = {"B": Colour.BLACK, "W": Colour.WHITE}
_CROWNING_SQUARES = {Colour.BLACK: range(29, 33), Colour.WHITE: range(1, 5)}
_ITEM = re.compile(r"(K?)([0-9]{1,3})(?:-K?([0-9]{1,3}))?")
_MOVE_COUNTERS = re.compile(r":[HF][0-9]+(?=:|$)")  # some sites add them
_MAX_LENGTH = 1000


class FenError(RlplayError):
    def __init__(self, fen: str, problem: str) -> None:
        super().__init__(f"Bad FEN {fen[:120]!r}: {problem}.")


def parse_fen(fen: str) -> tuple[dict[int, Piece], Colour]:
    if len(fen) > _MAX_LENGTH:
        raise FenError(fen, f"it is longer than {_MAX_LENGTH} characters")
    tight = re.sub(r"\s*([:,-])\s*", r"\1", fen.upper()).strip().rstrip(". ")
    turn, *sides = _MOVE_COUNTERS.sub("", tight).split(":")
    if turn not in _COLOURS or sorted(side[:1] for side in sides) != ["B", "W"]:
        raise FenError(fen, "write the side to move, then each side, like B:W21,22,K30:B1,2,K9")
    pieces: dict[int, Piece] = {}
    for side in sides:
        colour = _COLOURS[side[0]]
        for item in filter(None, side[1:].split(",")):
            if not (match := _ITEM.fullmatch(item.strip())):
                raise FenError(fen, f"{item!r} is not a square")
            king, first, last = bool(match[1]), int(match[2]), int(match[3] or match[2])
            if not 1 <= first <= last <= 32:
                raise FenError(fen, f"{item} is not within squares 1–32 of an English board")
            for square in range(first, last + 1):
                if square in pieces:
                    raise FenError(fen, f"square {square} is given twice")
                if not king and square in _CROWNING_SQUARES[colour]:
                    raise FenError(fen, f"{colour.value}'s man on {square} would be a king")
                pieces[square] = Piece(colour, king)
        if sum(piece.colour is colour for piece in pieces.values()) > MAX_PIECES:
            raise FenError(fen, f"{colour.value} has more than {MAX_PIECES} pieces")
    return pieces, _COLOURS[turn]


def format_fen(pieces: dict[int, Piece], turn: Colour) -> str:
    squares: dict[Colour, list[str]] = {Colour.WHITE: [], Colour.BLACK: []}
    for square, piece in sorted(pieces.items()):
        squares[piece.colour].append(f"K{square}" if piece.king else str(square))
    sides = (colour.value[0] + ",".join(listed) for colour, listed in squares.items())
    return ":".join((turn.value[0], *sides))
