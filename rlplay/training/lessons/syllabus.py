"""The lessons, in the order of the lectures. A test checks each `answer` over many seeds."""

import numpy as np

from rlplay.agents.settings import Settings
from rlplay.errors import unknown
from rlplay.kernels.records import Ints
from rlplay.rules.mdp import Walk
from rlplay.training.lessons.lesson import Gauge, Lesson, Side
from rlplay.training.run import Run

_PLAIN: Settings = {"preset": "textbook", "alpha": 0.5, "epsilon": 0.1}
_AVERAGING: Settings = {"alpha": 1, "alpha_decay": 1}  # α = 1/n
_FIRST, _SECOND, _NEITHER = range(3)


def _larger(first: float, second: float) -> int:
    """Within a tenth of each other is about the same."""
    if abs(first - second) <= 0.1 * max(abs(first), abs(second)):
        return _NEITHER
    return _FIRST if first > second else _SECOND


def _smaller(first: float, second: float) -> int:
    return _larger(second, first)


def _which(first: bool, second: bool) -> int:
    """Only the first, only the second, both, or neither."""
    return [(True, False), (False, True), (True, True), (False, False)].index((first, second))


def _late_return(run: Run) -> float:
    rewards = run.curve.reward
    return float(rewards[len(rewards) // 2 :].mean())


_CHANGED = Gauge("Q-values changed", lambda run: float(np.count_nonzero(run.tables.q)))
_TRIED = Gauge("Different actions taken", lambda run: float(np.count_nonzero(_visits(run))))
_ERROR = Gauge("Error against the exact values", lambda run: run.measure().error, ".2f")
_SCORE = Gauge("Policy, from random 0 to optimal 1", lambda run: run.measure().score or 0, ".2f")


def _visits(run: Run) -> Ints:
    assert isinstance(run.learner.env, Walk)
    return run.learner.env.visits


_LESSONS = (
    Lesson(
        name="credit",
        title="Who gets the credit?",
        idea="A reward often comes long after the moves that earned it. This agent knows nothing: "
        "every Q-value is 0, and only the two exits pay.",
        question="It wanders until it leaves by an exit. How many Q-values will have changed?",
        options=("None: it is too soon", "One for each action that it took", "Only one"),
        answer=2,
        moral="Q-learning compares each step only with the next. Until the exit, that was 0 "
        "against 0. The next episode can pass the news back one more step, and so on. Deciding "
        "which moves deserve a late reward is the credit assignment problem.",
        game="book",
        sides=(Side("q-learning", "q-learning", _PLAIN),),
        speed=10,
        page="last update",
        gauges=(_TRIED, _CHANGED),
        outcome=lambda tried, changed: 2 if changed == 1 else 1 if changed else 0,
    ),
    Lesson(
        name="planning",
        title="Planning needs no experience",
        idea="If you know where actions lead and what they pay, you need not try them. Value "
        "iteration sweeps over all the cells, and gives each the worth of its best next step.",
        question="Values begin at 0. Which sweep first gives the start, 1,1, a value above 0?",
        options=("The first", "The sixth", "Only a later one, once the rest have settled"),
        answer=1,
        moral="After k sweeps, a value is the most that can be earned in k steps. The start is "
        "five moves and an exit from the +1. Learners have to reach these same values without "
        "being told the rules.",
        game="book",
        sides=(Side("value-iteration", "value-iteration", {}),),
        steps=8,
        speed=1,
        page="last update",
        gauges=(Gauge("Sweeps to reach the start", lambda run: 1 + sum(run.curve.reward <= 0)),),
        outcome=lambda sweeps: 0 if sweeps < 6 else 1 if sweeps == 6 else 2,
    ),
    Lesson(
        name="models",
        title="With a model, or without",
        idea="A model-based agent counts where its actions lead, then plans in what it has "
        "counted. A model-free one uses each step for one update, then forgets it.",
        question="Each gets 4,000 steps in this maze. Which will reach the exit more often?",
        options=("Model-based", "Model-free", "About the same: they get as much experience"),
        answer=0,
        moral="Both are lost until they stumble on the exit. Then the model spreads that one "
        "reward through the whole maze, while Q-learning moves it one cell a trip. The price is "
        "memory for the model, and time to plan.",
        game="dyna-maze",
        sides=(
            Side("model-based", "model-based", {"preset": "textbook", "epsilon": 0.1}),
            Side("model-free", "q-learning", _PLAIN),
        ),
        steps=4000,
        speed=300,
        page="length",
        gauges=(Gauge("Trips to the exit", lambda run: run.episodes),),
        outcome=_larger,
    ),
    Lesson(
        name="evaluation",
        title="Wait for the end, or guess?",
        idea="Both agents walk the same random path, and learn only what each cell is worth. "
        "Direct evaluation averages real returns. TD moves each guess towards the next cell's.",
        question="After 200 steps and many falls, which will have marked the edge as bad?",
        options=("Only direct evaluation", "Only TD", "Both", "Neither"),
        answer=1,
        moral="A return is known only when the episode ends, and a random walk here takes "
        "thousands of steps. TD learns from every step, by leaning on its neighbour's guess. "
        "The price is that its values are biased for as long as those guesses are wrong.",
        game="cliff",
        sides=(Side("direct", "direct-eval", {}), Side("TD", "passive-td", {})),
        steps=200,
        speed=20,
        page="last update",
        gauges=(Gauge("Cells valued below −10", lambda run: sum(run.tables.values < -10)),),
        outcome=lambda direct, td: _which(direct > 0, td > 0),
    ),
    Lesson(
        name="regret",
        title="The price of exploring",
        idea="Regret is all that you have lost by not always choosing best. One diner picks at "
        "random 3 days in 10. The other adds k/(n + 1) to a place that it has tried n times.",
        question="Both will find the best lunch. After 2,000 days, who will have less regret?",
        options=("The one with the bonus", "The random one", "About the same"),
        answer=0,
        moral="Random exploring goes on paying for lunches that it knows are bad, so its regret "
        "climbs in a straight line. The bonus fades as a place is tried, so that regret levels "
        "off. Two agents can learn the same policy at very different cost.",
        game="lunch",
        sides=(
            Side("bonus", "q-learning", _AVERAGING | {"exploration": "bonus", "bonus": 60}),
            Side("random", "q-learning", _AVERAGING | {"exploration": "epsilon-greedy"}),
        ),
        steps=2000,
        speed=300,
        page="regret",
        gauges=(Gauge("Regret", lambda run: run.regret),),
        outcome=_smaller,
    ),
    Lesson(
        name="optimism",
        title="Assume the best",
        idea="1 is next door, and 10 is far away. Both agents plan in a learned model. ε-greedy "
        "moves at random one step in ten. R-max never does, but expects 10 from the untried.",
        question="After 500 steps, which will be heading for the 10?",
        options=("Only ε-greedy", "Only R-max", "Both", "Neither"),
        answer=1,
        moral="Once ε-greedy has found the 1, it needs many lucky moves in a row to get away. "
        "R-max plans its way to whatever is unknown, so it either gains or learns. The lecture "
        "notes call this method E³.",
        game="corridor",
        sides=(
            Side("ε-greedy", "model-based", {"preset": "textbook", "epsilon": 0.1}),
            Side("R-max", "r-max", {"known": 1}),
        ),
        steps=500,
        speed=50,
        page="return",
        gauges=(_SCORE,),
        outcome=lambda first, second: _which(first > 0.9, second > 0.9),
    ),
    Lesson(
        name="cliff",
        title="On and off policy",
        idea="A step costs 1 and a fall costs 100. Both agents move at random one step in ten. "
        "Q-learning learns the best path. SARSA learns the worth of what it really does.",
        question="Once they have learned, but still explore, which earns more in an episode?",
        options=("Q-learning: it has the best path", "SARSA", "About the same"),
        answer=1,
        moral="Q-learning is off-policy: it values the edge as if it would never stumble, and then "
        "does. SARSA is on-policy: its values include its own random moves, so it keeps clear. "
        "Without exploring, the edge is better: that is why SARSA's safe path is marked ✗.",
        game="cliff",
        sides=(Side("Q-learning", "q-learning", _PLAIN), Side("SARSA", "sarsa", _PLAIN)),
        steps=12_000,
        speed=1000,
        page="return",
        gauges=(Gauge("Mean return of the later episodes", _late_return),),
        outcome=_larger,
    ),
    Lesson(
        name="traces",
        title="Breadcrumbs",
        idea="With traces, each action leaves a crumb that fades at every step. A surprise then "
        "updates every action that still has one. Both agents will walk the very same path.",
        question="At the exit, λ = 0 changes one Q-value. How many will λ = 0.9 change?",
        options=("One as well", "One for each action that it took", "A trail near the exit"),
        answer=2,
        moral="Each action's share of the credit is its eligibility, which fades by γλ a step. So "
        "one trip teaches a whole stretch of the way. But the crumbs mark what came lately, not "
        "what helped: the detours get credit too.",
        game="dyna-maze",
        sides=(
            Side("no trace", "td-lambda", _PLAIN | {"lambda": 0}),
            Side("trace", "td-lambda", _PLAIN | {"lambda": 0.9}),
        ),
        speed=50,
        seed=4,
        page="eligibility",
        gauges=(_CHANGED, _TRIED),
        outcome=lambda _, changed, tried, __: 0 if changed <= 1 else 2 if changed < tried else 1,
    ),
    Lesson(
        name="features",
        title="Seven numbers, or a table",
        idea="A table learns each cell by itself: 412 numbers here. Approximate Q has a weight for "
        "each of 7 features of a move, such as how far it leaves you from the exit.",
        question="After 5,000 steps, which will have the better policy?",
        options=("The features", "The table: it can be exact", "About the same"),
        answer=0,
        moral="One step teaches the weights about every cell at once, even those never visited. "
        "But they can say only what the features can express, so in the long run the table wins. "
        "Checkers has too many positions for there to be a long run.",
        game="four-rooms",
        sides=(
            Side("features", "approx-q", {"epsilon": 0.1}),
            Side("table", "q-learning", _PLAIN),
        ),
        steps=5000,
        speed=300,
        page="policy",
        gauges=(_SCORE,),
        outcome=_larger,
    ),
    Lesson(
        name="policy-search",
        title="Good play from wrong values",
        idea="Policy search predicts nothing. It nudges one feature's weight up and down, plays "
        "each way on the same luck, and keeps whichever earned most.",
        question="After 100,000 steps, how good will its policy and its Q-values be?",
        options=("Both good", "Both poor", "A good policy, but wrong values"),
        answer=2,
        moral="To choose well, you need only put the actions in the right order. Weights that do "
        "that can be far from those that predict returns. The cost is experience: each nudge takes "
        "many whole episodes to judge.",
        game="book",
        sides=(Side("policy-search", "policy-search", {}),),
        steps=100_000,
        speed=10_000,
        page="nudges",
        gauges=(_SCORE, _ERROR),
        outcome=lambda score, error: 1 if score < 0.7 else 2 if error > 0.2 else 0,
    ),
)
LESSONS = {lesson.name: lesson for lesson in _LESSONS}


def find_lesson(name: str) -> Lesson:
    """By name, or by number."""
    numbered = {str(number): lesson for number, lesson in enumerate(_LESSONS, 1)}
    if lesson := (LESSONS | numbered).get(name.strip().lower()):
        return lesson
    raise unknown("lesson", name, LESSONS)
