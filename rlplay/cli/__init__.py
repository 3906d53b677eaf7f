"""The command line. Commands import what they need as they run, so that `--help` is instant."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from cyclopts import App, CycloptsError, CycloptsPanel, Parameter, UnusedCliTokensError

from rlplay import __version__
from rlplay.cli import (
    checkers,
    comparing,
    completion,
    engine,
    lessons,
    listing,
    playing,
    playoffs,
    reference,
    replaying,
    showing,
    solving,
    templates,
    training,
    watching,
)
from rlplay.cli.output import only_answers
from rlplay.errors import RlplayError, unknown
from rlplay.text import print_in_utf8, printable


def _parser_error(error: CycloptsError) -> object:
    if isinstance(error, UnusedCliTokensError) and error.unused_tokens:
        word, command = error.unused_tokens[0], " ".join(["rlplay", *(error.command_chain or ())])
        advice = (
            f"Write --set {word}" if "=" in word else f"`{command} --help` shows what it takes."
        )
        return CycloptsPanel(printable(f"{word!r} is one argument too many. {advice}"))
    return CycloptsPanel(error)


app = App(
    name="rlplay",
    version=__version__,
    help="A reinforcement-learning playground. With no command, it opens the app.",
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
    error_formatter=_parser_error,
    result_action="return_value",
)
app.default(watching.home)
app.command(watching.watch)
app.command(playing.play)
app.command(listing.list_everything, name="list")
app.command(training.train)
app.command(training.resume)
app.command(solving.solve)
app.command(replaying.replay)
app.command(comparing.compare)
app.command(lessons.lessons)
app.command(reference.reference)
app.command(showing.show)
app.command(playoffs.playoff)
app.command(playoffs.check)
app.command(engine.engine)
app.command(templates.new)
app.command(checkers.app)
app.command(completion.completion)


@app.meta.default
def _launch(
    *tokens: Annotated[str, Parameter(show=False, allow_leading_hyphen=True)],
    saves: Annotated[
        Path | None, Parameter(help="The folder of saves, in place of ./saves or $RLPLAY_SAVES.")
    ] = None,
    ascii_only: Annotated[
        bool, Parameter(name="--ascii", help="Draw the app in ASCII alone, as $RLPLAY_ASCII does.")
    ] = False,
    code: Annotated[
        list[Path] | None, Parameter(help="Run this Python file, to use your own agents' saves.")
    ] = None,
) -> None:
    if tokens and not tokens[0].startswith(("-", "_")) and tokens[0] not in app:
        raise unknown("command", tokens[0], (name for name in app if not name.startswith("-")))
    if ascii_only:
        os.environ["RLPLAY_ASCII"] = "1"
    if saves:
        os.environ["RLPLAY_SAVES"] = str(saves)
    is_for_a_program = "--json" in tokens or tokens[:1] == ("engine",)
    with only_answers() if is_for_a_program and not {"-h", "--help"} & {*tokens} else nullcontext():
        for path in code or []:
            from rlplay.agents.own.loading import use_code

            use_code(path)
        app(tokens)


def main(arguments: list[str] | None = None) -> None:
    print_in_utf8()
    try:
        app.meta(arguments)
    except RlplayError as error:
        print("rlplay:", "\n".join(map(printable, str(error).split("\n"))), file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:  # as in `rlplay list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
