"""Reads files of games in Portable Draughts Notation. A bad game does not stop the others."""

import re
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np

from rlplay.errors import RlplayError
from rlplay.kernels.records import Ints
from rlplay.rules.checkers.fen import FenError
from rlplay.rules.checkers.pdn_moves import Reading, read_moves, unpack
from rlplay.rules.checkers.pdn_syntax import Draft, split_games
from rlplay.rules.checkers.pdn_writer import ENGLISH, move_number
from rlplay.rules.checkers.position import START, Move, Position
from rlplay.rules.checkers.scoresheet import Scoresheet
from rlplay.text_files import read_text

MAX_BYTES, MAX_GAMES, MAX_PLIES = 64 << 20, 100_000, 16_000
_BULK = 60_000  # characters
_VARIANTS = {
    "20": "international draughts",
    "22": "Italian draughts",
    "23": "pool checkers",
    "24": "Spanish draughts",
    "25": "Russian draughts",
    "26": "Brazilian draughts",
    "27": "Canadian checkers",
}
_ENGLISH_NAMES = re.compile(r"english|american(?! pool)|^checkers$|^\??$")


@dataclass(frozen=True, eq=False)
class PdnGame:
    """If there is an `error`, the moves are those before it."""

    number: int  # in its file, from 1
    tags: dict[str, str]  # by name in lower case
    error: str | None
    start: Position | None = None  # None if it cannot be told, or is not English checkers
    final: Position | None = None
    codes: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    comments: dict[int, str] = field(default_factory=dict)  # by the plies before each
    other_variant: bool = False

    @property
    def plies(self) -> int:
        return len(self.codes)

    @property
    def summary(self) -> str:
        """The event, the players, the result and the length."""
        event, black, white, result = (
            self.tags.get(name, "").strip(" ?") for name in ("event", "black", "white", "result")
        )
        players = f"{black or '?'} v {white or '?'}" if black or white else ""
        length = f"{self.plies} {'ply' if self.plies == 1 else 'plies'}"
        return " · ".join(filter(None, (event, players, result, length)))

    def scoresheet(self) -> Scoresheet:
        if self.start is None:
            raise RlplayError(self.error)
        turns = self.start.turn, self.start.turn.opponent
        moves = (Move.from_code(code, turns[ply % 2]) for ply, code in enumerate(self.codes))
        return Scoresheet(self.start, moves, self.comments)


def read_pdn(path: str | Path) -> list[PdnGame]:
    """Every game in a file, good or bad."""
    path = Path(path)
    text = read_text(path, MAX_BYTES, errors="replace")  # old files spell names in any encoding
    if len(text) > MAX_BYTES:
        raise RlplayError(f"{path} is over {MAX_BYTES >> 20} MiB. Split it into smaller files.")
    games = parse_pdn(text)
    if not games:
        raise RlplayError(f"There is no game in {path}.")
    if all(game.other_variant for game in games):
        raise RlplayError(f"{path}: {games[0].error}")
    return games


def parse_pdn(text: str) -> list[PdnGame]:
    plainly_too_many = text.count('[Event "') > MAX_GAMES
    drafts = [] if plainly_too_many else list(islice(split_games(text), MAX_GAMES + 1))
    if plainly_too_many or len(drafts) > MAX_GAMES:
        raise RlplayError(f"There are over {MAX_GAMES:,} games. Split them into smaller files.")
    return [_check(number, draft, len(text) > _BULK) for number, draft in enumerate(drafts, 1)]


def _check(number: int, draft: Draft, in_bulk: bool) -> PdnGame:
    fen = draft.tags.get("fen", "").strip()
    try:
        start = Position.from_fen(fen) if fen else START
    except FenError as error:
        return _other_variant(number, draft) or PdnGame(
            number, draft.tags, f"Game {number}: {error}"
        )
    if len(draft.moves) > MAX_PLIES:
        return PdnGame(number, draft.tags, f"Game {number} has over {MAX_PLIES:,} plies.")
    reading = read_moves(start, draft.moves, in_bulk)
    plies = len(reading.codes)
    problem = _why_not(reading, draft.moves[plies]) if plies < len(draft.moves) else draft.problem
    if (problem or _declared_variant(draft)) and (other := _other_variant(number, draft, plies)):
        return other
    where = f"Game {number}, move {move_number(start, plies).rstrip('.')}"
    message = f"{where} for {reading.final.turn.value}: {problem}." if problem else None
    comments = {ply: " ".join(" ".join(texts).split()) for ply, texts in draft.comments.items()}
    return PdnGame(number, draft.tags, message, start, reading.final, reading.codes, comments)


def _why_not(reading: Reading, written: int) -> str:
    path = unpack(written)
    if reading.rivals:
        rivals = " or ".join(map(str, reading.rivals))
        return f"{'x'.join(map(str, path))} is ambiguous: it could be {rivals}"
    legal = reading.final.moves()
    captures = " or ".join(str(move) for move in legal if move.captured)
    reason = f", as {captures} must be played" if captures else "" if legal else ", as no move is"
    jump = len(path) > 2 or abs(path[0] - path[1]) > 5
    return f"{'-x'[jump].join(map(str, path))} is not legal{reason}"


def _declared_variant(draft: Draft) -> str:
    kind = draft.tags.get("gametype", "").split(",")[0].strip()
    if kind != ENGLISH and not _ENGLISH_NAMES.search(kind.lower()):
        return _VARIANTS.get(kind, f"GameType {kind[:20]!r}")
    name = draft.tags.get("variant", "").strip()
    return "" if kind == ENGLISH or _ENGLISH_NAMES.search(name.lower()) else repr(name[:40])


def _other_variant(number: int, draft: Draft, plies: int = 0) -> PdnGame | None:
    """The refusal, if the game says or shows that it is another one. `plies` were legal."""
    fen, sign = draft.tags.get("fen", ""), _declared_variant(draft)
    if not (sign or plies or draft.tags.get("gametype", "").startswith(ENGLISH)):
        squares = [square for move in draft.moves for square in unpack(move)]
        if max([*squares, *map(int, re.findall("[0-9]{2}", fen))], default=0) > 32:
            sign = "it has squares above 32"
        elif squares and squares[0] > 20 and not fen:
            sign = "White moves first"
        elif draft.lettered:
            sign = "it names squares by letter"
    if not sign:
        return None
    error = f"Game {number} is another variant ({sign}). rlplay reads only English checkers."
    return PdnGame(number, draft.tags, error, other_variant=True)
