"""Arguments that several commands share."""

from collections.abc import Sequence
from typing import Annotated

from cyclopts import Parameter

from rlplay.cli.completion import agent_names, game_names, save_names
from rlplay.errors import RlplayError


def _load_if_own(_: type, names: str | Sequence[str]) -> None:
    """Typing a Python file's name is asking for it to be run."""
    for name in [names] if isinstance(names, str) else names:
        if name.lower().endswith(".py"):
            from rlplay.agents.own.loading import load_agent

            load_agent(name)


GameName = Annotated[
    str, Parameter(help="A built-in game, a name in ./games, or a path.", completer=game_names)
]
AgentName = Annotated[
    str,
    Parameter(
        help="An agent from `rlplay list`, or your own: FILE.py or approx-q:FILE.py.",
        validator=_load_if_own,
        completer=agent_names,
    ),
]
SaveName = Annotated[
    str, Parameter(help="A starter, a name in ./saves, or a path.", completer=save_names)
]
Seed = Annotated[int | None, Parameter(help="Fixes the luck. Without it, one is picked and shown.")]
Json = Annotated[bool, Parameter(name="--json", help="Print one JSON object and nothing else.")]
WorkerCount = Annotated[int | None, Parameter(help="How many cores to use. The default is all.")]
Scheduler = Annotated[str | None, Parameter(help="Run on the Dask cluster at this address.")]
Assignments = Annotated[
    list[str] | None, Parameter(name="--set", help="A setting, as KEY=VALUE. It can be repeated.")
]
Preset = Annotated[
    str | None,
    Parameter(help="textbook matches sums by hand: values from 0, constant α, plain ε-greedy."),
]


def parse_assignments(assignments: list[str] | None, preset: str | None = None) -> dict[str, str]:
    for assignment in assignments or []:
        if "=" not in assignment:
            raise RlplayError(f"--set takes KEY=VALUE, such as alpha=0.1, not {assignment!r}.")
    chosen = dict(assignment.split("=", 1) for assignment in assignments or [])
    return chosen | ({"preset": preset} if preset else {})
