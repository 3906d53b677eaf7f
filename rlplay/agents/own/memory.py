"""What a user's agent remembers, as JSON. Reading it back makes only the types listed here."""

import json
import math
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

import numpy as np

from rlplay.agents.learner import MAX_MEMORY_BYTES
from rlplay.agents.own.views import CheckersMove, WorldMove
from rlplay.errors import RlplayError

_NUMBERS = {np.dtype(code).name: np.dtype(code) for code in "?bhilqBHILQefd"}
_MAKERS: dict[str, Callable[[list[Any]], Any]] = {
    "list": list,
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "deque": deque,
    "dict": lambda items: dict(zip(items[::2], items[1::2], strict=True)),
    "WorldMove": WorldMove._make,
    "CheckersMove": CheckersMove._make,
    "ndarray": lambda items: np.array(items[2], _NUMBERS[items[0]]).reshape(items[1]),
}
_SEQUENCES = (list, tuple, set, frozenset, deque, WorldMove, CheckersMove)


def remembered(agent: object) -> dict[str, Any]:
    return {k: v for k, v in vars(agent).items() if not k.startswith("_") and k != "grid"}


def memorise(agent: object) -> bytes:
    entries = {}
    for name, value in remembered(agent).items():
        try:
            entries[name] = _encode(value)
        except (TypeError, RecursionError) as error:
            raise RlplayError(
                f"self.{name} cannot be saved: {error}. Keep to numbers, text, moves, tuples, "
                f"lists, sets, dicts and NumPy arrays, or call it self._{name} to leave it out."
            ) from error
    try:
        memory = json.dumps(entries, separators=(",", ":")).encode()
    except ValueError as error:
        raise RlplayError(f"This agent cannot be saved: {error}.") from error
    if len(memory) >= MAX_MEMORY_BYTES - 2**12:
        raise RlplayError(
            f"This agent remembers over {MAX_MEMORY_BYTES >> 20} MiB, too much to save."
        )
    return memory


def recall(agent: object, memory: bytes) -> None:
    try:
        entries = {name: _decode(value) for name, value in json.loads(memory).items()}
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        RecursionError,
        OverflowError,
    ) as error:
        raise RlplayError("its memory is damaged") from error
    attributes, before = vars(agent), remembered(agent)
    for name in before:
        del attributes[name]
    attributes.update({name: _like(before.get(name), value) for name, value in entries.items()})


def _encode(value: Any) -> Any:
    """A container becomes a list: the name of its type, then its items."""
    if isinstance(value, float) and math.isnan(value):
        raise TypeError("it holds NaN")
    if value is None or isinstance(value, str | int | float):
        return value
    if type(value) in _SEQUENCES:
        return [type(value).__name__, *map(_encode, value)]
    if isinstance(value, dict):
        return ["dict", *(_encode(each) for pair in value.items() for each in pair)]
    if isinstance(value, np.generic) and value.dtype.name in _NUMBERS:
        return _encode(value.item())
    if isinstance(value, np.ndarray) and value.dtype.name in _NUMBERS:
        return ["ndarray", value.dtype.name, _encode(value.shape), _encode(value.ravel().tolist())]
    raise TypeError(f"it holds a {type(value).__name__}")


def _decode(value: Any) -> Any:
    return _MAKERS[value[0]](list(map(_decode, value[1:]))) if isinstance(value, list) else value


def _like(model: Any, value: Any) -> Any:
    """`value` in the container that `__init__` made, so that a defaultdict keeps its default."""
    if isinstance(model, deque) and isinstance(value, deque):
        return deque(value, model.maxlen)
    if not isinstance(model, dict) or not isinstance(value, dict):
        return value
    filled, new = model.copy(), model.default_factory if isinstance(model, defaultdict) else None
    filled.clear()
    for key, item in value.items():
        filled[key] = _like(new() if new else model.get(key), item)
    return filled
