"""Saves: plain-data pickles that are safe to swap."""
