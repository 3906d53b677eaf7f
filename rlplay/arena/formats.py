"""Who meets whom. The rounds follow from the plan and the games so far, and from nothing else."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from rlplay.arena.openings import lot
from rlplay.arena.plan import EXTRA_PAIRS, MAX_ENTRANTS, Fixture, Plan, Played

if TYPE_CHECKING:
    from rlplay.arena.returns import Returns

Stage = Literal["seeding", "table", "knockout"]
Results = Mapping[tuple[int, int, int], Mapping[int, Played]]  # by match_key, then by number


def match_key(round_number: int, one: int, other: int) -> tuple[int, int, int]:
    return round_number, min(one, other), max(one, other)


@dataclass(frozen=True)
class Match:
    """One pairing's games. In a knockout, `one` is the higher seed, and has a bye if alone."""

    round: int
    one: int
    other: int | None
    games: tuple[Played, ...] = ()
    due: int = 0  # how many games it is known to need
    by_return: bool = False  # in a world, mean return decides it, and not points

    @property
    def is_over(self) -> bool:
        return len(self.games) >= self.due

    def points(self, entrant: int) -> float:
        return sum(game.points(entrant) for game in self.games)

    def score(self, entrant: int) -> float:
        """What decides the match."""
        if not self.by_return:
            return self.points(entrant)
        return math.fsum(game.earned(entrant) for game in self.games) / max(1, len(self.games))

    def lead(self, entrant: int) -> float:
        if self.other is None:
            return 0.0
        own, rivals = self.score(entrant), self.score(self.one + self.other - entrant)
        return 0.0 if math.isclose(own, rivals) else own - rivals

    @property
    def is_level(self) -> bool:
        return self.is_over and bool(self.games) and not self.lead(self.one)

    @property
    def winner(self) -> int | None:
        """Who goes through, in a knockout."""
        if not self.is_over:
            return None
        return self.one if self.lead(self.one) >= 0 else self.other

    def unplayed(self) -> list[Fixture]:
        if self.other is None or self.is_over:
            return []
        done, sides = {game.fixture.number for game in self.games}, (self.one, self.other)
        return [
            Fixture(self.round, number, sides[number % 2], sides[1 - number % 2])
            for number in range(self.due)
            if number not in done
        ]


@dataclass(frozen=True)
class Round:
    title: str
    stage: Stage
    matches: tuple[Match, ...]
    seeds: tuple[int, ...] = ()  # in a knockout: all who began it, the top seed first

    @property
    def is_over(self) -> bool:
        return all(match.is_over for match in self.matches)


def rounds_so_far(plan: Plan, results: Results) -> list[Round]:
    """Every round whose pairings are known."""
    terms, everyone = plan.terms, range(len(plan.entrants))

    def round_of(number: int, title: str, stage: Stage, pairs: Iterable[tuple[int, int]]) -> Round:
        return Round(title, stage, tuple(_match(plan, results, number, *pair) for pair in pairs))

    if terms.format == "gauntlet":
        pairs = [(terms.challenger, other) for other in everyone if other != terms.challenger]
        return [round_of(0, "Gauntlet", "table", pairs)]
    if terms.format == "knockout":
        rounds = [round_of(0, "Seeding", "seeding", ((one, plan.yardstick) for one in everyone))]
    else:
        circle = enumerate(_circle(len(everyone)))
        rounds = [round_of(n, f"Round {n + 1}", "table", pairs) for n, pairs in circle]
    if terms.format != "round-robin" and all(each.is_over for each in rounds):
        seeds = table_order(plan, rounds)[: terms.finalists if terms.format == "league" else None]
        rounds += _knockout(plan, results, len(rounds), tuple(seeds))
    return rounds


def as_of(rounds: list[Round], revealed: int) -> list[Round]:
    """The first `revealed` rounds, and the pairings of the next without their games."""
    hidden = (
        replace(each, matches=tuple(replace(match, games=()) for match in each.matches))
        for each in rounds[revealed : revealed + 1]
    )
    return [*rounds[:revealed], *hidden]


