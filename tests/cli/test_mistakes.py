"""Slips that a new user makes must lose nothing, and get a message that helps."""

import io
from pathlib import Path

import pytest

import rlplay


def save(name, folder="saves"):
    return rlplay.save(rlplay.new_run("book", "q-learning", seed=1), name, saves=folder)


def test_an_export_replaces_only_its_own_kind(cli):
    victim = save("victim")
    Path("games.py").write_text("mine", "utf-8")
    before = victim.read_bytes()
    for target in (victim, "games.py"):
        assert "not a .csv file" in cli.refusal("show", "victim", "--csv", target)
        assert "not a .csv file" in cli.refusal("compare", "book", "sarsa", "--csv", target)
    assert (victim.read_bytes(), Path("games.py").read_text("utf-8")) == (before, "mine")
    Path("old.CSV").write_text("old", "utf-8")
    cli("show", "victim", "--csv", "old.CSV")
    assert Path("old.CSV").read_text("utf-8").startswith("state,")


@pytest.mark.parametrize("name", ["random", "Material-2", "random.pkl"])
def test_a_save_cannot_take_a_built_in_opponent_s_name(cli, name):
    assert "built-in opponent" in cli.refusal("train", "book", "sarsa", "--save", name)


def test_a_file_renamed_to_random_is_told_from_the_real_one(cli):
    save("mine").rename("saves/random.pkl")
    rows = cli.json("playoff", "saves", "random", "--games", 1)["standings"]
    algorithms = {row["name"]: row["card"]["algorithm"] for row in rows}
    assert algorithms == {"random": "moves at random", "random (save)": "q-learning"}


def test_a_playoff_finds_renamed_saves_and_those_in_the_default_layout(cli):
    save("pick", "subs").rename("subs/pick.pickle")
    save("bare", "subs").rename("subs/bare")
    save("cy", "subs/nest/saves")
    Path("subs/nest/games").mkdir()
    Path("subs/marks.txt").write_text("no save", "utf-8")
    result = cli.json("playoff", "subs", "--games", 1)
    assert sorted(row["name"] for row in result["standings"]) == ["bare", "nest", "pick"]
    assert not result["set_aside"]
    assert "cy can enter" in cli("check", "subs/nest")


def test_a_new_manifest_names_the_save_that_is_there(cli, monkeypatch):
    for folder in ("entry", "other/saves"):
        save("ada", folder)
    advice = cli("new", "submission", "entry")
    assert "can enter" in cli(*advice.partition("Next: rlplay ")[2].split())
    monkeypatch.chdir("other")
    cli("new", "submission")
    assert 'save = "saves/ada.pkl"' in Path("submission.toml").read_text("utf-8")
    assert "can enter" in cli("check", ".")


AGENT = """
print("loading")

class Walker:
    def __init__(self):
        self.steps = 0

    def value(self, move):
        print("thinking")
        return float(self.steps)

    def choose(self, moves):
        return moves[self.steps % len(moves)]

    def learn(self, move, reward, next_moves):
        self.steps += 1
        if BUG:
            raise ValueError("late")
"""


def write_agent(bug="False"):
    Path("mine.py").write_text(AGENT.replace("BUG", bug), "utf-8")


def test_an_agent_s_prints_stay_out_of_json_and_engine_replies(cli, monkeypatch):
    write_agent()
    assert cli.json("train", "book", "mine.py", "--steps", 5)["steps"] == 5
    cli("train", "checkers", "mine.py", "--steps", 0, "--save", "talker")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"B:W14:B9 d1\n")))
    assert cli("engine", "talker", "--code", "mine.py") == "9x18\n"


@pytest.mark.parametrize("bug", ["self.steps % 31 == 0", "self.steps > 30 and not next_moves"])
def test_training_before_an_agent_s_error_is_kept_and_replaces_nothing(cli, bug):
    write_agent(bug)
    message = cli.refusal("train", "book", "mine.py", "--steps", 999, "--seed", 1, "--save", "late")
    kept = rlplay.load("late").steps
    assert "ValueError: late" in message
    assert f"The {kept} steps before that are saved to" in message
    assert "late-2" in cli.refusal("resume", "late", "--code", "mine.py", "--steps", 999)
    assert 30 <= kept == rlplay.load("late").steps < rlplay.load("late-2").steps
