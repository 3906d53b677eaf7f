"""Playoffs, ratings and comparisons."""
