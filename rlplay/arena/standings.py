"""How the entrants stand after some rounds, and what the games can and cannot tell."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from rlplay.arena.formats import Match, Round, returns_in, table_order
from rlplay.arena.plan import Plan, Played
from rlplay.arena.ratings import Group, Ratings

if TYPE_CHECKING:
    from rlplay.arena.returns import Returns


@dataclass(frozen=True)
class Standing:
    entrant: int
    place: int
    name: str
    wins: int
    draws: int
    losses: int
    forfeits: int  # among its losses
    elo: float
    elo_low: float
    elo_high: float
    mean_return: float | None  # in a world

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2


class Standings:
    """Seeding games are left out: they are against no entrant."""

    def __init__(self, plan: Plan, rounds: Sequence[Round]) -> None:
        self.plan, self.rounds = plan, rounds
        self.matches = [m for each in rounds if each.stage != "seeding" for m in each.matches]
        self.games: list[Played] = [game for match in self.matches for game in match.games]

    @property
    def is_in_knockout(self) -> bool:
        return bool(self.games) and self.rounds[self.games[-1].fixture.round].stage == "knockout"

    @cached_property
    def table_matches(self) -> dict[tuple[int, int], Match]:
        """The cross-table: each match before any knockout, by its two entrants in either order."""
        return {
            pair: match
            for each in self.rounds
            for match in each.matches
            if each.stage == "table" and match.other is not None
            for pair in ((match.one, match.other), (match.other, match.one))
        }

    @cached_property
    def ratings(self) -> "Ratings | Returns":
        if not self.plan.is_checkers:
            return returns_in(self.plan, (each for each in self.rounds if each.stage != "seeding"))
        scores = defaultdict[tuple[int, int, str], list[float]](list)
        for game in self.games:
            one, other = sorted((game.fixture.black, game.fixture.white))
            scores[one, other, game.opening].append(game.points(one))
        groups = (Group(*key[:2], sum(points), len(points)) for key, points in scores.items())
        return Ratings(len(self.plan.entrants), groups)

    @cached_property
    def order(self) -> list[int]:
        """A knockout ranks by how far each came, a gauntlet by rating, and a table as it stands."""
        order = table_order(self.plan, [each for each in self.rounds if each.stage != "knockout"])
        if self.plan.terms.format == "gauntlet" and self.plan.is_checkers:
            order.sort(key=lambda entrant: -round(self.ratings.elo[entrant], 3))
        knockout = [m for each in self.rounds if each.stage == "knockout" for m in each.matches]
        survived = Counter(match.winner for match in knockout)
        return sorted(order, key=lambda entrant: -survived[entrant])

    @cached_property
    def rows(self) -> list[Standing]:
        results, forfeits = Counter[tuple[int, float]](), Counter[int]()
        for game in self.games:
            for entrant in (game.fixture.black, game.fixture.white):
                results[entrant, game.points(entrant)] += 1
                forfeits[entrant] += game.forfeit and not game.points(entrant)
        rows = []
        for place, entrant in enumerate(self.order, 1):
            wins, draws, losses = (results[entrant, points] for points in (1, 0.5, 0))
            ratings = float(self.ratings.elo[entrant]), *self.ratings.interval(entrant)
            elo, low, high = (round(rating, 1) + 0.0 for rating in ratings)
            mean = None if isinstance(self.ratings, Ratings) else self.ratings.means[entrant]
            name = self.plan.entrants[entrant].name
            record = wins, draws, losses, forfeits[entrant]
            rows.append(Standing(entrant, place, name, *record, elo, low, high, mean))
        return rows

    @cached_property
    def too_close(self) -> list[tuple[Standing, Standing]]:
        """The neighbours in the standings whose strengths the games cannot tell apart."""
        return [
            (upper, lower)
            for upper, lower in itertools.pairwise(self.rows)
            if not self.ratings.can_tell_apart(upper.entrant, lower.entrant)
        ]
