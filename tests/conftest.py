import json
import os
import sys

import pytest

# Kernels have no bounds checks of their own, so the tests turn Numba's on.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")

from rlplay.agents import registry
from rlplay.cli import main

BUILT_IN_AGENTS = set(registry.AGENTS)


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    """Each test has an empty current folder, and so its own games/ and saves/."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RLPLAY_SAVES", "saves")
    monkeypatch.setattr("rlplay.folders.user_data_path", lambda *_, **__: tmp_path / "data")
    return tmp_path


@pytest.fixture(autouse=True)
def forget_code(monkeypatch):
    """The agents that one test loads from files must not be there for the next."""

    def forget():
        for name in registry.AGENTS.keys() - BUILT_IN_AGENTS:
            del registry.AGENTS[name]
        registry.AS_TYPED.clear()

    monkeypatch.setattr(sys, "path", list(sys.path))
    yield forget
    forget()


class CommandLine:
    def __init__(self, capsys):
        self.capsys = capsys

    def __call__(self, *words):
        main([str(word) for word in words])
        return self.capsys.readouterr().out

    def json(self, *words):
        return json.loads(self(*words, "--json"))

    def refusal(self, *words):
        """The message on standard error."""
        with pytest.raises(SystemExit) as stopped:
            self(*words)
        assert stopped.value.code in (1, 2)
        return self.capsys.readouterr().err


@pytest.fixture
def cli(capsys):
    return CommandLine(capsys)
