"""`rlplay replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from rlplay.cli.options import AgentName, Assignments, Json, Preset, parse_assignments
from rlplay.cli.output import print_json, print_table, say, warn
from rlplay.text import number

if TYPE_CHECKING:
    from rlplay.training.replay import Answers

_MOST_NOTES, _MOST_ENDS = 5, 20


def replay(
    file: Annotated[Path, Parameter(help="CSV: episode,state,action,next_state,reward.")],
    agent: AgentName,
    /,
    *,
    initial: Annotated[
        Path | None,
        Parameter(
            help="Starting values, as CSV: state,value or state,action,value or feature,weight."
        ),
    ] = None,
    features: Annotated[
        Path | None, Parameter(help="CSV: state,action and a column for each feature.")
    ] = None,
    assignments: Assignments = None,
    preset: Preset = None,
    seed: Annotated[int, Parameter(help="Fixes what dyna-q imagines.")] = 0,
    quiet: Annotated[bool, Parameter(help="Print only the answers.")] = False,
    as_json: Json = False,
) -> None:
    """Learn from written-down episodes, and print each update."""
    from dataclasses import asdict

    from rlplay.api import new_replay

    settings = parse_assignments(assignments, preset)
    session = new_replay(file, agent, settings, initial=initial, features=features, seed=seed)
    notes = session.recording.notes
    for note in notes[:_MOST_NOTES]:
        warn(note)
    if len(notes) > _MOST_NOTES:
        warn(f"… and {len(notes) - _MOST_NOTES:,} more such notes.")
    if as_json:
        totals = {"steps": len(session.recording.transitions), "settings": session.settings}
        print_json(asdict(session.answers()) | totals)
        return
    say(f"{agent}: " + " ".join(f"{name}={value}" for name, value in session.settings.items()))
    recording = session.recording
    if ends := [state for state in recording.states if state not in recording.actions]:
        say(f"Terminal: {', '.join(ends[:_MOST_ENDS])}{', …' * (len(ends) > _MOST_ENDS)}")
    episode = None
    for step, lines in () if quiet else session.updates():
        if step.episode != episode:
            episode = step.episode
            say()
            say(f"Episode {episode}")
        say(f"  {step.state}, {step.action} → {step.next_state}, reward {number(step.reward)}")
        for line in lines:
            say(f"      {line}")
    say()
    _print_answers(session.answers())


def _exact(value: float) -> str:
    """More digits than the working shows, since these are what a student hands in."""
    return f"{value + 0.0:.7g}".replace("-", "−")


def _print_answers(answers: "Answers") -> None:
    if answers.model:
        outcomes = (
            (state, action, there, _exact(learned["T"]), _exact(learned["R"]))
            for state, actions in answers.model.items()
            for action, reached in actions.items()
            for there, learned in reached.items()
        )
        print_table("Learned model", ("s", "a", "s′", "T", "R"), outcomes)
    if answers.weights:
        weights = ((name, _exact(weight)) for name, weight in answers.weights.items())
        print_table("Weights", ("feature", "weight"), weights)
    rows = (
        (
            state,
            _exact(value),
            "   ".join(f"{a} {_exact(q)}" for a, q in answers.q.get(state, {}).items()),
        )
        for state, value in sorted(answers.values.items())
    )
    print_table("Values", ("state", "V", "Q" * bool(answers.q)), rows)
