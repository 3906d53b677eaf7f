"""Named numbers that a kernel can change in place, and the array types that kernels take."""

from operator import itemgetter
from typing import Any, ClassVar, Protocol, Self, SupportsIndex, TypeVar, cast, get_type_hints

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Ints = NDArray[np.int64]
Ints32 = NDArray[np.int32]
Flags = NDArray[np.bool_]

T_co = TypeVar("T_co", covariant=True)


class Records(Protocol[T_co]):
    """A NumPy array of records."""

    def __getitem__(self, index: SupportsIndex, /) -> T_co: ...
    def __setitem__(self, index: int, record: Any, /) -> None: ...
    def __len__(self) -> int: ...


class _Fields(np.record):  # type: ignore[misc, unused-ignore]
    """NumPy's record looks a field up in Python. Properties are several times faster, which is
    felt wherever kernels run uncompiled, as they do over a user's own agent."""

    __getattribute__ = np.void.__getattribute__
    __getitem__ = np.void.__getitem__  # type: ignore[assignment, unused-ignore]
    __setattr__ = np.void.__setitem__  # type: ignore[assignment, unused-ignore]


class Record:
    """Declares the fields of a NumPy record, as a dataclass does. Every field starts at zero."""

    _dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        hints = {name: kind for name, kind in get_type_hints(cls).items() if name != "_dtype"}
        assert not hints.keys() & set(dir(np.record)), "a field would be hidden by NumPy's own"
        fields = [(name, np.int64 if kind is int else kind) for name, kind in hints.items()]
        cls._dtype = np.dtype((_Fields, np.dtype(fields, align=True)))
        for name in hints:
            setattr(_Fields, name, property(itemgetter(name)))

    @classmethod
    def array(cls, length: int) -> Records[Self]:
        return cast(Records[Self], np.zeros(length, cls._dtype))

    @classmethod
    def new(cls, **values: Any) -> Self:
        record = cls.array(1)[0]
        for name, value in values.items():
            setattr(record, name, value)
        return record


def columns(records: Records[Any]) -> NDArray[Any]:
    """The same array, typed so that it can be sliced and indexed by field name."""
    return cast(NDArray[Any], records)
