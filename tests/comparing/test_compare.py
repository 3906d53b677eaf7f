import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

import rlplay
from rlplay.api import new_study
from rlplay.arena.comparing.comparison import conduct

SMALL = "--seeds", 3, "--steps", 300


def test_each_curve_is_that_of_a_run_trained_alone():
    comparison = rlplay.compare("cliff", "sarsa", seeds=3, seed=5, episodes=200)
    alone = rlplay.train("cliff", "sarsa", episodes=200, seed=6)
    in_pairs = alone.curve.reward.reshape(100, 2).mean(axis=1)
    assert comparison.samples("sarsa", "return")[1] == pytest.approx(in_pairs)
    assert comparison.samples("sarsa", "error")[1, -1] == alone.measure().error
    assert comparison.samples("sarsa", "regret")[1, -1] == alone.regret


def test_the_return_is_discounted_and_begins_before_an_episode_ends():
    returns = rlplay.compare("dyna-maze", "model-based", seeds=2, steps=1000).samples(
        "model-based", "return"
    )
    assert not returns[:, 0].any()
    assert 0 < returns.max() <= 0.95**13


def test_a_users_own_agent_runs_in_processes(cli):
    cli("new", "agent")
    compared, trained = (
        cli.json("compare", "book", "my_agent.py", "--seeds", 1, "--steps", 50, "--workers", 1),
        cli.json("train", "book", "my_agent.py", "--seed", 0, "--steps", 50),
    )
    assert compared["contenders"][0]["regret"]["mean"][-1] == rlplay.load(trained["save"]).regret


def test_the_band_is_students_interval():
    comparison = rlplay.compare("book", "q-learning", seeds=6, steps=200)
    interval = stats.ttest_1samp(comparison.samples("q-learning", "regret")[:, -1], 0)
    _, low, high = comparison.band("q-learning", "regret")
    assert (low[-1], high[-1]) == pytest.approx(tuple(interval.confidence_interval()))


def test_settings_go_to_the_agents_that_have_them(cli):
    words = "td-lambda", "model-based", "sarsa", "alpha=0.1", "--set", "lambda=0,0.9"
    contenders = cli.json("compare", "book", *words, *SMALL)["contenders"]
    names = ["td-lambda lambda=0", "td-lambda lambda=0.9", "model-based", "sarsa alpha=0.1"]
    assert [contender["name"] for contender in contenders] == names
    assert [c["settings"].get("alpha") for c in contenders] == [0.5, 0.5, None, 0.1]
    assert contenders[0]["error"] != contenders[1]["error"]


def test_workers_and_a_cluster_give_the_same_results():
    from distributed import LocalCluster

    def result(**where):
        return rlplay.compare("book", "sarsa", "dyna-q", seeds=3, steps=200, **where).as_json()

    options = {"processes": False, "protocol": "tcp://", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", **options) as cluster:
        assert result(workers=1) == result(workers=3) == result(scheduler=cluster.scheduler_address)


def test_the_plots_the_csv_and_the_picture(cli):
    game = Path("this & that.toml")
    game.write_text('kind = "grid"\nmap = "S 1"')
    printed = cli(
        "compare", game, "sarsa", "dyna-q", *SMALL, "--csv", "c.csv", "--picture", "c.svg"
    )
    assert all(words in printed for words in ("return per", "regret so far", "B dyna-q", "░", "±"))
    rows = list(csv.DictReader(Path("c.csv").read_text().splitlines()))
    assert (len(rows), rows[-1]["contender"], rows[-1]["steps"]) == (200, "dyna-q", "300")
    assert (
        float(rows[-1]["regret_low"]) < float(rows[-1]["regret"]) < float(rows[-1]["regret_high"])
    )
    drawing = ElementTree.parse("c.svg")
    assert len(drawing.findall(".//{*}polyline")) == len(drawing.findall(".//{*}polygon")) == 6
    assert drawing.find(".//{*}text").text.startswith(game.stem)


@pytest.mark.parametrize(
    "words",
    [
        ("book", "q-learning", "--seeds", 1, "--steps", 1),
        ("book", "value-iteration", "policy-iteration", "--seeds", 2, "--steps", 20),
        ("maze:30x30:1", "passive-td", *SMALL),
    ],
)
def test_curves_with_little_to_show_are_still_drawn(cli, words):
    assert "nan" not in cli("compare", *words, "--picture", "c.svg") + Path("c.svg").read_text()


def test_checkers_is_scored_against_fixed_opponents():
    comparison = rlplay.compare("checkers", "approx-q", seeds=2, steps=3)
    assert list(comparison.final("approx-q")) == ["random", "material-2"]
    assert 0.2 < comparison.band("approx-q", "random").mean[-1] <= 1


def test_a_contender_that_diverges_does_not_stop_the_others():
    wild = {"alpha": 1, "lambda": 1, "traces": "accumulating", "method": "sarsa"}
    comparison = rlplay.compare("cliff", "sarsa", ("td-lambda", wild), seeds=2, steps=100_000)
    assert [comparison.diverged(label) for label in comparison.labels] == [0, 2]
    assert np.isfinite(comparison.band("sarsa", "error")).all()


def test_stopping_does_not_wait_for_long_runs():
    study = new_study("book", ["sarsa"], {}, 2, 0, 10**14, None)
    looks = iter([False] * 4)
    with pytest.raises(rlplay.RlplayError, match="stopped"):
        conduct(study, watch=lambda share: next(looks, True))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "at least one agent"),
        (("sarsa", "--set", "lambda=0,1"), "no setting called 'lambda'"),
        (("sarsa", "alpha=0,2"), "alpha must be"),
        (("alpha=1", "sarsa"), "after the agent"),
        (("sarsa", "--seeds", 0), "seeds must number"),
        (("sarsa", "--steps", -1), "steps must be"),
        (("sarsa", "--steps", 1, "--episodes", 1), "not both"),
        (("sarsa", "--picture", "c.png"), ".svg"),
        (("sarsa", "--csv", "nowhere/c.csv"), "no folder"),
        (("sarsa", "initial=" + ",".join(map(str, range(65)))), "At most 64"),
    ],
)
def test_refusals(cli, words, cause):
    assert cause in cli.refusal("compare", "book", *words)
