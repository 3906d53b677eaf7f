"""Choosing a playoff's entrants and terms, or an earlier playoff to open."""

import shlex
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple, get_args

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from rlplay.arena import journal
from rlplay.arena.plan import Format
from rlplay.arena.playoff import Playoff
from rlplay.errors import RlplayError
from rlplay.storage.shelf import YARDSTICK, Listed, Shelf
from rlplay.tui.base import BaseScreen
from rlplay.tui.canvas import count
from rlplay.tui.dialogs import AskText, plain, typed_path
from rlplay.tui.play.choices import Choices, Choose, Label

_FORMATS = (
    "everyone meets everyone",
    "the first that you chose meets the rest",
    "a seeded bracket, with byes",
    "a round robin, then a knockout of the best",
)
_folder_named = partial(typed_path, is_folder=True)
_FEW = 4
_USUAL = "usual"
_OPTIONS: dict[str, dict[str, str]] = {  # for each term, what each choice means
    "format": dict(zip(get_args(Format), _FORMATS, strict=True)),
    "games": {_USUAL: "20 a pairing in checkers, and 100 elsewhere"}
    | {str(games): "a pairing" for games in (2, 10, 20, 50, 100, 312, 1000)},
    "depth": {"1": "no look-ahead, so that learning is what gets ranked"}
    | {str(depth): "plies of look-ahead, in checkers" for depth in (2, 4, 6, 8)},
}


class Candidate(NamedTuple):
    name: str  # as the command line takes it
    about: str
    game: str = ""
    is_starter: bool = False


_YARDSTICKS = [
    Candidate("random", "moves at random"),
    Candidate("material-2", "checkers · counts pieces 2 plies ahead"),
]


