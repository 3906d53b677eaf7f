"""Saves written by released versions must open, whole, in every later one. Never rewrite them."""

import json
import pickle
import zlib
from pathlib import Path

import numpy as np
import pytest

import rlplay
from rlplay.agents.registry import AGENTS, is_own
from rlplay.folders import STARTERS
from rlplay.storage.save_format import VERSION

SAMPLES = Path(__file__).parent / "samples"


def behaviour(run):
    """What the agent thought when it was saved: each state's value, or each first move's."""
    if run.game.name == "checkers":
        values = rlplay.player(run).move_values(rlplay.CheckersGame())
        return [values[move] for move in sorted(values)]
    return run.tables.values.tolist()


def test_every_agent_has_a_sample_in_the_present_format():
    agents = {pickle.loads(p.read_bytes())["agent"] for p in SAMPLES.glob(f"{VERSION}/*.pkl")}
    assert agents == {name for name in AGENTS if not is_own(name)}


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*/*.pkl")), ids=lambda path: path.stem)
def test_a_sample_opens_whole_and_learns_on(path):
    run, written = rlplay.load(path), pickle.loads(path.read_bytes())
    for name, packed in written["state"].items():
        assert run.state()[name].tobytes() == zlib.decompress(packed["data"]), name
    assert written["settings"].items() <= run.settings.items()
    thought = json.loads(path.with_name("values.json").read_text())[path.stem]
    assert behaviour(run) == pytest.approx(thought, abs=1e-6)
    run.advance(5)
    assert run.steps == written["steps"] + 5


def test_the_starters_open_and_are_small():
    paths = sorted(STARTERS.glob("*.pkl"))
    assert sum(path.stat().st_size for path in paths) < 10_000_000
    assert "champion" in [path.stem for path in paths]
    for path in paths:
        assert np.ptp(behaviour(rlplay.load(path))) > 0
