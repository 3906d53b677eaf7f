"""`rlplay list`."""

from typing import Annotated

from cyclopts import Parameter

from rlplay.cli.options import Json
from rlplay.cli.output import print_json, print_table, say, warn


def list_everything(
    agent: Annotated[str | None, Parameter(help="Explain only this agent's settings.")] = None,
    /,
    *,
    as_json: Json = False,
) -> None:
    """List the games, the agents with their settings, and the saves."""
    from msgspec.structs import asdict

    from rlplay.agents.reference import describe_settings
    from rlplay.agents.registry import AGENTS, find_agent
    from rlplay.rules.catalog import list_games
    from rlplay.storage.shelf import Shelf

    learner = find_agent(agent) if agent else None
    if learner and not as_json:
        keys = "name", "grid", "checkers", "help", "allowed"
        rows = ([setting.get(key, "") for key in keys] for setting in describe_settings(learner))
        print_table(
            learner.about, ("setting", "on book", "on checkers", "meaning", "allowed"), rows
        )
        return

    games, game_problems = list_games()
    saves, save_problems = Shelf().listing()
    problems = [str(problem) for problem in (*game_problems, *save_problems)]
    agents = {
        name: describe_settings(each) for name, each in AGENTS.items() if learner in (None, each)
    }
    for problem in problems:
        warn(problem)
    if as_json:
        print_json(
            {
                "games": [{"name": game.name, "about": game.about} for game in games],
                "agents": [
                    {"name": name, "about": AGENTS[name].about, "settings": settings}
                    for name, settings in agents.items()
                ],
                "saves": [
                    {"name": save.name, "path": str(save.path), "starter": save.is_starter}
                    | asdict(save.header)
                    for save in saves
                ],
                "problems": problems,
            }
        )
        return
    print_table("Games", ("", ""), ((game.name, game.about) for game in games))
    agent_rows = (
        row
        for name, settings in agents.items()
        for row in ((name, AGENTS[name].about), ("", " ".join(s["name"] for s in settings)))
    )
    print_table("Agents", ("", ""), agent_rows)
    save_rows = (
        (s.name, s.header.game, s.header.agent, f"{s.header.steps:,}", "starter" * s.is_starter)
        for s in saves
    )
    print_table("Saves", ("name", "game", "agent", "steps", ""), save_rows)
    say("`rlplay list AGENT` explains an agent's settings.")
