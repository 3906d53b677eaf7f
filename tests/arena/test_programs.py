"""Entrants that are code, well behaved and not."""

import io
import random
import shlex
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import rlplay
from rlplay.arena import seats, submissions
from rlplay.arena.protocol import format_request, parse_request

# Every kind starts a helper of its own, makes the untimed first move, and then misbehaves.
ROGUE = """
import os, subprocess, sys, time
helper = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"],
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
with open("pids", "a") as file:
    file.write(f"{os.getpid()} {helper.pid} ")
input()
print("11-15", flush=True)
input()
open("playing", "w").close()
exec(sys.argv[1])
"""


def rogue(mischief):
    Path("rogue.py").write_text(ROGUE, encoding="utf-8")
    return shlex.join([Path(sys.executable).as_posix(), "-S", "rogue.py", mischief])


def assert_nothing_is_left():
    def lives(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    pids, deadline = list(map(int, Path("pids").read_text().split())), time.monotonic() + 60
    assert pids
    while any(map(lives, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("mischief", "reason"),
    [
        ("1 / 0", "crashed with status 1: ZeroDivisionError"),
        ("time.sleep(600)", "did not answer within"),
        ("while True: print('x' * 9999, end='')", "flooded its output"),
        ("while True: print('x' * 9999, file=sys.stderr)", "flooded its output"),
        ("print('1-32', flush=True); input()", "moved illegally: '1-32'"),
        ("print('none', flush=True); input()", "moved illegally: 'none'"),
        (r"os.write(1, b'\xff\x1b[2J\n'); input()", "moved illegally"),
    ],
)
def test_a_program_that_misbehaves_forfeits_and_the_rest_play_on(monkeypatch, mischief, reason):
    if "sleep" in mischief:
        monkeypatch.setattr(seats, "PATIENCE_MS", 1)
    engines = {"rogue": rogue(mischief)}
    standings = rlplay.playoff(
        "random", "material-1", engines=engines, games=2, depth=1, grace_ms=100, workers=1
    )
    forfeits = [game for game in standings.games if game.forfeit]
    assert (len(standings.games), len(forfeits)) == (6, 4)
    assert all(game.reason.startswith(f"rogue {reason}") for game in forfeits)
    assert (standings.rows[-1].name, standings.rows[-1].points) == ("rogue", 0)
    if sys.platform != "win32" or "crashed" not in reason:  # there, an orphan cannot be found
        assert_nothing_is_left()


def test_killing_the_playoff_ends_its_workers_and_their_programs(handed_in):
    words = ["playoff", "random", "--engine", f"x={rogue('time.sleep(600)')}", "--ms", "600000"]
    process = subprocess.Popen([sys.executable, "-m", "rlplay", *words, "--workers", "1"])
    while not Path("playing").exists():
        assert process.poll() is None
        time.sleep(0.02)
    with Path("pids").open("a") as file:
        file.writelines(f"{each.pid} " for each in psutil.Process(process.pid).children(True))
    process.kill()
    process.wait()
    assert_nothing_is_left()


def test_a_student_s_code_enters_only_by_consent(cli, handed_in):
    folder = handed_in / "flo"
    cli("new", "agent", folder / "my_agent.py")
    cli("new", "submission", folder)
    with (folder / "my_agent.py").open("a", encoding="utf-8") as file:
        file.write("print('hello')\nopen(__file__ + '.ran', 'w').close()\n")
    words = ["train", "checkers", folder / "my_agent.py", "--steps", "300", "--save", "mine"]
    subprocess.run([sys.executable, "-m", "rlplay", *words, "--saves", folder], check=True)
    (folder / "my_agent.py.ran").unlink()

    assert "--run-code" in cli.refusal("check", folder)
    assert cli.json("playoff", handed_in, "--games", 2)["set_aside"][0]["name"] == "My agent"
    assert not (folder / "my_agent.py.ran").exists()

    words = ["playoff", folder, "random", "--games", 2, "--depth", 1, "--workers", 1, "--run-code"]
    (row,) = [row for row in cli.json(*words)["standings"] if row["name"] == "My agent"]
    assert (row["card"]["author"], row["card"]["algorithm"]) == ("My name", "my_agent.py")
    assert (row["wins"] + row["draws"] + row["losses"], row["forfeits"]) == (2, 0)


@pytest.mark.parametrize(
    ("separator", "command", "words"),
    [
        ("/", r"my\ engine 'a\b' #1", ("my engine", r"a\b", "#1")),
        ("\\", r"""bin\e.exe "C:\my files\" 'a\b' """, (r"bin\e.exe", "C:\\my files\\", r"a\b")),
    ],
)
def test_a_command_is_split_as_its_system_would(monkeypatch, separator, command, words):
    monkeypatch.setattr(submissions, "os", SimpleNamespace(sep=separator))
    assert submissions.split_command(command) == words


def test_check_tries_a_program_out(cli):
    command = rogue("print('9-14', flush=True); input()")
    Path("submission.toml").write_text(f"Command = '''{command} '''", encoding="utf-8-sig")
    assert "moved illegally" in cli.refusal("check", ".", "--run-code")
    assert_nothing_is_left()


def test_a_manifest_cannot_reach_out_of_its_folder(cli, handed_in):
    Path("mine").mkdir()
    Path("mine/submission.toml").write_text('save = "../class/ada.pkl"', encoding="utf-8")
    assert "not a file in its folder" in cli.refusal("check", "mine")


def test_a_damaged_manifest_is_a_reason_and_never_a_crash(cli, handed_in):
    rng, whole = random.Random(0), b'name = "a"\nsave = "ada.pkl"\ncode = "bo.pkl"\nnotes = "x"\n'
    problems = set()
    for _ in range(300):
        at = rng.randrange(len(whole))
        odd = rng.choice([b"\\u0000", b"[" * 2000, b'"', b"\xff", b"../", b"=", b"x" * 300, b""])
        (handed_in / "submission.toml").write_bytes(whole[:at] + odd + whole[at + 1 :])
        problems |= {bool(each.problem) for each in submissions.submissions_at(handed_in)}
    assert problems == {True, False}


@pytest.fixture
def engine(cli, handed_in, monkeypatch):
    def replies(*lines):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\n".join(lines))))
        return cli("engine", handed_in / "ada.pkl").splitlines()

    return replies


def test_the_engine_gives_whole_paths_and_none(engine):
    replies = engine(b"B:W14,23,32:B1,9 5", b"B:W5,6,10:B1 d3\r", b"", b"W:W18,32:B14,1 d1")
    assert replies == ["9x18x27", "none", "18x9"]


def test_a_request_carries_the_positions_that_could_recur():
    game, heard = (
        rlplay.CheckersGame(rlplay.Position.from_fen("B:WK32:BK1,5")),
        rlplay.CheckersGame(),
    )
    for move in ["5-9", "32-28", "1-6", "28-32"]:
        game.push(game.position.parse_move(move))
    request = format_request(game, rlplay.Budget(ms=10))
    assert request.split() == [
        game.position.fen,
        "10",
        *(game.position_at(n).fen for n in (1, 2, 3)),
    ]
    assert parse_request(request, heard).ms == 10
    assert format_request(heard, rlplay.Budget(ms=10)) == request


def test_the_engine_answers_every_damaged_line_once_and_legally(engine):
    rng, lines = random.Random(0), [b"B:W1:B32 " + b"9" * 70_000]
    whole = b"B:W21,22,K30:B1,2,K9 d2 B:W21,22,K26:B1,2,K6 W:W21,22,K26:B1,2,K9"
    for _ in range(400):
        line = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            at = rng.choice([*range(21), *range(24, len(line))])  # the depth stays small
            line[at] = rng.choice(b"0123456789KBW:,-. \x00\xff\x1b")
        lines.append(bytes(line))
    replies = engine(*lines)
    moved = [(line, reply) for line, reply in zip(lines, replies, strict=True) if reply != "none"]
    assert 5 < len(moved) < 400
    for line, reply in moved:
        assert reply in map(str, rlplay.Position.from_fen(line.split()[0].decode()).moves())


def test_worker_processes_start_while_the_app_holds_standard_error(handed_in):
    script = """
import io, operator, sys
from rlplay.arena.workers import Workers
sys.stderr = type("Held", (io.StringIO,), {"fileno": lambda self: -1})()
with Workers(40, 1, processes=True) as workers:
    print(list(workers.run(operator.add, [2])))
"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"[(2, 42)]"
