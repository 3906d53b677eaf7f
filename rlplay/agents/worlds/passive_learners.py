"""The agents that evaluate a fixed policy, by the rules in passive.py."""

from dataclasses import replace

import numpy as np

from rlplay.agents import td_working
from rlplay.agents.exploration import decayed
from rlplay.agents.learner import Eligible, Learner, Loans, Panel, Row
from rlplay.agents.planning.policies import POLICY, chosen_policy
from rlplay.agents.settings import (
    ALPHA,
    ALPHA_DECAY,
    GAMMA,
    INITIAL,
    LAMBDA,
    OneOf,
    Setting,
    Settings,
)
from rlplay.agents.td import Rates
from rlplay.agents.td_learners import TRACES, fade_of
from rlplay.agents.traces import new_trace
from rlplay.agents.worlds.footing import LONGEST_TRACE
from rlplay.agents.worlds.passive import (
    Averaging,
    Diary,
    DirectEvaluation,
    FixedPolicy,
    Glance,
    PassiveTd,
    Visit,
)
from rlplay.kernels.records import Floats
from rlplay.rules.games import Game, World
from rlplay.rules.luck import AGENT_STREAM, seeded
from rlplay.rules.mdp import Walk, new_walk
from rlplay.text import difference, number, term

VISITS = OneOf(
    "visits",
    "Whether every visit to a state gives a sample, or only the first in each episode.",
    "every",
    options=("every", "first"),
)
LONGEST_DIARY = 100_000  # steps
_ROWS = 32
_DOUBTED_SAMPLES = 20


class PassiveLearner(Learner):
    game: World
    env: Walk

    def __init__(self, game: Game, settings: Settings, seed: int, loans: Loans) -> None:
        super().__init__(game, settings, seed, loans)
        self.env = new_walk(self.game.mdp, self.game.step_limit, seed)
        self.policy = FixedPolicy(
            chosen_policy(self.game, settings, loans), seeded(seed, AGENT_STREAM)
        )
        self._policy_gamma = settings["gamma"]
        self.worth = np.full(len(self.game.legal), float(settings["initial"]))
        self.samples = np.zeros(len(self.worth), np.int64)

    @classmethod
    def objection(cls, game: Game) -> str | None:
        if isinstance(game, World):
            return None
        return (
            "it keeps a value for every state under a fixed policy, and checkers has far too many"
        )

    def retune(self) -> None:
        if self.settings["policy"] == "optimal" and self._policy_gamma != self.settings["gamma"]:
            self._policy_gamma = self.settings["gamma"]
            self.policy.chances[:] = chosen_policy(self.game, self.settings, {})

    def world_changed(self) -> None:
        """Old samples must not outweigh the new ones for ever."""
        np.minimum(self.samples, _DOUBTED_SAMPLES, out=self.samples)

    def fixed_policy(self) -> Floats:
        return self.policy.chances

    def state_values(self) -> Floats:
        return np.where(self.game.mdp.action_counts > 0, self.worth, 0.0)

    def q_table(self) -> Floats:
        """It does not tell actions apart, so each has the value of its state."""
        return np.repeat(self.worth[:, None], self.game.mdp.max_actions, axis=1)

    def values_panel(self, state: int | None) -> Panel:
        here = self.env.now.state if state is None else state
        acting = np.flatnonzero(self.game.mdp.action_counts)
        first = max(0, min(int(np.searchsorted(acting, here)), len(acting) - _ROWS))
        name = self.game.layout.state_name
        rows = (
            Row((name(s), number(self.worth[s]), f"{self.samples[s]:,}"), muted=not self.samples[s])
            for s in acting[first : first + _ROWS].tolist()
        )
        purpose = "What each state is worth under the fixed policy, and on how many samples."
        return Panel("values", purpose, ("state", "V", "samples"), tuple(rows))

    def status(self) -> str:
        policy = self.settings["policy"]
        return f"following the {policy if policy in POLICY.options else 'given'} policy"


