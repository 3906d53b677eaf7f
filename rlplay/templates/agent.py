"""An agent of your own. It works as it is, so change one thing at a time.

    rlplay watch book FILE
    rlplay train checkers FILE --seconds 10 --save mine
    rlplay play mine --code FILE

A move can be a dict's key. On a grid it has move.state, such as (1, 3), and move.action, such as
"N". In checkers it is the board after the move: move.men, move.kings, move.enemy_men and
move.enemy_kings are tuples of squares, with your men always heading from 1-12 towards 29-32.
"""

import random


class MyAgent:
    """Q-learning in a dict."""

    # Each number here is a setting: --set alpha=0.2 changes it, and so can the app as it runs.
    # self.gamma comes from the game.
    alpha = 0.3
    epsilon = 0.3

    def __init__(self):
        self.q = {}  # Attributes like this one are saved.

    def value(self, move):
        """How good the move looks. The screen shows this, and games and playoffs go by it."""
        return self.q.get(move, 0.0)

    def choose(self, moves):
        """The move to try while learning."""
        if random.random() < self.epsilon:
            return random.choice(moves)
        best = max(self.value(move) for move in moves)
        return random.choice([move for move in moves if self.value(move) == best])

    def learn(self, move, reward, next_moves):
        """The move paid this reward. Your next turn offers next_moves: none if the game is over."""
        future = max((self.value(each) for each in next_moves), default=0.0)
        error = reward + self.gamma * future - self.value(move)
        if error:
            self.q[move] = self.value(move) + self.alpha * error
        return error
