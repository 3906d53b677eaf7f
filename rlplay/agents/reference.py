"""Each agent's settings as a reference table, made from their declarations."""

from typing import Any

from rlplay.agents.learner import Learner
from rlplay.rules.catalog import built_in_game

_EXAMPLES = {"grid": "book", "checkers": "checkers"}


def describe_settings(learner: type[Learner]) -> list[dict[str, Any]]:
    """Name, help and range, with the default under `grid` and `checkers` where it applies."""
    described: dict[str, dict[str, Any]] = {}
    for kind, name in _EXAMPLES.items():
        game = built_in_game(name)
        if learner.objection(game):
            continue
        suggested = game.suggested.get(learner.name, {})
        for setting in learner.declare(game, suggested):
            entry = described.setdefault(setting.name, {"name": setting.name})
            entry |= {"help": setting.help, "allowed": setting.allowed, "live": setting.live}
            entry[kind] = suggested.get(setting.name, setting.default)
    return list(described.values())
