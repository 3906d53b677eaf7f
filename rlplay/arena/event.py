"""A playoff's plan and its games so far."""

import threading
from collections.abc import Iterable

from rlplay.arena.formats import Round, match_key, rounds_so_far
from rlplay.arena.plan import Fixture, Plan, Played
from rlplay.arena.standings import Standings


class Event:
    """One thread may add games while another looks."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.played = 0
        self._results: dict[tuple[int, int, int], dict[int, Played]] = {}
        self._lock = threading.Lock()

    def add(self, games: Iterable[Played]) -> None:
        with self._lock:
            for game in games:
                fixture = game.fixture
                key = match_key(fixture.round, fixture.black, fixture.white)
                match = self._results.setdefault(key, {})
                self.played += fixture.number not in match
                match[fixture.number] = game

    def rounds(self) -> list[Round]:
        with self._lock:
            return rounds_so_far(self.plan, self._results)

    def standings(self) -> Standings:
        return Standings(self.plan, self.rounds())

    def unplayed(self) -> list[list[Fixture]]:
        """The games that can be played now, by pairing. None are left when the event is over."""
        matches = (match for each in self.rounds() for match in each.matches)
        return [match.unplayed() for match in matches if not match.is_over]

    @property
    def expected(self) -> int:
        """How many games it will take, if no tie calls for more."""
        terms, count = self.plan.terms, len(self.plan.entrants)
        table = count * (count - 1) // 2
        pairings = {
            "round-robin": table,
            "gauntlet": count - 1,
            "knockout": 2 * count - 1,
            "league": table + terms.finalists - 1,
        }
        return max(self.played, pairings[terms.format] * terms.games)
