"""The copy of an agent that learns from its games with a person. The original never changes."""

from rlplay.playing.opponent import as_it_is_now
from rlplay.playing.study import study
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import START
from rlplay.rules.checkers.scoresheet import Scoresheet
from rlplay.storage.save_format import pack, unpack
from rlplay.storage.shelf import Kept, Shelf
from rlplay.training.run import Run

_SUFFIX = "-with-you"


class Pupil:
    """Takes up the copy that earlier games made, if there is one. It may have to compile."""

    def __init__(self, original: Run, name: str) -> None:
        self._shelf = Shelf()
        wanted = name.partition(_SUFFIX)[0][:36] + _SUFFIX
        earlier = [
            listed.path
            for listed in self._shelf.listing()[0]
            if listed.name.startswith(wanted)
            and (listed.header.agent, listed.header.seed) == (original.learner.name, original.seed)
            and listed.header.game == original.game.name
            and listed.header.steps >= original.steps
        ]
        self.run = self._shelf.load(earlier[0]) if earlier else unpack(pack(original))
        own_name = earlier[0].stem if earlier else self._shelf.free_name(wanted)
        self.analyst = as_it_is_now(self.run, own_name)
        if not earlier:
            self.run.biography.parent = name
        study(self.run, Scoresheet(START), None)

    def learn(self, sheet: Scoresheet, winner: Colour | None) -> Kept:
        """Learn from a finished game, and save."""
        study(self.run, sheet, winner)
        kept = self._shelf.keep(self.run, None if self.run.origin else self.analyst.name)
        self.analyst = as_it_is_now(self.run, kept.path.stem)
        return kept
