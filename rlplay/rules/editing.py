"""Changing a grid world. Each change gives a new World, made from its own game file."""

import json
from dataclasses import replace
from typing import Any

from rlplay.errors import RlplayError
from rlplay.rules.game_files import default_step_limit, parse_game
from rlplay.rules.games import World
from rlplay.rules.grid import Cell, Grid
from rlplay.rules.maps import write_map

MOST_CELLS = 40_000  # a run keeps the text of every world that it has been in
_EDITED = "-edited"


def objection_to_editing(world: World) -> str | None:
    if world.grid is None:
        return f"{world.name} has no map to edit."
    if world.grid.cells.size > MOST_CELLS:
        return f"Only a map of up to {MOST_CELLS:,} cells can be edited."
    return None


def with_cell(world: World, state: int, cell: Cell, payoff: float = 0.0) -> World:
    """`payoff` is the number on an exit. A new start takes the place of the old ones."""
    grid = _grid_of(world)
    cells, payoffs = grid.cells.copy(), grid.payoffs.copy()
    if not 0 <= state < cells.size:
        raise RlplayError("That is not a cell of the map.")
    if cell == Cell.START:
        cells[cells == Cell.START] = Cell.OPEN
    cells.flat[state], payoffs.flat[state] = cell, payoff if cell == Cell.EXIT else 0.0
    if (grid.cells == Cell.START).any() and not (cells == Cell.START).any():
        raise RlplayError("That is the only start. Move it first.")
    teleports = tuple(
        teleport
        for teleport in grid.teleports
        if cell <= Cell.START or state not in map(grid.state_at, teleport[:2])
    )
    return with_rules(world, cells=cells, payoffs=payoffs, teleports=teleports)


def with_rules(world: World, /, **changes: Any) -> World:
    """Change any field of the Grid, such as `noise` or `step_reward`."""
    name = world.name.removesuffix(_EDITED) + _EDITED
    about = f"An edited copy of {world.name.removesuffix(_EDITED)[:200]}."
    draft = replace(world, about=about, layout=replace(_grid_of(world), **changes))
    edited = parse_game(grid_source(draft), name, world.address)
    assert isinstance(edited, World)
    return edited


def grid_source(world: World) -> str:
    """The game file of a grid world."""
    grid = _grid_of(world)
    usual_limit = world.step_limit == default_step_limit(grid.cells.size)
    keys = {
        "kind": "grid",
        "about": world.about,
        "gamma": world.gamma,
        "noise": grid.noise,
        "step_reward": grid.step_reward,
        "bump_reward": grid.bump_reward,
        "cliff_reward": grid.cliff_reward if grid.cliff_reward != Grid.cliff_reward else None,
        "rewards": grid.rewards,
        "step_limit": None if usual_limit else world.step_limit,
        "wind": grid.wind or None,
        "teleports": [{"from": a, "to": b, "reward": r} for a, b, r in grid.teleports] or None,
    }
    lines = [f"{key} = {_toml(value)}" for key, value in keys.items() if value is not None]
    lines.append(f'map = """\n{write_map(grid)}"""')
    if world.suggested:
        lines.append("\n[suggest]")
        lines += [f"{_toml(agent)} = {_toml(value)}" for agent, value in world.suggested.items()]
    return "\n".join(lines) + "\n"


def _grid_of(world: World) -> Grid:
    if objection := objection_to_editing(world):
        raise RlplayError(objection)
    assert world.grid
    return world.grid


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(k)} = {_toml(item)}" for k, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, float):
        return repr(float(value))
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "")
