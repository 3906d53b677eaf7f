"""The entrants, made ready to play. Each worker loads a save once."""

import hashlib
import io
import threading
from pathlib import Path
from typing import Any

from rlplay.agents.checkers.judge import Judge, material_judge
from rlplay.arena.plan import Plan
from rlplay.errors import RlplayError
from rlplay.kernels.records import Flags
from rlplay.rules.game_files import parse_game
from rlplay.rules.games import World
from rlplay.storage import plain_pickle
from rlplay.storage.save_format import Save, from_plain, unpack
from rlplay.training.run import Run

Mind = Judge | Flags  # what values a board, or the best actions in each state of a world


def mind_of(run: Run) -> Mind:
    return run.tables.greedy if isinstance(run.game, World) else run.learner.judge()


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Stable:
    """Pickled, it carries the saves' bytes, so a worker needs no access to their files."""

    def __init__(
        self,
        plan: Plan,
        minds: dict[int, Mind],
        files: dict[int, bytes] | None = None,
        may_run_code: bool = True,
    ) -> None:
        self.may_run_code = may_run_code
        self.plan, self._minds, self._files = plan, minds, files or {}
        self.game = parse_game(plan.game_source, plan.game)
        self._loading = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        saves = [n for n, entrant in enumerate(self.plan.entrants) if entrant.kind == "save"]
        others = {n: mind for n, mind in self._minds.items() if n not in saves}
        return Stable, (self.plan, others, {number: self._file(number) for number in saves})

    def mind(self, number: int) -> Any:
        with self._loading:
            if number not in self._minds:
                self._minds[number] = self._load(number)
            return self._minds[number]

    def has_mind(self, number: int) -> bool:
        """It has none if it is code, or if its save has changed or gone."""
        try:
            return self.mind(number) is not None
        except RlplayError:
            return False

    def run(self, number: int) -> Run:
        return unpack(from_plain(plain_pickle.load(io.BytesIO(self._file(number))), Save))

    def _load(self, number: int) -> Mind:
        entrant = self.plan.entrant(number)
        if entrant.is_code:
            raise RlplayError(f"{entrant.name} is code, which a playoff's folder never runs.")
        if entrant.kind == "save":
            return mind_of(self.run(number))
        return self.game.legal if isinstance(self.game, World) else material_judge()

    def _file(self, number: int) -> bytes:
        if number in self._files:
            return self._files[number]
        entrant = self.plan.entrants[number]
        path = Path(entrant.source)
        if not path.is_file() or digest_of(path) != entrant.digest:
            raise RlplayError(f"{path} has changed or gone since {entrant.name} was entered.")
        return path.read_bytes()
