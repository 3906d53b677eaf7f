"""Splits PDN text into games: their tags, comments and main line, not yet checked by the rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from rlplay.rules.checkers.pdn_moves import MAX_SQUARES, pack

_PIECE = re.compile(
    r"""\[\s*(?P<tag>\w++)\s*["“](?P<value>(?:\\.|[^\\\n]){0,4000}?)["”]\s*\]
    | (?P<bracket>\[(?:[^\]\n"“]*+\]|[^\n]*+))
    | \{(?P<comment>(?:[^}\n]++|\n(?![ \t]*+\[\w++[ ]"))*+)(?P<closed>\})?
    | (?P<open>\() | (?P<close>\))
    | %[^\n]*+
    | (?P<words>[^\[\]{}()%]++)""",
    re.VERBOSE,
)
_TOKEN = re.compile(
    r"""(?<![0-9/])(?:
    (?P<result>1/2-1/2|½-½|[12]-0|0-[012]|1-1|^\*$)(?![0-9]|[-x][0-9])
    | (?P<move>[0-9]{1,2}(?:[-x:][0-9]{1,2})++)(?![0-9/])
    | (?P<number>[0-9]{1,5})\.)""",
    re.VERBOSE,
)
_SPACED_MOVE = re.compile(r"(?<=[0-9])(?:\s++([-x])\s*+|([-x])\s++)(?=[0-9])")
_LETTERED_MOVE = re.compile(r"(?<![a-z])[a-j][0-9]{1,2}[-x:]?[a-j][0-9]")
_BROKEN_MOVE = re.compile(r"(?<![0-9])[0-9]{1,2}(?:-(?![a-z]{3})|x)|[-x][0-9]{1,2}(?![0-9])|^/fen")
_YEARS = re.compile(r"[0-9]{4}[-./][0-9]{2}")
_NEEDED_TAG = re.compile(r"\[\s*(fen|gametype)\b", re.IGNORECASE)
_LOOK_ALIKES = {"–": "-", "—": "-", "−": "-", "‑": "-", "×": "x"}
# A word is read as moves, which are positive numbers, and as these.
_END, _NUMBER, _FIRST_NUMBER, _LETTERED, _BROKEN, _PROSE = range(-6, 0)


@dataclass
class Draft:
    tags: dict[str, str] = field(default_factory=dict)  # by name in lower case
    moves: list[int] = field(default_factory=list)  # as `pack` gives them
    comments: dict[int, list[str]] = field(default_factory=dict)  # by the plies before each
    problem: str = ""  # what stopped the reading, after the last of `moves`
    lettered: bool = False  # whether it names squares like a3
    numbered: bool = False
    prose: bool = False
    depth: int = 0  # of variations

    @property
    def is_game(self) -> bool:
        """A title such as "Games 1-43" is not one."""
        titled = self.prose and not self.numbered and len(self.moves) < 2
        return bool(self.tags or ((self.moves or self.problem) and not titled))

    @property
    def is_bare(self) -> bool:
        """Whether it is only moves, so that nothing but a new move 1 may show where it ends."""
        return len(self.moves) > 1 and not self.tags

    def fail(self, problem: str) -> None:
        self.problem = self.problem or problem


def split_games(text: str) -> Iterator[Draft]:
    for draft in _drafts(text):
        if draft.depth:
            draft.fail("a variation is never closed with )")
        if draft.is_game:
            yield draft


def _drafts(text: str) -> Iterator[Draft]:
    draft, after_gap = Draft(), False
    for piece in _PIECE.finditer(text):
        kind = piece.lastgroup
        if kind == "value":
            name = piece["tag"].lower()
            # Real headers repeat a tag now and then, so a repeat alone does not begin a game.
            repeated = name in draft.tags and (after_gap or name == "fen")
            if draft.moves or draft.numbered or draft.depth or repeated or not draft.tags:
                yield draft
                draft = Draft()
            draft.tags.setdefault(name, re.sub(r'\\(["\\])', r"\1", piece["value"]))
            after_gap = False
        elif kind == "words" and piece[0].isspace():
            after_gap = piece[0].count("\n") > 1
        elif kind == "words" and not draft.depth:
            for word in _words(piece[0]):
                for token in _tokens(word):
                    if token > 0:
                        if not draft.problem:
                            draft.moves.append(token)
                    elif token == _NUMBER:
                        draft.numbered = True
                    elif token == _END or (token == _FIRST_NUMBER and draft.is_bare):
                        yield draft
                        draft = Draft(numbered=token == _FIRST_NUMBER)
                    else:
                        _note(draft, token, word)
        elif kind == "closed" and not draft.depth:
            draft.comments.setdefault(len(draft.moves), []).append(piece["comment"])
        elif kind == "comment":
            draft.fail("a comment is never closed with }")
        elif kind == "open":
            draft.depth += 1
        elif kind == "close":
            draft.depth = max(0, draft.depth - 1)
        elif kind == "bracket" and _NEEDED_TAG.match(piece[0]):
            draft.tags.setdefault("event", "")
            draft.fail(f'write the tag {piece[0][:40]!r} like [FEN "B:W21:B1"]')
        elif kind == "bracket" and _hides_moves(piece[0]):
            draft.fail(f"the [ in {piece[0][:40]!r} is never closed with ]")
    yield draft


def _hides_moves(bracket: str) -> bool:
    tokens = (token for word in _words(bracket) for token in _tokens(word))
    return not bracket.rstrip().endswith("]") and any(token > 0 for token in tokens)


def _note(draft: Draft, token: int, word: str) -> None:
    draft.numbered |= token == _FIRST_NUMBER
    draft.prose |= token == _PROSE
    if token in (_LETTERED, _BROKEN) and not draft.problem:
        draft.lettered = token == _LETTERED
        draft.fail(f"{word[:40]!r} is not a move")


def _words(text: str) -> list[str]:
    text = text.lower()
    if not text.isascii():
        for odd, usual in _LOOK_ALIKES.items():
            text = text.replace(odd, usual)
    if any(spaced in text for spaced in (" -", "- ", " x", "x ", "-\n", "x\n")):
        text = _SPACED_MOVE.sub(r"\1\2", text)
    return text.split()


@lru_cache(maxsize=4096)
def _tokens(word: str) -> tuple[int, ...]:
    """What a word holds. Move marks and prose may be glued to a move."""
    if _YEARS.search(word):
        return (_PROSE,)
    tokens, rest = [], _TOKEN.sub(" ", word)
    for token in _TOKEN.finditer(word):
        if token["move"]:
            path = [int(square) for square in re.split("[-x:]", token["move"])]
            fits = len(path) <= MAX_SQUARES and all(0 < square < 64 for square in path)
            tokens.append(pack(path) if fits else _BROKEN)
        elif token["result"]:
            tokens.append(_END)
        else:
            tokens.append(_FIRST_NUMBER if int(token["number"]) == 1 else _NUMBER)
    if _LETTERED_MOVE.search(word):
        return (*tokens, _LETTERED)
    if _BROKEN_MOVE.search(rest):
        return (_BROKEN,)
    return (*tokens, _PROSE) if re.search(r"[^\W\d]", rest) else tuple(tokens)
