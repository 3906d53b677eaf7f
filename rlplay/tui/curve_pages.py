"""The learning curves. When two runs are watched together, each chart shows both."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from rlplay.kernels.records import Floats
from rlplay.training.snapshot import Snapshot
from rlplay.training.strength import EARLIER_SELF
from rlplay.tui.canvas import Line, Pens, fitted
from rlplay.tui.chart import Chart, Series, draw_chart
from rlplay.tui.deck import Page, note
from rlplay.tui.inner_pages import awaiting_truth
from rlplay.tui.scene import Scene
from rlplay.tui.theme import ink

SIDES = "AB"


class CurvePage(Page):
    def chart(self, scene: Scene, pens: Pens) -> Chart:
        raise NotImplementedError

    def awaiting(self, scene: Scene) -> str:
        return "The curve begins when the first episode ends. Press t for turbo."

    def paint(self, scene: Scene, width: int, height: int, pens: Pens) -> list[Line]:
        drawn = draw_chart(self.chart(scene, pens), width, height, pens)
        return drawn or note(self.awaiting(scene), width, pens)


def _each(
    scene: Scene, name: str, points: Callable[[Snapshot], tuple[ArrayLike, ArrayLike]], pens: Pens
) -> list[Series]:
    if len(scene.everyone) == 1:
        return [Series(name, *points(scene.snapshot), pens.good)]
    runs = zip(scene.names, scene.everyone, (pens.good, pens.bad), SIDES, strict=False)
    return [Series(label, *points(run), pen, mark) for label, run, pen, mark in runs]


def _smoothed(values: Floats) -> Floats:
    """Each becomes the mean of itself and a few before it, more as there are more in all."""
    window, totals = 1 + len(values) // 25, np.cumsum(values)
    totals[window:] = totals[window:] - totals[:-window]
    return totals / np.minimum(np.arange(1, len(values) + 1), window)


def _by_episode(scene: Scene, name: str, field: str, pens: Pens) -> list[Series]:
    def points(run: Snapshot) -> tuple[ArrayLike, ArrayLike]:
        return run.curve.episodes, _smoothed(getattr(run.curve, field))

    return _each(scene, name, points, pens)


def _by_audit(scene: Scene, name: str, field: str, pens: Pens) -> list[Series]:
    def points(run: Snapshot) -> tuple[ArrayLike, ArrayLike]:
        audits = [audit for audit in run.audits if audit.steps <= run.steps]
        return [audit.steps for audit in audits], [getattr(audit, field) for audit in audits]

    return _each(scene, name, points, pens)


def _optimum(scene: Scene) -> tuple[str, float] | None:
    exact = scene.snapshot.exact
    return ("optimum", exact.measures.optimal_value) if exact else None


class Returns(CurvePage):
    """What each episode earned, discounted by γ, as a running mean. The dashed line is the most
    that any policy can expect. Exploring has a cost, so the curve stays below it unless ε falls."""

    title = "return"

    def chart(self, scene: Scene, pens: Pens) -> Chart:
        return Chart(_by_episode(scene, "return", "discounted", pens), "episodes", _optimum(scene))


class StartValue(CurvePage):
    """What the planner thinks the start is worth, after each sweep."""

    title = "V(start)"

    def awaiting(self, scene: Scene) -> str:
        return "The curve begins with the first sweep."

    def chart(self, scene: Scene, pens: Pens) -> Chart:
        series = _each(scene, self.title, lambda run: (run.curve.steps, run.curve.reward), pens)
        return Chart(series, "sweeps", _optimum(scene))


class Lengths(CurvePage):
    """How many steps each episode took, as a running mean."""

    title = "length"

    def chart(self, scene: Scene, pens: Pens) -> Chart:
        return Chart(_by_episode(scene, "steps", "length", pens), "episodes")


class Surprise(CurvePage):
    """The mean size of δ in each episode: how wrong the agent's predictions turned out to be."""

    title = "surprise"

    def chart(self, scene: Scene, pens: Pens) -> Chart:
        return Chart(_by_episode(scene, "mean |δ|", "error", pens), "episodes")


class _Audited(CurvePage):
    def awaiting(self, scene: Scene) -> str:
        return "There is no finite answer yet." if scene.snapshot.exact else awaiting_truth(scene)


class Errors(_Audited):
    """The root mean square of Q − Q*, or for a fixed policy, of V less its exact value."""

    title = "error"

    def chart(self, scene: Scene, pens: Pens) -> Chart:
        return Chart(_by_audit(scene, "error", "error", pens), "steps")


class PolicyValue(_Audited):
    """The exact value, at the start, of always doing what the agent thinks best. It reaches the
    optimum as soon as the policy is right, which is often long before the values are."""

    title = "policy"

    def chart(self, scene: Scene, pens: Pens) -> Chart:
        series = _by_audit(scene, "greedy policy", "greedy_value", pens)
        return Chart(series, "steps", _optimum(scene))


class Regret(_Audited):
    """All that the agent has lost so far by not taking best actions: the sum of V*(s) − Q*(s, a).
    It levels off only if the agent stops exploring."""

    title = "regret"

    def chart(self, scene: Scene, pens: Pens) -> Chart:
        return Chart(_by_audit(scene, "regret", "regret", pens), "steps")


class Strength(CurvePage):
    """The share of the points that the agent takes, with no look-ahead, in real matches played as
    it learns. material-N, or N-ply, counts pieces N plies ahead. "earlier self" is the agent as it
    was at the measurement before, so above 50% means that it is still improving."""

    title = "strength"

    def awaiting(self, scene: Scene) -> str:
        return "It is measured from time to time as it learns. Press t for turbo."

    def chart(self, scene: Scene, pens: Pens) -> Chart:
        series = list(self._rungs(scene.snapshot, pens))
        if len(scene.everyone) > 1:
            series = _each(scene, "", _mean_score, pens)
        return Chart(series, "steps", shares=True, logarithmic=True)

    def _rungs(self, run: Snapshot, pens: Pens) -> Iterator[Series]:
        names, palette = list(run.strength[-1].scores) if run.strength else [], pens.palette
        rungs = [name for name in names if name != EARLIER_SELF]
        for name in sorted(names, key=EARLIER_SELF.__ne__):
            met = [(steps, scores[name]) for steps, scores in run.strength or () if name in scores]
            pen, mark = pens.muted, "e"
            if name in rungs:
                colours = palette.good, palette.text, palette.accent, palette.bad
                pen = ink(colours[rungs.index(name) % len(colours)], palette.background)
                mark = name[-1] if name[-1].isdigit() else name[0]
            mark = mark if mark.isascii() and mark.isalnum() else "?"
            short = f"{mark}-ply" if mark.isdigit() else fitted(name.partition(" ")[0], 8).strip()
            steps, shares = zip(*met, strict=True)
            yield Series(name, steps, shares, pen, mark, short)


def _mean_score(run: Snapshot) -> tuple[ArrayLike, ArrayLike]:
    means = [
        np.mean([score for name, score in scores.items() if name != EARLIER_SELF] or [0])
        for _, scores in run.strength or ()
    ]
    return [steps for steps, _ in run.strength or ()], means


def curves_for(snapshot: Snapshot) -> list[Page]:
    if snapshot.bout:
        return [*[Strength()] * (snapshot.strength is not None), Surprise(), Lengths()]
    if snapshot.state is None:  # a planner takes no steps in the world
        return [StartValue(), Errors(), PolicyValue()]
    if snapshot.learned and not snapshot.learned.tables.knows_q:
        return [Errors(), Returns(), Lengths()]
    return [Returns(), Errors(), PolicyValue(), Regret(), Lengths()]
