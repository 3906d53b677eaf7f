"""Who meets whom. The rounds follow from the plan and the games so far, and from nothing else."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from rlplay.arena.openings import lot
from rlplay.arena.plan import EXTRA_PAIRS, Fixture, Plan, Played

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

    @property
    def is_over(self) -> bool:
        return len(self.games) >= self.due

    def points(self, entrant: int) -> float:
        return sum(game.points(entrant) for game in self.games)

    @property
    def is_level(self) -> bool:
        return self.is_over and bool(self.games) and 2 * self.points(self.one) == len(self.games)

    @property
    def winner(self) -> int | None:
        """Who goes through, in a knockout."""
        if not self.is_over:
            return None
        return self.one if 2 * self.points(self.one) >= len(self.games) else self.other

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


def table_order(plan: Plan, rounds: Iterable[Round]) -> list[int]:
    """By points, then points against those level with it, then return, then wins, then by lot."""
    games = [game for each in rounds for match in each.matches for game in match.games]
    points, among_level, returns, wins = (defaultdict[int, float](float) for _ in range(4))
    for game in games:
        for side, entrant in enumerate((game.fixture.black, game.fixture.white)):
            earned = 1 - game.score if side else game.score
            points[entrant] += earned
            returns[entrant] += game.returns[side]
            wins[entrant] += earned == 1
    for game in games:
        black, white = game.fixture.black, game.fixture.white
        if points[black] == points[white] and plan.yardstick not in (black, white):
            among_level[black] += game.score
            among_level[white] += 1 - game.score

    def merit(entrant: int) -> tuple[float, ...]:
        drawn = lot(plan.terms.seed, plan.entrants[entrant].name)
        return points[entrant], among_level[entrant], returns[entrant], wins[entrant], drawn

    return sorted(range(len(plan.entrants)), key=merit, reverse=True)


def knockout_title(places: int) -> str:
    return {2: "Final", 4: "Semi-finals", 8: "Quarter-finals"}.get(places, f"Round of {places}")


def _match(
    plan: Plan, results: Results, number: int, one: int, other: int, must_decide: bool = False
) -> Match:
    found, due = results.get(match_key(number, one, other), {}), plan.terms.games
    games = tuple(found[game] for game in sorted(found))
    while (
        must_decide
        and due <= len(games)
        and due < plan.terms.games + 2 * EXTRA_PAIRS
        and 2 * sum(game.points(one) for game in games[:due]) == due
    ):
        due += 2
    return Match(number, one, other, games, due)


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
