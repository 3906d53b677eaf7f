"""What can happen: worlds, checkers, and their notation."""
