import csv
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import rlplay

ROOT = Path(rlplay.__file__).parent.parent


def python(*words, **options):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.Popen([sys.executable, *words], env=environment, encoding="utf-8", **options)


def test_train_reports_the_grid_from_the_top(cli):
    result = cli.json("train", "book", "q-learning", "--steps", 300_000, "--seed", 1)
    assert result["steps"] == 300_000
    assert result["policy"][:2] == [["E", "E", "E", "X"], ["N", None, "N", "X"]]
    assert result["values"][1][1] is None
    assert result["values"][0][3] == pytest.approx(1)
    assert result["q"]["3,3"]["E"] == result["values"][0][2]
    assert rlplay.load(result["save"]).steps == 300_000


def test_resume_updates_its_own_save_unless_given_a_name(cli):
    cli("train", "book", "td-lambda", "--steps", 400, "--seed", 1, "--save", "mine")
    resumed = cli.json("resume", "mine", "--steps", 600)
    straight = cli.json("train", "book", "td-lambda", "--steps", 1000, "--seed", 1, "--no-save")
    assert (resumed["steps"], resumed["q"]) == (1000, straight["q"])
    cli("resume", "mine", "--episodes", 5, "--save", "child")
    assert rlplay.load("mine").steps == 1000
    assert cli.json("show", "child")["parent"] == "mine"


def test_the_command_that_show_prints_trains_the_same_agent(cli):
    run = rlplay.new_run(
        "robomouse", "td-lambda", {"lambda": 0.5, "alpha": 0.3, "alpha_decay": 100}
    )
    run.advance(700)
    run.change({"epsilon": 0.1, "alpha": 0.2, "alpha_decay": 100})
    run.advance(300)
    for command in cli.json("show", rlplay.save(run))["command"].split(" && "):
        result = cli.json(*shlex.split(command)[1:])
    assert result["q"] == run.tables.as_json()["q"]


def test_show_exports_the_table(cli):
    q = cli.json("train", "book", "q-learning", "--steps", 999, "--save", "mine")["q"]
    cli("show", "mine", "--csv", "q.csv")
    with Path("q.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 9 * 4 + 2
    assert all(float(row["q"]) == q[row["state"]][row["action"]] for row in rows)


def test_list_sees_games_that_are_dropped_in_and_another_saves_folder(cli):
    Path("games").mkdir()
    Path("games/mine.toml").write_text('kind = "grid"\nmap = "S 1"')
    Path("games/broken.toml").write_text("kind = ")
    cli("train", "mine", "q-learning", "--steps", 9, "--save", "[b]x", "--saves", "elsewhere")
    listed = cli.json("--saves", "elsewhere", "list")
    assert {"book", "checkers", "mine"} <= {game["name"] for game in listed["games"]}
    assert "broken" in listed["problems"][0]
    assert "[b]x" in cli("list", "--saves", "elsewhere")
    assert Path("elsewhere/[b]x.pkl").is_file()


def test_list_as_json_heeds_the_agent_asked_for(cli):
    assert [agent["name"] for agent in cli.json("list", "sarsa")["agents"]] == ["sarsa"]
    assert "no agent called" in cli.refusal("list", "nobody", "--json")


def test_checkers_commands(cli):
    assert cli.json("checkers", "moves", "B:W14,22:B9") == {"moves": ["9x18x25"]}
    assert cli.json("checkers", "perft", 6)["leaves"] == 36768


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train bok q-learning", "Did you mean 'book'"),
        ("train book qlearning", "Did you mean 'q-learning'"),
        ("train book q-learning --set alfa=1", "Did you mean 'alpha'"),
        ("train book q-learning --set alpha", "KEY=VALUE"),
        ("train book q-learning --set alpha=nan", "alpha must be"),
        ("train book q-learning --set gamma=1.01", "gamma must be"),
        ("train book q-learning --steps -1", "steps must be"),
        ("train book q-learning --seconds inf", "seconds must be"),
        ("train book q-learning --seed -1", "seed must be"),
        ("train checkers approx-q --set opponent=nobody", "no save called"),
        ("resume nobody", "no save called"),
        ("checkers perft -1", "depth must be"),
        ("checkers moves nonsense", "Bad FEN"),
    ],
)
def test_mistakes_name_their_cause(cli, words, cause):
    assert cause in cli.refusal(*words.split())


def test_a_taken_name_is_refused_before_training(cli):
    cli("train", "book", "q-learning", "--steps", 1, "--save", "mine")
    assert "already" in cli.refusal("train", "book", "sarsa", "--seconds", 999, "--save", "mine")


@pytest.mark.skipif(sys.platform == "win32", reason="sends Unix signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
def test_an_interrupted_run_is_saved(name):
    announce = (
        "import pathlib, rlplay.cli, rlplay.storage.autosave as a;"
        "a.Autosave.now_and_then = lambda self: self._run.steps and pathlib.Path('going').touch();"
        "rlplay.cli.main('train book q-learning --seconds 200 --save mine'.split())"
    )
    with python("-c", announce, stdout=subprocess.DEVNULL) as process:
        while not Path("going").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(getattr(signal, name))
    assert process.returncode == 130
    assert rlplay.load("mine").steps > 0


def test_help_loads_neither_numpy_nor_numba():
    check = "import sys, rlplay.cli; rlplay.cli.main(['--help']); sys.exit('numpy' in sys.modules)"
    with python("-c", check, stdout=subprocess.DEVNULL) as process:
        assert process.wait() == 0
