"""A world that is listed transition by transition, with names for its states and actions."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from rlplay.errors import unknown
from rlplay.rules.mdp import Mdp
from rlplay.rules.numerals import MINUS_SIGNS, fraction_from, reward_from
from rlplay.rules.toml_source import Line, Source

MAX_TRANSITIONS, MAX_STATES, MAX_ACTIONS, MAX_NAME = 100_000, 20_000, 64, 60
COLUMNS = ("state", "action", "next_state", "probability", "reward")
_OTHER_HEADERS = ("s from", "a", "s' s′ next to", "p t prob chance", "r")
_HEADERS = {
    spelling: column
    for column, others in zip(COLUMNS, _OTHER_HEADERS, strict=True)
    for spelling in (column.replace("_", ""), *others.split())
}
_LONGEST_LINE = 1000
_ROUNDING = 2e-3  # lets 0.333 stand for a third


class Outcome(NamedTuple):
    next_state: str
    probability: float
    reward: float


Transitions = dict[str, dict[str, list[Outcome]]]  # by state, then action


@dataclass(frozen=True, eq=False)
class Listed:
    """States are numbered as they first act. Those that never act are terminal, and come last."""

    transitions: Transitions
    states: tuple[str, ...]
    starts: Mapping[str, float]

    def state_name(self, state: int) -> str:
        return self.states[state]

    def action_name(self, state: int, action: int) -> str:
        return list(self.transitions[self.states[state]])[action]

    def mdp(self) -> Mdp:
        number = {name: state for state, name in enumerate(self.states)}
        counts = [len(self.transitions.get(name, ())) for name in self.states]
        lengths = np.zeros((len(counts), max(counts)), np.int32)
        outcomes: list[Outcome] = []
        for state, actions in enumerate(self.transitions.values()):
            for action, listed in enumerate(actions.values()):
                total = math.fsum(outcome.probability for outcome in listed)
                possible = [o._replace(probability=o[1] / total) for o in listed if o.probability]
                lengths[state, action] = len(possible)
                outcomes += possible
        weights = np.cumsum(list(self.starts.values()), dtype=float)
        return Mdp(
            max_actions=max(counts),
            action_counts=np.array(counts, np.int32),
            first_outcome=np.cumsum(np.append(0, lengths), dtype=np.int32),
            next_state=np.array([number[outcome.next_state] for outcome in outcomes], np.int32),
            probability=np.array([outcome.probability for outcome in outcomes]),
            reward=np.array([outcome.reward for outcome in outcomes]),
            start_states=np.array([number[name] for name in self.starts], np.int32),
            start_cumulative=weights / weights[-1],
        )


def read_listed(source: Source, text: str, starts: Mapping[str, float]) -> Listed:
    """With no `starts`, episodes begin in the first state listed. Names ignore letter case."""
    transitions: Transitions = {}
    first_lines: dict[tuple[str, str], Line] = {}
    spellings: dict[str, str] = {}
    action_spellings: dict[str, str] = {}
    if text.strip().count("\n") > MAX_TRANSITIONS:
        raise source.error_in("transitions", f"there can be at most {MAX_TRANSITIONS:,} lines")
    for line, (state, action, there), chance, reward in _rows(source, text):
        state = spellings.setdefault(state.casefold(), state)
        there = spellings.setdefault(there.casefold(), there)
        action = action_spellings.setdefault(action.casefold(), action)
        actions = transitions.setdefault(state, {})
        actions.setdefault(action, []).append(Outcome(there, chance, reward))
        first_lines.setdefault((state, action), line)
        if len(actions) > MAX_ACTIONS or len(spellings) > MAX_STATES:
            limits = f"{MAX_STATES:,} states, and {MAX_ACTIONS} actions in each"
            raise source.error_at(line.offset, f"there can be at most {limits}")
    if not transitions:
        raise source.error_in("transitions", "no transition is listed")
    for (state, action), line in first_lines.items():
        total = sum(outcome.probability for outcome in transitions[state][action])
        if abs(total - 1) > _ROUNDING:
            problem = f"the probabilities of {action!r} in {state!r} add up to {total:g}, not 1"
            raise source.error_at(line.offset, problem)
    starts = {spellings.get(name.casefold(), name): weight for name, weight in starts.items()}
    for name in starts:
        if name not in transitions:
            raise source.error_in("start", str(unknown("state with actions", name, transitions)))
    states = (*transitions, *(name for name in spellings.values() if name not in transitions))
    return Listed(transitions, states, starts or {states[0]: 1.0})


def _rows(source: Source, text: str) -> Iterator[tuple[Line, list[str], float, float]]:
    """Each line's three names, probability and reward. A header may give another order."""
    order = list(range(len(COLUMNS)))
    read_chance, read_reward = cache(_probability_from), cache(reward_from)
    for line in source.lines("transitions", text):
        if line.text.lstrip().startswith("#"):
            continue
        words = _words(source, line)
        try:
            *names, word, pay = (words[place] for place in order)
            chance = read_chance(word)
            reward = read_reward((word := pay).translate(MINUS_SIGNS))
        except ValueError as error:
            meanings = [_HEADERS.get(re.sub(r"[\s_-]", "", word.lower())) for word in words]
            if set(meanings) != set(COLUMNS):
                raise source.error_at(line.offset + line.text.rfind(word), str(error)) from None
            order = [meanings.index(column) for column in COLUMNS]
            continue
        if max(map(len, names)) > MAX_NAME or not "".join(names).isprintable():
            problem = f"a name can be up to {MAX_NAME} printable characters"
            raise source.error_at(line.offset, problem)
        yield line, names, chance, reward


def _words(source: Source, line: Line) -> list[str]:
    """Names can hold spaces where some other mark parts the columns."""
    text = line.text.strip()
    if len(text) <= _LONGEST_LINE:
        for mark in (*filter(text.__contains__, "\t;|,"), None):
            words = [word for part in text.split(mark) if (word := part.strip(' \t,"'))]
            if len(words) == len(COLUMNS):
                return words
    raise source.error_at(line.offset, f"a line needs five things: {', '.join(COLUMNS)}")


def _probability_from(word: str) -> float:
    probability = fraction_from(word.replace("%", "/100"))
    if probability is not None and 0 <= probability <= 1:
        return probability
    raise ValueError(f"{word[:20]!r} is not a probability, such as 0.25, 1/4 or 25%")
