"""What a save holds, and the way between that and a Run. docs/saves.md describes the format."""

import math
import secrets
import zlib
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from rlplay.agents.registry import find_agent
from rlplay.errors import RlplayError
from rlplay.rules.game_files import parse_game
from rlplay.training.run import Biography, Edit, Run, WorldEdit
from rlplay.training.strength import Measurement

FORMAT, VERSION = "rlplay", 1
MAX_BORROWED_BYTES = 2**28

T = TypeVar("T")
Count = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
Label = Annotated[str, msgspec.Meta(max_length=1000)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
SettingValue = int | float | str


class PackedArray(msgspec.Struct):
    dtype: Literal["<f8", "<f4", "<i8", "<i4", "<u8", "<u4", "|u1", "|b1"]
    shape: Annotated[tuple[Count, ...], msgspec.Meta(max_length=4)]
    data: bytes  # zlib

    @classmethod
    def of(cls, array: NDArray[Any]) -> Self:
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            raise RlplayError("This run's values are not finite, so it cannot be saved.")
        return cls(array.dtype.str, array.shape, zlib.compress(array.tobytes(), 1))  # type: ignore[arg-type]

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * np.dtype(self.dtype).itemsize

    def __array__(self, dtype: Any = None, copy: Any = None) -> NDArray[Any]:
        try:
            raw = zlib.decompressobj().decompress(self.data, self.nbytes + 1)
            if len(raw) == self.nbytes:
                array = np.frombuffer(raw, self.dtype).reshape(self.shape)
                return array.view(np.uint8) != 0 if self.dtype == "|b1" else array
        except (zlib.error, ValueError):
            pass
        raise RlplayError("an array in it is damaged")


class Header(msgspec.Struct):
    """The start of a save: all that a list of saves needs."""

    format: str
    version: int
    revision: Label  # new at every write, so that a writer can tell if the file is still its own
    written: Label
    agent: Label
    game: Label
    seed: Count
    steps: Count
    episodes: Count
    seconds: Annotated[float, msgspec.Meta(ge=0, le=1e12)]
    author: Label
    parent: Label
    settings: dict[str, SettingValue]


class Save(Header):
    game_source: str
    first_settings: dict[str, SettingValue]
    edits: list[tuple[Count, str, SettingValue]]
    strength: list[tuple[Count, dict[str, Share]]]
    loans: dict[str, dict[str, PackedArray]]
    state: dict[str, PackedArray]
    game_path: Label = ""  # if the game was given by path
    world_edits: list[tuple[Count, str]] = []
    cores: Count = 1


FIRST_KEY_AFTER_HEADER = Save.__struct_fields__[len(Header.__struct_fields__)]


def pack(run: Run) -> Save:
    if run.diverged:
        raise RlplayError("This run has diverged, so it cannot be saved.")
    return Save(
        FORMAT,
        VERSION,
        revision=secrets.token_hex(8),
        written=datetime.now(UTC).isoformat(timespec="seconds"),
        agent=run.learner.name,
        game=run.game.name,
        seed=run.seed,
        steps=run.steps,
        episodes=run.episodes,
        seconds=run.biography.seconds,
        author=run.biography.author,
        parent=run.biography.parent,
        settings=run.settings,
        game_source=run.game.source,
        first_settings=run.biography.first_settings,
        edits=list(run.biography.edits),
        strength=list(run.ladder.measurements) if run.ladder else [],
        loans={
            setting: {name: PackedArray.of(array) for name, array in loan.items()}
            for setting, loan in run.loans.items()
        },
        state={name: PackedArray.of(array) for name, array in run.state().items()},
        game_path="" if run.game.address == run.game.name else run.game.address[:1000],
        world_edits=list(run.biography.world_edits),
        cores=run.biography.cores,
    )


def unpack(save: Save) -> Run:
    borrowed = [array for loan in save.loans.values() for array in loan.values()]
    if sum(array.nbytes for array in borrowed) > MAX_BORROWED_BYTES:
        raise RlplayError(f"it borrows more than {MAX_BORROWED_BYTES >> 20} MiB from other saves")
    loans = {
        setting: {name: np.asarray(array) for name, array in loan.items()}
        for setting, loan in save.loans.items()
    }
    game = parse_game(save.game_source, save.game, save.game_path)
    run = Run(game, find_agent(save.agent), save.settings, save.seed, loans)
    run.restore(save.state)
    edits = [Edit(*edit) for edit in save.edits]
    run.biography = Biography(save.first_settings, edits, save.seconds, save.author, save.parent)
    run.biography.world_edits = [WorldEdit(*edit) for edit in save.world_edits]
    run.biography.cores = save.cores
    if run.ladder:
        run.ladder.measurements = [Measurement(*entry) for entry in save.strength]
    return run


def to_plain(value: Any) -> Any:
    """Dicts, lists, strings, numbers and bytes only."""
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        return {key: to_plain(item) for key, item in value.items()}
    return [to_plain(item) for item in value] if isinstance(value, list | tuple) else value


def from_plain(plain: dict[str, Any], kind: type[T]) -> T:
    version = plain.get("version")
    if plain.get("format") != FORMAT or type(version) is not int or version < 1:
        raise RlplayError("it is not an rlplay save")
    if version > VERSION:
        raise RlplayError("a newer rlplay wrote it; upgrade rlplay to open it")
    try:
        return msgspec.convert(plain, kind, builtin_types=(bytes,))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise RlplayError(f"it is damaged: {error}") from error
