"""An exercise: written-down episodes, with any starting values and features that go with them."""

from collections import defaultdict
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from rlplay.errors import RlplayError, unknown
from rlplay.kernels.records import Floats, columns
from rlplay.rules.games import World
from rlplay.rules.listed import MAX_ACTIONS, MAX_STATES, Listed, Outcome, Transitions
from rlplay.rules.numerals import fraction_from
from rlplay.rules.sheets import SheetRow, read_sheet
from rlplay.rules.tape import Frame, Head, Tape

EPISODE_COLUMNS = ("episode", "state", "action", "next_state", "reward")
MAX_FEATURES = 64
UNNAMED = ""  # the action of a state that has a starting value, but never acts
_STATE_AND_ACTION = {"s": "state", "a": "action", "action": "action"}
_IN_EPISODES = _STATE_AND_ACTION | {"s'": "next_state", "next": "next_state", "r": "reward"}
_IN_VALUES = _STATE_AND_ACTION | {"v": "value", "q": "value", "w": "weight", "initial": "value"}


class Transition(NamedTuple):
    episode: str
    state: str
    action: str
    next_state: str
    reward: float
    line: int


class Recording:
    """A state's actions are those that the files name for it. One that has none is terminal."""

    def __init__(self, episodes: Path, initial: Path | None, features: Path | None) -> None:
        self.path = episodes
        self.notes: list[str] = []  # what was assumed, where the files could be read two ways
        self._spellings: dict[str, dict[str, str]] = {"state": {}, "action": {}}
        self.actions: dict[str, dict[str, int]] = {}
        self.transitions = self._read_episodes(episodes)
        self.features: dict[tuple[str, str], dict[str, float]] = {}
        self.values: dict[tuple[str, str], float] = {}  # with UNNAMED for all of a state's actions
        self.weights: dict[str, float] = {}
        if features:
            self._read_features(features)
        if initial:
            self._read_initial(initial)
        for state, _ in self.values:
            self.actions.setdefault(state, {UNNAMED: 0})

    @cached_property
    def feature_names(self) -> list[str]:
        return list(next(iter(self.features.values()), ()))

    @cached_property
    def states(self) -> dict[str, int]:
        names = dict.fromkeys([*self.actions, *self._spellings["state"].values()])
        return {name: state for state, name in enumerate(names)}

    @cached_property
    def world(self) -> World:
        """The world as the record shows it. An action that was never taken has no outcomes."""
        rewards: dict[tuple[str, str, str], list[float]] = defaultdict(list)
        for step in self.transitions:
            rewards[step.state, step.action, step.next_state].append(step.reward)
        listed: Transitions = {s: {a: [] for a in actions} for s, actions in self.actions.items()}
        for (state, action, next_state), paid in rewards.items():
            listed[state][action].append(Outcome(next_state, len(paid), fmean(paid)))
        layout = Listed(listed, tuple(self.states), {self.transitions[0].state: 1.0})
        return World(
            name=self.path.name,
            address=str(self.path),
            about="",
            source="",
            suggested={},
            layout=layout,
            gamma=1,
            step_limit=len(self.transitions),
        )

    def entries(self, state: str, action: str) -> tuple[int, int | slice]:
        """Where a state's action is in a Q-table, or with UNNAMED all its actions."""
        return self.states[state], self.actions[state][action] if action else slice(None)

    def tape(self) -> Tape:
        steps, frames = self.transitions, Frame.array(len(self.transitions))
        joined = [_joins(step, following) for step, following in pairwise(steps)] + [False]
        columns(frames)[:] = [
            (*self.entries(step.state, step.action), self.states[step.next_state], step.reward, on)
            for step, on in zip(steps, joined, strict=True)
        ]
        return Tape(frames, self.world.mdp.action_counts, Head.new())

    def feature_table(self) -> Floats:
        table = np.zeros((*self.world.legal.shape, len(self.feature_names)))
        for pair, amounts in self.features.items():
            table[self.entries(*pair)] = list(amounts.values())
        return table

    def _read_episodes(self, path: Path) -> list[Transition]:
        steps: list[Transition] = []
        for row in read_sheet(path, [EPISODE_COLUMNS], _IN_EPISODES):
            # A spreadsheet's merged cells leave the episode blank after its first row.
            episode = row.cells["episode"] or (steps[-1].episode if steps else "1")
            state, action = self._pair(row)
            next_state = self._spelled("state", row.name("next_state"), row)
            steps.append(
                Transition(episode, state, action, next_state, row.number("reward"), row.line)
            )
        for step, following in pairwise(steps):
            if step.episode == following.episode and not _joins(step, following):
                self.notes.append(
                    f"{path}, line {following.line}: it starts from {following.state}, but the row "
                    f"before ended in {step.next_state}, so it is taken as a new episode."
                )
        return steps

    def _read_features(self, path: Path) -> None:
        rows = read_sheet(path, [("state", "action")], _STATE_AND_ACTION)
        names = [
            name
            for name in rows[0].cells
            if name not in ("state", "action") and not _holds_remarks(name, rows)
        ]
        for row in rows:
            if not 1 <= len(names) <= MAX_FEATURES:
                raise row.error(f"it needs a column for each feature, and at most {MAX_FEATURES}")
            amounts = {name.replace(",", " "): row.number(name) for name in names}
            if self.features.setdefault(self._pair(row), amounts) != amounts:
                raise row.error("this state and action already have other features")
        for step in self.transitions:
            if (step.state, step.action) not in self.features:
                pair = f"{step.state}, {step.action}"
                raise RlplayError(f"{path} has no row for {pair} ({self.path}, line {step.line}).")

    def _read_initial(self, path: Path) -> None:
        if self.features:
            names = {name.casefold(): name for name in self.feature_names}
            for row in read_sheet(
                path, [("feature", "weight")], {"w": "weight", "value": "weight"}
            ):
                typed, weight = row.name("feature"), row.number("weight")
                if typed.casefold() not in names:
                    raise row.error(str(unknown("feature", typed, names.values())).rstrip("."))
                if self.weights.setdefault(names[typed.casefold()], weight) != weight:
                    raise row.error(f"{typed} already has another weight")
            return
        met = set(self._spellings["state"].values())
        for row in read_sheet(path, [("state", "value")], _IN_VALUES):
            if row.cells.get("action"):
                pair = self._pair(row)
            else:
                pair = self._spelled("state", row.name("state"), row), UNNAMED
            if pair[0] not in met:
                self.notes.append(f"{path}, line {row.line}: no episode meets the state {pair[0]}.")
            if self.values.setdefault(pair, row.number("value")) != row.number("value"):
                raise row.error(f"{' '.join(pair).strip()} already has another value")

    def _pair(self, row: SheetRow) -> tuple[str, str]:
        state = self._spelled("state", row.name("state"), row)
        action = self._spelled("action", row.name("action"), row)
        actions = self.actions.setdefault(state, {})
        if actions.setdefault(action, len(actions)) >= MAX_ACTIONS:
            raise row.error(f"a state can have at most {MAX_ACTIONS} actions")
        return state, action

    def _spelled(self, kind: str, typed: str, row: SheetRow) -> str:
        """The name as it was first written, whatever its letter case or encoding here."""
        spellings = self._spellings[kind]
        name = spellings.setdefault(normalize("NFKC", typed).casefold().rstrip(".") or typed, typed)
        if name != typed:
            self.notes.append(f"{row.path}, line {row.line}: {typed} is taken to be {name}.")
        if kind == "state" and len(spellings) > MAX_STATES:
            raise row.error(f"there can be at most {MAX_STATES:,} states")
        return name


def _holds_remarks(column: str, rows: list[SheetRow]) -> bool:
    """Any other column of words is refused, since it may be a feature written as yes and no."""
    return column.lower().removesuffix("s") in ("note", "remark", "comment") and not any(
        fraction_from(row.cells[column]) is not None for row in rows
    )


def _joins(step: Transition, following: Transition) -> bool:
    return (step.episode, step.next_state) == (following.episode, following.state)
