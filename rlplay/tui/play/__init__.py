"""The screens on which a person plays an agent, or looks back at a game."""

from rlplay.tui.play.opening import screen_against

__all__ = ["screen_against"]
