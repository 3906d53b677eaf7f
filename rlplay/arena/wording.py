"""A playoff's rules and findings in sentences, for the terminal, the app and the report alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from msgspec.structs import asdict

from rlplay.arena.formats import Match
from rlplay.arena.plan import BLANK, EXTRA_PAIRS, PATIENCE_MS, Entrant, Plan, Played
from rlplay.arena.programs import START_UP_SECONDS
from rlplay.arena.standings import Standing, Standings
from rlplay.text import alike, number

_OVERTIME = 1.5  # times the clock


def points(value: float) -> str:
    return f"{int(value) or '' if value % 1 else int(value)}{'½' if value % 1 else ''}"


def rating(value: float) -> str:
    return f"{round(value):+d}".replace("-", "−") if round(value) else "0"


def about_elo(plan: Plan) -> str:
    if plan.is_checkers:
        return "Elo 0 is the mean of this field, without any that won or lost every game."
    return (
        "Elo is mean return on another scale: 0 is the mean of this field, and 200 is one "
        "standard deviation of all the episodes' returns."
    )


def headline(plan: Plan) -> str:
    terms = plan.terms
    budget = f"depth {terms.depth}" if terms.ms is None else f"{terms.ms:g} ms a move"
    parts = [plan.game, terms.format, f"{terms.games} games a pairing"]
    return " · ".join([*parts, *[budget] * plan.is_checkers, f"seed {terms.seed}"])


def rules(plan: Plan) -> list[str]:
    terms, lines = plan.terms, []
    if plan.is_checkers:
        lines.append(
            "Each opening is played from both sides. All pairings in a round play the same ones."
        )
        lines.append("A win is 1 point and a draw ½.")
    else:
        lines.append(
            "In a game, both agents play an episode on the same luck, without exploring or "
            "learning. Mean discounted return decides matches and places. The games won do not."
        )
    if plan.is_checkers and any(entrant.is_code for entrant in plan.entrants):
        allowed = (terms.ms or PATIENCE_MS) + terms.grace_ms
        lines.append(
            f"A program has {START_UP_SECONDS:g} s to start. It forfeits a game if it crashes, "
            f"floods its output, moves illegally, or takes over {allowed:,g} ms for a move, which "
            f"includes {terms.grace_ms:,g} ms of grace."
        )
        if terms.ms is None:
            lines.append("Programs are told the depth, but nothing holds them to it.")
    if terms.format == "gauntlet":
        lines.append(f"{plan.entrants[terms.challenger].name} meets everyone. Places go by rating.")
    elif terms.format == "knockout":
        merit = "points against material-2, then wins" if plan.is_checkers else "mean return"
        lines.append(f"Seeds go by {merit}, then by lot. The seeding games are not rated.")
    elif plan.is_checkers:
        lines.append(
            "Entrants level on points are placed by their games with each other, then wins, then "
            "by lot."
        )
    else:
        lines.append("Means allow for any luck that an entrant sat out. Equal ones go by lot.")
    if terms.format == "league":
        lines.append(f"The top {terms.finalists} go on to a knockout, seeded by the table.")
    if terms.format in ("knockout", "league"):
        lines.append("Final places go by how far each entrant came in the knockout, then by seed.")
        lines.append(
            f"The top seeds get any byes. A level match goes on, two games at a time, up to "
            f"{EXTRA_PAIRS} times; if it is still level, the higher seed goes through."
        )
    return lines


def closeness(standings: Standings) -> list[str]:
    runs: list[list[Standing]] = []
    for upper, lower in standings.too_close:
        if not runs or runs[-1][-1] is not upper:
            runs.append([upper])
        runs[-1].append(lower)
    return [
        f"From {first.name} in place {first.place} to {last.name} in place {last.place}, no "
        "entrant can be told apart from the next."
        if between
        else f"{first.name} and {last.name} cannot be told apart."
        for first, *between, last in runs
    ]


def flags(standings: Standings) -> list[str]:
    """What a teacher would want to look into."""
    plan, twins = standings.plan, defaultdict[str, list[str]](list)
    lines = []
    for entrant in plan.entrants:
        twins[entrant.weights].append(entrant.name)
        if entrant.starter:
            lines.append(f"{entrant.name} has the same weights as the starter {entrant.starter}.")
    lines += [
        f"{name} has learned nothing: its weights are all alike." for name in twins.pop(BLANK, [])
    ]
    lines += [
        f"{', '.join(names[:-1])} and {names[-1]} have identical weights."
        for weights, names in twins.items()
        if weights and len(names) > 1
    ]
    forfeits, times = defaultdict[int, list[str]](list), defaultdict[int, list[float]](list)
    for game in standings.games:
        sides = game.fixture.black, game.fixture.white
        if game.forfeit:
            forfeits[sides[game.score == 1]].append(game.reason)
        if any(game.ms):
            for side, ms in zip(sides, game.ms, strict=True):
                times[side].append(ms)
    for loser, reasons in sorted(forfeits.items()):
        name, commonest = plan.entrants[loser].name, Counter(reasons).most_common(1)[0][0]
        lines.append(f"{name} forfeited {len(reasons)} of its games, such as: {commonest}")
    for side, each in sorted(times.items()):
        if plan.terms.ms and (mean := sum(each) / len(each)) > _OVERTIME * plan.terms.ms + 1:
            lines.append(f"{plan.entrants[side].name} ran over the clock: {mean:.0f} ms a move.")
    return lines


def set_aside(plan: Plan) -> list[str]:
    return [f"{aside.name} was set aside: {aside.reason}." for aside in plan.set_aside]


def result_of(plan: Plan, match: Match, name: Callable[[int], str] | None = None) -> str:
    """A knockout match in one line."""
    if match.other is None:
        return f"{plan.entrant(match.one).name} has a bye"
    extra = " (extra games)" * (match.due > plan.terms.games)
    first = match.other if match.winner == match.other else match.one
    return score_line(plan, match, first, name) + (" (higher seed)" if match.is_level else extra)


def score_of(match: Match, entrant: int) -> str:
    score = match.score(entrant)
    return alike([score, score - match.lead(entrant)])(score) if match.by_return else points(score)


def cross_cells(standings: Standings) -> dict[tuple[int, int], tuple[str, float]]:
    """By entrant and rival: its points or its lead in mean return, and that lead from −1 to 1."""
    met = {pair: match for pair, match in standings.table_matches.items() if match.games}
    leads = {pair: match.lead(pair[0]) for pair, match in met.items()}
    if standings.plan.is_checkers:
        return {
            pair: (points(match.points(pair[0])), leads[pair] / len(match.games))
            for pair, match in met.items()
        }
    written, most = alike(leads.values(), signed=True), max(leads.values(), default=0) or 1
    return {pair: (written(lead), lead / most) for pair, lead in leads.items()}


def score_line(
    plan: Plan, match: Match, first: int, name: Callable[[int], str] | None = None
) -> str:
    if match.other is None:
        return result_of(plan, match)
    second = match.one + match.other - first
    score = (" to " if match.by_return else "–").join(score_of(match, s) for s in (first, second))
    one, other = (name(side) if name else plan.entrant(side).name for side in (first, second))
    return f"{one} {score} {other}"


def ending(plan: Plan, game: Played) -> str:
    verdict = (
        f"{plan.entrant(game.fixture.playing(game.winner)).name} wins" if game.winner else "drawn"
    )
    high, low = map(number, sorted(game.returns, reverse=True))
    return f"{verdict}: {game.reason if plan.is_checkers else f'{high} to {low}'}"


def table_headers(plan: Plan) -> list[str]:
    merit = "points" if plan.is_checkers else "mean return"
    return ["", "entrant", merit, "won", "drawn", "lost", "Elo", "95% interval"]


def table_rows(standings: Standings) -> Iterator[list[str]]:
    written = alike(row.mean_return or 0 for row in standings.rows)
    for row in standings.rows:
        mean = row.mean_return
        merit = points(row.points) if mean is None else written(mean) if row.games else ""
        counts = map(str, (row.wins, row.draws, row.losses))
        interval = f"{rating(row.elo_low)} to {rating(row.elo_high)}"
        yield [str(row.place), row.name, merit, *counts, rating(row.elo), interval]


def card_lines(entrant: Entrant) -> list[tuple[str, str]]:
    return [(key.replace("_", " "), text) for key, text in asdict(entrant.card).items() if text]
