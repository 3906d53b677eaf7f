"""Game files as people type them, and as they mistype them."""

import random
from pathlib import Path

import numpy as np
import pytest

import rlplay
from rlplay.folders import BUILT_IN_GAMES
from rlplay.rules.arrows import read_arrows
from rlplay.rules.game_files import parse_game
from rlplay.rules.games import World
from rlplay.rules.mdp import outcomes_of
from rlplay.rules.reach import reachable

BOOK = ". . . 1\n. # . -1\nS . . ."
RACING = """cool slow cool 1 1
cool fast cool 0.5 2
cool fast warm 0.5 2
warm slow cool 0.5 1
warm slow warm 0.5 1
warm fast wrecked 1 -10"""


def grid(rows, keys=""):
    return f'kind = "grid"\nmap = """\n{rows}\n"""\n{keys}\n'


def listed(rows, keys=""):
    return f'kind = "mdp"\ntransitions = """\n{rows}\n"""\n{keys}\n'


def same_mdp(one, other):
    return all(map(np.array_equal, parse_game(one, "one").mdp, parse_game(other, "other").mdp))


@pytest.mark.parametrize(
    "text",
    [
        grid(BOOK.replace(" ", "\t")),
        grid(BOOK.replace(" ", "\\t")),
        grid(BOOK.replace(" ", ",")),
        grid(BOOK.replace(" ", ", ")),
        grid(BOOK.replace(" ", ";")),
        grid(BOOK).replace(" ", "\u00a0"),
        grid(BOOK.replace(" ", "")),
        grid(BOOK.replace(" 1", " +1.0").replace("-", "−").lower()),
        grid("\n  " + BOOK.replace("\n", "  \n\n  ")),
        grid(BOOK).replace("\n", "\r\n"),
        grid(BOOK).replace('"""', "'''").upper(),
        f'kind = "grid"\nmap = {BOOK.splitlines()}',
    ],
)
def test_a_map_reads_the_same_however_it_is_typed(text):
    assert same_mdp(text, grid(BOOK))


