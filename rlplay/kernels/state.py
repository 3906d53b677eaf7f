"""The state inside parts, as plain arrays by name: what a save or a checkpoint holds."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlplay.errors import RlplayError
from rlplay.kernels import PARTS

Arrays = dict[str, NDArray[Any]]


def views(roots: Mapping[str, Any]) -> Arrays:
    """Live views of all the state under `roots`, with names such as `agent.values.weights`."""
    found: Arrays = {}
    for path, item in _walk(roots):
        array = item.base if isinstance(item, np.record) else item
        if isinstance(array, np.ndarray):
            fields = array.dtype.names
            found |= {f"{path}.{name}": array[name] for name in fields} if fields else {path: array}
    return found


def restore(roots: Mapping[str, Any], saved: Mapping[str, Any]) -> None:
    """Copy `saved` into freshly made parts, and check it: kernels have no bounds checks.

    A part that holds indices vouches for them with a method `is_sound`.
    """
    live = views(roots)
    if odd := sorted(live.keys() ^ saved.keys()):
        raise RlplayError(f"its state does not fit its agent ({odd[0][:80]!r})")
    for name, view in live.items():
        if saved[name].shape != view.shape or view.dtype != saved[name].dtype:
            raise RlplayError(f"{name} has the wrong shape or type")
        array = np.asarray(
            saved[name]
        )  # a save's arrays are unpacked only once their size is known
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            raise RlplayError(f"{name} is not finite")
        view[...] = array
    for path, item in _walk(roots):
        if hasattr(item, "is_sound") and not item.is_sound():
            raise RlplayError(f"{path} is out of range")


def _walk(items: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every item, inner ones first."""
    for name, item in items.items():
        if type(item) in PARTS:
            derived = PARTS[type(item)]
            kept = {key: value for key, value in item._asdict().items() if key not in derived}
            yield from _walk(kept, f"{prefix}{name}.")
        yield prefix + name, item
