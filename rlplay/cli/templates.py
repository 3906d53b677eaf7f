"""`rlplay new`."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from rlplay.cli.output import say
from rlplay.errors import cannot
from rlplay.folders import PACKAGE, USER_GAMES
from rlplay.text import printable

# The template, where it goes unless told, and the command to try next.
_KINDS = {
    "agent": ("agent.py", Path("my_agent.py"), "watch book FILE"),
    "features": ("features.py", Path("my_features.py"), "watch book approx-q:FILE"),
    "game": ("game.toml", USER_GAMES / "my-game.toml", "watch FILE q-learning"),
    "submission": ("submission.toml", Path("submission/submission.toml"), "check FILE --run-code"),
}


def new(
    kind: Annotated[
        Literal["agent", "features", "game", "submission"], Parameter(help="What to begin.")
    ],
    name: Annotated[Path | None, Parameter(help="Its file, or a submission's folder.")] = None,
    /,
) -> None:
    """Write a working example to change: an agent, a feature set, a game or a manifest."""
    template, path, command = _KINDS[kind]
    if name and kind == "submission":
        path = name / path.name
    elif name:
        folder = path.parent if len(name.parts) == 1 else name.parent
        path = folder / (name.name.removesuffix(path.suffix) + path.suffix)
    text = (PACKAGE / "templates" / template).read_text(encoding="utf-8")
    in_comment = printable(path.as_posix()).replace("\\", "/").replace('"', "'")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text.replace("FILE", in_comment))
    except OSError as error:
        raise cannot("write", path, error) from error
    target = shlex.quote((path.parent if kind == "submission" else path).as_posix())
    say(f"Wrote {path}. Next: rlplay {command.replace('FILE', target)}")
