"""What an agent has learned, as CSV for a spreadsheet."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rlplay.rules.games import World
from rlplay.storage.files import write_csv
from rlplay.training.run import Run


def export_csv(run: Run, path: Path) -> None:
    write_csv(path, _rows(run))


def _rows(run: Run) -> Iterator[Iterable[object]]:
    if isinstance(run.game, World) and run.learner.fixed_policy() is not None:
        yield "state", "value"
        for state, value in enumerate(run.tables.values.tolist()):
            if run.game.mdp.action_counts[state]:
                yield run.game.layout.state_name(state), value
    elif isinstance(run.game, World):
        yield "state", "action", "q"
        for state, actions in run.tables.as_json()["q"].items():
            yield from ((state, action, q) for action, q in actions.items())
    else:
        yield "feature", "weight"
        yield from run.learner.feature_weights().items()
