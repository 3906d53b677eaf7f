"""A planner's last sweep, written out with the numbers that it used."""

from dataclasses import dataclass

from rlplay.agents.learner import Panel, Row
from rlplay.agents.planning.sweeps import DIARY_LENGTH, EVALUATE, IMPROVE, MAXIMISE, Sweeps
from rlplay.agents.worlds.footing import action_label, choice_name
from rlplay.rules.games import World
from rlplay.rules.mdp import outcomes_of
from rlplay.text import number, term

_KINDS = {MAXIMISE: "max", EVALUATE: "evaluate", IMPROVE: "improve"}
_MOST_TERMS, _MOST_ROWS = 6, 64


@dataclass(frozen=True)
class Working:
    world: World
    sweeps: Sweeps
    writes_q: bool

    def lines(self, most: int) -> list[str]:
        """The update of the state that changed most, then the sum behind each of its Q-values."""
        state = int(self.sweeps.latest_sweep().where)
        actions = range(self.world.mdp.action_counts[state])
        if not self.sweeps.now.sweeps or not actions:
            return []
        policy, q = self.sweeps.policy[state], self.sweeps.q[state]
        foremost = sorted(actions, key=lambda action: (-policy[action], -q[action]))
        sums = [self._sum(state, action) for action in foremost[:most]]
        if self.writes_q:
            return ["Q(s, a) ← Σ T × (R + γ × max Q(s′, a′))", *sums]
        return [self._update(state), *sums]

    def _update(self, state: int) -> str:
        sweeps, name = self.sweeps, self.world.layout.state_name(state)
        kind, q = sweeps.latest_sweep().kind, sweeps.q[state, : self.world.mdp.action_counts[state]]
        if kind == IMPROVE:
            chosen = (action_label(self.world, state, a) for a in sweeps.policy[state].nonzero()[0])
            verb = "←" if sweeps.latest_sweep().changed else "stays"
            return f"π({name}) {verb} argmax Q = {' '.join(chosen)}"
        if kind == MAXIMISE:
            working = f"max Q = max({', '.join(map(number, q))})"
        else:
            pairs = zip(sweeps.policy[state], q, strict=False)
            working = "Σ π·Q = " + " + ".join(f"{number(p)} × {term(v)}" for p, v in pairs if p)
        change = f"{number(sweeps.values[state])}  (was {number(sweeps.before[state])})"
        return f"V({name}) ← {working} = {change}"

    def _sum(self, state: int, action: int) -> str:
        gamma, before = number(self.sweeps.latest_sweep().gamma), self.sweeps.before
        outcomes = outcomes_of(self.world.mdp, state, action)
        terms = [
            f"{number(chance)} × ({number(reward)} + {gamma} × {term(before[there])})"
            for there, chance, reward in outcomes[:_MOST_TERMS]
        ]
        working = " + ".join(terms + ["…"] * (len(outcomes) > _MOST_TERMS))
        sign, total = "←" if self.writes_q else "=", number(self.sweeps.q[state, action])
        return f"Q({choice_name(self.world, state, action)}) {sign} {working} = {total}"

    def sweeps_panel(self) -> Panel:
        rows, done = [], int(self.sweeps.now.sweeps)
        for count in range(done, max(0, done - DIARY_LENGTH), -1):
            sweep = self.sweeps.diary[(count - 1) % DIARY_LENGTH]
            numbers = number(sweep.largest_change), number(sweep.start_value)
            cells = f"{count:,}", _KINDS[sweep.kind], f"{sweep.changed:,}", *numbers
            rows.append(Row(cells, muted=not sweep.changed))
        purpose = (
            "The latest sweeps: how many states changed, the largest change, and the value of the "
            "start. An improvement changes actions, not values. When nothing changes, it is done."
        )
        return Panel("sweeps", purpose, ("k", "kind", "states", "change", "start"), tuple(rows))

    def backup_panel(self, state: int | None) -> Panel:
        world, sweeps, rows = self.world, self.sweeps, []
        state = int(sweeps.latest_sweep().where) if state is None else state
        q = sweeps.q[state, : world.mdp.action_counts[state]]
        for action, value in enumerate(q):
            label, total = action_label(world, state, action), number(value)
            idle = (
                value < q.max() if sweeps.now.kind == MAXIMISE else not sweeps.policy[state, action]
            )
            for there, chance, reward in outcomes_of(world.mdp, state, action):
                numbers = map(number, (chance, reward, sweeps.before[there]))
                cells = label, world.layout.state_name(there), *numbers, total
                rows.append(Row(cells, muted=bool(idle)))
                label = total = ""
        future = "max Q′" if self.writes_q else "V(s′)"
        purpose = (
            f"The look-ahead from one state: Q adds up T × (R + γ × {future}) over where an action "
            "can lead, with the values of the sweep before. Actions that do not count are dim."
        )
        title, headers = f"backup {world.layout.state_name(state)}", ("a", "s′", "T", "R", future)
        return Panel(title, purpose, (*headers, "Q"), tuple(rows[:_MOST_ROWS]))
