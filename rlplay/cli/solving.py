"""`rlplay solve`."""

import math
import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from rlplay.cli.options import Assignments, GameName, Json, parse_assignments
from rlplay.cli.output import print_json, print_table, print_tables, say, warn
from rlplay.text import alike, number

if TYPE_CHECKING:
    from rlplay.training.tables import Tables

_MOST_Q_ROWS = 100
_WORTH_COMPILING, _USUAL_SWEEPS = 30_000, 100  # transitions times sweeps


def solve(
    game: GameName,
    /,
    *,
    method: Annotated[
        str, Parameter(help="value, q-value, policy, or evaluate with --set policy=NAME.")
    ] = "value",
    sweeps: Annotated[
        int | None, Parameter(help="Stop after this many synchronous sweeps from zero.")
    ] = None,
    assignments: Assignments = None,
    as_json: Json = False,
) -> None:
    """Plan in a known world: its exact values and best actions, or those after some sweeps."""
    from rlplay import api
    from rlplay.kernels import without_compiling
    from rlplay.rules.games import World
    from rlplay.training.solution import find_method

    writes_q, world = find_method(method).writes_q, api.load_game(game)
    work = len(world.mdp.reward) * (sweeps or _USUAL_SWEEPS) if isinstance(world, World) else 0
    with without_compiling() if work < _WORTH_COMPILING else nullcontext():
        solution = api.solve(world, method, parse_assignments(assignments), sweeps=sweeps)
        start = solution.start_value
        if as_json:
            result: dict[str, Any] = {"start_value": start if math.isfinite(start) else None}
            result |= {"seconds": solution.seconds, "gamma": solution.gamma, "sweeps": sweeps}
            print_json(result | {"unbounded": bool(solution.warning)}, solution)
        else:
            print_tables(solution)
            if writes_q:
                _print_q(solution)
            when = "" if sweeps is None else f" after {sweeps:,} sweep{'s' * (sweeps != 1)}"
            say(f"At γ = {solution.gamma:.10g}, the start is worth {number(start)}{when}.")
    if solution.warning:
        warn(solution.warning)
    if not math.isfinite(start):
        sys.exit(1)


def _print_q(tables: "Tables") -> None:
    from rlplay.agents.worlds.footing import action_label

    world, counts = tables.world, tables.world.mdp.action_counts
    if len(acting := counts.nonzero()[0]) > _MOST_Q_ROWS:
        return
    written = alike(tables.q[world.legal].tolist())
    rows = (
        [world.layout.state_name(s)]
        + [f"{action_label(world, s, a)} {written(tables.q[s, a])}" for a in range(counts[s])]
        for s in acting.tolist()
    )
    print_table("Q", [""] * (1 + world.mdp.max_actions), rows)
