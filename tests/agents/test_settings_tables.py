"""docs/agents.md agrees with the declarations. `--snapshot-update` rewrites its tables."""

import re
from pathlib import Path

from rlplay.agents.reference import describe_settings
from rlplay.agents.registry import AGENTS, is_own

PAGE = Path(__file__).parents[2] / "docs/agents.md"
TABLE = re.compile(r"^(\| `([\w-]+)` setting \|).*\n(?:\|.*\n)*", re.MULTILINE)


def table_of(agent):
    settings = describe_settings(AGENTS[agent])
    games = {"grid": "`book`", "checkers": "`checkers`"}
    kinds = [kind for kind in games if any(kind in setting for setting in settings)]
    rows = [[f"`{agent}` setting", *(f"On {games[kind]}" for kind in kinds), "Live", "Meaning"]]
    rows.append(["---"] * len(rows[0]))
    for setting in settings:
        defaults = (written(setting.get(kind, "")) for kind in kinds)
        meaning = setting["help"]
        if isinstance(setting.get("grid", setting.get("checkers")), str):
            meaning += f" Takes {setting['allowed']}."
        rows.append([f"`{setting['name']}`", *defaults, "yes" * setting["live"], meaning])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def written(default):
    if isinstance(default, str):
        return "all" if "," in default else default
    return f"{default:,.10g}"


def test_the_tables_equal_the_declarations(pytestconfig):
    page = PAGE.read_text("utf-8")
    wanted = TABLE.sub(lambda found: table_of(found[2]), page)
    if pytestconfig.getoption("--snapshot-update"):
        PAGE.write_text(wanted, "utf-8", newline="\n")
    assert PAGE.read_text("utf-8") == wanted
    learners = {name for name, agent in AGENTS.items() if not (agent.plans or is_own(name))}
    assert {found[2] for found in TABLE.finditer(page)} == learners
