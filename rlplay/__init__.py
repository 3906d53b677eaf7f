"""rlplay: a reinforcement-learning playground for the terminal. docs/python.md shows the API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from rlplay.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """Loads the API on first use, so that `rlplay --help` need not wait for NumPy."""
    if name == "__all__" or not name.startswith("_"):
        api = import_module("rlplay.api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
    raise AttributeError(f"module 'rlplay' has no attribute {name!r}")
