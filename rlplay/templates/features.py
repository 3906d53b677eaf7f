"""Features of your own. Q is the sum of each feature times a weight that the agent learns.

    rlplay watch book approx-q:FILE
    rlplay train checkers policy-search:FILE --seconds 10 --save mine
    rlplay play mine --code FILE

Keep each feature between about -1 and 1. You may delete the function that you do not need.
"""


def grid_features(move, grid):
    """move.state is (column, row), and move.action is "N", "E", "S", "W", or "X" on an exit.

    The grid has width, height, walls, cliffs, exits (a dict of cell to payoff) and ahead(move).
    """
    column, row = there = grid.ahead(move)
    goal = max(grid.exits, key=grid.exits.get, default=there)
    largest = max((abs(payoff) for payoff in grid.exits.values()), default=0) or 1
    return {
        "bias": 1,
        "distance": (abs(goal[0] - column) + abs(goal[1] - row)) / (grid.width + grid.height),
        "payoff": grid.exits.get(there, 0) / largest,
        "cliff": there in grid.cliffs,
        "bump": there == move.state and move.action != "X",
    }


def checkers_features(move):
    """The board after the move, as tuples of squares. Your men head from 1-12 towards 29-32."""
    home = sum(square <= 4 for square in move.men)
    enemy_home = sum(square >= 29 for square in move.enemy_men)
    return {
        "men": len(move.men) - len(move.enemy_men),
        "kings": len(move.kings) - len(move.enemy_kings),
        "home-row": (home - enemy_home) / 4,
    }
