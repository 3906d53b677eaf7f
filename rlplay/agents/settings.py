"""Each setting is declared once. The command line, the form and the checks all come from that."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from rlplay.errors import RlplayError, unknown

Settings = dict[str, Any]
_OF_A_WORLD = ("noise", "step_reward", "step_limit", "rewards", "map")


@dataclass(frozen=True)
class Setting:
    name: str
    help: str
    default: Any

    live: bool = False  # whether it can change during a run
    symbol: str = ""

    def at(self, default: Any) -> Self:
        """The same setting with another default."""
        return replace(self, default=default)

    @property
    def allowed(self) -> str:
        return "any text"

    def parse(self, given: Any) -> Any:
        """The value that `given`, typed or stored, stands for."""
        if not isinstance(given, str):
            raise self.refusal(given)
        return given.strip()

    def refusal(self, given: Any) -> RlplayError:
        return RlplayError(f"{self.name} must be {self.allowed}, not {str(given)[:40]!r}.")


@dataclass(frozen=True)
class Number(Setting):
    low: float = 0
    high: float = 1
    whole: bool = False
    decay: str = ""  # the setting that makes this one fall over time

    @property
    def allowed(self) -> str:
        return f"a {'whole ' * self.whole}number from {self.low:,.0f} to {self.high:,.0f}"

    def parse(self, given: Any) -> float:
        try:
            value = float(str(given).replace("−", "-"))
        except ValueError:
            raise self.refusal(given) from None
        if not self.low <= value <= self.high or (self.whole and not value.is_integer()):
            raise self.refusal(given)
        return int(value) if self.whole else value


@dataclass(frozen=True)
class OneOf(Setting):
    options: tuple[str, ...] = ()

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(self.options)

    def parse(self, given: Any) -> str:
        if (word := str(given).strip().lower()) not in self.options:
            raise self.refusal(given)
        return word


@dataclass(frozen=True)
class Shorthand(OneOf):
    """Each option stands for values of other settings. Those that are given with it still win."""

    implies: Mapping[str, Settings] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class SomeOf(OneOf):
    """Names joined by commas or plus signs. `all` is every one, and `-name` leaves one out."""

    @property
    def allowed(self) -> str:
        return "all, or some of " + ", ".join(self.options)

    def parse(self, given: Any) -> str:
        words = str(given).lower().replace(",", " ").replace("+", " ").split()
        chosen = set(self.options if words and words[0].startswith("-") else ())
        for word in words:
            if word == "all":
                chosen.update(self.options)
            elif word.removeprefix("-") not in self.options:
                raise unknown(self.name.removesuffix("s"), word.removeprefix("-"), self.options)
            elif word.startswith("-"):
                chosen.discard(word[1:])
            else:
                chosen.add(word)
        if not chosen:
            raise self.refusal(given)
        return ",".join(option for option in self.options if option in chosen)


@dataclass(frozen=True)
class SaveName(Setting):
    """Names a saved agent to borrow from, unless it is one of `options`."""

    options: tuple[str, ...] = ()
    borrows: Literal["judge", "weights", "policy"] = "weights"

    @property
    def allowed(self) -> str:
        return ", ".join(self.options) + ", or a save"


def tidy_names(given: Mapping[str, Any]) -> Settings:
    """Names as they are declared. Python has to spell lambda as lambda_."""
    return {
        key.strip().lower().replace("-", "_").rstrip("_"): value for key, value in given.items()
    }


def overlay(declared: Iterable[Setting], base: Settings, changes: Mapping[str, Any]) -> Settings:
    """`base` with `changes` checked and applied.

    Setting α or ε holds it constant, unless its decay is set with it.
    """
    by_name = {setting.name: setting for setting in declared}
    parsed: Settings = {}
    implied: Settings = {}
    for name, given in tidy_names(changes).items():
        if name not in by_name and name in _OF_A_WORLD:
            raise RlplayError(
                f"{name} belongs to the world, not the agent, so it goes in a game file. "
                "`rlplay new game` writes one to change."
            )
        if name not in by_name:
            raise unknown("setting", name, by_name)
        setting = by_name[name]
        parsed[name] = setting.parse(given)
        if isinstance(setting, Number) and setting.decay in by_name:
            implied[setting.decay] = 0
        if isinstance(setting, Shorthand):
            meant = setting.implies.get(parsed[name], {})
            implied |= {key: value for key, value in meant.items() if key in by_name}
    return base | implied | parsed


ALPHA = Number(
    "alpha", "Step size: how far each update moves.", 0.5, True, "α", decay="alpha_decay"
)
ALPHA_DECAY = Number(
    "alpha_decay",
    "α has halved after this many updates (of one entry, in a table). 0 holds it constant.",
    100,
    live=True,
    high=1e12,
    whole=True,
)
GAMMA = Number("gamma", "Discount: what a reward one step later is worth.", 1.0, True, "γ")
EPSILON = Number("epsilon", "Chance of a random action.", 0.3, True, "ε", decay="epsilon_decay")
EPSILON_DECAY = Number(
    "epsilon_decay",
    "ε has halved after this many episodes. 0 holds it constant.",
    0,
    live=True,
    high=1e12,
    whole=True,
)
LAMBDA = Number("lambda", "How slowly traces fade: 0 credits only the last step.", 0.8, True, "λ")
INITIAL = Number("initial", "The value that every entry starts at.", 0.0, low=-1e9, high=1e9)
PRESET = Shorthand(
    "preset",
    "textbook matches a calculation by hand: values from 0, constant α, plain ε-greedy.",
    "none",
    options=("none", "textbook"),
    implies={"textbook": {"initial": 0.0, "alpha_decay": 0, "epsilon_decay": 0, "bonus": 0.0}},
)
