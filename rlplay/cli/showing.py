"""`rlplay show`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from rlplay.cli.options import Json, SaveName
from rlplay.cli.output import print_json, print_table, print_tables, say
from rlplay.text import alike

if TYPE_CHECKING:
    from rlplay.agents.checkers.worth import Worths
    from rlplay.training.run import Run


def show(
    save: SaveName,
    /,
    *,
    csv: Annotated[Path | None, Parameter(help="Write what it has learned to this file.")] = None,
    as_json: Json = False,
) -> None:
    """Describe a saved agent, or export what it has learned."""
    from msgspec.structs import asdict

    from rlplay.rules.games import World
    from rlplay.storage.export import export_csv
    from rlplay.storage.reading import read_header, read_run
    from rlplay.storage.shelf import Shelf
    from rlplay.training.description import command_for, facts

    path = Shelf().find(save)
    run = read_run(path)
    if csv:
        export_csv(run, csv)
    if as_json:
        result = {"name": path.stem, "save": str(path), **asdict(read_header(path))}
        result |= {"command": command_for(run), "weights": run.learner.feature_weights()}
        result["curve"] = {name: array.tolist() for name, array in run.curve._asdict().items()}
        if run.ladder:
            result["strength"] = [entry._asdict() for entry in run.ladder.measurements]
        print_json(result, run.tables if isinstance(run.game, World) else None)
        return
    print_table(path.stem, ("", ""), facts(run))
    print_results(run)
    if csv:
        say(f"Wrote {csv}")


def print_results(run: "Run") -> None:
    from rlplay.rules.games import World

    if isinstance(run.game, World):
        print_tables(run.tables)
    if run.learner.plans:
        say(run.learner.status())
    if weights := run.learner.feature_weights():
        written = alike(weights.values(), signed=True)
        rows = ((name, written(weight)) for name, weight in weights.items())
        print_table("", ("feature", "weight"), rows)
    if worths := run.worths:
        _print_worths(worths)
    if run.ladder and run.ladder.measurements:
        steps, scores = run.ladder.measurements[-1]
        shares = ", ".join(f"{name} {score:.0%}" for name, score in scores.items())
        say(f"Score at step {steps:,}, with no look-ahead, against {shares}.")


def _print_worths(worths: "Worths") -> None:
    """Two boards side by side, with Black's home row at the top."""
    say(f"{'What a Black man is worth on each square':47}and a king")
    for row in range(8):
        boards = (
            "     " * (1 - row % 2)
            + "     ".join(
                "  ·  " if math.isnan(worth) else f"{worth:z5.2f}"
                for worth in squares[4 * row : 4 * row + 4]
            )
            for squares in worths
        )
        say("{:46}{}".format(*boards).rstrip())
