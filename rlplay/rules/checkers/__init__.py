"""English checkers.

Black starts on squares 1–12 and moves first. Men move diagonally forwards, kings both ways, one
square at a time. Captures are compulsory, and a multi-jump is one move that must be finished,
though any capture may be chosen. Reaching the far row crowns a man and ends the move. A side with
no move loses. The third repetition of a position is a draw, and so are 40 moves each with no
capture and no man moved.
"""
