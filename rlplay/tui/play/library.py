"""Choosing a PDN file."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from rlplay.playing.kept_games import past_games_path
from rlplay.rules.checkers.pdn import read_pdn
from rlplay.tui.dialogs import AskText, typed_path
from rlplay.tui.play.choices import Label
from rlplay.tui.play.offers import Offer, OffersScreen

_NEARBY = ("*.[pP][dD][nN]", "playoffs/*/*.pdn")


class Library(OffersScreen):
    HELP = """
    Open a file of checkers games in Portable Draughts Notation, to replay and review them. Your own
    games are listed, with the files in this folder and those that playoffs have written.
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "ask_for_path", "other file", tooltip="Open a PDN file by its path"),
    ]

    def __init__(self) -> None:
        super().__init__("which games?")

    def on_mount(self) -> None:
        self.set_heading("games")

    def offers(self) -> list[Offer]:
        past = past_games_path()
        yours = Offer(Label("your games", str(past)), partial(self._read, past, latest=True))
        files = [
            Offer(Label(str(path), ""), partial(self._read, path))
            for pattern in _NEARBY
            for path in sorted(Path().glob(pattern))
        ]
        other = Offer(Label("another file…", "type its path"), self.action_ask_for_path)
        return [*[yours] * past.is_file(), *files, other]

    def _read(self, path: Path, latest: bool = False) -> None:
        maker = "rlplay.tui.play.pdn_screen:PdnScreen"
        self.open_when_ready(maker, lambda: [path, read_pdn(path), latest])

    def action_ask_for_path(self) -> None:
        def read(text: str | None) -> None:
            if text:
                self._read(typed_path(text))

        self.app.push_screen(AskText("Open a PDN file", "Its path:", check=typed_path), read)
