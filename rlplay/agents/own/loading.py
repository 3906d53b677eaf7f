"""Runs a Python file that the user has named, and lists the agents in it beside the built-in ones.

Nothing else in rlplay runs a user's file, and nothing read from a save may be passed to here.
"""

import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from rlplay.agents.learner import Learner
from rlplay.agents.own.blame import call
from rlplay.agents.own.class_learner import METHODS, ClassLearner
from rlplay.agents.own.feature_learners import FUNCTIONS, feature_learners
from rlplay.agents.registry import AGENTS, AS_TYPED, is_own
from rlplay.errors import RlplayError, cannot

_files: dict[str, Path] = {}  # by agent


def use_code(path: str | Path) -> list[type[Learner]]:
    """Run a Python file, so that its agents can be trained and their saves opened.

    A class in `mine.py` becomes the agent `mine.py`. Feature functions there become
    `approx-q:mine.py` and `policy-search:mine.py`.
    """
    path = Path(path)
    if not is_own(path.name):
        raise RlplayError(f"Your code must be in a .py file, not {path}.")
    module = _run(path)
    learners = feature_learners(module, path.name)
    classes = [
        each
        for each in vars(module).values()
        if inspect.isclass(each) and each.__module__ == module.__name__ and hasattr(each, "choose")
    ]
    youngest = [one for one in classes if not any(one in other.__mro__[1:] for other in classes)]
    if len(set(youngest)) > 1:
        names = " and ".join(each.__name__ for each in youngest)
        raise RlplayError(f"{path} has the agents {names}. Give each a file of its own.")
    learners += [learner_for(each, path.name) for each in youngest[:1]]
    if not learners:
        raise RlplayError(
            f"{path} has no class with a choose() method, and no {' or '.join(FUNCTIONS)} "
            "function. `rlplay new` writes an example."
        )
    for learner in learners:
        AGENTS[learner.name.lower()], _files[learner.name.lower()] = learner, path.resolve()
    return learners


def load_agent(typed: str) -> type[Learner]:
    """The agent for `path/mine.py` or `approx-q:path/mine.py`."""
    algorithm, colon, path = typed.partition(":")
    if not colon or algorithm.lower() not in AGENTS:
        algorithm, colon, path = "", "", typed
    learners = {learner.name.lower(): learner for learner in use_code(path)}
    wanted = f"{algorithm}{colon}{Path(path).name}".lower()
    if wanted not in learners:
        there = " or ".join(learner.name for learner in learners.values())
        raise RlplayError(f"{path} does not give the agent {typed}. It gives {there}.")
    AS_TYPED[typed] = learners[wanted]
    return learners[wanted]


def learner_for(own_class: Any, name: str = "") -> type[Learner]:
    """A class as an agent. Without a `name`, it is named for its file, as its saves will be."""
    for method, parameters in METHODS.items():
        try:
            inspect.signature(getattr(own_class, method)).bind(None, *parameters.split())
        except (AttributeError, TypeError):
            wanted = f"{method}(self, {parameters})"
            raise RlplayError(f"{own_class.__name__} needs a method {wanted}.") from None
    if not name:
        file = Path(inspect.unwrap(own_class.choose).__code__.co_filename).name
        name = file if is_own(file) else f"{own_class.__name__}.py"
    about = inspect.cleandoc(own_class.__doc__ or "Your own agent.").split("\n")[0]
    members = {"name": name, "about": about, "own_class": own_class}
    AGENTS[name.lower()] = type(own_class.__name__, (ClassLearner,), members)
    return AGENTS[name.lower()]


def file_of(agent: str) -> Path | None:
    """The file that the user named for this agent, if they have."""
    return _files.get(agent.lower()) if agent.lower() in AGENTS else None


def _run(path: Path) -> ModuleType:
    try:
        source, path = path.read_bytes(), path.resolve()
    except (OSError, ValueError) as error:
        raise cannot("read", path, error) from error
    module = ModuleType(f"rlplay_own_{path.stem}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # for its helpers; last, so that they hide no library
    call(exec, call(compile, source, str(path), "exec"), vars(module))
    return module
