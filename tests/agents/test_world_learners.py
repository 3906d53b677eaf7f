"""Passive, model-based and exploring agents, against sums by hand and exact answers."""

import numpy as np
import pytest

import rlplay
from rlplay.agents.planning.exact import Solver
from rlplay.agents.registry import AGENTS
from rlplay.agents.worlds.agenda import new_agenda
from rlplay.rules.editing import with_cell
from rlplay.rules.game_files import parse_game
from rlplay.rules.grid import Cell
from rlplay.training.published import learning, planning

NORTH, EAST, SOUTH, WEST = range(4)
MODELLERS = ["model-based", "r-max", "e3", "dyna-q"]


def hall(**keys):
    lines = "".join(f"{key} = {value!r}\n" for key, value in keys.items())
    return parse_game(f'kind = "grid"\nrewards = "enter"\n{lines}map = "S . . 1"', "hall")


def steered(game, agent, actions, **settings):
    run = rlplay.new_run(game, agent, settings, seed=0)
    for action in actions:
        run.steer(action)
    return run


@pytest.mark.parametrize(
    "experiment",
    [
        planning.checks,
        learning.homework,
        lambda: learning.cliff_walking(100),
        lambda: learning.dyna_maze(50),
        lambda: learning.random_walk(100),
    ],
    ids=["planning", "homework", "cliff", "dyna", "walk"],
)
def test_published_results(experiment):
    checks = list(experiment())
    assert checks
    assert [check for check in checks if not check.agrees] == []


def test_the_reference_command_fails_when_a_figure_differs(cli, monkeypatch):
    monkeypatch.setattr(learning, "checks", learning.homework)
    assert "0.645  0.7444 0.8478 1" in cli("reference")
    assert all(check["agrees"] for check in cli.json("reference")["checks"])
    monkeypatch.setitem(planning._SHORTEST, "cliff", 12)
    with pytest.raises(SystemExit):
        cli("reference")
    assert "DIFFERS by 1" in cli.capsys.readouterr().out


@pytest.mark.parametrize("agent", ["q-learning", "td-lambda", *MODELLERS])
@pytest.mark.parametrize("game", ["book", "cliff", "maze:9x7:31:pits"])
def test_default_settings_reach_the_optimum(agent, game):
    assert rlplay.train(game, agent, steps=300_000, seed=1).measure().score >= 0.98


@pytest.mark.parametrize("agent", ["direct-eval", "passive-td"])
@pytest.mark.parametrize("policy", ["random", "optimal", "EEEX/N#NX/NWWW"])
def test_passive_agents_find_their_policys_values(agent, policy):
    run = rlplay.train("book", agent, steps=500_000, seed=1, policy=policy)
    exact = rlplay.solve("book", "evaluate", policy=policy).values
    often = run.learner.samples > 3000
    assert often.sum() >= 7
    assert run.tables.values[often] == pytest.approx(exact[often], abs=0.03)


def test_a_passive_agent_follows_a_saves_policy():
    rlplay.save(rlplay.train("cliff", "q-learning", steps=50_000, seed=1), "teacher")
    run = rlplay.train("cliff", "direct-eval", episodes=3, policy="teacher")
    assert run.curve.reward.tolist() == [-13] * 3


@pytest.mark.parametrize(("visits", "value"), [("every", (0.125 + 0.25) / 2), ("first", 0.125)])
def test_direct_evaluation_of_a_state_met_twice(visits, value):
    run = steered(hall(gamma=0.5), "direct-eval", [NORTH, EAST, EAST, EAST], visits=visits)
    assert run.tables.values[0] == value


def test_direct_evaluation_does_not_take_a_time_limit_for_the_end():
    run = steered(hall(gamma=0.5, step_limit=1), "direct-eval", [EAST], initial=8)
    assert run.tables.values[0] == 4


def test_the_notes_trace_has_one_entry_a_state_and_fades_by_lambda_alone():
    settings = {"preset": "textbook", "alpha": 1, "lambda": 0.5, "traces": "per-state"}
    run = steered(hall(gamma=0.9), "td-lambda", [NORTH, EAST, EAST, EAST], **settings)
    assert run.tables.q[:3, EAST].tolist() == [0.25, 0.5, 1]
    assert run.tables.q[0, NORTH] == 0


def test_the_exploration_function_is_in_the_update_and_the_choice_but_not_the_values():
    settings = {"exploration": "bonus", "bonus": 4, "alpha": 1}
    run = steered(hall(gamma=0.5), "q-learning", [EAST], **settings)
    assert run.tables.q[0].tolist() == [0, 0.5 * 4, 0, 0]
    alone = rlplay.train("lunch", "q-learning", episodes=4, **settings | {"bonus": 1000})
    assert alone.learner.env.visits[0].tolist() == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("way", "finds"), [("epsilon-greedy", False), ("optimism", True), ("bonus", True)]
)
def test_ways_to_explore_the_corridor(way, finds):
    run = rlplay.train("corridor", "q-learning", episodes=3000, seed=2, exploration=way)
    assert (run.measure().score > 0.98) == finds


