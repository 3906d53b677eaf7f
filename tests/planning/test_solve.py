"""`rlplay solve` at its edges, and what the planners show."""

import json
from pathlib import Path

import pytest

import rlplay


def write(rows, keys=""):
    Path("w.toml").write_text(f'kind = "grid"\n{keys}\nmap = """\n{rows}\n"""', "utf-8")
    return "w.toml"


def test_the_keys_that_scripts_rely_on(cli):
    result = cli.json("solve", "book", "--set", "gamma=0.5")
    assert result.keys() >= {"values", "q", "policy", "start_value", "seconds"}
    assert result["start_value"] == result["values"][2][0] == max(result["q"]["1,1"].values())
    assert (list(result["q"]["1,1"]), result["q"]["4,2"]) == (list("NESW"), {"X": -1})


def test_a_large_q_table_is_printed_whole(cli):
    game = write("\n".join(["." * 70] * 69 + ["." * 69 + "1"]))
    assert cli.json("solve", game)["q"] == rlplay.solve(game).as_json()["q"]


def test_printed_tables_show_ties(cli):
    assert "−2.00 ↑←" in cli("solve", "corners")


def test_at_gamma_1_the_policy_does_not_dawdle_among_ties(cli):
    assert cli.json("solve", write("S . . 1", "gamma = 1"))["policy"] == [list("EEEX")]


@pytest.mark.parametrize(
    ("rows", "keys", "value"),
    [
        ("S . .", "gamma = 1", 0),
        ("S . .", "step_reward = -1", -10),
        ("S . .", "step_reward = 1\ngamma = 0.999999", 1e6),
        ("S # 1", "gamma = 1", 0),
        ("S . -1", "gamma = 1", 0),
        ("S 1", "gamma = 0", 0),
        ("S 1", "gamma = 1\nnoise = 1", 1),
    ],
)
def test_worlds_with_no_exit_worth_reaching(rows, keys, value):
    assert rlplay.solve(write(rows, keys)).start_value == pytest.approx(value)


def test_policy_iteration_finds_that_waiting_for_ever_beats_a_loss():
    run = rlplay.train(write("S . -1", "gamma = 1"), "policy-iteration", seconds=1000)
    assert run.tables.values.tolist() == [0, 0, -1, 0]


@pytest.mark.parametrize(
    ("rows", "reward", "words"),
    [
        ("S . 1", 0.1, ()),
        ("S # 1", -1, ("--method", "policy")),
        ("S . 1", -1, ("--method", "evaluate", "--set", "policy=> < 1")),
    ],
)
def test_unbounded_values_are_said_to_be(cli, capsys, rows, reward, words):
    with pytest.raises(SystemExit, match="1"):
        cli("solve", write(rows, f"gamma = 1\nstep_reward = {reward}"), *words, "--json")
    printed, warned = capsys.readouterr()
    assert "unbounded" in warned
    assert (json.loads(printed)["unbounded"], json.loads(printed)["start_value"]) == (True, None)


def test_a_sealed_room_does_not_spoil_the_rest():
    solution = rlplay.solve(write("S 1 # .", "gamma = 1\nstep_reward = -1"))
    assert solution.start_value == 0
    assert "from 4,1, the episode may never end" in solution.warning


def test_a_planner_says_when_values_are_unbounded(cli):
    words = "--set", "gamma=1", "--seconds", 1000
    assert "unbounded" in cli("train", "teleports", "value-iteration", *words)


@pytest.mark.parametrize(
    "policy", ["optimal", "> > > 1 / ^ # ^ -1 / ^ < ^ <", "eeex/n#nx/nwnw", "arrows.txt", "mine"]
)
def test_a_fixed_policy_can_be_given_in_any_way(cli, policy):
    Path("arrows.txt").write_text("→\t→\t→\t+1\r\n↑\t#\t↑\t-1\r\n↑\t←\t↑\t←\r\n", "utf-8-sig")
    cli("train", "book", "policy-iteration", "--save", "mine")
    result = cli.json("solve", "book", "--method", "evaluate", "--set", f"policy={policy}")
    assert result["start_value"] == pytest.approx(0.490684, abs=1e-6)
    assert result["q"]["3,3"]["E"] == pytest.approx(0.847766, abs=1e-6)


def test_a_listed_worlds_policy_is_states_and_actions():
    assert rlplay.solve("lunch", "evaluate", policy="hungry pizza").start_value == 5


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("checkers",), "far too many"),
        (("book", "--method", "valeu"), "Did you mean 'value'"),
        (("book", "--sweeps", "-1"), "from 0"),
        (("book", "--set", "gamma=1.1"), "from 0 to 1"),
        (("book", "--set", "gamma=nan"), "from 0 to 1"),
        (("book", "--set", "alpha=0.1"), "no setting called 'alpha'"),
        (("book", "--method", "evaluate", "--set", "policy=> > >"), "1 rows of arrows"),
    ],
)
def test_mistakes_are_named(cli, words, cause):
    assert cause in cli.refusal("solve", *words)


def test_a_sweep_is_written_out():
    learner = rlplay.train("book", "value-iteration", steps=2).learner
    assert learner.explain(1) == [
        "V(3,3) ← max Q = max(0.09, 0.72, 0.09, 0.00) = 0.72  (was 0.00)",
        "Q(3,3 →) = 0.80 × (0.00 + 0.90 × 1.00) + 0.10 × (0.00 + 0.90 × 0.00)"
        " + 0.10 × (0.00 + 0.90 × 0.00) = 0.72",
    ]
    sweeps, backup = learner.panels()
    assert [row.cells[:4] for row in sweeps.rows] == [
        ("2", "max", "1", "0.72"),
        ("1", "max", "2", "1.00"),
    ]
    assert [row.cells[1] for row in backup.rows if not row.muted] == ["4,3", "3,3", "3,2"]


def test_policy_iteration_changes_its_policy_only_when_it_improves():
    run = rlplay.train("book", "policy-iteration", steps=3, evaluations=3)
    assert (run.tables.greedy == run.game.legal).all()
    run.advance()
    assert run.tables.greedy[run.game.grid.state_at("3,3")].tolist() == [False, True, False, False]
    assert run.learner.explain()[0].startswith("π(")


def test_a_settled_planner_takes_up_a_new_gamma():
    run = rlplay.train("book", "value-iteration", seconds=1000)
    run.change({"gamma": 0.5})
    assert not run.learner.finished()
    run.train(seconds=1000)
    assert run.tables.values == pytest.approx(rlplay.solve("book", gamma=0.5).values)
