"""A form for any settings, made from their declarations. Each change takes effect at once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from rlplay.agents.settings import Number, OneOf, SaveName, Setting, SomeOf
from rlplay.errors import RlplayError
from rlplay.tui.canvas import Line, Pens, fitted
from rlplay.tui.dialogs import AskText, Dialog, plain
from rlplay.tui.menu import Menu

Entries = Sequence[tuple[Setting, Any]]
_ROUND = [float(f"{digit}e{power}") for power in range(-4, 13) for digit in (1, 2, 5)]
_NEAR_ONE = [0.3, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999]


class Field(NamedTuple):
    setting: Setting
    value: Any
    option: str = ""  # each option of a SomeOf has a row of its own


def nudged(setting: Setting, value: Any, by: int) -> Any:
    """The next round number, or the next option."""
    if isinstance(setting, Number):
        stops = {0, *_ROUND, *(-x for x in _ROUND), *(_NEAR_ONE if setting.high == 1 else ())}
        stops = {x for x in stops if setting.low <= x <= setting.high}
        stops = {x for x in stops if x % 1 == 0} if setting.whole else stops
        beyond = [x for x in stops if (x - value) * by > 0]
        return min(beyond, key=lambda x: x * by, default=value)
    options = setting.options if isinstance(setting, OneOf | SaveName) else ()
    place = options.index(value) if value in options else -1
    return options[(place + by) % len(options)] if options else value


def toggled(names: str, name: str) -> str:
    """A SomeOf's value, with one option switched."""
    return ",".join(set(names.split(",")) ^ {name})


def spelled(value: Any) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)


class Form(Dialog[None]):
    """`entries` gives each setting with its value now. `change` may raise an RlplayError."""

    DEFAULT_CSS = "Form #about { height: 5; margin: 1 1 0 1; color: $muted; }"
    AUTO_FOCUS = "Menu"
    HINT = "←→ step · enter type · esc done"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h,minus", "nudge(-1)", show=False, priority=True),
        Binding("right,l,plus,space", "nudge(1)", show=False, priority=True),
        Binding("u", "close", show=False),
    ]

    def __init__(
        self,
        title: str,
        entries: Callable[[], Entries],
        change: Callable[[str, Any], object],
        aside: bool = False,
    ) -> None:
        super().__init__(title)
        self._entries, self._change = entries, change
        self._menu = Menu[Field]([], _row)
        self._about = Static(id="about")
        self.set_class(aside, "aside")

    def compose_body(self) -> ComposeResult:
        yield self._menu
        yield self._about

    def on_mount(self) -> None:
        self._fill()

    def on_resize(self) -> None:
        self._fill()

    def _fill(self) -> None:
        self._menu.fill(
            [
                Field(setting, value, option)
                for setting, value in self._entries()
                for option in (setting.options if isinstance(setting, SomeOf) else ("",))
            ]
        )
        self._menu.styles.height = max(1, min(len(self._menu.items), self.app.size.height - 12))
        self.on_menu_moved()

    def on_menu_moved(self) -> None:
        if field := self._menu.item:
            about = "Whether this feature counts." if field.option else field.setting.help
            self._about.update(plain(about))

    def on_menu_chosen(self) -> None:
        field = self._menu.item
        assert field
        setting = field.setting
        if isinstance(setting, OneOf):
            self.action_nudge(1)
            return
        question = f"{setting.help}\nType {setting.allowed}."
        ask = AskText(
            setting.name, question, spelled(field.value), partial(self._change, setting.name)
        )
        self.app.push_screen(ask, lambda _: self._fill())

    def action_nudge(self, by: int) -> None:
        if not (field := self._menu.item):
            return
        setting, value, option = field
        try:
            self._change(
                setting.name, toggled(value, option) if option else nudged(setting, value, by)
            )
        except RlplayError as refusal:
            self._about.update(Content.styled(plain(refusal).plain, "$error"))
        else:
            self._fill()


def _row(field: Field, width: int, pens: Pens) -> Line:
    setting, value, option = field
    name, text = f"{setting.symbol:2}{setting.name}", spelled(value)
    if option:
        name, text = f"f {option}", "on" if option in value.split(",") else "off"
    pen = pens.muted if text == "off" else pens.bold
    return [Segment(fitted(name, 20), pens.text), Segment(fitted(text, width - 20), pen)]
