import pytest

import rlplay
from rlplay.playing import analyst
from rlplay.tui.play.match_screen import MatchScreen

# Men, kings, and enough small differences that no two moves tie.
WEIGHTS = [0.4, 0.6, 0.031, 0.023, -0.017, 0.013, 0.011, 0.007, 0.019, 0.2, 0.1]


@pytest.fixture
def counter():
    """A checkers agent that mostly counts pieces. It is set by hand, to spare training."""
    run = rlplay.new_run("checkers", "approx-q", seed=1)
    run.learner.judge().weights[:] = WEIGHTS
    rlplay.save(run, "counter")
    return run


@pytest.fixture(autouse=True)
def quick_and_apart_from_the_starters(monkeypatch, tmp_path):
    judge = rlplay.new_run("checkers", "approx-q", seed=1).learner.judge()
    judge.weights[:] = WEIGHTS
    monkeypatch.setattr(analyst, "_strongest_judge", lambda: judge)
    monkeypatch.setattr(analyst, "COACH_DEPTH", 4)
    monkeypatch.setattr(MatchScreen, "PAUSE", 0)
    monkeypatch.setattr("rlplay.storage.shelf.STARTERS", tmp_path / "starters")
