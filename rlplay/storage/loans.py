"""What a setting borrows from another save: an opponent, starting weights or a policy."""

import os
import re
from pathlib import Path

import numpy as np

from rlplay.agents.checkers.judge import as_loan
from rlplay.agents.learner import Learner, Loans
from rlplay.agents.settings import SaveName, Settings
from rlplay.errors import RlplayError
from rlplay.kernels.records import Flags
from rlplay.kernels.state import Arrays
from rlplay.rules.arrows import read_arrows
from rlplay.rules.games import Game, World
from rlplay.rules.toml_source import MAX_CHARACTERS
from rlplay.storage.shelf import SUFFIX, Shelf
from rlplay.text_files import read_text


def loans_for(game: Game, learner: type[Learner], settings: Settings, shelf: Shelf) -> Loans:
    """Copies, so that the borrower's save stands alone."""
    return {
        setting.name: _borrow(game, setting, settings[setting.name], shelf)
        for setting in learner.declare(game, settings)
        if isinstance(setting, SaveName) and settings[setting.name] not in setting.options
    }


def _borrow(game: Game, setting: SaveName, name: str, shelf: Shelf) -> Arrays:
    if setting.borrows == "policy":
        assert isinstance(game, World)
        return {"actions": _policy(game, name, shelf)}
    lender = shelf.load(name)
    if setting.borrows == "judge":
        return as_loan(lender.learner.judge())
    weights = lender.learner.feature_weights()
    return {"feature_weights": np.array([weights.get(each, 0.0) for each in lender.feature_names])}


def _policy(world: World, name: str, shelf: Shelf) -> Flags:
    """[states, max_actions]: the actions that a save, or a map of arrows, picks among."""
    if name not in shelf.paths() and not name.lower().endswith(SUFFIX):
        if os.path.isfile(name):
            return read_arrows(world, read_text(Path(name), MAX_CHARACTERS), name)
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
