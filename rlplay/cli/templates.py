"""`rlplay new`."""

import json
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from rlplay.cli.output import say
from rlplay.errors import RlplayError, cannot
from rlplay.folders import PACKAGE, USER_GAMES
from rlplay.text import printable

# The template, where it goes unless told, and the command to try next.
_KINDS = {
    "agent": ("agent.py", Path("my_agent.py"), "watch book FILE"),
    "features": ("features.py", Path("my_features.py"), "watch book approx-q:FILE"),
    "game": ("game.toml", USER_GAMES / "my-game.toml", "watch FILE q-learning"),
    "submission": ("submission.toml", Path("submission.toml"), "check FILE --run-code"),
}


def new(
    kind: Annotated[
        Literal["agent", "features", "game", "submission"], Parameter(help="What to begin.")
    ],
    name: Annotated[
        Path | None, Parameter(help="Its file, or a submission's folder if not this one.")
    ] = None,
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
    text, missing = text.replace("FILE", in_comment), ""
    if kind == "submission":
        text, missing = _filled_in(text, path.parent)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise cannot("write", path, error) from error
    target = shlex.quote((path.parent if kind == "submission" else path).as_posix())
    first = f"put {missing} beside it, then " if missing else ""
    say(f"Wrote {path}. Next: {first}rlplay {command.replace('FILE', target)}")


def _filled_in(manifest: str, folder: Path) -> tuple[str, str]:
    """The manifest with the folder's newest save and its code, and what the folder still lacks."""
    from rlplay.agents.registry import is_own
    from rlplay.arena.submissions import saves_of
    from rlplay.storage.reading import read_header

    names, missing = {}, "your save"
    with suppress(RlplayError, OSError):
        if saves := saves_of(folder):
            save = max(saves, key=lambda path: path.stat().st_mtime)
            names["save"], missing = save.relative_to(folder).as_posix(), ""
            if is_own(agent := read_header(save).agent):
                code = names["code"] = agent.rpartition(":")[2]
                missing = "" if (folder / code).is_file() else code
    if not names and len(programs := list(folder.glob("*.py"))) == 1:
        names["code"] = programs[0].name

    def line(example: re.Match[str]) -> str:
        key = example[1]
        return (
            f"{key} = {json.dumps(names[key], ensure_ascii=False)}" if key in names else example[0]
        )

    return re.sub(r"(?m)^# (save|code) = .*", line, manifest), missing
