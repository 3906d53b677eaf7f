"""A mistake in a user's code is theirs to fix, so it is reported by their file and line."""

import math
import traceback
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from rlplay.errors import RlplayError
from rlplay.folders import PACKAGE

_NUMBERS = float, int, Real, np.bool_  # the usual ones first, as Real is slow to check


def call(function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return function(*arguments)
    except SyntaxError as error:
        raise RlplayError(f"{error.filename}, line {error.lineno}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [f for f in frames if PACKAGE not in Path(f.filename).parents and f.line]
        # The deepest frame of their own file: below it may be a library's, which would not help.
        own = [frame for frame in theirs if frame.filename == theirs[0].filename]
        where = f"{Path(own[-1].filename).name}, line {own[-1].lineno}: " if own else ""
        raise RlplayError(f"{where}{type(error).__name__}: {error}") from error


def finite(value: object, what: str) -> float:
    if not isinstance(value, _NUMBERS) or not math.isfinite(value):
        advice = " If it has diverged, try a smaller alpha." if isinstance(value, float) else ""
        raise RlplayError(f"{what} must be a finite number, not {repr(value)[:60]}.{advice}")
    return float(value)
