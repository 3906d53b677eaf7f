"""Finds the policy that a user names: a save's, or a map of arrows."""

import os
import re
from pathlib import Path

from rlplay.errors import RlplayError
from rlplay.kernels.records import Flags
from rlplay.rules.arrows import read_arrows
from rlplay.rules.catalog import read_text
from rlplay.rules.games import World
from rlplay.storage.shelf import SUFFIX, Shelf


def find_policy(world: World, name: str, shelf: Shelf) -> Flags:
    """[states, max_actions]: the actions that it picks among."""
    if name not in shelf.paths() and not name.lower().endswith(SUFFIX):
        if os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            return read_arrows(world, read_text(Path(name)), name)
        if re.search(r"\.[A-Za-z]{2,4}$", name):
            raise RlplayError(f"There is no file called {name[:200]!r}.")
        if re.search(r"[\s,/^<>↑→↓←]", name):
            return read_arrows(world, name, "The policy")
    lender = shelf.load(name)
    if not isinstance(lender.game, World) or _shape(lender.game) != _shape(world):
        raise RlplayError(f"{name} learned {lender.game.name}, which does not match {world.name}.")
    fixed = lender.learner.fixed_policy()
    return lender.tables.greedy if fixed is None else fixed > 0


def _shape(world: World) -> object:
    """A policy carries over to a map of the same size, or a list of the same states and actions."""
    if world.grid:
        return world.grid.cells.shape
    name = world.layout.action_name
    return [
        (world.layout.state_name(state), [name(state, action) for action in range(count)])
        for state, count in enumerate(world.mdp.action_counts)
    ]
