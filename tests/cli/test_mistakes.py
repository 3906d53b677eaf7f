"""Slips that a new user makes must lose nothing, and get a message that helps."""

from pathlib import Path

import pytest

import rlplay


def save(name, folder="saves"):
    return rlplay.save(rlplay.new_run("book", "q-learning", seed=1), name, saves=folder)


def test_an_export_replaces_only_its_own_kind(cli):
    victim = save("victim")
    Path("games.py").write_text("mine", "utf-8")
    before = victim.read_bytes()
    for target in (victim, "games.py"):
        assert "not a .csv file" in cli.refusal("show", "victim", "--csv", target)
        assert "not a .csv file" in cli.refusal("compare", "book", "sarsa", "--csv", target)
    assert (victim.read_bytes(), Path("games.py").read_text("utf-8")) == (before, "mine")
    Path("old.CSV").write_text("old", "utf-8")
    cli("show", "victim", "--csv", "old.CSV")
    assert Path("old.CSV").read_text("utf-8").startswith("state,")
