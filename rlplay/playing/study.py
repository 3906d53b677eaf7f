"""Learning from a game that was really played."""

from copy import copy

from rlplay.agents.checkers.recorded import recorded
from rlplay.errors import RlplayError
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.scoresheet import Scoresheet
from rlplay.training.run import Run


def study(run: Run, sheet: Scoresheet, winner: Colour | None) -> None:
    """Learn from both sides' moves as from one episode of self-play. With none, just compile."""
    if not run.learner.steerable:
        raise RlplayError(
            f"{run.learner.name} does not learn from single moves, so it cannot learn from yours."
        )
    if sheet.moves:
        run.progress.clock.playing = False  # its own game in hand is given up
    reader = copy(run.learner)  # the same agent, in another environment
    reader.env = recorded(sheet, winner)
    reader.advance(run.progress, run.steps + len(sheet.moves), run.episodes + 1)
