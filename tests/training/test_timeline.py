"""Going back, asking why and keeping work, each against a run that simply went forward."""

import random

import numpy as np
import pytest

import rlplay
from rlplay.rules.editing import with_cell
from rlplay.rules.grid import Cell
from rlplay.storage.keeper import Keeper
from rlplay.storage.shelf import Shelf
from rlplay.training.frozen import FrozenArray
from rlplay.training.run import DivergedError
from rlplay.training.timeline import Timeline
from rlplay.training.why import account_of


def new(game="book", agent="td-lambda", **settings):
    return rlplay.new_run(game, agent, settings, seed=5)


def fingerprint(run):
    return run.game.source, run.settings, {k: v.tobytes() for k, v in run.state().items()}


def forward(timeline, steps):
    goal = timeline.run.steps + steps
    while timeline.run.steps < goal:
        timeline.advance_briefly(goal - timeline.run.steps)


def test_any_moment_can_be_reached_again_through_edits_and_steering():
    timeline, luck = Timeline(new()), random.Random(1)
    run, seen = timeline.run, {}
    walled = with_cell(run.game, 1, Cell.WALL)
    deeds = {20: lambda r: r.change({"gamma": 0.5}), 45: lambda r: r.change_world(walled)}
    for step in range(90):
        if step in deeds:
            timeline.do(deeds[step])
        seen[step] = fingerprint(run)
        if step % 25 == 0:
            timeline.mark()
        if step % 7 == 3:
            timeline.do(lambda r: r.steer(1), takes_a_step=True)
        else:
            forward(timeline, 1)
    for step in luck.choices(range(90), k=40):
        timeline.go_to(step)
        assert fingerprint(run) == seen[step], step


def test_a_change_in_the_past_replaces_what_came_after():
    timeline, straight = Timeline(new()), new()
    forward(timeline, 200)
    timeline.go_to(50)
    timeline.do(lambda run: run.change({"alpha": 0.2}))
    assert timeline.last == 50
    forward(timeline, 200)
    timeline.go_to(220)
    straight.advance(50)
    straight.change({"alpha": 0.2})
    straight.advance(170)
    assert fingerprint(timeline.run) == fingerprint(straight)


@pytest.mark.parametrize("agent", ["q-learning", "passive-td"])
def test_an_agent_long_set_in_its_ways_still_adapts_to_an_edit(agent):
    run = new(agent=agent)
    run.advance(3_000_000)
    run.change_world(with_cell(run.game, 3, Cell.EXIT, 5.0))
    before = run.measure().error
    run.advance(20_000)
    assert run.measure().error < before / 3


def test_going_back_in_checkers_takes_the_strength_back_too():
    timeline, straight = Timeline(new("checkers", "approx-q")), new("checkers", "approx-q")
    forward(timeline, 1100)
    timeline.go_to(300)
    straight.advance(300)
    assert fingerprint(timeline.run) == fingerprint(straight)
    assert timeline.run.ladder.measurements == straight.ladder.measurements != []


def test_checkpoints_keep_to_their_budget():
    timeline = Timeline(new("maze:30x30:1"), budget=2**20)
    for _ in range(80):
        forward(timeline, 500)
        timeline.mark()
    assert timeline.nbytes <= 2**20
    assert 3 < len(timeline.checkpoints) < 80
    assert timeline.checkpoints[0].steps == 0


def test_a_frozen_array_shares_what_has_not_changed():
    array = np.random.default_rng(0).random((50_000, 4))
    first, before = FrozenArray(array), array.copy()
    array[30_000] = 7
    second = FrozenArray(array, first)
    assert np.array_equal(first, before)
    assert np.array_equal(second, array)
    assert sum(a is not b for a, b in zip(first.pieces, second.pieces, strict=True)) == 1


@pytest.mark.parametrize("state", [0, 2, 9, 11])
def test_why_finds_the_very_steps_that_last_changed_a_cell(state):
    timeline, straight, changed = Timeline(new()), new(), []
    for step in range(1, 1501):
        before = straight.learner.q_table()[state].copy()
        straight.advance()
        if not np.array_equal(before, straight.learner.q_table()[state]):
            changed.append((step, straight.learner.explain(64)))
    forward(timeline, 1500)
    account = account_of(timeline, lambda run: run.learner.q_table()[state], patience=1e9)
    assert [(change.step, change.update) for change in account.changes] == changed[::-1][:4]
    assert fingerprint(timeline.run) == fingerprint(straight)


def test_leaving_from_the_past_keeps_the_furthest_step():
    timeline = Timeline(new())
    keeper = Keeper(timeline)
    forward(timeline, 400)
    timeline.go_to(10)
    keeper.finish()
    assert rlplay.load("book-td-lambda").steps == 400


def test_a_change_in_the_past_keeps_long_training_in_a_save_of_its_own():
    timeline = Timeline(new())
    keeper = Keeper(timeline)
    forward(timeline, 400)
    timeline.run.biography.seconds += 3600
    timeline.go_to(10)
    timeline.do(lambda run: run.change({"alpha": 0.1}))
    forward(timeline, 500)
    assert len(keeper.finish()) == 2
    assert [rlplay.load(name).steps for name in ("book-td-lambda", "book-td-lambda-2")] == [
        400,
        510,
    ]


def test_a_name_takes_over_from_the_automatic_one():
    timeline = Timeline(new())
    keeper = Keeper(timeline)
    forward(timeline, 10)
    keeper.finish()
    keeper.save_as("mine")
    forward(timeline, 10)
    keeper.save_as("copy")
    assert not keeper.finish()
    saves = {save.name: save.header.steps for save in Shelf().listing()[0] if not save.is_starter}
    assert saves == {"mine": 10, "copy": 20}


def test_a_named_save_changes_only_when_it_is_saved_to_again():
    timeline = Timeline(new())
    keeper = Keeper(timeline)
    forward(timeline, 135)
    timeline.go_to(10)
    kept = keeper.save_as("ep2").read_bytes()
    (note,) = keeper.finish()
    assert note.endswith("book-td-lambda.pkl (ep2 is unchanged)")
    assert Shelf().find("ep2").read_bytes() == kept
    timeline.go_to(20)
    keeper.save_as("ep2")
    forward(timeline, 200)
    keeper.finish()
    saves = {save.name: save.header.steps for save in Shelf().listing()[0] if not save.is_starter}
    assert saves == {"ep2": 20, "book-td-lambda": 220}


@pytest.mark.parametrize(("edited", "steps"), [(False, 30), (True, 10)])
def test_a_resumed_save_is_updated_only_in_its_own_world(edited, steps):
    rlplay.save(rlplay.train("book", "td-lambda", steps=10), "mine")
    timeline = Timeline(rlplay.load("mine"))
    keeper = Keeper(timeline)
    if edited:
        timeline.do(lambda run: run.change_world(with_cell(run.game, 1, Cell.WALL)))
    forward(timeline, 20)
    keeper.finish()
    assert rlplay.load("mine").steps == steps
    assert rlplay.load("book-edited-td-lambda" if edited else "mine").steps == 30


def test_what_came_before_a_ruinous_change_is_kept():
    timeline = Timeline(new(traces="accumulating", method="sarsa"))
    keeper = Keeper(timeline)
    forward(timeline, 1000)
    timeline.do(lambda run: run.change({"alpha": 1, "lambda": 1, "gamma": 1, "epsilon": 1}))
    with pytest.raises(DivergedError):
        forward(timeline, 10**6)
    assert "diverged" in keeper.finish()[0]
    assert rlplay.load("book-td-lambda").steps == 999
