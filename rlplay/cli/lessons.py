"""`rlplay lessons`."""

from functools import partial
from typing import Annotated

from cyclopts import Parameter

from rlplay.cli.options import Json
from rlplay.cli.output import print_json, print_table
from rlplay.errors import RlplayError


def lessons(
    lesson: Annotated[str | None, Parameter(help="Open this one, by name or number.")] = None,
    /,
    *,
    listing: Annotated[bool, Parameter(name="--list", help="Print them, and stop.")] = False,
    as_json: Json = False,
) -> None:
    """Open the lessons: predict what an agent will do, then watch it."""
    from rlplay.training.lessons.syllabus import LESSONS, find_lesson

    if as_json and lesson is not None:
        raise RlplayError("--json lists the lessons, so it cannot open one.")
    if as_json:
        print_json({"lessons": [{"name": e.name, "title": e.title} for e in LESSONS.values()]})
        return
    if listing:
        rows = ((n, each.name, each.title) for n, each in enumerate(LESSONS.values(), 1))
        print_table("Lessons", ("", "", ""), rows)
        return
    from rlplay.tui.app import open_app
    from rlplay.tui.lessons import LessonsScreen

    open_app(partial(LessonsScreen, None if lesson is None else find_lesson(lesson)))
