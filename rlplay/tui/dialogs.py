"""Small questions and messages. Whatever they are given is shown as text, never as markup."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from rlplay.errors import RlplayError
from rlplay.text import printable

T = TypeVar("T")


def plain(text: object) -> Content:
    """Users' text, safe to show. Line breaks are kept."""
    return Content("\n".join(map(printable, str(text).split("\n"))))


class Scroller(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("k", "scroll_up", show=False),
        Binding("j", "scroll_down", show=False),
    ]


def typed_path(text: str, is_folder: bool = False) -> Path:
    """A file or folder that exists. One dragged into a terminal arrives in quotes."""
    try:
        path = Path(text.strip("'\"")).expanduser()
        if path.is_dir() if is_folder else path.is_file():
            return path
    except (OSError, RuntimeError) as error:
        raise RlplayError(f"Cannot open {text[:200]}: {error}") from error
    raise RlplayError(f"There is no {'folder' if is_folder else 'file'} {text[:200]}.")


class Dialog(ModalScreen[T | None]):
    """A titled box over the screen. Esc closes it with None."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", "close"),
        Binding("q", "app.quit", show=False),
    ]
    HINT = "esc close"

    def __init__(self, title: str) -> None:
        super().__init__()
        self._heading = title

    def compose(self) -> ComposeResult:
        with Scroller(classes="dialog") as box:
            box.border_title, box.border_subtitle = plain(self._heading), plain(self.HINT)
            yield from self.compose_body()

    def compose_body(self) -> ComposeResult:
        yield from ()

    def close(self, result: T | None) -> None:
        if self.is_active:  # a second key press may already be on its way
            self.dismiss(result)

    def action_close(self) -> None:
        self.close(None)


class Notice(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,question_mark", "close", "close", show=False)
    ]

    def __init__(self, title: str, text: str | Content) -> None:
        super().__init__(title)
        self.text = text if isinstance(text, Content) else plain(text)

    def compose_body(self) -> ComposeResult:
        yield Static(self.text)


class Problem(Notice):
    """An error, with its cure."""


class Confirm(Dialog[bool]):
    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "answer(True)", "yes"),
        Binding("n", "answer(False)", "no"),
        Binding("left,h", "app.focus_previous", show=False),
        Binding("right,l", "app.focus_next", show=False),
    ]
    HINT = "y yes · n no"

    def __init__(self, title: str, question: str, yes: str = "Yes") -> None:
        super().__init__(title)
        self._question, self._yes = question, yes

    def compose_body(self) -> ComposeResult:
        yield Static(plain(self._question))
        with Horizontal(classes="buttons"):
            yield Button(plain(self._yes), "error", id="yes", compact=True)
            yield Button("Cancel", id="no", compact=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.close(event.button.id == "yes")

    def action_answer(self, answer: bool) -> None:
        self.close(answer)


class AskText(Dialog[str]):
    """Closes with the text, once `check` takes it without raising an RlplayError."""

    AUTO_FOCUS = "Input"
    HINT = "enter ok · esc cancel"

    def __init__(
        self, title: str, question: str, value: str = "", check: Callable[[str], object] = str
    ) -> None:
        super().__init__(title)
        self._question, self._value, self._check = question, value, check

    def compose_body(self) -> ComposeResult:
        yield Static(plain(self._question))
        yield Input(printable(self._value), compact=True, max_length=2000)
        yield Static(classes="refusal")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        text = event.value.strip()
        try:
            self._check(text)
        except RlplayError as refusal:
            self.query_one(".refusal", Static).update(plain(refusal))
        else:
            self.close(text)
