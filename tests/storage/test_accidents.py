"""What is on disk after a process dies, or several write at once."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import rlplay
from rlplay.storage.shelf import Shelf

# Forking spares 200 start-ups. Each child keeps saving a Q-table that is all one number.
KILLER = """
import os, random, signal, time
import numpy as np, rlplay

run = rlplay.new_run("maze:60x60:1", "q-learning", seed=1)
rlplay.save(run, "mine")
luck, seen = random.Random(0), set()
for kill in range(200):
    ready, begun = os.pipe()
    if not (child := os.fork()):
        os.write(begun, b"!")
        while True:
            run.state()["agent.values.entries"][:] += 1
            rlplay.save(run)
    os.read(ready, 1)
    time.sleep(luck.uniform(0, 0.02))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    os.close(ready), os.close(begun)
    run = rlplay.load("mine")
    (number,) = np.unique(run.state()["agent.values.entries"])
    seen.add(number)
print(len(seen))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork and SIGKILL")
def test_a_save_is_whole_after_each_of_200_kills():
    environment = os.environ | {"PYTHONPATH": str(Path(rlplay.__file__).parents[1])}
    done = subprocess.run(
        [sys.executable, "-c", KILLER], env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 1
    listed, problems = Shelf().listing()
    assert ([save.name for save in listed if not save.is_starter], problems) == (["mine"], [])


def test_writers_that_want_one_name_all_keep_their_training():
    runs = [rlplay.new_run("book", "q-learning", seed=seed) for seed in range(8)]
    with ThreadPoolExecutor(8) as threads:
        kept = list(threads.map(lambda run: Shelf().keep(run, "mine"), runs))
    assert [rlplay.load(path).seed for path, _ in kept] == list(range(8))
    assert sum("already a save" in surprise for _, surprise in kept) == 7


def test_a_folder_that_cannot_be_written_loses_nothing(cli, monkeypatch):
    Path("saves").write_text("a file, where the folder should be")
    monkeypatch.setattr("rlplay.storage.shelf.rescue_folder", lambda: Path("rescue"))
    result = cli.json("train", "book", "q-learning", "--steps", 50, "--save", "mine")
    assert Path(result["save"]).parent.name == "rescue"
    assert rlplay.load(result["save"]).steps == 50
