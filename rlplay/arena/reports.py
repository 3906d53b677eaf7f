"""The files that a finished playoff leaves: JSON, CSV, PDN and a page of HTML."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import msgspec

from rlplay.arena import wording
from rlplay.arena.journal import RESULTS
from rlplay.arena.page import report_page
from rlplay.arena.standings import Standings
from rlplay.rules.checkers.game import Outcome
from rlplay.rules.checkers.pdn_writer import format_pdn, result_of
from rlplay.storage.files import write_csv, write_output

PAGE = "report.html"


def write_reports(standings: Standings, folder: Path) -> None:
    results = as_json(standings, folder)
    rows = [{k: v for k, v in row.items() if k != "card"} for row in results["standings"]]
    write_csv(folder / "standings.csv", [rows[0], *(row.values() for row in rows)])
    write_csv(folder / "games.csv", _game_rows(standings))
    if standings.plan.is_checkers:
        write_output(folder / "games.pdn", "".join(_as_pdn(standings)).encode())
    write_output(folder / PAGE, report_page(standings).encode())
    # Last, because its presence says that the playoff is finished.
    write_output(folder / RESULTS, json.dumps(results, indent=1).encode())


def as_json(standings: Standings, folder: Path) -> dict[str, Any]:
    plan, rows = standings.plan, []
    for row in standings.rows:
        card = msgspec.to_builtins(plan.entrants[row.entrant].card) | {"self_reported": True}
        numbers = {key: value for key, value in asdict(row).items() if key != "entrant"}
        rows.append(numbers | {"points": row.points, "card": card})
    matches = [
        {
            "round": each.title,
            "names": [plan.entrant(side).name for side in sides],
            "points": [match.points(side) for side in sides],
        }
        | ({"mean_returns": [match.score(side) for side in sides]} if match.by_return else {})
        for each in standings.rounds
        for match in each.matches
        for sides in [[match.one] if match.other is None else [match.one, match.other]]
    ]
    return {
        "game": plan.game,
        "format": plan.terms.format,
        "seed": plan.terms.seed,
        "games": len(standings.games),
        "seeding_games": sum(
            len(m.games)
            for each in standings.rounds
            if each.stage == "seeding"
            for m in each.matches
        ),
        "finished": all(each.is_over for each in standings.rounds),
        "standings": rows,
        "too_close": [[upper.name, lower.name] for upper, lower in standings.too_close],
        "flags": wording.flags(standings),
        "set_aside": msgspec.to_builtins(plan.set_aside),
        "rules": wording.rules(plan),
        "matches": matches,
        "out": str(folder),
    }


def _as_pdn(standings: Standings) -> Iterator[str]:
    plan = standings.plan
    for game in standings.games:
        fixture = game.fixture
        tags = {
            "Event": f"{plan.game} {plan.terms.format}",
            "Round": f"{fixture.round + 1}.{fixture.number + 1}",
            "Black": plan.entrants[fixture.black].name,
            "White": plan.entrants[fixture.white].name,
            "Termination": game.reason,
        }
        result = result_of(Outcome(game.winner, game.reason))
        yield format_pdn(tags, game.moves.split(), result, game.start)


def _game_rows(standings: Standings) -> Iterator[Iterable[object]]:
    plan = standings.plan
    if plan.is_checkers:
        yield "round", "game", "black", "white", "black_score", "reason", "opening", "plies"
    else:
        yield "round", "game", "one", "other", "one_score", "one_return", "other_return"
    for game in standings.games:
        fixture = game.fixture
        names = plan.entrants[fixture.black].name, plan.entrants[fixture.white].name
        more = (game.reason, game.opening, len(game.moves.split()))
        yield (
            standings.rounds[fixture.round].title,
            fixture.number + 1,
            *names,
            game.score,
            *(more if plan.is_checkers else game.returns),
        )
