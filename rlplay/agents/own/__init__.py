"""Agents and features that users write in plain Python. docs/own-agent.md is their manual."""
