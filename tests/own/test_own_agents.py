"""Agents and features in a user's own Python file."""

from pathlib import Path

import numpy as np
import pytest

import rlplay
from rlplay.agents.own import memory


@pytest.fixture
def agent(cli):
    cli("new", "agent")
    return Path("my_agent.py")


@pytest.fixture
def features(cli):
    cli("new", "features")
    return Path("my_features.py")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_the_template_agent_finds_the_way_on_book(cli, agent):
    result = cli.json("train", "book", agent, "--steps", 8000, "--seed", 1, "--set", "alpha=0.1")
    assert result["policy"][0] == ["E", "E", "E", "X"]
    assert result["values"][0][2] == pytest.approx(0.85, abs=0.1)


@pytest.mark.parametrize("game", ["book", "checkers"])
def test_resuming_equals_never_having_stopped(agent, game):
    whole = rlplay.train(game, agent, steps=600, seed=3)
    rlplay.save(rlplay.train(game, agent, steps=250, seed=3), "half")
    resumed = rlplay.load("half")
    resumed.advance(350)
    assert len(whole.state()["memory.attributes"]) > 100
    for name, array in whole.state().items():
        assert np.array_equal(array, resumed.state()[name]), name


def test_a_save_never_causes_an_import(cli, agent, forget_code):
    cli("train", "book", agent, "--steps", 10, "--save", "mine")
    forget_code()
    edit(agent, "import random", "import random\nopen('ran', 'w').close()")
    assert "--code my_agent.py" in cli.refusal("show", "mine")
    assert not Path("ran").exists()
    assert "my_agent.py" in cli("show", "mine", "--code", agent)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("return error", "return 1 / 0", "my_agent.py, line 43: ZeroDivisionError"),
        ("def choose(self, moves):", "def choose(self, moves)", "line 30"),
        ("def value(self, move)", "def value(self)", "needs a method value(self, move)"),
        ("return random.choice(moves)", "return 7", "choose() must return one of its moves"),
        ("self.q.get(move, 0.0)", "float('nan')", "must be a finite number"),
        ("self.q = {}", "self.q, self.f = {}, len", "self.f cannot be saved"),
    ],
)
def test_a_mistake_is_reported_in_its_author_s_terms(cli, agent, old, new, message):
    edit(agent, old, new)
    edit(agent, "epsilon = 0.3", "epsilon = 1.0")
    assert message in cli.refusal("train", "book", agent, "--steps", 500, "--seed", 1)


def test_code_describes_itself_whatever_the_system_s_encoding(cli, agent, monkeypatch):
    cli("train", "book", agent, "--steps", 9, "--save", "mine", "--author", "Łucja")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # as a pipe has on Windows
    (entrant,) = cli.json("check", "mine", "--code", agent)["admitted"]
    assert entrant["card"]["author"] == "Łucja"


def test_memory_keeps_the_types_that_it_was_given():
    from collections import defaultdict, deque

    class Holder:
        def __init__(self):
            self.counts, self.recent = defaultdict(lambda: defaultdict(int)), deque(maxlen=2)

    one, other = Holder(), Holder()
    one.counts[1, 2]["N"] += 3
    one.recent.extend([{1}, (2.5, None)])
    one.table = np.eye(2, dtype=np.float32)
    memory.recall(other, memory.memorise(one))
    other.counts[1, 2]["S"] += 1
    other.recent.append(0)
    assert other.counts == {(1, 2): {"N": 3, "S": 1}}
    assert list(other.recent) == [(2.5, None), 0]
    assert other.table.dtype == np.float32
    assert np.array_equal(other.table, one.table)


@pytest.mark.parametrize("algorithm", ["approx-q", "policy-search"])
def test_own_features_learn_a_grid(features, algorithm):
    run = rlplay.train("book", f"{algorithm}:{features}", steps=100_000, seed=1)
    weights = run.learner.feature_weights()
    assert list(weights) == ["bias", "distance", "payoff", "cliff", "bump"]
    assert weights["distance"] < 0 or weights["payoff"] > 0
    assert run.tables.greedy[2].tolist() == [False, True, False, False]  # east, beside the +1


@pytest.mark.parametrize("algorithm", ["approx-q", "policy-search"])
def test_own_features_play_checkers(features, algorithm):
    settings = {"trial": 1} if algorithm == "policy-search" else {}
    run = rlplay.train("checkers", f"{algorithm}:{features}", steps=700, seed=1, **settings)
    rlplay.save(run, "mine")
    assert rlplay.load("mine").learner.feature_weights()["men"] > 0
    game = rlplay.CheckersGame(rlplay.Position.from_fen("B:W23,32:B1,14"))
    values = rlplay.player(run).move_values(game)
    assert str(list(values)[-1]) == "14-18"  # the one move that gives a man away


def test_a_class_can_be_handed_straight_to_the_api():
    class Stubborn:
        def value(self, move):
            return float(move.action == "N")

        def choose(self, moves):
            return max(moves, key=self.value)

        def learn(self, move, reward, next_moves):
            pass

    assert rlplay.train("book", Stubborn, steps=20).tables.greedy[0, 0]


def test_new_writes_a_working_game_and_replaces_nothing(cli):
    cli("new", "game", "pit")
    assert cli.json("train", "pit", "q-learning", "--steps", 100)["steps"] == 100
    assert "File exists" in cli.refusal("new", "game", "pit")
