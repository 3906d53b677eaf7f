import errno
import os
import pickle
import random
import zlib
from pathlib import Path

import numpy as np
import pytest

import rlplay
from rlplay import RlplayError
from rlplay.storage import plain_pickle
from rlplay.storage.shelf import Shelf


def trained(game="book", agent="td-lambda", steps=500, **settings):
    return rlplay.train(game, agent, steps=steps, seed=1, **settings)


def own_saves():
    listed, problems = Shelf().listing()
    return [save.name for save in listed if not save.is_starter], problems


def tampered(path, change):
    save = pickle.loads(path.read_bytes())
    change(save)
    path.write_bytes(pickle.dumps(save, protocol=4))
    return path


def overwrite(name, value):
    def change(save):
        packed = save["state"][name]
        array = np.full(packed["shape"], value, packed["dtype"])
        packed["data"] = zlib.compress(array.tobytes())

    return change


def test_a_save_is_an_ordinary_pickle_of_plain_data():
    run = trained()
    packed = pickle.loads(rlplay.save(run).read_bytes())["state"]["agent.values.entries"]
    entries = np.frombuffer(zlib.decompress(packed["data"]), packed["dtype"])
    assert np.array_equal(entries.reshape(packed["shape"]), run.tables.q)


def test_a_save_outlives_its_game_file_and_the_saves_that_it_borrowed_from():
    Path("mine.toml").write_text('kind = "grid"\nmap = "S . 1"')
    rlplay.save(trained("mine.toml", "approx-q"), "teacher")
    pupil = trained("mine.toml", "policy-search", steps=0, start="teacher")
    assert pupil.learner.feature_weights() == rlplay.load("teacher").learner.feature_weights()
    rlplay.save(pupil, "pupil")
    Path("mine.toml").unlink()
    Shelf().delete("teacher")
    assert rlplay.load("pupil").learner.feature_weights() == pupil.learner.feature_weights()


def test_a_saved_opponent_travels_with_the_save():
    rlplay.save(trained("checkers", "approx-q", 3000), "rival")
    run = trained("checkers", "approx-q", opponent="rival")
    rlplay.save(run, "pupil")
    Shelf().delete("rival")
    again = rlplay.load("pupil")
    run.advance(300), again.advance(300)
    assert run.learner.feature_weights() == again.learner.feature_weights()


def test_live_changes_survive_saving():
    run = trained()
    run.change({"alpha": 0.2})
    again = rlplay.load(rlplay.save(run))
    assert again.settings["alpha"] == 0.2
    assert (500, "alpha", 0.2) in again.biography.edits


class Hostile:
    def __reduce__(self):
        return os.mkdir, ("ran",)


def test_bad_files_are_refused_by_name_while_the_rest_list():
    good = rlplay.save(trained(), "good")
    whole = good.read_bytes()
    bad = {
        "hostile": (pickle.dumps({"format": Hostile()}, 4), "more than plain data"),
        "cut": (whole[: len(whole) // 2], "cut short"),
        "empty": (b"", "empty"),
        "text": (b"hello\n", "plain data|not a pickle"),
        "other": (pickle.dumps({"a": 1, "b": 2}, 4), "not an rlplay save"),
        "newer": (pickle.dumps(pickle.loads(whole) | {"version": 99}, 4), "newer rlplay"),
    }
    for name, (data, reason) in bad.items():
        good.with_stem(name).write_bytes(data)
        with pytest.raises(RlplayError, match=rf"{name}\.pkl.*({reason})"):
            rlplay.load(name)
    names, problems = own_saves()
    assert names == ["good"]
    assert {problem.path.stem for problem in problems} == bad.keys()
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(b"\x80\x04" + b"]" * 1000 + b"a" * 999 + b".", id="deep"),
        pytest.param(b"\x80\x04]\x94h\x00a.", id="shared list"),
        pytest.param(b"\x80\x04]r\xff\xff\xff\x7f.", id="huge memo"),
        pytest.param(b"\x80\x04B\xff\xff\xff\xff.", id="lying length"),
        pytest.param(b"\x80\x04" + b"N" * (plain_pickle.MAX_OPCODES + 9) + b".", id="endless"),
    ],
)
def test_blow_ups_are_refused(data):
    Path("bomb.pkl").write_bytes(data)
    with pytest.raises(RlplayError, match="bomb"):
        rlplay.load("bomb.pkl")


@pytest.mark.parametrize(
    ("game", "name", "value"),
    [
        ("book", "agent.values.entries", np.nan),
        ("book", "env.now.state", 10**6),
        ("book", "agent.trace.now.length", 10**6),
        ("book", "agent.trace.crumbs.first", -5),
        ("book", "agent.last.next_action", 9),
        ("book", "progress.clock.point", 512),
        ("checkers", "env.history.plies.own", 2**35 - 1),
        ("checkers", "env.history.moves", 2**50),
        ("checkers", "agent.trace.crumbs.first", 2**35 - 1),
    ],
)
def test_state_that_would_read_out_of_bounds_is_refused(game, name, value):
    path = tampered(rlplay.save(trained(game, steps=5)), overwrite(name, value))
    with pytest.raises(RlplayError, match="Cannot open"):
        rlplay.load(path)


