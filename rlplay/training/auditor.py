"""Compares a run with the truth on a thread of its own, since solving a world can take a while."""

import threading
import time
from collections.abc import Callable

import numpy as np

from rlplay.agents.planning.bellman import q_from
from rlplay.training.regret import Ledger
from rlplay.training.snapshot import Audit, Exact
from rlplay.training.tables import Tables
from rlplay.training.timeline import Timeline
from rlplay.training.truth import Truth

AUDITOR_THREAD = "rlplay-auditor"
_MOST_AUDITS = 400
_REST = 20  # times as long as the last audit took, while the run is racing


class Auditor:
    def __init__(self, announce: Callable[[], None]) -> None:
        """`announce` is called, on another thread, each time that it has finished."""
        self.exact: Exact | None = None
        self.audits: tuple[Audit, ...] = ()
        self._announce = announce
        self._busy = False
        self._rested_at = 0.0
        self._solved: Truth | None = None
        self._moment = -1, 0

    def consider(self, timeline: Timeline, tables: Tables, racing: bool) -> None:
        """Begin an audit of the run's present `tables`, unless this moment has had one."""
        run, truth = timeline.run, timeline.run.truth
        steps, changes = moment = run.steps, timeline.changes
        if truth is not self._solved:
            self.exact = None
        if self._busy or (racing and time.monotonic() < self._rested_at):
            return
        if truth is not self._solved:
            self._begin(lambda: self._solve(truth, tables, run.ledger))
        elif moment != self._moment or not self.exact:
            if changes != self._moment[1]:  # what came later is no longer the run's future
                self.audits = tuple(audit for audit in self.audits if audit.steps < steps)
            self._moment, regret, aims_higher = moment, run.regret, run.learner.improves_policy
            self._begin(lambda: self._audit(truth, tables, steps, regret, aims_higher))

    def _begin(self, job: Callable[[], None]) -> None:
        @np.errstate(all="ignore")
        def work() -> None:
            job()
            self._busy = False
            self._announce()

        self._busy = True
        threading.Thread(target=work, name=AUDITOR_THREAD, daemon=True).start()

    def _solve(self, truth: Truth, tables: Tables, ledger: Ledger) -> None:
        """Work out all that the regret needs, so that the training thread never waits for it."""
        truth.measure(tables, ledger.settle())
        truth.gaps  # noqa: B018
        self._solved = truth

    def _audit(
        self, truth: Truth, tables: Tables, steps: int, regret: float, aims_higher: bool
    ) -> None:
        started = time.monotonic()
        measures, followed = truth.measure(tables, regret), tables.followed
        answer = truth.optimal
        if followed is not None and not aims_higher:
            values = truth.values_of(followed)
            answer = Tables(
                truth.world, q_from(truth.world.mdp, values, truth.gamma), values, followed
            )
        audits = [old for old in self.audits if old.steps != steps]
        if len(audits) >= _MOST_AUDITS:
            moments = np.array([audit.steps for audit in audits])
            del audits[1 + int(np.argmin(moments[2:] - moments[:-2]))]
        audits.append(Audit(steps, measures.error, measures.greedy_value, regret))
        self.audits = tuple(sorted(audits))
        self.exact = Exact(steps, answer, measures)
        ended = time.monotonic()
        self._rested_at = ended + _REST * (ended - started)
