"""The agents that learn by the rule in td.py. They differ in their settings and defaults."""

from typing import ClassVar

from rlplay.agents import td_working
from rlplay.agents.checkers.footing import CheckersFooting, checkers_td_settings
from rlplay.agents.checkers.judge import Judge
from rlplay.agents.checkers.worth import worth_panels
from rlplay.agents.exploration import new_epsilon_greedy
from rlplay.agents.footing import Footing
from rlplay.agents.learner import Eligible, Loans, Panel
from rlplay.agents.loop import Progress
from rlplay.agents.settings import LAMBDA, OneOf, Setting, Settings
from rlplay.agents.td import Rates, TemporalDifference, Update
from rlplay.agents.traces import STYLES, new_trace
from rlplay.agents.worlds.features import FeatureLearner
from rlplay.agents.worlds.footing import WorldFooting, world_td_settings
from rlplay.kernels.records import Floats
from rlplay.rules.environment import NO_ACTION
from rlplay.rules.games import Game, World

METHOD = OneOf(
    "method",
    "watkins learns the greedy policy, and cuts traces on exploring; sarsa learns what it does.",
    "watkins",
    options=("watkins", "sarsa"),
)
TRACES = OneOf(
    "traces",
    "A visit sets e(s,a) to 1 (replacing) or adds 1 (accumulating), and e fades by γλ. "
    "per-state, as some courses teach it, keeps one e(s), which fades by λ alone and credits the "
    "action last taken in s.",
    "replacing",
    options=STYLES,
)
STORE = OneOf("values", "Where Q is kept.", "table", options=("table", "features"))


def fade_of(settings: Settings) -> float:
    """What each step multiplies a trace by: γλ, or per state, λ."""
    per_state = settings.get("traces") == "per-state"
    return float(settings["lambda"] * (1 if per_state else settings["gamma"]))


class TdLearner(FeatureLearner):
    fixed: ClassVar[Settings] = {"values": "table", "method": "watkins", "lambda": 0.0}
    rule: ClassVar[type[TemporalDifference]] = TemporalDifference
    agent: TemporalDifference

    def __init__(self, game: Game, settings: Settings, seed: int, loans: Loans) -> None:
        super().__init__(game, settings, seed, loans)
        store = (self.fixed | settings)["values"]
        self.footing: Footing = (
            WorldFooting(game, settings, seed, self.feature_set(game) if store != "table" else None)
            if isinstance(game, World)
            else CheckersFooting(game, store, settings, seed, loans, self.board_features())
        )
        self.env = self.footing.env
        self.agent = self.rule(
            self.footing.values,
            new_trace(settings.get("traces", "replacing"), self.footing.trace_capacity),
            new_epsilon_greedy(self.footing.max_actions, seed),
            Rates.new(look_again=isinstance(game, World)),
            Update.new(next_action=NO_ACTION),
        )

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        store = (cls.fixed | chosen)["values"]
        if not isinstance(game, World):
            return checkers_td_settings(cls.fixed | chosen, cls.board_features())
        features = cls.feature_set(game) if store != "table" else None
        on_policy = METHOD.parse((cls.fixed | chosen)["method"]) == "sarsa"
        return world_td_settings(game, chosen, features, on_policy)

    def retune(self) -> None:
        settings = self.fixed | self.settings
        rates, explorer = self.agent.rates, self.agent.explorer
        rates.alpha, rates.alpha_decay = settings["alpha"], settings["alpha_decay"]
        rates.gamma, rates.on_policy = settings["gamma"], settings["method"] == "sarsa"
        # A search's value already holds what later errors would pass back along the trace.
        rates.fade = fade_of(settings) if self.footing.search_depth() == 1 else 0.0
        explorer.rates.epsilon = settings["epsilon"]
        explorer.rates.epsilon_decay = settings["epsilon_decay"]
        self.footing.retune(settings)

    def advance(self, progress: Progress, steps: int, episodes: int) -> None:
        if isinstance(self.footing, CheckersFooting) and "lookahead" in self.settings:
            after = self.settings["lookahead_after"]
            early = progress.clock.steps < after
            self.footing.foresight.depth = 1 if early else self.settings["lookahead"]
            self.retune()
            steps = min(steps, after) if early else steps
        super().advance(progress, steps, episodes)

    def world_changed(self) -> None:
        assert isinstance(self.footing, WorldFooting)
        if halved_after := self.settings["alpha_decay"]:
            self.footing.cap_counts(halved_after)  # or α may have fallen too far for it to adapt

    def is_sound(self, playing: bool) -> bool:
        trace, last = self.agent.trace, self.agent.last
        choices = [trace.choice_at(place) for place in range(trace.now.length)]
        count = self.env.action_count()
        ready = self.agent.explorer.now.count == count and NO_ACTION <= last.next_action < count
        choices.append((last.first, last.second, last.third))
        return all(map(self.footing.is_possible, choices)) and (ready or not playing)

    def q_table(self) -> Floats:
        assert isinstance(self.footing, WorldFooting)
        return self.footing.q_table(self.footing.weights)

    def judge(self) -> Judge:
        return self.footing.judge if isinstance(self.footing, CheckersFooting) else super().judge()

    def feature_weights(self) -> dict[str, float]:
        return self.footing.named(self.footing.weights)

    def rates_now(self) -> dict[str, float]:
        return td_working.rates_now(self.agent)

    def explain(self, most: int = 8) -> list[str]:
        return td_working.written_out(self.agent, self.footing, self.future_in_symbols(), most)

    def future_in_symbols(self) -> str:
        """How the rule's `future_value` is written."""
        return "Q(s′,a′)" if self.agent.rates.on_policy else "max Q(s′)"

    def eligible(self, most: int = 64) -> list[Eligible]:
        return td_working.strongest(self.agent.trace, self.footing.name_of, most)

    def panels(self, state: int | None = None) -> list[Panel]:
        if self.footing.store == "patterns":
            return worth_panels(self.judge())
        return [self.footing.weights_panel(self.footing.weights)] if self.footing.features else []

    def status(self) -> str:
        return self.footing.familiarity() if isinstance(self.footing, CheckersFooting) else ""


class QLearning(TdLearner):
    name = "q-learning"
    about = "Keeps a table of Q-values, and moves one towards r + γ·max Q after each step."


class Sarsa(TdLearner):
    name = "sarsa"
    about = "Like Q-learning, but learns the value of what it really does, exploring included."
    fixed: ClassVar[Settings] = TdLearner.fixed | {"method": "sarsa"}


class ApproxQ(TdLearner):
    name = "approx-q"
    about = "Q-learning over a few named features, so that one lesson carries to similar states."
    fixed: ClassVar[Settings] = TdLearner.fixed | {"values": "features"}

    @classmethod
    def objection(cls, game: Game) -> str | None:
        return cls.lack_of_features(game)


class TdLambda(TdLearner):
    name = "td-lambda"
    about = "Leaves a fading trace behind it, so that each surprise also teaches the steps before."

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        if isinstance(game, World):
            store, fading = STORE, LAMBDA
        else:
            store = OneOf(STORE.name, STORE.help, "patterns", options=(*STORE.options, "patterns"))
            fading = LAMBDA.at(0.6)
        values = store.parse(chosen.get("values", store.default))
        return [*super().declare(game, chosen | {"values": values}), fading, METHOD, TRACES, store]
