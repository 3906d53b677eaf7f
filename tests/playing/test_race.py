import numpy as np
import pytest

import rlplay
from rlplay.playing.race import Race
from rlplay.tui.play import screen_against
from tests.tui.driving import opened, screen_text, until, until_shown


def expert_at(game):
    run = rlplay.new_run(game, "q-learning", seed=1)
    run.train(steps=50_000)
    return run


def follow(race, policy):
    while not race.person.done:
        race.move(policy(race.person.state))
    while not race.over:
        race.move_agent()


def test_the_same_moves_have_the_same_luck_and_their_mean_is_the_exact_value():
    run = expert_at("book")
    race, returns = Race(run, seed=1), []
    for hand in range(400):
        race.start(hand)
        follow(race, lambda state: int(race.tables.greedy[state].argmax()))
        assert race.person.steps == race.agent.steps
        returns.append(race.person.discounted)
    assert race.tally == [0, 400, 0]
    assert len(set(returns)) > 5
    error = np.std(returns) / 20
    assert np.mean(returns) == pytest.approx(run.measure().greedy_value, abs=3 * error)


def test_a_runner_that_is_lost_runs_out_of_time_and_a_retry_does_not_count():
    race = Race(expert_at("cliff"), seed=1)
    follow(race, lambda state: 3)
    assert (race.person.out_of_time, race.lead) == (True, -1)
    race.start(0)
    follow(race, lambda state: int(race.tables.greedy[state].argmax()))
    assert (race.lead, race.tally) == (0, [0, 0, 1])


async def test_a_race_by_keys_and_mouse():
    run = expert_at("cliff")
    async with opened(lambda: screen_against(run)) as pilot:
        race, track = pilot.app.screen.race, pilot.app.screen.query("Track").first()
        await pilot.click(track, track.offset_of(0))
        await pilot.press("k", *["right"] * 11, "j", "down")
        await until_shown(pilot, "The agent wins this race")
        assert (race.person.reward, race.agent.reward) == (-15, -13)
        await pilot.press("n")
        assert "race 2" in screen_text(pilot)


async def test_a_world_with_no_map_is_raced_from_a_list_of_actions():
    run = expert_at("random-walk")
    async with opened(lambda: screen_against(run)) as pilot:
        race = pilot.app.screen.race
        while not race.person.done:
            race.move(0)
        await pilot.press("enter", "enter")
        await until(pilot, lambda: (race.hand, len(race.person.steps)) == (1, 1))
        assert "You chose" in screen_text(pilot)
