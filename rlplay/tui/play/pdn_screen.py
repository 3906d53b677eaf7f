"""The games in a PDN file."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from rlplay.errors import RlplayError
from rlplay.rules.checkers.pdn import PdnGame
from rlplay.rules.checkers.pieces import Colour
from rlplay.tui.base import BaseScreen
from rlplay.tui.dialogs import AskText
from rlplay.tui.play.choices import Choices, Label
from rlplay.tui.play.viewer import GameViewer

_RESULTS = {"1-0": "1-0: Black won.", "0-1": "0-1: White won.", "1/2-1/2": "Drawn.", "*": ""}


class PdnScreen(BaseScreen):
    HELP = """
    Every move has been checked against the rules. A game with an error opens as far as its last
    good move. 1-0 means that Black, who moves first, won.
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "find", "find", tooltip="Show only the games whose tags hold some words"),
        Binding("e", "errors", "errors", tooltip="Show only the games with an error, or all again"),
    ]

    def __init__(self, path: Path, games: list[PdnGame], at_last: bool = False) -> None:
        super().__init__()
        self._path, self._games, self._first = path, games, (len(games) - 1) * at_last
        self._list = Choices[PdnGame](_label, "pane")

    def compose_body(self) -> ComposeResult:
        yield self._list

    def on_mount(self) -> None:
        bad = sum(game.error is not None for game in self._games)
        status = f"{len(self._games):,} game{'s' * (len(self._games) > 1)}"
        self.set_heading(self._path.name, status + f" · {bad:,} with an error" * bool(bad))
        self._show(self._games, self._first)

    def _show(self, games: list[PdnGame], index: int = 0) -> None:
        if not games:
            self.tell("There is no such game.")
            return
        whole = len(games) == len(self._games)
        self._list.border_title = "games" if whole else f"{len(games):,} of the games"
        self._list.show(games, index)

    def on_choices_picked(self, picked: Choices.Picked) -> None:
        game = self._list.items[picked.index]
        try:
            sheet = game.scoresheet()
        except RlplayError as error:
            self.show_error(error, "This game cannot be opened")
            return
        names = {colour: game.tags.get(colour.value.lower(), "").strip("?") for colour in Colour}
        result = game.tags.get("result", "")
        title = f"game {game.number} · {game.tags.get('event', '').strip(' ?') or self._path.name}"
        ending = game.error or _RESULTS.get(result, result)
        self.app.push_screen(GameViewer(sheet, title, names, ending))

    def action_errors(self) -> None:
        whole = len(self._list.items) == len(self._games)
        self._show([game for game in self._games if game.error] if whole else self._games)

    def action_find(self) -> None:
        def find(text: str | None) -> None:
            if text is not None:
                words = text.casefold().split()
                self._show([game for game in self._games if _mentions(game, words)])

        question = "A player, an event, a year or a game's number. Leave it empty for all games."
        self.app.push_screen(AskText("Find", question), find)


def _mentions(game: PdnGame, words: list[str]) -> bool:
    tags = " ".join(game.tags.values()).casefold()
    return words == [str(game.number)] or all(word in tags for word in words)


def _label(game: PdnGame) -> Label:
    return Label(f"{game.number:>3}", game.error or game.summary, game.error is not None)
