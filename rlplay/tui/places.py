"""Where the home screen can lead, besides watching. Each is imported only when it is opened."""

from typing import NamedTuple


class Place(NamedTuple):
    key: str
    title: str
    about: str
    maker: str  # "module:callable", which takes nothing and returns a BaseScreen


PLACES = [
    Place("p", "play", "Checkers, or a race", "rlplay.tui.play.lobby:Lobby"),
    Place("g", "games", "Replay and review PDN", "rlplay.tui.play.library:Library"),
    Place("o", "playoff", "A tournament of saves", "rlplay.tui.playoff.setup:PlayoffSetup"),
    Place("e", "lessons", "Predict, then watch", "rlplay.tui.lessons:LessonsScreen"),
    Place("s", "saves", "Your trained agents", "rlplay.tui.saves:SavesScreen"),
]
