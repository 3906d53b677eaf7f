"""Choosing whom to play, a game to go on with, or a file of games to look through."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from rlplay.errors import RlplayError
from rlplay.playing import kept_games
from rlplay.rules.checkers.pdn import PdnGame, read_pdn
from rlplay.rules.checkers.position import Position
from rlplay.storage.shelf import Listed, Shelf
from rlplay.training.run import Run
from rlplay.tui.base import BaseScreen
from rlplay.tui.canvas import count
from rlplay.tui.dialogs import AskText
from rlplay.tui.play.choices import Choices, Label
from rlplay.tui.play.opening import screen_against
from rlplay.tui.play.pdn_screen import PdnScreen


class Offer(NamedTuple):
    label: Label
    take: Callable[[], None]


class Lobby(BaseScreen):
    HELP = """
    Choose an opponent. The starters come with rlplay, and are listed from the weakest up. An agent
    that learned checkers plays you at checkers, and one that learned a world races you through it.
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "open_file", "open PDN", tooltip="Open a PDN file, to replay and review it"),
    ]

    def __init__(self, start: Position | None = None) -> None:
        """With a `start`, the game begins there."""
        super().__init__()
        self._start, self._opening = start, False
        self._list = Choices[Offer](lambda offer: offer.label, "pane")

    def compose_body(self) -> ComposeResult:
        self._list.border_title = "whom will you play?"
        yield self._list

    def on_screen_resume(self) -> None:
        self.set_heading("play", "from that position" if self._start else "")
        self.in_background(self._offers, self._list.show, "", self._try_again)

    def _try_again(self, error: RlplayError) -> None:
        self.show_error(error)  # closing it resumes this screen

    def _offers(self) -> list[Offer]:
        saves = sorted(Shelf().listing()[0], key=_order)
        offers = [Offer(_label(save), partial(self._play, save.path)) for save in saves]
        if self._start:
            pairs = zip(offers, saves, strict=True)
            return [offer for offer, save in pairs if "opponent" in save.header.settings]
        paths = {save.name: save.path for save in saves}
        unfinished = [
            Offer(_going_on(sitting), partial(self._go_on, sitting, paths.get(sitting.opponent)))
            for sitting in kept_games.all_unfinished()
        ]
        past = kept_games.past_games_path()
        yours = Offer(
            Label("your games", f"replay and review {past}"), partial(self._read, past, -1)
        )
        other = Offer(Label("a PDN file…", "replay and review any games"), self.action_open_file)
        return unfinished + offers + [yours] * past.is_file() + [other]

    def on_choices_picked(self, picked: Choices.Picked) -> None:
        if not self._opening:
            self._list.items[picked.index].take()

    def _go_on(self, sitting: kept_games.Sitting, save: Path | None) -> None:
        if save:
            self._play(save)
            return
        try:
            kept_games.put_away(sitting)
        except RlplayError as error:
            self.show_error(error)
            return
        self.tell(f"{sitting.opponent} is gone. Open the last game, and p plays on with another.")
        self._read(kept_games.past_games_path(), -1)

    def _play(self, save: Path) -> None:
        def sit_down(run: Run) -> BaseScreen:
            return screen_against(run, self._start)

        self._open(lambda: partial(sit_down, Shelf().load(save)), "loading")

    def _read(self, path: Path, index: int = 0) -> None:
        def leaf_through(games: list[PdnGame]) -> BaseScreen:
            return PdnScreen(path, games, index % len(games))

        self._open(lambda: partial(leaf_through, read_pdn(path)), "reading")

    def _open(self, load: Callable[[], Callable[[], BaseScreen]], words: str) -> None:
        """`load` runs in the background, and gives what makes the next screen."""

        def failed(error: RlplayError) -> None:
            self._opening = False
            self.show_error(error)

        def loaded(make: Callable[[], BaseScreen]) -> None:
            self._opening = False
            try:
                self.app.push_screen(make())
            except RlplayError as error:
                failed(error)

        self._opening = True
        self.in_background(load, loaded, words, failed)

    def action_open_file(self) -> None:
        def read(text: str | None) -> None:
            if text:
                self._read(_file_named(text))

        nearby = ", ".join(sorted(path.name for path in Path().glob("*.[pP][dD][nN]"))[:6])
        question = "The path of the file." + f" In this folder: {nearby}" * bool(nearby)
        self.app.push_screen(AskText("Open a PDN file", question, check=_file_named), read)


def _file_named(text: str) -> Path:
    """A file dragged into a terminal arrives in quotes."""
    try:
        path = Path(text.strip("'\"")).expanduser()
        if path.is_file():
            return path
    except (OSError, RuntimeError) as error:
        raise RlplayError(f"Cannot open {text[:200]}: {error}") from error
    raise RlplayError(f"There is no file {text[:200]}.")


def _order(save: Listed) -> tuple[bool, int, str]:
    return not save.is_starter, save.header.steps * save.is_starter, save.name.casefold()


def _label(save: Listed) -> Label:
    header = save.header
    about = f"{header.game} · {header.agent} · {count(header.steps)} steps"
    return Label(save.name, about + " · starter" * save.is_starter)


def _going_on(sitting: kept_games.Sitting) -> Label:
    match = sitting.match
    about = f"unfinished · you are {match.person.value} · move {match.ply // 2 + 1}"
    return Label(f"go on with {sitting.opponent}", about)