def returns_in(plan: Plan, rounds: Iterable[Round]) -> "Returns":
    """A knockout's games are measured within their match, so its winner is rated the higher."""
    from rlplay.arena.returns import Episode, Returns  # checkers need not wait for SciPy

    def episodes(game: Played, apart: int) -> Iterator[Episode]:
        fixture = game.fixture
        luck = fixture.number * plan.round_count + fixture.round
        for entrant, earned in zip((fixture.black, fixture.white), game.returns, strict=True):
            if entrant != plan.yardstick:
                yield Episode(entrant, luck, luck * MAX_ENTRANTS + apart, earned)

    return Returns(
        len(plan.entrants),
        (
            episode
            for each in rounds
            for match in each.matches
            for game in match.games
            for episode in episodes(game, match.one if each.stage == "knockout" else 0)
        ),
    )


def table_order(plan: Plan, rounds: Sequence[Round]) -> list[int]:
    """By points, then points against those level with it, then wins, then by lot.

    In a world it is by mean return, then by lot.
    """
    everyone = range(len(plan.entrants))
    lots = [lot(plan.terms.seed, entrant.name) for entrant in plan.entrants]
    if not plan.is_checkers:
        elo = returns_in(plan, rounds).elo
        return sorted(everyone, key=lambda one: (round(elo[one], 6), lots[one]), reverse=True)
    games = [game for each in rounds for match in each.matches for game in match.games]
    points, among_level, wins = (defaultdict[int, float](float) for _ in range(3))
    for game in games:
        for side, entrant in enumerate((game.fixture.black, game.fixture.white)):
            earned = 1 - game.score if side else game.score
            points[entrant] += earned
            wins[entrant] += earned == 1
    for game in games:
        black, white = game.fixture.black, game.fixture.white
        if points[black] == points[white] and plan.yardstick not in (black, white):
            among_level[black] += game.score
            among_level[white] += 1 - game.score

    def merit(entrant: int) -> tuple[float, ...]:
        return points[entrant], among_level[entrant], wins[entrant], lots[entrant]

    return sorted(everyone, key=merit, reverse=True)


def knockout_title(places: int) -> str:
    return {2: "Final", 4: "Semi-finals", 8: "Quarter-finals"}.get(places, f"Round of {places}")


def _match(
    plan: Plan, results: Results, number: int, one: int, other: int, must_decide: bool = False
) -> Match:
    found, due = results.get(match_key(number, one, other), {}), plan.terms.games
    games = tuple(found[game] for game in sorted(found))
    by_return = not plan.is_checkers
    while (
        must_decide
        and due < plan.terms.games + 2 * EXTRA_PAIRS
        and Match(number, one, other, games[:due], due, by_return).is_level
    ):
        due += 2
    return Match(number, one, other, games, due, by_return)


def _circle(count: int) -> Iterator[list[tuple[int, int]]]:
    """A round robin's rounds. One entrant stays put while the others turn; an odd one out rests."""
    ring = list(range(count + count % 2))
    for _ in ring[1:]:
        pairs = ((ring[place], ring[-1 - place]) for place in range(len(ring) // 2))
        yield [(min(pair), max(pair)) for pair in pairs if count not in pair]
        ring.insert(1, ring.pop())


def _knockout(plan: Plan, results: Results, number: int, seeds: tuple[int, ...]) -> Iterator[Round]:
    # Each seed faces its mirror, so that the top two can meet only in the final.
    places = [0]
    while len(places) < len(seeds):
        places = [seed for top in places for seed in (top, 2 * len(places) - 1 - top)]
    while len(places) > 1:
        pairs = [sorted(places[place : place + 2]) for place in range(0, len(places), 2)]
        matches = tuple(
            _match(plan, results, number, seeds[high], seeds[low], must_decide=True)
            if low < len(seeds)
            else Match(number, seeds[high], None)
            for high, low in pairs
        )
        yield Round(knockout_title(len(places)), "knockout", matches, seeds)
        winners = [match.winner for match in matches if match.winner is not None]
        if len(winners) < len(matches):
            return
        places, number = [seeds.index(winner) for winner in winners], number + 1
