import os
import shutil

import pytest

import rlplay
from rlplay.folders import PACKAGE

STUDENTS = {"ada": 40_000, "bo": 5_000, "cy": 1_000, "di": 200, "ed": 0}  # steps of training


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for seed, (name, steps) in enumerate(STUDENTS.items()):
        run = rlplay.train("checkers", "approx-q", steps=steps, seed=seed)
        rlplay.save(run, name, saves=folder)
    return folder


@pytest.fixture
def handed_in(trained, workplace, monkeypatch):
    """The folder `class`, with five small checkers saves."""
    monkeypatch.setenv("PYTHONPATH", str(PACKAGE.parent), prepend=os.pathsep)
    return shutil.copytree(trained, workplace / "class")
