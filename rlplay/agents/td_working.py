"""Writes out the last temporal-difference update, with the numbers that it really used."""

from collections.abc import Callable

import numpy as np

from rlplay.agents.footing import Footing
from rlplay.agents.learner import Eligible
from rlplay.agents.td import TemporalDifference
from rlplay.agents.traces import Trace
from rlplay.kernels.records import columns
from rlplay.rules.environment import Choice
from rlplay.text import difference, number, term


def strongest_places(trace: Trace) -> list[int]:
    eligibility = columns(trace.crumbs)["eligibility"][: trace.now.length]
    return list(np.argsort(-np.abs(eligibility), kind="stable"))


def strongest(trace: Trace, name_of: Callable[[Choice], str], most: int) -> list[Eligible]:
    places = strongest_places(trace)[:most]
    choices = [trace.choice_at(place) for place in places]
    return [
        Eligible(name_of(choice), float(trace.crumbs[place].eligibility), choice)
        for place, choice in zip(places, choices, strict=True)
    ]


def rates_now(agent: TemporalDifference) -> dict[str, float]:
    newest = strongest_places(agent.trace)[:1]
    pace = agent.trace.crumbs[newest[0]].pace if newest and agent.rates.alpha_decay else 1.0
    return {"alpha": agent.rates.alpha * pace, "epsilon": agent.explorer.current_epsilon()}


@np.errstate(over="ignore")  # looking up a position hashes it, which wraps round on purpose
def written_out(agent: TemporalDifference, footing: Footing, future: str, most: int) -> list[str]:
    if agent.trace.now.length == 0:
        return []
    changes = (_feature_changes if footing.features else _entry_changes)(agent, footing, most)
    return [_error(agent, footing, future), *changes]


def product(alpha: float, error: float, amount: float) -> str:
    result = number(alpha * error * amount, signed=True)
    return f"{number(alpha)} × {term(error)} × {term(amount)} = {result}"


def _shown_error(agent: TemporalDifference) -> float:
    return difference(agent.last.error, agent.last.q)


def _error(agent: TemporalDifference, footing: Footing, future: str) -> str:
    last = agent.last
    q = f"Q({footing.name_of((last.first, last.second, last.third))})"
    notes = ["the end"] * bool(last.terminated) + ["out of time"] * bool(last.truncated)
    if last.terminated:
        symbols, numbers = "r", number(last.reward)
    else:
        sign = "+" if last.side > 0 else "−"
        if bonus := footing.bonus:
            future = future.replace("Q(s′", "f(s′")
            notes.append(f"f = Q + {bonus:g}/(n + 1)")
        if (depth := footing.search_depth()) > 1:
            notes.append(f"max Q by a {depth}-ply search")
        symbols = f"r {sign} γ·{future}"
        numbers = f"{number(last.reward)} {sign} {number(last.gamma)} × {term(last.future)}"
    if last.explored:
        notes.append(
            "exploring" + ", trace cut" * bool(agent.rates.fade and not agent.rates.on_policy)
        )
    aside = f"  ({'; '.join(notes)})" if notes else ""
    error = number(_shown_error(agent), signed=True)
    return f"δ = {symbols} − {q} = {numbers} − {term(last.q)} = {error}{aside}"


def _entry_changes(agent: TemporalDifference, footing: Footing, most: int) -> list[str]:
    trace, last, lines = agent.trace, agent.last, []
    places = strongest_places(trace)
    for place in places[:most]:
        choice, crumb = trace.choice_at(place), trace.crumbs[place]
        name, alpha = footing.name_of(choice), last.alpha * crumb.pace
        change = product(alpha, _shown_error(agent), crumb.eligibility)
        if not (amounts := footing.amounts(choice)):
            lines.append(f"Q({name}) is that of the captures that follow: nothing to change")
        elif footing.store == "patterns":
            lines.append(f"{name}: {len(amounts)} weights += α·δ·e·f, α·δ·e = {change}")
        else:
            lines.append(f"Q({name}) += α·δ·e = {change} → {number(agent.values.q(choice))}")
    return lines + [f"… and {len(places) - most} fainter"] * (len(places) > most)


def _feature_changes(agent: TemporalDifference, footing: Footing, most: int) -> list[str]:
    """A weight's eligibility is its feature, summed along the trace."""
    trace, last = agent.trace, agent.last
    places = strongest_places(trace)
    pace = trace.crumbs[places[0]].pace
    eligibility = np.zeros(len(footing.features))
    for place in places:
        crumb = trace.crumbs[place]
        if amounts := footing.amounts(trace.choice_at(place)):
            eligibility += np.array(amounts) * crumb.eligibility * crumb.pace / pace
    alpha, symbol = last.alpha * pace, "e" if agent.rates.fade else "f"
    error = _shown_error(agent)
    lines = [
        f"w({name}) += α·δ·{symbol} = {product(alpha, error, amount)} → {number(weight)}"
        for name, amount, weight in zip(footing.features, eligibility, footing.weights, strict=True)
        if amount
    ]
    more = [f"… and {len(lines) - most} more"] * (len(lines) > most)
    return lines[:most] + more or ["No feature is active here: nothing to change"]
