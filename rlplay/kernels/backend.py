"""Hands marked code to Numba, with a cache that cannot go stale."""

import hashlib
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from inspect import Signature, isfunction, signature
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core.typing.collections import NamedTupleAttribute
from numba.extending import (
    infer_getattr,
    intrinsic,
    models,
    overload,
    overload_method,
    register_model,
    typeof_impl,
)

from rlplay.errors import RlplayError
from rlplay.folders import PACKAGE, cache_folder
from rlplay.kernels import InPython, Mark, NotCompilableError, bits, send_marks_to
from rlplay.kernels.indexing import plain_indexing
from rlplay.kernels.linking import LinkOnlyCompiler

# Kernels never allocate, so they can do without reference counts, which cost more than the work.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_INNER_OPTIONS = _OPTIONS | {
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": LinkOnlyCompiler,
}
_PACKAGES_WITH_KERNELS = ("kernels", "rules", "agents")
_OLD_CACHE_SECONDS = 30 * 24 * 3600

_lock = threading.RLock()
_method_names: set[str] = set()


class PartType(numba.types.NamedTuple):  # type: ignore[misc]
    """A type of its own, so that our methods hide no field of anyone else's named tuples."""


register_model(PartType)(models.TupleModel)


@infer_getattr
class _Fields(NamedTupleAttribute):  # type: ignore[misc]
    """Comes before the methods, so that one part's field may be named like another's method."""

    key = PartType


def _type_of_part(value: tuple[Any, ...], context: Any) -> PartType:
    if isinstance(value, InPython):
        raise NotCompilableError
    return PartType([typeof_impl(field, context) for field in value], type(value))


def dispatcher(function: Callable[..., Any]) -> Any:
    folder = _cache_for_this_source()
    with _lock:
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        jitted = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
        numba.config.CACHE_DIR = users_folder
    compile_for = jitted.compile

    def compile_in_turn(types: Any) -> Any:
        # Numba's cache index is unsafe with two writers, and the second would only repeat the work.
        turn = FileLock(folder / f"{function.__module__}.{function.__name__}.lock")
        with _lock, turn, plain_indexing():
            return compile_for(types)

    jitted.compile = compile_in_turn
    return jitted


@cache
def _cache_for_this_source() -> Path:
    """Numba misses edits to a callee in another file, so each version of the source has a cache."""
    digest = hashlib.sha256(f"bounds checks: {numba.config.BOUNDSCHECK}".encode())
    for package in _PACKAGES_WITH_KERNELS:
        for source in sorted((PACKAGE / package).rglob("*.py")):
            digest.update(source.read_bytes())
    folder = cache_folder() / "kernels" / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "used").touch()
    except OSError as error:
        raise RlplayError(
            f"Cannot keep compiled code in {folder}: {error.strerror}. "
            "Set RLPLAY_CACHE to a folder that you can write to."
        ) from error
    for stamp in folder.parent.glob("*/used"):
        with suppress(OSError):  # another rlplay may be removing it too
            if time.time() - stamp.stat().st_mtime > _OLD_CACHE_SECONDS:
                shutil.rmtree(stamp.parent)
    return folder


def _register(mark: Mark) -> None:
    if not isinstance(mark.code, type):
        _register_function(mark.code, mark.code, mark.inline)
        return
    typeof_impl.register(mark.code, _type_of_part)
    for name, member in vars(mark.code).items():
        if isfunction(member) and not name.startswith("_") and name not in _method_names:
            _method_names.add(name)
            _register_method(name, signature(member))


def _register_function(name: Callable[..., Any], body: Callable[..., Any], inline: bool) -> None:
    options = {**_INNER_OPTIONS, "forceinline": inline}
    overload(name, jit_options=options, strict=False)(lambda *args: body)


def _register_method(name: str, parameters: Signature) -> None:
    # Numba allows one overload for a name, so methods that share a name must share an arity.
    def pick(*args: Any) -> Any:
        return getattr(args[0].instance_class, name, None)

    pick.__signature__ = parameters  # type: ignore[attr-defined]
    options = {**_INNER_OPTIONS, "forceinline": True}
    overload_method(PartType, name, jit_options=options, strict=False)(pick)


def _register_instruction(function: Callable[[int], int], emit: Callable[[Any, Any], Any]) -> None:
    def typed(context: Any, value: Any) -> Any:
        return numba.int64(numba.int64), lambda _, builder, types, args: emit(builder, args[0])

    instruction = intrinsic(typed)
    _register_function(function, lambda value: instruction(value), inline=True)


_register_instruction(bits.count_bits, lambda builder, value: builder.ctpop(value))
_register_instruction(bits.reverse_bits, lambda builder, value: builder.bitreverse(value))
_register_instruction(
    bits.lowest_bit, lambda builder, value: builder.cttz(value, numba.core.cgutils.false_bit)
)
send_marks_to(_register)
