"""What agents need in checkers: a way to value a board, a search, and someone to play."""
