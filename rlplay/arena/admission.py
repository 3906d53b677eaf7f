"""The test that a submission must pass to be entered. `rlplay check` runs the same one."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from rlplay.agents.checkers.player import Budget
from rlplay.arena.cards import profile_of
from rlplay.arena.plan import DEFAULT_MS, GRACE_MS, Card, Entrant
from rlplay.arena.programs import START_UP_SECONDS, ForfeitError, Program
from rlplay.arena.seats import ask_for_move
from rlplay.arena.stable import Mind, digest_of, mind_of
from rlplay.arena.submissions import Submission
from rlplay.errors import RlplayError
from rlplay.folders import BUILT_IN_GAMES
from rlplay.rules.catalog import load_game
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.position import START, Position
from rlplay.rules.games import Game
from rlplay.storage.reading import BadSaveError, read_run

NEEDS_CONSENT = "it is code, which runs only with --run-code"
# White to move, a forced double jump, a man about to crown, and kings that can go backwards.
_TRIALS = ("W:W21-32:B1-8,10-12,14", "B:W14,23,32:B1,9", "W:W6,30:B12,20", "B:WK10,K30:BK18,K27")


@dataclass
class Admitted:
    entrant: Entrant
    game: Game | None = None  # None suits any game
    mind: Mind | None = None


def standard_checkers() -> Game:
    return load_game(BUILT_IN_GAMES / "checkers.toml")


def admit(submission: Submission, run_code: bool) -> Admitted:
    """Raises RlplayError with the reason for setting it aside."""
    if submission.problem:
        raise RlplayError(submission.problem)
    if (submission.code or submission.command) and not run_code:
        raise RlplayError(NEEDS_CONSENT)
    source = str(submission.source.resolve())
    if submission.save is None:
        admitted = admit_program(submission.name, submission.command, source)
        _try_out(Program(submission.command, source))
    else:
        admitted = _admit_save(submission.name, submission.save.resolve())
    card = admitted.entrant.card
    card.author, card.notes = submission.author or card.author, submission.notes
    return admitted


def admit_program(name: str, command: tuple[str, ...], folder: str | None = None) -> Admitted:
    if not command or not (shutil.which(command[0]) or Path(folder or "", command[0]).is_file()):
        raise RlplayError(f"Cannot find the program {' '.join(command[:1])!r} for {name}.")
    card = Card(algorithm="a program")
    entrant = Entrant(
        name, "program", folder or "", command=list(command), folder=folder, card=card
    )
    return Admitted(entrant, standard_checkers())


def _admit_save(name: str, path: Path) -> Admitted:
    try:
        run = read_run(path)
    except BadSaveError as error:
        raise RlplayError(error.reason) from error
    profile = profile_of(run)
    entrant = Entrant(
        name, "save", str(path), digest_of(path), weights=profile.weights, card=profile.card
    )
    return Admitted(entrant, run.game, mind_of(run))


def _try_out(program: Program) -> None:
    budget = Budget(ms=DEFAULT_MS)
    try:
        ask_for_move(program, CheckersGame(START), budget, START_UP_SECONDS)
        for fen in _TRIALS:
            game = CheckersGame(Position.from_fen(fen))
            ask_for_move(program, game, budget, (DEFAULT_MS + GRACE_MS) / 1000)
    except ForfeitError as error:
        raise RlplayError(f"it {error}") from error
    finally:
        program.close()
