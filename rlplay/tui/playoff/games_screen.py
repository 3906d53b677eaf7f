"""The games of one match or one entrant, to pick from, with that entrant's card."""

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Static

from rlplay.arena import wording
from rlplay.arena.plan import Played
from rlplay.arena.stable import Stable
from rlplay.arena.standings import Standings
from rlplay.text import alike
from rlplay.tui.base import BaseScreen
from rlplay.tui.dialogs import plain
from rlplay.tui.play.choices import Choices, Label
from rlplay.tui.playoff.names import short_name
from rlplay.tui.playoff.sheet import Sheet
from rlplay.tui.playoff.viewers import open_game

_RESULTS = {1.0: "won ", 0.5: "drew", 0.0: "lost"}


class GamesScreen(BaseScreen):
    HELP = """
    Open a game to step through it with both agents' values. A card is self-reported: it is what
    the save and its manifest say, and nothing checks it.
    """
    AUTO_FOCUS = "Choices"
    DEFAULT_CSS = """
    GamesScreen #card {
        height: auto;
        max-height: 50%;
        padding: 0 1;
        Horizontal { height: auto; }
        Static { width: 1fr; }
        .label { width: 17; color: $muted; }
    }
    """

    def __init__(
        self, stable: Stable, standings: Standings, chosen: Sheet.Chosen, presenting: bool
    ) -> None:
        super().__init__()
        self._stable, self._standings, self._chosen = stable, standings, chosen
        self._presenting = presenting
        self._list = Choices[Played](self._label, "pane")
        self._list.items = [game for match in chosen.matches for game in match.games]

    def compose_body(self) -> ComposeResult:
        plan, chosen = self._standings.plan, self._chosen
        entrant = plan.entrant(chosen.entrant)
        if chosen.is_whole_record:
            self.set_heading(entrant.name)
            with VerticalScroll(id="card", classes="pane") as card:
                card.border_title = "card (self-reported)"
                for label, text in wording.card_lines(entrant):
                    yield Horizontal(Static(label, classes="label"), Static(plain(text)))
        else:
            self.set_heading(wording.score_line(plan, chosen.matches[0], chosen.entrant))
        self._list.border_title = f"{len(self._list.items):,} games"
        yield self._list

    def _label(self, game: Played) -> Label:
        plan, entrant, fixture = self._standings.plan, self._chosen.entrant, game.fixture
        is_black = fixture.black == entrant
        rival = fixture.white if is_black else fixture.black
        facts = [self._standings.rounds[fixture.round].title, game.opening]
        if plan.is_checkers:
            plies = f"{len(game.moves.split())} plies"
            facts[:0] = ["Black" if is_black else "White", game.reason, plies]
        else:
            facts[:0] = [" to ".join(map(alike(game.returns), map(game.earned, (entrant, rival))))]
        name = short_name(plan, rival, self.app.size.width // 5)
        return Label(f"{_RESULTS[game.points(entrant)]} v {name}", " · ".join(facts), game.forfeit)

    def on_choices_picked(self, picked: Choices.Picked) -> None:
        open_game(self, self._stable, self._list.items[picked.index], self._presenting)
