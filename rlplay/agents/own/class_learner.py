"""A user's class as a Learner, so that it is trained, watched and saved like the rest."""

import heapq
import random
import reprlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from rlplay.agents.checkers.footing import OPENING, OPPONENT, CheckersFooting
from rlplay.agents.checkers.judge import Judge
from rlplay.agents.learner import Eligible, Learner, Loans, Panel, Row
from rlplay.agents.loop import Progress, advance
from rlplay.agents.own import memory
from rlplay.agents.own.blame import call, finite
from rlplay.agents.own.judges import judge_by_value
from rlplay.agents.own.pupil import Pupil
from rlplay.agents.own.views import GridMap, world_moves
from rlplay.agents.settings import ALPHA, EPSILON, GAMMA, LAMBDA, Number, Setting, Settings
from rlplay.agents.worlds.footing import choice_name
from rlplay.errors import RlplayError
from rlplay.kernels.records import Floats
from rlplay.kernels.state import Arrays
from rlplay.rules.games import Game, World
from rlplay.rules.mdp import new_walk
from rlplay.text import number

METHODS = {"value": "move", "choose": "moves", "learn": "move, reward, next_moves"}
_WELL_KNOWN = {setting.name: setting for setting in (ALPHA, GAMMA, EPSILON, LAMBDA)}
_LARGEST = 1e12
_TWISTER_WORDS = 625
_using_random = threading.RLock()


