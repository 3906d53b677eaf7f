"""The agents that learn a model of the world and plan in it."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from rlplay.agents.exploration import new_epsilon_greedy
from rlplay.agents.learner import Learner, Loans, Panel
from rlplay.agents.settings import (
    ALPHA,
    ALPHA_DECAY,
    EPSILON_DECAY,
    GAMMA,
    Number,
    OneOf,
    Setting,
    Settings,
)
from rlplay.agents.worlds import model_working
from rlplay.agents.worlds.dyna import REMEMBERED, Dyna, Lesson, Pace, Repertoire
from rlplay.agents.worlds.e3 import Daring, ExploreOrExploit, Frontier
from rlplay.agents.worlds.hopes import (
    best_imaginable,
    exploration_choice,
    off_policy_epsilon,
    optimistic_start,
)
from rlplay.agents.worlds.model import model_width, new_model
from rlplay.agents.worlds.model_based import ModelBased, Sample
from rlplay.agents.worlds.plan import Plan, new_plan
from rlplay.kernels.records import Flags, Floats
from rlplay.rules.games import Game, World
from rlplay.rules.mdp import Walk, new_walk

_SAVING_STEPS = 100
PLANNING = Number(
    "planning",
    f"Backups for each real step. Those not needed are saved up, for {_SAVING_STEPS} steps.",
    3,
    True,
    high=10_000,
    whole=True,
)
IMAGINING = replace(PLANNING, help="Imagined steps after each real one.", default=5)
TOLERANCE = Number(
    "tolerance", "The share of a value by which the plan may be out of date.", 0.002, True
)
SAMPLING = OneOf(
    "sampling",
    "acting follows the plan; restarts puts it down in any state, to try one action there.",
    "acting",
    options=("acting", "restarts"),
)
KNOWN = Number(
    "known", "Tries after which an action counts as known.", 500, True, "m", 1, 1e9, whole=True
)
OPTIMISM = Number(
    "optimism",
    "What an unknown action is taken to be worth: the most there is.",
    0,
    low=-1e9,
    high=1e9,
)
REACH = Number(
    "reach",
    "It explores while its discounted chance of reaching the unknown is above this.",
    1e-4,
    True,
)
PRIORITISED = OneOf(
    "prioritised",
    "off imagines steps at random; on sweeps backwards from each surprise, largest first.",
    "off",
    options=("off", "on"),
)
_ESCAPE_GAMMA = 0.99  # so that the nearest unknown state is the most attractive
_MOST_SLOTS = 20_000_000


class ModelLearner(Learner):
    """What they share: a model, and a plan that holds their Q-values."""

    hope_setting: ClassVar[str] = "initial"
    saves_backups: ClassVar[bool] = True
    game: World
    env: Walk
    agent: ModelBased | ExploreOrExploit | Dyna

    def __init__(self, game: Game, settings: Settings, seed: int, loans: Loans) -> None:
        super().__init__(game, settings, seed, loans)
        self.env = new_walk(self.game.mdp, self.game.step_limit, seed)
        self.model = new_model(self.game)
        self.plan = new_plan(self.model, settings.get(self.hope_setting, 0))
        self.explorer = new_epsilon_greedy(self.game.mdp.max_actions, seed)
        self.futures = np.zeros(self.model.width)
        self.agent = self.assemble()

    def assemble(self) -> ModelBased | ExploreOrExploit | Dyna:
        return ModelBased(self.model, self.plan, self.explorer, False, Sample.new(), self.futures)

    @classmethod
    def objection(cls, game: Game) -> str | None:
        if not isinstance(game, World):
            return "it counts what follows every state, and checkers has far too many"
        if game.legal.size * model_width(game) > _MOST_SLOTS:
            return f"its model would need room for over {_MOST_SLOTS:,} outcomes"
        return None

    def retune(self) -> None:
        self.explorer.rates.epsilon = self.settings.get("epsilon", 0)
        self.explorer.rates.epsilon_decay = self.settings.get("epsilon_decay", 0)
        self.set_terms(self.plan, self.settings["gamma"])

    def set_terms(self, plan: Plan, gamma: float) -> None:
        terms, settings = plan.terms, self.settings
        before = terms.gamma, terms.known, terms.tolerance
        terms.gamma, terms.known = gamma, settings.get("known", 1)
        terms.budget, terms.tolerance = settings["planning"], settings["tolerance"]
        terms.savings = _SAVING_STEPS * terms.budget * self.saves_backups
        if before != (terms.gamma, terms.known, terms.tolerance):
            plan.reopen(self.model)

    def world_changed(self) -> None:
        self.model.doubt()
        self.plan.reopen(self.model)

    def is_sound(self, playing: bool) -> bool:
        last, (states, actions) = self.agent.last, self.model.tries.shape
        return (
            0 <= last.state < states
            and 0 <= last.next_state < states
            and 0 <= last.action < actions
        )

    def q_table(self) -> Floats:
        return self.plan.q

    def rates_now(self) -> dict[str, float]:
        return {"epsilon": self.explorer.current_epsilon()} if "epsilon" in self.settings else {}

    def explain(self, most: int = 8) -> list[str]:
        last = self.agent.last
        return model_working.revision(self.game, self.model, self.plan, last, self.futures)[:most]

    def panels(self, state: int | None = None) -> list[Panel]:
        if state is None:
            state = self.agent.last.state if self.agent.last.taken else self.env.now.state
        return [
            model_working.model_panel(self.game, self.model, state),
            model_working.agenda_panel(self.game, self.plan),
        ]

    def unknown_states(self) -> Flags | None:
        unknown = self.game.legal & (self.model.tries < self.plan.terms.known)
        return np.asarray(unknown.any(axis=1))

    def progress_in_words(self) -> str:
        acting = np.count_nonzero(self.model.action_counts)
        return f"knows {acting - np.count_nonzero(self.unknown_states()):,} of {acting:,} states"  # type: ignore[arg-type]


class ModelBasedLearner(ModelLearner):
    name = "model-based"
    about = "Counts where each action leads, normalises that into T and R, and solves the result."

    def assemble(self) -> ModelBased:
        surveying = self.settings["sampling"] == "restarts"
        if surveying:
            starts = np.flatnonzero(self.model.action_counts).astype(np.int32)
            shares = np.arange(1, len(starts) + 1) / len(starts)
            anywhere = self.game.mdp._replace(start_states=starts, start_cumulative=shares)
            self.env = self.env._replace(mdp=anywhere, step_limit=1)
        last = Sample.new()
        return ModelBased(self.model, self.plan, self.explorer, surveying, last, self.futures)

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        assert isinstance(game, World)
        exploring = [off_policy_epsilon(game), EPSILON_DECAY, optimistic_start(game, chosen)]
        choice = exploration_choice(game, chosen, with_bonus=False)
        return [GAMMA.at(game.gamma), choice, *exploring, SAMPLING, PLANNING, TOLERANCE]

    def status(self) -> str:
        tried = np.count_nonzero(self.model.tries[self.game.legal])
        return f"has tried {tried:,} of {np.count_nonzero(self.game.legal):,} actions"


class RMax(ModelLearner):
    name = "r-max"
    about = (
        "Assumes the best of what it has not tried enough, and replans. Some courses call it E³."
    )
    hope_setting = "optimism"
    watching_speed = 200
    learns_from_records = False

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        assert isinstance(game, World)
        optimism = OPTIMISM.at(best_imaginable(game, chosen))
        return [GAMMA.at(game.gamma), KNOWN, optimism, PLANNING, TOLERANCE]

    def status(self) -> str:
        aim = model_working.aim(self.game, self.model, self.plan, self.env.now.state)
        return " · ".join(filter(None, (aim, self.progress_in_words())))


class E3(ModelLearner):
    name = "e3"
    about = (
        "E³ proper: tries each action in turn until a state is known, then explores or exploits."
    )
    watching_speed = 200
    learns_from_records = False
    agent: ExploreOrExploit

    def assemble(self) -> ExploreOrExploit:
        escape = new_plan(self.model, hope=1)
        escape.terms.pay = 0
        escape.terms.whole_states = self.plan.terms.whole_states = True
        parts = self.model, self.plan, escape, self.explorer
        return ExploreOrExploit(*parts, Daring.new(), Frontier.new(), Sample.new(), self.futures)

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        assert isinstance(game, World)
        return [GAMMA.at(game.gamma), KNOWN, REACH, PLANNING, TOLERANCE]

    def retune(self) -> None:
        if self.settings["known"] > self.plan.terms.known:
            self.agent.frontier.state = 0  # look again
        super().retune()
        self.set_terms(self.agent.escape, _ESCAPE_GAMMA)
        self.agent.rates.reach = self.settings["reach"]

    def world_changed(self) -> None:
        super().world_changed()
        self.agent.escape.reopen(self.model)

    def explain(self, most: int = 8) -> list[str]:
        decision = model_working.decision(self.game, self.agent, self.env.now.state)
        return [*super().explain(most - 1), *decision] if self.agent.last.taken else []

    def status(self) -> str:
        state = self.env.now.state
        doing = ("wandering", "exploring", "exploiting")[self.agent.mode(state)]
        return f"{doing} · " * bool(self.model.action_counts[state]) + self.progress_in_words()


class DynaQ(ModelLearner):
    name = "dyna-q"
    about = (
        "Q-learning that also replays steps from a learned model, so each real one goes further."
    )
    saves_backups = False
    agent: Dyna

    def assemble(self) -> Dyna:
        tried = np.zeros((self.model.tries.size, 2), np.int32)
        memory = tried, Repertoire.new(), Sample.new(), Lesson.array(REMEMBERED)
        return Dyna(self.model, self.plan, self.explorer, Pace.new(), *memory)

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        assert isinstance(game, World)
        exploring = [off_policy_epsilon(game), EPSILON_DECAY, optimistic_start(game, chosen)]
        choice = exploration_choice(game, chosen, with_bonus=False)
        planning = [IMAGINING, PRIORITISED, TOLERANCE]
        return [ALPHA, ALPHA_DECAY, GAMMA.at(game.gamma), choice, *exploring, *planning]

    def retune(self) -> None:
        super().retune()
        rates = self.agent.rates
        rates.alpha, rates.alpha_decay = self.settings["alpha"], self.settings["alpha_decay"]
        rates.prioritised = self.settings["prioritised"] == "on"

    def rates_now(self) -> dict[str, float]:
        decaying = self.agent.last.taken and self.agent.rates.alpha_decay
        alpha = self.agent.lessons[0].alpha if decaying else self.agent.rates.alpha
        return {"alpha": alpha} | super().rates_now()

    def explain(self, most: int = 8) -> list[str]:
        return model_working.lessons(self.game, self.agent, most)

    def panels(self, state: int | None = None) -> list[Panel]:
        model, agenda = super().panels(state)
        return [model, agenda] if self.agent.rates.prioritised else [model]

    def unknown_states(self) -> Flags | None:
        return None

    def status(self) -> str:
        legal = self.game.legal  # an edit may have walled up some that it tried
        known = np.count_nonzero(self.model.filled[legal])
        return f"remembers {known:,} of {np.count_nonzero(legal):,} actions"
