"""A screen of things to open, each of which loads in the background."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from textual.app import ComposeResult

from rlplay.errors import RlplayError
from rlplay.tui.base import BaseScreen
from rlplay.tui.play.choices import Choices, Label

T = TypeVar("T")


class Offer(NamedTuple):
    label: Label
    take: Callable[[], object]


class Menu(BaseScreen):
    def __init__(self, question: str) -> None:
        super().__init__()
        self._list = Choices[Offer](lambda offer: offer.label, "pane")
        self._list.border_title, self._opening = question, False

    def offers(self) -> list[Offer]:
        """Called in the background, each time that the screen comes back."""
        raise NotImplementedError

    def compose_body(self) -> ComposeResult:
        yield self._list

    def on_screen_resume(self) -> None:
        self.in_background(self.offers, self._show, "")

    def _show(self, offers: list[Offer]) -> None:
        same = [offer.label for offer in offers] == [offer.label for offer in self._list.items]
        self._list.show(offers, self._list.index if same else 0)

    def on_choices_picked(self, picked: Choices.Picked) -> None:
        if not self._opening:
            try:
                self._list.items[picked.index].take()
            except RlplayError as error:
                self.show_error(error)

    def open(self, load: Callable[[], T], screen_for: Callable[[T], BaseScreen]) -> None:
        def failed(error: RlplayError) -> None:
            self._opening = False
            self.show_error(error)

        def show(loaded: T) -> None:
            self._opening = False
            try:
                self.app.push_screen(screen_for(loaded))
            except RlplayError as error:
                failed(error)

        self._opening = True
        self.in_background(load, show, "loading", failed)
