"""Games as Portable Draughts Notation."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest

from rlplay.rules.checkers.game import Outcome
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import START, Move, Position
from rlplay.text import printable

ENGLISH = "21"  # PDN's GameType
_LINE = 4  # numbered turns
_RESULTS = {Colour.BLACK: "1-0", Colour.WHITE: "0-1", None: "1/2-1/2"}


def result_of(outcome: Outcome | None) -> str:
    """`1-0` is a win for Black, who moves first, and `*` is a game that has not ended."""
    return _RESULTS[outcome.winner] if outcome else "*"


def move_number(start: Position, ply: int) -> str:
    """`3.` before Black's third move, and `3...` before White's."""
    turn, whites = divmod(ply + (start.turn is Colour.WHITE), 2)
    return f"{turn + 1}{'...' if whites else '.'}"


def format_pdn(
    tags: Mapping[str, str],
    moves: Iterable[Move | str],
    result: str,
    start: Position = START,
    comments: Mapping[int, str] | None = None,
) -> str:
    """One game, ending in a blank line, so that a file is just games joined together.

    `comments` follow moves, by the number of plies played.
    """
    tags = {"Event": "?", "Black": "?", "White": "?", **tags, "Result": result, "GameType": ENGLISH}
    if start != START:
        tags |= {"SetUp": "1", "FEN": start.fen}
    words = list(map(str, moves))
    for plies, comment in (comments or {}).items():
        words[plies - 1] += f" {_comment(comment)}"
    if start.turn is Colour.WHITE and words:
        turns = [f"1... {words[0]}", *_numbered(words[1:], 2)]
    else:
        turns = _numbered(words, 1)
    turns.append(result)
    lines = [f'[{name} "{_quoted(value)}"]' for name, value in tags.items()]
    lines += [" ".join(turns[at : at + _LINE]) for at in range(0, len(turns), _LINE)]
    return "\n".join(lines) + "\n\n"


def _numbered(words: list[str], first: int) -> list[str]:
    pairs = enumerate(zip_longest(words[::2], words[1::2]), first)
    return [f"{n}. {black} {white}" if white else f"{n}. {black}" for n, (black, white) in pairs]


def _quoted(text: str) -> str:
    return printable(text).replace("\\", "\\\\").replace('"', '\\"')


def _comment(text: str) -> str:
    """PDN has no way to put a brace inside a comment."""
    return "{" + printable(text).replace("{", "(").replace("}", ")") + "}"
