"""The process in which a submission's Python runs. It speaks the line protocol, with values, and
also answers `describe`."""

import os
import sys
from pathlib import Path

import msgspec

from rlplay.agents.checkers.player import Player
from rlplay.agents.own.loading import use_code
from rlplay.arena.cards import Profile, profile_of
from rlplay.arena.protocol import Engine, serve
from rlplay.errors import RlplayError
from rlplay.rules.games import World
from rlplay.storage.reading import BadSaveError, read_run
from rlplay.text import print_in_utf8

DESCRIBE = "describe"


class Description(msgspec.Struct):
    profile: Profile
    best: bytes  # in a world, whether each action of each state ties for best


def host(save: str, code: str) -> None:
    print_in_utf8()
    # What the user prints is thrown away: a print left in value() is no reason to forfeit.
    replies, sys.stdout = sys.stdout, Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    try:
        use_code(code)
        run = read_run(Path(save))
        is_world = isinstance(run.game, World)
        engine = None if is_world else Engine(lambda seed: Player(run.learner.judge(), seed), True)

        def answer(line: str) -> str:
            if engine and line.strip() != DESCRIBE:
                return engine.answer(line)
            best = run.tables.greedy.tobytes() if is_world else b""
            return msgspec.json.encode(Description(profile_of(run), best)).decode()

        serve(answer, replies, forgiving=False)
    except RlplayError as error:
        sys.exit(error.reason if isinstance(error, BadSaveError) else str(error))
