"""The results of a study: each measure's mean over the seeds, with its confidence band."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rlplay.agents.registry import is_own
from rlplay.arena.comparing.picture import Line, picture
from rlplay.arena.comparing.study import Study, Trial
from rlplay.arena.workers import Workers
from rlplay.errors import RlplayError
from rlplay.kernels.records import Floats
from rlplay.storage.files import write_csv, write_output

_MANY_RUNS = 300


class Band(NamedTuple):
    """A mean over seeds and its 95% confidence interval. NaN where any seed has no value."""

    mean: Floats
    low: Floats
    high: Floats


def band_of(samples: Floats) -> Band:
    """Student's t interval along the first axis. One seed gives no interval."""
    from scipy.special import stdtrit

    count, samples = len(samples), np.where(np.isfinite(samples), samples, np.nan)
    mean, reach = samples.mean(axis=0), math.nan
    if count > 1:
        reach = stdtrit(count - 1, 0.975) * samples.std(axis=0, ddof=1) / math.sqrt(count)
    return Band(mean, mean - reach, mean + reach)


@dataclass(frozen=True)
class Comparison:
    study: Study
    trials: dict[str, list[Trial]]  # by contender's label, in the order of the seeds

    @property
    def labels(self) -> list[str]:
        return list(self.trials)

    @property
    def marks(self) -> Floats:
        """The steps or episodes at which the runs were measured."""
        return np.array(self.study.marks)

    @property
    def caption(self) -> str:
        seeds = len(self.study.seeds)
        spread = f"mean of {seeds:,} seeds, with 95% confidence bands" if seeds > 1 else "one seed"
        return f"{self.study.game.name}: {spread}"

    def samples(self, label: str, measure: str) -> Floats:
        """[seeds, marks]"""
        place = list(self.study.measures).index(measure)
        return np.array([trial.measures[place] for trial in self.trials[label]])

    def band(self, label: str, measure: str) -> Band:
        return band_of(self.samples(label, measure))

    def final(self, label: str) -> dict[str, Band]:
        """Each measure at the end, and the greedy policy's score.

        The return is that of the last tenth of the run, since a single reading is noisy.
        """
        ends = {}
        for measure in self.study.measures:
            last = max(1, len(self.study.marks) // 10) if measure == "return" else 1
            ends[measure] = band_of(self.samples(label, measure)[:, -last:].mean(axis=1))
        if "return" in ends:
            ends["score"] = band_of(np.array([trial.score for trial in self.trials[label]]))
        return ends

    def diverged(self, label: str) -> int:
        return sum(trial.diverged for trial in self.trials[label])

    def lines(self, measure: str) -> list[Line]:
        return [Line(label, *self.band(label, measure)) for label in self.labels]

    def as_json(self) -> dict[str, Any]:
        study = self.study
        contenders = [
            {
                "name": label,
                "agent": agent,
                "settings": settings,
                "diverged": self.diverged(label),
                "final": {name: _plain(band) for name, band in self.final(label).items()},
            }
            | {measure: _plain(self.band(label, measure)) for measure in study.measures}
            for label, agent, settings, *_ in study.contenders
        ]
        setup = {"game": study.game.name, "seeds": list(study.seeds), "unit": study.unit}
        return setup | {"marks": study.marks, "contenders": contenders}

    def write_csv(self, path: str | Path) -> None:
        write_csv(Path(path), self._rows())

    def write_picture(self, path: str | Path) -> None:
        check_picture_name(Path(path))
        charts = {title: self.lines(name) for name, title in self.study.measures.items()}
        write_output(
            Path(path), picture(self.caption, self.study.unit, self.marks, charts).encode()
        )

    def _rows(self) -> Iterator[list[object]]:
        measures = self.study.measures
        headers = (measure + end for measure in measures for end in ("", "_low", "_high"))
        yield ["contender", self.study.unit, *headers]
        for label in self.labels:
            series = [values for m in measures for values in _plain(self.band(label, m)).values()]
            for row in zip(self.study.marks, *series, strict=True):
                yield [label, *row]


def check_picture_name(path: Path) -> None:
    if path.suffix.lower() != ".svg":
        raise RlplayError(f"The picture is an SVG, so its name must end in .svg, not {path.name}.")


def _plain(band: Band) -> dict[str, Any]:
    return {
        name: np.where(np.isnan(values), np.array(None), values).tolist()
        for name, values in band._asdict().items()
    }


def _wants_processes(study: Study) -> bool:
    """Threads start at once, but take turns at whatever is Python: measuring, and users' agents."""
    own = [contender for contender in study.contenders if is_own(contender.agent)]
    if own:
        return all(contender.code for contender in own)  # a process needs a file to load
    return len(study.contenders) * len(study.seeds) >= _MANY_RUNS


def conduct(
    study: Study,
    workers: int | None = None,
    scheduler: str | None = None,
    watch: Callable[[float], bool | None] | None = None,
) -> Comparison:
    """Run every contender on every seed. The workers make no difference to the results.

    `watch` hears the share that is done, and can stop the work with True.
    """
    jobs = list(product(range(len(study.contenders)), study.seeds))
    done: dict[tuple[int, int], Trial] = {}
    with Workers(study, workers, scheduler, _wants_processes(study)) as pool:
        try:
            for job, trial in pool.run(
                Study.try_out, jobs, lambda: bool(watch and watch(len(done) / len(jobs)))
            ):
                done[job] = trial
        finally:
            study.abandoned = len(done) < len(jobs)  # or closing the pool would wait for long runs
    if study.abandoned:
        raise RlplayError("The comparison was stopped.")
    trials = {
        contender.label: [done[place, seed] for seed in study.seeds]
        for place, contender in enumerate(study.contenders)
    }
    return Comparison(study, trials)
