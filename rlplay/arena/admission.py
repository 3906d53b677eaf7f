"""The test that a submission must pass to be entered. `rlplay check` runs the same one."""

import os
import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import astuple

from rlplay.agents.checkers.player import Budget
from rlplay.agents.own.loading import file_of
from rlplay.agents.registry import is_own
from rlplay.arena.cards import profile_of
from rlplay.arena.host import DESCRIBE, Description
from rlplay.arena.plan import DEFAULT_MS, GRACE_MS, Card, Entrant
from rlplay.arena.programs import START_UP_SECONDS, ForfeitError, Program, start
from rlplay.arena.seats import ask_for_move
from rlplay.arena.stable import Mind, digest_of, mind_of
from rlplay.arena.submissions import MANIFEST, Submission
from rlplay.errors import RlplayError
from rlplay.rules.catalog import built_in_game
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.position import Position
from rlplay.rules.game_files import parse_game
from rlplay.rules.games import Game, World
from rlplay.storage.reading import BadSaveError, read_header, read_run

USUAL_MS = DEFAULT_MS + GRACE_MS
NEEDS_CONSENT = "it is code, which runs only with --run-code"
_LONGEST_DESCRIPTION = 2**25
# White to move, a forced double jump, a man about to crown, and kings that can go backwards.
_TRIALS = ("W:W21-32:B1-8,10-12,14", "B:W14,23,32:B1,9", "W:W6,30:B12,20", "B:WK10,K30:BK18,K27")


@dataclass
class Admitted:
    entrant: Entrant
    game: Game | None = None  # None suits any game
    mind: Mind | None = None


def admit(submission: Submission, run_code: bool, allowed_ms: float = USUAL_MS) -> Admitted:
    """Raises RlplayError with the reason for setting it aside. Code has `allowed_ms` a move."""
    if submission.problem:
        raise RlplayError(submission.problem)
    if (submission.code or submission.command) and not run_code:
        raise RlplayError(NEEDS_CONSENT)
    try:
        if submission.save:
            admitted = _admit_save(
                submission.name, submission.save.resolve(), submission.code, allowed_ms
            )
        else:
            folder = str(submission.source.resolve())
            admitted = admit_program(submission.name, submission.command, folder)
            with closing(start(admitted.entrant)) as program:
                _try_out(program, allowed_ms)
    except BadSaveError as error:
        raise RlplayError(error.reason) from error
    except ForfeitError as error:
        raise RlplayError(f"it {error}") from error
    card = admitted.entrant.card
    card.author, card.notes = submission.author or card.author, submission.notes
    return admitted


def admit_program(name: str, command: tuple[str, ...], folder: str | None = None) -> Admitted:
    program = " ".join(command[:1])
    if not (shutil.which(program) or os.path.isfile(Path(folder or "", program))):
        raise RlplayError(f"Cannot find the program {program!r} for {name}.")
    card = Card(algorithm="a program")
    entrant = Entrant(
        name, "program", folder or "", command=list(command), folder=folder, card=card
    )
    return Admitted(entrant, built_in_game("checkers"))


def _admit_save(name: str, path: Path, code: Path | None, allowed_ms: float) -> Admitted:
    agent = read_header(path).agent
    entrant = Entrant(name, "save", str(path), digest_of(path))
    if not is_own(agent):
        run = read_run(path)
        profile = profile_of(run)
        entrant.weights, entrant.card = profile.weights, profile.card
        return Admitted(entrant, run.game, mind_of(run))
    needed = agent.rpartition(":")[2]
    if not (code := code or file_of(agent)):
        raise RlplayError(f"it needs {needed}: put both in a folder with a {MANIFEST} naming them")
    if code.name.lower() != needed.lower():
        raise RlplayError(f"it was trained with {needed}, so its code cannot be called {code.name}")
    entrant.kind, entrant.folder = "code", str(code.parent)
    entrant.command, entrant.digest = [str(path), str(code)], entrant.digest + digest_of(code)
    return _admit_code(entrant, allowed_ms)


def _admit_code(entrant: Entrant, allowed_ms: float) -> Admitted:
    """In a world, all that it will do is known once it has said which actions it thinks best."""
    with closing(start(entrant, _LONGEST_DESCRIPTION)) as program:
        try:
            reply = program.ask(DESCRIBE, START_UP_SECONDS)
            profile, best = astuple(msgspec.json.decode(reply, type=Description))
            game = parse_game(profile.game_source, profile.game)
            entrant.weights, entrant.card = profile.weights, profile.card
            if isinstance(game, World):
                chosen = np.frombuffer(best, np.uint8).reshape(game.legal.shape) != 0
                return Admitted(entrant, game, chosen & game.legal)
        except (ValueError, RecursionError) as error:
            raise ForfeitError("wrote to standard output, where its replies go") from error
        _try_out(program, allowed_ms)
    return Admitted(entrant, game)


def _try_out(program: Program, allowed_ms: float) -> None:
    budget = Budget(ms=DEFAULT_MS)
    ask_for_move(program, CheckersGame(), budget, START_UP_SECONDS)
    for fen in _TRIALS:
        game = CheckersGame(Position.from_fen(fen))
        ask_for_move(program, game, budget, allowed_ms / 1000)
