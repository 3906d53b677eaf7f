"""rlplay's games for other libraries. Importing this registers the worlds with Gymnasium."""

import gymnasium

from rlplay.folders import BUILT_IN_GAMES
from rlplay.rules.catalog import SUFFIX, load_game
from rlplay.rules.games import World

_ENTRY_POINT = "rlplay.envs.worlds:WorldEnv"

gymnasium.register("rlplay/World-v0", _ENTRY_POINT)  # takes any `game`
for _path in BUILT_IN_GAMES.glob(f"*{SUFFIX}"):
    if isinstance(load_game(_path), World):
        gymnasium.register(f"rlplay/{_path.stem}-v0", _ENTRY_POINT, kwargs={"game": str(_path)})
