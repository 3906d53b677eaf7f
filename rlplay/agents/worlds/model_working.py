"""Writes out what the model-based agents have learned, and what they did with the last step."""

from rlplay.agents.learner import Panel, Row
from rlplay.agents.worlds.dyna import Dyna, Lesson
from rlplay.agents.worlds.e3 import EXPLORING, WANDERING, ExploreOrExploit
from rlplay.agents.worlds.footing import action_label, choice_name
from rlplay.agents.worlds.model import Model
from rlplay.agents.worlds.model_based import Sample
from rlplay.agents.worlds.plan import Plan
from rlplay.kernels.records import Floats
from rlplay.rules.games import World
from rlplay.rules.mdp import outcomes_of
from rlplay.text import number, term

_MOST_ROWS, _MOST_TERMS, _FARTHEST_AIM = 64, 8, 300


def revision(world: World, model: Model, plan: Plan, last: Sample, futures: Floats) -> list[str]:
    """Count, normalise, solve."""
    if not last.taken:
        return []
    state, action, name_of = last.state, last.action, world.layout.state_name
    name, tries = choice_name(world, state, action), int(model.tries[state, action])
    outcomes = [model.outcomes[slot] for slot in model.slots(state, action)]
    shown = outcomes[:_MOST_TERMS]
    rest = " …" * (len(outcomes) > len(shown))
    counts = ", ".join(
        f"{name_of(int(o.next_state))}: {o.chance * tries:.6g}/{tries}" for o in shown
    )
    lines = [
        f"{name} led to {name_of(last.next_state)} for {number(last.reward)}. T = {counts}{rest}"
    ]

    if plan.knows(model, state, action):
        gamma = plan.terms.gamma
        total = sum(o.chance * (o.reward + gamma * futures[i]) for i, o in enumerate(outcomes))
        terms = " + ".join(
            f"{number(o.chance)} × ({number(o.reward)} + {number(gamma)} × {term(futures[i])})"
            for i, o in enumerate(shown)
        )
        lines.append(f"Q({name}) = Σ T·(R + γ·V) = {terms}{rest} = {number(total)}")
    else:
        so_far = model.fewest_tries(state) if plan.terms.whole_states else tries
        lines.append(
            f"Q({name}) stays {number(plan.terms.hope)} until it is known: "
            f"{so_far} of {plan.terms.known} tries" + " each" * bool(plan.terms.whole_states)
        )
    return lines + _sweeping(plan)


def _sweeping(plan: Plan) -> list[str]:
    backups, waiting = plan.now.backups, plan.agenda.now.waiting
    if not backups and not waiting:
        return []
    state = f"{waiting:,} states wait their turn" if waiting else "the plan is up to date"
    return [f"Replanned with {backups:,} backup{'s' * int(backups != 1)}; {state}"]


def lessons(world: World, dyna: Dyna, most: int) -> list[str]:
    count = min(dyna.now.lessons, len(dyna.lessons), most)
    lines = [
        f"{'imagined' if place else 'real':<8} {_q_update(world, dyna.lessons[place])}"
        for place in range(count)
    ]
    if dyna.now.lessons > count:
        lines.append(f"… and {dyna.now.lessons - count:,} more imagined")
    return lines + (_sweeping(dyna.plan) if dyna.rates.prioritised else [])


def _q_update(world: World, lesson: Lesson) -> str:
    after = lesson.q + lesson.alpha * (lesson.reward + lesson.gamma * lesson.future - lesson.q)
    sample = f"{number(lesson.reward)} + {number(lesson.gamma)} × {term(lesson.future)}"
    return (
        f"Q({choice_name(world, lesson.state, lesson.action)}) ← {number(lesson.q)}"
        f" + {number(lesson.alpha)} × ({sample} − {term(lesson.q)}) = {number(after)}"
    )


def decision(world: World, e3: ExploreOrExploit, state: int) -> list[str]:
    if not e3.model.action_counts[state]:
        return []
    name, mode = world.layout.state_name(state), e3.mode(state)
    if mode == WANDERING:
        return [f"{name} is unknown → wander: take the action tried least"]
    chance, reach = number(e3.chance_of_escape(state)), number(e3.rates.reach)
    verdict = f"> {reach} → explore" if mode == EXPLORING else f"≤ {reach} → exploit"
    return [f"{name} is known. Chance of reaching the unknown: {chance} {verdict}"]


def aim(world: World, model: Model, plan: Plan, state: int) -> str:
    """Where the plan leads from `state`, if each action does what it most often has."""
    if not model.action_counts[state]:
        return ""
    passed: set[int] = set()
    while model.action_counts[state] and state not in passed and len(passed) < _FARTHEST_AIM:
        action = int(plan.q[state, : model.action_counts[state]].argmax())
        if not plan.knows(model, state, action) or not model.filled[state, action]:
            name = world.layout.state_name(state)
            return f"exploring: making for {name}" if passed else f"exploring {name}"
        passed.add(state)
        outcomes = (model.outcomes[slot] for slot in model.slots(state, action))
        state = int(max(outcomes, key=lambda outcome: outcome.chance).next_state)
    return "exploiting" if len(passed) < _FARTHEST_AIM else "travelling"


def model_panel(world: World, model: Model, state: int) -> Panel:
    """The truth here is for the person watching. The agent never sees it."""
    rows = []
    for action in range(world.mdp.action_counts[state]):
        tries = model.tries[state, action]
        true = {there: (t, r) for there, t, r in outcomes_of(world.mdp, state, action)}
        seen = (model.outcomes[slot] for slot in model.slots(state, action))
        learned = {int(o.next_state): (o.chance, o.reward) for o in seen}
        likeliest_first = sorted(learned | true, key=lambda there: -(learned | true)[there][0])
        for place, there in enumerate(likeliest_first):
            label = ("", "") if place else (action_label(world, state, action), f"{tries:,}")
            (t, r), (true_t, true_r) = _pair(learned.get(there)), _pair(true.get(there))
            cells = *label, world.layout.state_name(there), t, true_t, r, true_r
            rows.append(Row(cells, muted=there not in learned))
    purpose = (
        "What each action has led to from here, beside the truth, which the agent cannot see. "
        "T is the share of the n tries that led to s′, and R is their mean reward."
    )
    headers = "a", "n", "s′", "T", "true", "R", "true"
    return Panel(
        f"model of {world.layout.state_name(state)}", purpose, headers, tuple(rows[:_MOST_ROWS])
    )


def _pair(outcome: tuple[float, float] | None) -> tuple[str, str]:
    if outcome is None:
        return "·", "·"
    return f"{outcome[0]:.2f}", f"{outcome[1]:.4g}".replace("-", "−")


def agenda_panel(world: World, plan: Plan) -> Panel:
    states, urgency = plan.agenda.in_order(16), plan.agenda.urgency
    largest = max(urgency[states], default=0) or 1
    rows = (
        Row((world.layout.state_name(s), number(urgency[s])), urgency[s] / largest) for s in states
    )
    purpose = (
        "The states waiting for a backup, by how far their values may be out of date. "
        "It is empty when the plan agrees with the model."
    )
    return Panel("to replan", purpose, ("state", "drift"), tuple(rows))
