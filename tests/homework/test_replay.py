"""`rlplay replay` against sums by hand. The A to E exercises are from UC Berkeley's CS188."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

import rlplay

HEADER = "episode,state,action,next_state,reward"
FOUR = """1,B,east,C,-1 1,C,east,D,-1 1,D,exit,x,10 2,B,east,C,-1 2,C,east,D,-1 2,D,exit,x,10
    3,E,north,C,-1 3,C,east,D,-1 3,D,exit,x,10 4,E,north,C,-1 4,C,east,A,-1 4,A,exit,x,-10"""
CLEAN = "\n".join([HEADER, *FOUR.split()]) + "\n"
DIRECT = {"A": -10, "B": 8, "C": 4, "D": 10, "E": -2}


def sheet(name, rows):
    Path(name).write_text("\n".join(rows.split()), "utf-8")
    return name


def episodes(rows):
    return sheet("episodes.csv", f"{HEADER} {rows}")


@pytest.mark.parametrize(
    ("agent", "values"),
    [
        ("direct-eval", DIRECT),
        ("model-based", DIRECT | {"B": 3, "E": 3}),
        ("passive-td", {"A": -5, "B": -1, "C": 1.5625, "D": 8.75, "E": 1.75}),
        ("q-learning", {"A": -5, "B": -1, "C": 1.5625, "D": 8.75, "E": 1.75}),
    ],
)
def test_the_four_episodes(cli, agent, values):
    assert cli.json("replay", episodes(FOUR), agent)["values"] == values


def test_td_from_given_values_prints_each_update(cli):
    initial = sheet("v.csv", "state,value A,0 B,0 C,0 D,8 E,0")
    words = "replay", episodes("1,B,east,C,-2 1,C,east,D,-2"), "passive-td", "--initial", initial
    words += "--set", "alpha=0.5"
    assert cli.json(*words)["values"] == {"A": 0, "B": -1, "C": 3, "D": 8, "E": 0}
    assert "δ = r + γ·V(D) − V(C) = −2.00 + 1.00 × 8.00 − 0.00 = +6.00" in cli(*words)


@pytest.mark.parametrize(("agent", "q"), [("q-learning", 0.5 * (1 + 8)), ("sarsa", 0.5 * (1 + 2))])
def test_q_learning_looks_at_the_best_action_and_sarsa_at_the_next(cli, agent, q):
    initial = sheet("q.csv", "state,action,value B,up,8 B,down,2")
    result = cli.json("replay", episodes("1,A,go,B,1 1,B,down,x,0"), agent, "--initial", initial)
    assert result["q"] == {"A": {"go": q}, "B": {"down": 1, "up": 8}}


def test_traces(cli):
    words = episodes("1,A,go,B,0 1,B,go,C,0 1,C,go,x,8"), "td-lambda", "--set", "lambda=0.5"
    assert cli.json("replay", *words)["values"] == {"A": 1, "B": 2, "C": 4}


def test_approximate_q(cli):
    features = sheet("f.csv", "state,action,Dot,Ghost s,north,0.5,1")
    weights = sheet("w.csv", "feature,weight dot,4 ghost,-1")
    words = episodes("1,s,north,dead,-500"), "approx-q", "--set", "alpha=0.004"
    result = cli.json("replay", *words, "--features", features, "--initial", weights)
    assert result["weights"] == pytest.approx(
        {"Dot": 4 - 0.004 * 501 / 2, "Ghost": -1 - 0.004 * 501}
    )


def test_a_learned_model_with_a_loop_is_solved_exactly(cli):
    looping = episodes("1,A,go,A,1 1,A,go,A,1 1,A,go,x,1")
    assert cli.json("replay", looping, "model-based")["values"] == pytest.approx({"A": 3})
    assert "gamma below 1" in cli.refusal("replay", episodes("1,A,go,A,1"), "model-based")


def test_a_long_file_is_compiled_and_gives_the_same(cli):
    rows = " ".join(f"{copy}-{row}" for copy in range(30) for row in FOUR.split())
    assert cli.json("replay", episodes(rows), "direct-eval")["values"] == pytest.approx(DIRECT)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace("-1\n", "-1,0\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        "\ufeffHomework 3\n\n"
        + CLEAN.replace(HEADER, "Episode, State, Action, Next State, Reward"),
        CLEAN.replace("-", "−").replace(",10", ",+10").replace("\n3", "\n,,,,\n3"),
        CLEAN.replace("2,C,east", ",c,EAST."),
        "```csv\n" + CLEAN.replace("4,C,east,A,-1", "4,Ｃ,east,A,－１") + "```",
    ],
)
def test_files_as_people_save_them(cli, text):
    Path("e.csv").write_bytes(text.encode())
    assert cli.json("replay", "e.csv", "direct-eval")["values"] == DIRECT


@pytest.mark.parametrize(
    ("rows", "agent", "cause"),
    [
        ("1,A,go,B,ten", "q-learning", "line 2: the reward must be a number"),
        ("1,A,go,B,1 1,B,go,C,nan", "q-learning", "line 3"),
        ("1,A,go,,1", "q-learning", "next_state is missing"),
        ('1,A,go,B,"1,000"', "q-learning", "thousands or decimals"),
        ("1,1,2,go,B,1", "q-learning", "more cells than the header"),
        ("", "q-learning", "no rows"),
        (FOUR, "r-max", "choose its own actions"),
        (FOUR, "value-iteration", "Choose from"),
        (FOUR, "approx-q", "--features"),
    ],
)
def test_refusals(cli, rows, agent, cause):
    assert cause in cli.refusal("replay", episodes(rows), agent)


def test_names_stay_text(cli):
    printed = cli("replay", episodes("1,[bold]\x1b[2J,go,x,1"), "q-learning")
    assert "[bold]" in printed
    assert "\x1b" not in printed


def test_damaged_files_give_answers_or_a_message():
    luck, read = random.Random(0), 0
    clean = {
        "e.csv": CLEAN,
        "v.csv": "state,action,value\nD,exit,8\nB,,1\n",
        "f.csv": "state,action,f\nB,east,1\nC,east,2\nD,exit,1\nE,north,0\nA,exit,1\n",
    }
    junk = [*'",;\t\n\r\0#/|-. ', "", "1e999", "1/0", "state", "x,", "é", "9" * 30]
    for _ in range(400):
        agent = luck.choice(["direct-eval", "passive-td", "sarsa", "model-based", "approx-q"])
        for name, text in clean.items():
            for _ in range(luck.randrange(3)):
                at = luck.randrange(len(text))
                text = text[:at] + luck.choice(junk) + text[at + luck.randrange(4) :]
            Path(name).write_bytes(text.encode())
        extra = {"features": "f.csv"} if agent == "approx-q" else {"initial": "v.csv"}
        with suppress(rlplay.RlplayError):
            replay = rlplay.new_replay("e.csv", agent, **extra if luck.random() < 0.6 else {})
            assert len(list(replay.updates())) == len(replay.recording.transitions)
            assert replay.answers().values
            read += 1
    assert 40 < read < 360


def test_remarks_are_no_feature_and_a_stray_starting_value_is_noted(workplace):
    files = {
        "e.csv": "episode,state,action,next_state,reward\n1,s,go,D,4",
        "f.csv": "state,action,dot,Remarks\ns,go,1,checked",
        "v.csv": "state,value\nDD,8",
    }
    for name, text in files.items():
        (workplace / name).write_text(text, "utf-8")
    weights = rlplay.new_replay("e.csv", "approx-q", features="f.csv").answers().weights
    assert weights == {"dot": pytest.approx(0.4)}
    notes = rlplay.new_replay("e.csv", "passive-td", initial="v.csv").recording.notes
    assert notes == ["v.csv, line 2: no episode meets the state DD."]
