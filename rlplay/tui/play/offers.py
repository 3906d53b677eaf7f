"""A screen of things to open."""

from collections.abc import Callable
from typing import NamedTuple

from textual.app import ComposeResult

from rlplay.errors import RlplayError
from rlplay.tui.base import BaseScreen
from rlplay.tui.play.choices import Choices, Label


class Offer(NamedTuple):
    label: Label
    take: Callable[[], object]


class OffersScreen(BaseScreen):
    def __init__(self, question: str) -> None:
        super().__init__()
        self._list = Choices[Offer](lambda offer: offer.label, "pane")
        self._list.border_title = question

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
        try:
            self._list.items[picked.index].take()
        except RlplayError as error:
            self.show_error(error)
