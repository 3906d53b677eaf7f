"""Agents and settings, compared over many seeds."""
