"""From the names that a user gives to the entrants of one game, and those set aside."""

import itertools
import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rlplay.agents.checkers.player import Budget
from rlplay.arena.admission import USUAL_MS, Admitted, admit, admit_program
from rlplay.arena.cards import identity
from rlplay.arena.plan import MAX_ENTRANTS, Card, Entrant, SetAside
from rlplay.arena.submissions import Submission, split_command, submissions_at
from rlplay.arena.workers import Workers
from rlplay.errors import RlplayError
from rlplay.folders import STARTERS
from rlplay.rules.catalog import built_in_game
from rlplay.rules.games import Checkers, Game
from rlplay.storage.shelf import YARDSTICK, Shelf

_LONGEST_NAME = 80


@dataclass
class Field:
    game: Game
    admitted: list[Admitted]  # in order of name
    set_aside: list[SetAside]
    first: Entrant | None  # the one that was given first


def examine(
    names: Iterable[str | Path],
    engines: Iterable[tuple[str, str]],
    game: Game | None,
    run_code: bool,
    shelf: Shelf,
    allowed_ms: float = USUAL_MS,
) -> Field:
    given = [each for name in names for each in _look_up(name, shelf)]
    given += [admit_program(name, split_command(command)) for name, command in engines]
    if len(given) > MAX_ENTRANTS:
        raise RlplayError(f"A playoff takes at most {MAX_ENTRANTS} entrants, not {len(given):,}.")
    verdicts = _admit_all(given, partial(admit, run_code=run_code, allowed_ms=allowed_ms))
    admitted = [verdict for verdict in verdicts if isinstance(verdict, Admitted)]
    set_aside = [verdict for verdict in verdicts if isinstance(verdict, SetAside)]
    game = game or _commonest_game(admitted)
    entered = []
    for each in admitted:
        if misfit := _misfit(each, game):
            set_aside.append(SetAside(each.entrant.name, misfit))
        else:
            entered.append(each)
    set_aside.sort(key=lambda aside: (aside.name, aside.reason))
    first = entered[0].entrant if entered else None
    _name_apart(entered)
    _mark_starters(entered)
    return Field(game, entered, set_aside, first)


def _look_up(name: str | Path, shelf: Shelf) -> Iterable[Submission | Admitted]:
    if name == "random":
        return [Admitted(Entrant("random", "random", card=Card(algorithm="moves at random")))]
    if isinstance(name, str) and (material := YARDSTICK.fullmatch(name)):
        depth = Budget(int(material[1])).depth
        card = Card(algorithm=f"counts pieces {depth} plies ahead, whatever the budget")
        return [Admitted(Entrant(name, "material", depth=depth, card=card))]
    if name not in shelf.paths() and os.path.isdir(name):
        return submissions_at(Path(name))
    return submissions_at(shelf.find(name))


def _admit_all(
    given: list[Submission | Admitted], test: Callable[[Submission], Admitted]
) -> list[Admitted | SetAside]:
    def verdict(_: None, place: int) -> Admitted | SetAside:
        each = given[place]
        try:
            return each if isinstance(each, Admitted) else test(each)
        except RlplayError as error:
            assert isinstance(each, Submission)
            return SetAside(each.name, str(error).rstrip("."))

    with Workers(None) as workers:
        verdicts = dict(workers.run(verdict, range(len(given))))
    return [verdicts[place] for place in range(len(given))]


def _commonest_game(admitted: list[Admitted]) -> Game:
    games = [(identity(each.game), each.game) for each in admitted if each.game]
    counts = Counter(key for key, _ in games)
    games.sort(key=lambda pair: (-counts[pair[0]], pair[0], pair[1].name, pair[1].source))
    return games[0][1] if games else built_in_game("checkers")


def _misfit(admitted: Admitted, game: Game) -> str:
    if admitted.entrant.kind in ("material", "program"):
        return "" if isinstance(game, Checkers) else f"it plays checkers, not {game.name}"
    if admitted.game is None or identity(admitted.game) == identity(game):
        return ""
    if admitted.game.name == game.name:
        return f"it learned another version of {game.name}, with a different map or rules"
    return f"it learned {admitted.game.name}, not {game.name}"


def _name_apart(entered: list[Admitted]) -> None:
    """Sort by name, and number those that share one."""
    for each in entered:
        spaced = " ".join(each.entrant.name.encode(errors="replace").decode().split())
        each.entrant.name = spaced[:_LONGEST_NAME] or "unnamed"
        if each.entrant.kind in ("save", "code") and YARDSTICK.fullmatch(spaced):
            each.entrant.name += " (save)"
    entered.sort(key=lambda each: _sorting(each.entrant))
    given, taken = {each.entrant.name for each in entered}, set()
    for each in entered:
        name = each.entrant.name
        if name in taken:
            numbered = (f"{name} ({number})" for number in itertools.count(2))
            name = next(free for free in numbered if free not in given and free not in taken)
        each.entrant.name = name
        taken.add(name)


def _sorting(entrant: Entrant) -> tuple[object, ...]:
    return entrant.name.casefold(), entrant.name, entrant.digest, entrant.command, entrant.source


def _mark_starters(entered: list[Admitted]) -> None:
    entrants = [each.entrant for each in entered]
    algorithms = {entrant.card.algorithm for entrant in entrants}
    listed = (each for each in Shelf(STARTERS).listing()[0] if each.header.agent in algorithms)
    starters = [Submission(each.name, each.path, each.path) for each in listed]
    for starter in _admit_all(list(starters), partial(admit, run_code=False)):
        for entrant in entrants:
            if isinstance(starter, Admitted) and starter.entrant.weights == entrant.weights:
                is_itself = starter.entrant.source == entrant.source
                entrant.starter = "" if is_itself else starter.entrant.name
