"""What a playoff is made of, as plain data that its folder holds."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from rlplay.agents.checkers.player import Budget
from rlplay.agents.checkers.search import MAX_DEPTH
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import START, Position
from rlplay.training.run import MAX_SEED

Format = Literal["round-robin", "gauntlet", "knockout", "league"]
Kind = Literal["save", "random", "material", "program", "code"]
Depth = Annotated[int, Meta(ge=0, le=MAX_DEPTH)]
Index = Annotated[int, Meta(ge=0)]

MAX_ENTRANTS = 512
MAX_GAMES = 100_000  # in one pairing
DEFAULT_MS = 10  # when an entrant is code
GRACE_MS = 1000
PATIENCE_MS = 10_000  # for a program's move, when the budget is a depth
EXTRA_PAIRS = 3
BLANK = "blank"  # in place of a digest, for weights that are all alike


class Card(Struct):
    """What a save says about itself. Nothing checks it."""

    author: str = ""
    algorithm: str = ""
    features: str = ""
    changed_settings: str = ""
    training: str = ""
    parent: str = ""
    command: str = ""
    notes: str = ""


class Entrant(Struct):
    name: str
    kind: Kind  # "code" is a save that needs its author's Python file
    source: str = ""  # where its file or folder is
    digest: str = ""  # of its files
    depth: Depth = 0  # how far material-N looks
    command: list[str] = []  # what starts a program; for code, its save and its Python file
    folder: str | None = None  # where a program runs
    weights: str = ""  # a digest of what it has learned
    starter: str = ""  # the starter that has the same weights
    card: Card = field(default_factory=Card)

    @property
    def is_code(self) -> bool:
        return self.kind in ("program", "code")


class SetAside(Struct):
    name: str
    reason: str


class Terms(Struct):
    format: Format
    games: Annotated[int, Meta(ge=1, le=MAX_GAMES)]  # in each pairing
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)]
    depth: Depth
    ms: Annotated[float, Meta(gt=0, le=1e7)] | None
    grace_ms: float
    challenger: Index  # in a gauntlet
    finalists: Index  # in a league

    @property
    def budget(self) -> Budget:
        return Budget(self.depth, self.ms)


class Plan(Struct):
    """Entrants are in order of name, so that the order that they were given in changes nothing."""

    game: str
    game_source: str
    is_checkers: bool
    terms: Terms
    entrants: Annotated[list[Entrant], Meta(min_length=2, max_length=MAX_ENTRANTS)]
    set_aside: list[SetAside]

    def __post_init__(self) -> None:
        terms, count = self.terms, len(self.entrants)
        finalists = range(2, count + 1) if terms.format == "league" else [0]
        if terms.challenger >= count or terms.finalists not in finalists:
            raise ValueError("its terms do not fit its entrants")

    @property
    def yardstick(self) -> int:
        """The number of the opponent that seeds a knockout, and is no entrant itself."""
        return len(self.entrants)

    @property
    def round_count(self) -> int:
        """How many rounds there will be, with seeding as one."""
        count, format = len(self.entrants), self.terms.format
        table = 1 if format in ("gauntlet", "knockout") else count + count % 2 - 1
        bracket = count if format == "knockout" else self.terms.finalists
        return table + max(0, bracket - 1).bit_length()

    def entrant(self, number: int) -> Entrant:
        if number < self.yardstick:
            return self.entrants[number]
        if self.is_checkers:
            return Entrant("material-2", "material", depth=2)
        return Entrant("random", "random")


class Fixture(Struct, frozen=True, array_like=True):
    """One game to be played. In checkers, `black` has the black pieces."""

    round: Index
    number: Index  # within its pairing; in checkers, games 2k and 2k + 1 share an opening
    black: Index
    white: Index

    def playing(self, colour: Colour) -> int:
        return self.black if colour is Colour.BLACK else self.white


class Played(Struct, omit_defaults=True):
    fixture: Fixture
    score: float  # Black's
    reason: str
    opening: str = ""  # the first moves, or the FEN that it began from, or the luck's number
    moves: str = ""  # all of them, the opening's included
    forfeit: bool = False
    returns: tuple[float, float] = (0.0, 0.0)  # in a world
    ms: tuple[float, float] = (0.0, 0.0)  # the mean time of a program's moves
    values: dict[int, float] = {}  # what programs said that their moves were worth, by ply

    def __post_init__(self) -> None:
        if self.score not in (0, 0.5, 1):
            raise ValueError("a score is 1, ½ or 0")

    @property
    def winner(self) -> Colour | None:
        return None if self.score == 0.5 else Colour.BLACK if self.score else Colour.WHITE

    @property
    def start(self) -> Position:
        return Position.from_fen(self.opening) if ":" in self.opening else START

    def points(self, entrant: int) -> float:
        return self.score if entrant == self.fixture.black else 1 - self.score

    def earned(self, entrant: int) -> float:
        """Its return, in a world."""
        return self.returns[entrant != self.fixture.black]
