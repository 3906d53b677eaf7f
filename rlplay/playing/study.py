"""Learning from a game that was really played."""

from rlplay.agents.checkers.recorded import recorded
from rlplay.agents.loop import advance
from rlplay.agents.td import TemporalDifference
from rlplay.errors import RlplayError
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.scoresheet import Scoresheet
from rlplay.training.run import Run


def study(run: Run, sheet: Scoresheet, winner: Colour | None) -> None:
    """Learn from both sides' moves as from one episode of self-play. With none, just compile."""
    if not isinstance(run.learner.agent, TemporalDifference):
        raise RlplayError(
            f"{run.learner.name} does not learn from single moves, so it cannot learn from yours."
        )
    if sheet.moves:
        run.progress.clock.playing = False  # its own game in hand is given up
    steps = run.steps + len(sheet.moves)
    advance(recorded(sheet, winner), run.learner.agent, run.progress, steps, run.episodes + 1)
