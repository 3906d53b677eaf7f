"""`rlplay playoff` between saves."""

import csv
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from collections import defaultdict
from html.parser import HTMLParser
from pathlib import Path

import pytest

import rlplay
from rlplay.arena import field, journal
from rlplay.arena.playoff import Playoff
from rlplay.rules.checkers.pdn import read_pdn


def games_in(folder):
    return Path(folder, "games.pdn").read_text(encoding="utf-8")


def test_a_folder_of_saves_is_ranked_and_reported(cli, handed_in):
    result = cli.json("playoff", handed_in, "random", "--games", 10, "--seed", 1, "--out", "out")
    rows = {row["name"]: row for row in result["standings"]}
    assert result["games"] == 150
    assert all(row["wins"] + row["draws"] + row["losses"] == 50 for row in rows.values())
    assert all(row["elo_low"] < row["elo"] < row["elo_high"] for row in rows.values())
    assert rows["ada"]["elo_low"] > rows["random"]["elo_high"]
    card = rows["ada"]["card"]
    assert card["command"] == "rlplay train checkers approx-q --seed 0 --steps 40000"
    assert card["self_reported"]
    assert json.loads(Path("out/results.json").read_bytes()) == result

    wins = defaultdict(int)
    for record in read_pdn(Path("out/games.pdn")):
        if winner := rlplay.CheckersGame(record.start, record.scoresheet().moves).outcome.winner:
            wins[record.tags[winner.name.lower()]] += 1
    assert all(wins[name] == row["wins"] for name, row in rows.items())


def test_a_round_s_pairings_play_the_same_openings_from_both_sides(handed_in):
    for each in rlplay.playoff(handed_in, games=6, seed=1).rounds:
        (openings,) = {tuple(game.opening for game in match.games) for match in each.matches}
        assert openings[::2] == openings[1::2]
        assert len(set(openings)) == 3
        assert all([g.fixture.black for g in m.games] == [m.one, m.other] * 3 for m in each.matches)


@pytest.mark.parametrize(("format", "depth"), [("league", 1), ("knockout", 4)])
def test_neither_workers_nor_order_change_the_games(handed_in, format, depth):
    entrants = [*sorted(handed_in.glob("*.pkl")), "random"]
    terms = {"format": format, "depth": depth, "games": 4, "seed": 5}
    rlplay.playoff(*entrants, workers=1, out="one", **terms)
    rlplay.playoff(*entrants[::-1], workers=3, out="three", **terms)
    rlplay.playoff(*entrants, out="reseeded", **terms | {"seed": 6})
    assert games_in("one") == games_in("three") != games_in("reseeded")


def test_a_killed_playoff_goes_on_where_it_was(cli, handed_in):
    words = ["playoff", str(handed_in), "--games", "40", "--depth", "4", "--workers", "1"]
    process = subprocess.Popen([sys.executable, "-m", "rlplay", *words])
    while not any(path.stat().st_size > 5000 for path in Path().glob("playoffs/*/journal.jsonl")):
        assert process.poll() is None
        time.sleep(0.005)
    process.kill()
    process.wait()
    (folder,) = journal.earlier_playoffs()
    before = (folder / journal.GAMES).read_bytes()[:-20]  # and its last write was cut short
    (folder / journal.GAMES).write_bytes(before)
    assert 0 < journal.read_event(folder).played < 400

    result = cli.json(*words)
    after = (folder / journal.GAMES).read_bytes()
    assert after.startswith(before)
    assert after.count(b"\n") == 401  # no game twice but the one that was cut
    cli(*words, "--seed", result["seed"], "--out", "unbroken")
    assert games_in(folder) == games_in("unbroken")


def test_a_playoff_s_folder_opens_from_the_command_line(cli):
    first = cli.json("playoff", "random", "material-1", "--out", "out")
    assert cli.json("playoff", "out") == first
    assert "has its terms already" in cli.refusal("playoff", "out", "--games", 4)


def test_a_damaged_folder_is_refused_or_played_on():
    rlplay.playoff("random", "material-1", "random", format="league", games=2, seed=1, out="out")
    rng, outcomes = random.Random(0), set()
    whole = {name: Path("out", name).read_text("utf-8") for name in (journal.PLAN, journal.GAMES)}
    for _ in range(80):
        damaged = rng.choice(list(whole))
        word = rng.choice(
            list(re.finditer(r'(?<!")\b[\d.]+\b(?=[,\]\n])|true|null', whole[damaged]))
        )
        odd = rng.choice(["-1", "0", "3", "0.3", "1e999", "9" * 30, "false", '"x"', "["])
        for name, text in whole.items():
            changed = text[: word.start()] + odd + text[word.end() :]
            Path("out", name).write_text(changed if name == damaged else text, "utf-8")
        Path("out", journal.RESULTS).unlink(missing_ok=True)
        try:
            held = Playoff.open("out")
            if held.plan.terms.ms is None:
                outcomes.add(len(held.play().rows))
        except rlplay.RlplayError:
            outcomes.add("refused")
    assert outcomes == {3, "refused"}


def test_two_playoffs_cannot_share_a_folder(cli, handed_in):
    held = Playoff.enter([handed_in], games=2, out="out")
    assert "other entrants or terms" in cli.refusal("playoff", handed_in, "--out", "out")
    with journal.recording(held.folder):
        assert "Another rlplay" in cli.refusal("playoff", handed_in, "--games", 2, "--out", "out")


