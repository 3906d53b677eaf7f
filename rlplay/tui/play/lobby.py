"""Choosing whom to play, or a game to go on with."""

from functools import partial
from pathlib import Path

from rlplay.playing import kept_games
from rlplay.playing.kept_games import Sitting
from rlplay.rules.checkers.position import Position
from rlplay.storage.shelf import Listed, Shelf
from rlplay.tui.canvas import count
from rlplay.tui.play.choices import Label
from rlplay.tui.play.offers import Offer, OffersScreen


class Lobby(OffersScreen):
    HELP = """
    Choose an opponent. The starters come with rlplay, and are listed from the weakest up. An agent
    that learned checkers plays you at checkers, and one that learned a world races you through it.
    """

    def __init__(self, start: Position | None = None) -> None:
        """With a `start`, the game begins there."""
        super().__init__("whom will you play?")
        self._start = start

    def on_mount(self) -> None:
        self.set_heading("play", "from that position" if self._start else "")

    def offers(self) -> list[Offer]:
        saves = sorted(Shelf().listing()[0], key=_order)
        if self._start:
            return [self._opponent(save) for save in saves if _plays_checkers(save)]
        sittings, problems = kept_games.all_unfinished()
        paths = {save.name: save.path for save in saves}
        return [
            *(self._going_on(sitting, paths.get(sitting.opponent)) for sitting in sittings),
            *map(self._opponent, saves),
            *(
                Offer(Label("damaged", str(problem), bad=True), partial(self.show_error, problem))
                for problem in problems
            ),
        ]

    def _opponent(self, save: Listed) -> Offer:
        header, contest = save.header, "" if _plays_checkers(save) else "a race on "
        about = f"{contest}{header.game} · {header.agent} · {count(header.steps)} steps"
        label = Label(save.name, "starter · " * save.is_starter + about)
        return Offer(label, partial(self._play, save.path))

    def _going_on(self, sitting: Sitting, save: Path | None) -> Offer:
        where = f"you are {sitting.match.person.value}, at move {sitting.match.ply // 2 + 1}"
        if save:
            label = Label(f"go on with {sitting.opponent}", f"unfinished · {where}")
            return Offer(label, partial(self._play, save))
        label = Label("find a stand-in", f"{sitting.opponent} is not among the saves · {where}")
        return Offer(label, lambda: self.app.push_screen(StandIns(sitting)))

    def _play(self, save: Path) -> None:
        maker = "rlplay.tui.play:screen_against"
        self.open_when_ready(maker, lambda: [Shelf().load(save), self._start])


class StandIns(Lobby):
    """For an unfinished game whose opponent has been renamed or deleted, or was never saved."""

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting.match.position)
        self._sitting: Sitting | None = sitting

    def _play(self, save: Path) -> None:
        if self._sitting:
            kept_games.hand_over(self._sitting, save.stem)
        self._sitting = self._start = None
        super()._play(save)


def _plays_checkers(save: Listed) -> bool:
    return "opponent" in save.header.settings


def _order(save: Listed) -> tuple[bool, int, str]:
    return not save.is_starter, save.header.steps * save.is_starter, save.name.casefold()