def test_the_textbook_preset_overrules_the_game_but_not_the_user():
    settings = rlplay.new_run("robomouse", "sarsa", {"preset": "textbook", "alpha": 0.2}).settings
    plain = {"alpha": 0.2, "initial": 0, "alpha_decay": 0, "epsilon_decay": 0, "bonus": 0}
    assert plain.items() <= settings.items()


def test_the_model_is_counts_normalised():
    run = rlplay.new_run("book", "model-based", seed=3)
    counts = np.zeros((13, 4, 13))
    for _ in range(500):
        run.advance(1)
        last = run.learner.agent.last
        counts[last.state, last.action, last.next_state] += 1
    model, learned = run.learner.model, np.zeros_like(counts)
    for state, action in np.ndindex(13, 4):
        for slot in model.slots(state, action):
            learned[state, action, model.outcomes[slot].next_state] = model.outcomes[slot].chance
    assert learned == pytest.approx(counts / np.maximum(counts.sum(axis=2, keepdims=True), 1))


@pytest.mark.parametrize(
    ("agent", "settings"), [("model-based", {}), ("dyna-q", {"prioritised": "on"})]
)
def test_replanning_bit_by_bit_solves_the_learned_model(agent, settings):
    exact = {"planning": 10_000, "tolerance": 1e-9}
    run = rlplay.train("robomouse", agent, steps=1500, seed=1, **settings | exact)
    mdp = run.learner.model.as_mdp(run.tables.q)
    assert run.tables.values == pytest.approx(Solver(mdp).optimal_values(0.95)[:-1], abs=1e-5)


def test_restarts_sample_every_action_and_the_panel_shows_the_truth_beside_them():
    run = rlplay.train("book", "model-based", steps=40_000, seed=1, sampling="restarts")
    assert run.learner.model.tries[run.game.legal].min() > 800
    assert run.measure().error < 0.02
    panel = run.learner.panels(run.game.grid.state_at("1,1"))[0]
    action, _, there, learned, true, *_ = panel.rows[0].cells
    assert (panel.title, action, there, true) == ("model of 1,1", "↑", "1,2", "0.80")
    assert float(learned) == pytest.approx(0.8, abs=0.04)


def test_r_max_hopes_until_an_action_is_known():
    run = steered(hall(gamma=0.5), "r-max", [NORTH], known=2)
    assert run.tables.q[0, NORTH] == 1
    run.steer(NORTH)
    assert run.tables.q[0, NORTH] == 0.5


def test_e3_wanders_in_balance_then_explores_then_exploits():
    run, modes = rlplay.new_run("dyna-maze", "e3", {"known": 3}, seed=1), []
    for _ in range(3000):
        run.advance(1)
        modes.append(run.learner.status().split()[0])
        assert (
            np.ptp(run.learner.model.tries[run.learner.unknown_states()], axis=1).max(initial=0)
            <= 1
        )
    assert [m for m in dict.fromkeys(modes) if m != "knows"] == [
        "wandering",
        "exploring",
        "exploiting",
    ]
    assert not run.learner.unknown_states().any()
    assert run.curve.length[-1] == 14


@pytest.mark.parametrize("agent", ["q-learning", *MODELLERS])
def test_agents_go_round_a_new_wall(agent):
    run = rlplay.train("book", agent, steps=20_000, seed=1)
    run.change_world(with_cell(run.game, run.game.grid.state_at("2,3"), Cell.WALL))
    run.advance(100_000)
    assert run.measure().score > 0.95


@pytest.mark.parametrize("agent", MODELLERS)
def test_a_new_gamma_reaches_the_values(agent):
    run = rlplay.train(hall(gamma=0.9), agent, steps=20_000, seed=1)
    run.change({"gamma": 0.5})
    run.advance(20_000)
    assert run.tables.values[:3] == pytest.approx([0.25, 0.5, 1], abs=0.02)


@pytest.mark.parametrize("agent", ["direct-eval", "passive-td", *MODELLERS])
def test_checkers_is_refused_with_the_reason(cli, agent):
    assert "far too many" in cli.refusal("train", "checkers", agent)


@pytest.mark.parametrize("agent", ["approx-q", "policy-search"])
def test_features_need_a_map(agent):
    assert "read a map" in AGENTS[agent].objection(rlplay.load_game("lunch"))


def test_the_agenda_gives_the_most_urgent_first():
    agenda, urgency, luck = new_agenda(30), np.zeros(30), np.random.default_rng(0)
    for state, drift in zip(luck.integers(30, size=400), luck.random(400), strict=True):
        agenda.urge(state, drift, 0)
        urgency[state] += drift
        if drift < 0.3:
            assert agenda.most_urgent() == urgency.argmax()
            urgency[urgency.argmax()] = 0
        assert agenda.is_sound()
