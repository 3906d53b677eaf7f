"""A run in words: what it is, and the command that repeats it."""

import shlex

from rlplay.agents.registry import settle
from rlplay.agents.settings import Settings
from rlplay.training.run import Run


def changed_settings(run: Run) -> Settings:
    """The fewest settings that give the run's first ones, starting from the defaults."""
    first, learner = run.biography.first_settings, type(run.learner)
    chosen: Settings = {}
    # One choice can move other defaults: values=table moves alpha, and alpha moves alpha_decay.
    while odd := [k for k, v in settle(learner, run.game, chosen).items() if first.get(k, v) != v]:
        name = "values" if "values" in odd else odd[0]
        if name in chosen:
            break
        chosen[name] = first[name]
    return chosen


def command_for(run: Run, verb: str = "train") -> str:
    """With `train`, it gives this very agent again, through every live change of a setting."""
    command = _command(run, verb)
    if edits := run.biography.world_edits:
        return f"{command}  # without the edits to the world, from step {edits[0].step}"
    if run.biography.cores > 1 and verb == "train":
        return f"{command}  # roughly: it learned with --cores {run.biography.cores}"
    return command


def _command(run: Run, verb: str) -> str:
    words = ["rlplay", verb, run.game.address, run.learner.name, "--seed", str(run.seed)]
    words += _assignments(changed_settings(run))
    if verb != "train":
        return shlex.join(words)
    if not run.biography.edits:
        return shlex.join([*words, "--steps", str(run.steps)])
    commands, settings, done = [], dict(run.biography.first_settings), 0
    words += ["--save", "again"]
    for step in sorted({edit.step for edit in run.biography.edits}):
        commands.append([*words, "--steps", str(step - done)])
        changes = {edit.name: edit.value for edit in run.biography.edits if edit.step == step}
        settings |= changes
        decays = {k: v for k, v in settings.items() if v and k.removesuffix("_decay") in changes}
        words, done = ["rlplay", "resume", "again", *_assignments(changes | decays)], step
    commands.append([*words, "--steps", str(run.steps - done)])
    return " && ".join(map(shlex.join, commands))


def _assignments(settings: Settings) -> list[str]:
    return [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]


def totals(run: Run) -> list[str]:
    if run.learner.plans:
        return [f"{run.steps:,} sweeps"]
    return [f"{run.steps:,} steps", f"{run.episodes:,} episodes"]


def facts(run: Run) -> list[tuple[str, str]]:
    biography = run.biography
    lines = {
        "game": run.game.name,
        "agent": run.learner.name,
        "author": biography.author,
        "trained": f"{', '.join(totals(run))}, {biography.seconds:.1f} s",
        "settings": " ".join(f"{name}={value}" for name, value in run.settings.items()),
        "now": run.learner.status(),
        "parent": biography.parent,
        "command": command_for(run),
    }
    return [(label, text) for label, text in lines.items() if text]
