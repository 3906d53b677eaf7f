"""A person's games of checkers with one agent. Each is kept as it goes, so none is ever lost."""

import threading
from collections import deque

from rlplay.errors import RlplayError
from rlplay.playing import kept_games
from rlplay.playing.kept_games import Sitting
from rlplay.playing.levels import USUAL_LEVEL, Level
from rlplay.playing.match import Match
from rlplay.playing.opponent import as_it_is_now, usual_start
from rlplay.playing.pupil import Pupil
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Position
from rlplay.rules.checkers.scoresheet import Scoresheet
from rlplay.training.run import Run


def playable(fen: str) -> Position:
    return _unless_over(Position.from_fen(fen))


def _unless_over(position: Position) -> Position:
    if len({piece.colour for piece in position.pieces.values()}) < 2 or not position.moves():
        raise RlplayError(f"The game is already over in {position.fen}.")
    return position


class Series:
    def __init__(
        self,
        run: Run,
        name: str,
        start: Position | None = None,
        person: Colour | None = None,
        level: Level | None = None,
    ) -> None:
        """It goes on with an unfinished game, unless given a `start` or a colour."""
        self.opponent = self._original = as_it_is_now(run, name)
        self.score = [0, 0, 0]  # the person's wins, draws and losses
        self.notes: list[str] = []  # what the person should hear on sitting down
        self.lessons = deque[tuple[Scoresheet, Colour | None]]()
        self._run = run
        self._pupil: Pupil | None = None
        self._studying = threading.Lock()
        self._put_away: Scoresheet | None = None
        try:
            kept = kept_games.unfinished(name)
        except RlplayError as error:
            kept = None
            self.notes.append(str(error))
        self.sitting = kept or Sitting(name, self._new_match(start, person), USUAL_LEVEL)
        if kept and (start or person):
            self.notes += filter(None, [self.begin(start, person)])
        elif kept:
            self.notes.append("Here is your unfinished game. Press n for a new one.")
        self.set_level(level or self.sitting.level)

    @property
    def is_under_way(self) -> bool:
        return self.sitting.match.person_has_moved and not self.sitting.match.outcome

    def begin(self, start: Position | None, person: Colour | None) -> str:
        """Start another game, and say what became of the last if it was unfinished."""
        match, note = self._new_match(start, person), ""
        if self.is_under_way:
            note = f"The game that you left is in {kept_games.past_games_path()}."
            try:
                kept_games.put_away(self.sitting)
            except RlplayError as error:
                note = self._not_kept(error)
        self.sitting.match = match
        return note

    def record(self) -> None:
        """Keep the match as it now stands."""
        match = self.sitting.match
        if self.is_under_way:
            kept_games.keep(self.sitting)
        elif match.outcome and match.sheet is not self._put_away:
            self._put_away, winner = match.sheet, match.outcome.winner
            self.score[(match.person, None, match.person.opponent).index(winner)] += 1
            if self.sitting.teaching and match.sheet.moves:
                self.lessons.append((match.sheet, winner))
            kept_games.put_away(self.sitting)

    def set_level(self, level: Level) -> None:
        self.sitting.level = level
        self.opponent.depth = level.budget.depth

    def set_teaching(self, teaching: bool) -> None:
        """While it is on, the opponent is the pupil as it now is, once that has been fetched."""
        self.sitting.teaching = teaching
        self.opponent = self._pupil.analyst if teaching and self._pupil else self._original
        self.set_level(self.sitting.level)

    def fetch_pupil(self) -> str:
        """Returns its name. It may have to compile."""
        with self._studying:
            self._pupil = self._pupil or Pupil(self._run, self._original.name)
            return self._pupil.analyst.name

    def give_lessons(self) -> list[str]:
        """Let the pupil learn from the games that have ended, and say where it is saved."""
        notes = []
        if self.lessons:
            self.fetch_pupil()
        with self._studying:
            while self._pupil and self.lessons:
                try:
                    path, surprise = self._pupil.learn(*self.lessons[0])
                finally:
                    self.lessons.popleft()  # only now, so that quitting waits for it
                notes.append(f"{surprise} It has learned from that game, and is in {path}.".strip())
        return notes

    def farewell(self) -> list[str]:
        kept = f"Your game with {self.sitting.opponent} will be here next time."
        notes = self.give_lessons() if self.lessons else []
        if self.is_under_way:
            try:
                self.record()
            except RlplayError as error:
                kept = self._not_kept(error)
            notes.append(kept)
        return notes

    def _not_kept(self, error: RlplayError) -> str:
        return f"{error} Your game stood at {self.sitting.match.sheet.positions[-1].fen}"

    def _new_match(self, start: Position | None, person: Colour | None) -> Match:
        start = _unless_over(start) if start else usual_start(self._run)
        return Match(Scoresheet(start), person or start.turn)
