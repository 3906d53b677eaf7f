"""`rlplay solve`."""

import math
import sys
from typing import Annotated, Any

from cyclopts import Parameter

from rlplay.cli.options import Assignments, GameName, Json, parse_assignments
from rlplay.cli.output import print_json, print_table, print_tables, say, warn
from rlplay.text import number

_MOST_Q_ROWS = 60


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
    from rlplay.agents.worlds.footing import action_label
    from rlplay.training.solution import find_method

    solution = api.solve(game, method, parse_assignments(assignments), sweeps=sweeps)
    world, start = solution.world, solution.start_value
    if as_json:
        result: dict[str, Any] = {"start_value": start if math.isfinite(start) else None}
        result |= {"seconds": solution.seconds, "gamma": solution.gamma, "sweeps": sweeps}
        print_json(result | {"unbounded": bool(solution.warning)}, solution)
    else:
        print_tables(solution)
        if find_method(method).writes_q and world.legal.any(axis=1).sum() <= _MOST_Q_ROWS:
            rows = (
                [world.layout.state_name(state)]
                + [f"{action_label(world, state, a)} {number(q[a])}" for a in range(count)]
                for state, (q, count) in enumerate(
                    zip(solution.q, world.mdp.action_counts, strict=True)
                )
                if count
            )
            print_table("Q", [""] * (1 + world.mdp.max_actions), rows)
        when = "" if sweeps is None else f" after {sweeps:,} sweep{'s' * (sweeps != 1)}"
        say(f"At γ = {solution.gamma:.10g}, the start is worth {number(start)}{when}.")
    if solution.warning:
        warn(solution.warning)
    if not math.isfinite(start):
        sys.exit(1)