class ClassLearner(Learner):
    own_class: ClassVar[Any]
    agent: Pupil

    def __init__(self, game: Game, settings: Settings, seed: int, loans: Loans) -> None:
        super().__init__(game, settings, seed, loans)
        if isinstance(game, World):
            self.env = new_walk(game.mdp, game.step_limit, seed)
        else:
            self._footing = CheckersFooting(game, "features", settings, seed, loans)
            self.env = self._footing.env
        self._random = np.array(random.Random(seed).getstate()[1], np.uint32)
        self._age, self._tuned = np.zeros(1, np.int64), Settings()
        self._own = self.own_class.__new__(self.own_class)
        self._own.grid = GridMap(game.grid) if isinstance(game, World) and game.grid else None
        self.retune()
        with self._own_luck():
            call(self._own.__init__)
        self.agent = Pupil(self._own, game, self._age)
        self._vetted = False

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        gamma = GAMMA.at(game.gamma if isinstance(game, World) else 1.0)
        declared: dict[str, Setting] = {"gamma": gamma}
        for name, attribute in cls._attributes().items():
            default = getattr(cls.own_class, attribute)
            plain = Number(
                name, f"self.{attribute}", 0, True, "", -_LARGEST, _LARGEST, type(default) is int
            )
            declared[name] = replace(_WELL_KNOWN.get(name, plain), default=default, decay="")
        return [*declared.values(), *(() if isinstance(game, World) else (OPPONENT, OPENING))]

    @classmethod
    def _attributes(cls) -> dict[str, str]:
        """The numbers in the class's body, by the name of the setting that each becomes."""
        names = (name for name in dir(cls.own_class) if name.islower() and name[0] != "_")
        return {n.rstrip("_"): n for n in names if _is_tunable(getattr(cls.own_class, n))}

    def retune(self) -> None:
        # Only what the user has changed, or it would undo a decay that the class does itself.
        for name, attribute in ({"gamma": "gamma"} | self._attributes()).items():
            if self._tuned.get(name) != self.settings[name]:
                setattr(self._own, attribute, self.settings[name])
        self._tuned = dict(self.settings)

    def advance(self, progress: Progress, steps: int, episodes: int) -> None:
        with self._own_luck():
            advance.uncompiled(self.env, self.agent, progress, steps, episodes)
        if not self._vetted and progress.clock.episodes:  # fail now, not after an hour's training
            memory.memorise(self._own)
            self._vetted = True

    def memory(self) -> Arrays:
        learned = np.frombuffer(memory.memorise(self._own), np.uint8)
        return {"attributes": learned, "random": self._random, "age": self._age}

    def recall(self, saved: Arrays) -> None:
        if not (
            saved.keys() == {"attributes", "random", "age"}
            and (saved["random"].shape, saved["age"].shape) == (self._random.shape, self._age.shape)
            and 0 <= saved["random"][-1] < _TWISTER_WORDS  # the last word is a place in the others
        ):
            raise RlplayError("its memory is damaged")
        self._random[:], self._age[:], self.agent.lesson = saved["random"], saved["age"], None
        memory.recall(self._own, saved["attributes"].tobytes())

    def q_table(self) -> Floats:
        assert isinstance(self.game, World)
        table = np.zeros(self.game.legal.shape)
        table[self.game.legal] = list(map(self.agent.value, self._choices))
        return table

    def judge(self) -> Judge:
        return super().judge() if isinstance(self.game, World) else judge_by_value(self.agent.value)

    def rates_now(self) -> dict[str, float]:
        now = {name: getattr(self._own, each) for name, each in self._attributes().items()}
        return {name: value for name, value in now.items() if value != self.settings[name]}

    def explain(self, most: int = 8) -> list[str]:
        if not (lesson := self.agent.lesson):
            return []
        world = self.game if isinstance(self.game, World) else None
        name = (
            choice_name(world, *lesson.choice[:2])
            if world
            else self._footing.name_of(lesson.choice)
        )
        ending = ", and the episode ended" if lesson.is_last else ""
        lines = [
            f"learn() heard that {name} paid {number(lesson.reward)}{ending}",
            f"value({name}) went from {number(lesson.before)} to {number(lesson.after)}",
        ]
        if hasattr(self._own, "explain"):
            lines += str(call(self._own.explain)).splitlines()
        return lines[:most]

    def eligible(self, most: int = 64) -> list[Eligible]:
        traces = getattr(self._own, "traces", None)
        if not isinstance(traces, dict):
            return []
        sizes = ((move, finite(size, "Each of self.traces")) for move, size in traces.items())
        strongest = heapq.nlargest(most, sizes, key=lambda entry: abs(entry[1]))
        return [self._eligible(move, size) for move, size in strongest]

    def panels(self, state: int | None = None) -> list[Panel]:
        rows = (
            Row((name, f"{len(value):,} entries" if _is_long(value) else reprlib.repr(value)))
            for name, value in memory.remembered(self._own).items()
        )
        purpose = "The agent's attributes. A save holds these, and none that begins with _."
        return [Panel("self", purpose, ("attribute", "value"), tuple(rows))]

    @cached_property
    def _choices(self) -> dict[Any, tuple[int, int]]:
        """Every move in a world, with its state's number and its action's."""
        assert isinstance(self.game, World)
        return {
            move: (state, action)
            for state in range(len(self.game.legal))
            for action, move in enumerate(world_moves(self.game, state))
        }

    def _eligible(self, move: object, size: float) -> Eligible:
        if isinstance(self.game, World) and move in self._choices:
            state, action = self._choices[move]
            return Eligible(choice_name(self.game, state, action), size, (state, action, 0))
        return Eligible(reprlib.repr(move), size, (0, 0, 0))

    @contextmanager
    def _own_luck(self) -> Iterator[None]:
        """The class uses the `random` module, so each run lends that its own state for a while.

        Nothing else in rlplay may draw from that module, on any thread.
        """
        with _using_random:
            outside = random.getstate()
            random.setstate((outside[0], tuple(self._random.tolist()), None))
            try:
                yield
            finally:
                self._random[:] = random.getstate()[1]
                random.setstate(outside)


def _is_tunable(value: Any) -> bool:
    """A number such as `best = -math.inf` is a marker, and no setting."""
    return type(value) in (int, float) and abs(value) <= _LARGEST


def _is_long(value: object) -> bool:
    return isinstance(value, dict | list | set) and len(value) > 3
