"""Where rlplay keeps things."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

PACKAGE = Path(__file__).parent
# A wheel carries games/ and saves/ inside the package; a checkout has them beside it.
_BUNDLE = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
BUILT_IN_GAMES = _BUNDLE / "games"
STARTERS = _BUNDLE / "saves" / "starters"
USER_GAMES = Path("games")


def saves_folder() -> Path:
    return Path(os.environ.get("RLPLAY_SAVES") or "saves")


def rescue_folder() -> Path:
    """Where training is kept when the saves folder cannot be written."""
    return user_data_path("rlplay", appauthor=False) / "saves"


def cache_folder() -> Path:
    """For what can be made again: compiled kernels and solved endings."""
    return Path(os.environ.get("RLPLAY_CACHE") or user_cache_path("rlplay", appauthor=False))
