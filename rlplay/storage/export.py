"""What an agent has learned, as CSV for a spreadsheet."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

from rlplay.agents.checkers.worth import Worths
from rlplay.errors import RlplayError
from rlplay.rules.games import World
from rlplay.storage.files import write_csv
from rlplay.training.run import Run


def export_csv(run: Run, path: Path) -> None:
    worths = run.worths
    if not (isinstance(run.game, World) or run.learner.feature_weights() or worths):
        raise RlplayError(
            "This agent has nothing to list. A table of checkers keeps only a hash of each "
            "position; features and patterns can be exported."
        )
    write_csv(path, _rows(run, worths))


def _rows(run: Run, worths: Worths | None) -> Iterator[Iterable[object]]:
    if isinstance(run.game, World) and run.learner.fixed_policy() is not None:
        yield "state", "value"
        for state, value in enumerate(run.tables.values.tolist()):
            if run.game.mdp.action_counts[state]:
                yield run.game.layout.state_name(state), value
    elif isinstance(run.game, World):
        yield "state", "action", "q"
        for state, actions in run.tables.as_json()["q"].items():
            yield from ((state, action, q) for action, q in actions.items())
    elif worths:
        yield "square", "man", "king"
        for square, (man, king) in enumerate(zip(*worths, strict=True), 1):
            yield square, "" if math.isnan(man) else float(man), float(king)
    else:
        yield "feature", "weight"
        yield from run.learner.feature_weights().items()