def test_what_cannot_enter_is_named_and_the_rest_play(cli, handed_in):
    rlplay.save(rlplay.train("book", "q-learning", steps=0), "walker", saves=handed_in)
    rlplay.save(rlplay.train("checkers-endgame", "approx-q", steps=0), "kings", saves=handed_in)
    (handed_in / "torn.pkl").write_bytes((handed_in / "ada.pkl").read_bytes()[:900])
    (handed_in / "zipped.zip").touch()
    (handed_in / "forgot").mkdir()
    result = cli.json("playoff", handed_in, "--games", 2)
    reasons = {aside["name"]: aside["reason"] for aside in result["set_aside"]}
    assert reasons.keys() == {"walker", "kings", "torn", "zipped.zip", "forgot"}
    assert reasons["walker"] == "it learned book, not checkers"
    assert len(result["standings"]) == 5


def test_copies_stay_distinct_and_are_flagged(cli, handed_in, monkeypatch):
    monkeypatch.setattr(field, "STARTERS", shutil.copytree(handed_in, Path("starters").resolve()))
    rlplay.save(rlplay.load(handed_in / "bo.pkl"), "ada", saves="late")
    result = cli.json("playoff", handed_in, "late", "--games", 2)
    assert {"ada", "ada (2)"} < {row["name"] for row in result["standings"]}
    assert any(flag.endswith(" and bo have identical weights.") for flag in result["flags"])
    assert "ed has learned nothing: its weights are all alike." in result["flags"]
    assert "cy has the same weights as the starter cy." in result["flags"]


def test_names_stay_text(cli, handed_in):
    names = ["=1+1", "[bold]x[/]", "<script>a</script>", 'say "hi"] \\', "\x1b[2Jwipe"]
    for name, save in zip(names, sorted(handed_in.glob("*.pkl")), strict=True):
        save.with_suffix("").mkdir()
        text = f"name = {json.dumps(name)}\nauthor = {json.dumps(name)}"
        (save.with_suffix("") / "submission.toml").write_text(text, encoding="utf-8")
        save.rename(save.with_suffix("") / save.name)
    printed = cli("playoff", handed_in, "--games", 2, "--format", "league", "--out", "out")
    shown = [*names[:-1], "\\x1b[2Jwipe"]
    assert all(name in printed for name in shown)
    assert "\x1b" not in printed + "".join(p.read_text("utf-8") for p in Path("out").iterdir())

    with Path("out/standings.csv").open(encoding="utf-8", newline="") as file:
        assert {row["name"] for row in csv.DictReader(file)} == {"'=1+1", *shown[1:]}
    assert not any(game["error"] for game in cli.json("checkers", "read", "out/games.pdn")["games"])
    page, tags, texts = HTMLParser(), [], []
    page.handle_starttag, page.handle_data = lambda tag, _: tags.append(tag), texts.append
    page.feed(Path("out/report.html").read_text(encoding="utf-8"))
    assert "script" not in tags
    assert set(shown) < set(texts)


def test_grid_agents_meet_on_the_same_luck(cli):
    for name, steps in {"good": 50_000, "twin": 50_000, "new": 0}.items():
        rlplay.save(rlplay.train("book", "q-learning", steps=steps, seed=1), name)
    Path("book.toml").write_text('kind = "grid"\nmap = "S . 1"', encoding="utf-8")
    rlplay.save(rlplay.train("book.toml", "q-learning", steps=0), "elsewhere")
    result = cli.json("playoff", "saves", "--games", 301, "--seed", 1)
    rows = {row["name"]: row for row in result["standings"]}
    assert rows["good"]["mean_return"] == pytest.approx(0.49, abs=0.05)  # V*(start)
    assert rows["new"]["mean_return"] < 0.1
    assert {"names": ["good", "twin"], "points": [150.5, 150.5]}.items() <= next(
        match for match in result["matches"] if "new" not in match["names"]
    ).items()
    assert sorted(result["too_close"][0]) == ["good", "twin"]
    assert "another version of book" in result["set_aside"][0]["reason"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--games 3", "must be even"),
        ("--games 0", "from 1 to"),
        ("--depth 2 --ms 5", "not both"),
        ("--ms nan", "The time must be"),
        ("--format knokout", "knockout"),
        ("--workers 0", "workers"),
        ("--engine nameless", "NAME=COMMAND"),
        ("--engine x=no-such-program", "Cannot find the program"),
        ("nobody", "no save called 'nobody'"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_folder(cli, words, message):
    assert message in cli.refusal("playoff", "random", "material-1", *words.split())
    assert not Path("playoffs").exists()


def test_a_dask_cluster_plays_the_same_games_though_a_worker_dies(handed_in):
    from distributed import LocalCluster

    terms = {"games": 8, "depth": 4, "seed": 2}
    rlplay.playoff(handed_in, out="here", **terms)
    held = Playoff.enter([handed_in], out="there", **terms)
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", scheduler_kwargs=quiet
    ) as cluster:
        victims = [cluster.workers[0].pid]

        def kill_once(share):
            if share > 0.2 and victims:
                os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

        held.play(scheduler=cluster.scheduler_address, watch=kill_once)
    assert not victims
    assert games_in("here") == games_in("there")