@pytest.mark.parametrize("agent", ["td-lambda", "policy-search"])
def test_any_number_in_the_state_is_refused_or_harmless(agent):
    path = rlplay.save(trained("robomouse", agent))
    whole, refused = path.read_bytes(), 0
    for name, packed in pickle.loads(whole)["state"].items():
        for value in (-7, 0, 10**6) if packed["dtype"] == "<i8" else ():
            path.write_bytes(whole)
            try:
                run = rlplay.load(tampered(path, overwrite(name, value)))
            except RlplayError:
                refused += 1
            else:
                run.advance(200), run.learner.explain(), run.learner.panels()
    assert refused


def test_damaged_bytes_never_crash_the_reader():
    path = rlplay.save(trained())
    whole, luck, refused = path.read_bytes(), random.Random(1), 0
    for _ in range(400):
        data = bytearray(whole)
        for _ in range(luck.randint(1, 3)):
            data[luck.randrange(len(data))] = luck.randrange(256)
        path.write_bytes(data)
        own_saves()
        try:
            rlplay.load(path).advance(50)
        except RlplayError:
            refused += 1
    assert refused > 300


def test_a_name_that_is_taken_is_refused_in_any_letter_case():
    before = rlplay.save(trained(), "Mine").read_bytes()
    with pytest.raises(RlplayError, match="already"):
        rlplay.save(trained(steps=9), "mine")
    assert Shelf().find("Mine").read_bytes() == before


@pytest.mark.parametrize("name", ["", "../up", "a/b", "a\\b", "CON", "end.", "a\x1b[0m", "x" * 300])
def test_a_name_must_be_a_plain_file_name(name):
    with pytest.raises(RlplayError, match="cannot name a save"):
        rlplay.save(trained(), name)


def test_two_copies_resuming_one_save_both_keep_their_training():
    rlplay.save(trained(), "shared")
    first, second = rlplay.load("shared"), rlplay.load("shared")
    first.advance(10), second.advance(20)
    assert not Shelf().keep(first).surprise
    assert "changed" in Shelf().keep(second).surprise
    assert [rlplay.load(name).steps for name in ("shared", "shared-2")] == [510, 520]


def test_a_full_disk_leaves_the_old_save_whole_and_keeps_the_training_elsewhere(monkeypatch):
    run = trained()
    before = rlplay.save(run, "mine").read_bytes()
    failures = [OSError(errno.ENOSPC, "No space left on device")]

    def fsync(descriptor):
        if failures:
            raise failures.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr("rlplay.storage.shelf.rescue_folder", lambda: Path("rescue"))
    run.advance(10)
    path, surprise = Shelf().keep(run)
    assert "No space left" in surprise
    assert rlplay.load(path).steps == 510
    assert Shelf().find("mine").read_bytes() == before
    assert not list(Path("saves").glob("*.part"))


def test_a_name_that_another_system_would_take_for_the_same_is_refused():
    rlplay.save(trained(), "cafe\u0301")
    with pytest.raises(RlplayError, match="already"):
        rlplay.save(trained(), "CAF\u00c9")


def test_renaming_never_replaces_another_save():
    path = rlplay.save(trained(), "maß")
    path.with_stem("mass").write_bytes(b"somebody else's")
    if len(list(path.parent.glob("*.pkl"))) < 2:
        pytest.skip("the two names are one file here")
    with pytest.raises(RlplayError, match="already"):
        Shelf().rename("maß", "mass")
    path.with_stem("mass").unlink()
    assert Shelf().rename("maß", "Maß").name == "Maß.pkl"


def test_numbers_from_numpy_and_fractional_limits_give_a_save_that_opens():
    run = rlplay.train("book", "q-learning", steps=10.5, seed=np.int64(3), alpha=np.float32(0.5))
    again = rlplay.load(rlplay.save(run))
    assert (again.seed, again.steps) == (3, 11)


def test_a_name_too_long_for_the_system_is_just_unknown():
    with pytest.raises(RlplayError, match="no save called"):
        rlplay.load("é" * 200)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs links and named pipes")
def test_an_export_goes_through_a_link_or_a_pipe(cli):
    rlplay.save(trained(), "a")
    Path("link.csv").symlink_to("real.csv")
    cli("show", "a", "--csv", "link.csv")
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        cli("show", "a", "--csv", "pipe")
        assert pipe.read() == Path("real.csv").read_bytes()


def test_rename_and_delete():
    rlplay.save(trained(), "a"), rlplay.save(trained(), "b")
    with pytest.raises(RlplayError, match="already"):
        Shelf().rename("a", "b")
    Shelf().rename("a", "c")
    Shelf().delete("b")
    assert own_saves() == (["c"], [])