class PlayoffSetup(BaseScreen):
    HELP = """
    Tick two or more agents that learned the same game, and press s. Any that learned another are
    set aside. A folder adds every submission in it, but for those with code: they need
    `rlplay playoff FOLDER --run-code --watch`.
    """
    AUTO_FOCUS = "Choices"
    FOREMOST = ("start", "tick")
    DEFAULT_CSS = """
    PlayoffSetup {
        Horizontal { height: 25%; min-height: 6; }
        Choices { width: 1fr; }
        #terms { width: 26; }
        #command { height: 2; padding: 0 1; color: $muted; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "start", "start", tooltip="Start the playoff"),
        Binding("space", "tick", "tick", tooltip="Tick or untick an entrant"),
        Binding("a", "tick_all", "all", tooltip="Tick all that learned this game, or none"),
        Binding("f", "add_folder", "folder", tooltip="Add a folder of submissions"),
        Binding("p", "start(True)", "present", tooltip="Start in presenter mode"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.ticked: list[str] = []  # in the order chosen
        self.terms = {term: next(iter(options)) for term, options in _OPTIONS.items()}
        self._folders: list[Candidate] = []
        self._entrants = Choices[Candidate](self._label, "pane")
        self._terms = Choices[Label](lambda label: label, "pane")
        self._earlier = Choices[tuple[Path, Label]](lambda entry: entry[1], "pane")
        self._terms.id = "terms"

    def compose_body(self) -> ComposeResult:
        self._terms.border_title, self._earlier.border_title = "terms", "earlier playoffs"
        yield self._entrants
        yield Horizontal(self._terms, self._earlier)
        yield Static(id="command")

    def on_screen_resume(self) -> None:
        self.set_heading("playoff")
        self.in_background(lambda: (_saves(), _earlier_playoffs()), self._fill, "")

    def _fill(self, found: tuple[list[Candidate], list[tuple[Path, Label]]]) -> None:
        saves, earlier = found
        if not self._entrants.items:
            self.ticked = _suggested(saves)
        everyone = [*self._folders, *saves, *_YARDSTICKS]
        self._entrants.show(everyone, min(self._entrants.index, len(everyone) - 1))
        self._earlier.show(earlier)
        self._redraw()

    def _label(self, each: Candidate) -> Label:
        return Label(f"[{' x'[each.name in self.ticked]}] {each.name}", each.about)

    def _redraw(self) -> None:
        self._entrants.border_title = f"entrants: {len(self.ticked)} ticked"
        self._entrants.redraw()
        terms = [Label(term, value) for term, value in self.terms.items()]
        self._terms.show([*terms, Label("start", "")], self._terms.index)
        words = ["rlplay", "playoff"]
        for term, value in self.terms.items():
            words += [f"--{term}", value] * (value != next(iter(_OPTIONS[term])))
        own = [each.name for each in self._entrants.items if each.game and not each.is_starter]
        is_whole_shelf = len(own) > _FEW and self.ticked[: len(own)] == own
        is_whole_shelf &= self.terms["format"] != "gauntlet"
        shelf = Shelf().folder.as_posix()
        words += [shelf, *self.ticked[len(own) :]] if is_whole_shelf else self.ticked
        self.query_one("#command", Static).update(plain(shlex.join(words)))

    def on_choices_picked(self, picked: Choices.Picked) -> None:
        if self.focused is self._entrants:
            self.action_tick()
        elif self.focused is self._earlier:
            self._open(partial(Playoff.open, self._earlier.items[picked.index][0]), False)
        elif picked.index < len(self.terms):
            self._ask_for(list(self.terms)[picked.index])
        else:
            self.action_start()

    def _ask_for(self, term: str) -> None:
        options = list(_OPTIONS[term])

        def take(index: int | None) -> None:
            if index is not None:
                self.terms[term] = options[index]

        labels = [Label(*option) for option in _OPTIONS[term].items()]
        self.app.push_screen(Choose(term, labels, options.index(self.terms[term])), take)

    def action_tick(self) -> None:
        if self._entrants.items:
            name = self._entrants.items[self._entrants.index].name
            others = [each for each in self.ticked if each != name]
            self.ticked = others if name in self.ticked else [*others, name]
            self._redraw()

    def action_tick_all(self) -> None:
        if everyone := self._entrants.items:
            game = everyone[self._entrants.index].game
            alike = [each.name for each in everyone if each.game == game]
            self.ticked = [] if set(alike) <= set(self.ticked) else alike
            self._redraw()

    def action_add_folder(self) -> None:
        def add(text: str | None) -> None:
            if text:
                name = _folder_named(text).as_posix()
                self._folders.append(Candidate(name, "a folder of submissions"))
                self.ticked = [each.name for each in self._folders]

        question = "The folder that holds the saves, or a folder for each student."
        self.app.push_screen(AskText("Add a folder", question, check=_folder_named), add)

    def action_start(self, presenting: bool = False) -> None:
        format, games, depth = self.terms.values()
        terms = {"games": None if games == _USUAL else int(games), "depth": int(depth)}
        self._open(partial(Playoff.enter, list(self.ticked), format=format, **terms), presenting)  # type: ignore[arg-type]

    def _open(self, hold: Callable[[], Playoff], presenting: bool) -> None:
        self.open_when_ready(
            "rlplay.tui.playoff.screen:PlayoffScreen", lambda: [hold(), presenting]
        )


def _saves() -> list[Candidate]:
    listed = sorted(Shelf().listing()[0], key=lambda s: (s.is_starter, s.header.game, s.name))
    return list(map(_candidate, listed))


def _candidate(save: Listed) -> Candidate:
    header = save.header
    about = f"{header.game} · {header.agent} · {count(header.steps)} steps"
    name = save.path.as_posix() if YARDSTICK.fullmatch(save.name) else save.name
    return Candidate(name, about + " · starter" * save.is_starter, header.game, save.is_starter)


def _suggested(saves: list[Candidate]) -> list[str]:
    """The user's own saves of the game that they have most of, or else the starters."""
    saves = [each for each in saves if not each.is_starter] or saves
    games = Counter(each.game for each in saves).most_common(1)
    names = [each.name for each in saves if each.game == games[0][0]]
    return names + ["random"] * (len(names) == 1)


def _earlier_playoffs() -> list[tuple[Path, Label]]:
    found = []
    for folder in journal.earlier_playoffs():
        with suppress(RlplayError):
            plan, begun = journal.read_plan(folder), (folder / journal.PLAN).stat().st_mtime
            about = f"{len(plan.entrants)} in a {plan.terms.format} of {plan.game}"
            is_unfinished = not (folder / journal.RESULTS).exists()
            when = f"{datetime.fromtimestamp(begun):%m-%d %H:%M}"
            found.append(
                (folder, Label(when, "unfinished: " * is_unfinished + about, is_unfinished))
            )
    return found