class DirectEval(PassiveLearner):
    name = "direct-eval"
    about = (
        "Follows a fixed policy, and values each state by the mean of the returns that followed."
    )
    agent: DirectEvaluation

    def __init__(self, game: Game, settings: Settings, seed: int, loans: Loans) -> None:
        super().__init__(game, settings, seed, loans)
        diary = Visit.array(min(self.game.step_limit, LONGEST_DIARY))
        tables = self.worth, self.samples, np.zeros_like(self.samples)
        self.agent = DirectEvaluation(self.policy, *tables, diary, Averaging.new(), Diary.new())

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        assert isinstance(game, World)
        unsampled = replace(INITIAL, help="The value of a state until it has a sample.")
        return [GAMMA.at(game.gamma), POLICY, VISITS, unsampled]

    def retune(self) -> None:
        super().retune()
        self.agent.rates.gamma = self.settings["gamma"]
        self.agent.rates.first_only = self.settings["visits"] == "first"

    def _latest_visits(self, most: int) -> list[Visit]:
        length = self.agent.now.length
        return [self.agent.diary[place] for place in range(length - 1, -1, -1)[:most]]

    def explain(self, most: int = 8) -> list[str]:
        now, name = self.agent.now, self.game.layout.state_name
        visits = self._latest_visits(most)
        if not now.closed:
            waiting = "V waits for the end of the episode"
            return [f"{name(v.state)} paid {number(v.reward)}; {waiting}" for v in visits[:1]]
        lines, after, gamma = [], now.rest, number(self.agent.rates.gamma)
        if after:
            lines.append(f"Cut short: V(s′) = {number(after)} stands in for the rest of the return")
        for visit in visits:
            earned, count = visit.earned, visit.samples
            line = f"{name(visit.state)}: return = {number(visit.reward)} + {gamma} × {term(after)}"
            mean = f"({count:,} × {term(visit.before)} + {term(earned)}) / {count + 1:,}"
            mean += f" = {number((count * visit.before + earned) / (count + 1))}"
            fate = f"V = {mean}" if visit.counts else "not its first visit"
            lines.append(f"{line} = {number(earned)};  {fate}")
            after = earned
        return lines + [f"… and {now.length - most:,} earlier"] * int(now.length > most)

    def panels(self, state: int | None = None) -> list[Panel]:
        name, closed = self.game.layout.state_name, self.agent.now.closed
        rows = (
            Row(
                (name(v.state), number(v.reward), number(v.earned) if closed else "?"),
                muted=not v.counts,
            )
            for v in self._latest_visits(_ROWS)
        )
        purpose = "The episode so far, newest first. The returns are not known until it ends."
        episode = Panel("episode", purpose, ("state", "reward", "return"), tuple(rows))
        return [episode, self.values_panel(state)]


class PassiveTdLearner(PassiveLearner):
    name = "passive-td"
    about = "Follows a fixed policy, and moves V(s) towards r + γ·V(s′) after each step."
    agent: PassiveTd

    def __init__(self, game: Game, settings: Settings, seed: int, loans: Loans) -> None:
        super().__init__(game, settings, seed, loans)
        trace = new_trace(settings["traces"], min(len(self.worth), LONGEST_TRACE))
        self.agent = PassiveTd(
            self.policy, self.worth, self.samples, trace, Rates.new(), Glance.new()
        )

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        assert isinstance(game, World)
        rates = [ALPHA, ALPHA_DECAY.at(20), GAMMA.at(game.gamma), LAMBDA.at(0.0)]
        return [*rates, POLICY, TRACES, INITIAL]

    def retune(self) -> None:
        super().retune()
        rates, settings = self.agent.rates, self.settings
        rates.alpha, rates.alpha_decay = settings["alpha"], settings["alpha_decay"]
        rates.gamma, rates.fade = settings["gamma"], fade_of(settings)

    def rates_now(self) -> dict[str, float]:
        rates, earlier = self.agent.rates, max(0, self.samples[self.agent.last.state] - 1)
        return {"alpha": decayed(rates.alpha, earlier, rates.alpha_decay)}

    def eligible(self, most: int = 64) -> list[Eligible]:
        name = self.game.layout.state_name
        return td_working.strongest(self.agent.trace, lambda choice: name(choice[0]), most)

    def explain(self, most: int = 8) -> list[str]:
        trace, last, name = self.agent.trace, self.agent.last, self.game.layout.state_name
        if not trace.now.length:
            return []
        symbols, numbers = "r", number(last.reward)
        if not last.terminated:
            symbols += f" + γ·V({name(last.next_state)})"
            numbers += f" + {number(last.gamma)} × {term(last.future)}"
        delta = difference(last.error, last.value)
        error = number(delta, signed=True) + "  (the end)" * bool(last.terminated)
        lines = [
            f"δ = {symbols} − V({name(last.state)}) = {numbers} − {term(last.value)} = {error}"
        ]
        for place in td_working.strongest_places(trace)[:most]:
            crumb = trace.crumbs[place]
            change = td_working.product(last.alpha * crumb.pace, delta, crumb.eligibility)
            lines.append(
                f"V({name(crumb.first)}) += α·δ·e = {change} → {number(self.worth[crumb.first])}"
            )
        return lines + [f"… and {trace.now.length - most} fainter"] * int(trace.now.length > most)

    def panels(self, state: int | None = None) -> list[Panel]:
        return [self.values_panel(state)]
