"""A run that is being set up on the home screen."""

from typing import Any, NamedTuple

from rlplay.agents.learner import Learner
from rlplay.agents.registry import settle
from rlplay.agents.settings import PRESET, Setting
from rlplay.rules.games import Game
from rlplay.tui.form import Entries, spelled


class _Seed(Setting):
    @property
    def allowed(self) -> str:
        return "a whole number, or any"

    def parse(self, given: Any) -> Any:
        text = str(given).strip().lower() or self.default
        if text != self.default and not (text.isdecimal() and len(text) < 19):
            raise self.refusal(given)
        return text


SEED = _Seed("seed", "Fixes the luck, so that a run can be repeated.", "any")


class Recipe(NamedTuple):
    game: Game
    learner: type[Learner]
    chosen: dict[str, Any]  # what the user has changed, which `change` changes in place

    @property
    def seed(self) -> int | None:
        seed = self.chosen.get(SEED.name, SEED.default)
        return None if seed == SEED.default else int(seed)

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in self.chosen.items() if name != SEED.name}

    @property
    def summary(self) -> str:
        return " ".join(f"{name}={spelled(value)}" for name, value in self.chosen.items())

    @property
    def label(self) -> str:
        return f"{self.learner.name} {self.summary}".strip()

    def entries(self) -> Entries:
        settled = settle(self.learner, self.game, self.settings)
        declared = self.learner.declare(self.game, settled)
        return [
            *((setting, settled[setting.name]) for setting in declared),
            *((extra, self.chosen.get(extra.name, extra.default)) for extra in (PRESET, SEED)),
        ]

    def change(self, name: str, given: Any) -> None:
        value = next(setting for setting, _ in self.entries() if setting.name == name).parse(given)
        chosen = self.chosen | {name: value}
        # One choice can leave others with nothing to apply to, as values=features does to initial.
        declared = [*self.learner.declare(self.game, chosen), PRESET, SEED]
        chosen = {s.name: chosen[s.name] for s in declared if s.name in chosen}
        self._replace(chosen=chosen).entries()
        self.chosen.clear()
        self.chosen.update(chosen)
