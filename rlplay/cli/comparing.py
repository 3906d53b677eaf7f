"""`rlplay compare`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from rlplay.cli.options import GameName, Json, Preset, Scheduler, WorkerCount, parse_assignments
from rlplay.cli.output import print_json, print_table, say, warn
from rlplay.errors import RlplayError
from rlplay.text import number

if TYPE_CHECKING:
    from rlplay.arena.comparing.comparison import Band, Comparison

_AGENTS = "Agents, each followed by any settings of its own: td-lambda lambda=0,0.5,0.9 sarsa."
_COMMON = "A setting for every agent that has it, as KEY=VALUE or KEY=V1,V2. It can be repeated."


def compare(
    game: GameName,
    /,
    *agents: Annotated[str, Parameter(help=_AGENTS)],
    seeds: Annotated[int, Parameter(help="How many runs of each.")] = 20,
    seed: Annotated[int, Parameter(help="The first seed.")] = 0,
    steps: Annotated[
        int | None, Parameter(help="Steps a run. The default grows with the game.")
    ] = None,
    episodes: Annotated[int | None, Parameter(help="Episodes a run, in place of steps.")] = None,
    assignments: Annotated[list[str] | None, Parameter(name="--set", help=_COMMON)] = None,
    preset: Preset = None,
    csv: Annotated[Path | None, Parameter(help="Write the curves to this file.")] = None,
    picture: Annotated[Path | None, Parameter(help="Draw the curves in this .svg file.")] = None,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Compare agents and settings over many seeds: return, error and regret."""
    from rlplay.api import new_study
    from rlplay.arena.comparing.comparison import check_picture_name, conduct
    from rlplay.cli.progress import progress_bar, stop_requests
    from rlplay.storage.files import check_replaceable

    if picture:
        check_picture_name(picture)
    for path, suffix in ((csv, ".csv"), (picture, ".svg")):
        if not path:
            continue
        check_replaceable(path, suffix)
        if not path.parent.is_dir():
            raise RlplayError(f"Cannot write {path}: there is no folder {path.parent}.")
    common = parse_assignments(assignments, preset)
    study = new_study(game, _with_settings(agents), common, seeds, seed, steps, episodes)
    runs = seeds * len(study.contenders)
    with progress_bar("compiling, once") as show, stop_requests() as stop:

        def watch(share: float) -> bool:
            show(share, f"{round(share * runs):,} of {runs:,} runs")
            return stop.is_set()

        comparison = conduct(study, workers, scheduler, watch)

    if as_json:
        print_json(comparison.as_json())
    else:
        _print_comparison(comparison)
    for label in filter(comparison.diverged, comparison.labels):
        count = comparison.diverged(label)
        warn(f"{label} diverged in {count} of {seeds} seeds, so its curves stop. Lower its alpha.")
    for file, write in ((csv, comparison.write_csv), (picture, comparison.write_picture)):
        if file:
            write(file)
            if not as_json:
                say(f"Wrote {file}")


def _with_settings(words: tuple[str, ...]) -> list[tuple[str, dict[str, str]]]:
    agents: list[tuple[str, dict[str, str]]] = []
    for word in words:
        if "=" not in word:
            agents.append((word, {}))
        elif agents:
            agents[-1][1].update(parse_assignments([word]))
        else:
            raise RlplayError(f"Put {word} after the agent that it is for, or after --set.")
    return agents


def _print_comparison(comparison: "Comparison") -> None:
    from rlplay.cli.plots import Plotter

    study, plotter = comparison.study, Plotter()
    say(comparison.caption)
    for measure, title in study.measures.items():
        plotter.chart(title, study.unit, comparison.marks, comparison.lines(measure))
    plotter.legend(comparison.labels)
    finals = {label: comparison.final(label) for label in comparison.labels}
    rows = ((label, *map(_interval, final.values())) for label, final in finals.items())
    print_table("At the end", ("", *finals[comparison.labels[0]]), rows)


def _interval(band: "Band") -> str:
    mean, reach = float(band.mean), float(band.high - band.mean)
    if math.isnan(mean):
        return "none"
    if math.isnan(reach) or reach <= 1e-9 * abs(mean):
        return number(mean)
    if not 1e-5 < reach < 1e6:
        return f"{number(mean)} ± {number(reach)}"
    places = max(0, 1 - math.floor(math.log10(reach)))  # two figures of the interval
    return f"{mean:,.{places}f} ± {reach:,.{places}f}".replace("-", "−")
