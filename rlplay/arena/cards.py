"""What a playoff needs to know of a trained agent."""

import hashlib

import numpy as np
from msgspec import Struct

from rlplay.arena.plan import BLANK, Card
from rlplay.rules.games import Game, World
from rlplay.training.description import changed_settings, command_for, facts
from rlplay.training.run import Run


class Profile(Struct):
    card: Card
    weights: str  # a digest of what it has learned
    game: str
    game_source: str


def profile_of(run: Run) -> Profile:
    changes = [f"{name}={value}" for name, value in changed_settings(run).items()]
    changes += [f"{name}={value} from step {step:,}" for step, name, value in run.biography.edits]
    card = Card(
        author=run.biography.author,
        algorithm=run.learner.name,
        features=", ".join(run.learner.feature_weights()) or run.settings.get("values", ""),
        changed_settings=", ".join(changes),
        training=dict(facts(run))["trained"],
        parent=run.biography.parent,
        command=command_for(run),
    )
    learned = run.learner.memory().get("attributes")
    if learned is None:
        learned = run.tables.q if isinstance(run.game, World) else run.learner.judge().weights
    weights = hashlib.sha256(np.ascontiguousarray(learned).data).hexdigest()
    weights = BLANK if learned.min() == learned.max() else weights
    return Profile(card, weights, run.game.name, run.game.source)


def identity(game: Game) -> str:
    """The same for two games that play alike, whatever their names, comments or layout as text."""
    if not isinstance(game, World):
        return f"checkers {game.start.fen} {game.random_kings}"
    digest = hashlib.sha256(f"{game.gamma} {game.step_limit}".encode())
    for array in game.mdp:
        digest.update(np.asarray(array).tobytes())
    return f"world {digest.hexdigest()}"
