"""Pickles of plain data. Reading never calls an Unpickler, so it cannot run code."""

import io
import pickle
import pickletools
from typing import Any

from rlplay.errors import RlplayError

MAX_OPCODES = 500_000
MAX_DEPTH = 16
_WITH_VALUE = {
    *("SHORT_BINUNICODE", "BINUNICODE", "SHORT_BINBYTES", "BINBYTES"),
    *("BININT", "BININT1", "BININT2", "LONG1", "BINFLOAT"),
}
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}


def dumps(value: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, protocol=4)
    pickler.fast = True  # no memo, so no list or dict is shared
    pickler.dump(value)
    return buffer.getvalue()


def load(source: Any, stop_at: str | None = None) -> dict[str, Any]:
    """The dict pickled in a binary file, or only its entries before the key `stop_at`."""
    machine = _Machine()
    try:
        for count, (opcode, argument, _) in enumerate(pickletools.genops(source)):
            if count > MAX_OPCODES:
                raise RlplayError(f"it has more than {MAX_OPCODES:,} items")
            if stop_at and argument == stop_at and machine.expects_outer_key():
                machine.execute("SETITEMS", None)
                break
            machine.execute(opcode.name, argument)
    except (ValueError, IndexError) as error:
        raise RlplayError("it is cut short, damaged, or not a pickle") from error
    if machine.marks or [type(item) for item in machine.stack] != [dict]:
        raise RlplayError("it is not an rlplay save")
    return dict(machine.stack[0])


class _Machine:
    def __init__(self) -> None:
        self.stack: list[Any] = []
        self.marks: list[int] = []
        self._memo: list[Any] = []
        self._depths: dict[int, int] = {}  # by the id of each list or dict

    def expects_outer_key(self) -> bool:
        return self.marks == [1] and len(self.stack) % 2 == 1

    def execute(self, opcode: str, argument: Any) -> None:
        if opcode in _WITH_VALUE or opcode in _CONSTANTS:
            self.stack.append(_CONSTANTS.get(opcode, argument))
        elif opcode in ("EMPTY_DICT", "EMPTY_LIST"):
            self.stack.append({} if opcode == "EMPTY_DICT" else [])
            self._depths[id(self.stack[-1])] = 1
        elif opcode == "MARK":
            self.marks.append(len(self.stack))
        elif opcode in ("APPENDS", "SETITEMS"):
            self._fill(list if opcode == "APPENDS" else dict, self.marks.pop())
        elif opcode == "APPEND":
            self._fill(list, len(self.stack) - 1)
        elif opcode == "SETITEM":
            self._fill(dict, len(self.stack) - 2)
        elif opcode == "MEMOIZE":
            self._memo.append(self.stack[-1])
        elif opcode in ("BINGET", "LONG_BINGET") and isinstance(self._memo[argument], str | bytes):
            self.stack.append(self._memo[argument])
        elif opcode not in ("PROTO", "FRAME", "STOP"):
            raise RlplayError(f"it holds more than plain data (pickle opcode {opcode})")

    def _fill(self, kind: type, first: int) -> None:
        if first < 1 or not isinstance(self.stack[first - 1], kind):
            raise ValueError("nothing to fill")
        container, items = self.stack[first - 1], self.stack[first:]
        del self.stack[first:]
        inner = (self._depths[id(item)] for item in items if isinstance(item, list | dict))
        depth = self._depths[id(container)] = max(
            self._depths[id(container)], max(inner, default=0) + 1
        )
        if depth > MAX_DEPTH:
            raise RlplayError(f"it nests more than {MAX_DEPTH} deep")
        if kind is list:
            container.extend(items)
        elif all(isinstance(key, str) for key in items[::2]):
            container.update(zip(items[::2], items[1::2], strict=True))
        else:
            raise RlplayError("it has a key that is not a string")