@pytest.mark.parametrize(
    "rows",
    [
        RACING.replace(" ", "\t"),
        RACING.replace(" ", ", "),
        RACING.replace(" ", " | "),
        RACING.replace(" ", ";").replace("-", "−"),
        "\n".join(",".join(f'"{word}"' for word in row.split()) for row in RACING.splitlines()),
        RACING.replace("0.5", "1/2", 2).replace("0.5", "50%"),
        RACING.replace("warm slow", "Warm SLOW", 1),
        "# A racing car\nState, Action, Next state, Probability, Reward\n\n" + RACING,
        "s a s' T R\n" + RACING,
        "reward probability next_state action state\n"
        + "\n".join(" ".join(row.split()[::-1]) for row in RACING.splitlines()),
    ],
)
def test_a_list_reads_the_same_however_it_is_typed(rows):
    assert same_mdp(listed(rows), listed(RACING))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (grid(". . . 1\n. # G -1"), "line 4, column 5: 'G' is not a cell"),
        (
            grid(". . 1\n. . . .\nS . ."),
            "line 4, column 7: this row has 4 cells",
        ),
        (grid("S,,1"), "line 3, column 3: this cell is empty"),
        (grid("S . 0,5"), "line 3, column 6: is this one number or two"),
        (grid("S 1e99"), "line 3, column 3: a reward can be at most"),
        (grid("S nan"), "line 3, column 3: 'nan' is not a cell"),
        (grid("# 1"), "line 2, column 1: The map needs a cell to stand on"),
        (grid(". C 1"), "mark one with S"),
        (grid("S 1", "noise = 1.5"), "line 5, column 1: noise"),
        (grid("S 1", "gamma = nan"), "line 5, column 1: gamma"),
        (grid("S 1", "nosie = 0.1"), "Did you mean 'noise'"),
        (grid("S 1", "wind = [1]"), "the map has 2 columns"),
        (grid("S 1", 'teleports = [{from = "1,1", to = "3,1"}]'), "'3,1' is not a cell"),
        (grid("S 1", "noise = "), "line 5, column 9): 'noise = '"),
        ('kind = "grid"', "it needs map"),
        (
            listed("a go b 0.5 0"),
            "line 3, column 1: the probabilities of 'go' in 'a'",
        ),
        (listed("a go b 1"), "line 3, column 1: a line needs five things"),
        (listed("a go b 2 0"), "line 3, column 8: '2' is not a probability"),
        (listed("a go b 1 lots"), "line 3, column 10: 'lots' is not a number"),
        (listed("a go b 1 0", 'start = "b"'), "no state with actions called 'b'"),
        (grid(". " * 1001), "from 1 to 1000 cells"),
        (grid(".\n" * 1001), "from 1 to 1000 rows"),
        (grid("." * 6_000_000), "longer than 6,000,000 characters"),
        (grid("S", f"wind = [{'0,' * 200_000}]"), "250,000 characters"),
        (grid("S", "a." * 50_000 + "a = 1"), "100 parts to a key"),
        (listed("a go b 0 0\n" * 100_002), "at most 100,000 lines"),
        (listed("\n".join(f"a go{i} b 1 0" for i in range(65))), "64 actions"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_is_named_and_placed(text, message):
    with pytest.raises(rlplay.RlplayError) as refused:
        parse_game(text, "mine")
    assert message in str(refused.value)


def mutants(text, luck, count):
    scraps = [*"S#C.,;|\n\t \"'=[]{}\\-−/%0\x00é", "1e400", "nan", '"""', "99999999999999999999"]
    for _ in range(count):
        mutant = text
        for _ in range(luck.randint(1, 3)):
            at = luck.randrange(len(mutant))
            mutant = mutant[:at] + luck.choice([*scraps, ""]) + mutant[at + luck.randint(0, 2) :]
        yield mutant


@pytest.mark.parametrize("name", ["book", "cliff", "windy", "teleports", "lunch"])
def test_a_damaged_file_is_refused_or_makes_a_sound_world(name):
    text, accepted = (BUILT_IN_GAMES / f"{name}.toml").read_text("utf-8"), 0
    for mutant in mutants(text, random.Random(name), 400):
        try:
            world = parse_game(mutant, name)
        except rlplay.RlplayError:
            continue
        mdp, accepted = world.mdp, accepted + 1
        totals = np.diff(np.append(0, mdp.probability.cumsum())[mdp.first_outcome])
        np.testing.assert_allclose(totals, world.legal.ravel(), atol=1e-9)
        assert mdp.action_counts[mdp.start_states].all()
        assert np.isfinite(rlplay.solve(world, gamma=0.5).values).all()
    assert 0 < accepted < 400


def test_a_damaged_map_of_arrows_is_refused_or_read():
    world, outcomes = rlplay.load_game("book"), set()
    for mutant in mutants("> > > 1\n^ # ^ -1\n^ < < <", random.Random(0), 300):
        try:
            outcomes.add(read_arrows(world, mutant, "arrows").any(axis=1).sum())
        except rlplay.RlplayError:
            outcomes.add("refused")
    assert outcomes == {9, "refused"}


def test_a_listed_world_has_each_states_own_actions(cli):
    """CS188's racing car, whose values after two sweeps are 3.5, 2.5 and 0."""
    Path("car.toml").write_text(listed(RACING + "\ncool park wrecked 1 0", "gamma = 1"), "utf-8")
    solved = cli.json("solve", "car.toml", "--sweeps", 2)
    assert solved["values"] == {"cool": 3.5, "warm": 2.5, "wrecked": 0}
    assert [list(q) for q in solved["q"].values()] == [["slow", "fast", "park"], ["slow", "fast"]]
    learned = cli.json("train", "car.toml", "q-learning", "--steps", 50_000, "--set", "gamma=0.5")
    assert learned["policy"] == {"cool": "fast", "warm": "slow"}


def test_wind_cliffs_bumps_and_random_starts():
    world = parse_game(grid(". . .\n. . #\nS C S", "wind = [0, 1, 0]\nbump_reward = -3"), "mine")
    north, east, south, west = range(4)

    def lead(cell, action):
        [(there, _, reward)] = outcomes_of(world.mdp, world.grid.state_at(cell), action)
        return world.grid.state_name(there), reward

    assert lead("1,1", east) == lead("3,1", west) == ("1,1", -100)
    assert lead("1,1", south) == ("1,1", -3)
    assert lead("3,1", north) == ("3,1", -3)
    assert lead("2,2", west) == ("1,3", 0)
    assert lead("2,2", south) == ("2,2", 0)
    assert world.mdp.start_cumulative.tolist() == [0.5, 1]


@pytest.mark.parametrize("size", ["2x2", "2x9", "3x3", "8x5", "20x20", "21x20"])
@pytest.mark.parametrize("pits", ["", ":pits"])
def test_a_maze_has_one_exit_that_pays_1_and_can_be_reached(size, pits):
    for seed in range(10):
        maze = rlplay.load_game(f"maze:{size}:{seed}{pits}")
        assert f"{maze.grid.width}x{maze.grid.height}" == size
        assert (maze.gamma, maze.grid.noise) == (0.99, 0.2)
        [prize] = np.flatnonzero(maze.grid.payoffs > 0)
        assert reachable(maze.mdp)[prize]


def test_a_seed_always_gives_its_own_maze():
    first, again, other = (rlplay.load_game(f"maze:15x15:{seed}").grid.cells for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("name", ["maze:1001x5:1", "maze:1x5:1", "maze:5x5", "maze:5x5:-1"])
def test_a_bad_maze_is_refused(cli, name):
    assert "maze:WxH:SEED" in cli.refusal("solve", name)


def test_a_users_file_is_found_by_name_and_a_broken_one_hides_nothing(cli):
    Path("games").mkdir()
    Path("games/mine.toml").write_text(grid("S 1"), "utf-8-sig")
    Path("games/broken.toml").write_text(grid("S ?"), "utf-8")
    assert isinstance(rlplay.load_game("mine"), World)
    everything = cli.json("list")
    assert {"book", "mine"} <= {game["name"] for game in everything["games"]}
    assert "broken.toml, line 3, column 3" in everything["problems"][0]
