"""`rlplay completion`, and the names that the Tab key offers."""

import re
from collections.abc import Iterable
from typing import Literal


def completion(shell: Literal["bash", "zsh", "fish", "powershell"], /) -> None:
    """Print a script that makes the Tab key complete commands and names in that shell."""
    from rlplay.cli import app

    print(app.generate_completion(shell=shell))


def game_names(_: object) -> list[str]:
    from rlplay.rules.catalog import game_paths

    return _plain(game_paths())


def agent_names(_: object) -> list[str]:
    from rlplay.agents.registry import AGENTS

    return list(AGENTS)


def save_names(_: object) -> list[str]:
    from rlplay.storage.shelf import Shelf

    return _plain(Shelf().paths())


def _plain(names: Iterable[str]) -> list[str]:
    """A shell would take some characters in a file's name for its own."""
    return [name for name in names if re.fullmatch(r"[\w.+-]+", name)]
