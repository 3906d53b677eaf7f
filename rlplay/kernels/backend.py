"""Hands marked code to Numba, with a cache that cannot go stale."""

import hashlib
import shutil
import threading
import time
from collections.abc import Callable
from functools import cache
from inspect import isfunction
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.extending import intrinsic, overload, overload_method

from rlplay.errors import RlplayError
from rlplay.folders import PACKAGE, cache_folder
from rlplay.kernels import FUNCTIONS, PARTS, bits

# Kernels never allocate, so they can do without reference counts, which cost more than the work.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_INNER_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_PACKAGES_WITH_KERNELS = ("kernels", "rules", "agents")
_OLD_CACHE_SECONDS = 30 * 24 * 3600

_lock = threading.RLock()
_registered: set[object] = set()


def dispatcher(function: Callable[..., Any]) -> Any:
    folder = _cache_for_this_source()
    with _lock:
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        jitted = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
        numba.config.CACHE_DIR = users_folder
    compile_signature = jitted.compile

    def compile_in_turn(signature: Any) -> Any:
        # Numba's cache index is unsafe with two writers, and the second would only repeat the work.
        with _lock, FileLock(folder / f"{function.__module__}.{function.__name__}.lock"):
            _register_marked_code()
            return compile_signature(signature)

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
        if time.time() - stamp.stat().st_mtime > _OLD_CACHE_SECONDS:
            shutil.rmtree(stamp.parent, ignore_errors=True)
    return folder


def _register_marked_code() -> None:
    for function, inline in list(FUNCTIONS.items()):
        if function not in _registered:
            _registered.add(function)
            _register_function(function, function, inline)
    for cls in list(PARTS):
        for name, member in vars(cls).items():
            if isfunction(member) and not name.startswith("__") and name not in _registered:
                _registered.add(name)
                _register_method(name)


def _register_function(name: Callable[..., Any], body: Callable[..., Any], inline: bool) -> None:
    options = {**_INNER_OPTIONS, "forceinline": inline}
    overload(name, jit_options=options, strict=False)(lambda *args: body)


def _register_method(name: str) -> None:
    # Numba allows one overload for a name, so that one serves every part with such a method.
    def pick(*args: Any) -> Any:
        cls = args[0].instance_class
        return getattr(cls, name, None) if cls in PARTS else None

    options = {**_INNER_OPTIONS, "forceinline": True}
    overload_method(numba.types.BaseNamedTuple, name, jit_options=options, strict=False)(pick)


def _register_instruction(function: Callable[[int], int], emit: Callable[[Any, Any], Any]) -> None:
    def typed(context: Any, value: Any) -> Any:
        return numba.int64(numba.int64), lambda _, builder, signature, args: emit(builder, args[0])

    instruction = intrinsic(typed)
    _register_function(function, lambda value: instruction(value), inline=True)


_register_instruction(bits.count_bits, lambda builder, value: builder.ctpop(value))
_register_instruction(bits.reverse_bits, lambda builder, value: builder.bitreverse(value))
_register_instruction(
    bits.lowest_bit, lambda builder, value: builder.cttz(value, numba.core.cgutils.false_bit)
)
