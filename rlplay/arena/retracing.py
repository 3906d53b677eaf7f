"""A finished game, step by step again, from what the journal holds."""

from typing import NamedTuple

from rlplay.agents.worlds.outing import outing
from rlplay.arena.openings import lot
from rlplay.arena.plan import Plan, Played
from rlplay.arena.stable import Stable
from rlplay.kernels.records import Flags
from rlplay.rules.checkers.scoresheet import Scoresheet
from rlplay.rules.environment import Step
from rlplay.rules.games import World
from rlplay.rules.luck import AGENT_STREAM, seeded
from rlplay.rules.mdp import Stride, Walk, new_walk
from rlplay.text import number
from rlplay.training.tables import Tables

_MOST_STEPS = 2000  # that anyone would watch


class Route(NamedTuple):
    name: str
    strides: list[Stride]
    end: int
    is_whole: bool
    best: Flags
    tables: Tables | None  # only a save's values can be had without running code


def scoresheet_of(plan: Plan, game: Played) -> Scoresheet:
    """The values that programs gave with their moves become comments."""
    position, moves, comments = game.start, [], {}
    for ply, word in enumerate(game.moves.split(), 1):
        moves.append(position.parse_move(word))
        if ply in game.values:
            name = plan.entrant(game.fixture.playing(position.turn)).name
            comments[ply] = f"{name} values its move at {number(game.values[ply], signed=True)}."
        position = position.play(moves[-1])
    return Scoresheet(game.start, moves, comments)


def routes_of(stable: Stable, game: Played, with_values: bool) -> list[Route]:
    """In a world, both episodes are played again, on the same luck as before."""
    world, seed, fixture = stable.game, stable.plan.terms.seed, game.fixture
    assert isinstance(world, World)

    def route(side: int) -> Route:
        strides = []

        class Watched(Walk):
            def act(self, action: int) -> Step:
                step = super().act(action)
                strides.append(Stride(int(step.choice[0]), action, float(step.reward)))
                return step

        entrant, best = stable.plan.entrant(side), stable.mind(side)
        walk = Watched(*new_walk(world.mdp, min(world.step_limit, _MOST_STEPS), seed))
        hand = lot(fixture.round, fixture.number)
        outing.uncompiled(walk, best, world.gamma, seeded(seed, AGENT_STREAM), hand)
        tables = stable.run(side).tables if with_values and entrant.kind == "save" else None
        is_whole = not walk.action_count() or len(strides) == world.step_limit
        return Route(entrant.name, strides, int(walk.now.state), is_whole, best, tables)

    return [route(fixture.black), route(fixture.white)]
