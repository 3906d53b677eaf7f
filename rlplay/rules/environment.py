"""What an agent sees of any game."""

from typing import NamedTuple, Protocol

# The thing that has a Q-value. In a world it is (state, action, 0). In checkers it is the board
# after the move, since two moves that lead to the same board are worth the same.
Choice = tuple[int, int, int]
NO_ACTION = -1


class Step(NamedTuple):
    """One action and what came of it."""

    choice: Choice
    action: int
    reward: float
    side: float  # -1 if the opponent acts next, so that its gain is the actor's loss; else +1
    terminated: bool  # the game ended, so nothing more can be earned
    truncated: bool  # time ran out, but the state reached still has a value


class Environment(Protocol):
    """A game in progress. Actions are numbered from 0 in each state."""

    def restart(self, hand: int) -> None:
        """Begin an episode. Episodes dealt the same `hand` have the same luck."""

    def action_count(self) -> int: ...

    def choice(self, action: int) -> Choice: ...

    def dictated(self) -> int:
        """The action that a person or a record has fixed for this state, or NO_ACTION."""

    def act(self, action: int) -> Step: ...
